"""One more thing doubles the subsets, and so how many have a given thing."""

from theorems.claims.core import Proof, equals, lemma
from theorems.formulas.notation import (
    arrays,
    bit,
    define,
    equal,
    for_all,
    integers,
    sum_over,
    two_to,
)
from theorems.kernel import rules
from theorems.kernel.propositions import Proposition
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Operand, Sum, Term, lift

m, t, f, j, r, a, b = integers("m t f j r a b")
(g,) = arrays("g")


def over_subsets(body: Operand, size: Operand) -> Term:
    return sum_over(body, (f, 0, two_to(size) - 1))


@lemma(
    "a subset of one more thing lacks the new thing or has it",
    given=[m >= 0],
    then=[equal(over_subsets(g[f], m + 1), over_subsets(g[f] + g[f + two_to(m)], m))],
)
def doubling(p: Proof) -> None:
    whole = Sum(g[f], f, lift(0), two_to(m + 1) - 1)
    some = p.use("whole-power-positive", "there is at least one subset", m=2, k=m)
    twice = p.have(equal(two_to(m + 1), 2 * two_to(m)), "one more thing doubles the subsets")
    p.apply(rules.split_sum(whole, two_to(m) - 1), "split the range in the middle", some, twice)


def new_thing(p: Proof, size: Term) -> tuple[Theorem, Theorem]:
    """With one more thing, the lower half of the subsets lacks it and the upper half has it."""
    lower = [(f, 0, two_to(size) - 1)]
    return (
        p.use("bit-top-clear", "the lower half lacks the new thing", over=lower, k=f, m=size),
        p.use("bit-top-set", "the upper half has it", over=lower, k=f, m=size),
    )


def old_thing(p: Proof, thing: Term, size: Term) -> Theorem:
    lower = [(f, 0, two_to(size) - 1)]
    return p.use(
        "bit-below-top", "the halves agree on an old thing", over=lower, k=f, j=thing, m=size
    )


def in_halves(p: Proof, count: Term, size: Term) -> Theorem:
    return p.use(
        doubling, "pair each subset with itself plus the new thing", m=size, g=define("", count, f)
    )


def _each_in_half(size: Operand) -> Proposition:
    return for_all(equal(over_subsets(bit(f, j), size), two_to(size) / 2), (j, 0, size - 1))


@lemma("each thing is in half of the subsets", given=[m >= 0], then=[_each_in_half(m)])
def half(p: Proof) -> None:
    with p.induction(for_all(_each_in_half(t), (t, 0, None)), "Add one thing at a time.") as proof:
        some = proof.step.use("whole-power-positive", "there is at least one subset", m=2, k=t)
        with proof.step.for_each(_each_in_half(t + 1), "Take any thing j.") as each:
            q, count = each.body, over_subsets(bit(f, j), t + 1)
            halves = in_halves(q, bit(f, j), t)
            with q.cases(
                equal(count, two_to(t)), j < t, "It is an old thing or the new one."
            ) as case:
                old, new = case.if_so, case.if_not
                old.chain(
                    count,
                    equals(
                        2 * over_subsets(bit(f, j), t),
                        "so count one half twice",
                        halves,
                        old_thing(old, j, t),
                    ),
                    equals(two_to(t), "by the induction hypothesis"),
                )
                last = new.have(equal(j, t), "it is the new thing")
                new.have(
                    equal(count, two_to(t)),
                    "count the upper half",
                    last,
                    some,
                    halves,
                    *new_thing(new, t),
                )
    p.have(_each_in_half(m), "take t = m", p.at(proof.theorem, m))


def _both(size: Operand) -> Term:
    return over_subsets(bit(f, a) * bit(f, b), size)


@lemma(
    "two things are together in a quarter of the subsets",
    given=[a >= 0, a < b, b < m],
    then=[equal(_both(m), two_to(m) / 4)],
)
def quarter(p: Proof) -> None:
    goal = for_all(equal(_both(t), two_to(t) / 4), (t, b + 1, None))
    with p.induction(goal, "Start with the things up to b, and add one at a time.") as proof:
        q = proof.base
        facts = [in_halves(q, bit(f, a) * bit(f, b), b), old_thing(q, a, b), *new_thing(q, b)]
        q.chain(
            _both(b + 1),
            equals(over_subsets(bit(f, a), b), "only the upper half has thing b", *facts),
            equals(two_to(b) / 2, "thing a is in half of those", q.use(half, "by the lemma", m=b)),
        )
        q = proof.step
        facts = [in_halves(q, bit(f, a) * bit(f, b), t), old_thing(q, a, t), old_thing(q, b, t)]
        q.chain(
            _both(t + 1),
            equals(2 * _both(t), "the two halves count the same", *facts),
            equals(two_to(t + 1) / 4, "by the induction hypothesis"),
        )
    p.have(equal(_both(m), two_to(m) / 4), "take t = m", p.at(proof.theorem, m))
