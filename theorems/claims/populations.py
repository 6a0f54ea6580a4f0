"""Small populations, whose samples can all be listed, so that expectations are exact."""

import itertools
import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from hypothesis import strategies as st

from theorems.claims.core.draws import Array, chances, exactly, fractions

Statistic = Callable[[Array], Any]


class Enumeration(NamedTuple):
    """Every outcome, as a row of `samples`, with its chance."""

    chances: list[Fraction]
    samples: Array

    def expectation(self, values: Iterable[Any]) -> Any:
        return sum(chance * value for chance, value in zip(self.chances, values, strict=True))

    def variance(self, values: Iterable[Any]) -> Any:
        listed = fractions(list(values))
        return self.expectation((listed - self.expectation(listed)) ** 2)

    @property
    def values(self) -> dict[str, Any]:
        count, size = self.samples.shape[:2]
        return {"W": count, "n": size, "P": self.chances, "X": self.samples}


class Population(NamedTuple):
    """What one observation can be, and how likely each of those is."""

    members: list[Any]
    chances: list[Fraction]

    @property
    def mean(self) -> Any:
        return self.draws(1).expectation(self.members)

    def central_moment(self, order: int) -> Any:
        return self.draws(1).expectation((fractions(self.members) - self.mean) ** order)

    def draws(self, size: int) -> Enumeration:
        """All sequences of so many independent observations, as `number_of` numbers them."""
        sequences = [each[::-1] for each in itertools.product(self.members, repeat=size)]
        return Enumeration(
            [math.prod(each) for each in itertools.product(self.chances, repeat=size)],  # type: ignore[misc]
            fractions(sequences),
        )

    def sample(self, number: int, size: int) -> Array:
        """The inverse of `number_of`."""
        base = len(self.members)
        return fractions(
            [self.members[(number - 1) // base**place % base] for place in range(size)]
        )

    @property
    def letters(self) -> dict[str, Any]:
        """The values that make `probability.population` this one. Member z is the number x[z]."""
        return {"M": len(self.members), "P": self.chances, "x": self.members}

    def values(self, size: int) -> dict[str, Any]:
        return {**self.draws(size).values, "mu": self.mean, "sigma2": self.central_moment(2)}


def number_of(positions: Iterable[int], members: int) -> int:
    """The number that `formulas.probability` gives to the sample with these members, from 0."""
    return 1 + sum(int(member) * members**place for place, member in enumerate(positions))


def uniform(members: Iterable[Any]) -> Population:
    listed = list(members)
    return Population(listed, [Fraction(1, len(listed))] * len(listed))


def every_resample(size: int) -> Array:
    """The positions, from 0, in each of the size^size resamples."""
    return uniform(range(size)).draws(size).samples.astype(int)


def two_of(members: st.SearchStrategy[Any]) -> st.SearchStrategy[Population]:
    """Populations with two members, which is enough for skew and keeps the outcomes few."""
    split = chances(interior=True).map(lambda chance: [chance, 1 - chance])
    return st.builds(Population, exactly(2, members), split)


COIN = uniform([0, 1])
SKEWED = Population([1, 4], [Fraction(2, 3), Fraction(1, 3)])
