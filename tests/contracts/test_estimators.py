"""Our own estimators, and well-known libraries, conform without an adapter where one can."""

import pytest
from scipy import stats
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score

import estimators as est
import theorems


def nearest_neighbour_evaluation(X, y, seed):
    return est.cross_validate(est.NearestNeighbor(), X, y, rng=seed).error


@pytest.mark.parametrize(
    ("contract", "implementation", "variant"),
    [
        ("jackknife", est.jackknife, None),
        ("bootstrap", est.bootstrap, "divisor-B"),
        ("interval", est.bootstrap, "bca"),
        ("k-fold", est.k_fold, "even-folds"),
        ("cross-validation", est.cross_validate, "per-fold"),
        ("cross-validation", est.leave_one_out, None),
        ("point632", est.bootstrap_error, "out-of-bag-per-row,training-full-fit"),
        ("point632", est.point632, "weight-0.632"),
        ("point632-plus", est.bootstrap_error, "clip-correction,out-of-bag-per-row"),
        ("point632-plus", est.point632_plus, "clip-correction"),
        ("bias-variance", est.bias_variance, "divisor-B"),
        ("aic", est.aic, None),
        ("bic", est.bic, None),
        ("perceptron", est.Perceptron, None),
        ("perceptron", est.BatchPerceptron, None),
        ("pocket", est.Pocket, None),
        ("bagging", est.Bagging, "vote"),
        ("adaboost", est.AdaBoost, None),
        ("evaluation", nearest_neighbour_evaluation, None),
    ],
)
def test_our_estimators_conform_strictly(contract, implementation, variant):
    theorems.check(contract, implementation, variant=variant, strict=True).raise_for_failure()


@pytest.mark.parametrize("method", ["percentile", "basic", "bca"])
def test_scipys_intervals_are_recognised(method):
    def interval(data, statistic, n_resamples, confidence, seed):
        options = {"n_resamples": n_resamples, "confidence_level": confidence, "rng": seed}
        return stats.bootstrap((data,), statistic, method=method, **options)

    report = theorems.check("interval", interval)
    report.raise_for_failure()
    assert method in report.variants


@pytest.mark.parametrize(
    ("contract", "implementation", "variant"),
    [
        ("k-fold", KFold, "unshuffled"),
        ("k-fold", StratifiedKFold, "stratified"),
        ("cross-validation", cross_val_score, "stratified"),
        ("bagging", BaggingClassifier, "vote"),
        ("adaboost", AdaBoostClassifier, "gini"),
    ],
)
def test_scikit_learn_is_recognised(contract, implementation, variant):
    report = theorems.check(contract, implementation)
    report.raise_for_failure()
    assert variant in report.variants
