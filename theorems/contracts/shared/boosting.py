"""AdaBoost on stumps, in exact arithmetic, for data whose features take few values."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

Row = Sequence[float]

STUMPS = {
    "least-error": "each stump has the least weighted error among the proper splits",
    "least-error-or-constant": "the same, but a constant rule may be chosen",
    "gini": "each stump is a tree of depth one, split by Gini impurity",
    "entropy": "the same, split by entropy",
}
# How far ahead the best stump must be for floats and smoothing constants to agree with it.
_CLEAR = 1e-6


@dataclass(frozen=True)
class Stump:
    feature: int
    threshold: float
    left: int
    right: int

    def __call__(self, row: Row) -> int:
        return self.left if row[self.feature] <= self.threshold else self.right


Ensemble = list[tuple[Stump, Fraction]]  # each stump with its weighted error
Reweighting = Callable[[Fraction], Fraction]


def odds(error: Fraction) -> Fraction:
    """The factor by which a round raises the weight of its mistakes, relative to the rest."""
    return (1 - error) / error


def _impurity(rule: str, masses: Sequence[float]) -> float:
    total = sum(masses)
    if rule == "gini":
        return 2 * masses[0] * masses[1] / total
    return -sum(mass * math.log(mass / total) for mass in masses if mass)


def _best_stump(
    rule: str, X: Sequence[Row], y: Sequence[int], weights: list[float]
) -> Stump | None:
    totals = [sum(w for w, label in zip(weights, y, strict=True) if label == c) for c in (0, 1)]
    costs: dict[Stump, float] = {}
    if rule == "least-error-or-constant":
        costs = {Stump(0, 0, c, c): totals[1 - c] for c in (0, 1)}
    for feature in range(len(X[0])):
        for threshold in sorted({row[feature] for row in X})[:-1]:
            left, right = [0.0, 0.0], [0.0, 0.0]
            for row, label, weight in zip(X, y, weights, strict=True):
                (left if row[feature] <= threshold else right)[label] += weight
            if rule.startswith("least-error"):
                for c in (0, 1):
                    costs[Stump(feature, threshold, c, 1 - c)] = left[1 - c] + right[c]
            else:
                # An even leaf has no class of its own; it counts as two stumps that tie.
                for a in (c for c in (0, 1) if left[c] > left[1 - c] - _CLEAR):
                    for b in (c for c in (0, 1) if right[c] > right[1 - c] - _CLEAR):
                        cost = _impurity(rule, left) + _impurity(rule, right)
                        costs[Stump(feature, threshold, a, b)] = cost
    ranked = sorted(costs, key=costs.__getitem__)
    if len(ranked) < 2 or costs[ranked[1]] - costs[ranked[0]] < _CLEAR:
        return None
    return ranked[0]


def boost(
    rule: str, X: Sequence[Row], y: Sequence[int], rounds: int, reweighting: Reweighting = odds
) -> Ensemble | None:
    """None unless every round has one best stump, which is imperfect and beats guessing."""
    weights = [Fraction(1, len(y))] * len(y)
    ensemble: Ensemble = []
    for _ in range(rounds):
        stump = _best_stump(rule, X, y, list(map(float, weights)))
        if stump is None:
            return None
        wrong = [stump(row) != label for row, label in zip(X, y, strict=True)]
        error = sum((w for w, missed in zip(weights, wrong, strict=True) if missed), Fraction(0))
        if not 0 < error < 0.499:
            return None
        ensemble.append((stump, error))
        factor = reweighting(error)
        total = error * factor + 1 - error
        weights = [w * (factor if m else 1) / total for w, m in zip(weights, wrong, strict=True)]
    return ensemble


def margins(
    ensemble: Ensemble, rows: Sequence[Row], say: Callable[[Fraction], float] | None = None
) -> list[float]:
    """The weighted vote for class 1, less that for class 0."""
    says = [say(error) if say else math.log(odds(error)) for _, error in ensemble]
    return [
        sum(
            weight * (2 * stump(row) - 1) for weight, (stump, _) in zip(says, ensemble, strict=True)
        )
        for row in rows
    ]
