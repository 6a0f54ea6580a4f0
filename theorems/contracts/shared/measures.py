"""Scores other than an error rate that are cross-validated: R2, AUC, RMSE and the Brier score."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from theorems.contracts.model import Case, Expected, Right
from theorems.contracts.shared.learners import Floats, predicted_classes, sureness

BASELINE = {
    "r2-test-mean": "R2 compares the errors with the spread about the mean of the tested rows",
    "r2-training-mean": "it compares them with the errors of the training rows' mean",
    "r2-correlation": "it is the squared correlation of predictions and targets",
}


@dataclass(frozen=True)
class Tested:
    """Held-out rows, with what the fit that left them out says of them."""

    truth: Floats
    predicted: Floats
    chance: Floats  # of class 1
    baseline: Floats  # the mean of the training targets

    @property
    def squared_error(self) -> Any:
        return np.mean((self.truth - self.predicted) ** 2)


def tested(case: Case, train: Sequence[int], test: Sequence[int]) -> Tested:
    labels, predicted = np.array(case["y"], float), predicted_classes(case, train, test)
    chance = 0.5 + (2 * predicted - 1) * (sureness(test) if case["learner"] == "graded" else 0.5)
    baseline = np.full(len(test), labels[list(train)].mean())
    return Tested(labels[list(test)], predicted, chance, baseline)


def _auc(truth: Floats, scores: Floats, tie: float = 0.5) -> Any:
    gaps = np.subtract.outer(scores[truth == 1], scores[truth == 0])
    return np.sum((gaps > 0) + tie * (gaps == 0)) / np.float64(gaps.size)


def _squared_correlation(rows: Tested) -> Any:
    covariance = np.mean((rows.truth - rows.truth.mean()) * rows.predicted)
    return covariance**2 / (rows.truth.var() * rows.predicted.var())


Measure = Callable[[Tested], Any]
_HARD = "The AUC is taken of predicted classes. Rank the rows by predict_proba."
# By the variant that each stands for, if any.
_RIGHT: dict[str, dict[str, Measure]] = {
    "r2": {
        "r2-test-mean": lambda t: 1 - t.squared_error / t.truth.var(),
        "r2-training-mean": lambda t: 1 - t.squared_error / np.mean((t.truth - t.baseline) ** 2),
        "r2-correlation": _squared_correlation,
    },
    "auc": {"": lambda t: _auc(t.truth, t.chance)},
    "rmse": {"": lambda t: np.sqrt(t.squared_error)},
    "brier": {"": lambda t: np.mean((t.truth - t.chance) ** 2)},
}
_WRONG: dict[str, dict[str, Measure]] = {
    "r2": {
        "Targets and predictions are swapped.": lambda t: 1 - t.squared_error / t.predicted.var(),
        "This is the explained variance, which forgives a constant error.": (
            lambda t: 1 - np.var(t.truth - t.predicted) / t.truth.var()
        ),
        "The targets' squares are not taken about their mean.": (
            lambda t: 1 - t.squared_error / np.mean(t.truth**2)
        ),
    },
    "auc": {
        _HARD: lambda t: _auc(t.truth, t.predicted),
        "Rows are ranked by the probability of class 0.": lambda t: _auc(t.truth, -t.chance),
        "Tied scores count as wrong. They count half.": lambda t: _auc(t.truth, t.chance, 0),
        "Tied scores count as right. They count half.": lambda t: _auc(t.truth, t.chance, 1),
    },
    "rmse": {},
    "brier": {},
}
NAMES = tuple(_RIGHT)


def _values(measure: Measure, folds: Sequence[Tested], each: bool) -> Iterator[tuple[str, Any]]:
    """By the way in which folds are combined. Those on which it is undefined are passed over."""
    whole = Tested(*map(np.concatenate, zip(*(vars(f).values() for f in folds), strict=True)))
    with np.errstate(all="ignore"):
        scores, pooled = [float(measure(fold)) for fold in folds], float(measure(whole))
    defined = sorted(filter(math.isfinite, scores)) or [math.nan]
    if each:
        yield "", defined
        return
    yield "per-fold", np.mean(defined)
    yield "pooled", pooled
    yield (
        "weighted-by-size",
        np.average(np.nan_to_num(scores), weights=[len(f.truth) for f in folds]),
    )


def expected(name: str, folds: Sequence[Tested], *, each: bool) -> Expected:
    """`each` asks for the score of every fold."""
    rights = [
        Right(value, tuple(filter(None, (pooling, variant))))
        for variant, measure in _RIGHT[name].items()
        for pooling, value in _values(measure, folds, each)
    ]
    if name == "rmse" and not each:
        rights.append(Right(math.sqrt(np.mean([f.squared_error for f in folds])), ("per-fold",)))
    mistakes = [
        (wording, value)
        for wording, measure in _WRONG[name].items()
        for _, value in _values(measure, folds, each)
    ]
    return Expected(rights, 10.0, mistakes, {"k": len(folds)}, sorted if each else None)
