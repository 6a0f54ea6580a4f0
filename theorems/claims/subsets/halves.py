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
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Operand, Term

m, t, f, j, a, b = integers("m t f j a b")
(g,) = arrays("g")


def over_subsets(body: Operand, size: Operand) -> Term:
    return sum_over(body, (f, 0, two_to(size) - 1))


@lemma(
    "a subset of one more thing lacks the new thing or has it",
    given=[m >= 0],
    then=[equal(over_subsets(g[f], m + 1), over_subsets(g[f] + g[f + two_to(m)], m))],
)
def doubling(p: Proof) -> None:
    twice = p.have(equal(two_to(m + 1), 2 * two_to(m)), "one more thing doubles the subsets")
    p.split(p.left, two_to(m) - 1, "split the range in the middle", twice)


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


@lemma(
    "each thing is in half of the subsets",
    given=[m >= 0],
    then=[for_all(equal(over_subsets(bit(f, j), m), two_to(m) / 2), (j, 0, m - 1))],
)
def half(p: Proof) -> None:
    with (
        p.induction_on(m, (t, 0, None), "Add one thing at a time.") as proof,
        proof.step.for_each(proof.step.goal, "Take any thing j.") as q,
    ):
        halves = in_halves(q, bit(f, j), t)
        with q.cases(equal(q.left, two_to(t)), j < t, "It is an old thing or the new one.") as case:
            old, new = case.if_so, case.if_not
            same = old_thing(old, j, t)
            old.chain(
                q.left,
                equals(2 * over_subsets(bit(f, j), t), "so count one half twice", halves, same),
                equals(two_to(t), "by the induction hypothesis"),
            )
            last = new.have(equal(j, t), "it is the new thing")
            new.have(new.goal, "count the upper half", last, halves, *new_thing(new, t))


def _both(size: Operand) -> Term:
    return over_subsets(bit(f, a) * bit(f, b), size)


@lemma(
    "two things are together in a quarter of the subsets",
    given=[a >= 0, a < b, b < m],
    then=[equal(_both(m), two_to(m) / 4)],
)
def quarter(p: Proof) -> None:
    with p.induction_on(m, (t, b + 1, None), "Add the things after b one at a time.") as proof:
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
