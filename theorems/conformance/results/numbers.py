"""Which quantity each returned number is: by its name where that settles it, else by its value."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, pairwise, product
from numbers import Integral
from statistics import fmean
from typing import Any

import numpy as np

from theorems.conformance import remedies
from theorems.conformance.agreement import agrees, distance, tolerance
from theorems.conformance.calls.usage import Source
from theorems.conformance.diagnosis import diagnose
from theorems.conformance.reading import Basis, Result
from theorems.conformance.results import fields
from theorems.conformance.results.fields import Decoder, Place, Unreadable
from theorems.contracts.model import (
    Case,
    Comparison,
    Expected,
    Inapplicable,
    Numbers,
    Quantity,
    Run,
)
from theorems.contracts.names import key, words
from theorems.contracts.shared.learners import Floats

# Costs of taking a field for a quantity: it has the value, or a known mistake's, or neither.
_MATCHES, _MISTAKEN, _UNLIKE = 0.4, 0.5, 1.0
_MOST_ROUNDED_DIGITS = 8
# Words that leave a name's meaning alone, as in `theta_se`, `bias_term`, `corrected_value`, `e632`.
_PLAIN_WORDS = {
    *("theta", "statistic", "stat", "estimator", "parameter", "mean", "model", "prediction"),
    *("value", "term", "component", "score", "final", "of", "the", "e", "b", "p"),
}


@dataclass(frozen=True)
class BuiltIn:
    """What code that has no parameter for a role may have in its place."""

    values: Sequence[Any]
    basis: Basis
    doubtful: Sequence[Any] = ()


@dataclass(frozen=True, eq=False)
class _Field:
    path: Place
    values: list[Floats]  # one per probe
    candidates: tuple[Quantity, ...]
    named: bool  # whether a name narrowed the candidates
    whole: bool  # whether it is always of an integer type
    hinted: frozenset[str] = frozenset()  # what the variable that is returned is named after
    unit: int = 1

    @property
    def slack(self) -> float:
        """Half a unit in the last place, if the probes' long decimals were all cut short."""
        seen = np.concatenate([value.ravel() for value in self.values])
        for digits in range(_MOST_ROUNDED_DIGITS + 1):
            if np.allclose(seen, np.round(seen, digits), rtol=1e-14, atol=0):
                return 0.5 * 10.0**-digits if digits else 0.0
        return 0.0


@dataclass(frozen=True)
class _Choice:
    field: _Field
    quantity: Quantity
    unit: int
    cost: float

    @property
    def slack(self) -> float:
        return self.field.slack / self.unit

    def value(self, raw: Floats) -> Any:
        scaled = raw / self.unit
        return scaled.ravel().tolist() if self.quantity.shape == "vector" else float(scaled.mean())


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
            runs = ["".join(said[:end]) for end in range(len(said), 0, -1)]
            run = next((each for each in runs if each in self.known), None)
            if run in self.definite or (run and len(said) > 1 and run != said[0]):
                found |= self.known[run or ""]
            said = said[len(runs) - runs.index(run) if run else 1 :]
        return found - {quantity.name for quantity in self.quantities if quantity.companion}


def _is_numbering(values: Floats) -> bool:
    """As of the folds in a table."""
    return values.size > 2 and values[0] in (0, 1) and bool(np.all(np.diff(values) == 1))


