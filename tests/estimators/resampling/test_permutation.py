from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import estimators as est
from tests.estimators.helpers import X4, assert_exact, exact

X, Y, Z = np.random.default_rng(0).normal(size=(3, 30))


def difference(x, y):
    return est.mean(x) - est.mean(y)


def last_two(*samples, axis=-1):
    return samples[-1].mean(axis=axis) - 2 * samples[len(samples) - 2].std(axis=axis)


@pytest.mark.parametrize(
    ("alternative", "p_value"), [("less", F(1, 5)), ("greater", F(9, 10)), ("two-sided", F(2, 5))]
)
def test_two_rows_against_three(alternative, p_value):
    # Of the 10 pairs from 1, 2, 4, 8, 16, only (1, 2) has a smaller sum than (1, 4).
    result = est.permutation_test((exact([1, 4]), [2, 8, 16]), difference, alternative=alternative)
    assert_exact([result.observed, result.p_value], [F(5, 2) - F(26, 3), p_value])
    assert result.exact
    assert len(set(result.replicates)) == len(result.replicates) == 10


@pytest.mark.parametrize("alternative", ["less", "greater", "two-sided"])
@pytest.mark.parametrize(
    ("data", "paired", "is_exact"),
    [
        ((X[:3], Y[:5]), False, True),
        ((X[:2], Y[:3], Z[:2]), False, True),
        ((X[:6], Y[:6]), True, True),
        ((X[:3], Y[:3], Z[:3]), True, True),
        ((X[:6],), True, True),
        ((X, Y[:20]), False, False),
        ((X, Y[:5], Z[:9]), False, False),
        ((X, Y), True, False),
        ((X,), True, False),
    ],
)
def test_agrees_with_scipy_seed_for_seed(data, paired, is_exact, alternative):
    options = {"n_resamples": 300, "alternative": alternative, "rng": 3}
    kind = "samples" if paired else "independent"
    theirs = stats.permutation_test(data, last_two, permutation_type=kind, **options)
    for statistic in last_two, lambda *samples: last_two(*samples):
        ours = est.permutation_test(data, statistic, paired=paired, **options)
        assert (ours.p_value, ours.exact) == (pytest.approx(theirs.pvalue), is_exact)
        assert np.sort(ours.replicates) == pytest.approx(np.sort(theirs.null_distribution))


@pytest.mark.parametrize(("paired", "count"), [(False, 70), (True, 16)])
def test_it_enumerates_exactly_when_that_is_no_more_work(paired, count):
    def run(n_resamples):
        data = exact(X4), exact(X4) + 100
        options = {"n_resamples": n_resamples, "paired": paired, "rng": 2, "alternative": "less"}
        return est.permutation_test(data, difference, **options)

    assert run(count).exact
    assert_exact(run(count).p_value, F(1, count))
    sampled = run(count - 1)
    assert not sampled.exact
    assert_exact(sampled.p_value, F(1 + sum(sampled.replicates == -100), count))


def test_equal_samples_have_a_p_value_of_1():
    assert est.permutation_test(([0.1] * 3, [0.1] * 4), difference).p_value == 1
    assert est.permutation_test((X4, X4), difference).p_value == 1


@pytest.mark.parametrize("alternative", ["less", "greater"])
@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1, 2, 3, 6], [0, 3, 4, 5]),  # the observed difference is 0, up to rounding
        (10**7 + np.array([1, 2, 3, 7]), 10**7 + np.array([0, 3, 4, 5, 1])),
        ([10**11, 40, 50], [10, 20, 30]),  # small differences are no ties beside a huge one
    ],
)
def test_floats_tie_just_where_fractions_do(x, y, alternative):
    def p_value(convert):
        data = convert(x) / 10, convert(y) / 10
        return est.permutation_test(data, difference, alternative=alternative).p_value

    assert p_value(np.array) == float(p_value(exact))


def test_frames_and_vectors():
    first, second = pd.DataFrame({"x": X[:3], "y": Y[:3]}), pd.DataFrame({"x": Z[:3], "y": X[3:6]})
    both = est.permutation_test((first, second), lambda a, b: a.mean() - b.mean())
    each = [est.permutation_test((first[c], second[c]), difference).p_value for c in "xy"]
    assert both.p_value.tolist() == each


def test_text_and_numbers_can_be_dealt():
    result = est.permutation_test((["a", "a"], [1, 1]), lambda x, y: list(x).count(1))
    assert result.p_value == 1 / 3


def test_an_axis_that_means_something_else_is_not_used():
    def overall(x, y, axis=None):
        return x.mean() - y.mean()

    data = X[:4], Y[:4]
    expected = est.permutation_test(data, difference).replicates
    assert est.permutation_test(data, overall).replicates == pytest.approx(expected)


def test_a_statistic_with_an_axis_gets_many_arrangements_at_once():
    shapes = []

    def statistic(x, y, axis):
        shapes.append(x.shape)
        return x.mean(axis=axis) - y.mean(axis=axis)

    est.permutation_test((X[:4], Y[:4]), statistic)
    assert shapes[-1] == (70, 4)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ((X4,), {}, "at least 2 samples, or be differences"),
        (np.ones((2, 4)), {}, "a tuple of samples"),
        ((X4, []), {}, r"data\[1\] must have at least 1 row"),
        ((X4, X4[:3]), {"paired": True}, "equally long"),
        ((X4, np.ones((4, 2))), {}, "alike in their columns"),
        ((X4, [1, np.nan]), {}, r"data\[1\] must be finite"),
        ((list("ab"),), {"paired": True}, "whose signs are flipped, must hold numbers"),
        ((X4, X4), {"alternative": "both"}, "alternative must be"),
        ((X4, X4), {"n_resamples": 0}, "n_resamples must be"),
    ],
)
def test_refusal(data, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        est.permutation_test(data, difference, **options)


def test_samples_longer_than_a_batch():
    data = np.arange(20_000), 20_000 + np.arange(20_000)
    assert (
        est.permutation_test(data, difference, n_resamples=3, alternative="less").p_value == 1 / 4
    )


def test_a_required_axis_runs_down_the_rows():
    data = np.column_stack([X, Y])[:3], np.column_stack([Y, Z])[:3]
    result = est.permutation_test(data, lambda x, y, axis: x.mean(axis) - y.mean(axis))
    assert result.observed == pytest.approx(difference(*data))
