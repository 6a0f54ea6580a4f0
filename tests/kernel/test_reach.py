"""Sound is not enough: each rule must also reach the boundary that its docstring states."""

from fractions import Fraction

import pytest

from tests.kernel.random_terms import A, a, b, i, j, k, n, r, x, y
from theorems.expressions.evaluate import holds
from theorems.formulas.notation import binomial, define, delta, equal, for_all, sum_over, unequal
from theorems.kernel import rules
from theorems.kernel.conditions import conditions
from theorems.kernel.normal import cleared, normal
from theorems.kernel.polynomial import Refusal, constant
from theorems.kernel.propositions import Either
from theorems.kernel.rules import assume
from theorems.kernel.terms import apply, fresh, lift

xs = sum_over(x[i], (i, k, n))


@pytest.mark.parametrize(
    ("theorem", "applies"),
    [
        (lambda: rules.empty_sum(xs), lambda j, k, n: n < k),
        (lambda: rules.constant_sum(sum_over(a, (i, k, n))), lambda j, k, n: n >= k - 1),
        (lambda: rules.split_sum(xs, j), lambda j, k, n: k - 1 <= j <= n),
        (lambda: rules.reverse_sum(xs), lambda j, k, n: True),
        (lambda: rules.sift(xs, j), lambda j, k, n: k <= j <= n),
    ],
)
def test_a_law_of_sums_holds_on_exactly_its_range(theorem, applies):
    theorem = theorem()
    for j_, k_, n_ in ((j_, k_, n_) for j_ in range(4) for k_ in range(4) for n_ in range(4)):
        values = {"j": j_, "k": k_, "n": n_, "a": 3, "x": lambda at: Fraction(10) ** at}
        assert all(holds(h, values) for h in theorem.hypotheses) == applies(j_, k_, n_)
        assert not applies(j_, k_, n_) or holds(theorem.conclusion, values)


def test_induction_discharges_exactly_its_own_hypotheses():
    goal = for_all(x[i] >= 0, (i, 1, n))
    near_misses = [k >= 2, k + 2 <= n, k + 0 <= n, k - 1 <= n, x[k + 2] >= 0]

    def needing(conclusion, *needs):
        parts = [(1, assume(conclusion.left >= conclusion.right)), *((0, assume(f)) for f in needs)]
        fact = rules.combine(conclusion, parts)
        denial = rules.contradiction(conclusion, assume(a > 0), assume(a <= 0))
        return rules.cut(fact, [denial])

    base = needing(goal.at(lift(1)), lift(1) <= n)
    step = needing(goal.at(k + 1), k >= 1, k + 1 <= n, x[k] >= 0)
    assert rules.induction(goal, k, base, step).hypotheses == {a > 0, a <= 0}
    for extra in near_misses:
        with pytest.raises(Refusal, match="not arbitrary"):
            rules.induction(goal, k, base, needing(goal.at(k + 1), extra))
    for wrong in (k, k + 2, k - 1, k + 0):
        with pytest.raises(Refusal, match="does not conclude"):
            rules.induction(goal, k, base, needing(goal.at(wrong)))
    from_the_start = needing(goal.at(lift(1)), lift(1) >= 1)
    assert (lift(1) >= 1) in rules.induction(goal, k, from_the_start, step).hypotheses


@pytest.mark.parametrize(
    ("goal", "parts", "slack", "accepted"),
    [
        (a >= 0, [(1, a >= 0)], 0, True),
        (a > 0, [(1, a >= 0)], 0, False),
        (a > 0, [(1, a > 0)], 0, True),
        (a / 2 > 0, [(Fraction(1, 2), a > 0)], 0, True),
        (a > 0, [(1, a >= 0), (0, b > 0)], 0, False),
        (a >= 0, [(1, a >= 0), (0, b > 0)], 0, True),
        (a + b > 0, [(1, a > 0), (1, b >= 0)], 0, True),
        (-a / 2 >= 0, [(Fraction(-1, 2), a >= 0)], 0, False),
        (a * b >= 0, [(b, a >= 0)], 0, False),
        (equal(a * b, 0), [(b, equal(a, 0))], 0, True),
        (equal(a, 0), [(1, a >= 0)], 0, False),
        (equal(a + 1, 0), [(1, equal(a, 0))], 1, False),
        (lift(Fraction(1, 2)) > 0, [], Fraction(1, 2), True),
        (lift(Fraction(-1, 2)) >= 0, [], Fraction(-1, 2), False),
        (lift(0) > 0, [], 0, False),
        (unequal(a, 0), [(1, equal(a, 0))], 0, False),
        (a >= 0, [(1, unequal(a, 0))], 0, False),
    ],
)
def test_the_signs_of_a_combination(goal, parts, slack, accepted):
    try:
        rules.combine(goal, [(weight, assume(fact)) for weight, fact in parts], slack=slack)
    except Refusal:
        assert not accepted
    else:
        assert accepted


