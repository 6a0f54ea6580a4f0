import math
from fractions import Fraction as F

import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

import estimators as est
from tests.estimators.helpers import assert_exact, blobs, exact


def test_worked_values():
    assert_exact([est.deviance(F(-7, 2)), est.deviance(F(-7, 2), -1)], [7, 5])
    assert_exact(est.aic(F(-7, 2), 3), 13)
    assert_exact(est.aicc(F(-7, 2), 3, 11), 13 + F(24, 7))
    assert est.aicc(-3.5, 3, 11) == pytest.approx(13 + 24 / 7)
    assert est.mdl(-3.5, 3, 11) == pytest.approx(3.5 + 1.5 * math.log(11))


def test_agrees_with_scikit_learn():
    X, _ = blobs(60, 3)
    model = GaussianMixture().fit(X)
    log_likelihood, parameters = 60 * model.score(X), 3 + 6
    assert est.aic(log_likelihood, parameters) == pytest.approx(model.aic(X))
    assert est.bic(log_likelihood, parameters, 60) == pytest.approx(model.bic(X))


def test_nic_counts_parameters_by_a_trace():
    J, K = [[2, 1], [1, 3]], [[1, 0], [0, 4]]
    assert_exact(est.nic(-1, exact(J), J), est.aic(-1, 2))
    assert_exact(est.nic(-1, exact(J), K), 2 + 2 * F(3 + 8, 5))
    assert est.nic(-1, J, K) == pytest.approx(6.4)
    assert est.nic(0, 2, 3) == 3


def test_the_vc_bound():
    expected = 0.1 + math.sqrt((10 * (math.log(200) + 1) + math.log(40)) / 1000)
    assert est.vc_bound(0.1, 10, 1000, confidence=0.9) == pytest.approx(expected)
    assert (np.diff([est.vc_bound(0, h, 10) for h in range(100)]) >= 0).all()
    assert (np.diff([est.vc_bound(0, 30, n) for n in range(1, 100)]) < 0).all()


@pytest.mark.parametrize(("h", "growth"), [(0, 0), (6, 6), (7, 6), (12, 6)])
def test_the_vc_bound_at_the_ends_of_its_range(h, growth):
    """On 3 rows: at h = 2n the logarithm is 0, and beyond it the formula would turn down."""
    expected = math.sqrt((growth + math.log(16)) / 3)
    assert est.vc_bound(0, h, 3, confidence=F(3, 4)) == pytest.approx(expected, rel=1e-12)


def test_srm_affords_more_capacity_with_more_rows():
    errors, dimensions = [0.4, 0.1, 0.05], [1, 10, 100]
    assert [est.srm(errors, dimensions, n) for n in (20, 1000, 10**7)] == [0, 1, 2]


def test_nic_allows_the_asymmetry_of_finite_differences():
    J = 1e6 * np.array([[2, 1], [1 + 1e-8, 3]])
    assert est.nic(0, J, J) == pytest.approx(4)
