"""What both parsers produce: expressions, declarations and steps, as they were written."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, get_args

RELATIONS = ("=", "!=", "<=", ">=", "<", ">")
BINDERS = ("Sum", "Product", "Union", "Intersection")
MOMENTS = ("Expectation", "Variance", "Covariance")

Form = Literal[
    "number", "name", "call", "element", "tuple", "sum", "product", "power", "minus", "relation"
]
Keyword = Literal[
    "assume", "let", "integer", "random", "event", "function", "iid", "independent", "vector",
    "matrix", "invertible", "use", "distribution", "unread",
]  # fmt: skip
RANDOM: tuple[Keyword, ...] = ("random", "iid", "independent", "distribution")
CaveatKind = Literal["guess", "doubt", "domain"]
KEYWORDS: dict[str, Keyword] = {
    **{word: word for word in get_args(Keyword) if word not in ("distribution", "unread")},
    "integers": "integer",
    "events": "event",
    "functions": "function",
    "vectors": "vector",
    "matrices": "matrix",
}


@dataclass(frozen=True)
class Position:
    line: int
    cell: int | None = None
    file: str | None = None  # None for a text that came from no file

    def __str__(self) -> str:
        cell = "" if self.cell is None else f"cell {self.cell}:"
        return f"{self.file}:{cell}{self.line}" if self.file else f"{cell}line {self.line}"


@dataclass(frozen=True)
class Expression:
    """`text` is the number, name or sign; for a chain of operators, those between its `parts`."""

    kind: Form
    line: int = field(compare=False)
    text: str = ""
    parts: tuple[Expression, ...] = ()
    source: str = field(default="", compare=False)  # the author's LaTeX

    def __str__(self) -> str:
        return _plain(self)[0]

    @property
    def is_variable(self) -> bool:
        return self.kind in ("name", "element")

    def calls(self, *functions: str) -> bool:
        return self.kind == "call" and self.text in functions

    def walk(self) -> Iterator[Expression]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @cached_property
    def names(self) -> frozenset[str]:
        """Of numbers, arrays and functions, outside any sum over them."""
        found = frozenset([self.text] if self.is_variable or self.kind == "call" else [])
        for part in self.parts:
            if part.kind == "tuple" and self.calls(*BINDERS):  # it binds in all that came before
                found = (found - {part.parts[0].text}).union(*(p.names for p in part.parts[1:]))
            else:
                found |= part.names
        return found


def quoted(expression: Expression) -> str:
    written = expression.source or str(expression)
    written = written[1:-1] if expression.kind == "name" and written[0] == "{" else written
    return written if len(written) <= 80 else f"{written[:76]} ..."


def call(function: str, *parts: Expression) -> Expression:
    return Expression("call", parts[0].line if parts else 0, function, parts)


def numeral(value: object, line: int = 0) -> Expression:
    return Expression("number", line, str(value))


def named(name: str, line: int = 0) -> Expression:
    return Expression("name", line, name)


def related(left: Expression, sign: str, right: Expression) -> Expression:
    return Expression("relation", left.line, sign, (left, right))


def power(base: Expression, exponent: Expression) -> Expression:
    return Expression("power", base.line, parts=(base, exponent))


def negated(operand: Expression) -> Expression:
    return Expression("minus", operand.line, parts=(operand,))


def bracketed(*parts: Expression) -> Expression:
    return Expression("tuple", parts[0].line, parts=parts)


def conjunction(events: Sequence[Expression]) -> Expression:
    return events[0] if len(events) == 1 else call("And", *events)


def chained(operators: Sequence[str], *parts: Expression) -> Expression:
    """`chained("*/", a, b, c)` is a*b/c."""
    if not operators:
        return parts[0]
    kind: Form = "sum" if operators[0] in "+-" else "product"
    return Expression(kind, parts[0].line, "".join(operators), parts)


def substituted(expression: Expression, name: str, value: Expression) -> Expression:
    if expression == named(name):
        return value
    if name not in expression.names:
        return expression
    return replace(expression, parts=tuple(substituted(p, name, value) for p in expression.parts))


@dataclass(frozen=True)
class Range:
    index: str
    limits: tuple[Expression, Expression] | None

    def __str__(self) -> str:
        if self.limits is None:
            return f"every {self.index}"
        return f"{self.index} in {self.limits[0]}..{self.limits[1]}"


@dataclass(frozen=True)
class Caveat:
    """A `guess` makes a proof conditional. A `doubt` voids any witness, and a `domain` voids
    one at which a side is undefined."""

    kind: CaveatKind
    text: str


@dataclass(frozen=True)
class Declaration:
    """The parts of a let are its head and body; of a vector or matrix, its name and sizes."""

    kind: Keyword
    place: Position
    parts: tuple[Expression, ...]
    ranges: tuple[Range, ...] = ()
    stated: bool = True  # by a declaration, as opposed to taken from a formula
    caveats: tuple[Caveat, ...] = ()
    local: bool = False  # said for one step alone: before its arrow, or beside it

    @cached_property
    def names(self) -> frozenset[str]:
        limits = [limit for each in self.ranges for limit in each.limits or ()]
        found = frozenset().union(*(part.names for part in (*self.parts, *limits)))
        if self.kind == "let":
            found -= {parameter.text for parameter in self.head.parts}
        return found - {each.index for each in self.ranges}

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset(part.text for part in self.parts[0].walk() if part.is_variable)

    @cached_property
    def head(self) -> Expression:
        """What is declared. In `let s^2 = ...` that is s."""
        first = self.parts[0]
        return first.parts[0] if first.kind == "power" else first

    @property
    def heads(self) -> tuple[Expression, ...]:
        return self.parts if self.kind in ("iid", "independent") else (self.head,)

    def __str__(self) -> str:
        first, *rest = map(str, self.parts)
        match self.kind:
            case "let":
                return f"let {first} = {rest[0]}"
            case "vector" | "matrix" if rest:
                return f"{self.kind} {first} in R^({', '.join(rest)})"
            case "distribution":
                return f"{first} ~ {rest[0]}"
        ranges = f" for {', '.join(map(str, self.ranges))}" if self.ranges else ""
        return f"{self.kind} {', '.join([first, *rest])}{ranges}"


def assumption(place: Position, relation: Expression, **how: Any) -> Declaration:
    return Declaration("assume", place, (relation,), **how)


class Declared:
    """Declarations, looked up by name."""

    def __init__(self, declarations: Sequence[Declaration]) -> None:
        self.all = tuple(declarations)
        self.lets = {(d.head.text, len(d.head.parts)): d for d in self.of("let")}
        self.shapes = {(d.head.text, len(d.head.parts)): d for d in self.of("vector", "matrix")}
        self.integers, self.events = self.names("integer"), self.names("event")
        self.random = self.names(*RANDOM) - self.events
        self.tensors = self.names("vector", "matrix")
        self.defined = {name for name, _ in self.lets}
        called = (d.head.text for d in self.lets.values() if d.head.kind == "call")
        self.functions = self.names("function").union(called)

    def of(self, *kinds: Keyword) -> list[Declaration]:
        return [each for each in self.all if each.kind in kinds]

    def names(self, *kinds: Keyword) -> frozenset[str]:
        return frozenset(head.text for each in self.of(*kinds) for head in each.heads)

    def let(self, name: str) -> Declaration:
        return next(each for (defined, _), each in self.lets.items() if defined == name)

    def through_lets(self, names: Iterable[str]) -> set[str]:
        """The names, and all that the lets among them are written in."""
        found, waiting = set[str](), [*names]
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                lets = (let for (defined, _), let in self.lets.items() if defined == name)
                waiting += (inner for let in lets for inner in let.names)
        return found

    @cached_property
    def numbers(self) -> frozenset[str]:
        """The names that an assumption or a let treats as plain numbers."""
        plain = self.defined.union(self.integers, *(d.variables for d in self.of("assume")))
        return frozenset(plain - self.functions - self.tensors)

    @cached_property
    def stated(self) -> frozenset[str]:
        """The names that occur in a declaration proper."""
        return frozenset().union(*(each.names for each in self.all if each.stated))


Limits = tuple[Expression, Expression]


@dataclass
class Usage:
    """How names are used in a formula, or in a whole document."""

    bare: set[str] = field(default_factory=set)  # with no bracket after them
    applied: set[str] = field(default_factory=set)  # to one name or number, as in f(x)
    indices: set[str] = field(default_factory=set)  # of a sum, or alone as its limit
    loose: set[str] = field(default_factory=set)  # indices outside any sum over them
    indexed: set[str] = field(default_factory=set)
    tensors: set[str] = field(default_factory=set)  # transposed, or in a norm
    quantities: set[str] = field(default_factory=set)  # d and e, if seen to be the author's own
    densities: set[str] = field(default_factory=set)  # p, if it is written as in p(x | y)
    averaged_over: set[str] = field(default_factory=set)  # the subscripts of E, Var and the like
    words: set[str] = field(default_factory=set)  # runs of letters that are one name
    ranges: dict[str, dict[Limits, None]] = field(default_factory=lambda: defaultdict(dict))
    spellings: dict[str, str] = field(default_factory=dict)

    def update(self, other: Usage) -> None:
        for name, found in vars(other).items():
            if name != "ranges":
                vars(self)[name].update(found)
        for index, limits in other.ranges.items():
            self.ranges[index].update(limits)


@dataclass(frozen=True)
class Ambiguity:
    question: str
    settled: bool  # by a convention, so that the other reading can only excuse a false step


@dataclass(frozen=True)
class WrittenStep:
    """A relation to be checked, with all that is in force where it stands."""

    place: Position
    written: str
    relation: Expression | None  # None if it could not be read
    declarations: tuple[Declaration, ...] = ()
    earlier: tuple[Expression, ...] = ()  # the sides before it in its chain
    problem: str = ""  # why it could not be read
    others: tuple[tuple[Ambiguity, WrittenStep], ...] = ()  # the less likely readings
    caveats: tuple[Caveat, ...] = ()
    premise: bool = False  # of an implication: it may be a supposition, and no claim
    usage: Usage | None = None  # of names in its document; None in a plain file
    typeset: str = ""  # both its sides, in LaTeX

    @property
    def texts(self) -> list[str]:
        """Every name and number in it, and in the start of its chain."""
        sides = filter(None, (self.relation, *self.earlier))
        return [part.text for side in sides for part in side.walk()]


@dataclass(frozen=True)
class Derivation:
    """A file as it was read."""

    steps: tuple[WrittenStep, ...]
    declarations: tuple[Declaration, ...]
    warnings: tuple[str, ...] = ()


# Plain syntax

_RELATION, _SUM, _PRODUCT, _POWER, _ATOM = range(5)
SHORT = {"Expectation": "E", "Variance": "Var", "Covariance": "Cov", "Probability": "P"}


def _tight(expression: Expression, level: int) -> str:
    printed, binding = _plain(expression)
    return printed if binding >= level else f"({printed})"


def _plain(expression: Expression) -> tuple[str, int]:
    text, parts = expression.text, expression.parts
    match expression.kind:
        case "number" | "name":
            return text, _ATOM
        case "element":
            return f"{text}[{', '.join(map(str, parts))}]", _ATOM
        case "call" if text == "Given":
            return " | ".join(map(str, parts)), _RELATION
        case "call" | "tuple":
            return f"{SHORT.get(text, text)}({', '.join(map(str, parts))})", _ATOM
        case "relation":
            return f"{parts[0]} {text} {parts[1]}", _RELATION
        case "minus":
            return f"-{_tight(parts[0], _PRODUCT)}", _SUM
        case "power":
            return f"{_tight(parts[0], _ATOM)}^{_tight(parts[1], _ATOM)}", _POWER
        case "sum":
            later = (f" {s} {_tight(p, _PRODUCT)}" for s, p in zip(text, parts[1:], strict=True))
            return _tight(parts[0], _SUM) + "".join(later), _SUM
        case "product":
            later = (s + _tight(p, _POWER) for s, p in zip(text, parts[1:], strict=True))
            return _tight(parts[0], _PRODUCT) + "".join(later), _PRODUCT