def _find_fields(
    numbers: Numbers,
    names_of_code: Sequence[str],
    variables: Sequence[str | None],
    results: list[Any],
    returns: Sequence[str] | None,
) -> tuple[list[_Field], list[_Field]]:
    """The numerical fields, and those that are passed over because their names are unknown."""
    vocabulary = Vocabulary(numbers)

    def splits(sequence: Any, depth: int) -> bool:
        if fields.numeric(sequence) is None:
            return depth == 0 and len(sequence) <= 12
        short = len(sequence) <= numbers.longest_tuple
        return (depth == 0 and (short or (type(sequence) is tuple and len(sequence) < 8))) or (
            bool(numbers.ordered) and len(sequence) == 2
        )

    meant: dict[Place, set[str] | None]
    if returns:
        meant = {p: {q} for p, q in fields.declared(results[0], returns) if q != "_"}
    else:
        found = [fields.paths(r, lambda n: bool(vocabulary.of_field(n)), splits) for r in results]
        common = [path for path in found[0] if all(path in others for others in found)]
        meant = {path: vocabulary.of_path(path) if path.name else None for path in common}
        if common == [Place()]:
            meant[Place()] = next(filter(None, map(vocabulary.of_function, names_of_code)), None)
        if numbers.pair and list(meant.values()) == [None, None]:
            meant[common[1]] = set(numbers.pair)

    def hinted(path: Place) -> frozenset[str]:
        index = path.keys[0] if path.keys and len(variables) > 1 else 0
        variable = variables[index] if isinstance(index, int) and index < len(variables) else None
        meanings = vocabulary.of_field(variable) if variable and not path.name else set()
        # A name that is all fillers, such as `boot`, says nothing.
        return frozenset(
            meanings if len(meanings) < len(numbers.quantities) or len(meanings) == 1 else ()
        )

    kept, passed_over = [], []
    for path, names in meant.items():
        values = [fields.numeric(path(result)) for result in results]
        arrays = [value for value in values if value is not None]
        if len(arrays) < len(values) or (len(meant) > 1 and all(map(_is_numbering, arrays))):
            continue
        vector = any(array.ndim for array in arrays)
        shaped = [
            q for q in numbers.quantities if q.shape == "mean" or (q.shape == "vector") == vector
        ]
        candidates = [q for q in shaped if names is None or q.name in names]
        if not candidates and path == Place() and not returns:
            names, candidates = None, shaped
        whole = all(isinstance(path(result), Integral) for result in results)
        if candidates:
            kept.append(
                _Field(path, arrays, tuple(candidates), names is not None, whole, hinted(path))
            )
        else:
            passed_over.append(_Field(path, arrays, tuple(shaped), False, whole))
    if all(q.companion or q.trivial for f in kept for q in f.candidates):
        # No name is known, so there is nothing to lose by going by the values.
        kept, passed_over = kept + passed_over, []
    return kept, passed_over


def _misses(numbers: Numbers, choice: _Choice, runs: Sequence[Run]) -> tuple[list[Comparison], int]:
    """The probes on which the field is not this quantity, and on how many that could be told."""
    misses, tried = [], 0
    for run, raw in zip(runs, choice.field.values, strict=False):
        try:
            expected = numbers.expect(run, choice.quantity.name)
        except Inapplicable:
            continue
        tried += 1
        got = expected.view(choice.value(raw)) if expected.view else choice.value(raw)
        within = tolerance(expected, choice.slack)
        if not any(agrees(got, right, within) for right in expected.rights):
            misses.append(Comparison("", got, expected, quantity=choice.quantity.name))
    return misses, tried


def _ranked(
    numbers: Numbers, field: _Field, runs: Sequence[Run], *, matching: bool
) -> list[_Choice]:
    """What the field may be, likeliest first: by its very value, or else by how it is wrong."""
    large = max(float(np.abs(value).max(initial=0)) for value in field.values) > 1.5
    found = []
    for quantity in field.candidates:
        for unit in (1, 100) if large and quantity.percent else (field.unit,):
            choice = _Choice(field, quantity, unit, _UNLIKE)
            misses, tried = _misses(numbers, choice, runs)
            if len(misses) < tried:
                found.append(replace(choice, cost=_MATCHES * len(misses) / tried))
            elif matching or quantity.companion:
                continue
            elif misses:
                gap = fmean(
                    min(distance(m.got, r.value) for r in m.expected.rights) for m in misses
                )
                slip = diagnose(misses, choice.slack)
                cost = _MISTAKEN + gap / 20 if slip else _UNLIKE + gap
                found.append(replace(choice, cost=cost + 0.05 * quantity.trivial))
            elif len(field.candidates) == 1 and field.named and unit == field.unit:
                found.append(choice)
            else:
                return []  # it may be this quantity, whose right value is not known
    return sorted(found, key=lambda choice: choice.cost)


def _is_extra(field: _Field, others: Sequence[_Field], runs: Sequence[Run]) -> bool:
    """Whether a value that matches nothing is plainly no attempt at a quantity."""
    given = runs[0].case
    if field.values[0].ndim and field.values[0].tolist() in given.values():
        return True
    if field.named or len(field.hinted) == 1 or len(others) == 0:
        return False
    if field.path.name or field.whole:
        return True
    if field.values[0].ndim:
        return len(field.values[0]) == 2 or (
            all(q.shape == "mean" for q in field.candidates)
            and not any(other.values[0].ndim for other in others)
        )
    shares = [[run.case[role] for run in runs] for role in given if isinstance(given[role], float)]
    return any(np.allclose(field.values, x) for row in np.array(shares) for x in (row, 1 - row))


