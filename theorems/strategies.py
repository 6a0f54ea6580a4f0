"""Hypothesis strategies for data that a person can check on paper.

Each gives floats, or with `exact=True` arrays of `Fraction`. The numbers are multiples of 1/8,
which floats hold exactly, and they shrink to a few small whole ones.

A `size` is a number, or a strategy of numbers. Two arrays have one length if they are given the
same `hypothesis.strategies.shared(...)`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

from theorems.outcome import UsageError

__all__ = ["distributions", "groups", "samples", "separable", "statistics", "tables"]

_Item = TypeVar("_Item")
Array = NDArray[Any]
Size = int | st.SearchStrategy[int] | None


class Table(NamedTuple):
    X: Array
    y: Array


def samples(
    min_size: int = 2,
    max_size: int | None = None,
    *,
    size: Size = None,
    min_value: float = -9,
    max_value: float = 9,
    unique: bool = False,
    whole: bool = False,
    exact: bool = False,
) -> st.SearchStrategy[Array]:
    """A flat array, with ties now and then unless it is `unique`."""
    if not min_value <= max_value:
        raise UsageError(f"min_value is {min_value}, above max_value, which is {max_value}")

    def on_grid(denominator: int) -> st.SearchStrategy[Array]:
        least, most = math.ceil(min_value * denominator), math.floor(max_value * denominator)
        if most - least + 1 < (min_size if unique else 1):
            return st.nothing()
        numerators = _lists(st.integers(least, most), min_size, max_size, size, unique)
        return numerators.map(lambda drawn: _divided(drawn, denominator, exact))

    return _grids(on_grid, whole)


def tables(
    min_size: int = 2,
    max_size: int | None = None,
    *,
    size: Size = None,
    columns: int = 2,
    classes: int | None = None,
    exact: bool = False,
) -> st.SearchStrategy[Table]:
    """`(X, y)`: rows of features, each with a number, or with a label from 0 to `classes` - 1."""

    def on_grid(denominator: int) -> st.SearchStrategy[Table]:
        value = st.integers(-9 * denominator, 9 * denominator)
        row = st.tuples(*[value] * columns, st.integers(0, classes - 1) if classes else value)

        def table(rows: list[tuple[int, ...]]) -> Table:
            both = np.array(rows, int).reshape(-1, columns + 1)
            y = both[:, -1] if classes else _divided(both[:, -1], denominator, exact)
            return Table(_divided(both[:, :-1], denominator, exact), y)

        return _lists(row, min_size, max_size, size).map(table)

    return _grids(on_grid)


def separable(
    min_size: int = 2,
    max_size: int | None = None,
    *,
    size: Size = None,
    columns: int = 2,
    exact: bool = False,
) -> st.SearchStrategy[Table]:
    """`(X, y)` with labels -1 and 1, both present, that a hyperplane separates strictly."""

    def labelled(table: Table, weights: tuple[int, ...], cut: int) -> Table | None:
        heights = table.X @ np.array(weights)
        if len(levels := sorted(set(heights))) < 2:
            return None
        return Table(table.X, np.where(heights > levels[cut % (len(levels) - 1)], 1, -1))

    rows = tables(min_size, max_size, size=size, columns=columns, classes=1, exact=exact)
    weights = st.tuples(*[st.integers(-3, 3)] * columns).filter(any)
    return st.builds(labelled, rows, weights, st.integers(0, 20)).filter(bool)  # type: ignore[return-value]


def distributions(
    min_size: int = 2,
    max_size: int | None = None,
    *,
    size: Size = None,
    positive: bool = False,
    exact: bool = False,
) -> st.SearchStrategy[Array]:
    """Probabilities that add up to 1. Some may be 0, unless they are `positive`."""
    weights = _lists(st.integers(int(positive), 6), min_size, max_size, size).filter(any)
    return weights.map(lambda drawn: _divided(drawn, sum(drawn), exact))


def groups(
    min_size: int = 2,
    max_size: int | None = None,
    *,
    size: Size = None,
    min_groups: int = 2,
    exact: bool = False,
) -> st.SearchStrategy[Array]:
    """A group for each row, numbered from 0 as they first appear. Labels are always integers."""

    def numbered(drawn: list[int]) -> Array:
        order = [*dict.fromkeys(drawn)]
        return np.array([order.index(label) for label in drawn], int)

    labels = _lists(st.integers(0, min_groups + 2), max(min_size, min_groups), max_size, size)
    return labels.filter(lambda drawn: len(set(drawn)) >= min_groups).map(numbered)


@dataclass(frozen=True, repr=False)
class NamedStatistic:
    """It takes a flat sample that is not empty, and prints as its name."""

    name: str
    function: Callable[[Array], Any]
    exact: bool

    def __call__(self, data: Any) -> Any:
        return self.function(_divided(data, 1, self.exact))

    def __repr__(self) -> str:
        return self.name


def statistics(*, exact: bool = False) -> st.SearchStrategy[NamedStatistic]:
    """A function of a sample: linear, smooth, or neither. It shrinks to the mean."""
    functions: dict[str, Callable[[Array], Any]] = {
        "mean": np.mean,
        "plug_in_variance": lambda x: np.mean((x - np.mean(x)) ** 2),
        "squared_mean": lambda x: np.mean(x) ** 2,
        "median": np.median,
        "maximum": np.max,
        "range": lambda x: max(x) - min(x),
    }
    return st.sampled_from([NamedStatistic(name, each, exact) for name, each in functions.items()])


def _grids(
    on_grid: Callable[[int], st.SearchStrategy[_Item]], whole: bool = False
) -> st.SearchStrategy[_Item]:
    """The grid is drawn first, so that it shrinks to whole numbers whatever the values are."""
    return on_grid(1) if whole else st.one_of([*map(on_grid, (1, 2, 8))])


def _lists(
    items: st.SearchStrategy[_Item], least: int, most: int | None, size: Size, unique: bool = False
) -> st.SearchStrategy[list[_Item]]:
    if isinstance(size, st.SearchStrategy):
        return size.flatmap(lambda drawn: _lists(items, least, most, drawn, unique))
    if size is not None:
        least = most = size
    most = least + 8 if most is None else most
    if not 0 <= least <= most:
        raise UsageError(f"no size is at least {max(least, 0)} and at most {most}")
    return st.lists(items, min_size=least, max_size=most, unique=unique)


def _divided(numerators: Any, denominator: int, exact: bool) -> Array:
    if not exact:
        return np.asarray(np.array(numerators, float) / denominator)
    quotient = np.frompyfunc(lambda each: Fraction(each) / denominator, 1, 1)
    return np.asarray(quotient(np.array(numerators, object)), object)
