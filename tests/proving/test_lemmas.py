"""Every lemma is proved by the kernel, and also holds when evaluated."""

from fractions import Fraction
from functools import cache
from random import Random

import pytest

from theorems.expressions.evaluate import evaluate, holds
from theorems.expressions.functions import Undefined, approximate
from theorems.expressions.intervals import COMPARISONS
from theorems.formulas.notation import equal, exp, reals
from theorems.kernel.terms import Relation
from theorems.proving.lemmas.library import LEMMAS, lemma, library

# A topic's own lemmas have sentences for names, and are checked with its claims.
STATEMENTS = {
    name: [*each.hypotheses, each.conclusions[0]]
    for name, each in LEMMAS.items()
    if " " not in name
}
ROUNDING = Fraction(1, 10**40)  # `approximate` keeps 60 digits


def true_at(proposition, values):
    if not isinstance(proposition, Relation):
        return holds(proposition, values)
    gap = evaluate(proposition.left - proposition.right, values, approximate)
    return COMPARISONS[proposition.sign](0 if abs(gap) < ROUNDING else gap, 0)


def outcomes(statement):
    """The truth of the conclusion at random values where the premises hold and all is defined."""
    rng = Random(0)

    def number(*_):
        return Fraction(rng.randint(-3, 5), rng.choice([1, 1, 2]))

    def scalars():
        rows = [(number(), number(), number()) for _ in range(7)]
        values = {name: number() for name in "abcde"} | {name: rng.randint(-2, 5) for name in "jkm"}
        return values | {
            "a": values["a"] * rng.choice([1, 1, 4]),
            "f": lambda i: rows[i][0] * rows[i][1] ** 2,
            "h": lambda i: rows[i][0] * rows[i][2] ** 2,
            "u": lambda i: rows[i][0] * rows[i][1] * rows[i][2],
            "g": lambda i, j: rows[i][0] * rows[j][1] + j,
        }

    def draws():
        weights = [rng.randint(1, 4) for _ in range(rng.choice([1, 2, 2, 3]))]
        values = {name: rng.randint(1, 3) for name in "ijz"} | {"w": rng.randint(1, 5)}
        shares, f = [Fraction(weight, sum(weights)) for weight in weights], cache(number)

        def mean(of):
            return sum(share * of(f(z)) for z, share in enumerate(shares, 1))

        a = mean(lambda x: x)
        b = mean(lambda x: (x - a) ** 2)
        return values | {
            "M": len(weights),
            "P": shares,
            "a": a,
            "b": b,
            "d": mean(lambda x: ((x - a) ** 2 - b) ** 2),
            "e": number(),
            "n": rng.randint(0, 3),
            "m": rng.randint(0, 2),
            "row": rng.sample([1, 2, 3], 3),
            "member": rng.choices([1, 2, 3], k=3),
            "f": f,
            "g": cache(number),
        }

    names = {variable.name for each in statement for variable in each.free}
    found = []
    for _ in range(3000):
        values = draws() if names & {"M", "n"} else scalars()
        try:
            if all(true_at(premise, values) for premise in statement[:-1]):
                found.append(true_at(statement[-1], values))
        except Undefined:
            continue
        if len(found) == 20:
            break
    return found


@pytest.mark.parametrize("name", STATEMENTS)
def test_it_is_proved_as_stated(name):
    *premises, conclusion = STATEMENTS[name]
    theorem = library(name)
    assert theorem.conclusion == conclusion
    assert theorem.hypotheses <= set(premises)


@pytest.mark.corpus
@pytest.mark.parametrize("name", STATEMENTS)
def test_it_holds_when_evaluated(name):
    found = outcomes(STATEMENTS[name])
    assert len(found) >= 5 and all(found)


def test_a_false_lemma_would_be_noticed():
    a, b = reals("a b")
    assert not all(outcomes([equal(exp(a * b), exp(a) * exp(b))]))


@pytest.mark.parametrize("name", ["exp-zero", "exp-sum"])
def test_no_name_has_two_meanings(name):
    with pytest.raises(ValueError, match="already"):
        lemma(name, then=[equal(1, 1)]).by()


def test_a_lemma_can_cite_neither_itself_nor_a_later_one():
    assert LEMMAS["exp-positive"].library("exp-zero")
    assert LEMMAS["exp-positive"].library("exp-positive") is None
    assert LEMMAS["exp-zero"].library("exp-positive") is None
