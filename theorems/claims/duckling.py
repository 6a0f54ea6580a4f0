"""The Ugly Duckling: if every predicate counts, all pairs of patterns are equally alike.

A predicate is the set of patterns that it holds of, and its rank is the size of that set. So d
patterns have 2^d predicates. Any notion of similarity must favour some of them.
"""

from hypothesis import strategies as st

import estimators as est
from theorems.claims import subsets
from theorems.claims.core import Checks, Page, Proof, Source, equals
from theorems.claims.subsets import f, over_subsets
from theorems.formulas.notation import binomial, bit, define, equal, integers, sum_over, two_to

page = Page()

d, a, b, r = integers("d a b r")

holds_of = define("holds", bit(f, a - 1), f, a)
by_rank = sum_over(binomial(d - 2, r - 2), (r, 2, d))
shared = over_subsets(holds_of(f, a) * holds_of(f, b), d)

shared_predicates = page.claim(
    "duckling.shared-predicates",
    "Any two of d patterns share 2^(d - 2) predicates",
    Source(equations=(7,), slides=(17,)),
    """Number the 2^d predicates on d patterns by f. Whichever two patterns a < b are taken,
    2^(d - 2) predicates hold of both. The lecture counts them rank by rank, and that sum has the
    same value.""",
    given=[a >= 1, a < b, b <= d],
    then=[equal(shared, two_to(d - 2)), equal(by_rank, two_to(d - 2))],
)


@shared_predicates.proof(instance={"d": 4, "a": 1, "b": 3}, neighbour=equal(shared, two_to(d - 1)))
def _(p: Proof) -> None:
    quarter = p.use(subsets.quarter, "a predicate is a subset", a=a - 1, b=b - 1, m=d)
    doubled = [p.use("whole-power-successor", "one more doubles", m=2, k=d - k) for k in (1, 2)]
    p.chain(
        shared,
        equals(two_to(d) / 4, "two patterns are together in a quarter of them", quarter),
        equals(two_to(d - 2), "halve twice", *doubled),
    )
    p.chain(
        by_rank,
        equals(
            sum_over(binomial(d - 2, r), (r, 0, d - 2)), "count the other patterns in the predicate"
        ),
        equals(
            two_to(d - 2),
            "they are any subset of d - 2",
            p.use(subsets.by_size, "by the lemma", m=d - 2),
        ),
    )


@shared_predicates.tested(patterns=st.integers(2, 9).flatmap(lambda d: st.permutations(range(d))))
def _(patterns: list[int]) -> Checks:
    """shared_predicates, which goes through every predicate, counts that many for a drawn pair."""
    size, (first, second) = len(patterns), patterns[:2]
    values = {"d": size, "a": min(first, second) + 1, "b": max(first, second) + 1}
    count = est.shared_predicates(size, first, second)
    yield from shared_predicates.statement.at("the shared predicates", values, left=count)
    ranks = sum(est.shared_predicates(size, first, second, rank=k) for k in range(size + 1))
    yield from shared_predicates.statement.at("the same, rank by rank", values, part=1, left=ranks)
