"""The rules of differentiation. `conditions` says where they hold."""

from functools import lru_cache
from typing import assert_never

from theorems.kernel.axioms import CALCULUS
from theorems.kernel.polynomial import Refusal
from theorems.kernel.terms import (
    Apply,
    Derivative,
    Element,
    Number,
    Product,
    Sum,
    Symbol,
    Term,
    Use,
    apply,
    fresh,
    lift,
)


@lru_cache(maxsize=1 << 10)
def expansion(derivative: Derivative) -> Term:
    x = derivative.variable
    return _slope(derivative.body, x).replace({x: derivative.point})


def _slope(term: Term, x: Symbol) -> Term:
    if x not in term.free or isinstance(term, Number):
        return lift(0)
    match term:
        case Symbol():
            return lift(1)
        case Use():
            return _slope(term.value, x)
        case Derivative():
            return _slope(expansion(term), x)
        case Apply(function, args):
            moving = [(k, arg) for k, arg in enumerate(args) if x in arg.free]
            return apply("add", *(_partial(function, args, k) * _slope(u, x) for k, u in moving))
        case Element():
            raise Refusal(f"the derivative of {term.array.name} is not known")
        case Sum() | Product() if x in term.lower.free | term.upper.free:
            raise Refusal("a limit depends on the variable of the derivative")
        case Sum(body, i, lower, upper):
            return Sum(_slope(body, x), i, lower, upper)
        case Product(body, i, lower, upper):
            k = fresh("k", term.free | {i})
            others = Product(body + apply("delta", i, k) * (1 - body), i, lower, upper)
            return Sum(_slope(body, x).replace({i: k}) * others, k, lower, upper)
    assert_never(term)


def _partial(function: str, args: tuple[Term, ...], k: int) -> Term:
    """Of the function, by its argument number k."""
    if function == "add":
        return lift(1)
    if function == "mul":
        return apply("mul", 1, *args[:k], *args[k + 1 :])
    if slopes := CALCULUS[function].slopes:
        return slopes(*args)[k].value
    raise Refusal(f"{function} has no derivative")
