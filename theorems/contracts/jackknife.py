"""The jackknife: leave out each row in turn."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from random import Random
from typing import Any

from theorems.contracts.model import (
    Case,
    Comparison,
    Contract,
    Expected,
    Form,
    Inapplicable,
    Law,
    Numbers,
    Quantity,
    Right,
    Run,
    Trial,
    exactly,
)
from theorems.contracts.shared import containers, values
from theorems.contracts.shared.roles import CONFIDENCE, DATA, STATISTIC
from theorems.contracts.shared.statistic import (
    BUILT_IN,
    STATISTICS,
    distinct_values,
    lopsided_values,
    tied_values,
)
from theorems.expressions.evaluate import evaluate
from theorems.formulas import jackknife

# The bootstrap returns the same quantities.
QUANTITIES = (
    Quantity(
        "observed", "observed original theta_hat t0 full plug_in observed_statistic", trivial=True
    ),
    Quantity(
        "replicates",
        "replicates reps replications distribution estimates thetas stats statistics values "
        "samples leave_one_out loo",
        "vector",
    ),
    Quantity(
        "replicate_mean",
        "replicate_mean replicates_mean mean_replicate mean_replicates theta_dot theta_bar",
    ),
    Quantity("bias", "bias"),
    Quantity(
        "corrected",
        "corrected bias_corrected debiased unbiased debias correct adjusted bias_adjusted "
        "theta_corrected theta_tilde bias_free bc",
    ),
    Quantity("variance", "variance var v sigma2", error_bar=0.5),
    Quantity(
        "standard_error",
        "standard_error se std_error std_err standard_err st_error sterr serr sem std sd stdev "
        "std_dev sdev standard_dev sigma standard_deviation error_bar",
        error_bar=1,
    ),
    # Alone, it would be a variance about the wrong centre.
    Quantity("mean_squared_error", "mse rmse", companion=True, beside="variance standard_error"),
)
AMBIGUOUS = {
    "estimate mean average theta statistic stat value point result": (
        "observed corrected replicate_mean"
    ),
    "error err uncertainty": "standard_error variance bias",
    "correction bias_correction remove_bias reduce_bias bias_reduced bias_reduction": (
        "corrected bias"
    ),
}
FOLLOW_UPS = ("run", "fit", "compute")
FILLERS = "jackknife jackknifed jack jk bootstrap bootstrapped boot bs estimate estimated est hat"


@lru_cache(maxsize=64)
def _statistics(name: str, data: tuple[float, ...]) -> tuple[Fraction, list[Fraction]]:
    statistic, rows = STATISTICS[name].exact, [Fraction(value) for value in data]
    return statistic(rows), [statistic(rows[:i] + rows[i + 1 :]) for i in range(len(rows))]


def with_roots(squares: Sequence[Any]) -> list[Right]:
    return [Right(value) for square in squares for value in (square, math.sqrt(square))]


def expect(run: Run, quantity: str) -> Expected:
    data = run.case["data"]
    n = len(data)
    observed, replicates = _statistics(run.case["statistic"], tuple(data))
    if len(set(replicates)) == 1:
        raise Inapplicable("all replicates are equal")
    known = {"n": n, "observed": observed, "replicate": replicates}
    # The factor n - 1 magnifies the rounding errors of the replicates.
    scale = n * float(max(map(abs, [*replicates, *data])))
    mean, bias = evaluate(jackknife.replicate_mean, known), evaluate(jackknife.bias, known)
    variance = evaluate(jackknife.variance, known)
    about_observed = variance + (n - 1) * (mean - observed) ** 2
    centre = "Deviations are taken from the statistic of all rows, not from the replicates' mean."

    def right(value: object, *mistakes: tuple[str, object], scale: float = scale) -> Expected:
        return Expected([Right(value)], scale, mistakes, {"n": n})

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
            return right(bias)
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
            )
        case "mean_squared_error":
            return Expected(with_roots([variance + bias**2]), scale**2)
        case "variance":
            return right(variance, (centre, about_observed), scale=2 * scale * math.sqrt(variance))
    return right(math.sqrt(variance), (centre, math.sqrt(about_observed)))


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


def cases(rng: Random, trial: Trial) -> Iterator[Case]:
    # The size changes fastest, so that the first few failures show how a factor depends on it.
    for statistic in ("mean", "variance", "median", "maximum"):
        for draw in (distinct_values, tied_values):
            for n in (5, 6, 7, 10, 13, 24):
                yield {"data": draw(rng, n), "statistic": statistic}


def leave_one_out(trial: Trial, case: Case) -> Iterator[Comparison]:
    if not trial.takes("statistic"):
        raise Inapplicable("it takes no statistic to record")
    run, data = trial.run(case), case["data"]
    run.require_answer()
    seen = Counter(tuple(sorted(sample)) for sample in run.samples)
    if not seen:
        raise Inapplicable("no call of the statistic could be recorded")
    missing = [i for i in range(len(data)) if tuple(sorted(data[:i] + data[i + 1 :])) not in seen]
    if all(data.count(data[i]) > 1 for i in missing):
        hint = (
            "Rows are removed by value, so equal observations leave together. Remove by position."
        )
    elif missing in ([0], [len(data) - 1]):
        hint = f"The loop misses the {'last' if missing[0] else 'first'} row."
    else:
        other = next((list(sample) for sample in run.samples if list(sample) != data), None)
        hint = f"The statistic was called on {other or 'the whole data only'}."
    yield Comparison(
        "rows that were left out alone", len(data) - len(missing), exactly(len(data)), hint=hint
    )


_value = partial(values.value_law, "jackknife", NUMBERS, cases)

CONTRACT = Contract(
    "jackknife",
    "Bias and variance of a statistic, from leaving out each row in turn.",
    (Form((DATA, STATISTIC), (CONFIDENCE,), "groups blocks n_blocks block_size d weights"),),
    NUMBERS,
    probes,
    (
        Law(
            "jackknife.leave-one-out",
            "The statistic is taken of the data without row i, for every i.",
            cases,
            leave_one_out,
            "jackknife.leave-one-out-mean",
            "structure",
        ),
        _value("observed", "The observed value is the statistic of all rows.", None),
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
        values.precision("jackknife", NUMBERS, cases),
        *values.number_types("jackknife", NUMBERS, cases, "data"),
        values.input_unchanged("jackknife", cases),
        containers.series_index("jackknife", probes),
        containers.masked_input("jackknife", probes),
    ),
    built_in={"statistic": BUILT_IN},
    follow_ups=FOLLOW_UPS,
    fewest_rows=3,
    other_methods="block blocked grouped binned weighted infinitesimal",
)
