"""Whether a score could be luck: compare it with the scores of shuffled data."""

from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Page, Proof, Source, at_most, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare
from theorems.claims.core.draws import Array, chances, samples, seeds
from theorems.claims.exchangeable import one_and_the_others
from theorems.claims.populations import number_of
from theorems.expressions.evaluate import evaluate
from theorems.formulas.notation import (
    arrays,
    define,
    equal,
    for_all,
    integers,
    mean_over,
    minimum,
    reals,
    step,
    sum_over,
)
from theorems.formulas.probability import t, uniformly, w, z
from theorems.kernel import rules
from theorems.kernel.propositions import Proposition
from theorems.kernel.rules import Theorem, add_up
from theorems.kernel.terms import Definition, Operand, Term

page = Page()

N, B, i, j, k = integers("N B i j k")
alpha, sign, a, b = reals("alpha sign a b")
(T,) = arrays("T")
shuffles = uniformly(N)
draw, sampled = shuffles.draw, shuffles.draws(B)

p_exact = define("p_exact", mean_over(step(sign * (T[j] - T[z])), j, N), z, sign)
reaching = sum_over(step(sign * (T[draw(w, t)] - T[z])), (t, 1, B))
p_sampled = define("p_sampled", (1 + reaching) / (B + 1), w, z, sign)
rejects = define("rejects", step(alpha - a), a)
two_sided = define("two_sided", 2 * minimum(a, b), a, b)


def over_arrangements(term: Term) -> Term:
    return mean_over(term, z, N)


def by_sampling(term: Term) -> Term:
    return sampled.expected(over_arrangements(term))


permutation_test = page.claim(
    "cv.permutation-test",
    "A permutation p-value is at most alpha with a chance of at most alpha",
    Source(beyond="the validity of permutation tests"),
    """If there is no real effect, a permutation test raises a false alarm no more often than the
    level that was chosen, whatever the statistic and however small the sample. With no effect, the
    observed arrangement z of the rows is equally likely to be any of N, and arrangement j has the
    statistic T[j]. The exact p-value is the share of them that reach T[z], ties included: from
    above if sign is 1, and from below if it is -1. The sampled p-value looks at B arrangements,
    drawn with replacement, and adds 1 to both counts for the observed one. Each is valid, and so is
    twice the smaller of its two sides.""",
    given=[N >= 1, B >= 0, alpha >= 0],
    then=[
        over_arrangements(rejects(p_exact(z, sign))) <= alpha,
        by_sampling(rejects(p_sampled(w, z, sign))) <= alpha,
        over_arrangements(rejects(two_sided(p_exact(z, 1), p_exact(z, -1)))) <= alpha,
        by_sampling(rejects(two_sided(p_sampled(w, z, 1), p_sampled(w, z, -1)))) <= alpha,
    ],
)

everyone = (k, 1, N)
(spare,) = arrays("spare")
chosen = define("chosen", step(spare[k]), k)
# The chosen entries among the first t, and of the later ones those that reach T[k].
tally = define(
    "tally", sum_over(chosen(j), (j, 1, t)) + sum_over(step(T[j] - T[k]), (j, t + 1, N)), t, k
)


def _bounded(count: Operand) -> Proposition:
    return for_all(chosen(k) * (a - tally(count, k)) >= 0, everyone)


