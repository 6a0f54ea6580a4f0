"""Laws of squares, absolute values and roots."""

from theorems.formulas.notation import (
    absolute,
    sqrt,
)
from theorems.kernel.propositions import equal, unequal
from theorems.proving.lemmas.scripts import (
    a,
    b,
    by_contraposition,
    c,
    d,
    follows,
    noting,
    split,
    steps,
    using,
)

by_contraposition(
    "root-monotone",
    [b >= 0, a**2 <= b**2, a <= b],
    using("product-positive", a=a - b, b=a + b),
)
by_contraposition(
    "root-increasing",
    [b >= 0, a**2 < b**2, a < b],
    using("product-nonnegative", a=a - b, b=a + b),
)
follows(
    "root-unique",
    [a >= 0, b >= 0, equal(a**2, b**2), equal(a, b)],
    using("root-monotone"),
    using("root-monotone", a=b, b=a),
)
_quadratic = a * d**2 + b * d + c
by_contraposition(
    "quadratic-nonnegative",
    [a > 0, 4 * a * c >= b**2, _quadratic >= 0],
    using("square", a=2 * a * d + b),
    using("product-positive", b=-_quadratic),
)
by_contraposition(
    "quadratic-positive",
    [a > 0, 4 * a * c > b**2, _quadratic > 0],
    using("square", a=2 * a * d + b),
    using("product-nonnegative", b=-_quadratic),
)
follows(
    "quadratic-semidefinite",
    [a >= 0, c >= 0, 4 * a * c >= b**2, _quadratic >= 0],
    using("square", a=a * d**2 - c),
    using("product-nonnegative", a=d**2, b=4 * a * c - b**2),
    using("root-monotone", a=-b * d, b=a * d**2 + c),
)
follows(
    "abs-of-product",
    [equal(absolute(a * b), absolute(a) * absolute(b))],
    using("root-unique", a=absolute(a * b), b=absolute(a) * absolute(b)),
)
follows(
    "abs-of-reciprocal",
    [unequal(a, 0), equal(absolute(1 / a), 1 / absolute(a))],
    split(equal(absolute(1 / a), 1 / absolute(a)), a > 0, steps(), steps()),
)

# Roots

follows(
    "sqrt-of-square",
    [equal(sqrt(a**2), absolute(a))],
    using("root-unique", a=sqrt(a**2), b=absolute(a)),
)
follows(
    "sqrt-of-product",
    [a >= 0, b >= 0, equal(sqrt(a * b), sqrt(a) * sqrt(b))],
    using("root-unique", a=sqrt(a * b), b=sqrt(a) * sqrt(b)),
)
follows(
    "sqrt-of-reciprocal",
    [a > 0, equal(sqrt(1 / a), 1 / sqrt(a))],
    noting(equal(1 / a * a, 1)),
    using("sqrt-of-square", a=1),
    using("sqrt-of-product", a=1 / a, b=a),
)
follows(
    "sqrt-monotone",
    [a >= 0, a <= b, sqrt(a) <= sqrt(b)],
    using("root-monotone", a=sqrt(a), b=sqrt(b)),
)
follows(
    "sqrt-increasing",
    [a >= 0, a < b, sqrt(a) < sqrt(b)],
    using("root-increasing", a=sqrt(a), b=sqrt(b)),
)
