"""Short proofs of lemmas. A tactic adds steps to a proof, on the way to its goal."""

from collections.abc import Callable
from dataclasses import replace

from theorems.kernel.terms import Definition, Operand, Relation, Sum, Symbol
from theorems.proving.calculation import Proof
from theorems.proving.derived import relation_in
from theorems.proving.lemmas.letters import m, t
from theorems.proving.signs import quick

Tactic = Callable[[Proof], object]


def reach(p: Proof, *tactics: Tactic) -> None:
    steps(*tactics)(p)
    # Most goals are a linear mix of the steps, and that is much quicker to find.
    if proof := quick(p.context.given(*p.derived), p.goal):
        p.derived.append(proof)


def inspection(p: Proof) -> None:
    """The prover needs no help."""


def using(name: str, **values: Operand | Definition) -> Tactic:
    """Cite an earlier lemma. Its premises may rest on the steps so far."""
    return lambda p: p.use(name, name, *p.derived, part=0, over=(), **values)


def noting(fact: Relation, *tactics: Tactic) -> Tactic:
    """Prove something else first, with steps that are added to the same proof."""
    return lambda p: (steps(*tactics)(replace(p, goals=[fact])), p.have(fact, "", *p.derived))


def steps(*tactics: Tactic) -> Tactic:
    return lambda p: [tactic(p) for tactic in tactics]


def splitting(s: Sum, point: Operand) -> Tactic:
    return lambda p: p.split(s, point, "split the range")


def cases(test: Relation, if_so: Tactic, if_not: Tactic) -> Tactic:
    def tactic(p: Proof) -> None:
        with p.cases(p.goal, test, "By cases.") as proof:
            reach(proof.if_so, if_so)
            reach(proof.if_not, if_not)

    return tactic


def contradiction(*tactics: Tactic) -> Tactic:
    """The steps may suppose that the goal is false."""
    return lambda p: cases(relation_in(p.goal), inspection, steps(*tactics))(p)


def induction(n: Symbol, start: Operand, *step: Tactic, bounded: bool = False) -> Tactic:
    """For n >= start. The step goes from t to t + 1; if `bounded`, it knows that t + 1 <= n."""

    def tactic(p: Proof) -> None:
        with p.induction_on(n, (t, start, n if bounded else None), "By induction.") as proof:
            reach(proof.step, *step)

    return tactic


def term_by_term(*step: Tactic) -> Tactic:
    """For sums and products over 1..m, whatever the sign of m."""
    return cases(m >= 0, induction(m, 0, *step, bounded=True), inspection)
