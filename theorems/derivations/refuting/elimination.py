"""Equations such as `a = log(2)`, which no fractions satisfy, solved for one of their names."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from theorems.expressions.functions import FUNCTIONS
from theorems.expressions.walk import subterms
from theorems.kernel.normal import normal
from theorems.kernel.propositions import Proposition
from theorems.kernel.terms import Apply, Relation, Symbol, Term, Variable, apply, lift
from theorems.proving.search.factors import by_power


@dataclass(frozen=True)
class Elimination:
    """Values that satisfy `rest`, and the solutions there, satisfy the original assumptions."""

    rest: Sequence[Proposition]
    solutions: Mapping[Variable, Term]


def eliminated(stated: Sequence[Proposition]) -> Elimination:
    rest, solutions = list(stated), dict[Variable, Term]()
    for position in range(len(rest)):
        equation = rest[position]
        if isinstance(equation, Relation) and (found := next(_solutions(equation), None)):
            name, value = found
            # The equation then holds, provided that it is defined.
            parts = equation.left + equation.right + name
            rest[position] = parts < parts + 1
            rest = [each.replace({name: value}) for each in rest]
            solutions = {old: new.replace({name: value}) for old, new in solutions.items()}
            solutions[name] = value
    return Elimination(rest, solutions)


def is_irrational(term: Term) -> bool:
    """Whether it may be, at rational values."""
    return any(
        FUNCTIONS[part.function].irrational
        or (part.function == "pow" and not part.args[1].is_integer)
        for part, _ in subterms(term)
        if isinstance(part, Apply)
    )


def _solutions(equation: Relation) -> Iterator[tuple[Symbol, Term]]:
    if equation.sign != "=":
        return
    reals = sorted((v for v in equation.free if isinstance(v, Symbol) and not v.integer), key=repr)
    for name, value in ((equation.left, equation.right), (equation.right, equation.left)):
        if isinstance(name, Symbol) and name in reals and name not in value.free:
            yield name, value
    gap = normal(equation.gap)
    # The name on the left is the one that the equation is about.
    for name in sorted(reals, key=lambda v: v not in equation.left.free):
        powers = {k: c.term for k, c in by_power(gap, name).items()}
        degree = max(powers, default=0)
        if degree in (1, 2) and all(name not in c.free for c in powers.values()):
            a, b, c = (powers.get(k, lift(0)) for k in (2, 1, 0))
            if degree == 1:
                yield name, -c / b
            else:
                yield name, apply("sqrt", (b**2 - 4 * a * c) / (2 * a) ** 2) - b / (2 * a)
    for name in reals:
        if (undone := _undone(equation.gap, lift(0), name)) is not None:
            yield name, undone


def _undone(term: Term, value: Term, name: Symbol) -> Term | None:
    """A name that occurs once, from term = value. It is a solution wherever both are defined."""
    if not isinstance(term, Apply):
        return value if term == name else None
    holders = [k for k, arg in enumerate(term.args) if name in arg.free]
    if len(holders) != 1:
        return None
    (k,) = holders
    others = term.args[:k] + term.args[k + 1 :]
    match term.function, k:
        case "add", _:
            value -= Apply("add", others)
        case "mul", _:
            value /= Apply("mul", others)
        case "div", _:
            value = others[0] / value if k else others[0] * value
        case "exp", _:
            value = apply("log", value)
        case "log", _:
            value = apply("exp", value)
        case "pow", 1:
            value = apply("log", value) / apply("log", others[0])
        case (("pow" | "sqrt"), 0):  # by logarithms, which keep the value from being negative
            value = apply("exp", apply("log", value) / (others[0] if others else Fraction(1, 2)))
        case _:
            return None
    return _undone(term.args[k], value, name)
