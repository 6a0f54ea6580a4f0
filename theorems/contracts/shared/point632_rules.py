"""What the .632 and .632+ rules give under each convention, and what known mistakes give."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache, partial
from itertools import cycle, product
from statistics import fmean, mean
from typing import Any

from theorems.contracts.model import Deferred, Expected, Right, Run
from theorems.contracts.shared import out_of_bag
from theorems.expressions.evaluate import evaluate
from theorems.formulas import point632
from theorems.kernel.terms import Term

ERRORS = ("training_error", "out_of_bag_error", "no_information_rate")
# With so many rows, a no-information rate from one shuffle is within 0.1 but for a chance of 1e-8.
MANY_ROWS = 1000
_SHUFFLE_ERRORS = Fraction(-1, 10), Fraction(1, 10)
WEIGHT = {
    "weight-0.632": "the weight is 0.632",
    "weight-1-1/e": "the weight is 1 - 1/e",
    "weight-0.63": "the weight is rounded to 0.63",
}
FINITE_WEIGHT = {"weight-finite-n": "the weight is 1 - (1 - 1/n)**n"}
CLIPPING = {
    "clip-correction": "Err1 is capped at gamma in the correction only (102/125 at 0, 1, 1/2)",
    "clip-rate": "the weighted form with R clipped to [0, 1] (1 there)",
    "clip-everywhere": "the weighted form with Err1 capped at gamma throughout (1/2 there)",
}
COMBINING = {
    "combine-means": "the rule is applied once, to errors that are averaged over the rounds",
    "combine-each-round": "the rule is applied in each round, and the results are averaged",
}
_WEIGHTS = dict(
    zip(WEIGHT, (point632.WEIGHT, Fraction(1 - 1 / math.e), Fraction(63, 100)), strict=True)
)
# 1 - 1/e may be written as 0.6321, which moves the answer by less than this.
_ROUNDING = dict(zip(WEIGHT, (0.0, 5e-5, 0.0), strict=True))
_PLAIN = {name: point632.plain(weight) for name, weight in _WEIGHTS.items()}
_PLUS = {
    (name, clipping): formula(weight)
    for name, weight in _WEIGHTS.items()
    for clipping, formula in zip(
        CLIPPING,
        (point632.plus, point632.plus_rate_clipped, point632.plus_all_clipped),
        strict=True,
    )
}

Triple = tuple[Fraction, Fraction, Fraction]  # err, Err1, gamma
Variants = tuple[str, ...]


def _at(term: Term, triple: Triple) -> Fraction:
    return evaluate(term, dict(zip(("err", "Err1", "gamma"), triple, strict=True)))


def ingredients(run: Run) -> Iterator[tuple[Variants, list[Triple]]]:
    """The triples to which each variant applies the rule. It then averages the results."""
    case = run.case
    if "learner" not in case:
        err, err1, gamma = (Fraction(case.get(role, 1)) for role in ERRORS)
        out_of_bag.require_answer(run, err, gamma)
        yield (), [(err, err1, gamma)]
        return
    found = out_of_bag.errors(run)
    for (training, errs), (held_out, err1s), (rate, gammas) in product(
        found.training.items(), found.out_of_bag.items(), found.no_information.items()
    ):
        names = training, held_out, rate
        yield (*names, "combine-means"), [(mean(errs), mean(err1s), mean(gammas))]
        if held_out == "out-of-bag-per-round":
            yield (*names, "combine-each-round"), list(zip(cycle(errs), err1s, cycle(gammas)))


def _plain_rights(run: Run) -> Iterator[Right]:
    for variants, triples in ingredients(run):
        if len(triples) == 1 and "rate-per-round" not in variants:
            for weight, formula in _PLAIN.items():
                yield Right(_at(formula, triples[0]), (weight, *variants[:2]), _ROUNDING[weight])
            if n := len(run.case.get("y", ())):
                formula = point632.plain(1 - Fraction(n - 1, n) ** n)
                yield Right(_at(formula, triples[0]), (*FINITE_WEIGHT, *variants[:2]))


@lru_cache(maxsize=8192)
def _plus_at(weight: str, clipping: str, triple: Triple) -> Fraction:
    if triple[1] <= triple[2] and clipping != "clip-rate":
        return _plus_at(weight, "clip-rate", triple)  # they differ only where Err1 exceeds gamma
    return _at(_PLUS[weight, clipping], triple)


def _plus_values(weight: str, clipping: str, triple: Triple, computed: bool) -> set[Fraction]:
    """What one form of the rule may give. `computed` says that the errors carry rounding."""
    err, err1, gamma = triple
    allowed = {_plus_at(weight, clipping, triple)}
    if gamma <= err:
        allowed.add(_at(_PLAIN[weight], triple))
    # Where gamma = err the rate jumps from 0 to 1, and rounding picks the side.
    if gamma == err < err1 and clipping == "clip-rate" and computed:
        allowed.add(err1)
    return allowed


def _plus_rights(run: Run) -> Iterator[Right]:
    for (variants, triples), (weight, clipping) in product(ingredients(run), _PLUS):
        names = (weight, clipping, *variants)
        if len(triples) == 1:
            for value in _plus_values(weight, clipping, triples[0], bool(variants)):
                yield Right(value, names, _ROUNDING[weight])
            if len(run.case.get("y", ())) >= MANY_ROWS and "rate-full-fit" in variants:
                err, err1, gamma = triples[0]
                ends = [_plus_at(weight, clipping, (err, err1, gamma + d)) for d in _SHUFFLE_ERRORS]
                names = tuple(
                    "rate-shuffled" if each == "rate-full-fit" else each for each in names
                )
                yield Right(mean(ends), names, abs(ends[0] - ends[1]) / 2)
        elif weight == "weight-0.632":
            rounds = [_plus_values(weight, clipping, triple, True) for triple in triples]
            low, high = fmean(map(min, rounds)), fmean(map(max, rounds))
            yield Right((low + high) / 2, names, (high - low) / 2)


def _slips(plus: bool, triple: Triple) -> Iterator[tuple[str, Any]]:
    """What known mistakes in the last step give."""
    err, err1, gamma = triple
    w = point632.WEIGHT
    yield "This is the out-of-bag error alone.", err1
    yield (
        "The weights are swapped: 0.632 belongs to the out-of-bag error.",
        w * err + (1 - w) * err1,
    )
    if not plus:
        return
    yield "This is the plain .632 estimate, with no correction.", (1 - w) * err + w * err1
    share = w / (1 + (1 - w) * _at(point632.overfitting_rate, triple))
    for end in err1, min(err1, gamma):
        yield "The weight is 0.632/(1 + 0.368 * R). The sign is minus.", err + share * (end - err)
    if gamma != err and (divisor := 1 - (1 - w) * (rate := (err1 - err) / (gamma - err))):
        weighted = err + w / divisor * (err1 - err)
        if not 0 <= rate <= 1:
            yield "R = (Err1 - err)/(gamma - err) is not clipped to [0, 1].", weighted
            capped = min(err1, gamma) - err
            half = (1 - w) * err + w * err1 + capped * (1 - w) * w * rate / divisor
            yield "R is computed from Err1 before it is capped at gamma, so R exceeds 1.", half
        if gamma < err:
            yield "R must be 0 unless both Err1 and gamma exceed err.", weighted
            for end in err1, gamma:
                yield "R must be 0 unless both Err1 and gamma exceed err.", end


def _mistakes(plus: bool, run: Run) -> Iterator[tuple[str, Any]]:
    rules = [partial(_plus_at, "weight-0.632", clipping) for clipping in CLIPPING]
    rules = rules if plus else [partial(_at, _PLAIN["weight-0.632"])]
    for variants, triples in ingredients(run):
        if len(triples) > 1 or "rate-per-round" in variants:
            continue
        err, err1, gamma = triples[0]
        yield from _slips(plus, triples[0])
        if variants:
            found = out_of_bag.errors(run)
            for rule in rules:
                for wording, wrong in found.mistaken_out_of_bag.items():
                    yield wording, rule((err, wrong, gamma))
                for wording, wrong in found.mistaken_no_information.items() if plus else ():
                    yield wording, rule((err, err1, wrong))


@lru_cache(maxsize=64)
def _companion(run: Run, quantity: str) -> set[Fraction]:
    terms: dict[str, list[Term]] = {
        "ingredient": [point632.err, point632.Err1, point632.gamma],
        "overfitting_rate": [point632.overfitting_rate],
        "weight": [point632.plus_weight()],
        "point632": list(_PLAIN.values()),
    }
    whole = {triples[0] for _, triples in ingredients(run) if len(triples) == 1}
    return {_at(formula, triple) for formula in terms[quantity] for triple in whole}


@lru_cache(maxsize=64)
def _error(plus: bool, run: Run) -> Expected:
    rights = list(_plus_rights(run) if plus else _plain_rights(run))
    return Expected(rights, mistakes=Deferred(lambda: _mistakes(plus, run)))


def expect(plus: bool, run: Run, quantity: str) -> Expected:
    if quantity not in ("error", "accuracy"):
        found = _companion(run, quantity)
        return Expected([Right(value) for value in found | {1 - value for value in found}])
    error = _error(plus, run)
    if quantity == "error":
        return error
    return Expected(
        [Right(1 - right.value, right.variants, right.margin) for right in error.rights],
        mistakes=Deferred(lambda: ((wording, 1 - value) for wording, value in error.mistakes)),
    )
