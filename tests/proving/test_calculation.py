"""The steps of a written proof: what they accept, and what they leave stuck."""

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
from theorems.proving.calculation import Proof, Stuck, putting
from theorems.proving.context import Context
from theorems.proving.lemmas.library import library
from theorems.proving.linear import fact, follows
from theorems.proving.replacement import conditional, peeled, sifted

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


def test_the_last_factor_is_peeled_only_from_a_product_that_has_one():
    product = product_over(x[i], i, 1, n)
    move = putting("", peeled(product), giving=product_over(x[i], i, 1, n - 1) * x[n])
    proof(n >= 1).chain(product, move)
    with pytest.raises(Stuck):
        proof(n >= 0).chain(product, move)


def test_a_sum_is_sifted_only_at_a_point_in_its_range():
    total = sum_over(delta(i, k) * x[i], (i, 1, n))
    move = putting("", sifted(x[i], (i, 1, n), k), giving=x[k])
    proof(k >= 1, k <= n).chain(total, move)
    with pytest.raises(Stuck):
        proof(k >= 1).chain(total, move)


def test_a_quantified_equation_applies_under_an_index_of_another_name():
    same = for_all(equal(x[i], y[i]), (i, 1, n))
    p = proof(same)
    move = putting("", conditional(p.at(same), j), giving=sum_over(y[j], (j, 1, n)))
    p.chain(sum_over(x[j], (j, 1, n)), move)
    with pytest.raises(Stuck):
        p.chain(sum_over(x[j], (j, 0, n)), move)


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
