"""Floating point picks, from hundreds of facts, the few that exact arithmetic should try."""

from collections.abc import Sequence

from theorems.kernel.normal import normal
from theorems.kernel.polynomial import UNIT, Monomial, constant
from theorems.kernel.terms import Relation
from theorems.proving.effort import spend
from theorems.proving.linear import Fact

FEW = 40  # so many facts go to exact arithmetic as they are
TOLERANCE = 1e-9


def shortlist(goal: Relation, facts: Sequence[Fact]) -> Sequence[Fact]:
    """Facts that mix into the goal's gap up to rounding, by Lawson and Hanson's method."""
    if len(facts) <= FEW:
        return facts
    import numpy as np

    signed = [(f, way) for f in facts for way in (1, -1) if way > 0 or f.sign == "="]
    gaps = [*(f.gap.scaled(way) for f, way in signed), constant(1), normal(goal.gap).scaled(-1)]
    rows: dict[Monomial, int] = {UNIT: 1}  # row 0 counts the strict facts, of which one is needed
    for gap in gaps:
        for monomial, _ in gap:
            rows.setdefault(monomial, len(rows) + 1)
    spend(len(rows) * len(gaps) // 500)
    matrix = np.zeros((len(rows) + 1, len(gaps)))
    matrix[0] = [*(f.strict for f, _ in signed), True, not goal.strict]
    for column, gap in enumerate(gaps):
        largest = max((abs(c) for _, c in gap), default=1)
        for monomial, c in gap:
            matrix[rows[monomial], column] = c / largest
    target = np.eye(1, len(matrix))[0]
    weights, used = np.zeros(len(gaps)), np.zeros(len(gaps), dtype=bool)
    for _ in range(3 * len(matrix)):
        slopes = np.where(used, 0, (target - matrix @ weights) @ matrix)
        if slopes.max() < TOLERANCE**1.5:
            break
        used[slopes.argmax()] = True
        while used.any():
            best = np.zeros(len(gaps))
            best[used] = np.linalg.lstsq(matrix[:, used], target, rcond=None)[0]
            if not (blocked := used & (best < 0)).any():
                weights = best
                break
            shares = weights[blocked] / (weights[blocked] - best[blocked])
            weights += shares.min() * (best - weights)
            used &= weights > TOLERANCE**1.5
        if np.abs(target - matrix @ weights).max() < TOLERANCE:
            return [f for (f, _), chosen in zip(signed, used, strict=False) if chosen]
    return []
