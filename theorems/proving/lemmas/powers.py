"""Laws of integer powers."""

from theorems.formulas.notation import absolute, delta, exp
from theorems.kernel import rules
from theorems.kernel.propositions import equal, unequal
from theorems.kernel.terms import Operand, lift
from theorems.proving.calculation import Proof, at_least, equals
from theorems.proving.lemmas.letters import a, b, k, m, t
from theorems.proving.lemmas.library import lemma
from theorems.proving.lemmas.tactics import (
    Tactic,
    cases,
    induction,
    inspection,
    noting,
    steps,
    using,
)


def _at_any_k(natural: str, *bases: Operand) -> Tactic:
    """From the lemma for k >= 0, since a**-k is 1/a**k."""
    negative = (using("power-negative", a=base, k=-k) for base in bases)
    return cases(k >= 0, using(natural), steps(using(natural, k=-k), *negative))


lemma("power-of-product-naturally", given=[k >= 0], then=[equal((a * b) ** k, a**k * b**k)]).by(
    induction(k, 0)
)
lemma("power-of-product", then=[equal((a * b) ** k, a**k * b**k)]).by(
    _at_any_k("power-of-product-naturally", a * b, a, b)
)
lemma("power-of-reciprocal-naturally", given=[k >= 0], then=[equal((1 / a) ** k, 1 / a**k)]).by(
    induction(k, 0)
)
lemma("power-of-reciprocal", then=[equal((1 / a) ** k, 1 / a**k)]).by(
    _at_any_k("power-of-reciprocal-naturally", 1 / a, a)
)
lemma("power-times-inverse", given=[unequal(a, 0)], then=[equal(a**k * (1 / a) ** k, 1)]).by(
    using("power-of-one", b=k), using("power-of-product", b=1 / a)
)


@lemma("power-nonzero", given=[unequal(a, 0)], then=[unequal(a**k, 0)])
def _(p: Proof) -> None:
    inverse, zero = p.use("power-times-inverse", "it has an inverse"), equal(a**k, 0)
    absurd = rules.combine(equal(1, 0), [((1 / a) ** k, rules.assume(zero)), (-1, inverse)])
    denied = rules.contradiction(zero.negation, absurd, p.have(unequal(1, 0), "absurd"))
    p.derived.append(rules.cases(zero, denied, rules.assume(zero.negation)))


lemma("sign-squared", then=[equal((lift(-1) ** k) ** 2, 1)]).by(using("power-times-inverse", a=-1))
for _name, _way in (("sign-at-most", 1), ("sign-at-least", -1)):
    lemma(_name, then=[_way * lift(-1) ** k <= 1]).by(
        using("sign-squared"), using("root-monotone", a=_way * lift(-1) ** k, b=1)
    )
