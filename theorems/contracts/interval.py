"""Bootstrap confidence intervals, worked out again from the replicates that were drawn."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from random import Random
from typing import Any

import numpy as np

from theorems.contracts.bootstrap import BOOT_WORDS, NO_BOOTSTRAP, OTHER_METHODS, TAKES_REPLICATES
from theorems.contracts.model import (
    Case,
    Choice,
    Comparison,
    Contract,
    Deferred,
    Expected,
    Inapplicable,
    Numbers,
    Quantity,
    Right,
    Run,
    Slot,
    Suite,
    Trial,
    Vector,
    exactly,
    law,
)
from theorems.contracts.shared import (
    containers,
    ends,
    replicates,
    scheme_laws,
    schemes,
    values,
    vectors,
)
from theorems.contracts.shared.estimates import DIVISOR, FOLLOW_UPS
from theorems.contracts.shared.ideal import ROUNDS
from theorems.contracts.shared.quantiles import RULES, quantiles
from theorems.contracts.shared.resamples import BALANCE
from theorems.contracts.shared.roles import CONFIDENCE, N_RESAMPLES, SEED
from theorems.contracts.shared.statistic import BUILT_IN, distinct_values, lopsided_values
from theorems.contracts.shared.studentized import STANDARD_ERROR
from theorems.contracts.shared.vectors import GROUPS, WIDE
from theorems.contracts.signs import Sign

USUAL_LEVELS = (0.95, 0.9, 0.99)


def expect(run: Run, quantity: str) -> Expected:
    case = run.case
    if run.refused and case["confidence"] not in USUAL_LEVELS:
        raise Inapplicable("it declines an unusual confidence")
    views = list(map(ends.distribution, replicates.accounts(run)))
    observed = [float(seen.account.observed) for seen in views]
    scale = 8 * max(map(abs, [*observed, *case["data"]]))
    if quantity == "centre":
        return Expected([*map(Right, observed), *(seen.mean for seen in views)], scale)
    if quantity == "standard_error":
        return Expected([error for seen in views for error in seen.standard_errors], scale)
    level = (1 + case["confidence"] * (1 if quantity == "high" else -1)) / 2
    rights = [seen.account.named(end) for seen in views for end in ends.ends(run, seen, level)]
    mistakes = (each for seen in views for each in ends.mistakes(run, seen, level))
    return Expected(rights, scale, Deferred(lambda: mistakes))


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
    if takes("second") and not takes("recording"):
        sizes = 4, 5
    return [
        {
            **scheme_laws.probe_data(takes, lopsided_values(n)),
            "statistic": "mean",
            "n_resamples": rounds,
            "confidence": 0.95,
            "seed": n,
        }
        for n in sizes
    ]


def _row_cases(rng: Random, trial: Trial) -> Iterator[Case]:
    plans = [(12, 400, 0.9), (14, 1000, 0.95), (13, 999, 0.99), (17, 501, 0.8)]
    statistics = ["mean", "variance"]
    if not trial.takes("statistic"):
        # It may be a median, whose replicates on few rows tie across a wrong level and the right.
        plans.insert(0, (80, 400, 0.9))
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


def cases(rng: Random, trial: Trial) -> Iterator[Case]:
    schemes.require_known(trial)
    yield from scheme_laws.value_cases(rng, trial, 400, (0.9, 0.8, 0.95))
    if not trial.takes("second"):
        yield from _row_cases(rng, trial)


def _if_two_sided(found: Comparison, trial: Trial, case: Case) -> Comparison:
    scheme_laws.if_comparable(found, trial, case)
    if sum(math.isinf(trial.run(case).answer.get(end, 0)) for end in NUMBERS.ordered) == 1:
        raise Inapplicable("one end is infinite, so the interval is one-sided", undecided=True)
    if found.got in (0, 1) and not values.is_near(found) and trial.says("clip max maximum"):
        raise Inapplicable("it keeps its answer within 0 and 1, as for a share", undecided=True)
    return found


def _tied_median(rng: Random, trial: Trial) -> Iterator[Case]:
    """Ratings, whose median stays the same whichever one is left out."""
    schemes.require_known(trial)
    if trial.takes("second") or not trial.takes("statistic"):
        raise Inapplicable("it takes no statistic of one sample")
    data = [2.0, 5.0, 3.0, 1.0, 4.0, 3.0, 2.0, 4.0, 1.0, 3.0, 5.0, 2.0, 4.0]
    seed = values.draw_seed(rng)
    yield {"data": data, "statistic": "median", "n_resamples": 400, "confidence": 0.9, "seed": seed}


@law("finite", _tied_median, "jackknife.median", "structure", shrinks=False)
def _finite(trial: Trial, case: Case) -> Iterator[Comparison]:
    """The ends are numbers, also for the median of tied data."""
    run = trial.run(case)
    # numpy's own warnings, and those about its interface, say nothing of the interval.
    warnings = set(run.extra.get("warnings", ())) - {
        RuntimeWarning,
        DeprecationWarning,
        FutureWarning,
    }
    if values.declines(run) or warnings:
        raise Inapplicable("it declines data with ties, or warns of them")
    calls = replicates.calls(run)
    if calls.inner or calls.jackknifed:
        raise Inapplicable("a studentized median has no t where a resample has no spread")
    hint = (
        "On tied data the jackknife values of a median all agree, so BCa's acceleration is 0/0. "
        "Let it be 0 then."
    )
    if run.error is not None:
        yield Comparison("outcome", type(run.error).__name__, exactly("an answer"), hint=hint)
    found = [run[end] for end in ("low", "high") if trial.returns(end)]
    # One infinite end is that of a one-sided interval.
    undefined = sum(map(math.isnan, found)) or 2 * all(map(math.isinf, found))
    yield Comparison("ends that are not numbers", undefined, exactly(0), hint=hint)


def _quick_cases(rng: Random, trial: Trial) -> list[Case]:
    return list(cases(rng, trial))[:2]


def _scales(slot: Slot) -> Iterator[Choice]:
    if not isinstance(slot.parameter.default, float | int):
        yield Choice("confidence", ("as a fraction", "in percent"), True, "as a fraction")


def _is_stated(level: float, name: str, docstring: str, texts: Sequence[str]) -> bool:
    """Code that says 95% is held to it."""
    said = re.findall(r"\d+", name) + re.findall(r"(\d+) ?(?:%|per ?cent)", docstring)
    said += re.findall(r"(?i)(\d+) ?% ?(?:\w+ )?(?:ci\b|conf|interval)", "\n".join(texts))
    return f"{100 * level:.0f}" in said


def _exact_quantiles(ordered: Sequence[Fraction], level: Fraction) -> dict[str, Fraction]:
    """On the numbers 0, 1, 2, ... each rule gives its rank, a multiple of 1/(2 denominator)."""
    found, steps = {}, 2 * level.denominator
    for rule, rank, _ in quantiles(np.arange(float(len(ordered))), float(level)):
        below, part = divmod(Fraction(round(rank * steps), steps), 1)
        above = ordered[min(below + 1, len(ordered) - 1)]
        found[rule] = ordered[below] + part * (above - ordered[below])
    return found


def _vector(name: str, catches: str, statistic: str, confidence: float, **more: Any) -> Vector:
    case = vectors.with_resamples(
        {"data": WIDE, "statistic": statistic, "confidence": confidence, **more}, 50
    )
    pooled, indices = [*WIDE, *case.get("second", ())], case["indices"]
    cuts = (slice(None),) if "second" not in case else (slice(0, None, 2), slice(1, None, 2))
    samples = [tuple(float(pooled[row]) for row in rows[cut]) for rows in indices for cut in cuts]
    run = Run({**case, "n_resamples": len(indices)}, {}, samples=samples)
    if "second" in case:  # the difference of two means is the mean of the pairs' differences
        case = {**case, "indices": case["draws"]}
        del case["draws"]
    gaps = [x - y for x, y in zip(WIDE, case.get("second", [0] * len(WIDE)), strict=True)]
    observed, *drawn = vectors.exact_replicates(
        {**case, "data": gaps}, [range(len(gaps)), *case["indices"]]
    )
    found = []
    for end, side in zip(NUMBERS.ordered, (-1, 1), strict=True):
        level = (1 + side * Fraction(str(confidence))) / 2
        exact: dict[tuple[str, ...], Fraction] = {}
        for rule, value in _exact_quantiles(sorted(drawn), level).items():
            exact["percentile", rule] = value
        for rule, value in _exact_quantiles(sorted(drawn), 1 - level).items():
            exact["basic", rule] = 2 * observed - value
        # Where a variant leaves a convention open, the first is the one that the notes give.
        usual = {each.variants: each for each in reversed(vectors.answers(end, expect(run, end)))}
        for variants, each in reversed(usual.items()):
            if "quantile-nearby" not in variants:  # a range of rules, with no one value
                found.append(replace(each, value=exact.get(variants[-2:], each.value)))
    return Vector(name, catches, case, found)


def _vectors() -> Iterator[Vector]:
    for name, catches, statistic, confidence in [
        ("tail-not-halved", "Each tail holds all of 1 - confidence, not half.", "mean", 0.9),
        ("always-95", "The interval is the 95% one, whatever is asked for.", "mean", 0.8),
        ("acceleration-sign", "BCa's acceleration has the wrong sign.", "variance", 0.8),
    ]:
        yield _vector(name, catches, statistic, confidence)
    yield _vector("t-not-reflected", "The quantiles of t are not reflected.", "mean", 0.9)
    catches = "BCa's acceleration leaves out rows, where groups were drawn."
    yield _vector("acceleration-by-rows", catches, "mean", 0.8, groups=GROUPS)
    second = [8, 20, 153, 92, 391, 149, 45, 24, 67]
    catches = "The second sample is not resampled with the rows of the first."
    yield _vector("pairs-broken", catches, "mean", 0.9, second=second)


_SUITE = Suite(
    f"{vectors.RESAMPLES_NOTE} {vectors.VARIANCE_NOTE} With second, the statistic is that of "
    "data less that of second, on the same rows. A studentized interval takes s/sqrt(n) for every "
    "standard error. No replicate ties with the observed value.",
    _vectors,
)


_SIGNS = (
    Sign("resamples&repeats bounds summarises is-short", NO_BOOTSTRAP, "sample", adds="bounds"),
    Sign(f"draws&repeats bounds says:{BOOT_WORDS}", NO_BOOTSTRAP, "sample", adds="bounds"),
    Sign(f"bounds says:boot* named:ci,interval* {TAKES_REPLICATES}", NO_BOOTSTRAP, adds="bounds"),
)


_LEVEL = replace(CONFIDENCE, choices=_scales, stated=_is_stated)
_value = partial(values.value_law, NUMBERS, cases, adjust=_if_two_sided)

CONTRACT = Contract(
    "interval",
    "A two-sided bootstrap confidence interval for a statistic.",
    scheme_laws.forms((N_RESAMPLES, _LEVEL, SEED), (STANDARD_ERROR,)),
    NUMBERS,
    probes,
    (
        *scheme_laws.laws(200),
        _value("low", "The lower end is that of one method, at level (1 - confidence)/2."),
        _value("high", "The upper end is that of the same, at level (1 + confidence)/2."),
        _finite,
        values.precision(NUMBERS, _quick_cases),
        *values.number_types(NUMBERS, _quick_cases, "data", "second"),
        values.input_unchanged(_quick_cases),
        values.same_seed(_quick_cases),
        containers.series_index(probes),
    ),
    (schemes.SCHEMES, ends.METHODS, RULES, ends.CRITICAL, DIVISOR, BALANCE),
    signs=_SIGNS,
    suite=_SUITE,
    built_in={"statistic": BUILT_IN, "confidence": (*USUAL_LEVELS, 0.68)},
    follow_ups=("interval", "confidence_interval", "conf_int", "ci", *FOLLOW_UPS),
    promised={
        "bca": "bca",
        "studentized": "studentized",
        "studentised": "studentized",
        "percentile t": "studentized",
        "bootstrap t": "studentized normal normal-corrected normal-replicate-mean",
        **schemes.PROMISES,
    },
    other_methods=f"{OTHER_METHODS} hdi hpd sided symmetric",
    fewest_rows=7,
)
