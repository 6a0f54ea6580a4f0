"""Choosing a model by its validation error spends the validation set."""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Checks, Page, Proof, Source, at_most, compare, equals
from theorems.claims.core.draws import Table, fractions, tables
from theorems.claims.cv.constant import Constant
from theorems.claims.moments import COIN, P, Population, W, certain, expected, two_of, w
from theorems.formulas.notation import arrays, equal, for_all, integers

page = Page()

C, c = integers("C c")
(error,) = arrays("error", rank=2)
reported, risk = arrays("reported risk")
outcomes, candidates = (w, 1, W), (c, 1, C)


def guessing(label: Fraction) -> Constant:
    return Constant(lambda _: label)


minimum = page.claim(
    "cv.validation-minimum",
    "The least of several validation errors is optimistic",
    Source(slides=(40,), sections=("1.2",)),
    """C models are fitted apart from the validation set. On validation set w, of chance P[w], model
    c has error[w, c], which is unbiased for its risk. The least of these is reported[w], so it
    exceeds none of them. On average it is at most the risk of every model, even the best, and a
    computed example shows it well below. So the chosen model needs a test set of its own.""",
    given=[
        certain,
        for_all(P[w] >= 0, outcomes),
        for_all(equal(expected(error[w, c]), risk[c]), candidates),
        for_all(reported[w] <= error[w, c], outcomes, candidates),
    ],
    then=[for_all(expected(reported[w]) <= risk[c], candidates)],
)


@minimum.proof(
    instance={
        "W": 3,
        "C": 2,
        "P": [Fraction(1, 2), Fraction(1, 4), Fraction(1, 4)],
        "error": [[0, 1], [1, 0], [1, 1]],
        "reported": [0, 0, 1],
        "risk": [Fraction(1, 2), Fraction(3, 4)],
    },
    neighbour=equal(expected(reported[w]), risk[1]),
)
def _(p: Proof) -> None:
    with p.for_each(minimum.statement.conclusions[0], "Take any model c.") as each:
        each.body.chain(
            expected(reported[w]),
            at_most(expected(error[w, c]), "it is no greater on any validation set"),
            equals(risk[c], "the error of a fixed model is unbiased"),
        )


@minimum.exact
def _() -> Checks:
    """Two models each guess by their own coin, and one row validates them; all 8 outcomes."""
    space, X = COIN.draws(3), fractions([[0], [1]])
    results = [
        est.hold_out([guessing(first), guessing(second)], X, [0, label], validation=[1])
        for first, second, label in space.samples
    ]
    each = space.expectation(result.validation_errors for result in results)
    yield compare("the expected error of each", each, "=", Fraction(1, 2))
    least = space.expectation(result.error for result in results)
    yield compare("the expected least error", least, "=", Fraction(1, 4))


@minimum.tested(
    train=tables(2, 3, targets=(0, 1), bound=3),
    population=two_of(st.tuples(st.integers(-3, 3), st.integers(0, 1))),
)
def _(train: Table, population: Population) -> Checks:
    """Over every validation row from a population, hold_out's errors for a nearest neighbour
    and two fixed guesses are unbiased, and it reports the least."""
    learners: list[Any] = [est.NearestNeighbor(), guessing(Fraction(0)), guessing(Fraction(1))]
    space = population.draws(1)
    X, y = space.samples[:, 0, :1], space.samples[:, 0, 1]
    results = [
        est.hold_out(learners, [*train.X, input_], [*train.y, label], validation=[len(train.y)])
        for input_, label in zip(X, y, strict=True)
    ]
    values: dict[str, Any] = {"W": len(results), "C": len(learners), "P": space.chances}
    values["error"] = [result.validation_errors for result in results]
    values["reported"] = [result.error for result in results]
    values["risk"] = [space.expectation(each.fit(*train).predict(X) != y) for each in learners]
    yield from minimum.statement.at("the expected least error", values)
    yield compare("error", values["reported"], "=", np.min(values["error"], axis=1))
