"""A whole evaluation procedure, tested for leaks with No Free Lunch.

On labels that are pure noise no honest procedure beats guessing. One that reports better has
seen its test labels somewhere. The answer is read as an accuracy.
"""

import math
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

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
    law,
)
from theorems.contracts.shared import betting, values, vectors
from theorems.contracts.shared.learners import Floats, misses
from theorems.contracts.shared.roles import FEATURES, LABELS, SEED
from theorems.contracts.signs import DEEP_LEARNING, FOLD_WORDS, MODEL_WORDS, TUNING, Sign

ROWS, COLUMNS, MOST_CALLS = 60, 200, 250
FALSE_ALARM = 5e-7  # for each of the two laws
RISK = 1e-3  # that the bound which a pass reports is too low
# The most calls could not show a smaller excess, so an arm stops once it has ruled this out.
RESOLUTION = 0.03
SUSPICION = 0.01
# A pass that leaves room for a larger leak than this is no pass.
WEAKEST = 0.15
# What reporting the best of five tuned scores gains.
SMALLEST_USUAL = 0.05
# What easy labels must score. Always naming their commoner class scores 0.8.
EASY_SCORE = 0.7


def dataset(labels: str, seed: int) -> tuple[Floats, list[int]]:
    """Class 0 is the commoner one, so that an F1 score is not mistaken for a leak."""
    rng = np.random.default_rng(seed)
    features = rng.standard_normal((ROWS, COLUMNS))
    if labels in ("balanced", "easy"):
        classes = rng.permutation(ROWS) < (ROWS // 2 if labels == "balanced" else ROWS // 5)
    else:
        classes = np.zeros(ROWS, bool)
        while not 10 <= classes.sum() <= ROWS - 10:
            classes = rng.random(ROWS) < (0.5 if labels == "coin-flip" else 0.3)
    if labels == "easy":
        features += np.outer(np.where(classes, 3, -3), np.where(np.arange(COLUMNS) % 2, -1, 1))
    return features, classes.astype(int).tolist()


def probes(takes: Callable[[str], bool]) -> list[Case]:
    return [
        {"labels": labels, "seed": seed} for labels in ("easy", "balanced") for seed in (1, 2, 3)
    ]


@dataclass(frozen=True)
class _Arm:
    scores: list[float]
    leaks: bool
    suspect: bool = False  # the calls or the time ran out before a leak was shown or ruled out

    @property
    def bound(self) -> float:
        return betting.upper_bound(self.scores, RISK)


def _mean_plus(standard_errors: float, scores: list[float]) -> float:
    margin = standard_errors * statistics.stdev(scores) / math.sqrt(len(scores))
    return statistics.fmean(scores) + margin


def _is_clear(scores: list[float], level: float) -> bool:
    """Whether an arm may pass early for lack of time, which must not let a usual leak through."""
    if betting.upper_bound(scores, RISK) > level + WEAKEST:
        return False
    return _mean_plus(3, scores) < level + SMALLEST_USUAL


def _stands_out(scores: list[float], level: float) -> bool:
    """A reason to go on, where the bets are slow to profit from a small excess. It is no proof."""
    return len(scores) >= MOST_CALLS and _mean_plus(-2.5, scores) > level


def _arm(trial: Trial, labels: str, level: float, seed: int, share_of_time: float) -> _Arm:
    rng, scores = Random(f"{labels}/{seed}"), list[float]()
    deadline = time.monotonic() + share_of_time * trial.seconds_left()
    while True:
        trial.show_progress(f"{labels} labels, call {len(scores) + 1}")
        score = trial.run({"labels": labels, "seed": rng.randrange(2**31)})["accuracy"]
        if not 0 <= score <= 1:
            raise Inapplicable(f"it gave {score}, which is no accuracy", undecided=True)
        scores.append(score)
        if betting.exceeds(scores, level, FALSE_ALARM):
            return _Arm(scores, leaks=True)
        suspect = betting.exceeds(scores, level, SUSPICION) or _stands_out(scores, level)
        if suspect:
            # It may use more calls and more of the time, since it would settle the verdict.
            if len(scores) >= 4 * MOST_CALLS or trial.seconds_left() < 2:
                return _Arm(scores, leaks=False, suspect=True)
        elif (
            len(scores) >= MOST_CALLS
            or (time.monotonic() > deadline and _is_clear(scores, level))
            or betting.exceeds([1 - each for each in scores], 1 - level - RESOLUTION, RISK)
        ):
            return _Arm(scores, leaks=False)
        elif trial.seconds_left() < 2:
            return _Arm(scores, leaks=False, suspect=True)


def _judged(labels: str, arm: _Arm, level: float, calls: int, hint: str) -> Comparison:
    mean = statistics.fmean(arm.scores)
    what = f"mean accuracy of {len(arm.scores)} calls on {labels} noise"
    if not arm.leaks and (arm.suspect or arm.bound > level + WEAKEST):
        raise Inapplicable(
            f"{len(arm.scores)} calls with a mean accuracy of {mean:.2f} neither show a leak nor "
            "rule one out; a longer timeout allows more calls",
            undecided=True,
        )
    remark = f"no leak above {max(arm.bound - level, 0.01):.2f} was found on {labels} labels"
    # An excess that the bets did not profit from enough is put down to chance.
    expected = Expected([Right(level, margin=0 if arm.leaks else max(mean - level, 0))])
    return Comparison(what, mean, expected, "<=", hint, remark=remark, examples=calls)


def _one(rng: Random, trial: Trial) -> list[Case]:
    return [{"seed": values.draw_seed(rng)}]


@law("even-noise", _one, "nfl.cancellation", shrinks=False)
def _even_noise(trial: Trial, case: Case) -> Iterator[Comparison]:
    """On labels that are pure noise, the expected accuracy is at most 1/2."""
    # Stratified folds alone beat 1/2 on coin flips, and leave-one-out can on balanced labels.
    # Only a leak does both.
    labels, arm = "balanced", _arm(trial, "balanced", 0.5, case["seed"], 0.4)
    calls = len(arm.scores)
    if arm.leaks or arm.suspect:
        proven = arm.leaks
        labels, arm = "coin-flip", _arm(trial, "coin-flip", 0.5, case["seed"], 0.7)
        arm = arm if proven or not arm.leaks else _Arm(arm.scores, leaks=False, suspect=True)
        calls += len(arm.scores)
    hint = (
        "Test labels reach the model or its score. Features may be selected before the split, "
        "rows may lie in both parts, or the best of several scores may be reported. Whatever "
        "looks at labels belongs inside each training fold."
    )
    yield _judged(labels, arm, 0.5, calls, hint)


@law("uneven-noise", _one, "nfl.cancellation", shrinks=False)
def _uneven_noise(trial: Trial, case: Case) -> Iterator[Comparison]:
    """On noise that is 70% one class, the expected accuracy is at most 0.72."""
    arm = _arm(trial, "70%", 0.72, case["seed"], 0.8)
    hint = (
        "Copies of a row lie on both sides of the split, as when the rarer class is oversampled "
        "first. Resample inside each training fold."
    )
    yield _judged("70%", arm, 0.72, len(arm.scores), hint)


def _drawn(role: Role) -> Role:
    """A case holds the seed of its data, which is too large to show."""

    def supply(slot: Slot) -> Any:
        features, labels = dataset(slot.case["labels"], slot.case["seed"])
        return role.supply(replace(slot, case={"X": features, "y": labels}))

    instead, beside = (tuple(map(_drawn, others)) for others in (role.instead, role.beside))
    return replace(role, supply=supply, instead=instead, beside=beside)


def _vectors() -> Iterator[Vector]:
    n, folds = 6, [[0, 1], [2, 3], [4, 5]]
    labelings = [list(labels) for labels in product((0, 1), repeat=n)]
    # By No Free Lunch, every honest learner gives the same mean as this one.
    accuracy = statistics.mean(
        Fraction(int(not misses({"learner": "nearest", "y": y}, vectors.outside(n, test))[row]))
        for y in labelings
        for test in folds
        for row in test
    )
    for name, catches, columns in [
        ("trains-on-test", "The learner is fitted on all rows, the tested ones included.", 2),
        ("selects-first", "Features are selected on all rows, before the split.", 12),
    ]:
        case = {
            "X": vectors.table(n, columns, 100, columns),
            "labelings": labelings,
            "test_folds": folds,
        }
        yield Vector(name, catches, case, [Answer("mean_accuracy", accuracy, scale=1.0)])


_SUITE = Suite(
    "No single accuracy is right, but their mean over all labelings is. Run the procedure "
    "once with each of labelings as y, holding out test_folds, and average its accuracies. "
    "The folds must not depend on y, and a training set may have one class only.",
    _vectors,
)


_REGRESSION = (
    "calls:*Regressor,*Regressor*,LinearRegression,Ridge,RidgeCV,Lasso,LassoCV,ElasticNet,SVR,OLS"
    "|calls:polyfit,mean_squared_error,mean_absolute_error,r2_score|uses:mse,rmse,mae"
)
_EXAMPLES = "takes:x,features,data,inputs takes:y,labels,target*"
_GIVEN_A_MODEL = f"takes:{MODEL_WORDS},test,train,val"
_SIGNS = (
    Sign(
        f"fits scores holds-out calls:fit,fit_*,train*,cross_val* {_EXAMPLES}",
        f"{_REGRESSION} {DEEP_LEARNING} blends squares-bias {TUNING} {_GIVEN_A_MODEL}",
        fallback=True,
        adds="takes:x,features,data,inputs",
    ),
    Sign(
        f"scores partitions loops {_EXAMPLES} named:{FOLD_WORDS},accuracy,eval*",
        f"{_REGRESSION} {DEEP_LEARNING} {TUNING} {_GIVEN_A_MODEL}",
        fallback=True,
        adds="takes:x,features,data,inputs",
    ),
    Sign(
        "fits scores holds-out calls:fit,fit_*,train*,cross_val*",
        f"{_REGRESSION} {DEEP_LEARNING}",
        "noise",
        fallback=True,
    ),
)


CONTRACT = Contract(
    "evaluation",
    "A procedure that trains and scores a classifier, without letting test labels leak in.",
    (
        Form(
            (_drawn(FEATURES), _drawn(LABELS)),
            (SEED,),
            "model estimator clf learner X_test y_test y_pred",
        ),
    ),
    "score",
    probes,
    (_even_noise, _uneven_noise),
    stops_at_failure=True,
    signs=_SIGNS,
    suite=_SUITE,
    legend="from which every call gets fresh random features and unrelated labels",
)
