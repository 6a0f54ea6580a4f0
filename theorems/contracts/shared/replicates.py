"""The replicates of a bootstrap: from the resamples that were recorded, or else the ideal ones."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import cycle, dropwhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theorems.contracts.model import Case, Inapplicable, Right, Run
from theorems.contracts.shared import schemes
from theorems.contracts.shared.ideal import ROUNDS, Ideal, ideal, outcomes
from theorems.contracts.shared.learners import Floats
from theorems.contracts.shared.resamples import NO_ROW, Resamples
from theorems.contracts.shared.statistic import STATISTICS

Sample = tuple[float, ...]
OfRows = Callable[[NDArray[Any]], Floats]  # a statistic of each line of a table of row numbers


@dataclass(frozen=True, eq=False)
class Account:
    """One way in which the code may have come by its replicates."""

    observed: Fraction
    replicates: Sequence[float] | Ideal
    statistic: OfRows
    scheme: str | None = None  # where the case leaves more than one

    def named(self, right: Right) -> Right:
        return replace(right, variants=(self.scheme, *right.variants)) if self.scheme else right


@dataclass(frozen=True)
class Calls:
    """The calls of the statistic on one sample, sorted by what they were for."""

    resamples: list[Sample]
    wholes: int  # on the data itself, which a resample may happen to equal
    inner: Sequence[Sequence[Sample]] = ()  # on resamples of each resample
    spare: Sequence[Sample] = ()  # on further resamples of the data, beside those nests
    jackknifed: bool = False  # on each resample without each of its rows


def _nests(samples: Sequence[Sample], data: Sequence[float]) -> Calls | None:
    """Each resample is followed by its own resamples, which hold no value that it lacks."""
    lengths, at = Counter[int](), 0
    while at < len(samples):
        values, end = set(samples[at]), at + 1
        while len(values) < len(data) and end < len(samples) and values.issuperset(samples[end]):
            end += 1
        lengths[end - at - 1] += end - at > 4
        at = end
    size = lengths.most_common(1)[0][0]
    outer, inner, spare, at = [], [], [], 0
    while at < len(samples):
        nest = samples[at + 1 : at + 1 + size]
        is_data = list(samples[at]) == list(data)
        if not is_data and len(nest) == size and all(map(set(samples[at]).issuperset, nest)):
            outer.append(samples[at])
            inner.append(nest)
            at += size
        elif not is_data:
            spare.append(samples[at])
        at += 1
    return (
        Calls(outer, 0, inner, spare) if 2 * size * len(outer) > len(samples) > 8 * size else None
    )


@lru_cache(maxsize=64)
def calls(run: Run) -> Calls:
    """The data may come sorted or in single precision. A jackknife's subsets of it are dropped."""
    case, data, samples = run.case, run.case["data"], list(run.samples)
    n, rounds = len(data), case.get("n_resamples", math.inf)
    units = {
        unit
        for scheme in (schemes.single_rows(case), *schemes.jackknives(case))
        for pool in scheme.pools
        for unit in pool.units
    }
    copies = np.array(data, float), np.array(data, np.float32)
    wholes = {tuple(sorted(copy.tolist())) for copy in copies}
    subsets = {tuple(sorted(np.delete(copy, unit).tolist())) for copy in copies for unit in units}
    sizes = np.bincount(list(map(len, samples)), minlength=n + 1)
    if jackknifed := bool(sizes[n] > 9 and 2 * sizes[n - 1] > n * sizes[n]):
        samples = [sample for sample in samples if len(sample) != n - 1]
    many = len(samples) > min(4 * rounds, 1000)
    if many and (nested := _nests(samples, data) or _nests(samples[::-1], data)):
        return nested
    keyed = [(tuple(sorted(sample)), sample) for sample in samples]
    samples = [sample for key, sample in keyed if key not in wholes and key not in subsets]
    # Code may first try the statistic on a few rows.
    if schemes.is_plain(case) and sum(sizes[: n - 1]) <= 2 < sizes[n]:
        samples = list(dropwhile(lambda sample: len(sample) < n, samples))
    if len(samples) > 4 * rounds + 20:
        raise Inapplicable("it resamples its resamples, in an order that could not be followed")
    if samples[::2] == samples[1::2] and len(set(samples)) > 1:
        samples = samples[::2]  # it takes the statistic of each resample twice
    return Calls(samples, sum(key in wholes for key, _ in keyed), jackknifed=jackknifed)


