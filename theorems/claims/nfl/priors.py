"""Averages over priors, before and after the training set is known."""

from fractions import Fraction
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Page, Proof, Source, at_least, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare
from theorems.claims.core.draws import Array, fractions, shares
from theorems.claims.exchangeable import favours_none
from theorems.claims.nfl import averages
from theorems.claims.nfl.averages import H, N, blind, fixed_size, guessing, risk
from theorems.claims.nfl.domains import LEARNERS, Sampling, Trained, learners, samplings, trained
from theorems.claims.nfl.one_training_set import cancellation, error, m, unseen_mass
from theorems.claims.subsets.halves import f, over_subsets
from theorems.expressions.evaluate import evaluate
from theorems.formulas.notation import (
    arrays,
    define,
    delta,
    digit,
    equal,
    for_all,
    integers,
    maximum,
    power,
    step,
    sum_over,
    two_to,
)
from theorems.formulas.probability import t, uniformly, z
from theorems.kernel.normal import normal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Definition, Operand, Term, Variable
from theorems.proving.calculation import Result
from theorems.proving.derived import relation, relation_in
from theorems.proving.lemmas.tactics import inspection

page = Page()

D, R, T, U, a, b, k = integers("D R T U a b k")
(x,), (F,) = arrays("x"), arrays("F", rank=2)

# List k gives each target from 0 to D lots. It is a prior if they add up to D.
lots = define("lots", digit(k - 1, f, D + 1), k, f)
total = define("total", sum_over(lots(k, f), (f, 0, T - 1)), k, T)


def over_lists(term: Operand, targets: Term) -> Term:
    return sum_over(term, (k, 1, power(D + 1, targets)))


_weight, _first = F[total(k, U), total(k, T)], (f, 0, U - 1)
_sizes = [D >= 1, U >= 1, U <= T]


@lemma(
    "over all the lists, the first U of T targets get the same lots",
    given=_sizes,
    then=[
        equal(
            over_lists(_weight * sum_over(lots(k, f) * x[f], _first), T),
            over_lists(_weight * total(k, U), T) * sum_over(x[f], _first) / U,
        )
    ],
)
def same_lots(p: Proof) -> None:
    drawn = uniformly(D + 1)
    letters = {**drawn.letters, "u": define("", z - 1, z), "x": define("", x[t - 1], t)}
    fair = p.use(favours_none, "draw the lots of each target at random", m=U, n=T, **letters)
    chance = normal(drawn.chance(1, T)).term
    p.have(chance > 0, "every list has this chance")
    p.combine(equal(p.left, p.right), "divide by it", (1 / chance, fair))


@lemma(
    "one list gives all D lots to the first target",
    given=[*_sizes, for_all(_weight >= 0, (k, 1, power(D + 1, T)))],
    then=[over_lists(_weight, T) >= F[D, D]],
)
def some_list(p: Proof) -> None:
    drawn, member = uniformly(D + 1), define("", 1 + D * delta(t, 1), t)
    number = drawn.sample_of(member(t), T)
    given: dict[str, Any] = {"M": D + 1, "n": T, "member": member}
    bounds = member(t) >= 1, member(t) <= D + 1
    limits = [p.have(for_all(each, (t, 1, T)), "by cases") for each in bounds]
    inside = [
        p.use(name, "it is a list", *limits, **given)
        for name in ("sample-at-least-one", "sample-in-range")
    ]
    dealt = for_all(equal(lots(number, f), D * delta(f, 0)), (f, 0, T - 1))
    with p.for_each(dealt, "Take a target.") as q:
        read = q.use("draw-of-sample", "it has those lots", *limits, j=f + 1, **given)
        first = q.have(equal(D * delta(f + 1, 1), D * delta(f, 0)), "count from 0")
        q.have(q.goal, "together", read, first)
    totals = [
        p.chain(total(number, size), putting("add up", q.theorem, giving=D)) for size in (U, T)
    ]
    weights = define("", _weight, k)
    one = p.fact("term-below-sum", *inside, f=weights, k=number, m=power(D + 1, T))
    p.chain(
        p.left,
        at_least(weights(number), "keep its term, for none is negative", one),
        putting("it has these totals", *totals),
    )


