"""Right code that does something a little different from the contract is not accused."""

import copy
from itertools import combinations

import numpy as np
import pytest

import theorems


def delete_d(x, statistic, d=2):
    t = [statistic(np.delete(x, rows)) for rows in combinations(range(len(x)), d)]
    return np.sqrt((len(x) - d) / d * np.var(t))


def after_burn_in(series, statistic):
    kept = series[len(series) // 10 :]
    t = [statistic(np.delete(kept, i)) for i in range(len(kept))]
    return np.sqrt((len(kept) - 1) * np.var(t))


def m_out_of_n(x, statistic, B):
    m = int(len(x) ** 0.7)
    return np.sqrt(m / len(x)) * statistic(np.random.choice(x, (B, m)), axis=1).std()


def of_a_root_mean_square(errors, B, alpha=0.05):
    t = np.sqrt(np.mean(np.random.choice(errors, (B, len(errors))) ** 2, axis=1))
    return np.quantile(t, [alpha / 2, 1 - alpha / 2])


def of_a_share(hits, statistic, B):
    half = 1.96 * statistic(np.random.choice(hits, (B, len(hits))), axis=1).std()
    return max(0.0, statistic(hits) - half), min(1.0, statistic(hits) + half)


def with_a_set_to_stop_on(model, X, y, k):
    hits = []
    for test in np.array_split(np.arange(len(y)), k):
        rest = np.setdiff1d(np.arange(len(y)), test)
        stop, train = np.split(rest, [len(rest) // 5])
        fitted = copy.deepcopy(model).fit(X[train], y[train], eval_set=[(X[stop], y[stop])])
        hits.append(np.mean(fitted.predict(X[test]) == y[test]))
    return np.mean(hits)


def adjusted_bic(loglik, k, n):
    return -2 * loglik + k * np.log((n + 2) / 24)


def lower_bound(x, statistic, B, alpha=0.05):
    return np.quantile(statistic(np.random.choice(x, (B, len(x))), axis=1), alpha), np.inf


def of_positive_values(x, statistic, B):
    return statistic(np.random.choice(x[x > 0], (B, sum(x > 0))), axis=1).std()


def robust_se(x, statistic, B):
    t = statistic(np.random.choice(x, (B, len(x))), axis=1)
    return 1.4826 * np.median(np.abs(t - np.median(t)))


def ten_epochs(X, y):
    w, b = np.zeros(X.shape[1]), 0
    for _ in range(10):
        for x, t in zip(X, y, strict=True):
            if t * (w @ x + b) <= 0:
                w, b = w + t * x, b + t
    return w, b


@pytest.mark.parametrize(
    ("contract", "implementation", "cause"),
    [
        ("jackknife", delete_d, "right with d=1"),
        ("jackknife", after_burn_in, "discards some rows"),
        ("bootstrap", m_out_of_n, "'m-out-of-n' in its name"),
        ("interval", of_a_root_mean_square, "statistic is built in"),
        ("interval", of_a_share, "within 0 and 1"),
        ("cross-validation", with_a_set_to_stop_on, "stop it early"),
        ("interval", lower_bound, "one-sided"),
        ("bootstrap", of_positive_values, "positive values only"),
        ("bootstrap", robust_se, "another measure"),
        ("perceptron", ten_epochs, "epochs are written in"),
        ("bic", adjusted_bic, "'adjusted' in its name"),
    ],
)
@pytest.mark.corpus
def test_a_related_method_is_undecided(contract, implementation, cause):
    report = theorems.check(contract, implementation)
    assert report.verdict == "inconclusive", str(report)
    assert cause in report.cause


def test_a_default_that_is_pinned_is_held_to_the_laws():
    assert theorems.check("jackknife", delete_d).remedy.endswith("arguments=['d=2']")
    assert theorems.check("jackknife", delete_d, arguments="d=2").verdict == "violates"


def test_a_setting_does_not_excuse_a_known_mistake():
    def jackknife_se(x, statistic, ddof=1):
        t = [statistic(np.delete(x, i)) for i in range(len(x))]
        return np.sqrt(len(x) - 1) * np.std(t, ddof=ddof)

    assert theorems.check("jackknife", jackknife_se).verdict == "violates"


def test_a_real_fault_does_not_confirm_a_guess_at_the_result():
    def cv_mae(model, X, y, k):
        errors = []
        for test in np.array_split(np.arange(len(y)), k):
            model.fit(np.delete(X, test, 0), np.delete(y, test))
            errors.append(np.median(np.abs(model.predict(X[test]) - y[test])))
        return np.mean(errors)

    laws = theorems.check("cross-validation", cv_mae).laws
    assert [law.id for law in laws if law.outcome == "failed"] == ["cross-validation.fresh-model"]


def test_shuffling_each_sample_alone_is_not_blamed_on_an_absolute_value():
    def permutation_test(a, b, n_permutations):
        x, y = (np.random.permutation(each).mean() for each in (a, b))
        return np.mean([abs(x - y) >= abs(a.mean() - b.mean())] * n_permutations)

    assert "no row changes its sample" in str(theorems.check("permutation-test", permutation_test))
