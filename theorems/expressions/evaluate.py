"""The value of a term, and the truth of a proposition, at given values of the variables.

This is the meaning of the language, written without reference to the kernel's normal form or
rules, so that each can be tested against the other.
"""

import decimal
import math
import numbers
import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from theorems.kernel.propositions import Either, ForAll, Proposition
from theorems.kernel.terms import Apply, Array, Element, Number, Relation, Sum, Symbol, Term, Use

# By name. An array is a nested sequence, which counts from 1, or a function of its indices.
Values = Mapping[str, Any]
Arithmetic = Callable[[str, Sequence[Fraction]], Fraction]

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
DIGITS = 60


class Undefined(ArithmeticError):
    """A function was applied outside its domain."""


class Irrational(ArithmeticError):
    """The value is defined, but exact arithmetic cannot give it."""


def exact(function: str, args: Sequence[Fraction]) -> Fraction:
    """Apply one function of the language in exact arithmetic."""
    if function == "add":
        return sum(args, Fraction(0))
    x, y = args[0], args[-1]
    match function:
        case "mul":
            return math.prod(args[1:], start=x)
        case "div" if y != 0:
            return x / y
        case "pow" if (x != 0 or y >= 0) and (x >= 0 or y.denominator == 1):
            return _root(x, y.denominator) ** y.numerator
        case "step":
            return Fraction(x >= 0)
        case "delta":
            return Fraction(x == y)
        case "abs":
            return abs(x)
        case "min":
            return min(x, y)
        case "max":
            return max(x, y)
        case "whole" if x.denominator == 1:
            return x
        case "factorial" if x >= 0:
            return Fraction(math.factorial(int(x)))
        case "binomial":
            return math.prod(((x - j) / (j + 1) for j in range(int(y))), start=Fraction(y >= 0))
        case "bit" if x >= 0 and y >= 0:
            return Fraction(int(x) >> int(y) & 1)
        case "sqrt" if x >= 0:
            return _root(x, 2)
        case "exp" if x == 0:
            return Fraction(1)
        case "log" if x == 1:
            return Fraction(0)
        case "exp" | "log" if function == "exp" or x > 0:
            raise Irrational(f"{function}({x}) is irrational")
    raise Undefined(f"{function}({', '.join(map(str, args))}) is undefined")


def approximate(function: str, args: Sequence[Fraction]) -> Fraction:
    """Like `exact`, but an irrational result is rounded to `DIGITS` digits."""
    try:
        return exact(function, args)
    except Irrational:
        with decimal.localcontext(prec=DIGITS):
            x, *rest = (decimal.Decimal(arg.numerator) / arg.denominator for arg in args)
            if function == "pow":
                return Fraction(x ** rest[0])
            return Fraction({"sqrt": x.sqrt, "exp": x.exp, "log": x.ln}[function]())


def _root(x: Fraction, degree: int) -> Fraction:
    if degree == 1:
        return x
    return Fraction(_integer_root(x.numerator, degree), _integer_root(x.denominator, degree))


def _integer_root(k: int, degree: int) -> int:
    if k <= 1:
        return k
    if degree < k.bit_length():
        root = 1 << -(-k.bit_length() // degree)
        while (better := ((degree - 1) * root + k // root ** (degree - 1)) // degree) < root:
            root = better
        if root**degree == k:
            return int(root)
    raise Irrational(f"a root of degree {degree} is irrational")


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
                position = [int(self.value(index, bound)) for index in indices]
                return _sorted(array, _entry(array, self.values[array.name], position))
            case Use():
                return self.value(term.value, bound)
            case Sum(body, index):
                key = term, frozenset(item for item in bound.items() if item[0] in term.free)
                if key not in self.sums:
                    terms = [self.value(body, {**bound, index: k}) for k in self.span(term, bound)]
                    self.sums[key] = self.arithmetic("add", terms)
                return self.sums[key]
        raise TypeError(f"not a term: {term!r}")

    def truth(self, proposition: Proposition, bound: dict[Symbol, Fraction]) -> bool:
        match proposition:
            case Relation(left, sign, right):
                return COMPARISONS[sign](self.value(left, bound), self.value(right, bound))
            case Either(first, second):
                return self.truth(first, bound) or self.truth(second, bound)
            case ForAll(body, index):
                span = self.span(proposition, bound)
                return all(self.truth(body, {**bound, index: k}) for k in span)

    def span(self, binder: Sum | ForAll, bound: dict[Symbol, Fraction]) -> list[Fraction]:
        if binder.lower is None or binder.upper is None:
            raise ValueError(f"cannot evaluate at every {binder.index.name}: there is no limit")
        lower, upper = (int(self.value(limit, bound)) for limit in (binder.lower, binder.upper))
        return [Fraction(k) for k in range(lower, upper + 1)]


def _entry(array: Array, table: Any, position: list[int]) -> Any:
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
