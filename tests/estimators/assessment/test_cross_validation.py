from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection as selection
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import estimators as est
from tests.estimators.helpers import X4, Constant, Majority, Mean, assert_exact, blobs, exact


def listed(splits):
    return [(train.tolist(), test.tolist()) for train, test in splits]


@pytest.mark.parametrize(("n", "k"), [(2, 2), (7, 3), (10, 4), (12, 4), (9, 9)])
def test_k_fold_is_scikit_learns(n, k):
    expected = listed(selection.KFold(k).split(np.zeros(n)))
    folds = est.k_fold(n, k)
    assert listed(folds) == listed(folds[:]) == expected
    assert listed([folds[-1]]) == expected[-1:]
    assert len(folds) == k


def test_shuffled_folds_partition_the_rows_by_the_seed():
    folds = listed(est.k_fold(11, 3, shuffle=True, rng=0))
    assert [len(test) for _, test in folds] == [4, 4, 3]
    assert sorted(row for _, test in folds for row in test) == list(range(11))
    assert all(sorted(train + test) == list(range(11)) for train, test in folds)
    assert folds == listed(est.k_fold(11, 3, shuffle=True, rng=0))
    assert folds != listed(est.k_fold(11, 3, shuffle=True, rng=1))


def test_the_mean_of_folds_is_not_the_pooled_error():
    result = est.cross_validate(Constant(0), exact([1, 2, 3]), [0, 0, 1], cv=2, shuffle=False)
    assert_exact(result.fold_errors, [0, 1])
    assert_exact([result.error, result.pooled_error], [F(1, 2), F(1, 3)])


@pytest.mark.parametrize(
    "cv", [est.k_fold(60, 7, shuffle=True, rng=1), selection.StratifiedKFold(4)]
)
def test_agrees_with_scikit_learn(cv):
    X, y = blobs()
    learner = LogisticRegression()
    result = est.cross_validate(learner, X, y, cv=cv)
    assert 1 - result.fold_errors == pytest.approx(selection.cross_val_score(learner, X, y, cv=cv))
    assert (result.predictions == selection.cross_val_predict(learner, X, y, cv=cv)).all()
    assert not hasattr(learner, "coef_")


def test_a_number_of_folds_is_shuffled_by_the_seed():
    X, y = blobs()
    pairs = iter(est.k_fold(60, 5, shuffle=True, rng=3))
    by_number = est.cross_validate(Mean(), X, y, rng=3, loss="squared").predictions
    assert (
        by_number == est.cross_validate(Mean(), X, y, cv=pairs, loss="squared").predictions
    ).all()


@pytest.mark.parametrize(
    "cv", [[([0], [1, 2])], [([0], [1, 2]), ([0], [2, 3])], selection.LeavePOut(2)]
)
def test_there_are_no_predictions_unless_each_row_is_tested_once(cv):
    assert est.cross_validate(Majority(), X4, [0, 0, 1, 1], cv=cv).predictions is None


def test_one_split_alone_is_scored_on_its_own_test_rows():
    assert est.cross_validate(Mean(), X4, X4, cv=[([0], [1, 2])], loss="squared").error == 5


def test_a_constant_miss_is_an_error_and_not_a_variance():
    assert est.leave_one_out(Constant(0), X4, [10] * 4, loss="squared").error == 100
    assert est.cross_validate(Constant(0), X4, [[10]] * 4, cv=2, loss="squared").error == 100


def test_leave_one_out_of_the_mean():
    result = est.leave_one_out(Mean(), X4, exact(X4), loss="squared")
    assert_exact(result.predictions, [F(14, 3), F(13, 3), F(11, 3), F(7, 3)])
    assert_exact(result.fold_errors, [F(121, 9), F(49, 9), F(1, 9), F(289, 9)])
    assert_exact([result.error, result.pooled_error], [F(115, 9)] * 2)
    assert result.naive_standard_error == pytest.approx(np.std([121, 49, 1, 289], ddof=1) / 18)


def test_a_loss_is_given_the_truth_first():
    def shortfall(truth, predictions):
        return np.maximum(truth - predictions, 0)

    assert_exact(est.leave_one_out(Constant(2), X4, exact(X4), loss=shortfall).error, 2)


def test_an_earlier_fit_does_not_leak_through_a_warm_start():
    X, y = blobs(30)
    forest = RandomForestClassifier(3, warm_start=True, random_state=0)
    clean = est.cross_validate(forest, X, y, cv=2, rng=0).error
    assert est.cross_validate(forest.fit(X, y), X, y, cv=2, rng=0).error == clean > 0.1


def test_each_fold_gets_a_copy_of_a_plain_learner():
    class CountsFits(Constant):
        def fit(self, X, y):
            self.value += 1

    assert est.leave_one_out(CountsFits(0), X4, [1] * 4).error == 0


def test_an_immutable_learner_may_return_its_fit():
    class Immutable(Constant):
        def fit(self, X, y):
            return Constant(y[0])

    assert est.leave_one_out(Immutable(0), X4, [1] * 4).error == 0


def test_a_frame_reaches_a_pipeline_with_its_names():
    frame = pd.DataFrame({"lot": list("abababab")}, index=range(10, 2, -1))
    y = pd.Series([1, 5] * 4, index=range(8))
    pipeline = make_pipeline(
        make_column_transformer((OneHotEncoder(), ["lot"])), LinearRegression()
    )
    assert est.leave_one_out(pipeline, frame, y, loss="squared").error == pytest.approx(0)


def test_labels_of_mixed_types_stay_apart():
    y = [1, 1, "1", "1"]
    result = est.cross_validate(est.DecisionStump(), X4, y, cv=2, shuffle=False)
    assert (result.error, result.predictions.tolist()) == (1, y[::-1])


@pytest.mark.parametrize("regressor", [est.LeastSquares(), LinearRegression()])
def test_forgetting_the_loss_of_a_regressor_is_refused(regressor):
    with pytest.raises(ValueError, match="pass loss='squared'"):
        est.cross_validate(regressor, *blobs())
