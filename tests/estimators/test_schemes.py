"""What each scheme draws."""

from collections import Counter
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import estimators as est
from estimators.draws import Resamples
from estimators.schemes import Rows
from tests.estimators.helpers import X4, assert_exact, exact, resamples_of

GROUPS = list("cabcabc")
MEMBERS = {"a": [1, 4], "b": [2, 5], "c": [0, 3, 6]}


def is_uniform(values, support):
    counts = Counter(values)
    return set(counts) == set(support) and stats.chisquare(list(counts.values())).pvalue > 1e-3


@pytest.mark.parametrize("n", [2, 3, 10_000, 10**6, 10**7, 10**8, 3 * 2**29, 2**31 + 1])
@pytest.mark.parametrize("bits", [np.random.PCG64, np.random.MT19937])
def test_rows_are_numpys_integers_and_leave_the_generator_as_numpy_does(n, bits):
    ours, numpys = (np.random.Generator(bits(1)) for _ in range(2))
    for size in (5001, 4096, 3, 4100, 4097):
        assert (Rows(n, size).draw(ours, 1) == numpys.integers(n, size=(1, size))).all()
    assert ours.random() == numpys.random()


def test_whole_groups_are_drawn_as_rows_would_be():
    drawn = np.random.default_rng(4).choice(sorted(MEMBERS), size=(30, 3))
    expected = [[row for group in groups for row in MEMBERS[group]] for groups in drawn]
    assert resamples_of(7, groups=GROUPS, n_resamples=30, rng=4) == expected


def test_a_group_drawn_twice_counts_twice():
    indices = [[0, 1, 0, 1], [2, 3, 0, 1], [2, 3, 2, 3]]
    result = est.bootstrap(exact(X4), sum, groups=[0, 0, 1, 1], indices=indices)
    assert_exact(result.replicates, [6, 15, 24])
    assert_exact(est.bootstrap(exact(X4), est.mean, groups=[0, 0, 1, 1], indices=indices).bias, 0)


def test_given_resamples_of_unequal_groups_may_differ_in_length():
    result = est.bootstrap(exact(X4), est.mean, groups=[0, 0, 0, 1], indices=[[3, 3], [0, 1, 2, 3]])
    assert_exact(result.replicates, [8, F(15, 4)])


def test_each_row_is_replaced_from_its_own_stratum():
    drawn = np.array(resamples_of(7, strata=GROUPS, n_resamples=600, rng=0))
    for row, stratum in enumerate(GROUPS):
        assert is_uniform(drawn[:, row].tolist(), MEMBERS[stratum])
    assert is_uniform(map(tuple, drawn[:, [1, 4]].tolist()), [(1, 1), (1, 4), (4, 1), (4, 4)])


def test_each_stratum_keeps_its_number_of_groups():
    groups, strata = np.arange(10) // 2, [0, 0, 1, 1, 0, 0, 1, 1, 1, 1]
    drawn = np.array(resamples_of(10, groups=groups, strata=strata, n_resamples=200, rng=0))
    assert (drawn[:, 1::2] == drawn[:, ::2] + 1).all()
    assert (np.take(strata, drawn) == strata).all()
    assert is_uniform(drawn[:, 2].tolist(), [2, 6, 8])


def test_a_stratum_of_one_row_warns_and_adds_nothing():
    with pytest.warns(est.EstimatorWarning, match="1 of the 2 strata have a single row"):
        alone = est.bootstrap([*X4, 100], np.sum, strata=[0, 0, 0, 0, 1], rng=0)
    assert alone.acceleration == pytest.approx(est.bootstrap(X4, np.sum).acceleration)


@pytest.mark.parametrize(("blocks", "starts"), [("moving", 6), ("circular", 8)])
def test_blocks_start_anywhere_they_may_and_the_last_is_cut(blocks, starts):
    drawn = np.array(resamples_of(8, block_size=3, blocks=blocks, n_resamples=400, rng=0))
    first = drawn[:, [0, 0, 0, 3, 3, 3, 6, 6]]
    assert (drawn == (first + np.arange(8) % 3) % 8).all()
    assert all(is_uniform(drawn[:, place].tolist(), range(starts)) for place in (0, 3, 6))


@pytest.mark.parametrize("size", [1, 1.5, F(7)])
def test_a_stationary_block_ends_at_each_row_with_the_same_chance(size):
    n, count = 20, 2000
    options = {"block_size": size, "blocks": "stationary", "n_resamples": count, "rng": 0}
    drawn = np.array(resamples_of(n, **options))
    jumps = (np.diff(drawn) % n != 1).sum(axis=0)
    # A new block may happen to start where the last would have gone on.
    low, high = stats.binom.interval(1 - 1e-4, count, (1 - 1 / n) / float(size))
    assert low <= jumps.min() <= jumps.max() <= high
    assert all(is_uniform(drawn[:, place].tolist(), range(n)) for place in (0, n - 1))


def test_blocks_of_one_row_are_the_plain_bootstrap():
    assert resamples_of(5, block_size=1, rng=2) == resamples_of(5, rng=2)


