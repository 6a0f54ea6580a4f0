"""What can be said about terms, and the conditions under which it means anything."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self, TypeAlias, assert_never

from theorems.kernel.derivatives import expansion
from theorems.kernel.terms import (
    Apply,
    Derivative,
    Element,
    Node,
    Number,
    Operand,
    Product,
    Relation,
    Replacements,
    Sum,
    Symbol,
    Term,
    Use,
    Variable,
    check_sorts,
    check_types,
    free_in,
    lift,
    under_binder,
)


@dataclass(frozen=True, eq=False)
class Either(Node):
    first: Relation
    second: Relation

    def __post_init__(self) -> None:
        check_types(self, Relation, Relation)

    @cached_property
    def free(self) -> frozenset[Variable]:
        return self.first.free | self.second.free

    def replace(self, replacements: Replacements) -> Self:
        return type(self)(self.first.replace(replacements), self.second.replace(replacements))


@dataclass(frozen=True, eq=False)
class ForAll(Node):
    """The body holds at every integer from lower to upper. A limit of None is no limit."""

    body: Proposition
    index: Symbol
    lower: Term | None
    upper: Term | None

    def __post_init__(self) -> None:
        check_sorts("ForAll", (self.index, *self._limits), "s" + "i" * len(self._limits))
        if not isinstance(self.body, Proposition):
            raise TypeError(f"ForAll wants a proposition, not {self.body!r}")

    @property
    def _limits(self) -> list[Term]:
        return [limit for limit in (self.lower, self.upper) if limit is not None]

    @cached_property
    def free(self) -> frozenset[Variable]:
        return (self.body.free - {self.index}) | free_in(self._limits)

    def at(self, value: Term) -> Proposition:
        return self.body.replace({self.index: value})

    def in_range(self, value: Term) -> tuple[Relation, ...]:
        limits = ((">=", self.lower), ("<=", self.upper))
        return tuple(Relation(value, sign, limit) for sign, limit in limits if limit is not None)

    def replace(self, replacements: Replacements) -> Self:
        index, inner = under_binder(self.index, self.body.free, replacements)
        lower, upper = (
            x if x is None else x.replace(replacements) for x in (self.lower, self.upper)
        )
        return type(self)(self.body.replace(inner), index, lower, upper)


Proposition: TypeAlias = Relation | Either | ForAll


def equal(left: Operand, right: Operand) -> Relation:
    return Relation(lift(left), "=", lift(right))


def unequal(left: Operand, right: Operand) -> Relation:
    return Relation(lift(left), "!=", lift(right))


@lru_cache(maxsize=1 << 16)
def conditions(
    subject: Term | Proposition, moving: Symbol | None = None
) -> tuple[Proposition, ...]:
    """What must hold for every part of the subject, as written, to be defined.

    With `moving`, also for each part to be differentiable in that variable.
    """
    return tuple(dict.fromkeys(_conditions(subject, moving)))


def _conditions(subject: Term | Proposition, moving: Symbol | None) -> Iterator[Proposition]:
    match subject:
        case Number() | Symbol():
            pass
        case Relation(first, _, second) | Either(first, second):
            yield from conditions(first) + conditions(second)
        case Sum() | Product() | ForAll():
            limits = subject.lower, subject.upper
            yield from (c for limit in limits if limit is not None for c in conditions(limit))
            yield from (ForAll(c, subject.index, *limits) for c in conditions(subject.body, moving))
        case Derivative(body, variable, point):
            yield from (c.replace({variable: point}) for c in conditions(body, variable))
            for part in (point, body.replace({variable: point}), expansion(subject)):
                yield from conditions(part, moving)
        case Use():
            yield from conditions(subject.value, moving)
        case Element(_, args) | Apply(_, args):
            yield from (condition for arg in args for condition in conditions(arg, moving))
            yield from _domain(subject)
            if moving in subject.free:
                yield from _interior(subject, moving)
        case _:
            assert_never(subject)


@lru_cache(maxsize=1 << 12)
def has_derivative(part: object) -> bool:
    inner = part.__reduce__()[1] if isinstance(part, Node) else part
    return type(part) is Derivative or (type(inner) is tuple and any(map(has_derivative, inner)))


def _interior(term: Term, moving: Symbol) -> tuple[Proposition, ...]:
    """What keeps a function away from its kinks, its jumps and the edge of its domain."""
    match term:
        case Apply("abs" | "step", (arg,)):
            return (unequal(arg, 0),)
        case Apply("delta" | "min" | "max", (first, second)):
            return (unequal(first, second),)
        case Apply("sqrt", (arg,)):
            return (arg > 0,)
        case Apply("pow", (base, exponent)) if moving in exponent.free or not exponent.is_integer:
            return (base > 0,)
    return ()


def _domain(term: Term) -> tuple[Proposition, ...]:
    match term:
        case Apply("div", (_, denominator)):
            return (unequal(denominator, 0),)
        case Apply("pow", (_, Number(value))) if value.denominator == 1 and value >= 0:
            return ()
        case Apply("pow", (base, exponent)):
            no_pole = Either(exponent >= 0, unequal(base, 0))
            whole = equal(Apply("whole", (exponent,)), exponent)
            return (no_pole,) if exponent.is_integer else (no_pole, Either(base >= 0, whole))
        case Apply("sqrt" | "factorial", (arg,)):
            return (arg >= 0,)
        case Apply("digit", (k, place, base)):
            return (k >= 0, place >= 0, base >= 1)
        case Apply("log", (arg,)):
            return (arg > 0,)
        case Apply("whole", (arg,)):
            return (equal(term, arg),)
    return ()
