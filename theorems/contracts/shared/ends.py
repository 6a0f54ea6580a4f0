"""The ends of a bootstrap interval by each method, and what known mistakes give."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from statistics import NormalDist

import numpy as np

from theorems.contracts.model import Case, Right, Run
from theorems.contracts.shared import replicates, schemes
from theorems.contracts.shared.estimates import DIVISOR
from theorems.contracts.shared.ideal import Ideal
from theorems.contracts.shared.learners import Floats
from theorems.contracts.shared.quantiles import quantiles, student_quantile
from theorems.contracts.shared.replicates import Account
from theorems.contracts.shared.statistic import STATISTICS
from theorems.contracts.shared.studentized import pivots

METHODS = {
    "percentile": "quantiles of the replicates",
    "basic": "those quantiles, reflected in the observed value",
    "normal": "the observed value, plus and minus z standard errors",
    "bca": "quantiles at levels corrected for bias and acceleration",
    "bias-corrected": "the same with no acceleration",
    "bca-regression": "bca, with the acceleration fitted to the resamples, as R's boot does",
    "studentized": "quantiles of t, each replicate over its own standard error, reflected",
    "normal-corrected": "normal, about the observed value less the bias",
    "normal-replicate-mean": "normal, about the mean of the replicates",
}
CRITICAL = {
    "critical-z": "a normal interval takes z from the normal distribution, or 2 for 1.96",
    "critical-t-n": "it takes it from Student's t on n - 1 degrees of freedom",
    "critical-t-B": "the same on B - 1",
}
_NORMAL = NormalDist()
# Tables give z to two decimals: 1.96, 2.58.
_TABLE_ERROR = 0.0052


Quantile = Callable[[float], list[Right]]


@dataclass(frozen=True)
class ReplicateDistribution:
    """What an interval needs of the replicates, whether they were recorded or are the ideal."""

    account: Account
    count: int
    quantile: Quantile
    mean: Right
    standard_errors: list[Right]
    shares_below: list[float]  # of the observed value, by each way of counting ties


def _quantile(drawn: Sequence[float] | Ideal) -> Quantile:
    if not isinstance(drawn, Ideal):
        ordered = np.sort(drawn)
        return lambda level: [
            Right(q, (rule,), room) for rule, q, room in quantiles(ordered, level)
        ]

    def quantile(level: float) -> list[Right]:
        low, high = drawn.quantile_range(level)
        return [Right((low + high) / 2, margin=(high - low) / 2)]

    return quantile


def distribution(account: Account) -> ReplicateDistribution:
    drawn, observed = account.replicates, float(account.observed)
    if isinstance(drawn, Ideal):
        room = 1e-9 * abs(observed)
        fewest, margin = drawn.average((drawn.values < observed - room).astype(float))
        most, _ = drawn.average((drawn.values <= observed + room).astype(float))
        (mean, mean_margin), (error, error_margin) = drawn.mean(), drawn.standard_error()
        return ReplicateDistribution(
            account,
            drawn.rounds,
            _quantile(drawn),
            Right(mean, margin=mean_margin),
            [Right(error, margin=error_margin)],
            np.linspace(fewest - margin, most + margin, 5).tolist(),
        )
    values = np.array(drawn)
    # A reordering of the data ties with the observed value only up to rounding.
    near = np.isclose(values, observed, rtol=1e-12, atol=0)
    below, ties = int(np.sum((values < observed) & ~near)), int(near.sum())
    counted = np.linspace(0, ties, 2 * min(ties, 10) + 1).tolist()
    return ReplicateDistribution(
        account,
        len(values),
        _quantile(drawn),
        Right(float(values.mean())),
        [Right(values.std(ddof=ddof), (name,)) for ddof, name in enumerate(DIVISOR)],
        [(below + count) / len(values) for count in counted],
    )


def _jackknife_accelerations(case: Case, account: Account, scheme: schemes.Scheme) -> set[float]:
    """Influences are centred and weighted within each stratum or sample, or else all alike."""
    rows = replicates.every_row(case)
    pools = [
        np.array([account.statistic(np.delete(rows, unit, axis=1))[0] for unit in pool.units])
        for pool in scheme.pools
    ]
    together = np.concatenate(pools)
    apart = np.concatenate([(1 - 1 / len(each)) * (each.mean() - each) for each in pools])
    return {round(_skewness(each), 12) for each in (apart, together.mean() - together)}


@lru_cache(maxsize=64)
def _accelerations(run: Run, account: Account) -> list[tuple[str, float]]:
    case, found = run.case, schemes.jackknives(run.case)
    if account.scheme and not schemes.has_blocks(case):
        found = [scheme for scheme in found if scheme.name == account.scheme]
    jackknifed = [a for each in found for a in _jackknife_accelerations(case, account, each)]
    named = [*(("bca", each) for each in jackknifed), ("bias-corrected", 0.0)]
    if run.samples and schemes.is_plain(case):
        named.append(("bca-regression", _fitted_acceleration(run)))
    return named


@lru_cache(maxsize=64)
def _fitted_acceleration(run: Run) -> float:
    """A row's influence is the slope of the replicates on how often it was drawn."""
    data = run.case["data"]
    samples = np.array([s for s in run.samples if len(s) == len(data)] or [data])
    counts = np.equal(samples[..., None], data).sum(axis=1)
    drawn = STATISTICS[run.case["statistic"]].compute(samples, axis=1)
    slopes = np.linalg.lstsq(counts, drawn - drawn.mean(), rcond=None)[0]
    return _skewness(slopes - slopes.mean())


