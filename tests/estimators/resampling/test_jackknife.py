from fractions import Fraction as F

import numpy as np
import pytest

import estimators as est
from tests.estimators.helpers import X4, assert_exact, exact, general


@pytest.mark.parametrize("mean", [est.mean, np.mean, general(est.mean)])
def test_the_mean_of_four_points(mean):
    result = est.jackknife(exact(X4), mean)
    assert_exact(result.replicates, [F(14, 3), F(13, 3), F(11, 3), F(7, 3)])
    assert_exact([result.observed, result.replicate_mean, result.corrected], [F(15, 4)] * 3)
    assert_exact([result.bias, result.variance], [0, F(115, 48)])
    assert result.standard_error == pytest.approx((115 / 48) ** 0.5)


@pytest.mark.parametrize("variance", [est.plug_in_variance, general(est.plug_in_variance)])
def test_the_plug_in_variance_is_corrected_to_the_unbiased_one(variance):
    result = est.jackknife(exact(X4), variance)
    assert_exact([result.bias, result.corrected], [F(115, 16) - F(115, 12), F(115, 12)])
    assert_exact(result.replicate_mean, result.replicates.sum() / 4)


def test_two_rows_are_enough():
    assert_exact(est.jackknife(exact([0, 1]), est.mean).variance, F(1, 4))


def test_a_large_offset_costs_no_digits_of_the_variance():
    data = 1e9 + np.array(X4)
    assert est.jackknife(data, np.mean).variance == pytest.approx(115 / 48, rel=1e-15)
    # The replicates of any other function are themselves rounded to about 1e-7.
    assert est.jackknife(data, general(np.mean)).variance == pytest.approx(115 / 48, rel=1e-6)


def test_an_integer_statistic_is_not_truncated():
    # Replicates 8, 8, 8, 4, of mean 7.
    result = est.jackknife(X4, max)
    assert (result.bias, result.variance) == (-3, 9)
    assert_exact(est.jackknife(exact(X4), lambda x: int((x > 1).sum())).bias, F(-9, 4))


def test_a_vector_statistic_is_treated_by_component():
    both = est.jackknife(exact(X4), lambda x: (est.mean(x), max(x)))
    assert both.replicates.shape == (4, 2)
    assert_exact(both.variance, [F(115, 48), 9])


def test_groups_are_left_out_in_the_order_of_their_labels():
    result = est.jackknife(exact([1, 2, 4, 8, 16, 32]), est.mean, groups=list("cabcab"))
    assert_exact(result.replicates, [F(45, 4), F(27, 4), F(54, 4)])
    # Group means 9, 18 and 9/2: their sample variance over 3.
    assert_exact([result.variance, result.bias], [F(63, 4), 0])


def test_a_group_per_row_is_the_plain_jackknife():
    grouped = est.jackknife(exact(X4), est.plug_in_variance, groups=range(4))
    plain = est.jackknife(exact(X4), est.plug_in_variance)
    assert_exact([grouped.bias, grouped.variance], [plain.bias, plain.variance])


@pytest.mark.parametrize("statistic", [est.median, np.median, est.mode])
def test_a_rough_statistic_warns_at_the_callers_line(statistic):
    with pytest.warns(est.EstimatorWarning, match="inconsistent") as caught:
        est.jackknife(X4, statistic)
    assert [warning.filename for warning in caught] == [__file__]
