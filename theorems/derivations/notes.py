"""The words of a report."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from types import MappingProxyType
from typing import Any

from theorems.derivations.deciding import Obstacle, Theory, Verdict
from theorems.derivations.lowering.probability import ACTUAL, CHANCE, FINER, FINER_CHANCE, OUTCOMES
from theorems.derivations.lowering.problem import Problem
from theorems.derivations.parsing.tree import WrittenStep, quoted
from theorems.derivations.refuting.unbounded import is_unbounded
from theorems.derivations.refuting.witness import Refutation
from theorems.derivations.report import Witness
from theorems.expressions.functions import FUNCTIONS, calculate
from theorems.expressions.intervals import Unknown, Value, compare, rough, rounded, shown
from theorems.expressions.latex import latex
from theorems.expressions.printing import quantifiers, text
from theorems.expressions.valuation import Cell, UndefinedAt
from theorems.expressions.walk import subterms
from theorems.kernel.propositions import ForAll, Proposition
from theorems.kernel.terms import (
    Apply,
    Array,
    Derivative,
    Element,
    Product,
    Relation,
    Sum,
    Symbol,
    lift,
)

MAX_LENGTH = 600  # of a formula in a note
MAX_PLAIN = 12  # characters of a fraction whose size can be seen at a glance

_LABELS = {
    OUTCOMES.name: "outcomes",
    FINER.name: "finer outcomes",
    CHANCE.name: "chance",
    FINER_CHANCE.name: "finer chance",
    ACTUAL[0].name: "outcome",
    ACTUAL[1].name: "finer outcome",
    "row()": "row",
    "column()": "column",
}


def formula(subject: Proposition | Apply, problem: Problem) -> str:
    try:
        printed = text(_as_written(subject, problem))
    except ValueError:  # Python will not print an integer of over 4300 digits
        return "a formula with very long numbers"
    return printed if len(printed) <= MAX_LENGTH else f"{printed[:MAX_LENGTH]} ..."


def condition(fact: Proposition, problem: Problem) -> str:
    """With its source, if it was taken from the prose."""
    if origin := problem.borrowed.get(fact):
        left, right = map(quoted, origin.parts[0].parts)
        return f"{left} {origin.parts[0].text} {right}, as at {origin.place}"
    return formula(fact, problem)


def typeset(problem: Problem) -> str:
    try:
        return latex(_as_written(problem.goal, problem))
    except (ValueError, RecursionError):
        return ""


def _as_written(part: Any, problem: Problem) -> Any:
    """With the names of lets in place of their bodies, and E in place of a sum over outcomes."""

    def inner(each: Any) -> Any:
        names = [name for name, body in problem.lets.items() if body is each]
        if names and isinstance(each, Apply | Sum) and each.free:
            return Symbol(names[-1], each.is_integer)
        return _as_written(each, problem)

    match part:
        case Element(array, _) if array in (CHANCE, FINER_CHANCE):
            return lift(1)
        case Element(array, indices) if _stem(array.name) in problem.random | problem.events:
            indices = tuple(map(inner, indices[:-1]))
            plain = replace(array, name=_stem(array.name), rank=len(indices))
            return Element(plain, indices) if indices else Symbol(plain.name, array.integer)
        case Element(array, indices):
            named = replace(array, name=_stem(array.name))
            return Element(named, tuple(map(inner, indices)))
        case Symbol(name):
            return replace(part, name=_stem(name))
        case Apply("step", (Element(array) as event,)) if array.name in problem.events:
            return Array("Indicator", integer=True, real_arguments=True)[inner(event)]
        case Apply("add" | "mul" as function, args):  # a derivative leaves x + 0 behind
            neutral = lift(1 if function == "mul" else 0)
            kept = [each for each in map(inner, args) if each != neutral] or [neutral]
            if lift(0) in kept:
                return lift(0)
            return kept[0] if len(kept) == 1 else Apply(function, tuple(kept))
        case Apply(args=args):
            return replace(part, args=tuple(map(inner, args)))
        case Sum(body, _, _, upper) if upper in (OUTCOMES, FINER):
            return Array("E", real_arguments=True)[inner(body)]
        case ForAll(body) if part.upper in (OUTCOMES, FINER):
            return inner(body)
        case Sum(body) | Product(body) | Derivative(body) | ForAll(body):
            return replace(part, body=inner(body))
        case Relation(left, sign, right):
            return Relation(inner(left), sign, inner(right))
    return part


def _stem(name: str) -> str:
    """Without the number that tells the kernel's two names for x and x_i apart."""
    return re.sub(r"\.\d+$", "", name)


