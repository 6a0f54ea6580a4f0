"""Discrete AdaBoost, and for more than two classes its extension SAMME."""

import inspect
import math
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import Any, Self

import numpy as np

from estimators import checks
from estimators.arithmetic import Array, Indices, Number, has_fractions, in_common, to_fraction
from estimators.data import Data, Table, as_column, as_table, as_weights, encode, positions
from estimators.learners.base import BaseLearner, check_several_classes, classifier_tags
from estimators.learners.earlier_fits import unfitted
from estimators.learners.protocol import Learner, check_learner, fit_rows, predict_rows
from estimators.learners.stump import DecisionStump

# Exact weights can double in length every round.
MAX_EXACT_BITS = 2**14


@dataclass(eq=False, repr=False)
class AdaBoost(BaseLearner):
    """A weighted vote of copies of ``estimator`` (a stump by default), fitted in turn.

    With K classes, a member of weighted error e votes with alpha = log((K - 1)(1 - e)/e)/2, and
    the rows are then reweighted so that its error is that of chance, (K - 1)/K. Training ends
    early when e is that already, since nothing would change, or 0 or 1, when alpha is infinite.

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
        labels = self._labels(X, y, len(table))
        classes, codes = encode(labels)
        check_several_classes(classes)
        weights = _first_weights(table, labels, sample_weight)
        learner = unfitted(learner, table, labels, sample_weight=weights)
        rows, K = np.arange(len(table)), len(classes)
        members: list[Any] = []
        errors = []
        for _ in range(rounds):
            _check_length(weights, len(members), rounds)
            member = fit_rows(learner, table, labels, rows, sample_weight=weights.copy())
            wrong = _codes(member, table, classes) != codes
            error = (weights * wrong).sum() / weights.sum()
            members.append(member)
            errors.append(error)
            if error in (0, 1) or _is_chance(error, K):
                break
            weights = _next_weights(weights, wrong, K)
        self.classes_, self.estimators_ = classes, members
        self.estimator_errors_ = np.array(errors)
        self.estimator_weights_ = np.array([_alpha(error, K) for error in errors])
        self._remember_columns(X, table.size // len(table))
        if _is_chance(errors[0], K):
            checks.warn("the first member is no better than chance, so AdaBoost learned nothing")
        return self

    def decision_function(self, X: Data) -> Array:
        """The sum of the alphas that vote for each class, in floats: a column for each.

        With two classes it is flat: the sum for ``classes_[1]`` less that for ``classes_[0]``.
        """
        table = self._table(X)
        pairs = zip(self.estimator_weights_, self._votes(table), strict=True)
        if len(self.classes_) == 2:
            return np.asarray(sum(alpha * (2 * codes - 1) for alpha, codes in pairs))
        totals = np.zeros((len(table), len(self.classes_)))
        for alpha, codes in pairs:
            totals[np.arange(len(table)), codes] += alpha
        return totals

    def predict(self, X: Data) -> Array:
        """The class with the heaviest vote; the smallest of them in a tie."""
        table = self._table(X)
        errors, K = self.estimator_errors_, len(self.classes_)
        if errors.dtype == object and 0 < errors[-1] < 1:
            # The largest sum of logarithms is the largest product of odds, which is exact.
            votes: Array = np.ones((len(table), K), dtype=object)
            for error, codes in zip(errors, self._votes(table), strict=True):
                votes[np.arange(len(table)), codes] *= _odds(error, K)
        else:
            votes = self.decision_function(table)
        winners: Indices = votes.argmax(axis=1) if votes.ndim == 2 else (votes > 0).astype(np.intp)
        return self.classes_.take(winners)

    def staged_sample_weights(
        self, X: Data, y: Data, sample_weight: Data = None
    ) -> Iterator[Array]:
        """Given the arguments of `fit`: the weights before each round, then after the last.

        Each sums to 1. A member that is always right or always wrong leaves them as they were.
        """
        table = self._table(X)
        labels = as_column(y, "y", len(table))
        codes = positions(labels, self.classes_, "y")
        weights = _first_weights(table, labels, sample_weight)
        yield weights.copy()
        for votes in self._votes(table):
            weights = _next_weights(weights, votes != codes, len(self.classes_))
            yield weights.copy()

    def _votes(self, table: Table) -> Iterator[Indices]:
        return (_codes(member, table, self.classes_) for member in self.estimators_)

    def _classifier_tags(self) -> dict[str, bool]:
        return classifier_tags(self.estimator, "multi_class")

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


def _codes(member: Learner, table: Table, classes: Array) -> Indices:
    predictions = predict_rows(member, table, np.arange(len(table)))
    return positions(predictions, classes, "the predictions of estimator")


def _reweighted(weights: Array, wrong: Array) -> Array:
    """Claim boosting.reweighting: the same as the factors exp(+-alpha), but rational."""
    lost, won = weights[wrong].sum(), weights[~wrong].sum()
    if lost == 0 or won == 0:
        return weights
    return np.asarray(weights / np.where(wrong, 2 * lost, 2 * won))


def _next_weights(weights: Array, wrong: Array, K: int) -> Array:
    halves = _reweighted(weights, wrong)
    if K == 2 or halves is weights:
        return halves
    return np.asarray(np.where(wrong, halves * (K - 1), halves) * 2 / K)


def _is_chance(error: Number, K: int) -> bool:
    return abs(K * error - (K - 1)) <= (1e-12 if isinstance(error, float) else 0)


def _odds(error: Number, K: int) -> Fraction:
    return (K - 1) * (1 - to_fraction(error)) / to_fraction(error)


def _alpha(error: Number, K: int) -> float:
    if error in (0, 1):
        return math.inf if error == 0 else -math.inf
    if _is_chance(error, K):
        return 0.0
    odds = _odds(error, K)
    if 1e-300 < odds < 1e300:
        return math.log(odds) / 2
    return (math.log(odds.numerator) - math.log(odds.denominator)) / 2


def _check_length(weights: Array, done: int, rounds: int) -> None:
    if weights.dtype == object and max(w.denominator for w in weights) >> MAX_EXACT_BITS:
        raise ValueError(
            f"n_estimators must be at most {done} for exact boosting of this data, got {rounds}: "
            f"the weights have outgrown {MAX_EXACT_BITS} bits; pass floats"
        )
