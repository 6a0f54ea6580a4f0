"""Resamples with replacement, drawn a few at a time so that memory stays linear."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from estimators.arithmetic import Indices
from estimators.checks import Seed, generator, integer, must_be
from estimators.data import Data, as_indices
from estimators.schemes import Groups, Runs, Scheme

# Numbers per batch: with the values they select, they stay in the processor's cache.
BATCH_SIZE = 2**15

# Some resamples. Iterating gives the positions of each: for several samples, a tuple of arrays.
Batch: TypeAlias = Indices | Runs | list[Any]


@dataclass(frozen=True, eq=False)
class Resamples:
    """Resamples by a scheme for each independent sample, from a generator or as they were given.

    Iterating advances the generator, so it is done once. A deep copy made before repeats it.
    """

    schemes: Sequence[Scheme]
    count: int
    source: "Batch | np.random.Generator"

    def batches(self, at_most: int = BATCH_SIZE) -> Iterator[Batch]:
        """The resamples in order. How they are cut up has no effect on them."""
        for start in range(0, self.count, self._height):
            batch = self._batch(start, min(self._height, self.count - start))
            for first in range(0, len(batch), at_most):
                yield batch[first : first + at_most]

    def n_batches(self, at_most: int = BATCH_SIZE) -> int:
        full, rest = divmod(self.count, self._height)
        return full * math.ceil(self._height / at_most) + math.ceil(rest / at_most)

    def __iter__(self) -> Iterator[Any]:
        for batch in self.batches():
            yield from batch

    @property
    def _height(self) -> int:
        return max(1, BATCH_SIZE // sum(scheme.size for scheme in self.schemes))

    def _batch(self, start: int, count: int) -> Batch:
        if not isinstance(source := self.source, np.random.Generator):
            return source[start : start + count]
        if len(self.schemes) == 1:
            return self.schemes[0].draw(source, count)
        return [
            tuple(rows for scheme in self.schemes for rows in scheme.draw(source, 1))
            for _ in range(count)
        ]


def resamples(
    schemes: Sequence[Scheme],
    n: int,
    n_resamples: int,
    rng: Seed,
    indices: Data,
    *,
    minimum: int = 1,
) -> Resamples:
    """Bootstrap resamples of n rows: the given ``indices``, or else fresh draws."""
    if indices is None:
        count = integer(n_resamples, "n_resamples", minimum=minimum)
        return Resamples(schemes, count, generator(rng))
    if len(schemes) > 1:
        raise ValueError("indices must be None with paired=False: each sample has its own draws")
    given: Batch
    if isinstance(groups := schemes[0], Groups):
        given = _whole_groups(indices, groups, n, minimum)
    else:
        given = as_indices(indices, "indices", n, ndim=2)
        if given.shape[1] != n or len(given) < minimum:
            raise ValueError(
                f"indices must have shape (n_resamples, {n}) with n_resamples at least {minimum}, "
                f"got {given.shape}"
            )
    return Resamples(schemes, len(given), given)


def _whole_groups(indices: Data, groups: Groups, n: int, minimum: int) -> list[Indices]:
    """Groups differ in size, so these resamples may differ in length."""
    if not isinstance(indices, Sequence | np.ndarray) or len(indices) < minimum:
        raise ValueError(must_be("indices", f"a sequence of at least {minimum} resamples", indices))
    given = [as_indices(rows, "each of indices", n) for rows in indices]
    for b, rows in enumerate(given):
        if len(rows) == 0 or not groups.are_whole(rows):
            raise ValueError(must_be(f"resample {b} of indices", "whole groups", rows.tolist()))
    return given
