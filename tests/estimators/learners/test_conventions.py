"""What all our learners have in common."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import estimators as est
from tests.estimators.helpers import blobs, separable

CLASSIFIERS = [
    est.Perceptron(),
    est.BatchPerceptron(),
    est.Pocket(rng=0),
    est.Bagging(rng=0),
    est.AdaBoost(n_estimators=5),
    est.NearestNeighbor(),
    est.QuadraticDiscriminant(),
    est.DecisionStump(),
]
REGRESSORS = [
    est.LeastSquares(),
    est.NearestNeighbor(aggregate="mean", n_neighbors=3),
    est.Bagging(est.LeastSquares(), rng=0),
]
X, Y = separable(60, 2, margin=1)
every_learner = pytest.mark.parametrize("learner", CLASSIFIERS + REGRESSORS, ids=repr)


@every_learner
def test_inside_scikit_learns_tools(learner):
    regressor = learner in REGRESSORS
    assert (is_classifier(learner), is_regressor(learner)) == (not regressor, regressor)
    pipeline = make_pipeline(StandardScaler(), learner)
    scoring, loss = ("neg_mean_squared_error", "squared") if regressor else ("accuracy", "zero-one")
    theirs = cross_val_score(pipeline, X, Y, cv=KFold(3), scoring=scoring, error_score="raise")
    ours = est.cross_validate(pipeline, X, Y, cv=3, shuffle=False, loss=loss)
    assert (0 if regressor else 1) - theirs == pytest.approx(ours.fold_errors)
    assert ours.error < 0.25


@every_learner
def test_a_clone_is_unfitted_and_a_pickle_is_not(learner):
    fitted = clone(learner).fit(X, Y)
    assert repr(clone(fitted)) == repr(learner)
    with pytest.raises(ValueError, match="not fitted"):
        clone(fitted).predict(X)
    assert (pickle.loads(pickle.dumps(fitted)).predict(X) == fitted.predict(X)).all()


@every_learner
def test_a_fit_forgets_the_last_and_shares_nothing_with_the_caller(learner):
    expected = clone(learner).fit(X, Y).predict(X)
    features, labels = X.copy(), Y.copy()
    model = clone(learner).fit(*separable(30, 3, seed=1)).fit(features, labels)
    assert (features == X).all()
    features[:], labels[:] = 0, 0
    assert (model.predict(X) == expected).all()


@every_learner
def test_the_score_is_scikit_learns(learner):
    model, (test, truth) = clone(learner).fit(X, Y), blobs(20, 2)
    metric = r2_score if learner in REGRESSORS else accuracy_score
    for weights in (None, np.arange(20)):
        expected = metric(truth, model.predict(test), sample_weight=weights)
        assert model.score(test, truth, weights) == pytest.approx(expected)


@every_learner
def test_columns_in_another_order_are_refused(learner):
    frame = pd.DataFrame(X, columns=["a", "b"])
    model = clone(learner).fit(frame, pd.Series(Y, index=range(100, 160)))
    assert (model.predict(frame) == model.predict(X)).all()
    with pytest.raises(ValueError, match=r"columns \['a', 'b'\], got \['b', 'a'\]"):
        model.predict(frame[["b", "a"]])


@pytest.mark.parametrize("learner", CLASSIFIERS, ids=repr)
@pytest.mark.parametrize(
    "names", [("no", "yes"), (False, True), (0.5, 2.5), ("one", 1), ((0, "a"), (1, "b"))], ids=str
)
def test_labels_may_be_any_values(learner, names):
    def named(signs):
        return [names[int(sign > 0)] for sign in signs]

    expected = named(clone(learner).fit(X, Y).predict(X))
    assert clone(learner).fit(X, named(Y)).predict(X).tolist() == expected


def test_a_grid_search_reaches_inner_options():
    bag = est.Bagging(est.NearestNeighbor(), n_estimators=3, rng=0)
    search = GridSearchCV(bag, {"estimator__n_neighbors": [30, 1]}, cv=2).fit(X, Y)
    assert search.best_estimator_.get_params()["estimator__n_neighbors"] == 1
    assert repr(bag) == "Bagging(estimator=NearestNeighbor(), n_estimators=3, rng=0)"
    with pytest.raises(ValueError, match="got 'k'"):
        bag.set_params(estimator__k=3)
