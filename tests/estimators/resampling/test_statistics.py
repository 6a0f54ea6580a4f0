from fractions import Fraction as F
from functools import partial

import numpy as np
import pytest
from scipy import stats

import estimators as est
from tests.estimators.helpers import X4, assert_exact, exact


@pytest.mark.parametrize(
    ("statistic", "expected"),
    [
        (est.mean, F(15, 4)),
        (est.plug_in_variance, F(115, 16)),  # 85/4 - (15/4)^2
        (est.sample_variance, F(115, 12)),
        (est.median, 3),
        (est.mode, 1),  # all tie, so the smallest
        (partial(est.trimmed_mean, proportion=F(1, 4)), 3),
    ],
)
def test_on_four_points(statistic, expected):
    assert_exact(statistic(exact(X4)), expected)
    assert statistic(X4) == pytest.approx(expected)


@pytest.mark.parametrize("shape", [(23,), (24,), (23, 3)])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (est.mean, np.mean),
        (est.plug_in_variance, np.var),
        (est.sample_variance, partial(np.var, ddof=1)),
        (est.median, np.median),
        (est.mode, lambda x, axis: stats.mode(x, axis).mode),
        (est.trimmed_mean, partial(stats.trim_mean, proportiontocut=0.1)),
    ],
)
def test_agrees_with_numpy_and_scipy_down_the_rows(ours, theirs, shape):
    data = np.random.default_rng(0).integers(12, size=shape) ** 2
    assert np.shape(ours(data)) == shape[1:]
    np.testing.assert_allclose(ours(data), theirs(data, axis=0), rtol=1e-14)


def test_a_variance_ignores_a_large_offset():
    assert est.plug_in_variance(1e15 + np.array(X4)) == 115 / 16


def test_the_number_trimmed_is_the_one_meant():
    # In floats 0.29 * 100 is 28.999..., which would let one outlier in.
    assert est.trimmed_mean([0] * 71 + [1000] * 29, 0.29) == 0
    assert est.trimmed_mean([0, 0, 1000], 1 / 3) == 0


@pytest.mark.parametrize(
    ("n", "proportion", "cut"), [(9, (), 0), (20, (), 2), (7, (0.49,), 3), (8, (0.5 - 1e-12,), 3)]
)
def test_the_number_trimmed_is_rounded_down_and_leaves_a_value(n, proportion, cut):
    data = exact(np.arange(n) ** 2)
    assert_exact(est.trimmed_mean(data, *proportion), data[cut : n - cut].mean())


def test_the_mode_of_labels():
    assert est.mode(["b", "a", "b"]) == "b"
