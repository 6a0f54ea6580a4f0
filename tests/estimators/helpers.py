"""Data and small learners that several test modules use."""

from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np

import estimators as est

X4 = [1, 2, 4, 8]
XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]


def exact(values):
    return np.vectorize(Fraction, otypes=[object])(np.array(values, dtype=object))


def assert_exact(got, expected):
    """Equal, and made of Fractions: 0.5 == Fraction(1, 2) would pass a plain comparison."""
    assert np.array(got).tolist() == np.array(expected).tolist()
    assert {type(value) for value in np.array(got, dtype=object).flat} == {Fraction}


def general(statistic):
    """The same statistic, hidden from the fast paths."""
    return lambda data: statistic(data)


def all_resamples(n):
    return list(product(range(n), repeat=n))


def blobs(n=60, d=3, classes=2, seed=0):
    """Gaussian classes that overlap."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(n) % classes
    return rng.normal(size=(n, d)) + y[:, np.newaxis], y


def separable(n=200, d=4, margin=0.2, seed=0):
    """Two classes on either side of a plane that misses the origin."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    y = np.where(X[:, 0] > 0.5, 1, -1)
    X[:, 0] += margin * y
    return X, y


class Constant:
    def __init__(self, value):
        self.value = value

    def fit(self, X, y):
        """Returns nothing, as many a quickly written learner does."""

    def predict(self, X):
        return [self.value] * len(X)


class Majority:
    def fit(self, X, y):
        counts = Counter(y.tolist())
        self.label = max(sorted(counts), key=counts.get)
        return self

    def predict(self, X):
        return [self.label] * len(X)


class Mean:
    def fit(self, X, y):
        self.value = y.sum() / len(y)
        return self

    def predict(self, X):
        return [self.value] * len(X)


def resamples_of(n, **options):
    """The positions that `bootstrap` hands to a statistic, for each resample."""
    seen = []
    est.bootstrap(np.arange(n), lambda rows: seen.append(rows.tolist()) or 0, **options)
    return seen[1:]
