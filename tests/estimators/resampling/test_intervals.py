"""Intervals under each scheme, one-sided ones, and the studentized interval."""

import math

import numpy as np
import pytest
from scipy import stats

import estimators as est
from tests.estimators.helpers import X4, all_resamples, exact, general, resamples_of

RNG = np.random.default_rng(0)
SKEWED, OTHER = RNG.exponential(size=24), RNG.exponential(size=24)
METHODS = ["normal", "basic", "percentile", "bca", "studentized"]
DRAWS = {"n_resamples": 99, "rng": 1}


def error_of_mean(x):
    return x.std(ddof=1) / len(x) ** 0.5


def ratio(x, y, axis):
    return x.mean(axis=axis) / y.mean(axis=axis)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("mean", [np.mean, general(np.mean)])
def test_copies_of_a_row_in_one_group_add_no_information(method, mean):
    groups = np.tile(np.arange(24), 3)
    clustered = est.bootstrap(SKEWED[groups], mean, groups=groups, **DRAWS)
    plain = est.bootstrap(SKEWED, mean, **DRAWS)
    assert clustered.interval(0.8, method) == pytest.approx(plain.interval(0.8, method))


def test_the_acceleration_of_blocks_leaves_out_a_block_at_a_time():
    result = est.bootstrap(SKEWED, np.mean, block_size=4, **DRAWS)
    means = SKEWED.reshape(6, 4).mean(axis=1)
    assert result.acceleration == pytest.approx(stats.skew(means) / 6 / 6**0.5)


@pytest.mark.parametrize("method", ["basic", "percentile", "bca"])
@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
def test_paired_samples_agree_with_scipy_seed_for_seed(method, alternative):
    options = {"method": method, "alternative": alternative}
    theirs = stats.bootstrap((SKEWED, OTHER), ratio, paired=True, **options, **DRAWS)
    ours = est.bootstrap((SKEWED, OTHER), ratio, paired=True, **DRAWS).interval(**options)
    assert ours == pytest.approx(tuple(map(float, theirs.confidence_interval)))


def test_independent_samples_get_scipys_bca_from_the_same_replicates():
    data = SKEWED, OTHER[:9]
    ours = est.bootstrap(data, ratio, paired=False, **DRAWS)
    earlier = stats.bootstrap(data, ratio, n_resamples=9)
    earlier.bootstrap_distribution = ours.replicates
    theirs = stats.bootstrap(data, ratio, n_resamples=0, bootstrap_result=earlier)
    assert ours.interval() == pytest.approx(theirs.confidence_interval)


@pytest.mark.parametrize("order", [np.arange(24), np.arange(24) * 5 % 24])
def test_strata_have_the_acceleration_of_independent_samples(order):
    apart = est.bootstrap((SKEWED[:7], SKEWED[7:]), ratio, paired=False, **DRAWS)
    table = np.column_stack([SKEWED, np.arange(24) < 7])[order]

    def within(rows):
        return ratio(rows[rows[:, 1] == 1, 0], rows[rows[:, 1] == 0, 0], 0)

    together = est.bootstrap(table, within, strata=table[:, 1], **DRAWS)
    assert together.acceleration == pytest.approx(apart.acceleration)


@pytest.mark.parametrize("standard_error", [None, error_of_mean])
def test_the_studentized_interval_of_the_mean(standard_error):
    drawn = SKEWED[resamples_of(24, **DRAWS)]
    t = (drawn.mean(axis=1) - SKEWED.mean()) / np.apply_along_axis(error_of_mean, 1, drawn)
    expected = SKEWED.mean() - np.quantile(t, [0.95, 0.05]) * error_of_mean(SKEWED)
    result = est.bootstrap(SKEWED, np.mean, **DRAWS)
    for _ in range(2):
        got = result.interval(0.9, "studentized", standard_error=standard_error)
        assert got == pytest.approx(expected)


def test_the_studentized_interval_of_independent_samples_uses_welchs_error():
    def welch(x, y):
        return math.hypot(error_of_mean(x), error_of_mean(y))

    data = SKEWED[:8], OTHER[:5]
    result = est.bootstrap(data, lambda x, y: x.mean() - y.mean(), paired=False, **DRAWS)
    expected = result.interval(0.8, "studentized", standard_error=welch)
    assert result.interval(0.8, "studentized") == pytest.approx(expected)