def _interval_ends(
    unmatched: Sequence[_Field], numbers: Numbers, runs: Sequence[Run]
) -> list[_Field]:
    """Two neighbours that enclose the observed value on every probe are a confidence interval."""
    centre = next((quantity.name for quantity in numbers.quantities if quantity.trivial), None)
    if centre is None:
        return []
    observed = [float(numbers.expect(run, centre).rights[0].value) for run in runs]
    bare = [field for field in unmatched if not field.named and not field.values[0].ndim]
    for low, high in pairwise(bare):
        if all(a < x < b for a, x, b in zip(low.values, observed, high.values, strict=True)):
            # A wrong bias and a wrong variance may enclose it too.
            costs = [c.cost for f in (low, high) for c in _ranked(numbers, f, runs, matching=False)]
            return [low, high] if min(costs, default=_UNLIKE) >= _UNLIKE else []
    return []


def _is_beside_the_answer(choice: _Choice, chosen: Iterable[_Choice]) -> bool:
    """Whether a value that fits no quantity stands beside an error rate that is right.

    It is then a training error, a spread or the like, and no attempt at the accuracy. A score for
    each round is an ingredient, whatever it is called.
    """
    rounds = choice.quantity.shape == "mean" and choice.field.values[0].ndim > 0
    return (
        choice.cost >= _MISTAKEN if rounds else choice.cost >= _UNLIKE and not choice.field.named
    ) and (
        any(
            other.quantity.percent
            and not other.quantity.companion
            and other.cost < _MATCHES
            and (other.quantity.shape != "vector" or choice.quantity.shape == "vector")
            for other in chosen
        )
    )


def _needed_beside(choice: _Choice) -> set[str]:
    """The quantities of which one must be found elsewhere, before this reading is believed."""
    nil = not choice.field.named and all(np.allclose(each, 0) for each in choice.field.values)
    return set(((nil and choice.quantity.zero_beside) or choice.quantity.beside).split())


def _as_its_variable_says(
    numbers: Numbers, field: _Field, runs: Sequence[Run], *, matching: bool
) -> _Choice | None:
    """A local name is chosen with less care than a public one, so the value may overrule it.

    It holds where the value is nothing else, or is a known mistake in that very quantity. But a
    `var` often ends up holding its own square root.
    """
    meant = tuple(q for q in field.candidates if q.name in field.hinted and not q.companion)
    if not meant or len(meant) == len(field.candidates) or (matching and len(field.hinted) > 1):
        return None
    matches = _ranked(numbers, field, runs, matching=True)
    if (matching and not matches) or (matches and matches[0].quantity in meant):
        return None
    narrow = replace(field, candidates=meant, named=True)
    best = next(iter(_ranked(numbers, narrow, runs, matching=False)), None)
    if best is None:
        return None
    if matches and (best.cost >= _UNLIKE or matches[0].quantity.error_bar == 1):
        return None
    return replace(best, field=field)


def _assign(numbers: Numbers, found: Sequence[_Field], runs: Sequence[Run]) -> list[_Choice]:
    chosen: dict[Place, _Choice] = {}

    def choose(field: _Field, matching: bool, companions: bool = True) -> None:
        if narrowed := _as_its_variable_says(numbers, field, runs, matching=matching):
            taken = {choice.quantity for choice in chosen.values()}
            if narrowed.quantity not in taken and not _is_beside_the_answer(
                narrowed, chosen.values()
            ):
                chosen[field.path] = narrowed
                return
        taken = {choice.quantity for choice in chosen.values() if not choice.quantity.companion}
        for choice in _ranked(numbers, field, runs, matching=matching):
            needed = _needed_beside(choice)
            if needed and not needed & {quantity.name for quantity in taken}:
                continue
            if choice.quantity not in taken and (companions or not choice.quantity.companion):
                if not _is_beside_the_answer(choice, chosen.values()):
                    chosen[field.path] = choice
                return

    surest_first = sorted(found, key=lambda field: len(field.candidates))
    # Twice, since a companion may come before the quantity that it goes with.
    for field in 2 * surest_first:
        if field.path not in chosen:
            choose(field, matching=True)
    unmatched = [field for field in found if field.path not in chosen]
    ends = _interval_ends(unmatched, numbers, runs) if chosen else []
    for field in surest_first:
        others = [other for other in found if other is not field]
        if field.path not in chosen and field not in ends and not _is_extra(field, others, runs):
            choose(field, matching=False)
    for field in found:
        # If only ingredients came back, one was meant for the answer, but not pseudo-values.
        if all(c.quantity.companion and c.quantity.shape != "vector" for c in chosen.values()):
            choose(field, matching=False, companions=False)
    return _in_order(numbers, [chosen[field.path] for field in found if field.path in chosen])


