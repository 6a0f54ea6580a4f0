"""Putting equals for equals in a term as it is written, under its sums and products too.

The prover multiplies everything out and rewrites by every equation that it knows. This does
neither, so it is quick and its result can be foreseen.
"""

from dataclasses import dataclass

from theorems.kernel import rules
from theorems.kernel.normal import normal
from theorems.kernel.propositions import ForAll, Proposition, equal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Apply, Element, Product, Relation, Sum, Symbol, Term, Use
from theorems.proving.context import Context
from theorems.proving.derived import discharged, multiplied, opened, relation, restated, summed
from theorems.proving.prover import prove
from theorems.proving.signs import quick


@dataclass(frozen=True)
class Conditional:
    """An equation whose hypotheses, but those to keep, are proved wherever it is used."""

    theorem: Theorem
    keep: frozenset[Proposition] = frozenset()
    facts: tuple[Theorem, ...] = ()  # that the hypotheses may be proved from


def conditional(fact: Theorem | Conditional) -> Conditional:
    """A quantified equation applies under a sum whose index has the same name."""
    if isinstance(fact, Conditional):
        return fact
    theorem = fact
    while isinstance(theorem.conclusion, ForAll):
        theorem = rules.specialise(theorem, theorem.conclusion.index)
    return Conditional(theorem, fact.hypotheses)


def replaced(context: Context, term: Term, equation: Conditional) -> Theorem | None:
    """term = the same with the right side for each left side; None if there is none."""
    stated = relation(equation.theorem)
    if _is_same(stated.left, term) and (
        proof := discharged(context, equation.theorem, _condition, equation.keep)
    ):
        return restated(equal(term, stated.right), proof)
    match term:
        case Sum() | Product():
            index, inside, body = opened(context, term)
            if (pointwise := replaced(inside, body, equation)) is None:
                return None
            if isinstance(term, Sum):
                return summed(term, index, pointwise)
            proof = multiplied(context, "product-congruence", term, index, pointwise)
            new = Product(relation(pointwise).right, index, term.lower, term.upper)
            return proof and restated(equal(term, new), proof)
        case Apply(_, args) | Element(_, args) | Use(_, args):
            found = {k: t for k, arg in enumerate(args) if (t := replaced(context, arg, equation))}
            if found:
                return _congruent(term, args, found)
    return replaced(context, term.value, equation) if isinstance(term, Use) else None


def _is_same(wanted: Term, term: Term) -> bool:
    """In normal form. Most terms lack a variable of the wanted one, and need not be expanded."""
    return normal(wanted).term.free <= term.free and normal(wanted) == normal(term)


def _condition(context: Context, goal: Proposition) -> Theorem | None:
    known = next((fact for fact in context.facts if fact.conclusion == goal), None)
    return known or quick(context, goal) or prove(context, goal)


def _congruent(
    term: Apply | Element | Use, args: tuple[Term, ...], found: dict[int, Theorem]
) -> Theorem:
    def hole(k: int, equation: Relation) -> Symbol:
        return Symbol(f"?argument {k}", equation.left.is_integer and equation.right.is_integer)

    holes = {k: hole(k, relation(theorem)) for k, theorem in found.items()}
    inside = tuple(holes.get(k, arg) for k, arg in enumerate(args))
    match term:
        case Apply(function):
            template: Term = Apply(function, inside)
        case Element(array):
            template = Element(array, inside)
        case Use(definition):
            template = Use(definition, inside)
    return rules.congruence(template, {holes[k]: theorem for k, theorem in found.items()})
