"""All that is known of each function outside the kernel: one row of `FUNCTIONS`.

The parsers, printers and evaluators take a function from here, and the search from its axioms.
"""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from theorems.expressions import intervals
from theorems.expressions.intervals import Unknown, Value, bits, compare, enclosed

MAX_BITS = 20_000  # a longer fraction becomes an interval
MAX_FACTORS = 2_000  # in a factorial or a binomial
ZERO, ONE = Fraction(0), Fraction(1)


class Undefined(ArithmeticError):
    """A function was applied outside its domain."""


class Irrational(ArithmeticError):
    """The value is defined, but exact arithmetic cannot give it."""


def _unknown(*_: Value) -> Value:
    raise Unknown


@dataclass(frozen=True)
class Function:
    """Each callable takes the function's arguments; `sympy` takes that module first."""

    # Operators have no spellings and no template: the printers place their brackets.
    spellings: tuple[str, ...]  # as called in a derivation file; the first is printed
    latex: str  # a template for `str.format`
    sympy: Callable[..., Any]
    exact: Callable[..., Fraction]  # on fractions in the domain; may raise `Irrational`
    interval: Callable[..., Value] = _unknown  # on any values in the domain
    domain: Callable[..., bool] = lambda *_: True
    undefined: str = ""  # what a report says of an application outside the domain
    irrational: bool = False  # it may take fractions to an irrational value
    # Whether `exact` is cheap enough at these arguments.
    affordable: Callable[..., bool] = lambda *args: max(map(bits, args)) <= MAX_BITS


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


def _rational_only_at(point: Fraction, value: Fraction) -> Callable[[Fraction], Fraction]:
    def function(x: Fraction) -> Fraction:
        if x != point:
            raise Irrational(f"the value is rational only at {point}")
        return value

    return function


def _is_zero(x: Value) -> bool:
    return type(x) is Fraction and x == 0


def _is_whole(x: Value) -> bool:
    if type(x) is not Fraction:
        raise Unknown  # it could be a whole number in disguise
    return x.denominator == 1


def _power_is_defined(base: Value, exponent: Value) -> bool:
    if _is_zero(base):
        return compare(exponent, ">=", ZERO)
    return _is_zero(exponent) or compare(base, ">", ZERO) or _is_whole(exponent)


def _power(base: Value, exponent: Value) -> Value:
    if _is_zero(exponent) or _is_zero(base):
        return Fraction(_is_zero(exponent))
    size = intervals.exp(enclosed(exponent) * intervals.log(abs(enclosed(base))))
    return size if compare(base, ">", ZERO) or exponent % 2 == 0 else -size


def _binomial(x: Value, k: Value) -> Value:
    if not _is_whole(k) or k > MAX_FACTORS:
        raise Unknown
    factors = [(enclosed(x) - j) / (j + 1) for j in range(int(k))]
    return math.prod(factors) if factors else Fraction(k == 0)


def _few_factors(*args: Fraction) -> bool:
    return args[-1] <= MAX_FACTORS and bits(args[0]) * args[-1] <= 2 * MAX_BITS


