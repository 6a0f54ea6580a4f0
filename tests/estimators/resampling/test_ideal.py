from fractions import Fraction as F

import numpy as np
import pytest

import estimators as est
from tests.estimators.helpers import X4, all_resamples, assert_exact, exact


@pytest.mark.parametrize(
    "statistic",
    [
        est.mean,
        est.median,
        est.plug_in_variance,
        lambda x: (min(x), max(x)),
        # These depend on the order of the rows.
        lambda x: x[0],
        lambda x: abs(np.diff(x)).sum(),
    ],
)
def test_it_is_the_bootstrap_on_every_resample(statistic):
    listed = est.bootstrap(exact(X4), statistic, indices=all_resamples(4))
    ideal, in_floats = (est.ideal_bootstrap(data, statistic) for data in (exact(X4), X4))
    for name in ("observed", "replicate_mean", "bias", "corrected", "variance"):
        assert_exact(getattr(ideal, name), getattr(listed, name))
        assert getattr(in_floats, name) == pytest.approx(np.float64(getattr(listed, name)))


def test_known_values():
    assert_exact(est.ideal_bootstrap(exact([0, 1]), est.mean).variance, F(1, 8))
    assert_exact(est.ideal_bootstrap(exact(X4), est.plug_in_variance).bias, F(-115, 64))
    assert_exact(est.ideal_bootstrap(exact([5]), est.mean).variance, 0)


def test_rounding_is_not_taken_for_dependence_on_order():
    data = 1e6 + np.random.default_rng(0).normal(size=8)
    assert est.ideal_bootstrap(data, np.mean).variance == pytest.approx(data.var() / 8)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_nor_is_the_rounding_of_a_sum_of_tenths(offset):
    assert est.ideal_bootstrap(offset + np.arange(8) / 10, np.sum).bias == pytest.approx(
        0, abs=1e-5
    )


def test_an_offset_does_not_hide_dependence_on_order():
    assert est.ideal_bootstrap(1e12 + np.array(X4), lambda x: x[0]).variance == 115 / 16


def test_small_units_do_not_hide_dependence_on_order():
    result = est.ideal_bootstrap(1e-20 * np.array(X4), lambda x: x[0])
    assert result.variance * 1e40 == pytest.approx(115 / 16)


def test_a_statistic_that_sees_only_a_falling_order():
    result = est.ideal_bootstrap(exact(X4), lambda x: int((np.diff(x) < 0).all()))
    assert_exact(result.replicate_mean, F(1, 256))


def test_a_statistic_that_is_always_0_does_not_depend_on_order():
    assert est.ideal_bootstrap(range(8), lambda x: 0.0).variance == 0
