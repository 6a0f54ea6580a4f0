"""Fast paths that predict held-out rows without refitting.

They are chosen by the exact type of the learner, so a subclass takes the general path.
"""

from collections.abc import Callable

import numpy as np

from estimators.arithmetic import Array, Indices, in_common
from estimators.assessment.losses import OfScores
from estimators.assessment.problem import Problem
from estimators.data import take
from estimators.learners.least_squares import LeastSquares
from estimators.learners.nearest_neighbor import NearestNeighbor

# Dividing by a smaller 1 - leverage would lose more than four digits, so such rows are refitted.
_MIN_DIVISOR = 1e-4
# Extra neighbours to list for each row, since a resample misses about 1/e of them.
_SPARE_NEIGHBORS = 24


def leave_one_out_predictions(problem: Problem) -> Array | None:
    learner = problem.learner
    if isinstance(problem.loss, OfScores):
        return None
    if type(learner) is LeastSquares:
        return _by_leverage(problem)
    if type(learner) is NearestNeighbor:
        return _by_neighbors(problem)
    return None


def out_of_bag_predictor(
    problem: Problem, model: object
) -> Callable[[Indices, Indices], Array] | None:
    """A stand-in for `Problem.predict`, given the fit on all rows.

    Claim point632.out-of-bag. A row's neighbours within a resample are its neighbours among all
    rows, each as often as it was drawn, because ties never depend on the order of the rows.
    """
    if type(model) is not NearestNeighbor or isinstance(problem.loss, OfScores):
        return None
    n, k = len(problem), model.n_neighbors
    table = model._nearest(problem.X, min(n, 2 * k + _SPARE_NEIGHBORS))

    def predict(train: Indices, test: Indices) -> Array:
        near = table[test]
        reached = np.minimum(np.bincount(train, minlength=n)[near].cumsum(axis=1), k)
        if reached[:, -1].min() < k:
            return problem.predict(train, test)
        used = np.diff(reached, axis=1, prepend=0)
        return model._combine(np.repeat(near.ravel(), used.ravel()).reshape(len(test), k))

    return predict


def _by_leverage(problem: Problem) -> Array:
    """Claim cv.least-squares-shortcut: a held-out residual is the residual over 1 - leverage."""
    rows = np.arange(len(problem))
    model = problem.fit(rows)
    y, fitted = in_common(problem.y, model.predict(problem.X))
    divisor = 1 - model.leverages_
    safe = divisor > _MIN_DIVISOR
    predictions: Array = (fitted - model.leverages_ * y) / np.where(safe, divisor, 1)
    # Few rows need a refit: the leverages sum to the rank.
    for row in rows[~safe]:
        (predictions[row],) = problem.predict(np.delete(rows, row), rows[[row]])
    return predictions


def _by_neighbors(problem: Problem) -> Array | None:
    """Claim cv.leave-one-out: without a row, its neighbours are the next nearest in the table."""
    rows = np.arange(len(problem))
    model = problem.fit(rows)
    k = model.n_neighbors
    if k == len(rows):
        return None  # the general path says why this cannot be done
    near = model._nearest(take(problem.X, rows), k + 1)
    others = near != rows[:, np.newaxis]
    # A row with many duplicates may be absent from its own list: drop the farthest entry instead.
    others[others.all(axis=1), -1] = False
    predictions: Array = model._combine(near[others].reshape(len(rows), k))
    return predictions
