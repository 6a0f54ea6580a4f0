"""Holding an expression to the limits while its lets are written out."""

from fractions import Fraction

from theorems.derivations import limits
from theorems.derivations.limits import NotUnderstood
from theorems.derivations.lowering.scope import Scope
from theorems.derivations.parsing.tree import Expression
from theorems.expressions.functions import Undefined
from theorems.expressions.intervals import Unknown, compare
from theorems.expressions.valuation import Valuation
from theorems.kernel.terms import Apply, Derivative, Element, Product, Sum, Term, apply

_TOO_DEEP = f"the expression is nested more than {limits.MAX_DEPTH} deep"


class Meter:
    def __init__(self) -> None:
        self.parts = 0  # lowered so far
        self._extents: dict[Term, tuple[int, int]] = {}

    def count(self, scope: Scope) -> None:
        self.parts += 1
        if self.parts > limits.MAX_TOTAL_PARTS:
            raise _too_large(scope, f"there are more than {limits.MAX_TOTAL_PARTS:,} parts")
        if scope.depth > 2 * limits.MAX_DEPTH:
            raise _too_large(scope, _TOO_DEEP)

    def checked(self, term: Term, scope: Scope) -> Term:
        size, depth = self._extent(term)
        if depth > limits.MAX_DEPTH:
            raise _too_large(scope, _TOO_DEEP)
        if size > limits.MAX_PARTS:
            raise _too_large(scope, f"the expression has more than {limits.MAX_PARTS:,} parts")
        return term

    def _extent(self, term: Term) -> tuple[int, int]:
        """The size and depth of the term written out, though its parts may be shared."""
        if term not in self._extents:
            parts: tuple[Term, ...] = ()
            match term:
                case Apply(_, args) | Element(_, args):
                    parts = args
                case Sum(body, _, lower, upper) | Product(body, _, lower, upper):
                    parts = body, lower, upper
                case Derivative(body):  # each order makes it a few times as large
                    parts = body, body, body
            sizes, depths = zip((0, 0), *map(self._extent, parts), strict=True)
            self._extents[term] = 1 + sum(sizes), 1 + max(depths)
        return self._extents[term]


def exact_value(literal: Expression) -> Fraction:
    """0.1 is one tenth."""
    exponent = literal.text.lower().partition("e")[2]
    if len(literal.text) > limits.MAX_DIGITS or abs(int(exponent or 0)) > limits.MAX_DIGITS:
        raise NotUnderstood(literal.line, f"a number may have at most {limits.MAX_DIGITS:,} digits")
    return Fraction(literal.text)


def check_exponent(exponent: Term, line: int) -> None:
    if exponent.free:
        return
    try:
        size = Valuation(lambda _: Fraction(0), budget=1000).value(apply("abs", exponent), {})
        if compare(size, ">", Fraction(limits.MAX_EXPONENT)):
            raise NotUnderstood(line, f"an exponent may be at most {limits.MAX_EXPONENT:,} in size")
    except (Undefined, Unknown):
        return  # checking the step will say so


def _too_large(scope: Scope, problem: str) -> NotUnderstood:
    return NotUnderstood(scope.line, f"with its lets written out, {problem}")
