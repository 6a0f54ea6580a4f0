"""The studentized interval: quantiles of t = (replicate - observed) / its own standard error."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from theorems.contracts.model import Role, Run
from theorems.contracts.shared import replicates, schemes
from theorems.contracts.shared.ideal import Ideal, ideal, outcomes
from theorems.contracts.shared.learners import Floats
from theorems.contracts.shared.statistic import STATISTICS


def _of_the_mean(samples: Any, axis: int = -1) -> Any:
    values = np.asarray(samples, float)
    return values.std(axis=axis, ddof=1) / math.sqrt(values.shape[axis])


# The interval is defined for any such function, so one serves for every statistic.
STANDARD_ERROR = Role(
    "standard_error",
    "standard_error se se_fn se_func std_error stderr",
    "function",
    stems="se stderr",
    on_demand=True,
    supply=lambda slot: _of_the_mean,
)


@dataclass(frozen=True)
class Pivot:
    """The values of t under one way to get a standard error, and the data's own error by it."""

    t: Sequence[float] | Ideal
    errors: Sequence[float]


def _jackknifed(samples: Floats, statistic: str) -> Any:
    n, compute = samples.shape[1], STATISTICS[statistic].compute
    left_out = [compute(np.delete(samples, row, axis=1), axis=1) for row in range(n)]
    return np.sqrt((n - 1) * np.var(left_out, axis=0))


def _errors(run: Run, samples: Floats, drawn: Floats) -> Iterator[tuple[Floats, list[float]]]:
    """The standard error of each resample, and what may go with it as that of the data."""
    data, name = np.array([run.case["data"]], float), run.case["statistic"]
    compute, found = STATISTICS[name].compute, replicates.calls(run)
    plain, n = float(_of_the_mean(data)[0]), data.size
    spreads = [drawn, *([compute(found.spare, axis=1)] if len(found.spare) > 1 else [])]
    others = [float(np.std(each, ddof=ddof)) for each in spreads for ddof in (0, 1)]
    if len(found.inner):
        inner = compute(np.array(found.inner), axis=2)
        yield from ((inner.std(axis=1, ddof=ddof), [*others, plain]) for ddof in (0, 1))
    elif found.jackknifed:
        yield _jackknifed(samples, name), [float(_jackknifed(data, name)[0]), *others]
    else:
        narrow = math.sqrt(1 - 1 / n)
        yield _of_the_mean(samples), [plain, plain * narrow, *others]
        yield _of_the_mean(samples) * narrow, [plain, *others]


@lru_cache(maxsize=32)
def pivots(run: Run) -> list[Pivot]:
    case = run.case
    if not schemes.is_plain(case):
        return []
    data, compute = np.array(case["data"], float), STATISTICS[case["statistic"]].compute
    unseen = isinstance(replicates.accounts(run)[0].replicates, Ideal)
    if unseen:
        ((_, rows, chances),) = outcomes(case)
        samples = data[rows]
        spread = np.ptp(samples, axis=1) > 0  # a resample of one value has no t
        samples, chances = samples[spread], chances[spread]
    else:
        samples = np.array(replicates.calls(run).resamples)
    drawn = compute(samples, axis=1)
    gaps = drawn - compute(data)
    if unseen:
        t = ideal(gaps / _of_the_mean(samples), chances, case["n_resamples"])
        return [Pivot(t, [float(_of_the_mean(data))])]
    return [
        Pivot((gaps / each).tolist(), errors)
        for each, errors in _errors(run, samples, drawn)
        if each.all()
    ]
