"""The .632 and .632+ estimates of a learner's error, from a learner or from its three errors."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

import numpy as np

from theorems.contracts.model import (
    Case,
    Choice,
    Comparison,
    Contract,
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
    Suite,
    Trial,
    Vector,
    exactly,
    law,
)
from theorems.contracts.names import key
from theorems.contracts.shared import containers, out_of_bag, values, vectors
from theorems.contracts.shared.learners import blocky_labels, labels_law, noisy_labels
from theorems.contracts.shared.point632_rules import (
    CLIPPING,
    COMBINING,
    ERRORS,
    FINITE_WEIGHT,
    MANY_ROWS,
    WEIGHT,
    expect,
    ingredients,
)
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
from theorems.contracts.signs import Sign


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


def _shuffles_for_its_rate(trial: Trial) -> bool:
    """Whether its source speaks of shuffling, and no exact form gives its answer."""
    if not trial.says("permutation permuted permute shuffle shuffled"):
        return False
    run = trial.run(probes(trial.takes)[0])
    return not any(
        abs(run.answer.get(quantity, -1) - right.value) <= right.margin + 1e-4
        for quantity in ("error", "accuracy")
        for plus in (False, True)
        for right in expect(plus, run, quantity).rights
    )


def cases(rng: Random, trial: Trial) -> Iterator[Case]:
    if not trial.takes("learner"):
        yield from map(_triple, _TRIPLES)
        for _ in range(20):
            yield _triple([rng.randrange(65) / 64 for _ in range(3)])
        return
    if _shuffles_for_its_rate(trial):
        for run_length in 1, 2, 3:
            labels = [int(row // run_length % 5 == 0) for row in range(MANY_ROWS)]
            yield _learner_case(rng, "nearest", labels, 2)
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
        next(ingredients(run))  # which says whether it may decline this case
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


@law("empty-round", _tiny, kind="robustness", shrinks=False)
def _survives_empty_rounds(trial: Trial, case: Case) -> Iterator[Comparison]:
    """It still answers when a round leaves no row out of bag."""
    run = trial.run(case)
    if run.refused:
        raise Inapplicable("it declines so few rows")
    hint = "It fails on five rows, where some rounds leave nothing out of bag. Skip such a round."
    if run.error is not None:
        yield Comparison("outcome", type(run.error).__name__, exactly("an answer"), hint=hint)
        return
    for quantity in filter(trial.returns, ("error", "accuracy")):
        yield Comparison(quantity, run[quantity], _A_RATE, hint=hint)


def _vector(plus: bool, name: str, catches: str, given: Sequence[float] | None) -> Vector:
    """From the errors that are given, or else from a learner."""
    if given:
        run = Run(case := dict[str, object](zip(ERRORS, given, strict=False)), {})
    else:
        indices = vectors.resamples(len(vectors.LABELS), 3, seed=1)
        run = vectors.fitted_run(
            case := {**vectors.labelled(vectors.LABELS), "indices": indices}, indices
        )
    found = [
        # 1 - 1/e is a fraction there only because a float is one.
        replace(each, value=float(each.value)) if "weight-1-1/e" in each.variants else each
        for each in vectors.answers("error", expect(plus, run, "error"))
    ]
    return Vector(name, catches, case, found)


_NEVER_OUT = "A row that is never out of bag counts as correct, instead of being left out."


def _plain_vectors() -> Iterator[Vector]:
    for name, catches, given in [
        ("weights-swapped", "0.632 weighs the training error.", (0.125, 0.375)),
        ("never-out-of-bag", _NEVER_OUT, None),
        ("all-rows", "The out-of-bag error is taken on all rows, fitted ones included.", None),
    ]:
        yield _vector(False, name, catches, given)


def _plus_vectors() -> Iterator[Vector]:
    for name, catches, given in [
        ("no-correction", "This is the plain .632 estimate.", (0.125, 0.25, 0.5)),
        ("rate-above-one", "The overfitting rate R is not capped at 1.", (0, 1, 0.5)),
        ("rate-below-zero", "R is negative where Err1 is below err.", (0.25, 0.125, 0.5)),
        ("zero-over-zero", "R is 0/0 where gamma equals err.", (0.25, 0.25, 0.25)),
        ("never-out-of-bag", _NEVER_OUT, None),
    ]:
        yield _vector(True, name, catches, given)


_NOTES = (
    "A case gives either the errors themselves, or X, y and the rows indices[b] of each resample. "
    f"{vectors.LEARNER_NOTE} Loss is zero-one, and accuracy is 1 - error."
)
_PLUS = "named:plus|uses:gamma,noinf*,overfit*,relative"
_PLAIN_SIGNS = (
    Sign("blends uses:train*,resub*,apparent uses:oob,boot*,test*,out", _PLUS),
    Sign("blends says:632 takes:method,plus"),
    Sign("blends says:632", _PLUS),
    Sign("blends takes:train*,resub*,apparent,oob,boot*", _PLUS, "terms"),
)
_PLUS_SIGNS = (Sign(f"blends says:632 {_PLUS}", "takes:method,plus"),)


def _contract(name: str, summary: str, statement: str, claim: str, plus: bool) -> Contract:
    numbers = _numbers(plus)
    few = _learner_cases((30, 12), (34, 17))
    value = partial(values.value_law, numbers, cases)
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
            labels_law(few),
            *resampling_laws(fitted_resamples, few, _learner_cases((14, 300))),
            Law(
                "range",
                "An error rate or an accuracy lies between 0 and 1.",
                cases,
                partial(_within_range, plus),
                "point632.plus-clipping" if plus else "point632.between",
                "structure",
            ),
            value("error", statement, claim),
            value("accuracy", f"accuracy = 1 - error, where {statement}", claim),
            values.precision(numbers, cases),
            _survives_empty_rounds,
            values.input_unchanged(few),
            values.same_seed(few),
            containers.series_index(probes),
            containers.column_targets(probes),
        ),
        (
            *([CLIPPING] if plus else []),
            WEIGHT if plus else WEIGHT | FINITE_WEIGHT,
            out_of_bag.OUT_OF_BAG,
            out_of_bag.TRAINING,
            *([out_of_bag.NO_INFORMATION, COMBINING] if plus else []),
            BALANCE,
        ),
        signs=_PLUS_SIGNS if plus else _PLAIN_SIGNS,
        suite=Suite(_NOTES, _plus_vectors if plus else _plain_vectors),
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
