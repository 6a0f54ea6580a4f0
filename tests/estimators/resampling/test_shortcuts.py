"""Each fast path against the general one."""

from itertools import product

import numpy as np
import pytest

import estimators as est
from estimators.resampling.sample import Sample
from tests.estimators.helpers import assert_exact, exact, general

FAST = [est.mean, est.median, est.plug_in_variance, est.sample_variance, np.mean, np.median, np.var]
ON_FLOATS = [*FAST, np.std]

pytestmark = pytest.mark.filterwarnings("ignore:the jackknife is inconsistent")


def both_paths(method, data, statistic, **options):
    return (method(data, s, **options).replicates for s in (statistic, general(statistic)))


@pytest.mark.parametrize("statistic", ON_FLOATS)
def test_the_fast_path_is_taken(statistic, monkeypatch):
    monkeypatch.delattr(Sample, "evaluate")
    assert est.bootstrap(range(10), statistic, rng=0).interval()[0] > 0


@pytest.mark.parametrize("statistic", FAST)
def test_exactly_equal_on_every_pattern_of_ties(statistic):
    for data in [*product([0, 1, 5], repeat=3), *product([0, 1, 5], repeat=4), (5, 1, 1, 0, 1)]:
        assert_exact(*both_paths(est.jackknife, exact(data), statistic))
        assert_exact(*both_paths(est.bootstrap, exact(data), statistic, n_resamples=3, rng=0))


@pytest.mark.parametrize("statistic", ON_FLOATS)
@pytest.mark.parametrize("n", [255, 256, 1600, 1601])
def test_equal_up_to_rounding_on_floats(statistic, n):
    data = np.random.default_rng(n).exponential(size=n)
    np.testing.assert_allclose(*both_paths(est.jackknife, data, statistic), rtol=1e-13)
    drawn = both_paths(est.bootstrap, data, statistic, n_resamples=40, rng=0)
    np.testing.assert_allclose(*drawn, rtol=1e-13)


@pytest.mark.parametrize("statistic", ON_FLOATS)
@pytest.mark.parametrize("data", [[1, 2, 4, 1e20], [1e20, 1, 2, 4], [1, 2, 1e20, 2e20]])
def test_a_huge_outlier_leaves_no_trace_once_it_is_left_out(statistic, data):
    np.testing.assert_allclose(*both_paths(est.jackknife, data, statistic), rtol=1e-13)


def test_medians_far_from_the_middle():
    n = 2000
    indices = [np.arange(n) // 4, n - 1 - np.arange(n) // 4, np.repeat([n // 2, n - 1], n // 2)]
    indices.append(np.repeat([0, n // 2], n // 2))
    np.testing.assert_array_equal(*both_paths(est.bootstrap, range(n), np.median, indices=indices))


@pytest.mark.parametrize("n", [1500, 1501])
def test_medians_of_resamples_with_about_half_at_each_end(n):
    """Only the ranks near the middle are sorted, and here the median is just in or out of them."""
    data, half = np.arange(n) ** 2, n // 2
    drawn = [
        np.r_[[0] * low, half : half + near, [n - 1] * (n - low - near)]
        for low, near in product(range(half - 2, half + 3), range(5))
    ]
    found = est.bootstrap(data, est.median, indices=drawn).replicates
    np.testing.assert_array_equal(found, np.median(data[drawn], axis=1))


def test_numpys_statistics_keep_their_meaning_on_a_matrix():
    matrix = [[1, 2], [3, 4], [5, 9]]
    assert est.jackknife(matrix, np.mean).replicates.tolist() == [21 / 4, 17 / 4, 10 / 4]


@pytest.mark.parametrize("data", [[0.1] * 5, [0.1, 0.1, 0.1, 0.7], [3, 3, 3, 1e9]])
def test_a_standard_deviation_that_falls_to_zero(data):
    fast, plain = (est.jackknife(data, s) for s in (np.std, general(np.std)))
    np.testing.assert_allclose(fast.replicates, plain.replicates, rtol=1e-12, atol=1e-16)
    assert (fast.bias, fast.variance) == pytest.approx((plain.bias, plain.variance))


RUNS = [
    {"groups": np.arange(23) ** 2 % 7},
    {"groups": np.arange(23) // 2, "strata": np.arange(23) // 12},
    {"strata": np.arange(23) % 3},
    *({"block_size": 5, "blocks": kind} for kind in ("moving", "circular", "stationary")),
]


@pytest.mark.parametrize("scheme", RUNS, ids=str)
@pytest.mark.parametrize("statistic", [est.mean, est.median, est.sample_variance])
def test_every_scheme_is_exactly_the_general_path(scheme, statistic):
    data = exact(np.arange(23) ** 3 % 31)
    fast, plain = (
        est.bootstrap(data, s, n_resamples=9, rng=0, **scheme)
        for s in (statistic, general(statistic))
    )
    assert_exact(fast.replicates, plain.replicates)
    if statistic is not est.median:
        assert fast.acceleration == pytest.approx(plain.acceleration)


@pytest.mark.parametrize("scheme", RUNS, ids=str)
@pytest.mark.parametrize("first", [0.5, 1e20])
def test_an_outlier_leaves_no_trace_in_the_blocks_that_miss_it(scheme, first):
    data = np.append(first, np.arange(22) / 7)
    drawn = both_paths(est.bootstrap, data, np.mean, n_resamples=30, rng=0, **scheme)
    np.testing.assert_allclose(*drawn, rtol=1e-13)


def test_the_mean_of_blocks_or_groups_calls_no_statistic(monkeypatch):
    monkeypatch.delattr(Sample, "evaluate")
    for scheme in RUNS:
        assert est.bootstrap(range(23), np.mean, rng=0, **scheme).interval()[0] > 0
