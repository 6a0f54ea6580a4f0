"""Small domains, on which real learners are tried against every target."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from math import prod
from typing import Any, NamedTuple, Self

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core.draws import Array, exactly, shares

# Each is looked up when it is called for, so that a test can put a faulty one in its place.
LEARNERS: dict[str, Callable[[], Any]] = {
    "nearest neighbour": lambda: est.NearestNeighbor(),
    "stump": lambda: est.DecisionStump(),
    "contrarian": lambda: Contrarian(est.NearestNeighbor()),
}
learners = st.sampled_from(list(LEARNERS))


class Contrarian(NamedTuple):
    """Says the opposite of another learner."""

    other: Any

    def fit(self, X: Array, y: Array) -> "Contrarian":
        return Contrarian(self.other.fit(X, y))

    def predict(self, X: Array) -> Any:
        return 1 - self.other.predict(X)


class Memoriser:
    """Repeats the labels that it has seen, and gives one fixed label to every other input."""

    def __init__(self, otherwise: int) -> None:
        self.otherwise = otherwise

    def fit(self, X: Array, y: Array) -> Self:
        self.seen = dict(zip(map(tuple, X), y, strict=True))
        return self

    def predict(self, X: Array) -> list[int]:
        return [self.seen.get(tuple(x), self.otherwise) for x in X]


def labeling(number: int, size: int) -> list[int]:
    return [number >> k & 1 for k in range(size)]


class Domain(NamedTuple):
    """Inputs on a line, and their probabilities."""

    places: Sequence[int]
    P: Array

    @property
    def X(self) -> Array:
        return np.array(self.places)[:, None]

    @property
    def targets(self) -> list[list[int]]:
        return [labeling(number, len(self.P)) for number in range(2 ** len(self.P))]

    def error(self, learner: Any, y: Sequence[int], train: Sequence[int], **options: Any) -> Any:
        options = {"normalize": False, **options}
        return est.off_training_set_error(learner, self.X, y, train, weights=self.P, **options)

    def predictions(self, learner: Any, y: Sequence[int], train: Sequence[int]) -> Any:
        return learner.fit(self.X[list(train)], np.take(y, train)).predict(self.X)

    def samples(self, n: int) -> "Sampling":
        """Every sequence of n independent draws from P."""
        draws = list(product(range(len(self.P)), repeat=n))
        return Sampling(self, draws, np.array([prod(self.P[list(each)]) for each in draws]))


class Trained(NamedTuple):
    """A domain whose first inputs are the training set, with these labels."""

    domain: Domain
    labels: Sequence[int]

    @property
    def train(self) -> range:
        return range(len(self.labels))

    @property
    def targets(self) -> list[list[int]]:
        """Those that agree with the training set, by the number of their unseen part."""
        size = len(self.domain.P) - len(self.labels)
        return [[*self.labels, *labeling(number, size)] for number in range(2**size)]

    def errors(self, learner: Any, **options: Any) -> Array:
        """On each target, of a fresh fit."""
        return np.array(
            [self.domain.error(learner, y, self.train, **options) for y in self.targets]
        )

    def values(self, learner: Any) -> dict[str, Any]:
        seen = len(self.labels)
        guesses = self.domain.predictions(learner, self.labels, self.train)[seen:]
        return {"m": len(guesses), "P": self.domain.P[seen:], "h": guesses}


class Sampling(NamedTuple):
    """A domain, with training sets and their chances."""

    domain: Domain
    sets: Sequence[Sequence[int]]
    w: Array

    def risk(self, learner: Any, y: Sequence[int]) -> Any:
        return self.w @ [self.domain.error(learner, y, train) for train in self.sets]

    def risks(self, learner: Any) -> Array:
        """On each target."""
        return np.array([self.risk(learner, y) for y in self.domain.targets])

    def says(self, learner: Any) -> Callable[[int, int, int], Any]:
        """The learner's label for input i, after training set s of target f."""
        domain = self.domain
        table = [[domain.predictions(learner, y, t) for y in domain.targets] for t in self.sets]
        return lambda s, f, i: table[s - 1][f][i - 1]

    def values(self) -> dict[str, Any]:
        size = len(self.domain.P)
        left_out = [[int(k not in train) for k in range(size)] for train in self.sets]
        return {"N": size, "S": len(self.sets), "P": self.domain.P, "w": self.w, "u": left_out}


@cache
def distributions(size: int) -> st.SearchStrategy[Array]:
    return exactly(size, st.integers(1, 4)).map(shares)


@cache
def domains(size: int) -> st.SearchStrategy[Domain]:
    return st.builds(Domain, st.permutations(range(size)), distributions(size))


_LABELS = st.lists(st.integers(0, 1), min_size=1, max_size=3)


@st.composite
def trained(draw: st.DrawFn, most_unseen: int = 3) -> Trained:
    labels = draw(_LABELS)
    return Trained(draw(domains(len(labels) + draw(st.integers(1, most_unseen)))), labels)


@cache
def _training_sets(size: int, most: int) -> st.SearchStrategy[list[list[int]]]:
    return st.lists(
        st.lists(st.integers(0, size - 1), min_size=1, max_size=2), min_size=1, max_size=most
    )


@st.composite
def samplings(draw: st.DrawFn, most_fits: int = 8) -> Sampling:
    """Two or three inputs. A learner is fitted once for each target and training set."""
    size = draw(st.integers(2, 3))
    chosen = draw(_training_sets(size, most_fits // 2**size))
    return Sampling(draw(domains(size)), chosen, draw(distributions(len(chosen))))
