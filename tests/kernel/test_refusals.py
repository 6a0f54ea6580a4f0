"""Bad proofs, each of which the kernel must turn down."""

from contextlib import suppress
from dataclasses import FrozenInstanceError, fields, replace
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

from tests.kernel.random_terms import A, a, b, i, j, k, n, r, x, y
from theorems.expressions.evaluate import holds
from theorems.expressions.functions import Undefined, approximate
from theorems.formulas.notation import (
    binomial,
    define,
    equal,
    exp,
    factorial,
    for_all,
    step,
    sum_over,
    unequal,
)
from theorems.kernel import rules
from theorems.kernel.polynomial import Refusal
from theorems.kernel.propositions import Either, ForAll
from theorems.kernel.rules import Theorem, assume
from theorems.kernel.terms import Apply, Number, Product, Relation, Sum, Symbol, apply, lift
from theorems.proving.calculation import Result, Stuck
from theorems.proving.lemmas.library import library


def S(body):
    return sum_over(body, (i, 1, n))


def attempt(goal, *hypotheses):
    """Everything that the prover can do, through the kernel's last step."""
    return Result("attempt", hypotheses, [goal], lambda proof: None, library).checked


share = S(1 - step(-x[i])) / n
triangle = sum_over(A[i, j], (j, 1, i), (i, 1, n))

# Each false statement comes with values at which it is false or undefined.
FALSE = {
    "a share is not its own square": (equal(share, share**2), [n >= 1], {"n": 2}),
    "a free index is not captured": (equal(x[i] * S(y[i]), S(x[i] * y[i])), [n >= 1], {}),
    "substitution does not capture": (equal(S(x[i] * x[j]).replace({j: i}), S(x[i] ** 2)), [], {}),
    "arrangements are not e n!": (
        equal(sum_over(binomial(n, i) * factorial(n - i), (i, 0, n)), exp(1) * factorial(n)),
        [n >= 0],
        {"n": 1},
    ),
    "an alternating row is 1 at n = 0": (
        equal(sum_over(lift(-1) ** i * binomial(n, i), (i, 0, n)), 0),
        [n >= 0],
        {"n": 0},
    ),
    "a n/(a n + 1) may be 0": (a * n / (a * n + 1) > 0, [a >= 0, n >= 1], {"a": 0}),
    "(n - 1)/(n - 1) needs n != 1": (equal((n - 1) / (n - 1), 1), [n >= 1], {"n": 1}),
    "a backwards sum is empty": (equal(sum_over(i, (i, 5, 2)), -7), [], {}),
    "indexed data is not constant": (equal(S(x[i] ** 2) / n, (S(x[i]) / n) ** 2), [n >= 1], {}),
    "a/a needs a condition": (equal(a / a, 1), [], {"a": 0}),
    "1/a does not cancel unseen": (equal(1 / a - 1 / a, 0), [], {"a": 0}),
    "a zero denominator under a sum": (equal(S(x[i] / (i - 3)), S(x[i] / (i - 3))), [n >= 1], {}),
    "a denominator pulled from an empty sum": (equal(S(1 / n), 1), [n >= 0], {"n": 0}),
    "a range may be negative": (equal(S(1), n), [], {"n": -1}),
    "a triangle cannot be swapped": (
        equal(triangle, sum_over(A[i, j], (i, 1, n), (j, 1, i))),
        [],
        {},
    ),
    "nor transposed": (equal(triangle, sum_over(A[j, i], (j, 1, i), (i, 1, n))), [], {}),
    "a real is not discrete": (a >= 1, [a > 0], {"a": Fraction(1, 2)}),
}
VALUES = {
    "n": 3,
    "i": 1,
    "a": 1,
    "x": lambda at: 2 - at,
    "y": lambda at: at,
    "A": lambda row, column: row * row + column,
}


@pytest.mark.parametrize("name", FALSE)
def test_a_false_statement_is_not_established(name):
    goal, hypotheses, witness = FALSE[name]
    values = VALUES | witness
    assert all(holds(hypothesis, values) for hypothesis in hypotheses)
    with suppress(Undefined):
        assert not holds(goal, values, approximate)
    with pytest.raises(Stuck):
        attempt(goal, *hypotheses)
    with pytest.raises(Refusal):
        rules.establish(hypotheses, goal, [rules.combine(goal)])


