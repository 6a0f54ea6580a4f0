"""Terms and propositions as sympy expressions, for display and for calculus.

sympy simplifies as it builds, and reads a backwards sum as a negative one. Nothing comes back from
here into the kernel.
"""

from collections.abc import Callable
from typing import Any

import sympy

from theorems.expressions.printing import readable_index
from theorems.kernel.propositions import Either, ForAll, Proposition
from theorems.kernel.terms import Apply, Element, Number, Relation, Sum, Symbol, Term, Use

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "add": sympy.Add,
    "mul": sympy.Mul,
    "div": lambda x, y: x / y,
    "pow": sympy.Pow,
    "step": lambda x: sympy.Heaviside(x, 1),
    "delta": sympy.KroneckerDelta,
    "abs": sympy.Abs,
    "min": sympy.Min,
    "max": sympy.Max,
    "whole": lambda x: x,
    "factorial": sympy.factorial,
    "binomial": sympy.binomial,
    "bit": lambda k, j: sympy.Mod(sympy.floor(k / 2**j), 2),
    "sqrt": sympy.sqrt,
    "exp": sympy.exp,
    "log": sympy.log,
}


def to_sympy(subject: Term | Proposition) -> Any:
    """sympy has no quantifiers: `P for i in a..b` becomes `a <= i <= b implies P`."""
    match subject:
        case Relation(left, sign, right):
            operator = "==" if sign == "=" else sign
            return sympy.Rel(to_sympy(left), to_sympy(right), operator, evaluate=False)
        case Either(first, second):
            return sympy.Or(to_sympy(first), to_sympy(second), evaluate=False)
        case ForAll():
            each = readable_index(subject)
            in_range = sympy.And(*map(to_sympy, each.in_range(each.index)), evaluate=False)
            return sympy.Implies(in_range, to_sympy(each.body), evaluate=False)
        case Number(value):
            return sympy.Rational(value.numerator, value.denominator)
        case Symbol(name, integer):
            return sympy.Symbol(name, integer=True) if integer else sympy.Symbol(name, real=True)
        case Element(array, indices):
            return sympy.IndexedBase(array.name, real=True)[tuple(map(to_sympy, indices))]
        case Use():
            return to_sympy(subject.value)
        case Sum():
            s = readable_index(subject)
            return sympy.Sum(to_sympy(s.body), tuple(map(to_sympy, (s.index, s.lower, s.upper))))
        case Apply(function, args):
            return _FUNCTIONS[function](*map(to_sympy, args))
    raise TypeError(f"not a term: {subject!r}")
