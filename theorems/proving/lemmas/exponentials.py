"""Laws of exponentials, logarithms and real powers."""

from theorems.formulas.notation import (
    exp,
    log,
    sqrt,
)
from theorems.kernel import rules
from theorems.kernel.propositions import equal, unequal
from theorems.proving.calculation import Proof
from theorems.proving.lemmas.scripts import (
    a,
    b,
    by_contraposition,
    c,
    follows,
    half,
    k,
    law,
    split,
    steps,
    using,
)

follows("exp-of-negation", [equal(exp(-a), 1 / exp(a))], using("exp-zero"), using("exp-sum", b=-a))
follows(
    "exp-tangent-at",
    [exp(a) >= exp(b) * (1 + a - b)],
    using("exp-sum", a=a - b),
    using("exp-tangent", a=a - b),
    using("product-nonnegative", a=exp(b), b=exp(a - b) - 1 - a + b),
)
follows(
    "exp-increasing",
    [a < b, exp(a) < exp(b)],
    using("exp-tangent-at", a=b, b=a),
    using("product-positive", a=exp(a), b=b - a),
)
follows(
    "exp-monotone",
    [a <= b, exp(a) <= exp(b)],
    using("exp-tangent-at", a=b, b=a),
    using("product-nonnegative", a=exp(a), b=b - a),
)
_middle = (a + b) / 2
follows(
    "exp-off-tangent",
    [unequal(a, b), exp(a) > exp(b) * (1 + a - b)],
    using("exp-tangent-at", b=_middle),
    using("exp-tangent-at", a=_middle),
    split(
        (exp(_middle) - exp(b)) * (a - b) > 0,
        a > b,
        using("exp-increasing", a=b, b=_middle),
        using("exp-increasing", a=_middle),
    ),
)
by_contraposition(
    "from-exp-monotone", [exp(a) <= exp(b), a <= b], using("exp-increasing", a=b, b=a)
)
by_contraposition("from-exp-increasing", [exp(a) < exp(b), a < b], using("exp-monotone", a=b, b=a))
_logs = using("exp-log"), using("exp-log", a=b)
follows(
    "log-monotone",
    [a > 0, a <= b, log(a) <= log(b)],
    *_logs,
    using("from-exp-monotone", a=log(a), b=log(b)),
)
follows(
    "log-increasing",
    [a > 0, a < b, log(a) < log(b)],
    *_logs,
    using("from-exp-increasing", a=log(a), b=log(b)),
)
by_contraposition(
    "from-log-monotone", [a > 0, b > 0, log(a) <= log(b), a <= b], using("log-increasing", a=b, b=a)
)
by_contraposition(
    "from-log-increasing", [a > 0, b > 0, log(a) < log(b), a < b], using("log-monotone", a=b, b=a)
)


@law("log-from-exp", equal(exp(a), b), equal(log(b), a))
def _(p: Proof) -> None:
    p.derived.append(rules.congruence(log(c), {c: rules.assume(equal(exp(a), b))}))
    p.use("log-exp", "the definition")


