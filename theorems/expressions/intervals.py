"""Arithmetic that is exact where it can be, and otherwise encloses the value in an interval."""

import math
import operator
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from mpmath import libmp
from mpmath.ctx_iv import MPIntervalContext

from theorems.expressions.evaluate import COMPARISONS, Irrational, Undefined, exact

MAX_BITS = 20_000  # a longer fraction becomes an interval
MAX_FACTORS = 2_000  # in a factorial or a binomial
MAX_LOGARITHM = 10**9

_iv = MPIntervalContext()  # our own, since the precision of mpmath.iv is the user's to set
_iv.prec = 256
# mpmath rounds exp and log outwards from an approximation, so their results are widened.
_MARGIN = 1 + _iv.mpf([-1, 1]) / 2**240

_RING = {"add": operator.add, "mul": operator.mul}

Interval: TypeAlias = Any
Value: TypeAlias = Fraction | Interval


class Unknown(ArithmeticError):
    """The intervals are too wide to tell, or the work is too great."""


def compare(left: Value, sign: str, right: Value) -> bool:
    if type(left) is Fraction and type(right) is Fraction:
        return COMPARISONS[sign](left, right)
    gap = _interval(left) - _interval(right)
    if gap.a > 0 or gap.b < 0:
        return COMPARISONS[sign](1 if gap.a > 0 else -1, 0)
    raise Unknown


def calculate(function: str, args: Sequence[Value]) -> Value:
    """One function of the language. `Undefined` is raised only if it certainly is."""
    if function in _RING and len(args) > 1 and type(total := args[0]) is Fraction:
        for arg in args[1:]:  # by far the commonest case, so it is kept short
            if type(arg) is not Fraction:
                break
            total = _RING[function](total, arg)
            if _bits(total) > MAX_BITS:
                break
        else:
            return total
    elif all(type(arg) is Fraction for arg in args) and _affordable(function, args):
        try:
            return exact(function, args)
        except Irrational:
            pass
    x, y = args[0], args[-1]
    zero = Fraction(0)
    match function:
        case "add":
            return sum(map(_interval, args))
        case "mul":
            return zero if any(map(_is_zero, args)) else math.prod(map(_interval, args))
        case "div" if compare(y, "!=", zero):
            return zero if _is_zero(x) else _interval(x) / _interval(y)
        case "pow":
            return _power(x, y)
        case "delta":
            return Fraction(compare(x, "=", y))
        case "abs":
            return abs(_interval(x))
        case "min" | "max":
            return x if compare(x, "<" if function == "min" else ">", y) else y
        case "sqrt" if compare(x, ">=", zero):
            return _iv.sqrt(_interval(x))
        case "log" if compare(x, ">", zero):
            return _iv.log(_interval(x)) * _MARGIN
        case "exp":
            return _exp(_interval(x))
        case "binomial" if type(y) is Fraction and y <= MAX_FACTORS:
            factors = ((_interval(x) - j) / (j + 1) for j in range(int(y)))
            return math.prod(factors, start=_iv.mpf(1)) if y > 0 else Fraction(y == 0)
        case "div" | "sqrt" | "log":
            raise Undefined(function)
    raise Unknown


def _affordable(function: str, args: Sequence[Fraction]) -> bool:
    match function:
        case "pow":
            return _bits(args[0]) * abs(args[1].numerator) <= MAX_BITS or args[0] in (0, 1, -1)
        case "factorial" | "binomial":
            return args[-1] <= MAX_FACTORS and _bits(args[0]) * args[-1] <= 2 * MAX_BITS
    return max(map(_bits, args)) <= MAX_BITS


def _bits(x: Fraction) -> int:
    above, below = x.as_integer_ratio()
    return (abs(above) | below).bit_length()


def cost(result: Value) -> int:
    """Roughly how many operations on small fractions it took, beyond one."""
    return _bits(result) // 300 if type(result) is Fraction else 12


def _is_zero(x: Value) -> bool:
    return type(x) is Fraction and x == 0


def _interval(x: Value) -> Interval:
    return _iv.mpf(x.numerator) / x.denominator if type(x) is Fraction else x


def _exp(x: Interval) -> Interval:
    if not abs(x).b < MAX_LOGARITHM:
        raise Unknown
    return _iv.exp(x) * _MARGIN


def _power(base: Value, exponent: Value) -> Value:
    zero = Fraction(0)
    if _is_zero(exponent):
        return Fraction(1)
    if _is_zero(base):
        return exact("pow", [zero, Fraction(1 if compare(exponent, ">", zero) else -1)])
    positive = compare(base, ">", zero)
    if not positive and type(exponent) is not Fraction:
        raise Unknown  # the exponent could be a whole number in disguise
    if not positive and exponent.denominator != 1:
        raise Undefined("pow")
    size = _exp(_interval(exponent) * _iv.log(abs(_interval(base))) * _MARGIN)
    return size if positive or exponent % 2 == 0 else -size


def rough(x: Value) -> Fraction:
    """A fraction at or near the value, to steer a search by."""
    if type(x) is Fraction:
        return x
    if not abs(_interval(x)).b < 1e300:
        raise Unknown
    return Fraction(float(_interval(x).mid))


def shown(x: Value, digits: int = 12) -> str:
    """A fraction of readable length as it is; anything else as a decimal that ends in `...`."""
    if type(x) is Fraction and _bits(x) <= 4000:
        return str(x)
    return rounded(x, digits)


def rounded(x: Value, digits: int) -> str:
    mantissa, e, exponent = libmp.to_str(_interval(x).mid._mpi_[0], digits).partition("e")
    return f"{mantissa}...{e}{exponent}"
