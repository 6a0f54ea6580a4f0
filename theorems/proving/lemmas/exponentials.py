"""Laws of exponentials, logarithms and real powers."""

from fractions import Fraction

from theorems.formulas.notation import exp, log, sqrt
from theorems.kernel import rules
from theorems.kernel.propositions import equal, unequal
from theorems.proving.calculation import Proof
from theorems.proving.lemmas.letters import a, b, c, k
from theorems.proving.lemmas.library import lemma
from theorems.proving.lemmas.tactics import cases, contradiction, noting, steps, using

lemma("exp-of-negation", then=[equal(exp(-a), 1 / exp(a))]).by(
    using("exp-zero"), using("exp-sum", b=-a)
)
lemma("exp-tangent-at", then=[exp(a) >= exp(b) * (1 + a - b)]).by(
    using("exp-sum", a=a - b),
    using("exp-tangent", a=a - b),
    using("product-nonnegative", a=exp(b), b=exp(a - b) - 1 - a + b),
)
lemma("exp-increasing", given=[a < b], then=[exp(a) < exp(b)]).by(
    using("exp-tangent-at", a=b, b=a), using("product-positive", a=exp(a), b=b - a)
)
lemma("exp-monotone", given=[a <= b], then=[exp(a) <= exp(b)]).by(
    using("exp-tangent-at", a=b, b=a), using("product-nonnegative", a=exp(a), b=b - a)
)
half = Fraction(1, 2)
_middle = (a + b) / 2
lemma("exp-off-tangent", given=[unequal(a, b)], then=[exp(a) > exp(b) * (1 + a - b)]).by(
    using("exp-tangent-at", b=_middle),
    using("exp-tangent-at", a=_middle),
    noting(
        (exp(_middle) - exp(b)) * (a - b) > 0,
        cases(a > b, using("exp-increasing", a=b, b=_middle), using("exp-increasing", a=_middle)),
    ),
)
lemma("from-exp-monotone", given=[exp(a) <= exp(b)], then=[a <= b]).by(
    contradiction(using("exp-increasing", a=b, b=a))
)
lemma("from-exp-increasing", given=[exp(a) < exp(b)], then=[a < b]).by(
    contradiction(using("exp-monotone", a=b, b=a))
)
_logs = using("exp-log"), using("exp-log", a=b)
lemma("log-monotone", given=[a > 0, a <= b], then=[log(a) <= log(b)]).by(
    *_logs, using("from-exp-monotone", a=log(a), b=log(b))
)
lemma("log-increasing", given=[a > 0, a < b], then=[log(a) < log(b)]).by(
    *_logs, using("from-exp-increasing", a=log(a), b=log(b))
)
lemma("from-log-monotone", given=[a > 0, b > 0, log(a) <= log(b)], then=[a <= b]).by(
    contradiction(using("log-increasing", a=b, b=a))
)
lemma("from-log-increasing", given=[a > 0, b > 0, log(a) < log(b)], then=[a < b]).by(
    contradiction(using("log-monotone", a=b, b=a))
)


@lemma("log-from-exp", given=[equal(exp(a), b)], then=[equal(log(b), a)])
def _(p: Proof) -> None:
    p.derived.append(rules.congruence(log(c), {c: rules.assume(equal(exp(a), b))}))
    p.use("log-exp", "the definition")


