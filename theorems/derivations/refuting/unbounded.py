"""Assumptions about every integer, such as `w[i] >= 0`, reduced to finitely many instances.

A witness is a finite table, but arrays exist at every integer. The table counts only if it can be
continued for ever without breaking an assumption, and there are two ways to know that it can.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from theorems.expressions.printing import quantifiers
from theorems.expressions.walk import subterms
from theorems.kernel.conditions import conditions
from theorems.kernel.normal import normal
from theorems.kernel.polynomial import Polynomial
from theorems.kernel.propositions import ForAll, Proposition, unequal
from theorems.kernel.terms import Array, Element, Relation, Symbol, Term


@dataclass(frozen=True)
class Recurrence:
    """It can be solved for the first and for the last element of `array` that it reads.

    So it continues that array in both directions, whatever the other arrays are, provided that
    the `coefficients` of those two elements are not zero. Those that vary with the indices are
    left to the `provisos`, which are further assumptions about every integer.
    """

    body: Relation
    array: Array
    indices: tuple[Symbol, ...]  # the one that runs along each axis
    offsets: tuple[tuple[int, int], ...]  # the least and greatest along each axis
    coefficients: tuple[Term, ...]
    provisos: tuple[Proposition, ...]


@dataclass(frozen=True)
class Uniform:
    """Its indices occur only as i + c in an array's brackets, with |c| at most `reach`.

    So if the arrays repeat their outermost entries for ever, distant instances are all alike.
    """

    body: Proposition
    indices: tuple[Symbol, ...]
    reach: int


def is_unbounded(assumption: Proposition) -> bool:
    """One that has a single limit is met at every integer, which is more than it asks."""
    return any(None in (binder.lower, binder.upper) for binder in quantifiers(assumption)[1])


def continuations(
    unbounded: Sequence[Proposition],
) -> tuple[list[Recurrence], list[Uniform]] | None:
    """No recurrence's array occurs in an assumption after it. None if neither way applies."""
    waiting, recurrences = list(unbounded), []
    while found := _next_recurrence(waiting):
        waiting.remove(found[0])
        waiting += found[1].provisos
        recurrences.append(found[1])
    uniform = [each for assumption in waiting if (each := _uniform(assumption))]
    return (recurrences, uniform) if len(uniform) == len(waiting) else None


def _next_recurrence(waiting: list[Proposition]) -> tuple[Proposition, Recurrence] | None:
    for position, assumption in enumerate(waiting):
        elsewhere = {v for k, other in enumerate(waiting) if k != position for v in other.free}
        arrays = [v for v in assumption.free - elsewhere if isinstance(v, Array) and not v.integer]
        arrays = [each for each in arrays if not each.real_arguments]
        options = [r for a in arrays if (r := _recurrence(assumption, a))]
        if options:
            # A coefficient with a name in it keeps that name from being zero.
            return assumption, min(
                options,
                key=lambda r: (len(r.provisos), any(c.free for c in r.coefficients), r.array.name),
            )
    return None


def _opened(assumption: Proposition) -> tuple[Proposition, tuple[Symbol, ...]]:
    indices = []
    while isinstance(assumption, ForAll) and None in (assumption.lower, assumption.upper):
        indices.append(assumption.index)
        assumption = assumption.body
    return assumption, tuple(indices)


def _shift(index: Term, among: Sequence[Symbol]) -> tuple[Symbol, int] | None:
    """The i and c of an index i + c."""
    for symbol in among:
        plain = index.free == {symbol} and not conditions(index)
        if plain and (offset := normal(index - symbol).constant) is not None:
            return symbol, int(offset)
    return None


def _recurrence(assumption: Proposition, array: Array) -> Recurrence | None:
    body, indices = _opened(assumption)
    if not isinstance(body, Relation) or any(c.free & {*indices, array} for c in conditions(body)):
        return None
    shifts = {}
    for term, bound in subterms(body):
        if isinstance(term, Element) and term.array == array:
            found = [shift for index in term.indices if (shift := _shift(index, indices))]
            if len(found) < array.rank or bound & term.free:
                return None
            shifts[term] = found
    axes = {tuple(symbol for symbol, _ in found) for found in shifts.values()}
    along = min(axes, key=str)
    if len(axes) > 1 or len(along) != len(indices) or set(along) != set(indices):
        return None
    positions = {term: [offset for _, offset in found] for term, found in shifts.items()}
    offsets = tuple((min(axis), max(axis)) for axis in zip(*positions.values(), strict=True))
    gap = normal(body.gap)
    nested = any(array in a.free for a in gap.atoms if getattr(a, "array", None) != array)
    if nested or sum(least < greatest for least, greatest in offsets) > 1:
        return None
    coefficients, provisos = [], []
    for end in (min, max):
        (atom,) = normal(end(positions, key=positions.__getitem__)).atoms
        coefficient = Polynomial((m - {(atom, 1)}, c) for m, c in gap if atom in dict(m)).term
        if array in coefficient.free or not normal(coefficient):
            return None
        if coefficient.free.isdisjoint(indices):
            coefficients.append(coefficient)
            continue
        if all(least == greatest for least, greatest in offsets):
            return None  # a condition on one element at a time is uniform, with no proviso
        proviso: Proposition = unequal(coefficient, 0)
        for index in indices:
            proviso = ForAll(proviso, index, None, None)
        if _uniform(proviso) is None:
            return None
        provisos.append(proviso)
    return Recurrence(body, array, along, offsets, tuple(coefficients), tuple(provisos))


def _uniform(assumption: Proposition) -> Uniform | None:
    body, indices = _opened(assumption)
    if is_unbounded(body):
        return None
    parts = list(subterms(body))
    shifts = [
        shift
        for term, bound in parts
        if isinstance(term, Element)
        for index in term.indices
        if not bound & index.free and (shift := _shift(index, indices))
    ]
    if any(
        isinstance(t, Element) and t.array.real_arguments and t.free & {*indices} for t, _ in parts
    ):
        return None  # a function has no outermost entries to repeat
    if len(shifts) != sum(term in indices and term not in bound for term, bound in parts):
        return None
    return Uniform(body, indices, max((abs(offset) for _, offset in shifts), default=0))
