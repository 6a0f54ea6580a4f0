"""The evaluator and the three ways of writing a term down."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sympy

from tests.kernel.random_terms import A, Source, a, b, i, j, n, x
from theorems.expressions.evaluate import evaluate, holds
from theorems.expressions.functions import Irrational, Undefined, approximate
from theorems.expressions.latex import escaped, latex
from theorems.expressions.printing import text
from theorems.expressions.sympy_forms import to_sympy
from theorems.formulas.notation import (
    binomial,
    bit,
    define,
    equal,
    exp,
    factorial,
    for_all,
    log,
    sqrt,
    step,
    sum_over,
    two_to,
)
from theorems.kernel.normal import normal
from theorems.kernel.terms import Symbol, apply, lift

VALUES = {"a": Fraction(4, 9), "b": np.float32(0.5), "n": np.int64(3), "x": [1, 2, 4]}


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (sum_over(x[i], (i, 1, n)) / n, Fraction(7, 3)),
        (sum_over(x[j], (j, 1, i), (i, 1, n)), 11),
        (sum_over(1 / lift(0), (i, 5, 2)), 0),
        (lift(0) ** 0, 1),
        (a**-b, Fraction(3, 2)),
        (sqrt(a), Fraction(2, 3)),
        (lift(10**40) ** Fraction(1, 5), 10**8),
        (binomial(n, 2) + binomial(n, 4) + binomial(n, -1), 3),
        (binomial(b, 2), Fraction(-1, 8)),
        (factorial(n) + step(0) + step(-a), 7),
        (bit(6, 0) + 10 * bit(6, 1), 10),
        (exp(0) + log(1) + two_to(n), 9),
    ],
)
def test_exact_values(term, value):
    assert evaluate(term, VALUES) == value


@pytest.mark.parametrize(
    "term",
    [0 * (1 / (n - 3)), lift(0) ** -1, (-a) ** b, sqrt(-a), log(0), factorial(-n), two_to(-n)],
)
def test_undefined(term):
    with pytest.raises(Undefined):
        evaluate(term, VALUES, approximate)


@pytest.mark.parametrize(
    ("term", "value"),
    [(sqrt(2), 2**0.5), (exp(b), math.exp(0.5)), (log(n), math.log(3)), (n**a, 3 ** (4 / 9))],
)
def test_irrational(term, value):
    with pytest.raises(Irrational):
        evaluate(term, VALUES)
    assert float(evaluate(term, VALUES, approximate)) == pytest.approx(value, rel=1e-15)


def test_values_must_fit():
    with pytest.raises(IndexError, match=r"x\[0\]"):
        evaluate(x[0], VALUES)
    with pytest.raises(ValueError, match="n is an integer"):
        evaluate(n, {"n": 0.5})
    with pytest.raises(ValueError, match="no limit"):
        holds(for_all(i >= 0, (i, 0, None)), {})


@pytest.mark.parametrize(
    ("subject", "plain", "typeset"),
    [
        (a - (b - 1), "a - (b - 1)", r"a - \left(b - 1\right)"),
        (-(a**2) + (-a) ** 2, "-a^2 + (-a)^2", r"-a^{2} + \left(-a\right)^{2}"),
        (a / (b * n), "a/(b*n)", r"\frac{a}{b \, n}"),
        (Fraction(79, 125) * a * 2, "0.632*a*2", r"0.632 \, a \cdot 2"),
        (x[n + 1 + 1] ** 2, "x[n + 2]^2", "x_{n + 2}^{2}"),
        (
            sum_over(x[i], (i, 1, n)) * a,
            "Sum(x[i], (i, 1, n))*a",
            r"\left(\sum_{i=1}^{n} x_{i}\right) \, a",
        ),
        (
            normal(sum_over(A[i, j], (j, 1, n)) / n).term,
            "Sum(A[i, j], (j, 1, n))/n",
            r"\frac{\sum_{j=1}^{n} A_{i,j}}{n}",
        ),
        (
            for_all(equal(define("g_bar", a, i)(i), Symbol("sigma2")), (i, 1, n)),
            "g_bar(i) = sigma2 for i in 1..n",
            r"\bar{g}_{i} = {\sigma^2} \quad (1 \leq i \leq n)",
        ),
        # The real number i is not the index i.
        (sum_over(Symbol("i"), (i, 1, n)), "Sum(i, (j, 1, n))", r"\sum_{j=1}^{n} i"),
        (
            for_all(x[i] > Symbol("i"), (i, 1, n)),
            "x[j] > i for j in 1..n",
            r"x_{j} > i \quad (1 \leq j \leq n)",
        ),
        (
            define("", sum_over(x[i], (i, 1, n)))() * x[i],
            "Sum(x[i], (i, 1, n))*x[i]",
            r"\left(\sum_{i=1}^{n} x_{i}\right) \, x_{i}",
        ),
        (
            apply("whole", sum_over(x[i], (i, 1, n))) * x[i],
            "Sum(x[i], (i, 1, n))*x[i]",
            r"\left(\sum_{i=1}^{n} x_{i}\right) \, x_{i}",
        ),
        (a * apply("mul", b + 1), "a*(b + 1)", r"a \, \left(b + 1\right)"),
    ],
)
def test_written_forms(subject, plain, typeset):
    assert (text(subject), latex(subject)) == (plain, typeset)


def test_an_exported_quantifier_does_not_capture_its_own_limit():
    exported = to_sympy(for_all(x[i] > 0, (i, 1, i)))
    assert str(exported) == "Implies((j >= 1) & (j <= i), x[j] > 0)"


def test_a_fraction_of_numpy_integers_is_evaluated_exactly():
    assert evaluate(a * a, {"a": Fraction(np.int64(2**62))}) == 2**124


def test_prose_stays_text_in_latex():
    assert escaped(r"50% of \x_1^2") == r"50\% of \textbackslash{}x\_1\textasciicircum{}2"


def test_printed_and_exported_arithmetic_keeps_its_value():
    source = Source(0)

    def term(depth):
        if depth == 0:
            return source.choice(
                [a, b, lift(-2), lift(3), lift(Fraction(-1, 2)), lift(Fraction(5, 3))]
            )
        u, v = term(depth - 1), term(source.randrange(depth))
        return source.choice([u + v, u - v, u * v, u / v, -u, u**2, u**-1, 1 / u * v, v * (1 / u)])

    values, compared = {"a": Fraction(7, 5), "b": Fraction(-11, 13)}, 0
    numbers = {name: sympy.Rational(value) for name, value in values.items()}
    for original in (term(3) for _ in range(150)):
        try:
            value = evaluate(original, values)
        except Undefined:
            continue
        compared += 1
        for each in (original, normal(original).term):
            assert sympy.sympify(text(each), numbers, rational=True) == value, text(each)
        assert (
            to_sympy(original).subs({to_sympy(a): numbers["a"], to_sympy(b): numbers["b"]}) == value
        )
    assert compared > 100
