"""Data that no plane separates, the pocket that copes with it, and the order of the rows."""

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Page, Proof, Source
from theorems.claims.core.checks import Checks, compare
from theorems.claims.core.draws import Array, Table, fractions, seeds
from theorems.claims.perceptron import examples
from theorems.claims.perceptron.examples import CLASSES, XOR, final, signed, trained
from theorems.claims.perceptron.setting import N, coordinates, dot, mistakes, samples, v, wrong, z
from theorems.formulas.notation import arrays, define, equal, for_all, integers, sum_over
from theorems.kernel.rules import add_up

page = Page()

i, j, k = integers("i j k")
(share,) = arrays("share")


def count_mistakes(vectors: Array, path: Array) -> Array:
    """For each weight vector of the path."""
    return np.asarray((path @ vectors.T <= 0).sum(axis=-1))


inseparable = page.claim(
    "perceptron.inseparable",
    "If some signed samples cancel, all weights make a mistake, and training never ends",
    Source(sections=("2",)),
    """If the two classes overlap, no plane gets every row right, and the perceptron never stops.
    Suppose that the signed samples add up to 0 in some shares, as they do where the convex hulls of
    the classes meet. No share is negative, and a positive one comes first. Then any weights v get a
    sample wrong. On XOR the batch update is 0 while all four rows are wrong, so weights that stand
    still are no sign of success: that is computed.""",
    given=[
        N >= 1,
        share[1] > 0,
        for_all(share[i] >= 0, samples),
        for_all(equal(sum_over(share[i] * z[i, j], samples), 0), coordinates),
    ],
    then=[mistakes >= 1],
)


@inseparable.proof(
    instance={"N": 4, "D": 3, "z": signed(*XOR)["z"], "share": [1] * 4, "v": [2, 2, -1]},
    neighbour=mistakes >= 2,
)
def _(p: Proof) -> None:
    score = define("score", dot(v[j], z[i, j]), i)
    blend = define("", share[i] * score(i), i)
    cancelled = v[j] * sum_over(share[i] * z[i, j], samples)
    each = p.have(for_all(equal(cancelled, 0), coordinates), "the samples cancel")
    zero = p.have(equal(sum_over(blend(i), samples), 0), "so do their scores", add_up(each))
    with p.cases(mistakes >= 1, mistakes < 1, "Could there be no mistake?") as none:
        q = none.if_so
        with q.for_each(for_all(score(k) > 0, (k, 1, N)), "Then every score is positive.") as right:
            few = right.use("term-below-sum", "one term of the count", f=wrong, m=N)
            with right.cases(score(k) > 0, score(k) > 0, "Or it would count 1.") as signs:
                counted = signs.if_not.have(equal(wrong(k), 1), "by the case")
                signs.if_not.have(score(k) > 0, "which is absurd", counted, few)
        terms = q.have(for_all(blend(i) >= 0, samples), "so no term is negative", right.theorem)
        first = q.have(blend(1) > 0, "and the first is positive", q.at(right.theorem, 1))
        bound = q.use("term-below-sum", "so is their sum", terms, f=blend, k=1, m=N)
        q.have(mistakes >= 1, "which is absurd, for the sum is 0", first, bound, zero)


@inseparable.exact
def _() -> Checks:
    """BatchPerceptron on XOR from 0, for 5 updates."""
    model = trained(est.BatchPerceptron(max_epochs=5), *XOR)
    yield compare("every weight on the way", abs(model.weight_path_).max(), "=", 0)
    yield compare("the mistakes", [len(rows) for rows in model.update_rows_], "=", [4] * 5)
    yield compare("converged_", model.converged_, "=", False)


@inseparable.tested(data=examples.labelled(2, 3), start=st.none() | examples.weights())
def _(data: Table, start: Array | None) -> Checks:
    """With one class at the centre of the other, neither perceptron claims to be done."""
    size = len(data.y)
    X, y = np.vstack([[data.X.sum(axis=0) / size] * size, data.X]), np.repeat([-1, 1], size)
    values = {**signed(X, y), "share": [1] * len(y)}
    for learner in (est.Perceptron, est.BatchPerceptron):
        model = trained(learner(max_epochs=2), X, y, start)
        made = sum(y * model.decision_function(X) <= 0)
        yield from inseparable.statement.at("its mistakes", values, left=made)
        yield compare("converged_", model.converged_, "=", False)


