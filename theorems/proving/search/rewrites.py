"""Laws of powers, roots, exponentials, logarithms and factorials, read as a canonical form.

A function of a product becomes a product or a sum, wherever the signs of the factors allow it.
"""

from collections.abc import Iterator
from fractions import Fraction

from theorems.kernel import rules
from theorems.kernel.normal import MAX_EXPONENT, normal
from theorems.kernel.polynomial import UNIT, Polynomial, monomial_term, order
from theorems.kernel.propositions import equal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Apply, Number, Operand, Symbol, Term, lift
from theorems.proving.context import Context
from theorems.proving.derived import law, transitive
from theorems.proving.search.factors import Factorisation, identity, oriented
from theorems.proving.signs import quick

Attempts = Iterator[Theorem | None]  # None for a law whose premises are not known

LOWEST_OFFSET = -2  # a**n and n! are lowered no further than a**(n - 2) and (n - 2)!
MAX_MULTIPLE = 64  # exp(k*x) is written as a power up to here
MAX_TRIAL_DIVISOR = 1000


def rewrites(context: Context, atom: Apply) -> Attempts:
    """Equations `atom = simpler`, best first."""
    if atom.function in REWRITES:
        yield from REWRITES[atom.function](context, atom)


def powers(context: Context, atom: Term, exponent: int) -> Attempts:
    match atom:
        case Apply("pow", (Number(value), k)) if value == -1 and k.is_integer:
            yield _law(context, "sign-squared", k=k)
        case Apply("exp", (u,)) if len(normal(u)) == 1:
            ((_, c),) = normal(u)
            if c.numerator == 1 and 1 < (p := _least_prime(c.denominator)) <= exponent:
                yield _law(context, "power-of-exp", a=u, k=p)


def _law(context: Context, name: str, **values: Operand) -> Theorem | None:
    return law(context, name, quick, **values)


def _least_prime(k: int) -> int:
    return next((p for p in range(2, min(k, MAX_TRIAL_DIVISOR)) if k % p == 0), k)


def summands(polynomial: Polynomial) -> list[Term]:
    """With the constant last."""
    return sorted(
        (monomial_term(m, c) for m, c in polynomial), key=lambda t: (not t.free, order(t))
    )


def _of_product(context: Context, atom: Apply, name: str, **others: Term) -> Attempts:
    """Split f(u) by the laws `name-of-product` and `name-of-reciprocal`."""
    u = atom.args[0]

    def via(new: Term, theorem: Theorem | None) -> Theorem | None:
        same = theorem and identity(context, u, new)
        if same is None or theorem is None:
            return None
        hole = Symbol("?hole")
        moved = rules.congruence(Apply(atom.function, (hole, *atom.args[1:])), {hole: same})
        return transitive(moved, theorem)

    product = oriented(context, u)
    for first, second in _factor_pairs(product):
        yield via(first * second, _law(context, f"{name}-of-product", a=first, b=second, **others))
    match product:
        case Factorisation(scale, ()) if scale.numerator == 1 and scale != 1:
            yield _law(context, f"{name}-of-reciprocal", a=1 / scale, **others)
        case Factorisation(1, ((base, k),)) if k < 0:
            inverse = base**-k
            yield via(1 / inverse, _law(context, f"{name}-of-reciprocal", a=inverse, **others))
        case Factorisation(1, ((base, 2),)) if name == "sqrt":
            yield via(base**2, _law(context, "sqrt-of-square", a=base))
        case Factorisation(_, ()) | Factorisation(1, ((_, 1),)) if normal(product.term - u):
            cancelled = Apply(atom.function, (product.term, *atom.args[1:]))
            yield via(product.term, rules.congruence(cancelled, {}))


def _factor_pairs(product: Factorisation) -> Iterator[tuple[Term, Term]]:
    """Ways to write the product as two simpler factors."""
    scale, factors = product.scale, product.powers
    if factors and scale != 1:
        if abs(scale) != 1:
            yield lift(abs(scale)), Factorisation(scale / abs(scale), factors).term
        else:
            yield lift(scale), Factorisation(Fraction(1), factors).term
    for position, (base, k) in enumerate(factors):
        others = factors[:position] + factors[position + 1 :]
        if others:
            yield base**k, Factorisation(scale, others).term
        elif k > 1 and scale == 1:
            yield (base**2, base ** (k - 2)) if k > 2 else (base, base)
    if not factors and abs(scale.numerator) > 1:
        first = Fraction(-1 if scale < 0 else _least_prime(scale.numerator))
        if first != scale:
            yield lift(first), lift(scale / first)
    elif not factors and scale < 0 and scale != -1:
        yield lift(-1), lift(-scale)


