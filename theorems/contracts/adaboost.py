"""AdaBoost with its own stumps. The answer is read as predictions at `X_test`, or else at `X`.

Features take the values 0 to 3, and so do the test points. Where a threshold is put between two
values then makes no difference.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from fractions import Fraction
from random import Random

import numpy as np

from theorems.contracts.model import (
    Answer,
    Case,
    Comparison,
    Contract,
    Expected,
    Form,
    Inapplicable,
    Right,
    Role,
    Slot,
    Suite,
    Trial,
    Vector,
    exactly,
    law,
)
from theorems.contracts.shared import layouts, observing, samme, values, vectors
from theorems.contracts.shared.boosting import GRID, STUMPS, Ensemble, boost, margins, odds
from theorems.contracts.shared.learners import is_positive
from theorems.contracts.shared.roles import FEATURES, QUERIES, SEED, SIGNS
from theorems.contracts.shared.shrinks import fewer
from theorems.contracts.shared.stumps import WeightedStump
from theorems.contracts.signs import DEEP_LEARNING, Sign

N_ROUNDS = Role(
    "n_rounds",
    "n_rounds n_estimators num_rounds rounds T M n_iter iterations n_stumps n_clf n_learners "
    "max_iter n_it maxit n_round n_models n_members K n",
    "count",
    stems="rounds estimators iter iters iterations stumps learners classifiers clf steps boost "
    "weak trees stages hypotheses epochs ensemble",
    optional=True,
    shrinks=(fewer("n_rounds", 1),),
)
_SHRINKAGE = Role(
    "shrinkage", "learning_rate shrinkage lr eta nu rate", "number", supply=lambda slot: 1.0
)


def _only_stumps(slot: Slot) -> AbstractContextManager[None]:
    """The laws know what stumps give, so any other model of scikit-learn's is swapped for one."""

    def stump_for(model: object) -> WeightedStump | None:
        kept = getattr(model, "max_depth", None) == 1 or observing.is_ensemble(model)
        return None if kept else WeightedStump()

    return observing.swapped(slot, observing.library_models(), stump_for)


_WEAK_LEARNER = Role(
    "weak_learner",
    "weak_learner base_estimator estimator learner base_learner model clf classifier stump",
    "function",
    stems="learner estimator classifier clf model stump weak base",
    on_demand=True,
    usual=True,
    supply=lambda slot: WeightedStump(),
    observe=_only_stumps,
)
_POINTS = replace(
    FEATURES,
    choices=lambda slot: [
        *layouts.container_choice(slot),
        layouts.axes_choice(slot),
    ],
)


def _majority(rng: Random, n: int, voters: int, rounds: int) -> Case:
    """The label is the majority of `voters` stumps, so under any weights one of them is good."""
    features = rng.sample(range(3), voters)
    stumps = [(feature, rng.randrange(3), rng.random() < 0.5) for feature in features]
    while True:
        rows = rng.sample(GRID, n)
        votes = [sum((row[j] > cut) ^ flip for j, cut, flip in stumps) for row in rows]
        labels = [int(2 * count > voters) for count in votes]
        if 2 <= sum(labels) <= n - 2:
            case = {"X": rows, "y": labels, "n_rounds": rounds}
            return {**case, "voters": voters, "seed": values.draw_seed(rng)}


def probes(takes: Callable[[str], bool]) -> list[Case]:
    # Of another number than the training rows, whose predictions may be returned too.
    asked = {"X_test": GRID[::9]} if takes("X_test") else {}
    return [{**_majority(Random(n), n, 3, 4), **asked} for n in (20, 24)]


def _need_rounds(trial: Trial) -> None:
    if not trial.takes("n_rounds"):
        raise Inapplicable("its number of rounds cannot be set")


def _bound_cases(rng: Random, trial: Trial) -> Iterator[Case]:
    _need_rounds(trial)
    for n in (12, 16, 20, 24):
        yield _majority(rng, n, 3, 60)
    for n in (8, 12):
        yield _majority(rng, n, 1, 5)


