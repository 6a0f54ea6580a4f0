"""Rows that come in groups: row i of n has the value x[i], and belongs to group g[i] of G."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from hypothesis import strategies as st

from theorems.claims.core import Proof, equals, lemma, putting
from theorems.claims.core.draws import Array, exactly, fractions
from theorems.formulas.notation import arrays, define, delta, equal, for_all, integers, sum_over
from theorems.formulas.sample import i, mean, n, x
from theorems.kernel.propositions import Either, Proposition
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Relation

G, k = integers("G k")
(g,) = arrays("g", integer=True)
rows, groups = (i, 1, n), (k, 1, G)

size = define("size", sum_over(delta(g[i], k), rows), k)
total = define("total", sum_over(delta(g[i], k) * x[i], rows), k)
group_mean = define("group_mean", total(k) / size(k), k)
imbalance = define("imbalance", sum_over((size(k) - n / G) ** 2, groups))()

is_a_group = [for_all(g[i] >= 1, rows), for_all(g[i] <= G, rows)]
grouped = [n >= 1, G >= 1, *is_a_group, for_all(size(k) >= 1, groups)]


def if_balanced(conclusion: Relation) -> Either:
    return Either(imbalance > 0, conclusion)


@lemma(
    "groups of one size have means that average to the mean",
    given=[*grouped, imbalance <= 0],
    then=[for_all(equal(size(k), n / G), groups), equal(sum_over(group_mean(k), groups), G * mean)],
)
def balanced(p: Proof) -> None:
    none = p.fact("squares-vanish", f=define("", size(k) - n / G, k), m=G)
    with p.for_each(p.goal, "Take one group.") as each:
        each.have(each.goal, "squares that add up to 0 are all 0", each.at(none, k))
    p.chain(
        sum_over(group_mean(k), groups),
        putting("every size is n/G", each.theorem),
        equals(G * mean, "each row is in one group"),
    )


@contextmanager
def of_one_size(p: Proof, goal: Proposition) -> Iterator[tuple[Proof, Theorem, Theorem]]:
    """For a goal that holds `if_balanced`: its proof, and the two conclusions of the lemma."""
    with p.cases(goal, imbalance <= 0, "Let the groups have one size.") as case:
        sizes, means = (case.if_so.use(balanced, "by the lemma", part=part) for part in (0, 1))
        yield case.if_so, sizes, means


class Grouped(NamedTuple):
    x: Array
    g: list[int]

    @property
    def values(self) -> dict[str, Any]:
        return {"n": len(self.g), "G": max(self.g), "x": self.x, "g": self.g}


@st.composite
def in_groups(draw: st.DrawFn) -> Grouped:
    """Two or three groups, as often of one size as not, with their rows in any order."""
    sizes = draw(st.lists(st.integers(1, 3), min_size=2, max_size=3))
    if draw(st.booleans()):
        sizes = sizes[:1] * len(sizes)
    labels = [label for label, count in enumerate(sizes, start=1) for _ in range(count)]
    data = fractions(draw(exactly(len(labels), st.integers(-9, 9))))
    return Grouped(data, draw(st.permutations(labels)))


THREE_PAIRS = Grouped(fractions([1, 2, 3, 8, 9, 13]), [2, 1, 2, 1, 3, 3])
