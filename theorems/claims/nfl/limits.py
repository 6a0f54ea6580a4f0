"""Where the theorem stops: at lopsided losses, and at test points that may have been seen."""

from fractions import Fraction
from itertools import product

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import (
    Checks,
    Erratum,
    Page,
    Proof,
    Source,
    at_most,
    compare,
    equals,
    refuted,
)
from theorems.claims.core.draws import exactly
from theorems.claims.nfl.setting import (
    RANDOM_SET,
    Domain,
    Memoriser,
    P,
    domains,
    i,
    inputs,
    s,
    sets,
    shares,
    u,
    unseen,
    w,
)
from theorems.expressions.evaluate import evaluate
from theorems.formulas.notation import (
    arrays,
    define,
    delta,
    equal,
    for_all,
    integers,
    mean_over,
    sum_over,
)
from theorems.kernel import rules

page = Page()

K, T, t, y, a, n = integers("K T t y a n")
L, wrong = arrays("L wrong", rank=2)
(F,) = arrays("F", rank=2, integer=True)
(answer,) = arrays("answer", integer=True)
labels, targets = (y, 1, K), (t, 1, T)

cost = define("cost", sum_over(L[a, y], labels), a)
mean_loss = mean_over(sum_over(P[i] * L[answer[i], F[t, i]], unseen), t, T)
how_often = sum_over(delta(y, F[t, i]), targets)

general_loss = page.claim(
    "nfl.general-loss",
    "All learners tie just when every answer costs the same in total",
    Source(equations=(1, 4), slides=(6,)),
    """There are K labels, and answering a when the truth is y loses L[a, y]. Target t gives unseen
    input i the label F[t, i]. Among the T targets each input has each label equally often; that all
    K^m labelings are such a family is tested. Then a learner's mean loss depends only on the total
    cost of each answer that it gives. So all learners tie if those totals are equal, and otherwise
    two constant learners differ, unless the unseen inputs have probability 0.""",
    given=[
        K >= 1,
        T >= 1,
        for_all(F[t, i] >= 1, unseen, targets),
        for_all(F[t, i] <= K, unseen, targets),
        for_all(equal(how_often, T / K), labels, unseen),
    ],
    then=[equal(mean_loss, sum_over(P[i] * cost(answer[i]), unseen) / K)],
    erratum=Erratum(
        printed="The error in the theorem may be the zero-one loss or a general loss.",
        correction="All learners tie if and only if the loss of an answer, summed over the true "
        "labels, is the same for every answer.",
        remark="The slide is loose: it allows a general loss in passing, and its equations "
        "then use only the zero-one loss, for which they hold.",
    ),
    unproved="""That the K^m labelings are balanced is assumed, and the formula has no 'just
    when'.""",
)


@general_loss.proof(
    instance={
        "m": 2,
        "K": 3,
        "T": 9,
        "P": [Fraction(1, 2), Fraction(1, 4)],
        "F": list(product((1, 2, 3), repeat=2)),
        "L": [[0, 1, 4], [1, 0, 1], [4, 1, 0]],
        "answer": [1, 2],
    },
    neighbour=equal(mean_loss, sum_over(P[i] * cost(1), unseen) / K),
)
def _(p: Proof) -> None:
    total, evenly = sum_over(L[answer[i], F[t, i]], targets), T / K * cost(answer[i])
    with p.for_each(for_all(equal(total, evenly), unseen), "Take one unseen input.") as each:
        frequent = equal(L[answer[i], y] * how_often, L[answer[i], y] * T / K)
        with each.body.for_each(for_all(frequent, labels), "Take one label.") as terms:
            often = terms.body.at(general_loss.statement.hypotheses[-1], i, y)
            terms.body.have(frequent, "it is as frequent as any other", often)
        each.body.chain(
            total,
            equals(sum_over(frequent.left, labels), "sort the targets by their label there"),
            equals(evenly, "add up over the labels", rules.add_up(terms.theorem)),
        )
    p.chain(
        mean_loss,
        equals(sum_over(P[i] * total, unseen) / T, "sum over targets first"),
        equals(sum_over(P[i] * cost(answer[i]), unseen) / K, "by the above", each.theorem),
    )


@general_loss.counterexample
def _() -> Checks:
    """One unseen input, whose label is 0 or 1. A false 1 costs 1 and a false 0 costs 2."""
    domain, loss = Domain([0, 1], shares([1, 1])), np.array([[0, 2], [1, 0]])
    options = {"loss": lambda truth, said: loss[said, truth], "normalize": True}
    always_0, always_1 = (
        sum(domain.error(Memoriser(said), target, [0], **options) for target in domain.targets) / 4
        for said in (0, 1)
    )
    yield refuted(compare("the mean loss of always 0, against always 1", always_0, "=", always_1))


