"""The bootstrap with infinitely many resamples, for code whose own resamples cannot be seen."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theorems.contracts.model import Case, Inapplicable
from theorems.contracts.shared import schemes
from theorems.contracts.shared.learners import Floats

ROUNDS = 12_000
# A report rests on fewer than a hundred such bounds.
_SURPRISE = math.log(2 / 1e-8)


def sampling_margin(variance: Any, reach: float, rounds: int) -> Any:
    """Bernstein's bound on the error of a mean of draws that lie within `reach` of their mean."""
    share = _SURPRISE / rounds
    return np.sqrt(2 * variance * share) + 2 * reach * share / 3


@dataclass(frozen=True)
class Ideal:
    """The distribution of one replicate, in rising order, and how many the code draws."""

    values: Floats
    chances: Floats
    rounds: int

    def average(self, terms: Floats) -> tuple[float, float]:
        """The expectation of the terms, and a bound on the error of their mean."""
        mean = float(self.chances @ terms)
        variance = float(self.chances @ (terms - mean) ** 2)
        reach = float(np.abs(terms - mean).max())
        return mean, float(sampling_margin(variance, reach, self.rounds))

    def mean(self) -> tuple[float, float]:
        return self.average(self.values)

    def variance(self) -> tuple[float, float]:
        """The margin also covers the estimated centre and the choice of divisor."""
        mean, mean_margin = self.mean()
        variance, margin = self.average((self.values - mean) ** 2)
        return variance, margin + mean_margin**2 + (variance + margin) / (self.rounds - 1)

    def standard_error(self) -> tuple[float, float]:
        variance, margin = self.variance()
        return math.sqrt(variance), math.sqrt(variance) - math.sqrt(max(variance - margin, 0))

    def quantile_range(self, level: float) -> tuple[float, float]:
        """Where the quantile of the drawn replicates lies, by any rule."""
        levels = np.cumsum(self.chances)
        room = sampling_margin(np.abs(levels * (1 - levels)), 1, self.rounds) + 2 / self.rounds
        low = np.argmax(levels + room >= level)
        above = np.flatnonzero(levels - room > level)
        return float(self.values[low]), float(self.values[above[0] if len(above) else -1])


def ideal(replicates: Floats, chances: Floats, rounds: int) -> Ideal:
    order = np.argsort(replicates)
    return Ideal(replicates[order], chances[order], rounds)


Outcomes = tuple[NDArray[Any], Floats]  # a line of rows for each resample, and its chance


@lru_cache(maxsize=16)
def _of_pools(pools: tuple[schemes.Pool, ...]) -> Outcomes:
    """The statistics are symmetric, so one order of the draws stands for all."""
    rows, chances = np.zeros((1, 0), int), np.ones(1)
    for pool in pools:
        count = len(pool.units)
        drawn = np.array(list(combinations_with_replacement(range(count), pool.draws)))
        repeats = [math.prod(map(math.factorial, np.bincount(each))) for each in drawn]
        own = np.array(pool.units)[drawn].reshape(len(drawn), -1)
        rows = np.hstack([rows.repeat(len(own), axis=0), np.tile(own, (len(rows), 1))])
        chances = np.kron(chances, math.factorial(pool.draws) / np.array(repeats))
        chances /= count**pool.draws
    return rows, chances


@lru_cache(maxsize=4)
def _stationary(n: int, mean_length: int) -> Outcomes:
    paths = np.indices((n,) * n).reshape(n, -1).T
    steps = (np.diff(paths) % n == 1) * (1 - 1 / mean_length) + 1 / (mean_length * n)
    rows, which = np.unique(np.sort(paths), axis=0, return_inverse=True)
    return rows, np.bincount(which.ravel(), steps.prod(axis=1) / n).astype(float)


def outcomes(case: Case) -> Iterator[tuple[str, NDArray[Any], Floats]]:
    """Every resample with its chance, under each scheme that suits the case."""
    if "n_resamples" not in case:
        raise Inapplicable("its resamples cannot be recorded, and their number cannot be set")
    n, found = len(case["data"]), schemes.candidates(case)
    pools = [pool for scheme in found for pool in scheme.pools]
    if case["n_resamples"] < ROUNDS or any(len(pool.units) > 7 for pool in pools):
        raise Inapplicable("no call of the statistic could be recorded")
    ragged = any(len(set(map(len, pool.units))) > 1 for pool in pools)
    if ragged or (schemes.has_blocks(case) and n % schemes.block_size(case)):
        raise Inapplicable("its resamples cannot be recorded, and differ in size")
    for scheme in found:
        yield scheme.name, *_of_pools(scheme.pools)
    if schemes.has_blocks(case):
        yield "stationary-blocks", *_stationary(n, schemes.block_size(case))
