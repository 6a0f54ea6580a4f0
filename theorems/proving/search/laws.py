"""Laws of powers, roots, exponentials, binomials and sums, each with its proof.

a, b, c, d are reals, j, k, m are integers, and f, g, h, u are arrays. A statement reads
(premises..., conclusion).
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from theorems.formulas.notation import (
    absolute,
    arrays,
    binomial,
    define,
    delta,
    exp,
    factorial,
    for_all,
    integers,
    log,
    reals,
    sqrt,
    sum_over,
)
from theorems.kernel import rules
from theorems.kernel.propositions import ForAll, Proposition, Relation, equal, unequal
from theorems.kernel.terms import Operand, Sum, Symbol, Term, lift
from theorems.proving.calculation import Proof
from theorems.proving.signs import quick

a, b, c, d = reals("a b c d")
i, j, k, m, t = integers("i j k m t")
f, h, u = arrays("f h u")
(g,) = arrays("g", rank=2)
half = Fraction(1, 2)

Script = Callable[[Proof], object]


@dataclass(frozen=True)
class Law:
    statement: tuple[Proposition, ...]
    script: Script


LAWS: dict[str, Law] = {}


def law(name: str, *statement: Proposition) -> Callable[[Script], Script]:
    def register(script: Script) -> Script:
        LAWS[name] = Law(statement, script)
        return script

    return register


def using(name: str, **values: Operand) -> Script:
    """A step that cites an earlier law. Its premises may rest on the steps before it."""
    return lambda p: p.use(name, name, *p.derived, **values)


def noting(fact: Relation) -> Script:
    return lambda p: p.have(fact, "a step", *p.derived)


def steps(*scripts: Script) -> Script:
    return lambda p: [script(p) for script in scripts]


def linearly(p: Proof, goal: Proposition) -> None:
    """Most goals are a linear mix of the steps, and that is much quicker to find."""
    if proof := quick(p.context.given(*p.derived), goal):
        p.derived.append(proof)


def split(goal: Relation, test: Relation, if_so: Script, if_not: Script) -> Script:
    def script(p: Proof) -> None:
        with p.cases(goal, test, "By cases.") as proof:
            if_so(proof.if_so)
            if_not(proof.if_not)
            for block in proof.blocks:
                linearly(block, goal)

    return script


def inductively(goal: Relation, n: Symbol, start: Operand, step: Script) -> Script:
    """The goal for n >= start. The step goes from t to t + 1."""

    def script(p: Proof) -> None:
        with p.induction(for_all(goal.replace({n: t}), (t, start, None)), "On it.") as proof:
            step(proof.step)
            linearly(proof.step, goal.replace({n: t + 1}))
        p.have(goal, "there", p.at(proof.theorem, n))

    return script


def follows(name: str, statement: list[Proposition], *scripts: Script) -> None:
    law(name, *statement)(steps(*scripts))


def on_k(name: str, statement: list[Relation], *step: Script) -> None:
    """For k >= 0, by induction."""
    follows(name, [k >= 0, *statement], inductively(statement[-1], k, 0, steps(*step)))


def by_contraposition(name: str, statement: list[Relation], *scripts: Script) -> None:
    goal = statement[-1]
    follows(name, [*statement], split(goal, goal, steps(), steps(*scripts)))


# Order

follows("product-of-factors", [a >= 0, b >= c, a * b >= a * c])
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

# Exponentials and logarithms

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

# Integer powers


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

# Factorials and binomials

follows(
    "factorial-monotone",
    [k >= 0, k <= m, factorial(k) <= factorial(m)],
    inductively(
        factorial(k) <= factorial(m), m, k, using("product-nonnegative", a=t, b=factorial(t))
    ),
)


@law(
    "binomial-factorials",
    k >= 0,
    k <= m,
    equal(binomial(m, k), factorial(m) / (factorial(k) * factorial(m - k))),
)
def _(p: Proof) -> None:
    claim = equal(binomial(m, t), factorial(m) / (factorial(t) * factorial(m - t)))
    with p.induction(for_all(claim, (t, 0, m)), "On k.") as proof:
        proof.step.use("factorial-successor", "one factor fewer", k=m - t - 1)
        proof.step.use("binomial-successor", "the recursion", a=m, k=t)
    p.derived.append(p.at(proof.theorem, k))


follows("binomial-positive", [k >= 0, k <= m, binomial(m, k) > 0], using("binomial-factorials"))


def _within_or_beyond(goal: Relation, within: Script, beyond: Script) -> Script:
    return split(goal, k < 0, beyond, split(goal, k > m, using("binomial-above-top"), within))


follows(
    "binomial-nonnegative",
    [m >= 0, binomial(m, k) >= 0],
    _within_or_beyond(binomial(m, k) >= 0, using("binomial-positive"), steps()),
)
follows(
    "binomial-symmetry",
    [m >= 0, equal(binomial(m, k), binomial(m, m - k))],
    _within_or_beyond(
        equal(binomial(m, k), binomial(m, m - k)),
        steps(using("binomial-factorials"), using("binomial-factorials", k=m - k)),
        using("binomial-above-top", k=m - k),
    ),
)

# Sums


def _sum(body: Operand, lower: Operand = 1, upper: Operand = m, index: Symbol = i) -> Sum:
    return Sum(lift(body), index, lift(lower), lift(upper))


def _each(body: Relation) -> Proposition:
    return for_all(body, (i, 1, m))


def splitting(s: Sum, point: Operand) -> Script:
    return lambda p: p.apply(rules.split_sum(s, lift(point)), "split the range")


follows(
    "telescope",
    [m >= 0, equal(_sum(f[i] - f[i - 1]), f[m] - f[0])],
    splitting(_sum(f[i], 0), 0),
    splitting(_sum(f[i], 0), m - 1),
)
follows("sum-positive", [m >= 1, _each(f[i] > 0), _sum(f[i]) > 0])
follows(
    "term-below-sum",
    [k >= 1, k <= m, _each(f[i] >= 0), f[k] <= _sum(f[i])],
    noting(_sum(f[i], 1, k - 1) + f[k] + _sum(f[i], k + 1) >= f[k]),
    splitting(_sum(f[i]), k),
    splitting(_sum(f[i], 1, k), k - 1),
)


@law(
    "cauchy-schwarz",
    _each(f[i] >= 0),
    _each(h[i] >= 0),
    _each(equal(u[i] ** 2, f[i] * h[i])),
    _sum(u[i]) ** 2 <= _sum(f[i]) * _sum(h[i]),
)
def _(p: Proof) -> None:
    pair = 2 * u[i] * u[j] <= f[i] * h[j] + f[j] * h[i]
    with p.for_each(for_all(pair, (j, 1, m), (i, 1, m)), "For each pair.") as pairs:
        square = pairs.body.use("square", "of the difference", a=f[i] * h[j] - f[j] * h[i])
        pairs.body.use("root-monotone", "compare squares", square, a=pair.left, b=pair.right)
    rows = for_all(_sum(pair.left, index=j) <= _sum(pair.right, index=j), (i, 1, m))
    with p.for_each(rows, "For each row.") as row:
        row.body.derived.append(rules.add_up(row.body.at(pairs.theorem, i)))
    p.derived.append(rules.add_up(row.theorem))


def _rising(n: Operand) -> Term:
    return sum_over(g[i, j], (j, 1, i), (i, 1, n))


def _by_columns(n: Operand) -> Term:
    return sum_over(g[i, j], (i, j, n), (j, 1, n))


@law("rising-triangle", m >= 0, equal(_rising(m), _by_columns(m)))
def _(p: Proof) -> None:
    def step(p: Proof) -> None:
        column = _sum(g[i, j], j, t + 1)
        longer = p.apply(rules.split_sum(column, t), "the last row", over=[(j, 1, t + 1)])
        p.derived.append(rules.add_up(longer))
        splitting(_sum(_sum(g[i, j], j, t), 1, t + 1, j), t)(p)
        splitting(_sum(_sum(g[i, j], 1, i, j), 1, t + 1), t)(p)

    inductively(equal(_rising(m), _by_columns(m)), m, 0, step)(p)


@law(
    "strict-triangle",
    m >= 1,
    equal(
        sum_over(g[i, j], (j, 1, i - 1), (i, 1, m)), sum_over(g[i, j], (i, j + 1, m), (j, 1, m - 1))
    ),
)
def _(p: Proof) -> None:
    splitting(_sum(_sum(g[i, j], 1, i - 1, j)), 1)(p)
    p.use("rising-triangle", "from row 2", g=define("", g[i + 1, j], i, j), m=m - 1)


@law(
    "falling-triangle",
    m >= 0,
    m <= k,
    equal(
        sum_over(g[i, j], (j, 1, m - i + 1), (i, 1, k)),
        sum_over(g[j, i - j + 1], (j, 1, i), (i, 1, m)),
    ),
)
def _(p: Proof) -> None:
    row = _sum(g[i, j], 1, m - i + 1, j)
    p.derived.append(rules.add_up(p.apply(rules.empty_sum(row), "", over=[(i, m + 1, k)])))
    splitting(_sum(row, 1, k), m)(p)
    p.use("rising-triangle", "along diagonals", g=define("", g[j, i - j + 1], i, j))


def _term(n: Operand, index: Operand) -> Term:
    return binomial(n, index) * a**index * b ** (n - lift(index))


@law("binomial-theorem", m >= 0, equal(_sum(_term(m, i), 0), (a + b) ** m))
def _(p: Proof) -> None:
    def step(p: Proof) -> None:
        same, lower = (
            binomial(t, i) * a**i * b ** (t + 1 - i),
            binomial(t, i - 1) * a**i * b ** (t + 1 - i),
        )
        pascal = p.use("binomial-pascal", "Pascal's rule", a=t, k=i - 1)
        halves = rules.combine(
            equal(_term(t + 1, i), same + lower), [(a**i * b ** (t + 1 - i), pascal)]
        )
        parts = [
            rules.add_up(rules.generalise(ForAll(halves.conclusion, i, lift(0), t + 1), i, halves))
        ]
        for body, point, kept, simpler in (
            (same, t, (0, t), b * _term(t, i)),
            (lower, lift(0), (1, t + 1), a * _term(t, i - 1)),
        ):
            ends = p.apply(rules.split_sum(_sum(body, 0, t + 1), point), "one end is zero")
            above = p.use("binomial-above-top", "beyond the row", m=t, k=t + 1)
            parts.append(p.have(equal(_sum(body, 0, t + 1), _sum(body, *kept)), "so", above, ends))
            with p.for_each(
                for_all(equal(body, simpler), (i, *kept)), "Take out a factor."
            ) as each:
                each.body.use(
                    "power-successor", "", a=a if kept[0] else b, k=i - 1 if kept[0] else t - i
                )
            parts.append(rules.add_up(each.theorem))
        row = equal(_sum(_term(t + 1, i), 0, t + 1), (a + b) * _sum(_term(t, i), 0, t))
        p.derived.append(rules.combine(row, [(1, part) for part in parts]))

    inductively(equal(_sum(_term(m, i), 0), (a + b) ** m), m, 0, step)(p)


follows(
    "binomial-absorption",
    [equal(k * binomial(a, k), a * binomial(a - 1, k - 1))],
    using("binomial-pascal", a=a - 1, k=k - 1),
    using("binomial-successor", a=a - 1, k=k - 1),
)


def _moment(name: str, weight: Term, value: Term, lower_law: str, least: int) -> None:
    """Sum(i * weight(i) * term(m, i)) = value, from the law for weight(i + 1) and m - 1."""
    body, shifted = i * weight * _term(m, i), m * a * weight * _term(m - 1, i - 1)

    @law(name, m >= least, equal(_sum(body, 0), value))
    def _(p: Proof) -> None:
        first = p.apply(rules.split_sum(_sum(body, 0), lift(0)), "the first term is zero")
        with p.for_each(_each(equal(body, shifted)), "Absorb the factor i.") as each:
            each.body.use("binomial-absorption", "", a=m, k=i)
            each.body.use("power-successor", "", k=i - 1)
        earlier = p.use(lower_law, "one row up", m=m - 1)
        parts = [(1, first), (1, rules.add_up(each.theorem)), (m * a, earlier)]
        p.derived.append(rules.combine(equal(_sum(body, 0), value), parts))


_moment("binomial-mean", lift(1), m * a * (a + b) ** (m - 1), "binomial-theorem", 1)
_moment("binomial-pairs", i - 1, m * (m - 1) * a**2 * (a + b) ** (m - 2), "binomial-mean", 2)
