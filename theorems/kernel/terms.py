"""Immutable terms over the reals. Construction never evaluates, and floats are refused."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import count
from threading import RLock
from typing import Any, Self, TypeAlias, assert_never, cast, get_args
from weakref import WeakValueDictionary

# The arguments of each function: r is any real term, i an integer one. `add` and `mul` take any
# number of reals. step(x) is 1 for x >= 0, else 0; delta(x, y) is 1 for x = y, else 0; whole(x)
# is x, used as an integer; digit(k, j, m) is the digit of m**j when k is written in base m.
SIGNATURES = {
    **dict.fromkeys(("step", "abs", "whole", "sqrt", "exp", "log"), "r"),
    **dict.fromkeys(("div", "pow", "delta", "min", "max"), "rr"),
    "factorial": "i",
    "binomial": "ri",
    "digit": "iii",
}


_NODES: WeakValueDictionary[tuple[object, ...], Any] = WeakValueDictionary()
_NODES_LOCK = RLock()


class _Shared(type):
    """A node is checked as it is built, and then gives way to any equal node that exists."""

    def __call__(cls, *args: object, **named: object) -> Any:
        node = super().__call__(*args, **named)
        with _NODES_LOCK:
            return _NODES.setdefault((cls, *vars(node).values()), node)


class Node(metaclass=_Shared):
    """Nodes of the same structure are one object, so `==` and hashing go by identity."""

    def __init_subclass__(cls) -> None:
        if not cls.__module__.startswith("theorems.kernel."):
            raise TypeError("the kernel's language is closed: it has no rules for a new kind")

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), tuple(getattr(self, field.name) for field in fields(self))  # type: ignore[arg-type]


class _Arithmetic(Node):
    """What every `Term` has. `==` compares structure; `<`, `<=`, `>` and `>=` build relations."""

    @cached_property
    def free(self) -> frozenset[Variable]:
        """The symbols and arrays that the value may depend on."""
        match term := cast("Term", self):
            case Number():
                return frozenset()
            case Symbol():
                return frozenset({term})
            case Element(array, indices):
                return free_in(indices) | {array}
            case Apply(_, args):
                return free_in(args)
            case Sum(body, index, lower, upper) | Product(body, index, lower, upper):
                return (body.free - {index}) | lower.free | upper.free
            case Derivative(body, variable, point):
                return (body.free - {variable}) | point.free
            case Use(definition, args):
                return definition.free | free_in(args)
        assert_never(term)

    @cached_property
    def is_integer(self) -> bool:
        """Whether the shape of the term alone shows that its value is an integer."""
        match term := cast("Term", self):
            case Number(value):
                return value.denominator == 1
            case Symbol():
                return term.integer
            case Element():
                return term.array.integer
            case Apply("add" | "mul" | "abs" | "min" | "max" | "binomial", args):
                return all(arg.is_integer for arg in args)
            case Apply("pow", (base, Number(value))):
                return base.is_integer and value.denominator == 1 and value >= 0
            case Apply(function):
                return function in ("step", "delta", "whole", "factorial", "digit")
            case Sum(body=inner) | Product(body=inner) | Use(value=inner):
                return inner.is_integer
            case Derivative():
                return False
        assert_never(term)

    def replace(self, replacements: Replacements) -> Term:
        """Substitute terms for symbols and definitions for arrays, all at once, without capture."""
        term = cast("Term", self)
        if self.free.isdisjoint(replacements):
            return term
        live = relevant(replacements, self.free)
        if not live or isinstance(term, Number):
            return term
        match term:
            case Symbol():
                return lift(live[term])
            case Element(array, indices):
                indices = tuple(index.replace(live) for index in indices)
                new = live.get(array)
                return Use(new, indices) if isinstance(new, Definition) else Element(array, indices)
            case Apply(function, args):
                return Apply(function, tuple(arg.replace(live) for arg in args))
            case Sum(body, index, lower, upper) | Product(body, index, lower, upper):
                index, inner = under_binder(index, body.free, live)
                limits = lower.replace(live), upper.replace(live)
                return type(term)(body.replace(inner), index, *limits)
            case Derivative(body, variable, point):
                variable, inner = under_binder(variable, body.free, live)
                return Derivative(body.replace(inner), variable, point.replace(live))
            case Use(definition, args):
                if definition.free.isdisjoint(live):
                    return Use(definition, tuple(arg.replace(live) for arg in args))
                return term.value.replace(live)
        assert_never(term)

    def __add__(self, other: Operand) -> Term:
        return _extend("add", lift(self), lift(other))

    def __mul__(self, other: Operand) -> Term:
        return _extend("mul", lift(self), lift(other))

    def __neg__(self) -> Term:
        return apply("mul", -1, lift(self))

    def __sub__(self, other: Operand) -> Term:
        return self + -lift(other)

    def __truediv__(self, other: Operand) -> Term:
        return apply("div", lift(self), other)

    def __pow__(self, other: Operand) -> Term:
        return apply("pow", lift(self), other)

    def __radd__(self, other: Operand) -> Term:
        return lift(other) + lift(self)

    def __rmul__(self, other: Operand) -> Term:
        return lift(other) * lift(self)

    def __rsub__(self, other: Operand) -> Term:
        return lift(other) - lift(self)

    def __rtruediv__(self, other: Operand) -> Term:
        return lift(other) / lift(self)

    def __rpow__(self, other: Operand) -> Term:
        return lift(other) ** lift(self)

    def __le__(self, other: Operand) -> Relation:
        return Relation(lift(self), "<=", lift(other))

    def __lt__(self, other: Operand) -> Relation:
        return Relation(lift(self), "<", lift(other))

    def __ge__(self, other: Operand) -> Relation:
        return Relation(lift(self), ">=", lift(other))

    def __gt__(self, other: Operand) -> Relation:
        return Relation(lift(self), ">", lift(other))


@dataclass(frozen=True, eq=False)
class Number(_Arithmetic):
    value: Fraction

    def __post_init__(self) -> None:
        check_types(self, Fraction)
        # A Fraction keeps the numpy integers that it was made from, and those overflow.
        if any(type(part) is not int for part in self.value.as_integer_ratio()):
            object.__setattr__(self, "value", Fraction(*map(int, self.value.as_integer_ratio())))


@dataclass(frozen=True, eq=False)
class Symbol(_Arithmetic):
    name: str
    integer: bool = False

    def __post_init__(self) -> None:
        check_types(self, str, bool)


@dataclass(frozen=True, eq=False)
class Array(Node):
    """An arbitrary function of `rank` integers, or of reals: then it is an unknown function."""

    name: str
    rank: int = 1
    integer: bool = False
    real_arguments: bool = False

    def __post_init__(self) -> None:
        check_types(self, str, int, bool, bool)

    def __getitem__(self, indices: Operand | tuple[Operand, ...]) -> Term:
        return Element(self, tuple(map(lift, indices if isinstance(indices, tuple) else [indices])))


@dataclass(frozen=True, eq=False)
class Element(_Arithmetic):
    array: Array
    indices: tuple[Term, ...]

    def __post_init__(self) -> None:
        check_types(self, Array)
        sort = "r" if self.array.real_arguments else "i"
        check_sorts(self.array.name, self.indices, sort * self.array.rank)


@dataclass(frozen=True, eq=False)
class Apply(_Arithmetic):
    function: str
    args: tuple[Term, ...]

    def __post_init__(self) -> None:
        check_types(self, str)
        variadic = self.function in ("add", "mul")
        sorts = "r" * max(len(self.args), 1) if variadic else SIGNATURES[self.function]
        check_sorts(self.function, self.args, sorts)


@dataclass(frozen=True, eq=False)
class Sum(_Arithmetic):
    """Empty, hence 0, if upper < lower. The index is bound in the body, not in the limits."""

    body: Term
    index: Symbol
    lower: Term
    upper: Term

    def __post_init__(self) -> None:
        check_sorts("Sum", (self.body, self.index, self.lower, self.upper), "rsii")


@dataclass(frozen=True, eq=False)
class Product(_Arithmetic):
    """Empty, hence 1, if upper < lower. The index is bound as in a sum."""

    body: Term
    index: Symbol
    lower: Term
    upper: Term

    def __post_init__(self) -> None:
        check_sorts("Product", (self.body, self.index, self.lower, self.upper), "rsii")


@dataclass(frozen=True, eq=False)
class Derivative(_Arithmetic):
    """The slope of the body at a point. It means its `derivatives.expansion`.

    The variable is bound, or else x = 0 would turn d(x**2)/dx into d(0)/dx.
    """

    body: Term
    variable: Symbol
    point: Term

    def __post_init__(self) -> None:
        check_sorts("Derivative", (self.body, self.point), "rr")
        if type(self.variable) is not Symbol or self.variable.integer:
            raise TypeError("the variable of a derivative must be a real symbol")


@dataclass(frozen=True, eq=False)
class Definition(Node):
    """A name for a term with parameters. It only abbreviates: a use means its body."""

    name: str
    parameters: tuple[Symbol, ...]
    body: Term

    def __post_init__(self) -> None:
        check_types(self, str, tuple)
        check_sorts(self.name, (self.body,), "r")
        if len({p for p in self.parameters if type(p) is Symbol}) != len(self.parameters):
            raise TypeError(f"the parameters of {self.name} must be distinct symbols")

    @cached_property
    def free(self) -> frozenset[Variable]:
        return self.body.free - set(self.parameters)

    def __call__(self, *args: Operand) -> Term:
        return Use(self, tuple(map(lift, args)))


@dataclass(frozen=True, eq=False)
class Use(_Arithmetic):
    definition: Definition
    args: tuple[Term, ...]

    def __post_init__(self) -> None:
        check_types(self, Definition)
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
        if type(self.sign) is not str or self.sign not in _OPPOSITE:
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


Term: TypeAlias = Number | Symbol | Element | Apply | Sum | Product | Derivative | Use
_KINDS = frozenset(get_args(Term))
Operand: TypeAlias = Term | int | Fraction
Variable: TypeAlias = Symbol | Array
Replacements: TypeAlias = Mapping[Variable, Term | Definition]


def lift(operand: object) -> Term:
    if type(operand) in _KINDS:
        return cast("Term", operand)
    if type(operand) is int:
        return _integer(operand)
    if type(operand) is Fraction:
        return Number(operand)
    raise TypeError(f"wanted a term, an int or a Fraction, not {operand!r}")


@lru_cache(maxsize=1 << 10)
def _integer(value: int) -> Number:
    return Number(Fraction(value))


def apply(function: str, *args: Operand) -> Term:
    return Apply(function, tuple(map(lift, args)))


def _extend(function: str, left: Term, right: Term) -> Term:
    flat = left.args if isinstance(left, Apply) and left.function == function else (left,)
    return Apply(function, (*flat, right))


def check_types(node: Node, *types: type) -> None:
    """The node's first fields have exactly these types: a subclass could answer as it likes."""
    for value, wanted in zip(vars(node).values(), types, strict=False):
        if type(value) is not wanted:
            raise TypeError(f"{type(node).__name__} wants a {wanted.__name__}, not {value!r}")


def check_sorts(owner: str, args: tuple[Term, ...], sorts: str) -> None:
    """Sorts are r for any term, i for an integer term and s for an integer symbol."""
    if type(args) is not tuple or len(args) != len(sorts):
        raise TypeError(f"{owner} takes {len(sorts)} arguments, not {len(args)}")
    for position, (arg, sort) in enumerate(zip(args, sorts, strict=True), start=1):
        if type(arg) not in ((Symbol,) if sort == "s" else _KINDS):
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
    renamed = fresh(index.name, free | arriving, integer=index.integer)
    return renamed, {**inner, index: renamed}
