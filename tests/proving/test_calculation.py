"""The steps of a written proof: what they accept, and what they leave stuck."""

from contextlib import nullcontext
from dataclasses import replace

import pytest

from theorems.formulas.notation import (
    arrays,
    define,
    delta,
    equal,
    for_all,
    integers,
    product_over,
    reals,
    sum_over,
)
from theorems.formulas.probability import population, w
from theorems.kernel import rules
from theorems.kernel.polynomial import Refusal
from theorems.proving.calculation import Proof, Stuck, putting
from theorems.proving.context import Context
from theorems.proving.lemmas.library import library
from theorems.proving.linear import fact, follows

i, j, k, n = integers("i j k n")
a, b = reals("a b")
x, y = arrays("x y")


def proof(*hypotheses):
    return Proof(Context(library).assuming(*hypotheses))


def test_a_rule_proves_its_premises_where_it_is_put():
    p = proof(*population.setting, n >= 1)
    each = p.rule("one-draw", f=define("", x[k], k))
    drawn = population.draws(n).expected(x[population.draw(w, i)])
    fresh = population.one().expected(x[population.one().outcome])
    p.chain(sum_over(drawn, (i, 1, n)), putting("each draw", each, giving=n * fresh))
    with pytest.raises(Stuck, match="cannot put"):
        p.chain(sum_over(drawn, (i, 1, n + 1)), putting("there is no draw n + 1", each))


def test_a_rule_may_use_the_facts_that_it_is_handed_and_no_others():
    p = proof()
    count = p.have(k**2 + 1 >= 0, "a square")
    start = (a * b) ** (k**2 + 1)
    p.chain(start, putting("", p.rule("power-of-product-naturally", count, k=k**2 + 1)))
    with pytest.raises(Stuck):
        p.chain((a * b) ** k, putting("", p.rule("power-of-product-naturally", count)))


def test_the_last_factor_is_split_only_from_a_product_that_has_one():
    product = product_over(x[i], i, 1, n)
    apart = equal(product, product_over(x[i], i, 1, n - 1) * x[n])
    assert proof(n >= 1).split_last(product).conclusion == apart
    with pytest.raises(Stuck):
        proof(n >= 0).split_last(product)


def test_a_sum_is_split_only_at_a_point_in_its_range():
    total = sum_over(x[i], (i, 1, n))
    parts = sum_over(x[i], (i, 1, k)) + sum_over(x[i], (i, k + 1, n))
    assert proof(k >= 0, k <= n).split(total / 2, k, "").conclusion == equal(total, parts)
    with pytest.raises(Stuck):
        proof(k >= 0).split(total, k, "")


def test_a_sum_is_sifted_only_at_a_point_in_its_range():
    sifted = equal(sum_over(delta(i, k) * x[i], (i, 1, n)), x[k])
    proof(k >= 1, k <= n).have(sifted, "")
    with pytest.raises(Stuck):
        proof(k >= 1).have(sifted, "")


def test_a_quantified_fact_is_taken_over_another_range_only_within_its_own():
    same = for_all(equal(x[i], y[i]), (i, 1, n))
    p = proof(same)
    shifted = p.at(same, j + 1, over=[(j, 0, n - 1)])
    assert shifted.conclusion == for_all(equal(x[j + 1], y[j + 1]), (j, 0, n - 1))
    with pytest.raises(Stuck):
        p.at(same, j + 1, over=[(j, 0, n)])


def test_a_weight_may_divide_only_by_what_is_not_zero():
    square, goal = equal(a**2, a), equal(a, 1)
    p = proof(square, a > 0)
    assert p.combine(goal, "", (1 / a, p.at(square))).conclusion == goal
    p = proof(square)
    with pytest.raises(Refusal):
        p.combine(goal, "", (1 / a, p.at(square)))


@pytest.mark.parametrize(("least", "outcome"), [(0, nullcontext()), (-1, pytest.raises(Stuck))])
def test_an_induction_reaches_only_the_sizes_from_its_start(least, outcome):
    p = replace(proof(n >= least, a >= 0), goals=[product_over(a, i, 1, n) >= 0])
    with outcome:
        with p.induction_on(n, (k, 0, None), ""):
            pass
        assert p.derived[-1].conclusion == p.goal


def test_a_fact_adds_no_line_and_keeps_its_premises():
    p = proof(a > 0)
    assert p.fact("sqrt-positive").hypotheses == {a > 0}
    assert p.lines == []
    with pytest.raises(Stuck, match="b > 0"):
        p.fact("sqrt-positive", a=b)


@pytest.mark.parametrize(
    ("known", "goal", "expected"),
    [
        (a >= 1, a >= 1, True),
        (a >= 1, a > 0, True),
        (a > 1, a > 1, True),
        (equal(a, 1), a >= 1, True),
        (equal(a, 1), equal(a + 1, 2), True),
        (a >= 1, a > 1, False),
        (a >= 1, a >= 2, False),
        (a >= 1, equal(a, 1), False),
        (equal(a, 1), a > 1, False),
        (equal(a, 1), equal(a, 0), False),
    ],
)
def test_what_follows_from_one_fact(known, goal, expected):
    theorem = follows(goal, [fact(rules.assume(known))])
    assert (theorem is not None) == expected
    assert theorem is None or (theorem.conclusion, theorem.hypotheses) == (goal, {known})
