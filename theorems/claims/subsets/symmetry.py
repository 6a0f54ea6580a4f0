"""Two ways to pair the subsets off: by complements, and by flipping one thing."""

from theorems.claims.core import Proof, equals, lemma
from theorems.claims.subsets.halves import f, g, in_halves, new_thing, old_thing, over_subsets
from theorems.formulas.notation import bit, define, equal, for_all, integers, two_to
from theorems.proving.derived import relation

m, t, j, c = integers("m t j c")
complement = define("complement", two_to(m) - 1 - f, f, m)
flip = define("flip", f + (1 - 2 * bit(f, j)) * two_to(j), f, j)
_opposite = equal(bit(complement(f, m), j), 1 - bit(f, j))


@lemma(
    "counting backwards gives the complements",
    given=[m >= 0],
    then=[for_all(_opposite, (j, 0, m - 1), (f, 0, two_to(m) - 1))],
)
def backwards(p: Proof) -> None:
    with (
        p.induction_on(m, (t, 0, None), "Add one thing at a time.") as proof,
        proof.step.for_each(proof.step.goal, "Take any subset f and thing j.") as each,
    ):
        twice = each.have(equal(two_to(t + 1), 2 * two_to(t)), "one more thing doubles the subsets")
        with each.cases(each.goal, f < two_to(t), "One of the two has the new thing.") as side:
            for q, lower, upper in (
                (side.if_so, f, complement(f, t)),
                (side.if_not, complement(f - two_to(t), t), f - two_to(t)),
            ):
                with q.cases(q.goal, j < t, "Thing j is an old one or the new one.") as case:
                    old, new = case.if_so, case.if_not
                    earlier = equal(bit(lower, j), 1 - bit(upper, j))
                    same = old.use("bit-below-top", "the halves agree on j", twice, k=upper, m=t)
                    before = old.have(earlier, "by the induction hypothesis", twice)
                    old.have(q.goal, "put them together", same, before)
                    last = new.have(equal(j, t), "it is the new thing")
                    lacks = new.use("bit-top-clear", "the lower half lacks it", twice, k=lower, m=t)
                    has = new.use("bit-top-set", "the upper half has it", twice, k=upper, m=t)
                    new.have(q.goal, "just one has it", last, lacks, has)


_paired = define("paired", (1 - 2 * bit(f, j)) * (g[c + f] + g[c + flip(f, j)]), f, c)


@lemma(
    "what is blind to a thing adds up to the same with it and without it",
    given=[j >= 0, j < m, for_all(equal(g[flip(f, j)], g[f]), (f, 0, two_to(m) - 1))],
    then=[equal(over_subsets(bit(f, j) * g[f], m), over_subsets(g[f], m) / 2)],
)
def blind_half(p: Proof) -> None:
    goal = for_all(equal(over_subsets(_paired(f, c), t), 0), (c, 0, None), (t, j + 1, None))
    with p.induction(goal, "A subset and its flip cancel, whatever the offset c.") as proof:
        with proof.base.for_each(proof.base.goal, "Thing j is the newest.") as q:
            q.have(q.goal, "the halves cancel", in_halves(q, _paired(f, c), j), *new_thing(q, j))
        with proof.step.for_each(proof.step.goal, "Thing j is an old one.") as q:
            facts = in_halves(q, _paired(f, c), t), old_thing(q, j, t)
            lower, upper = (q.at(proof.hypothesis, offset) for offset in (c, c + two_to(t)))
            halves = relation(lower).left + relation(upper).left
            q.chain(
                q.left,
                equals(halves, "the upper half is the lower one at another offset", *facts),
                equals(0, "by the induction hypothesis", lower, upper),
            )
    p.chain(
        0,
        equals(over_subsets(_paired(f, 0), m), "take t = m and c = 0", p.at(proof.theorem, m, 0)),
        equals(over_subsets((1 - 2 * bit(f, j)) * 2 * g[f], m), "the flip leaves g as it was"),
    )