@pytest.mark.parametrize(
    ("goal", "hypotheses"),
    [
        (equal(S(x[i] * x[j]).replace({j: i}), x[i] * S(x[i])), []),
        (equal((n - 1) / (n - 1), 1), [unequal(n, 1)]),
        (equal(sum_over(i, (i, 5, 2)), 0), []),
        (equal(S(x[i] / (i - 3)), S(x[i] / (i - 3))), [n <= 2]),
        (equal(S(1 / n), 1), [n >= 1]),
    ],
)
def test_its_repair_is(goal, hypotheses):
    (theorem,) = attempt(goal, *hypotheses).theorems
    assert (theorem.conclusion, theorem.hypotheses) == (goal, frozenset(hypotheses))


def test_a_refusal_names_the_step_and_what_was_left_over():
    def script(proof):
        proof.have(equal((a + b) ** 2, a**2 + b**2), "expand the square")

    with pytest.raises(Stuck, match=r"'expand the square'.*left over: 2\*a\*b = 0"):
        Result("slip", [], [equal(a, a)], script, library).checked  # noqa: B018


def test_circular_induction():
    goal = for_all(equal(x[i], 0), (i, 0, None))
    base = assume(goal.at(lift(0)))
    with pytest.raises(Refusal, match="not arbitrary"):
        rules.induction(goal, k, base, assume(goal.at(k + 1)))
    with pytest.raises(Refusal, match="step does not conclude"):
        rules.induction(goal, k, base, assume(goal.at(k)))
    from_itself = rules.induction(
        goal,
        k,
        base,
        rules.cut(
            rules.specialise(assume(goal), k + 1),
            [rules.combine(k + 1 >= 0, [(1, assume(k >= 0))], slack=1)],
        ),
    )
    with pytest.raises(Refusal, match="does not declare"):
        rules.establish([base.conclusion], goal, [from_itself])


def test_induction_needs_a_start():
    goal = ForAll(equal(x[i], 0), i, None, None)
    with pytest.raises(Refusal, match="needs a start"):
        rules.induction(goal, k, assume(goal.at(lift(0))), assume(goal.at(k + 1)))


def test_the_base_case_may_not_use_the_induction_hypothesis():
    goal = for_all(equal(a, 0), (i, 0, n))
    theorem = rules.induction(goal, k, assume(goal.body), assume(goal.body))
    assert theorem.hypotheses == {goal.body}


def test_generalising_over_a_constrained_variable():
    with pytest.raises(Refusal, match="not arbitrary"):
        rules.generalise(for_all(x[i] >= 0, (i, 1, n)), k, assume(x[k] >= 0))
    with pytest.raises(Refusal, match="not arbitrary"):
        rules.generalise(for_all(equal(i, k), (i, 1, n)), k, rules.combine(equal(k, k)))
    with pytest.raises(Refusal, match="integer symbol"):
        rules.generalise(for_all(equal(1, 1), (i, 1, n)), a, rules.combine(equal(1, 1)))
    with pytest.raises(TypeError, match="k cannot be a Number"):
        rules.generalise(for_all(equal(i, 1), (i, 1, n)), lift(1), rules.combine(equal(1, 1)))


def test_an_undeclared_hypothesis():
    proof = rules.combine(equal(n / n, 1), nonzero=[assume(unequal(n, 0))])
    with pytest.raises(Refusal, match="does not declare"):
        rules.establish([], proof.conclusion, [proof, assume(unequal(n, 0))])


def test_one_name_with_two_meanings():
    real_n = Symbol("n")
    with pytest.raises(Refusal, match="two meanings"):
        rules.establish([n >= 1], equal(real_n, real_n), [rules.combine(equal(real_n, real_n))])


def test_only_rules_make_theorems():
    true, false = rules.combine(equal(0, 0)), equal(0, 1)
    forged = SimpleNamespace(conclusion=false, hypotheses=frozenset(), axioms=frozenset())
    with pytest.raises(TypeError):
        Theorem()
    with pytest.raises(TypeError):
        replace(true, conclusion=false)
    with pytest.raises(FrozenInstanceError):
        true.conclusion = false
    with pytest.raises(TypeError, match="does not take a SimpleNamespace"):
        rules.establish([], false, [forged])
    with pytest.raises(TypeError, match="does not take a SimpleNamespace"):
        rules.combine(false, [(1, forged)])


