"""The .632 and .632+ estimates of a learner's error, from a learner or from its three errors."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from itertools import cycle, product
from random import Random
from statistics import fmean, mean
from typing import Any

import numpy as np

from theorems.contracts.model import (
    Case,
    Choice,
    Comparison,
    Contract,
    Deferred,
    Expected,
    Form,
    Inapplicable,
    Law,
    Numbers,
    Quantity,
    Right,
    Role,
    Run,
    Slot,
    Trial,
    exactly,
)
from theorems.contracts.names import key
from theorems.contracts.shared import containers, out_of_bag, values
from theorems.contracts.shared.learners import blocky_labels, noisy_labels, rows_keep_their_labels
from theorems.contracts.shared.resamples import BALANCE, fitted_resamples, resampling_laws
from theorems.contracts.shared.roles import (
    FEATURES,
    LABELS,
    LEARNER,
    LOSS,
    METRIC,
    N_RESAMPLES,
    PREDICT,
    SAMPLE_SIZE,
    SEED,
)
from theorems.expressions.evaluate import evaluate
from theorems.formulas import point632
from theorems.kernel.terms import Term

WEIGHT = {"weight-0.632": "the weight is 0.632", "weight-1-1/e": "the weight is 1 - 1/e"}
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
_WEIGHTS = dict(zip(WEIGHT, (point632.WEIGHT, Fraction(1 - 1 / math.e)), strict=True))
# 1 - 1/e may be written as 0.6321, which moves the answer by less than this.
_ROUNDING = dict(zip(WEIGHT, (0.0, 5e-5), strict=True))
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


def _ingredients(run: Run) -> Iterator[tuple[Variants, list[Triple]]]:
    """The triples to which each variant applies the rule. It then averages the results."""
    case = run.case
    if "learner" not in case:
        err, err1, gamma = (Fraction(case.get(role.name, 1)) for role in _ERRORS)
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
    for variants, triples in _ingredients(run):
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
    for (variants, triples), (weight, clipping) in product(_ingredients(run), _PLUS):
        names = (weight, clipping, *variants)
        if len(triples) == 1:
            for value in _plus_values(weight, clipping, triples[0], bool(variants)):
                yield Right(value, names, _ROUNDING[weight])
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
    for variants, triples in _ingredients(run):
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
    whole = {triples[0] for _, triples in _ingredients(run) if len(triples) == 1}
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


def _numbers(plus: bool) -> Numbers:
    own = "632_plus 632p plus" if plus else "632"

    def spelled(words: str) -> str:
        return " ".join(
            f"{word} {word}_{mark} {mark}_{word}" for word in words.split() for mark in own.split()
        )

    companions = [
        Quantity(
            "ingredient",
            "training_error train_error apparent_error out_of_bag_error oob_error err1 gamma "
            "no_information_rate",
            companion=True,
        ),
        Quantity("overfitting_rate", "overfitting_rate r", companion=True),
        Quantity("weight", "weight w", companion=True),
        Quantity("point632", "632", companion=True),
    ]
    return Numbers(
        (
            Quantity("error", spelled("error err"), "mean", percent=True),
            Quantity("accuracy", spelled("accuracy acc"), "mean", percent=True),
            *companions[: 4 if plus else 1],
        ),
        partial(expect, plus),
        {
            f"{own} {spelled('score')} scores estimate result": "error accuracy",
            "err bootstrap_error boot_error bootstrap_err boot_err err_boot": "error ingredient",
            "bootstrap_accuracy boot_accuracy boot_acc acc_boot": "accuracy ingredient",
        },
        "point dot 0 bootstrap boot estimate estimated mean corrected combined",
    )


def _rate(slot: Slot) -> Any:
    if slot.role.name not in slot.case:
        return slot.value
    named_hits = slot.words & {"acc", "accs", "accuracy", "accuracies"}
    hits = named_hits or slot.dialect.get("scores") == "accuracies"
    rate = 1 - slot.value if hits else slot.value
    several = slot.words & {"errors", "errs", "accs", "accuracies", "scores"}
    return np.array([rate, rate]) if several else rate


def _directions(slot: Slot) -> Iterator[Choice]:
    if "score" in key(slot.parameter.name):
        yield Choice("scores", ("accuracies", "errors"), silent=True)


_error_role = partial(Role, kind="number", required=True, supply=_rate)
_ERRORS = (
    _error_role(
        "training_error",
        "training_error train_error err apparent_error resubstitution_error err_bar",
        stems="train training apparent app resub resubstitution bar in inbag emp empirical fit",
        choices=_directions,
    ),
    _error_role(
        "out_of_bag_error",
        "out_of_bag_error oob_error err1 e0 test_error bootstrap_error",
        stems="oob bag test boot bootstrap bs loo loob out holdout heldout val validation 1 0",
    ),
    _error_role(
        "no_information_rate",
        "no_information_rate gamma nir g",
        stems="gamma info information noinfo chance null",
        optional=True,
        fallback=0.5,
    ),
)
# err, Err1 and gamma in every order that they can have.
_TRIPLES = [
    (0.125, 0.25, 0.5),
    (0.0, 0.375, 0.5),
    (0.0, 1.0, 0.5),
    (0.125, 0.75, 0.375),
    (0.25, 0.125, 0.5),
    (0.25, 0.25, 0.5),
    (0.25, 0.5, 0.5),
    (0.5, 0.75, 0.375),
    (0.5, 0.25, 0.375),
    (0.5, 0.375, 0.25),
    (0.25, 0.375, 0.25),
    (0.25, 0.25, 0.25),
    (0.0, 0.0, 0.5),
]


def _triple(errors: Sequence[float]) -> Case:
    return {role.name: error for role, error in zip(_ERRORS, errors, strict=True)}


def probes(takes: Callable[[str], bool]) -> list[Case]:
    if not takes("learner"):
        return [_triple((1 / k, 3 / k, 6 / 13)) for k in (11, 17, 23)]
    return [
        {"learner": "nearest", "y": blocky_labels(n), "n_resamples": 5, "seed": n}
        for n in (23, 29, 31)
    ]


def _learner_case(rng: Random, learner: str, labels: list[int], rounds: int) -> Case:
    return {"learner": learner, "y": labels, "n_resamples": rounds, "seed": values.draw_seed(rng)}


def cases(rng: Random, trial: Trial) -> Iterator[Case]:
    if not trial.takes("learner"):
        yield from map(_triple, _TRIPLES)
        for _ in range(20):
            yield _triple([rng.randrange(65) / 64 for _ in range(3)])
        return
    for n, rounds in (20, 7), (23, 2), (26, 4):
        for learner, labels in [
            ("nearest", blocky_labels(n)),
            ("nearest", noisy_labels(rng, n, 0.3)),
            ("nearest", [row % 2 for row in range(n)]),  # worse out of bag than no information
            ("contrary", [int(row > 2 * n / 3) for row in range(n)]),  # far worse
            ("majority", noisy_labels(rng, n, 0.4)),  # no better in training than no information
            ("forgetful", [int(row > 3 * n / 4) for row in range(n)]),  # better out of bag
        ]:
            yield _learner_case(rng, learner, labels, rounds)


def _learner_cases(*sizes: tuple[int, int]) -> Callable[[Random, Trial], list[Case]]:
    def draw(rng: Random, trial: Trial) -> list[Case]:
        if not trial.takes("learner"):
            raise Inapplicable("it takes the errors, and fits no learner")
        return [_learner_case(rng, "nearest", noisy_labels(rng, n), rounds) for n, rounds in sizes]

    return draw


_A_RATE = Expected([Right(0.5, margin=0.5)])


def _within_range(plus: bool, trial: Trial, case: Case) -> Iterator[Comparison]:
    run = trial.run(case)
    if run.error is not None:
        next(_ingredients(run))  # which says whether it may decline this case
    hint = "A weighted mean of error rates cannot be this. " + (
        "Clip R = (Err1 - err)/(gamma - err) to [0, 1], let it be 0 unless gamma > err, and skip "
        "rows that are never out of bag."
        if plus
        else "Divide each sum by its number of terms, and skip rows that are never out of bag."
    )
    for quantity in filter(trial.returns, ("error", "accuracy")):
        yield Comparison(quantity, run[quantity], _A_RATE, hint=hint)


def _tiny(rng: Random, trial: Trial) -> Iterator[Case]:
    if not (trial.takes("learner") and trial.takes("n_resamples")):
        raise Inapplicable("it takes no learner with a number of resamples")
    # One resample in 26 has all five rows, so 400 lack such a one with a chance of 2e-7.
    yield _learner_case(rng, "nearest", [0, 0, 0, 1, 1], 400)


def _survives_empty_rounds(trial: Trial, case: Case) -> Iterator[Comparison]:
    run = trial.run(case)
    if run.refused:
        raise Inapplicable("it declines so few rows")
    hint = "It fails on five rows, where some rounds leave nothing out of bag. Skip such a round."
    if run.error is not None:
        yield Comparison("outcome", type(run.error).__name__, exactly("an answer"), hint=hint)
        return
    for quantity in filter(trial.returns, ("error", "accuracy")):
        yield Comparison(quantity, run[quantity], _A_RATE, hint=hint)


def _contract(name: str, summary: str, statement: str, claim: str, plus: bool) -> Contract:
    numbers = _numbers(plus)
    few = _learner_cases((30, 12), (34, 17))
    value = partial(values.value_law, name, numbers, cases)
    fitted = (LEARNER, FEATURES, LABELS, N_RESAMPLES, SEED)
    return Contract(
        name,
        summary,
        (
            Form(fitted, (SAMPLE_SIZE, PREDICT, LOSS, METRIC)),
            Form((*_ERRORS[:2], replace(_ERRORS[2], required=plus)), foreign="X y y_true y_pred"),
        ),
        numbers,
        probes,
        (
            Law(
                f"{name}.labels",
                "Every row reaches the learner with its own label.",
                few,
                rows_keep_their_labels,
                kind="structure",
            ),
            *resampling_laws(name, fitted_resamples, few, _learner_cases((14, 300))),
            Law(
                f"{name}.range",
                "An error rate or an accuracy lies between 0 and 1.",
                cases,
                partial(_within_range, plus),
                "point632.plus-clipping" if plus else "point632.between",
                "structure",
            ),
            value("error", statement, claim),
            value("accuracy", f"accuracy = 1 - error, where {statement}", claim),
            values.precision(name, numbers, cases),
            Law(
                f"{name}.empty-round",
                "It still answers when a round leaves no row out of bag.",
                _tiny,
                _survives_empty_rounds,
                kind="robustness",
                shrinks=False,
            ),
            values.input_unchanged(name, few),
            values.same_seed(name, few),
            containers.series_index(name, probes),
            containers.column_targets(name, probes),
        ),
        (
            *([CLIPPING] if plus else []),
            WEIGHT if plus else WEIGHT | FINITE_WEIGHT,
            out_of_bag.OUT_OF_BAG,
            out_of_bag.TRAINING,
            *([out_of_bag.NO_INFORMATION, COMBINING] if plus else []),
            BALANCE,
        ),
        fewest_rows=6,
    )


PLAIN = _contract(
    "point632",
    "The .632 bootstrap estimate of a learner's zero-one error.",
    "error = 0.368 * training error + 0.632 * out-of-bag error",
    "point632.between",
    plus=False,
)
PLUS = _contract(
    "point632-plus",
    "The .632+ estimate, which leans on the out-of-bag error as a learner overfits.",
    "error = (1 - w) * err + w * Err1, with w = 0.632/(1 - 0.368 * R) and R in [0, 1]",
    "point632.plus-weight",
    plus=True,
)
