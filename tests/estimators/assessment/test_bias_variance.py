from contextlib import nullcontext
from fractions import Fraction as F

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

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


def test_the_mean_over_every_resample():
    result = est.bias_variance(Mean(), X4, exact(X4), [0, 0], [3, 5], indices=all_resamples(4))
    assert_exact(result.mean_prediction, [F(15, 4)] * 2)
    assert_exact(result.variance, F(115, 64))
    assert_exact(result.bias_squared, F(17, 16))  # (9/16 + 25/16)/2
    assert_exact(result.loss, F(183, 64))
    assert result.predictions is None


def test_predictions_are_kept_by_round_if_asked():
    indices = [[0, 0, 1, 3], [3, 3, 2, 2]]
    result = est.bias_variance(Mean(), X4, X4, [0], [0], indices=indices, keep_predictions=True)
    assert result.predictions.tolist() == [[3], [6]]
    assert (result.loss, result.bias_squared, result.variance) == (22.5, 20.25, 2.25)


def test_an_exact_line_with_its_targets_as_a_column():
    X = np.arange(10).reshape(-1, 1)
    result = est.bias_variance(est.LeastSquares(), X, 2 * X + 1, X, 2 * X + 1, rng=0)
    assert result.loss == pytest.approx(0, abs=1e-20)


def test_a_large_offset_leaves_the_variance():
    y = 1e9 + np.array(X4)
    result = est.bias_variance(Mean(), X4, y, [0], [1e9], indices=all_resamples(4))
    assert result.variance == pytest.approx(115 / 64, rel=1e-6)


def test_the_zero_one_loss_of_four_rounds():
    # The rounds predict b, b, a and c for every row.
    indices = [[1] * 3, [1] * 3, [0] * 3, [2] * 3]
    data = exact([1, 2, 3]), list("abc"), [0, 0, 0], list("bad")
    options = {"loss": "zero-one", "indices": indices, "keep_predictions": True}
    result = est.bias_variance(Majority(), *data, **options)
    assert result.predictions[:, 0].tolist() == list("bbac")
    assert result.main_prediction.tolist() == list("bbb")
    assert_exact([result.loss, result.bias, result.variance], [F(3, 4), F(2, 3), F(1, 2)])
    assert_exact(result.net_variance, (F(1, 2) - F(1, 4) + 0) / 3)


def test_a_tied_main_prediction_is_the_smallest():
    options = {"loss": "zero-one", "indices": [[1, 1], [0, 0]]}
    result = est.bias_variance(Majority(), [0, 1], [3, 7], [0], [7], **options)
    assert (result.main_prediction.tolist(), result.bias, result.net_variance) == ([3], 1, -0.5)


@pytest.mark.parametrize("classifier", [est.NearestNeighbor(), DecisionTreeClassifier()])
def test_a_classifier_is_refused_the_squared_loss(classifier):
    with pytest.raises(ValueError, match="pass loss='zero-one'"):
        est.bias_variance(classifier, *blobs(classes=3), *blobs(classes=3))


def test_a_regressor_is_refused_the_zero_one_loss():
    with pytest.raises(ValueError, match="pass loss='squared'"):
        est.bias_variance(est.LeastSquares(), *blobs(), *blobs(), loss="zero-one")


class Echo(Majority):
    def predict(self, X):
        return X


@pytest.mark.parametrize(
    ("learner", "y", "suspected"),
    [
        (Majority(), [0, 1, 2] * 2, True),
        (Majority(), [0, 1, 2, 3, 3, 3, 3], False),  # too few rows for each value
        (Majority(), [0, 1] * 3, False),  # here the two losses agree
        (Majority(), [0.0, 1.0, 2.0] * 2, False),
        (Mean(), [0, 1, 2] * 2, False),
        (Echo(), [0, 1, 2] * 2, True),
        (Constant(7), [0, 1, 2] * 2, False),
    ],
)
def test_a_learner_that_only_predicts_labels_is_refused_the_squared_loss(learner, y, suspected):
    with pytest.raises(ValueError, match="for classes") if suspected else nullcontext():
        assert est.bias_variance(learner, y, y, y, y, n_resamples=3, rng=0).variance >= 0
