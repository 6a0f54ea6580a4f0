"""The same split for a classifier, where a prediction is right or wrong."""

from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Page, Proof, Source, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare
from theorems.claims.core.draws import Table, seeds, tables
from theorems.expressions.evaluate import evaluate
from theorems.formulas.bias_variance import B, b, i, m
from theorems.formulas.notation import (
    arrays,
    define,
    delta,
    equal,
    for_all,
    integers,
    mean_over,
    step,
    sum_over,
)
from theorems.kernel.terms import Term

page = Page()

(g,) = arrays("g", rank=2, integer=True)
(y,) = arrays("y", integer=True)
rounds, points = (b, 1, B), (i, 1, m)


def differ(first: Term, second: Term) -> Term:
    return 1 - delta(first, second)


main = define("main", 1 - step(B - 2 * sum_over(g[b, i], rounds)), i)
loss = define("loss", mean_over(differ(g[b, i], y[i]), b, B), i)
bias = define("bias", differ(main(i), y[i]), i)
variance = define("variance", mean_over(differ(g[b, i], main(i)), b, B), i)
net_variance = define("net_variance", mean_over((1 - 2 * bias(i)) * variance(i), i, m))()
mean_loss, mean_bias = mean_over(loss(i), i, m), mean_over(bias(i), i, m)

zero_one = page.claim(
    "bias-variance.zero-one",
    "With two classes, variance adds to the error where the main prediction is right, and takes "
    "from it where it is wrong",
    Source(beyond="the decomposition of the zero-one loss"),
    """A classifier that wavers from one training set to the next loses by it where it is usually
    right, and gains where it is usually wrong. At test point i of m the label is y[i], and round b
    of B predicts g[b, i]; each is 0 or 1. The main prediction is the commoner one, or 0 in a tie.
    The bias is 1 if that is wrong, else 0, and the variance is the share of rounds that depart from
    it. The error at a point is then its bias plus its variance if it has no bias, and its bias less
    its variance if it has. So the mean error is the mean bias plus a net variance, which may be
    negative.""",
    given=[
        B >= 1,
        m >= 1,
        *(for_all(bound, points) for bound in (y[i] >= 0, y[i] <= 1)),
        *(for_all(bound, rounds, points) for bound in (g[b, i] >= 0, g[b, i] <= 1)),
    ],
    then=[
        for_all(equal(loss(i), bias(i) + (1 - 2 * bias(i)) * variance(i)), points),
        equal(mean_loss, mean_bias + net_variance),
    ],
)

said, usual, right = integers("said usual right")
by_way_of = differ(usual, right) + (1 - 2 * differ(usual, right)) * differ(said, usual)


@lemma(
    "of two labels, to depart from a wrong one is to be right",
    given=[bound for label in (said, usual, right) for bound in (label >= 0, label <= 1)],
    then=[equal(differ(said, right), by_way_of)],
)
def two_wrongs(p: Proof) -> None:
    with (
        p.cases(p.goal, equal(usual, right), "The usual label is right, or it is not.") as first,
        first.if_not.cases(p.goal, equal(said, usual), "It is said, or it is not.") as second,
        second.if_not.cases(equal(said, right), usual >= 1, "No third label is left."),
    ):
        pass


@zero_one.proof(
    instance={"B": 3, "m": 2, "g": [[1, 0], [1, 1], [0, 0]], "y": [1, 1]},
    neighbour=equal(mean_loss, mean_bias + mean_over(variance(i), i, m)),
)
def _(p: Proof) -> None:
    with p.for_each(p.goal, "Take one point.") as q:
        each = q.rule(two_wrongs, said=g[b, i], usual=main(i), right=y[i])
        q.chain(
            loss(i),
            putting("by the lemma, round by round", each),
            equals(q.right, "the bias is the same in each"),
        )
    p.chain(mean_loss, putting("point by point", q.theorem, giving=mean_bias + net_variance))


@zero_one.tested(
    train=tables(2, 5, targets=(0, 1)),
    test=tables(1, 3, targets=(0, 1)),
    count=st.integers(2, 5),
    seed=seeds(),
)
def _(train: Table, test: Table, count: int, seed: int) -> Checks:
    """bias_variance of 1-NN under the zero-one loss gives each of those terms."""
    result = est.bias_variance(
        est.NearestNeighbor(),
        *train,
        *test,
        loss="zero-one",
        n_resamples=count,
        rng=seed,
        keep_predictions=True,
    )
    values = {"B": count, "m": len(test.y), "g": result.predictions, "y": test.y}
    yield from zero_one.statement.at("loss", values, part=1, left=result.loss)
    yield compare("bias", result.bias, "=", evaluate(mean_bias, values))
    yield compare("variance", result.variance, "=", evaluate(mean_over(variance(i), i, m), values))
    yield compare("net_variance", result.net_variance, "=", evaluate(net_variance, values))
