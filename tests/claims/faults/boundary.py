from fractions import Fraction

import numpy as np

from tests.claims.faulty import fault


@fault("bayes_error", "boundary.bayes-error")
def ignores_the_weights(real):
    return lambda posterior, *, weights=None: real(posterior)


@fault("bayes_error", "boundary.bayes-error", "boundary.excess-error")
def gives_the_accuracy(real):
    return lambda *args, **options: 1 - real(*args, **options)


@fault("boundary_error", "boundary.excess-error")
def says_0_at_one_half(real):
    return lambda predictions, F: real([Fraction(2 * g > 1) for g in predictions], F)


@fault("boundary_error", "boundary.gaussian")
def always_counts_the_lower_tail(real):
    return lambda predictions, posterior: np.mean(predictions < 0.5)


@fault("gaussian_boundary_error", "boundary.gaussian")
def reads_phi_as_the_distribution_function(real):
    return lambda *args: 1 - real(*args)


@fault("gaussian_boundary_error", "boundary.gaussian")
def takes_the_sign_of_zero_as_zero(real):
    return lambda mean, deviation, F: 0.5 if F == 0.5 else real(mean, deviation, F)


@fault("QuadraticDiscriminant", "boundary.bayes-error")
def takes_the_priors_to_be_equal(real):
    class Even(real):
        def predict_proba(self, X):
            odds = super().predict_proba(X) / self.priors_
            return odds / odds.sum(axis=1, keepdims=True)

    return Even
