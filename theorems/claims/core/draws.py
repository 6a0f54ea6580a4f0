"""Hypothesis strategies for small exact data. Integers are much quicker to draw than Fractions."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np
from hypothesis import strategies as st

from theorems import strategies
from theorems.strategies import Array as Array
from theorems.strategies import Table as Table

_Item = TypeVar("_Item")


def fractions(values: Any) -> Array:
    """An array of Fractions, of any shape, so that the estimators compute exactly."""
    return np.asarray(np.frompyfunc(Fraction, 1, 1)(np.asarray(values, dtype=object)), dtype=object)


def shares(weights: Sequence[int]) -> Array:
    """Chances in these proportions."""
    return fractions(weights) / sum(weights)


def exactly(size: int, elements: st.SearchStrategy[_Item]) -> st.SearchStrategy[list[_Item]]:
    return st.lists(elements, min_size=size, max_size=size)


def seeds() -> st.SearchStrategy[int]:
    return st.integers(0, 2**16)


def samples(least: int = 2, most: int = 8, bound: int = 9) -> st.SearchStrategy[Array]:
    """Whole numbers as Fractions, with ties among them now and then."""
    return strategies.samples(
        least, most, min_value=-bound, max_value=bound, whole=True, exact=True
    )


def tables(
    least: int, most: int, *, columns: int = 1, targets: tuple[int, int] = (-9, 9), bound: int = 9
) -> st.SearchStrategy[Table]:
    """Rows of whole numbers as Fractions, each with a target in the given range."""
    row = st.tuples(*[st.integers(-bound, bound)] * columns, st.integers(*targets))
    rows = st.lists(row, min_size=least, max_size=most).map(fractions)
    return rows.map(lambda both: Table(both[:, :-1], both[:, -1]))


def chances(*, denominator: int = 12, interior: bool = False) -> st.SearchStrategy[Fraction]:
    """Probabilities on a grid; `interior` leaves out 0 and 1."""
    return st.integers(int(interior), denominator - interior).map(
        lambda k: Fraction(k, denominator)
    )