def _power(context: Context, atom: Apply) -> Attempts:
    a, e = atom.args
    exponent = normal(e)
    if exponent.constant is not None and exponent.constant.denominator == 1:
        return  # only one too large to multiply out is still an atom
    if a == lift(1):
        yield _law(context, "power-of-one", b=e)
    if not normal(a):
        yield _law(context, "power-of-zero", b=e)
        yield _law(context, "zero-to-integer", k=e) if e.is_integer else None
    if exponent.constant == Fraction(1, 2):
        yield _law(context, "power-half", a=a)
    if not e.is_integer or _is_root(a):
        yield _law(context, "power-real", a=a, b=e)
    if not e.is_integer:
        return
    match a:
        case Apply("exp", (u,)):
            yield _law(context, "power-of-exp", a=u, k=e)
        case Apply("pow", (base, inner)) if inner.is_integer:
            yield _law(context, "power-of-power", a=base, m=inner, k=e)
    yield from _of_product(context, atom, "power", k=e)
    parts = summands(exponent)
    for part in parts if len(parts) > 1 else ():
        rest = normal(e - part).term
        yield _law(context, "power-of-sum", a=a, k=part, m=rest)
        if part.free and rest.free:
            yield _law(context, "power-of-natural-sum", a=a, k=part, m=rest)
    if len(parts) == 1:
        ((monomial, c),) = exponent
        if c < 0:
            yield _law(context, "power-negative", a=a, k=-e)
        elif 1 < c <= MAX_EXPONENT:
            yield _law(context, "power-of-multiple", a=a, k=c, m=monomial_term(monomial))
    if exponent[UNIT] > LOWEST_OFFSET and not _law(context, "power-nonzero", a=a, k=e):
        yield _law(context, "power-successor", a=a, k=e - 1)


def _exp(context: Context, atom: Apply) -> Attempts:
    (u,) = atom.args
    parts = summands(normal(u))
    if not parts:
        yield _law(context, "exp-zero")
        return
    if len(parts) > 1:
        yield _law(context, "exp-sum", a=parts[0], b=u - parts[0])
        return
    ((monomial, c),) = normal(u)
    if c < 0:
        yield _law(context, "exp-of-negation", a=-u)
        return
    for factor in normal(u).atoms:
        if isinstance(factor, Apply) and factor.function == "log" and (factor, 1) in monomial:
            k = monomial_term(monomial - {(factor, 1)}, c)
            if k.is_integer and not _is_root(factor.args[0]):
                yield _law(context, "exp-of-logs", a=factor.args[0], b=k)
            elif k == lift(Fraction(1, 2)):
                yield _law(context, "exp-of-half-log", a=factor.args[0])
    if 1 < c.numerator <= MAX_MULTIPLE:
        yield _law(context, "exp-of-multiple", a=u / c.numerator, k=c.numerator)


def _is_root(term: Term) -> bool:
    return isinstance(term, Apply) and term.function == "sqrt"


def _log(context: Context, atom: Apply) -> Attempts:
    match atom.args[0]:
        case Number(1):
            yield _law(context, "log-one")
        case Apply("exp", (u,)):
            yield _law(context, "log-exp", a=u)
        case Apply("sqrt", (u,)):
            yield _law(context, "log-of-sqrt", a=u)
        case Apply("pow", (base, exponent)):
            yield _law(context, "log-of-power", a=base, b=exponent)
    yield from _of_product(context, atom, "log")


def _sqrt(context: Context, atom: Apply) -> Attempts:
    match atom.args[0]:
        case Number(0 | 1) as value:
            yield _law(context, "sqrt-of-square", a=value)
        case Apply("exp", (u,)):
            yield _law(context, "sqrt-of-exp", a=u)
    yield from _of_product(context, atom, "sqrt")


def _abs(context: Context, atom: Apply) -> Attempts:
    match atom.args[0]:
        case Apply("pow", (base, k)) if k.is_integer and k.free:
            yield _law(context, "abs-of-power", a=base, k=k)
    yield from _of_product(context, atom, "abs")


def _factorial(context: Context, atom: Apply) -> Attempts:
    (k,) = atom.args
    if normal(k)[UNIT] > LOWEST_OFFSET:
        yield _law(context, "factorial-successor", k=k - 1)


def _binomial(context: Context, atom: Apply) -> Attempts:
    a, k = atom.args
    if 0 < (normal(k).constant or 0) <= MAX_MULTIPLE:
        falling = lift(1)
        theorem = _law(context, "binomial-zero", a=a)
        for j in range(int(normal(k)[UNIT])):
            step = _law(context, "binomial-successor", a=a, k=j)
            assert theorem and step
            falling = normal(falling * (a - j) / (j + 1)).term
            goal = equal(Apply("binomial", (a, lift(j + 1))), falling)
            theorem = rules.combine(
                goal, [(Fraction(1, j + 1), step), ((a - j) / (j + 1), theorem)]
            )
        yield theorem
    elif a.is_integer:
        yield _law(context, "binomial-above-top", m=a, k=k)
        if (normal(a - k).constant or 0) >= 0 and not normal(a - k).atoms:
            yield _law(context, "binomial-symmetry", m=a, k=k)


REWRITES = {
    "pow": _power,
    "exp": _exp,
    "log": _log,
    "sqrt": _sqrt,
    "abs": _abs,
    "factorial": _factorial,
    "binomial": _binomial,
}
