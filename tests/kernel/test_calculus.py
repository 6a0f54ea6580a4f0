"""The domain and the slopes of every function, a new one too, agree with its values."""

from fractions import Fraction
from itertools import product

import pytest

from tests.kernel.random_terms import total
from theorems.expressions.evaluate import evaluate, holds
from theorems.expressions.functions import FUNCTIONS, approximate
from theorems.kernel.axioms import CALCULUS
from theorems.kernel.conditions import conditions
from theorems.kernel.terms import SIGNATURES, Derivative, Symbol, apply, lift

H = Fraction(1, 10**20)
POINTS = {"r": [Fraction(k, 2) for k in range(-4, 5)], "i": [Fraction(k) for k in range(-2, 3)]}
x = Symbol("x")


def grid(function):
    return product(*(POINTS[sort] for sort in SIGNATURES[function]))


def rounded(function, args):
    return total(function, args, arithmetic=approximate)


def is_defined(term):
    return all(holds(condition, {}, rounded) for condition in conditions(term))


@pytest.mark.parametrize("function", SIGNATURES)
def test_it_is_defined_just_where_it_has_a_value(function):
    for args in grid(function):
        assert is_defined(apply(function, *args)) == FUNCTIONS[function].domain(*args), args


@pytest.mark.parametrize("function", SIGNATURES)
def test_one_is_in_its_domain(function):
    """`from_sympy` applies it to 1 wherever its piece of a Piecewise is not taken."""
    assert is_defined(apply(function, *(1 for _ in SIGNATURES[function])))


@pytest.mark.parametrize("function", [name for name, row in CALCULUS.items() if row.slopes])
def test_a_slope_that_is_defined_is_that_from_both_sides(function):
    tested = 0
    for args, k in product(grid(function), range(len(SIGNATURES[function]))):
        if SIGNATURES[function][k] != "r":
            continue
        body = apply(function, *args[:k], x, *args[k + 1 :])
        if is_defined(derivative := Derivative(body, x, lift(args[k]))):
            slope = evaluate(derivative, {}, approximate)
            below, here, above = (
                evaluate(body, {"x": args[k] + h}, approximate) for h in (-H, 0, H)
            )
            for rise in here - below, above - here:
                assert abs(rise / H - slope) < 1e-9, (args, k)
            tested += 1
    assert tested
