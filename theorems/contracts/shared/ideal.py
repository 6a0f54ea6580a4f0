"""The bootstrap with infinitely many resamples, for code whose own resamples cannot be seen."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theorems.contracts.model import Case, Inapplicable
from theorems.contracts.shared.learners import Floats
from theorems.contracts.shared.statistic import STATISTICS

ROUNDS = 12_000
# A report rests on fewer than a hundred such bounds.
_SURPRISE = math.log(2 / 1e-8)


@dataclass(frozen=True)
class Ideal:
    """The distribution of one replicate, in rising order, and how many the code draws."""

    values: Floats
    chances: Floats
    rounds: int

    def average(self, terms: Floats) -> tuple[float, float]:
        """The expectation of the terms, and Bernstein's bound on the error of their mean."""
        mean = float(self.chances @ terms)
        variance = float(self.chances @ (terms - mean) ** 2)
        reach = float(np.abs(terms - mean).max())
        return mean, float(self._bernstein(variance, reach))

    def _bernstein(self, variance: Any, reach: float) -> Any:
        share = _SURPRISE / self.rounds
        return np.sqrt(2 * variance * share) + 2 * reach * share / 3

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
        room = self._bernstein(np.abs(levels * (1 - levels)), 1) + 2 / self.rounds
        low = np.argmax(levels + room >= level)
        above = np.flatnonzero(levels - room > level)
        return float(self.values[low]), float(self.values[above[0] if len(above) else -1])


@lru_cache(maxsize=4)
def _multisets(n: int) -> tuple[NDArray[Any], Floats]:
    rows = np.array(list(combinations_with_replacement(range(n), n)))
    orders = [math.factorial(n) / math.prod(map(math.factorial, np.bincount(r))) for r in rows]
    return rows, np.array(orders) / n**n


def ideal(case: Case) -> Ideal:
    if "n_resamples" not in case:
        raise Inapplicable("its resamples cannot be recorded, and their number cannot be set")
    if len(case["data"]) > 7 or case["n_resamples"] < ROUNDS:
        raise Inapplicable("no call of the statistic could be recorded")
    rows, chances = _multisets(len(case["data"]))
    replicates = STATISTICS[case["statistic"]].compute(np.array(case["data"], float)[rows], axis=1)
    order = np.argsort(replicates)
    return Ideal(replicates[order], chances[order], case["n_resamples"])
