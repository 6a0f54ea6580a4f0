"""The jackknife: recompute a statistic with each row, or each group of rows, left out."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from estimators.arithmetic import (
    Array,
    Indices,
    Value,
    average,
    frozen,
    like,
    result,
    square_root,
    sum_of_squares,
)
from estimators.checks import warn
from estimators.data import Data, Table, as_column, encode, is_frame, take
from estimators.parallel import Runner
from estimators.resampling import shortcuts, statistics
from estimators.resampling.sample import Sample, Statistic, observe, read

_NOT_SMOOTH = ((statistics.median, "median"), (np.median, "median"), (statistics.mode, "mode"))
_WHERE = "the data with a part left out"


@dataclass(frozen=True, eq=False)
class Estimate:
    """A statistic with its bias and variance, as estimated from replicates of it."""

    observed: Value
    replicates: Array = field(repr=False)
    replicate_mean: Value
    bias: Value
    corrected: Value
    variance: Value
    standard_error: Value


def jackknife(
    data: Data,
    statistic: Statistic,
    *,
    groups: Data = None,
    n_jobs: int | None = None,
    progress: bool = False,
) -> Estimate:
    """Estimate the bias and variance of ``statistic(data)`` by leaving out one row at a time.

    With n replicates t_i of mean t, ``bias`` is (n - 1)(t - observed), which estimates
    E[estimate] - truth; ``corrected`` is observed - bias; ``variance`` is
    (n - 1)/n sum (t_i - t)^2. With ``groups``, a label per row, one group is left out at a time
    in the order of the sorted labels, and n is the number of groups.
    """
    runner = Runner(n_jobs, progress)
    sample = observe(read(data), statistic)
    if groups is None:
        observed, replicates, shifts = leave_rows_out(sample, runner)
    else:
        observed, replicates = _leave_groups_out(sample, groups, runner)
        shifts = replicates - observed
    for rough, name in _NOT_SMOOTH:
        if statistic is rough:
            warn(
                f"the jackknife is inconsistent for the {name}: its variance does not approach "
                "the true one as the sample grows; use the bootstrap"
            )
    n, mean_shift = len(replicates), average(shifts)
    bias = (n - 1) * mean_shift
    variance = result(sum_of_squares(shifts) * (n - 1) / n, "variance")
    return Estimate(
        observed=frozen(observed),
        replicates=frozen(replicates),
        replicate_mean=frozen(observed + mean_shift),
        bias=frozen(bias),
        corrected=frozen(observed - bias),
        variance=variance,
        standard_error=square_root(variance),
    )


def leave_rows_out(sample: Sample, runner: Runner) -> tuple[Value, Array, Array]:
    """The observed value, the replicates, and the replicates less the observed value.

    A closed form gives the last directly, with the digits that a subtraction would lose.
    """
    n = len(sample)
    if found := shortcuts.find(sample):
        shortcut, x = found
        observed = like(sample.observed, x)[()]
        return observed, *shortcut.leave_rows_out(x, observed)
    height = -(-n // 100)
    spans = [range(start, min(start + height, n)) for start in range(0, n, height)]
    blocks = runner.map(partial(_without_rows, sample), spans, len(spans), "jackknife")
    observed, replicates = sample.with_observed(blocks)
    return observed, replicates, replicates - observed


def _without_rows(sample: Sample, span: range) -> Array:
    return sample.evaluate(_deletions(sample.table, span), _WHERE)


def _deletions(table: Table, span: range) -> Iterator[Table]:
    """Fresh copies of the table, each without one row of the span."""
    if is_frame(table):
        yield from (take(table, rows) for rows in _deletions(np.arange(len(table)), span))
        return
    # Successive deletions differ in one row, so each costs a single plain copy.
    rest = np.delete(table, span.start, axis=0)
    for i in span:
        if i > span.start:
            rest[i - 1] = table[i - 1]
        yield rest.copy()


def _leave_groups_out(sample: Sample, groups: Data, runner: Runner) -> tuple[Value, Array]:
    labels, codes = encode(as_column(groups, "groups", len(sample), per="row of data"))
    if len(labels) < 2:
        raise ValueError(f"groups must have at least 2 different labels, got {labels.tolist()}")
    work = partial(_without_group, sample, codes)
    return sample.with_observed(runner.map(work, range(len(labels)), len(labels), "jackknife"))


def _without_group(sample: Sample, codes: Indices, group: int) -> Array:
    return sample.evaluate([take(sample.table, np.flatnonzero(codes != group))], _WHERE)
