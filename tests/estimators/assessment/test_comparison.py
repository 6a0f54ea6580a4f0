from fractions import Fraction as F

import numpy as np
import pytest
from scipy import stats

import estimators as est
from tests.estimators.helpers import X4, Constant, Majority, assert_exact, blobs, exact


def test_the_jackknife_accuracy():
    result = est.jackknife_accuracy(Majority(), exact(range(5)), [0, 0, 0, 0, 1])
    assert_exact([result.observed, result.variance], [F(4, 5), F(4, 25) / 4])
    assert est.jackknife_accuracy(Majority(), X4, [0, 0, 1, 1]).observed == 0


def test_the_paired_statistic_is_that_of_a_paired_t_test():
    X, y = blobs(30)
    learners = est.NearestNeighbor(), Constant(0)
    hits = [1 - est.leave_one_out(learner, X, y).fold_errors for learner in learners]
    result = est.compare_classifiers(*learners, X, y)
    assert result.z == pytest.approx(stats.ttest_rel(*hits).statistic)
    assert result.p_value == pytest.approx(2 * stats.norm.sf(result.z), rel=1e-9, abs=0)


def test_85_against_80_percent_unpaired():
    class WrongBelow(Constant):
        def predict(self, X):
            return (self.value > X).astype(int)

    X, y = exact(range(20)), [0] * 20
    result = est.compare_classifiers(WrongBelow(3), WrongBelow(4), X, y, paired=False)
    assert_exact([result.first_accuracy, result.second_accuracy], [F(17, 20), F(4, 5)])
    assert_exact(result.difference**2 / result.variance, F(19, 115))


def test_no_variance_is_not_a_nan():
    same = est.compare_classifiers(Constant(0), Constant(0), X4, [0, 0, 1, 1])
    assert (same.z, same.p_value) == (0, 1)
    with pytest.warns(est.EstimatorWarning, match="every row"):
        sweep = est.compare_classifiers(Constant(1), Constant(0), X4, [0] * 4)
    assert (same.variance, sweep.variance, sweep.z, sweep.p_value) == (0, 0, -np.inf, 0)
