"""The instances of quantified facts that could bear on a term.

A fact about x[t + 1] for all t is tried at t = k - 1 if the term mentions x[k].
"""

from collections.abc import Hashable, Iterator
from functools import lru_cache

from theorems.expressions.walk import subterms
from theorems.kernel import rules
from theorems.kernel.normal import normal
from theorems.kernel.propositions import ForAll, Proposition
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Apply, Element, Product, Relation, Sum, Symbol, Term
from theorems.proving.context import Context, remembered
from theorems.proving.derived import discharged
from theorems.proving.linear import linear

Slot = tuple[Hashable, Term]  # a place where an integer stands, and the term in it
_INDEX = Symbol("?index", integer=True)


def in_range(context: Context, condition: Proposition) -> Theorem | None:
    return linear(context, condition) if isinstance(condition, Relation) else None


@remembered
def instances(context: Context, term: Term) -> tuple[Theorem, ...]:
    quantified = [fact for fact in context.facts if isinstance(fact.conclusion, ForAll)]
    if not quantified:
        return ()
    slots = _slots(term)
    return tuple(found for fact in quantified for found in _instances(context, fact, slots))


def _instances(context: Context, fact: Theorem, slots: tuple[Slot, ...]) -> Iterator[Theorem]:
    if isinstance(fact.conclusion, Relation):
        yield fact
    elif isinstance(fact.conclusion, ForAll):
        for value in _candidates(fact.conclusion, slots):
            if special := _specialised(context, fact, value):
                yield from _instances(context, special, slots)


@remembered
def _specialised(context: Context, fact: Theorem, value: Term) -> Theorem | None:
    return discharged(context, rules.specialise(fact, value), in_range, keep=fact.hypotheses)


def _candidates(fact: ForAll, slots: tuple[Slot, ...]) -> list[Term]:
    values = (
        value
        for place, pattern in _patterns(fact)
        for other_place, found in slots
        if other_place == place
        for value in _solutions(pattern, found)
    )
    return list(dict.fromkeys(values))


@lru_cache(maxsize=4096)
def _patterns(fact: ForAll) -> tuple[Slot, ...]:
    return tuple(slot for slot in _slots(fact.at(_INDEX)) if _INDEX in slot[1].free)


@lru_cache(maxsize=1 << 14)
def _solutions(pattern: Term, found: Term) -> tuple[Term, ...]:
    """The index at which the pattern is the term found, for c + index and c - index."""
    values = (normal(_INDEX + way * (found - pattern)).term for way in (1, -1))
    return tuple(value for value in values if _INDEX not in value.free and value.is_integer)


@lru_cache(maxsize=4096)
def _slots(subject: Term | Proposition) -> tuple[Slot, ...]:
    slots: list[Slot] = []
    for term, bound in subterms(subject):
        match term:
            case Element(head, args) | Apply(head, args) if head not in ("add", "mul"):
                places = [((head, k), arg) for k, arg in enumerate(args)]
            case Sum(upper=upper) | Product(upper=upper):
                # As a length, since the normal form starts every sum at 1.
                places = [(("Sum", 0), upper - term.lower + 1)]
            case _:
                continue
        slots += [(p, arg) for p, arg in places if arg.is_integer and bound.isdisjoint(arg.free)]
    return tuple(dict.fromkeys(slots))
