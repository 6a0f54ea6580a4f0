"""Putting equals for equals, for steps where the prover would multiply everything out first."""

from collections.abc import Callable

from theorems.kernel import rules
from theorems.kernel.propositions import ForAll, equal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Operand, Symbol, Term
from theorems.proving.calculation import Move, equals

_SIDE = Symbol("?side")


def both_sides(equation: Theorem, function: Callable[[Term], Term]) -> Theorem:
    """From a = b: function(a) = function(b)."""
    return rules.congruence(function(_SIDE), {_SIDE: equation})


def summed(equations: Theorem, summand: Callable[[Term], Term]) -> Theorem:
    """From a(i) = b(i) over a range: the sums of summand(a(i)) and of summand(b(i)) are equal."""
    each = equations.conclusion
    assert isinstance(each, ForAll)
    one = both_sides(rules.specialise(equations, each.index), summand)
    every = ForAll(one.conclusion, each.index, each.lower, each.upper)
    return rules.add_up(rules.generalise(every, each.index, one))


def rewrite(before: Term, after: Term, reason: str, fact: Theorem, times: Operand = 1) -> Move:
    """The line `= after` of a chain, where before - after is that multiple of an equation."""
    return equals(after, reason, rules.combine(equal(before, after), [(times, fact)]))
