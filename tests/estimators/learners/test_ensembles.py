import math
from fractions import Fraction as F

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, BaggingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeClassifier

import estimators as est
from tests.estimators.helpers import X4, XOR, Constant, Majority, Mean, assert_exact, blobs, exact

EVEN = [[0.25] * 4] * 2  # the weights of four rows, before and after a round that leaves them


def test_bagging_takes_the_mean_of_its_members():
    bag = est.Bagging(Mean(), aggregate="mean", indices=[[0, 1], [3, 3], [1, 2]])
    assert_exact(bag.fit(X4, exact(X4)).predict([0]), [(F(3, 2) + 8 + 3) / 3])


@pytest.mark.parametrize(("rows", "winner"), [([2, 0, 2], "c"), ([2, 1], "b"), ([2, 1, 0], "a")])
def test_bagging_votes_with_ties_to_the_smallest_label(rows, winner):
    bag = est.Bagging(Majority(), indices=[[row] for row in rows])
    assert bag.fit([1, 2, 3], list("abc")).predict([0]) == [winner]


@pytest.mark.parametrize(("max_samples", "size"), [(1.0, 100), (1, 1), (0.29, 29), (250, 250)])
def test_each_member_is_fitted_on_the_rows_it_reports(max_samples, size):
    y, rng = np.arange(100), np.random.default_rng(0)
    bag = est.Bagging(Mean(), n_estimators=4, max_samples=max_samples, rng=rng).fit(y, y)
    expected = np.random.default_rng(0).integers(100, size=(4, size))
    for _ in range(2):
        assert bag.estimators_samples_.tolist() == expected.tolist()
    assert [member.value for member in bag.estimators_] == expected.mean(axis=1).tolist()


def test_a_scikit_learn_regressor_is_averaged_by_default():
    X, y = blobs()
    bag = est.Bagging(LinearRegression(), rng=0).fit(X, y)
    assert bag.predict(X) == pytest.approx(np.mean([m.predict(X) for m in bag.estimators_], axis=0))


def test_three_rounds_of_boosting_by_hand():
    X, y = exact([0, 1, 2]), [1, 0, 1]
    model = est.AdaBoost(n_estimators=3).fit(X, y)
    # The members miss the middle row, then the last, then the first.
    assert_exact(model.estimator_errors_, [F(1, 3), F(1, 4), F(1, 6)])
    assert model.estimator_weights_ == pytest.approx(np.log([2, 3, 5]) / 2)
    weights = [exact([1, 1, 1]) / 3, exact([1, 2, 1]) / 4, exact([1, 2, 3]) / 6]
    assert_exact(list(model.staged_sample_weights(X, y)), [*weights, exact([5, 2, 3]) / 10])
    assert model.predict(X).tolist() == y
    assert model.decision_function(X) == pytest.approx(np.log([6 / 5, 2 / 15, 10 / 3]) / 2)


@pytest.mark.parametrize("weights", [None, np.arange(1, 61)])
def test_boosting_agrees_with_scikit_learn(weights):
    (X, y), (test, _) = blobs(), blobs(seed=1)
    tree = DecisionTreeClassifier(max_depth=1, random_state=0)
    ours = est.AdaBoost(tree, n_estimators=8).fit(X, y, weights)
    theirs = AdaBoostClassifier(tree, n_estimators=8, random_state=0).fit(X, y, weights)
    assert ours.estimator_errors_ == pytest.approx(theirs.estimator_errors_)
    assert 2 * ours.estimator_weights_ == pytest.approx(theirs.estimator_weights_)
    assert (ours.predict(test) == theirs.predict(test)).all()


@pytest.mark.parametrize("convert", [np.asarray, exact])
def test_a_perfect_member_decides_alone(convert):
    model = est.AdaBoost().fit(convert(X4), [0, 0, 1, 1])
    assert model.estimator_weights_.tolist() == [math.inf]
    assert model.predict(convert(X4)).tolist() == [0, 0, 1, 1]
    assert np.array_equal([*model.staged_sample_weights(convert(X4), [0, 0, 1, 1])], EVEN)


def test_a_member_worse_than_chance_votes_against_itself():
    class AlwaysOne(Constant):
        def fit(self, X, y, sample_weight):
            pass

    model = est.AdaBoost(AlwaysOne(1)).fit(exact(X4), [0, 0, 0, 1])
    assert_exact(model.estimator_errors_, [F(3, 4), F(1, 2)])
    assert model.predict(X4).tolist() == [0] * 4


@pytest.mark.parametrize("convert", [np.asarray, exact])
def test_boosting_warns_if_it_cannot_start(convert):
    X, y = convert(XOR[0]), XOR[1]
    with pytest.warns(est.EstimatorWarning, match="no better than chance"):
        model = est.AdaBoost().fit(X, y)
    assert (model.estimator_weights_.tolist(), model.predict(X).tolist()) == ([0], [0] * 4)
    assert np.array_equal([*model.staged_sample_weights(X, y)], EVEN)


