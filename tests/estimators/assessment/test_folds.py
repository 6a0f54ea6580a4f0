from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection

import estimators as est
from tests.estimators.helpers import blobs

RNG = np.random.default_rng(0)
GROUPS, STRATA = RNG.integers(12, size=50), RNG.choice(list("baac"), size=50)


def listed(splits):
    return [(train.tolist(), test.tolist()) for train, test in splits]


def spread(counts):
    return max(counts) - min(counts)


@pytest.mark.parametrize("k", [2, 3, 5])
def test_strata_are_scikit_learns(k):
    theirs = model_selection.StratifiedKFold(k).split(STRATA, STRATA)
    assert listed(est.k_fold(50, k, strata=pd.Series(STRATA))) == listed(theirs)


@pytest.mark.parametrize("k", [2, 3, 12])
def test_groups_fill_the_folds_as_in_scikit_learn(k):
    groups = RNG.permutation(np.repeat(np.arange(12), RNG.permutation(12) + 1))
    theirs = model_selection.GroupKFold(k).split(groups, groups=groups)
    assert listed(est.k_fold(len(groups), k, groups=groups)) == listed(theirs)


@pytest.mark.parametrize(("n", "k", "gap"), [(6, 5, 0), (20, 3, 0), (23, 4, 2), (23, 2, 8)])
def test_forward_splits_are_scikit_learns(n, k, gap):
    theirs = model_selection.TimeSeriesSplit(k, gap=gap).split(np.arange(n))
    assert listed(est.forward_splits(n, k, gap=gap)) == listed(theirs)


def test_one_forward_split():
    assert listed(est.forward_splits(5, 1)) == [([0, 1, 2], [3, 4])]


@pytest.mark.parametrize("k", [2, 5, 12])
@pytest.mark.parametrize(
    "labels", [{"groups": GROUPS}, {"strata": STRATA}, {"groups": GROUPS, "strata": STRATA}]
)
def test_shuffled_folds_keep_their_promises(k, labels):
    first, again, other = (
        listed(est.k_fold(50, k, shuffle=True, rng=seed, **labels)) for seed in (0, 0, 1)
    )
    assert first == again != other
    assert sorted(row for _, test in first for row in test) == list(range(50))
    assert all(test and sorted(train + test) == list(range(50)) for train, test in first)
    if "groups" in labels:
        assert all(set(GROUPS[train]).isdisjoint(GROUPS[test]) for train, test in first)
    else:
        counts = [Counter(STRATA[test]) for _, test in first]
        assert all(spread([count[label] for count in counts]) <= 1 for label in "abc")
        assert spread([len(test) for _, test in first]) <= 1


@pytest.mark.parametrize("seed", range(4))
def test_the_groups_of_a_rare_class_are_spread_over_the_folds(seed):
    groups = np.arange(36) // 3
    folds = est.k_fold(36, 3, groups=groups, strata=groups % 4 == 0, shuffle=True, rng=seed)
    assert [(len(test), sum(groups[test] % 4 == 0)) for _, test in folds] == [(12, 3)] * 3


def test_cross_validation_makes_these_folds():
    X, y = blobs(50)
    for labels in {"groups": GROUPS}, {"strata": STRATA}:
        folds = est.k_fold(50, 4, shuffle=True, rng=1, **labels)
        got = est.cross_validate(est.NearestNeighbor(), X, y, cv=4, rng=1, **labels).fold_errors
        assert (got == est.cross_validate(est.NearestNeighbor(), X, y, cv=folds).fold_errors).all()


def test_a_splitter_gets_the_groups_and_must_respect_them():
    X, y = blobs(50)
    splitter, learner = model_selection.LeaveOneGroupOut(), est.NearestNeighbor()
    scores = model_selection.cross_val_score(learner, X, y, groups=GROUPS, cv=splitter)
    ours = est.cross_validate(learner, X, y, groups=GROUPS, cv=splitter)
    assert ours.fold_errors == pytest.approx(1 - scores)
    with pytest.raises(ValueError, match="split 0 of cv must not test groups it trains on"):
        est.cross_validate(learner, X, y, groups=GROUPS, cv=est.k_fold(50, 2))
    with pytest.raises(ValueError, match="cv must be a number of folds for strata to apply"):
        est.cross_validate(learner, X, y, strata=y, cv=splitter)


def test_repeated_measurements_of_noise_flatter_only_without_their_groups():
    rng = np.random.default_rng(1)
    groups = np.arange(300) // 5
    X = rng.normal(size=(60, 3))[groups] + rng.normal(scale=0.01, size=(300, 3))
    problem = est.NearestNeighbor(), X, groups % 2
    assert est.cross_validate(*problem, rng=0).error < 0.05
    assert est.bootstrap_error(*problem, n_resamples=30, rng=0).point632_plus < 0.05
    assert est.cross_validate(*problem, groups=groups, rng=0).error > 0.4
    assert est.bootstrap_error(*problem, groups=groups, n_resamples=30, rng=0).point632_plus > 0.4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: est.k_fold(4, 3, groups=[0, 0, 1, 1]), r"number of groups \(2\), got 3"),
        (lambda: est.k_fold(4, 2, groups=[0, 1]), r"one value per row \(4\), got 2"),
        (lambda: est.k_fold(3, 2, strata=[0.1, 0.2, 0.3]), "strata must be classes"),
        (lambda: est.forward_splits(4, 4), r"k must be less than the number of rows \(4\)"),
        (lambda: est.forward_splits(7, 2, gap=3), "gap must be less than the 3 rows"),
        (lambda: est.forward_splits(7, 2, gap=-1), "gap must be an integer of at least 0"),
    ],
)
def test_refusal(call, message):
    with pytest.raises(ValueError, match=message):
        call()