@general_loss.tested(
    domain=st.integers(3, 4).flatmap(domains),
    seen=exactly(2, st.integers(1, 3)),
    losses=exactly(3, exactly(3, st.integers(0, 5))),
)
def _(domain: Domain, seen: list[int], losses: list[list[int]]) -> Checks:
    """Under a drawn loss on three labels, nearest neighbour has that mean off_training_set_error
    over all labelings."""
    learner, table = est.NearestNeighbor(), np.array(losses)
    rests = list(product((1, 2, 3), repeat=len(domain.P) - 2))
    options = {"loss": lambda truth, said: table[said - 1, truth - 1]}
    total = sum(domain.error(learner, [*seen, *rest], [0, 1], **options) for rest in rests)
    answers = domain.predictions(learner, seen, [0, 1])[2:]
    values = {"m": len(answers), "P": domain.P[2:], "answer": answers}
    values |= {"K": 3, "L": losses, "T": len(rests), "F": rests}
    yield from general_loss.statement.at("the mean loss", values, left=total / len(rests))


iid_error = define("iid_error", sum_over(w[s] * P[i] * wrong[s, i], inputs, sets))()
missed = define("missed", sum_over(w[s] * u[s, i], sets), i)
bound = define("bound", sum_over(P[i] * (1 - P[i]) ** n, inputs), n)

iid_bound = page.claim(
    "nfl.iid-bound",
    "On fresh draws, a learner that memorises errs no more often than a draw is unseen",
    Source(slides=(4,)),
    """Fix a target without noise. Training set s has chance w[s], and u[s, i] is 1 if it leaves
    input i unseen, else 0. Trained on it, the learner errs at input i with chance wrong[s, i]. If
    it fits its training set, it can be wrong only at unseen inputs. So its expected error on a
    fresh draw from P is at most the chance that the draw is unseen. After n independent draws that
    chance is bound(n), which never rises with n. The kernel proves the two inequalities. That the
    chance is bound(n) is tested, and so is the count of unseen inputs: N less the distinct training
    inputs, so that a test set with more distinct inputs than that overlaps the training set. The
    error itself can rise with n, as one computed case shows.""",
    given=[
        n >= 0,
        for_all(P[i] >= 0, inputs),
        for_all(P[i] <= 1, inputs),
        for_all(w[s] >= 0, sets),
        for_all(wrong[s, i] <= u[s, i], inputs, sets),
    ],
    then=[iid_error <= sum_over(P[i] * missed(i), inputs), bound(n + 1) <= bound(n)],
    unproved="That a draw is unseen with chance bound(n) is only tested.",
)


@iid_bound.proof(
    instance={**RANDOM_SET, "n": 1, "wrong": [[0, 1, 0], [1, 0, 1]]},
    neighbour=iid_error <= bound(n + 2),
)
def _(p: Proof) -> None:
    spare = w[s] * P[i] * (u[s, i] - wrong[s, i])
    each = p.have(for_all(spare >= 0, inputs, sets), "only an unseen input can be wrong")
    p.chain(
        iid_error,
        at_most(iid_error + sum_over(spare, inputs, sets), "add those terms", each),
        equals(sum_over(P[i] * missed(i), inputs), "sum over training sets first"),
    )
    drop = sum_over(P[i] ** 2 * (1 - P[i]) ** n, inputs)
    p.chain(
        bound(n + 1),
        equals(bound(n) - drop, "take out one factor 1 - P[i]"),
        at_most(bound(n), "no term of that sum is negative"),
    )


@iid_bound.exact
def _() -> Checks:
    """Nearest neighbour on inputs -4, -1, 0, 1, 4, where 0 alone has label 1 and is half as likely
    as each of the others, over every sequence of one or two draws."""
    domain = Domain([-4, -1, 0, 1, 4], shares([2, 2, 1, 2, 2]))
    one, two = (domain.samples(k).risk(est.NearestNeighbor(), [0, 0, 1, 0, 0]) for k in (1, 2))
    yield compare("the error after two draws, against one", two, ">", one)


@iid_bound.tested(
    domain=st.integers(2, 3).flatmap(domains),
    target=exactly(3, st.integers(0, 1)),
    size=st.integers(1, 2),
)
def _(domain: Domain, target: list[int], size: int) -> Checks:
    """Over every sequence of n draws, NearestNeighbor meets the hypotheses, and its whole error is
    its off_training_set_error and obeys the bound."""
    sampling, learner, target = domain.samples(size), est.NearestNeighbor(), target[: len(domain.P)]
    mistakes = [domain.predictions(learner, target, train) != target for train in sampling.sets]
    values = {**sampling.values(), "n": size, "wrong": np.array(mistakes, dtype=int)}
    error, limit = sampling.risk(learner, target), evaluate(bound(n), values)
    yield from iid_bound.statement.at("the expected error", values, left=error)
    yield compare("the error on fresh draws", error, "=", evaluate(iid_error, values))
    unseen_chance = evaluate(sum_over(P[i] * missed(i), inputs), values)
    yield compare("the chance of an unseen draw", unseen_chance, "=", limit)
    uniform, train = Domain(domain.places, shares([1] * len(target))), sampling.sets[-1]
    share = uniform.error(learner, target, train, loss=lambda truth, _: np.ones_like(truth))
    yield compare("the unseen inputs", share * len(target), "=", len(target) - len(set(train)))
