"""Losses: what each asks of a fitted model, and how it scores the answers against the labels."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from estimators.arithmetic import (
    Array,
    Indices,
    Number,
    average,
    in_common,
    like,
    ratio,
    result,
    sum_of_squares,
)
from estimators.checks import must_be, one_of, show
from estimators.data import Table, as_column, as_numbers, encode, positions, take
from estimators.learners.protocol import Learner, estimator_type, predict_rows

LossOption: TypeAlias = str | Callable[[Any, Any], Any]

_NO_ROW_AUC = (
    "loss must have a value for a single row here, got 'auc', which compares rows: "
    "use cross_validate, or loss='brier'"
)


@dataclass(frozen=True, eq=False)
class Loss(ABC):
    """A loss bound to the labels of all rows."""

    y: Array
    # Whether the data holds Fractions, so that counts of mistakes become Fractions too.
    exact: bool

    def check(self, learner: Learner) -> None:  # noqa: B027
        """Refuse a learner, or labels, for which this loss would mean nothing."""

    def answers(self, model: Learner, X: Table, rows: Indices) -> Array:
        """What there is to score, with an entry for each of these rows."""
        return predict_rows(model, X, rows)

    @abstractmethod
    def per_row(self, rows: Indices, answers: Array) -> Array:
        """Fractions if ``exact`` and no float is involved."""

    def mean(self, rows: Indices, answers: Array) -> Number:
        return mean_loss(self.per_row(rows, answers))

    @abstractmethod
    def no_information_rate(self, answers: Array) -> Any:
        """Given an answer for every row, the mean loss over all n^2 pairs, in linear memory."""


class ZeroOne(Loss):
    def check(self, learner: Learner) -> None:
        if estimator_type(learner) == "regressor":
            raise ValueError(
                f"loss must suit a regressor such as {type(learner).__name__}, got 'zero-one', "
                "which counts every inexact prediction as a mistake: pass loss='squared'"
            )

    def per_row(self, rows: Indices, answers: Array) -> Array:
        wrong = self.y[rows] != answers
        if wrong.any():
            self._check_labels(answers[wrong])
        return in_common(wrong, exact=self.exact)[0]

    def no_information_rate(self, answers: Array) -> Any:
        """Claim point632.no-information-rate: the sum over classes of p (1 - q)."""
        guessed, pairs = _tally(answers), len(self.y) ** 2
        hits = sum(count * guessed.get(label, 0) for label, count in _tally(self.y).items())
        return ratio(pairs - hits, pairs, exact=self.exact)

    def _check_labels(self, answers: Array) -> None:
        """A class that y lacks is a mistake. A score, or another coding of the classes, is not."""
        labels = self._labels
        for answer in set(answers.tolist()) - labels:
            if isinstance(answer, Real):
                alike = answer % 1 == 0 and any(isinstance(label, Real) for label in labels)
            else:
                alike = not all(isinstance(label, Real) for label in labels)
            if not alike or (answer == -1 and labels == {0, 1}):
                wanted = f"labels like those of y, {show(labels)}, for the zero-one loss"
                raise ValueError(must_be("the predictions", wanted, answer))

    @cached_property
    def _labels(self) -> set[Any]:
        return set(self.y.tolist())


class Squared(Loss):
    def check(self, learner: Learner) -> None:
        as_numbers(self.y, "y, for the squared loss,")

    def per_row(self, rows: Indices, answers: Array) -> Array:
        truth, answers = self._numbers(rows, answers)
        return np.asarray((truth - answers) ** 2)

    def no_information_rate(self, answers: Array) -> Any:
        truth, answers = self._numbers(np.arange(len(self.y)), answers)
        spread = (sum_of_squares(truth) + sum_of_squares(answers)) / len(truth)
        return spread + average(truth - answers) ** 2

    def _numbers(self, rows: Indices, answers: Array) -> list[Array]:
        truth = as_numbers(self.y[rows], "y")
        return in_common(truth, as_numbers(answers, "predictions"), exact=self.exact)


@dataclass(frozen=True, eq=False)
class Custom(Loss):
    function: Callable[[Any, Any], Any]

    def per_row(self, rows: Indices, answers: Array) -> Array:
        return self._between(self.y[rows], answers.copy())

    def no_information_rate(self, answers: Array) -> Any:
        (labels, label_codes), (guesses, guess_codes) = encode(self.y), encode(answers)
        label_counts = np.bincount(label_codes).tolist()
        total: Number = 0
        for j, count in enumerate(np.bincount(guess_codes).tolist()):
            losses = self._between(labels.copy(), guesses[j : j + 1].repeat(len(labels)))
            total += count * (losses @ np.array(label_counts, dtype=losses.dtype))
        return total / len(self.y) ** 2

    def rewards_right_answers(self) -> bool:
        """Whether this is a score: larger for the labels themselves than for other labels."""
        labels, _ = encode(self.y)
        # A loss of probabilities need not be defined on labels.
        with contextlib.suppress(Exception), np.errstate(all="ignore"):
            right, wrong = (self._between(labels.copy(), np.roll(labels, by)) for by in (0, 1))
            return bool(right.sum() > wrong.sum())
        return False

    def _between(self, truth: Array, answers: Array) -> Array:
        values = as_column(
            self.function(truth, answers), "the result of loss", len(truth), per="row"
        )
        return in_common(as_numbers(values, "loss"), exact=self.exact)[0]


class OfScores(Loss):
    """Scores a model's confidence. With two classes, that is in the larger one."""

    @cached_property
    def _encoded(self) -> tuple[Array, Indices]:
        return encode(self.y)

    def _probabilities(self, model: Any, X: Table, rows: Indices) -> Array:
        """A column for every class of y, even one that this model never saw."""
        classes, _ = self._encoded
        name = f"the probabilities of {type(model).__name__}"
        given = as_numbers(model.predict_proba(take(X, rows)), name)
        if given.ndim == 1 and len(classes) == 2:
            given = np.column_stack([1 - given, given])
        known = np.arange(len(classes))
        if hasattr(model, "classes_"):
            seen = as_column(model.classes_, "classes_", len(model.classes_))
            known = positions(seen, classes, "classes_")
        if given.shape != (len(rows), len(known)):
            raise ValueError(f"{name} must have shape {len(rows), len(known)}, got {given.shape}")
        if len(stray := given[(given < 0) | (given > 1 + 1e-6)]):
            raise ValueError(must_be(name, "from 0 to 1", stray[0]))
        full = like(np.zeros((len(rows), len(classes))), given)
        full[:, known] = given
        return full[:, 1] if len(classes) == 2 else full


