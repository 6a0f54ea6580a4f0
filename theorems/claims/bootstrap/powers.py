"""Powers against exponentials: the bounds that squeeze (1 - 1/n)^n towards 1/e."""

from theorems.claims.core import Proof, at_least, at_most, below, equals, lemma
from theorems.formulas.notation import equal, exp, for_all, integers, reals

a, b, d = reals("a b d")
k, t = integers("k t")


@lemma("the tangent of exp, turned over", then=[(1 + a) * exp(-a) <= 1])
def inverse_tangent(p: Proof) -> None:
    tangent = p.use("exp-tangent", "exp lies above its tangent")
    added, one = p.use("exp-sum", "exponents add", b=-a), p.use("exp-zero", "the empty product")
    inverse = p.have(equal(exp(a) * exp(-a), 1), "so exp(-a) is its inverse", added, one)
    p.have((1 + a) * exp(-a) <= 1, "multiply by it", p.times(tangent, exp(-a)), inverse)


@lemma(
    "a base below an exponential stays below it",
    given=[a >= 0, a < exp(b), k >= 1],
    then=[a**k < exp(k * b)],
)
def stays_below(p: Proof) -> None:
    with p.induction(for_all(a**t < exp(t * b), (t, 1, None)), "By induction.") as proof:
        q = proof.step
        so_far, base = q.at(a**t < exp(t * b)), q.at(a < exp(b))
        product = q.use("exp-sum", "exponents add", a=t * b, b=b)
        q.chain(
            a ** (t + 1),
            at_most(a * exp(t * b), "by the induction hypothesis", q.times(so_far, a)),
            below(exp(b) * exp(t * b), "one more factor", q.times(base, exp(t * b))),
            equals(exp((t + 1) * b), "as above", product),
        )
    p.have(a**k < exp(k * b), "take t = k", p.at(proof.theorem, k))


@lemma(
    "a base short of an exponential by a share d loses at most d with each factor",
    given=[a >= 0, d >= 0, a >= (1 - d) * exp(b), k >= 0, k * d <= 1],
    then=[a**k >= (1 - k * d) * exp(k * b)],
)
def stays_near(p: Proof) -> None:
    near = a**t >= (1 - t * d) * exp(t * b)
    with p.induction(for_all(near, (t, 0, k)), "By induction.") as proof:
        proof.base.use("exp-zero", "with no factors, both sides are 1")
        q, bound = proof.step, (1 - t * d) * exp(t * b)
        so_far, base = q.at(near), q.at(a >= (1 - d) * exp(b))
        room = q.have(1 - t * d >= 0, "t is at most k", q.times(q.at(t <= k), d))
        product = q.use("exp-sum", "exponents add", a=t * b, b=b)
        q.chain(
            a ** (t + 1),
            at_least(a * bound, "by the induction hypothesis", q.times(so_far, a)),
            at_least((1 - d) * exp(b) * bound, "one more factor", q.times(base, bound, room)),
            equals((1 - (t + 1) * d + t * d**2) * exp((t + 1) * b), "multiply out", product),
            at_least((1 - (t + 1) * d) * exp((t + 1) * b), "drop a term that is not negative"),
        )
    p.have(a**k >= (1 - k * d) * exp(k * b), "take t = k", p.at(proof.theorem, k))
