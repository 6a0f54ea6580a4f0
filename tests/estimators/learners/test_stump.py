from fractions import Fraction as F
from itertools import pairwise, product

import numpy as np
import pytest

import estimators as est
from tests.estimators.helpers import XOR, assert_exact, exact


@pytest.mark.parametrize("seed", range(25))
def test_no_stump_has_less_weighted_error(seed):
    rng = np.random.default_rng(seed)
    X, y, weights = rng.integers(4, size=(9, 2)), rng.integers(3, size=9), rng.integers(5, size=9)
    least = min(
        weights @ (np.where(X[:, j] <= threshold, left, right) != y)
        for j, threshold, left, right in product(range(2), range(4), range(3), range(3))
    )
    in_fractions = est.DecisionStump().fit(exact(X), y, weights)
    assert weights @ (in_fractions.predict(X) != y) == least
    # Tenths do not add up exactly, and that must not change which of the best is taken.
    in_floats = est.DecisionStump().fit(X, y, weights / 10)
    for name in ("feature_", "threshold_", "left_", "right_"):
        assert getattr(in_floats, name) == getattr(in_fractions, name)


@pytest.mark.parametrize("seed", range(25))
def test_of_the_best_stumps_it_takes_none_then_by_column_then_by_threshold(seed):
    rng = np.random.default_rng(seed)
    X, y, mass = rng.integers(-2, 3, (5, 2)), rng.integers(3, size=5), rng.integers(1, 4, 5)

    def labelled(split):
        """Each side gets its heaviest label, or the smallest of them."""
        left = X[:, split[0]] <= split[1]
        return np.where(left, *(np.bincount(y, mass * side).argmax() for side in (left, ~left)))

    splits = [(0, X[:, 0].max())]
    splits += [(j, sum(gap) / 2) for j in (0, 1) for gap in pairwise(np.unique(X[:, j]))]
    best = min(splits, key=lambda split: mass @ (labelled(split) != y))
    for weights in mass / 10, exact(mass.tolist()) / 10:
        stump = est.DecisionStump().fit(X, y, weights)
        assert (stump.feature_, stump.threshold_) == best
        assert stump.predict(X).tolist() == labelled(best).tolist()
    assert stump.predict([[stump.threshold_] * 2]) == [stump.left_]
    assert stump.score(X, y, weights) == weights @ (labelled(best) == y) / weights.sum()


def test_the_first_feature_and_the_lowest_midpoint_win_ties():
    model = est.DecisionStump().fit(exact([[0, 0], [1, 1], [2, 2], [3, 3]]), list("abab"))
    assert (model.feature_, model.left_, model.right_) == (0, "a", "b")
    assert_exact(model.threshold_, F(1, 2))


@pytest.mark.parametrize(("X", "y", "label"), [(*XOR, 0), ([5, 5, 5], [0, 1, 1], 1), ([1], [7], 7)])
def test_with_no_useful_threshold_it_is_constant(X, y, label):
    model = est.DecisionStump().fit(X, y)
    assert model.left_ == model.right_ == label


@pytest.mark.parametrize("X", [[np.nextafter(1, 0), 1], [1e308, 1.7e308]])
def test_the_threshold_separates_any_two_floats(X):
    assert est.DecisionStump().fit(X, [0, 1]).predict(X).tolist() == [0, 1]


def test_a_tie_in_floats_is_a_tie_and_a_hair_in_fractions_is_not():
    assert est.DecisionStump().fit([0, 0, 0], [1, 1, 0], [0.1, 0.2, 0.3]).left_ == 0
    assert est.DecisionStump().fit([0, 0], [0, 1], [1, 1 + F(1, 10**30)]).left_ == 1


def test_a_constant_stump_puts_every_row_left_of_the_first_feature():
    stump = est.DecisionStump().fit([[0, 5], [1, 9]], [7, 7])
    assert (stump.feature_, stump.threshold_) == (0, 1)