is_prior = define("is_prior", delta(total(k, two_to(N)), D), k)
prior_risk = define("prior_risk", over_subsets(lots(k, f) / D * risk(f), N), k)
prior_count = define("priors", over_lists(is_prior(k), two_to(N)))()

over_priors = page.claim(
    "nfl.over-priors",
    "Averaging over priors rescues no learner",
    Source(equations=(5,), slides=(9,)),
    """A learner may suit some beliefs about the target, but on average over all possible beliefs it
    does as well as guessing. In the setting of nfl.fixed-size, a prior deals D lots to the 2^N
    targets, and gives each target its share of them as its chance. The digits of k - 1 run through
    all the ways to deal them. Over those priors, equally weighted, the mean of the expected error
    is that of a fair coin. This holds for every D, so on a grid of priors however fine.""",
    given=[N >= 1, D >= 1, blind(H)],
    then=[equal(over_lists(is_prior(k) * prior_risk(k), two_to(N)) / prior_count, guessing)],
    uses=[fixed_size],
)


def _mean_over_lists(
    p: Proof,
    tie: Theorem,
    score: Definition,
    weight: Term,
    proper: Result,
    first: Term,
    every: Term,
) -> None:
    """The mean over priors, from the `tie`: the score's mean over the `first` of `every` targets.

    Say that a list deals a lots to those first targets, and b in all. Each of the a lots then has
    the chance `weight`. The lemma `proper` says that a * weight is 1 if the list counts, else 0.
    """
    stated, lists = relation_in(proper.conclusions[0]), (k, 1, power(D + 1, every))
    totals: dict[Variable, Term] = {a: total(k, first), b: total(k, every)}
    count = over_lists(stated.right.replace(totals), every)
    fair = p.use(same_lots, "by the lemma", F=define("", weight, a, b), x=score, U=first, T=every)
    some = p.use(
        some_list, "there is such a prior", F=define("", stated.right, a, b), U=first, T=every
    )
    some = p.have(count > 0, "so the count is positive", some)
    letters: dict[str, Any] = {each.name: totals[each] for each in stated.free & {a, b}}
    p.chain(
        p.left,
        equals(relation(fair).left / count, "write it in lots"),
        putting("no target is favoured", fair),
        putting("each prior counts once", p.use(proper, "by the lemma", over=[lists], **letters)),
        equals(sum_over(score(f), (f, 0, first - 1)) / first, "cancel the count", some),
        putting("the mean over the targets", tie),
    )


one_lot = lemma(
    "the chances of a prior add up to 1",
    given=[D >= 1],
    then=[equal(delta(a, D) / D * a, delta(a, D))],
).by(inspection)


@over_priors.proof(
    instance={
        "N": 2,
        "D": 2,
        "S": 3,
        "P": shares([2, 1]),
        "w": shares([3, 2, 1]),
        "u": [[0, 1], [1, 0], [0, 0]],
        "H": averages.RANDOM_SET["H"],
    },
    neighbour=equal(prior_risk(D + 1), guessing),
)
def _(p: Proof) -> None:
    tie = p.use(fixed_size.result, "under the uniform prior every learner ties")
    _mean_over_lists(p, tie, risk, delta(a, D) / D, one_lot, two_to(N), two_to(N))


def priors(outcomes: int, count: int) -> Array:
    """Every way to deal so many lots to the outcomes, with a row for each."""
    deals = combinations_with_replacement(range(outcomes), count)
    return fractions([np.bincount(deal, minlength=outcomes).tolist() for deal in deals])


