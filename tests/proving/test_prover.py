"""The prover that checks written proofs, and the parts that the search shares with it."""

from fractions import Fraction
from random import Random

import pytest

from theorems.derivations.checking import Checker
from theorems.derivations.lowering.problem import lowered
from theorems.expressions.evaluate import evaluate
from theorems.expressions.printing import text
from theorems.proving.context import Context
from theorems.proving.lemmas.library import library
from theorems.proving.prover import leftover, prove
from theorems.proving.search.factors import factorised
from theorems.proving.simplex import mixture


def attempt(source):
    derivation = lowered(*Checker(source.replace(";", "\n")).source.steps)
    goal = derivation.goal
    return Context(library).assuming(*derivation.assumptions), goal, derivation.assumptions


@pytest.mark.parametrize(
    ("needed", "step"),
    [
        ("n >= 1", "Sum(x[i] - Sum(x[j], (j, 1, n))/n, (i, 1, n)) + Sum(1, (i, 1, n)) = n"),
        ("n >= 1", "Sum(d[t] - d[t + 1], (t, 1, n)) = d[1] - d[n + 1]"),
        ("1 <= k <= n", "Sum(KroneckerDelta(i, k)*x[i], (i, 1, n)) = x[k]"),
        ("0 <= p <= 1", "p^2 <= p"),
        ("a > 0", "b^2/(a + 1)^3 >= 0"),
        ("a >= 0", "Abs(a) + Max(a, 0) = 2*a"),
        ("x[i] >= 0 for i in 1..n", "Sum(x[i], (i, 1, n)) >= 0"),
        ("w[t + 1] = w[t] + 1", "w[k + 2] = w[k] + 2"),
    ],
)
def test_a_step_is_proved_from_what_it_needs_and_not_without(needed, step):
    context, goal, assumed = attempt(f"assume {needed};{step}")
    theorem = prove(context, goal)
    assert theorem.conclusion == goal and theorem.hypotheses <= set(assumed)
    assert prove(Context(library), goal) is None


def test_what_is_left_over_is_simplified():
    context, goal, _ = attempt("assume n >= 0;Sum(x[i] + 1, (i, 1, n)) = Sum(x[i], (i, 1, n))")
    assert text(leftover(context, goal)) == "n = 0"


def test_a_mixture_has_non_negative_weights_and_cancels_all_but_the_target():
    rng, found = Random(0), 0
    for _ in range(200):
        entries = ({row: Fraction(rng.randint(-2, 2)) for row in range(4)} for _ in range(6))
        columns = [{row: c for row, c in column.items() if c} for column in entries]
        if (weights := mixture(columns, 0)) is not None:
            found += 1
            totals = [sum(w * columns[k].get(r, 0) for k, w in weights.items()) for r in range(4)]
            assert min(weights.values()) >= 0 and totals == [1, 0, 0, 0]
    assert 20 < found < 180


@pytest.mark.parametrize(
    ("expression", "exponents"),
    [
        ("2*b^2 - 2*a^2", [1, 1]),
        ("a/(a + 1) + 1/(a + 1)", []),
        ("1/4 - a*(1 - a)", [2]),
        ("1/(1/a + 1/b)", [-1, 1, 1]),
        ("(b - a)^3/(a^2 - b^2)/6", [-1, 2]),
    ],
)
def test_factors_are_cancelled_and_keep_the_value(expression, exponents):
    _, goal, _ = attempt(f"{expression} = 0")
    product, values = factorised(goal.left), {"a": 3, "b": Fraction(-7, 2)}
    assert sorted(k for _, k in product.powers) == exponents
    assert evaluate(product.term, values) == evaluate(goal.left, values)
