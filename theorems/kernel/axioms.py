"""Everything that the kernel takes for granted about order and about each function.

An entry reads (premises..., conclusion), for all reals a, b and all integers j, k, m, d, base.
Other laws, such as a**(k + m) = a**k * a**m, are proved from these in `theorems.proving.lemmas`.
"""

from functools import partial
from types import MappingProxyType

from theorems.kernel.propositions import equal, unequal
from theorems.kernel.terms import Relation, Symbol, apply

a, b = Symbol("a"), Symbol("b")
j, k, m, d, base = (Symbol(name, integer=True) for name in (*"jkmd", "base"))
step, delta, whole = partial(apply, "step"), partial(apply, "delta"), partial(apply, "whole")
sqrt, exp, log = partial(apply, "sqrt"), partial(apply, "exp"), partial(apply, "log")
factorial, binomial = partial(apply, "factorial"), partial(apply, "binomial")
digit = partial(apply, "digit")
_place = whole(base**m)
_longer = k + d * _place  # k, with the digit d written at place m

_AXIOMS: dict[str, tuple[Relation, ...]] = {
    # Order
    "square": (a**2 >= 0,),
    "product-nonnegative": (a >= 0, b >= 0, a * b >= 0),
    "product-positive": (a > 0, b > 0, a * b > 0),
    "reciprocal-positive": (a > 0, 1 / a > 0),
    "antisymmetry": (a >= b, a <= b, equal(a, b)),
    "integers-are-discrete": (k > m, k >= m + 1),
    # Functions defined by cases
    "step-on": (a >= 0, equal(step(a), 1)),
    "step-off": (a < 0, equal(step(a), 0)),
    "delta-on": (equal(a, b), equal(delta(a, b), 1)),
    "delta-off": (unequal(a, b), equal(delta(a, b), 0)),
    "abs": (equal(apply("abs", a), a * step(a) - a * (1 - step(a))),),
    "max": (equal(apply("max", a, b), b + (a - b) * step(a - b)),),
    "min": (equal(apply("min", a, b), a - (a - b) * step(a - b)),),
    "whole": (equal(a, k), equal(whole(a), k)),
    # Recursion equations. The normal form knows that a**0 is 1.
    "power-successor": (k >= 0, equal(a ** (k + 1), a * a**k)),
    "power-negative": (equal(a**-k, 1 / a**k),),
    "factorial-zero": (equal(factorial(0), 1),),
    "factorial-successor": (k >= 0, equal(factorial(k + 1), (k + 1) * factorial(k))),
    "binomial-negative": (k < 0, equal(binomial(a, k), 0)),
    "binomial-zero": (equal(binomial(a, 0), 1),),
    "binomial-successor": (equal((k + 1) * binomial(a, k + 1), (a - k) * binomial(a, k)),),
    "binomial-pascal": (equal(binomial(a + 1, k + 1), binomial(a, k) + binomial(a, k + 1)),),
    "digit-nonnegative": (base >= 1, digit(k, j, base) >= 0),
    "digit-below-base": (base >= 1, digit(k, j, base) <= base - 1),
    "digit-top": (m >= 0, k >= 0, k < _place, d >= 0, d < base, equal(digit(_longer, m, base), d)),
    "digit-lower": (
        base >= 1,
        j >= 0,
        j < m,
        equal(digit(_longer, j, base), digit(k, j, base)),
    ),
    # Roots, exponentials and real powers
    "sqrt-nonnegative": (a >= 0, sqrt(a) >= 0),
    "sqrt-square": (a >= 0, equal(sqrt(a) ** 2, a)),
    "exp-sum": (equal(exp(a + b), exp(a) * exp(b)),),
    "exp-tangent": (exp(a) >= 1 + a,),
    "exp-log": (a > 0, equal(exp(log(a)), a)),
    "log-exp": (equal(log(exp(a)), a),),
    "power-real": (a > 0, equal(a**b, exp(b * log(a)))),
    "power-of-zero": (b > 0, equal(0**b, 0)),
}
AXIOMS = MappingProxyType(_AXIOMS)
