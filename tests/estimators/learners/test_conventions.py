"""What all our learners have in common."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.exceptions import NotFittedError
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import check_estimator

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
    with pytest.raises(NotFittedError, match="not fitted"):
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


@pytest.mark.corpus
@pytest.mark.filterwarnings("ignore")
@every_learner
def test_scikit_learns_own_checks_pass(learner):
    results = check_estimator(learner, on_fail=None)
    assert len(results) > 40
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}


@pytest.mark.parametrize("learner", [*CLASSIFIERS, est.Bagging(est.Pocket())], ids=repr)
def test_the_tags_say_whether_three_classes_can_be_fitted(learner):
    tags = get_tags(learner)
    assert not tags.no_validation
    if tags.classifier_tags.multi_class:
        assert len(clone(learner).fit(*blobs(classes=3)).classes_) == 3
    else:
        with pytest.raises(ValueError, match="exactly 2 classes"):
            clone(learner).fit(*blobs(classes=3))


def test_one_feature_is_flat_in_any_form_but_an_array_of_floats():
    x, y = [0.5, 1.5, 2.5], [1, 3, 5]
    for flat in x, pd.Series(x), np.array(x)[:, np.newaxis]:
        assert est.LeastSquares().fit(flat, y).predict(np.array(x)) == pytest.approx(y)
    assert est.leave_one_out(est.LeastSquares(), np.array(x), y, loss="squared").error < 1e-20
    with pytest.raises(ValueError, match=r"for one feature, pass X\[:, None\]"):
        est.LeastSquares().fit(np.array(x), y)


def test_quantities_are_refused_as_classes():
    with pytest.raises(ValueError, match="got 60 continuous values in 60 rows: use a regressor"):
        est.NearestNeighbor().fit(X, X[:, 0])


@every_learner
def test_options_are_keywords_and_a_learner_equals_only_itself(learner):
    assert learner != clone(learner)
    assert len({learner, clone(learner)}) == 2
    with pytest.raises(TypeError, match="positional argument"):
        type(learner)(*[None] * (2 if "estimator" in learner.get_params() else 1))
    assert repr(type(learner)()) == f"{type(learner).__name__}()"
