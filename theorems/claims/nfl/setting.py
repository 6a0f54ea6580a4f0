"""The error of a learner as a formula, and small domains on which real learners are tried."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from math import prod
from typing import Any, NamedTuple, Self

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core.draws import Array, exactly, fractions
from theorems.claims.subsets import f, flip
from theorems.formulas.notation import (
    arrays,
    bit,
    define,
    equal,
    for_all,
    integers,
    reals,
    sum_over,
    two_to,
)
from theorems.kernel import terms
from theorems.kernel.propositions import Proposition
from theorems.kernel.terms import Definition

m, N, S, i, s = integers("m N S i s")
truth, guess = reals("truth guess")
P, h, w = arrays("P h w")
(u,) = arrays("u", rank=2)
H, G = arrays("H G", rank=3)

label = define("label", bit(f, i - 1), f, i)

# The chance of a mistake, from the independent chances that the truth and the guess are 1.
wrong = define("wrong", truth + guess - 2 * truth * guess, truth, guess)

# One training set. It leaves inputs i = 1..m unseen, and the learner says 1 with chance h[i].

unseen, labelings = (i, 1, m), (f, 0, two_to(m) - 1)
unseen_mass = sum_over(P[i], unseen)
error = define("error", sum_over(P[i] * wrong(label(f, i), h[i]), unseen), f)

ONE_SET = {
    "m": 3,
    "P": [Fraction(1, 8), Fraction(1, 4), Fraction(1, 8)],
    "h": [1, 0, Fraction(1, 3)],
}

# A random training set. Set s has chance w[s], and u[s, i] is 1 if it leaves input i unseen.

inputs, sets, targets = (i, 1, N), (s, 1, S), (f, 0, two_to(N) - 1)
guessing = define("guessing", sum_over(w[s] * u[s, i] * P[i], inputs, sets) / 2)()


def risk_of(name: str, says: terms.Array) -> Definition:
    """The expected error on target f of a learner that says 1 with chance says[s, f, i]."""
    mistakes = w[s] * u[s, i] * P[i] * wrong(label(f, i), says[s, f, i])
    return define(name, sum_over(mistakes, inputs, sets), f)


def blind(says: terms.Array) -> Proposition:
    """Changing the label of an unseen input does not change what the learner says of it."""
    same = equal(u[s, i] * says[s, flip(f, i - 1), i], u[s, i] * says[s, f, i])
    return for_all(same, targets, inputs, sets)


risk = risk_of("risk", H)

# The training set is the first or the second input, and the learner gives its label to all three.
RANDOM_SET: dict[str, Any] = {
    "N": 3,
    "S": 2,
    "P": [Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)],
    "w": [Fraction(3, 5), Fraction(2, 5)],
    "u": [[0, 1, 1], [1, 0, 1]],
    "H": lambda s, f, i: f >> (s - 1) & 1,
}


# Real learners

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


def shares(weights: Sequence[int]) -> Array:
    return fractions(weights) / sum(weights)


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


def priors(outcomes: int, lots: int) -> Array:
    """Every way to deal so many lots to the outcomes, with a row for each."""
    deals = combinations_with_replacement(range(outcomes), lots)
    return np.array(
        [np.bincount(deal, minlength=outcomes).tolist() for deal in deals], dtype=object
    )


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
