"""The value of a term, and the truth of a proposition, at given values of the variables.

This is the meaning of the language, written without reference to the kernel's normal form or
rules, so that each can be tested against the other.
"""

import numbers
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, assert_never

from theorems.expressions.functions import Undefined, exact
from theorems.expressions.intervals import COMPARISONS
from theorems.kernel.derivatives import expansion
from theorems.kernel.propositions import Either, ForAll, Proposition, conditions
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
)

# By name. An array is a nested sequence, which counts from 1, or a function of its indices.
Values = Mapping[str, Any]
Arithmetic = Callable[[str, Sequence[Fraction]], Fraction]


def rational(value: Any) -> Fraction:
    """The exact value of a Python or numpy number."""
    if type(value) is Fraction and type(value.numerator) is type(value.denominator) is int:
        return value
    if isinstance(value, numbers.Integral) or not hasattr(value, "as_integer_ratio"):
        return Fraction(int(value))
    return Fraction(*map(int, value.as_integer_ratio()))  # numpy's integers would overflow


def evaluate(term: Term, values: Values, arithmetic: Arithmetic = exact) -> Fraction:
    """Raises `Undefined` or `Irrational` if any part of the term, as written, is so."""
    return _Evaluation(values, arithmetic).value(term, {})


def holds(proposition: Proposition, values: Values, arithmetic: Arithmetic = exact) -> bool:
    return _Evaluation(values, arithmetic).truth(proposition, {})


class _Evaluation:
    def __init__(self, values: Values, arithmetic: Arithmetic) -> None:
        self.values, self.arithmetic = values, arithmetic
        # Without it, a mean inside a sum would be added up again for every term.
        self.sums: dict[tuple[Term, frozenset[tuple[Symbol, Fraction]]], Fraction] = {}

    def value(self, term: Term, bound: dict[Symbol, Fraction]) -> Fraction:
        match term:
            case Apply(function, args):
                return self.arithmetic(function, [self.value(arg, bound) for arg in args])
            case Number(value):
                return value
            case Symbol(name):
                return bound[term] if term in bound else _sorted(term, self.values[name])
            case Element(array, indices):
                position = [self.value(index, bound) for index in indices]
                return _sorted(array, _entry(array, self.values[array.name], position))
            case Use():
                return self.value(term.value, bound)
            case Derivative():
                for condition in conditions(term):
                    if not self.truth(condition, bound):
                        raise Undefined("a derivative is taken where there may be none")
                return self.value(expansion(term), bound)
            case Sum(body, index) | Product(body, index):
                key = term, frozenset(item for item in bound.items() if item[0] in term.free)
                if key not in self.sums:
                    terms = [self.value(body, {**bound, index: k}) for k in self.span(term, bound)]
                    function, empty = ("add", 0) if isinstance(term, Sum) else ("mul", 1)
                    self.sums[key] = self.arithmetic(function, [Fraction(empty), *terms])
                return self.sums[key]
        assert_never(term)

    def truth(self, proposition: Proposition, bound: dict[Symbol, Fraction]) -> bool:
        match proposition:
            case Relation(left, sign, right):
                return COMPARISONS[sign](self.value(left, bound), self.value(right, bound))
            case Either(first, second):
                return self.truth(first, bound) or self.truth(second, bound)
            case ForAll(body, index):
                span = self.span(proposition, bound)
                return all(self.truth(body, {**bound, index: k}) for k in span)

    def span(self, binder: Sum | Product | ForAll, bound: dict[Symbol, Fraction]) -> list[Fraction]:
        if binder.lower is None or binder.upper is None:
            raise ValueError(f"cannot evaluate at every {binder.index.name}: there is no limit")
        lower, upper = (int(self.value(limit, bound)) for limit in (binder.lower, binder.upper))
        return [Fraction(k) for k in range(lower, upper + 1)]


def _entry(array: Array, table: Any, arguments: list[Fraction]) -> Any:
    if array.real_arguments:
        return table(*arguments)
    position = [int(argument) for argument in arguments]
    if callable(table):
        return table(*position)
    for k in position:
        if not 1 <= k <= len(table):
            raise IndexError(f"no value was given for {array.name}{position}")
        table = table[k - 1]
    return table


def _sorted(variable: Symbol | Array, value: Any) -> Fraction:
    number = rational(value)
    if variable.integer and number.denominator != 1:
        raise ValueError(f"{variable.name} is an integer, not {number}")
    return number
