"""The loss of a learner, split into bias and variance over resampled training sets."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from estimators import checks
from estimators.arithmetic import Array, Indices, Number, frozen, has_fractions, in_common, ratio
from estimators.assessment.losses import ZeroOne, mean_loss
from estimators.data import Data, Table, as_column, as_numbers, as_table, encode, is_frame, joined
from estimators.draws import resamples
from estimators.learners.earlier_fits import unfitted
from estimators.learners.protocol import (
    Learner,
    check_learner,
    estimator_type,
    fit_rows,
    predict_rows,
)
from estimators.parallel import Runner
from estimators.schemes import Rows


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
    predictions: Array | None = field(default=None, repr=False)


@dataclass(frozen=True, eq=False)
class ZeroOneBiasVariance:
    """``loss = bias + net_variance``, each a mean over the test rows.

    A row's ``main_prediction`` is its most frequent one, and the smallest if several tie. ``bias``
    is how often that is wrong, and ``variance`` how often a round departs from it. A departure
    adds to ``net_variance`` where the main prediction is right, and takes from it where the round
    is right instead. ``predictions`` is as for the squared loss.
    """

    loss: Number
    bias: Number
    variance: Number
    net_variance: Number
    main_prediction: Array = field(repr=False)
    predictions: Array | None = field(default=None, repr=False)


def bias_variance(
    learner: Learner,
    X_train: Data,
    y_train: Data,
    X_test: Data,
    y_test: Data,
    *,
    loss: str = "squared",
    n_resamples: int = 200,
    rng: checks.Seed = None,
    indices: Data = None,
    keep_predictions: bool = False,
    n_jobs: int | None = None,
    progress: bool = False,
) -> Any:
    """Fit the learner on resamples of the training rows, and decompose its test loss.

    For a regressor, ``loss`` is "squared" and the result has ``loss = bias_squared + variance``.
    The variance has the divisor ``n_resamples``, which makes that exact. For a classifier it is
    "zero-one", and ``loss = bias + net_variance``. Pass ``keep_predictions=True`` to get the
    predictions of every round.
    """
    runner = Runner(n_jobs, progress)
    check_learner(learner)
    squared = checks.one_of(loss, "loss", ("squared", "zero-one")) == "squared"
    checks.flag(keep_predictions, "keep_predictions")
    train, test = as_table(X_train, "X_train"), as_table(X_test, "X_test")
    _check_columns(train, test)
    targets = as_column(y_train, "y_train", len(train), per="row of X_train")
    truth = as_column(y_test, "y_test", len(test), per="row of X_test")
    if squared:
        _refuse_classifier(learner)
        targets, truth = as_numbers(targets, "y_train"), as_numbers(truth, "y_test")
    exact = any(map(has_fractions, (train, targets, test, truth)))
    mistakes = ZeroOne(joined([truth, targets]), exact)
    if not squared:
        mistakes.check(learner)
    n = len(train)
    draws = resamples([Rows(n, n)], n, n_resamples, rng, indices)
    work = partial(_round, unfitted(learner, train, targets), train, targets, test, squared)
    rounds: Iterable[Array] = runner.map(work, draws, draws.count, "bias-variance")
    if squared:
        rounds = _as_quantities(rounds, targets, truth, exact)
    kept = None
    if keep_predictions:
        rounds = list(rounds)
        kept = frozen(joined(rounds).reshape(draws.count, -1))
    parts = _squared(rounds, truth) if squared else _zero_one(rounds, mistakes, len(truth))
    return replace(parts, predictions=kept)


def _check_columns(train: Table, test: Table) -> None:
    if train.shape[1:] != test.shape[1:]:
        raise ValueError(
            f"X_test must have the columns of X_train, of shape {train.shape}, got {test.shape}"
        )
    if is_frame(train) and is_frame(test) and list(train.columns) != list(test.columns):
        wanted = f"those of X_train, {list(train.columns)}"
        raise ValueError(checks.must_be("the columns of X_test", wanted, list(test.columns)))


def _refuse_classifier(learner: Learner) -> None:
    if estimator_type(learner) == "classifier":
        raise ValueError(
            f"loss must suit a classifier such as {type(learner).__name__}, got 'squared', which "
            "takes its labels for quantities: pass loss='zero-one', or a regressor"
        )


def _round(
    learner: Learner, train: Table, targets: Array, test: Table, squared: bool, rows: Indices
) -> Array:
    model = fit_rows(learner, train, targets, rows)
    if squared:
        _refuse_classifier(model)  # some show what they are only once fitted
    return predict_rows(model, test, np.arange(len(test)))


def _as_quantities(
    rounds: Iterable[Array], targets: Array, truth: Array, exact: bool
) -> Iterator[Array]:
    labels = set(targets.tolist())
    # On two labels, the squared loss is the zero-one loss times a constant.
    like_labels = targets.dtype.kind == "i" and 2 < len(labels) <= len(targets) / 2
    for predictions in rounds:
        like_labels = like_labels and predictions.dtype.kind == "i" and labels >= set(predictions)
        yield in_common(as_numbers(predictions, "predictions"), truth, exact=exact)[0]
    if like_labels:
        raise ValueError(
            "the learner only ever predicts the integer labels of y_train, which the squared loss "
            "takes for quantities: pass loss='zero-one' for classes, or y_train as floats"
        )


def _squared(rounds: Iterable[Array], truth: Array) -> BiasVariance:
    mean: Any = 0
    spread: Any = 0
    loss: Any = 0
    count = 0
    for answer in rounds:
        count += 1
        predictions, truth = in_common(answer, truth)
        # Welford's update: one pass, and no difference of large squares.
        deviation = predictions - mean
        mean = mean + deviation / count
        spread = spread + deviation * (predictions - mean)
        loss = loss + (predictions - truth) ** 2
    return BiasVariance(
        loss=mean_loss(loss / count),
        bias_squared=mean_loss((mean - truth) ** 2),
        variance=mean_loss(spread / count),
        mean_prediction=frozen(mean),
    )


def _zero_one(rounds: Iterable[Array], mistakes: ZeroOne, n: int) -> ZeroOneBiasVariance:
    """The first n labels of ``mistakes`` are those of the test rows."""
    rows, wrong, count = np.arange(n), 0, 0
    votes: dict[Any, Indices] = defaultdict(lambda: np.zeros(n, dtype=np.intp))
    for predictions in rounds:
        count, wrong = count + 1, wrong + int(mistakes.per_row(rows, predictions).sum())
        labels, codes = encode(predictions)
        for code, label in enumerate(labels.tolist()):
            votes[label] += codes == code
    classes, _ = encode(as_column(list(votes), "predictions", len(votes)))
    table = np.array([votes[label] for label in classes.tolist()])
    main = classes[table.argmax(axis=0)]
    biased = count * int(mistakes.per_row(rows, main).sum())
    share = partial(ratio, denominator=count * n, exact=mistakes.exact)
    return ZeroOneBiasVariance(
        loss=share(wrong),
        bias=share(biased),
        variance=share(count * n - table.max(axis=0).sum()),
        net_variance=share(wrong - biased),
        main_prediction=frozen(main),
    )
