"""Cross-validation of rows that come in groups, such as several measurements of one patient."""

from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Page, Proof, Source, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare
from theorems.claims.core.draws import chances, seeds, shares
from theorems.claims.grouping import G, g, is_a_group, rows
from theorems.expressions.evaluate import evaluate
from theorems.formulas.notation import (
    arrays,
    define,
    delta,
    equal,
    for_all,
    integers,
    mean_over,
    reals,
    step,
    sum_over,
)
from theorems.formulas.probability import population, w, z
from theorems.formulas.sample import i, j, n

page = Page()

(y,), (r,) = integers("y"), reals("r")
fold, near = arrays("fold near", integer=True)
(distance,) = arrays("distance", rank=2)
others = (j, 1, n)

trains = define("trains", 1 - delta(fold[i], fold[j]), i, j)
mates = define("mates", sum_over(delta(g[i], g[j]) * trains(i, j), others), i)
leaked = define("leaked", mean_over(step(mates(i) - 1), i, n))()
label = define("label", population.draw(w, g[i]), w, i)
error = define("error", mean_over(1 - delta(label(w, near[i]), label(w, i)), i, n), w)
guessing = define("guessing", 1 - sum_over(population.share(z) ** 2, population.one().outcomes))()
labelings = population.draws(G)

tight = for_all(equal(step(r - distance[i, j]), delta(g[i], g[j])), others, rows)
held_out = for_all(equal(trains(i, near[i]), 1), rows)
nearest = for_all(trains(i, j) * (distance[i, j] - distance[i, near[i]]) >= 0, others, rows)
is_a_row = [for_all(near[i] >= 1, rows), for_all(near[i] <= n, rows)]

leak = page.claim(
    "cv.group-leak",
    "On pure noise, nearest neighbour seems right on every row whose group is also in training",
    Source(beyond="cross-validation of grouped rows"),
    """If rows of one group lie on both sides of a split, a learner can score well by recognising
    the group, and learn nothing else. Row i of n is in group g[i] of G, and two rows are within a
    distance r just when they share a group. Each group draws its label at random, class z with
    chance P[z], so on a new group the error is that of guessing. Row i is in fold[i], and is given
    the label of near[i], a nearest row of the other folds. The expected error of cross-validation
    is then that of guessing times 1 - leaked, where leaked is the share of rows that have a mate in
    another fold. If the folds keep each group whole, that share is 0, and the estimate is
    right.""",
    given=[
        n >= 1,
        G >= 1,
        *population.setting,
        *is_a_group,
        tight,
        *is_a_row,
        held_out,
        nearest,
    ],
    then=[equal(labelings.expected(error(w)), (1 - leaked) * guessing)],
)

same_group = delta(g[i], g[near[i]])


@lemma(
    "the nearest training row is a mate, if there is one",
    given=[i >= 1, i <= n, tight, *is_a_row, held_out, nearest],
    then=[equal(same_group, step(mates(i) - 1))],
)
def mate_is_nearest(p: Proof) -> None:
    mate = delta(g[i], g[j]) * trains(i, j)
    own = p.at(tight, i, near[i])
    counted = p.use("term-below-sum", "no term is negative", f=define("", mate, j), m=n, k=near[i])
    with p.cases(p.goal, equal(g[i], g[near[i]]), "The nearest may be a mate.") as case:
        q = case.if_so
        one = q.use("delta-on", "it is a mate", a=g[i], b=g[near[i]])
        whole = q.chain(
            same_group * trains(i, near[i]), putting("and trains", one, q.at(held_out, i))
        )
        some = q.have(mates(i) >= 1, "so there is one", counted, whole)
        q.have(p.goal, "both sides are 1", one, q.use("step-on", "by that", some, a=mates(i) - 1))
        q = case.if_not
        far = distance[i, near[i]] > r
        with q.cases(far, far, "If it is no mate, it is far.") as reach:
            inside = reach.if_not.use("step-on", "were it near", a=r - distance[i, near[i]])
            outside = reach.if_not.use("delta-off", "it is no mate", a=g[i], b=g[near[i]])
            reach.if_not.have(far, "but near rows are mates", own, inside, outside)
        with (
            q.for_each(for_all(equal(mate, 0), others), "Take any row j.") as each,
            each.cases(equal(mate, 0), equal(fold[i], fold[j]), "It may train.") as side,
        ):
            s = side.if_not
            further = s.have(
                distance[i, j] > r, "it is no nearer", s.at(nearest, i, j), reach.theorem
            )
            s.chain(
                delta(g[i], g[j]),
                equals(step(r - distance[i, j]), "mates are near", s.at(tight, i, j)),
                equals(0, "and it is not", further),
            )
        q.chain(p.right, putting("no row counts", each.theorem), equals(same_group, "both are 0"))


