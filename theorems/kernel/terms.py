"""Immutable terms over the reals. Construction never evaluates, and floats are refused."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import cached_property
from itertools import count
from typing import Self, TypeAlias

# The arguments of each function: r is any real term, i an integer one. `add` and `mul` take any
# number of reals. step(x) is 1 for x >= 0, else 0; delta(x, y) is 1 for x = y, else 0; whole(x)
# is x, used as an integer; bit(k, j) is the digit of 2**j in k.
SIGNATURES = {
    **dict.fromkeys(("step", "abs", "whole", "sqrt", "exp", "log"), "r"),
    **dict.fromkeys(("div", "pow", "delta", "min", "max"), "rr"),
    "factorial": "i",
    "binomial": "ri",
    "bit": "ii",
}


class Node:
    """Structural equality with a cached hash, for the frozen dataclasses of the kernel."""

    @cached_property
    def _parts(self) -> tuple[object, ...]:
        return tuple(getattr(self, field.name) for field in fields(self))  # type: ignore[arg-type]

    @cached_property
    def _hash(self) -> int:
        return hash((type(self).__name__, self._parts))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        same_kind = isinstance(other, Node) and type(self) is type(other)
        return same_kind and self._hash == hash(other) and self._parts == other._parts  # type: ignore[attr-defined]

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), self._parts  # a cached hash would be stale in another process


class Term(Node):
    """`==` compares structure. `<`, `<=`, `>` and `>=` build relations."""

    @cached_property
    def free(self) -> frozenset[Variable]:
        """The symbols and arrays that the value may depend on."""
        match self:
            case Symbol():
                return frozenset({self})
            case Element(array, indices):
                return free_in(indices) | {array}
            case Apply(_, args):
                return free_in(args)
            case Sum(body, index, lower, upper):
                return (body.free - {index}) | lower.free | upper.free
            case Use(definition, args):
                return definition.free | free_in(args)
        return frozenset()

    @cached_property
    def is_integer(self) -> bool:
        """Whether the shape of the term alone shows that its value is an integer."""
        match self:
            case Number(value):
                return value.denominator == 1
            case Symbol(_, integer) | Element(Array(_, _, integer)):
                return integer
            case Apply("add" | "mul" | "abs" | "min" | "max" | "binomial", args):
                return all(arg.is_integer for arg in args)
            case Apply("pow", (base, Number(value))):
                return base.is_integer and value.denominator == 1 and value >= 0
            case Apply(function):
                return function in ("step", "delta", "whole", "factorial", "bit")
            case Sum(body=inner) | Use(value=inner):
                return inner.is_integer
        return False

    def replace(self, replacements: Replacements) -> Term:
        """Substitute terms for symbols and definitions for arrays, all at once, without capture."""
        live = relevant(replacements, self.free)
        if not live:
            return self
        match self:
            case Symbol():
                return lift(live[self])
            case Element(array, indices):
                indices = tuple(index.replace(live) for index in indices)
                new = live.get(array)
                return Use(new, indices) if isinstance(new, Definition) else Element(array, indices)
            case Apply(function, args):
                return Apply(function, tuple(arg.replace(live) for arg in args))
            case Sum(body, index, lower, upper):
                index, inner = under_binder(index, body.free, live)
                return Sum(body.replace(inner), index, lower.replace(live), upper.replace(live))
            case Use(definition, args) if definition.free.isdisjoint(live):
                return Use(definition, tuple(arg.replace(live) for arg in args))
            case Use():
                return self.value.replace(live)
        raise TypeError(f"not a term: {self!r}")

    def __add__(self, other: Operand) -> Term:
        return _extend("add", self, lift(other))

    def __mul__(self, other: Operand) -> Term:
        return _extend("mul", self, lift(other))

    def __neg__(self) -> Term:
        return apply("mul", -1, self)

    def __sub__(self, other: Operand) -> Term:
        return self + -lift(other)

    def __truediv__(self, other: Operand) -> Term:
        return apply("div", self, other)

    def __pow__(self, other: Operand) -> Term:
        return apply("pow", self, other)

    def __radd__(self, other: Operand) -> Term:
        return lift(other) + self

    def __rmul__(self, other: Operand) -> Term:
        return lift(other) * self

    def __rsub__(self, other: Operand) -> Term:
        return lift(other) - self

    def __rtruediv__(self, other: Operand) -> Term:
        return lift(other) / self

    def __rpow__(self, other: Operand) -> Term:
        return lift(other) ** self

    def __le__(self, other: Operand) -> Relation:
        return Relation(self, "<=", lift(other))

    def __lt__(self, other: Operand) -> Relation:
        return Relation(self, "<", lift(other))

    def __ge__(self, other: Operand) -> Relation:
        return Relation(self, ">=", lift(other))

    def __gt__(self, other: Operand) -> Relation:
        return Relation(self, ">", lift(other))


@dataclass(frozen=True, eq=False)
class Number(Term):
    value: Fraction

    def __post_init__(self) -> None:
        if type(self.value) is not Fraction:
            raise TypeError(f"a number must be a Fraction, not {self.value!r}")
        # A Fraction keeps the numpy integers that it was made from, and those overflow.
        if any(type(part) is not int for part in self.value.as_integer_ratio()):
            object.__setattr__(self, "value", Fraction(*map(int, self.value.as_integer_ratio())))


@dataclass(frozen=True, eq=False)
class Symbol(Term):
    name: str
    integer: bool = False


@dataclass(frozen=True, eq=False)
class Array(Node):
    """An arbitrary function of `rank` integers."""

    name: str
    rank: int = 1
    integer: bool = False

    def __getitem__(self, indices: Operand | tuple[Operand, ...]) -> Term:
        return Element(self, tuple(map(lift, indices if isinstance(indices, tuple) else [indices])))


@dataclass(frozen=True, eq=False)
class Element(Term):
    array: Array
    indices: tuple[Term, ...]

    def __post_init__(self) -> None:
        check_sorts(self.array.name, self.indices, "i" * self.array.rank)


@dataclass(frozen=True, eq=False)
class Apply(Term):
    function: str
    args: tuple[Term, ...]

    def __post_init__(self) -> None:
        variadic = self.function in ("add", "mul")
        sorts = "r" * max(len(self.args), 1) if variadic else SIGNATURES[self.function]
        check_sorts(self.function, self.args, sorts)


@dataclass(frozen=True, eq=False)
class Sum(Term):
    """Empty, hence 0, if upper < lower. The index is bound in the body, not in the limits."""

    body: Term
    index: Symbol
    lower: Term
    upper: Term

    def __post_init__(self) -> None:
        check_sorts("Sum", (self.body, self.index, self.lower, self.upper), "rsii")


@dataclass(frozen=True, eq=False)
class Definition(Node):
    """A name for a term with parameters. It only abbreviates: a use means its body."""

    name: str
    parameters: tuple[Symbol, ...]
    body: Term

    def __post_init__(self) -> None:
        if len(set(self.parameters)) != len(self.parameters):
            raise TypeError(f"{self.name} names a parameter twice")

    @cached_property
    def free(self) -> frozenset[Variable]:
        return self.body.free - set(self.parameters)

    def __call__(self, *args: Operand) -> Term:
        return Use(self, tuple(map(lift, args)))


@dataclass(frozen=True, eq=False)
class Use(Term):
    definition: Definition
    args: tuple[Term, ...]

    def __post_init__(self) -> None:
        sorts = "".join("i" if p.integer else "r" for p in self.definition.parameters)
        check_sorts(self.definition.name, self.args, sorts)

    @cached_property
    def value(self) -> Term:
        definition = self.definition
        return definition.body.replace(dict(zip(definition.parameters, self.args, strict=True)))


_OPPOSITE = {"=": "!=", "!=": "=", "<=": ">", ">": "<=", ">=": "<", "<": ">="}


@dataclass(frozen=True, eq=False)
class Relation(Node):
    left: Term
    sign: str
    right: Term

    def __post_init__(self) -> None:
        if self.sign not in _OPPOSITE:
            raise TypeError(f"unknown relation {self.sign!r}")
        check_sorts(self.sign, (self.left, self.right), "rr")

    def __bool__(self) -> bool:
        raise TypeError("a relation has no truth value; write a < b < c as two relations")

    @cached_property
    def free(self) -> frozenset[Variable]:
        return self.left.free | self.right.free

    @cached_property
    def gap(self) -> Term:
        """The term that the relation calls zero, non-zero, non-negative or positive."""
        return self.right - self.left if self.sign in ("<", "<=") else self.left - self.right

    @property
    def strict(self) -> bool:
        return self.sign in ("<", ">")

    @property
    def negation(self) -> Relation:
        return Relation(self.left, _OPPOSITE[self.sign], self.right)

    def replace(self, replacements: Replacements) -> Self:
        left, right = self.left.replace(replacements), self.right.replace(replacements)
        return type(self)(left, self.sign, right)


Operand: TypeAlias = Term | int | Fraction
Variable: TypeAlias = Symbol | Array
Replacements: TypeAlias = Mapping[Variable, Term | Definition]


def lift(operand: object) -> Term:
    if isinstance(operand, Term):
        return operand
    if type(operand) in (int, Fraction):
        return Number(Fraction(operand))  # type: ignore[call-overload]
    raise TypeError(f"wanted a term, an int or a Fraction, not {operand!r}")


def apply(function: str, *args: Operand) -> Term:
    return Apply(function, tuple(map(lift, args)))


def _extend(function: str, left: Term, right: Term) -> Term:
    flat = left.args if isinstance(left, Apply) and left.function == function else (left,)
    return Apply(function, (*flat, right))


def check_sorts(owner: str, args: tuple[Term, ...], sorts: str) -> None:
    """Sorts are r for any term, i for an integer term and s for an integer symbol."""
    if not isinstance(args, tuple) or len(args) != len(sorts):
        raise TypeError(f"{owner} takes {len(sorts)} arguments, not {len(args)}")
    for position, (arg, sort) in enumerate(zip(args, sorts, strict=True), start=1):
        if not isinstance(arg, Symbol if sort == "s" else Term):
            raise TypeError(f"argument {position} of {owner} cannot be {arg!r}")
        if sort != "r" and not arg.is_integer:
            raise TypeError(f"argument {position} of {owner} must be an integer")


def free_in(terms: Iterable[Term | Definition]) -> frozenset[Variable]:
    return frozenset().union(*(term.free for term in terms))


def fresh(name: str, taken: Iterable[Variable], *, integer: bool = True) -> Symbol:
    """A symbol called `name`, numbered if that name is taken."""
    names = {variable.name for variable in taken}
    numbered = (f"{name}{number or ''}" for number in count())
    return Symbol(next(each for each in numbered if each not in names), integer)


def relevant(
    replacements: Replacements, free: frozenset[Variable]
) -> dict[Variable, Term | Definition]:
    """The replacements for the given variables, each checked to be of its variable's sort."""
    live = {old: new for old, new in replacements.items() if old in free and old != new}
    for old, new in live.items():
        if isinstance(old, Array) != isinstance(new, Definition):
            raise TypeError(f"{old.name}: replace a symbol by a term, an array by a definition")
        value = new.body if isinstance(new, Definition) else lift(new)
        if old.integer and not value.is_integer:
            raise TypeError(f"{old.name} is an integer, so its replacement must be one")
    return live


def under_binder(
    index: Symbol, free: frozenset[Variable], replacements: Replacements
) -> tuple[Symbol, Replacements]:
    """The index and the replacements for a body with these free variables, avoiding capture."""
    inner = relevant(replacements, free - {index})
    arriving = free_in(inner.values())
    if index not in arriving:
        return index, inner
    renamed = fresh(index.name, free | arriving)
    return renamed, {**inner, index: renamed}