def _unfollowed() -> Inapplicable:
    return Inapplicable("the statistic is not called on resamples of the rows", undecided=True)


def _rows_of_two(run: Run) -> Resamples:
    """The statistic was taken of the two samples, at once or in turn, or of their differences."""
    x, y = run.case["data"], run.case["second"]
    n, gaps = len(x), np.subtract(x, y).tolist() if len(x) == len(y) else []
    sources = [x, y, gaps, [-gap for gap in gaps]]
    row_of = {value: (s, row) for s, each in enumerate(sources) for row, value in enumerate(each)}
    if len(row_of) < sum(map(len, sources)):
        raise Inapplicable("equal values hide which rows were drawn")
    found: list[list[list[int]]] = [[], [], [], []]
    for sample in run.samples:
        if not all(value in row_of for value in sample):
            raise _unfollowed()
        kinds, rows = zip(*(row_of[value] for value in sample), strict=True)
        if len(set(kinds)) > 1:  # the samples were pooled
            found[0].append([r + n * (kind == 1) for kind, r in zip(kinds, rows, strict=True)])
            found[1].append([])
        elif list(rows) != sorted(set(rows)) or len(rows) < len(sources[kinds[0]]) - 1:
            found[kinds[0]].append(list(rows))
    firsts, seconds = (found[2] + found[3],) * 2 if found[2] or found[3] else found[:2]
    for drawn, other, sample in (firsts, seconds, x), (seconds, firsts, y):
        if not drawn and run.samples.count(tuple(sample)) >= len(other):  # it is held fixed
            drawn += [list(range(len(sample)))] * len(other)
    if len(firsts) != len(seconds):
        raise Inapplicable("the resamples of its two samples could not be matched", undecided=True)
    return [[*a, *(n + row for row in b)] for a, b in zip(firsts, seconds, strict=True)]


@lru_cache(maxsize=64)
def drawn_rows(run: Run) -> Resamples:
    if not run.samples:
        run.require_answer()
        raise Inapplicable("no call of the statistic could be recorded")
    if "second" in run.case:
        return _rows_of_two(run)
    data = run.case["data"]
    # Equal rows cannot be told apart, so they take the draws of their value in turn.
    row_of = {value: cycle(np.flatnonzero(np.equal(data, value)).tolist()) for value in data}
    samples = calls(run).resamples
    drawn = [[next(row_of[x]) if x in row_of else NO_ROW for x in sample] for sample in samples]
    if not schemes.is_plain(run.case):
        # The statistic may be taken of the means of the groups, or of one group at a time.
        labels = run.case.get("groups") or run.case.get("strata") or range(len(data))
        summaries = sum(rows.count(NO_ROW) for rows in drawn) > sum(map(len, drawn)) / 2
        if summaries or (drawn and all(len({labels[r] for r in rows}) == 1 for rows in drawn)):
            raise _unfollowed()
    # A stray call or two may only try the statistic out.
    if 0 < sum(NO_ROW in rows for rows in drawn) < 3:
        raise Inapplicable("the statistic is called on values that are not in the data")
    return drawn


def is_paired(case: Case, drawn: Resamples) -> bool:
    n = len(case["data"])
    return all(
        sorted(r for r in rs if r < n) == sorted(r - n for r in rs if r >= n) for rs in drawn
    )


def _contrasts(case: Case, *, paired: bool) -> list[OfRows]:
    """How a statistic of one sample may compare two. It is the same for every case of a target."""
    n, values = len(case["data"]), np.array([*case["data"], *case.get("second", ())], float)
    compute = STATISTICS[case["statistic"]].compute

    def f(sample: Floats) -> Any:
        return compute(sample, axis=1)

    if "second" not in case:
        return [lambda rows: f(values[rows])]

    def of_rows(contrast: Callable[[Floats, Floats], Any], order: int) -> OfRows:
        def statistic(rows: NDArray[Any]) -> Floats:
            parts = [values[rows[side]].reshape(len(rows), -1) for side in (rows < n, rows >= n)]
            with np.errstate(all="ignore"):
                return np.nan_to_num(contrast(*parts[::order]), posinf=0)  # type: ignore[no-any-return]

        return statistic

    contrasts = [lambda x, y: f(x) - f(y), lambda x, y: f(x) / f(y), lambda x, y: f(x) / f(y) - 1]
    if paired and case["statistic"] != "mean":
        contrasts.append(lambda x, y: f(x - y))
    return [of_rows(contrast, order) for contrast in contrasts for order in (1, -1)]


