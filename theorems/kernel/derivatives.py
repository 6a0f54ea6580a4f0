"""The rules of differentiation. `propositions.conditions` says where they hold."""

from functools import lru_cache
from typing import assert_never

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
    u, v, others = args[0], args[-1], (*args[:k], *args[k + 1 :])
    match function, k:
        case "add", _:
            return lift(1)
        case "mul", _:
            return apply("mul", 1, *others)
        case "div", _:
            return -u / v**2 if k else 1 / v
        case "pow", _:
            return u**v * apply("log", u) if k else v * u ** (v - 1)
        case "sqrt", _:
            return 1 / (2 * apply("sqrt", u))
        case "exp", _:
            return apply("exp", u)
        case "log", _:
            return 1 / u
        case "abs", _:
            return 2 * apply("step", u) - 1
        case "step" | "delta", _:
            return lift(0)
        case ("max", 0) | ("min", 1):
            return apply("step", u - v)
        case ("max", 1) | ("min", 0):
            return 1 - apply("step", u - v)
    raise Refusal(f"{function} has no derivative")
