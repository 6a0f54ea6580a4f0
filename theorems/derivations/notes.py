"""The words of a report."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from types import MappingProxyType
from typing import Any, TypeVar, cast

from theorems.derivations.deciding import Obstacle, Theory, Verdict
from theorems.derivations.parsing.derivation import Derivation
from theorems.derivations.refuting.unbounded import is_unbounded
from theorems.derivations.refuting.witness import Refutation
from theorems.derivations.report import Witness
from theorems.expressions.functions import FUNCTIONS, calculate
from theorems.expressions.intervals import Value, rounded, shown
from theorems.expressions.printing import quantifiers, text
from theorems.expressions.valuation import Cell, UndefinedAt
from theorems.expressions.walk import subterms
from theorems.kernel.propositions import ForAll, Proposition
from theorems.kernel.terms import Apply, Array, Relation, Sum, Symbol, Term, Variable

MAX_LENGTH = 600  # of a formula in a note
MAX_PLAIN = 12  # characters of a fraction whose size can be seen at a glance

_Subject = TypeVar("_Subject", bound=Proposition | Apply)


def formula(subject: Proposition | Apply) -> str:
    try:
        printed = text(subject)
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


def reading(derivation: Derivation) -> Iterator[str]:
    for kind, integer in (("Integers", True), ("Reals", False)):
        if names := [_name(v) for v in derivation.variables if v.integer == integer]:
            yield f"{kind}: {', '.join(names)}"
    yield from (
        f"Assumed: {formula(each)}" for each in derivation.assumptions if is_unbounded(each)
    )
    yield from (f"Hint: {hint}" for hint in derivation.hints)


def _name(variable: Variable) -> str:
    if isinstance(variable, Array):
        return f"{variable.name}[{', '.join('.' * variable.rank)}]"
    return variable.name


def witness(found: Refutation) -> Witness:
    known: dict[Cell, Value] = {(name, ()): value for name, value in found.solved.items()}
    known.update(found.values)
    cells = sorted(known, key=lambda cell: (bool(cell[1]), cell))
    values = MappingProxyType({_cell(cell): shown(known[cell]) for cell in cells})
    digits = _telling_digits(found)
    return Witness(values, _side(found.left, digits), _side(found.right, digits))


def _telling_digits(found: Refutation) -> int:
    """Two sides that differ must not look alike."""
    for digits in (12, 30, 70) if found.defined else ():
        if rounded(found.left, digits) != rounded(found.right, digits):
            return digits
    return 12


def difference(found: Refutation) -> Iterator[str]:
    """For sides that are hard to compare by eye."""
    if found.defined and any(len(shown(side)) > MAX_PLAIN for side in (found.left, found.right)):
        gap = calculate("add", [found.left, calculate("mul", [Fraction(-1), found.right])])
        if shown(gap) != "0":
            yield f"left - right = {rounded(gap, 3)}"


def _cell(cell: Cell) -> str:
    name, position = cell
    return f"{name}[{', '.join(map(str, position))}]" if position else name


def _side(side: Value | UndefinedAt, digits: int) -> str:
    return "undefined" if isinstance(side, UndefinedAt) else shown(side, digits)


def undefined(found: Refutation, lets: Mapping[str, Term]) -> Iterator[str]:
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


def why_undecided(verdict: Verdict, step: Relation) -> Iterator[str]:
    if verdict.unproved is not None:
        match quantifiers(verdict.unproved)[0]:
            case Relation(Apply("whole") as number):
                yield f"could not show that {formula(number)} is an integer"
            case _:
                yield f"could not show that it is defined, which needs {formula(verdict.unproved)}"
    if verdict.leftover is not None:
        yield f"left over: {formula(verdict.leftover)}"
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
