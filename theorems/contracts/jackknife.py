"""The jackknife: leave out each row, block or group in turn."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from random import Random
from typing import Any

from theorems.contracts.model import (
    Answer,
    Case,
    Contract,
    Expected,
    Form,
    Inapplicable,
    Numbers,
    Quantity,
    Right,
    Run,
    Suite,
    Trial,
    Vector,
)
from theorems.contracts.shared import containers, leaving_out, schemes, values, vectors
from theorems.contracts.shared.estimates import (
    AMBIGUOUS,
    FILLERS,
    FOLLOW_UPS,
    QUANTITIES,
    with_roots,
)
from theorems.contracts.shared.leaving_out import left_out, row_cases, scheme_cases
from theorems.contracts.shared.roles import CONFIDENCE, JACKKNIFE_REPLICATES, STATISTIC
from theorems.contracts.shared.schemes import Unit
from theorems.contracts.shared.statistic import BUILT_IN, STATISTICS, lopsided_values
from theorems.contracts.shared.vectors import FAR, GROUPS, ONE_PASS, SKEWED, SMALL, WIDE
from theorems.contracts.signs import Feed, Sign
from theorems.expressions.evaluate import evaluate
from theorems.formulas import jackknife

CENTRE = {
    "centre-replicate-mean": "the variance is taken about the mean of the replicates",
    "centre-observed": "it is taken about the statistic of all rows, and is a little larger",
}
WEIGHTING = {
    "equal-weights": "with g blocks or groups, g takes the place of n",
    "weighted-by-size": "each group's pseudo-value is weighted by its share of the rows",
}


@lru_cache(maxsize=64)
def _statistics(
    name: str, data: tuple[float, ...], units: tuple[Unit, ...]
) -> tuple[Fraction, list[Fraction]]:
    statistic, rows = STATISTICS[name].exact, [Fraction(value) for value in data]
    rests = ([x for row, x in enumerate(rows) if row not in unit] for unit in map(set, units))
    return statistic(rows), list(map(statistic, rests))


def _by_size(
    observed: Fraction, replicates: Sequence[Fraction], units: Sequence[Unit]
) -> dict[str, Any]:
    """For groups of unequal sizes, where a group of m rows has n/m in the place of n."""
    ratios = [Fraction(sum(map(len, units)), len(unit)) for unit in units]
    pseudo = [(h, h * observed - (h - 1) * t) for h, t in zip(ratios, replicates, strict=True)]
    corrected = sum(value / h for h, value in pseudo)
    variance = sum((value - corrected) ** 2 / (h - 1) for h, value in pseudo) / len(units)
    return {
        "corrected": corrected,
        "bias": observed - corrected,
        "variance": variance,
        "standard_error": math.sqrt(variance),
    }


def expect(run: Run, quantity: str) -> Expected:
    data, units = run.case["data"], left_out(run)
    schemes.require_answer(run)
    n, rows = len(units), len(data)
    observed, replicates = _statistics(run.case["statistic"], tuple(data), units)
    if len(set(replicates)) == 1:
        raise Inapplicable("all replicates are equal")
    known = {"n": n, "observed": observed, "replicate": replicates}
    # The factor n - 1 magnifies the rounding errors of the replicates.
    scale = n * float(max(map(abs, [*replicates, *data])))
    mean, bias = evaluate(jackknife.replicate_mean, known), evaluate(jackknife.bias, known)
    variance = evaluate(jackknife.variance, known)
    spreads = dict(zip(CENTRE, (variance, variance + bias**2 / (n - 1)), strict=True))
    weighted = _by_size(observed, replicates, units) if len(set(map(len, units))) > 1 else {}
    by_rows = "The factor counts rows. It should count the blocks or groups that are left out."

    def among(rights: list[Right], *mistakes: tuple[str, Any], scale: float = scale) -> Expected:
        if quantity in weighted:
            rights = [Right(each.value, (*each.variants, "equal-weights")) for each in rights]
            rights.append(Right(weighted[quantity], ("weighted-by-size",)))
        return Expected(rights, scale, mistakes, {"n": n})

    def right(value: Any, *mistakes: tuple[str, Any]) -> Expected:
        return among([Right(value)], *mistakes)

    match quantity:
        case "observed":
            return right(observed)
        case "replicates":
            return replace(right(sorted(replicates)), view=sorted)
        case "pseudo_values":
            pseudo_values = [n * observed - (n - 1) * replicate for replicate in replicates]
            influences = [(n - 1) * (mean - replicate) for replicate in replicates]
            rights = [Right(sorted(pseudo_values)), Right(sorted(influences))]
            return Expected(rights, scale, view=sorted)
        case "replicate_mean":
            return right(mean)
        case "bias":
            return right(bias, (by_rows, (rows - 1) * (mean - observed)))
        case "corrected":
            return right(
                evaluate(jackknife.corrected, known),
                ("The bias is added to the estimate. Subtract it.", observed + bias),
                ("The bias that is subtracted lacks the factor n - 1.", 2 * observed - mean),
                ("The bias that is subtracted has n for n - 1.", observed - bias * n / (n - 1)),
                ("The bias is subtracted from the replicates' mean.", mean - bias),
                ("The observed value and the replicates' mean are swapped.", mean + bias),
                ("This is the mean of the replicates, with no correction.", mean),
                ("This is the statistic of all rows, with no correction.", observed),
                (by_rows, observed - (rows - 1) * (mean - observed)),
            )
        case "mean_squared_error":
            return Expected(with_roots([variance + bias**2]), scale**2)
    finish: Callable[[Fraction], Any] = Fraction if quantity == "variance" else math.sqrt
    factors = Fraction(rows - 1, n - 1), Fraction((rows - 1) * n, rows * (n - 1))
    return among(
        [Right(finish(spread), (centre,)) for centre, spread in spreads.items()],
        *((by_rows, finish(variance * factor)) for factor in factors),
        scale=2 * scale * math.sqrt(variance) if quantity == "variance" else scale,
    )


NUMBERS = Numbers(
    (*QUANTITIES, Quantity("pseudo_values", "pseudo_values pseudo", "vector", companion=True)),
    expect,
    {**AMBIGUOUS, "values samples estimates": "replicates pseudo_values"},
    FILLERS,
)


def probes(takes: Callable[[str], bool]) -> list[Case]:
    return [
        {"data": lopsided_values(n), "statistic": statistic}
        for n, statistic in [(7, "variance"), (8, "standard deviation"), (11, "variance")]
    ]


def cases(rng: Random, trial: Trial) -> list[Case]:
    return [*scheme_cases(rng, trial), *row_cases(rng, trial)]


def _vector(name: str, catches: str, data: list[int], statistic: str, **more: Any) -> Vector:
    case = {"data": data, "statistic": statistic, **more}
    run = Run(case, {})
    scale = expect(run, "observed").scale
    rests = [vectors.outside(len(data), unit) for unit in left_out(run)]
    found = [
        answer
        for quantity in ("observed", "replicate_mean", "bias", "corrected", "variance")
        for answer in vectors.answers(quantity, expect(run, quantity))
    ]
    found += [vectors.root(each, scale) for each in found if each.quantity == "variance"]
    found.append(Answer("replicates", vectors.exact_replicates(case, rests), scale=scale))
    return Vector(name, catches, case, found)


def _vectors() -> Iterator[Vector]:
    for name, catches, data, statistic in [
        ("not-inflated", "The variance of the replicates lacks the factor n - 1.", SMALL, "mean"),
        ("bias-not-inflated", "The bias lacks the factor n - 1.", SMALL, "variance"),
        ("bias-added", "The bias is added to the estimate, not subtracted.", SKEWED, "variance"),
        ("by-value", "Rows are removed by value, so equal ones leave.", [2, 0, 2, 7, 2], "mean"),
        ("truncated", "The replicates are stored as integers, like the data.", SKEWED, "mean"),
        ("one-pass", ONE_PASS, FAR, "mean"),
    ]:
        yield _vector(name, catches, data, statistic)
    catches = "The factor counts rows, where groups are left out."
    yield _vector("factor-of-rows", catches, WIDE, "variance", groups=GROUPS)


_SUITE = Suite(f"Replicate i leaves out row i, or group i. {vectors.VARIANCE_NOTE}", _vectors)


_JACKKNIFE = "jack,jackk*,jackn*,jk,jknife"
_SPREAD = "spreads|inflates"


def _sign(needs: str, feed: Feed | None = None) -> Sign:
    never = "fits predicts resamples cubes simulates named:accel*,plot*,encod*,target,knn,kde"
    return Sign(needs, never, feed, adds=_SPREAD)


_SIGNS = (
    _sign(
        "deletes inflates is-short spreads|uses:bias uses:mean*,avg,average,variance,std*,se,bias",
        "sample",
    ),
    _sign(f"leaves-out named:{_JACKKNIFE} deletes|aggregates"),
    _sign(f"deletes says:{_JACKKNIFE},pseudovalue* summarises", "sample"),
    _sign(f"leaves-out says:{_JACKKNIFE},loo,leaveone {_SPREAD}", "sample"),
    _sign("leaves-out named:loo,leaveone,deleteone summarises"),
    _sign(f"{_SPREAD} named:{_JACKKNIFE} aggregates"),
)


_DATA = replace(schemes.DATA, instead=(JACKKNIFE_REPLICATES,))
_value = partial(values.value_law, NUMBERS, cases)

CONTRACT = Contract(
    "jackknife",
    "Bias and variance of a statistic, from leaving out each row, block or group.",
    (Form((_DATA, STATISTIC), (CONFIDENCE, *schemes.LEAVING_OUT), "d weights"),),
    NUMBERS,
    probes,
    (
        leaving_out.one_at_a_time,
        leaving_out.together,
        _value("observed", "The observed value is the statistic of all rows."),
        _value(
            "replicates",
            "Replicate i is the statistic without row i.",
            "jackknife.leave-one-out-mean",
        ),
        _value("replicate_mean", "replicate_mean = sum(replicates) / n", "jackknife.mean"),
        _value("bias", "bias = (n - 1) * (replicate_mean - observed)", "jackknife.bias-sign"),
        _value(
            "corrected",
            "corrected = n * observed - (n - 1) * replicate_mean",
            "jackknife.bias-correction",
        ),
        _value(
            "variance",
            "variance = (n - 1)/n * sum((replicate - replicate_mean)**2)",
            "jackknife.variance",
        ),
        _value(
            "standard_error",
            "standard_error = sqrt((n - 1)/n * sum((replicate - replicate_mean)**2))",
            "jackknife.variance",
        ),
        values.precision(NUMBERS, row_cases),
        *values.number_types(NUMBERS, row_cases, "data"),
        values.input_unchanged(row_cases),
        containers.series_index(probes),
        containers.masked_input(probes),
    ),
    (CENTRE, WEIGHTING),
    signs=_SIGNS,
    suite=_SUITE,
    built_in={"statistic": BUILT_IN},
    follow_ups=FOLLOW_UPS,
    fewest_rows=3,
    other_methods="weighted infinitesimal margin",
)
