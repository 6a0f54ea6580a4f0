"""Terms and propositions as the data of `coq/Terms.v` and `coq/Propositions.v`.

There, definitions and derivatives are unfolded, a bound index is the number of binders between it
and its own, and sums and products of many terms nest to the left. So terms that are equal in the
kernel are equal there, and putting a term for a variable gives the same on both sides.
"""

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache, lru_cache, reduce
from typing import assert_never

from theorems.kernel.derivatives import expansion
from theorems.kernel.polynomial import Refusal
from theorems.kernel.propositions import Either, ForAll, Proposition
from theorems.kernel.terms import (
    Apply,
    Array,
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
    lift,
)
from theorems.outcome import UsageError
from theorems.replay.source import CoqCode, call, shipped

Scope = tuple[Symbol, ...]  # the bound indices, innermost first

SIGNS = {"=": "Equal", "!=": "Unequal", "<": "Below", "<=": "AtMost", ">": "Above", ">=": "AtLeast"}
BINDERS = {Sum: "Sigma", Product: "Pi"}


def term(subject: Term, scope: Scope = ()) -> CoqCode:
    return _term(subject, () if subject.free.isdisjoint(scope) else scope)


@lru_cache(maxsize=1 << 16)
def _term(subject: Term, scope: Scope) -> CoqCode:
    match subject:
        case Number(value):
            return call("number", rational(value))
        case Symbol() if subject in scope:
            return call("Bound", str(scope.index(subject)))
        case Symbol():
            return call("App", head(subject), [])
        case Element(array, indices):
            return call("App", head(array), [term(index, scope) for index in indices])
        case Apply("add" | "mul" as function, args):
            return reduce(lambda a, b: call(function, a, b), (term(arg, scope) for arg in args))
        case Apply(function, args):
            return call("App", operation(function), [term(arg, scope) for arg in args])
        case Sum(body, index, lower, upper) | Product(body, index, lower, upper):
            parts = term(body, (index, *scope)), term(lower, scope), term(upper, scope)
            return call("Big", BINDERS[type(subject)], *parts)
        case Use():
            return term(subject.value, scope)
        case Derivative():
            return term(slope(subject), scope)
    assert_never(subject)


@lru_cache(maxsize=1 << 16)
def proposition(subject: Proposition, scope: Scope = ()) -> CoqCode:
    match subject:
        case Relation(left, sign, right):
            return call("Relation", SIGNS[sign], term(left, scope), term(right, scope))
        case Either(first, second):
            return call("Either", proposition(first, scope), proposition(second, scope))
        case ForAll(body, index, lower, upper):
            ends = limits((lower, upper), lambda limit: term(limit, scope))
            return call("ForAll", proposition(body, (index, *scope)), *ends)
    assert_never(subject)


def limits(ends: Iterable[Term | None], encoded: Callable[[Term], CoqCode]) -> list[CoqCode | str]:
    return ["None" if end is None else call("Some", encoded(end)) for end in ends]


def rational(value: Fraction) -> str:
    return f"({value.numerator} # {value.denominator})"


def head(variable: Variable) -> CoqCode:
    return call("Integer" if variable.integer else "Real", variable)


@cache
def operation(function: str) -> str:
    if not re.search(rf"Inductive operation :=[^.]*\b{function.capitalize()}\b", shipped("Terms")):
        raise UsageError(f"cannot export: the checker in Coq does not know {function}")
    return f"(Op {function.capitalize()})"


def rank(variable: Variable) -> int:
    return variable.rank if isinstance(variable, Array) else 0


def slope(derivative: Derivative) -> Term:
    """One that the kernel cannot expand takes no part in any arithmetic, so any term will do."""
    try:
        return expansion(derivative)
    except Refusal:
        return lift(0)
