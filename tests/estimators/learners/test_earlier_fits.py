"""A learner that was already fitted gives the result of a new one, or is refused."""

from dataclasses import dataclass, field

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.frozen import FrozenEstimator

import estimators as est

X, Y = np.arange(12.0)[:, np.newaxis], np.arange(12) % 2


class Memory:
    """Remembers every row that it was ever fitted on."""

    def __init__(self, default=0):
        self.default, self.known = default, {}

    def fit(self, X, y, sample_weight=None):
        self.known.update(zip(X[:, 0].tolist(), y.tolist(), strict=True))
        return self

    def predict(self, X):
        return np.array([self.known.get(x, self.default) for x in X[:, 0].tolist()])


class Slotted:
    __slots__ = ("default", "known")
    __init__, fit, predict = Memory.__init__, Memory.fit, Memory.predict


class Renamed(Memory):
    """Cannot be built again, since it keeps its argument under another name."""

    def __init__(self, fallback=0):
        super().__init__(fallback)


class Forgetful(Renamed):
    def fit(self, X, y, sample_weight=None):
        self.known = {}
        return super().fit(X, y)


@dataclass
class Fields(Memory):
    default: int = 0
    known: dict = field(default_factory=dict)


class Wrapper:
    def __init__(self, inner):
        self.inner = inner

    def fit(self, X, y):
        self.inner.fit(X, y)
        return self

    def predict(self, X):
        return self.inner.predict(X)


class Holder(Wrapper, BaseEstimator):
    pass


USES = {
    "cross_validate": lambda m: est.cross_validate(m, X, Y, rng=0).error,
    "leave_one_out": lambda m: est.leave_one_out(m, X, Y).error,
    "hold_out": lambda m: est.hold_out([est.DecisionStump(), m], X, Y, rng=0).validation_errors[1],
    "bootstrap_error": lambda m: est.bootstrap_error(m, X, Y, n_resamples=9, rng=0).point632,
    "bias_variance": lambda m: (
        est.bias_variance(m, X[:6], Y[:6], X, Y, loss="zero-one", rng=0).loss
    ),
    "off_training_set_error": lambda m: est.off_training_set_error(m, X, Y, [0, 1]),
    "Bagging": lambda m: est.Bagging(m, rng=0).fit(X, Y).oob_score_,
    "AdaBoost": lambda m: est.AdaBoost(m).fit(X[:6], Y[:6]).score(X, Y),
    "an ensemble": lambda m: est.leave_one_out(est.Bagging(m, n_estimators=1, rng=0), X, Y).error,
    "inside scikit-learn": lambda m: est.leave_one_out(Holder(m), X, Y).error,
}


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("kind", [Memory, Slotted, Forgetful])
def test_an_earlier_fit_leaves_no_trace(use, kind):
    fitted = kind(1).fit(X, Y)
    assert 0 < USES[use](fitted) == USES[use](kind(1)) < 1
    assert len(fitted.known) == 12


@pytest.mark.parametrize("make", [Renamed, Fields, lambda: Wrapper(Memory())])
def test_a_fit_that_cannot_be_undone_is_refused(make):
    assert est.leave_one_out(make(), X, Y).error == 0.5
    with pytest.raises(ValueError, match="learner must not have been fitted"):
        est.leave_one_out(make().fit(X, Y), X, Y)


def test_a_frozen_estimator_is_refused():
    with pytest.raises(ValueError, match="FrozenEstimator that keeps its fit"):
        est.leave_one_out(FrozenEstimator(est.NearestNeighbor().fit(X, Y)), X, Y)


class Descent:
    """Gradient descent from wherever the weight stands."""

    def __init__(self, rate=0.001, weight=0.0):
        self.rate, self.w = rate, weight

    def fit(self, X, y):
        self.w += self.rate * (y - self.predict(X)) @ X[:, 0]
        return self

    def predict(self, X):
        return self.w * X[:, 0]


def test_a_warm_start_is_refused_and_a_start_at_zero_is_not():
    assert est.leave_one_out(Descent(), X, Y, loss="squared").error > 0
    with pytest.raises(ValueError, match="Descent that already predicts"):
        est.leave_one_out(Descent().fit(X, Y), X, Y, loss="squared")


def test_a_frozen_part_of_a_learner_is_the_callers_choice():
    frozen = FrozenEstimator(est.NearestNeighbor().fit(X + 0.1, Y))
    assert est.leave_one_out(Holder(frozen), X, Y).error == 0
