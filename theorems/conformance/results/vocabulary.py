"""Which quantities the name of a field, a variable or a function may stand for."""

from theorems.conformance.results.fields import Place
from theorems.contracts.model import Numbers
from theorems.contracts.names import key, words

# Words that leave a name's meaning alone, as in `theta_se`, `bias_term`, `corrected_value`, `e632`.
_PLAIN_WORDS = {
    *("theta", "statistic", "stat", "estimator", "parameter", "mean", "model", "prediction"),
    *("value", "term", "component", "score", "final", "of", "the", "e", "b", "p"),
}
_MOST_WORDS = 6  # in a spelling


class Vocabulary:
    def __init__(self, numbers: Numbers) -> None:
        self.quantities = numbers.quantities
        self.fillers = set(numbers.fillers.split())
        self.definite: dict[str, set[str]] = {}
        for quantity in numbers.quantities:
            for spelling in [quantity.name, *quantity.spellings.split()]:
                self.definite.setdefault(key(spelling), set()).add(quantity.name)
        self.known = dict(self.definite)
        for spellings, meanings in numbers.ambiguous.items():
            self.known |= {key(each): set(meanings.split()) for each in spellings.split()}

    def of_field(self, name: str) -> set[str]:
        """The quantities that a field of this name may hold; none if the name is unknown."""
        said = words(name)
        trimmed = [word for word in said if word not in self.fillers]
        # `jackknife_estimate` is all fillers, and means what its last known word does.
        for attempt in [
            said,
            trimmed,
            *([[word] for word in reversed(said)] if not trimmed else []),
            [word for word in trimmed if word not in _PLAIN_WORDS],
        ]:
            if "".join(attempt) in self.known:
                return self.known["".join(attempt)]
        return {q.name for q in self.quantities} if said and not trimmed else set()

    def of_path(self, path: Place) -> set[str]:
        """A vague name, as in `result["f1"]["mean"]`, means no more than the ones around it."""
        inner = self.of_field(path.name or "")
        vague = set(words(path.name or "")) <= self.fillers and len(inner) > 1
        return self.of_field(path.full_name) or (set() if vague else inner)

    def of_function(self, name: str) -> set[str]:
        """The quantities that the name spells out, the longest spelling first."""
        said, found = [w for w in words(name) if w not in self.fillers], set[str]()
        while said:
            runs = ["".join(said[:end]) for end in range(min(len(said), _MOST_WORDS), 0, -1)]
            run = next((each for each in runs if each in self.known), None)
            if run in self.definite or (run and len(said) > 1 and run != said[0]):
                found |= self.known[run or ""]
            said = said[len(runs) - runs.index(run) if run else 1 :]
        return found - {quantity.name for quantity in self.quantities if quantity.companion}
