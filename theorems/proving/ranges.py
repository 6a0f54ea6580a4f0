"""Bring sums over nearly the same range to the same range, by splitting off the difference."""

from collections.abc import Hashable, Iterator
from itertools import chain, permutations, product

from theorems.expressions.walk import subterms
from theorems.kernel import rules
from theorems.kernel.normal import normal
from theorems.kernel.polynomial import UNIT, Polynomial, order
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Apply, Element, Sum, Term, fresh
from theorems.proving.context import Context
from theorems.proving.derived import discharged
from theorems.proving.signs import quick


def shortest_lengths(terms: list[Term]) -> frozenset[Term]:
    """Among the lengths of sums that differ by a constant, the least."""
    classes: dict[Polynomial, set[Polynomial]] = {}
    for term in terms:
        for part, bound in subterms(term):
            if isinstance(part, Sum) and bound.isdisjoint(part.upper.free | part.lower.free):
                length = normal(part.upper - part.lower + 1)
                classes.setdefault(Polynomial(p for p in length if p[0]), set()).add(length)
    several = (lengths for lengths in classes.values() if len(lengths) > 1)
    return frozenset(min(lengths, key=lambda length: length[UNIT]).term for lengths in several)


def splits(context: Context, atoms: list[Term], assumed: list[Term]) -> Iterator[Theorem]:
    """Splits of one sum at a point where another, over the same arrays, starts or ends.

    The atoms of the goal are compared with each other, and then with those of the assumptions.
    """
    sums, others = (
        [(atom, *_position(atom)) for atom in dict.fromkeys(some) if isinstance(atom, Sum)]
        for some in (atoms, assumed)
    )
    pairs = chain(permutations(sums, 2), product(others, sums), product(sums, others))
    for (s, kind, offset), (other, other_kind, other_offset) in pairs:
        if kind != other_kind:
            continue
        for point in (other_offset - offset, other_offset - offset + other.upper):
            if not (normal(point) and normal(point - s.upper)):
                continue
            if split := discharged(context, rules.split_sum(s, normal(point).term), quick):
                yield split


def _position(s: Sum) -> tuple[frozenset[Hashable], Term]:
    """What the summand reads, and how far ahead of the index it starts reading."""
    index = fresh("?", s.free)
    kinds, offsets = set(), []
    for part, bound in subterms(s.body.replace({s.index: index})):
        match part:
            case Element(head, args) | Apply(head, args) if head not in ("add", "mul"):
                for arg in args:
                    if index in arg.free and arg.is_integer and bound.isdisjoint(arg.free):
                        offset = normal(arg - index)
                        if index not in offset.term.free:
                            kinds.add(head)
                            offsets.append(offset)
    least = min(
        offsets,
        key=lambda o: (len(o) - bool(o[UNIT]), o[UNIT], order(o.term)),
        default=Polynomial(),
    )
    return frozenset(kinds), least.term
