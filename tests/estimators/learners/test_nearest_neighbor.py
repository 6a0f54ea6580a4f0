from fractions import Fraction as F
from itertools import permutations

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

import estimators as est
from tests.estimators.helpers import assert_exact, blobs, exact


@pytest.mark.parametrize("k", [1, 2, 4, 7])
@pytest.mark.parametrize(
    ("aggregate", "peer"), [("vote", KNeighborsClassifier), ("mean", KNeighborsRegressor)]
)
def test_agrees_with_scikit_learn(k, aggregate, peer):
    (X, y), (test, _) = blobs(300, classes=3), blobs(250, classes=3, seed=1)
    ours = est.NearestNeighbor(n_neighbors=k, aggregate=aggregate).fit(X, y)
    assert ours.predict(test) == pytest.approx(peer(k).fit(X, y).predict(test))


@pytest.mark.parametrize(("k", "expected"), [(1, 2), (2, 3), (3, 2)])
def test_ties_go_left_then_to_the_smaller_label_in_any_order(k, expected):
    for rows in permutations([([0, 1], 4), ([0, 1], 2), ([1, 0], 0)]):
        X, y = zip(*rows, strict=True)
        model = est.NearestNeighbor(n_neighbors=k, aggregate="mean").fit(X, y)
        assert model.predict([[0, 0]]) == [expected]


def test_a_large_offset_does_not_blur_distances():
    X = 1e12 + np.arange(5)[:, np.newaxis]
    assert est.NearestNeighbor().fit(X, range(5)).predict(X + 0.25).tolist() == list(range(5))


def test_fractions_tell_apart_what_floats_cannot():
    model = est.NearestNeighbor().fit(exact([0, 1]), ["left", "right"])
    assert model.predict([F(1, 2), F(1, 2) + F(1, 10**30)]).tolist() == ["left", "right"]
    means = est.NearestNeighbor(n_neighbors=3, aggregate="mean").fit(exact([0, 1, 2]), [0, 0, 1])
    assert_exact(means.predict([0]), [F(1, 3)])