@law("training-bound", _bound_cases, "boosting.training-bound")
def _training_bound(trial: Trial, case: Case) -> Iterator[Comparison]:
    """The training error is at most the product over rounds of 2 * sqrt(e * (1 - e))."""
    if len(set(case["y"])) < 2:
        raise Inapplicable("there is only one class")
    # Each row has most of the voters right, so their mean weighted error is at most this.
    error = (case["voters"] // 2) / case["voters"]
    bound = (2 * math.sqrt(error * (1 - error))) ** case["n_rounds"]
    predictions = trial.run(case)["predictions"]
    wrong = sum(
        math.isnan(got) or bool(positive) != label
        for got, positive, label in zip(
            predictions, is_positive(predictions), case["y"], strict=True
        )
    )
    hint = (
        "The rounds do not build on one another. The weights of mistakes must rise, be "
        "normalised and be used by the next stump, and each stump votes with ln((1 - e)/e)."
        if error
        else "One stump is perfect here. It is dropped, or its error of 0 is divided by."
    )
    most = math.floor(bound * len(case["y"]))
    yield Comparison("training errors", wrong, exactly(most), "<=", hint=hint)


def _ensembles(case: Case) -> dict[str, Ensemble] | None:
    if any(len({row[j] for row in case["X"]}) < 4 for j in range(3)):
        return None
    found = {}
    for rule in STUMPS:
        if (ensemble := boost(rule, case["X"], case["y"], case["n_rounds"])) is None:
            return None
        # Code may stop as soon as the training error is zero.
        for rounds in range(1, len(ensemble)):
            if [int(vote > 0) for vote in margins(ensemble[:rounds], case["X"])] == case["y"]:
                return None
        found[rule] = ensemble
    return found


def _unique_cases(rng: Random, trial: Trial) -> Iterator[Case]:
    _need_rounds(trial)
    for rounds in (1, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8):
        for _ in range(300):
            rows = rng.sample(GRID, rng.randint(17, 27))
            tilt = [rng.uniform(-1, 1) for _ in range(3)]
            leans = [sum(t * (x - 1.5) for t, x in zip(tilt, row, strict=True)) for row in rows]
            labels = [int(lean + rng.gauss(0, 0.7) > 0) for lean in leans]
            case = {"X": rows, "y": labels, "n_rounds": rounds, "seed": values.draw_seed(rng)}
            if _ensembles(case):
                yield case
                break


def _mistakes(case: Case, rule: str, right: Ensemble) -> Iterator[tuple[str, list[float]]]:
    yield "Every stump has the same say.", margins(right, GRID, lambda error: 1)
    yield "A stump's say is not ln((1 - e)/e).", margins(right, GRID, lambda e: float(odds(e)))
    yield "A stump's say is not ln((1 - e)/e).", margins(right, GRID, lambda e: float(1 - e))
    yield "A stump's say has the wrong sign.", [-margin for margin in margins(right, GRID)]
    yield "Only the last stump votes.", margins(right[-1:], GRID)
    yield "Only the first stump counts: the weights never change.", margins(right[:1], GRID)
    yield "It runs one round too few.", margins(right[:-1], GRID)
    reweightings: dict[str, Callable[[Fraction], Fraction]] = {
        "Mistakes gain the factor sqrt((1 - e)/e) on the rest. It should be (1 - e)/e.": (
            lambda error: Fraction(math.sqrt(odds(error)))
        ),
        "Mistakes gain the factor ((1 - e)/e)**2 on the rest. It should be (1 - e)/e.": (
            lambda error: Fraction(float(odds(error)) ** 2)
        ),
    }
    for wording, reweighting in reweightings.items():
        if wrong := boost(rule, case["X"], case["y"], case["n_rounds"], reweighting):
            yield wording, margins(wrong, GRID)


def _require_stumps(trial: Trial, case: Case) -> None:
    first = is_positive(trial.run({**case, "n_rounds": 1})["predictions"]).reshape(4, 4, 4)
    if sum(bool(np.diff(first, axis=feature).any()) for feature in range(3)) > 1:
        raise Inapplicable("its own weak learner is no stump", undecided=True)


@law("ensemble", _unique_cases, "boosting.reweighting")
def _exact_ensemble(trial: Trial, case: Case) -> Iterator[Comparison]:
    """Where each round has one best stump, it predicts as the exact ensemble does."""
    ensembles = _ensembles(case)
    if ensembles is None:
        raise Inapplicable("the best stump is not unique")
    asked = {**case, "X_test": GRID}
    got = is_positive(trial.run(asked)["predictions"]).astype(int).tolist()

    def classes(votes: list[float]) -> list[int]:
        """A vote that is all but even may go either way."""
        return [own if abs(v) < 1e-3 else int(v > 0) for v, own in zip(votes, got, strict=True)]

    rights = [Right(classes(margins(each, GRID)), (rule,)) for rule, each in ensembles.items()]
    is_wrong = all(right.value != got for right in rights)
    # Boosting by resampling may well draw the same stump twice, so a wrong answer gets more seeds.
    for seed in range(12 if is_wrong else 1):
        reseeded = trial.run({**asked, "seed": seed, "global_seed": seed})["predictions"]
        if got != is_positive(reseeded).tolist():
            raise Inapplicable("its stumps are chosen at random")
    mistakes = []
    if is_wrong:
        _require_stumps(trial, asked)
        mistakes = [
            (wording, classes(votes))
            for rule, each in ensembles.items()
            for wording, votes in _mistakes(case, rule, each)
        ]
    yield Comparison(
        "classes at the 64 points of {0, 1, 2, 3}^3",
        got,
        Expected(rights, 0.0, mistakes),
        hint="Compare each round's stump, weighted error and say with the textbook's.",
    )


def _few(rng: Random, trial: Trial) -> list[Case]:
    return probes(trial.takes)


def _vectors() -> Iterator[Vector]:
    grid = [[a, b] for a in range(4) for b in range(4)]
    for name, catches, rounds, seed in [
        ("weights-fixed", "The rows' weights never change.", 3, 26),
        ("half-exponent", "Mistakes gain the factor sqrt((1 - e)/e), not (1 - e)/e.", 3, 4),
        ("equal-say", "Every stump has the same say.", 5, 63),
    ]:
        drawn = vectors.table(15, 3, 4, seed)
        X, y = [row[:2] for row in drawn], [row[2] % 2 for row in drawn]
        found = []
        for rule in STUMPS:
            ensemble = boost(rule, X, y, rounds)
            assert ensemble, "each round must have one best stump"
            classes = [1 if vote > 0 else -1 for vote in margins(ensemble, grid)]
            errors = [error for _, error in ensemble]
            found.append(Answer("predictions", classes, (rule,)))
            found.append(Answer("weighted_errors", errors, (rule,), scale=1.0))
        case = {"X": X, "y": [2 * label - 1 for label in y], "n_rounds": rounds, "X_test": grid}
        yield Vector(name, catches, case, found)
    yield _many_classes(grid)


def _many_classes(grid: list[list[int]]) -> Vector:
    drawn = vectors.table(30, 3, 12, 0)
    X = [[row[0] % 4, row[1] % 4] for row in drawn]
    case = {"X": X, "y": [row[2] % samme.CLASSES for row in drawn], "n_rounds": 4}
    found = []
    for rule in STUMPS:
        votes = samme.votes(case, rule, samme.samme, grid)
        assert votes is not None, "each round must have one best stump"
        found.append(Answer("predictions", votes.argmax(axis=1).tolist(), (rule, "samme")))
    catches = "On three classes, a stump's say lacks ln(K - 1)."
    return Vector("two-class-say", catches, {**case, "X_test": grid}, found)


_SUITE = Suite(
    "Each round has one best stump. weighted_errors has that stump's error in each round, "
    "under weights that add up to 1. Predictions are at X_test.",
    _vectors,
)


_SIGNS = (
    Sign(
        "reweights iterates says:ada,*boost*,stump*,weaklearner*,weakclass*,samme",
        f"{DEEP_LEARNING} calls:*Regressor named:regress*,gradient,r2,plot*",
    ),
)


CONTRACT = Contract(
    "adaboost",
    "AdaBoost on decision stumps, for two classes or more.",
    (Form((_POINTS, SIGNS, N_ROUNDS), (QUERIES, SEED, _SHRINKAGE, _WEAK_LEARNER)),),
    "predictor",
    probes,
    (
        _training_bound,
        _exact_ensemble,
        samme.many_classes,
        values.input_unchanged(_few),
        values.same_seed(_few),
    ),
    (STUMPS, samme.MANY_CLASSES),
    signs=_SIGNS,
    suite=_SUITE,
    promised={"samme": "samme"},
    methods=("fit", "train"),
    unshown=("X_test", "voters"),
    other_methods="real gentle logit",
)
