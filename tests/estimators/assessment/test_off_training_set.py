from fractions import Fraction as F
from itertools import product

import pytest

import estimators as est
from tests.estimators.helpers import X4, Constant, assert_exact, exact


def test_a_worked_example():
    def error(X=X4, **options):
        return est.off_training_set_error(Constant(0), X, [1, 0, 3, 0], [0, 0], **options)

    assert error() == pytest.approx(1 / 3)
    assert_exact([error(exact(X4)), error(exact(X4), normalize=False)], [F(1, 3), F(1, 4)])
    weights = exact([1, 2, 3, 4])
    assert_exact(error(weights=weights), F(3, 9))
    assert_exact(error(weights=weights, normalize=False, loss="squared"), F(27, 10))


@pytest.mark.parametrize("learner", [est.NearestNeighbor(), est.DecisionStump()])
def test_no_free_lunch(learner):
    targets = product([0, 1], repeat=4)
    errors = [est.off_training_set_error(learner, exact(X4), y, [3, 1, 3]) for y in targets]
    assert_exact(sum(errors) / 16, F(1, 2))
    assert set(errors) == {0, F(1, 2), 1}


def test_a_second_copy_of_a_training_input_has_been_seen():
    assert est.off_training_set_error(est.NearestNeighbor(), [1, 1, 2], [0, 0, 1], [0]) == 1


def test_with_nothing_unseen_the_unnormalized_error_is_zero():
    error = est.off_training_set_error(Constant(0), exact(X4), X4, range(4), normalize=False)
    assert_exact(error, 0)
