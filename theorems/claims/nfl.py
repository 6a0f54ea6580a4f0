"""No Free Lunch: off the training set, and averaged over all targets, every learner ties.

The inputs are finite and a target labels each of them 0 or 1. A learner sees the target only on
its training set. Its off-training-set error is the probability of the unseen inputs that it gets
wrong. Nothing here limits what can be learnt once some targets are likelier than others.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims import subsets
from theorems.claims.core import Checks, Page, Proof, Source, compare, equals
from theorems.claims.core.draws import fractions
from theorems.claims.subsets import f, over_subsets
from theorems.formulas.notation import arrays, bit, define, equal, integers, sum_over, two_to
from theorems.proving.evaluate import evaluate

page = Page()

m, i = integers("m i")
P, h = arrays("P h")
unseen = (i, 1, m)

label = define("label", bit(f, i - 1), f, i)
error = define("error", sum_over(P[i] * (label(f, i) + h[i] - 2 * label(f, i) * h[i]), unseen), f)

LEARNERS: dict[str, Callable[[], Any]] = {
    "nearest neighbour": lambda: est.NearestNeighbor(),
    "stump": lambda: est.DecisionStump(),
}

cancellation = page.claim(
    "nfl.cancellation",
    "Averaged over all targets, every learner gets half of the unseen inputs wrong",
    Source(equations=(4,)),
    """Fix a training set. It leaves m inputs unseen: input i has probability P[i], and the learner
    predicts 1 there with chance h[i]. Number the 2^m labelings of those inputs by f. Whatever h is,
    the mean of the off-training-set error over the labelings is half the unseen probability.""",
    given=[m >= 1],
    then=[equal(over_subsets(error(f), m) / two_to(m), sum_over(P[i], unseen) / 2)],
)


@cancellation.proof(
    instance={
        "m": 3,
        "P": [Fraction(1, 8), Fraction(1, 4), Fraction(1, 8)],
        "h": [1, 0, Fraction(1, 3)],
    },
    neighbour=equal(error(0), sum_over(P[i], unseen) / 2),
)
def _(p: Proof) -> None:
    some = p.use(subsets.some_subset, "there is at least one labeling")
    half = p.use(subsets.half, "each input is labelled 1 by half of the labelings")
    ones = over_subsets(label(f, i), m)
    p.chain(
        over_subsets(error(f), m),
        equals(
            sum_over(P[i] * (ones + two_to(m) * h[i] - 2 * ones * h[i]), unseen),
            "swap the sums: the guess h[i] is the same for every labeling",
            some,
        ),
        equals(
            sum_over(P[i] * (two_to(m) / 2 + two_to(m) * h[i] - two_to(m) * h[i]), unseen),
            "put in that half",
            half,
        ),
        equals(two_to(m) * sum_over(P[i], unseen) / 2, "the guesses cancel"),
    )


@cancellation.tested(
    learner=st.sampled_from(list(LEARNERS)),
    seen=st.lists(st.tuples(st.integers(0, 1), st.integers(1, 4)), min_size=1, max_size=3),
    weights=st.lists(st.integers(1, 4), min_size=1, max_size=3),
    order=st.permutations(range(6)),
)
def _(learner: str, seen: list[tuple[int, int]], weights: list[int], order: list[int]) -> Checks:
    """A real learner, fitted afresh for each labeling, has that mean off_training_set_error."""
    labels, masses = zip(*seen, strict=True)
    mass = fractions([*masses, *weights]) / (sum(masses) + sum(weights))
    X, train = fractions(order[: len(mass)])[:, None], np.arange(len(seen))
    guesses = LEARNERS[learner]().fit(X[train], list(labels)).predict(X[len(seen) :])
    values: dict[str, Any] = {"m": len(weights), "P": mass[len(seen) :], "h": guesses}
    errors = []
    for number in range(2 ** len(weights)):
        y = [*labels, *(number >> k & 1 for k in range(len(weights)))]
        errors.append(
            est.off_training_set_error(
                LEARNERS[learner](), X, y, train, weights=mass, normalize=False
            )
        )
        yield compare(f"the error on target {y}", errors[-1], "=", evaluate(error(number), values))
    yield from cancellation.statement.at("the mean error", values, left=sum(errors) / len(errors))
