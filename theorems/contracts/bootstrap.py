"""The bootstrap: its answer is worked out again from the resamples that it really drew."""

import math
import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from random import Random
from typing import Any

import numpy as np

from theorems.contracts.model import (
    Answer,
    Case,
    Contract,
    Expected,
    Numbers,
    Right,
    Run,
    Suite,
    Trial,
    Vector,
)
from theorems.contracts.shared import containers, replicates, scheme_laws, schemes, values, vectors
from theorems.contracts.shared.estimates import (
    AMBIGUOUS,
    DIVISOR,
    FILLERS,
    FOLLOW_UPS,
    QUANTITIES,
    with_roots,
)
from theorems.contracts.shared.ideal import ROUNDS, Ideal
from theorems.contracts.shared.resamples import BALANCE
from theorems.contracts.shared.roles import CONFIDENCE, N_RESAMPLES, SEED
from theorems.contracts.shared.statistic import (
    BUILT_IN,
    distinct_values,
    lopsided_values,
    tied_values,
)
from theorems.contracts.shared.vectors import FAR, GROUPS, ONE_PASS, SKEWED, SMALL, WIDE
from theorems.contracts.signs import Feed, Sign
from theorems.expressions.evaluate import evaluate
from theorems.formulas import bootstrap

_WIDENED = "small-sample-factor"
FACTORS = {**DIVISOR, _WIDENED: "either, times n/(n - 1) for n rows or groups, as a mean needs"}
OTHER_METHODS = (
    "parametric bayesian smooth smoothed wild weighted poisson tapered sieve "
    "m-out-of-n m-of-n rescaled rao-wu subsampling margin"
)


@lru_cache(maxsize=64)
def _moments(drawn: tuple[float, ...]) -> tuple[Fraction, Fraction]:
    if len(drawn) > 100:
        # Exact until one last rounding, and far quicker than evaluating the terms.
        return Fraction(statistics.mean(drawn)), Fraction(statistics.pvariance(drawn))
    known = {"B": len(drawn), "replicate": drawn, "ddof": 0}
    return evaluate(bootstrap.replicate_mean, known), evaluate(bootstrap.variance, known)


def _from_replicates(
    observed: Fraction, drawn: Sequence[float], quantity: str
) -> tuple[list[Right], list[tuple[str, Any]]]:
    if quantity == "replicates":
        return [Right(sorted(drawn))], []
    rounds = len(drawn)
    mean, variance = _moments(tuple(drawn))
    # These formulas see the replicates through their mean alone.
    known = {"B": 1, "replicate": [mean], "observed": observed}
    match quantity:
        case "replicate_mean":
            return [Right(mean)], []
        case "bias":
            return [Right(evaluate(bootstrap.bias, known))], []
        case "corrected":
            mistake = "The bias is added, which gives the replicates' mean. Subtract it."
            return [Right(evaluate(bootstrap.corrected, known))], [(mistake, mean)]
    finish: Callable[[Fraction], Any] = math.sqrt if quantity == "standard_error" else Fraction
    centre = "Deviations are taken from the statistic of the data, not from the replicates' mean."
    factors = dict(zip(DIVISOR, (Fraction(1), Fraction(rounds, rounds - 1)), strict=True))
    if quantity == "mean_squared_error":
        return with_roots([variance * f + (mean - observed) ** 2 for f in factors.values()]), []
    return (
        [Right(finish(variance * factor), (name,)) for name, factor in factors.items()],
        [(centre, finish((variance + (mean - observed) ** 2) * f)) for f in factors.values()],
    )


def _from_ideal(limit: Ideal, observed: float, quantity: str) -> Right:
    (mean, margin), (variance, variance_margin) = limit.mean(), limit.variance()
    value, room = {
        "replicates": ([mean, variance], [margin, variance_margin]),
        "replicate_mean": (mean, margin),
        "bias": (mean - observed, margin),
        "corrected": (2 * observed - mean, margin),
        "variance": (variance, variance_margin),
        "standard_error": limit.standard_error(),
        "mean_squared_error": limit.average((limit.values - observed) ** 2),
    }[quantity]
    return Right(value, margin=room)


def _widened(case: Case, rights: Sequence[Right], power: float) -> list[Right]:
    n = schemes.unit_count(case)
    factor = (n / max(n - 1, 1)) ** power
    return [
        Right(r.value * factor, (*{*r.variants} - {*DIVISOR}, _WIDENED), rare=True) for r in rights
    ]


