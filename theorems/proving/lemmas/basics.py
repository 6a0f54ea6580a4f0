"""The laws that the prover itself needs: signs, bounds, and functions defined by cases."""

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
    power,
    sqrt,
    step,
    two_to,
)
from theorems.kernel.propositions import equal, unequal
from theorems.proving.calculation import Proof
from theorems.proving.lemmas.letters import a, b, c, d, f, h, i, j, k, m, product, t, throughout
from theorems.proving.lemmas.library import lemma
from theorems.proving.lemmas.tactics import (
    Tactic,
    cases,
    induction,
    inspection,
    term_by_term,
    using,
)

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
        for block, known in (proof.if_so, 0), (proof.if_not, 1):
            fact = block.have(equal(value, known), "by the case", *bounds)
            block.combine(equal(value**2, value), "", (value + known - 1, fact))


lemma("square-positive", given=[unequal(a, 0)], then=[a**2 > 0]).by(
    cases(a > 0, inspection, inspection)
)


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


lemma("real-power-positive", given=[a > 0], then=[a**b > 0]).by(using("power-real"))
lemma("log-below-tangent", given=[a > 0], then=[log(a) <= a - 1]).by(
    using("exp-tangent", a=log(a)), using("exp-log")
)


# Powers, factorials and binomials

lemma("power-nonnegative", given=[k >= 0, a >= 0], then=[a**k >= 0]).by(induction(k, 0))
lemma("factorial-positive", given=[k >= 0], then=[factorial(k) >= 1]).by(induction(k, 0))
lemma("power-positive", given=[a > 0], then=[a**k > 0]).by(using("real-power-positive", b=k))


@lemma("whole-power", given=[k >= 0], then=[equal(power(m, k), m**k)])
def _(p: Proof) -> None:
    with p.induction(for_all(equal(m**t, power(m, t)), (t, 0, None)), "On k.") as proof:
        proof.step.use("whole", "a product of integers", a=m ** (t + 1), k=m * power(m, t))
    p.have(p.goal, "at k", p.at(proof.theorem, k))


lemma("whole-power-successor", given=[k >= 0], then=[equal(power(m, k + 1), m * power(m, k))]).by(
    using("whole-power", k=k + 1), using("whole-power")
)
_fits = [m >= 0, k >= 0, k < two_to(m)]
lemma("bit-top-clear", given=_fits, then=[equal(bit(k, m), 0)]).by(using("digit-top", base=2, d=0))
lemma("bit-top-set", given=_fits, then=[equal(bit(k + two_to(m), m), 1)]).by(
    using("digit-top", base=2, d=1)
)
lemma("bit-below-top", given=[j >= 0, j < m], then=[equal(bit(k + two_to(m), j), bit(k, j))]).by(
    using("digit-lower", base=2, d=1)
)


@lemma("binomial-above-top", given=[m >= 0, k > m], then=[equal(binomial(m, k), 0)])
def _(p: Proof) -> None:
    with p.induction_on(k, (t, m + 1, None), "On k.") as proof:
        proof.base.use("binomial-successor", "the factor m - m", a=m, k=m)
        proof.step.use("binomial-successor", "a multiple of the one before", a=m, k=t)


lemma("whole-power-positive", given=[m >= 1, k >= 0], then=[power(m, k) >= 1]).by(
    using("whole-power"), using("power-positive", a=m)
)

# Products


def _by_one_more(axiom: str) -> Tactic:
    return term_by_term(using(axiom, a=product(f[i], t), b=f[t + 1]))


lemma("product-of-constant", given=[k >= 0], then=[equal(product(a, k), a**k)]).by(induction(k, 0))
lemma(
    "product-congruence",
    given=[throughout(equal(f[i], h[i]))],
    then=[equal(product(f[i]), product(h[i]))],
).by(term_by_term())
lemma("product-of-nonnegative", given=[throughout(f[i] >= 0)], then=[product(f[i]) >= 0]).by(
    _by_one_more("product-nonnegative")
)
lemma("product-of-positive", given=[throughout(f[i] > 0)], then=[product(f[i]) > 0]).by(
    _by_one_more("product-positive")
)