def _skewness(influence: Floats) -> float:
    spread = float(np.sum(influence**2))
    return float(np.sum(influence**3)) / (6 * spread**1.5) if spread else 0.0


def _adjusted(seen: ReplicateDistribution, level: float, acceleration: float) -> Iterator[Right]:
    def shifted_ends(share: float) -> list[Right]:
        bias = _NORMAL.inv_cdf(min(max(share, 1e-9), 1 - 1e-9))
        shifted = bias + _NORMAL.inv_cdf(level)
        return seen.quantile(_NORMAL.cdf(bias + shifted / (1 - acceleration * shifted)))

    for share in seen.shares_below:
        yield from shifted_ends(share)
        # Code keeps the share off 0 and 1 by counting one replicate more, on either side.
        for below in (0, 1):
            smoothed = shifted_ends((share * seen.count + below) / (seen.count + 1))
            yield from (end for end in smoothed if "quantile-nearby" in end.variants)


def _studentized(run: Run, observed: float, level: float, sign: int = -1) -> Iterator[Right]:
    for pivot in pivots(run):
        for t, error in product(_quantile(pivot.t)(level), pivot.errors):
            end = observed + sign * t.value * error
            yield Right(end, ("studentized", *t.variants), t.margin * error)


def ends(run: Run, seen: ReplicateDistribution, level: float) -> Iterator[Right]:
    """The end at this level, by every method."""
    case, observed = run.case, float(seen.account.observed)

    def named(method: str, right: Right, value: float) -> Right:
        return Right(value, (method, *right.variants), right.margin)

    for right in seen.quantile(level):
        yield named("percentile", right, right.value)
    for right in seen.quantile(1 - level):
        yield named("basic", right, 2 * observed - right.value)
    z = _NORMAL.inv_cdf(level)
    # Beyond a thousand, t is z to the precision of a table.
    factors = [("critical-z", z)] + [
        (name, math.copysign(student_quantile(abs(2 * level - 1), size - 1), z))
        for name, size in [
            ("critical-t-n", schemes.unit_count(case)),
            ("critical-t-n", len(case["data"])),
            ("critical-t-B", min(seen.count, 1000)),
        ]
    ]
    if round(abs(z), 2) == 1.96:
        factors.append(("critical-z", math.copysign(2, z)))
    for method, centre, centre_margin in [
        ("normal", observed, 0),
        ("normal-corrected", 2 * observed - seen.mean.value, seen.mean.margin),
        ("normal-replicate-mean", seen.mean.value, seen.mean.margin),
    ]:
        for error, (critical, factor) in product(seen.standard_errors, factors):
            margin = centre_margin + abs(factor) * error.margin + _TABLE_ERROR * error.value
            yield Right(centre + factor * error.value, (method, critical, *error.variants), margin)
    yield from _studentized(run, observed, 1 - level)
    for method, acceleration in _accelerations(run, seen.account):
        for right in _adjusted(seen, level, acceleration):
            yield named(method, right, right.value)


def mistakes(run: Run, seen: ReplicateDistribution, level: float) -> Iterator[tuple[str, Right]]:
    case, observed = run.case, float(seen.account.observed)
    upper = level > 0.5
    tail = min(level, 1 - level)
    for wording, wrong_tail in [
        ("The interval is the 95% one, whatever confidence is asked for.", 0.025),
        ("Each tail holds all of 1 - confidence. It should hold half.", 2 * tail),
        ("1 - confidence is halved twice.", tail / 2),
        ("The two ends are swapped.", 1 - tail),
        ("The confidence is used where 1 - confidence belongs.", 0.5 - tail),
    ]:
        if 0 < wrong_tail < 1:
            for right in ends(run, seen, 1 - wrong_tail if upper else wrong_tail):
                yield wording, right
    for right in seen.quantile(level / 100):
        yield "A level between 0 and 1 is passed where a percentage is wanted.", right
    for right in _adjusted(seen, level, -_accelerations(run, seen.account)[0][1]):
        yield "The acceleration has the wrong sign: it sums (mean - replicate)**3.", right
    if "groups" in case:
        (by_rows,) = _jackknife_accelerations(case, seen.account, schemes.single_rows(case))
        for right in _adjusted(seen, level, by_rows):
            yield (
                "The acceleration leaves out rows, but groups were drawn. Leave out groups.",
                right,
            )
    for right in _studentized(run, observed, level, 1):
        yield "The quantiles of t are not reflected: low = observed - t_upper * se.", right
    z = _NORMAL.inv_cdf(level)
    for error in seen.standard_errors:
        for name, size in ("n", len(case["data"])), ("B", case.get("n_resamples", 1)):
            narrow = error.value / math.sqrt(size)
            wording = f"The replicates' deviation is the standard error, but is divided by √{name}."
            for centre in observed, seen.mean.value:
                yield wording, Right(centre + z * narrow, margin=_TABLE_ERROR * narrow)
