"""Splitting rows into folds, and checking the splits that a caller supplies."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from functools import partial
from numbers import Integral
from typing import Any, TypeAlias, overload

import numpy as np

from estimators import checks
from estimators.arithmetic import Array, Indices
from estimators.data import Data, Table, as_codes, as_indices

Split: TypeAlias = tuple[Indices, Indices]


class Folds(Sequence[Split]):
    """(train, test) pairs, each made when asked for: n of them would fill an n-by-n array."""

    def __init__(self, n: int, k: int, split: Callable[[int], Split]) -> None:
        self._n, self._folds, self._split = n, range(k), split

    def __len__(self) -> int:
        return len(self._folds)

    @overload
    def __getitem__(self, index: int) -> Split: ...
    @overload
    def __getitem__(self, index: slice) -> list[Split]: ...
    def __getitem__(self, index: int | slice) -> Split | list[Split]:
        if isinstance(index, slice):
            return [self[fold] for fold in self._folds[index]]
        return self._split(self._folds[index])

    def __repr__(self) -> str:
        return f"<{len(self)} (train, test) splits of {self._n} rows>"


def k_fold(
    n: int,
    k: int,
    *,
    groups: Data = None,
    strata: Data = None,
    shuffle: bool = False,
    rng: checks.Seed = None,
) -> Sequence[Split]:
    """The k (train, test) pairs of sorted positions in which each of n rows is tested once.

    The first n % k test folds have one row more. Without ``shuffle`` they are consecutive.

    ``groups`` and ``strata`` have a label per row. The folds' counts of a stratum differ by at
    most 1. A group is never divided, so with groups both the sizes and the strata are only as even
    as a greedy choice makes them.
    """
    return _folds(checks.integer(n, "n", minimum=2), k, "k", groups, strata, shuffle, rng)


def forward_splits(n: int, k: int, *, gap: int = 0) -> Sequence[Split]:
    """For n rows in order of time, k (train, test) pairs that each train only on the past.

    The test sets are the last k stretches of n // (k + 1) rows. Each is trained on all the rows
    before it but the last ``gap``.
    """
    n, k = checks.integer(n, "n", minimum=2), checks.integer(k, "k")
    if k >= n:
        raise ValueError(checks.must_be("k", f"less than the number of rows ({n})", k))
    size = n // (k + 1)
    if checks.integer(gap, "gap", minimum=0) >= (first := n - k * size):
        wanted = f"less than the {first} rows before the first test set"
        raise ValueError(checks.must_be("gap", wanted, gap))
    return Folds(n, k, partial(_forward, first, size, int(gap)))


def as_splits(
    cv: Any, X: Table, y: Array, groups: Data, strata: Data, shuffle: bool, rng: checks.Seed
) -> tuple[Iterable[Split], int | None]:
    """The splits that ``cv`` stands for, and their number if it is known."""
    n = len(y)
    if isinstance(cv, Integral):
        folds = _folds(n, cv, "cv", groups, strata, shuffle, rng)
        return folds, len(folds)
    if isinstance(cv, str | bytes) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        wanted = "a number of folds, a splitter or (train, test) pairs"
        raise TypeError(checks.must_be("cv", wanted, cv))
    if strata is not None:
        raise ValueError(checks.must_be("cv", "a number of folds for strata to apply", cv))
    codes = None if groups is None else as_codes(groups, "groups", n, per="row")
    if hasattr(cv, "split"):
        arguments = [X.copy(), y.copy()] + ([] if codes is None else [np.array(groups)])
        return _checked(cv.split(*arguments), n, codes), None
    if not isinstance(cv, Sized):
        return _checked(cv, n, codes), None
    # Pairs that are all at hand are all checked before the first fit.
    pairs: Any = cv
    return _checked(pairs, n, codes), sum(1 for _ in _checked(pairs, n, codes))


def _folds(
    n: int, k: Any, name: str, groups: Data, strata: Data, shuffle: bool, rng: checks.Seed
) -> Folds:
    if (count := checks.integer(k, name, minimum=2)) > n:
        raise ValueError(checks.must_be(name, f"at most the number of rows ({n})", k))
    generator, shuffle = checks.generator(rng), checks.flag(shuffle, "shuffle")
    classes = np.zeros(n, dtype=np.intp)
    if strata is not None:
        classes = as_codes(strata, "strata", n, per="row")
        if classes.max() == n - 1:
            raise ValueError("strata must be classes, got a different label for each row: bin them")
    if groups is not None:
        codes = as_codes(groups, "groups", n, per="row")
        sizes = np.bincount(codes)
        if count > len(sizes):
            raise ValueError(
                checks.must_be(name, f"at most the number of groups ({len(sizes)})", k)
            )
        order = generator.permutation(len(sizes)) if shuffle else sizes.argsort(kind="stable")[::-1]
        fold_of_row = _pack(codes, classes, order, count)[codes]
    elif strata is not None:
        order = generator.permutation(n) if shuffle else np.arange(n)
        fold_of_row = _deal(classes[order], count)[order.argsort()]
    else:
        fold_of_row = np.repeat(np.arange(count), n // count + (np.arange(count) < n % count))
        if shuffle:
            generator.shuffle(fold_of_row)
    return Folds(n, count, partial(_held_out, fold_of_row))


def _deal(classes: Indices, k: int) -> Indices:
    """The fold of each row. Dealing class after class round the folds keeps all counts even."""
    _, first_rows = np.unique(classes, return_index=True)
    order = np.argsort(first_rows[classes], kind="stable")
    dealt = np.arange(len(classes)) % k
    # The deal decides only how many rows of a class each fold gets; it gets consecutive ones.
    folds = np.empty_like(dealt)
    folds[order] = dealt[np.lexsort([dealt, first_rows[classes][order]])]
    return folds


def _pack(groups: Indices, classes: Indices, order: Indices, k: int) -> Indices:
    """The fold of each group: in turn, each joins the fold that has least of what it brings."""
    members = np.split(classes[np.argsort(groups, kind="stable")], np.bincount(groups).cumsum())
    totals = np.bincount(classes)
    counts, sizes = np.zeros((len(totals), k), dtype=np.intp), np.zeros(k, dtype=np.intp)
    folds = np.empty(len(order), dtype=np.intp)
    for group in order:
        held, times = np.unique(members[group], return_counts=True)
        # Up to a constant, the rise in the folds' sum of squared shares of each class.
        crowding = (times / totals[held] ** 2) @ counts[held]
        folds[group] = fold = np.lexsort([sizes, crowding])[0]
        counts[held, fold] += times
        sizes[fold] += len(members[group])
    return folds


def _held_out(fold_of_row: Indices, fold: int) -> Split:
    held_out = fold_of_row == fold
    return np.flatnonzero(~held_out), np.flatnonzero(held_out)


def _forward(first: int, size: int, gap: int, fold: int) -> Split:
    start = first + fold * size
    return np.arange(start - gap), np.arange(start, start + size)


def _checked(pairs: Iterable[Any], n: int, groups: Indices | None) -> Iterator[Split]:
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
        if groups is not None and len(shared := test[np.isin(groups[test], groups[train])]):
            raise ValueError(
                f"{name} must not test groups it trains on, got that of row {shared[0]} in both"
            )
        yield train, test
    if count == 0:
        raise ValueError("cv must give at least 1 split, got none")
