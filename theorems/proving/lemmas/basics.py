"""Everyday laws, proved from the axioms when first needed. Each may use only earlier ones.

As in the axioms, a, b, c, d are reals and j, k, m are integers.
"""

from collections.abc import Callable
from functools import cache, partial

from theorems.formulas.notation import (
    absolute,
    arrays,
    binomial,
    bit,
    delta,
    digit,
    exp,
    factorial,
    for_all,
    integers,
    log,
    maximum,
    minimum,
    product_over,
    reals,
    sqrt,
    step,
    two_to,
)
from theorems.kernel import rules
from theorems.kernel.propositions import Proposition, equal, unequal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Operand, Relation, Term, apply
from theorems.proving.calculation import Proof
from theorems.proving.context import Context, axioms_only
from theorems.proving.effort import limited

a, b, c, d = reals("a b c d")
i, j, k, m, t = integers("i j k m t")
f, h = arrays("f h")

Script = Callable[[Proof], object]
LEMMAS: dict[str, tuple[tuple[Proposition, ...], Script]] = {}


@cache
def library(name: str) -> Theorem | None:
    """An axiom or a lemma, by name."""
    if name not in LEMMAS:
        return axioms_only(name)
    (*premises, conclusion), script = LEMMAS[name]
    proof = Proof(Context(partial(_before, name)).assuming(*premises))
    with limited():
        script(proof)
        return proof.close(conclusion)


def _before(current: str, name: str) -> Theorem | None:
    names = list(LEMMAS)
    return None if name in names[names.index(current) :] else library(name)


def lemma(name: str, *statement: Proposition) -> Callable[[Script], Script]:
    """The statement reads (premises..., conclusion)."""

    def register(script: Script) -> Script:
        LEMMAS[name] = statement, script
        return script

    return register


def evident(name: str, *statement: Relation) -> None:
    lemma(name, *statement)(lambda p: None)


def unfolding(axiom: str, name: str, *statement: Relation) -> None:
    lemma(name, *statement)(lambda p: p.use(axiom, "the definition"))


def by_induction_on_k(name: str, *statement: Relation) -> None:
    """For k >= 0, where the prover can do both the start and the step."""

    def script(p: Proof) -> None:
        with p.induction(for_all(statement[-1].replace({k: t}), (t, 0, None)), "On k.") as proof:
            pass
        p.have(statement[-1], "at k", p.at(proof.theorem, k))

    lemma(name, k >= 0, *statement)(script)


# Functions defined by cases

evident("step-nonnegative", step(a) >= 0)
evident("step-at-most-one", step(a) <= 1)
evident("step-is-binary", equal(step(a) ** 2, step(a)))
evident("delta-nonnegative", delta(a, b) >= 0)
evident("delta-at-most-one", delta(a, b) <= 1)
evident("delta-is-binary", equal(delta(a, b) ** 2, delta(a, b)))
evident("delta-shift", equal(a - b, c - d), equal(delta(a, b), delta(c, d)))
evident("delta-mirror", equal(a - b, d - c), equal(delta(a, b), delta(c, d)))
unfolding("abs", "abs-of-nonnegative", a >= 0, equal(absolute(a), a))
unfolding("abs", "abs-of-nonpositive", a <= 0, equal(absolute(a), -a))
evident("abs-above", absolute(a) >= a)
evident("abs-above-negation", absolute(a) >= -a)
evident("abs-square", equal(absolute(a) ** 2, a**2))
unfolding("max", "max-is-first", a >= b, equal(maximum(a, b), a))
unfolding("max", "max-is-second", a <= b, equal(maximum(a, b), b))
unfolding("min", "min-is-first", a <= b, equal(minimum(a, b), a))
unfolding("min", "min-is-second", a >= b, equal(minimum(a, b), b))
evident("max-above-first", maximum(a, b) >= a)
evident("max-above-second", maximum(a, b) >= b)
evident("min-below-first", minimum(a, b) <= a)
evident("min-below-second", minimum(a, b) <= b)


@lemma("digit-is-binary", equal(m, 2), equal(digit(k, j, m) ** 2, digit(k, j, m)))
def _(p: Proof) -> None:
    value = digit(k, j, m)
    bounds = [p.use(name, "", base=m) for name in ("digit-nonnegative", "digit-below-base")]
    with p.cases(equal(value**2, value), value <= 0, "It is 0 or 1.") as proof:
        for block, known in zip(proof.blocks, (0, 1), strict=True):
            fact = block.have(equal(value, known), "by the case", *bounds)
            block.apply(rules.combine(equal(value**2, value), [(value + known - 1, fact)]), "")


@lemma("square-positive", unequal(a, 0), a**2 > 0)
def _(p: Proof) -> None:
    with p.cases(a**2 > 0, a > 0, "By the sign of a."):
        pass


# Roots and exponentials


@lemma("sqrt-positive", a > 0, sqrt(a) > 0)
def _(p: Proof) -> None:
    with p.cases(sqrt(a) > 0, equal(sqrt(a), 0), "Its square is not zero.") as proof:
        square = proof.if_so.use("sqrt-square", "the definition")
        proof.if_so.have(equal(sqrt(a) ** 2, 0), "by the case")
        proof.if_so.have(sqrt(a) > 0, "absurd", square, *proof.if_so.derived)