@lemma(
    "if at most a entries reach any chosen one, then at most a are chosen",
    given=[N >= 1, a >= 0, _bounded(0)],
    then=[sum_over(chosen(k), everyone) <= a],
)
def few_are_chosen(p: Proof) -> None:
    def next_tally(q: Proof, entry: Term) -> Theorem:
        later = sum_over(step(T[j] - T[entry]), (j, t + 1, N))
        parts = q.split_last(tally(t + 1, entry)), q.split(later, t + 1, "the first term apart")
        moved = tally(t, entry) + chosen(t + 1) - step(T[t + 1] - T[entry])
        return q.have(equal(tally(t + 1, entry), moved), "one entry changes sides", *parts)

    within = tally(t + 1, k) <= a
    with (
        p.induction(for_all(_bounded(t), (t, 0, N)), "Go through the entries.") as proof,
        proof.step.for_each(_bounded(t + 1), "Take an entry k.") as each,
        each.cases(each.goal, spare[k] >= 0, "It matters only if it is chosen.") as matters,
    ):
        q = matters.if_so
        before = q.have(tally(t, k) <= a, "by the induction hypothesis", q.at(_bounded(t), k))
        grown = next_tally(q, k)
        with (
            q.cases(within, spare[t + 1] >= 0, "Entry t + 1 may be chosen too.") as new,
            new.if_so.cases(within, T[t + 1] >= T[k], "And it may reach T[k].") as order,
        ):
            for r, fact in (
                (new.if_not, new.if_not.use("step-off", "it is not", a=spare[t + 1])),
                (order.if_so, order.if_so.use("step-on", "it does", a=T[t + 1] - T[k])),
            ):
                small = r.have(chosen(t + 1) <= step(T[t + 1] - T[k]), "so", fact)
                r.have(within, "the tally does not grow", before, grown, small)
            r = order.if_not
            lower = step(T[j] - T[k]) <= step(T[j] - T[t + 1])
            more = r.have(for_all(lower, (j, t + 2, N)), "what reaches T[k] reaches T[t + 1]")
            own = r.have(
                tally(t, t + 1) <= a, "by the induction hypothesis", r.at(_bounded(t), t + 1)
            )
            counted = r.have(step(T[t + 1] - T[t + 1]) >= 1, "it reaches itself")
            once = r.use("step-at-most-one", "and counts once", a=spare[t + 1])
            r.have(within, "together", rules.add_up(more), own, next_tally(r, t + 1), counted, once)
        q.derived.append(q.times(new.theorem, chosen(k)))
    count = sum_over(chosen(k), everyone)
    squared = p.have(
        count * (a - count) >= 0, "add up at t = N", rules.add_up(p.at(proof.theorem, N))
    )
    with p.cases(count <= a, count <= a, "Divide by the count.") as case:
        q = case.if_not
        absurd = q.use("product-positive", "were it above a", a=count, b=count - a)
        q.have(count <= a, "that cannot be", absurd, squared)


share = define("share", mean_over(step(T[j] - T[k]), j, N), k)


@lemma(
    "at most a share alpha of any list is in its top share alpha",
    given=[N >= 1, alpha >= 0],
    then=[mean_over(step(alpha - share(k)), k, N) <= alpha],
)
def few_at_the_top(p: Proof) -> None:
    room = define("", alpha - share(k), k)
    goal = step(room(k)) * (alpha * N - tally(0, k)) >= 0
    with (
        p.for_each(for_all(goal, everyone), "Choose the entries in that share.") as each,
        each.cases(goal, room(k) >= 0, "Take one.") as case,
    ):
        q = case.if_so
        few = q.have(tally(0, k) <= alpha * N, "so few reach it", q.times(q.at(room(k) >= 0), N))
        q.have(goal, "as wanted", few)
    count = p.use(few_are_chosen, "by the lemma", each.theorem, spare=room, a=alpha * N)
    p.have(p.goal, "divide by N", p.times(count, 1 / N))


@lemma(
    "the sampled p-value is the exact one of B + 1 draws",
    given=[N >= 1, B >= 0, alpha >= 0],
    then=[by_sampling(rejects(p_sampled(w, z, sign))) <= alpha],
)
def sampling_is_valid(p: Proof) -> None:
    space, places, letters = shuffles.draws(B + 1), (i, 1, B + 1), shuffles.letters
    level = by_sampling(rejects(p_sampled(w, z, sign)))
    among_all = mean_over(step(sign * (T[draw(w, t)] - T[draw(w, i)])), t, B + 1)
    one_draw = space.expected(rejects(among_all))
    with p.for_each(for_all(equal(level, one_draw), places), "Any draw may be the observed.") as q:
        reaches = define("", step(sign * (T[z] - T[draw(w, i)])), z)
        apart = q.rule(one_and_the_others, M=N, f=reaches, m=B + 1, n=B + 1)
        itself = q.have(equal(reaches(draw(w, i)), 1), "a tie counts")
        verdict = define("", rejects(p_sampled(w, z, sign)), w, z)
        fresh = q.rule("leave-one-out", n=B + 1, g=verdict, **letters)
        q.chain(
            one_draw,
            putting("by the lemma: it, and the other B", apart, itself),
            putting("it is independent of them", fresh, giving=level),
        )
    listed = define("", sign * T[draw(w, j)], j)
    few = p.use(few_at_the_top, "in each sample", over=[space.outcomes], N=B + 1, T=listed)
    weights = p.fact("chance-nonnegative", over=[space.outcomes], n=B + 1, **letters)
    p.chain(
        level,
        equals(mean_over(level, i, B + 1), "B + 1 equal terms"),
        putting("as shown", q.theorem),
        at_most(alpha * space.certain.left, "swap the sums", p.average(few, weights)),
        putting("the chances add up to 1", p.rule("total-chance", n=B + 1, **letters)),
    )


