"""The weak learner that is handed to an AdaBoost which takes one."""

from typing import Any, Self

import numpy as np


class WeightedStump:
    """The split of least weighted error. Passes for an estimator, a factory and a function."""

    def __init__(self, **settings: Any) -> None:
        self.settings = settings

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return self.settings

    def set_params(self, **settings: Any) -> Self:
        return self

    def fit(self, X: Any, y: Any, sample_weight: Any = None, **named: Any) -> Self:
        points, labels = np.asarray(X, float), np.ravel(y)
        given = next(iter(named.values()), None) if sample_weight is None else sample_weight
        weights = np.ones(len(labels)) if given is None else np.ravel(given)
        self.classes_ = np.unique(labels)
        masses = weights[:, None] * (labels[:, None] == self.classes_)
        splits = [(j, cut) for j, x in enumerate(points.T) for cut in np.unique(x)[:-1]] or [(0, 0)]
        above = np.array([points[:, j] > cut for j, cut in splits])
        # The weight that each split gets right, by the class on its left and that on its right.
        hits = (~above @ masses)[:, :, None] + (above @ masses)[:, None, :]
        hits[:, np.eye(len(self.classes_), dtype=bool)] = -np.inf
        best, left, right = np.unravel_index(hits.argmax(), hits.shape)
        self.split_, self.leaves_ = splits[best], (left, right)
        return self

    train = fit

    def predict(self, X: Any) -> Any:
        feature, cut = self.split_
        above = np.asarray(X, float)[..., feature] > cut
        return self.classes_[np.where(above, self.leaves_[1], self.leaves_[0])]

    def __call__(self, *data: Any, **named: Any) -> Any:
        if len(data) == 1:
            return self.predict(*data)
        return WeightedStump().fit(*data, **named) if data else WeightedStump()
