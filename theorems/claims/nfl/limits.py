"""Where the theorem stops: at lopsided losses, and at test points that may have been seen."""

from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Erratum, Page, Proof, Source, at_most, equals, putting
from theorems.claims.core.checks import Checks, compare, refuted
from theorems.claims.core.draws import exactly, shares
from theorems.claims.nfl.domains import Domain, Memoriser, domains
from theorems.claims.nfl.one_training_set import unseen, unseen_mass
from theorems.claims.populations import number_of
from theorems.expressions.evaluate import evaluate
from theorems.formulas.notation import (
    absolute,
    arrays,
    define,
    equal,
    for_all,
    integers,
    sum_over,
    unequal,
)
from theorems.formulas.probability import M, P, i, m, population, t, uniformly, w, z
from theorems.kernel.propositions import Either, Proposition
from theorems.kernel.terms import Array, Definition, Term
from theorems.proving.derived import relation

page = Page()

K, a, b, k, n, y = integers("K a b k n y")
L, g, h, wrong = arrays("L g h wrong", rank=2)
labeling, labels, answers = uniformly(K), (y, 1, K), (a, 1, K)

cost = define("cost", sum_over(L[a, y], labels), a)
uneven = define("uneven", sum_over(absolute(cost(a) - cost(1)), answers))()


def mean_loss(says: Array) -> Definition:
    """Over all labelings, of the learner that answers a at input i with chance says[i, a]."""
    loss = sum_over(P[i] * says[i, a] * L[a, labeling.draw(w, i)], answers, unseen)
    return define(f"loss_{says.name}", labeling.draws(m).expected(loss))


def by_costs(says: Array) -> Term:
    return sum_over(P[i] * says[i, a] * cost(a), answers, unseen) / K


def answers_once(says: Array) -> Proposition:
    return for_all(equal(sum_over(says[i, a], answers), 1), unseen)


loss_h, loss_g = mean_loss(h)(), mean_loss(g)()
always = define(
    "loss_always", labeling.draws(m).expected(sum_over(P[i] * L[a, labeling.draw(w, i)], unseen)), a
)

general_loss = page.claim(
    "nfl.general-loss",
    "All learners tie just when every answer costs the same in total",
    Source(equations=(1, 4), slides=(6,)),
    """If some mistakes cost more than others, one learner can beat another even when nothing can be
    learnt. There are K labels, and answering a when the truth is y loses L[a, y]. Each of the K^m
    labelings w of the m unseen inputs is equally likely, and gives input i the label draw(w, i).
    Two learners answer a at input i with the chances h[i, a] and g[i, a]. A learner's mean loss
    depends only on the total cost of each answer. So either the costs are uneven, or any two
    learners tie. And either two answers cost the same, or the learners that always give them
    differ.""",
    given=[K >= 1, m >= 1, unseen_mass > 0, answers_once(h), answers_once(g)],
    then=[
        equal(loss_h, by_costs(h)),
        Either(uneven > 0, equal(loss_h, loss_g)),
        for_all(Either(equal(cost(a), cost(b)), unequal(always(a), always(b))), (b, 1, K), answers),
    ],
    erratum=Erratum(
        printed="The error in the theorem may be the zero-one loss or a general loss.",
        correction="All learners tie if and only if the loss of an answer, summed over the true "
        "labels, is the same for every answer.",
        remark="The slide is loose: it allows a general loss in passing, and its equations "
        "then use only the zero-one loss, for which they hold.",
    ),
)