@over_priors.exact
def _() -> Checks:
    """Nearest neighbour after one draw from inputs of probability 1/2, 1/3 and 1/6, under every
    prior on the 8 targets with denominator 1, 2 or 3."""
    domain = averages.THREE_INPUTS
    risks = domain.samples(1).risks(est.NearestNeighbor())
    coin = domain.P @ (1 - domain.P) / 2
    for denominator in (1, 2, 3):
        expected = priors(len(risks), denominator) @ risks / denominator
        yield compare(f"the mean over {len(expected)} priors", expected.mean(), "=", coin)
    yield compare("under the kindest of them", expected.min(), "<", coin)
    counted = evaluate(prior_count, {"N": 2, "D": 2})
    yield compare("the priors that deal 2 lots to 4 targets", counted, "=", len(priors(4, 2)))


@over_priors.tested(learner=learners, sampling=samplings(), denominator=st.integers(1, 2))
def _(learner: str, sampling: Sampling, denominator: int) -> Checks:
    """off_training_set_error has that mean over all priors with a denominator of 1 or 2."""
    risks = sampling.risks(LEARNERS[learner]())
    values = {**sampling.values(), "H": sampling.says(LEARNERS[learner]()), "D": denominator}
    mean = np.mean(priors(len(risks), denominator) @ risks) / denominator
    yield from over_priors.statement.at("the mean error", values, left=mean)


everything = two_to(m) + R
evidence = define("evidence", total(k, two_to(m)), k)
allows = define("allows", delta(total(k, everything), D) * step(evidence(k) - 1), k)
posterior_error = define(
    "posterior_error", over_subsets(lots(k, f) * error(f), m) / maximum(evidence(k), 1), k
)
allowing = define("priors", over_lists(allows(k), everything))()

given_data = page.claim(
    "nfl.over-priors-given-data",
    "Given the training set too, averaging over priors rescues no learner",
    Source(equations=(6,), slides=(9,)),
    """Seeing the training set changes nothing: on average over all the beliefs that allow it, every
    learner still does as well as guessing. Fix a training set, with m, P and h as in
    nfl.cancellation. The first 2^m targets agree with it, and R others do not. Prior k deals D lots
    to them all, as in nfl.over-priors. It allows the training set if a target that agrees has a
    lot, and its posterior is then each such target's share of those lots. Over the priors that
    allow it, the mean of the posterior error is half the unseen probability, for every D.""",
    given=[m >= 1, R >= 0, D >= 1],
    then=[
        equal(over_lists(allows(k) * posterior_error(k), everything) / allowing, unseen_mass / 2)
    ],
    uses=[cancellation],
)

_allowed = delta(b, D) * step(a - 1)
one_posterior_lot = lemma(
    "the chances of a posterior add up to 1", then=[equal(_allowed / maximum(a, 1) * a, _allowed)]
).by(inspection)


@given_data.proof(
    instance={"m": 2, "R": 0, "D": 3, "P": [Fraction(1, 8), Fraction(1, 4)], "h": [1, 0]},
    neighbour=equal(posterior_error(D + 1), unseen_mass / 2),
)
def _(p: Proof) -> None:
    tie = p.use(cancellation.result, "over the targets that agree, every learner ties")
    weight = _allowed / maximum(a, 1)
    _mean_over_lists(p, tie, error, weight, one_posterior_lot, two_to(m), everything)


@given_data.tested(
    learner=learners, data=trained(2), others=st.integers(0, 2), denominator=st.integers(1, 3)
)
def _(learner: str, data: Trained, others: int, denominator: int) -> Checks:
    """off_training_set_error has that mean over all the priors that allow the training set."""
    errors = data.errors(LEARNERS[learner]())
    values = {**data.values(LEARNERS[learner]()), "R": others, "D": denominator}
    agreeing = priors(len(errors) + others, denominator)[:, : len(errors)]
    posteriors = np.array([each @ errors / each.sum() for each in agreeing if each.any()])
    yield from given_data.statement.at("the mean over priors", values, left=posteriors.mean())
