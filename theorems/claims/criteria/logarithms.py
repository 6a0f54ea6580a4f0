"""What the criteria need to know about logarithms and roots."""

from fractions import Fraction

from theorems.claims.core import Proof, above, at_least, equals, lemma
from theorems.formulas.notation import equal, exp, log, reals, sqrt

a, b = reals("a b")


@lemma(
    "the logarithm lies below its tangents",
    given=[a > 0, b > 0],
    then=[b * (log(a) - log(b)) <= a - b],
)
def tangent(p: Proof) -> None:
    rise = log(a) - log(b)
    undone = [p.use("exp-log", "exp undoes log", a=each) for each in (a, b)]
    split = p.use("exp-sum", "and turns a sum into a product", a=rise, b=log(b))
    above = p.use("exp-tangent", "it lies above its tangent at 0", a=rise)
    p.chain(
        a,
        equals(b * exp(rise), "by the first three", *undone, split),
        at_least(b * (1 + rise), "by the last", p.times(above, b)),
    )


@lemma("the logarithm keeps the order", given=[a > 0, a <= b], then=[log(a) <= log(b)])
def log_rises(p: Proof) -> None:
    slope = p.use(tangent, "by its tangent at b")
    scaled = p.have(b * (log(b) - log(a)) >= 0, "the right side is not positive", slope)
    p.have(log(a) <= log(b), "divide by b", p.times(scaled, 1 / b))


@lemma("e^2 is less than 8", given=[a >= 8], then=[log(a) > 2])
def log_exceeds_two(p: Proof) -> None:
    power, floor = Fraction(-1, 16), Fraction(15, 16)
    known = p.use("exp-tangent", "exp lies above its tangent at 0", a=power)
    while power > -2:
        doubled = p.use("exp-sum", "double the exponent", a=power, b=power)
        square = p.have(exp(power) ** 2 >= floor**2, "square the bound", known)
        power, floor = 2 * power, Fraction(int(floor**2 * 10**4), 10**4)
        known = p.have(exp(power) >= floor, "and round down", square, doubled)
    scaled = p.have(a * exp(-2) > 1, "multiply by a", p.times(known, a))
    bound = p.use(tangent, "the tangent", a=exp(2), b=a)
    inverse = p.use("exp-sum", "exp(-2) is the inverse of exp(2)", a=2, b=-2)
    less = p.chain(
        a,
        equals(
            a * exp(-2) * exp(2),
            "multiply by 1",
            p.have(
                equal(exp(2) * exp(-2), 1), "that is", p.use("exp-zero", "a law of exp"), inverse
            ),
        ),
        above(exp(2), "by the bound", p.times(scaled, exp(2))),
    )
    gap = p.have(
        a * (log(a) - 2) > 0,
        "put these into the tangent",
        bound,
        less,
        p.use("log-exp", "log undoes exp", a=2),
    )
    p.have(log(a) > 2, "divide by a", p.times(gap, 1 / a))


@lemma("the logarithm of a root", given=[a > 0], then=[equal(log(sqrt(a)), log(a) / 2)])
def log_of_root(p: Proof) -> None:
    half = log(sqrt(a))
    square = p.chain(
        exp(2 * half),
        equals(
            exp(half) ** 2, "double the exponent", p.use("exp-sum", "exponents add", a=half, b=half)
        ),
        equals(sqrt(a) ** 2, "exp undoes log", p.use("exp-log", "exp undoes log", a=sqrt(a))),
        equals(a, "a root, squared"),
    )
    p.chain(
        2 * half,
        equals(
            log(exp(2 * half)), "log undoes exp", p.use("log-exp", "log undoes exp", a=2 * half)
        ),
        equals(log(a), "as shown", square),
    )


@lemma("roots keep the order", given=[a > 0, a <= b], then=[sqrt(a) <= sqrt(b)])
def root_rises(p: Proof) -> None:
    both = sqrt(a) + sqrt(b)
    positive = p.have(both > 0, "both are positive")
    squares = p.have(sqrt(b) ** 2 - sqrt(a) ** 2 >= 0, "it is b - a")
    with p.cases(
        sqrt(a) <= sqrt(b), sqrt(a) > sqrt(b), "Could the roots be out of order?"
    ) as swapped:
        q = swapped.if_so
        gap = q.times(q.at(sqrt(a) > sqrt(b)), both, positive)
        q.have(sqrt(a) <= sqrt(b), "times their sum, that says a > b", gap, squares)
