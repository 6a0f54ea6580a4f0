"""Polynomials with rational coefficients, whose unknowns (atoms) are terms."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from operator import mul
from typing import assert_never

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
    lift,
)

Monomial = frozenset[tuple[Term, int]]  # atoms, each with its positive exponent
UNIT: Monomial = frozenset()

MAX_PRODUCTS = 200_000  # of monomials, in one multiplication
MAX_BITS = 100_000  # in a coefficient

# Called for each new polynomial, so that a caller can end a long expansion by raising.
WATCH: ContextVar[Callable[[], None]] = ContextVar("WATCH", default=lambda: None)


class Refusal(Exception):
    """A rule does not apply. `leftover` is the term that should have vanished, if there is one."""

    def __init__(self, reason: str, leftover: Term | None = None) -> None:
        super().__init__(reason)
        self.leftover = leftover


class Polynomial:
    """Never changed once built."""

    def __init__(self, parts: Iterable[tuple[Monomial, Fraction]] = ()) -> None:
        WATCH.get()()
        collected: dict[Monomial, Fraction] = {}
        for monomial, c in parts:
            collected[monomial] = collected[monomial] + c if monomial in collected else c
        self._parts = {monomial: c for monomial, c in collected.items() if c}

    def __iter__(self) -> Iterator[tuple[Monomial, Fraction]]:
        return iter(self._parts.items())

    def __len__(self) -> int:
        return len(self._parts)

    def __getitem__(self, monomial: Monomial) -> Fraction:
        return self._parts.get(monomial, Fraction(0))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self._parts == other._parts

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def __add__(self, other: Polynomial) -> Polynomial:
        return Polynomial([*self, *other])

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + other.scaled(-1)

    def __mul__(self, other: Polynomial) -> Polynomial:
        if len(self) * len(other) > MAX_PRODUCTS or self._bits() + other._bits() > MAX_BITS:
            raise Refusal("the expansion is too large")
        return Polynomial((times(m, n), c * d) for m, c in self for n, d in other)

    def __pow__(self, exponent: int) -> Polynomial:
        return product([self] * exponent)

    def _bits(self) -> int:
        return max((max(abs(c.numerator), c.denominator).bit_length() for _, c in self), default=0)

    def scaled(self, factor: Fraction | int) -> Polynomial:
        return self if factor == 1 else Polynomial((monomial, c * factor) for monomial, c in self)

    @property
    def constant(self) -> Fraction | None:
        """The value, if no atom is involved."""
        return None if any(monomial for monomial, _ in self) else self[UNIT]

    @property
    def atoms(self) -> list[Term]:
        return sorted({atom for monomial, _ in self for atom, _ in monomial}, key=order)

    @cached_property
    def term(self) -> Term:
        return _join("add", [monomial_term(monomial, c) for monomial, c in self], empty=0)


def constant(value: Fraction | int) -> Polynomial:
    return Polynomial([(UNIT, Fraction(value))])


def single(monomial: Iterable[tuple[Term, int]]) -> Polynomial:
    return Polynomial([(frozenset(monomial), Fraction(1))])


def total(polynomials: Iterable[Polynomial]) -> Polynomial:
    return Polynomial(part for polynomial in polynomials for part in polynomial)


def product(polynomials: list[Polynomial]) -> Polynomial:
    return reduce(mul, polynomials) if polynomials else constant(1)


def times(first: Monomial, second: Monomial) -> Monomial:
    if not first or not second:
        return first or second
    exponents = dict(first)
    for atom, k in second:
        exponents[atom] = exponents.get(atom, 0) + k
    return frozenset(exponents.items())


def monomial_term(monomial: Monomial, coefficient: Fraction | int = 1) -> Term:
    factors = [atom if exponent == 1 else atom**exponent for atom, exponent in monomial]
    return _join("mul", factors if coefficient == 1 else [lift(coefficient), *factors], empty=1)


def _join(function: str, args: list[Term], empty: int) -> Term:
    if len(args) > 1:
        return Apply(function, tuple(sorted(args, key=order)))
    return args[0] if args else lift(empty)


@lru_cache(maxsize=1 << 16)
def order(term: Term) -> str:
    """A sort key that is the same in every run. Soundness does not depend on it."""
    match term:
        case Number(value):
            return f" {value.numerator:x}/{value.denominator:x}"
        case Symbol(name):
            return name
        case Element(array, indices):
            return f"{array.name}[{','.join(map(order, indices))}]"
        case Apply(function, args):
            return f"{{{function}({','.join(map(order, args))})"
        case Sum(body, index, lower, upper) | Product(body, index, lower, upper):
            sign = "~" if isinstance(term, Sum) else "|"
            return f"{sign}({','.join(map(order, (upper, lower, index, body)))})"
        case Use() | Derivative():
            return repr(term)
    assert_never(term)
