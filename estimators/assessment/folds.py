"""Splitting rows into folds, and checking the splits that a caller supplies."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from numbers import Integral
from typing import Any, TypeAlias, overload

import numpy as np

from estimators import checks
from estimators.arithmetic import Array, Indices
from estimators.data import Table, as_indices

Split: TypeAlias = tuple[Indices, Indices]


class Folds(Sequence[Split]):
    """(train, test) pairs, each made when asked for: n of them would fill an n-by-n array."""

    def __init__(self, fold_of_row: Indices, k: int) -> None:
        self._fold_of_row, self._folds = fold_of_row, range(k)

    def __len__(self) -> int:
        return len(self._folds)

    @overload
    def __getitem__(self, index: int) -> Split: ...
    @overload
    def __getitem__(self, index: slice) -> list[Split]: ...
    def __getitem__(self, index: int | slice) -> Split | list[Split]:
        if isinstance(index, slice):
            return [self[fold] for fold in self._folds[index]]
        held_out = self._fold_of_row == self._folds[index]
        return np.flatnonzero(~held_out), np.flatnonzero(held_out)

    def __repr__(self) -> str:
        return f"<{len(self)} (train, test) splits of {len(self._fold_of_row)} rows>"


def k_fold(n: int, k: int, *, shuffle: bool = False, rng: checks.Seed = None) -> Sequence[Split]:
    """The k (train, test) pairs of sorted positions in which each of n rows is tested once.

    The first n % k test folds have one row more. Without ``shuffle`` they are consecutive.
    """
    return _folds(checks.integer(n, "n", minimum=2), k, "k", shuffle, rng)


def as_splits(
    cv: Any, X: Table, y: Array, shuffle: bool, rng: checks.Seed
) -> tuple[Iterable[Split], int | None]:
    """The splits that ``cv`` stands for, and their number if it is known."""
    n = len(y)
    if isinstance(cv, Integral):
        folds = _folds(n, cv, "cv", shuffle, rng)
        return folds, len(folds)
    if isinstance(cv, str | bytes) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        wanted = "a number of folds, a splitter or (train, test) pairs"
        raise TypeError(checks.must_be("cv", wanted, cv))
    if hasattr(cv, "split"):
        return _checked(cv.split(X.copy(), y.copy()), n), None
    if not isinstance(cv, Sized):
        return _checked(cv, n), None
    # Pairs that are all at hand are all checked before the first fit.
    pairs: Any = cv
    return _checked(pairs, n), sum(1 for _ in _checked(pairs, n))


def _folds(n: int, k: Any, name: str, shuffle: bool, rng: checks.Seed) -> Folds:
    if (count := checks.integer(k, name, minimum=2)) > n:
        raise ValueError(checks.must_be(name, f"at most the number of rows ({n})", k))
    sizes = n // count + (np.arange(count) < n % count)
    fold_of_row = np.repeat(np.arange(count), sizes)
    generator = checks.generator(rng)
    if checks.flag(shuffle, "shuffle"):
        generator.shuffle(fold_of_row)
    return Folds(fold_of_row, count)


def _checked(pairs: Iterable[Any], n: int) -> Iterator[Split]:
    count = 0
    for count, pair in enumerate(pairs, start=1):
        name = f"split {count - 1} of cv"
        if not isinstance(pair, Iterable) or len(parts := list(pair)) != 2:
            raise ValueError(checks.must_be(name, "a (train, test) pair", pair))
        train, test = (as_indices(part, name, n).copy() for part in parts)
        if len(train) == 0 or len(test) == 0:
            raise ValueError(
                f"{name} must have rows on both sides, got {len(train)} to train on "
                f"and {len(test)} to test"
            )
        if len(shared := test[np.isin(test, train)]):
            raise ValueError(f"{name} must not test rows it trains on, got row {shared[0]} in both")
        yield train, test
    if count == 0:
        raise ValueError("cv must give at least 1 split, got none")
