"""Off-training-set error: the measure under which no learner beats another on average."""

import numpy as np

from estimators import checks
from estimators.arithmetic import Indices, Number, has_fractions, in_common, like, result
from estimators.assessment.losses import LossOption
from estimators.assessment.problem import as_problem
from estimators.data import Data, Table, as_indices, as_weights
from estimators.learners.protocol import Learner


def off_training_set_error(
    learner: Learner,
    X: Data,
    y: Data,
    train: Data,
    *,
    weights: Data = None,
    loss: LossOption = "zero-one",
    normalize: bool = True,
) -> Number:
    """The loss, on the inputs it has not seen, of a fresh fit on the rows ``train``.

    X lists a finite domain and y the target on it; ``train`` holds positions, and may repeat
    them. The probability P of each row is proportional to ``weights``, uniform by default. The
    result is the sum of P times the loss over unseen inputs, divided, if ``normalize``, by their
    total probability. A row equal to a training row counts as seen.
    """
    problem = as_problem(learner, X, y, loss, min_rows=1, exact=has_fractions(weights))
    seen = as_indices(train, "train", len(problem))
    mass = as_weights(weights, "weights", len(problem))
    (mass,) = in_common(mass, exact=problem.loss.exact)
    unseen = _unseen(problem.X, seen)
    total = mass[unseen].sum() if checks.flag(normalize, "normalize") else mass.sum()
    if total == 0:
        raise ValueError(
            "train must leave an input of positive weight unseen, or the normalized error is 0/0, "
            f"got {checks.show(seen.tolist())}"
        )
    losses = like([], mass)
    if len(unseen):
        losses = problem.loss.per_row(unseen, problem.predict(seen, unseen))
    losses, mass, total = in_common(losses, mass[unseen], total)
    error: Number = result(losses @ mass / total, "loss")
    return error


def _unseen(X: Table, seen: Indices) -> Indices:
    inputs = list(map(tuple, np.asarray(X).reshape(len(X), -1).tolist()))
    known = {inputs[row] for row in seen}
    return np.flatnonzero([x not in known for x in inputs])
