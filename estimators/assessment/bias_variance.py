"""The squared loss of a learner, split into bias and variance over resampled training sets."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from estimators import checks
from estimators.arithmetic import Array, Indices, Number, frozen, has_fractions, in_common
from estimators.assessment.problem import mean_loss
from estimators.data import Data, Table, as_column, as_numbers, as_table
from estimators.draws import resamples
from estimators.learners.protocol import Learner, check_learner, fit_rows, predict_rows
from estimators.parallel import Runner


@dataclass(frozen=True, eq=False)
class BiasVariance:
    """``loss = bias_squared + variance``, each a mean over the test rows.

    ``bias_squared`` includes the noise in ``y_test``. ``predictions`` is rounds by test rows if
    they were kept, and None otherwise.
    """

    loss: Number
    bias_squared: Number
    variance: Number
    mean_prediction: Array = field(repr=False)
    predictions: Array | None = field(repr=False)


def bias_variance(
    learner: Learner,
    X_train: Data,
    y_train: Data,
    X_test: Data,
    y_test: Data,
    *,
    n_resamples: int = 200,
    rng: checks.Seed = None,
    indices: Data = None,
    keep_predictions: bool = False,
    n_jobs: int | None = None,
    progress: bool = False,
) -> BiasVariance:
    """Fit the learner on resamples of the training rows, and decompose its squared test loss.

    The variance has the divisor ``n_resamples``, which makes the decomposition exact. Pass
    ``keep_predictions=True`` to get the predictions of every round.
    """
    runner = Runner(n_jobs, progress)
    check_learner(learner)
    checks.flag(keep_predictions, "keep_predictions")
    train, test = as_table(X_train, "X_train"), as_table(X_test, "X_test")
    if train.shape[1:] != test.shape[1:]:
        raise ValueError(
            f"X_test must have the columns of X_train, of shape {train.shape}, got {test.shape}"
        )
    targets = as_numbers(as_column(y_train, "y_train", len(train), per="row of X_train"), "y_train")
    truth = as_numbers(as_column(y_test, "y_test", len(test), per="row of X_test"), "y_test")
    exact = any(map(has_fractions, (train, targets, test, truth)))
    draws = resamples(len(train), n_resamples, rng, indices)
    work = partial(_round, learner, train, targets, test)
    kept = []
    mean: Any = 0
    spread: Any = 0
    loss: Any = 0
    for count, answer in enumerate(runner.map(work, draws, draws.count, "bias-variance"), start=1):
        predictions, truth = in_common(answer, truth, exact=exact)
        # Welford's update: one pass, and no difference of large squares.
        deviation = predictions - mean
        mean = mean + deviation / count
        spread = spread + deviation * (predictions - mean)
        loss = loss + (predictions - truth) ** 2
        if keep_predictions:
            kept.append(predictions)
    return BiasVariance(
        loss=mean_loss(loss / draws.count),
        bias_squared=mean_loss((mean - truth) ** 2),
        variance=mean_loss(spread / draws.count),
        mean_prediction=frozen(mean),
        predictions=frozen(np.array(kept)) if keep_predictions else None,
    )


def _round(learner: Learner, train: Table, targets: Array, test: Table, rows: Indices) -> Array:
    model = fit_rows(learner, train, targets, rows)
    return as_numbers(predict_rows(model, test, np.arange(len(test))), "predictions")