def every_row(case: Case) -> NDArray[Any]:
    return np.arange(len(case["data"]) + len(case.get("second", ())))[None]


def observed_values(case: Case) -> list[Fraction]:
    if "second" not in case:
        return [STATISTICS[case["statistic"]].exact([Fraction(value) for value in case["data"]])]
    contrasts = _contrasts(case, paired=len(case["data"]) == len(case["second"]))
    return [Fraction(each(every_row(case))[0]) for each in contrasts]


def _passes(replicates: list[float], observed: float, wholes: int, case: Case) -> list[list[float]]:
    """Each list of replicates that the record allows. Nearly always there is one."""
    if len(set(replicates)) == 1:
        raise Inapplicable("all replicates are equal")
    # A true resample can equal the data, and then it looks like a call for the observed value.
    rounds = case.get("n_resamples")
    if rounds is None:
        counts = range(max(wholes - 2, 0), wholes + 1) if wholes < len(replicates) else range(3)
        return [replicates + [observed] * count for count in counts]
    if len(replicates) % rounds == 0:  # some code draws afresh for each quantity
        return [replicates[start : start + rounds] for start in range(0, len(replicates), rounds)]
    if not 0 < rounds - len(replicates) <= wholes:
        raise Inapplicable("its resamples could not be told from its other calls")
    return [replicates + [observed] * (rounds - len(replicates))]


def _recorded_of_two(run: Run) -> Iterator[Account]:
    case, drawn = run.case, drawn_rows(run)
    n, paired = len(case["data"]), is_paired(case, drawn)
    if paired and n != len(case["second"]):
        raise Inapplicable("pairs need samples of one size")
    shapes = {(sum(row < n for row in rows), len(rows)) for rows in drawn}
    if len(drawn) < 2 or len(shapes) > 1 or any(first in (0, both) for first, both in shapes):
        raise Inapplicable("it draws no resamples of one size")
    for statistic in _contrasts(case, paired=paired):
        observed, replicates = statistic(every_row(case))[0], statistic(np.array(drawn)).tolist()
        for each in _passes(replicates, observed, 0, case):
            yield Account(Fraction(observed), each, statistic, "paired" if paired else "two-sample")


def _recorded(run: Run) -> Iterator[Account]:
    case, found = run.case, calls(run)
    compute, samples = STATISTICS[case["statistic"]].compute, found.resamples
    ragged = len(set(map(len, samples))) > 1
    if len(samples) < 2 or (ragged and schemes.is_plain(case)):
        raise Inapplicable("it draws no resamples of one size")
    if not schemes.is_plain(case):
        drawn_rows(run)
    replicates = np.array(list(map(compute, samples))) if ragged else compute(samples, axis=1)
    (observed,), (statistic,) = observed_values(case), _contrasts(case, paired=False)
    for each in _passes(replicates.tolist(), float(observed), found.wholes, case):
        yield Account(observed, each, statistic)


def _unseen(case: Case) -> Iterator[Account]:
    found = list(outcomes(case))
    for scheme, rows, chances in found:
        for statistic in _contrasts(case, paired=scheme == "paired"):
            observed = Fraction(statistic(every_row(case))[0])
            limit = ideal(statistic(rows), chances, case["n_resamples"])
            named = "second" in case or len(found) > 1
            yield Account(observed, limit, statistic, scheme if named else None)


@lru_cache(maxsize=32)
def accounts(run: Run) -> list[Account]:
    schemes.require_answer(run)
    if not run.samples:
        return list(_unseen(run.case))
    try:
        return list(_recorded_of_two(run) if "second" in run.case else _recorded(run))
    except Inapplicable:
        # The replay of a case made for unseen resamples: with so few rows, many equal the data.
        if run.case.get("n_resamples", 0) < ROUNDS:
            raise
        return list(_unseen(run.case))
