"""Whether two sides of a relation agree, allowing for rounding."""

from typing import Any

import numpy as np

from theorems.contracts.model import Expected, Right

# Multiples of the size of the numbers involved: some thousand rounding errors in float64, and
# some ten in float32. What lies between the two is left to the robustness laws.
DOUBLE, SINGLE = 1e-12, 1e-6
# Lets through the small constants with which code guards a division.
FLOOR = 1e-9


def tolerance(expected: Expected, slack: float | None) -> float:
    """`slack` is how far the code's own rounding moves the value; None demands full precision."""
    if slack is None:
        return DOUBLE * expected.scale + FLOOR
    return SINGLE * expected.scale + FLOOR + slack


def agrees(got: Any, right: Right, within: float, relation: str = "=") -> bool:
    if isinstance(got, str) or isinstance(right.value, str):
        return bool(got == right.value)
    if isinstance(got, float | int) and not isinstance(right.value, list):
        excess, room = got - float(right.value), within + float(right.margin)
        return {"=": abs(excess), "<=": excess, ">=": -excess}[relation] <= room
    left, target = np.asarray(got, dtype=float), np.asarray(right.value, dtype=float)
    if left.shape != target.shape:
        return False
    return bool(np.all(np.abs(left - target) <= within + np.asarray(right.margin, dtype=float)))


def distance(got: Any, value: Any) -> float:
    """From 0 for equal values to 1 for ones that have nothing in common."""
    if isinstance(got, str) or isinstance(value, str):
        return float(got != value)
    left, right = np.asarray(got, dtype=float), np.asarray(value, dtype=float)
    if left.shape != right.shape or not np.isfinite(left).all():
        return 1.0
    size = np.abs(left).sum() + np.abs(right).sum()
    return float(np.abs(left - right).sum() / size) if size else 0.0
