"""What a resample is made of: rows, whole groups, or blocks of consecutive rows.

A scheme draws resamples, and names the units that it takes to be independent. Whatever needs a
jackknife (BCa, the studentized interval) leaves out those units, so the two always agree.
"""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from estimators import checks
from estimators.arithmetic import Indices
from estimators.data import Data, as_codes

Generator: TypeAlias = "np.random.Generator"


@dataclass(frozen=True, eq=False)
class Units:
    """The independent units of one sample, numbered from 0."""

    count: int
    of_row: Indices | None = None  # None where each row is a unit
    strata: Indices | None = None  # of each unit; None where there is one stratum


@dataclass(frozen=True, eq=False)
class Runs:
    """Resamples made of stretches ``order[start : start + length]``: a row of them for each."""

    order: Indices
    starts: Indices
    lengths: Indices

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, resamples: slice) -> "Runs":
        return Runs(self.order, self.starts[resamples], self.lengths[resamples])

    def __iter__(self) -> Iterator[Indices]:
        ends = self.lengths.cumsum(axis=1)
        steps = np.arange(ends[:, -1].max())
        for offsets, lengths in zip(self.starts + self.lengths - ends, self.lengths, strict=True):
            places = offsets.repeat(lengths)
            places += steps[: len(places)]
            yield self.order.take(places)


@dataclass(frozen=True, eq=False)
class Rows:
    """``size`` rows drawn from all n."""

    n: int
    size: int

    def draw(self, rng: Generator, count: int) -> Indices:
        return _integers(rng, self.n, count * self.size).reshape(count, self.size)

    def units(self, rows: Indices) -> Units:
        return Units(len(rows))


class Strata:
    """Each row replaced by one drawn from its own stratum."""

    def __init__(self, codes: Indices) -> None:
        self.codes, self.size = codes, len(codes)
        self._order, starts, counts = _sorted_by(codes)
        self._low, self._high = starts[codes], (starts + counts)[codes]

    def draw(self, rng: Generator, count: int) -> Indices:
        return self._order.take(rng.integers(self._low, self._high, size=(count, self.size)))

    def units(self, rows: Indices) -> Units:
        return Units(len(rows), strata=self.codes[rows])


class Groups:
    """As many groups as there are, each with all its rows; within ``strata``, a code per group."""

    def __init__(self, codes: Indices, strata: Indices | None = None) -> None:
        self.codes, self._strata = codes, strata
        self.order, self._starts, self._counts = _sorted_by(codes)
        self.size = len(self._counts)
        self._groups = Rows(self.size, self.size) if strata is None else Strata(strata)

    def draw(self, rng: Generator, count: int) -> Runs:
        drawn = self._groups.draw(rng, count)
        return Runs(self.order, self._starts[drawn], self._counts[drawn])

    def units(self, rows: Indices) -> Units:
        _, first, of_row = np.unique(self.copies(rows), return_index=True, return_inverse=True)
        strata = None if self._strata is None else self._strata[self.codes[rows[first]]]
        return Units(len(first), of_row, strata)

    def copies(self, rows: Indices) -> Indices:
        """A label for each of these rows that tells apart the copies of a group drawn twice.

        The labels are in the order of the groups, and are no linear function of them.
        """
        order, starts, _ = _sorted_by(rows)
        earlier = np.empty_like(rows)
        earlier[order] = np.arange(len(rows)) - starts[rows[order]]
        labels: Indices = (self.codes[rows] + 1) ** 2 * (earlier.max() + 2) + earlier
        return labels

    def are_whole(self, rows: Indices) -> bool:
        counts = np.bincount(rows, minlength=len(self.codes))
        return bool((counts == counts[self.order[self._starts]][self.codes]).all())


