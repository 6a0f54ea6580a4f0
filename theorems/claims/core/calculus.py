"""Limits, derivatives, integrals and series: computed by sympy, then checked by numbers.

Each takes kernel terms or sympy expressions. Importing this module imports sympy, so a topic
imports it inside the evidence that needs it.
"""

from collections.abc import Mapping
from typing import Any

import mpmath
import sympy

from theorems.claims.core.checks import Check, Checks, compare
from theorems.expressions.sympy_forms import to_sympy
from theorems.formatting import shown
from theorems.kernel.terms import Term

Point = Mapping[Any, Any]  # a value for each symbol that the numerical check needs

_DIGITS = 30
_AGREEMENT = 1e-12  # far above the error of mpmath's methods at that precision


def limit(
    label: str, term: Any, variable: Any, point: Any, expected: Any, *, near: Any, within: float
) -> Checks:
    """From above, or towards infinity. At `near`, the term must be `within` so much of it."""
    term, variable, expected = map(_expression, (term, variable, expected))
    # sympy gives a n/(a n + 1) the limit 1, forgetting a = 0.
    if term.free_symbols != {variable}:
        raise ValueError(f"a limit with parameters cannot be trusted: {term}")
    yield _same(label, sympy.limit(term, variable, point), expected)
    nearby = float(term.evalf(_DIGITS, subs={variable: near}))
    yield compare(
        f"at {variable} = {shown(near, 3)}", nearby, "=", float(expected), tolerance=within
    )


def derivative(label: str, term: Any, variable: Any, expected: Any, *, at: Point) -> Checks:
    term, variable, expected = map(_expression, (term, variable, expected))
    yield _same(label, sympy.diff(term, variable), expected)
    with mpmath.workdps(_DIGITS):
        slope = mpmath.diff(_function(term, variable, at), _number(variable, at))
    yield _numerically(slope, expected, at)


def integral(
    label: str, term: Any, limits: tuple[Any, Any, Any], expected: Any, *, at: Point | None = None
) -> Checks:
    term, expected, variable, *ends = map(_expression, (term, expected, *limits))
    yield _same(label, sympy.integrate(term, (variable, *ends)), expected)
    with mpmath.workdps(_DIGITS):
        area = mpmath.quad(_function(term, variable, at), [_number(end, at) for end in ends])
    yield _numerically(area, expected, at)


def series(label: str, term: Any, variable: Any, start: int, expected: Any) -> Checks:
    """A convergent series without parameters, from `start` on."""
    term, variable, expected = map(_expression, (term, variable, expected))
    yield _same(label, sympy.summation(term, (variable, start, sympy.oo)), expected)
    with mpmath.workdps(_DIGITS):
        total = mpmath.nsum(_function(term, variable, None), [start, mpmath.inf])
    yield _numerically(total, expected, None)


def _expression(thing: Any) -> Any:
    return to_sympy(thing) if isinstance(thing, Term) else sympy.sympify(thing, strict=True)


def _values(at: Point | None) -> dict[Any, Any]:
    return {_expression(symbol): _expression(value) for symbol, value in (at or {}).items()}


def _number(expression: Any, at: Point | None) -> Any:
    return sympy.lambdify([], expression.subs(_values(at)), "mpmath")()


def _function(term: Any, variable: Any, at: Point | None) -> Any:
    others = {symbol: value for symbol, value in _values(at).items() if symbol != variable}
    return sympy.lambdify(variable, term.subs(others), "mpmath")


def _same(label: str, computed: Any, expected: Any) -> Check:
    """The two may be spelled differently; the numerical check guards against `equals`."""
    agree = computed == expected or (computed - expected).equals(0)
    if agree is None:
        raise ArithmeticError(f"sympy cannot tell whether {computed} is {expected}")
    return compare(label, _written(expected if agree else computed), "=", _written(expected))


def _written(expression: Any) -> str:
    return str(expression).replace("**", "^").replace("*", " ")


def _numerically(number: Any, expected: Any, at: Point | None) -> Check:
    wanted = float(_number(expected, at))
    return compare("numerically", float(number), "=", wanted, tolerance=_AGREEMENT)