@lemma("exp-zero", equal(exp(0), 1))
def _(p: Proof) -> None:
    positive = p.have(exp(0) > 0, "it is at least 1", p.use("exp-tangent", "at 0", a=0))
    square = p.use("exp-sum", "0 + 0 = 0", a=0, b=0)
    quotient = p.have(equal(exp(0) ** 2 / exp(0), exp(0)), "cancel", positive)
    ratio = p.have(equal(exp(0) ** 2 / exp(0), 1), "it is its own square", positive, square)
    p.have(equal(exp(0), 1), "compare", quotient, ratio)


@lemma("exp-positive", exp(a) > 0)
def _(p: Proof) -> None:
    inverse = p.use("exp-sum", "exp(-a) is its inverse", b=-a)
    one = p.have(equal(exp(a) * exp(-a), 1), "since exp(0) = 1", inverse, p.use("exp-zero", ""))
    with p.cases(unequal(exp(a), 0), equal(exp(a), 0), "So it is not zero.") as nonzero:
        zero = nonzero.if_so.have(equal(exp(a) * exp(-a), 0), "by the case")
        nonzero.if_so.have(unequal(exp(a), 0), "absurd", zero, one)
    halves = p.use("exp-sum", "it is a square", a=a / 2, b=a / 2)
    p.have(exp(a) > 0, "and not zero", halves, p.use("square", "", a=exp(a / 2)), nonzero.theorem)


@lemma("real-power-positive", a > 0, a**b > 0)
def _(p: Proof) -> None:
    p.use("power-real", "it is an exponential")


@lemma("log-below-tangent", a > 0, log(a) <= a - 1)
def _(p: Proof) -> None:
    p.use("exp-tangent", "at log(a)", a=log(a))
    p.use("exp-log", "the definition")


# Powers, factorials and binomials

by_induction_on_k("power-nonnegative", a >= 0, a**k >= 0)
by_induction_on_k("factorial-positive", factorial(k) >= 1)


@lemma("power-positive", a > 0, a**k > 0)
def _(p: Proof) -> None:
    p.use("real-power-positive", "an integer is a real", b=k)


@lemma("whole-power", k >= 0, equal(apply("whole", m**k), m**k))
def _(p: Proof) -> None:
    whole = partial(apply, "whole")
    with p.induction(for_all(equal(m**t, whole(m**t)), (t, 0, None)), "On k.") as proof:
        proof.step.use("whole", "a product of integers", a=m ** (t + 1), k=m * whole(m**t))
    p.have(equal(whole(m**k), m**k), "at k", p.at(proof.theorem, k))


@lemma(
    "whole-power-successor", k >= 0, equal(apply("whole", m ** (k + 1)), m * apply("whole", m**k))
)
def _(p: Proof) -> None:
    p.use("whole-power", "at k + 1", k=k + 1)
    p.use("whole-power", "at k")


@lemma("bit-top-clear", m >= 0, k >= 0, k < two_to(m), equal(bit(k, m), 0))
def _(p: Proof) -> None:
    p.use("digit-top", "in base 2", base=2, d=0)


@lemma("bit-top-set", m >= 0, k >= 0, k < two_to(m), equal(bit(k + two_to(m), m), 1))
def _(p: Proof) -> None:
    p.use("digit-top", "in base 2", base=2, d=1)


@lemma("bit-below-top", j >= 0, j < m, equal(bit(k + two_to(m), j), bit(k, j)))
def _(p: Proof) -> None:
    p.use("digit-lower", "in base 2", base=2, d=1)


@lemma("binomial-above-top", m >= 0, k > m, equal(binomial(m, k), 0))
def _(p: Proof) -> None:
    with p.induction(for_all(equal(binomial(m, t), 0), (t, m + 1, None)), "On k.") as proof:
        proof.base.use("binomial-successor", "the factor m - m", a=m, k=m)
        proof.step.use("binomial-successor", "a multiple of the one before", a=m, k=t)
    p.have(equal(binomial(m, k), 0), "at k", p.at(proof.theorem, k))


# Products


def factor_by_factor(
    name: str, each: Relation, whole: Relation, step: Script = lambda p: None
) -> None:
    """From `each` for i in 1..m, `whole` of the first m factors. The step is from t to t + 1."""
    premise = for_all(each, (i, 1, m))

    @lemma(name, premise, whole)
    def _(p: Proof) -> None:
        with p.cases(whole, m >= 0, "An empty product is 1.") as size:
            shorter = for_all(whole.replace({m: t}), (t, 0, m))
            with size.if_so.induction(shorter, "On the number of factors.") as proof:
                step(proof.step)
            size.if_so.have(whole, "at m", size.if_so.at(proof.theorem, m))


def _product(body: Operand, upper: Operand = m) -> Term:
    return product_over(body, i, 1, upper)


def _by_one_more(axiom: str) -> Script:
    return lambda p: p.use(axiom, "one more factor", a=_product(f[i], t), b=f[t + 1])


by_induction_on_k("product-of-constant", equal(_product(a, k), a**k))
factor_by_factor("product-congruence", equal(f[i], h[i]), equal(_product(f[i]), _product(h[i])))
factor_by_factor(
    "product-of-nonnegative", f[i] >= 0, _product(f[i]) >= 0, _by_one_more("product-nonnegative")
)
factor_by_factor(
    "product-of-positive", f[i] > 0, _product(f[i]) > 0, _by_one_more("product-positive")
)
