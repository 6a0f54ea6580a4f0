"""Permutation tests: how extreme a statistic is among all ways to deal the rows to the samples."""

import contextlib
import inspect
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module

import numpy as np

from estimators import checks
from estimators.arithmetic import (
    Array,
    Indices,
    Number,
    Value,
    frozen,
    has_fractions,
    ratio,
)
from estimators.data import Data, Table, as_array, as_numbers, is_frame, joined, take
from estimators.draws import BATCH_SIZE
from estimators.parallel import Runner
from estimators.resampling.intervals import ALTERNATIVES
from estimators.resampling.rounding import tie_width
from estimators.resampling.sample import Sample, Statistic, Tables, as_tables, observe


@dataclass(frozen=True, eq=False)
class PermutationTest:
    """``replicates`` has the statistic on each arrangement; ``exact``, that these are all."""

    observed: Value
    p_value: Value
    exact: bool
    replicates: Array = field(repr=False)


def permutation_test(
    data: Data,
    statistic: Statistic,
    *,
    n_resamples: int = 9999,
    alternative: str = "two-sided",
    paired: bool = False,
    rng: checks.Seed = None,
    n_jobs: int | None = None,
    progress: bool = False,
) -> PermutationTest:
    """Test whether the samples in the tuple ``data`` come from one distribution.

    The rows are pooled and dealt out again, and ``statistic(*samples)`` is recomputed. If
    ``paired``, values are exchanged only within each pair; a single sample is then taken for the
    pairs' differences, whose signs are flipped.

    If there are at most ``n_resamples`` arrangements, all N are tried, and the p-value is c/N,
    where c counts those at least as large ("greater") or as small ("less") as the observed value.
    Otherwise it is (c + 1)/(n_resamples + 1). "two-sided" doubles the smaller, up to 1.
    """
    runner = Runner(n_jobs, progress)
    checks.one_of(alternative, "alternative", ALTERNATIVES)
    limit, generator = checks.integer(n_resamples, "n_resamples"), checks.generator(rng)
    tables = as_tables(data, checks.flag(paired, "paired"), min_rows=1)
    if len(tables) == 1 and not paired:
        raise ValueError("data must have at least 2 samples, or be differences with paired=True")
    dealt = tables if len(tables) > 1 else (tables[0], _negated(tables[0]))
    pool, sizes = _pooled(dealt), [len(table) for table in dealt]
    sample = observe(tables, statistic)
    total = _count(sizes, paired, limit)
    count, height = total or limit, max(1, min(BATCH_SIZE // len(pool), 256))
    if total:
        every = _exchanges(len(sizes), sizes[0]) if paired else _deals(range(len(pool)), sizes)
        batches = (np.array(list(itertools.islice(every, height))) for _ in range(0, count, height))
    else:
        shuffled = partial(_shuffled, generator, sizes, paired)
        batches = (shuffled(min(height, count - done)) for done in range(0, count, height))
    work = partial(_evaluate, sample, pool, _takes_batches(sample))
    values = runner.map(work, batches, -(-count // height), "permutation test")
    observed, replicates = sample.with_observed(values)
    p_value = partial(_p_value, alternative, 0 if total else 1, pool)
    p_values = list(map(p_value, np.ravel(observed), replicates.reshape(count, -1).T))
    return PermutationTest(
        observed=frozen(observed),
        p_value=frozen(np.array(p_values).reshape(np.shape(observed))),
        exact=total is not None,
        replicates=frozen(replicates),
    )


def _p_value(alternative: str, added: int, pool: Table, observed: Number, null: Array) -> Number:
    shifts = null - observed
    slack = 0 if null.dtype == object else tie_width(float(observed), shifts, pool)
    less, greater = int((shifts <= slack).sum()) + added, int((shifts >= -slack).sum()) + added
    count = {"less": less, "greater": greater, "two-sided": 2 * min(less, greater)}[alternative]
    return ratio(min(count, len(null) + added), len(null) + added, exact=has_fractions(pool))


def _negated(table: Table) -> Table:
    as_numbers(table, "a single sample, whose signs are flipped,")
    return 0 - table


def _pooled(tables: Tables) -> Table:
    layouts = [list(t.columns) if is_frame(t) else t.shape[1:] for t in tables]
    if any(layout != layouts[0] for layout in layouts):
        raise ValueError(checks.must_be("the samples", "alike in their columns", layouts))
    if is_frame(tables[0]):
        return import_module("pandas").concat(tables)
    # With floats in one sample and Fractions in another, this makes all of them floats.
    return as_array(joined(tables), "data")


def _count(sizes: list[int], paired: bool, limit: int) -> int | None:
    """The number of arrangements, or None as soon as it is known to exceed the limit."""
    count, dealt = 1, 0
    for size in sizes[:1] if paired else sorted(sizes, reverse=True):
        for k in range(1, size + 1):
            dealt += 1
            count = count * math.factorial(len(sizes)) if paired else count * dealt // k
            if count > limit:
                return None
    return count


def _deals(rows: range | list[int], sizes: list[int]) -> Iterator[list[int]]:
    """Every way to deal the rows into samples of these sizes, one sample after another."""
    if len(sizes) == 1:
        yield list(rows)
        return
    for first in itertools.combinations(rows, sizes[0]):
        for others in _deals(sorted(set(rows).difference(first)), sizes[1:]):
            yield [*first, *others]


def _exchanges(k: int, n: int) -> Iterator[Indices]:
    """Every way to permute k samples within each of their n rows."""
    for sources in itertools.product(itertools.permutations(range(k)), repeat=n):
        yield (np.transpose(sources) * n + np.arange(n)).ravel()


def _shuffled(rng: "np.random.Generator", sizes: list[int], paired: bool, count: int) -> Indices:
    """Random arrangements: for the same seed, those of scipy."""
    items = np.arange(len(sizes) if paired else sum(sizes))
    drawn: Indices = np.tile(items, (count, sizes[0], 1) if paired else (count, 1))
    rng.permuted(drawn, axis=-1, out=drawn)
    if paired:
        drawn = (drawn.swapaxes(1, 2) * sizes[0] + np.arange(sizes[0])).reshape(count, -1)
    return drawn


def _takes_batches(sample: Sample) -> bool:
    """Whether the statistic has an ``axis``, as in scipy, along which it gives the same value."""
    if sample.observed.ndim or any(t.ndim != 1 or t.dtype == object for t in sample.tables):
        return False
    with contextlib.suppress(Exception):
        if "axis" in inspect.signature(sample.statistic).parameters:
            twice = sample.statistic(*(np.array([t, t]) for t in sample.tables), axis=-1)
            return np.shape(twice) == (2,) and np.allclose(twice, sample.observed, 1e-12, 0)
    return False


def _evaluate(sample: Sample, pool: Table, at_once: bool, batch: Indices) -> Array:
    ends = list(itertools.accumulate(map(len, sample.tables), initial=0))
    parts = [batch[:, start:stop] for start, stop in itertools.pairwise(ends)]
    if at_once:
        values = sample.statistic(*(pool.take(part) for part in parts), axis=-1)
        return as_numbers(values, "the values of statistic on the permutations").copy()
    dealt = [map(partial(take, pool), p) if is_frame(pool) else pool.take(p, axis=0) for p in parts]
    return sample.evaluate(zip(*dealt, strict=True), "a permutation")
