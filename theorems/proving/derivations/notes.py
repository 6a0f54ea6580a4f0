"""The words of a report."""

from collections.abc import Iterator
from types import MappingProxyType

from theorems.kernel.propositions import Proposition, Relation
from theorems.kernel.terms import Apply, Array, Symbol, Variable
from theorems.proving.context import Context
from theorems.proving.derivations.endless import is_endless
from theorems.proving.derivations.intervals import Value, shown
from theorems.proving.derivations.reading import Derivation
from theorems.proving.derivations.report import Witness
from theorems.proving.derivations.valuation import Cell, UndefinedAt
from theorems.proving.derivations.witness import Counterexample
from theorems.proving.printing import quantifiers, text
from theorems.proving.prover import leftover
from theorems.proving.walk import subterms

MAX_LENGTH = 600  # of a formula in a note

TOO_LARGE = "too large to multiply out"

_FAULTS = {
    "div": "divides by zero",
    "pow": "is a negative power of zero or a fractional power of a negative number",
    "sqrt": "is the root of a negative number",
    "log": "is the logarithm of a number that is not positive",
    "factorial": "is the factorial of a negative number",
    "whole": "is used as an integer but is not one",
}


def formula(subject: Proposition | Apply) -> str:
    try:
        printed = text(subject)
    except ValueError:  # Python will not print an integer of over 4300 digits
        return "a formula with very long numbers"
    return printed if len(printed) <= MAX_LENGTH else f"{printed[:MAX_LENGTH]} ..."


def reading(derivation: Derivation) -> Iterator[str]:
    for kind, integer in (("Integers", True), ("Reals", False)):
        if names := [_name(v) for v in derivation.variables if v.integer == integer]:
            yield f"{kind}: {', '.join(names)}"
    yield from (f"Assumed: {formula(each)}" for each in derivation.assumptions if is_endless(each))
    yield from (f"Hint: {hint}" for hint in derivation.hints)


def _name(variable: Variable) -> str:
    if isinstance(variable, Array):
        return f"{variable.name}[{', '.join('.' * variable.rank)}]"
    return variable.name


def witness(found: Counterexample) -> Witness:
    cells = sorted(found.values, key=lambda cell: (bool(cell[1]), cell))
    values = MappingProxyType({_cell(cell): shown(found.values[cell]) for cell in cells})
    # Two sides that differ must not look alike.
    for digits in (12, 30, 70):
        left, right = (_side(side, digits) for side in (found.left, found.right))
        if left != right:
            break
    return Witness(values, left, right)


def _cell(cell: Cell) -> str:
    name, position = cell
    return f"{name}[{', '.join(map(str, position))}]" if position else name


def _side(side: Value | UndefinedAt, digits: int) -> str:
    return "undefined" if isinstance(side, UndefinedAt) else shown(side, digits)


def undefined(found: Counterexample) -> Iterator[str]:
    for side in (found.left, found.right):
        if isinstance(side, UndefinedAt):
            used = (
                f"{i} = {k}" for i, k in side.indices.items() if Symbol(i, True) in side.term.free
            )
            where = ", ".join(used)
            fault = f"{formula(side.term)} {_FAULTS[side.term.function]}"
            yield f"{fault} at {where}" if where else fault
            return


def left_over(context: Context, step: Relation, stuck: Proposition) -> str:
    if stuck != step:
        body, _ = quantifiers(stuck)
        match body:
            case Relation(Apply("whole") as number):
                return f"could not show that {formula(number)} is an integer"
        return f"could not show that it is defined, which needs {formula(stuck)}"
    return f"left over: {formula(leftover(context, step))}"


def stopped(error: Exception, timeout: float) -> str:
    if isinstance(error, TimeoutError):
        return f"stopped after {timeout:g} s"
    return f"stopped by a fault in the checker, which is worth reporting: {error!r}"


def undeclared_integers(step: Relation, among: set[str]) -> Iterator[str]:
    """Real names in places where authors usually mean an integer."""
    names = {
        v.name
        for part, _ in subterms(step)
        if isinstance(part, Apply) and part.function in ("factorial", "binomial", "pow")
        for v in part.args[-1].free
        if not v.integer and v.name in among
    }
    if names:
        listed = ", ".join(sorted(names))
        yield f"read as real: {listed}. If that is not meant, add: integer {listed}"
