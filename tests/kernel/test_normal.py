"""The normal form and substitution keep the value of a term, and the form is canonical."""

import math
import pickle
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from tests.kernel.random_terms import A, Source, a, b, i, j, k, n, r, total, x, y
from theorems.expressions.evaluate import evaluate
from theorems.expressions.printing import text
from theorems.expressions.walk import denominators
from theorems.formulas.notation import define, delta, integers, sum_over
from theorems.kernel.normal import cleared, normal
from theorems.kernel.polynomial import Refusal
from theorems.kernel.propositions import Either
from theorems.kernel.terms import Array, Sum, Symbol, lift

to_n, to_k = (i, 1, n), (j, 1, k)


@pytest.mark.parametrize("seed", range(4))
def test_normal_form_has_the_same_value(seed):
    source = Source(seed)
    for _ in range(150):
        term = source.term(source.choice([1, 2, 2, 3]))
        form = normal(term).term
        assert form.is_integer or not term.is_integer, text(term)
        for values in (source.values() for _ in range(3)):
            assert evaluate(form, values, total) == evaluate(term, values, total), text(term)


def test_nests_of_sums_keep_their_value():
    source = Source(0)
    for _ in range(120):
        term = lift(1)
        for _ in range(source.randint(2, 4)):
            index, other = source.sample([i, j, k], 2)
            factor = source.choice([A[index, other], A[other, index], x[index], index + other])
            upper = source.choice([n, n, n + 1, k, other])
            term = Sum(factor * term ** source.choice([1, 1, 1, 2]), index, lift(1), upper)
        values = {**source.values(), "n": 2}
        assert evaluate(normal(term).term, values, total) == evaluate(term, values, total), text(
            term
        )


@pytest.mark.parametrize("exponent", [2, Fraction(1, 2), Fraction(3, 2), 1001, -1001])
def test_a_sum_that_joins_a_nest_keeps_its_powers(exponent):
    term = sum_over(x[i] * sum_over(A[i, j] ** exponent, to_k), to_n)
    values = {"n": 2, "k": 2, "x": [1, 3], "A": [[4, 9], [1, 16]]}
    assert evaluate(normal(term).term, values) == evaluate(term, values)


def test_clearing_denominators_keeps_zeros_and_nothing_else():
    source, compared = Source(0), 0
    for _ in range(200):
        term = source.leaf() / source.term(1) ** source.choice([1, 2]) + source.term(1)
        values, below = source.values(), denominators(term)
        if all(evaluate(q, values, total) for q in below):
            value = evaluate(term, values, total)
            assert evaluate(cleared(normal(term - value), below).term, values, total) == 0
            assert evaluate(cleared(normal(term - value + 1), below).term, values, total) != 0
            compared += 1
    assert compared > 100


def test_substitution_means_evaluating_at_the_new_value():
    source = Source(0)
    for _ in range(400):
        term, values = source.term(2), source.values()
        index, real, entry = source.index(), source.term(1), source.term(1)
        old = source.choice([i, j, n])
        moved = {
            **values,
            old.name: evaluate(index, values, total),
            "a": evaluate(real, values, total),
            "x": lambda at, entry=entry, values=values: evaluate(entry, {**values, "k": at}, total),
        }
        new = term.replace({old: index, a: real, x: define("", entry, k)})
        assert evaluate(new, values, total) == evaluate(term, moved, total), text(term)