def test_axioms_in_use_are_recorded():
    theorem = rules.cut(rules.axiom("product-nonnegative"), [rules.axiom("square")])
    assert theorem.axioms == {"product-nonnegative", "square"}


@pytest.mark.parametrize(
    "build",
    [
        lambda: a + 0.5,
        lambda: a * True,
        lambda: Number(0.5),
        lambda: rules.combine(a + 1 > a, slack=1.0),
        lambda: x[a],
        lambda: x[n / 2],
        lambda: x[2**n],
        lambda: A[i],
        lambda: Sum(a, a, lift(1), n),
        lambda: Sum(a, i + 1, lift(1), n),
        lambda: Sum(a, i, lift(1), a),
        lambda: Sum(a, i, a, n),
        lambda: ForAll(a >= 0, a, lift(1), n),
        lambda: ForAll(a >= 0, i, a, None),
        lambda: Apply("add", ()),
        lambda: Apply("abs", (a, b)),
        lambda: Apply("abs", (1,)),
        lambda: apply("factorial", a),
        lambda: binomial(n, a),
        lambda: Relation(a, "=>", b),
        lambda: Relation(a, "=", 1),
        lambda: 0 < a < 1,
        lambda: define("f", i, i)(a),
        lambda: define("f", i, i, i),
        lambda: (n + 1).replace({n: a}),
        lambda: r[n].replace({r: define("f", a, i)}),
        lambda: x[n].replace({x: a}),
        lambda: (a + 1).replace({a: define("f", 1)}),
    ],
)
def test_ill_formed_terms_cannot_be_built(build):
    with pytest.raises(TypeError):
        build()


def test_construction_never_evaluates():
    assert (n - 1) / (n - 1) != lift(1)
    assert lift(1) + 1 != lift(2)


@pytest.mark.parametrize(
    "thing",
    [
        lift(1),
        a,
        x,
        x[i],
        a + 1,
        S(a),
        define("f", a),
        define("f", a)(),
        a > 0,
        Either(a > 0, a < 0),
        for_all(a > 0, (i, 1, n)),
    ],
    ids=lambda thing: type(thing).__name__,
)
def test_nothing_can_be_changed_once_built(thing):
    with pytest.raises(FrozenInstanceError):
        setattr(thing, fields(thing)[0].name, None)


def test_equal_hashes_do_not_make_terms_equal():
    assert hash(-1) == hash(-2)
    assert lift(-1) != lift(-2)
    assert lift(1) != 1
    assert Sum(a, i, lift(1), n) != Product(a, i, lift(1), n)


@pytest.mark.parametrize(
    "fact",
    [
        ForAll(x[i] >= 0, i, lift(1), None),
        ForAll(x[i] >= 0, i, None, n),
        ForAll(Either(x[i] > 0, x[i] < 0), i, lift(1), n),
    ],
)
def test_only_a_relation_over_a_finite_range_is_added_up(fact):
    with pytest.raises(Refusal, match="finite range"):
        rules.add_up(assume(fact))


def test_premises_from_an_iterator_keep_their_hypotheses():
    false, nonzero = equal(1, 0), unequal(a, 0)
    assert rules.combine(false, zip([1], [assume(false)], strict=True)).hypotheses == {false}
    assert rules.combine(equal(a / a, 1), nonzero=map(assume, [nonzero])).hypotheses == {nonzero}
    assert rules.cut(assume(false), map(assume, [false])).hypotheses == {false}
    assert rules.establish(iter([false]), false, [assume(false)]).hypotheses == {false}
    with pytest.raises(Refusal, match="does not declare"):
        rules.establish([], false, map(assume, [false]))


def test_a_fraction_of_numpy_integers_does_not_overflow():
    large = lift(Fraction(np.int64(2**62)))
    with pytest.raises(Refusal, match="do not cancel"):
        rules.combine(equal(large + large + large + large, 0))
    assert rules.combine(equal(large + large + large + large, 2**64)).hypotheses == frozenset()