@leak.proof(
    instance={
        "n": 4,
        "G": 3,
        "M": 2,
        "P": shares([1, 2]),
        "g": [1, 1, 2, 3],
        "fold": [1, 2, 1, 2],
        "near": [2, 1, 2, 3],
        "r": 1,
        "distance": abs(np.subtract.outer([0, 1, 4, 9], [0, 1, 4, 9])),
    },
    neighbour=equal(labelings.expected(error(w)), guessing),
)
def _(p: Proof) -> None:
    in_a_group = p.at(is_a_group[0], near[i], over=[rows])
    labelled = for_all(g[near[i]] - 1 >= 0, rows, labelings.outcomes)
    p.have(labelled, "each nearest row is in a group, so it has a label", in_a_group)
    wrong = labelings.expected(1 - delta(label(w, near[i]), label(w, i)))
    one_row = equal(wrong, (1 - same_group) * guessing)
    with (
        p.for_each(for_all(one_row, rows), "Take one row.") as each,
        each.cases(one_row, equal(g[near[i]], g[i]), "Its nearest may be a mate.") as case,
    ):
        q = case.if_so
        q.chain(
            wrong,
            putting("they share a label", q.at(equal(g[near[i]], g[i]))),
            equals(one_row.right, "so it is right"),
        )
        q, differ = case.if_not, define("", 1 - delta(y, z), y, z)
        limits = [q.at(each, near[i]) for each in is_a_group]
        pair = q.use("two-draws", "two groups", *limits, n=G, i=g[i], j=g[near[i]], g=differ)
        q.chain(
            wrong,
            putting("their labels are independent", pair),
            equals(one_row.right, "they agree if both are some class z"),
        )
    p.chain(
        labelings.expected(error(w)),
        equals(mean_over(wrong, i, n), "swap the sums"),
        putting("row by row", each.theorem),
        putting("by the lemma", p.use(mate_is_nearest, "for each row", over=[rows])),
        equals((1 - leaked) * guessing, "take out the factor"),
    )


@leak.tested(
    groups=st.lists(st.integers(1, 3), min_size=3, max_size=5),
    share=chances(interior=True),
    whole=st.booleans(),
    seed=seeds(),
)
def _(groups: list[int], share: Fraction, whole: bool, seed: int) -> Checks:
    """cross_validate of NearestNeighbor has that mean error over all labelings, with two folds of
    rows, and has the error of guessing with two folds of groups."""
    names, codes = np.unique(groups, return_inverse=True)
    if len(names) < 2:
        return
    size, count = len(groups), len(names)
    places = 20 * codes + np.arange(size)
    split: dict[str, Any] = {"groups": codes if whole else None, "rng": seed}
    _, (_, second) = est.k_fold(size, 2, shuffle=True, **split)
    folds, apart = np.isin(range(size), second), abs(np.subtract.outer(places, places))
    values = {"n": size, "G": count, "M": 2, "P": [1 - share, share], "g": codes + 1, "r": size}
    values |= {"fold": 1 * folds, "distance": apart}
    values["near"] = 1 + np.where(folds[:, None] == folds, np.inf, apart).argmin(axis=1)
    mean = Fraction(0)
    for labels in map(np.array, product((0, 1), repeat=count)):
        result = est.cross_validate(
            est.NearestNeighbor(), places[:, None], labels[codes], cv=2, **split
        )
        ones = int(labels.sum())
        mistakes = int(np.sum(result.predictions != labels[codes]))
        mean += share**ones * (1 - share) ** (count - ones) * Fraction(mistakes, size)
    yield from leak.statement.at("the mean error", values, left=mean)
    if whole:
        yield compare("the share that folds of groups leak", evaluate(leaked, values), "=", 0)
