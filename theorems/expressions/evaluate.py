"""The value of a term, and the truth of a proposition, at given values of the variables.

This is the meaning of the language, written without reference to the kernel's normal form or
rules, so that each can be tested against the other.
"""

import math
import numbers
import operator
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, TypeAlias, assert_never

from theorems.expressions.functions import Undefined, exact
from theorems.expressions.intervals import COMPARISONS
from theorems.kernel.conditions import conditions
from theorems.kernel.derivatives import expansion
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
)

# By name. An array is a nested sequence, which counts from 1, or a function of its indices.
Values = Mapping[str, Any]
Arithmetic = Callable[[str, Sequence[Fraction]], Fraction]

_SMALL = 1000  # a function's value at smaller whole numbers, such as a digit, is kept


def rational(value: Any) -> Fraction:
    """The exact value of a Python or numpy number."""
    if type(value) is Fraction and type(value.numerator) is type(value.denominator) is int:
        return value
    if isinstance(value, numbers.Integral) or not hasattr(value, "as_integer_ratio"):
        return Fraction(int(value))
    return Fraction(*map(int, value.as_integer_ratio()))  # numpy's integers would overflow


def evaluate(term: Term, values: Values, arithmetic: Arithmetic = exact) -> Fraction:
    """Raises `Undefined` or `Irrational` if any part of the term, as written, is so."""
    return Fraction(_compiled(term)(_Scope(values, arithmetic)))


def holds(proposition: Proposition, values: Values, arithmetic: Arithmetic = exact) -> bool:
    return _truth(proposition, _Scope(values, arithmetic))


# A sum over all samples visits each part of a term thousands of times. So a term is turned once
# into nested functions, and whole numbers stay ints, which are far quicker than Fractions.
_Value: TypeAlias = int | Fraction
_Code: TypeAlias = Callable[["_Scope"], _Value]


@dataclass
class _Scope:
    values: Values
    arithmetic: Arithmetic
    indices: dict[Symbol, int] = field(default_factory=dict)
    known: dict[Hashable, _Value] = field(default_factory=dict)

    def each(self, binder: Sum | Product | ForAll) -> Iterator["_Scope"]:
        """The scope of the body at each index in turn. One object serves for them all."""
        if binder.lower is None or binder.upper is None:
            raise ValueError(f"cannot evaluate at every {binder.index.name}: there is no limit")
        lower, upper = (int(_compiled(limit)(self)) for limit in (binder.lower, binder.upper))
        inside = _Scope(self.values, self.arithmetic, dict(self.indices), self.known)
        for k in range(lower, upper + 1):
            inside.indices[binder.index] = k
            yield inside


def _truth(proposition: Proposition, scope: _Scope) -> bool:
    match proposition:
        case Relation(left, sign, right):
            return COMPARISONS[sign](_compiled(left)(scope), _compiled(right)(scope))
        case Either(first, second):
            return _truth(first, scope) or _truth(second, scope)
        case ForAll(body):
            return all(_truth(body, inside) for inside in scope.each(proposition))


@lru_cache(maxsize=1 << 14)
def _compiled(term: Term) -> _Code:
    match term:
        case Number():
            number = _plain(term.value)
            return lambda _: number
        case Symbol():
            return partial(_symbol, term)
        case Element(array, indices):
            return _remembered(term, partial(_element, array, [*map(_compiled, indices)]))
        case Apply("add" | "mul" as function, args):
            first, *rest = map(_compiled, args)
            return partial(_fold, operator.add if function == "add" else operator.mul, first, rest)
        case Apply(function, args):
            return partial(_application, function, [*map(_compiled, args)])
        case Use():
            return _remembered(term, _compiled(term.value))
        case Derivative():
            return partial(_derivative, term)
        case Sum() | Product():
            body, combine = _compiled(term.body), sum if isinstance(term, Sum) else math.prod
            return _remembered(term, lambda scope: combine(map(body, scope.each(term))))
    assert_never(term)


def _remembered(term: Term, code: _Code) -> _Code:
    """Without it, a mean inside a sum would be added up again for every term."""
    symbols = [each for each in term.free if isinstance(each, Symbol) and each.integer]

    def value(scope: _Scope) -> _Value:
        key = code, *map(scope.indices.get, symbols)
        if (found := scope.known.get(key)) is None:
            found = scope.known[key] = code(scope)
        return found

    return value


def _symbol(symbol: Symbol, scope: _Scope) -> _Value:
    index = scope.indices.get(symbol)
    return _of_sort(symbol, scope.values[symbol.name]) if index is None else index


def _element(array: Array, indices: list[_Code], scope: _Scope) -> _Value:
    arguments, table = [index(scope) for index in indices], scope.values[array.name]
    if array.real_arguments:
        return _of_sort(array, table(*map(Fraction, arguments)))
    position = [int(argument) for argument in arguments]
    if callable(table):
        return _of_sort(array, table(*position))
    for k in position:
        if not 1 <= k <= len(table):
            raise IndexError(f"no value was given for {array.name}{position}")
        table = table[k - 1]
    return _of_sort(array, table)


def _fold(
    operation: Callable[[Any, Any], _Value], first: _Code, rest: list[_Code], scope: _Scope
) -> _Value:
    result = first(scope)
    for code in rest:
        result = operation(result, code(scope))
    return result


def _application(function: str, args: list[_Code], scope: _Scope) -> _Value:
    values = [arg(scope) for arg in args]
    small = all(type(value) is int and -_SMALL < value < _SMALL for value in values)
    return (_applied_again if small else _applied)(scope.arithmetic, function, *values)


def _applied(arithmetic: Arithmetic, function: str, *args: _Value) -> _Value:
    return _plain(arithmetic(function, [Fraction(x) if isinstance(x, int) else x for x in args]))


_applied_again = lru_cache(maxsize=1 << 14)(_applied)


def _derivative(term: Derivative, scope: _Scope) -> _Value:
    if not all(_truth(condition, scope) for condition in conditions(term)):
        raise Undefined("a derivative is taken where there may be none")
    return _compiled(expansion(term))(scope)


def _plain(number: Fraction) -> _Value:
    return number.numerator if number.denominator == 1 else number


def _of_sort(variable: Symbol | Array, value: Any) -> _Value:
    number = value if type(value) is int else _plain(rational(value))
    if variable.integer and type(number) is not int:
        raise ValueError(f"{variable.name} is an integer, not {number}")
    return number
