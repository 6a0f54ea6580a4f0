"""`theorems.prove`, on sympy's expressions and in spite of sympy's habits."""

from fractions import Fraction

import pytest
import sympy as sp
from sympy import Abs, KroneckerDelta, Max, Min, Piecewise, Product, Sum, binomial, exp, log, sqrt

import theorems

n, i, j, k = sp.symbols("n i j k", integer=True)
a, b = sp.symbols("a b", real=True)
s = sp.Symbol("s", positive=True)
x, y = sp.IndexedBase("x", real=True), sp.IndexedBase("y", real=True)
w = sp.IndexedBase("w", positive=True)
f = sp.Function("f")


def S(body, index=i):
    return Sum(body, (index, 1, n))


def Eq(left, right):
    return sp.Eq(left, right, evaluate=False)


def one_if(condition):
    return Piecewise((1, condition), (0, True))


mean = S(x[j], j) / n
spread = S((x[i] - mean) ** 2) / n
share = S(one_if(x[i] > 0)) / n
SHORTCUT = Eq(spread, S(x[i] ** 2) / n - mean**2)


@pytest.mark.parametrize(
    "goal",
    [
        SHORTCUT,
        S(x[i] * y[i]) ** 2 <= S(x[i] ** 2) * S(y[i] ** 2),
        Abs(S(x[i])) <= S(Abs(x[i])),
        Eq(log(Product(w[i], (i, 1, n))), S(log(w[i]))),
        Eq(Sum(binomial(n, k), (k, 0, n)), 2**n),
        Eq(S(KroneckerDelta(i, n) * x[i]), x[n]),
        Eq(Max(a, b) + Min(a, b), a + b),
        Eq(S(f(i + 1) - f(i)), f(n + 1) - f(1)),
        Eq(sp.Derivative(S((x[i] - a) ** 2), a), 2 * n * (a - mean)),
        Piecewise((a**2 / 2, Abs(a) <= s), (s * (Abs(a) - s / 2), True)) <= a**2 / 2,
        S(one_if(w[i] >= s)) <= S(w[i]) / s,
        one_if(a <= 0) <= exp(-a),
        # A piece need be defined only where it is taken.
        Piecewise((1 / a, a > 0), (0, True)) >= 0,
        Eq(log(exp(a) / sqrt(2 * sp.pi)), a - log(2 * sp.pi) / 2),
    ],
    ids=str,
)
def test_proved(goal):
    result = theorems.prove(goal, given=[n >= 1])
    assert result and result.outcome == "proved" and result.witness is None, result
    assert result.raise_for_failure() is None


@pytest.mark.parametrize(
    "goal",
    [
        Eq(share, share**2),  # which sympy simplifies to True
        Eq(x[i] * S(y[i]), S(x[i] * y[i])),  # a bound index does not capture a free one
        Eq(Sum((-1) ** k * binomial(n - 1, k), (k, 0, n - 1)), 0),
        Eq(Product(a * x[i], (i, 1, n)), a * Product(x[i], (i, 1, n))),
        Eq(sqrt(a**2 + s**2), a + s),
        Eq(log(exp(a) / sqrt(2 * sp.pi)), a - log(2 * sp.pi)),
    ],
    ids=str,
)
def test_refuted(goal):
    result = theorems.prove(goal, given=[n >= 1])
    assert result.outcome == "refuted" and not result, result
    with pytest.raises(theorems.VerificationError, match="left side"):
        result.raise_for_failure()


def test_the_witness_is_small_and_exact():
    witness = theorems.prove(Eq(spread, S(x[i] ** 2) / n), given=[n >= 2]).witness
    data = [Fraction(witness.values[f"x[{at}]"]) for at in (1, 2)]
    assert witness.values["n"] == "2"
    assert Fraction(witness.left) == (data[0] - data[1]) ** 2 / 4
    assert Fraction(witness.right) == (data[0] ** 2 + data[1] ** 2) / 2


@pytest.mark.parametrize(
    "goal", [Eq(Sum(i, (i, 5, 2)), 0), Eq(Sum(i, (i, 5, 2)), -7), S(x[i] ** 2) >= 0], ids=str
)
def test_a_range_that_may_be_reversed_is_never_taken_for_an_empty_one(goal):
    result = theorems.prove(goal)
    assert result.outcome == "undecided" and "reversed" in repr(result)


def test_assumptions_are_hypotheses_and_their_absence_is_said():
    plain = sp.Symbol("u")
    assert theorems.prove(Eq(sqrt(s**2 + 2 * s + 1), s + 1))
    result = theorems.prove(Eq(sqrt(plain**2 + 2 * plain + 1), plain + 1))
    assert result.outcome == "refuted" and "read as real, for want of an assumption: u" in repr(
        result
    )


def test_an_index_that_only_a_hypothesis_has_stands_for_any():
    assert theorems.prove(mean <= b, given=[n >= 1, x[i] <= b])
    assert theorems.prove(mean <= b, given=[n >= 1, x[1] <= b]).outcome == "refuted"


