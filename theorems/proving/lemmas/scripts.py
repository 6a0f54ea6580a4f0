"""Short ways to state a law with its proof."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from theorems.formulas.notation import (
    arrays,
    for_all,
    integers,
    reals,
)
from theorems.kernel import rules
from theorems.kernel.propositions import Proposition
from theorems.kernel.terms import Operand, Relation, Sum, Symbol, lift
from theorems.proving.calculation import Proof
from theorems.proving.derived import instance
from theorems.proving.signs import quick

a, b, c, d = reals("a b c d")
i, j, k, m, t = integers("i j k m t")
f, h, u = arrays("f h u")
(g,) = arrays("g", rank=2)
half = Fraction(1, 2)

Script = Callable[[Proof], object]


@dataclass(frozen=True)
class Law:
    statement: tuple[Proposition, ...]
    script: Script


LAWS: dict[str, Law] = {}


def law(name: str, *statement: Proposition) -> Callable[[Script], Script]:
    def register(script: Script) -> Script:
        LAWS[name] = Law(statement, script)
        return script

    return register


def using(name: str, **values: Operand) -> Script:
    """A step that cites an earlier law. Its premises may rest on the steps before it."""

    def script(p: Proof) -> None:
        theorem = p.context.library(name)
        assert theorem, f"{name} is not an earlier law"
        p.apply(instance(theorem, values), name, *p.derived)

    return script


def noting(fact: Relation) -> Script:
    return lambda p: p.have(fact, "a step", *p.derived)


def steps(*scripts: Script) -> Script:
    return lambda p: [script(p) for script in scripts]


def linearly(p: Proof, goal: Proposition) -> None:
    """Most goals are a linear mix of the steps, and that is much quicker to find."""
    if proof := quick(p.context.given(*p.derived), goal):
        p.derived.append(proof)


def split(goal: Relation, test: Relation, if_so: Script, if_not: Script) -> Script:
    def script(p: Proof) -> None:
        with p.cases(goal, test, "By cases.") as proof:
            if_so(proof.if_so)
            if_not(proof.if_not)
            for block in proof.blocks:
                linearly(block, goal)

    return script


def inductively(goal: Relation, n: Symbol, start: Operand, step: Script) -> Script:
    """The goal for n >= start. The step goes from t to t + 1."""

    def script(p: Proof) -> None:
        with p.induction(for_all(goal.replace({n: t}), (t, start, None)), "On it.") as proof:
            step(proof.step)
            linearly(proof.step, goal.replace({n: t + 1}))
        p.have(goal, "there", p.at(proof.theorem, n))

    return script


def follows(name: str, statement: list[Proposition], *scripts: Script) -> None:
    law(name, *statement)(steps(*scripts))


def on_k(name: str, statement: list[Relation], *step: Script) -> None:
    """For k >= 0, by induction."""
    follows(name, [k >= 0, *statement], inductively(statement[-1], k, 0, steps(*step)))


def by_contraposition(name: str, statement: list[Relation], *scripts: Script) -> None:
    goal = statement[-1]
    follows(name, [*statement], split(goal, goal, steps(), steps(*scripts)))


def total(body: Operand, lower: Operand = 1, upper: Operand = m, index: Symbol = i) -> Sum:
    return Sum(lift(body), index, lift(lower), lift(upper))


def throughout(body: Relation) -> Proposition:
    return for_all(body, (i, 1, m))


def splitting(s: Sum, point: Operand) -> Script:
    return lambda p: p.apply(rules.split_sum(s, lift(point)), "split the range")