@general_loss.proof(
    instance={
        "m": 2,
        "K": 3,
        "P": [Fraction(1, 2), Fraction(1, 4)],
        "L": [[0, 1, 4], [1, 0, 1], [4, 1, 0]],
        "h": [[1, 0, 0], [0, Fraction(1, 3), Fraction(2, 3)]],
        "g": [[0, 1, 0], [0, 1, 0]],
    },
    neighbour=equal(loss_h, loss_g),
)
def _(p: Proof) -> None:
    _, if_even, if_uneven = p.goals
    share, gap = unseen_mass / K, cost(a) - cost(b)
    at_input = labeling.draws(m).expected(L[a, labeling.draw(w, i)])
    one_label = p.rule("one-draw", n=m, f=define("", L[a, z], z), **labeling.letters)
    losses = [
        p.chain(
            mean_loss(says)(),
            equals(sum_over(P[i] * says[i, a] * at_input, answers, unseen), "swap the sums"),
            putting("each label is equally likely at each input", one_label, giving=by_costs(says)),
        )
        for says in (h, g)
    ]
    with p.cases(if_even, uneven > 0, "If the costs are even, the two learners tie.") as case:
        q = case.if_not
        with q.for_each(for_all(equal(cost(a), cost(1)), answers), "Take an answer.") as even:
            excess = define("", absolute(cost(b) - cost(1)), b)
            small = even.fact("term-below-sum", f=excess, k=a, m=K)
            none = even.have(excess(a) <= 0, "no term exceeds the sum", small, even.at(uneven <= 0))
            bounds = [
                even.fact(name, a=cost(a) - cost(1)) for name in ("abs-above", "abs-above-negation")
            ]
            even.have(even.goal, "so it costs what the first does", none, *bounds)
        for says, loss in zip((h, g), losses, strict=True):
            answered = sum_over(P[i] * sum_over(says[i, a], answers), unseen) * cost(1) / K
            q.chain(
                relation(loss).left,
                putting("as above", loss, even.theorem, giving=answered),
                putting("it gives one answer", q.at(answers_once(says)), giving=share * cost(1)),
            )
        q.have(equal(loss_h, loss_g), "compare", *q.derived[-2:])
    with p.for_each(
        for_all(equal(always(a), share * cost(a)), answers), "Take a constant learner."
    ) as fixed:
        fixed.chain(
            always(a),
            equals(sum_over(P[i] * at_input, unseen), "swap the sums"),
            putting("as above", one_label, giving=share * cost(a)),
        )
    with (
        p.for_each(if_uneven, "Take two answers.") as pair,
        pair.cases(pair.goal, equal(always(a), always(b)), "Their learners may tie.") as case,
    ):
        q = case.if_so
        known = [q.at(fixed.theorem, each) for each in (a, b)]
        zero = q.have(equal(share * gap, 0), "as above", q.at(equal(always(a), always(b))), *known)
        q.combine(equal(cost(a), cost(b)), "the unseen inputs have some chance", (1 / share, zero))


def over_labelings(learner: Any, domain: Domain, seen: list[int], table: Any) -> tuple[Any, Any]:
    """With labels 1, 2, 3 and two inputs seen: the learner's mean loss, and its array h."""
    rests = list(product((1, 2, 3), repeat=len(domain.P) - 2))
    options = {"loss": lambda truth, said: table[said - 1, truth - 1]}
    total = sum(domain.error(learner, [*seen, *rest], [0, 1], **options) for rest in rests)
    given = np.array(domain.predictions(learner, seen, [0, 1])[2:])
    return total / len(rests), np.eye(3, dtype=int)[given - 1]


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


@general_loss.exact
def _() -> Checks:
    """Two unseen inputs and three labels, where the costs of each answer add up to 3. Over all nine
    labelings, nearest neighbour ties with a learner that always answers 3."""
    domain = Domain(range(4), shares([1, 2, 3, 4]))
    table = np.array([[0, 1, 2], [3, 0, 0], [2, 1, 0]])
    nearest, nearest_says = over_labelings(est.NearestNeighbor(), domain, [1, 2], table)
    fixed, fixed_says = over_labelings(Memoriser(3), domain, [1, 2], table)
    values = {"m": 2, "P": domain.P[2:], "K": 3, "L": table, "h": nearest_says, "g": fixed_says}
    yield compare("uneven", evaluate(uneven, values), "=", 0)
    yield from general_loss.statement.at("the two", values, part=1, left=nearest, right=fixed)
    yield compare("always 3", fixed, "=", evaluate(always(3), values))


@general_loss.tested(
    domain=st.integers(3, 4).flatmap(domains),
    seen=exactly(2, st.integers(1, 3)),
    losses=exactly(3, exactly(3, st.integers(0, 5))),
)
def _(domain: Domain, seen: list[int], losses: list[list[int]]) -> Checks:
    """Under a drawn loss on three labels, nearest neighbour has that mean off_training_set_error
    over all labelings."""
    found, says = over_labelings(est.NearestNeighbor(), domain, seen, np.array(losses))
    values = {"m": len(says), "P": domain.P[2:], "K": 3, "L": losses, "h": says, "g": says[:, ::-1]}
    yield from general_loss.statement.both_sides("the mean loss", values, found)


