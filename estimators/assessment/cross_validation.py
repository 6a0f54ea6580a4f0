"""Cross-validation: score each fold with a fit on the other rows."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from estimators.arithmetic import Array, Indices, Number, frozen, in_common, square_root
from estimators.assessment import shortcuts
from estimators.assessment.folds import Split, as_splits, k_fold
from estimators.assessment.losses import Auc, LossOption, check_per_row, mean_loss
from estimators.assessment.problem import Problem, as_problem
from estimators.checks import Seed
from estimators.data import Data, joined
from estimators.learners.protocol import Learner
from estimators.parallel import Runner
from estimators.resampling.statistics import sample_variance


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """``error`` is the mean of ``fold_errors``; ``pooled_error`` weighs every tested row alike.

    ``predictions`` is in the order of the rows, or None unless each row was tested exactly once.
    For "brier" and "auc" it holds the scores. The pooled "auc" ranks those of all folds together.
    """

    error: Number
    pooled_error: Number
    fold_errors: Array = field(repr=False)
    predictions: Array | None = field(repr=False)


@dataclass(frozen=True, eq=False)
class LeaveOneOut(CrossValidation):
    """``naive_standard_error`` treats the n losses as independent, which they are not."""

    predictions: Array = field(repr=False)
    naive_standard_error: float


def cross_validate(
    learner: Learner,
    X: Data,
    y: Data,
    *,
    cv: Any = 5,
    groups: Data = None,
    strata: Data = None,
    loss: LossOption = "zero-one",
    shuffle: bool = True,
    rng: Seed = None,
    n_jobs: int | None = None,
    progress: bool = False,
) -> CrossValidation:
    """Estimate the error of a learner on new rows, fitting a fresh copy for each fold.

    ``cv`` is a number of folds (made by `k_fold` with ``groups``, ``strata``, ``shuffle`` and
    ``rng``), a scikit-learn splitter, or (train, test) pairs of positions. A splitter gets
    ``groups`` too, and a split with a group on both sides is refused.

    ``loss`` is "zero-one", "squared", "brier", "auc" (which is 1 - AUC), or a function of the
    arrays (y_true, y_pred) that gives a loss per row.
    """
    runner = Runner(n_jobs, progress)
    problem = as_problem(learner, X, y, loss)
    splits, count = as_splits(cv, problem.X, problem.y, groups, strata, shuffle, rng)
    ranked = isinstance(problem.loss, Auc)
    errors, sizes = [], []
    kept: list[tuple[Indices, Array]] = []
    tested = 0
    for test, predictions in _held_out(problem, splits, count, runner):
        errors.append(problem.loss.mean(test, predictions))
        sizes.append(len(test))
        tested += len(test)
        if ranked or tested <= len(problem):
            kept.append((test, predictions))
    fold_errors, weights = in_common(errors, sizes)
    pooled = frozen(fold_errors @ weights / tested)
    if ranked:
        pooled = problem.loss.mean(*map(joined, zip(*kept, strict=True)))
    return CrossValidation(
        error=mean_loss(fold_errors),
        pooled_error=pooled,
        fold_errors=frozen(fold_errors),
        predictions=_by_row(kept) if tested == len(problem) else None,
    )


def leave_one_out(
    learner: Learner,
    X: Data,
    y: Data,
    *,
    loss: LossOption = "zero-one",
    n_jobs: int | None = None,
    progress: bool = False,
) -> LeaveOneOut:
    """Cross-validation with a fold for each row, so ``fold_errors`` holds the loss of each row.

    `LeastSquares` and `NearestNeighbor` are fitted once rather than n times.
    """
    runner = Runner(n_jobs, progress)
    problem = as_problem(learner, X, y, loss)
    check_per_row(problem.loss)
    n = len(problem)
    predictions = shortcuts.leave_one_out_predictions(problem)
    if predictions is None:
        predictions = joined([part for _, part in _held_out(problem, k_fold(n, n), n, runner)])
    losses = problem.loss.per_row(np.arange(n), predictions)
    error = mean_loss(losses)
    return LeaveOneOut(
        error=error,
        pooled_error=error,
        fold_errors=frozen(losses),
        predictions=frozen(predictions),
        naive_standard_error=square_root(sample_variance(losses) / n),
    )


def _held_out(
    problem: Problem, splits: Iterable[Split], count: int | None, runner: Runner
) -> Iterable[tuple[Indices, Array]]:
    return runner.map(partial(_predict_fold, problem), splits, count, "cross-validation")


def _predict_fold(problem: Problem, split: Split) -> tuple[Indices, Array]:
    return split[1], problem.predict(*split)


def _by_row(folds: list[tuple[Indices, Array]]) -> Array | None:
    rows = np.concatenate([test for test, _ in folds])
    if len(np.unique(rows)) < len(rows):
        return None
    predictions: Array = frozen(joined([part for _, part in folds])[np.argsort(rows)])
    return predictions