def test_paired_samples_are_the_columns_of_one_table():
    x, y = exact(X4), exact([3, 1, 4, 1])
    for method, options in [(est.bootstrap, {"n_resamples": 20, "rng": 0}), (est.jackknife, {})]:
        apart = method((x, pd.Series(y, index=[7, 5, 3, 1])), np.dot, paired=True, **options)
        table = method(np.column_stack([x, y]), lambda rows: np.dot(*rows.T), **options)
        assert_exact(apart.replicates, table.replicates)


def test_independent_samples_are_drawn_each_by_its_own_scheme():
    seen = []
    data, groups = (np.arange(2), np.arange(4)), (None, [0, 0, 1, 1])

    def record(x, y):
        seen.append((*x.tolist(), *y.tolist()))
        return 0

    est.bootstrap(data, record, paired=False, groups=groups, n_resamples=400, rng=0)
    pairs = [(0, 0), (0, 1), (1, 0), (1, 1)]
    every = [(*x, 2 * g, 2 * g + 1, 2 * h, 2 * h + 1) for x in pairs for g, h in pairs]
    assert is_uniform(seen[1:], every)


def test_the_jackknife_of_a_difference_of_means_is_welchs_variance():
    x, y = exact(X4), exact([3, 1, 5])
    result = est.jackknife((x, y), lambda x, y: est.mean(x) - est.mean(y), paired=False)
    assert_exact([result.variance, result.bias], [F(115, 48) + F(4, 3), 0])
    assert_exact(result.replicates[3:], [F(7, 3) - 3, F(3, 4), F(-1, 4), F(7, 4)])


def test_the_jackknife_corrects_each_independent_sample():
    def spreads(x, y):
        return est.plug_in_variance(x) + est.plug_in_variance(y) + max(y)

    result = est.jackknife((exact(X4), exact([3, 1, 5])), spreads, paired=False)
    assert_exact(result.corrected, F(115, 12) + 4 + 5 + F(4, 3))
    assert_exact(result.replicate_mean, result.replicates.sum() / 7)


def test_a_block_jackknife_leaves_out_consecutive_rows():
    result = est.jackknife(exact([1, 2, 4, 8, 16]), sum, block_size=2)
    assert_exact(result.replicates, [28, 19, 15])


def test_labels_are_taken_by_position():
    labels = pd.Series(GROUPS, index=range(7, 0, -1), dtype="category")
    for option in ("groups", "strata"):
        got, expected = (resamples_of(7, rng=0, **{option: each}) for each in (labels, GROUPS))
        assert got == expected


REFUSALS = {
    "groups must have one value per row of data .4., got 3": {"groups": [0, 0, 1]},
    "groups must have at least 2 different labels": {"groups": [1] * 4},
    "groups must be finite and not missing": {"groups": [0, 0, 1, None]},
    "the group of row 0 in several": {"groups": [0, 0, 1, 1], "strata": [0, 1, 0, 0]},
    "every resample would be the data itself": {"strata": range(4)},
    "block_size must be less than the number of rows .4., got 4": {"block_size": 4},
    "block_size must be an integer of at least 1, got 1.5": {"block_size": 1.5},
    "block_size must be at least 1, got 0.5": {"block_size": 0.5, "blocks": "stationary"},
    "block_size must be given for blocks='circular'": {"blocks": "circular"},
    "must not be given with groups or strata": {"block_size": 2, "strata": [0, 0, 1, 1]},
    "blocks must be 'moving', 'circular' or 'stationary'": {"block_size": 2, "blocks": "fixed"},
    "resample 0 of indices must be whole groups": {"groups": [0, 0, 1, 1], "indices": [[0, 2, 3]]},
    "data.0. must be a list, a dense array": {"paired": True},
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusal(message):
    with pytest.raises((ValueError, TypeError), match=message):
        est.bootstrap(X4, np.mean, **REFUSALS[message])


def test_refusals_of_several_samples():
    with pytest.raises(ValueError, match=r"equally long, got \[4, 3\]"):
        est.bootstrap((X4, X4[:3]), np.dot, paired=True)
    with pytest.raises(ValueError, match="groups must be a tuple of 2 with paired=False"):
        est.jackknife((X4, X4), np.dot, paired=False, groups=[0, 0, 1, 1])
    with pytest.raises(ValueError, match="indices must be None with paired=False"):
        est.bootstrap((X4, X4), np.dot, paired=False, indices=[range(4)])
    with pytest.raises(TypeError, match="gets the 2 samples as separate arguments"):
        est.bootstrap((X4, X4), est.mean, paired=False)


@pytest.mark.parametrize("count", [1, 15, 16, 17, 100])
@pytest.mark.parametrize("n", [5, 1000, 40_000])
def test_the_number_of_batches_is_known_beforehand(count, n):
    draws = Resamples([Rows(n, n)], count, np.random.default_rng(0))
    sizes = [len(batch) for batch in draws.batches(at_most=16)]
    assert (draws.n_batches(at_most=16), sum(sizes)) == (len(sizes), count)
    assert max(sizes) <= 16