class Brier(OfScores, Squared):
    """The squared error of the probability of one of two classes, or its sum over more classes."""

    def check(self, learner: Learner) -> None:
        if not hasattr(learner, "predict_proba"):
            raise TypeError(must_be("learner", "one with predict_proba, for loss='brier'", learner))

    def answers(self, model: Learner, X: Table, rows: Indices) -> Array:
        return self._probabilities(model, X, rows)

    def per_row(self, rows: Indices, answers: Array) -> Array:
        return np.asarray(super().per_row(rows, answers).reshape(len(rows), -1).sum(axis=1))

    def no_information_rate(self, answers: Array) -> Any:
        return np.sum(super().no_information_rate(answers))

    def _numbers(self, rows: Indices, answers: Array) -> list[Array]:
        classes, codes = self._encoded
        truth = codes[rows] if len(classes) == 2 else codes[rows, None] == np.arange(len(classes))
        return in_common(truth, answers, exact=self.exact)


class Auc(OfScores):
    """1 - AUC: the share of pairs of unlike rows that the scores misorder, ties counted half."""

    def check(self, learner: Learner) -> None:
        if len(classes := self._encoded[0]) != 2:
            raise ValueError(must_be("y", "of 2 classes, for loss='auc'", classes.tolist()))
        scores = hasattr(learner, "decision_function") or hasattr(learner, "predict_proba")
        if not scores and estimator_type(learner) != "regressor":
            wanted = "a regressor, or have decision_function or predict_proba, for loss='auc'"
            raise TypeError(must_be("learner", wanted, learner))

    def answers(self, model: Any, X: Table, rows: Indices) -> Array:
        if hasattr(model, "decision_function"):
            # Only their order matters, and the vote of a perfect member is infinite.
            values = np.nan_to_num(model.decision_function(take(X, rows)), nan=np.nan)
            return as_numbers(as_column(values, "decision_function", len(rows)), "scores").copy()
        if hasattr(model, "predict_proba"):
            return self._probabilities(model, X, rows)
        return as_numbers(predict_rows(model, X, rows), "predictions")

    def has_both_classes(self, rows: Indices) -> bool:
        return bool(0 < self._encoded[1][rows].sum() < len(rows))

    def per_row(self, rows: Indices, answers: Array) -> Array:
        raise ValueError(_NO_ROW_AUC)

    def mean(self, rows: Indices, answers: Array) -> Number:
        if not self.has_both_classes(rows):
            raise ValueError(
                f"loss='auc' needs both classes among the rows that it scores, got {len(rows)} of "
                f"class {show(self.y[rows[0]])}: split with strata=y, or into fewer folds"
            )
        positive = self._encoded[1][rows] == 1
        low, high = np.sort(answers[~positive]), answers[positive]
        halves = low.searchsorted(high, "left").sum() + low.searchsorted(high, "right").sum()
        whole = 2 * len(low) * len(high)
        return ratio(whole - halves, whole, exact=self.exact)

    def no_information_rate(self, answers: Array) -> Any:
        return ratio(1, 2, exact=self.exact)


_NAMED: dict[str, type[Loss]] = {
    "zero-one": ZeroOne,
    "squared": Squared,
    "brier": Brier,
    "auc": Auc,
}


def as_loss(loss: LossOption, y: Array, *, exact: bool) -> Loss:
    if callable(loss):
        return Custom(y, exact, loss)
    return _NAMED[one_of(loss, "loss", _NAMED, otherwise="a function (y_true, y_pred)")](y, exact)


def check_per_row(loss: Loss) -> None:
    if isinstance(loss, Auc):
        raise ValueError(_NO_ROW_AUC)


def check_smaller_is_better(loss: Loss) -> None:
    if isinstance(loss, Custom) and loss.rewards_right_answers():
        raise ValueError(
            "loss must be smaller for right predictions than for wrong ones, got a score, which "
            "is larger: return 1 - score, or its negative"
        )


def mean_loss(losses: Array) -> Number:
    mean: Number = result(average(losses), "loss")
    return mean


def _tally(values: Array) -> dict[Any, int]:
    distinct, codes = encode(values)
    return dict(zip(distinct.tolist(), np.bincount(codes).tolist(), strict=True))
