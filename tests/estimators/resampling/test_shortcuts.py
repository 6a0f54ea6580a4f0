"""Each fast path against the general one."""

from itertools import product

import numpy as np
import pytest

import estimators as est
from estimators.resampling.sample import Sample
from tests.estimators.helpers import assert_exact, exact, general

FAST = [est.mean, est.median, est.plug_in_variance, est.sample_variance, np.mean, np.median, np.var]

pytestmark = pytest.mark.filterwarnings("ignore:the jackknife is inconsistent")


def both_paths(method, data, statistic, **options):
    return (method(data, s, **options).replicates for s in (statistic, general(statistic)))


@pytest.mark.parametrize("statistic", FAST)
def test_the_fast_path_is_taken(statistic, monkeypatch):
    monkeypatch.delattr(Sample, "evaluate")
    assert est.bootstrap(range(10), statistic, rng=0).interval()[0] > 0


@pytest.mark.parametrize("statistic", FAST)
def test_exactly_equal_on_every_pattern_of_ties(statistic):
    for data in [*product([0, 1, 5], repeat=3), *product([0, 1, 5], repeat=4), (5, 1, 1, 0, 1)]:
        assert_exact(*both_paths(est.jackknife, exact(data), statistic))
        assert_exact(*both_paths(est.bootstrap, exact(data), statistic, n_resamples=3, rng=0))


@pytest.mark.parametrize("statistic", FAST)
@pytest.mark.parametrize("n", [255, 256, 1600, 1601])
def test_equal_up_to_rounding_on_floats(statistic, n):
    data = np.random.default_rng(n).exponential(size=n)
    np.testing.assert_allclose(*both_paths(est.jackknife, data, statistic), rtol=1e-13)
    drawn = both_paths(est.bootstrap, data, statistic, n_resamples=40, rng=0)
    np.testing.assert_allclose(*drawn, rtol=1e-13)


@pytest.mark.parametrize("statistic", FAST)
@pytest.mark.parametrize("data", [[1, 2, 4, 1e20], [1e20, 1, 2, 4], [1, 2, 1e20, 2e20]])
def test_a_huge_outlier_leaves_no_trace_once_it_is_left_out(statistic, data):
    np.testing.assert_allclose(*both_paths(est.jackknife, data, statistic), rtol=1e-13)


def test_medians_far_from_the_middle():
    n = 2000
    indices = [np.arange(n) // 4, n - 1 - np.arange(n) // 4, np.repeat([n // 2, n - 1], n // 2)]
    np.testing.assert_array_equal(*both_paths(est.bootstrap, range(n), np.median, indices=indices))


def test_numpys_statistics_keep_their_meaning_on_a_matrix():
    matrix = [[1, 2], [3, 4], [5, 9]]
    assert est.jackknife(matrix, np.mean).replicates.tolist() == [21 / 4, 17 / 4, 10 / 4]
