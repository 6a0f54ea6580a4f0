"""Comparisons. Evidence yields them and asserts nothing; the runner judges and words them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from theorems.expressions.evaluate import Values, evaluate
from theorems.expressions.functions import Irrational, approximate
from theorems.expressions.intervals import COMPARISONS
from theorems.expressions.printing import text
from theorems.formatting import shown
from theorems.kernel.propositions import Either, Proposition
from theorems.kernel.terms import Relation, Term

# `approximate` keeps 60 digits of each irrational value; this leaves 20 for cancellation.
_ROUNDING = Fraction(1, 10**40)
_shown = partial(shown, digits=6, most=12)


@dataclass(frozen=True, eq=False)
class Check:
    label: str
    left: Any
    sign: str
    right: Any
    tolerance: float | Fraction = 0
    refutes: bool = False  # it is a printed form, and must be false
    printed: bool = False  # the left side is the lecture's value, and the right the true one

    @property
    def passed(self) -> bool:
        left, right = (np.asarray(side, dtype=object) for side in (self.left, self.right))
        if left.ndim and right.ndim and left.shape != right.shape:
            return False
        pairs = list(zip(*(side.flat for side in np.broadcast_arrays(left, right)), strict=True))
        if any(x != x or y != y for x, y in pairs):  # NaN confirms nothing and refutes nothing
            return False
        if self.sign == "!=":
            return any(not self._true(x, "=", y) for x, y in pairs) != self.refutes
        return all(self._true(x, self.sign, y) for x, y in pairs) != self.refutes

    def _true(self, x: Any, sign: str, y: Any) -> bool:
        if not self.tolerance:
            return bool(COMPARISONS[sign](x, y))
        gap = y - x if "<" in sign else x - y
        if sign == "=":
            return bool(abs(gap) <= self.tolerance)
        # A strict relation must clear the tolerance; a weak one may miss by that much.
        return bool(gap >= -self.tolerance if "=" in sign else gap > self.tolerance)

    def __str__(self) -> str:
        left, right = _shown(self.left), _shown(self.right)
        relation = f"{left} {self.sign} {right}"
        margin = f" (to {float(self.tolerance):.2g})" if self.tolerance > _ROUNDING else ""
        if self.printed and self.passed:
            return f"{self.label}: the lecture gives {left}; the true value is {right}"
        if self.refutes and self.passed:
            return f"{self.label}: {relation} is false"
        if self.passed:
            agree = self.sign == "=" and not self.tolerance
            return f"{self.label}: {left if agree else relation}{margin}"
        if self.refutes:
            return f"{self.label}: {relation} was not refuted"
        wanted = "" if self.sign == "=" else f"{self.sign} "
        return f"{self.label}: got {left}, expected {wanted}{right}{margin}"


Checks = Iterator[Check]


def compare(
    label: str, got: Any, sign: str, expected: Any, *, tolerance: float | Fraction = 0
) -> Check:
    """Arrays are compared entry by entry, with each other or with one number."""
    return Check(label, got, sign, expected, tolerance)


def refuted(check: Check) -> Check:
    """Passes only where the given comparison, a statement as printed, is false."""
    return replace(check, refutes=True)


def printed(label: str, as_printed: Any, true: Any, *, tolerance: float | Fraction = 0) -> Check:
    """Passes only where the value that a lecture gives is not the true one."""
    return Check(label, as_printed, "=", true, tolerance, refutes=True, printed=True)


def value(term: Term, values: Values) -> tuple[Fraction, Fraction]:
    """The value of a term, and how far off it may be: 0 unless it is irrational."""
    try:
        return evaluate(term, values), Fraction(0)
    except Irrational:
        return evaluate(term, values, approximate), _ROUNDING


def instances_of(
    label: str,
    proposition: Proposition,
    values: Values,
    *,
    left: Any = None,
    right: Any = None,
    tolerance: float | Fraction = 0,
) -> Checks:
    """The proposition at the values: one check for each index that it quantifies over.

    A program's output may stand for the left or the right side. Under quantifiers, it is a nested
    sequence with an entry for each index in the range.
    """
    if isinstance(proposition, Relation):
        x, x_error = value(proposition.left, values) if left is None else (left, 0)
        y, y_error = value(proposition.right, values) if right is None else (right, 0)
        if right is not None and proposition.sign == "=":
            x, y = y, x  # what the program gave is what we got
        yield Check(label, x, proposition.sign, y, max(tolerance, x_error, y_error))
        return
    if isinstance(proposition, Either):  # an implication, whose conclusion is its second part
        (first,) = instances_of(label, proposition.first, values)
        second = instances_of(
            label, proposition.second, values, left=left, right=right, tolerance=tolerance
        )
        yield from [first] if first.passed else second
        return
    if proposition.lower is None or proposition.upper is None:
        raise ValueError(f"cannot evaluate {text(proposition)}")
    lower, upper = (int(evaluate(end, values)) for end in (proposition.lower, proposition.upper))
    span, name = range(lower, upper + 1), proposition.index.name
    for side in (left, right):
        if side is not None:
            yield compare(f"{label}, the number of entries", len(side), "=", len(span))
    for offset, k in enumerate(span):
        x, y = (None if side is None else side[offset] for side in (left, right))
        yield from instances_of(
            f"{label} at {name} = {k}",
            proposition.body,
            {**values, name: k},
            left=x,
            right=y,
            tolerance=tolerance,
        )


def hoeffding(trials: int, width: float, false_alarm: float) -> float:
    """A mean of independent trials, each in a range of this width, misses its expectation by more
    than this with a chance of at most `false_alarm`."""
    return width * math.sqrt(math.log(2 / false_alarm) / (2 * trials))
