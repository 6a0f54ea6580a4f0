from fractions import Fraction as F

import numpy as np
import pytest

import estimators as est
from tests.estimators.helpers import X4, Mean, all_resamples, assert_exact, exact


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
