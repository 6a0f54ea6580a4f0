"""The bootstrap: its answer is worked out again from the resamples that it really drew."""

import math
import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from itertools import cycle
from random import Random
from typing import Any

import numpy as np

from theorems.contracts.jackknife import AMBIGUOUS, FILLERS, FOLLOW_UPS, QUANTITIES, with_roots
from theorems.contracts.model import (
    Case,
    Contract,
    Expected,
    Form,
    Inapplicable,
    Law,
    Numbers,
    Right,
    Run,
    Trial,
)
from theorems.contracts.shared import containers, values
from theorems.contracts.shared.ideal import ROUNDS, ideal
from theorems.contracts.shared.resamples import BALANCE, NO_ROW, Resamples, resampling_laws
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
    tied_values,
)
from theorems.expressions.evaluate import evaluate
from theorems.formulas import bootstrap

OTHER_METHODS = "block parametric bayesian smooth smoothed wild stationary weighted poisson"
DIVISOR = {
    "divisor-B": "the variance divides by the number of resamples",
    "divisor-B-1": "the variance divides by one less",
}


@lru_cache(maxsize=64)
def _sorted_calls(run: Run) -> tuple[list[tuple[float, ...]], int]:
    """The statistic's arguments that are surely resamples, and how many were the data itself.

    The data may come sorted or in single precision. The jackknife's subsets of it are dropped.
    """
    data = sorted(run.case["data"])
    wholes = {tuple(data), tuple(np.array(data, np.float32).tolist())}
    left_out = {whole[:i] + whole[i + 1 :] for whole in wholes for i in range(len(data))}
    keyed = [(tuple(sorted(sample)), sample) for sample in run.samples]
    samples = [sample for key, sample in keyed if key not in wholes and key not in left_out]
    if len(samples) > 4 * run.case.get("n_resamples", math.inf):
        raise Inapplicable("it resamples its resamples, which no variant does")
    if samples[::2] == samples[1::2] and len(set(samples)) > 1:
        samples = samples[::2]  # it takes the statistic of each resample twice
    return samples, sum(key in wholes for key, _ in keyed)


@lru_cache(maxsize=64)
def recorded_replicates(run: Run) -> list[list[float]]:
    """Each list of replicates that the record allows. Nearly always there is one."""
    run.require_answer()
    samples, wholes = _sorted_calls(run)
    if len(samples) < 2 or len({len(sample) for sample in samples}) > 1:
        raise Inapplicable("it draws no resamples of one size")
    replicates = STATISTICS[run.case["statistic"]].compute(np.array(samples), axis=1).tolist()
    if len(set(replicates)) == 1:
        raise Inapplicable("all replicates are equal")
    # A true resample can equal the data, and then it looks like a call for the observed value.
    observed = [float(observed_value(run.case))]
    rounds = run.case.get("n_resamples")
    if rounds is None:
        counts = range(max(wholes - 2, 0), wholes + 1) if wholes < len(samples) else range(3)
        return [replicates + observed * count for count in counts]
    if len(replicates) % rounds == 0:  # some code draws afresh for each quantity
        return [replicates[start : start + rounds] for start in range(0, len(replicates), rounds)]
    if not 0 < rounds - len(replicates) <= wholes:
        raise Inapplicable("its resamples could not be told from its other calls")
    return [replicates + observed * (rounds - len(replicates))]


def observed_value(case: Case) -> Fraction:
    return STATISTICS[case["statistic"]].exact([Fraction(value) for value in case["data"]])


@lru_cache(maxsize=64)
def _moments(replicates: tuple[float, ...]) -> tuple[Fraction, Fraction]:
    if len(replicates) > 100:
        # Exact until one last rounding, and far quicker than evaluating the terms.
        return Fraction(statistics.mean(replicates)), Fraction(statistics.pvariance(replicates))
    known = {"B": len(replicates), "replicate": replicates, "ddof": 0}
    return evaluate(bootstrap.replicate_mean, known), evaluate(bootstrap.variance, known)


def _from_replicates(
    observed: Fraction, replicates: Sequence[float], quantity: str
) -> tuple[list[Right], list[tuple[str, Any]]]:
    if quantity == "replicates":
        return [Right(sorted(replicates))], []
    rounds = len(replicates)
    mean, variance = _moments(tuple(replicates))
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


def _from_ideal(case: Case, observed: float, quantity: str) -> Expected:
    limit = ideal(case)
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
    summary = (lambda got: [np.mean(got), np.var(got)]) if quantity == "replicates" else None
    sizes = {"n": len(case["data"]), "B": limit.rounds}
    return Expected([Right(value, margin=room)], abs(mean), sizes=sizes, view=summary)


