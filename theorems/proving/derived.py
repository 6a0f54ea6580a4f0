"""Small rules made from the kernel's."""

from collections.abc import Callable, Mapping

from theorems.kernel import rules
from theorems.kernel.polynomial import order
from theorems.kernel.propositions import Either, ForAll, Proposition, equal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import (
    Definition,
    Operand,
    Product,
    Relation,
    Sum,
    Symbol,
    Term,
    Variable,
    lift,
)
from theorems.proving.context import Context

Prover = Callable[[Context, Proposition], Theorem | None]


def relation(theorem: Theorem) -> Relation:
    assert isinstance(theorem.conclusion, Relation)
    return theorem.conclusion


def relation_in(proposition: Proposition) -> Relation:
    """What it asserts, under its quantifiers and its condition."""
    if isinstance(proposition, ForAll):
        return relation_in(proposition.body)
    return proposition.second if isinstance(proposition, Either) else proposition


def restated(goal: Relation, *facts: Theorem) -> Theorem:
    """The goal, whose gap is the sum of the facts' gaps."""
    return rules.combine(goal, [(1, fact) for fact in facts])


def transitive(first: Theorem, second: Theorem) -> Theorem:
    """a = c, from a = b and b' = c where b and b' have one normal form."""
    return restated(equal(relation(first).left, relation(second).right), first, second)


def through(goal: Relation, equation: Theorem, fact: Theorem) -> Theorem:
    """The goal, from `gap = other` and the same relation about `other`."""
    if goal.sign != "!=":
        return restated(goal, equation, fact)
    zero = rules.assume(goal.negation)
    denial = rules.combine(relation(fact).negation, [(1, zero), (-1, equation)])
    return by_denial(goal, rules.contradiction(goal, fact, denial))


def by_denial(goal: Relation, theorem: Theorem) -> Theorem:
    """The goal, from a proof of it that assumes its negation."""
    return rules.cases(goal, rules.assume(goal), theorem)


def discharged(
    context: Context, theorem: Theorem, prover: Prover, keep: frozenset[Proposition] = frozenset()
) -> Theorem | None:
    """The theorem with its hypotheses, but those to keep, proved from the context."""
    proofs = []
    for hypothesis in sorted(theorem.hypotheses - keep, key=_effort):
        if (proof := prover(context, hypothesis)) is None:
            return None
        proofs.append(proof)
    return rules.cut(theorem, proofs)


def _effort(proposition: Proposition) -> tuple[int, str]:
    """Short premises first, and in the same order in every run."""
    spelling = order(proposition.gap) if isinstance(proposition, Relation) else repr(proposition)
    return len(spelling), spelling


def instance(theorem: Theorem, values: Mapping[str, Operand | Definition]) -> Theorem:
    """Instantiate variables by name."""
    free = theorem.conclusion.free.union(*(hypothesis.free for hypothesis in theorem.hypotheses))
    by_name = {variable.name: variable for variable in free}
    replacements: dict[Variable, Term | Definition] = {
        by_name[name]: value if isinstance(value, Definition) else lift(value)
        for name, value in values.items()
    }
    return rules.instantiate(theorem, replacements)


def law(
    context: Context, name: str, prover: Prover, **values: Operand | Definition
) -> Theorem | None:
    """An axiom or lemma at the given values, if the prover can meet its premises."""
    theorem = context.library(name)
    return theorem and discharged(context, instance(theorem, values), prover)


def applied(name: str, *premises: Theorem, **values: Operand) -> Theorem:
    """An axiom at the given values, where the premises are as it states them."""
    return rules.cut(instance(rules.axiom(name), values), premises)


def opened(context: Context, s: Sum | Product) -> tuple[Symbol, Context, Term]:
    """An arbitrary index, the context that knows its range, and the summand or factor there."""
    index, inside = context.entering(ForAll(equal(s.body, 0), s.index, s.lower, s.upper))
    return index, inside, s.body.replace({s.index: index})


def generalised(
    pointwise: Theorem, index: Symbol, lower: Term | None, upper: Term | None
) -> Theorem:
    """What was proved at an arbitrary index, for all of its range."""
    return rules.generalise(ForAll(pointwise.conclusion, index, lower, upper), index, pointwise)


def summed(s: Sum | ForAll, index: Symbol, pointwise: Theorem) -> Theorem:
    """Add up, over the range of s, a relation proved at the index that `opened` gave."""
    return rules.add_up(generalised(pointwise, index, s.lower, s.upper))


def multiplied(
    context: Context, name: str, p: Product, index: Symbol, pointwise: Theorem
) -> Theorem | None:
    """A lemma whose one premise relates f[i] to h[i], or to 0, for each i in 1..m.

    `p` starts at 1, and `pointwise` is that relation at the index that `opened` gave.
    """
    if (lemma := context.library(name)) is None:
        return None
    (premise,) = lemma.hypotheses
    stated = relation(pointwise)
    sides = zip("fh", (stated.left, stated.right), strict=True)
    arrays = {variable.name for variable in premise.free}
    values = {f: Definition("", (index,), side) for f, side in sides if f in arrays}
    theorem = instance(lemma, {**values, "m": p.upper})
    (wanted,) = theorem.hypotheses
    assert isinstance(wanted, ForAll)
    there = wanted.at(index)
    assert isinstance(there, Relation)
    return rules.cut(theorem, [rules.generalise(wanted, index, restated(there, pointwise))])
