"""Laws of integer powers."""

from theorems.formulas.notation import (
    absolute,
    delta,
    exp,
)
from theorems.kernel import rules
from theorems.kernel.propositions import equal, unequal
from theorems.kernel.terms import Operand, Relation, lift
from theorems.proving.calculation import Proof
from theorems.proving.lemmas.scripts import (
    a,
    b,
    follows,
    k,
    law,
    m,
    noting,
    on_k,
    split,
    steps,
    t,
    using,
)


def at_any_k(name: str, statement: list[Relation], *bases: Operand) -> None:
    """From the law `name-naturally` for k >= 0, since a**-k is 1/a**k."""
    natural = f"{name}-naturally"
    negative = (using("power-negative", a=base, k=-k) for base in bases)
    follows(
        name,
        [*statement],
        split(statement[-1], k >= 0, using(natural), steps(using(natural, k=-k), *negative)),
    )


on_k("power-of-product-naturally", [equal((a * b) ** k, a**k * b**k)])
at_any_k("power-of-product", [equal((a * b) ** k, a**k * b**k)], a * b, a, b)
on_k("power-of-reciprocal-naturally", [equal((1 / a) ** k, 1 / a**k)])
at_any_k("power-of-reciprocal", [equal((1 / a) ** k, 1 / a**k)], 1 / a, a)
follows(
    "power-times-inverse",
    [unequal(a, 0), equal(a**k * (1 / a) ** k, 1)],
    using("power-of-one", b=k),
    using("power-of-product", b=1 / a),
)


@law("power-nonzero", unequal(a, 0), unequal(a**k, 0))
def _(p: Proof) -> None:
    inverse, zero = p.use("power-times-inverse", "it has an inverse"), equal(a**k, 0)
    absurd = rules.combine(equal(1, 0), [((1 / a) ** k, rules.assume(zero)), (-1, inverse)])
    denied = rules.contradiction(zero.negation, absurd, p.have(unequal(1, 0), "absurd"))
    p.derived.append(rules.cases(zero, denied, rules.assume(zero.negation)))


follows("sign-squared", [equal((lift(-1) ** k) ** 2, 1)], using("power-times-inverse", a=-1))
for _name, _way in (("sign-at-most", 1), ("sign-at-least", -1)):
    follows(
        _name,
        [_way * lift(-1) ** k <= 1],
        using("sign-squared"),
        using("root-monotone", a=_way * lift(-1) ** k, b=1),
    )