def expect(run: Run, quantity: str) -> Expected:
    observed = observed_value(run.case)
    scale = float(max(map(abs, [observed, *run.case["data"]])))
    if quantity == "observed":
        return Expected([Right(observed)], scale)
    if not run.samples:
        run.require_answer()
        return _from_ideal(run.case, float(observed), quantity)
    try:
        passes = recorded_replicates(run)
    except Inapplicable:
        # The replay of a case made for unseen resamples: with so few rows, many equal the data.
        if run.case.get("n_resamples", 0) < ROUNDS:
            raise
        return _from_ideal(run.case, float(observed), quantity)
    found = [_from_replicates(observed, replicates, quantity) for replicates in passes]
    rights = [right for rights, _ in found for right in rights]
    if quantity == "variance":
        scale *= 2 * math.sqrt(rights[0].value)
    return Expected(
        rights,
        4 * scale,
        found[0][1],
        {"n": len(run.case["data"]), "B": len(passes[0])},
        view=sorted if quantity == "replicates" else None,
    )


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
                "data": [n * n * x for x in lopsided_values(n)],
                "statistic": "variance",
                "n_resamples": ROUNDS,
                "seed": n,
            }
            for n in (6, 7)
        ]
    return [
        {"data": lopsided_values(n), "statistic": statistic, "n_resamples": 2 * n, "seed": n}
        for n, statistic in [(12, "variance"), (13, "standard deviation"), (14, "variance")]
    ]


def cases(rng: Random, trial: Trial) -> Iterator[Case]:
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


def _drawn(run: Run) -> Resamples:
    if not run.samples:
        run.require_answer()
        raise Inapplicable("no call of the statistic could be recorded")
    data = run.case["data"]
    # Equal rows cannot be told apart, so they take the draws of their value in turn.
    row_of = {value: cycle(np.flatnonzero(np.equal(data, value)).tolist()) for value in data}
    samples, _ = _sorted_calls(run)
    drawn = [[next(row_of[x]) if x in row_of else NO_ROW for x in sample] for sample in samples]
    # A stray call or two may only try the statistic out.
    if 0 < sum(NO_ROW in rows for rows in drawn) < 3:
        raise Inapplicable("the statistic is called on values that are not in the data")
    return drawn


def laws_of_resampling(contract: str, few_rounds: int) -> tuple[Law, ...]:
    def sized(*sizes: tuple[int, int]) -> Callable[[Random, Trial], Iterator[Case]]:
        def draw(rng: Random, trial: Trial) -> Iterator[Case]:
            if not trial.takes("recording"):
                raise Inapplicable("it calls no statistic of ours, so its resamples cannot be seen")
            for n, rounds in sizes:
                yield {
                    "data": [float(value) for value in rng.sample(range(2 * n), n)],
                    "statistic": "mean",
                    "n_resamples": rounds,
                    "confidence": 0.9,
                    "seed": values.draw_seed(rng),
                }

        return draw

    def tied(rng: Random, trial: Trial) -> Iterator[Case]:
        return ({**case, "data": tied_values(rng, 9)} for case in sized((9, 500))(rng, trial))

    few = sized((28, few_rounds), (31, few_rounds + 3), (130, few_rounds))
    return resampling_laws(contract, _drawn, few, sized((9, 2000)), tied=tied)


_value = partial(values.value_law, "bootstrap", NUMBERS, cases)

CONTRACT = Contract(
    "bootstrap",
    "Bias and variance of a statistic, from resampling the rows with replacement.",
    (Form((DATA, STATISTIC, N_RESAMPLES, SEED), (SAMPLE_SIZE, CONFIDENCE), "block_size weights"),),
    NUMBERS,
    probes,
    (
        *laws_of_resampling("bootstrap", 10),
        _value("observed", "The observed value is the statistic of all rows.", None),
        _value("replicates", "Replicate b is the statistic of resample b.", None),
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
        values.precision("bootstrap", NUMBERS, cases),
        *values.number_types("bootstrap", NUMBERS, cases, "data"),
        values.input_unchanged("bootstrap", cases),
        values.same_seed("bootstrap", cases),
        containers.series_index("bootstrap", probes),
    ),
    (DIVISOR, BALANCE),
    built_in={"statistic": BUILT_IN},
    follow_ups=FOLLOW_UPS,
    other_methods=OTHER_METHODS,
)
