"""Fast paths for the mean, the variances and the median of one column.

They are chosen by the identity of the statistic, so ``lambda x: mean(x)`` takes the general path.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from estimators.arithmetic import Array, Indices, centered, in_common, sum_of_squares
from estimators.data import is_frame
from estimators.resampling import statistics
from estimators.resampling.sample import Sample


@dataclass(frozen=True)
class Shortcut:
    # From the data, how far leaving out each row moves the statistic.
    shifts: Callable[[Array], Array]
    # From the data, a function that gives the statistic of each resample in a block.
    resampler: Callable[[Array], Callable[[Indices], Array]]


def find(sample: Sample) -> tuple[Shortcut, Array] | None:
    """The fast path for this sample, and the data in the arithmetic that it needs."""
    table = sample.table
    # Three rows leave two, the fewest on which all of these statistics exist.
    if is_frame(table) or table.ndim != 1 or len(table) < 3:
        return None
    for statistic, shortcut in _SHORTCUTS:
        if statistic is sample.statistic:
            return shortcut, in_common(table)[0]
    return None


def _mean_shifts(x: Array) -> Array:
    """Claim jackknife.leave-one-out-mean: without x_i the mean is (n mean - x_i)/(n - 1)."""
    return centered(x) / (1 - len(x))


def _variance_shifts(x: Array, ddof: int) -> Array:
    """Claim jackknife.unbiased-variance: without x_i the sum of squares loses n d_i^2/(n - 1)."""
    n, squares = len(x), centered(x) ** 2
    shifts: Array = (squares.sum() / (n - ddof) - squares * n / (n - 1)) / (n - 1 - ddof)
    return shifts


def _median_shifts(x: Array) -> Array:
    """Claim jackknife.median: only the side of the middle on which x_i lies matters."""
    half = len(x) // 2
    parted = np.partition(x, half)
    below, middle = parted[:half].max(), parted[half]
    if len(x) % 2 == 0:
        gap = (middle - below) / 2
        return np.where(x < middle, gap, -gap)
    up, down = (parted[half + 1 :].min() - middle) / 2, (below - middle) / 2
    return np.where(x < middle, up, np.where(x > middle, down, up + down))


def _means(x: Array) -> Callable[[Indices], Array]:
    """The definition (claim bootstrap.mean), on a whole block at once."""
    return lambda block: x.take(block).sum(axis=1) / len(x)


def _variances(x: Array, ddof: int) -> Callable[[Indices], Array]:
    """The definition (claim bootstrap.bias), on a whole block at once."""
    return lambda block: sum_of_squares(x.take(block).T) / (len(x) - ddof)


def _medians(x: Array) -> Callable[[Indices], Array]:
    """A median depends on order alone (claim jackknife.median), so select among small ranks."""
    n, half = len(x), len(x) // 2
    order = np.argsort(x)
    ordered = x[order]
    ranks = np.empty(n, dtype=np.int32 if n < 2**31 else np.int64)
    ranks[order] = np.arange(n)

    def medians(block: Indices) -> Array:
        drawn = ranks.take(block)
        drawn.partition(half, axis=1)
        upper: Array = ordered[drawn[:, half]]
        return upper if n % 2 else (ordered[drawn[:, :half].max(axis=1)] + upper) / 2

    return medians


_MEAN = Shortcut(_mean_shifts, _means)
_MEDIAN = Shortcut(_median_shifts, _medians)
_PLUG_IN = Shortcut(partial(_variance_shifts, ddof=0), partial(_variances, ddof=0))
_UNBIASED = Shortcut(partial(_variance_shifts, ddof=1), partial(_variances, ddof=1))
_SHORTCUTS: list[tuple[object, Shortcut]] = [
    (statistics.mean, _MEAN),
    (np.mean, _MEAN),
    (statistics.median, _MEDIAN),
    (np.median, _MEDIAN),
    (statistics.plug_in_variance, _PLUG_IN),
    (np.var, _PLUG_IN),
    (statistics.sample_variance, _UNBIASED),
]