follows(
    "zero-to-integer",
    [equal(lift(0) ** k, delta(k, 0))],
    split(
        equal(lift(0) ** k, delta(k, 0)),
        k > 0,
        using("power-of-zero", b=k),
        split(
            equal(lift(0) ** k, delta(k, 0)),
            equal(k, 0),
            steps(),
            steps(using("power-of-zero", b=-k), using("power-negative", a=0, k=-k)),
        ),
    ),
)
on_k("power-of-natural-sum", [m >= 0, equal(a ** (k + m), a**k * a**m)])
follows(
    "power-step",
    [unequal(a, 0), equal(a ** (k + 1), a * a**k)],
    split(
        equal(a ** (k + 1), a * a**k),
        k >= 0,
        steps(),
        steps(
            using("power-successor", k=-k - 1),
            using("power-negative", k=-k),
            using("power-negative", k=-k - 1),
            using("power-nonzero", k=-k - 1),
        ),
    ),
)
on_k(
    "power-of-sum-naturally",
    [unequal(a, 0), equal(a ** (k + m), a**k * a**m)],
    using("power-step", k=t + m),
)
follows(
    "power-of-sum",
    [unequal(a, 0), equal(a ** (k + m), a**k * a**m)],
    split(
        equal(a ** (k + m), a**k * a**m),
        k >= 0,
        using("power-of-sum-naturally"),
        steps(
            using("power-nonzero", k=-k),
            using("power-negative", k=-k),
            using("power-of-sum-naturally", k=-k, m=k + m),
        ),
    ),
)
on_k(
    "power-of-natural-power",
    [m >= 0, equal((a**m) ** k, a ** (m * k))],
    noting(m * t >= 0),
    using("power-of-natural-sum", k=m * t),
)
follows(
    "power-of-power-naturally",
    [k >= 0, equal((a**m) ** k, a ** (m * k))],
    split(
        equal((a**m) ** k, a ** (m * k)),
        m >= 0,
        using("power-of-natural-power"),
        steps(
            using("power-of-natural-power", m=-m),
            using("power-negative", k=-m),
            using("power-negative", k=-m * k),
            using("power-of-reciprocal", a=a**-m),
        ),
    ),
)
follows(
    "power-of-power",
    [equal((a**m) ** k, a ** (m * k))],
    split(
        equal((a**m) ** k, a ** (m * k)),
        k >= 0,
        using("power-of-power-naturally"),
        steps(
            using("power-of-power-naturally", k=-k),
            using("power-negative", a=a**m, k=-k),
            using("power-negative", k=-m * k),
        ),
    ),
)
follows("power-of-multiple", [equal(a ** (m * k), (a**m) ** k)], using("power-of-power"))
on_k("abs-of-power", [equal(absolute(a**k), absolute(a) ** k)], using("abs-of-product", b=a**t))
on_k(
    "power-monotone",
    [a >= 0, a <= b, a**k <= b**k],
    using("product-nonnegative", a=b, b=b**t - a**t),
    using("product-nonnegative", a=b - a, b=a**t),
)
follows(
    "power-increasing",
    [k >= 1, a >= 0, a < b, a**k < b**k],
    using("power-monotone", k=k - 1),
    using("power-successor", k=k - 1),
    using("power-successor", a=b, k=k - 1),
    using("product-nonnegative", b=b ** (k - 1) - a ** (k - 1)),
    using("product-positive", a=b - a, b=b ** (k - 1)),
)
_one = using("power-of-one", b=k)
follows("power-below-one", [k >= 0, a >= 0, a <= 1, a**k <= 1], _one, using("power-monotone", b=1))
follows("power-above-one", [k >= 0, a >= 1, a**k >= 1], _one, using("power-monotone", a=1, b=a))
follows(
    "power-strictly-below-one",
    [k >= 1, a >= 0, a < 1, a**k < 1],
    _one,
    using("power-increasing", b=1),
)
follows(
    "power-strictly-above-one", [k >= 1, a > 1, a**k > 1], _one, using("power-increasing", a=1, b=a)
)
follows(
    "power-falls",
    [k >= 0, k <= m, a >= 0, a <= 1, a**m <= a**k],
    using("power-below-one", k=m - k),
    using("power-of-natural-sum", m=m - k),
    using("product-nonnegative", a=a**k, b=1 - a ** (m - k)),
)
follows(
    "power-rises",
    [k <= m, a >= 1, a**k <= a**m],
    using("power-above-one", k=m - k),
    using("power-of-sum", m=m - k),
    using("product-nonnegative", a=a**k, b=a ** (m - k) - 1),
)
on_k(
    "bernoulli",
    [a >= 0, a**k >= 1 + k * (a - 1)],
    using("product-nonnegative", b=a**t - 1 - t * (a - 1)),
    using("product-nonnegative", a=t, b=(a - 1) ** 2),
)
follows(
    "power-below-exp",
    [k >= 0, a >= 0, a**k <= exp(k * (a - 1))],
    using("exp-tangent", a=a - 1),
    using("power-monotone", b=exp(a - 1)),
    using("power-of-exp", a=a - 1),
)
follows(
    "power-strictly-below-exp",
    [k >= 1, a >= 0, unequal(a, 1), a**k < exp(k * (a - 1))],
    using("exp-zero"),
    using("exp-off-tangent", a=a - 1, b=0),
    using("power-increasing", b=exp(a - 1)),
    using("power-of-exp", a=a - 1),
)
