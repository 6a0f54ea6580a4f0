"""The kernel takes one snapshot of what it is given, and only its own types."""

from collections import UserDict
from fractions import Fraction
from typing import get_args

import pytest

from tests.kernel.random_terms import a, b, i, n, x
from theorems.expressions.functions import FUNCTIONS
from theorems.kernel import rules
from theorems.kernel.axioms import CALCULUS
from theorems.kernel.polynomial import Refusal
from theorems.kernel.propositions import Either, ForAll, equal
from theorems.kernel.rules import assume
from theorems.kernel.terms import (
    SIGNATURES,
    Apply,
    Array,
    Definition,
    Element,
    Product,
    Relation,
    Sum,
    Symbol,
    Term,
    Use,
    lift,
)

ONE = lift(1)


class ReadOnce(UserDict):
    """Empty from its second reading on."""

    def items(self):
        pairs, self.data = list(self.data.items()), {}
        return pairs


class Name(str):
    pass


def test_a_mapping_that_changes_is_substituted_throughout():
    theorem = rules.instantiate(assume(a >= 1), ReadOnce({a: ONE}))
    assert (theorem.hypotheses, theorem.conclusion) == ({ONE >= 1}, ONE >= 1)


def test_a_mapping_that_changes_loses_no_hypothesis():
    theorem = rules.congruence(a + 1, ReadOnce({a: assume(equal(a, b))}))
    assert theorem.hypotheses == {equal(a, b)}


def test_a_theorem_keeps_its_rule_and_its_own_copy_of_the_arguments():
    lemmas = [rules.combine(ONE >= 1)]
    theorem = rules.cut(assume(ONE >= 1), lemmas)
    kept = tuple(lemmas)
    lemmas.clear()
    assert (theorem.rule, theorem.arguments["lemmas"]) == ("cut", kept)
    assert dict(kept[0].arguments) == {"goal": ONE >= 1}


@pytest.mark.parametrize("kind", [*get_args(Term), Relation, Either, ForAll, Array, Definition])
def test_there_is_no_new_kind(kind):
    with pytest.raises(TypeError, match="closed"):
        type("Mine", (kind,), {"__module__": __name__})


@pytest.mark.parametrize(
    "build",
    [
        lambda: Symbol(Name("a")),
        lambda: Symbol("a", 1),
        lambda: Array("x", True),
        lambda: Array("x", 1, False, "yes"),
        lambda: Apply(Name("exp"), (a,)),
        lambda: Apply("exp", [a]),
        lambda: Element(Definition("x", (i,), a), (i,)),
        lambda: Use(x, (i,)),
        lambda: Definition("f", [i], a),
        lambda: Definition("f", (i + 1,), a),
        lambda: Definition("f", (i,), a >= 0),
        lambda: Relation(a, Name("="), b),
        lambda: Either(a, b),
        lambda: ForAll(a, i, ONE, n),
        lambda: lift(type(a).__base__()),
    ],
)
def test_a_node_is_made_of_the_kernel_s_types(build):
    with pytest.raises(TypeError):
        build()


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: rules.empty_sum(Product(a, i, ONE, n)),
        lambda: rules.constant_sum(Product(a, i, ONE, n)),
        lambda: rules.empty_product(Sum(a, i, ONE, n)),
        lambda: rules.last_factor(Sum(a, i, ONE, n)),
        lambda: rules.assume(a),
        lambda: rules.axiom(Name("square")),
        lambda: rules.combine(ONE > 0, slack=1.0),
        lambda: rules.combine(ONE > 0, slack=type("Mine", (Fraction,), {})(1)),
        lambda: rules.combine(a >= 0, [(1, a >= 0)]),
        lambda: rules.contradiction(a, assume(a > 0), assume(a <= 0)),
        lambda: rules.establish([a], ONE >= 1, [rules.combine(ONE >= 1)]),
    ],
)
def test_a_rule_takes_only_the_types_that_it_declares(attempt):
    with pytest.raises((TypeError, Refusal)):
        attempt()


def test_each_function_has_its_row():
    assert set(FUNCTIONS) == {*SIGNATURES, "add", "mul"}
    assert set(CALCULUS) == set(SIGNATURES)
