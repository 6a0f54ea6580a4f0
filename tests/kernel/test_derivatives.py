"""A derivative is the limit of difference quotients wherever the kernel calls it defined."""

from fractions import Fraction

import pytest

from tests.kernel.random_terms import Source, a, b, g, i, n, x
from theorems.expressions.evaluate import evaluate, holds
from theorems.expressions.functions import Undefined, approximate
from theorems.formulas.notation import absolute, define, equal, log, maximum, sqrt, step
from theorems.kernel import rules
from theorems.kernel.conditions import conditions
from theorems.kernel.normal import normal
from theorems.kernel.polynomial import Refusal
from theorems.kernel.terms import Derivative, Product, Sum, apply, lift

H = Fraction(1, 10**20)


def moving(s, depth):
    """A term in a, from every function that has a derivative."""
    if depth == 0:
        return s.choice([a, a, a, b, x[i], lift(s.randint(-1, 2))])
    u, v = moving(s, depth - 1), moving(s, s.randrange(depth))
    shapes = [
        lambda: apply(s.choice(["add", "mul", "div", "pow", "min", "max", "delta"]), u, v),
        lambda: apply(s.choice(["div", "pow", "min", "max"]), v, u),
        lambda: apply(s.choice(["sqrt", "exp", "log", "abs", "step"]), u),
        lambda: u ** s.choice([-1, 0, 1, 2, 3, n, Fraction(1, 2)]),
        lambda: s.choice([Sum, Product])(u, i, lift(1), n),
        lambda: Derivative(u, s.choice([a, b]), v),
        lambda: define("f", u, b)(v),
    ]
    return s.choice(shapes)()


def test_where_it_is_defined_it_is_the_slope_from_both_sides():
    source, sloping = Source(0), 0
    for _ in range(1500):
        body, values = moving(source, source.choice([1, 2, 2])), source.values()
        try:
            slope = evaluate(Derivative(body, a, a), values, approximate)
        except Undefined:
            continue
        here = evaluate(body, values, approximate)
        for h in (H, -H):
            near = evaluate(body, {**values, "a": values["a"] + h}, approximate)
            assert abs((near - here) / h - slope) < 1e-9 * (1 + abs(slope)), (body, values)
        sloping += slope != 0
    assert sloping > 300


@pytest.mark.parametrize("body", [absolute(a), sqrt(a), step(a), maximum(a, 0), a**b, log(a)])
def test_there_is_none_at_a_kink_or_an_edge(body):
    needed = conditions(Derivative(body, a, lift(0)))
    assert not all(holds(condition, {"b": 1}) for condition in needed)


def test_an_equation_is_not_substituted_for_the_variable():
    theorem = rules.congruence(Derivative(a**2, a, a), {a: rules.assume(equal(a, 1))})
    assert normal(theorem.conclusion.right) == normal(lift(2))


def test_a_parameter_is_not_captured_by_the_variable():
    assert normal(Derivative(a * b, a, lift(3)).replace({b: a})) == normal(a)


@pytest.mark.parametrize(
    "body",
    [g[a], x[apply("whole", a)], apply("binomial", a, 2), Sum(b, i, lift(1), step(a))],
)
def test_what_has_no_known_derivative_is_refused(body):
    with pytest.raises(Refusal):
        normal(Derivative(body, a, a))


def test_the_variable_is_real():
    with pytest.raises(TypeError):
        Derivative(n**2, n, n)


def test_an_assumed_derivative_needs_its_conditions():
    """This function is a itself, so its slope at 0 is 1. The expansion there is 2."""
    assumed = equal(Derivative(maximum(a, 0) - maximum(-a, 0), a, lift(0)), 1)
    with pytest.raises(Refusal, match="without its conditions"):
        rules.establish([assumed, b > 0], b > 0, [rules.assume(b > 0)])
    assert rules.establish([assumed, *conditions(assumed), b > 0], b > 0, [rules.assume(b > 0)])
