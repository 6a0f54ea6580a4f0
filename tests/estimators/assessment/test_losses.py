from fractions import Fraction as F

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.naive_bayes import GaussianNB

import estimators as est
from tests.estimators.helpers import X4, Constant, assert_exact, blobs, exact

X, CODES = blobs(40)
Y = np.array(["no", "yes"])[CODES]
FOLDS = list(est.k_fold(40, 3, strata=Y))
INDICES = np.random.default_rng(0).integers(40, size=(6, 40))


class Echo:
    """Its probability of the larger class is the row itself."""

    def fit(self, X, y):
        return self

    def predict(self, X):
        return F(1, 2) < X

    def predict_proba(self, X):
        return X


@pytest.mark.parametrize(
    "learner", [GaussianNB(), RidgeClassifier(), est.NearestNeighbor(n_neighbors=3)], ids=repr
)
def test_auc_is_scikit_learns(learner):
    ours = est.cross_validate(learner, X, Y, cv=FOLDS, loss="auc")
    theirs = cross_val_score(learner, X, Y, cv=FOLDS, scoring="roc_auc")
    assert ours.fold_errors == pytest.approx(1 - theirs)
    assert ours.pooled_error == pytest.approx(1 - roc_auc_score(Y, ours.predictions))


def test_the_scores_of_a_regressor_and_of_a_perfect_vote_are_ranked():
    ours = est.cross_validate(est.LeastSquares(), X, CODES, cv=FOLDS, loss="auc")
    assert ours.pooled_error == pytest.approx(1 - roc_auc_score(CODES, ours.predictions))
    assert est.cross_validate(est.AdaBoost(), CODES, CODES, cv=FOLDS, loss="auc").error == 0


@pytest.mark.parametrize("classes", [2, 3])
def test_brier_is_the_squared_error_of_the_probabilities(classes):
    X, y = blobs(40, classes=classes)
    chances = cross_val_predict(GaussianNB(), X, y, cv=FOLDS, method="predict_proba")
    expected = ((chances - np.eye(classes)[y]) ** 2).sum(axis=1).mean() / (2 if classes == 2 else 1)
    ours = est.cross_validate(GaussianNB(), X, y, cv=FOLDS, loss="brier")
    assert ours.pooled_error == pytest.approx(expected)


def test_a_class_that_a_fit_never_saw_has_probability_0():
    result = est.leave_one_out(est.NearestNeighbor(), exact(X4), list("abbc"), loss="brier")
    assert_exact(result.predictions, [[0, 1, 0], [1, 0, 0], [0, 1, 0], [0, 1, 0]])
    assert_exact(result.fold_errors, [2, 2, 0, 2])


def test_both_are_exact_on_fractions():
    chances, y, cv = exact([0, 0, 1, 2, 2, 4]) / 4, [0, 1, 0, 0, 1, 1], [([0, 1], [2, 3, 4, 5])]
    # Of the four pairs of unlike rows, one is tied.
    assert_exact(est.cross_validate(Echo(), chances, y, cv=cv, loss="auc").error, F(1, 8))
    assert_exact(est.cross_validate(Echo(), chances, y, cv=cv, loss="brier").error, F(9, 64))


def test_the_bootstrap_error_of_auc_is_a_mean_over_resamples():
    def error(train, test):
        scores = LogisticRegression().fit(X[train], Y[train]).decision_function(X[test])
        return 1 - roc_auc_score(Y[test], scores)

    rows = np.arange(40)
    unscorable = [np.resize(np.flatnonzero(CODES), 40), np.maximum(rows, 1)]
    indices = [*INDICES, *unscorable]
    result = est.bootstrap_error(LogisticRegression(), X, Y, loss="auc", indices=indices)
    expected = np.mean([error(train, np.setdiff1d(rows, train)) for train in INDICES])
    assert result.out_of_bag_error == pytest.approx(expected)
    assert result.training_error == pytest.approx(error(rows, rows))
    assert result.no_information_rate == 0.5


@pytest.mark.parametrize("classes", [2, 3])
def test_the_no_information_rate_of_brier_is_over_all_pairs(classes):
    X, y = blobs(40, classes=classes)
    gaps = GaussianNB().fit(X, y).predict_proba(X)[:, np.newaxis] - np.eye(classes)[y]
    expected = (gaps**2).sum(axis=2).mean() / (2 if classes == 2 else 1)
    result = est.bootstrap_error(GaussianNB(), X, y, loss="brier", indices=INDICES)
    assert result.no_information_rate == pytest.approx(expected)


def hits(truth, predictions):
    return truth == predictions


REFUSALS = {
    "split with strata=y": lambda: est.cross_validate(
        GaussianNB(), X, np.sort(Y), shuffle=False, loss="auc"
    ),
    "y must be of 2 classes": lambda: est.cross_validate(
        GaussianNB(), *blobs(classes=3), loss="auc"
    ),
    "compares rows": lambda: est.leave_one_out(GaussianNB(), X, Y, loss="auc"),
    "have decision_function": lambda: est.cross_validate(est.DecisionStump(), X, Y, loss="auc"),
    "one with predict_proba": lambda: est.cross_validate(RidgeClassifier(), X, Y, loss="brier"),
    "must be from 0 to 1": lambda: est.leave_one_out(Echo(), X4, [0, 0, 1, 1], loss="brier"),
    "labels like those of y.*got 0.3": lambda: est.cross_validate(Constant(0.3), X, CODES),
    "labels like those of y.*got -1": lambda: est.cross_validate(Constant(-1), X, CODES),
    "labels like those of y.*got 1": lambda: est.cross_validate(Constant(1), X, Y),
    "labels like those of y.*got '1'": lambda: est.cross_validate(Constant("1"), X, CODES),
    "got a score, which is larger": lambda: est.bootstrap_error(GaussianNB(), X, Y, loss=hits),
    "return 1 - score": lambda: est.hold_out([GaussianNB()], X, Y, loss=hits),
    "pass errors, such as 1 - accuracy": lambda: est.point632_plus(1.0, 0.6, 0.5),
    "as scores would": lambda: est.point632_plus(-1.0, -2.0, -5.0),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusal(message):
    with pytest.raises((ValueError, TypeError), match=message):
        REFUSALS[message]()


def test_a_class_that_y_lacks_is_a_mistake():
    assert est.cross_validate(Constant(2), X, CODES).error == 1
    assert est.cross_validate(Constant("maybe"), X, Y).error == 1


def test_the_pooled_auc_of_repeated_folds_ranks_them_all():
    twice = [*FOLDS, *est.k_fold(40, 2, strata=Y)]
    scores = [GaussianNB().fit(X[a], Y[a]).predict_proba(X[b])[:, 1] for a, b in twice]
    expected = roc_auc_score(np.concatenate([Y[b] for _, b in twice]), np.concatenate(scores))
    result = est.cross_validate(GaussianNB(), X, Y, cv=twice, loss="auc")
    assert (result.pooled_error, result.predictions) == (pytest.approx(1 - expected), None)
