"""Vectors for the perceptron, the pocket algorithm and the two ensembles."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from theorems.contracts.shared import boosting, samme, separable
from theorems.contracts.shared.learners import predicted_classes
from theorems.vectors.model import (
    NEAREST,
    Answer,
    Suite,
    Vector,
    labelled,
    resamples,
    rounding,
    table,
)


def _separations() -> Iterator[Vector]:
    for name, catches, X, y in [
        (
            "tie-is-right",
            "A score of exactly 0 is not a mistake, so weights that start at zero stay there.",
            [[2, 1], [-1, -2], [1, 3], [-3, -1]],
            [1, -1, 1, -1],
        ),
        ("bias-fixed", "The bias is never updated.", [[1, 1], [3, 3], [1, 0], [4, 3]], [-1, 1] * 2),
        (
            "last-weight-fixed",
            "The last feature's weight is never updated.",
            [[1, 2], [1, -2], [-2, 1], [-2, -1]],
            [1, -1, 1, -1],
        ),
        (
            "one-epoch",
            "It stops after one pass, while mistakes remain.",
            [[1, 3], [2, 1], [-2, -1], [3, 1], [-1, -3]],
            [1, -1, 1, -1, -1],
        ),
    ]:
        # Separability is all that the answer rests on.
        assert separable.is_easy({"X": X, "y": [int(label > 0) for label in y]}, bias=True), name
        yield Vector(name, catches, {"X": X, "y": y}, [Answer("training_errors", 0)])


def _pockets() -> Iterator[Vector]:
    yield from _separations()
    X = [[3, 1], [-2, -1], [1, 2], [-1, -3], [2, 2], [-3, -2], [2, 3], [-2, -2]]
    case = {"X": X, "y": [1, -1, 1, -1, -1, -1, 1, 1], "max_updates": 24}
    catches = "It returns the last weights, not the best so far."
    yield Vector("last-weights", catches, case, [Answer("rises", 0)])


def _baggings() -> Iterator[Vector]:
    y = [0, 1, 1, 0, 1, 0, 0, 1]
    points = [row + 0.25 for row in range(len(y))]
    for name, catches, members in [
        ("last-member", "All members are one object, so the last fit decides.", 5),
        ("truncated-mean", "The mean is cut to an integer, so class 1 needs every vote.", 7),
    ]:
        indices = resamples(len(y), members, seed=members)
        case = {**labelled(y), "indices": indices, "X_test": [[point] for point in points]}
        ballots = sum(predicted_classes({"learner": "nearest", "y": y}, r, points) for r in indices)
        shares = [Fraction(int(count), members) for count in ballots]  # type: ignore[union-attr]
        found = [
            Answer("predictions", [round(share) for share in shares], ("vote",)),
            Answer("predictions", shares, ("mean",), rounding()),
        ]
        yield Vector(name, catches, case, found)


def _boostings() -> Iterator[Vector]:
    grid = [[a, b] for a in range(4) for b in range(4)]
    for name, catches, rounds, seed in [
        ("weights-fixed", "The rows' weights never change.", 3, 26),
        ("half-exponent", "Mistakes gain the factor sqrt((1 - e)/e), not (1 - e)/e.", 3, 4),
        ("equal-say", "Every stump has the same say.", 5, 63),
    ]:
        drawn = table(15, 3, 4, seed)
        X, y = [row[:2] for row in drawn], [row[2] % 2 for row in drawn]
        found = []
        for rule in boosting.STUMPS:
            ensemble = boosting.boost(rule, X, y, rounds)
            assert ensemble, "each round must have one best stump"
            classes = [1 if vote > 0 else -1 for vote in boosting.margins(ensemble, grid)]
            errors = [error for _, error in ensemble]
            found.append(Answer("predictions", classes, (rule,)))
            found.append(Answer("weighted_errors", errors, (rule,), rounding()))
        case = {"X": X, "y": [2 * label - 1 for label in y], "n_rounds": rounds, "X_test": grid}
        yield Vector(name, catches, case, found)
    yield _many_classes()


def _many_classes() -> Vector:
    drawn = table(30, 3, 12, 0)
    X = [[row[0] % 4, row[1] % 4] for row in drawn]
    case = {"X": X, "y": [row[2] % samme.CLASSES for row in drawn], "n_rounds": 4}
    grid, found = [[a, b] for a in range(4) for b in range(4)], []
    for rule in boosting.STUMPS:
        votes = samme.votes(case, rule, samme.samme, np.array(grid, float))
        assert votes is not None, "each round must have one best stump"
        found.append(Answer("predictions", votes.argmax(axis=1).tolist(), (rule, "samme")))
    catches = "On three classes, a stump's say lacks ln(K - 1)."
    return Vector("two-class-say", catches, {**case, "X_test": grid}, found)


_ANY_WEIGHTS = (
    "No single set of weights is right, since start, rate and order are free. The answer is the "
    "number of training rows that the fitted rule, with a bias, gets wrong. The textbook rules "
    f"need at most {separable.EASY} epochs here."
)
SUITES = {
    "perceptron": Suite(_ANY_WEIGHTS, _separations),
    "pocket": Suite(
        f"{_ANY_WEIGHTS} Where max_updates is given, the data is inseparable: run it with each "
        "limit from 1 to that, under one seed, and count the rises in its training errors.",
        _pockets,
    ),
    "bagging": Suite(
        f"Member b is fitted on the rows indices[b]. {NEAREST} Predictions are at X_test.",
        _baggings,
    ),
    "adaboost": Suite(
        "Each round has one best stump. weighted_errors has that stump's error in each round, "
        "under weights that add up to 1. Predictions are at X_test.",
        _boostings,
    ),
}
