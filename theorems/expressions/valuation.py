"""Evaluation of a stranger's terms: in intervals where need be, and with bounded work."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from theorems.expressions.evaluate import Undefined
from theorems.expressions.intervals import Unknown, Value, calculate, cost
from theorems.kernel.propositions import ForAll
from theorems.kernel.terms import Apply, Element, Number, Sum, Symbol, Term, Use

Cell: TypeAlias = tuple[str, tuple[int, ...]]  # a name, and the indices if it is an array's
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
                position = tuple([self.integer(index, indices) for index in term.indices])
                return self.lookup((term.array.name, position))
            case Use():
                return self.value(term.value, indices)
            case Sum():
                key = term, frozenset(i for i in indices.items() if i[0] in _names(term))
                if key not in self._sums:
                    name, span = term.index.name, self.span(term, indices)
                    terms = [self.value(term.body, {**indices, name: Fraction(k)}) for k in span]
                    self._sums[key] = calculate("add", [Fraction(0), *terms])
                    self.budget -= len(terms) * cost(self._sums[key])
                return self._sums[key]
        raise TypeError(f"not a term: {term!r}")

    def integer(self, term: Term, indices: Indices) -> int:
        value = self.value(term, indices)
        if type(value) is not Fraction or value.numerator.bit_length() > 60:
            raise Unknown
        return value.numerator

    def span(self, binder: Sum | ForAll, indices: Indices) -> range:
        assert binder.lower is not None and binder.upper is not None
        lower, upper = (self.integer(end, indices) for end in (binder.lower, binder.upper))
        if upper - lower > self.budget:
            raise Unknown
        return range(lower, upper + 1)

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
        except ValueError as error:  # a number too long for Python to put in the message
            raise Unknown from error
        self.budget -= cost(result)
        if term.function == "binomial" and type(args[1]) is Fraction:
            self.budget -= max(args[1].numerator, 0)
        return result
