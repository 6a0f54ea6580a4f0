"""Terms and propositions as sympy expressions, for display and for calculus.

sympy simplifies as it builds, and reads a backwards sum as a negative one. Nothing comes back from
here into the kernel.
"""

from typing import Any, assert_never

import sympy

from theorems.expressions.functions import FUNCTIONS
from theorems.expressions.printing import readable_index
from theorems.kernel.propositions import Either, ForAll, Proposition
from theorems.kernel.terms import (
    Apply,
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
            kind = {"integer" if array.integer else "real": True}
            if array.real_arguments:
                return sympy.Function(array.name, **kind)(*map(to_sympy, indices))
            return sympy.IndexedBase(array.name, **kind)[tuple(map(to_sympy, indices))]
        case Use():
            return to_sympy(subject.value)
        case Sum() | Product():
            s = readable_index(subject)
            binder = sympy.Sum if isinstance(s, Sum) else sympy.Product
            return binder(to_sympy(s.body), tuple(map(to_sympy, (s.index, s.lower, s.upper))))
        case Derivative(body, variable, point):
            x = to_sympy(variable)
            slope = sympy.Derivative(to_sympy(body), x)
            return slope if point == variable else sympy.Subs(slope, x, to_sympy(point))
        case Apply(function, args):
            return FUNCTIONS[function].sympy(sympy, *map(to_sympy, args))
    assert_never(subject)