def test_a_studentized_vector_is_treated_by_component():
    both = est.bootstrap(np.column_stack([SKEWED, OTHER])[:8], est.mean, **DRAWS)
    each = [est.bootstrap(x[:8], est.mean, **DRAWS) for x in (SKEWED, OTHER)]
    expected = np.transpose([result.interval(0.8, "studentized") for result in each])
    np.testing.assert_allclose(both.interval(0.8, "studentized"), expected)


def test_resamples_without_spread_stop_only_the_levels_that_they_reach():
    result = est.bootstrap(exact(X4), est.mean, indices=all_resamples(4))
    low, high = result.interval(0.9, "studentized")
    assert -math.inf < low < 3.75 < high < math.inf
    with pytest.raises(ValueError, match="got 0 on 4 of the 256 resamples"):
        result.interval(0.99, "studentized")
    with pytest.raises(ValueError, match="got 0 on the data"):
        est.bootstrap([0, 1, 1, 1, 2], np.median, **DRAWS).interval(0.1, "studentized")
    assert est.bootstrap([2] * 4, np.mean, **DRAWS).interval(0.9, "studentized") == (2, 2)


@pytest.mark.parametrize("method", METHODS)
def test_a_one_sided_interval_has_one_end_of_the_two_sided_one(method):
    result = est.bootstrap(SKEWED, np.mean, **DRAWS)
    low, high = result.interval(0.8, method)
    assert result.interval(0.9, method, alternative="less") == (-math.inf, high)
    assert result.interval(0.9, method, alternative="greater") == (low, math.inf)


def test_a_standard_error_is_checked():
    result = est.bootstrap(SKEWED, np.mean, **DRAWS)
    with pytest.raises(ValueError, match="method must be 'studentized' for standard_error"):
        result.interval(standard_error=error_of_mean)
    with pytest.raises(ValueError, match="standard_error must be at least 0"):
        result.interval(method="studentized", standard_error=lambda x: -1)


SERIES = np.random.default_rng(0).normal(size=120).cumsum()
SCHEMES = {
    "groups": {"groups": np.arange(120) // 2},
    "strata": {"strata": np.median(SERIES) < SERIES},
    "block_size": {"block_size": 10},
}


@pytest.mark.parametrize("name", SCHEMES)
@pytest.mark.parametrize("method", ["bca", "studentized"])
def test_indices_that_were_not_drawn_row_by_row_need_their_scheme(name, method):
    draws = {"n_resamples": 400, "rng": 0, **SCHEMES[name]}
    indices = resamples_of(120, **draws)
    with pytest.raises(ValueError, match=f"must be drawn row by row.*{name}"):
        est.bootstrap(SERIES, np.mean, indices=indices).interval(method=method)
    if method == "bca":
        told = est.bootstrap(SERIES, np.mean, indices=indices, **SCHEMES[name])
        assert told.interval() == pytest.approx(est.bootstrap(SERIES, np.mean, **draws).interval())


@pytest.mark.parametrize("count", [10, 30, 500])
@pytest.mark.parametrize("n", [4, 24, 3000])
def test_indices_drawn_row_by_row_are_accepted(count, n):
    for seed in range(5):
        data = np.random.default_rng(seed).lognormal(sigma=2, size=n)
        indices = np.random.default_rng(seed).integers(n, size=(count, n))
        result = est.bootstrap(data, np.mean, indices=indices)
        assert result.acceleration == pytest.approx(stats.skew(data) / 6 / n**0.5)


def test_the_acceleration_does_not_depend_on_how_the_strata_are_labelled():
    strata = np.array([1, 1, 0, 1, 0, 0, 2, 2])
    accelerations = [
        est.bootstrap(SKEWED[:8], general(np.std), strata=labels, **DRAWS).acceleration
        for labels in (strata, 2 - strata, (strata + 1) % 3)
    ]
    assert accelerations == pytest.approx([accelerations[0]] * 3)
