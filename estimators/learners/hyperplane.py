"""Two classes and a separating plane: what the perceptron and its relatives have in common.

A weight vector holds the coefficients, then the intercept if there is one. A row x of sign s
gives the signed sample z = s (x, 1), which the weights w get wrong if w.z <= 0.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from estimators import checks
from estimators.arithmetic import (
    Array,
    Indices,
    Number,
    check_finite,
    frozen,
    has_fractions,
    in_common,
    like,
    result,
)
from estimators.data import Data, as_column, as_features, as_numbers, positions
from estimators.learners.base import BaseLearner, two_classes

Schedule: TypeAlias = str | Callable[[int], Number]

# numpy 1 has no vecdot, and einsum is slower.
_dot_each = getattr(np, "vecdot", partial(np.einsum, "ij,j->i"))


def scores(X: Array, weights: Array) -> Array:
    """w.(x, 1) for each row.

    A matrix product would round a row differently according to where it stands in X. A dot
    product per row does not, so a row that training got right is predicted right too.
    """
    d = X.shape[1]
    values: Array = X @ weights[:d] if X.dtype == object else _dot_each(X, weights[:d])
    if len(weights) > d:
        values += weights[d]
    return values


@dataclass(frozen=True, eq=False)
class SignedSamples:
    X: Array
    signs: Array
    has_intercept: bool

    def __len__(self) -> int:
        return len(self.X)

    def margins(self, weights: Array, rows: slice | Indices = slice(None)) -> Array:
        margins = scores(self.X[rows], weights)
        margins *= self.signs[rows]
        return margins

    def mistakes(self, weights: Array) -> Indices:
        return np.flatnonzero(~(self.margins(weights) > 0))

    def vectors(self, rows: Indices) -> Array:
        """The signed samples of these rows."""
        signs = self.signs[rows, np.newaxis]
        signed: Array = self.X[rows] * signs
        return np.concatenate([signed, signs], axis=1) if self.has_intercept else signed

    def total(self, rows: Indices) -> Array:
        return like(self.vectors(rows).sum(axis=0), self.X)


@dataclass(frozen=True, eq=False)
class Training:
    """A checked call of ``fit``, with every number in one arithmetic."""

    samples: SignedSamples
    classes: Array
    start: Array
    rate: Number
    schedule: Schedule

    def step(self, t: int) -> Number:
        """The size of update t, counted from 1."""
        if isinstance(self.schedule, str):
            return self.rate if self.schedule == "constant" else self.rate / t
        factor = checks.positive(self.schedule(t), f"schedule({t})")
        step: Number = self.rate * like(factor, self.start).item()
        return step


class Hyperplane(BaseLearner):
    """A classifier that predicts ``classes_[1]`` where ``X @ coef_ + intercept_`` is positive."""

    learning_rate: Number
    schedule: Schedule
    fit_intercept: bool
    classes: Data

    def decision_function(self, X: Data) -> Array:
        """``X @ coef_ + intercept_``."""
        features = self._features(X)
        features, weights = in_common(features, [*self.coef_, self.intercept_])
        values = scores(features, weights)
        check_finite(values, "score of a row")
        return values

    def predict(self, X: Data) -> Array:
        """The class of each row; ``classes_[0]`` for a row on the plane."""
        sides = (self.decision_function(X) > 0).astype(np.intp)
        return self.classes_.take(sides)

    def _classifier_tags(self) -> dict[str, bool]:
        return {"multi_class": False}

    def _training(
        self, X: Data, y: Data, coef_init: Data, intercept_init: Number, classes: Data
    ) -> Training:
        features = as_features(X)
        n, d = features.shape
        labels = self._labels(X, y, n)
        if classes is None:
            classes, signs = two_classes(labels, if_one="; set classes to allow this")
        else:
            classes, _ = two_classes(as_column(classes, "classes", 2, per="class"), "classes")
            signs = 2 * positions(labels, classes, "y") - 1
        if not callable(self.schedule):
            checks.one_of(
                self.schedule, "schedule", ("constant", "inverse"), otherwise="a function"
            )
        rate = checks.positive(self.learning_rate, "learning_rate")
        start = self._start(d, coef_init, intercept_init)
        # With exact data a float option is taken as a decimal (0.1 is 1/10), to stay exact.
        options: list[Any] = [] if features.dtype == object else [start, rate]
        features, *_ = in_common(features, *options, exact=has_fractions(labels))
        return Training(
            SignedSamples(features, like(signs, features), self.fit_intercept),
            classes,
            like(start, features).copy(),
            like(rate, features).item(),
            self.schedule,
        )

    def _start(self, d: int, coef_init: Data, intercept_init: Number) -> Array:
        coef = np.zeros(d, dtype=np.int64)
        if coef_init is not None:
            coef = as_numbers(as_column(coef_init, "coef_init", d, per="column of X"), "coef_init")
        intercept = checks.real(intercept_init, "intercept_init")
        if checks.flag(self.fit_intercept, "fit_intercept"):
            return np.append(coef, np.array([intercept]))
        if intercept != 0:
            raise ValueError(checks.must_be("intercept_init", "0 without an intercept", intercept))
        return coef

    def _keep(self, X: Data, training: Training, weights: Array, steps: Any) -> None:
        d = training.samples.X.shape[1]
        check_finite(weights, "weight vector")
        self.classes_ = training.classes
        self.coef_ = weights[:d].copy()
        self.intercept_: Number = frozen(weights[d] if len(weights) > d else like(0, weights))
        self.steps_ = like(steps, weights)
        self.n_updates_ = len(steps)
        self._remember_columns(X, d)

    def _warn_unconverged(self, epochs: int) -> None:
        checks.warn(
            f"{type(self).__name__} still makes mistakes after max_epochs={epochs}: the classes "
            "may not be linearly separable; raise max_epochs, or use Pocket"
        )


def perceptron_loss(weights: Data, X: Data, y: Data) -> Number:
    """The sum over rows of max(0, -w.z), where z is the row times its sign.

    ``weights`` has an entry per column, and optionally an intercept last. ``y`` holds signs, -1
    or +1, or two classes, of which the larger is positive. The loss is 0 at w = 0 on any data.
    """
    samples, w = _samples_and_weights(weights, X, y)
    loss: Number = result(like(np.maximum(-samples.margins(w), 0).sum(), w), "loss")
    return loss


def perceptron_gradient(weights: Data, X: Data, y: Data) -> Array:
    """Minus the sum of the signed rows with w.z <= 0: a subgradient of `perceptron_loss`.

    It is the gradient wherever no row lies on the plane.
    """
    samples, w = _samples_and_weights(weights, X, y)
    gradient: Array = result(0 - samples.total(samples.mistakes(w)), "gradient")
    return gradient


def _samples_and_weights(weights: Data, X: Data, y: Data) -> tuple[SignedSamples, Array]:
    features, w = in_common(as_features(X), as_numbers(weights, "weights"))
    n, d = features.shape
    if w.shape not in ((d,), (d + 1,)):
        raise ValueError(
            f"weights must have {d} entries, or {d + 1} with an intercept, got shape {w.shape}"
        )
    labels = as_column(y, "y", n)
    signs = labels if set(labels.tolist()) <= {-1, 1} else two_classes(labels)[1]
    return SignedSamples(features, like(signs, w), len(w) > d), w
