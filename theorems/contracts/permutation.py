"""The permutation test of two samples: its p-value against that of all rearrangements.

Most samples here hold two values only. A difference of means, a t statistic and a rank sum then
all rise with one count, so the p-value is the same whichever is built in. Sizes are powers of two,
so that rounding splits no tie.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from inspect import Parameter
from random import Random
from typing import Any

import numpy as np

from theorems.contracts.model import (
    OMIT,
    Answer,
    Case,
    Choice,
    Comparison,
    Contract,
    Expected,
    Form,
    Inapplicable,
    Numbers,
    Quantity,
    Right,
    Role,
    Run,
    Slot,
    Suite,
    Trial,
    Vector,
    exactly,
    law,
)
from theorems.contracts.shared import layouts, schemes, values
from theorems.contracts.shared.ideal import sampling_margin
from theorems.contracts.shared.rearrangements import DESIGNS, SIDES, Null, nulls
from theorems.contracts.shared.resamples import FALSE_ALARM, as_many_as_asked, binomial
from theorems.contracts.shared.roles import N_RESAMPLES, SEED, STATISTIC
from theorems.contracts.signs import Sign

_ROUNDS = 3002
_FEWEST_BUILT_IN = 500  # rounds that code is taken to draw, where their number cannot be set
_LOW, _HIGH = 3.0, 11.0
_ONE_SIDED = {"greater": "first-larger", "less": "second-larger"}
_REVERSED = dict(zip(_ONE_SIDED.values(), reversed(_ONE_SIDED.values()), strict=True))
ORDER = {
    "first-minus-second": "`greater` means that the first sample is the larger",
    "second-minus-first": "it means that the second is",
}
TIES = {
    "whole-ties": "a rearrangement that ties with the data counts as at least as extreme",
    "mid-p": "it counts half, so p is right on average but may be too small",
}


def _p_value(null: Null, side: str, rounds: int, ties: float = 1) -> Right:
    tail, factor = null.tails(ties)[side], 2 if side == "doubled" else 1
    margin = sampling_margin(tail * (1 - tail), 1, rounds) + 1 / rounds
    return Right(min(factor * tail, 1), (null.design, side), factor * margin)


def _asked(case: Case, null: Null, rounds: int, ties: float) -> Iterator[Right]:
    if side := _ONE_SIDED.get(case.get("alternative", "")):
        for order, each in zip(ORDER, (side, _REVERSED[side]), strict=True):
            yield replace(_p_value(null, each, rounds, ties), variants=(null.design, order))
        return
    for each in list(SIDES)[: 2 if "alternative" in case else 4]:
        yield _p_value(null, each, rounds, ties)


def _mistakes(case: Case, null: Null, rounds: int) -> Iterator[tuple[str, Any]]:
    def near(value: float) -> Right:
        return Right(value, margin=sampling_margin(0.25, 1, rounds))

    for right in _asked(case, null, rounds, ties=0):
        yield "Rearrangements that tie with the data are not counted. Compare with >=.", right
    if case.get("alternative") in _ONE_SIDED:
        for side in list(SIDES)[:2]:
            yield "`alternative` has no effect.", _p_value(null, side, rounds)
    for sign, gap in (1, "first - second"), (-1, "second - first"):
        wording = f"Only one side of the comparison is an absolute value: {gap} keeps its sign."
        yield wording, near(float(np.mean(np.abs(null.values) >= sign * null.observed)))
    tails = null.tails()
    wording = "It takes the tail on the side of the data, and does not double it."
    yield wording, near(tails["doubled"])
    yield "A tail is doubled that is two-sided already.", near(min(2 * tails["absolute"], 1))
    for side in _ONE_SIDED.values():
        yield (
            "One tail is doubled, whether or not it is the smaller.",
            near(min(2 * tails[side], 1)),
        )


def _rights(case: Case, rule: str) -> list[Right]:
    """Under one of the `TIES`."""
    rounds, is_mid = case.get("n_resamples", _FEWEST_BUILT_IN), rule == "mid-p"
    return [
        replace(right, variants=(*right.variants, rule), rare=is_mid)
        for null in nulls(case["data"], case["second"])
        # Code may build a t statistic around the mean that it is given.
        if null.statistic in (case["statistic"], "t")
        for right in _asked(case, null, rounds, 0.5 if is_mid else 1)
    ]


def expect(run: Run, quantity: str) -> Expected:
    case = run.case
    if run.error is not None and len(case["data"]) != len(case["second"]):
        raise Inapplicable("pairs need samples of one size")
    run.require_answer()
    found = nulls(case["data"], case["second"])
    if quantity == "observed":
        return Expected([Right(sign * null.observed) for null in found for sign in (1, -1)], 10.0)
    given = [null for null in found if null.statistic == case["statistic"]]
    rounds = case.get("n_resamples", _FEWEST_BUILT_IN)
    mistakes = [each for null in given[:2] for each in _mistakes(case, null, rounds)]
    return Expected(_rights(case, "whole-ties"), mistakes=mistakes)


NUMBERS = Numbers(
    (
        Quantity("p_value", "p_value p pval p_val prob probability significance asl"),
        Quantity("observed", "observed statistic obs diff difference effect", companion=True),
    ),
    expect,
    fillers="permutation perm permuted randomization randomisation exact two sided tailed test",
)


def _case(first: str, second: str, seed: int, **more: Any) -> Case:
    x, y = ([_HIGH if mark == "1" else _LOW for mark in marks] for marks in (first, second))
    usual = {"statistic": "mean", "n_resamples": _ROUNDS, "seed": seed}
    return {"data": x, "second": y, **usual, **more}


def probes(takes: Callable[[str], bool]) -> list[Case]:
    return [_case("11101111", "00101000", 1), _case("00100100", "10110011", 2)]


def _is_for_pairs(trial: Trial) -> bool:
    """Such code may cut samples of two sizes to the shorter, where other code would raise."""
    return trial.takes(schemes.IN_PAIRS) or trial.is_named("paired") or trial.says("zip")


def cases(rng: Random, trial: Trial) -> Iterator[Case]:
    shapes = [
        ("11011101", "01000110"),
        ("00000011", "11111100"),  # pairs give twice the p-value of two samples here
        ("11101111", "00101000"),
        ("1101", "01000100"),
        ("10111011", "0010"),
        ("0100", "11011011"),
        ("1000", "00000000"),
    ]
    default = trial.default("alternative")
    usual = "two-sided" if default is OMIT or default is None else default
    for first, second in shapes[: 3 if _is_for_pairs(trial) else None]:
        yield _case(first, second, values.draw_seed(rng), alternative=usual)
    for alternative in _ONE_SIDED if trial.takes("alternative") else ():
        for first, second in shapes[:2]:
            yield _case(first, second, values.draw_seed(rng), alternative=alternative)
    # A two-sided p is 1 here, so half of it lies outside even the widest margin.
    yield _case("10110010", "01110100", values.draw_seed(rng), alternative=usual)


def _fitting(run: Run, rule: str, statistic: str) -> set[tuple[str, ...]]:
    """The variants under which its answer is right."""
    rights = _rights({**run.case, "statistic": statistic}, rule) if run.error is None else ()
    return {r.variants for r in rights if abs(run["p_value"] - r.value) <= r.margin}


def _cases_of_its_statistic(rng: Random, trial: Trial) -> list[Case]:
    """On the few probes, one side of a test of medians passes for some variant with the mean."""
    found = list(cases(rng, trial))

    def fits(statistic: str) -> bool:
        runs = [trial.run(c) for c in found if c["alternative"] == found[0]["alternative"]]
        return any(set.intersection(*(_fitting(r, t, statistic) for r in runs)) for t in TIES)

    may_be_median = trial.says("median") and not trial.takes("statistic")
    is_taken_for_mean = may_be_median and trial.run(found[0]).case["statistic"] == "mean"
    if is_taken_for_mean and fits("median") and not fits("mean"):
        reason = "it is right if it compares medians. Say so with --arg statistic=median"
        raise Inapplicable(reason, undecided=True)
    return found


def _mid_p_values(trial: Trial, case: Case) -> list[Right]:
    """Only for the sides that it fits where ties are few: among many, half of p would fit too.

    These samples have one mean and no correlation, so the design hardly matters.
    """
    first, second = np.arange(1.0, 9.0).tolist(), [1.0, 4.0, 6.0, 7.0, 8.0, 5.0, 3.0, 2.0]
    run = trial.run({**case, "data": first, "second": second, "seed": 0})
    sides = {variants[1] for variants in _fitting(run, "mid-p", case["statistic"])}
    return [right for right in _rights(case, "mid-p") if right.variants[1] in sides]


@law(
    "p-value",
    _cases_of_its_statistic,
    "cv.permutation-test",
    quantity="p_value",
    shrinks=False,
    every_case=True,
)
def _agrees_with_all(trial: Trial, case: Case) -> Iterator[Comparison]:
    """p is the share of rearrangements that are at least as extreme as the data."""
    if trial.takes("recording"):
        _rearranged(trial, _distinct(Random(0), trial)[0])  # which says if it can be followed
    if case.get("alternative") in _ONE_SIDED and trial.run(case).error is not None:
        raise Inapplicable("it has other words for the alternatives")
    found = values.comparison(NUMBERS, trial.run(case), "p_value")
    if found.got > 1 and sorted(case["data"]) == sorted(case["second"]):
        raise Inapplicable("the law of its range says why p exceeds 1")
    found = found.against(rights=[*found.expected.rights, *_mid_p_values(trial, case)])
    # Other slips give 1 too, but only where the samples differ in one direction.
    if found.got == 1 and all(trial.run(each)["p_value"] == 1 for each in probes(trial.takes)):
        unused = "The rearranged samples are never used, or no row changes its sample."
        found = found.against(mistakes=[(unused, 1.0)])
    yield found


def _may_enumerate(trial: Trial) -> bool:
    return not trial.takes("n_resamples") or trial.says("combinations")


def _extremes(rng: Random, trial: Trial) -> Iterator[Case]:
    """Samples far apart, in step or against each other, and then equal ones."""
    n = 8 if _may_enumerate(trial) else 16
    low = [float(value) for value in range(1, n + 1)]
    high = [100 + 2 * value for value in low]
    tied = [_HIGH] + [_LOW] * (n - 1)
    for first, second in (high, low), (low, high[::-1]), (tied, tied[::-1]):
        seed = values.draw_seed(rng)
        yield {
            "data": first,
            "second": second,
            "statistic": "mean",
            "n_resamples": 19,
            "seed": seed,
        }


@law("range", _extremes, "cv.permutation-test", "structure", quantity="p_value", shrinks=False)
def _within_range(trial: Trial, case: Case) -> Iterator[Comparison]:
    """p is at most 1, and never 0: the data is one of its own rearrangements."""
    p = trial.run(case)["p_value"]
    hint = "Count the data itself among the rearrangements: p = (count + 1) / (n_resamples + 1)."
    n = len(case["data"])
    drawn = 1 / (case.get("n_resamples", math.inf) + 1)
    least = drawn if not _may_enumerate(trial) else min(drawn, 1 / math.comb(2 * n, n))
    if p == 0:
        yield Comparison("p-value", "0", exactly("more than 0"), hint=hint)
    floors = [Right(0.999 * least), Right(0.499 * least, ("mid-p",))]
    yield Comparison("p-value", p, Expected(floors, 0.0), ">=", hint, "p_value")
    hint = "A doubled tail must be capped at 1, and count + 1 is divided by n_resamples + 1."
    yield Comparison("p-value", p, exactly(1), "<=", hint)


def _distinct(rng: Random, trial: Trial) -> list[Case]:
    if not trial.takes("recording"):
        raise Inapplicable("it calls no statistic of ours, so its rearrangements cannot be seen")
    pooled = [float(value) for value in rng.sample(range(1, 60), 24)]
    case = {"statistic": "mean", "n_resamples": 300, "seed": values.draw_seed(rng)}
    n = 4 if _may_enumerate(trial) else 8
    return [{"data": pooled[:n], "second": pooled[n : 3 * n], **case}]


def _rearranged(trial: Trial, case: Case) -> list[tuple[float, ...]]:
    """Each first sample that the statistic was given, or none if the samples must be pairs."""
    run, first = trial.run(case), sorted(case["data"])
    pooled = {*first, *case["second"]}
    if _is_for_pairs(trial) or run.error or not run.samples or not pooled >= set(run.samples[0]):
        return []
    wholes = first, sorted(case["second"])
    if all(sorted(sample) in wholes for sample in run.samples):
        reason = "no row changes its sample, which is right only for a statistic of association"
        raise Inapplicable(reason, undecided=True)
    return [sample for sample in run.samples if sorted(sample) not in wholes]


@law("rearrangements", _distinct, "cv.permutation-test", "structure", shrinks=False)
def _rearrangements(trial: Trial, case: Case) -> Iterator[Comparison]:
    """Each rearrangement deals all rows afresh to two samples of the old sizes."""
    samples, n, m = _rearranged(trial, case), len(case["data"]), len(case["second"])
    if not samples:
        raise Inapplicable("it takes pairs only")
    hint = "Rows are drawn with replacement, as in a bootstrap. Shuffle the pooled rows."
    repeating = sum(len(set(sample)) < len(sample) for sample in samples)
    yield Comparison("samples in which a row recurs", repeating, exactly(0), hint=hint)
    hint = "Cut the shuffled rows at the size of the first sample."
    sizes = sorted(set(map(len, samples)))
    yield Comparison("sizes of the rearranged samples", sizes, exactly([n, m]), hint=hint)
    firsts, seconds = ([set(each) for each in samples if len(each) == size] for size in (n, m))
    shared = sum(bool(a & b) for a, b in zip(firsts, seconds, strict=False))
    hint = "The two samples are drawn separately. Shuffle once, and cut."
    yield Comparison("rearrangements with a row in both samples", shared, exactly(0), hint=hint)
    if "n_resamples" in case and not _may_enumerate(trial):
        yield as_many_as_asked(len(firsts), case["n_resamples"], "n_resamples", 1)
    hint = "Some rows move more often than others, or every shuffle is the same."
    for row, value in enumerate([*case["data"], *case["second"]]):
        drawn = [value in sample for sample in firsts]
        what = f"first samples with row {row}"
        yield binomial(what, drawn, n / (n + m), FALSE_ALARM / (n + m), hint)


def _decimals(rng: Random, trial: Trial) -> Iterator[Case]:
    """The same tenths in another order, whose sums in floats differ in the last place."""
    for _ in range(6):
        first = [rng.choice((0.1, 0.2, 0.3, 0.7)) for _ in range(6)]
        second = [first[0] + 0.1, *first[1:]]
        case = {"statistic": "mean", "n_resamples": 499, "seed": values.draw_seed(rng)}
        yield {"data": first, "second": [round(x, 1) for x in rng.sample(second, 6)], **case}


@law(
    "rounded-ties",
    _decimals,
    "cv.permutation-test",
    "robustness",
    quantity="p_value",
    shrinks=False,
    every_case=True,
)
def _keeps_ties(trial: Trial, case: Case) -> Iterator[Comparison]:
    """Tenths give the same p-value as whole numbers in the same proportions."""
    whole = {**case, **{k: [round(10 * x) * 3.0 for x in case[k]] for k in ("data", "second")}}
    due = trial.run(whole)["p_value"]
    if trial.run({**whole, "repeat": 1})["p_value"] != due:
        raise Inapplicable("two calls with one seed differ")
    hint = "Rounding splits ties with the observed statistic. Compare with a small tolerance."
    yield Comparison("p-value", trial.run(case)["p_value"], Expected([Right(due)]), hint=hint)


def _is_known_alternative(parameter: Parameter) -> bool:
    return parameter.default in ("two-sided", "two_sided", "two.sided", *_ONE_SIDED)


def _both(slot: Slot, first: Any, second: Any) -> Any:
    n, m = len(slot.case["data"]), len(slot.case["second"])
    return np.concatenate([np.broadcast_to(first, n), np.broadcast_to(second, m)])


def _differences(slot: Slot) -> Any:
    return layouts.array(slot, np.subtract(slot.case["data"], slot.case["second"]))


_ALTERNATIVE = Role(
    "alternative",
    "alternative",
    "text",
    accepts=_is_known_alternative,
    optional=True,
    fallback="two-sided",
)
_ROUND_COUNT = replace(
    N_RESAMPLES,
    spellings=f"n_permutations n_perm permutations {N_RESAMPLES.spellings}",
    stems=f"perm perms permutation permutations shuffles {N_RESAMPLES.stems}",
    shrinks=(),
)
_STATISTIC = replace(STATISTIC, observe=None, doubtful=(), neutral=OMIT)
_FIRST = replace(schemes.FIRST, shrinks=(), floors=())
_POOLED = replace(
    _FIRST,
    spellings="values data outcome outcomes scores x y",
    label="values",
    supply=lambda slot: layouts.array(slot, _both(slot, slot.case["data"], slot.case["second"])),
)
_MEMBERSHIP = Role(
    "labels",
    "labels groups group is_treated treated assignment condition",
    "array",
    required=True,
    stems="labels label is",
    guessable=False,
    supply=lambda slot: layouts.contained(_both(slot, 1, 0), slot.dialect, slot.dialect["labels"]),
    choices=lambda slot: [Choice("labels", ("bool",), usual="bool")],
)
_DIFFERENCES = replace(
    _FIRST,
    spellings="differences diffs diff deltas d",
    stems="diff diffs",
    label="differences",
    choices=lambda slot: [*layouts.container_choice(slot), Choice("samples", (schemes.IN_PAIRS,))],
    supply=_differences,
)
_SAMPLES = replace(
    _FIRST,
    spellings="data samples groups",
    label="samples",
    for_programs="absent",  # a tuple of arrays is Python's own
    guessable=False,
    stems="",
    supply=lambda slot: tuple(layouts.array(slot, slot.case[k]) for k in ("data", "second")),
)


def _vectors() -> Iterator[Vector]:
    for name, catches, first, second in [
        ("ties-dropped", "Ties with the observed value do not count.", [5, 3, 8, 6], [1, 3, 4, 6]),
        ("sign-kept", "The observed value keeps its sign.", [1, 2, 7], [4, 9, 6, 12, 3]),
        ("cut-in-half", "The pooled rows are cut in half.", [9, 14], [1, 2, 4, 8, 11, 3, 7]),
    ]:
        found = []
        for null in nulls(first, second):
            for side, tail in null.tails().items() if null.statistic == "mean" else ():
                share = Fraction(round(tail * len(null.values)), len(null.values))
                p = min(2 * share, Fraction(1)) if side == "doubled" else share
                found.append(Answer("p_value", p, (null.design, side), scale=1.0))
        yield Vector(name, catches, {"data": first, "second": second, "statistic": "mean"}, found)


_SUITE = Suite(
    "The statistic is the mean of data less that of second. p_value is exact: it goes through "
    "every rearrangement, of which the data is one.",
    _vectors,
)


_SIGNS = (
    Sign(
        "shuffles&loops|shuffles&repeats|calls:permuted tallies says:permut*,shuffl*,randomi* "
        "uses:p,pval*,null,obs,observed&is-short|says:pval*,significan*|named:permut*,perm",
        "fits simulates resamples named:plot*,importance*",
        "samples",
        adds="tallies",
    ),
    Sign("tallies named:permut*,randomi*,flip* named:test,p,pval*,paired", "fits named:plot*"),
)


CONTRACT = Contract(
    "permutation-test",
    "The p-value of a statistic of two samples, from rearranging their rows.",
    (
        Form(
            (_FIRST, schemes.SECOND, _STATISTIC, _ROUND_COUNT, SEED),
            (_ALTERNATIVE,),
            "labels groups group model estimator clf",
        ),
        Form((_POOLED, _MEMBERSHIP, _ROUND_COUNT, SEED), (_ALTERNATIVE,), "model estimator clf"),
        Form((_DIFFERENCES, _ROUND_COUNT, SEED), (_ALTERNATIVE,), "groups samples df model"),
        Form((_SAMPLES, _STATISTIC, _ROUND_COUNT, SEED), (_ALTERNATIVE,), "df model"),
    ),
    NUMBERS,
    probes,
    (
        _rearrangements,
        _agrees_with_all,
        _within_range,
        _keeps_ties,
        values.input_unchanged(_extremes),
        values.same_seed(_decimals),
    ),
    (DESIGNS, SIDES, ORDER, TIES),
    signs=_SIGNS,
    suite=_SUITE,
    built_in={"statistic": ("mean", "median")},
    promised={
        "paired": "paired",
        "sign flip": "paired",
        "unpaired": "two-sample",
        "two sided": "absolute doubled",
        "two tailed": "absolute doubled",
    },
    other_methods="block cluster stratified mantel anova permanova max maxt "
    "var variance variances std spread dispersion levene",
)