follows("log-one", [equal(log(1), 0)], using("exp-zero"), using("log-from-exp", a=0, b=1))
follows(
    "log-of-product",
    [a > 0, b > 0, equal(log(a * b), log(a) + log(b))],
    *_logs,
    using("exp-sum", a=log(a), b=log(b)),
    using("log-from-exp", a=log(a) + log(b), b=a * b),
)
follows(
    "log-of-reciprocal",
    [a > 0, equal(log(1 / a), -log(a))],
    using("exp-log"),
    using("exp-of-negation", a=log(a)),
    using("log-from-exp", a=-log(a), b=1 / a),
)
follows(
    "log-of-power",
    [a > 0, equal(log(a**b), b * log(a))],
    using("power-real"),
    using("log-from-exp", a=b * log(a), b=a**b),
)
follows(
    "log-of-sqrt",
    [a > 0, equal(log(sqrt(a)), log(a) / 2)],
    using("log-of-product", a=sqrt(a), b=sqrt(a)),
)
follows(
    "sqrt-of-exp",
    [equal(sqrt(exp(a)), exp(a / 2))],
    using("exp-sum", a=a / 2, b=a / 2),
    using("root-unique", a=sqrt(exp(a)), b=exp(a / 2)),
)
follows(
    "exp-of-half-log",
    [a > 0, equal(exp(log(a) / 2), sqrt(a))],
    using("exp-log"),
    using("sqrt-of-exp", a=log(a)),
)
follows("exp-of-logs", [a > 0, equal(exp(b * log(a)), a**b)], using("power-real"))
follows(
    "power-of-exp",
    [equal(exp(a) ** k, exp(k * a))],
    using("log-exp"),
    using("power-real", a=exp(a), b=k),
)
follows("exp-of-multiple", [equal(exp(k * a), exp(a) ** k)], using("power-of-exp"))
follows(
    "power-half",
    [a >= 0, equal(a**half, sqrt(a))],
    split(
        equal(a**half, sqrt(a)),
        equal(a, 0),
        steps(using("power-of-zero", b=half), using("sqrt-of-square", a=0)),
        steps(using("power-real", b=half), using("exp-of-half-log")),
    ),
)
follows(
    "power-of-one", [equal(1**b, 1)], using("log-one"), using("exp-zero"), using("power-real", a=1)
)
_ratio = using("log-of-reciprocal", a=b), using("log-of-product", b=1 / b)
follows(
    "log-tangent-at",
    [a > 0, b > 0, log(a) <= log(b) + (a - b) / b],
    *_ratio,
    using("log-below-tangent", a=a / b),
)
follows(
    "log-off-tangent",
    [a > 0, b > 0, unequal(a, b), log(a) < log(b) + (a - b) / b],
    split(
        unequal(log(a), log(b)), a < b, using("log-increasing"), using("log-increasing", a=b, b=a)
    ),
    *_logs,
    using("exp-off-tangent", a=log(a), b=log(b)),
    using("product-positive", a=1 / b, b=a - b * (1 + log(a) - log(b))),
)
for _name, _origin, _image in (("exp", 0, "exp-zero"), ("log", 1, "log-one")):
    _value, _level = (exp(a), 1) if _name == "exp" else (log(a), 0)
    _domain = [a > 0] if _name == "log" else []
    follows(
        f"{_name}-above",
        [a >= _origin, _value >= _level],
        using(_image),
        using(f"{_name}-monotone", a=_origin, b=a),
    )
    follows(
        f"{_name}-below",
        [*_domain, a <= _origin, _value <= _level],
        using(_image),
        using(f"{_name}-monotone", b=_origin),
    )
    follows(
        f"{_name}-strictly-above",
        [a > _origin, _value > _level],
        using(_image),
        using(f"{_name}-increasing", a=_origin, b=a),
    )
    follows(
        f"{_name}-strictly-below",
        [*_domain, a < _origin, _value < _level],
        using(_image),
        using(f"{_name}-increasing", b=_origin),
    )
follows(
    "exp-doubling",
    [exp(a) >= b, b >= 0, exp(2 * a) >= b**2],
    using("exp-sum", b=a),
    using("product-nonnegative", a=exp(a) - b, b=exp(a) + b),
)
follows(
    "exp-inverse-bound",
    [exp(-a) >= b, b > 0, exp(a) <= 1 / b],
    using("exp-of-negation"),
    using("product-nonnegative", a=exp(a) / b, b=exp(-a) - b),
)
follows(
    "log-at-least",
    [a > 0, exp(b) <= a, log(a) >= b],
    using("exp-log"),
    using("from-exp-monotone", a=b, b=log(a)),
)
follows(
    "log-at-most",
    [a > 0, exp(b) >= a, log(a) <= b],
    using("exp-log"),
    using("from-exp-monotone", a=log(a)),
)