pocket = page.claim(
    "perceptron.pocket",
    "The pocket holds the best weights met so far, which need not be the best there are",
    Source(sections=("2",)),
    """Remembering the best weights so far gives a usable answer when the classes overlap, but not
    always the best one. The pocket algorithm runs the online perceptron and keeps the first weights
    with the fewest mistakes, so its count of mistakes never rises: that is tested. In a fixed order
    it can cycle without meeting the best weights. On XOR it keeps 2 mistakes for ever, where 1 is
    possible: that is computed.""",
)


@pocket.exact
def _() -> Checks:
    """XOR from 0, in the order 00, 01, 10, 11, until an epoch ends where an earlier one did."""
    ends = [final(trained(est.Perceptron(max_epochs=epochs), *XOR)) for epochs in (1, 2)]
    yield compare("the second epoch ends like the first", ends[1], "=", ends[0])
    model = est.Pocket(max_updates=8, shuffle=False).fit(*XOR)
    yield compare("the fewest mistakes in those two", model.n_errors_, "=", 2)
    best = count_mistakes(signed(*XOR)["z"], np.array([2, 2, -1]))
    yield compare("the mistakes of (2, 2, -1)", best, "=", 1)
    drawn = est.Pocket(max_updates=100, rng=0).fit(*(each.astype(int) for each in XOR))
    yield compare("the fewest with the rows drawn at random, from seed 0", drawn.n_errors_, "=", 1)


@pocket.tested(data=examples.labelled(3, 6), limit=st.integers(1, 10), seed=seeds())
def _(data: Table, limit: int, seed: int) -> Checks:
    """Pocket's stored count is the running least along its path, and its weights attain it."""
    model = est.Pocket(max_updates=limit, rng=seed, classes=CLASSES).fit(*data)
    path = model.weight_path_
    counts = count_mistakes(signed(*data)["z"], path)
    yield compare("the stored counts", model.n_errors_path_, "=", np.minimum.accumulate(counts))
    yield compare("the kept weights", final(model), "=", path[counts.argmin()])
    yield compare("n_errors_", model.n_errors_, "=", min(counts))
    yield compare("converged_", model.converged_, "=", min(counts) == 0)
    yield compare("it stops only when done", model.converged_ or len(path) == limit + 1, "=", True)


order = page.claim(
    "perceptron.order",
    "The online perceptron depends on the order of the rows, and the batch one does not",
    Source(sections=("2",)),
    """Learning one row at a time gives an answer that depends on which row comes first. An example
    shows two orders that lead the online perceptron to different weights. That every order ends in
    a separating plane, and that the batch perceptron takes the same path in every order, is
    tested.""",
)


@order.exact
def _() -> Checks:
    """The signed samples (1, 1) and (2, 1), from 0: the online rule keeps whichever is first."""
    for rows in ([[1], [2]], [[2], [1]]):
        online = est.Perceptron(classes=CLASSES).fit(fractions(rows), [1, 1])
        yield compare(f"online, with x = {rows[0][0]} first", final(online), "=", [*rows[0], 1])
        batch = est.BatchPerceptron(classes=CLASSES).fit(fractions(rows), [1, 1])
        yield compare("batch", final(batch), "=", [3, 2])


@order.tested(data=examples.separable(), seed=seeds())
def _(data: examples.Separable, seed: int) -> Checks:
    """With the rows shuffled, BatchPerceptron keeps its path, and Perceptron still separates."""
    shuffled = np.random.default_rng(seed).permutation(len(data.y))
    X, y = data.X[shuffled], data.y[shuffled]
    before, after = (
        trained(est.BatchPerceptron(max_epochs=4, classes=CLASSES), *rows).weight_path_
        for rows in ((data.X, data.y), (X, y))
    )
    yield compare("the batch path", after, "=", before)
    online = trained(est.Perceptron(classes=CLASSES), X, y)
    yield compare("w.z for every sample", signed(X, y)["z"] @ final(online), ">", 0)
