"""Values that are exact where they can be, and are otherwise enclosed in an interval."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

from mpmath import libmp
from mpmath.ctx_iv import MPIntervalContext

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
MAX_LOGARITHM = 10**9

_iv = MPIntervalContext()  # our own, since the precision of mpmath.iv is the user's to set
_iv.prec = 256
_MARGIN = 1 + _iv.mpf([-1, 1]) / 2**240

ENCLOSED_PI = +_iv.pi

Interval: TypeAlias = Any
Value: TypeAlias = Fraction | Interval


class Unknown(ArithmeticError):
    """The intervals are too wide to tell, or the work is too great."""


def compare(left: Value, sign: str, right: Value) -> bool:
    if type(left) is Fraction and type(right) is Fraction:
        return COMPARISONS[sign](left, right)
    gap = enclosed(left) - enclosed(right)
    if gap.a > 0 or gap.b < 0:
        return COMPARISONS[sign](1 if gap.a > 0 else -1, 0)
    raise Unknown


def bits(x: Fraction) -> int:
    above, below = x.as_integer_ratio()
    return (abs(above) | below).bit_length()


def cost(result: Value) -> int:
    """Roughly how many operations on small fractions it took, beyond one."""
    return bits(result) // 300 if type(result) is Fraction else 12


def enclosed(x: Value) -> Interval:
    return _iv.mpf(x.numerator) / x.denominator if type(x) is Fraction else x


def widened(function: Callable[[Any, Interval], Interval]) -> Callable[[Value], Interval]:
    """A transcendental function, given mpmath's intervals first.

    mpmath rounds such a one outwards from an approximation, so its result gets a margin.
    """
    return lambda x: function(_iv, enclosed(x)) * _MARGIN


def _exp(iv: Any, x: Interval) -> Interval:
    if not abs(x).b < MAX_LOGARITHM:
        raise Unknown
    return iv.exp(x)


exp, log = widened(_exp), widened(lambda iv, x: iv.log(x))


def sqrt(x: Value) -> Interval:
    return _iv.sqrt(enclosed(x))


def middle(x: Value) -> Fraction:
    return Fraction(*map(int, libmp.to_rational(enclosed(x).mid._mpi_[0])))


def rough(x: Value) -> Fraction:
    """A fraction at or near the value, to steer a search by."""
    if type(x) is Fraction:
        return x
    if not abs(enclosed(x)).b < 1e300:
        raise Unknown
    return Fraction(float(enclosed(x).mid))


def shown(x: Value, digits: int = 12) -> str:
    """A fraction of readable length as it is; anything else as a decimal that ends in `...`."""
    if type(x) is Fraction and bits(x) <= 4000:
        return str(x)
    return rounded(x, digits)


def rounded(x: Value, digits: int) -> str:
    mantissa, e, exponent = libmp.to_str(enclosed(x).mid._mpi_[0], digits).partition("e")
    return f"{mantissa}...{e}{exponent}"
