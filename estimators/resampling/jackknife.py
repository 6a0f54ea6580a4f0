"""The jackknife: recompute a statistic with each row, group or block left out."""

import statistics as builtin_statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from estimators.arithmetic import (
    Array,
    Indices,
    Value,
    average,
    frozen,
    result,
    square_root,
    sum_of_squares,
)
from estimators.checks import warn
from estimators.data import Data, Table, is_frame, take
from estimators.parallel import Runner
from estimators.resampling import shortcuts, statistics
from estimators.resampling.sample import Sample, Statistic, as_schemes, as_tables, observe
from estimators.schemes import Units

_NOT_SMOOTH = {
    "median": (statistics.median, np.median, np.nanmedian, builtin_statistics.median),
    "mode": (statistics.mode, builtin_statistics.mode),
}


@dataclass(frozen=True, eq=False)
class Estimate:
    """A statistic with its bias and variance, as estimated from replicates of it."""

    observed: Value
    replicates: Array = field(repr=False)
    replicate_mean: Value
    bias: Value
    corrected: Value
    variance: Value
    standard_error: Value


@dataclass(frozen=True, eq=False)
class Deletions:
    """The statistic with each unit left out."""

    observed: Value
    replicates: Array
    # The replicates less the observed value, for each stratum of each independent sample.
    # A closed form gives them directly, with the digits that a subtraction would lose.
    shifts: list[Array]

    def variance(self) -> Value:
        terms = (sum_of_squares(part) * (len(part) - 1) / len(part) for part in self.shifts)
        return result(sum(terms), "variance")


def jackknife(
    data: Data,
    statistic: Statistic,
    *,
    groups: Data = None,
    block_size: int | None = None,
    paired: bool | None = None,
    n_jobs: int | None = None,
    progress: bool = False,
) -> Estimate:
    """Estimate the bias and variance of ``statistic(data)`` by leaving out one row at a time.

    With n replicates t_i of mean t, ``bias`` is (n - 1)(t - observed), which estimates
    E[estimate] - truth; ``corrected`` is observed - bias; ``variance`` is
    (n - 1)/n sum (t_i - t)^2. With ``groups``, a label per row, one group is left out at a time
    in the order of the sorted labels, and n is the number of groups. ``block_size`` makes the
    groups consecutive blocks of that many rows, the last of which may be shorter.

    With ``paired``, ``data`` is a tuple of samples for ``statistic(*data)``. If it is True, a row
    leaves them all at once. If False, each sample has its turn and its own entry in ``groups``,
    and the biases and the variances of the samples are added.
    """
    runner = Runner(n_jobs, progress)
    tables = as_tables(data, paired)
    schemes = as_schemes(tables, paired, groups, None, block_size)
    units = [scheme.units(np.arange(len(t))) for scheme, t in zip(schemes, tables, strict=False)]
    deletions = leave_out(observe(tables, statistic), units, runner)
    for name, functions in _NOT_SMOOTH.items():
        if any(statistic is function for function in functions):
            warn(
                f"the jackknife is inconsistent for the {name}: its variance does not approach "
                "the true one as the sample grows; use the bootstrap"
            )
    observed, variance = deletions.observed, deletions.variance()
    means = [(len(part), average(part)) for part in deletions.shifts]
    bias = sum((n - 1) * shift for n, shift in means)
    mean_shift = sum(n * shift for n, shift in means) / len(deletions.replicates)
    return Estimate(
        observed=frozen(observed),
        replicates=frozen(deletions.replicates),
        replicate_mean=frozen(observed + mean_shift),
        bias=frozen(bias),
        corrected=frozen(observed - bias),
        variance=variance,
        standard_error=square_root(variance),
    )


def leave_out(sample: Sample, units: Sequence[Units], runner: Runner) -> Deletions:
    """Leave out each unit of each independent sample, unless it is alone in its stratum."""
    strata = [_strata(each) for each in units]
    if closed_form := shortcuts.leave_units_out(sample, units[0]):
        observed, replicates, shifts = closed_form
        whole = units[0].strata is None
        return Deletions(
            observed, replicates, [shifts] if whole else [shifts[s] for s in strata[0]]
        )
    tasks = []
    for j, parts in enumerate(strata):
        chosen = np.concatenate(parts)
        height = -(-len(chosen) // 100)
        tasks += [(j, chosen[start : start + height]) for start in range(0, len(chosen), height)]
    batches = runner.map(partial(_without, sample, units), tasks, len(tasks), "jackknife")
    observed, replicates = sample.with_observed(batches)
    ends = np.cumsum([len(part) for parts in strata for part in parts])
    return Deletions(observed, replicates, np.split(replicates - observed, ends[:-1]))


def _strata(units: Units) -> list[Indices]:
    if units.strata is None:
        return [np.arange(units.count)]
    order, ends = np.argsort(units.strata, kind="stable"), np.bincount(units.strata).cumsum()
    return [part for part in np.split(order, ends[:-1]) if len(part) > 1]


def _without(sample: Sample, units: Sequence[Units], task: tuple[int, Indices]) -> Array:
    """The statistic without each of some units of one independent sample."""
    j, chosen = task
    arguments = [
        _deletions(table, units[j].of_row, chosen.tolist())
        if len(units) == 1 or place == j
        else _copies(table, len(chosen))
        for place, table in enumerate(sample.tables)
    ]
    return sample.evaluate(zip(*arguments, strict=True), "the data with a part left out")


def _copies(table: Table, count: int) -> Iterator[Table]:
    return (table.copy() for _ in range(count))


def _deletions(table: Table, of_row: Indices | None, chosen: list[int]) -> Iterator[Any]:
    """Fresh copies of the table, each without one of the chosen units."""
    if is_frame(table):
        yield from (take(table, rows) for rows in _deletions(np.arange(len(table)), of_row, chosen))
    elif of_row is not None:
        yield from (table[of_row != unit] for unit in chosen)
    else:
        # Successive deletions differ in one row, so each costs a single plain copy.
        rest, gap = table[1:].copy(), 0
        for row in chosen:
            if row == gap + 1:
                rest[gap] = table[gap]
            else:
                rest = np.concatenate([table[:row], table[row + 1 :]])
            gap = row
            yield rest.copy()
