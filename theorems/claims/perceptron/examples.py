"""The data that the perceptron's claims are tested on, and the record of a fit."""

from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st

from theorems.claims.core.draws import Array, Table, exactly, fractions, tables

CLASSES = [-1, 1]
XOR = Table(fractions([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([-1, 1, 1, -1]))


class Separable(NamedTuple):
    X: Array
    y: Array
    u: Array  # with u.z >= 1 for every signed sample


def _split_by(rows: list[tuple[int, ...]], steps: list[int]) -> Separable:
    *normal, offset = steps
    X, plane = fractions(rows), np.array([2 * each for each in normal] + [2 * offset + 1])
    return Separable(X, np.where(augmented(X) @ plane > 0, 1, -1), plane)


def separable() -> st.SearchStrategy[Separable]:
    """Whole-numbered rows and a plane, with its offset last, that misses each of them."""
    return st.one_of(
        [
            st.builds(
                _split_by,
                st.lists(st.tuples(*[st.integers(-2, 2)] * columns), min_size=2, max_size=4),
                exactly(columns + 1, st.integers(-1, 1)),
            )
            for columns in (1, 2)
        ]
    )


def labelled(least: int = 2, most: int = 4) -> st.SearchStrategy[Table]:
    """Rows of two whole numbers with any labels, small enough for many to lie on a plane."""
    drawn = tables(least, most, columns=2, targets=(0, 1), bound=2)
    return drawn.map(lambda data: Table(data.X, np.where(data.y, 1, -1)))


def weights() -> st.SearchStrategy[Array]:
    """For such rows: two coefficients and an intercept."""
    return st.tuples(*[st.integers(-2, 2)] * 3).map(fractions)


def augmented(X: Array) -> Array:
    return fractions([[*row, 1] for row in X])


def signed(X: Array, y: Array) -> dict[str, Any]:
    """The values of z, N, D and the least R2."""
    vectors = augmented(X) * y[:, None]
    return {"z": vectors, "N": len(X), "D": X.shape[1] + 1, "R2": max((vectors**2).sum(axis=1))}


def trained(model: Any, X: Array, y: Array, start: Any = None) -> Any:
    """Fit from the given weights, with the intercept last, or from 0."""
    if start is None:
        return model.fit(X, y)
    return model.fit(X, y, coef_init=start[:-1], intercept_init=start[-1])


def final(model: Any) -> Array:
    return np.array([*model.coef_, model.intercept_])
