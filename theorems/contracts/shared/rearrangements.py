"""The exact p-values of permutation tests, from every rearrangement of two samples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product
from typing import Any

import numpy as np

from theorems.contracts.shared.learners import Floats

DESIGNS = {
    "two-sample": "rows are dealt afresh to the two samples, which keep their sizes",
    "paired": "the two values of each pair are swapped or not, as by flipping signs",
    "association": "one sample is shuffled against the other, as in a test of correlation",
}
SIDES = {
    "absolute": "two-sided: the share of statistics that are as large in absolute value",
    "doubled": "two-sided: twice the smaller tail, and at most 1",
    "first-larger": "one-sided: small where the first sample is the larger",
    "second-larger": "one-sided: small where the second sample is the larger",
}


@dataclass(frozen=True)
class Null:
    """A statistic of the data, and its equally likely values under the null hypothesis."""

    design: str
    statistic: str
    observed: float
    values: Floats

    def tails(self, ties: float = 1) -> dict[str, float]:
        """By side, with this weight for a tie. That of `doubled` is the smaller tail, undoubled."""

        def share(excess: Floats) -> float:
            tied = np.abs(excess) <= 1e-9 * (1 + abs(self.observed))
            return float(np.mean(np.where(tied, ties, excess > 0)))

        above, below = share(self.values - self.observed), share(self.observed - self.values)
        beyond = share(np.abs(self.values) - abs(self.observed))
        return dict(zip(SIDES, (beyond, min(above, below), above, below), strict=True))


def _welch(x: Floats, y: Floats) -> Any:
    spread = sum(each.var(axis=1, ddof=1) / each.shape[1] for each in (x, y))
    return (x.mean(axis=1) - y.mean(axis=1)) / np.sqrt(spread + 1e-30)


def _of_samples(design: str, x: Floats, y: Floats) -> Iterator[Null]:
    """The first line of each table is the data."""
    found = {
        "mean": x.mean(axis=1) - y.mean(axis=1),
        "median": np.median(x, axis=1) - np.median(y, axis=1),
        "t": _welch(x, y),
    }
    for name, values in found.items():
        yield Null(design, name, values[0], values)
    if design == "paired":
        values = np.median(x - y, axis=1)
        yield Null(design, "median", values[0], values)


def _chosen(n: int, count: int) -> Any:
    """Every way to choose `count` of n rows, as masks. The first takes the first rows."""
    rows = np.array(list(combinations(range(n), count)))
    masks = np.zeros((len(rows), n), bool)
    np.put_along_axis(masks, rows, True, axis=1)
    return masks


@lru_cache(maxsize=32)
def _nulls(first: tuple[float, ...], second: tuple[float, ...]) -> list[Null]:
    x, y, n = np.array(first), np.array(second), len(first)
    masks = _chosen(n + len(y), n)
    pooled = np.broadcast_to(np.concatenate([x, y]), masks.shape)
    parts = (pooled[side].reshape(len(masks), -1) for side in (masks, ~masks))
    found = list(_of_samples("two-sample", *parts))
    if n == len(y):
        swaps = np.array(list(product((False, True), repeat=n)))
        found += _of_samples("paired", np.where(swaps, y, x), np.where(swaps, x, y))
    if n == len(y) and len(set(second)) == 2:
        high, centred = y == y.max(), x - x.mean()
        found.append(Null("association", "mean", centred @ high, _chosen(n, high.sum()) @ centred))
    return found


def nulls(first: Sequence[float], second: Sequence[float]) -> list[Null]:
    return _nulls(tuple(first), tuple(second))