def witness(found: Refutation, problem: Problem) -> Witness:
    known: dict[Cell, Value] = {(name, ()): value for name, value in found.solved.items()}
    known.update(found.values)
    functions = {v.name for v in problem.variables if isinstance(v, Array) and v.real_arguments}
    values = {}
    for name, position in sorted(known, key=lambda cell: (bool(cell[1]), cell)):
        if name.startswith("("):  # it only stands for an index that is written out
            continue
        value, listed = known[name, position], ", ".join(map(str, position))
        if name in problem.events:
            value = Fraction(compare(value, ">=", Fraction(0)))
        label = _LABELS.get(name) or _stem(name)
        label += f"({listed})" if name in functions else f"[{listed}]" if position else ""
        values[label] = shown(value)
    digits = _digits_to_differ(found)
    return Witness(MappingProxyType(values), _side(found.left, digits), _side(found.right, digits))


def about_witness(found: Refutation, problem: Problem) -> Iterator[str]:
    sides = (found.left, found.right)
    if undefined := [side for side in sides if isinstance(side, UndefinedAt)]:
        yield _why_undefined(undefined[0], problem)
    elif any(len(shown(side)) > MAX_PLAIN for side in sides) and shown(_gap(found)) != "0":
        yield f"left - right = {rounded(_gap(found), 3)}"  # they are hard to compare by eye
    fractional = {name for (name, _), value in found.values.items() if value.denominator > 1}
    yield from _undeclared_integers(problem.goal, fractional)
    if names := sorted({_stem(n) for n, _ in found.values} & (problem.random | problem.events)):
        yield f"the last index of {', '.join(names)} is the outcome" + (
            "; what is independent is drawn from these separately" if problem.lemmas else ""
        )


def rounding(step: WrittenStep, found: Refutation) -> Iterator[str]:
    """A note, if the right side is a decimal that the left side rounds to."""
    assert step.relation
    right = step.relation.parts[1]
    digits = len(str(right).partition(".")[2])
    decimal = digits > 1 and str(right)[-1].isdigit() and not right.names
    if decimal and found.defined and step.relation.text == "=":
        with suppress(Unknown):
            if abs(rough(_gap(found))) < Fraction(1, 10**digits):
                yield f"the sides agree only to {digits} decimal places"


def _gap(found: Refutation) -> Value:
    return calculate("add", [found.left, calculate("mul", [Fraction(-1), found.right])])


def _digits_to_differ(found: Refutation) -> int:
    """Two sides that differ must not look alike."""
    for digits in (12, 30, 70) if found.defined else ():
        if rounded(found.left, digits) != rounded(found.right, digits):
            return digits
    return 12


def _side(side: Value | UndefinedAt, digits: int) -> str:
    return "undefined" if isinstance(side, UndefinedAt) else shown(side, digits)


def _why_undefined(side: UndefinedAt, problem: Problem) -> str:
    used = [f"{i} = {k}" for i, k in side.indices.items() if Symbol(i, True) in side.term.free]
    pole = side.term.function == "pow" and shown(side.values[0]) == "0"
    kind = "is a negative power of zero" if pole else FUNCTIONS[side.term.function].undefined
    return f"{formula(side.term, problem)} {kind}" + (f" at {', '.join(used)}" if used else "")


def obstacle(found: Obstacle, theory: Theory, problem: Problem) -> str:
    if found.empty is not None:
        needed = formula(found.empty, problem)
        return (
            f"No values were found that satisfy the assumptions with {needed}. "
            "They say nothing of an empty range, so nothing is decided."
        )
    if found.contradictory:
        said = "No values satisfy the assumptions, so nothing is decided."
        if found.denied is None:
            return said
        return f"{said} The others rule out {formula(found.denied, problem)}."
    said = "No values were found that satisfy the assumptions, so nothing is decided."
    if any(map(is_unbounded, theory.assumptions)):
        return f"{said} Those about every integer may need a range, such as: for i in 1..n"
    return said


def why_undecided(verdict: Verdict, problem: Problem) -> Iterator[str]:
    if verdict.unproved is not None:
        match quantifiers(verdict.unproved)[0]:
            case Relation(Apply("whole") as number):
                yield f"could not show that {formula(number, problem)} is an integer"
            case _:
                needed = formula(verdict.unproved, problem)
                yield f"could not show that it is defined, which needs {needed}"
    if verdict.leftover is not None:
        yield f"left over: {formula(verdict.leftover, problem)}"
    if verdict.stopped:
        yield verdict.stopped
    if verdict.held > 1:
        yield f"it held at the {verdict.held:,} allowed values tried"
    yield from _undeclared_integers(problem.goal, {v.name for v in problem.goal.free})


def _undeclared_integers(step: Relation, among: set[str]) -> Iterator[str]:
    """Real names in places where authors usually mean an integer."""
    names = {
        v.name
        for part, _ in subterms(step)
        if isinstance(part, Apply) and part.function in ("factorial", "binomial", "pow", "delta")
        for v in (part if part.function == "delta" else part.args[-1]).free
        if not v.integer and v.name in among
    }
    if names:
        listed = ", ".join(sorted(names))
        yield f"read as real: {listed}. If that is not meant, add: integer {listed}"
