"""The rules by which people take a quantile, and the quantiles of Student's t."""

import math
from collections.abc import Iterator
from functools import lru_cache

from theorems.contracts.shared.learners import Floats

# A quantile at level q lies at rank q * (B + a) + b among B sorted values, counting from 0.
_INTERPOLATED = {
    "quantile-linear": (-1.0, 0.0),
    "quantile-weibull": (1.0, -1.0),
    "quantile-hazen": (0.0, -0.5),
}
RULES = {
    "quantile-linear": "interpolated at rank q (B - 1), counting from 0, as numpy does",
    "quantile-weibull": "interpolated at rank q (B + 1), counting from 1",
    "quantile-hazen": "interpolated at rank q B + 1/2, counting from 1",
    "quantile-floor": "the sorted replicate at index floor(q B)",
    "quantile-inverted-cdf": "the sorted replicate at rank ceil(q B), counting from 1",
    "quantile-nearby": "any other rule that lands within one rank of these",
}


def quantiles(ordered: Floats, level: float) -> Iterator[tuple[str, float, float]]:
    """The quantile by each rule, as (rule, value, margin)."""
    count = len(ordered)

    def at(rank: float) -> float:
        rank = min(max(rank, 0), count - 1)
        low, high = ordered[math.floor(rank)], ordered[math.ceil(rank)]
        return float(low + (high - low) * (rank % 1))

    for rule, (a, b) in _INTERPOLATED.items():
        yield rule, at(level * (count + a) + b), 0.0
    rank = round(level * count, 9)
    yield "quantile-floor", at(math.floor(rank)), 0.0
    yield "quantile-inverted-cdf", at(math.ceil(rank) - 1), 0.0
    low, high = at(math.ceil(rank) - 2), at(math.floor(rank) + 1)
    yield "quantile-nearby", (low + high) / 2, (high - low) / 2


@lru_cache(maxsize=64)
def student_quantile(confidence: float, degrees: int) -> float:
    """The t for which |T| <= t has this chance, from the finite series in atan(t / sqrt(df))."""

    def central_chance(angle: float) -> float:
        odd = degrees % 2
        term, total = math.cos(angle) if odd else 1.0, 0.0
        for power in range(odd, degrees - 1, 2):
            total += term
            term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
        series = math.sin(angle) * total
        return 2 / math.pi * (angle + series) if odd else series

    low, high = 0.0, math.pi / 2
    for _ in range(52):
        middle = (low + high) / 2
        low, high = (middle, high) if central_chance(middle) < confidence else (low, middle)
    return math.sqrt(degrees) * math.tan(low)