def test_a_term_called_an_integer_is_one():
    source = Source(0)
    integers = [
        term
        for term in (source.term(source.choice([1, 2])) for _ in range(2500))
        if term.is_integer
    ]
    assert len(integers) > 100
    for term in [*integers, *(t for t in (n**-1, n ** Fraction(1, 2), n**k) if t.is_integer)]:
        for _ in range(3):
            assert evaluate(term, source.values(), total).denominator == 1, text(term)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ((a + b) ** 2, a * a + 2 * a * b + b**2),
        (sum_over(x[i], to_n), sum_over(x[j + 1], (j, 0, n - 1))),
        (sum_over(a * x[i] - y[i], to_n), a * sum_over(x[i], to_n) - sum_over(y[i], to_n)),
        (sum_over(x[i] * y[j], to_n, to_k), sum_over(x[i], to_n) * sum_over(y[j], to_k)),
        (sum_over(A[i, j] * x[i], to_n, to_k), sum_over(x[i] * sum_over(A[i, j], to_k), to_n)),
        (sum_over(A[i, j], to_n, (j, 1, n)), sum_over(A[j, i], to_n, (j, 1, n))),
        (
            sum_over(sum_over(A[i, j], to_k) ** 2, to_n),
            sum_over(A[i, j] * A[i, Symbol("l", True)], to_n, to_k, (Symbol("l", True), 1, k)),
        ),
        (
            sum_over(x[i] * sum_over(x[i] ** 2 * A[i, j] ** 2 * x[j], to_k), to_n),
            sum_over(x[j] * sum_over(x[i] ** 3 * A[i, j] ** 2, to_n), to_k),
        ),
        (sum_over(x[i], (i, 2, 4)), x[2] + x[3] + x[4]),
        (sum_over(x[i], (i, 5, 2)), lift(0)),
        (1 / (2 * a * n + 2 * a), 1 / a / (n + 1) / 2),
        (1 / (a - b), -1 / (b - a)),
        (1 / (a / b) ** 2, b**2 * a**-2),
        (1 / (1 / a + 0), a),
        (delta(i, j), delta(j, i)),
        (x[r[i + 1 - 1]], x[r[i]]),
    ],
)
def test_equal_spellings_have_one_form(first, second):
    assert normal(first) == normal(second)


def test_a_canonical_index_cannot_be_smuggled_in_free():
    with pytest.raises(Refusal):
        normal(sum_over(A[i, Symbol("#0", True)], to_n))


def test_huge_expansions_are_refused_or_left_alone():
    with pytest.raises(Refusal, match="too large"):
        normal(((lift(9) ** 999) ** 999) ** 999)
    with pytest.raises(Refusal, match="too large"):
        normal(sum((x[m] for m in range(500)), lift(0)) ** 2)
    assert len(normal(lift(9) ** lift(9) ** 9)) == 1
    assert len(normal(sum_over(1 / i, (i, 1, 10**12)))) == 1


def test_replacing_a_symbol_by_itself_changes_nothing():
    named = define("f", x[i])()
    assert named.replace({i: i}) == named


def test_a_variable_of_either_alternative_is_free():
    assert Either(i >= 0, a >= n).free == {i, a, n}


def test_a_variable_is_real_unless_it_is_declared_an_integer():
    assert not Symbol("s").is_integer
    assert not Array("v")[i].is_integer


def test_a_ratio_of_numpy_integers_does_not_overflow():
    large = lift(Fraction(np.int64(2**62), np.int64(3)))
    assert normal(large * large).constant == Fraction(2**124, 9)


def test_terms_survive_pickling():
    term = Source(0).term(3)
    assert pickle.loads(pickle.dumps(term)) == term


def test_limits_of_expansion():
    assert normal(a**1000).atoms == [a]
    assert normal(a**1001).atoms == [a**1001]
    assert len(normal(sum_over(x[i], (i, 1, 100)))) == 100
    assert len(normal(sum_over(x[i], (i, 1, 101)))) == 1


def test_a_long_chain_of_matrix_products_has_one_form_in_any_order_of_summation():
    indices, source = integers("i1 i2 i3 i4 i5 i6 i7 i8 i9"), Source(0)
    chain = math.prod((A[u, v] for u, v in pairwise(indices)), start=x[indices[0]])
    forms = {
        normal(sum_over(chain, *((index, 1, n) for index in source.sample(indices, 9))))
        for _ in range(4)
    }
    assert len(forms) == 1
    assert normal(sum_over(chain * x[indices[1]], *((u, 1, n) for u in indices))) not in forms
