"""Resamples with replacement, drawn a few at a time so that memory stays linear."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from estimators.arithmetic import Indices
from estimators.checks import Seed, generator, integer
from estimators.data import Data, as_indices

# Positions per block: with the values they select, they stay in the processor's cache.
BLOCK_SIZE = 2**15


@dataclass(frozen=True, eq=False)
class Resamples:
    """The rows of ``rng.integers(n, size=(count, size))``, or of an array that was given.

    Iterating advances the generator, so it is done once.
    """

    n: int
    count: int
    size: int
    source: "Indices | np.random.Generator"

    def blocks(self, height: int) -> Iterator[Indices]:
        for start in range(0, self.count, height):
            stop = min(start + height, self.count)
            if isinstance(self.source, np.ndarray):
                yield self.source[start:stop]
            else:
                yield self.source.integers(self.n, size=(stop - start, self.size))

    @property
    def block_height(self) -> int:
        return max(1, BLOCK_SIZE // self.size)

    def __iter__(self) -> Iterator[Indices]:
        for block in self.blocks(self.block_height):
            yield from block


def resamples(n: int, n_resamples: int, rng: Seed, indices: Data, *, minimum: int = 1) -> Resamples:
    """Bootstrap resamples of n rows: the given ``indices``, or else fresh draws."""
    if indices is None:
        return Resamples(n, integer(n_resamples, "n_resamples", minimum=minimum), n, generator(rng))
    given = as_indices(indices, "indices", n, ndim=2)
    if given.shape[1] != n or len(given) < minimum:
        raise ValueError(
            f"indices must have shape (n_resamples, {n}) with n_resamples at least {minimum}, "
            f"got {given.shape}"
        )
    return Resamples(n, len(given), n, given)
