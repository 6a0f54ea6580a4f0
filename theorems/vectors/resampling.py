"""Vectors for the jackknife, the bootstrap and its intervals."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from theorems.contracts import CONTRACTS, interval, jackknife
from theorems.contracts.bootstrap import DIVISOR
from theorems.contracts.model import Case, Run
from theorems.contracts.shared.quantiles import quantiles
from theorems.contracts.shared.statistic import STATISTICS
from theorems.expressions.evaluate import evaluate
from theorems.formulas import bootstrap
from theorems.vectors.model import Answer, Suite, Vector, answers, resamples, root, rounding

_SMALL, _SKEWED = [1, 2, 4, 8], [3, 1, 17, 6, 44, 10, 2]
_FAR = [10**9 + value for value in _SKEWED]
_STATISTICS = "The statistic `variance` divides by the number of rows that it is given."
_ONE_PASS = "The variance is taken as mean(t**2) - mean(t)**2, which cancels far from zero."
_OFF_CENTRE = "Deviations are taken from the statistic of the data, not the replicates' mean."


def _replicates(case: Case, samples: Sequence[Sequence[int]]) -> list[Fraction]:
    statistic = STATISTICS[case["statistic"]].exact
    return [statistic([Fraction(case["data"][row]) for row in rows]) for rows in samples]


def _jackknife(name: str, catches: str, data: list[int], statistic: str) -> Vector:
    case = {"data": data, "statistic": statistic}
    run, rows = Run(case, {}), range(len(data))
    scale = jackknife.expect(run, "observed").scale
    replicates = _replicates(case, [[row for row in rows if row != out] for out in rows])
    found = [
        answer
        for quantity in ("observed", "replicate_mean", "bias", "corrected", "variance")
        for answer in answers(quantity, jackknife.expect(run, quantity))
    ]
    found += [root(found[-1], scale), Answer("replicates", replicates, (), rounding(scale))]
    return Vector(name, catches, case, found)


def _jackknives() -> Iterator[Vector]:
    for name, catches, data, statistic in [
        ("not-inflated", "The variance of the replicates lacks the factor n - 1.", _SMALL, "mean"),
        ("bias-not-inflated", "The bias lacks the factor n - 1.", _SMALL, "variance"),
        ("bias-added", "The bias is added to the estimate, not subtracted.", _SKEWED, "variance"),
        ("off-centre", _OFF_CENTRE, _SKEWED, "median"),
        ("by-value", "Rows are removed by value, so equal ones leave.", [2, 0, 2, 7, 2], "mean"),
        ("truncated", "The replicates are stored as integers, like the data.", _SKEWED, "mean"),
        ("one-pass", _ONE_PASS, _FAR, "mean"),
    ]:
        yield _jackknife(name, catches, data, statistic)


def _bootstrap(name: str, catches: str, data: list[int], statistic: str) -> Vector:
    indices = resamples(len(data), 6)
    case = {"data": data, "statistic": statistic, "indices": indices}
    observed, *replicates = _replicates(case, [range(len(data)), *indices])
    known = {"B": len(indices), "observed": observed, "replicate": replicates}
    scale = 4 * max(map(float, [*replicates, *data]))
    values = {"observed": observed, "replicates": replicates}
    for quantity in "replicate_mean", "bias", "corrected":
        values[quantity] = evaluate(getattr(bootstrap, quantity), known)
    found = [Answer(quantity, value, (), rounding(scale)) for quantity, value in values.items()]
    for ddof, divisor in enumerate(DIVISOR):
        variance = evaluate(bootstrap.variance, {**known, "ddof": ddof})
        room = rounding(2 * scale * math.sqrt(variance))
        found.append(Answer("variance", variance, (divisor,), room))
        found.append(root(found[-1], scale))
    return Vector(name, catches, case, found)


def _bootstraps() -> Iterator[Vector]:
    for name, catches, data, statistic in [
        ("root-b", "The standard error is divided by the root of B.", _SMALL, "mean"),
        ("bias-sign", "The bias is observed - replicate_mean.", _SKEWED, "variance"),
        ("bias-added", "The bias is added to the estimate, not subtracted.", _SMALL, "variance"),
        ("off-centre", _OFF_CENTRE, _SMALL, "median"),
        ("repeats-lost", "A row that is drawn twice counts once, as in a mask.", _SKEWED, "mean"),
        ("one-pass", _ONE_PASS, _FAR, "mean"),
    ]:
        yield _bootstrap(name, catches, data, statistic)


def _exact_quantiles(ordered: Sequence[Fraction], level: Fraction) -> dict[str, Fraction]:
    """On the numbers 0, 1, 2, ... each rule gives its rank, a multiple of 1/(2 denominator)."""
    found, steps = {}, 2 * level.denominator
    for rule, rank, _ in quantiles(np.arange(float(len(ordered))), float(level)):
        below, part = divmod(Fraction(round(rank * steps), steps), 1)
        above = ordered[min(below + 1, len(ordered) - 1)]
        found[rule] = ordered[below] + part * (above - ordered[below])
    return found


def _interval(name: str, catches: str, statistic: str, confidence: float) -> Vector:
    data = [3, 1, 170, 61, 440, 107, 22, 35, 14]
    indices = resamples(len(data), 50)
    case = {"data": data, "statistic": statistic, "confidence": confidence, "indices": indices}
    samples = [tuple(float(data[row]) for row in rows) for rows in indices]
    run = Run({**case, "n_resamples": len(indices)}, {}, samples=samples)
    observed, *replicates = _replicates(case, [range(len(data)), *indices])
    found = []
    for end, side in zip(CONTRACTS["interval"].quantities, (-1, 1), strict=True):
        level = (1 + side * Fraction(str(confidence))) / 2
        exact = {}
        for rule, value in _exact_quantiles(sorted(replicates), level).items():
            exact["percentile", rule] = value
        for rule, value in _exact_quantiles(sorted(replicates), 1 - level).items():
            exact["basic", rule] = 2 * observed - value
        found += [
            Answer(end, exact.get(each.variants, each.value), each.variants, each.tolerance)  # type: ignore[arg-type]
            for each in answers(end, interval.expect(run, end))
            if "quantile-nearby" not in each.variants  # a range of rules, with no one value
        ]
    return Vector(name, catches, case, found)


def _intervals() -> Iterator[Vector]:
    for name, catches, statistic, confidence in [
        ("tail-not-halved", "Each tail holds all of 1 - confidence, not half.", "mean", 0.9),
        ("always-95", "The interval is the 95% one, whatever is asked for.", "mean", 0.8),
        ("acceleration-sign", "BCa's acceleration has the wrong sign.", "variance", 0.8),
    ]:
        yield _interval(name, catches, statistic, confidence)


_RESAMPLES = "Resample b holds the rows indices[b], in place of a random draw."
SUITES = {
    "jackknife": Suite(f"Replicate i leaves out row i. {_STATISTICS}", _jackknives),
    "bootstrap": Suite(f"{_RESAMPLES} {_STATISTICS}", _bootstraps),
    "interval": Suite(
        f"{_RESAMPLES} {_STATISTICS} No replicate ties with the observed value.", _intervals
    ),
}
