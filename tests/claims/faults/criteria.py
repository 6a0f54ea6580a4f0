import math
from dataclasses import replace

import numpy as np

from tests.claims.faulty import fault


@fault("LeastSquares", "criteria.training-error-falls", "criteria.optimism")
def shrinks_the_coefficients(real):
    class Shrunk(real):
        def fit(self, X, y):
            super().fit(X, y)
            self.coef_ = self.coef_ / 2
            return self

    return Shrunk


@fault("LeastSquares", "criteria.optimism")
def does_not_count_the_intercept(real):
    class Uncounted(real):
        def fit(self, X, y):
            super().fit(X, y).rank_ -= 1
            return self

    return Uncounted


@fault("deviance", "criteria.deviance")
def turns_the_ratio_upside_down(real):
    return lambda fit, reference: real(reference, fit)


@fault("deviance", "criteria.deviance")
def forgets_the_factor_two(real):
    return lambda fit, reference: real(fit, reference) / 2


@fault(
    "aic",
    "criteria.aic-growth",
    "criteria.aic-cross-validation",
    "criteria.bic-tougher",
    "criteria.bic-consistency",
)
def charges_one_for_a_parameter(real):
    return lambda fit, count: real(fit, count) - count


@fault("aic", "criteria.bic-tougher")
def charges_three_for_a_parameter(real):
    return lambda fit, count: real(fit, count) + count


@fault("leave_one_out", "criteria.aic-cross-validation")
def leaves_nothing_out(real):
    def leave_one_out(learner, X, y, **options):
        error = sum((learner.fit(X, y).predict(X) - y) ** 2) / len(y)
        return replace(real(learner, X, y, **options), error=error)

    return leave_one_out


@fault("bic", "criteria.bic-tougher", "criteria.bic-consistency", "criteria.mdl")
def takes_the_logarithm_to_base_ten(real):
    return lambda fit, count, n: -2 * fit + count * math.log10(n)


@fault("nic", "criteria.nic")
def inverts_the_wrong_matrix(real):
    def nic(fit, information, covariance):
        if np.linalg.matrix_rank(covariance.astype(float)) < len(covariance):
            return real(fit, information, covariance)
        return real(fit, covariance, information)

    return nic


@fault("nic", "criteria.nic")
def looks_only_at_the_diagonals(real):
    return lambda fit, *matrices: real(fit, *(np.diag(np.diag(each)) for each in matrices))


@fault("mdl", "criteria.mdl")
def codes_the_parameters_twice_as_finely(real):
    return lambda fit, count, n: real(fit, count, n * n)


@fault("vc_bound", "criteria.srm")
def leaves_out_the_root(real):
    return lambda error, dimension, n: error + real(0, dimension, n) ** 2


@fault("srm", "criteria.srm")
def picks_the_least_training_error(real):
    return lambda errors, dimensions, n: errors.index(min(errors))


@fault("aicc", "criteria.aicc")
def divides_by_one_more(real):
    return lambda fit, count, n: real(fit, count, n + 1)