def _in_order(numbers: Numbers, chosen: list[_Choice]) -> list[_Choice]:
    """Put in the contract's order the fields whose values leave it open, or must not decide it.

    An unnamed (high, low) is an interval with its ends swapped, not another way to write one.
    """
    for first, second in combinations(range(len(chosen)), 2):
        a, b = chosen[first], chosen[second]
        ends = {a.quantity.name, b.quantity.name} == set(numbers.ordered)
        twins = all(map(np.array_equal, a.field.values, b.field.values))
        backwards = numbers.quantities.index(a.quantity) > numbers.quantities.index(b.quantity)
        if (ends or twins) and backwards and a.field.candidates == b.field.candidates:
            chosen[first], chosen[second] = replace(b, field=a.field), replace(a, field=b.field)
    return chosen


def _checks(chosen: Sequence[_Choice]) -> bool:
    return any(not choice.quantity.companion and not choice.quantity.trivial for choice in chosen)


def _total_cost(chosen: Sequence[_Choice], found: Sequence[_Field]) -> float:
    # Any one number is some statistic of the data, which explains it less well than a slip does.
    idle = 0.0 if _checks(chosen) else _MISTAKEN + 0.1
    return sum(choice.cost for choice in chosen) + idle + _UNLIKE * (len(found) - len(chosen))


def _matches_nothing(chosen: Sequence[_Choice]) -> bool:
    return all(choice.quantity.companion or choice.cost >= _MATCHES for choice in chosen)


@dataclass(frozen=True)
class _Attempt:
    """The quantities of the fields, if the code has these values built in."""

    assumed: dict[str, Any]
    chosen: list[_Choice]
    cost: float

    @property
    def matches(self) -> int:
        return sum(choice.cost == 0 for choice in self.chosen)


class _Search:
    """For what the code has built in. Each right value is worked out once."""

    def __init__(self, numbers: Numbers, runs: Sequence[Run]) -> None:
        @cache
        def outcome(run: Run, quantity: str) -> Expected | str:
            try:
                return numbers.expect(run, quantity)
            except Inapplicable as reason:
                return str(reason)

        def expect(run: Run, quantity: str) -> Expected:
            if isinstance(found := outcome(run, quantity), str):
                raise Inapplicable(found)
            return found

        self.numbers = replace(numbers, expect=expect)
        self._runs = cache(
            lambda *items: [replace(r, case={**r.case, **dict(items)}) for r in runs]
        )

    def hits(self, found: Sequence[_Field], assumed: dict[str, Any]) -> int:
        """The fields that are some quantity on the first probe. Quick, as it explains nothing."""
        runs = self._runs(*assumed.items())[:1]
        return sum(bool(_ranked(self.numbers, each, runs, matching=True)) for each in found)

    def attempt(self, found: Sequence[_Field], assumed: dict[str, Any]) -> _Attempt:
        chosen = _assign(self.numbers, found, self._runs(*assumed.items()))
        return _Attempt(assumed, chosen, _total_cost(chosen, found))

    def best(self, found: Sequence[_Field], built_in: Mapping[str, BuiltIn]) -> _Attempt:
        every = product(*(each.values for each in built_in.values()))
        assumptions = [dict(zip(built_in, values, strict=True)) for values in every]
        counts: list[int] = []
        for assumed in assumptions:
            counts.append(self.hits(found, assumed))
            if counts[-1] == len(found) and (attempt := self.attempt(found, assumed)).cost == 0:
                return attempt
        attempts: list[_Attempt] = []
        for count, assumed in sorted(zip(counts, assumptions, strict=True), key=lambda p: -p[0]):
            attempts.append(self.attempt(found, assumed))
            if count and _checks(attempts[-1].chosen) and attempts[-1].cost < _UNLIKE:
                break
        return min(attempts, key=lambda attempt: attempt.cost)

    def basis(self, found: Sequence[_Field], best: _Attempt, role: str, given: BuiltIn) -> Basis:
        """Raises `Unreadable` if the code is right under a value that a slip imitates."""
        for value in given.doubtful if best.matches < len(best.chosen) else ():
            if self.hits(found, best.assumed | {role: value}):
                other = self.attempt(found, best.assumed | {role: value})
                if other.matches == len(other.chosen) >= len(best.chosen) and _checks(other.chosen):
                    cause = f"it is right if its {role} is {value}, but a slip gives the same"
                    raise Unreadable(cause, remedies.built_in(role, value))
        if given.basis != "guessed":
            return given.basis
        hits = (self.hits(found, best.assumed | {role: value}) for value in given.values)
        shown = best.cost == 0 or (best.matches and min(hits) < self.hits(found, best.assumed))
        return "observed" if shown else "guessed"


