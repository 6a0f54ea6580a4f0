"""The perceptron and the pocket algorithm. The answer is read as a score for each training row.

Any start, rate or order is right, so the laws ask only for what the convergence theorem gives.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import islice, pairwise
from random import Random
from typing import Any

import numpy as np

from theorems.contracts.model import (
    OMIT,
    Answer,
    Case,
    Cases,
    Choice,
    Comparison,
    Contract,
    Dialect,
    Expected,
    Form,
    Inapplicable,
    Law,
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
from theorems.contracts.shared import layouts, values
from theorems.contracts.shared.roles import FEATURES, QUERIES, SEED, SIGNS
from theorems.contracts.shared.separable import (
    EASY,
    awkward_cases,
    in_the_plane,
    is_easy,
    random_direction,
    separable,
)
from theorems.contracts.shared.shrinks import fewer
from theorems.contracts.signs import Sign

LIMIT = Role(
    "max_updates",
    "max_updates n_updates max_epochs epochs n_epochs num_epochs max_iter max_iters "
    "max_iterations n_iter n_iters iterations n_iterations num_iterations max_steps steps "
    "max_passes passes T limit maxit itmax itermax n_it n_epoch max_T T_max budget n k",
    "count",
    stems="epoch epochs iter iters iteration iterations update updates steps passes rounds sweeps "
    "tries trials attempts loops cycles corrections mistakes",
    optional=True,
    usual=True,
    shrinks=(fewer("max_updates", 2),),
    for_programs="offered",
)


def _rate(slot: Slot) -> Any:
    least = slot.case.get("least_learning_rate", 0)
    return 1.0 if slot.required else least if (slot.parameter.default or 1) < least else OMIT


LEARNING_RATE = Role(
    "learning_rate",
    "learning_rate lr eta eta0 alpha rate rho step step_size l_rate mu",
    "number",
    supply=_rate,
    case_key="least_learning_rate",
    optional=True,
)
# The second is tried only where the first, which is enough for most code, fails.
LIMITS = (150, 5000)
KEPT = {
    "fewest-errors": "the pocket holds the weights with the fewest training errors so far",
    "longest-run": "it holds those with the longest run of right answers, whose errors may rise",
}
_RUN_WORDS = "run runs streak consecutive survival survived"
# A smaller rate takes long to undo a random start.
_BRISK = 0.1


@cache
def _probes() -> list[Case]:
    """Two through the origin, which need no bias, and two that need one of either sign."""
    rng, settings = Random(0), {"max_updates": LIMITS[0], "least_learning_rate": _BRISK}
    return [
        separable(rng, random_direction(rng, dimension), threshold, 10) | settings
        for dimension, threshold in [(3, 0), (4, 0), (3, 1.5), (4, -1.5)]
    ]


def _centred(rng: Random, trial: Trial) -> Iterator[Case]:
    for index in range(16):
        yield separable(
            rng, random_direction(rng, 2 + index % 3), 0, 6 + index // 3 * 2, skew=index % 4
        )
    yield from awkward_cases()


def _each_coordinate(rng: Random, trial: Trial) -> Iterator[Case]:
    for dimension in (2, 3, 5):
        for axis in range(dimension):
            direction = [rng.choice((-1, 1)) * (j == axis) for j in range(dimension)]
            yield separable(rng, direction, 0, 8)


def _off_centre(rng: Random, trial: Trial) -> Iterator[Case]:
    if not trial.returns("bias"):
        raise Inapplicable("it has no bias")
    for index in range(20):
        threshold = (-1) ** index * rng.uniform(1.2, 2.2)
        case = separable(rng, random_direction(rng, 2 + index % 2), threshold, 6 + index // 5 * 2)
        if index % 4 == 3:  # sorted by class, as data often comes
            rows = sorted(zip(case["y"], case["X"], strict=True), reverse=index % 8 == 3)
            ordered = {**case, "y": [y for y, _ in rows], "X": [x for _, x in rows]}
            case = ordered if is_easy(ordered, bias=True) else case
        yield case


def errors(run: Run) -> tuple[int, int, int]:
    """Training errors if a score of zero means class 1, means class 0, or is always wrong."""
    scores, positive = np.array(run["scores"]), np.array(run.case["y"]) > 0
    strictly = int(np.sum(~np.where(positive, scores > 0, scores < 0)))
    ties = scores == 0
    return (
        strictly - int(np.sum(ties & positive)),
        strictly - int(np.sum(ties & ~positive)),
        strictly,
    )


def _hint(trial: Trial, run: Run, usual: str) -> str:
    scores = np.array(run["scores"])
    if not np.isfinite(scores).all():
        return "The weights are not finite."
    if not scores.any():
        return (
            "The weights never leave zero. A score of exactly 0 must count as a mistake, "
            "and the updated weights must be the ones returned."
        )
    if np.abs(scores).max() > 1000 or min(errors(run)) == len(scores):
        return "The weights run away from a solution: the update probably has the wrong sign."
    if trial.takes("max_updates"):
        return f"{usual} Its limit was raised to {LIMITS[-1]}; {EASY} epochs suffice."
    return f"{usual} A hidden epoch limit would look the same."


def _require_no_early_stop(trial: Trial, run: Run) -> None:
    """Code may stop on purpose: at a small share of errors, or after a few epochs written in."""
    if run.error is not None:
        return
    case = run.case
    if trial.says("tol tolerance") and 10 * min(errors(run)) <= len(case["y"]):
        raise Inapplicable("it may stop once its errors are within a tolerance", undecided=True)
    if not trial.takes("max_updates") and trial.says(" ".join(map(str, range(3, EASY)))):
        # One epoch on the rows repeated is as good as many on the rows.
        longer = trial.run({**case, "X": [*case["X"]] * EASY, "y": [*case["y"]] * EASY})
        if longer.error is None and not min(errors(longer)):
            reason = "its few epochs are written in. Let it take their number"
            raise Inapplicable(reason, undecided=True)


def _separates(usual: str) -> Callable[[Trial, Case], Iterator[Comparison]]:
    def compare(trial: Trial, case: Case) -> Iterator[Comparison]:
        if len(set(case["y"])) < 2 or not is_easy(case, trial.returns("bias")):
            raise Inapplicable("the data is not easy to separate")
        for limit in (EASY + 1, *LIMITS):
            raised = {"least_learning_rate": _BRISK} if limit > LIMITS[0] else {}
            run = trial.run({**case, "max_updates": limit, **raised})
            # Code may raise, or return nothing, when it reaches its limit.
            if run.error is None and not min(errors(run)):
                break
        else:
            _require_no_early_stop(trial, run)
        hint = _hint(trial, run, usual)
        yield Comparison("training errors", min(errors(run)), exactly(0), hint=hint)

    return compare


def _inseparable(rng: Random, trial: Trial) -> Iterator[Case]:
    if not trial.takes("max_updates"):
        raise Inapplicable(
            "it takes no max_updates, so it cannot be told from a plain perceptron", undecided=True
        )
    for n in (8, 10, 12, 14, 16, 20):
        case = separable(rng, random_direction(rng, 2), 0, n)
        # A row that lies among three of the other class cannot be separated from them.
        rows, labels = list(case["X"]), list(case["y"])
        for label in (0, 1):
            others = [row for row, y in zip(case["X"], case["y"], strict=True) if y != label]
            place = rng.randrange(len(rows))
            rows.insert(place, np.round(np.mean(rng.sample(others, 3), axis=0), 3).tolist())
            labels.insert(place, label)
        yield {**case, "X": rows, "y": labels, "max_updates": 24}


def _path_depends_on_limit(trial: Trial) -> bool:
    """Once the data is separated, a higher limit should change nothing."""
    runs = [trial.run({**_probes()[0], "max_updates": limit}) for limit in (300, 303)]
    separated = all(run.error is None and not max(errors(run)) for run in runs)
    return separated and runs[0]["scores"] != runs[1]["scores"]


def _settles(trial: Trial, case: Case) -> bool:
    """A record run is seldom broken late, whereas the running weights change at each mistake."""
    runs = [trial.run({**case, "max_updates": limit}) for limit in range(300, 360, 3)]
    return len({tuple(run["scores"]) for run in runs}) <= 4


@law("never-worse", _inseparable, "perceptron.pocket")
def _never_worse(trial: Trial, case: Case) -> Iterator[Comparison]:
    """Under one seed, its training errors never rise with max_updates, unless it keeps the longest
    run.
    """
    if len(set(case["y"])) < 2:
        raise Inapplicable("there is only one class")
    if trial.run(case)["scores"] != trial.run({**case, "repeat": 1})["scores"]:
        raise Inapplicable(
            "two calls with one seed differ, so two limits cannot be compared", undecided=True
        )
    limits = range(1, case["max_updates"] + 1)
    counts = [errors(trial.run({**case, "max_updates": limit})) for limit in limits]
    # The code is held to whichever treatment of ties suits it best.
    history = min(zip(*counts, strict=True), key=lambda seen: sum(a < b for a, b in pairwise(seen)))
    if any(a < b for a, b in pairwise(history)) and _path_depends_on_limit(trial):
        raise Inapplicable(
            "its draws or steps depend on max_updates, so two limits cannot be compared",
            undecided=True,
        )
    rises = any(a < b for a, b in pairwise(history))
    if rises and trial.says(_RUN_WORDS) and _settles(trial, case):
        yield Comparison(
            "pocket", "longest-run", Expected([Right("longest-run", ("longest-run",))])
        )
        return
    hint = (
        "The pocket does not keep the best weights so far. It may share its array with the "
        "running weights, compare with the previous step only, or return the last weights."
    )
    for limit, (before, after) in zip(limits[1:], pairwise(history), strict=True):
        what = f"training errors with max_updates={limit}, against {limit - 1}"
        yield Comparison(what, after, exactly(before), "<=", hint=hint)


def _one_conflict(rng: Random, trial: Trial) -> Iterator[Case]:
    for n in (16, 20):
        case = separable(rng, random_direction(rng, 2), 0, n, skew=0.5)
        yield {**case, "X": [*case["X"], case["X"][-1]], "y": [*case["y"], 1 - case["y"][-1]]}


@law("improves", _one_conflict, shrinks=False, after="separates")
def _improves(trial: Trial, case: Case) -> Iterator[Comparison]:
    """Where one row alone spoils the separation, it does better than a constant rule."""
    if not trial.takes("max_updates"):
        raise Inapplicable("it takes no max_updates")
    constant = min(case["y"].count(0), case["y"].count(1))
    for limit in LIMITS:
        run = trial.run({**case, "max_updates": limit, "least_learning_rate": _BRISK})
        if min(errors(run)) < constant:
            break
    hint = "The pocket keeps its first weights: the test for better ones is reversed, or never met."
    yield Comparison("training errors", min(errors(run)), exactly(constant - 1), "<=", hint=hint)


def _limited(rng: Random, trial: Trial) -> Iterator[Case]:
    return ({**case, "max_updates": LIMITS[0]} for case in islice(_centred(rng, trial), 4))


def _integers(rng: Random, trial: Trial) -> Iterator[Case]:
    for case in islice(_centred(rng, trial), 4):
        yield {**case, "X": np.round(4 * np.array(case["X"])).tolist(), "dtype": "int64"}


def _on_a_line(rng: Random, trial: Trial) -> Iterator[Case]:
    """Evenly spaced points, on which the loss stalls and rises on the way to a solution."""
    if not trial.returns("bias"):
        raise Inapplicable("it has no bias")
    for n, first, ones in (4, 1, 1), (4, 0, 1), (5, 0, 1), (5, 1, 3), (6, 0, 2):
        rows = [[float(first + i)] for i in range(n)]
        yield {"X": rows, "y": [0] * (n - ones) + [1] * ones, "seed": values.draw_seed(rng)}


@law("plateau", _on_a_line, "perceptron.convergence", "robustness")
def _outlasts_plateaus(trial: Trial, case: Case) -> Iterator[Comparison]:
    """It separates evenly spaced points on a line, where some epochs bring no gain."""
    if trial.run({**case, "max_updates": LIMITS[0]}).error is not None:
        raise Inapplicable("it declines a single feature")
    return _separates("It may stop when the loss no longer falls, with mistakes left.")(trial, case)


def _laws(*more: Law) -> tuple[Law, ...]:
    def separation(name: str, statement: str, cases: Cases, usual: str) -> Law:
        compare, claim = _separates(usual), "perceptron.convergence"
        return Law(name, statement, cases, compare, claim, after="separates")

    stops = "It stops while mistakes remain, or its update is not y * x."
    return (
        separation(
            "separates",
            "It separates data that a plane through the origin separates by a wide margin.",
            _centred,
            stops,
        ),
        separation(
            "every-coordinate",
            "It separates data whose class shows in one coordinate only, for each coordinate.",
            _each_coordinate,
            "Some weight may never be updated.",
        ),
        separation(
            "off-centre",
            "It separates data that needs a bias.",
            _off_centre,
            "The bias is not updated like the other weights, or it stops while mistakes remain.",
        ),
        *more,
        Law(
            "integer-input",
            "It also separates data that is given as integers.",
            _integers,
            _separates("The weights may take the input's integer type."),
            kind="robustness",
        ),
        values.input_unchanged(_limited),
        values.same_seed(_limited),
    )


def _start(slot: Slot) -> Any:
    """Not zero, where a rule that is right from any other start may never move."""
    count = len(slot.case["X"][0]) + (slot.dialect["starting weights"] == "with a bias")
    return layouts.contained([0.01 * (-1) ** j for j in range(count)], slot.dialect)


def _in_its_dimension(case: Case, dialect: Dialect) -> Case:
    return in_the_plane(case) if dialect.get("features") == "two" else case


_POINTS = replace(
    FEATURES,
    choices=lambda slot: [
        *layouts.container_choice(slot),
        layouts.axes_choice(slot, layouts.LEADING_ONES),
        Choice("features", ("any number", "two"), usual="any number"),
    ],
    adapted=_in_its_dimension,
)
_QUERIES = replace(QUERIES, for_programs="absent")  # a program gives its weights
_STARTS = "with no bias", "with a bias"
_START = (
    Role(
        "weights",
        "w weights w_init initial_weights init_weights theta w0 weight",
        "array",
        stems="w weights theta",
        on_demand=True,
        supply=_start,
        choices=lambda slot: [Choice("starting weights", _STARTS, rivals=_STARTS)],
    ),
    Role(
        "bias", "b bias b_init b0 w0 theta0", "number", stems="bias", on_demand=True, fallback=0.0
    ),
)
_METHODS = ("fit", "train", "learn", "training")
_DIMENSION = Role(
    "n_features",
    "n_features num_features dim input_dim input_size n_inputs no_of_inputs n_dim "
    "dimension input_length size d n m",
    "count",
    usual=True,
    supply=lambda slot: len(slot.case["X"][0]),
)


def _separable_vectors() -> Iterator[Vector]:
    for name, catches, X, y in [
        (
            "tie-is-right",
            "A score of exactly 0 is not a mistake, so weights that start at zero stay there.",
            [[2, 1], [-1, -2], [1, 3], [-3, -1]],
            [1, -1, 1, -1],
        ),
        ("bias-fixed", "The bias is never updated.", [[1, 1], [3, 3], [1, 0], [4, 3]], [-1, 1] * 2),
        (
            "last-weight-fixed",
            "The last feature's weight is never updated.",
            [[1, 2], [1, -2], [-2, 1], [-2, -1]],
            [1, -1, 1, -1],
        ),
        (
            "one-epoch",
            "It stops after one pass, while mistakes remain.",
            [[1, 3], [2, 1], [-2, -1], [3, 1], [-1, -3]],
            [1, -1, 1, -1, -1],
        ),
    ]:
        # Separability is all that the answer rests on.
        assert is_easy({"X": X, "y": [int(label > 0) for label in y]}, bias=True), name
        yield Vector(name, catches, {"X": X, "y": y}, [Answer("training_errors", 0)])


def _pocket_vectors() -> Iterator[Vector]:
    yield from _separable_vectors()
    X = [[3, 1], [-2, -1], [1, 2], [-1, -3], [2, 2], [-3, -2], [2, 3], [-2, -2]]
    case = {"X": X, "y": [1, -1, 1, -1, -1, -1, 1, 1], "max_updates": 24}
    catches = "It returns the last weights, not the best so far."
    yield Vector("last-weights", catches, case, [Answer("rises", 0)])


_ANY_WEIGHTS = (
    "No single set of weights is right, since start, rate and order are free. The answer is the "
    "number of training rows that the fitted rule, with a bias, gets wrong. The textbook rules "
    f"need at most {EASY} epochs here."
)


_NO_PERCEPTRON = (
    "hinges calls:exp,tanh,sigmoid,softmax,relu,backward "
    "uses:svm,hinge,pegasos,winnow,kernel*,dual,voted,averag*,avg,hidden,layer*,backprop*,adaline "
    "named:multi*,mlp,structured,margin,plot*,passive,logistic,regress*"
)
_LEARNS = (
    "says:perceptron*,pla,pocket*,epoch*,train,training,lr,learningrate,mistakes,misclass*,predict"
    " is-short|says:perceptron*,pla,pocket*"
    " uses:w,ws,weight*,theta*,coef*,beta|says:perceptron*,neuron*"
)
_POCKET = "named:pocket*|sets:pocket*,best|keeps-best"


PERCEPTRON = Contract(
    "perceptron",
    "A linear rule that separates separable data, whatever its start, rate and order.",
    (Form((_POINTS, SIGNS), (LIMIT, LEARNING_RATE, SEED, _DIMENSION, _QUERIES, *_START)),),
    "weights",
    lambda takes: _probes(),
    _laws(_outlasts_plateaus),
    methods=_METHODS,
    signs=(
        Sign(f"corrects-mistakes iterates {_LEARNS}", f"{_NO_PERCEPTRON} {_POCKET}", "examples"),
        Sign("adjusts iterates named:perceptron*,pla", f"{_NO_PERCEPTRON} {_POCKET}"),
    ),
    suite=Suite(_ANY_WEIGHTS, _separable_vectors),
    fewest_rows=2,
    patience=3.0,
)
POCKET = Contract(
    "pocket",
    "A perceptron that returns the best weights it has seen.",
    (Form((_POINTS, SIGNS, LIMIT, SEED), (LEARNING_RATE, _DIMENSION, _QUERIES, *_START)),),
    "weights",
    lambda takes: _probes(),
    _laws(_never_worse, _improves),
    (KEPT,),
    signs=(
        Sign(f"corrects-mistakes iterates {_LEARNS} {_POCKET}", _NO_PERCEPTRON),
        Sign(f"adjusts iterates branches {_POCKET} says:pocket*", _NO_PERCEPTRON),
    ),
    suite=Suite(
        f"{_ANY_WEIGHTS} Where max_updates is given, the data is inseparable: run it with each "
        "limit from 1 to that, under one seed, and count the rises in its training errors.",
        _pocket_vectors,
    ),
    methods=_METHODS,
    fewest_rows=3,
    patience=3.0,
)
