"""Laws of squares, absolute values and roots."""

from theorems.formulas.notation import absolute, sqrt
from theorems.kernel.propositions import equal, unequal
from theorems.proving.lemmas.letters import a, b, c, d
from theorems.proving.lemmas.library import lemma
from theorems.proving.lemmas.tactics import cases, contradiction, inspection, noting, using

lemma("root-monotone", given=[b >= 0, a**2 <= b**2], then=[a <= b]).by(
    contradiction(using("product-positive", a=a - b, b=a + b))
)
lemma("root-increasing", given=[b >= 0, a**2 < b**2], then=[a < b]).by(
    contradiction(using("product-nonnegative", a=a - b, b=a + b))
)
lemma("root-unique", given=[a >= 0, b >= 0, equal(a**2, b**2)], then=[equal(a, b)]).by(
    using("root-monotone"), using("root-monotone", a=b, b=a)
)
_quadratic = a * d**2 + b * d + c
lemma("quadratic-nonnegative", given=[a > 0, 4 * a * c >= b**2], then=[_quadratic >= 0]).by(
    contradiction(using("square", a=2 * a * d + b), using("product-positive", b=-_quadratic))
)
lemma("quadratic-positive", given=[a > 0, 4 * a * c > b**2], then=[_quadratic > 0]).by(
    contradiction(using("square", a=2 * a * d + b), using("product-nonnegative", b=-_quadratic))
)
lemma(
    "quadratic-semidefinite", given=[a >= 0, c >= 0, 4 * a * c >= b**2], then=[_quadratic >= 0]
).by(
    using("square", a=a * d**2 - c),
    using("product-nonnegative", a=d**2, b=4 * a * c - b**2),
    using("root-monotone", a=-b * d, b=a * d**2 + c),
)
lemma("abs-of-product", then=[equal(absolute(a * b), absolute(a) * absolute(b))]).by(
    using("root-unique", a=absolute(a * b), b=absolute(a) * absolute(b))
)
lemma(
    "abs-of-reciprocal", given=[unequal(a, 0)], then=[equal(absolute(1 / a), 1 / absolute(a))]
).by(cases(a > 0, inspection, inspection))

# Roots

lemma("sqrt-of-square", then=[equal(sqrt(a**2), absolute(a))]).by(
    using("root-unique", a=sqrt(a**2), b=absolute(a))
)
lemma("sqrt-of-product", given=[a >= 0, b >= 0], then=[equal(sqrt(a * b), sqrt(a) * sqrt(b))]).by(
    using("root-unique", a=sqrt(a * b), b=sqrt(a) * sqrt(b))
)
lemma("sqrt-of-reciprocal", given=[a > 0], then=[equal(sqrt(1 / a), 1 / sqrt(a))]).by(
    noting(equal(1 / a * a, 1)),
    using("sqrt-of-square", a=1),
    using("sqrt-of-product", a=1 / a, b=a),
)
lemma("sqrt-monotone", given=[a >= 0, a <= b], then=[sqrt(a) <= sqrt(b)]).by(
    using("root-monotone", a=sqrt(a), b=sqrt(b))
)
lemma("sqrt-increasing", given=[a >= 0, a < b], then=[sqrt(a) < sqrt(b)]).by(
    using("root-increasing", a=sqrt(a), b=sqrt(b))
)
