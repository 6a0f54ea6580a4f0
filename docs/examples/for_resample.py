"""resample has a function for each quantity, and takes options through **kwargs.

theorems check jackknife for_resample.py:jackknife
"""

import copy

import numpy as np
import resample.bootstrap as boot
import resample.jackknife as jack


def jackknife(data, statistic):
    return {
        "replicates": jack.jackknife(statistic, data),
        "bias": jack.bias(statistic, data),
        "corrected": jack.bias_corrected(statistic, data),
        "variance": jack.variance(statistic, data),
    }


def replicates(data, statistic, n_resamples, seed):
    return boot.bootstrap(statistic, data, size=n_resamples, random_state=seed)


def variance(data, statistic, n_resamples, seed):
    return boot.variance(statistic, data, size=n_resamples, random_state=seed)


def _interval(method):
    def interval(data, statistic, n_resamples, confidence, seed):
        options = {"size": n_resamples, "cl": confidence, "random_state": seed}
        return boot.confidence_interval(statistic, data, ci_method=method, **options)

    return interval


percentile, bca = _interval("percentile"), _interval("bca")


def leave_one_out(learner, X, y):
    """It is documented as the mean squared error, which on 0/1 labels is the zero-one error."""

    def predict(X_train, y_train, row):
        return copy.deepcopy(learner).fit(X_train, y_train).predict(row[np.newaxis])[0]

    return {"error": jack.cross_validation(predict, X, y)}