class Blocks:
    """Blocks of consecutive rows, joined and cut to n rows."""

    def __init__(self, n: int, block_size: float, kind: str) -> None:
        self.n, self.block_size, self.kind = n, block_size, kind
        self.size = math.ceil(n / block_size)
        self.order = np.arange(2 * n) % n  # twice over, for a block that wraps round the end

    def draw(self, rng: Generator, count: int) -> Runs:
        if self.kind == "stationary":
            lengths = self._geometric_lengths(rng, count)
        else:
            fixed = np.minimum(self.block_size, self.n - self.block_size * np.arange(self.size))
            lengths = np.broadcast_to(fixed, (count, self.size))
        n_starts = self.n - int(self.block_size) + 1 if self.kind == "moving" else self.n
        starts = _integers(rng, n_starts, lengths.size).reshape(lengths.shape)
        return Runs(self.order, starts, lengths)

    def units(self, rows: Indices) -> Units:
        of_row = (np.arange(len(rows)) // self.block_size).astype(np.intp)
        return Units(int(of_row[-1]) + 1, of_row)

    def _geometric_lengths(self, rng: Generator, count: int) -> Indices:
        """Lengths of mean ``block_size`` that add up to n in each row, padded with zeros."""
        # An exponential of this scale, rounded up, is geometric. numpy's own is far slower.
        scale = -1 / math.log1p(-1 / self.block_size) if self.block_size > 1 else 0
        ends, width = np.zeros((count, 1), dtype=np.intp), self.size
        while ends[:, -1].min() < self.n:
            lengths = rng.exponential(scale, size=(count, width)).astype(np.intp) + 1
            lengths[:, 0] += ends[:, -1]
            ends, width = np.hstack([ends, lengths.cumsum(axis=1)]), 3 * math.isqrt(self.size)
        return np.diff(np.minimum(ends, self.n, out=ends), axis=1)


# In each, ``size`` is about the number of random integers that one resample needs.
Scheme: TypeAlias = Rows | Strata | Groups | Blocks


def as_scheme(
    n: int,
    groups: Data = None,
    strata: Data = None,
    block_size: Any = None,
    blocks: str = "moving",
    *,
    per: str = "row of data",
) -> Scheme:
    """The scheme for n rows that these arguments of `bootstrap` describe."""
    checks.one_of(blocks, "blocks", ("moving", "circular", "stationary"))
    if block_size is not None:
        if groups is not None or strata is not None:
            raise ValueError(
                "block_size must not be given with groups or strata: blocks are cut from one series"
            )
        return Blocks(n, _block_size(block_size, blocks, n), blocks)
    if blocks != "moving":
        raise ValueError(f"block_size must be given for blocks={blocks!r}, got None")
    of_row = None if strata is None else as_codes(strata, "strata", n, per=per)
    if groups is None:
        return Rows(n, n) if of_row is None else Strata(_with_choice(of_row, "row"))
    codes = as_codes(groups, "groups", n, per=per)
    if codes.max() == 0:
        raise ValueError("groups must have at least 2 different labels, got 1")
    if of_row is None:
        return Groups(codes)
    of_group = np.empty(codes.max() + 1, dtype=np.intp)
    of_group[codes] = of_row
    if len(stray := np.flatnonzero(of_group[codes] != of_row)):
        raise ValueError(
            f"groups must each lie within one stratum, got the group of row {stray[0]} in several"
        )
    return Groups(codes, _with_choice(of_group, "group"))


def _block_size(block_size: Any, blocks: str, n: int) -> float:
    if blocks == "stationary":
        size = float(checks.real(block_size, "block_size", minimum=1))
    else:
        size = checks.integer(block_size, "block_size")
    if size > n - 1:
        wanted = f"less than the number of rows ({n})"
        raise ValueError(checks.must_be("block_size", wanted, block_size))
    return size


def _with_choice(strata: Indices, unit: str) -> Indices:
    single = np.bincount(strata) == 1
    if single.all():
        raise ValueError(
            f"strata must have a stratum of at least 2 {unit}s, got {len(single)} of one {unit} "
            "each, so every resample would be the data itself"
        )
    if single.any():
        checks.warn(
            f"{single.sum()} of the {len(single)} strata have a single {unit}, which is in every "
            "resample and adds nothing to the variance; merge such strata with others"
        )
    return strata


def _sorted_by(codes: Indices) -> tuple[Indices, Indices, Indices]:
    """The positions in order of their codes; then where each code starts there, and its count."""
    counts = np.bincount(codes)
    return np.argsort(codes, kind="stable"), counts.cumsum() - counts, counts


def _integers(rng: Generator, n: int, count: int) -> Indices:
    """``rng.integers(n, size=count)``, with the same effect on ``rng``, in less time.

    numpy maps a 32-bit word w to w n // 2^32, and skips it if w n % 2^32 < 2^32 % n. It does so
    a word at a time. Here it is done on an array of the generator's raw output.
    """
    bits = rng.bit_generator
    known = type(bits) is np.random.PCG64 and sys.byteorder == "little" and 1 < n < 2**31
    if not known or count < 4096:
        return rng.integers(n, size=count)
    state: Any = bits.state
    if state["has_uint32"]:  # half of a 64-bit output is waiting to be used
        return np.append(rng.integers(n), _integers(rng, n, count - 1))
    words = bits.random_raw(count // 2).view(np.uint32)
    remainders = words * np.uint32(n)
    if remainders.min() < 2**32 % n:
        words = words[remainders >= 2**32 % n]
    drawn: Indices = np.empty(count, dtype=np.int64)
    mapped = drawn[: len(words)]
    mapped[:] = words
    mapped *= n
    mapped >>= 32
    if len(words) < count:
        drawn[len(words) :] = rng.integers(n, size=count - len(words))
    return drawn