def read_numbers(
    numbers: Numbers,
    names: Sequence[str],
    source: Source,
    runs: Sequence[Run],
    built_in: Mapping[str, BuiltIn],
    returns: Sequence[str] | None,
) -> Decoder:
    """`names` are those of the method, if there is one, and of the callable."""
    results = [run["result"] for run in runs]
    found, passed_over = _find_fields(numbers, names, source.returned, results, returns)
    if not found:
        raise Unreadable(f"it returns {fields.summary(results[0])}, in which no quantity was found")
    search = _Search(numbers, runs)
    best = search.best(found, built_in)
    if not best.matches and ("100" in source.words or not source.words):
        in_percent = [replace(field, unit=100) for field in found]
        scaled = search.best(in_percent, built_in)
        if scaled.cost < best.cost and (scaled.matches or "100" in source.words):
            found, best = in_percent, scaled
    bases = {role: search.basis(found, best, role, each) for role, each in built_in.items()}
    # As with a relative error or a t statistic, which are right if their ingredients are.
    by_products = [(place,) for place in source.derived if not returns]
    chosen = [c for c in best.chosen if c.cost < _UNLIKE or c.field.path.keys not in by_products]
    if passed_over and _matches_nothing(chosen):
        # The name that was known may be an ingredient's, with the answer under another.
        wider = search.attempt(found + passed_over, best.assumed).chosen
        chosen = wider if all(choice.cost < _MATCHES for choice in wider) else chosen
    checked = [choice for choice in chosen if not choice.quantity.companion]
    if chosen and not checked:
        only = chosen[0].quantity.name.replace("_", "-")
        raise Unreadable(f"it returns only {only}, which no law checks")
    lone = len(checked) == 1 and (checked[0].cost < _MATCHES or not checked[0].field.named)
    if numbers.ordered and lone and not returns:
        raise Unreadable("it does not return two ends")
    read = [_result(numbers, choice, bool(returns)) for choice in checked]
    unread = [
        Result(field.path.keys, None, "observed")
        for field in found + passed_over
        if field.path.name and all(choice.field.path != field.path for choice in checked)
    ]
    return Decoder(
        _digest(checked),
        frozenset(choice.quantity.name for choice in checked),
        fields.with_skipped(results[0], [*read, *unread]),
        (),
        best.assumed,
        bases,
        slack={choice.quantity.name: choice.slack for choice in checked},
        paths={
            c.quantity.name: c.field.path
            for c in checked
            if c.unit == 1
            and (c.quantity.shape == "vector" or not c.field.values[0].ndim)
            and not any(step.column for step in c.field.path.steps)
        },
    )


def _digest(checked: Sequence[_Choice]) -> Callable[[Any, Case], dict[str, Any]]:
    return lambda result, case: {
        choice.quantity.name: choice.value(fields.number_at(choice.field.path, result))
        for choice in checked
    }


def _result(numbers: Numbers, choice: _Choice, pinned: bool) -> Result:
    averaged = choice.quantity.shape == "mean" and choice.field.values[0].ndim
    form = "terms of the mean {}" if averaged else "{}"
    basis: Basis = "observed" if choice.cost < _UNLIKE else "guessed"
    # A vague name, such as `score` or `error`, may also mean something that the contract lacks.
    field, names = choice.field, [each.name for each in choice.field.candidates]
    meant = [name for name in names if name in field.hinted] or (names if field.named else [])
    definite = meant == [choice.quantity.name] or (meant and set(meant) <= set(numbers.ordered))
    if pinned:
        basis = "pinned"
    elif definite or len([each for each in numbers.quantities if not each.companion]) == 1:
        basis = "named"
    form = f"{form} in percent" if choice.unit == 100 else form
    return Result(choice.field.path.keys, choice.quantity.name, basis, form)
