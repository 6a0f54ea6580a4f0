"""The words of a report."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from types import MappingProxyType
from typing import Any, TypeVar, cast

from theorems.derivations.deciding import Obstacle, Theory, Verdict
from theorems.derivations.lowering.probability import ACTUAL, CHANCE, FINER, FINER_CHANCE, OUTCOMES
from theorems.derivations.lowering.problem import Problem
from theorems.derivations.lowering.terms import quoted
from theorems.derivations.parsing.tree import WrittenStep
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
    Term,
    lift,
)

MAX_LENGTH = 600  # of a formula in a note
MAX_PLAIN = 12  # characters of a fraction whose size can be seen at a glance

_SPOKEN = {
    OUTCOMES.name: "outcomes",
    FINER.name: "finer outcomes",
    CHANCE.name: "chance",
    FINER_CHANCE.name: "finer chance",
    ACTUAL[0].name: "outcome",
    ACTUAL[1].name: "finer outcome",
    "row()": "row",
    "column()": "column",
}

_Subject = TypeVar("_Subject", bound=Proposition | Apply)


def formula(subject: Proposition | Apply, problem: Problem | None = None) -> str:
    try:
        printed = text(_folded(subject, problem) if problem else subject)
    except ValueError:  # Python will not print an integer of over 4300 digits
        return "a formula with very long numbers"
    return printed if len(printed) <= MAX_LENGTH else f"{printed[:MAX_LENGTH]} ..."


def abbreviated(subject: _Subject, lets: Mapping[str, Term]) -> _Subject:
    """With the names of the author's lets back in place of their bodies."""
    names: dict[Term, str] = {
        body: name for name, body in lets.items() if isinstance(body, Apply | Sum) and body.free
    }

    def whole(term: Term) -> Term:
        return Symbol(names[term], term.is_integer) if term in names else inside(term)

    def inside(part: Any) -> Any:
        match part:
            case Apply(args=args):
                return replace(part, args=tuple(map(whole, args)))
            case Sum(body=body):
                return replace(part, body=whole(body))
            case Relation(left, _, right):
                return replace(part, left=whole(left), right=whole(right))
            case ForAll(body=body):
                return replace(part, body=inside(body))
        return part

    return cast(_Subject, inside(subject))


def condition(fact: Proposition, problem: Problem) -> str:
    """With its source, if it was taken from the prose."""
    if origin := problem.borrowed.get(fact):
        left, right = map(quoted, origin.parts[0].parts)
        return f"{left} {origin.parts[0].text} {right}, as at {origin.place}"
    return formula(abbreviated(fact, problem.lets), problem)


def typeset(problem: Problem) -> str:
    try:
        return latex(_folded(abbreviated(problem.goal, problem.lets), problem))
    except (ValueError, RecursionError):
        return ""


def _folded(part: Any, problem: Problem) -> Any:
    """With expectations and events as an author writes them: no sum over outcomes."""

    def call(name: str, *args: Term) -> Term:
        return Element(Array(name, len(args), real_arguments=True), args)

    def inner(each: Any) -> Any:
        return _folded(each, problem)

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
        case Apply("mul", args):
            kept = [each for each in map(inner, args) if each != lift(1)] or [lift(1)]
            kept = [lift(0)] if lift(0) in kept else kept
            return kept[0] if len(kept) == 1 else Apply("mul", tuple(kept))
        case Apply("add", args):  # a derivative leaves x + 0 behind
            kept = [each for each in map(inner, args) if each != lift(0)] or [lift(0)]
            return kept[0] if len(kept) == 1 else Apply("add", tuple(kept))
        case Apply(args=args):
            return replace(part, args=tuple(map(inner, args)))
        case Sum(body, _, _, upper) if upper in (OUTCOMES, FINER):
            return call("E", inner(body))
        case Sum(body) | Product(body) | Derivative(body):
            return replace(part, body=inner(body))
        case Relation(left, sign, right):
            return Relation(inner(left), sign, inner(right))
        case ForAll(body):
            return (
                inner(body) if part.upper in (OUTCOMES, FINER) else replace(part, body=inner(body))
            )
    return part


def _stem(name: str) -> str:
    """Without the number that tells the kernel's two names for x and x_i apart."""
    return re.sub(r"\.\d+$", "", name)


