"""Every verdict on seeded random steps is held against the exact evaluator."""

import re
from collections import Counter
from fractions import Fraction
from random import Random

import pytest

import theorems
from theorems.derivations import deciding
from theorems.derivations.checking import Checker
from theorems.derivations.lowering.problem import lowered
from theorems.expressions.evaluate import holds
from theorems.expressions.functions import Undefined

ASSUMPTIONS = [
    "n >= 0",
    "n >= 1",
    "1 <= m <= n",
    "m >= 0",
    "a > 0",
    "0 <= b <= 1",
    "a != 1",
    "a + b = 1",
    "x[i] >= 0 for i in 1..n",
    "x[i + 1] = x[i] + b for i in 1..n",
]
# Each holds under some assumptions. A and B stand for scalars, F and G for summands.
SHAPES = [
    "(A + B)^2 = A^2 + 2*A*B + B^2",
    "A^2 + B^2 >= 2*A*B",
    "A/B*B = A",
    "A*B >= 0",
    "A/(1 + A) <= 1",
    "Abs(A + B) <= Abs(A) + Abs(B)",
    "Max(A, B) + Min(A, B) = A + B",
    "A^(n + 1) = A*A^n",
    "A^n*A^m = A^(n + m)",
    "(A*B)^n = A^n*B^n",
    "b^n <= 1",
    "Sum(F + G, (i, 1, n)) = Sum(F, (i, 1, n)) + Sum(G, (i, 1, n))",
    "Sum(F, (i, 1, n + 1)) - Sum(F, (i, 1, n)) = Sum(F, (i, n + 1, n + 1))",
    "Sum(F, (i, 1, n)) = Sum(F, (i, 1, m)) + Sum(F, (i, m + 1, n))",
    "Sum(A, (i, 1, n)) = n*A",
    "Sum(F^2, (i, 1, n)) >= 0",
    "Sum(KroneckerDelta(i, m)*F, (i, 1, n)) = Sum(F, (i, m, m))",
    "Sum(x[i + 1] - x[i], (i, 1, n)) = x[n + 1] - x[1]",
    "(1 - a)*Sum(a^i, (i, 0, n - 1)) = 1 - a^n",
    "Sum(F, (i, 1, j), (j, 1, n)) = Sum((n - i + 1)*F, (i, 1, n))",
    "m*binomial(n, m) = n*binomial(n - 1, m - 1)",
    "factorial(n + 1) = (n + 1)*factorial(n)",
]
SLIPS = [("+", "-"), ("1", "2"), ("1", "0"), ("n", "m"), (">=", ">"), ("<=", "<"), ("^2", "^3")]


def expression(rng, leaves, depth):
    if depth == 0 or rng.random() < 0.4:
        return rng.choice(leaves)
    first, second = (expression(rng, leaves, depth - 1) for _ in range(2))
    return f"({first} {rng.choice('++--**/')} {second})"


def random_text(rng):
    step = rng.choice(SHAPES)
    for hole in "ABFG":
        leaves = ["a", "b", "n", "2", "x[m]"] if hole in "AB" else ["x[i]", "x[i + 1]", "i", "a"]
        step = re.sub(rf"\b{hole}\b", expression(rng, leaves, rng.randint(0, 2)), step)
    old, new = rng.choice(SLIPS)
    places = list(re.finditer(r"\bn\b" if old == "n" else re.escape(old), step))
    if places and rng.random() < 0.3:
        place = rng.choice(places)
        step = step[: place.start()] + new + step[place.end() :]
    assumed = "".join(f"assume {each}\n" for each in rng.sample(ASSUMPTIONS, rng.randint(1, 4)))
    return f"integer n, m\n{assumed}{step}"


def true_at(proposition, values):
    try:
        return holds(proposition, values)
    except Undefined:
        return False


def random_values(rng):
    def number():
        return Fraction(rng.randint(-2, 3), rng.choice([1, 1, 2]))

    b, start, table = number(), number(), {i: number() for i in range(-9, 20)}
    x = rng.choice([table.get, lambda i: abs(table[i]), lambda i: start + b * i])
    a = rng.choice([number(), 1 - b])
    return {"n": rng.randint(-1, 4), "m": rng.randint(-1, 3), "a": a, "b": b, "x": x}


def contradicts(text, step, rng):
    """Whether the evaluator disagrees with the verdict."""
    derivation = lowered(*Checker(text).source.steps)
    relation = derivation.goal
    if step.outcome == "refuted":
        given = {name: Fraction(value) for name, value in step.witness.values.items()}
        values = {**given, "x": lambda i: given[f"x[{i}]"]}
        allowed = all(true_at(each, values) for each in derivation.assumptions)
        return not allowed or true_at(relation, values)
    points = (random_values(rng) for _ in range(300 * (step.outcome == "proved")))
    allowed = (p for p in points if all(true_at(each, p) for each in derivation.assumptions))
    return not all(true_at(relation, point) for point in allowed)


@pytest.mark.parametrize("seed", range(2))
def test_no_verdict_contradicts_the_evaluator(seed, without_advice, monkeypatch):
    monkeypatch.setattr(deciding, "ROUNDS", deciding.ROUNDS[:2])
    rng, outcomes = Random(seed), Counter()
    for _ in range(40):
        text = random_text(rng)
        (step,) = theorems.derive(text, timeout=600).steps
        assert not contradicts(text, step, rng), text
        assert not any("fault" in note for note in step.notes), text
        outcomes[step.outcome] += 1
    assert outcomes["proved"] >= 10 and outcomes["refuted"] >= 10


def test_the_evaluator_would_catch_a_wrong_verdict():
    true, false = "assume a > 0\na^2 > 0", "a^2 > 0"
    (proved,), (refuted,) = (theorems.derive(t, timeout=600).steps for t in (true, false))
    assert contradicts(false, proved, Random(0))
    assert contradicts(true, refuted, Random(0))
