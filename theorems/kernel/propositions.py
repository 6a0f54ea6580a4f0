"""What can be said about terms, beyond one relation."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeAlias

from theorems.kernel.terms import (
    Node,
    Operand,
    Relation,
    Replacements,
    Symbol,
    Term,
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
