"""Bagging: the prediction is worked out again from the rows that each member was fitted on."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theorems.contracts.model import (
    OMIT,
    Answer,
    Case,
    Comparison,
    Contract,
    Expected,
    Form,
    Inapplicable,
    Right,
    Role,
    Suite,
    Trial,
    Vector,
    law,
)
from theorems.contracts.shared import values, vectors
from theorems.contracts.shared.learners import (
    labels_law,
    noisy_labels,
    partial_fits,
    predict,
    predicted_classes,
)
from theorems.contracts.shared.resamples import fitted_resamples, resampling_laws
from theorems.contracts.shared.roles import (
    FEATURES,
    LABELS,
    LEARNER,
    N_RESAMPLES,
    QUERIES,
    SAMPLE_SIZE,
    SEED,
)
from theorems.contracts.shared.shrinks import fewer
from theorems.contracts.signs import Sign

COMBINING = {"vote": "the members' majority, with any rule for ties", "mean": "their mean"}
SIZE = {"full-size": "a resample has n rows", "smaller": "it has fewer"}
# With so many members, each row is out of some bag but for a chance of 1e-8.
_MANY = 50
N_MEMBERS = Role(
    "n_members",
    f"n_members n_estimators n_models n_bags n_learners n_trees members {N_RESAMPLES.spellings} T",
    "count",
    stems=f"members estimators models bags learners trees classifiers {N_RESAMPLES.stems}",
    accepts=N_RESAMPLES.accepts,
    optional=True,
    shrinks=(fewer("n_members", 2),),
)
_OUT_OF_BAG = Role(
    "oob_score",
    "oob_score oob compute_oob",
    "flag",
    supply=lambda slot: "parity" in slot.case["learner"] or OMIT,
)


def _case(rng: Random, n: int, members: int, learner: str = "nearest") -> Case:
    return {
        "learner": learner,
        "y": noisy_labels(rng, n),
        "X_test": [row + 0.25 for row in range(n + 1)],
        "n_members": members,
        "seed": values.draw_seed(rng),
    }


def probes(takes: Callable[[str], bool]) -> list[Case]:
    return [_case(Random(n), n, 7) for n in (20, 23)]


def _sized(*sizes: tuple[int, int]) -> Callable[[Random, Trial], list[Case]]:
    return lambda rng, trial: [_case(rng, n, members) for n, members in sizes]


def _cases(rng: Random, trial: Trial) -> Iterator[Case]:
    for n, members in (20, 3), (21, 5), (22, 4), (23, 9), (24, 15), (30, 7):
        for learner in "nearest", "contrary", "majority":
            yield _case(rng, n, members, learner)


@law("prediction", _cases, "bagging.vote")
def _prediction(trial: Trial, case: Case) -> Iterator[Comparison]:
    """The prediction is the vote or the mean of all members."""
    run = trial.run(case)
    got = np.array(run["predictions"])
    fits = partial_fits(run)
    if not fits or len(fits) != case.get("n_members", len(fits)):
        raise Inapplicable("its members could not be told from its other fits")
    # An ensemble may recode the labels for its members, so predictions are put on its own scale.
    low, high = run["classes"]
    ballots = np.array([predict(case["learner"], fit, case["X_test"]) > 0 for fit in fits])
    share = ballots.mean(axis=0)

    def labelled(classes: NDArray[Any]) -> list[float]:
        return list(low + (high - low) * classes.astype(float))

    vote = np.where(share == 0.5, got, labelled(share > 0.5))
    mistakes = [
        ("Only the last member decides. Are all members one object?", labelled(ballots[-1])),
        ("Only the first member decides.", labelled(ballots[0])),
        ("Class 1 needs every vote: the mean is truncated.", labelled(share == 1)),
        ("One vote for class 1 is enough.", labelled(share > 0)),
        ("The minority wins.", np.where(share == 0.5, got, labelled(share < 0.5)).tolist()),
        ("The predictions are added, not averaged.", [len(fits) * x for x in labelled(share)]),
    ]
    rights = [Right(vote.tolist(), ("vote",)), Right(labelled(share), ("mean",))]
    yield Comparison("predictions", got.tolist(), Expected(rights, mistakes=mistakes))


def _parity_cases(members: int) -> Callable[[Random, Trial], list[Case]]:
    def draw(rng: Random, trial: Trial) -> list[Case]:
        if not trial.takes("n_members"):
            raise Inapplicable("it takes no number of members")
        labels = [row % 2 for row in range(24)]
        return [{**_case(rng, len(labels), members, "parity"), "y": labels}]

    return draw


def _out_of_bag_score(trial: Trial, case: Case) -> Any:
    run = trial.run(case)
    if run.refused:
        raise Inapplicable("it declines so few members")
    run.require_answer()
    if "out_of_bag_score" not in run.answer:
        raise Inapplicable("the predictor has no oob_score_")
    return run["out_of_bag_score"]


@law("out-of-bag-score", _parity_cases(2), "bootstrap.inclusion", "robustness", shrinks=False)
def _counts_rows_left_out(trial: Trial, case: Case) -> Iterator[Comparison]:
    """An oob_score_ counts only the rows that some member left out.

    A learner that is always right has the perfect score, be that an accuracy or a loss.
    """
    got = _out_of_bag_score(trial, case)
    perfect = _out_of_bag_score(trial, {**case, "n_members": _MANY})
    hint = "Rows that no member left out have no prediction, yet count in oob_score_. Drop them."
    yield Comparison("oob_score_", got, Expected([Right(perfect)]), hint=hint)


@law("out-of-bag-rows", _parity_cases(_MANY), "bootstrap.inclusion", "structure", shrinks=False)
def _asks_members_without_the_row(trial: Trial, case: Case) -> Iterator[Comparison]:
    """An oob_score_ asks, of each row, only the members that were not fitted on it.

    Out of bag, this learner cannot be told from one that is always right.
    """
    perfect = _out_of_bag_score(trial, case)
    got = _out_of_bag_score(trial, {**case, "learner": "parity if unseen"})
    hint = (
        "Members vote on rows that they were fitted on. Take the out-of-bag rows from the very "
        "draw that was fitted."
    )
    what = "oob_score_ of a learner that is wrong only on its training rows"
    yield Comparison(what, got, Expected([Right(perfect)]), hint=hint)


def _vectors() -> Iterator[Vector]:
    y = [0, 1, 1, 0, 1, 0, 0, 1]
    points = [row + 0.25 for row in range(len(y))]
    for name, catches, members in [
        ("last-member", "All members are one object, so the last fit decides.", 5),
        ("truncated-mean", "The mean is cut to an integer, so class 1 needs every vote.", 7),
    ]:
        indices = vectors.resamples(len(y), members, seed=members)
        case = {**vectors.labelled(y), "indices": indices, "X_test": [[point] for point in points]}
        ballots = sum(predicted_classes({"learner": "nearest", "y": y}, r, points) for r in indices)
        shares = [Fraction(int(count), members) for count in ballots]  # type: ignore[union-attr]
        found = [
            Answer("predictions", [round(share) for share in shares], ("vote",)),
            Answer("predictions", shares, ("mean",), scale=1.0),
        ]
        yield Vector(name, catches, case, found)


_SUITE = Suite(
    f"Member b is fitted on the rows indices[b]. {vectors.LEARNER_NOTE} Predictions are at X_test.",
    _vectors,
)


_SIGNS = (
    Sign(
        "draws fits repeats says:bag*,ensemble*,members|offers:predict* resamples|named:bag*",
        "blends reweights squares-bias bounds named:plot*,boost*,ada*,ransac",
    ),
)


_few = _sized((30, 7), (34, 12))

CONTRACT = Contract(
    "bagging",
    "An ensemble whose members are fitted on resamples, and which predicts their vote or mean.",
    (Form((LEARNER, FEATURES, LABELS, N_MEMBERS, SEED), (QUERIES, SAMPLE_SIZE, _OUT_OF_BAG)),),
    "predictor",
    probes,
    (
        labels_law(_few, "a member"),
        *resampling_laws(
            fitted_resamples,
            _few,
            _sized((14, 300)),
            count="n_members",
            smaller_allowed=True,
        ),
        _prediction,
        _asks_members_without_the_row,
        _counts_rows_left_out,
        values.input_unchanged(_few),
        values.same_seed(_few),
    ),
    (COMBINING, SIZE),
    signs=_SIGNS,
    suite=_SUITE,
    methods=("fit", "train"),
)
