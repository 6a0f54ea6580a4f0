from fractions import Fraction as F
from itertools import permutations

import numpy as np
import pytest
from sklearn.ensemble import BaggingClassifier
from sklearn.neighbors import KNeighborsClassifier

import estimators as est
from tests.estimators.helpers import (
    X4,
    Constant,
    Majority,
    Mean,
    all_resamples,
    assert_exact,
    blobs,
    exact,
)

NEAREST = est.NearestNeighbor()


@pytest.mark.parametrize(
    ("err", "err1", "gamma", "expected"),
    [
        (0, 1, F(1, 2), F(102, 125)),  # Err1 above gamma: .632 Err1 + .368 gamma
        (0, F(1, 2), F(1, 2), F(1, 2)),  # R = 1: all the weight on Err1
        (0, F(1, 4), F(1, 2), F(79, 408)),  # R = 1/2: a weight of .632/.816
        (F(1, 4), F(1, 2), F(3, 4), F(181, 408)),  # the same, 1/4 higher
        (F(1, 2), F(1, 4), 1, F(171, 500)),  # Err1 below err: plain .632
        (F(1, 2), 1, F(1, 2), F(102, 125)),  # gamma = err: plain .632
        (F(1, 2), 1, F(1, 4), F(102, 125)),  # gamma below err: plain .632
    ],
)
def test_the_plus_rule(err, err1, gamma, expected):
    assert_exact(est.point632_plus(err, err1, gamma), expected)
    in_floats = est.point632_plus(float(err), float(err1), float(gamma))
    assert type(in_floats) is float
    assert in_floats == pytest.approx(expected)


def test_two_points_of_which_half_the_resamples_miss_none():
    result = est.bootstrap_error(NEAREST, exact([0, 1]), [0, 1], indices=all_resamples(2))
    assert_exact([*vars(result).values()], [0, 1, F(1, 2), 1, F(79, 125), F(102, 125)])


def test_the_out_of_bag_error_is_averaged_by_row():
    result = est.bootstrap_error(NEAREST, exact([0, 1, 2]), [0, 0, 1], indices=all_resamples(3))
    assert_exact(result.out_of_bag_error, F(5, 12))  # by round it would be 8/21


def test_rows_that_were_never_left_out_do_not_count():
    result = est.bootstrap_error(Constant(0), exact(X4), [0, 0, 1, 0], indices=[[0, 0, 1, 1]])
    assert_exact(result.out_of_bag_error, F(1, 2))


def test_alternating_labels_stay_within_0_and_1():
    i = np.arange(20)
    result = est.bootstrap_error(NEAREST, i + 0.01 * i**2, i % 2, n_resamples=1000, rng=0)
    assert result.out_of_bag_error > result.no_information_rate == 0.5
    assert result.point632_plus == pytest.approx(0.632 * result.out_of_bag_error + 0.368 / 2)
    assert result.point632_plus == pytest.approx(0.75, abs=0.02)


def test_a_constant_fit_does_not_overfit():
    result = est.bootstrap_error(Majority(), range(12), [0, 0, 1] * 4, rng=0)
    assert result.training_error == result.no_information_rate == 1 / 3
    assert (result.overfitting_rate, result.point632_plus) == (0, result.point632)


def test_nor_does_rounding_make_it_seem_to():
    for seed in range(20):
        y = np.random.default_rng(seed).normal(size=9)
        result = est.bootstrap_error(Mean(), y, y, loss="squared", n_resamples=20, rng=0)
        assert result.overfitting_rate == 0


@pytest.mark.parametrize(
    ("loss", "of_pair"),
    [
        ("zero-one", lambda y, p: F(y != p)),
        ("squared", lambda y, p: (y - p) ** 2),
        (lambda y, p: np.maximum(y - p, 0), lambda y, p: max(y - p, 0)),
    ],
)
def test_the_no_information_rate_is_the_mean_over_all_pairs(loss, of_pair):
    X, y = exact(range(7)), exact([0, 0, 2, 0, 5, 5, 1])
    fitted = est.DecisionStump().fit(X, y).predict(X)
    result = est.bootstrap_error(est.DecisionStump(), X, y, loss=loss, n_resamples=3, rng=0)
    assert_exact(result.no_information_rate, sum(of_pair(a, b) for a in y for b in fitted) / 49)


def test_one_round_agrees_with_scikit_learn_on_the_rows_it_left_out():
    X, y = blobs()
    learner = KNeighborsClassifier(1)
    bag = BaggingClassifier(learner, n_estimators=1, random_state=0).fit(X, y)
    missed = np.setdiff1d(range(60), bag.estimators_samples_[0])
    result = est.bootstrap_error(learner, X, y, indices=bag.estimators_samples_)
    assert result.out_of_bag_error == pytest.approx(1 - bag.score(X[missed], y[missed]))


def test_the_bootstrap_accuracy_tests_each_fit_on_the_other_resamples():
    X, y = exact([0, 1, 3, 7, 8]), np.array([0, 1, 0, 1, 1])
    indices = np.random.default_rng(0).integers(5, size=(6, 5))
    scores = [
        est.NearestNeighbor().fit(X[train], y[train]).score(X[test], y[test])
        for train, test in permutations(indices, 2)
    ]
    assert_exact(est.bootstrap_accuracy(NEAREST, X, y, n_resamples=6, rng=0), sum(scores) / 30)
