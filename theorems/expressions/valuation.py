"""Evaluation of users' terms: in intervals where need be, and with bounded work."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias, assert_never

from theorems.expressions.functions import Undefined, calculate
from theorems.expressions.intervals import Unknown, Value, compare, cost
from theorems.kernel.conditions import conditions
from theorems.kernel.derivatives import expansion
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

# A name, and the indices if it is an array's, or the arguments if it is an unknown function's.
Cell: TypeAlias = tuple[str, tuple[int | Fraction, ...]]
Indices: TypeAlias = Mapping[str, Fraction]  # of the sums and quantifiers around a term


class UndefinedAt(Undefined):
    """This application is outside its function's domain."""

    def __init__(self, term: Apply, indices: Indices, values: list[Value]) -> None:
        super().__init__(term.function)
        self.term, self.indices, self.values = term, indices, values  # those of its arguments


@lru_cache(maxsize=4096)
def _names(term: Term) -> frozenset[str]:
    return frozenset(variable.name for variable in term.free)


class Valuation:
    """Raises `Unknown` once it has visited `budget` parts."""

    def __init__(self, lookup: Callable[[Cell], Fraction], budget: int) -> None:
        self.lookup, self.budget = lookup, budget
        self._sums: dict[tuple[Term, frozenset[tuple[str, Fraction]]], Value] = {}

    def value(self, term: Term, indices: Indices) -> Value:
        self.budget -= 1
        if self.budget < 0:
            raise Unknown
        match term:
            case Apply():
                return self._apply(term, indices)
            case Number():
                return term.value
            case Symbol():
                bound = term.integer and term.name in indices  # a real i is not the index i
                return indices[term.name] if bound else self.lookup((term.name, ()))
            case Element():
                argument = self._fraction if term.array.real_arguments else self.integer
                position = tuple([argument(index, indices) for index in term.indices])
                return self.lookup((term.array.name, position))
            case Use():
                return self.value(term.value, indices)
            case Derivative():
                # The conditions are enough for a derivative to exist, but not all are needed.
                if not all(self._holds(condition, indices) for condition in conditions(term)):
                    raise Unknown
                return self.value(expansion(term), indices)
            case Sum() | Product():
                key = term, frozenset(i for i in indices.items() if i[0] in _names(term))
                if key not in self._sums:
                    name, span = term.index.name, self.span(term, indices)
                    terms = [self.value(term.body, {**indices, name: Fraction(k)}) for k in span]
                    function, empty = ("add", 0) if isinstance(term, Sum) else ("mul", 1)
                    self._sums[key] = calculate(function, [Fraction(empty), *terms])
                    self.budget -= len(terms) * cost(self._sums[key])
                return self._sums[key]
        assert_never(term)

    def integer(self, term: Term, indices: Indices) -> int:
        value = self.value(term, indices)
        if type(value) is not Fraction or value.numerator.bit_length() > 60:
            raise Unknown
        return value.numerator

    def span(self, binder: Sum | Product | ForAll, indices: Indices) -> range:
        assert binder.lower is not None and binder.upper is not None
        lower, upper = (self.integer(end, indices) for end in (binder.lower, binder.upper))
        if upper - lower > self.budget:
            raise Unknown
        return range(lower, upper + 1)

    def _fraction(self, term: Term, indices: Indices) -> Fraction:
        value = self.value(term, indices)
        if type(value) is not Fraction:
            raise Unknown
        return value

    def _holds(self, condition: Proposition, indices: Indices) -> bool:
        match condition:
            case Relation(left, sign, right):
                return compare(self.value(left, indices), sign, self.value(right, indices))
            case Either(first, second):
                return self._holds(first, indices) or self._holds(second, indices)
            case ForAll(body, index):
                span = self.span(condition, indices)
                return all(self._holds(body, {**indices, index.name: Fraction(k)}) for k in span)

    def _apply(self, term: Apply, indices: Indices) -> Value:
        try:
            args = [self.value(arg, indices) for arg in term.args]
        except UndefinedAt as error:
            # Many readers give factorial(1/2) a value, so it is not held against a step.
            if term.function in ("factorial", "binomial") and error.term in term.args[-1:]:
                raise Unknown from error
            raise
        try:
            result = calculate(term.function, args)
        except Undefined as error:
            raise UndefinedAt(term, indices, args) from error
        self.budget -= cost(result)
        if term.function == "binomial" and type(args[1]) is Fraction:
            self.budget -= max(args[1].numerator, 0)
        return result
