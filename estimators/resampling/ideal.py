"""The ideal bootstrap: the limit of infinitely many resamples, by listing them all."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from estimators.arithmetic import Array, Indices, Value, frozen, like, result, square_root
from estimators.data import Data
from estimators.parallel import Runner
from estimators.resampling.sample import Sample, Statistic, as_tables, observe

MAX_ROWS = 10  # 92,378 multisets
MAX_ROWS_IN_ORDER = 7  # 823,543 sequences


@dataclass(frozen=True, eq=False)
class IdealEstimate:
    """The moments of a statistic over all n^n equally likely resamples."""

    observed: Value
    replicate_mean: Value
    bias: Value
    corrected: Value
    variance: Value
    standard_error: Value


def ideal_bootstrap(
    data: Data, statistic: Statistic, *, n_jobs: int | None = None, progress: bool = False
) -> IdealEstimate:
    """What `bootstrap` tends to as ``n_resamples`` grows, for at most 10 rows.

    Each multiset of rows is evaluated in order, reversed and shuffled, and is weighted by its
    number of arrangements. If the three differ, every arrangement is evaluated instead, which is
    refused beyond 7 rows.
    """
    runner = Runner(n_jobs, progress)
    tables = as_tables(data, min_rows=1)
    n = len(tables[0])
    if n > MAX_ROWS:
        raise ValueError(
            f"data must have at most {MAX_ROWS} rows for the ideal bootstrap, got {n}: "
            "use bootstrap"
        )
    sample = observe(tables, statistic)
    multisets = np.array(list(itertools.combinations_with_replacement(range(n), n)))
    observed, values = _evaluate(sample, multisets, runner)
    others = multisets[:, ::-1], np.random.default_rng(0).permuted(multisets, axis=1)
    if all(_agree(values, _evaluate(sample, draws, runner)[1]) for draws in others):
        counts = _arrangements(multisets)
    elif n <= MAX_ROWS_IN_ORDER:
        observed, values = _evaluate(sample, np.indices((n,) * n).reshape(n, -1).T, runner)
        counts = np.ones(len(values), dtype=np.int64)
    else:
        raise ValueError(
            f"data must have at most {MAX_ROWS_IN_ORDER} rows for the ideal bootstrap of a "
            f"statistic that depends on their order, got {n}: use bootstrap"
        )
    weights = like(counts, values).reshape(-1, *[1] * (values.ndim - 1))
    shifts = values - observed
    bias = (weights * shifts).sum(axis=0) / n**n
    variance = result((weights * (shifts - bias) ** 2).sum(axis=0) / n**n, "variance")
    return IdealEstimate(
        observed=frozen(observed),
        replicate_mean=frozen(observed + bias),
        bias=frozen(bias),
        corrected=frozen(observed - bias),
        variance=variance,
        standard_error=square_root(variance),
    )


def _evaluate(sample: Sample, draws: Indices, runner: Runner) -> tuple[Value, Array]:
    batches = [draws[start : start + 256] for start in range(0, len(draws), 256)]
    return sample.with_observed(
        runner.map(sample.on_resamples, batches, len(batches), "ideal bootstrap")
    )


def _agree(first: Array, second: Array) -> bool:
    """Equal, or for floats no further apart than the order of a summation explains."""
    if first.dtype == object:
        return bool((first == second).all())
    slack = 1e-9 * np.ptp(first, axis=0) + 1e-14 * np.abs(first).max(axis=0)
    return bool((np.abs(first - second) <= slack).all())


def _arrangements(multisets: Indices) -> Array:
    """The multinomial coefficient of each row."""
    n = multisets.shape[1]
    factorials = np.array([math.factorial(k) for k in range(n + 1)])
    counts = np.full(len(multisets), factorials[n])
    for row in range(n):
        counts //= factorials[(multisets == row).sum(axis=1)]
    return counts
