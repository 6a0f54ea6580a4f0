"""Discrete AdaBoost for two classes."""

import inspect
import math
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from estimators import checks
from estimators.arithmetic import Array, Indices, Number, has_fractions, in_common, to_fraction
from estimators.data import Data, Table, as_column, as_table, as_weights, positions
from estimators.learners.base import BaseLearner, two_classes
from estimators.learners.protocol import Learner, check_learner, fresh, predict_rows
from estimators.learners.stump import DecisionStump

# Exact weights can double in length every round.
MAX_EXACT_BITS = 2**14


@dataclass(eq=False, repr=False)
class AdaBoost(BaseLearner):
    """A weighted vote of copies of ``estimator`` (a stump by default), fitted in turn.

    A member of weighted error e votes with alpha = log((1 - e)/e)/2, and the rows are then
    reweighted so that its mistakes carry half the weight. Training ends early when e is 1/2,
    since nothing would change, or 0 or 1, when alpha is infinite and that member decides alone.

    Fitted: ``classes_``, and for each round ``estimators_``, ``estimator_errors_`` (exact on
    Fractions) and ``estimator_weights_`` (the alphas). See also `staged_sample_weights`.
    """

    estimator: Learner | None = None
    _: KW_ONLY
    n_estimators: int = 50

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Boost from the given weights, or from equal ones."""
        learner = self._weak_learner()
        rounds = checks.integer(self.n_estimators, "n_estimators")
        table = as_table(X, "X")
        labels = as_column(y, "y", len(table))
        classes, signs = two_classes(labels)
        weights = _first_weights(table, labels, sample_weight)
        members: list[Any] = []
        errors = []
        for _ in range(rounds):
            _check_length(weights, len(members), rounds)
            member = fresh(learner)
            member.fit(table.copy(), labels.copy(), sample_weight=weights.copy())
            wrong = _signs(member, table, classes) != signs
            error = (weights * wrong).sum() / weights.sum()
            members.append(member)
            errors.append(error)
            if error in (0, 1) or _is_chance(error):
                break
            weights = _reweighted(weights, wrong)
        self.classes_, self.estimators_ = classes, members
        self.estimator_errors_ = np.array(errors)
        self.estimator_weights_ = np.array([_alpha(error) for error in errors])
        self._remember_columns(X, table.size // len(table))
        if _is_chance(errors[0]):
            checks.warn("the first member is no better than chance, so AdaBoost learned nothing")
        return self

    def decision_function(self, X: Data) -> Array:
        """The sum of alpha times each member's sign, in floats: positive for ``classes_[1]``."""
        votes = self._votes(X)
        return np.asarray(sum(a * v for a, v in zip(self.estimator_weights_, votes, strict=True)))

    def predict(self, X: Data) -> Array:
        """The class with the heavier vote; ``classes_[0]`` in a tie."""
        self._check_fitted()
        errors = self.estimator_errors_
        if errors.dtype == object and 0 < errors[-1] < 1:
            # The logarithms sum to more than 0 just when the odds multiply to more than 1.
            pairs = zip(errors, self._votes(X), strict=True)
            odds = math.prod(np.where(v > 0, (1 - e) / e, e / (1 - e)) for e, v in pairs)
            return self.classes_.take((np.asarray(odds) > 1).astype(np.intp))
        sides = (self.decision_function(X) > 0).astype(np.intp)
        return self.classes_.take(sides)

    def staged_sample_weights(
        self, X: Data, y: Data, sample_weight: Data = None
    ) -> Iterator[Array]:
        """Given the arguments of `fit`: the weights before each round, then after the last.

        Each sums to 1. A member that is always right or always wrong leaves them as they were.
        """
        self._check_fitted()
        table = as_table(X, "X")
        labels = as_column(y, "y", len(table))
        signs = 2 * positions(labels, self.classes_, "y") - 1
        weights = _first_weights(table, labels, sample_weight)
        yield weights.copy()
        for votes in self._votes(table):
            weights = _reweighted(weights, votes != signs)
            yield weights.copy()

    def _votes(self, X: Data) -> Iterator[Indices]:
        self._check_fitted()
        table = as_table(X, "X")
        return (_signs(member, table, self.classes_) for member in self.estimators_)

    def _weak_learner(self) -> Any:
        learner = DecisionStump() if self.estimator is None else self.estimator
        check_learner(learner, "estimator")
        parameters = inspect.signature(learner.fit).parameters.values()
        if not any(p.name == "sample_weight" or p.kind is p.VAR_KEYWORD for p in parameters):
            wanted = "a learner whose fit takes sample_weight"
            raise TypeError(checks.must_be("estimator", wanted, learner))
        return learner


def _first_weights(table: Table, labels: Array, sample_weight: Data) -> Array:
    given = as_weights(sample_weight, "sample_weight", len(table))
    (weights,) = in_common(given, exact=has_fractions(table) or has_fractions(labels))
    return np.asarray(weights / weights.sum())


def _signs(member: Learner, table: Table, classes: Array) -> Indices:
    predictions = predict_rows(member, table, np.arange(len(table)))
    return 2 * positions(predictions, classes, "the predictions of estimator") - 1


def _reweighted(weights: Array, wrong: Array) -> Array:
    """Claim boosting.reweighting: the same as the factors exp(+-alpha), but rational."""
    lost, won = weights[wrong].sum(), weights[~wrong].sum()
    if lost == 0 or won == 0:
        return weights
    return np.asarray(weights / np.where(wrong, 2 * lost, 2 * won))


def _is_chance(error: Number) -> bool:
    return abs(2 * error - 1) <= (1e-12 if isinstance(error, float) else 0)


def _alpha(error: Number) -> float:
    if error in (0, 1):
        return math.inf if error == 0 else -math.inf
    if _is_chance(error):
        return 0.0
    odds = (1 - to_fraction(error)) / to_fraction(error)
    if 1e-300 < odds < 1e300:
        return math.log(odds) / 2
    return (math.log(odds.numerator) - math.log(odds.denominator)) / 2


def _check_length(weights: Array, done: int, rounds: int) -> None:
    if weights.dtype == object and max(w.denominator for w in weights) >> MAX_EXACT_BITS:
        raise ValueError(
            f"n_estimators must be at most {done} for exact boosting of this data, got {rounds}: "
            f"the weights have outgrown {MAX_EXACT_BITS} bits; pass floats"
        )
