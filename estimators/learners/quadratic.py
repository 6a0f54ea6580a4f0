"""Quadratic discriminant analysis."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from estimators import checks
from estimators.arithmetic import Array, Indices, Number, centered, result, to_floats
from estimators.data import Data, as_features, as_weights, encode
from estimators.learners.base import BaseLearner, check_several_classes
from estimators.linear_algebra import is_positive_definite


@dataclass(kw_only=True, eq=False, repr=False)
class QuadraticDiscriminant(BaseLearner):
    """Fit a Gaussian to each class by maximum likelihood, and predict the most probable class.

    ``priors`` default to the class frequencies. Each covariance C is replaced by
    (1 - reg_param) C + reg_param I. Always in floats, since it takes logarithms.

    Fitted: ``classes_``, and for each class ``priors_``, ``means_`` and ``covariance_``.
    """

    priors: Data = None
    reg_param: Number = 0

    def fit(self, X: Data, y: Data) -> Self:
        """Estimate the priors, means and covariances. A singular covariance is refused."""
        features = to_floats(as_features(X))
        n, d = features.shape
        classes, codes = encode(self._labels(X, y, n))
        check_several_classes(classes)
        shrinkage = float(checks.real(self.reg_param, "reg_param", minimum=0, maximum=1))
        priors = np.bincount(codes) if self.priors is None else self.priors
        priors = as_weights(priors, "priors", len(classes), per="class").astype(np.float64)
        means, covariances = [], []
        for code, label in enumerate(classes.tolist()):
            rows = features[codes == code]
            deviations = centered(rows)
            scatter = result(deviations.T @ deviations / len(rows), "covariance")
            covariance = (1 - shrinkage) * scatter + shrinkage * np.eye(d)
            if not is_positive_definite(covariance):
                raise ValueError(
                    f"X must vary in all {d} dimensions within each class, got a singular "
                    f"covariance from the {len(rows)} rows of class {label!r}: raise reg_param"
                )
            means.append(rows.mean(axis=0))
            covariances.append(covariance)
        self.classes_, self.priors_ = classes, priors / priors.sum()
        self.means_, self.covariance_ = np.array(means), np.array(covariances)
        self._remember_columns(X, d)
        return self

    def predict_proba(self, X: Data) -> Array:
        """The posterior of each class: a column for each of ``classes_``."""
        features = to_floats(self._features(X))
        logs = np.full((len(features), len(self.classes_)), -np.inf)
        for j in np.flatnonzero(self.priors_):
            root = np.linalg.cholesky(self.covariance_[j])
            whitened = np.linalg.solve(root, (features - self.means_[j]).T)
            constant = math.log(self.priors_[j]) - np.log(root.diagonal()).sum()
            logs[:, j] = constant - (whitened**2).sum(axis=0) / 2
        top = result(logs.max(axis=1, keepdims=True), "distance from a row to every class")
        odds: Array = np.exp(logs - top)
        odds /= odds.sum(axis=1, keepdims=True)
        return odds

    def predict(self, X: Data) -> Array:
        """The most probable class; the smallest if several tie."""
        winners: Indices = self.predict_proba(X).argmax(axis=1)
        return self.classes_.take(winners)
