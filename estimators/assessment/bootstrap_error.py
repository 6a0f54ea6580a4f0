"""Bootstrap estimates of prediction error: out of bag, .632, .632+, and the plain accuracy."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np

from estimators import checks
from estimators.arithmetic import Array, Indices, Number, in_common, ratio, result
from estimators.assessment import shortcuts
from estimators.assessment.losses import Auc, LossOption, check_smaller_is_better, mean_loss
from estimators.assessment.problem import Problem, as_problem
from estimators.data import Data
from estimators.draws import resamples
from estimators.learners.protocol import Learner
from estimators.parallel import Runner
from estimators.schemes import Rows, as_scheme

# The published weight: 1 - 1/e to three places.
WEIGHT = Fraction(79, 125)


@dataclass(frozen=True, eq=False)
class BootstrapError:
    """The .632 and .632+ estimates of error, and the quantities they are made of."""

    training_error: Number
    out_of_bag_error: Number
    no_information_rate: Number
    overfitting_rate: Number
    point632: Number
    point632_plus: Number


def point632(training_error: Number, out_of_bag_error: Number) -> Number:
    """.368 err + .632 Err1."""
    err = checks.real(training_error, "training_error")
    return err + WEIGHT * (checks.real(out_of_bag_error, "out_of_bag_error") - err)


def point632_plus(
    training_error: Number, out_of_bag_error: Number, no_information_rate: Number
) -> Number:
    """.368 err + .632 Err1 + (Err1' - err) .368 .632 R / (1 - .368 R).

    Err1' is min(Err1, gamma), and the overfitting rate R is (Err1' - err)/(gamma - err), or 0
    unless Err1 and gamma both exceed err. The result lies between err and Err1.

    The arguments are errors. Accuracies and other scores, of which the first is the largest, are
    refused: the rule would find no overfitting in them.
    """
    err = checks.real(training_error, "training_error")
    err1 = checks.real(out_of_bag_error, "out_of_bag_error")
    gamma = checks.real(no_information_rate, "no_information_rate")
    if err - max(err1, gamma) > 1e-12 * math.fabs(err):
        raise ValueError(
            "training_error must not exceed both out_of_bag_error and no_information_rate, got "
            f"{err}, {err1} and {gamma}, as scores would: pass errors, such as 1 - accuracy"
        )
    return _point632_plus(err, err1, gamma)


def bootstrap_error(
    learner: Learner,
    X: Data,
    y: Data,
    *,
    groups: Data = None,
    loss: LossOption = "zero-one",
    n_resamples: int = 200,
    rng: checks.Seed = None,
    indices: Data = None,
    n_jobs: int | None = None,
    progress: bool = False,
) -> BootstrapError:
    """Estimate the error of a learner by fitting resamples and scoring the rows they miss.

    The out-of-bag error is the mean, over rows that were ever left out, of each row's mean loss.
    For "auc" it is the mean over the resamples that hold both classes and leave both out. The
    training error and the no-information rate are those of one fit on all rows. With ``groups``,
    a label per row, whole groups are drawn, so a row is scored only by fits that lack its group.
    """
    runner = Runner(n_jobs, progress)
    problem = as_problem(learner, X, y, loss)
    check_smaller_is_better(problem.loss)
    n = len(problem)
    draws = resamples([as_scheme(n, groups, per="row of X")], n, n_resamples, rng, indices)
    rows = np.arange(n)
    model = problem.fit(rows)
    fitted = problem.loss.answers(model, problem.X, rows)
    err = problem.loss.mean(rows, fitted)
    predict = shortcuts.out_of_bag_predictor(problem, model) or problem.predict
    work = partial(_out_of_bag, problem, predict)
    rounds = filter(None, runner.map(work, draws, draws.count, "out-of-bag error"))
    ranked = isinstance(problem.loss, Auc)
    if ranked:
        errors = np.array([problem.loss.mean(missed, answers) for missed, answers in rounds])
    else:
        errors = _errors_by_row(problem, rounds)
    if len(errors) == 0:
        raise ValueError(
            f"{'n_resamples' if indices is None else 'indices'} must give a resample that leaves "
            f"{'rows of both classes' if ranked else 'a row'} out, got none among {draws.count}"
        )
    err1, gamma = mean_loss(errors), result(problem.loss.no_information_rate(fitted), "loss")
    return BootstrapError(
        training_error=err,
        out_of_bag_error=err1,
        no_information_rate=gamma,
        overfitting_rate=_overfitting_rate(err, err1, gamma),
        point632=point632(err, err1),
        point632_plus=_point632_plus(err, err1, gamma),
    )


def bootstrap_accuracy(
    learner: Learner,
    X: Data,
    y: Data,
    *,
    n_resamples: int = 200,
    rng: checks.Seed = None,
    indices: Data = None,
    n_jobs: int | None = None,
    progress: bool = False,
) -> Number:
    """The mean accuracy of a fit on one resample, tested on each of the other resamples.

    Resamples share rows, so this is optimistic. `bootstrap_error` is the better estimate.
    """
    runner = Runner(n_jobs, progress)
    problem = as_problem(learner, X, y, "zero-one")
    n = len(problem)
    draws = resamples([Rows(n, n)], n, n_resamples, rng, indices, minimum=2)
    # Every fit against every resample, less each against its own, needs only totals by row.
    drawn, right, own = np.zeros(n, dtype=np.int64), np.zeros(n, dtype=np.int64), 0
    for counts, hits in runner.map(partial(_hits, problem), draws, draws.count, "accuracy"):
        drawn += counts
        right += hits
        own += int(counts @ hits)
    tests = draws.count * (draws.count - 1) * n
    return ratio(int(drawn @ right) - own, tests, exact=problem.loss.exact)


def _point632_plus(err: Number, err1: Number, gamma: Number) -> Number:
    damped = (1 - WEIGHT) * _overfitting_rate(err, err1, gamma)
    return point632(err, err1) + (min(err1, gamma) - err) * WEIGHT * damped / (1 - damped)


def _overfitting_rate(err: Number, err1: Number, gamma: Number) -> Number:
    err, err1, gamma = (value.item() for value in in_common(err, err1, gamma, exact=True))
    clipped = min(err1, gamma)
    # A constant fit has gamma = err, and rounding between the two must not read as R = 1.
    slack = 1e-12 * abs(err) if isinstance(err, float) else 0
    rate: Number = (clipped - err) / (gamma - err) if clipped > err + slack else err - err
    return rate


def _out_of_bag(
    problem: Problem, predict: Callable[[Indices, Indices], Array], train: Indices
) -> tuple[Indices, Array] | None:
    """The rows that a resample misses and the answers for them, if they can be scored."""
    missed = np.flatnonzero(np.bincount(train, minlength=len(problem)) == 0)
    if isinstance(loss := problem.loss, Auc) and not all(
        map(loss.has_both_classes, (train, missed))
    ):
        return None
    return (missed, predict(train, missed)) if len(missed) else None


def _errors_by_row(problem: Problem, rounds: Iterable[tuple[Indices, Array]]) -> Array:
    """The mean loss of each row that was ever left out."""
    totals, counts = np.zeros((2, len(problem)), dtype=np.int64)
    for missed, answers in rounds:
        losses = problem.loss.per_row(missed, answers)
        totals = totals.astype(np.result_type(totals, losses), copy=False)
        totals[missed] += losses
        counts[missed] += 1
    totals, times = in_common(totals[counts > 0], counts[counts > 0])
    return np.asarray(totals / times)


def _hits(problem: Problem, train: Indices) -> tuple[Indices, Array]:
    rows = np.arange(len(problem))
    losses = problem.loss.per_row(rows, problem.predict(train, rows))
    return np.bincount(train, minlength=len(rows)), losses == 0
