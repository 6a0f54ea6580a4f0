"""Bootstrap confidence intervals, worked out again from the replicates that were drawn."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import product
from random import Random
from statistics import NormalDist

import numpy as np

from theorems.contracts import bootstrap
from theorems.contracts.jackknife import FOLLOW_UPS
from theorems.contracts.model import (
    Case,
    Choice,
    Contract,
    Deferred,
    Expected,
    Form,
    Inapplicable,
    Numbers,
    Quantity,
    Right,
    Run,
    Slot,
    Trial,
)
from theorems.contracts.shared import containers, values
from theorems.contracts.shared.ideal import ROUNDS, Ideal, ideal
from theorems.contracts.shared.learners import Floats
from theorems.contracts.shared.quantiles import RULES, quantiles, student_quantile
from theorems.contracts.shared.resamples import BALANCE
from theorems.contracts.shared.roles import (
    CONFIDENCE,
    DATA,
    N_RESAMPLES,
    SAMPLE_SIZE,
    SEED,
    STATISTIC,
)
from theorems.contracts.shared.statistic import (
    BUILT_IN,
    STATISTICS,
    distinct_values,
    lopsided_values,
)

METHODS = {
    "percentile": "quantiles of the replicates",
    "basic": "those quantiles, reflected in the observed value",
    "normal": "the observed value, plus and minus z standard errors",
    "bca": "quantiles at levels corrected for bias and acceleration",
    "bias-corrected": "the same with no acceleration",
    "bca-regression": "bca, with the acceleration fitted to the resamples, as R's boot does",
    "normal-corrected": "normal, about the observed value less the bias",
    "normal-replicate-mean": "normal, about the mean of the replicates",
}
CRITICAL = {
    "critical-z": "a normal interval takes z from the normal distribution, or 2 for 1.96",
    "critical-t-n": "it takes it from Student's t on n - 1 degrees of freedom",
    "critical-t-B": "the same on B - 1",
}
USUAL_LEVELS = (0.95, 0.9, 0.99)
_NORMAL = NormalDist()
# Tables give z to two decimals: 1.96, 2.58.
_TABLE_ERROR = 0.0052


@dataclass(frozen=True)
class _Replicates:
    """What an interval needs of the replicates, whether they were recorded or are the ideal."""

    count: int
    quantile: Callable[[float], list[Right]]
    mean: Right
    standard_errors: list[Right]
    shares_below: list[float]  # of the observed value, by each way of counting ties
    fitted_acceleration: float | None = None


def _recorded(replicates: Floats, observed: float, acceleration: float) -> _Replicates:
    ordered = np.sort(replicates)
    # A reordering of the data ties with the observed value only up to rounding.
    near = np.isclose(ordered, observed, rtol=1e-12, atol=0)
    below, ties = int(np.sum((ordered < observed) & ~near)), int(near.sum())
    counted = np.linspace(0, ties, 2 * min(ties, 10) + 1).tolist()
    return _Replicates(
        len(ordered),
        lambda level: [Right(q, (rule,), margin) for rule, q, margin in quantiles(ordered, level)],
        Right(float(ordered.mean())),
        [Right(ordered.std(ddof=ddof), (name,)) for ddof, name in enumerate(bootstrap.DIVISOR)],
        [(below + count) / len(ordered) for count in counted],
        acceleration,
    )


def _unseen(limit: Ideal, observed: float) -> _Replicates:
    def quantile(level: float) -> list[Right]:
        low, high = limit.quantile_range(level)
        return [Right((low + high) / 2, margin=(high - low) / 2)]

    room = 1e-9 * abs(observed)
    fewest, margin = limit.average((limit.values < observed - room).astype(float))
    most, _ = limit.average((limit.values <= observed + room).astype(float))
    (mean, mean_margin), (error, error_margin) = limit.mean(), limit.standard_error()
    return _Replicates(
        limit.rounds,
        quantile,
        Right(mean, margin=mean_margin),
        [Right(error, margin=error_margin)],
        np.linspace(fewest - margin, most + margin, 5).tolist(),
    )


def _acceleration(case: Case) -> float:
    data, compute = np.array(case["data"], float), STATISTICS[case["statistic"]].compute
    replicates = np.array([compute(np.delete(data, i)) for i in range(len(data))])
    return _skewness(replicates.mean() - replicates)


@lru_cache(maxsize=64)
def _fitted_acceleration(run: Run) -> float:
    """A row's influence is the slope of the replicates on how often it was drawn."""
    data = run.case["data"]
    samples = np.array([s for s in run.samples if len(s) == len(data)] or [data])
    counts = np.equal(samples[..., None], data).sum(axis=1)
    replicates = STATISTICS[run.case["statistic"]].compute(samples, axis=1)
    slopes = np.linalg.lstsq(counts, replicates - replicates.mean(), rcond=None)[0]
    return _skewness(slopes - slopes.mean())


