"""Matching returned numbers to quantities by their values, within what their names allow."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise
from statistics import fmean
from typing import Any

import numpy as np

from theorems.conformance.agreement import agrees, distance, tolerance
from theorems.conformance.diagnosis import diagnose
from theorems.conformance.results.fields import Place
from theorems.contracts.model import Comparison, Inapplicable, Numbers, Quantity, Run
from theorems.contracts.shared.learners import Floats

# Costs of taking a field for a quantity: it has the value, or a known mistake's, or neither.
MATCHES, _MISTAKEN, UNLIKE = 0.4, 0.5, 1.0
_MOST_ROUNDED_DIGITS = 8


@dataclass(frozen=True, eq=False)
class Field:
    """A number or a vector in the result."""

    path: Place
    values: list[Floats]  # one per probe
    candidates: tuple[Quantity, ...]
    named: bool  # whether a name narrowed the candidates
    whole: bool  # whether it is always of an integer type
    hinted: frozenset[str] = frozenset()  # what the variable that is returned is named after
    unit: int = 1

    @cached_property
    def slack(self) -> float:
        """Half a unit in the last place, if the probes' long decimals were all cut short."""
        seen = np.concatenate([value.ravel() for value in self.values])
        for digits in range(_MOST_ROUNDED_DIGITS + 1):
            if np.allclose(seen, np.round(seen, digits), rtol=1e-14, atol=0):
                return 0.5 * 10.0**-digits if digits else 0.0
        return 0.0


@dataclass(frozen=True)
class Match:
    field: Field
    quantity: Quantity
    unit: int
    cost: float

    @property
    def slack(self) -> float:
        return self.field.slack / self.unit

    def value(self, raw: Floats) -> Any:
        scaled = raw / self.unit
        return scaled.ravel().tolist() if self.quantity.shape == "vector" else float(scaled.mean())


def _misses(numbers: Numbers, choice: Match, runs: Sequence[Run]) -> tuple[list[Comparison], int]:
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


def ranked(numbers: Numbers, field: Field, runs: Sequence[Run], *, matching: bool) -> list[Match]:
    """What the field may be, likeliest first: by its very value, or else by how it is wrong."""
    large = max(float(np.abs(value).max(initial=0)) for value in field.values) > 1.5
    found = []
    for quantity in field.candidates:
        for unit in (1, 100) if large and quantity.percent else (field.unit,):
            choice = Match(field, quantity, unit, UNLIKE)
            misses, tried = _misses(numbers, choice, runs)
            if len(misses) < tried:
                found.append(replace(choice, cost=MATCHES * len(misses) / tried))
            elif matching or quantity.companion:
                continue
            elif misses:
                gap = fmean(
                    min(distance(m.got, r.value) for r in m.expected.rights) for m in misses
                )
                slip = diagnose(misses, choice.slack)
                cost = _MISTAKEN + gap / 20 if slip else UNLIKE + gap
                found.append(replace(choice, cost=cost + 0.05 * quantity.trivial))
            elif len(field.candidates) == 1 and field.named and unit == field.unit:
                found.append(choice)
            else:
                return []  # it may be this quantity, whose right value is not known
    return sorted(found, key=lambda choice: choice.cost)


def _is_no_attempt(field: Field, others: Sequence[Field], runs: Sequence[Run]) -> bool:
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
    # A level that it was given, or one minus that.
    shares = [[run.case[role] for run in runs] for role in given if isinstance(given[role], float)]
    return any(np.allclose(field.values, x) for row in np.array(shares) for x in (row, 1 - row))


def _interval_ends(
    unmatched: Sequence[Field], numbers: Numbers, runs: Sequence[Run]
) -> list[Field]:
    """Two neighbours that enclose the observed value on every probe are a confidence interval."""
    centre = next((quantity.name for quantity in numbers.quantities if quantity.trivial), None)
    if centre is None:
        return []
    observed = [float(numbers.expect(run, centre).rights[0].value) for run in runs]
    bare = [field for field in unmatched if not field.named and not field.values[0].ndim]
    for low, high in pairwise(bare):
        if all(a < x < b for a, x, b in zip(low.values, observed, high.values, strict=True)):
            # A wrong bias and a wrong variance may enclose it too.
            costs = [c.cost for f in (low, high) for c in ranked(numbers, f, runs, matching=False)]
            return [low, high] if min(costs, default=UNLIKE) >= UNLIKE else []
    return []


