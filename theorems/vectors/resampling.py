"""Vectors for the jackknife, the bootstrap and its intervals."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from theorems.contracts import CONTRACTS, interval, jackknife
from theorems.contracts.model import Case, Run
from theorems.contracts.shared import leaving_out, schemes
from theorems.contracts.shared.estimates import DIVISOR
from theorems.contracts.shared.quantiles import quantiles
from theorems.contracts.shared.statistic import STATISTICS
from theorems.expressions.evaluate import evaluate
from theorems.formulas import bootstrap
from theorems.vectors.model import Answer, Suite, Vector, answers, resamples, root, rounding, table

_SMALL, _SKEWED = [1, 2, 4, 8], [3, 1, 17, 6, 44, 10, 2]
_WIDE, _GROUPS = [3, 1, 170, 61, 440, 107, 22, 35, 14], [0, 1, 2, 0, 3, 2, 4, 1, 2]
_SECOND = [8, 20, 153, 92, 391, 149, 45, 24, 67]
_FAR = [10**9 + value for value in _SKEWED]
_STATISTICS = "The statistic `variance` divides by the number of rows that it is given."
_ONE_PASS = "The variance is taken as mean(t**2) - mean(t)**2, which cancels far from zero."
_OFF_CENTRE = "Deviations are taken from the statistic of the data, not the replicates' mean."


def _replicates(case: Case, samples: Sequence[Sequence[int]]) -> list[Fraction]:
    statistic = STATISTICS[case["statistic"]].exact
    return [statistic([Fraction(case["data"][row]) for row in rows]) for rows in samples]


def _jackknife(name: str, catches: str, data: list[int], statistic: str, **more: Any) -> Vector:
    case = {"data": data, "statistic": statistic, **more}
    run, rows = Run(case, {}), range(len(data))
    scale = jackknife.expect(run, "observed").scale
    rests = [[row for row in rows if row not in unit] for unit in leaving_out.left_out(run)]
    found = [
        answer
        for quantity in ("observed", "replicate_mean", "bias", "corrected", "variance")
        for answer in answers(quantity, jackknife.expect(run, quantity))
    ]
    found += [root(each, scale) for each in found if each.quantity == "variance"]
    found.append(Answer("replicates", _replicates(case, rests), (), rounding(scale)))
    return Vector(name, catches, case, found)


def _jackknives() -> Iterator[Vector]:
    for name, catches, data, statistic in [
        ("not-inflated", "The variance of the replicates lacks the factor n - 1.", _SMALL, "mean"),
        ("bias-not-inflated", "The bias lacks the factor n - 1.", _SMALL, "variance"),
        ("bias-added", "The bias is added to the estimate, not subtracted.", _SKEWED, "variance"),
        ("by-value", "Rows are removed by value, so equal ones leave.", [2, 0, 2, 7, 2], "mean"),
        ("truncated", "The replicates are stored as integers, like the data.", _SKEWED, "mean"),
        ("one-pass", _ONE_PASS, _FAR, "mean"),
    ]:
        yield _jackknife(name, catches, data, statistic)
    catches = "The factor counts rows, where groups are left out."
    yield _jackknife("factor-of-rows", catches, _WIDE, "variance", groups=_GROUPS)


def _drawn(case: Case, count: int) -> Case:
    """The case with its resamples: of rows, or else of its groups or circular blocks."""
    n = len(case["data"])
    if schemes.is_plain(case):
        return {**case, "indices": resamples(n, count)}
    (pool,) = schemes.candidates(case)[schemes.has_blocks(case)].pools
    draws = table(count, pool.draws, len(pool.units), 0)
    indices = [[row for unit in each for row in pool.units[unit]] for each in draws]
    return {**case, "draws": draws, "indices": indices}


def _bootstrap(name: str, catches: str, data: list[int], statistic: str, **more: Any) -> Vector:
    case = _drawn({"data": data, "statistic": statistic, **more}, 6)
    indices = case["indices"]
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
    catches = "A group that is drawn twice is used once."
    yield _bootstrap("group-once", catches, _WIDE, "mean", groups=_GROUPS)
    catches = "A block stops at the last row, and does not wrap round."
    yield _bootstrap("no-wrap", catches, _WIDE, "mean", block_size=3)


def _exact_quantiles(ordered: Sequence[Fraction], level: Fraction) -> dict[str, Fraction]:
    """On the numbers 0, 1, 2, ... each rule gives its rank, a multiple of 1/(2 denominator)."""
    found, steps = {}, 2 * level.denominator
    for rule, rank, _ in quantiles(np.arange(float(len(ordered))), float(level)):
        below, part = divmod(Fraction(round(rank * steps), steps), 1)
        above = ordered[min(below + 1, len(ordered) - 1)]
        found[rule] = ordered[below] + part * (above - ordered[below])
    return found


def _interval(name: str, catches: str, statistic: str, confidence: float, **more: Any) -> Vector:
    case = _drawn({"data": _WIDE, "statistic": statistic, "confidence": confidence, **more}, 50)
    values, indices = [*_WIDE, *case.get("second", ())], case["indices"]
    cuts = (slice(None),) if "second" not in case else (slice(0, None, 2), slice(1, None, 2))
    samples = [tuple(float(values[row]) for row in rows[cut]) for rows in indices for cut in cuts]
    run = Run({**case, "n_resamples": len(indices)}, {}, samples=samples)
    if "second" in case:  # the difference of two means is the mean of the pairs' differences
        case = {**case, "indices": case["draws"]}
        del case["draws"]
    gaps = [x - y for x, y in zip(_WIDE, case.get("second", [0] * len(_WIDE)), strict=True)]
    observed, *replicates = _replicates(
        {**case, "data": gaps}, [range(len(gaps)), *case["indices"]]
    )
    found = []
    for end, side in zip(CONTRACTS["interval"].quantities, (-1, 1), strict=True):
        level = (1 + side * Fraction(str(confidence))) / 2
        exact: dict[tuple[str, ...], Fraction] = {}
        for rule, value in _exact_quantiles(sorted(replicates), level).items():
            exact["percentile", rule] = value
        for rule, value in _exact_quantiles(sorted(replicates), 1 - level).items():
            exact["basic", rule] = 2 * observed - value
        # Where a variant leaves a convention open, the first is the one that the notes give.
        usual = {each.variants: each for each in reversed(answers(end, interval.expect(run, end)))}
        for variants, each in reversed(usual.items()):
            if "quantile-nearby" not in variants:  # a range of rules, with no one value
                found.append(replace(each, value=exact.get(variants[-2:], each.value)))
    return Vector(name, catches, case, found)


def _intervals() -> Iterator[Vector]:
    for name, catches, statistic, confidence in [
        ("tail-not-halved", "Each tail holds all of 1 - confidence, not half.", "mean", 0.9),
        ("always-95", "The interval is the 95% one, whatever is asked for.", "mean", 0.8),
        ("acceleration-sign", "BCa's acceleration has the wrong sign.", "variance", 0.8),
    ]:
        yield _interval(name, catches, statistic, confidence)
    yield _interval("t-not-reflected", "The quantiles of t are not reflected.", "mean", 0.9)
    catches = "BCa's acceleration leaves out rows, where groups were drawn."
    yield _interval("acceleration-by-rows", catches, "mean", 0.8, groups=_GROUPS)
    catches = "The second sample is not resampled with the rows of the first."
    yield _interval("pairs-broken", catches, "mean", 0.9, second=_SECOND)


_RESAMPLES = (
    "Resample b holds the rows indices[b], in place of a random draw. With groups or block_size, "
    "draws[b] lists the groups, or the starts of the circular blocks, that give those rows."
)
SUITES = {
    "jackknife": Suite(f"Replicate i leaves out row i, or group i. {_STATISTICS}", _jackknives),
    "bootstrap": Suite(f"{_RESAMPLES} {_STATISTICS}", _bootstraps),
    "interval": Suite(
        f"{_RESAMPLES} {_STATISTICS} With second, the statistic is that of data less that of "
        "second, on the same rows. A studentized interval takes s/sqrt(n) for every standard "
        "error. No replicate ties with the observed value.",
        _intervals,
    ),
}
