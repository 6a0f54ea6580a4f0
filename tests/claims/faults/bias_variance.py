from dataclasses import replace

from tests.claims.faulty import fault


@fault("bias_variance", "bias-variance.identity")
def divides_the_variance_by_one_round_less(real):
    def decompose(*args, n_resamples, **options):
        result = real(*args, n_resamples=n_resamples, **options)
        return replace(result, variance=result.variance * n_resamples / (n_resamples - 1))

    return decompose


@fault("plug_in_variance", "bias-variance.label-noise")
def forgets_to_subtract_the_mean(real):
    return lambda data: (data**2).mean()


@fault("bias_variance", "bias-variance.noisy-target")
def scores_against_the_mean_label(real):
    def decompose(learner, X_train, y_train, X_test, y_test, **options):
        return real(learner, X_train, y_train, X_test, 0 * y_test + y_test.mean(), **options)

    return decompose


@fault("LeastSquares", "bias-variance.dilemma")
def fits_no_intercept(real):
    return lambda: real(fit_intercept=False)


@fault("LeastSquares", "bias-variance.dilemma")
def shrinks_the_slopes(real):
    class Shrunk(real):
        def fit(self, X, y):
            super().fit(X, y)
            self.coef_ = self.coef_ * 9 / 10
            return self

    return Shrunk


@fault("NearestNeighbor", "bias-variance.nearest-neighbor")
def averages_three_neighbours(real):
    return lambda: real(n_neighbors=3, aggregate="mean")


@fault("bias_variance", "bias-variance.zero-one")
def adds_the_variance_at_biased_points_too(real):
    def bias_variance(*args, **options):
        result = real(*args, **options)
        return replace(result, net_variance=result.variance)

    return bias_variance