def _is_by_product(choice: Match, chosen: Iterable[Match]) -> bool:
    """Whether a value that fits no quantity stands beside an error rate that is right.

    It is then a training error, a spread or the like, and no attempt at the accuracy. The same
    goes for a list with a score for each round, whatever it is called.
    """
    by_round = choice.quantity.shape == "mean" and choice.field.values[0].ndim > 0
    unfit = (
        choice.cost >= _MISTAKEN if by_round else choice.cost >= UNLIKE and not choice.field.named
    )
    rates = [c.quantity for c in chosen if c.quantity.percent and c.cost < MATCHES]
    is_vector = choice.quantity.shape == "vector"
    return unfit and any(not q.companion and (is_vector or q.shape != "vector") for q in rates)


def _needed_beside(choice: Match) -> set[str]:
    """The quantities of which one must be found elsewhere, before this reading is believed."""
    nil = not choice.field.named and all(np.allclose(each, 0) for each in choice.field.values)
    return set(((nil and choice.quantity.zero_beside) or choice.quantity.beside).split())


def _as_its_variable_says(
    numbers: Numbers, field: Field, runs: Sequence[Run], *, matching: bool
) -> Match | None:
    """The quantity that the returned variable is named after, unless the value overrules that.

    A local name is chosen with less care than a public one. It holds if the value is no other
    quantity, or is a known mistake in this one. But a `var` often holds its own square root.
    """
    meant = tuple(q for q in field.candidates if q.name in field.hinted and not q.companion)
    if not meant or len(meant) == len(field.candidates) or (matching and len(field.hinted) > 1):
        return None
    matches = ranked(numbers, field, runs, matching=True)
    if (matching and not matches) or (matches and matches[0].quantity in meant):
        return None
    narrow = replace(field, candidates=meant, named=True)
    best = next(iter(ranked(numbers, narrow, runs, matching=False)), None)
    if best is None:
        return None
    if matches and (best.cost >= UNLIKE or matches[0].quantity.error_bar == 1):
        return None
    return replace(best, field=field)


def assign(numbers: Numbers, found: Sequence[Field], runs: Sequence[Run]) -> list[Match]:
    """First the fields that have some quantity's value, and then those that are wrong."""
    chosen: dict[Place, Match] = {}

    def choose(field: Field, matching: bool, companions: bool = True) -> None:
        hinted = _as_its_variable_says(numbers, field, runs, matching=matching)
        is_free = hinted and all(each.quantity != hinted.quantity for each in chosen.values())
        if hinted and is_free and not _is_by_product(hinted, chosen.values()):
            chosen[field.path] = hinted
            return
        taken = {choice.quantity for choice in chosen.values() if not choice.quantity.companion}
        for choice in ranked(numbers, field, runs, matching=matching):
            needed = _needed_beside(choice)
            if needed and not needed & {quantity.name for quantity in taken}:
                continue
            if choice.quantity not in taken and (companions or not choice.quantity.companion):
                if not _is_by_product(choice, chosen.values()):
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
        if (
            field.path not in chosen
            and field not in ends
            and not _is_no_attempt(field, others, runs)
        ):
            choose(field, matching=False)
    for field in found:
        # If all are companions, one was meant for the answer. A vector is no such attempt.
        if all(c.quantity.companion and c.quantity.shape != "vector" for c in chosen.values()):
            choose(field, matching=False, companions=False)
    return _in_order(numbers, [chosen[field.path] for field in found if field.path in chosen])


def _in_order(numbers: Numbers, chosen: list[Match]) -> list[Match]:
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


def checks_something(chosen: Sequence[Match]) -> bool:
    return any(not choice.quantity.companion and not choice.quantity.trivial for choice in chosen)


def total_cost(chosen: Sequence[Match], found: Sequence[Field]) -> float:
    # Any number is the observed value of some statistic, so a known mistake is the better account.
    idle = 0.0 if checks_something(chosen) else _MISTAKEN + 0.1
    return sum(choice.cost for choice in chosen) + idle + UNLIKE * (len(found) - len(chosen))