def _skewness(influence: Floats) -> float:
    spread = float(np.sum(influence**2))
    return float(np.sum(influence**3)) / (6 * spread**1.5) if spread else 0.0


def _adjusted(seen: _Replicates, level: float, acceleration: float) -> Iterator[Right]:
    def ends(share: float) -> list[Right]:
        bias = _NORMAL.inv_cdf(min(max(share, 1e-9), 1 - 1e-9))
        shifted = bias + _NORMAL.inv_cdf(level)
        return seen.quantile(_NORMAL.cdf(bias + shifted / (1 - acceleration * shifted)))

    for share in seen.shares_below:
        yield from ends(share)
        # Code keeps the share off 0 and 1 by counting one replicate more, on either side.
        for below in (0, 1):
            smoothed = ends((share * seen.count + below) / (seen.count + 1))
            yield from (end for end in smoothed if "quantile-nearby" in end.variants)


def _ends(case: Case, seen: _Replicates, observed: float, level: float) -> Iterator[Right]:
    """The end at this level, by every method."""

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
    accelerations = {"bca": _acceleration(case), "bias-corrected": 0.0}
    if seen.fitted_acceleration is not None:
        accelerations["bca-regression"] = seen.fitted_acceleration
    for method, acceleration in accelerations.items():
        for right in _adjusted(seen, level, acceleration):
            yield named(method, right, right.value)


def _mistakes(
    case: Case, seen: _Replicates, observed: float, level: float
) -> Iterator[tuple[str, Right]]:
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
            for right in _ends(case, seen, observed, 1 - wrong_tail if upper else wrong_tail):
                yield wording, right
    for right in seen.quantile(level / 100):
        yield "A level between 0 and 1 is passed where a percentage is wanted.", right
    for right in _adjusted(seen, level, -_acceleration(case)):
        yield "The acceleration has the wrong sign: it sums (mean - replicate)**3.", right
    z = _NORMAL.inv_cdf(level)
    for error in seen.standard_errors:
        for name, size in ("n", len(case["data"])), ("B", case.get("n_resamples", 1)):
            narrow = error.value / math.sqrt(size)
            wording = f"The replicates' deviation is the standard error, but is divided by √{name}."
            for centre in observed, seen.mean.value:
                yield wording, Right(centre + z * narrow, margin=_TABLE_ERROR * narrow)


def expect(run: Run, quantity: str) -> Expected:
    case = run.case
    if run.refused and case["confidence"] not in USUAL_LEVELS:
        raise Inapplicable("it declines an unusual confidence")
    run.require_answer()
    observed = float(bootstrap.observed_value(case))
    scale = 8 * max(map(abs, [observed, *case["data"]]))
    if run.samples:
        passes = bootstrap.recorded_replicates(run)
        views = [_recorded(np.array(each), observed, _fitted_acceleration(run)) for each in passes]
    else:
        views = [_unseen(ideal(case), observed)]
    if quantity == "centre":
        return Expected([Right(observed), *(seen.mean for seen in views)], scale)
    if quantity == "standard_error":
        return Expected([error for seen in views for error in seen.standard_errors], scale)
    level = (1 + case["confidence"] * (1 if quantity == "high" else -1)) / 2
    rights = [right for seen in views for right in _ends(case, seen, observed, level)]
    return Expected(rights, scale, Deferred(lambda: _mistakes(case, views[0], observed, level)))


