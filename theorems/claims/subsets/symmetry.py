"""Two ways to pair the subsets off: by complements, and by flipping one thing."""

from theorems.claims.core import Proof, equals, lemma
from theorems.claims.subsets.halves import (
    f,
    g,
    in_halves,
    j,
    m,
    new_thing,
    old_thing,
    over_subsets,
    t,
)
from theorems.formulas.notation import bit, define, equal, for_all, integers, two_to
from theorems.kernel import rules
from theorems.kernel.propositions import Proposition
from theorems.kernel.terms import Operand

(c,) = integers("c")
complement = define("complement", two_to(m) - 1 - f, f, m)
flip = define("flip", f + (1 - 2 * bit(f, j)) * two_to(j), f, j)


def _complementary(size: Operand) -> Proposition:
    opposite = equal(bit(complement(f, size), j), 1 - bit(f, j))
    return for_all(opposite, (j, 0, size - 1), (f, 0, two_to(size) - 1))


@lemma("counting backwards gives the complements", given=[m >= 0], then=[_complementary(m)])
def backwards(p: Proof) -> None:
    goal = for_all(_complementary(t), (t, 0, None))
    with (
        p.induction(goal, "Add one thing at a time.") as proof,
        proof.step.for_each(_complementary(t + 1), "Take any subset f and thing j.") as each,
    ):
        q, opposite = each.body, equal(bit(complement(f, t + 1), j), 1 - bit(f, j))
        twice = q.have(equal(two_to(t + 1), 2 * two_to(t)), "one more thing doubles the subsets")
        with q.cases(opposite, f < two_to(t), "One of the two has the new thing.") as side:
            for q, lower, upper in (
                (side.if_so, f, complement(f, t)),
                (side.if_not, complement(f - two_to(t), t), f - two_to(t)),
            ):
                with q.cases(opposite, j < t, "Thing j is an old one or the new one.") as case:
                    old, new = case.if_so, case.if_not
                    same = old.use("bit-below-top", "the halves agree on j", twice, k=upper, m=t)
                    before = old.have(
                        equal(bit(lower, j), 1 - bit(upper, j)),
                        "by the induction hypothesis",
                        twice,
                    )
                    old.have(opposite, "put them together", same, before)
                    new.have(
                        opposite,
                        "just one has it",
                        new.have(equal(j, t), "it is the new thing"),
                        new.use("bit-top-clear", "the lower half lacks it", twice, k=lower, m=t),
                        new.use("bit-top-set", "the upper half has it", twice, k=upper, m=t),
                    )
    p.have(_complementary(m), "take t = m", p.at(proof.theorem, m))


_paired = define("paired", (1 - 2 * bit(f, j)) * (g[c + f] + g[c + flip(f, j)]), f, c)


def _pairs_cancel(size: Operand) -> Proposition:
    return for_all(equal(over_subsets(_paired(f, c), size), 0), (c, 0, None))


@lemma(
    "what is blind to a thing adds up to the same with it and without it",
    given=[j >= 0, j < m, for_all(equal(g[flip(f, j)], g[f]), (f, 0, two_to(m) - 1))],
    then=[equal(over_subsets(bit(f, j) * g[f], m), over_subsets(g[f], m) / 2)],
)
def blind_half(p: Proof) -> None:
    goal = for_all(_pairs_cancel(t), (t, j + 1, None))
    with p.induction(goal, "A subset and its flip cancel, whatever the offset c.") as proof:
        with proof.base.for_each(_pairs_cancel(j + 1), "Thing j is the newest.") as each:
            q = each.body
            facts = [in_halves(q, _paired(f, c), j), *new_thing(q, j)]
            q.have(equal(over_subsets(_paired(f, c), j + 1), 0), "the halves cancel", *facts)
        with proof.step.for_each(_pairs_cancel(t + 1), "Thing j is an old one.") as each:
            q = each.body
            some = q.use("whole-power-positive", "there is at least one subset", m=2, k=t)
            shifted = rules.specialise(rules.assume(_pairs_cancel(t)), c + two_to(t))
            upper = q.apply(shifted, "the induction hypothesis at another offset", some)
            facts = [in_halves(q, _paired(f, c), t), old_thing(q, j, t)]
            q.chain(
                over_subsets(_paired(f, c), t + 1),
                equals(
                    over_subsets(_paired(f, c), t) + over_subsets(_paired(f, c + two_to(t)), t),
                    "the upper half is the lower one at that offset",
                    *facts,
                ),
                equals(0, "by the induction hypothesis", q.at(_pairs_cancel(t), c), upper),
            )
    p.chain(
        0,
        equals(over_subsets(_paired(f, 0), m), "take t = m and c = 0", p.at(proof.theorem, m, 0)),
        equals(over_subsets((1 - 2 * bit(f, j)) * 2 * g[f], m), "the flip leaves g as it was"),
    )
