"""The laws that the prover itself needs: signs, bounds, and functions defined by cases."""

from functools import partial

from theorems.formulas.notation import (
    absolute,
    binomial,
    bit,
    delta,
    digit,
    exp,
    factorial,
    for_all,
    log,
    maximum,
    minimum,
    product_over,
    sqrt,
    step,
    two_to,
)
from theorems.kernel import rules
from theorems.kernel.propositions import equal, unequal
from theorems.kernel.terms import Operand, Term, apply
from theorems.proving.calculation import Proof
from theorems.proving.lemmas.letters import a, b, c, d, f, h, i, j, k, m, t, throughout
from theorems.proving.lemmas.library import lemma
from theorems.proving.lemmas.tactics import Tactic, induction, inspection, term_by_term, using

# Functions defined by cases

lemma("step-nonnegative", then=[step(a) >= 0]).by(inspection)
lemma("step-at-most-one", then=[step(a) <= 1]).by(inspection)
lemma("step-is-binary", then=[equal(step(a) ** 2, step(a))]).by(inspection)
lemma("delta-nonnegative", then=[delta(a, b) >= 0]).by(inspection)
lemma("delta-at-most-one", then=[delta(a, b) <= 1]).by(inspection)
lemma("delta-is-binary", then=[equal(delta(a, b) ** 2, delta(a, b))]).by(inspection)
lemma("delta-shift", given=[equal(a - b, c - d)], then=[equal(delta(a, b), delta(c, d))]).by(
    inspection
)
lemma("delta-mirror", given=[equal(a - b, d - c)], then=[equal(delta(a, b), delta(c, d))]).by(
    inspection
)
lemma("abs-of-nonnegative", given=[a >= 0], then=[equal(absolute(a), a)]).by(using("abs"))
lemma("abs-of-nonpositive", given=[a <= 0], then=[equal(absolute(a), -a)]).by(using("abs"))
lemma("abs-above", then=[absolute(a) >= a]).by(inspection)
lemma("abs-above-negation", then=[absolute(a) >= -a]).by(inspection)
lemma("abs-square", then=[equal(absolute(a) ** 2, a**2)]).by(inspection)
lemma("max-is-first", given=[a >= b], then=[equal(maximum(a, b), a)]).by(using("max"))
lemma("max-is-second", given=[a <= b], then=[equal(maximum(a, b), b)]).by(using("max"))
lemma("min-is-first", given=[a <= b], then=[equal(minimum(a, b), a)]).by(using("min"))
lemma("min-is-second", given=[a >= b], then=[equal(minimum(a, b), b)]).by(using("min"))
lemma("max-above-first", then=[maximum(a, b) >= a]).by(inspection)
lemma("max-above-second", then=[maximum(a, b) >= b]).by(inspection)
lemma("min-below-first", then=[minimum(a, b) <= a]).by(inspection)
lemma("min-below-second", then=[minimum(a, b) <= b]).by(inspection)


@lemma("digit-is-binary", given=[equal(m, 2)], then=[equal(digit(k, j, m) ** 2, digit(k, j, m))])
def _(p: Proof) -> None:
    value = digit(k, j, m)
    bounds = [p.use(name, "", base=m) for name in ("digit-nonnegative", "digit-below-base")]
    with p.cases(equal(value**2, value), value <= 0, "It is 0 or 1.") as proof:
        for block, known in zip(proof.blocks, (0, 1), strict=True):
            fact = block.have(equal(value, known), "by the case", *bounds)
            block.apply(rules.combine(equal(value**2, value), [(value + known - 1, fact)]), "")


@lemma("square-positive", given=[unequal(a, 0)], then=[a**2 > 0])
def _(p: Proof) -> None:
    with p.cases(a**2 > 0, a > 0, "By the sign of a."):
        pass


# Roots and exponentials


@lemma("sqrt-positive", given=[a > 0], then=[sqrt(a) > 0])
def _(p: Proof) -> None:
    with p.cases(sqrt(a) > 0, equal(sqrt(a), 0), "Its square is not zero.") as proof:
        square = proof.if_so.use("sqrt-square", "the definition")
        proof.if_so.have(equal(sqrt(a) ** 2, 0), "by the case")
        proof.if_so.have(sqrt(a) > 0, "absurd", square, *proof.if_so.derived)


@lemma("exp-zero", then=[equal(exp(0), 1)])
def _(p: Proof) -> None:
    positive = p.have(exp(0) > 0, "it is at least 1", p.use("exp-tangent", "at 0", a=0))
    square = p.use("exp-sum", "0 + 0 = 0", a=0, b=0)
    quotient = p.have(equal(exp(0) ** 2 / exp(0), exp(0)), "cancel", positive)
    ratio = p.have(equal(exp(0) ** 2 / exp(0), 1), "it is its own square", positive, square)
    p.have(equal(exp(0), 1), "compare", quotient, ratio)


