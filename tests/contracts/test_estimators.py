"""Our own estimators, and well-known libraries, conform without an adapter where one can."""

import pytest
from scipy import stats
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score

import theorems
from tests.contracts.ours import CHECKS, checked_strictly


@pytest.mark.corpus
@pytest.mark.parametrize(("contract", "target", "variant"), CHECKS)
def test_our_estimators_conform_strictly(contract, target, variant):
    checked_strictly(contract, target, variant).raise_for_failure()


@pytest.mark.parametrize("method", ["percentile", "basic", "bca"])
def test_scipys_intervals_are_recognised(method):
    def interval(data, statistic, n_resamples, confidence, seed):
        options = {"n_resamples": n_resamples, "confidence_level": confidence, "rng": seed}
        return stats.bootstrap((data,), statistic, method=method, **options)

    report = theorems.check("interval", interval, variant=method)
    # Its BCa gives NaN for a sum of integers, as the page of findings says.
    failed = {law.id for law in report.laws if law.outcome == "failed"}
    assert failed <= ({"interval.integer-input"} if method == "bca" else set()), str(report)
    assert {"interval.low", "interval.high"} <= {w.id for w in report.laws if w.outcome == "passed"}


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