def expect(run: Run, quantity: str) -> Expected:
    case = run.case
    observed = replicates.observed_values(case)
    scale = float(max(map(abs, [*observed, *case["data"]])))
    if quantity == "observed":
        return Expected(list(map(Right, observed)), scale)
    rights: list[Right] = []
    mistakes: list[tuple[str, Any]] = []
    for account in replicates.accounts(run):
        if isinstance(drawn := account.replicates, Ideal):
            found, rounds = [_from_ideal(drawn, float(account.observed), quantity)], drawn.rounds
        else:
            (found, slips), rounds = _from_replicates(account.observed, drawn, quantity), len(drawn)
            mistakes += slips
        rights += map(account.named, found)
    if quantity in ("variance", "standard_error"):
        mistakes.append(("Every replicate is the same: nothing is resampled.", 0.0))
        # Unseen resamples of n - 1 rows, which are a slip, would give the same factor.
        if not isinstance(drawn, Ideal):
            rights += _widened(case, rights, 1 if quantity == "variance" else 0.5)
    if quantity == "variance":
        scale *= 2 * math.sqrt(rights[0].value)
    summary = (lambda got: [np.mean(got), np.var(got)]) if isinstance(drawn, Ideal) else sorted
    view = summary if quantity == "replicates" else None
    return Expected(rights, 4 * scale, mistakes, {"n": len(case["data"]), "B": rounds}, view)


# An unbiased statistic has a bias of 0 only by chance. Code that never resamples has no spread.
_QUANTITIES = tuple(
    replace(each, zero_beside="variance standard_error") if each.name == "bias" else each
    for each in QUANTITIES
)
NUMBERS = Numbers(_QUANTITIES, expect, AMBIGUOUS, FILLERS)


def probes(takes: Callable[[str], bool]) -> list[Case]:
    if not takes("recording"):
        return [
            # On these scales a variance cannot pass for a standard error, however wide the margin.
            {
                **scheme_laws.probe_data(takes, [n * n * x for x in lopsided_values(n)]),
                "statistic": "variance",
                "n_resamples": ROUNDS,
                "seed": n,
            }
            for n in ((4, 5) if takes("second") else (6, 7))
        ]
    return [
        {
            **scheme_laws.probe_data(takes, lopsided_values(n)),
            "statistic": statistic,
            "n_resamples": 2 * n,
            "seed": n,
        }
        for n, statistic in [(12, "variance"), (13, "standard deviation"), (14, "variance")]
    ]


def _row_cases(rng: Random, trial: Trial) -> Iterator[Case]:
    # Code may bin a long sample, and drop rows in doing so.
    yield {"data": distinct_values(rng, 130), "statistic": "mean", "n_resamples": 20, "seed": 1}
    if not trial.takes("recording"):
        for draw, n in (distinct_values, 5), (tied_values, 6), (distinct_values, 7):
            yield {
                "data": draw(rng, n),
                "statistic": "variance" if n == 6 else "mean",
                "n_resamples": ROUNDS,
                "seed": values.draw_seed(rng),
            }
        return
    for statistic in ("mean", "variance", "median"):
        for draw in (distinct_values, tied_values):
            for n, rounds in [(12, 10), (13, 25), (15, 12), (20, 41)]:
                yield {
                    "data": draw(rng, n),
                    "statistic": statistic,
                    "n_resamples": rounds,
                    "seed": values.draw_seed(rng),
                }
    # More than one batch, for code that works in batches.
    yield {"data": distinct_values(rng, 20), "statistic": "mean", "n_resamples": 1100, "seed": 1}


def cases(rng: Random, trial: Trial) -> Iterator[Case]:
    schemes.require_known(trial)
    yield from scheme_laws.value_cases(rng, trial, 30, [0.95])
    if not trial.takes("second"):
        yield from _row_cases(rng, trial)


def _vector(name: str, catches: str, data: list[int], statistic: str, **more: Any) -> Vector:
    case = vectors.with_resamples({"data": data, "statistic": statistic, **more}, 6)
    indices = case["indices"]
    observed, *drawn = vectors.exact_replicates(case, [range(len(data)), *indices])
    known = {"B": len(indices), "observed": observed, "replicate": drawn}
    scale = 4 * max(map(float, [*drawn, *data]))
    exact = {"observed": observed, "replicates": drawn}
    for quantity in "replicate_mean", "bias", "corrected":
        exact[quantity] = evaluate(getattr(bootstrap, quantity), known)
    found = [Answer(quantity, value, scale=scale) for quantity, value in exact.items()]
    for ddof, divisor in enumerate(DIVISOR):
        variance = evaluate(bootstrap.variance, {**known, "ddof": ddof})
        found.append(Answer("variance", variance, (divisor,), 2 * scale * math.sqrt(variance)))
        found.append(vectors.root(found[-1], scale))
    return Vector(name, catches, case, found)


