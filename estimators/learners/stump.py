"""The decision stump: one threshold on one feature."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from estimators.arithmetic import EPSILON, Array, Indices, Number, frozen, has_fractions, in_common
from estimators.data import Data, as_features, as_weights, encode
from estimators.learners.base import BaseLearner


@dataclass(kw_only=True, eq=False, repr=False)
class DecisionStump(BaseLearner):
    """The stump with the least weighted training error, for any number of classes.

    Fitted: ``classes_``; rows with ``X[:, feature_] <= threshold_`` get the label ``left_``, and
    the others ``right_``. Thresholds lie midway between values. Among equally good stumps a
    constant one comes first, then the first feature, then the lowest threshold.
    """

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Try every threshold of every feature."""
        features = as_features(X)
        n, d = features.shape
        classes, codes = encode(self._labels(X, y, n))
        weights = as_weights(sample_weight, "sample_weight", n)
        (weights,) = in_common(weights, exact=has_fractions(features))
        (features,) = in_common(features, exact=has_fractions(weights))
        # A row of no weight must not move a threshold.
        features, codes, weights = (each[weights > 0] for each in (features, codes, weights))
        # Rounding in the running sums must not decide between equally good stumps.
        slack = 0 if weights.dtype == object else 4 * EPSILON * n**0.5 * weights.sum()
        totals = np.array([weights[codes == code].sum() for code in range(len(classes))])
        best, feature, threshold = totals.max(), 0, features[:, 0].max()
        for j, column in enumerate(features.T):
            split = _best_split(column, codes, weights, len(classes), slack)
            if split is not None and split[0] > best + slack:
                (best, threshold), feature = split, j
        left = features[:, feature] <= threshold
        sides = [left, left if left.all() else ~left]
        self._sides = np.array([_majority(codes[s], weights[s], slack) for s in sides])
        self.classes_, self.feature_ = classes, feature
        self.threshold_: Number = frozen(threshold)
        self.left_, self.right_ = classes[self._sides].tolist()
        self._remember_columns(X, d)
        return self

    def predict(self, X: Data) -> Array:
        """``left_`` or ``right_`` for each row."""
        column, threshold = in_common(self._features(X)[:, self.feature_], self.threshold_)
        codes: Indices = np.where(column <= threshold, *self._sides)
        return self.classes_.take(codes)

    def _classifier_tags(self) -> dict[str, bool]:
        return {"poor_score": True}  # it predicts at most two of the classes


def _best_split(
    column: Array, codes: Indices, weights: Array, n_classes: int, slack: float
) -> tuple[Any, Any] | None:
    """The most weight that a threshold on this column gets right, and that threshold."""
    order = np.argsort(column)
    values, codes, weights = column[order], codes[order], weights[order]
    cuts = np.flatnonzero(values[:-1] < values[1:])
    if len(cuts) == 0:
        return None
    left = right = np.zeros(len(cuts), dtype=weights.dtype)
    for code in range(n_classes):
        running = np.cumsum(weights * (codes == code))
        left, right = (
            np.maximum(left, running[cuts]),
            np.maximum(right, running[-1] - running[cuts]),
        )
    correct = left + right
    best = _first_best(correct, slack)
    low, high = values[cuts[best]], values[cuts[best] + 1]
    middle = low / 2 + high / 2
    # Between neighbouring floats the midpoint can round up to the higher one.
    return correct[best], middle if low <= middle < high else low


def _majority(codes: Indices, weights: Array, slack: float) -> int:
    totals = np.zeros(codes.max() + 1, dtype=weights.dtype)
    np.add.at(totals, codes, weights)
    return _first_best(totals, slack)


def _first_best(values: Array, slack: float) -> int:
    return int((values >= values.max() - slack).argmax())