@lemma("exp-positive", then=[exp(a) > 0])
def _(p: Proof) -> None:
    inverse = p.use("exp-sum", "exp(-a) is its inverse", b=-a)
    one = p.have(equal(exp(a) * exp(-a), 1), "since exp(0) = 1", inverse, p.use("exp-zero", ""))
    with p.cases(unequal(exp(a), 0), equal(exp(a), 0), "So it is not zero.") as nonzero:
        zero = nonzero.if_so.have(equal(exp(a) * exp(-a), 0), "by the case")
        nonzero.if_so.have(unequal(exp(a), 0), "absurd", zero, one)
    halves = p.use("exp-sum", "it is a square", a=a / 2, b=a / 2)
    p.have(exp(a) > 0, "and not zero", halves, p.use("square", "", a=exp(a / 2)), nonzero.theorem)


@lemma("real-power-positive", given=[a > 0], then=[a**b > 0])
def _(p: Proof) -> None:
    p.use("power-real", "it is an exponential")


@lemma("log-below-tangent", given=[a > 0], then=[log(a) <= a - 1])
def _(p: Proof) -> None:
    p.use("exp-tangent", "at log(a)", a=log(a))
    p.use("exp-log", "the definition")


# Powers, factorials and binomials

lemma("power-nonnegative", given=[k >= 0, a >= 0], then=[a**k >= 0]).by(induction(k, 0))
lemma("factorial-positive", given=[k >= 0], then=[factorial(k) >= 1]).by(induction(k, 0))


@lemma("power-positive", given=[a > 0], then=[a**k > 0])
def _(p: Proof) -> None:
    p.use("real-power-positive", "an integer is a real", b=k)


@lemma("whole-power", given=[k >= 0], then=[equal(apply("whole", m**k), m**k)])
def _(p: Proof) -> None:
    whole = partial(apply, "whole")
    with p.induction(for_all(equal(m**t, whole(m**t)), (t, 0, None)), "On k.") as proof:
        proof.step.use("whole", "a product of integers", a=m ** (t + 1), k=m * whole(m**t))
    p.have(equal(whole(m**k), m**k), "at k", p.at(proof.theorem, k))


@lemma(
    "whole-power-successor",
    given=[k >= 0],
    then=[equal(apply("whole", m ** (k + 1)), m * apply("whole", m**k))],
)
def _(p: Proof) -> None:
    p.use("whole-power", "at k + 1", k=k + 1)
    p.use("whole-power", "at k")


@lemma("bit-top-clear", given=[m >= 0, k >= 0, k < two_to(m)], then=[equal(bit(k, m), 0)])
def _(p: Proof) -> None:
    p.use("digit-top", "in base 2", base=2, d=0)


@lemma("bit-top-set", given=[m >= 0, k >= 0, k < two_to(m)], then=[equal(bit(k + two_to(m), m), 1)])
def _(p: Proof) -> None:
    p.use("digit-top", "in base 2", base=2, d=1)


@lemma("bit-below-top", given=[j >= 0, j < m], then=[equal(bit(k + two_to(m), j), bit(k, j))])
def _(p: Proof) -> None:
    p.use("digit-lower", "in base 2", base=2, d=1)


@lemma("binomial-above-top", given=[m >= 0, k > m], then=[equal(binomial(m, k), 0)])
def _(p: Proof) -> None:
    with p.induction(for_all(equal(binomial(m, t), 0), (t, m + 1, None)), "On k.") as proof:
        proof.base.use("binomial-successor", "the factor m - m", a=m, k=m)
        proof.step.use("binomial-successor", "a multiple of the one before", a=m, k=t)
    p.have(equal(binomial(m, k), 0), "at k", p.at(proof.theorem, k))


lemma("whole-power-positive", given=[m >= 1, k >= 0], then=[apply("whole", m**k) >= 1]).by(
    using("whole-power"), using("power-positive", a=m)
)

# Products


def _product(body: Operand, upper: Operand = m) -> Term:
    return product_over(body, i, 1, upper)


def _by_one_more(axiom: str) -> Tactic:
    return term_by_term(using(axiom, a=_product(f[i], t), b=f[t + 1]))


lemma("product-of-constant", given=[k >= 0], then=[equal(_product(a, k), a**k)]).by(induction(k, 0))
lemma(
    "product-congruence",
    given=[throughout(equal(f[i], h[i]))],
    then=[equal(_product(f[i]), _product(h[i]))],
).by(term_by_term())
lemma("product-of-nonnegative", given=[throughout(f[i] >= 0)], then=[_product(f[i]) >= 0]).by(
    _by_one_more("product-nonnegative")
)
lemma("product-of-positive", given=[throughout(f[i] > 0)], then=[_product(f[i]) > 0]).by(
    _by_one_more("product-positive")
)
