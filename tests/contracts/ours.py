"""Every contract that applies to our own estimators.

They are imported late, because scoring a mutant forks a process that has not yet loaded them.
"""

from fractions import Fraction
from importlib import import_module

import numpy as np

import theorems


def _interval(method):
    def interval(data, statistic, n_resamples, confidence, seed):
        estimate = import_module("estimators").bootstrap(
            data, statistic, n_resamples=n_resamples, rng=seed
        )
        return estimate.interval(confidence, method)

    return interval


def _interval_of_a_component(data, statistic, n_resamples, confidence, seed):
    estimate = import_module("estimators").bootstrap(
        data, lambda rows: [rows[0], statistic(rows)], n_resamples=n_resamples, rng=seed
    )
    low, high = estimate.interval(confidence, "percentile")
    return low[1], high[1]


def _interval_in_fractions(data, statistic, n_resamples, confidence, seed):
    def exactly(rows):
        return Fraction(statistic(rows.astype(float)))

    exact = [Fraction(float(value)) for value in np.ma.compressed(data)]
    return _interval("bca")(exact, exactly, n_resamples, confidence, seed)


def _studentized(data, statistic, se_func, n_resamples, confidence, seed):
    estimate = import_module("estimators").bootstrap(
        data, statistic, n_resamples=n_resamples, rng=seed
    )
    return estimate.interval(confidence, "studentized", standard_error=se_func)


def _of_two(paired):
    def interval(x, y, statistic, n_resamples, confidence, seed):
        estimate = import_module("estimators").bootstrap(
            (x, y), statistic, paired=paired, n_resamples=n_resamples, rng=seed
        )
        return estimate.interval(confidence)

    return interval


def _jackknife_of_a_frame(data, statistic):
    frame = import_module("pandas").DataFrame({"x": data, "name": "any"})
    return import_module("estimators").jackknife(frame, lambda rows: statistic(rows["x"].values))


def _evaluation(X, y, seed):
    est = import_module("estimators")
    return est.cross_validate(est.NearestNeighbor(), X, y, rng=seed).error


# The contract, the estimator or its name, and the variant that the manual promises.
CHECKS = [
    ("jackknife", "jackknife", None),
    ("jackknife", _jackknife_of_a_frame, None),
    ("bootstrap", "bootstrap", "divisor-B"),
    ("interval", "bootstrap", "bca,quantile-linear"),
    ("interval", _interval("normal"), "normal,critical-z,divisor-B"),
    ("interval", _interval("basic"), "basic,quantile-linear"),
    ("interval", _interval("percentile"), "percentile,quantile-linear"),
    ("interval", _interval_of_a_component, "percentile,quantile-linear"),
    ("interval", _interval_in_fractions, "bca,quantile-linear"),
    ("interval", _studentized, "studentized,quantile-linear"),
    ("interval", _of_two(paired=True), "paired,bca"),
    ("interval", _of_two(paired=False), "two-sample,bca"),
    ("permutation-test", "permutation_test", "two-sample,doubled"),
    ("k-fold", "k_fold", "even-folds"),
    ("time-series-split", "forward_splits", "expanding"),
    ("cross-validation", "cross_validate", "per-fold"),
    ("cross-validation", "leave_one_out", None),
    ("point632", "bootstrap_error", "out-of-bag-per-row,training-full-fit"),
    ("point632", "point632", "weight-0.632"),
    ("point632-plus", "bootstrap_error", "clip-correction,out-of-bag-per-row"),
    ("point632-plus", "point632_plus", "clip-correction"),
    ("bias-variance", "bias_variance", "divisor-B"),
    ("aic", "aic", None),
    ("aicc", "aicc", None),
    ("bic", "bic", None),
    ("perceptron", "Perceptron", None),
    ("perceptron", "BatchPerceptron", None),
    ("pocket", "Pocket", None),
    ("bagging", "Bagging", "vote"),
    ("adaboost", "AdaBoost", None),
    ("evaluation", _evaluation, None),
]


def checked_strictly(contract, target, variant):
    target = target if callable(target) else getattr(import_module("estimators"), target)
    return theorems.check(contract, target, variant=variant, strict=True)