lemma("zero-to-integer", then=[equal(lift(0) ** k, delta(k, 0))]).by(
    cases(
        k > 0,
        using("power-of-zero", b=k),
        cases(
            equal(k, 0),
            inspection,
            steps(using("power-of-zero", b=-k), using("power-negative", a=0, k=-k)),
        ),
    )
)
lemma("power-of-natural-sum", given=[k >= 0, m >= 0], then=[equal(a ** (k + m), a**k * a**m)]).by(
    induction(k, 0)
)
lemma("power-step", given=[unequal(a, 0)], then=[equal(a ** (k + 1), a * a**k)]).by(
    cases(
        k >= 0,
        inspection,
        steps(
            using("power-successor", k=-k - 1),
            using("power-negative", k=-k),
            using("power-negative", k=-k - 1),
            using("power-nonzero", k=-k - 1),
        ),
    )
)
lemma(
    "power-of-sum-naturally", given=[k >= 0, unequal(a, 0)], then=[equal(a ** (k + m), a**k * a**m)]
).by(induction(k, 0, using("power-step", k=t + m)))
lemma("power-of-sum", given=[unequal(a, 0)], then=[equal(a ** (k + m), a**k * a**m)]).by(
    cases(
        k >= 0,
        using("power-of-sum-naturally"),
        steps(
            using("power-nonzero", k=-k),
            using("power-negative", k=-k),
            using("power-of-sum-naturally", k=-k, m=k + m),
        ),
    )
)
lemma("power-of-natural-power", given=[k >= 0, m >= 0], then=[equal((a**m) ** k, a ** (m * k))]).by(
    induction(k, 0, noting(m * t >= 0), using("power-of-natural-sum", k=m * t))
)
lemma("power-of-power-naturally", given=[k >= 0], then=[equal((a**m) ** k, a ** (m * k))]).by(
    cases(
        m >= 0,
        using("power-of-natural-power"),
        steps(
            using("power-of-natural-power", m=-m),
            using("power-negative", k=-m),
            using("power-negative", k=-m * k),
            using("power-of-reciprocal", a=a ** (-m)),
        ),
    )
)
lemma("power-of-power", then=[equal((a**m) ** k, a ** (m * k))]).by(
    cases(
        k >= 0,
        using("power-of-power-naturally"),
        steps(
            using("power-of-power-naturally", k=-k),
            using("power-negative", a=a**m, k=-k),
            using("power-negative", k=-m * k),
        ),
    )
)
lemma("power-of-multiple", then=[equal(a ** (m * k), (a**m) ** k)]).by(using("power-of-power"))
lemma("abs-of-power", given=[k >= 0], then=[equal(absolute(a**k), absolute(a) ** k)]).by(
    induction(k, 0, using("abs-of-product", b=a**t))
)
lemma("power-monotone", given=[k >= 0, a >= 0, a <= b], then=[a**k <= b**k]).by(
    induction(
        k,
        0,
        using("product-nonnegative", a=b, b=b**t - a**t),
        using("product-nonnegative", a=b - a, b=a**t),
    )
)
lemma("power-increasing", given=[k >= 1, a >= 0, a < b], then=[a**k < b**k]).by(
    using("power-monotone", k=k - 1),
    using("power-successor", k=k - 1),
    using("power-successor", a=b, k=k - 1),
    using("product-nonnegative", b=b ** (k - 1) - a ** (k - 1)),
    using("product-positive", a=b - a, b=b ** (k - 1)),
)
_one = using("power-of-one", b=k)
lemma("power-below-one", given=[k >= 0, a >= 0, a <= 1], then=[a**k <= 1]).by(
    _one, using("power-monotone", b=1)
)
lemma("power-above-one", given=[k >= 0, a >= 1], then=[a**k >= 1]).by(
    _one, using("power-monotone", a=1, b=a)
)
lemma("power-strictly-below-one", given=[k >= 1, a >= 0, a < 1], then=[a**k < 1]).by(
    _one, using("power-increasing", b=1)
)
lemma("power-strictly-above-one", given=[k >= 1, a > 1], then=[a**k > 1]).by(
    _one, using("power-increasing", a=1, b=a)
)
lemma("power-falls", given=[k >= 0, k <= m, a >= 0, a <= 1], then=[a**m <= a**k]).by(
    using("power-below-one", k=m - k),
    using("power-of-natural-sum", m=m - k),
    using("product-nonnegative", a=a**k, b=1 - a ** (m - k)),
)
lemma("power-rises", given=[k <= m, a >= 1], then=[a**k <= a**m]).by(
    using("power-above-one", k=m - k),
    using("power-of-sum", m=m - k),
    using("product-nonnegative", a=a**k, b=a ** (m - k) - 1),
)
lemma("bernoulli", given=[k >= 0, a >= 0], then=[a**k >= 1 + k * (a - 1)]).by(
    induction(
        k,
        0,
        using("product-nonnegative", b=a**t - 1 - t * (a - 1)),
        using("product-nonnegative", a=t, b=(a - 1) ** 2),
    )
)
lemma("power-below-exp", given=[k >= 0, a >= 0], then=[a**k <= exp(k * (a - 1))]).by(
    using("exp-tangent", a=a - 1),
    using("power-monotone", b=exp(a - 1)),
    using("power-of-exp", a=a - 1),
)
lemma(
    "power-strictly-below-exp",
    given=[k >= 1, a >= 0, unequal(a, 1)],
    then=[a**k < exp(k * (a - 1))],
).by(
    using("exp-zero"),
    using("exp-off-tangent", a=a - 1, b=0),
    using("power-increasing", b=exp(a - 1)),
    using("power-of-exp", a=a - 1),
)


@lemma("power-near-inverse-e", given=[k >= 1], then=[(1 - 1 / k) ** k >= (1 - 1 / k) * exp(-1)])
def _(p: Proof) -> None:
    base, loss, shrink = 1 - 1 / k, 1 - 1 / k**2, exp(-(1 / k))
    small = p.have(1 / k <= 1, "k is at least 1", p.times(p.at(k >= 1), 1 / k))
    room = p.have(loss >= 0, "likewise", p.times(small, 1 + 1 / k))
    tangent = p.use("exp-tangent-at", "exp(0) lies above a tangent", a=0, b=-(1 / k))
    tangent = p.have((1 + 1 / k) * shrink <= 1, "that is", tangent, p.use("exp-zero", "it is 1"))
    scaled = p.times(tangent, base, small), p.times(room, shrink)
    power = p.use("power-monotone", "raise it to the power k", *scaled, a=loss * shrink, b=base)
    split = p.use("power-of-product", "factor by factor", a=loss, b=shrink)
    whole = p.use("power-of-exp", "exponents multiply", a=-(1 / k))
    linear = p.times(p.use("bernoulli", "the loss at most adds up", room, a=loss), exp(-1))
    p.chain(
        base**k,
        at_least((loss * shrink) ** k, "as above", power),
        equals(loss**k * exp(-1), "cancel k", split, whole),
        at_least(base * exp(-1), "by Bernoulli's inequality", linear),
    )