def witness(found: Refutation, problem: Problem | None = None) -> Witness:
    known: dict[Cell, Value] = {(name, ()): value for name, value in found.solved.items()}
    known.update(found.values)
    arrays = [v for v in problem.variables if isinstance(v, Array)] if problem else []
    functions = {v.name for v in arrays if v.real_arguments}
    values = {}
    for name, position in sorted(known, key=lambda cell: (bool(cell[1]), cell)):
        if name.startswith("("):  # it only stands for an index that is written out
            continue
        value, listed = known[name, position], ", ".join(map(str, position))
        if problem and name in problem.events:
            value = Fraction(compare(value, ">=", Fraction(0)))
        label = _SPOKEN.get(name) or _stem(name)
        label += f"({listed})" if name in functions else f"[{listed}]" if position else ""
        values[label] = shown(value)
    digits = _telling_digits(found)
    return Witness(MappingProxyType(values), _side(found.left, digits), _side(found.right, digits))


def about_witness(found: Refutation, step: Relation, lets: Mapping[str, Term]) -> Iterator[str]:
    yield from _difference(found)
    yield from _undefined(found, lets)
    yield from undeclared_integers(
        step, {n for (n, _), v in found.values.items() if v.denominator > 1}
    )


def about_chance(found: Refutation, problem: Problem) -> Iterator[str]:
    if names := sorted({_stem(n) for n, _ in found.values} & (problem.random | problem.events)):
        yield f"the last index of {', '.join(names)} is the outcome" + (
            "; what is independent is drawn from these separately" if problem.lemmas else ""
        )


def rounding(step: WrittenStep, found: Refutation) -> str:
    """A note, if the right side is a decimal that the left side rounds to."""
    assert step.relation
    digits = len(str(step.relation.parts[1]).partition(".")[2])
    if found.defined and step.relation.text == "=" and str(step.relation.parts[1])[-1:].isdigit():
        gap = calculate("add", [found.left, calculate("mul", [Fraction(-1), found.right])])
        with suppress(Unknown):
            if (
                digits > 1
                and not step.relation.parts[1].names
                and abs(rough(gap)) < Fraction(1, 10**digits)
            ):
                return f"the sides agree only to {digits} decimal places"
    return ""


def _telling_digits(found: Refutation) -> int:
    """Two sides that differ must not look alike."""
    for digits in (12, 30, 70) if found.defined else ():
        if rounded(found.left, digits) != rounded(found.right, digits):
            return digits
    return 12


def _difference(found: Refutation) -> Iterator[str]:
    """For sides that are hard to compare by eye."""
    if found.defined and any(len(shown(side)) > MAX_PLAIN for side in (found.left, found.right)):
        gap = calculate("add", [found.left, calculate("mul", [Fraction(-1), found.right])])
        if shown(gap) != "0":
            yield f"left - right = {rounded(gap, 3)}"


def _side(side: Value | UndefinedAt, digits: int) -> str:
    return "undefined" if isinstance(side, UndefinedAt) else shown(side, digits)


def _undefined(found: Refutation, lets: Mapping[str, Term]) -> Iterator[str]:
    for side in (found.left, found.right):
        if isinstance(side, UndefinedAt):
            used = (
                f"{i} = {k}" for i, k in side.indices.items() if Symbol(i, True) in side.term.free
            )
            where = ", ".join(used)
            pole = side.term.function == "pow" and shown(side.values[0]) == "0"
            kind = (
                "is a negative power of zero" if pole else FUNCTIONS[side.term.function].undefined
            )
            fault = f"{formula(abbreviated(side.term, lets))} {kind}"
            yield f"{fault} at {where}" if where else fault
            return


def obstacle(found: Obstacle, theory: Theory, lets: Mapping[str, Term]) -> str:
    if found.empty is not None:
        return (
            f"No values were found that satisfy the assumptions with {formula(found.empty)}. "
            "They say nothing of an empty range, so nothing is decided."
        )
    if found.contradictory:
        said = "No values satisfy the assumptions, so nothing is decided."
        if found.denied is None:
            return said
        return f"{said} The others rule out {formula(abbreviated(found.denied, lets))}."
    said = "No values were found that satisfy the assumptions, so nothing is decided."
    if any(map(is_unbounded, theory.assumptions)):
        return f"{said} Those about every integer may need a range, such as: for i in 1..n"
    return said


def why_undecided(
    verdict: Verdict, step: Relation, problem: Problem | None = None
) -> Iterator[str]:
    if verdict.unproved is not None:
        match quantifiers(verdict.unproved)[0]:
            case Relation(Apply("whole") as number):
                yield f"could not show that {formula(number)} is an integer"
            case _:
                needed = formula(verdict.unproved, problem)
                yield f"could not show that it is defined, which needs {needed}"
    if verdict.leftover is not None:
        yield f"left over: {formula(verdict.leftover, problem)}"
    if verdict.stopped:
        yield verdict.stopped
    if verdict.held > 1:
        yield f"it held at the {verdict.held:,} allowed values tried"
    yield from undeclared_integers(step, {v.name for v in step.free})


def undeclared_integers(step: Relation, among: set[str]) -> Iterator[str]:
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