NUMBERS = Numbers(
    (
        Quantity("low", "low lower lo l lb left lcl"),
        Quantity("high", "high upper hi u ub up right ucl"),
        Quantity("centre", "estimate observed mean point statistic", companion=True),
        Quantity("standard_error", "standard_error se std", companion=True),
    ),
    expect,
    {"ci interval confidence_interval conf_int conf_interval bounds limits": "low high"},
    "ci bound limit end interval confidence conf bootstrap boot",
    ordered=("low", "high"),
)


def probes(takes: Callable[[str], bool]) -> list[Case]:
    rounds, sizes = (400, (12, 13)) if takes("recording") else (ROUNDS, (6, 7))
    return [
        {
            "data": lopsided_values(n),
            "statistic": "mean",
            "n_resamples": rounds,
            "confidence": 0.95,
            "seed": n,
        }
        for n in sizes
    ]


def cases(rng: Random, trial: Trial) -> Iterator[Case]:
    plans = [(12, 400, 0.9), (14, 1000, 0.95), (13, 999, 0.99), (17, 501, 0.8)]
    statistics = ["mean", "variance"]
    if not trial.takes("recording"):
        plans, statistics = (
            [(7, ROUNDS, level) for level in (0.9, 0.99, 0.8)],
            statistics[: 1 + trial.takes("statistic")],
        )
    for statistic in statistics:
        for n, rounds, confidence in plans:
            yield {
                "data": distinct_values(rng, n),
                "statistic": statistic,
                "n_resamples": rounds,
                "confidence": confidence,
                "seed": values.draw_seed(rng),
            }


def _quick_cases(rng: Random, trial: Trial) -> list[Case]:
    return list(cases(rng, trial))[:2]


def _scales(slot: Slot) -> Iterator[Choice]:
    if not isinstance(slot.parameter.default, float | int):
        yield Choice("confidence", ("as a fraction", "in percent"), True, "as a fraction")


def _is_stated(level: float, name: str, docstring: str) -> bool:
    """Code that says 95% is held to it."""
    said = re.findall(r"\d+", name) + re.findall(r"(\d+) ?(?:%|per ?cent)", docstring)
    return f"{100 * level:.0f}" in said


_LEVEL = replace(CONFIDENCE, choices=_scales, stated=_is_stated)
_value = partial(values.value_law, "interval", NUMBERS, cases)

CONTRACT = Contract(
    "interval",
    "A two-sided bootstrap confidence interval for a statistic.",
    (Form((DATA, STATISTIC, N_RESAMPLES, _LEVEL, SEED), (SAMPLE_SIZE,), "block_size"),),
    NUMBERS,
    probes,
    (
        *bootstrap.laws_of_resampling("interval", 200),
        _value("low", "The lower end is that of one method, at level (1 - confidence)/2.", None),
        _value("high", "The upper end is that of the same, at level (1 + confidence)/2.", None),
        values.precision("interval", NUMBERS, _quick_cases),
        *values.number_types("interval", NUMBERS, _quick_cases, "data"),
        values.input_unchanged("interval", _quick_cases),
        values.same_seed("interval", _quick_cases),
        containers.series_index("interval", probes),
    ),
    (METHODS, RULES, CRITICAL, bootstrap.DIVISOR, BALANCE),
    built_in={"statistic": BUILT_IN, "confidence": USUAL_LEVELS},
    follow_ups=("interval", "confidence_interval", "conf_int", "ci", *FOLLOW_UPS),
    promised={"bca": "bca"},
    other_methods=f"{bootstrap.OTHER_METHODS} studentized studentised hdi hpd sided symmetric",
    fewest_rows=7,
)
