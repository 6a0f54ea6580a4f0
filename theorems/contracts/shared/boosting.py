"""AdaBoost on stumps, in exact arithmetic, for data whose features take few values."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

Row = Sequence[float]

GRID = [[float(value) for value in point] for point in product(range(4), repeat=3)]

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


def _leaf_costs(rule: str, masses: Sequence[float]) -> list[float]:
    """By the class that the leaf predicts. A tree's leaf predicts one that is heaviest."""
    total = sum(masses)
    if rule.startswith("least-error"):
        return [total - mass for mass in masses]
    if rule == "gini":
        impurity = total - sum(mass**2 for mass in masses) / total
    else:
        impurity = -sum(mass * math.log(mass / total) for mass in masses if mass)
    return [impurity if mass > max(masses) - _CLEAR else math.inf for mass in masses]


def best_stump(
    rule: str, X: Sequence[Row], y: Sequence[int], weights: Sequence[float], classes: int = 2
) -> Stump | None:
    """None unless one is clearly the best."""
    costs: dict[Stump, float] = {}
    for feature in range(len(X[0])):
        for threshold in sorted({row[feature] for row in X})[:-1]:
            masses = [0.0] * classes, [0.0] * classes
            for row, label, weight in zip(X, y, weights, strict=True):
                masses[row[feature] > threshold][label] += weight
            left, right = (_leaf_costs(rule, each) for each in masses)
            for a, b in product(range(classes), repeat=2):
                if a != b or not rule.startswith("least-error"):
                    costs[Stump(feature, threshold, a, b)] = left[a] + right[b]
                elif rule == "least-error-or-constant":
                    costs[Stump(0, 0, a, a)] = left[a] + right[a]
    ranked = sorted(costs, key=costs.__getitem__)
    return ranked[0] if ranked[1:] and costs[ranked[1]] - costs[ranked[0]] >= _CLEAR else None


def boost(
    rule: str, X: Sequence[Row], y: Sequence[int], rounds: int, reweighting: Reweighting = odds
) -> Ensemble | None:
    """None unless every round has one best stump, which is imperfect and beats guessing."""
    weights = [Fraction(1, len(y))] * len(y)
    ensemble: Ensemble = []
    for _ in range(rounds):
        stump = best_stump(rule, X, y, list(map(float, weights)))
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