lemma("log-one", then=[equal(log(1), 0)]).by(using("exp-zero"), using("log-from-exp", a=0, b=1))
lemma("log-of-product", given=[a > 0, b > 0], then=[equal(log(a * b), log(a) + log(b))]).by(
    *_logs, using("exp-sum", a=log(a), b=log(b)), using("log-from-exp", a=log(a) + log(b), b=a * b)
)
lemma("log-of-reciprocal", given=[a > 0], then=[equal(log(1 / a), -log(a))]).by(
    using("exp-log"), using("exp-of-negation", a=log(a)), using("log-from-exp", a=-log(a), b=1 / a)
)
lemma("log-of-power", given=[a > 0], then=[equal(log(a**b), b * log(a))]).by(
    using("power-real"), using("log-from-exp", a=b * log(a), b=a**b)
)
lemma("log-of-sqrt", given=[a > 0], then=[equal(log(sqrt(a)), log(a) / 2)]).by(
    using("log-of-product", a=sqrt(a), b=sqrt(a))
)
lemma("sqrt-of-exp", then=[equal(sqrt(exp(a)), exp(a / 2))]).by(
    using("exp-sum", a=a / 2, b=a / 2), using("root-unique", a=sqrt(exp(a)), b=exp(a / 2))
)
lemma("exp-of-half-log", given=[a > 0], then=[equal(exp(log(a) / 2), sqrt(a))]).by(
    using("exp-log"), using("sqrt-of-exp", a=log(a))
)
lemma("exp-of-logs", given=[a > 0], then=[equal(exp(b * log(a)), a**b)]).by(using("power-real"))
lemma("power-of-exp", then=[equal(exp(a) ** k, exp(k * a))]).by(
    using("log-exp"), using("power-real", a=exp(a), b=k)
)
lemma("exp-of-multiple", then=[equal(exp(k * a), exp(a) ** k)]).by(using("power-of-exp"))
lemma("power-half", given=[a >= 0], then=[equal(a**half, sqrt(a))]).by(
    cases(
        equal(a, 0),
        steps(using("power-of-zero", b=half), using("sqrt-of-square", a=0)),
        steps(using("power-real", b=half), using("exp-of-half-log")),
    )
)
lemma("power-of-one", then=[equal(1**b, 1)]).by(
    using("log-one"), using("exp-zero"), using("power-real", a=1)
)
_ratio = using("log-of-reciprocal", a=b), using("log-of-product", b=1 / b)
lemma("log-tangent-at", given=[a > 0, b > 0], then=[log(a) <= log(b) + (a - b) / b]).by(
    *_ratio, using("log-below-tangent", a=a / b)
)
lemma("log-difference", given=[a > 0, b > 0], then=[b * (log(a) - log(b)) <= a - b]).by(
    *_logs, using("exp-tangent-at", a=log(a), b=log(b))
)
lemma(
    "log-off-tangent", given=[a > 0, b > 0, unequal(a, b)], then=[log(a) < log(b) + (a - b) / b]
).by(
    noting(
        unequal(log(a), log(b)),
        cases(a < b, using("log-increasing"), using("log-increasing", a=b, b=a)),
    ),
    *_logs,
    using("exp-off-tangent", a=log(a), b=log(b)),
    using("product-positive", a=1 / b, b=a - b * (1 + log(a) - log(b))),
)
for _name, _origin, _image in (("exp", 0, "exp-zero"), ("log", 1, "log-one")):
    _value, _level = (exp(a), 1) if _name == "exp" else (log(a), 0)
    _domain = [a > 0] if _name == "log" else []
    lemma(f"{_name}-above", given=[a >= _origin], then=[_value >= _level]).by(
        using(_image), using(f"{_name}-monotone", a=_origin, b=a)
    )
    lemma(f"{_name}-below", given=[*_domain, a <= _origin], then=[_value <= _level]).by(
        using(_image), using(f"{_name}-monotone", b=_origin)
    )
    lemma(f"{_name}-strictly-above", given=[a > _origin], then=[_value > _level]).by(
        using(_image), using(f"{_name}-increasing", a=_origin, b=a)
    )
    lemma(f"{_name}-strictly-below", given=[*_domain, a < _origin], then=[_value < _level]).by(
        using(_image), using(f"{_name}-increasing", b=_origin)
    )
lemma("exp-doubling", given=[exp(a) >= b, b >= 0], then=[exp(2 * a) >= b**2]).by(
    using("exp-sum", b=a), using("product-nonnegative", a=exp(a) - b, b=exp(a) + b)
)
lemma("exp-inverse-bound", given=[exp(-a) >= b, b > 0], then=[exp(a) <= 1 / b]).by(
    using("exp-of-negation"), using("product-nonnegative", a=exp(a) / b, b=exp(-a) - b)
)
lemma("log-at-least", given=[a > 0, exp(b) <= a], then=[log(a) >= b]).by(
    using("exp-log"), using("from-exp-monotone", a=b, b=log(a))
)
lemma("log-at-most", given=[a > 0, exp(b) >= a], then=[log(a) <= b]).by(
    using("exp-log"), using("from-exp-monotone", a=log(a))
)


@lemma("log-above-two", given=[a >= 8], then=[log(a) > 2])
def _(p: Proof) -> None:
    power, floor = Fraction(-1, 16), Fraction(15, 16)
    known = p.use("exp-tangent", "exp lies above its tangent at 0", a=power)
    while power > -2:
        doubled = p.use("exp-doubling", "square the bound", known, a=power, b=floor)
        power, floor = 2 * power, Fraction(int(floor**2 * 10**4), 10**4)
        known = p.have(exp(power) >= floor, "and round down", doubled)
    below = p.use("exp-inverse-bound", "so e^2 is less than 8", known, a=2, b=floor)
    p.use("log-increasing", "take logarithms", below, a=exp(2), b=a)
    p.use("log-exp", "log undoes exp", a=2)