def test_only_a_denominator_that_is_not_zero_is_cleared():
    goal = equal(a**2 / a**2 + 1 / (1 + 1 / a), 1 + a / (a + 1))
    nonzero = [assume(unequal(normal(q).term, 0)) for q in (a, a + 1, 1 + 1 / a)]
    assert len(rules.combine(goal, nonzero=nonzero).hypotheses) == 3
    for fact in (unequal(a, 1), unequal(a, -1), a >= 0, equal(a, 0)):
        with pytest.raises(Refusal):
            rules.combine(equal(a / a, 1), nonzero=[assume(fact)])
    assert cleared(normal(b + 1 / a), [a]) == normal(a * b + 1)
    assert cleared(normal(b), [a]) == normal(b)


@pytest.mark.parametrize(
    ("term", "needs"),
    [
        (a**0, []),
        (a**2, []),
        (a / b, [unequal(b, 0)]),
        (a**-1, [Either(lift(-1) >= 0, unequal(a, 0))]),
        (a**k, [Either(k >= 0, unequal(a, 0))]),
        (a**b, [Either(b >= 0, unequal(a, 0)), Either(a >= 0, equal(apply("whole", b), b))]),
        (apply("sqrt", a), [a >= 0]),
        (apply("log", a), [a > 0]),
    ],
)
def test_what_a_term_needs_to_be_defined(term, needs):
    assert list(conditions(term)) == needs


@pytest.mark.parametrize(
    ("term", "integer"),
    [
        (n**0, True),
        (n**1, True),
        (n**-1, False),
        (n ** Fraction(1, 2), False),
        (a**2, False),
        (binomial(n, k), True),
        (binomial(a, k), False),
        (sum_over(r[i], (i, 1, n)), True),
        (sum_over(x[i], (i, 1, n)), False),
        (delta(a, b), True),
        (define("f", a, a)(n), True),
    ],
)
def test_which_terms_are_integers(term, integer):
    assert term.is_integer == integer


def test_a_nest_of_five_sums_is_put_in_order_and_a_deeper_one_keeps_its_value():
    indices = [fresh(f"i{number}", []) for number in range(6)]

    def nest(depth, way):
        body = x[sum((index * 2**place for place, index in enumerate(indices[:depth])), lift(0))]
        return sum_over(body, *((index, 1, n) for index in indices[:depth][::way]))

    assert normal(nest(5, 1)) == normal(nest(5, -1))
    values = {"n": 2, "x": lambda at: at**2}
    assert holds(equal(normal(nest(6, 1)).term, nest(6, 1)), values)


def test_an_inner_index_does_not_take_the_name_of_an_outer_one():
    inner = sum_over(A[i, j] * apply("abs", sum_over(A[j, k] * y[i], (k, 1, j))), (j, 1, i))
    term = sum_over(apply("abs", inner), (i, 1, n))
    values = {"n": 3, "A": lambda p, q: 5 * p + q * q, "y": lambda p: p + 1}
    assert holds(equal(normal(term).term, term), values)


def test_polynomials_answer_for_their_parts():
    polynomial = normal(2 * a + 3)
    assert polynomial[frozenset()] == 3
    assert normal(2 * a)[frozenset()] == 0
    assert (polynomial.constant, normal(a - a).constant) == (None, 0)
    assert polynomial != normal(2 * a)
    assert polynomial != "2a + 3"
    assert {polynomial, normal(a + 3 + a), constant(3)} == {polynomial, constant(3)}


def test_a_fresh_name_is_numbered_from_one():
    assert [fresh("i", taken).name for taken in ([], [i], [i, fresh("i", [i])])] == [
        "i",
        "i1",
        "i2",
    ]
    assert fresh("i", []).integer
