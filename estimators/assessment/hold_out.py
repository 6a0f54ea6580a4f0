"""Simple validation: train on some rows, and stop where the error on the others is least."""

import copy
import inspect
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np

from estimators import checks
from estimators.arithmetic import Array, Indices, Number, frozen, share_of
from estimators.assessment.folds import Split
from estimators.assessment.losses import LossOption, check_smaller_is_better
from estimators.assessment.problem import Problem, as_problem
from estimators.data import Data, as_indices, encode
from estimators.learners.protocol import Learner, check_learner, fresh, rows_for
from estimators.parallel import Runner

# A fitted model with its training error and its validation error.
_Stage: TypeAlias = tuple[Any, Number, Number]


@dataclass(frozen=True, eq=False)
class HoldOut:
    """``model`` is the first with the least validation error, ``error``, at ``best_index``.

    The least of several errors is optimistic: judge the model on rows that took no part here.
    """

    error: Number
    best_index: int
    model: Any
    training_errors: Array = field(repr=False)
    validation_errors: Array = field(repr=False)
    training_rows: Indices = field(repr=False)
    validation_rows: Indices = field(repr=False)


def hold_out(
    learners: Learner | Iterable[Learner],
    X: Data,
    y: Data,
    *,
    validation: Data = 0.25,
    patience: int | None = None,
    loss: LossOption = "zero-one",
    shuffle: bool = True,
    rng: checks.Seed = None,
    n_jobs: int | None = None,
    progress: bool = False,
) -> HoldOut:
    """Fit one learner, or each of several in turn, and score it on rows that were held out.

    ``validation`` is a share of the rows (rounded up), a count, or their positions. Without
    ``shuffle`` a share or count takes the last rows. With ``patience``, the learners are fitted
    one at a time, until that many in a row bring no improvement.
    """
    runner = Runner(n_jobs, progress)
    given: Any = learners
    several = isinstance(given, Iterable) and not hasattr(given, "fit")
    candidates = list(given) if several else [given]
    if not candidates:
        raise ValueError("learners must have at least 1 learner, got none")
    for candidate in candidates:
        check_learner(candidate, "each of learners" if several else "learners")
    problem = as_problem(candidates[0], X, y, loss)
    check_smaller_is_better(problem.loss)
    problems = [problem, *map(problem.with_learner, candidates[1:])]
    split = _split(len(problem), validation, shuffle, rng)
    _check_patience(patience)
    if patience is not None:
        runner = Runner(1, progress)
    work = partial(_fit_stage, split)
    return _select(runner.map(work, problems, len(problems), "hold-out"), split, patience)


def early_stopping(
    learner: Any,
    X: Data,
    y: Data,
    *,
    validation: Data = 0.25,
    max_epochs: int = 100,
    patience: int | None = 5,
    loss: LossOption = "zero-one",
    shuffle: bool = True,
    rng: checks.Seed = None,
    progress: bool = False,
) -> HoldOut:
    """Train one copy of a learner by ``partial_fit``, and keep it as it was at its best epoch.

    The options are those of `hold_out`. The model has had ``best_index + 1`` epochs.
    """
    runner = Runner(1, progress)
    check_learner(learner, method="partial_fit")
    problem = as_problem(learner, X, y, loss)
    check_smaller_is_better(problem.loss)
    split = _split(len(problem), validation, shuffle, rng)
    _check_patience(patience)
    epochs = range(checks.integer(max_epochs, "max_epochs"))
    model = fresh(problem.learner)
    takes_classes = "classes" in inspect.signature(model.partial_fit).parameters
    options = {"classes": encode(problem.y)[0]} if takes_classes else {}

    def one_epoch(_: int) -> _Stage:
        model.partial_fit(rows_for(model, problem.X, split[0]), problem.y[split[0]], **options)
        return _scored(problem, split, copy.deepcopy(model))

    return _select(runner.map(one_epoch, epochs, len(epochs), "early stopping"), split, patience)


def _fit_stage(split: Split, problem: Problem) -> _Stage:
    return _scored(problem, split, problem.fit(split[0]))


def _scored(problem: Problem, split: Split, model: Learner) -> _Stage:
    return model, problem.error(model, split[0]), problem.error(model, split[1])


def _select(stages: Iterator[_Stage], split: Split, patience: int | None) -> HoldOut:
    training, validation = [], []
    best, best_model = 0, None
    for index, (model, training_error, validation_error) in enumerate(stages):
        training.append(training_error)
        validation.append(validation_error)
        if index == 0 or validation_error < validation[best]:
            best, best_model = index, model
        if index - best == patience:
            break
    return HoldOut(
        error=validation[best],
        best_index=best,
        model=best_model,
        training_errors=frozen(np.array(training)),
        validation_errors=frozen(np.array(validation)),
        training_rows=frozen(split[0]),
        validation_rows=frozen(split[1]),
    )


def _check_patience(patience: int | None) -> None:
    if patience is not None:
        checks.integer(patience, "patience")


def _split(n: int, validation: Data, shuffle: bool, rng: checks.Seed) -> Split:
    generator = checks.generator(rng)
    order = generator.permutation(n) if checks.flag(shuffle, "shuffle") else np.arange(n)
    if isinstance(validation, Integral):
        held = order[-checks.integer(validation, "validation") :]
    elif isinstance(validation, Real):
        share = checks.proper_fraction(validation, "validation")
        held = order[-max(1, math.ceil(share_of(share, n))) :]
    else:
        held = as_indices(validation, "validation", n)
    held = np.unique(held)
    if not 0 < len(held) < n:
        wanted = f"at least 1 of the {n} rows and leave at least 1 to train on"
        raise ValueError(f"validation must take {wanted}, got {checks.show(validation)}")
    return np.setdiff1d(order, held), held