FUNCTIONS = {
    "add": Function(
        (),
        "",
        lambda sympy, *args: sympy.Add(*args),
        exact=lambda *args: sum(args, ZERO),
        interval=lambda *args: sum(map(enclosed, args)),
    ),
    "mul": Function(
        (),
        "",
        lambda sympy, *args: sympy.Mul(*args),
        exact=lambda first, *rest: math.prod(rest, start=first),
        interval=lambda *args: ZERO if any(map(_is_zero, args)) else math.prod(map(enclosed, args)),
    ),
    "div": Function(
        (),
        "",
        lambda sympy, x, y: x / y,
        exact=operator.truediv,
        interval=lambda x, y: ZERO if _is_zero(x) else enclosed(x) / enclosed(y),
        domain=lambda x, y: compare(y, "!=", ZERO),
        undefined="divides by zero",
    ),
    "pow": Function(
        (),
        "",
        lambda sympy, x, y: sympy.Pow(x, y),
        exact=lambda x, y: _root(x, y.denominator) ** y.numerator,
        interval=_power,
        domain=_power_is_defined,
        undefined="is a fractional power of a negative number",
        affordable=lambda x, y: bits(x) * abs(y.numerator) <= MAX_BITS or x in (0, 1, -1),
    ),
    "whole": Function(
        (),
        "",
        lambda sympy, x: x,
        exact=lambda x: x,
        domain=_is_whole,
        undefined="is used as an integer but is not one",
    ),
    "step": Function(
        ("step",),
        r"\left[{} \geq 0\right]",
        lambda sympy, x: sympy.Heaviside(x, 1),
        exact=lambda x: Fraction(x >= 0),
        interval=lambda x: Fraction(compare(x, ">=", ZERO)),
    ),
    "delta": Function(
        ("KroneckerDelta",),
        r"\delta_{{{},{}}}",
        lambda sympy, x, y: sympy.KroneckerDelta(x, y),
        exact=lambda x, y: Fraction(x == y),
        interval=lambda x, y: Fraction(compare(x, "=", y)),
    ),
    "abs": Function(
        ("Abs", "abs"),
        r"\left|{}\right|",
        lambda sympy, x: sympy.Abs(x),
        exact=abs,
        interval=lambda x: abs(enclosed(x)),
    ),
    "min": Function(
        ("Min", "min"),
        r"\min\left({}, {}\right)",
        lambda sympy, x, y: sympy.Min(x, y),
        exact=min,
        interval=lambda x, y: x if compare(x, "<", y) else y,
    ),
    "max": Function(
        ("Max", "max"),
        r"\max\left({}, {}\right)",
        lambda sympy, x, y: sympy.Max(x, y),
        exact=max,
        interval=lambda x, y: x if compare(x, ">", y) else y,
    ),
    "factorial": Function(
        ("factorial",),
        "",
        lambda sympy, k: sympy.factorial(k),
        exact=lambda k: Fraction(math.factorial(int(k))),
        domain=lambda k: compare(k, ">=", ZERO),
        undefined="is the factorial of a negative number",
        affordable=_few_factors,
    ),
    "binomial": Function(
        ("binomial",),
        r"\binom{{{}}}{{{}}}",
        lambda sympy, x, k: sympy.binomial(x, k),
        exact=lambda x, k: math.prod(
            ((x - j) / (j + 1) for j in range(int(k))), start=Fraction(k >= 0)
        ),
        interval=_binomial,
        affordable=_few_factors,
    ),
    "digit": Function(
        ("digit",),
        r"\operatorname{{digit}}\left({}, {}, {}\right)",
        lambda sympy, k, j, base: sympy.Mod(sympy.floor(k / base**j), base),
        exact=lambda k, j, base: Fraction(int(k) // int(base) ** int(j) % int(base)),
        domain=lambda k, j, base: all(compare(x, ">=", ZERO) for x in (k, j, base - 1)),
        undefined="needs a number and a place that are not negative, and a base of 1 or more",
        affordable=lambda k, j, base: max(bits(k), bits(base) * j) <= MAX_BITS,
    ),
    "sqrt": Function(
        ("sqrt",),
        r"\sqrt{{{}}}",
        lambda sympy, x: sympy.sqrt(x),
        exact=lambda x: _root(x, 2),
        interval=intervals.sqrt,
        irrational=True,
        domain=lambda x: compare(x, ">=", ZERO),
        undefined="is the root of a negative number",
    ),
    "exp": Function(
        ("exp",),
        r"\exp\left({}\right)",
        lambda sympy, x: sympy.exp(x),
        exact=_rational_only_at(ZERO, ONE),
        interval=intervals.exp,
        irrational=True,
    ),
    "log": Function(
        ("log", "ln"),
        r"\log\left({}\right)",
        lambda sympy, x: sympy.log(x),
        exact=_rational_only_at(ONE, ZERO),
        interval=intervals.log,
        irrational=True,
        domain=lambda x: compare(x, ">", ZERO),
        undefined="is the logarithm of a number that is not positive",
    ),
}
SPELLINGS = {spelling: name for name, row in FUNCTIONS.items() for spelling in row.spellings}
_RING = {"add": operator.add, "mul": operator.mul}


def exact(function: str, args: Sequence[Fraction]) -> Fraction:
    """Apply one function of the language in exact arithmetic."""
    row = FUNCTIONS[function]
    if not row.domain(*args):
        raise Undefined(f"{function}({', '.join(map(intervals.shown, args))}) is undefined")
    return row.exact(*args)


def approximate(function: str, args: Sequence[Fraction]) -> Fraction:
    """Like `exact`, but an irrational result is rounded, to more than 60 digits."""
    try:
        return exact(function, args)
    except Irrational:
        return intervals.middle(FUNCTIONS[function].interval(*args))


def calculate(function: str, args: Sequence[Value]) -> Value:
    """Exactly if that is cheap, else in intervals. Raises `Undefined` only if it certainly is."""
    row = FUNCTIONS[function]
    if function in _RING and len(args) > 1 and type(total := args[0]) is Fraction:
        for arg in args[1:]:  # by far the commonest case, so it is kept short
            if type(arg) is not Fraction:
                break
            total = _RING[function](total, arg)
            if bits(total) > MAX_BITS:
                break
        else:
            return total
    elif not row.domain(*args):
        raise Undefined(function)
    elif all(type(arg) is Fraction for arg in args) and row.affordable(*args):
        try:
            return row.exact(*args)
        except Irrational:
            pass
    return row.interval(*args)
