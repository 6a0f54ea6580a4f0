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
        signed = np.where(labels == self.classes_[-1], weights, -weights)
        splits = [(j, cut) for j, x in enumerate(points.T) for cut in np.unique(x)[:-1]] or [(0, 0)]
        gains = np.array([signed @ np.where(points[:, j] > cut, 1, -1) for j, cut in splits])
        best = int(np.abs(gains).argmax())
        self.split_, self.rises_ = splits[best], gains[best] > 0
        return self

    train = fit

    def predict(self, X: Any) -> Any:
        feature, cut = self.split_
        above = np.asarray(X, float)[..., feature] > cut
        return self.classes_[np.where(above == self.rises_, -1, 0)]

    def __call__(self, *data: Any, **named: Any) -> Any:
        if len(data) == 1:
            return self.predict(*data)
        return WeightedStump().fit(*data, **named) if data else WeightedStump()
