"""Ordinary least squares."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from estimators import checks
from estimators.arithmetic import (
    Array,
    Number,
    average,
    centered,
    check_finite,
    in_common,
    like,
    ratio,
    result,
)
from estimators.data import Data, as_features, as_numbers
from estimators.learners.base import BaseLearner
from estimators.linear_algebra import least_squares


@dataclass(kw_only=True, eq=False, repr=False)
class LeastSquares(BaseLearner):
    """Linear regression. Where columns are dependent, the shortest ``coef_`` is taken.

    Fitted: ``coef_``, ``intercept_``, ``leverages_`` (the diagonal of the hat matrix) and
    ``rank_`` (its trace: the number of free parameters, the intercept included).
    """

    fit_intercept: bool = True

    def fit(self, X: Data, y: Data) -> Self:
        """Minimise the sum of squared residuals."""
        features = as_features(X)
        n, d = features.shape
        A, b = in_common(features, as_numbers(self._labels(X, y, n), "y"))
        magnitudes = np.abs(A).max(axis=0)
        if checks.flag(self.fit_intercept, "fit_intercept"):
            solution = least_squares(centered(A), centered(b), magnitudes=magnitudes)
            intercept = average(b - A @ solution.coefficients)
            self.leverages_ = solution.leverages + ratio(1, n, exact=A.dtype == object)
            self.rank_ = solution.rank + 1
        else:
            solution, intercept = least_squares(A, b, magnitudes=magnitudes), like(0, A)
            self.leverages_, self.rank_ = solution.leverages, solution.rank
        self.intercept_: Number = result(intercept, "intercept")
        check_finite(solution.coefficients, "coefficient vector")
        self.coef_ = solution.coefficients
        self._remember_columns(X, d)
        return self

    def predict(self, X: Data) -> Array:
        """``X @ coef_ + intercept_``."""
        features, coef, intercept = in_common(self._features(X), self.coef_, self.intercept_)
        predictions: Array = features @ coef + intercept
        check_finite(predictions, "prediction")
        return predictions

    @property
    def _estimator_type(self) -> str:
        return "regressor"