@lemma(
    "a two-sided test rejects only if one side does at half the level",
    then=[rejects(two_sided(a, b)) <= step(alpha / 2 - a) + step(alpha / 2 - b)],
)
def either_side(p: Proof) -> None:
    with p.cases(p.goal, a <= b, "One of the two is the smaller."):
        pass


@permutation_test.proof(
    instance={"N": 5, "B": 2, "T": [4, 1, 9, 2, 7], "alpha": Fraction(1, 2), "sign": 1},
    neighbour=by_sampling(rejects(reaching / B)) <= alpha,
)
def _(p: Proof) -> None:
    def valid(side: Operand, level: Term) -> tuple[Theorem, Theorem]:
        signed = define("", side * T[j], j)
        return (
            p.use(few_at_the_top, "for all arrangements", T=signed, alpha=level),
            p.use(sampling_is_valid, "and for a sample of them", sign=side, alpha=level),
        )

    def two_sides(p_value: Definition, *where: Term) -> dict[str, Any]:
        return {"a": p_value(*where, 1), "b": p_value(*where, -1)}

    for goal, fact in zip(p.goals[:2], valid(sign, alpha), strict=True):
        p.have(goal, "that is", fact)
    exact, by_sample = zip(valid(1, alpha / 2), valid(-1, alpha / 2), strict=True)
    each = p.use(either_side, "by the lemma", over=[(z, 1, N)], **two_sides(p_exact, z))
    p.have(p.goals[2], "add the two halves", p.times(add_up(each), 1 / N), *exact)
    everywhere = [(z, 1, N), sampled.outcomes]
    each = p.use(either_side, "by the lemma", over=everywhere, **two_sides(p_sampled, w, z))
    weights = p.fact("chance-nonnegative", over=[sampled.outcomes], n=B, **shuffles.letters)
    averaged = p.average(each, weights, shuffles.nonnegative)
    p.have(p.goals[3], "add the two halves", averaged, *by_sample)


SIDES = {"greater": 1, "less": -1, "two-sided": 0}


def _difference(first: Array, second: Array) -> Fraction:
    return Fraction(sum(first), len(first)) - Fraction(sum(second), len(second))


@permutation_test.tested(
    pool=samples(3, 4, bound=3),
    alternative=st.sampled_from(list(SIDES)),
    level=chances(),
    seed=seeds(),
)
def _(pool: Array, alternative: str, level: Fraction, seed: int) -> Checks:
    """permutation_test gives those p-values, exact and sampled, and over all the ways to deal two
    samples it rejects no more often than that."""
    deals = [(pool[[*two]], np.delete(pool, two)) for two in combinations(range(len(pool)), 2)]
    statistics, side = [_difference(*deal) for deal in deals], SIDES[alternative]
    values = {"N": len(deals), "B": 2, "T": statistics, "alpha": level, "sign": side}

    def p_value(formula: Definition, *where: Operand) -> Fraction:
        both = minimum(two_sided(formula(*where, 1), formula(*where, -1)), 1)
        return evaluate(formula(*where, side) if side else both, values)

    test = partial(est.permutation_test, statistic=_difference, alternative=alternative)
    found = [test(deal).p_value for deal in deals]
    yield compare("p_value", found, "=", [p_value(p_exact, z + 1) for z in range(len(deals))])
    rejected = Fraction(sum(each <= level for each in found), len(deals))
    yield from permutation_test.statement.at(
        "rejections", values, part=0 if side else 2, left=rejected
    )
    result = test(deals[0], n_resamples=2, rng=seed)
    number = number_of(map(statistics.index, result.replicates), len(deals))
    yield compare("the sampled p_value", result.p_value, "=", p_value(p_sampled, number, 1))
