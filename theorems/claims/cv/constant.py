"""The simplest learner, whose cross-validation can be followed over every data set."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

import estimators as est
from theorems.claims.core.draws import Array, fractions


@dataclass
class Constant:
    """Ignores the inputs, and predicts a statistic of the training targets."""

    statistic: Callable[[Array], Any]

    def fit(self, X: Array, y: Array) -> Self:
        self.prediction = self.statistic(y)
        return self

    def predict(self, X: Array) -> Array:
        return np.full(len(X), self.prediction, dtype=object)


def majority(labels: Array) -> int:
    """Of labels 0 and 1. A tie goes to 1."""
    return int(2 * sum(labels) >= len(labels))


def cross_validated(statistic: Callable[[Array], Any], y: Array, folds: Any) -> Any:
    """With squared loss, which for labels 0 and 1 is the zero-one loss.

    `folds` is a number of consecutive folds, or the (train, test) pairs.
    """
    X = fractions(np.zeros((len(y), 1), dtype=int))
    return est.cross_validate(Constant(statistic), X, y, cv=folds, loss="squared", shuffle=False)
