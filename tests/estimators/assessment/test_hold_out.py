from fractions import Fraction as F

import numpy as np
import pytest
from sklearn.linear_model import SGDClassifier

import estimators as est
from tests.estimators.helpers import Constant, Mean, assert_exact, blobs, exact


def test_only_the_training_rows_are_fitted():
    y = exact([1, 2, 4, 8, 16])
    result = est.hold_out(Mean(), y, y, validation=[4, 0], loss="squared")
    assert (result.training_rows.tolist(), result.validation_rows.tolist()) == ([1, 2, 3], [0, 4])
    assert_exact([result.model.value, result.error], [F(14, 3), F(121 + 1156, 18)])
    assert_exact(result.training_errors, [F(56, 9)])


@pytest.mark.parametrize(("validation", "count"), [(0.07, 7), (0.071, 8), (F(1, 4), 25), (3, 3)])
def test_the_size_of_the_validation_set(validation, count):
    def rows(**options):
        result = est.hold_out(Constant(0), range(100), [0] * 100, validation=validation, **options)
        return result.validation_rows.tolist()

    assert rows(shuffle=False) == list(range(100 - count, 100))
    assert rows(rng=0) == rows(rng=0) != rows(rng=1)
    assert len(rows(rng=0)) == count


@pytest.mark.parametrize(
    ("patience", "tried", "best"), [(1, 3, 1), (2, 4, 1), (3, 6, 4), (None, 6, 4)]
)
def test_patience_decides_how_far_past_a_minimum_to_look(patience, tried, best):
    guesses = [3, 2, 2, 4, 1, 5]
    learners = map(Constant, guesses)
    result = est.hold_out(learners, range(4), [0] * 4, loss="squared", patience=patience)
    assert result.validation_errors.tolist() == [guess**2 for guess in guesses[:tried]]
    assert (result.best_index, result.model.value) == (best, guesses[best])
    assert result.error == guesses[best] ** 2


def test_early_stopping_keeps_the_model_of_the_best_epoch():
    class Climber(Constant):
        def partial_fit(self, X, y):
            assert X.tolist() == [0, 1, 2]
            self.value += 1

    climber = Climber(0)
    result = est.early_stopping(
        climber, range(4), [3] * 4, loss="squared", patience=2, shuffle=False
    )
    assert result.validation_errors.tolist() == [4, 1, 0, 1, 4]
    assert (result.model.value, climber.value) == (3, 0)


@pytest.mark.parametrize("learner", [est.Perceptron(), SGDClassifier(random_state=0)])
def test_early_stopping_of_real_classifiers(learner):
    X, y = blobs()
    result = est.early_stopping(learner, X, y, max_epochs=8, patience=None, rng=0)
    rows = result.validation_rows
    assert len(result.validation_errors) == 8
    assert result.error == min(result.validation_errors) < max(result.validation_errors)
    assert result.error == np.mean(result.model.predict(X[rows]) != y[rows])
