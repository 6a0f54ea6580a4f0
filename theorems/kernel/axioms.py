"""Everything that the kernel takes for granted about order and about each function.

An axiom reads (premises..., conclusion), for all reals a, b and all integers j, k, m, d, base.
Other laws, such as a**(k + m) = a**k * a**m, are proved from these in `theorems.proving.lemmas`.
`CALCULUS` gives each function its domain and its derivative.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from types import MappingProxyType

from theorems.kernel.propositions import Either, Proposition, equal, unequal
from theorems.kernel.terms import Number, Relation, Symbol, Term, apply, lift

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


# No field has a default: a condition that was forgotten would let false statements be proved.
@dataclass(frozen=True)
class Slope:
    """A partial derivative. `where` keeps it from kinks, jumps and the edge of the domain."""

    value: Term
    where: Sequence[Relation]


@dataclass(frozen=True)
class Calculus:
    """Both are called with the function's arguments."""

    domain: Callable[..., Sequence[Proposition]]
    slopes: Callable[..., Sequence[Slope]] | None  # one for each argument


def _everywhere(*args: Term) -> Sequence[Proposition]:
    return []


def _power_domain(u: Term, v: Term) -> Sequence[Proposition]:
    if isinstance(v, Number) and v.is_integer and v.value >= 0:
        return []
    no_pole = Either(v >= 0, unequal(u, 0))
    return [no_pole] if v.is_integer else [no_pole, Either(u >= 0, equal(whole(v), v))]


def _power_slopes(u: Term, v: Term) -> list[Slope]:
    return [Slope(v * u ** (v - 1), [] if v.is_integer else [u > 0]), Slope(u**v * log(u), [u > 0])]


def _max_slopes(u: Term, v: Term) -> list[Slope]:
    return [Slope(step(u - v), [unequal(u, v)]), Slope(1 - step(u - v), [unequal(u, v)])]


_CALCULUS = {
    "div": Calculus(
        lambda u, v: [unequal(v, 0)], lambda u, v: [Slope(1 / v, []), Slope(-u / v**2, [])]
    ),
    "pow": Calculus(_power_domain, _power_slopes),
    "step": Calculus(_everywhere, lambda u: [Slope(lift(0), [unequal(u, 0)])]),
    "delta": Calculus(_everywhere, lambda u, v: [Slope(lift(0), [unequal(u, v)])] * 2),
    "abs": Calculus(_everywhere, lambda u: [Slope(2 * step(u) - 1, [unequal(u, 0)])]),
    "max": Calculus(_everywhere, _max_slopes),
    "min": Calculus(_everywhere, lambda u, v: _max_slopes(u, v)[::-1]),
    "whole": Calculus(lambda u: [equal(whole(u), u)], None),
    "factorial": Calculus(lambda k: [k >= 0], None),
    "binomial": Calculus(_everywhere, None),
    "digit": Calculus(lambda k, j, base: [k >= 0, j >= 0, base >= 1], None),
    "sqrt": Calculus(lambda u: [u >= 0], lambda u: [Slope(1 / (2 * sqrt(u)), [u > 0])]),
    "exp": Calculus(_everywhere, lambda u: [Slope(exp(u), [])]),
    "log": Calculus(lambda u: [u > 0], lambda u: [Slope(1 / u, [])]),
}
CALCULUS = MappingProxyType(_CALCULUS)
