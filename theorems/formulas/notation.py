"""Short ways to write terms and propositions."""

from theorems.kernel.propositions import ForAll, Proposition, equal, unequal
from theorems.kernel.terms import (
    Array,
    Definition,
    Operand,
    Product,
    Sum,
    Symbol,
    Term,
    apply,
    lift,
)

__all__ = [
    "absolute",
    "arrays",
    "binomial",
    "bit",
    "define",
    "delta",
    "digit",
    "equal",
    "exp",
    "factorial",
    "for_all",
    "functions",
    "integers",
    "log",
    "maximum",
    "mean_over",
    "minimum",
    "power",
    "product_over",
    "reals",
    "sqrt",
    "step",
    "sum_over",
    "two_to",
    "unequal",
]

Range = tuple[Symbol, Operand, Operand]
OpenRange = tuple[Symbol, Operand, Operand | None]


def reals(names: str) -> list[Symbol]:
    return [Symbol(name) for name in names.split()]


def integers(names: str) -> list[Symbol]:
    return [Symbol(name, integer=True) for name in names.split()]


def arrays(names: str, *, rank: int = 1, integer: bool = False) -> list[Array]:
    return [Array(name, rank, integer) for name in names.split()]


def functions(names: str, *, rank: int = 1) -> list[Array]:
    """Unknown functions of reals, applied as arrays are: `f[x]`."""
    return [Array(name, rank, real_arguments=True) for name in names.split()]


def define(name: str, body: Operand, *parameters: Symbol) -> Definition:
    """Name a term. Call the result to use it: `define("mean", ...)()`, `loo(i)`.

    With an empty name it is shown unfolded, which suits a stand-in for an array in `Proof.use`.
    """
    return Definition(name, parameters, lift(body))


def sum_over(body: Operand, *ranges: Range) -> Term:
    """`sum_over(a[i, j], (j, 1, m), (i, 1, n))`: as in sympy, the first range is innermost."""
    term = lift(body)
    for index, lower, upper in ranges:
        term = Sum(term, index, lift(lower), lift(upper))
    return term


def product_over(body: Operand, index: Symbol, lower: Operand, upper: Operand) -> Term:
    return Product(lift(body), index, lift(lower), lift(upper))


def mean_over(body: Operand, index: Symbol, size: Operand) -> Term:
    """The mean as the index runs from 1 to `size`."""
    return sum_over(body, (index, 1, size)) / size


def for_all(body: Proposition, *ranges: OpenRange) -> Proposition:
    """The first range is innermost. An upper limit of None is no limit."""
    for index, lower, upper in ranges:
        body = ForAll(body, index, lift(lower), None if upper is None else lift(upper))
    return body


def step(x: Operand) -> Term:
    """1 if x >= 0, else 0."""
    return apply("step", x)


def delta(x: Operand, y: Operand) -> Term:
    """1 if x = y, else 0."""
    return apply("delta", x, y)


def absolute(x: Operand) -> Term:
    return apply("abs", x)


def minimum(x: Operand, y: Operand) -> Term:
    return apply("min", x, y)


def maximum(x: Operand, y: Operand) -> Term:
    return apply("max", x, y)


def sqrt(x: Operand) -> Term:
    return apply("sqrt", x)


def exp(x: Operand) -> Term:
    return apply("exp", x)


def log(x: Operand) -> Term:
    return apply("log", x)


def factorial(k: Operand) -> Term:
    return apply("factorial", k)


def binomial(x: Operand, k: Operand) -> Term:
    return apply("binomial", x, k)


def digit(k: Operand, j: Operand, base: Operand) -> Term:
    """The digit of base**j in k."""
    return apply("digit", k, j, base)


def bit(k: Operand, j: Operand) -> Term:
    return digit(k, j, 2)


def power(base: Operand, k: Operand) -> Term:
    """base**k as an integer, for a limit or an index. It is defined for k >= 0."""
    return apply("whole", lift(base) ** k)


def two_to(k: Operand) -> Term:
    return power(2, k)
