"""Reading an answer that consists of numbers, and finding what the code has built in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from numbers import Integral
from typing import Any

import numpy as np

from theorems.conformance import remedies
from theorems.conformance.calls.usage import Usage
from theorems.conformance.reading import Basis, Returned
from theorems.conformance.results import fields
from theorems.conformance.results.fields import Decoder, Place, Unreadable
from theorems.conformance.results.matching import (
    MATCHES,
    UNLIKE,
    Field,
    Match,
    assign,
    checks_something,
    ranked,
    total_cost,
)
from theorems.conformance.results.vocabulary import Vocabulary
from theorems.contracts.model import Case, Expected, Inapplicable, Numbers, Run
from theorems.contracts.shared.learners import Floats


@dataclass(frozen=True)
class BuiltIn:
    """What code that has no parameter for a role may have in its place."""

    values: Sequence[Any]
    basis: Basis
    doubtful: Sequence[Any] = ()


def _is_numbering(values: Floats) -> bool:
    """Whether they count up by one, as the numbers of the folds in a table do."""
    return values.size > 2 and values[0] in (0, 1) and bool(np.all(np.diff(values) == 1))


def _find_fields(
    numbers: Numbers,
    names_of_code: Sequence[str],
    variables: Sequence[str | None],
    results: list[Any],
    returns: Sequence[str],
) -> tuple[list[Field], list[Field]]:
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
        meant = {p: {q} for p, q in fields.declared(results[0], returns).items()}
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
                Field(path, arrays, tuple(candidates), names is not None, whole, hinted(path))
            )
        else:
            passed_over.append(Field(path, arrays, tuple(shaped), False, whole))
    if all(q.companion or q.trivial for f in kept for q in f.candidates):
        # No name is known, so there is nothing to lose by going by the values.
        kept, passed_over = kept + passed_over, []
    return kept, passed_over


def _matches_nothing(chosen: Sequence[Match]) -> bool:
    return all(choice.quantity.companion or choice.cost >= MATCHES for choice in chosen)


@dataclass(frozen=True)
class _Attempt:
    """The quantities of the fields, if the code has these values built in."""

    assumed: dict[str, Any]
    chosen: list[Match]
    cost: float

    @property
    def matches(self) -> int:
        return sum(choice.cost == 0 for choice in self.chosen)

    @property
    def is_explained(self) -> bool:
        return checks_something(self.chosen) and all(c.cost < UNLIKE for c in self.chosen)


class _Search:
    """The search for what the code has built in. Each right value is worked out once."""

    def __init__(self, numbers: Numbers, runs: Sequence[Run]) -> None:
        @cache
        def outcome(run: Run, quantity: str) -> Expected | str:
            try:
                found = numbers.expect(run, quantity)
            except Inapplicable as reason:
                return str(reason)
            # A rare variant of one statistic may give the usual answer of another.
            return replace(found, rights=[each for each in found.rights if not each.rare])

        def expect(run: Run, quantity: str) -> Expected:
            if isinstance(found := outcome(run, quantity), str):
                raise Inapplicable(found)
            return found

        self.numbers = replace(numbers, expect=expect)
        self._runs = cache(
            lambda *items: [replace(r, case={**r.case, **dict(items)}) for r in runs]
        )

    def hits(self, found: Sequence[Field], assumed: dict[str, Any]) -> int:
        """How many fields are some quantity on the first probe. Quick: nothing is diagnosed."""
        runs = self._runs(*assumed.items())[:1]
        return sum(bool(ranked(self.numbers, each, runs, matching=True)) for each in found)

    def attempt(self, found: Sequence[Field], assumed: dict[str, Any]) -> _Attempt:
        chosen = assign(self.numbers, found, self._runs(*assumed.items()))
        return _Attempt(assumed, chosen, total_cost(chosen, found))

    def best(self, found: Sequence[Field], built_in: Mapping[str, BuiltIn]) -> _Attempt:
        every = product(*(each.values for each in built_in.values()))
        assumptions = [dict(zip(built_in, values, strict=True)) for values in every]
        counts: list[int] = []
        for assumed in assumptions:
            counts.append(self.hits(found, assumed))
            if counts[-1] == len(found) and (attempt := self.attempt(found, assumed)).cost == 0:
                return attempt
        # An unusual value that fits here and there explains less than a slip with the usual one.
        usual = self.attempt(found, assumptions[0])
        if usual.is_explained and len(usual.chosen) == len(found):
            return usual
        attempts: list[_Attempt] = []
        for count, assumed in sorted(zip(counts, assumptions, strict=True), key=lambda p: -p[0]):
            attempts.append(self.attempt(found, assumed))
            if count and checks_something(attempts[-1].chosen) and attempts[-1].cost < UNLIKE:
                break
        # Where nothing is explained, being near says little, and the most usual is the best guess.
        explained = [each for each in attempts if each.matches or each.is_explained]
        return min(explained or [usual], key=lambda attempt: attempt.cost)

    def basis(self, found: Sequence[Field], best: _Attempt, role: str, given: BuiltIn) -> Basis:
        """Raises `Unreadable` if the code is right under a value that a slip imitates."""
        for value in given.doubtful if best.matches < len(best.chosen) else ():
            if self.hits(found, best.assumed | {role: value}):
                other = self.attempt(found, best.assumed | {role: value})
                all_match = other.matches == len(other.chosen) >= len(best.chosen)
                if all_match and checks_something(other.chosen):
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
    source: Usage,
    runs: Sequence[Run],
    built_in: Mapping[str, BuiltIn],
    returns: Sequence[str],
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
    # A ratio of other results, such as a t statistic, is no attempt at a quantity.
    by_products = [(place,) for place in source.derived if not returns]
    chosen = [c for c in best.chosen if c.cost < UNLIKE or c.field.path.keys not in by_products]
    if passed_over and _matches_nothing(chosen):
        # The name that was known may be an ingredient's, with the answer under another.
        wider = search.attempt(found + passed_over, best.assumed).chosen
        chosen = wider if all(choice.cost < MATCHES for choice in wider) else chosen
    checked = [choice for choice in chosen if not choice.quantity.companion]
    if chosen and not checked:
        only = chosen[0].quantity.name.replace("_", "-")
        raise Unreadable(f"it returns only {only}, which no law checks")
    lone = len(checked) == 1 and (checked[0].cost < MATCHES or not checked[0].field.named)
    if numbers.ordered and lone and not returns:
        raise Unreadable("it does not return two ends")
    read = [_result(numbers, choice, bool(returns)) for choice in checked]
    unread = [
        Returned(field.path.keys, None, "observed")
        for field in found + passed_over
        if field.path.name and all(choice.field.path != field.path for choice in checked)
    ]

    def digest(result: Any, case: Case) -> dict[str, Any]:
        return {c.quantity.name: c.value(fields.number_at(c.field.path, result)) for c in checked}

    return Decoder(
        digest,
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


def _result(numbers: Numbers, choice: Match, pinned: bool) -> Returned:
    averaged = choice.quantity.shape == "mean" and choice.field.values[0].ndim
    form = "terms of the mean {}" if averaged else "{}"
    basis: Basis = "observed" if choice.cost < UNLIKE else "guessed"
    # A vague name, such as `score` or `error`, may also mean something that the contract lacks.
    field, names = choice.field, [each.name for each in choice.field.candidates]
    meant = [name for name in names if name in field.hinted] or (names if field.named else [])
    definite = meant == [choice.quantity.name] or (meant and set(meant) <= set(numbers.ordered))
    if pinned:
        basis = "pinned"
    elif definite or len([each for each in numbers.quantities if not each.companion]) == 1:
        basis = "named"
    form = f"{form} in percent" if choice.unit == 100 else form
    return Returned(choice.field.path.keys, choice.quantity.name, basis, form)
