"""Terms as elements of sympy's polynomial rings. No arithmetic here is the kernel's or ours.

A generator stands for each variable, for each function of something that is not a number, and for
the inverse of each polynomial. Sums are generators too, unless their limits are given values.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from types import MappingProxyType
from typing import Any, TypeVar, assert_never

import sympy
from sympy import QQ
from sympy.polys.rings import PolyElement, PolyRing

from theorems.expressions.functions import FUNCTIONS
from theorems.kernel.derivatives import expansion
from theorems.kernel.propositions import ForAll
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
    Variable,
)

_Answer = TypeVar("_Answer")
Value = Any  # a rational of sympy's, or a polynomial that is not constant
Bound = Mapping[Symbol, int]
Lookup = Callable[[Variable, tuple[Value, ...]], Any]  # a number, or None to keep it symbolic

WIDTHS = (12, 40, 130)  # generators. Each slows every operation, so rings start narrow
MAX_POWER = 100
DIGITS = 60  # of an irrational value


class TooLarge(Exception):
    pass


class _TooNarrow(Exception):
    pass


def computed(
    job: Callable[["SympyAlgebra"], _Answer], lookup: Lookup | None, effort: int
) -> _Answer:
    """Run the job in the narrowest ring that has room for it. Raises `TooLarge` past the effort."""
    for width in WIDTHS:
        try:
            return job(SympyAlgebra(lookup, effort, width))
        except _TooNarrow:
            continue
    raise TooLarge


class SympyAlgebra:
    def __init__(
        self, lookup: Lookup | None, effort: float, width: int = 1, *, rounds: bool = False
    ) -> None:
        """With `rounds`, an irrational number is a close fraction instead of a generator."""
        self.lookup, self.effort, self.rounds, self.rounded = lookup, effort, rounds, False
        self.ring = _ring(width)
        self._atoms: dict[object, Value] = {}
        self._inverses: list[tuple[int, Value]] = []  # a generator's place, and what it inverts
        self._known: dict[object, Value] = {}

    def value(self, term: Term, bound: Bound = MappingProxyType({})) -> Value:
        key = (term, *[item for item in bound.items() if item[0] in term.free]) if bound else term
        if key not in self._known:
            self._spend(1)
            self._known[key] = _plain(self._value(term, bound))
        return self._known[key]

    def fraction(self, value: Value) -> tuple[Value, Value]:
        """A numerator and a denominator, in which no inverse is left."""
        above, below = self.ring(value), self.ring.one
        for place, inverted in reversed(self._inverses):
            if (degree := max(above.degree(place), below.degree(place))) > 0:
                above, below = (self._cleared(p, place, inverted, degree) for p in (above, below))
        return above, below

    def vanishes(self, value: Value) -> bool:
        return not value or not self.fraction(value)[0]

    def solve(self, equation: Value) -> None:
        """From now on it is zero, if it gives one of its variables in terms of the others."""
        for key, atom in reversed(self._atoms.items()):
            variable = isinstance(key, tuple) and isinstance(key[0], Variable)
            if variable and isinstance(atom, PolyElement) and atom.is_generator:
                slope = self.ring(equation).diff(atom)
                if slope and slope.is_ground:
                    solution = atom - equation * (1 / slope.LC)
                    self._spend(sum(len(self.ring(each)) for each in self._atoms.values()))
                    for other, old in self._atoms.items():
                        self._atoms[other] = _plain(self.ring(old).compose(atom, solution))
                    self._known.clear()
                    return

    def span(self, binder: Sum | Product | ForAll, bound: Bound) -> Iterator[Bound]:
        ends = [None if end is None else self.value(end, bound) for end in _ends(binder)]
        if not all(_is_whole(end) for end in ends):
            raise TooLarge
        lower, upper = (int(end.numerator) for end in ends)  # type: ignore[union-attr]
        self._spend(max(upper - lower, 0))
        return ({**bound, binder.index: k} for k in range(lower, upper + 1))

    def _value(self, term: Term, bound: Bound) -> Value:
        match term:
            case Apply(function, args):
                return self._applied(function, [self.value(arg, bound) for arg in args])
            case Number(value):
                return QQ(value.numerator, value.denominator)
            case Symbol():
                return QQ(bound[term]) if term in bound else self._variable(term, [])
            case Element(array, indices):
                return self._variable(array, [self.value(k, bound) for k in indices])
            case Use():
                return self.value(term.value, bound)
            case Derivative():
                return self.value(expansion(term), bound)
            case Sum() | Product():
                if self.lookup is None:
                    return self._atom(term)
                parts = [self.value(term.body, inner) for inner in self.span(term, bound)]
                return self._applied("add" if isinstance(term, Sum) else "mul", parts)
        assert_never(term)

    def _variable(self, variable: Variable, at: list[Value]) -> Value:
        if self.lookup is None or (known := self.lookup(variable, (*at,))) is None:
            return self._atom((variable, *map(self._canonical, at)))
        return QQ(*map(int, known.as_integer_ratio()))

    def _applied(self, function: str, args: list[Value]) -> Value:
        if function == "add":
            return sum(args, QQ(0))
        if function == "mul":
            return self._product(args)
        x, y = args[0], args[-1]
        if function == "div":
            return self._product([x, self._inverse(y)])
        if function == "pow" and _is_whole(y) and abs(y) <= MAX_POWER:
            return self._product([x if y > 0 else self._inverse(x)] * abs(int(y.numerator)))
        if not any(isinstance(arg, PolyElement) for arg in args):
            number, exact = _number(function, (*args,))
            if number is not None and (exact or self.rounds):
                self.rounded |= not exact
                return number
        keys = map(self._canonical, args)
        symmetric = function in ("delta", "min", "max")
        return self._atom((function, frozenset(keys) if symmetric else (*keys,)))

    def _product(self, factors: Iterable[Value]) -> Value:
        result = QQ(1)
        for factor in factors:
            if isinstance(factor, PolyElement):
                self._spend(len(factor) * (len(result) if isinstance(result, PolyElement) else 1))
                result = factor * result
            else:
                result *= factor
        return result

    def _inverse(self, value: Value) -> Value:
        """Within a proof, the inverse of 0 is 0."""
        if not isinstance(value, PolyElement):
            return value and 1 / value
        if self.vanishes(value):
            return QQ(0)
        if (key := ("inverse", value.monic())) not in self._atoms:
            self._inverses.append((len(self._atoms), key[1]))
        return self._atom(key) * (1 / value.LC)

    def _cleared(self, polynomial: Value, place: int, inverted: Value, degree: int) -> Value:
        """The polynomial times inverted^degree, by Horner's rule."""
        result = self.ring.zero
        for power in range(degree + 1):
            result = self._product([result, inverted]) + polynomial.coeff_wrt(place, power)
        return result

    def _canonical(self, value: Value) -> object:
        """A polynomial is so already, but a quotient can be written in many ways."""
        if not isinstance(value, PolyElement) or not self._inverses:
            return value
        above, below = self.fraction(value)
        if below != 1:
            above, below = above.cancel(below)
        above, below = above * (1 / below.LC), below.monic()
        return _plain(above) if below == 1 else (above, below)

    def _atom(self, key: object) -> Value:
        if key not in self._atoms:
            if len(self._atoms) == self.ring.ngens:
                raise _TooNarrow
            self._atoms[key] = self.ring.gens[len(self._atoms)]
        return self._atoms[key]

    def _spend(self, effort: int) -> None:
        self.effort -= effort
        if self.effort < 0:
            raise TooLarge


def _ends(binder: Sum | Product | ForAll) -> tuple[Term | None, Term | None]:
    return binder.lower, binder.upper


def _is_whole(value: Value) -> bool:
    return getattr(value, "denominator", None) == 1


def _plain(value: Value) -> Value:
    return value.LC if isinstance(value, PolyElement) and value.is_ground else value


@cache
def _ring(width: int) -> Any:
    return PolyRing(sympy.symbols(f"t:{width}"), QQ)


@cache
def _number(function: str, args: tuple[Value, ...]) -> tuple[Value | None, bool]:
    """A function's value at rationals, if it has a real one, and whether that is exact."""
    try:
        value = FUNCTIONS[function].sympy(sympy, *map(QQ.to_sympy, args))
    except (ZeroDivisionError, ValueError):
        return None, False
    if value.is_Rational:
        return QQ.from_sympy(value), True
    return (QQ.from_sympy(sympy.Rational(value.evalf(DIGITS))) if value.is_real else None), False
