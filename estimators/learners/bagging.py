"""Bagging: fit a learner on resamples, and let the members vote or take their mean."""

import copy
from dataclasses import KW_ONLY, dataclass
from functools import partial
from numbers import Integral
from typing import Self

import numpy as np

from estimators import checks
from estimators.arithmetic import Array, Indices, Number, has_fractions, in_common, share_of
from estimators.data import Data, as_column, as_indices, as_numbers, as_table, encode, positions
from estimators.draws import Resamples
from estimators.learners.base import BaseLearner
from estimators.learners.protocol import (
    Learner,
    check_learner,
    fit_rows,
    is_regressor,
    predict_rows,
)
from estimators.learners.stump import DecisionStump
from estimators.parallel import Runner


@dataclass(eq=False, repr=False)
class Bagging(BaseLearner):
    """An ensemble of copies of ``estimator`` (a stump by default), each fitted on a resample.

    ``max_samples`` is the size of a resample: a count, or a multiple of n rounded down.
    ``indices``, a row of positions per member, replaces the draws. ``aggregate`` is "vote", with
    ties to the smallest label, or "mean"; by default "mean" if the estimator is a regressor.

    Fitted: ``estimators_``, ``estimators_samples_`` and, for a vote, ``classes_``.
    """

    estimator: Learner | None = None
    _: KW_ONLY
    n_estimators: int = 10
    max_samples: Number = 1.0
    aggregate: str | None = None
    rng: checks.Seed = None
    indices: Data = None
    n_jobs: int | None = None
    progress: bool = False

    def fit(self, X: Data, y: Data) -> Self:
        """Fit each member on its own resample."""
        learner = DecisionStump() if self.estimator is None else self.estimator
        check_learner(learner, "estimator")
        runner = Runner(self.n_jobs, self.progress)
        table = as_table(X, "X")
        labels = as_column(y, "y", len(table))
        if self.aggregate is not None:
            checks.one_of(self.aggregate, "aggregate", ("vote", "mean"), otherwise="None")
        if self._estimator_type == "regressor":
            as_numbers(labels, "y")
        draws = self._resamples(len(table))
        replay = copy.deepcopy(draws)
        work = partial(fit_rows, learner, table, labels)
        self.estimators_ = list(runner.map(work, draws, draws.count, "bagging"))
        self._replay = replay
        if self._estimator_type == "classifier":
            self.classes_, _ = encode(labels)
        self._remember_columns(X, table.size // len(table))
        return self

    @property
    def estimators_samples_(self) -> Indices:
        """The rows that each member was fitted on. Drawn again on each access, not stored."""
        self._check_fitted()
        return np.array(list(copy.deepcopy(self._replay)))

    def predict(self, X: Data) -> Array:
        """The vote or mean of the members."""
        self._check_fitted()
        table = as_table(X, "X")
        rows = np.arange(len(table))
        answers = (predict_rows(member, table, rows) for member in self.estimators_)
        if self._estimator_type == "regressor":
            exact = has_fractions(table)
            total = sum(in_common(as_numbers(a, "predictions"), exact=exact)[0] for a in answers)
            return np.asarray(total / len(self.estimators_))
        votes = np.zeros((len(table), len(self.classes_)), dtype=np.intp)
        for answer in answers:
            votes[rows, positions(answer, self.classes_, "a vote (or set aggregate='mean')")] += 1
        winners: Indices = votes.argmax(axis=1)
        return self.classes_.take(winners)

    def _resamples(self, n: int) -> Resamples:
        if self.indices is not None:
            given = as_indices(self.indices, "indices", n, ndim=2)
            if given.size == 0:
                raise ValueError(f"indices must not be empty, got shape {given.shape}")
            return Resamples(n, len(given), given.shape[1], given)
        size = checks.positive(self.max_samples, "max_samples")
        if not isinstance(size, Integral):
            size = max(1, share_of(size, n))
        count = checks.integer(self.n_estimators, "n_estimators")
        return Resamples(n, count, int(size), checks.generator(self.rng))

    @property
    def _estimator_type(self) -> str:
        averages = self.aggregate == "mean" if self.aggregate else is_regressor(self.estimator)
        return "regressor" if averages else "classifier"
