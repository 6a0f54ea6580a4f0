"""Ways to look through a term."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from theorems.kernel.derivatives import expansion
from theorems.kernel.normal import normal
from theorems.kernel.propositions import Either, ForAll, Proposition
from theorems.kernel.terms import (
    Apply,
    Derivative,
    Element,
    Number,
    Product,
    Relation,
    Sum,
    Symbol,
    Term,
    Use,
)


def subterms(
    subject: Term | Proposition, bound: frozenset[Symbol] = frozenset()
) -> Iterator[tuple[Term, frozenset[Symbol]]]:
    """Each part, definitions unfolded, outermost first, with the indices bound around it."""
    if isinstance(subject, Term):
        yield subject, bound
    match subject:
        case Number() | Symbol():
            pass
        case Use():
            yield from subterms(subject.value, bound)
        case Derivative(body, variable, point):
            yield from subterms(body.replace({variable: point}), bound)
            yield from subterms(expansion(subject), bound)
        case Relation(first, _, second) | Either(first, second):
            yield from subterms(first, bound)
            yield from subterms(second, bound)
        case Element(_, args) | Apply(_, args):
            for arg in args:
                yield from subterms(arg, bound)
        case Sum() | Product() | ForAll():
            for limit in (subject.lower, subject.upper):
                if limit is not None:
                    yield from subterms(limit, bound)
            yield from subterms(subject.body, bound | {subject.index})
        case _:
            assert_never(subject)


def binders(*subjects: Term | Proposition) -> list[Sum | Product]:
    """The sums and products in them, outermost first."""
    parts = (part for subject in subjects for part, _ in subterms(subject))
    return [part for part in parts if isinstance(part, Sum | Product)]


def for_all(body: Proposition, around: Sequence[Sum | Product | ForAll]) -> Proposition:
    """The body over the ranges of those binders, of which the first is outermost."""
    for binder in reversed(around):
        body = ForAll(body, binder.index, binder.lower, binder.upper)
    return body


def closed_subterms(*subjects: Term | Proposition) -> list[Term]:
    """The distinct parts that depend on no index bound around them."""
    parts = (part for subject in subjects for part in subterms(subject))
    return list(dict.fromkeys(term for term, bound in parts if bound.isdisjoint(term.free)))


def arguments_of(function: str, *subjects: Term | Proposition) -> list[tuple[Term, ...]]:
    """The arguments of each closed application of the function."""
    parts = closed_subterms(*subjects)
    return [part.args for part in parts if isinstance(part, Apply) and part.function == function]


def closed_sums(*subjects: Term | Proposition) -> list[Sum]:
    return [part for part in closed_subterms(*subjects) if isinstance(part, Sum)]


def denominators(*terms: Term) -> list[Term]:
    """Each q such that 1/q is an atom of a term's normal form, or of another such q's."""
    atoms = (atom for term in terms for atom in normal(term).atoms)
    outer = [atom.args[1] for atom in atoms if isinstance(atom, Apply) and atom.function == "div"]
    return list(dict.fromkeys([*outer, *(denominators(*outer) if outer else [])]))
