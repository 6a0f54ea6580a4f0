"""Bagging: fit one learner to many resamples, then let the members average or vote.

Member b of B is fitted to its own resample, of n' draws with replacement from the n rows. What can
be proved compares the ensemble with its members. Whether it beats one fit to all the rows depends
on the learner and the data.
"""

from fractions import Fraction
from itertools import product

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Erratum, Page, Proof, Source, at_most, equals
from theorems.claims.core.checks import Checks, compare, hoeffding, refuted
from theorems.claims.core.draws import Array, Table, fractions, seeds, tables
from theorems.formulas.notation import (
    arrays,
    define,
    delta,
    equal,
    for_all,
    integers,
    mean_over,
    reals,
    sum_over,
)
from theorems.kernel.rules import add_up

page = Page()

B, K, b, c, m, i = integers("B K b c m i")
(target,) = reals("y")
(g,) = arrays("g")


def error(predictions: Array, y: Array) -> Fraction:
    return Fraction(int(np.sum(predictions != y)), len(y))


bagged = define("bagged", mean_over(g[b], b, B))()
member_loss = define("member_loss", mean_over((g[b] - target) ** 2, b, B))()
spread = define("spread", mean_over((g[b] - bagged) ** 2, b, B))()

ambiguity = page.claim(
    "bagging.ambiguity",
    "Under squared loss, the average beats its typical member by the members' spread",
    Source(slides=(45,)),
    """The average of several predictions is never worse than those predictions are on average. At
    one input with target y, member b predicts g[b]. The loss of their mean is their mean loss less
    their spread about the mean, so it is never more than their mean loss. The more the members
    differ, the more averaging gains. Nothing follows about one fit to all the rows.""",
    given=[B >= 1],
    then=[
        equal((bagged - target) ** 2, member_loss - spread),
        (bagged - target) ** 2 <= member_loss,
    ],
)


@ambiguity.proof(
    instance={"B": 3, "g": [1, 2, 6], "y": 2},
    neighbour=for_all((bagged - target) ** 2 <= (g[b] - target) ** 2, (b, 1, B)),
)
def _(p: Proof) -> None:
    miss = bagged - target
    centred = p.have(equal(mean_over(g[b] - bagged, b, B), 0), "deviations from a mean cancel")
    split = p.chain(
        member_loss,
        equals(mean_over((g[b] - bagged + miss) ** 2, b, B), "add and subtract the mean"),
        equals(spread + 2 * miss * mean_over(g[b] - bagged, b, B) + miss**2, "expand the square"),
        equals(spread + miss**2, "the cross term is 0", centred),
    )
    p.have(miss**2 <= member_loss, "together", split, p.have(spread >= 0, "a mean of squares"))


@ambiguity.tested(train=tables(3, 5), test=tables(1, 2), members=st.integers(2, 4), seed=seeds())
def _(train: Table, test: Table, members: int, seed: int) -> Checks:
    """Bagging of least squares has that loss, given the fits to its resamples."""
    model = est.Bagging(est.LeastSquares(), n_estimators=members, rng=seed).fit(*train)
    fits = [est.LeastSquares().fit(train.X[at], train.y[at]) for at in model.estimators_samples_]
    guesses = np.transpose([fit.predict(test.X) for fit in fits])
    for row, prediction, y in zip(guesses, model.predict(test.X), test.y, strict=True):
        values = {"B": members, "g": row, "y": y}
        for part in (0, 1):
            yield from ambiguity.statement.at(
                "the ensemble's loss", values, part=part, left=(prediction - y) ** 2
            )


(ballot,), (label, winner) = arrays("g", rank=2, integer=True), arrays("y winner", integer=True)
inputs, members = (i, 1, m), (b, 1, B)
votes = define("votes", sum_over(delta(ballot[b, i], c), members), c, i)
against = define("against", mean_over(1 - delta(ballot[b, i], label[i]), b, B), i)
outvoted = 1 - delta(winner[i], label[i])
commonest = for_all(votes(c, i) <= votes(winner[i], i), (c, 1, K), inputs)

vote = page.claim(
    "bagging.vote",
    "A vote errs at most twice as often as its typical member",
    Source(slides=(43, 44, 45)),
    """A vote can be wrong only where at least half of the voters are, so it cannot be much worse
    than they are on average. Input i of m has the class y[i] of K, and member b says g[b, i]. The
    winner is a class with the most votes, however ties are broken. Its error is at most twice the
    members' mean error. A vote can indeed be worse than its members: that is computed.""",
    given=[
        B >= 1,
        m >= 1,
        for_all(label[i] >= 1, inputs),
        for_all(label[i] <= K, inputs),
        commonest,
    ],
    then=[mean_over(outvoted, i, m) <= 2 * mean_over(against(i), i, m)],
)


