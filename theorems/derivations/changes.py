"""A small change to a false step, such as a sign or a factor, after which it is proved."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product

from theorems.derivations.deciding import Theory
from theorems.derivations.limits import NotUnderstood
from theorems.derivations.lowering.problem import Problem, lowered
from theorems.derivations.parsing.tree import (
    Expression,
    WrittenStep,
    chained,
    numeral,
    power,
    quoted,
)
from theorems.derivations.refuting.assumptions import Point
from theorems.derivations.refuting.witness import Refutation
from theorems.derivations.repair import survives
from theorems.expressions.functions import Undefined
from theorems.expressions.intervals import Unknown, compare
from theorems.kernel.terms import Relation

MAX_WORK = 6_000  # parts lowered, for all the changes to one step
MAX_PROOFS = 2
_OTHER_SIGNS = {"<": "<=", ">": ">=", "<=": ">=", ">=": "<="}
_COUNTS = (*"nNmkKTB",)
_ONE, _TWO = numeral(1), numeral(2)

Change = tuple[Expression, str]  # what it gives, and its words


def small_change(
    step: WrittenStep, problem: Problem, theory: Theory, found: Refutation, *, lenient: bool
) -> str | None:
    assert step.relation
    proofs, most = 0, 1 + MAX_WORK // (problem.size + 30)
    for relation, words in islice(_changes(step.relation, found), most):
        with suppress(NotUnderstood):
            goal = lowered(replace(step, relation=relation), lenient=lenient).goal
            if goal.free <= problem.goal.free and _may_hold(goal, found) and survives(theory, goal):
                if theory.proves(goal, 1):
                    return f"it is proved {words}"
                if (proofs := proofs + 1) == MAX_PROOFS:
                    break
    return None


def _may_hold(goal: Relation, found: Refutation) -> bool:
    point = Point(lambda _: Fraction(1), found.values)
    try:
        return compare(point.value(goal.left, {}), goal.sign, point.value(goal.right, {}))
    except Unknown:
        return True
    except Undefined:
        return False


def _changes(relation: Expression, found: Refutation) -> Iterator[Change]:
    left, right = relation.parts
    if sign := _OTHER_SIGNS.get(relation.text):
        yield replace(relation, text=sign), f"with {sign} for {relation.text}"
    if relation.text != "=":  # many changes make an inequality true, and few of them were meant
        return
    sizes = [p.parts[2] for p in left.walk() if p.kind == "tuple" and len(p.parts) == 3]
    sizes += (p for p in relation.walk() if p.kind == "name" and p.text in _COUNTS)
    for new, words in _within(right, [_TWO, *sizes[:1]]):
        yield replace(relation, parts=(left, new)), words
    a, b, ratios = found.left, found.right, [Fraction(-1), Fraction(2), Fraction(1, 2)]
    if isinstance(a, Fraction) and isinstance(b, Fraction) and a and b:
        ratios = [a / b]
    for ratio in (r for r in ratios if abs(r.numerator * r.denominator) <= 4):
        scaled = chained("*/", right, numeral(ratio.numerator), numeral(ratio.denominator))
        yield replace(relation, parts=(left, scaled)), f"with the right side multiplied by {ratio}"


def _within(expression: Expression, factors: Sequence[Expression]) -> Iterator[Change]:
    """The outermost first."""
    yield from _of(expression, factors)
    for k, part in enumerate(expression.parts):
        if expression.kind == "element" or (expression.kind == "tuple" and k == 0):
            continue
        for new, words in _within(part, factors):
            where = f" in {quoted(expression)}" if part.kind in ("number", "name") else ""
            parts = (*expression.parts[:k], new, *expression.parts[k + 1 :])
            yield replace(expression, parts=parts), words + (where if "(" not in where[:5] else "")


def _of(expression: Expression, factors: Sequence[Expression]) -> Iterator[Change]:
    text, parts, written = expression.text, expression.parts, quoted(expression)
    match expression.kind:
        case "sum":
            for k, sign in enumerate(text):
                other = "+" if sign == "-" else "-"
                changed = replace(expression, text=text[:k] + other + text[k + 1 :])
                yield changed, f"with {other} for the {sign} before {quoted(parts[k + 1])}"
            if len(parts) == 2 and parts[1] == _ONE:
                yield parts[0], f"with {quoted(parts[0])} for {written}"
            for (k, part), factor in product(enumerate(parts), factors):
                scaled = (*parts[:k], chained("*", factor, part), *parts[k + 1 :])
                if part.kind != "number":
                    words = f"with a factor {quoted(factor)} on {quoted(part)}"
                    yield replace(expression, parts=scaled), words
        case "product":
            for factor in factors[1:]:
                for way, word in (("*", "multiplied"), ("/", "divided")):
                    words = f"with {written} {word} by {quoted(factor)}"
                    yield chained(way, expression, factor), words
        case "minus":
            yield parts[0], f"without the minus of {written}"
        case "power" if parts[1] == _TWO:
            yield parts[0], f"with {quoted(parts[0])} for {written}"
        case "number" if text in ("1", "2", "3", "4"):
            for value in {1, 2, int(text) + 1, 2 * int(text)} - {int(text)}:
                yield numeral(value), f"with {value} for {text}"
        case "name":
            for sign in "-+" if text in _COUNTS else "":
                yield chained(sign, expression, _ONE), f"with {written} {sign} 1 for {written}"
            yield power(expression, _TWO), f"with {written}^2 for {written}"