def _vectors() -> Iterator[Vector]:
    off_centre = "Deviations are taken from the statistic of the data, not the replicates' mean."
    for name, catches, data, statistic in [
        ("root-b", "The standard error is divided by the root of B.", SMALL, "mean"),
        ("bias-sign", "The bias is observed - replicate_mean.", SKEWED, "variance"),
        ("bias-added", "The bias is added to the estimate, not subtracted.", SMALL, "variance"),
        ("off-centre", off_centre, SMALL, "median"),
        ("repeats-lost", "A row that is drawn twice counts once, as in a mask.", SKEWED, "mean"),
        ("one-pass", ONE_PASS, FAR, "mean"),
    ]:
        yield _vector(name, catches, data, statistic)
    catches = "A group that is drawn twice is used once."
    yield _vector("group-once", catches, WIDE, "mean", groups=GROUPS)
    catches = "A block stops at the last row, and does not wrap round."
    yield _vector("no-wrap", catches, WIDE, "mean", block_size=3)


_SUITE = Suite(f"{vectors.RESAMPLES_NOTE} {vectors.VARIANCE_NOTE}", _vectors)


BOOT_WORDS = "boot*,bs,resampl*"
TAKES_REPLICATES = "takes:replicate*,reps,boot*,theta*,estimates,resampled,resamples,distribution"
_ERROR = "se,sem,sd,std*,var*,bias,err*,sigma,uncertainty"
NO_BOOTSTRAP = (
    "fits simulates says:percolat*,coupon* uses:lr,learningrate,epoch*,grad*,gradient* "
    "named:plot*,test,pvalue,pval*,permut*"
)


def _sign(needs: str, never: str = "", feed: Feed | None = "sample") -> Sign:
    return Sign(needs, f"{NO_BOOTSTRAP} {never}", feed, adds="spreads")


_SIGNS = (
    _sign(f"resamples&repeats summarises spreads&is-short|says:{BOOT_WORDS}", "bounds tallies"),
    _sign(f"draws&repeats summarises named:{BOOT_WORDS}", "bounds", feed=None),
    _sign(f"draws&repeats spreads says:{BOOT_WORDS} returns:{_ERROR}", "named:ci,interval*"),
    _sign(f"draws&repeats spreads says:{BOOT_WORDS}", "bounds tallies"),
    _sign(f"spreads named:boot* {TAKES_REPLICATES}", "bounds", feed=None),
)


_value = partial(values.value_law, NUMBERS, cases, adjust=scheme_laws.if_comparable)

CONTRACT = Contract(
    "bootstrap",
    "Bias and variance of a statistic, from resampling rows, groups or blocks.",
    scheme_laws.forms((N_RESAMPLES, SEED), (CONFIDENCE,)),
    NUMBERS,
    probes,
    (
        *scheme_laws.laws(10),
        _value("observed", "The observed value is the statistic of all rows."),
        _value("replicates", "Replicate b is the statistic of resample b."),
        _value("replicate_mean", "replicate_mean = sum(replicates) / B", "bootstrap.mean"),
        _value("bias", "bias = replicate_mean - observed", "bootstrap.bias"),
        _value("corrected", "corrected = 2 * observed - replicate_mean", "bootstrap.bias"),
        _value(
            "variance",
            "variance = sum((replicate - replicate_mean)**2) / B, or / (B - 1)",
            "bootstrap.variance",
        ),
        _value(
            "standard_error",
            "The standard error is the standard deviation of the replicates.",
            "bootstrap.variance",
        ),
        values.precision(NUMBERS, cases),
        *values.number_types(NUMBERS, cases, "data", "second"),
        values.input_unchanged(cases),
        values.same_seed(cases),
        containers.series_index(probes),
    ),
    (schemes.SCHEMES, FACTORS, BALANCE),
    signs=_SIGNS,
    suite=_SUITE,
    built_in={"statistic": BUILT_IN},
    follow_ups=FOLLOW_UPS,
    promised=schemes.PROMISES,
    other_methods=OTHER_METHODS,
)