misses, samples, fresh = population.misses, population.draws(n), population.one()
iid_error = define("iid_error", samples.expected(fresh.expected(wrong[w, z])))()
unseen_chance = define("unseen", samples.expected(fresh.expected(misses(w, z, n))))()
bound = define("bound", fresh.expected((1 - P[z]) ** n), n)
at_most_certain = for_all(wrong[w, z] <= 1, fresh.outcomes, samples.outcomes)
memorises = for_all(equal(wrong[w, population.draw(w, t)], 0), (t, 1, n), samples.outcomes)

iid_bound = page.claim(
    "nfl.iid-bound",
    "On fresh draws, a learner that memorises errs no more often than a draw is unseen",
    Source(slides=(4,)),
    """A learner that only remembers its training set still looks good when most test inputs have
    been seen before. Fix a target without noise on M inputs, where input z has chance P[z].
    Training set w is n independent draws. Trained on it, the learner errs at input z with chance
    wrong[w, z], which is 0 at the inputs that were drawn. Then its expected error on a fresh draw
    is at most the chance that the draw is unseen. That chance is bound(n), which never rises with
    n. The error itself can rise with n, as one computed case shows. The count of unseen inputs is
    tested: it is M less the distinct training inputs, so a test set with more distinct inputs than
    that overlaps the training set.""",
    given=[n >= 0, *population.setting, population.nonnegative, at_most_certain, memorises],
    then=[iid_error <= unseen_chance, equal(unseen_chance, bound(n)), bound(n + 1) <= bound(n)],
)


@iid_bound.proof(
    instance={"M": 3, "P": shares([3, 2, 1]), "n": 1, "wrong": [[0, 1, 0], [1, 0, 1], [1, 1, 0]]},
    neighbour=iid_error <= bound(n + 2),
)
def _(p: Proof) -> None:
    pointwise = for_all(wrong[w, z] <= misses(w, z, n), fresh.outcomes, samples.outcomes)
    last = population.draw(w, k + 1)
    with (
        p.for_each(pointwise, "Take a training set and an input.") as each,
        each.induction_on(
            n, (k, 0, n), "It can be wrong only if no draw so far picked it."
        ) as proof,
        proof.step.cases(proof.step.goal, equal(z, last), "The next draw may pick it.") as case,
    ):
        q = case.if_so
        q.chain(
            wrong[w, z],
            putting("then it is memorised", q.at(equal(z, last)), q.at(memorises, w, k + 1)),
            at_most(misses(w, z, k + 1), "no factor is negative"),
        )
    chances = p.fact("chance-nonnegative", over=[samples.outcomes])
    averaged = p.average(each.theorem, chances, population.nonnegative)
    p.have(iid_error <= unseen_chance, "weight these by their chances, and add", averaged)
    p.chain(
        unseen_chance,
        equals(fresh.expected(samples.expected(misses(w, z, n))), "swap the sums"),
        putting("n independent draws each miss z", p.rule("never-drawn", j=z), giving=bound(n)),
    )
    falls = for_all((1 - P[z]) ** (n + 1) <= (1 - P[z]) ** n, fresh.outcomes)
    with p.for_each(falls, "Take an input.") as q:
        share = q.fact("term-below-sum", f=population.share, k=z, m=M)
        small = q.have(P[z] <= 1, "no chance exceeds their sum", share, q.at(fresh.certain))
        q.use("power-falls", "one more such factor", small, a=1 - P[z], k=n, m=n + 1)
    p.have(bound(n + 1) <= bound(n), "weight and add", p.average(q.theorem, population.nonnegative))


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
    mistakes = {
        number_of(train, len(target)): domain.predictions(learner, target, train) != target
        for train in sampling.sets
    }
    values: dict[str, Any] = {"M": len(target), "P": domain.P, "n": size}
    values["wrong"] = [mistakes[number] for number in sorted(mistakes)]
    error = sampling.risk(learner, target)
    yield from iid_bound.statement.at("the expected error", values, left=error)
    yield compare("the error on fresh draws", error, "=", evaluate(iid_error, values))
    uniform, train = Domain(domain.places, shares([1] * len(target))), sampling.sets[-1]
    share = uniform.error(learner, target, train, loss=lambda truth, _: np.ones_like(truth))
    yield compare("the unseen inputs", share * len(target), "=", len(target) - len(set(train)))
