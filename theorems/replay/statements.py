"""A statement twice: as a Coq user reads it, and as the data of `coq/Statements.v`.

Coq checks that the data unfolds to the very words, so the two are spelled alike.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import groupby
from typing import assert_never

from theorems.kernel.normal import MAX_EXPONENT
from theorems.kernel.propositions import Either, ForAll, Proposition
from theorems.kernel.terms import (
    Apply,
    Definition,
    Derivative,
    Element,
    Number,
    Product,
    Relation,
    Sum,
    Symbol,
    Term,
    Use,
    Variable,
    fresh,
    lift,
)
from theorems.replay.encoding import BINDERS, SIGNS, head, limits, operation, rank, rational, slope
from theorems.replay.source import WIDTH, CoqCode, CoqNames, call

_FUNCTIONS = {"abs": "Rabs", "min": "Rmin", "max": "Rmax", "log": "ln", "pow": "power"}
# Coq's levels: the lower binds tighter.
_NAME, _CALL, _POWER, _MINUS, _TIMES, _PLUS = 0, 10, 30, 35, 40, 50
_BREAKS = (r" (->|:=|=>|\\/) ", r" [<=>]+ ", r" [-+] ", r" [*/] ", r"\) (?=\()")


def variables(propositions: Iterable[Proposition]) -> list[Variable]:
    free = frozenset[Variable]().union(*(each.free for each in propositions))
    return sorted(free, key=lambda variable: (variable.name, repr(variable)))


def type_of(variable: Variable) -> str:
    return "R -> " * rank(variable) + ("Z" if variable.integer else "R")


def _natural(exponent: Term) -> int | None:
    if isinstance(exponent, Number) and exponent.is_integer and 0 <= exponent.value <= MAX_EXPONENT:
        return int(exponent.value)
    return None


def _opposite_of(subject: Term) -> Term | None:
    match subject:
        case Apply("mul", (factor, other)) if factor == lift(-1):
            return other
    return None


def _paired(subject: Term) -> Term:
    """A product that starts with -1 has the opposite of its next factor for its first."""
    match subject:
        case Apply("mul", (first, second, third, *rest)) if first == lift(-1):
            return Apply("mul", (-second, third, *rest))
    return subject


def _unshadowed(subject: Proposition) -> Proposition:
    """In words, the limits of a quantifier stand after its index, which must not hide theirs."""
    if isinstance(subject, ForAll) and subject.index in subject.free:
        index = fresh(subject.index.name, subject.free)
        return ForAll(subject.at(index), index, subject.lower, subject.upper)
    return subject


def _in_z(subject: Term) -> bool:
    if isinstance(subject, Apply) and subject.function in ("add", "mul"):
        return len(subject.args) == 1 and _in_z(subject.args[0])
    return isinstance(subject, Symbol | Element) and subject.is_integer


# In words


def written(hypotheses: Sequence[Proposition], conclusions: Sequence[Proposition]) -> str:
    writer, free = _Writer(), variables([*hypotheses, *conclusions])
    binders = [
        f"({' '.join(map(writer.name, group))} : {kind})" for kind, group in groupby(free, type_of)
    ]
    lines = [f"{writer.clause(each)} ->" for each in hypotheses]
    if len(conclusions) == 1:
        lines.append(writer.proposition(conclusions[0], frozenset()))
    else:
        lines += " /\\\n".join(map(writer.clause, conclusions)).split("\n")
    opening = [f"forall {' '.join(binders)},"] if binders else []
    return "\n".join(map(_wrapped, [*opening, *writer.abbreviations.values(), *lines]))


def _wrapped(line: str) -> str:
    """Broken after the outermost and loosest operator that leaves a line at least a third full."""
    lines, rest = [], "  " + line
    while len(rest) >= WIDTH:
        places = [
            (rest.count(")", 0, end) - rest.count("(", 0, end), -tightness, end)
            for tightness, operators in enumerate(_BREAKS)
            for found in re.finditer(operators, rest[: WIDTH + 1])
            if (end := found.end()) > WIDTH // 3
        ]
        if not places:
            break
        end = max(places)[-1]
        lines.append(rest[:end].rstrip())
        rest = "    " + rest[end:]
    return "\n".join([*lines, rest])


@dataclass
class _Writer:
    names: CoqNames = field(default_factory=CoqNames)
    abbreviations: dict[str, str] = field(default_factory=dict)

    def name(self, variable: Variable) -> str:
        return self.names.of(variable, variable.name)

    def clause(self, subject: Proposition) -> str:
        text = self.proposition(subject, frozenset())
        return text if isinstance(subject, Relation) else f"({text})"

    def proposition(self, subject: Proposition, bound: frozenset[Symbol]) -> str:
        match subject := _unshadowed(subject):
            case Relation(left, sign, right):
                sides = self.term(left, bound), sign.replace("!=", "<>"), self.term(right, bound)
                # Coq takes the type of an equation from its left side.
                return " ".join(sides) + (" :> R" if sign in ("=", "!=") and _in_z(left) else "")
            case Either(first, second):
                return f"{self.proposition(first, bound)} \\/ {self.proposition(second, bound)}"
            case ForAll(body, index, lower, upper):
                i = self.name(index)
                if lower is not None and upper is not None:
                    within = f"{self.term(lower, bound)} <= {i} <= {self.term(upper, bound)} -> "
                else:
                    ends = subject.in_range(index)
                    within = "".join(f"{i} {r.sign} {self.term(r.right, bound)} -> " for r in ends)
                return f"forall {i} : Z, {within}{self.proposition(body, bound | {index})}"
        assert_never(subject)

    def term(self, subject: Term, bound: frozenset[Symbol], level: int = _PLUS) -> str:
        text, own = self._at_level(_paired(subject), bound)
        return text if own <= level else f"({text})"

    def _at_level(self, subject: Term, bound: frozenset[Symbol]) -> tuple[str, int]:
        def part(inner: Term, level: int) -> str:
            return self.term(inner, bound, level)

        def applied(function: str, args: Sequence[Term]) -> tuple[str, int]:
            return " ".join([function, *(part(a, _NAME) for a in args)]), _CALL if args else _NAME

        def binding(function: str, index: Symbol, body: Term) -> str:
            return f"{function} (fun {self.name(index)} => {self.term(body, bound | {index})})"

        if (other := _opposite_of(subject)) is not None:
            # Coq would read - 0 as one numeral.
            return f"- {part(other, -1 if isinstance(other, Number) else _POWER)}", _MINUS
        match subject:
            case Number(value) if value.denominator == 1:
                return str(value), _MINUS if value < 0 else _NAME
            case Number(value):
                return f"{value.numerator} / {value.denominator}", _TIMES
            case Symbol():
                return self.name(subject), _NAME
            case Element(array, indices):
                return applied(self.name(array), indices)
            case Apply("add" | "mul", (only,)):
                return self._at_level(_paired(only), bound)
            case Apply("add", (first, *rest)):
                signed = [
                    f"+ {part(arg, _TIMES)}" if less is None else f"- {part(less, _TIMES)}"
                    for arg, less in zip(rest, map(_opposite_of, rest), strict=True)
                ]
                return " ".join([part(first, _PLUS), *signed]), _PLUS
            case Apply("mul" | "div" as function, (first, *rest)):
                factors = part(first, _TIMES), *(part(arg, _POWER) for arg in rest)
                return (" * " if function == "mul" else " / ").join(factors), _TIMES
            case Apply("pow", (base, exponent)) if (k := _natural(exponent)) is not None:
                return f"{part(base, _NAME)} ^ {k}", _POWER
            case Apply(function, args):
                return applied(_FUNCTIONS.get(function, function), args)
            case Sum(body, index, lower, upper) | Product(body, index, lower, upper):
                return applied(binding(type(subject).__name__, index, body), (lower, upper))
            case Derivative(body, variable, point):
                return applied(binding("derivative", variable, body), (point,))
            case Use(definition, args):
                # A definition may mention an index that is bound where it is used.
                caught = tuple(sorted(bound & definition.free, key=repr))
                return applied(self._abbreviation(definition, caught), (*caught, *args))
        assert_never(subject)

    def _abbreviation(self, definition: Definition, caught: tuple[Symbol, ...]) -> str:
        name = self.names.of((definition, caught), definition.name)
        if name not in self.abbreviations:
            parameters = (*caught, *definition.parameters)
            binder = f" ({' '.join(map(self.name, parameters))} : R)" if parameters else ""
            body = self.term(definition.body, frozenset(parameters))
            self.abbreviations[name] = f"let {name}{binder} : R := {body} in"
        return name


# As data


@dataclass(frozen=True)
class _Place:
    """What the bound names mean: the depth of a binder, or an argument where it was written."""

    meanings: Mapping[Symbol, int | tuple[Term, _Place]] = field(default_factory=dict)
    depth: int = 0

    def under(self, index: Symbol) -> _Place:
        return _Place({**self.meanings, index: self.depth}, self.depth + 1)


_OUTSIDE = _Place()


def sentence(subject: Proposition, place: _Place = _OUTSIDE) -> CoqCode:
    match subject := _unshadowed(subject):
        case Relation(left, sign, right):
            return call("Says", SIGNS[sign], _formula(left, place), _formula(right, place))
        case Either(first, second):
            return call("Or", sentence(first, place), sentence(second, place))
        case ForAll(body, index, lower, upper):
            ends = limits((lower, upper), lambda limit: _formula(limit, place))
            return call("Each", sentence(body, place.under(index)), *ends)
    assert_never(subject)


def _formula(subject: Term, place: _Place) -> CoqCode:
    def parts(*terms: Term) -> list[CoqCode]:
        return [_formula(each, place) for each in terms]

    if (other := _opposite_of(subject := _paired(subject))) is not None:
        return call("Opposite", *parts(other))
    match subject:
        case Number(value):
            return call("Call", f"(Number {rational(value)})", [])
        case Symbol():
            if (meaning := place.meanings.get(subject)) is None:
                return call("Call", head(subject), [])
            if isinstance(meaning, int):
                return call("Index", str(place.depth - meaning - 1))
            return _formula(meaning[0], _Place(meaning[1].meanings, place.depth))
        case Element(array, indices):
            return call("Call", head(array), parts(*indices))
        case Apply("add" | "mul" as function, args):
            return reduce(lambda a, b: call("Call", operation(function), [a, b]), parts(*args))
        case Apply("pow", (base, exponent)) if (k := _natural(exponent)) is not None:
            return call("Raised", *parts(base), str(k))
        case Apply(function, args):
            return call("Call", operation(function), parts(*args))
        case Sum(body, index, lower, upper) | Product(body, index, lower, upper):
            inner = _formula(body, place.under(index))
            return call("Over", BINDERS[type(subject)], inner, *parts(lower, upper))
        case Derivative(body, variable, point):
            inner = _formula(body, place.under(variable))
            return call("Slope", inner, *parts(point), call("lowered", *parts(slope(subject))))
        case Use(definition, args):
            passed = {p: (a, place) for p, a in zip(definition.parameters, args, strict=True)}
            return _formula(definition.body, _Place({**place.meanings, **passed}, place.depth))
    assert_never(subject)
