"""Short proofs of lemmas. A tactic adds steps to a proof, on the way to a goal."""

from collections.abc import Callable

from theorems.formulas.notation import for_all
from theorems.kernel import rules
from theorems.kernel.propositions import Proposition
from theorems.kernel.terms import Definition, Operand, Relation, Sum, Symbol, lift
from theorems.proving.calculation import Proof
from theorems.proving.lemmas.letters import m, t
from theorems.proving.signs import quick

Tactic = Callable[[Proof, Proposition], object]


def reach(p: Proof, goal: Proposition, *tactics: Tactic) -> None:
    steps(*tactics)(p, goal)
    # Most goals are a linear mix of the steps, and that is much quicker to find.
    if proof := quick(p.context.given(*p.derived), goal):
        p.derived.append(proof)


def inspection(p: Proof, goal: Proposition) -> None:
    """The prover needs no help."""


def using(name: str, **values: Operand | Definition) -> Tactic:
    """Cite an earlier lemma. Its premises may rest on the steps so far."""
    return lambda p, _: p.use(name, name, *p.derived, part=0, over=(), **values)


def noting(fact: Relation, *tactics: Tactic) -> Tactic:
    """Prove something else first."""
    return lambda p, _: (steps(*tactics)(p, fact), p.have(fact, "a step", *p.derived))


def steps(*tactics: Tactic) -> Tactic:
    return lambda p, goal: [tactic(p, goal) for tactic in tactics]


def splitting(s: Sum, point: Operand) -> Tactic:
    return lambda p, _: p.apply(rules.split_sum(s, lift(point)), "split the range")


def cases(test: Relation, if_so: Tactic, if_not: Tactic) -> Tactic:
    def tactic(p: Proof, goal: Proposition) -> None:
        with p.cases(goal, test, "By cases.") as proof:
            reach(proof.if_so, goal, if_so)
            reach(proof.if_not, goal, if_not)

    return tactic


def contradiction(*tactics: Tactic) -> Tactic:
    """The steps may suppose that the goal is false."""

    def tactic(p: Proof, goal: Proposition) -> None:
        assert isinstance(goal, Relation)
        cases(goal, inspection, steps(*tactics))(p, goal)

    return tactic


def induction(n: Symbol, start: Operand, *step: Tactic, bounded: bool = False) -> Tactic:
    """For n >= start. The step goes from t to t + 1; if `bounded`, it knows that t + 1 <= n."""

    def tactic(p: Proof, goal: Proposition) -> None:
        sizes = t, start, n if bounded else None
        with p.induction(for_all(goal.replace({n: t}), sizes), "By induction.") as proof:
            reach(proof.step, goal.replace({n: t + 1}), *step)
        p.derived.append(p.at(proof.theorem, n))

    return tactic


def term_by_term(*step: Tactic) -> Tactic:
    """For sums and products over 1..m, whatever the sign of m."""
    return cases(m >= 0, induction(m, 0, *step, bounded=True), inspection)
