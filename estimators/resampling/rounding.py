"""Telling a difference between replicates from the rounding of floats."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from estimators.arithmetic import EPSILON, Array, Value, has_long_integers
from estimators.data import Table, columns

# Floats that span fewer steps than this differ largely by rounding.
_FEW_STEPS = 128


def check_resolved(replicates: Array, tables: Iterable[Table]) -> None:
    """Refuse replicates that agree up to rounding, if a large offset in the data explains it."""
    if replicates.dtype == object or len(replicates) < 2 or _steps(replicates).min() > _FEW_STEPS:
        return
    for values in _numeric(tables):
        if values.dtype == object:
            hidden = has_long_integers(values)
        else:
            # Data that itself differs only by rounding, as 0.1 + 0.2 and 0.3 do, is constant.
            varies = _steps(values) > _FEW_STEPS / 2 or abs(values[0]) > 2**53
            hidden = varies and _steps(values) < 4 * _FEW_STEPS * len(values)
        if hidden:
            raise ValueError(
                "data must vary by more than floats can resolve, got values from "
                f"{values.min()} to {values.max()}, on which the replicates of the statistic "
                "differ only by rounding: subtract an origin from the data"
            )


def tie_width(observed: float, shifts: Array, table: Table) -> float:
    """How far rounding can move a replicate that ties with the observed value.

    Its error is relative to the data, not to itself: a difference of means may well be 0. So the
    scale is a usual shift, times how many digits of the data go to a common offset.
    """
    sizes = np.unique(np.abs(shifts))
    floats = (values for values in _numeric([table]) if values.dtype != object)
    lost = max([EPSILON, *(1 / max(1, _steps(values)) for values in floats)])
    share = min(32 * math.sqrt(len(table)) * lost, 1e-3)
    return float(100 * EPSILON * abs(observed) + share * sizes[3 * len(sizes) // 4])


def _numeric(tables: Iterable[Table]) -> Iterator[Array]:
    """The columns of numbers that are not constant, with times as their counts of ticks."""
    for values in (column for table in tables for column in columns(table)):
        if hasattr(values[0], "asm8"):  # pandas keeps times with a zone as objects
            values = np.array([time.asm8 for time in values])
        if values.dtype.kind in "mM":
            values = values.view(np.int64)
        if has_long_integers(values) or (values.dtype.kind in "if" and values.min() < values.max()):
            yield values


def _steps(values: Array) -> Value:
    """The range of each column, in steps between neighbouring floats."""
    low, high = values.min(axis=0) / 1, values.max(axis=0) / 1
    with np.errstate(over="ignore"):
        return (high - low) / np.spacing(np.maximum(abs(low), abs(high)))
