from fractions import Fraction as F

import pytest
from scipy import stats

import estimators as est
from tests.estimators.helpers import assert_exact


def test_the_bayes_error():
    assert_exact(est.bayes_error(F(3, 4)), F(1, 4))
    assert_exact(est.bayes_error([F(3, 4), F(1, 10)], weights=[2, 1]), F(1, 5))
    assert est.bayes_error([0.75, 0]) == 0.125


def test_the_boundary_error_counts_one_half_as_class_one():
    assert_exact(est.boundary_error([F(1, 2), F(2, 5), 1], F(1, 2)), F(1, 3))
    assert_exact(est.boundary_error([F(1, 2), F(2, 5), 1], F(1, 4)), F(2, 3))


def test_the_boundary_error_over_several_points():
    labels = [[1, 1], [0, 1], [1, 1], [1, 0]]  # wrong once at the first point, thrice at the second
    assert_exact(est.boundary_error(labels, [F(9, 10), 0], weights=[3, 1]), F(3, 8))


@pytest.mark.parametrize("mean", [0.1, 0.5, 0.6, 3])
def test_the_gaussian_boundary_error_is_the_far_tail(mean):
    g = stats.norm(mean, 0.2)
    for posterior, expected in [(0.9, g.cdf(0.5)), (0.5, g.cdf(0.5)), (0.2, g.sf(0.5))]:
        got = est.gaussian_boundary_error(mean, 0.2, posterior)
        assert got == pytest.approx(expected, rel=1e-10, abs=0)


def test_without_variance_the_side_decides():
    assert [est.gaussian_boundary_error(mean, 0, 0.9) for mean in (0.4, 0.5, 0.6)] == [1, 0, 0]


def test_the_bayes_rule_changes_sides_at_one_half():
    assert [est.gaussian_boundary_error(0.9, 0, F) for F in (0, 0.49, 0.5, 1)] == [1, 1, 0, 0]
    assert [est.boundary_error([0.9], F) for F in (0, 0.49, 0.5, 1)] == [1, 1, 0, 0]
