import warnings
from fractions import Fraction as F

import numpy as np
import pytest
from scipy import stats

import estimators as est
from estimators.resampling.intervals import bca_level
from tests.estimators.helpers import X4, all_resamples, assert_exact, exact, general

SKEWED = np.random.default_rng(0).exponential(size=31)
THREE = [[0, 0, 1, 3], [3, 3, 2, 2], [0, 1, 0, 1]]  # on X4, means of 3, 6 and 3/2


def test_three_resamples_of_four_points():
    result = est.bootstrap(exact(X4), est.mean, indices=THREE)
    assert_exact(result.replicates, [3, 6, F(3, 2)])
    assert_exact([result.replicate_mean, result.bias, result.corrected], [F(7, 2), F(-1, 4), 4])
    assert_exact(result.variance, F(7, 2))  # (1/4 + 25/4 + 4)/3
    assert_exact(est.bootstrap(exact(X4), est.mean, indices=THREE, ddof=1).variance, F(21, 4))
    assert_exact(result.interval(0.5, "percentile"), [F(9, 4), F(9, 2)])
    assert_exact(result.interval(F(1, 2), "basic"), [3, F(21, 4)])
    margin = 1.959963984540054 * 3.5**0.5
    assert result.interval(method="normal") == pytest.approx((3.75 - margin, 3.75 + margin))


@pytest.mark.parametrize("n", [5, 4097, 40_001])
@pytest.mark.parametrize("statistic", [np.mean, np.sum])
def test_the_draws_are_those_of_one_call_to_the_generator(n, statistic):
    drawn = np.random.default_rng(3).integers(n, size=(37, n))
    result = est.bootstrap(np.arange(n), statistic, n_resamples=37, rng=3)
    assert result.replicates.tolist() == statistic(drawn, axis=1).tolist()


def test_a_generator_is_advanced():
    rng = np.random.default_rng(0)
    first, second = (est.bootstrap(SKEWED, np.mean, rng=rng).variance for _ in range(2))
    assert first == est.bootstrap(SKEWED, np.mean, rng=0).variance != second


@pytest.mark.parametrize("method", ["basic", "percentile", "bca"])
@pytest.mark.parametrize("statistic", [np.mean, np.median, np.var, np.std])
def test_agrees_with_scipy_seed_for_seed(method, statistic):
    options = {"n_resamples": 300, "rng": 5}
    theirs = stats.bootstrap((SKEWED,), statistic, method=method, confidence_level=0.9, **options)
    with warnings.catch_warnings(action="error"):
        ours = est.bootstrap(SKEWED, statistic, ddof=1, **options)
        assert ours.interval(0.9, method) == pytest.approx(theirs.confidence_interval, rel=1e-10)
    assert ours.standard_error == pytest.approx(theirs.standard_error, rel=1e-12)


def test_integer_sums_get_the_interval_of_floats():
    data = 2 ** np.arange(6)
    expected = stats.bootstrap((data * 1.0,), np.sum, n_resamples=2000, rng=0).confidence_interval
    assert est.bootstrap(data, np.sum, rng=0).interval() == pytest.approx(expected)


def test_a_tie_that_rounding_broke_is_still_a_tie():
    tenths = [1, 2, 3, 4, 7]
    in_floats = est.bootstrap(np.array(tenths) / 10, np.mean, rng=0).interval()
    in_fractions = est.bootstrap(exact(tenths) / 10, np.mean, rng=0).interval()
    assert in_floats == pytest.approx(in_fractions, rel=1e-12)


@pytest.mark.parametrize("method", ["normal", "basic", "percentile", "bca"])
def test_a_vector_statistic_gets_an_interval_per_component(method):
    def interval(statistic):
        return est.bootstrap(SKEWED, statistic, n_resamples=100, rng=0).interval(method=method)

    expected = np.transpose([interval(np.mean), interval(np.std)])
    np.testing.assert_allclose(interval(lambda x: [x.mean(), x.std()]), expected, rtol=1e-12)


@pytest.mark.parametrize("scale", [1, 1e-120, 1e120])
def test_the_acceleration_of_the_mean_is_a_sixth_of_its_skewness(scale):
    result = est.bootstrap(scale * SKEWED, np.mean, n_resamples=2)
    assert result.acceleration == pytest.approx(stats.skew(SKEWED) / 6 / 31**0.5)


@pytest.mark.parametrize("median", [np.median, general(np.median)])
def test_bca_without_an_acceleration_warns_and_uses_zero(median):
    result = est.bootstrap([0, 1, 1, 1, 2], median, indices=all_resamples(5))
    with pytest.warns(est.EstimatorWarning, match="acceleration"):
        # The replicates are symmetric, so BCa is then the percentile interval.
        assert result.interval() == result.interval(method="percentile") == (0, 2)
    assert result.acceleration == 0


def test_constant_data_has_a_point_interval():
    with pytest.warns(est.EstimatorWarning, match="acceleration"):
        assert est.bootstrap([0.1] * 7, np.mean).interval() == pytest.approx((0.1, 0.1))


def test_bca_levels_keep_their_side_past_the_pole():
    assert [bca_level(7, 0, 1 / 6), bca_level(-7, 0, -1 / 6)] == [1, 0]
