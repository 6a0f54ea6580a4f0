"""Bagging: fit a learner on resamples, and let the members vote or take their mean."""

import copy
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from functools import partial
from numbers import Integral
from typing import Any, Self

import numpy as np

from estimators import checks
from estimators.arithmetic import Array, Indices, Number, has_fractions, in_common, share_of
from estimators.data import Data, Table, as_indices, as_numbers, as_table, encode, positions
from estimators.draws import Resamples
from estimators.learners.base import Randomized, classifier_tags, for_classifiers, score_of
from estimators.learners.earlier_fits import unfitted
from estimators.learners.protocol import (
    Learner,
    check_learner,
    estimator_type,
    fit_rows,
    predict_rows,
)
from estimators.learners.stump import DecisionStump
from estimators.parallel import Runner
from estimators.schemes import Rows


@dataclass(eq=False, repr=False)
class Bagging(Randomized):
    """An ensemble of copies of ``estimator`` (a stump by default), each fitted on a resample.

    ``max_samples`` is the size of a resample: a count, or a multiple of n rounded down.
    ``indices``, a row of positions per member, replaces the draws. ``aggregate`` is "vote", with
    ties to the smallest label, or "mean"; by default "mean" if the estimator is a regressor.

    Fitted: ``estimators_``, ``estimators_samples_``, ``oob_score_`` and, for a vote, ``classes_``.
    """

    estimator: Learner | None = None
    _: KW_ONLY
    n_estimators: int = 10
    max_samples: Number = 1.0
    aggregate: str | None = None
    rng: checks.Seed = None
    random_state: checks.Seed = None
    indices: Data = None
    n_jobs: int | None = None
    progress: bool = False

    def fit(self, X: Data, y: Data) -> Self:
        """Fit each member on its own resample."""
        check_learner(self._member, "estimator")
        runner = Runner(self.n_jobs, self.progress)
        if self.aggregate is not None:
            checks.one_of(self.aggregate, "aggregate", ("vote", "mean"), otherwise="None")
        table = as_table(X, "X")
        labels = self._labels(X, y, len(table))
        if self._estimator_type == "regressor":
            as_numbers(labels, "y")
        draws = self._resamples(len(table))
        replay = copy.deepcopy(draws)
        work = partial(fit_rows, unfitted(self._member, table, labels), table, labels)
        self.estimators_ = list(runner.map(work, draws, draws.count, "bagging"))
        self._replay, self._exact = replay, has_fractions(table) or has_fractions(labels)
        if self._estimator_type == "classifier":
            self.classes_, _ = encode(labels)
        # Found now so that the data need not be kept. An ensemble without a score is still one.
        try:
            self._out_of_bag: Number | str = self._score_out_of_bag(table, labels)
        except ValueError as error:
            self._out_of_bag = str(error)
        self._remember_columns(X, table.size // len(table))
        return self

    @property
    def oob_score_(self) -> Number:
        """`score` on the training rows, each predicted by the members that did not see it.

        A row that every member saw is left out of the score.
        """
        self._check_fitted()
        if isinstance(self._out_of_bag, str):
            raise AttributeError(f"there is no oob_score_: {self._out_of_bag}")
        return self._out_of_bag

    @property
    def estimators_samples_(self) -> Indices:
        """The rows that each member was fitted on. Drawn again on each access, not stored."""
        self._check_fitted()
        return np.array(list(copy.deepcopy(self._replay)))

    def predict(self, X: Data) -> Array:
        """The vote or mean of the members."""
        return self._combine(*self._totals_of_all(X))

    @for_classifiers
    def predict_proba(self, X: Data) -> Array:
        """The share of the members that vote for each of ``classes_``."""
        votes, _ = self._totals_of_all(X)
        exact = self._exact or has_fractions(X)
        return np.asarray(in_common(votes, exact=exact)[0] / len(self.estimators_))

    def _totals_of_all(self, X: Data) -> tuple[Array, Indices]:
        table = self._table(X)
        return self._totals(table, [np.arange(len(table))] * len(self.estimators_))

    def _totals(self, table: Table, asked: Iterable[Indices]) -> tuple[Array, Indices]:
        """Ask each member about some rows. By row: the votes or the sum, and how many answered."""
        votes = self._estimator_type == "classifier"
        exact = has_fractions(table)
        counts = np.zeros(len(table), dtype=np.intp)
        totals: Array = np.zeros((len(table), len(self.classes_)) if votes else len(table), np.intp)
        for member, rows in zip(self.estimators_, asked, strict=True):
            if len(rows) == 0:
                continue
            answers = predict_rows(member, table, rows)
            counts[rows] += 1
            if votes:
                name = "a vote (or set aggregate='mean')"
                totals[rows, positions(answers, self.classes_, name)] += 1
            else:
                (answers,) = in_common(as_numbers(answers, "predictions"), exact=exact)
                totals = totals.astype(np.result_type(totals, answers), copy=False)
                totals[rows] += answers
        return totals, counts

    def _combine(self, totals: Array, counts: Indices) -> Array:
        if self._estimator_type == "classifier":
            return np.asarray(self.classes_.take(totals.argmax(axis=1)))
        return np.asarray(np.divide(*in_common(totals, counts)))

    def _score_out_of_bag(self, table: Table, labels: Array) -> Number:
        n, resamples = len(table), copy.deepcopy(self._replay)
        missed = (np.flatnonzero(np.bincount(rows, minlength=n) == 0) for rows in resamples)
        totals, counts = self._totals(table, missed)
        truth = labels[scored := counts > 0]
        if len(truth) == 0:
            raise ValueError("every member saw every row")
        predictions = self._combine(totals[scored], counts[scored])
        weights = np.ones(len(truth), dtype=np.intp)
        return score_of(self._estimator_type, truth, predictions, weights, exact=self._exact)

    def _resamples(self, n: int) -> Resamples:
        if self.indices is not None:
            given = as_indices(self.indices, "indices", n, ndim=2)
            if given.size == 0:
                raise ValueError(f"indices must not be empty, got shape {given.shape}")
            return Resamples([Rows(n, given.shape[1])], len(given), given)
        size = checks.positive(self.max_samples, "max_samples")
        if not isinstance(size, Integral):
            size = max(1, share_of(size, n))
        count = checks.integer(self.n_estimators, "n_estimators")
        return Resamples([Rows(n, int(size))], count, self._generator())

    @property
    def _member(self) -> Any:
        return DecisionStump() if self.estimator is None else self.estimator

    @property
    def _estimator_type(self) -> str:
        averages = estimator_type(self.estimator) == "regressor"
        averages = self.aggregate == "mean" if self.aggregate else averages
        return "regressor" if averages else "classifier"

    def _classifier_tags(self) -> dict[str, bool]:
        return classifier_tags(self._member, "poor_score", "multi_class")
