"""Bootstrap confidence intervals, for one component of a statistic.

Each method gives a `Bound`. An interval is that bound at two levels, such as 0.025 and 0.975.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from statistics import NormalDist
from typing import TypeAlias

import numpy as np

from estimators.arithmetic import EPSILON, Array, Number, centered, like, to_fraction
from estimators.checks import warn

ALTERNATIVES = ("two-sided", "less", "greater")

# From a level, the value that the truth lies below with that confidence.
Bound: TypeAlias = Callable[[Fraction], Number]


def normal(observed: Number, standard_error: float) -> Bound:
    return lambda level: _plus(observed, _normal_quantile(level) * standard_error)


def percentile(observed: Number, replicates: Array) -> Bound:
    ordered = np.sort(replicates)
    return lambda level: _quantile(ordered, like(level, ordered).item())


def basic(observed: Number, replicates: Array) -> Bound:
    quantile = percentile(observed, replicates)
    return lambda level: 2 * observed - quantile(1 - level)


def bca(observed: Number, replicates: Array, a: float) -> Bound:
    ordered = np.sort(replicates)
    z0 = _median_bias(ordered, observed)
    return lambda level: _quantile(ordered, bca_level(_normal_quantile(level), z0, float(a)))


def studentized(observed: Number, replicates: Array, standard_error: float, errors: Array) -> Bound:
    """``standard_error`` is that on the data, and ``errors`` has that on each resample."""
    shifts = (replicates - observed).astype(np.float64)
    with np.errstate(divide="ignore", invalid="ignore"):
        pivots = np.sort(np.where(shifts == 0, 0, shifts / errors))

    def bound(level: Fraction) -> Number:
        with np.errstate(invalid="ignore"):
            pivot = float(_quantile(pivots, float(1 - level)))
        if not math.isfinite(pivot) or (standard_error == 0 and pivots.any()):
            where = f"{(errors == 0).sum()} of the {len(errors)} resamples"
            raise ValueError(
                "method 'studentized' needs a standard error above 0, got 0 on "
                f"{where if standard_error else 'the data'}: pass a function as standard_error, "
                "or choose another method"
            )
        return _plus(observed, -pivot * standard_error)

    return bound


def acceleration(strata: list[Array]) -> float:
    """The skewness term of BCa, from each stratum's jackknife replicates less any constant."""
    parts = [centered(part) * (1 - len(part)) / len(part) for part in strata]
    influence = np.concatenate(parts).astype(np.float64)
    if not influence.any():
        warn(
            "the jackknife replicates are all equal, so the BCa acceleration is undefined; using 0"
        )
        return 0.0
    influence /= np.abs(influence).max()  # or the cubes could overflow or vanish
    squares = influence * influence
    return float((squares * influence).sum() / (6 * squares.sum() ** 1.5))


def bca_level(z: float, z0: float, a: float) -> float:
    """The level that BCa puts in place of the one with normal score z."""
    denominator = 1 - a * (z0 + z)
    if denominator <= 0:
        # Past its pole the formula jumps to the opposite end; keep the limit.
        return float(z0 + z > 0)
    return upper_tail(-z0 - (z0 + z) / denominator)


def upper_tail(z: float) -> float:
    """P(Z > z) for a standard normal Z, accurate far into the tail."""
    return math.erfc(z / math.sqrt(2)) / 2


def _normal_quantile(level: Fraction) -> float:
    # From the nearer tail, where a float has digits to spare.
    return math.copysign(NormalDist().inv_cdf(float(min(level, 1 - level))), 2 * level - 1)


def _quantile(ordered: Array, level: Number) -> Number:
    """Interpolated linearly between order statistics, as numpy does by default."""
    position = level * (len(ordered) - 1)
    low, high = ordered[math.floor(position)], ordered[math.ceil(position)]
    return _plus(low, (position - math.floor(position)) * (high - low))


def _plus(value: Number, shift: Number) -> Number:
    """A float if either is one, unless it would lose even the units of an exact value."""
    is_long = isinstance(value, Fraction) and abs(value) > 2**53
    return value + (to_fraction(shift) if is_long else shift)


def _median_bias(ordered: Array, observed: Number) -> float:
    """The normal score of the share of replicates below the observed value, ties counted half."""
    # The same rows in another order give the same value only up to rounding. That is a tie.
    spread = _quantile(ordered, 0.75) - _quantile(ordered, 0.25)
    slack = 0 if ordered.dtype == object else 4 * EPSILON * (math.fabs(observed) + spread)
    halves = int((ordered < observed - slack).sum() + (ordered <= observed + slack).sum())
    if halves in (0, 2 * len(ordered)):
        raise ValueError(
            f"method 'bca' needs replicates on both sides of the observed value {observed}, "
            f"got all {len(ordered)} {'below' if halves else 'above'} it: "
            "draw more resamples or choose another method"
        )
    return _normal_quantile(Fraction(halves, 2 * len(ordered)))
