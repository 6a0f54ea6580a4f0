"""The arithmetic of bootstrap confidence intervals, for one component of a statistic."""

import math
from statistics import NormalDist

import numpy as np

from estimators.arithmetic import EPSILON, Array, Number, centered
from estimators.checks import warn


def normal_quantile(level: Number) -> float:
    return NormalDist().inv_cdf(float(level))


def upper_tail(z: float) -> float:
    """P(Z > z) for a standard normal Z, accurate far into the tail."""
    return math.erfc(z / math.sqrt(2)) / 2


def quantile(ordered: Array, level: Number) -> Number:
    """Interpolated linearly between order statistics, as numpy does by default."""
    position = level * (len(ordered) - 1)
    below = math.floor(position)
    low, high = ordered[below], ordered[min(below + 1, len(ordered) - 1)]
    value: Number = low + (position - below) * (high - low)
    return value


def acceleration(shifts: Array) -> float:
    """The skewness term of BCa, from jackknife replicates less any constant."""
    influence = -centered(shifts).astype(np.float64)
    if not influence.any():
        warn(
            "the jackknife replicates are all equal, so the BCa acceleration is undefined; using 0"
        )
        return 0.0
    influence /= np.abs(influence).max()  # or the cubes could overflow or vanish
    squares = influence * influence
    return float((squares * influence).sum() / (6 * squares.sum() ** 1.5))


def median_bias(ordered: Array, observed: Number) -> float:
    """The normal score of the share of replicates below the observed value, ties counted half."""
    # The same rows in another order give the same value only up to rounding. That is a tie.
    spread = quantile(ordered, 0.75) - quantile(ordered, 0.25)
    slack = 0 if ordered.dtype == object else 4 * EPSILON * (math.fabs(observed) + spread)
    halves = int((ordered < observed - slack).sum() + (ordered <= observed + slack).sum())
    if halves in (0, 2 * len(ordered)):
        raise ValueError(
            f"method 'bca' needs replicates on both sides of the observed value {observed}, "
            f"got all {len(ordered)} {'below' if halves else 'above'} it: "
            "draw more resamples or choose another method"
        )
    return normal_quantile(halves / (2 * len(ordered)))


def bca_level(z: float, z0: float, a: float) -> float:
    """The level that BCa puts in place of the one with normal score z."""
    denominator = 1 - a * (z0 + z)
    if denominator <= 0:
        # Past its pole the formula jumps to the opposite end; keep the limit.
        return float(z0 + z > 0)
    return upper_tail(-z0 - (z0 + z) / denominator)
