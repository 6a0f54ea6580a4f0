"""Choosing a model by its validation error spends the validation set."""

import math
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Page, Proof, Source, at_most, putting
from theorems.claims.core.checks import Checks, compare
from theorems.claims.core.draws import Table, fractions, seeds, shares, tables
from theorems.claims.cv.constant import Constant
from theorems.claims.populations import COIN, Population, two_of
from theorems.formulas.notation import arrays, define, equal, for_all, integers, mean_over
from theorems.formulas.probability import i, population, w, z

page = Page()

C, c, n = integers("C c n")
(loss,) = arrays("loss", rank=2)
(reported,) = arrays("reported")
validation_sets, candidates = population.draws(n), (c, 1, C)
expected = validation_sets.expected
error = define("error", mean_over(loss[c, population.draw(w, i)], i, n), w, c)
risk = define("risk", population.one().expected(loss[c, z]), c)
least = for_all(reported[w] <= error(w, c), validation_sets.outcomes, candidates)


def predicting(label: Fraction) -> Constant:
    return Constant(lambda _: label)


minimum = page.claim(
    "cv.validation-minimum",
    "The least of several validation errors is optimistic",
    Source(slides=(40,), sections=("1.2",)),
    """The model that wins on a validation set tends to look better there than it really is, so it
    needs a test set of its own. C models are fitted apart from the validation set, and model c has
    loss[c, z] on member z of the population. Validation set w is n independent draws, on which
    model c has error(w, c). That is unbiased for its risk. The least of these errors is
    reported[w], so it exceeds none of them. On average it is at most the risk of every model, even
    the best, and a computed example shows it well below. Early stopping is such a choice, among the
    epochs of one learner.""",
    given=[n >= 1, *population.setting, population.nonnegative, least],
    then=[
        for_all(expected(reported[w]) <= risk(c), candidates),
        for_all(equal(expected(error(w, c)), risk(c)), candidates),
    ],
)


@minimum.proof(
    instance={
        "n": 1,
        "M": 3,
        "C": 2,
        "P": shares([2, 1, 1]),
        "loss": [[0, 1, 1], [1, 0, 1]],
        "reported": [0, 0, 1],
    },
    neighbour=equal(expected(reported[w]), risk(1)),
)
def _(p: Proof) -> None:
    optimistic, unbiased = p.goals
    with p.for_each(unbiased, "Take any model c.") as fixed:
        mean = fixed.rule("mean-of-draws", f=define("", loss[c, z], z), a=risk(c))
        fixed.chain(expected(error(w, c)), putting("a mean of n independent losses", mean))
    chances = p.fact("chance-nonnegative", over=[validation_sets.outcomes])
    with p.for_each(optimistic, "Again take any model c.") as q:
        lower = q.average(q.at(least, c), chances)
        q.chain(
            expected(reported[w]),
            at_most(expected(error(w, c)), "it is no greater on any validation set", lower),
            putting("as above", q.at(fixed.theorem, c)),
        )


@minimum.exact
def _() -> Checks:
    """Two models each guess by their own coin, and one row validates them; all 8 outcomes."""
    space, X = COIN.draws(3), fractions([[0], [1]])
    results = [
        est.hold_out([predicting(first), predicting(second)], X, [0, label], validation=[1])
        for first, second, label in space.samples
    ]
    each = space.expectation(result.validation_errors for result in results)
    yield compare("the expected error of each", each, "=", Fraction(1, 2))
    lowest = space.expectation(result.error for result in results)
    yield compare("the expected least error", lowest, "=", Fraction(1, 4))


@minimum.tested(
    train=tables(2, 3, targets=(0, 1), bound=3),
    source=two_of(st.tuples(st.integers(-3, 3), st.integers(0, 1))),
)
def _(train: Table, source: Population) -> Checks:
    """Over every validation row from a population, hold_out's errors for a nearest neighbour
    and two fixed guesses are unbiased, and it reports the least."""
    learners: list[Any] = [est.NearestNeighbor(), predicting(Fraction(0)), predicting(Fraction(1))]
    space = source.draws(1)
    X, y = space.samples[:, 0, :1], space.samples[:, 0, 1]
    results = [
        est.hold_out(learners, [*train.X, input_], [*train.y, label], validation=[len(train.y)])
        for input_, label in zip(X, y, strict=True)
    ]
    values: dict[str, Any] = {"n": 1, "M": len(results), "C": len(learners), "P": space.chances}
    values["loss"] = [each.fit(*train).predict(X) != y for each in learners]
    values["reported"] = [result.error for result in results]
    errors = [result.validation_errors for result in results]
    yield from minimum.statement.at("the expected least error", values)
    found = space.expectation(errors)
    yield from minimum.statement.conclusion_at("the expected errors", values, part=1, left=found)
    yield compare("validation_errors", errors, "=", np.transpose(values["loss"]))
    yield compare("error", values["reported"], "=", np.min(errors, axis=1))


@minimum.tested(
    table=tables(5, 8, targets=(0, 1), bound=3),
    validation=st.sampled_from([1, 2, Fraction(1, 10), Fraction(2, 5), None]),
    shuffle=st.booleans(),
    seed=seeds(),
)
def _(table: Table, validation: Any, shuffle: bool, seed: int) -> Checks:
    """early_stopping of a perceptron makes the choice that hold_out makes among fits of 1, 2 and 3
    epochs. Both set apart the count or share of rows that is asked for, by default a quarter."""
    X, y, size = table.X.astype(int), table.y.astype(int), len(table.y)
    if len(set(y)) < 2:
        return
    options: dict[str, Any] = {"rng": seed} if shuffle else {"shuffle": False}
    options |= {"validation": validation} if validation else {}
    learner = partial(est.Perceptron, schedule=lambda t: t, shuffle=True, rng=seed)
    stopped = est.early_stopping(learner(), X, y, max_epochs=3, **options)
    fits = [learner(max_epochs=epochs, classes=[0, 1]) for epochs in (1, 2, 3)]
    chosen = est.hold_out(fits, X, y, **options)

    count = validation if isinstance(validation, int) else math.ceil((validation or 0.25) * size)
    order = np.random.default_rng(seed).permutation(size) if shuffle else np.arange(size)
    train, held = np.sort(order[:-count]), np.sort(order[-count:])
    wrong = np.array([fit.fit(X[train], y[train]).predict(X) != y for fit in fits])
    errors = wrong[:, held].mean(axis=1)
    best = fits[errors.argmin()]
    for result in stopped, chosen:
        yield compare("validation_rows", result.validation_rows, "=", held)
        yield compare("training_rows", result.training_rows, "=", train)
        yield compare("validation_errors", result.validation_errors, "=", errors)
        yield compare("training_errors", result.training_errors, "=", wrong[:, train].mean(axis=1))
        scores = result.model.decision_function(X)
        yield compare("the chosen model's scores", scores, "=", best.decision_function(X))
