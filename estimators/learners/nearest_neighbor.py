"""Nearest neighbours in Euclidean distance, with ties broken regardless of the order of rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from estimators import checks
from estimators.arithmetic import Array, Indices, check_finite, has_fractions, in_common
from estimators.data import Data, as_features, as_numbers, encode
from estimators.draws import BATCH_SIZE
from estimators.learners.base import BaseLearner, for_classifiers


@dataclass(kw_only=True, eq=False, repr=False)
class NearestNeighbor(BaseLearner):
    """Predict the vote, or with ``aggregate="mean"`` the mean, of the nearest training rows.

    Of rows at equal distance the one further left (lexicographically smaller) is nearer, then
    the one with the smaller label. A tied vote goes to the smallest label. Fitted: ``classes_``.
    """

    n_neighbors: int = 1
    aggregate: str = "vote"

    def fit(self, X: Data, y: Data) -> Self:
        """Remember the rows."""
        features = as_features(X)
        n, d = features.shape
        labels = self._labels(X, y, n)
        if checks.integer(self.n_neighbors, "n_neighbors") > n:
            wanted = f"at most the number of rows ({n})"
            refusal = checks.must_be("n_neighbors", wanted, self.n_neighbors)
            raise ValueError(f"{refusal} for n_samples={n}")
        if checks.one_of(self.aggregate, "aggregate", ("vote", "mean")) == "mean":
            (labels,) = in_common(as_numbers(labels, "y"), exact=has_fractions(features))
        self.classes_, self._codes = encode(labels)
        # Stored in the order that breaks ties, so that the first of equal distances wins.
        self._order = np.lexsort([self._codes, *features.T[::-1]])
        self._columns = np.ascontiguousarray(features[self._order].T)
        self._remember_columns(X, d)
        return self

    def predict(self, X: Data) -> Array:
        """The vote or mean of each row's neighbours."""
        return self._combine(self._nearest(X, self.n_neighbors))

    @for_classifiers
    def predict_proba(self, X: Data) -> Array:
        """The share of each row's neighbours in each of ``classes_``."""
        neighbors = self._nearest(X, self.n_neighbors)
        votes = np.zeros((len(neighbors), len(self.classes_)), dtype=np.intp)
        np.add.at(votes, (np.arange(len(votes))[:, np.newaxis], self._codes[neighbors]), 1)
        exact = has_fractions(X) or has_fractions(self._columns)
        return np.asarray(in_common(votes, exact=exact)[0] / self.n_neighbors)

    def _nearest(self, X: Data, count: int) -> Indices:
        """For each row of X, the ``count`` nearest training rows, nearest first."""
        queries, columns = in_common(self._features(X), self._columns)
        height = max(1, BATCH_SIZE // columns.shape[1])
        blocks = (queries[start : start + height] for start in range(0, len(queries), height))
        nearest = [_smallest(_squared_distances(block, columns), count) for block in blocks]
        return self._order.take(np.concatenate(nearest))

    def _combine(self, neighbors: Indices) -> Array:
        codes = np.sort(self._codes[neighbors], axis=1)
        k = codes.shape[1]
        if self.aggregate == "mean":
            means: Array = self.classes_[codes].sum(axis=1) / k
            return means
        # In a sorted row, the first run of equal codes to reach the greatest length wins.
        run_starts = np.where(np.diff(codes, axis=1, prepend=-1) > 0, np.arange(k), 0)
        lengths = np.arange(k) - np.maximum.accumulate(run_starts, axis=1)
        winners: Indices = codes[np.arange(len(codes)), lengths.argmax(axis=1)]
        return self.classes_.take(winners)

    @property
    def _estimator_type(self) -> str:
        return "regressor" if self.aggregate == "mean" else "classifier"


def _squared_distances(queries: Array, columns: Array) -> Array:
    """From differences: expanding the square is faster, but loses ties and offset data."""
    total: Array = np.zeros((len(queries), columns.shape[1]), dtype=columns.dtype)
    for query, column in zip(queries.T, columns, strict=True):
        difference = query[:, np.newaxis] - column
        difference *= difference
        total += difference
    check_finite(total.max(), "squared distance between two rows")
    return total


def _smallest(distances: Array, count: int) -> Indices:
    """The first ``count`` positions of a stable sort of each row, without the full sort."""
    if count == 1:
        first: Indices = distances.argmin(axis=1, keepdims=True)
        return first
    cutoff = np.partition(distances, count - 1, axis=1)[:, [count - 1]]
    rows, candidates = np.nonzero(distances <= cutoff)
    ranked = candidates[np.lexsort([distances[rows, candidates], rows])]
    starts = np.searchsorted(rows, np.arange(len(distances)))
    return ranked.take(starts[:, np.newaxis] + np.arange(count))
