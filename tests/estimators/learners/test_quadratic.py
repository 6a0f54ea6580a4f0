import numpy as np
import pytest
from scipy import stats
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

import estimators as est
from tests.estimators.helpers import blobs


@pytest.mark.parametrize("reg_param", [0, 0.3])
@pytest.mark.parametrize("priors", [None, [1, 0, 3]])
def test_the_posterior_is_bayes_rule_on_fitted_gaussians(reg_param, priors):
    X, y = blobs(50, classes=3)
    joint = []
    for label, prior in enumerate(priors or np.bincount(y)):
        rows = X[y == label]
        covariance = (1 - reg_param) * np.cov(rows.T, ddof=0) + reg_param * np.eye(3)
        joint.append(prior * stats.multivariate_normal(rows.mean(axis=0), covariance).pdf(X))
    model = est.QuadraticDiscriminant(priors=priors, reg_param=reg_param).fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X).T, joint / np.sum(joint, axis=0))


def test_predicts_as_scikit_learn_does():
    # With many rows in equal classes, the divisor of the covariance decides no label here.
    X, y = blobs(3000, classes=3)
    expected = QuadraticDiscriminantAnalysis().fit(X, y).predict(X[:100])
    assert est.QuadraticDiscriminant().fit(X, y).predict(X[:100]).tolist() == expected.tolist()


def test_units_and_far_rows_do_no_harm():
    X, y = blobs()
    test, units = np.vstack([X, 1000 * X]), [1e-9, 1, 1e9]
    expected = est.QuadraticDiscriminant().fit(X, y).predict_proba(test)
    scaled = est.QuadraticDiscriminant().fit(X * units, y).predict_proba(test * units)
    np.testing.assert_allclose(scaled, expected, atol=1e-9, equal_nan=False)


def test_dependent_columns_are_refused_despite_rounding():
    for seed in range(10):
        X, y = blobs(seed=seed)
        with pytest.raises(ValueError, match=r"singular covariance .* class 0"):
            est.QuadraticDiscriminant().fit(np.column_stack([X, X @ [0.1, 0.7, 0.3]]), y)
