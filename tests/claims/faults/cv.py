import copy
from dataclasses import replace

import numpy as np

import estimators
from tests.claims.faulty import fault


@fault("k_fold", "cv.partition")
def drops_the_remainder(real):
    return lambda n, k, **options: real(n - n % k, k, **options)


@fault("k_fold", "cv.partition")
def trains_on_every_row(real):
    return lambda n, k, **options: [(np.arange(n), test) for _, test in real(n, k, **options)]


class Leaking:
    """Fits all the rows, whichever it is given."""

    def __init__(self, learner, X, y):
        self.fitted = copy.deepcopy(learner).fit(np.asarray(X), np.asarray(y))

    def fit(self, X, y):
        return self

    def predict(self, X):
        return self.fitted.predict(X)


def _leaking(real):
    return lambda learner, X, y, **options: real(Leaking(learner, X, y), X, y, **options)


@fault("cross_validate", "cv.partition", "cv.pooling", "cv.leave-one-out", "cv.expected-risk")
def fits_before_it_splits(real):
    return _leaking(real)


@fault("cross_validate", "cv.pooling")
def pools_by_averaging_the_folds(real):
    def cross_validate(*args, **options):
        result = real(*args, **options)
        return replace(result, pooled_error=result.error)

    return cross_validate


@fault("leave_one_out", "cv.leave-one-out", "cv.least-squares-shortcut")
def keeps_the_row_in(real):
    return _leaking(real)


@fault("leave_one_out", "cv.least-squares-shortcut")
def uses_the_mean_leverage(real):
    """That is generalised cross-validation."""

    def leave_one_out(learner, X, y, **options):
        model = estimators.LeastSquares(fit_intercept=learner.fit_intercept).fit(X, y)
        predictions = y - (y - model.predict(X)) / (1 - model.leverages_.mean())
        return replace(real(learner, X, y, **options), predictions=predictions)

    return leave_one_out


@fault("hold_out", "cv.validation-minimum")
def trains_on_the_validation_rows(real):
    def hold_out(learners, X, y, **options):
        return real([Leaking(learner, X, y) for learner in learners], X, y, **options)

    return hold_out


@fault("hold_out", "cv.validation-minimum")
def reports_the_last_model(real):
    def hold_out(*args, **options):
        result = real(*args, **options)
        return replace(result, error=result.validation_errors[-1])

    return hold_out


@fault("early_stopping", "cv.validation-minimum")
def keeps_training_the_model_that_it_chose(real):
    def early_stopping(learner, X, y, **options):
        result = real(learner, X, y, **options)
        result.model.partial_fit(X[result.training_rows], y[result.training_rows])
        return result

    return early_stopping


@fault("cross_validate", "cv.group-leak")
def splits_the_groups(real):
    return lambda *args, groups, **options: real(*args, **options)


@fault("forward_splits", "cv.forward-splits")
def leaves_no_gap(real):
    return lambda n, k, gap: real(n, k)


@fault("forward_splits", "cv.forward-splits")
def trains_on_the_future_too(real):
    def forward_splits(n, k, gap):
        return [(np.setdiff1d(range(n), test), test) for _, test in real(n, k, gap=gap)]

    return forward_splits


@fault("permutation_test", "cv.permutation-test")
def leaves_out_the_observed_arrangement(real):
    def permutation_test(data, alternative, **options):
        result = real(data, alternative=alternative, **options)
        if result.exact or alternative != "greater":
            return result
        return replace(result, p_value=np.mean(result.replicates >= result.observed))

    return permutation_test


@fault("permutation_test", "cv.permutation-test")
def does_not_double_the_smaller_side(real):
    def permutation_test(data, alternative, **options):
        sides = ["less", "greater"] if alternative == "two-sided" else [alternative]
        results = [real(data, alternative=side, **options) for side in sides]
        return min(results, key=lambda result: result.p_value)

    return permutation_test
