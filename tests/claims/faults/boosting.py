from unittest import mock

import numpy as np

from tests.claims.faulty import fault


def _reweighting(real, factor):
    """An AdaBoost that multiplies each mistake's weight by `factor(error)`."""

    def reweighted(weights, wrong):
        raised = weights * np.where(wrong, factor(weights @ wrong), 1)
        return raised / raised.sum()

    def patched():
        return mock.patch("estimators.learners.adaboost._reweighted", reweighted)

    class Misweighted(real):
        def fit(self, X, y):
            with patched():
                return super().fit(X, y)

        def staged_sample_weights(self, X, y):
            with patched():
                return list(super().staged_sample_weights(X, y))

    return Misweighted


@fault("AdaBoost", "boosting.reweighting", "boosting.training-bound")
def stresses_the_rows_that_were_right(real):
    return _reweighting(real, lambda error: error / (1 - error))


@fault("AdaBoost", "boosting.reweighting", "boosting.training-bound")
def doubles_the_exponent(real):
    return _reweighting(real, lambda error: ((1 - error) / error) ** 2)


@fault("AdaBoost", "boosting.training-bound")
def forgets_the_half_in_alpha(real):
    class Doubled(real):
        def fit(self, X, y):
            super().fit(X, y).estimator_weights_ *= 2
            return self

    return Doubled