@vote.proof(
    instance={
        "B": 3,
        "m": 3,
        "K": 2,
        "g": [[2, 2, 1], [2, 1, 2], [1, 2, 2]],
        "y": [1, 1, 1],
        "winner": [2, 2, 2],
    },
    neighbour=mean_over(outvoted, i, m) <= mean_over(against(i), i, m),
)
def _(p: Proof) -> None:
    goal, wrong = outvoted <= 2 * against(i), 1 - delta(ballot[b, i], label[i])
    mistakes, for_winner = sum_over(wrong, members), delta(ballot[b, i], winner[i])
    with (
        p.for_each(for_all(goal, inputs), "Take one input.") as each,
        each.cases(goal, equal(winner[i], label[i]), "The winner may be right.") as case,
    ):
        q = case.if_so
        q.have(goal, "then the left side is 0", q.have(against(i) >= 0, "no term is negative"))
        q = case.if_not
        one = q.have(for_all(for_winner <= wrong, members), "a vote for it is wrong")
        most = q.at(commonest, i, label[i])
        half = q.chain(
            B,
            equals(votes(label[i], i) + mistakes, "each is right or wrong"),
            at_most(votes(winner[i], i) + mistakes, "the winner has the most votes", most),
            at_most(2 * mistakes, "and all of those are wrong", add_up(one)),
        )
        q.have(goal, "divide by B", q.times(half, 1 / B))
    p.have(p.goal, "average over the inputs", p.times(add_up(each.theorem), 1 / m))


@vote.exact
def _() -> Checks:
    """How often three independent voters are right together, over all 125 ways to draw them.

    A member that is fitted to a single row repeats that row's label.
    """
    X = np.arange(5)[:, None]
    for right, expected in ((3, Fraction(81, 125)), (2, Fraction(44, 125))):
        y = [1] * right + [0] * (5 - right)
        votes = [
            est.Bagging(est.NearestNeighbor(), indices=rows).fit(X, y).predict(X[:1])[0]
            for rows in product(X.tolist(), repeat=3)
        ]
        yield compare(
            f"each right with chance {right}/5", Fraction(int(sum(votes)), 125), "=", expected
        )


@vote.tested(data=tables(3, 6, targets=(0, 2)), members=st.integers(2, 4), seed=seeds())
def _(data: Table, members: int, seed: int) -> Checks:
    """Bagging of 1-NN predicts its members' commonest class, and its error obeys the bound."""
    X, y = data
    model = est.Bagging(est.NearestNeighbor(), n_estimators=members, max_samples=2, rng=seed)
    predictions = model.fit(X, y).predict(X)
    ballots = np.array([member.predict(X) for member in model.estimators_])
    winners = [max(sorted(cast), key=cast.count) for cast in ballots.T.tolist()]
    yield compare("the vote", predictions, "=", winners)
    values = {
        "B": members,
        "m": len(y),
        "K": 3,
        "g": ballots + 1,
        "y": y + 1,
        "winner": predictions + 1,
    }
    yield from vote.statement.at("its error", values, left=error(predictions, y))


unstable = page.claim(
    "bagging.unstable",
    "Bagging an unstable classifier can help, and it can harm",
    Source(slides=(45,)),
    """A vote over resamples smooths out single odd labels, which is good if they are noise and bad
    if they are true. 1-NN is unstable: one changed label changes its prediction there. With
    resamples much smaller than the data, a vote of 1-NN members overrules isolated labels. That
    removes the errors if those labels are noise, as a simulation shows, and it adds errors if they
    are the truth, as an exact example shows.""",
    erratum=Erratum(
        printed="Bagging is said, with reservation, to make unstable classifiers more accurate.",
        correction="It often does, but not always: a vote amplifies what most members do, even "
        "where they are wrong.",
        remark="The slide offers this as experience and says that it has no proof, so it is "
        "merely loose. The witness is extreme: its resamples have one row.",
    ),
)


@unstable.counterexample
def _() -> Checks:
    """1-NN on the inputs 0, 1, 2 with true labels 1, 0, 0, bagged over all resamples of one row."""
    X, y = fractions([[0], [1], [2]]), np.array([1, 0, 0])
    alone = error(est.NearestNeighbor().fit(X, y).predict(X), y)
    ensemble = est.Bagging(est.NearestNeighbor(), indices=[[0], [1], [2]]).fit(X, y)
    together = error(ensemble.predict(X), y)
    yield refuted(compare("the bagged error against the plain one", together, "<=", alone))


@unstable.simulated(false_alarm=1e-6)
def _(rng: np.random.Generator) -> Checks:
    """Two clusters of 10 rows with 4 labels flipped, and 300 members fitted to 5 rows each.

    The chance that a member is right at an input is known. By Hoeffding's bound the members' share
    is close to it at all 20 inputs at once, and so above 1/2.
    """
    members, draws = 300, 5
    x, truth = np.r_[0:10, 100:110], np.repeat([0, 1], 10)
    X, noisy = x[:, None], truth ^ np.isin(x % 10, (2, 7))
    alone = est.NearestNeighbor().fit(X, noisy).predict(X)
    yield compare("the error of 1-NN", error(alone, truth), "=", Fraction(1, 5))
    # The nearest drawn row is the k-th nearest if no draw is nearer, and not all are further.
    decides = -np.diff(np.linspace(1, 0, len(x) + 1) ** draws)
    chance = (noisy[np.argsort(abs(X - x), kind="stable")] == truth[:, None]) @ decides
    margin = hoeffding(members, 1, 1e-6 / len(x))
    yield compare("a member's least chance to be right", min(chance), ">", 0.5, tolerance=margin)
    model = est.Bagging(est.NearestNeighbor(), n_estimators=members, max_samples=draws, rng=rng)
    predictions = model.fit(X, noisy).predict(X)
    share = np.mean([member.predict(X) == truth for member in model.estimators_], axis=0)
    yield compare("the largest miss of that chance", max(abs(share - chance)), "<=", margin)
    yield compare("the bagged error", error(predictions, truth), "=", 0)