def test_exact_boosting_refuses_weights_that_outgrow_the_limit():
    X, y = blobs(16, 1)
    with pytest.raises(ValueError, match=r"n_estimators must be at most \d+ for exact boosting"):
        est.AdaBoost(n_estimators=500).fit(exact(X), y)


def test_an_exact_vote_sees_an_edge_that_floats_lose():
    model = est.AdaBoost(n_estimators=1).fit([0, 0], [0, 1], [1, 1 + F(1, 10**30)])
    assert model.predict([0]) == [1]


@pytest.mark.parametrize("classes", [3, 5])
def test_boosting_many_classes_agrees_with_scikit_learn(classes):
    (X, y), tree = blobs(classes=classes), DecisionTreeClassifier(max_depth=1, random_state=0)
    ours = est.AdaBoost(tree, n_estimators=6).fit(X, y)
    theirs = AdaBoostClassifier(tree, n_estimators=6, random_state=0).fit(X, y)
    assert ours.estimator_errors_ == pytest.approx(theirs.estimator_errors_)
    assert 2 * ours.estimator_weights_ == pytest.approx(theirs.estimator_weights_)
    assert (ours.predict(X) == theirs.predict(X)).all()
    assert ours.decision_function(X).sum(axis=1) == pytest.approx(ours.estimator_weights_.sum())


def test_three_classes_are_boosted_exactly():
    X, y = exact([1, 2, 3]), list("abc")
    model = est.AdaBoost(n_estimators=3).fit(X, y)
    assert_exact(model.estimator_errors_, [F(1, 3), F(1, 6), F(1, 15)])
    assert_exact(list(model.staged_sample_weights(X, y))[1], [F(1, 6), F(1, 6), F(2, 3)])
    assert model.predict(X).tolist() == y


def test_chance_among_three_classes_is_an_error_of_two_thirds():
    with pytest.warns(est.EstimatorWarning, match="no better than chance"):
        model = est.AdaBoost().fit([0, 0, 0], list("abc"))
    assert model.estimator_weights_.tolist() == [0]


def test_the_out_of_bag_score_leaves_out_rows_that_every_member_saw():
    # Row 0 is never left out. Rows 1, 2 and 3 get the labels of rows 0, 0 and 2.
    indices, y = [[0, 3, 3], [0, 1, 2]], [0, 0, 1, 1]
    bag = est.Bagging(est.NearestNeighbor(), indices=indices).fit(exact(X4), y)
    assert_exact(bag.oob_score_, F(2, 3))
    assert_exact(bag.predict_proba([4, 8]), [[F(1, 2), F(1, 2)], [0, 1]])
    with pytest.raises(AttributeError, match="no oob_score_: every member saw every row"):
        _ = est.Bagging(indices=[range(4)]).fit(X4, y).oob_score_


@pytest.mark.parametrize(
    ("peer", "member"),
    [(BaggingClassifier, est.NearestNeighbor()), (BaggingRegressor, est.LeastSquares())],
)
def test_the_out_of_bag_score_is_scikit_learns_where_every_row_has_one(peer, member):
    X, y = blobs(30)
    theirs = peer(member, n_estimators=25, oob_score=True, random_state=0).fit(X, y)
    ours = est.Bagging(member, indices=theirs.estimators_samples_).fit(X, y)
    assert ours.oob_score_ == pytest.approx(theirs.oob_score_)


@pytest.mark.parametrize("convert", [np.asarray, exact])
def test_a_member_that_is_always_wrong_decides_alone(convert):
    class Contrary(est.DecisionStump):
        def predict(self, X):
            return 1 - super().predict(X)

    X, y = convert(X4), [0, 0, 1, 1]
    model = est.AdaBoost(Contrary()).fit(X, y)
    assert model.estimator_weights_.tolist() == [-math.inf]
    assert model.predict(X).tolist() == y
    assert np.array_equal([*model.staged_sample_weights(X, y)], EVEN)


def test_an_error_too_small_for_a_float_has_a_finite_alpha():
    weights = exact([10**400, 1, 10**400, 10**400])
    model = est.AdaBoost(n_estimators=1).fit([0, 0, 1, 1], [0, 1, 1, 1], weights)
    assert model.estimator_weights_[0] == pytest.approx(
        (math.log(3) + 400 * math.log(10)) / 2, rel=0, abs=1e-12
    )


@pytest.mark.parametrize("share", [0.01, 0.25, 0.4])
def test_a_share_is_rounded_down_but_to_no_less_than_one_row(share):
    bag = est.Bagging(max_samples=share, aggregate="mean").fit(X4, exact(X4))
    assert bag.estimators_samples_.shape == (10, 1)
    assert_exact(bag.predict([0]), [exact(X4)[bag.estimators_samples_].sum() / 10])
