"""Fast paths for the mean, the variances, the standard deviation and the median of one column.

They are chosen by the identity of the statistic, so ``lambda x: mean(x)`` takes the general path.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from estimators.arithmetic import (
    Array,
    Indices,
    Value,
    average,
    centered,
    in_common,
    like,
    sum_of_squares,
)
from estimators.data import as_numbers, is_frame
from estimators.draws import Resamples
from estimators.resampling import statistics
from estimators.resampling.sample import Sample
from estimators.schemes import Rows, Runs, Strata, Units

# From this many rows on, narrowing down a median by itself beats sorting a batch at once.
_LONG = 1500


@dataclass(frozen=True)
class Shortcut:
    # From the data and the observed value: the jackknife replicates, and those less that value.
    leave_rows_out: Callable[[Array, Value], tuple[Array, Array]]
    # From the data, a function that gives the statistic of each resample in a batch.
    resampler: Callable[[Array], Callable[[Indices], Array]]


def leave_units_out(sample: Sample, units: Units) -> tuple[Value, Array, Array] | None:
    """The observed value, the replicates and their shifts from it, if there is a closed form."""
    if not (found := _find(sample)):
        return None
    shortcut, x = found
    observed = like(sample.observed, x)[()]
    if units.of_row is None:
        return observed, *shortcut.leave_rows_out(x, observed)
    if shortcut is _MEAN:
        return observed, *_means_without_groups(x, observed, units.of_row)
    return None


def resampler(sample: Sample, draws: Resamples) -> Callable[[Any], Array] | None:
    """A faster `Sample.on_resamples` for the batches of these draws, if there is one."""
    if not (found := _find(sample)) or isinstance(draws.source, list):
        return None
    (shortcut, x), (scheme,) = found, draws.schemes
    if isinstance(scheme, Rows | Strata) or isinstance(draws.source, np.ndarray):
        return shortcut.resampler(x)
    return _means_of_runs(x, scheme.order) if shortcut is _MEAN else None


def _find(sample: Sample) -> tuple[Shortcut, Array] | None:
    """The fast path for this sample, and the data in the arithmetic that it needs."""
    table, *others = sample.tables
    # Three rows leave two, the fewest on which all of these statistics exist.
    if others or is_frame(table) or table.ndim != 1 or len(table) < 3:
        return None
    for statistic, shortcut in _SHORTCUTS:
        if statistic is sample.statistic:
            return shortcut, in_common(as_numbers(table, "data"))[0]
    return None


def _means_without(x: Array, observed: Value) -> tuple[Array, Array]:
    """Claim jackknife.leave-one-out-mean: without x_i the mean is (n mean - x_i)/(n - 1)."""
    return _shifted(observed, centered(x) / (1 - len(x)), lambda i: average(np.delete(x, i)))


def _means_without_groups(x: Array, observed: Value, groups: Indices) -> tuple[Array, Array]:
    """Without m rows whose deviations add up to d, the mean falls by d/(n - m)."""
    counts = np.bincount(groups)
    totals = np.zeros(len(counts), dtype=x.dtype)
    np.add.at(totals, groups, centered(x))
    return _shifted(observed, totals / like(counts - len(x), x), lambda g: average(x[groups != g]))


def _variances_without(x: Array, observed: Value, ddof: int) -> tuple[Array, Array]:
    """Claim jackknife.unbiased-variance: without x_i the sum of squares loses n d_i^2/(n - 1)."""
    n, squares = len(x), centered(x) ** 2
    shifts = (squares.sum() / (n - ddof) - squares * n / (n - 1)) / (n - 1 - ddof)
    return _shifted(observed, shifts, lambda i: sum_of_squares(np.delete(x, i)) / (n - 1 - ddof))


def _deviations_without(x: Array, observed: Value) -> tuple[Array, Array]:
    """A difference of square roots is the difference of the squares over the sum of the roots."""
    variances, shifts = _variances_without(x, sum_of_squares(x) / len(x), ddof=0)
    replicates = np.sqrt(variances)
    return replicates, shifts / (replicates + observed) if shifts.any() else shifts


def _shifted(observed: Value, shifts: Array, direct: Callable[[int], Value]) -> tuple[Array, Array]:
    replicates = observed + shifts
    # A row that dwarfs the others leaves only rounding error when it is subtracted out.
    worst = int(np.abs(shifts).argmax())
    if abs(shifts[worst]) > 16 * abs(replicates[worst]):
        replicates[worst] = direct(worst)
    return replicates, shifts


def _medians_without(x: Array, observed: Value) -> tuple[Array, Array]:
    """Claim jackknife.median: all that matters is whether x_i is below, at or above the middle."""
    half = len(x) // 2
    parted = np.partition(x, half)
    below, middle = parted[:half].max(), parted[half]
    if len(x) % 2 == 0:
        medians = np.array([middle, below, below])
    else:
        above = parted[half + 1 :].min()
        medians = np.array([middle + above, below + above, below + middle]) / 2
    sides: Indices = (x >= middle).astype(np.intp)
    sides += x > middle
    replicates = medians.take(sides)
    return replicates, replicates - observed


def _means(x: Array) -> Callable[[Indices], Array]:
    """The definition (claim bootstrap.mean), on a whole batch at once."""
    return lambda batch: x.take(batch).sum(axis=1) / len(x)


def _means_of_runs(x: Array, order: Indices) -> Callable[[Runs], Array] | None:
    """The sum of a run is a difference of two running totals, however long the run."""
    center = np.partition(x, len(x) // 2)[len(x) // 2]
    deviations = x - center
    sizes = np.abs(deviations[deviations != 0])
    # An outlier would leave its rounding error in all the totals after it.
    if x.dtype != object and len(sizes) and sizes.mean() > 1000 * np.median(sizes):
        return None
    totals = np.append(center - center, deviations[order].cumsum())

    def means(runs: Runs) -> Array:
        sums = totals.take(runs.starts + runs.lengths)
        sums -= totals.take(runs.starts)
        return np.asarray(center + sums.sum(axis=1) / like(runs.lengths.sum(axis=1), x))

    return means


def _variances(x: Array, ddof: int) -> Callable[[Indices], Array]:
    """The definition (claim bootstrap.bias), on a whole batch at once."""
    return lambda batch: sum_of_squares(x.take(batch).T) / (len(x) - ddof)


def _deviations(x: Array) -> Callable[[Indices], Array]:
    variances = _variances(x, ddof=0)
    return lambda batch: np.sqrt(variances(batch))


def _medians(x: Array) -> Callable[[Indices], Array]:
    """A median depends on order alone (claim jackknife.median), so select among ranks."""
    n = len(x)
    order = np.argsort(x)
    ordered = x[order]
    ranks: Array = np.empty(n, dtype=np.min_scalar_type(n))
    ranks[order] = np.arange(n)
    middle = [(n - 1) // 2, n // 2]

    def medians(batch: Indices) -> Array:
        drawn = ranks.take(batch)
        if n < _LONG:
            chosen = np.sort(drawn.astype(np.int32), axis=1)[:, middle]
        else:
            chosen = np.array([_middle_ranks(row) for row in drawn])
        lower: Array = ordered[chosen[:, 0]]
        return lower if n % 2 else (lower + ordered[chosen[:, 1]]) / 2

    return medians


def _middle_ranks(drawn: Array) -> tuple[int, int]:
    """The middle two of n ranks, sorting only those near n/2 if they are among them.

    In a random resample they lie about sqrt(n)/2 from n/2, and the window is 4 times that.
    """
    n = len(drawn)
    reach = 2 * math.isqrt(n)
    below = drawn < n // 2 - reach
    window = drawn.compress((drawn < n // 2 + reach) ^ below)
    skipped = int(np.count_nonzero(below))
    if not skipped <= (n - 1) // 2 <= n // 2 < skipped + len(window):
        window, skipped = drawn, 0
    window = np.sort(window.astype(np.uint32 if n < 2**32 else np.uint64))
    return window[(n - 1) // 2 - skipped], window[n // 2 - skipped]


_MEAN = Shortcut(_means_without, _means)
_MEDIAN = Shortcut(_medians_without, _medians)
_PLUG_IN = Shortcut(partial(_variances_without, ddof=0), partial(_variances, ddof=0))
_UNBIASED = Shortcut(partial(_variances_without, ddof=1), partial(_variances, ddof=1))
_SHORTCUTS: list[tuple[object, Shortcut]] = [
    (statistics.mean, _MEAN),
    (np.mean, _MEAN),
    (statistics.median, _MEDIAN),
    (np.median, _MEDIAN),
    (statistics.plug_in_variance, _PLUG_IN),
    (np.var, _PLUG_IN),
    (statistics.sample_variance, _UNBIASED),
    (np.std, Shortcut(_deviations_without, _deviations)),
]
