"""What cross-validation estimates: the risk at the size of its training sets."""

from collections.abc import Sequence
from functools import cache
from operator import itemgetter
from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Page, Proof, Source, equals, putting
from theorems.claims.core.checks import Checks, compare
from theorems.claims.core.draws import seeds
from theorems.claims.cv.constant import cross_validated
from theorems.claims.cv.folds import partition
from theorems.claims.populations import SKEWED, Population, Statistic, two_of
from theorems.expressions.evaluate import evaluate
from theorems.formulas.cross_validation import K, k
from theorems.formulas.notation import arrays, define, equal, for_all, integers, mean_over, unequal
from theorems.formulas.probability import m, population, t, w, z

page = Page()

n, i, j = integers("n i j")
(L,) = arrays("L", rank=3)
(size,) = arrays("size", integer=True)
train, test = arrays("train test", rank=2, integer=True)
draw, expected, folds = population.draw, population.draws(n).expected, (k, 1, K)

risk = define("risk", population.draws(m).expected(population.one().expected(L[m, w, z])), m)


def learner_values(statistic: Statistic, source: Population) -> dict[str, Any]:
    """The population, and the squared loss on each member of a statistic of any training set."""

    @cache
    def fit(count: int, number: int) -> Any:
        return statistic(source.sample(number, count))

    def loss(count: int, number: int, member: int) -> Any:
        return (fit(count, number) - source.members[member - 1]) ** 2

    return {**source.letters, "L": loss}


trained = n - size[k]
training, testing = (t, 1, trained), (i, 1, size[k])
fitted = define("fitted", population.sample_of(draw(w, train[k, t]), trained), w, k)
held_out = L[trained, fitted(w, k), draw(w, test[k, i])]
fold_error = define("fold_error", mean_over(held_out, i, size[k]), w, k)

expected_risk = page.claim(
    "cv.expected-risk",
    "A fold's error is unbiased for the risk at the size that was trained on",
    Source(sections=("1.4",)),
    """Cross-validation measures, without bias, how well a learner does when it has somewhat fewer
    rows than you have. Data set w is n independent draws from a population whose member z has
    chance P[z]. The learner is arbitrary: trained on data set w of m rows, it has the loss
    L[m, w, z] on member z. Fold k tests the rows test[k, i], and trains on the n - size[k] other
    rows train[k, t], which make up the data set fitted(w, k). The folds may be unequal or shuffled,
    so long as they are chosen without a look at the data. Then a fold's expected error is the risk
    at its training size. So K equal folds estimate the risk at size n - n/K, not at size n.""",
    given=[
        *population.setting,
        n >= 1,
        K >= 1,
        for_all(size[k] >= 1, folds),
        for_all(size[k] <= n, folds),
        for_all(test[k, i] >= 1, testing, folds),
        for_all(test[k, i] <= n, testing, folds),
        for_all(train[k, t] >= 1, training, folds),
        for_all(train[k, t] <= n, training, folds),
        for_all(unequal(train[k, j], train[k, t]), (j, 1, t - 1), training, folds),
        for_all(unequal(train[k, t], test[k, i]), training, testing, folds),
    ],
    then=[
        for_all(equal(expected(fold_error(w, k)), risk(trained)), folds),
        equal(expected(mean_over(fold_error(w, k), k, K)), mean_over(risk(trained), k, K)),
    ],
    uses=[partition],
)


def fold_values(splits: Sequence[tuple[Any, Any]]) -> dict[str, Any]:
    """Of (train, test) pairs of positions from 0."""
    trains, tests = (
        [[int(row) + 1 for row in rows] for rows in side] for side in zip(*splits, strict=True)
    )
    sizes = [len(rows) for rows in tests]
    return {
        "n": sizes[0] + len(trains[0]),
        "K": len(sizes),
        "size": sizes,
        "train": trains,
        "test": tests,
    }


@expected_risk.proof(
    instance={
        **learner_values(np.mean, SKEWED),
        **fold_values([([1, 3], [0, 2]), ([2, 0], [1, 3])]),
    },
    neighbour=equal(expected(fold_error(w, 1)), risk(n)),
)
def _(p: Proof) -> None:
    with p.for_each(p.goal, "Take any fold k.") as q:
        fresh = q.rule(
            "held-out-draw",
            m=trained,
            i=test[k, i],
            row=define("", train[k, t], t),
            g=define("", L[trained, w, z], w, z),
        )
        q.chain(
            expected(fold_error(w, k)),
            equals(mean_over(expected(held_out), i, size[k]), "swap the sums"),
            putting(
                "the training rows and a test row are independent draws",
                fresh,
                giving=mean_over(risk(trained), i, size[k]),
            ),
            equals(risk(trained), "equal terms"),
        )
    p.chain(
        expected(mean_over(fold_error(w, k), k, K)),
        putting("swap the sums", p.rule("expected-mean", g=fold_error, m=K)),
        putting("as above", q.theorem),
    )


@expected_risk.tested(
    source=two_of(st.integers(-3, 3)),
    statistic=st.sampled_from([np.mean, max, itemgetter(0)]),
    shape=st.sampled_from([(2, 2), (3, 2), (3, 3)]),
    seed=seeds(),
)
def _(source: Population, statistic: Statistic, shape: tuple[int, int], seed: int) -> Checks:
    """On every data set from a population, cross_validate with shuffled folds gives those fold
    errors, and they have those means."""
    rows, count = shape
    splits, space = est.k_fold(rows, count, shuffle=True, rng=seed), source.draws(rows)
    values = {**learner_values(statistic, source), **fold_values(splits)}
    results = [cross_validated(statistic, y, splits) for y in space.samples]
    number = seed % len(results)
    defined = [evaluate(fold_error(number + 1, fold + 1), values) for fold in range(count)]
    yield compare("fold_errors", results[number].fold_errors, "=", defined)
    errors = space.expectation(result.fold_errors for result in results)
    yield from expected_risk.statement.at("the expected fold errors", values, left=errors)
    error = space.expectation(result.error for result in results)
    yield from expected_risk.statement.conclusion_at(
        "the expected error", values, part=1, left=error
    )