@pytest.mark.parametrize(
    ("index", "inside", "outside"),
    [(sp.Symbol("m", integer=True, positive=True), 1, 0), (sp.Idx("m", (1, n)), n, n + 1)],
)
def test_such_an_index_keeps_to_its_own_range(index, inside, outside):
    given = [x[index] >= 0, n >= 1]
    assert theorems.prove(x[inside] >= 0, given=given)
    assert not theorems.prove(x[outside] >= 0, given=given)


def test_a_sum_in_a_piece_does_not_capture_the_index_in_its_test():
    piece = Piecewise((Sum(1 / w[i], (i, 1, 2)), i > 5), (0, True))
    assert theorems.prove(Eq(piece, one_if(i > 5) * (1 / w[1] + 1 / w[2])))


@pytest.mark.parametrize(
    ("slope", "value"),
    [
        (sp.Derivative(a * f(a), a), f(a) + a * f(a).diff(a)),
        (sp.Derivative(f(a**2), a, 2), f(a**2).diff(a, 2)),
        (sp.Derivative(S(x[i] ** 2), x[i]), 2 * x[i]),
    ],
)
def test_derivatives_of_unknown_functions_and_by_elements(slope, value):
    given = [i >= 1, i <= n]
    assert theorems.prove(Eq(slope, value), given=given)
    assert theorems.prove(Eq(slope, 2 * value), given=given).outcome == "refuted"


def test_chebyshev_for_a_sample():
    far = S(one_if(Abs(x[i] - mean) >= s))
    assert theorems.prove(far <= S((x[i] - mean) ** 2) / s**2, given=[n >= 1])


@pytest.mark.parametrize("odds", [Eq(a / (1 - a), exp(b)), Eq(b, log(a / (1 - a)))])
def test_an_equation_is_rearranged(odds):
    assert theorems.prove(Eq(a, 1 / (1 + exp(-b))), given=[odds])


def test_contradictory_hypotheses_prove_nothing():
    assert theorems.prove(a > b, given=[a > 1, a < 0]).outcome == "undecided"


def test_an_assumed_derivative_rules_out_no_kink():
    slope = sp.Derivative(Max(a, 0) - Max(-a, 0), a)
    assert not theorems.prove(sp.Ne(a, 0), given=[Eq(slope, 1)])
    assert theorems.prove(Eq(a, b), given=[Eq(sp.Derivative((a - b) ** 2 / 2, a), 0)])


def test_a_fraction_near_pi_refutes_nothing():
    assert theorems.prove(sp.Gt(sp.pi, sp.Rational(314159, 10**5), evaluate=False)).witness is None


def test_nor_does_one_that_an_equation_gives_for_pi():
    goal = a > sp.Rational(98696, 10**4)
    assert theorems.prove(goal, given=[Eq(sp.pi, sp.sqrt(a))]).witness is None


@pytest.mark.parametrize(
    ("goal", "named"),
    [
        (sp.Eq(a, a), "evaluate=False"),
        (a + 1, "relation"),
        (Eq(a / 2, 0.5 * a), "Float"),
        (Eq(a * sp.I, b), "I cannot"),
        (Eq(Sum(x[i], (i, 1, sp.oo)), 0), "oo"),
        (Eq(sp.sin(a), b), "sin"),
        (Eq(a, sp.Symbol("a", positive=True)), "both called a"),
        (Eq(sp.Symbol("p", prime=True), a), "assumptions of p"),
    ],
    ids=str,
)
def test_what_cannot_be_read_is_refused_by_name(goal, named):
    with pytest.raises(theorems.UsageError, match=named):
        theorems.prove(goal)


def test_via_gives_the_steps_between_and_a_false_one_is_named():
    middle = S(x[i] ** 2 - 2 * mean * x[i] + mean**2) / n
    result = theorems.prove(SHORTCUT, given=[n >= 1], via=[middle])
    assert result and len(result.steps) == 2
    wrong = theorems.prove(Eq(spread, mean**2), given=[n >= 1], via=[middle])
    assert wrong.outcome == "refuted" and "the step" in repr(wrong)


@pytest.mark.corpus
def test_each_proved_claim_reads_back():
    for claim in theorems.catalogue().values():
        if claim.proof:
            said = claim.statement
            assert theorems.prove(said.to_sympy(), given=said.given_as_sympy(), use=[claim]), claim


def test_a_cited_claim_proves_nothing_without_its_hypotheses():
    said = theorems.catalogue()["jackknife.mean"].statement
    assert not theorems.prove(said.to_sympy(), given=[n >= 1], use=["jackknife.mean"])


def test_it_displays_typeset_and_a_name_stays_text():
    odd = sp.Symbol("<script>$", real=True)
    result = theorems.prove(Eq((odd + 1) ** 2, odd**2))
    assert "&lt;script&gt;" in result._repr_html_() and "<script>" not in result._repr_html_()
    plain = theorems.prove(SHORTCUT, given=[n >= 1])
    assert "<math" in plain._repr_html_() and r"\sum" in plain._repr_latex_()
