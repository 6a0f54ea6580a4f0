"""Inequalities that are worth knowing about the parts of a goal."""

import decimal
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations

from theorems.expressions.walk import closed_subterms
from theorems.kernel import rules
from theorems.kernel.normal import normal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import (
    Apply,
    Definition,
    Element,
    Number,
    Operand,
    Sum,
    Term,
    apply,
    lift,
)
from theorems.proving.context import Context, remembered
from theorems.proving.derived import instance, law, opened, relation, restated
from theorems.proving.linear import ground_facts
from theorems.proving.search.axioms import bounds_by_axioms
from theorems.proving.search.factors import evident
from theorems.proving.search.rewrites import Attempts
from theorems.proving.signs import quick
from theorems.proving.simplify import simplified

MAX_ALIKE = 5  # applications of one function that are compared in pairs
MAX_SUMS = 9
HALVINGS = 40  # exp(x) is bounded by squaring 1 + x/2**40 that often: about 11 digits


def atom_bounds(context: Context, atom: Term) -> Attempts:
    """Cheap enough to use whenever a sign is wanted."""
    match atom:
        case Apply("pow", (Number(-1), k)) if k.is_integer:
            yield from (law(context, f"sign-{end}", quick, k=k) for end in ("at-most", "at-least"))
            yield law(context, "power-nonzero", quick, a=-1, k=k)
        case Apply("pow", (a, k)) if k.is_integer:
            if not quick(context, a > 0):
                yield law(context, "power-nonzero", quick, a=a, k=k)
            for name in ("below-one", "above-one"):
                strict = law(context, f"power-strictly-{name}", quick, a=a, k=k)
                yield strict or law(context, f"power-{name}", quick, a=a, k=k)
        case Apply("exp" | "log" as function, (a,)):
            for way in ("above", "below"):
                strict = law(context, f"{function}-strictly-{way}", quick, a=a)
                yield strict or law(context, f"{function}-{way}", quick, a=a)
        case Apply("binomial", (m, k)) if m.is_integer:
            positive = law(context, "binomial-positive", quick, m=m, k=k)
            yield positive or law(context, "binomial-nonnegative", quick, m=m, k=k)
        case _:
            yield from bounds_by_axioms(context, atom)


@remembered
def laws_about(context: Context, terms: tuple[Term, ...]) -> list[Theorem]:
    """Instances of tangent lines, monotonicity, Cauchy-Schwarz and the like."""
    rests = [relation(simplified(context, term)).right for term in terms]
    parts = closed_subterms(*terms, *rests)
    found = [*_of_functions(context, parts), *_of_powers(context, parts), *_of_sums(context, parts)]
    found += bounds_by_axioms(context, *parts)
    return list({each.conclusion: each for each in found if each}.values())


def _law(context: Context, *names: str, **values: Operand | Definition) -> Theorem | None:
    """The first of the laws whose premises hold."""
    return next(filter(None, (law(context, name, evident, **values) for name in names)), None)


def _arguments(function: str, parts: Sequence[Term]) -> list[tuple[Term, ...]]:
    found = (part.args for part in parts if isinstance(part, Apply) and part.function == function)
    return list({tuple(map(normal, args)): args for args in found}.values())


def _of_functions(context: Context, parts: Sequence[Term]) -> Attempts:
    for function, origin in (("exp", 0), ("log", 1), ("sqrt", 1)):
        points = [a for (a,) in _arguments(function, parts)][:MAX_ALIKE]
        points += [
            end for a in points for end in _constant_bounds(context, a) if end != lift(origin)
        ]
        for a in points:
            if (c := normal(a).constant) is not None:
                yield from _enclosure(context, function, c)
        if function == "log":  # log(n) is also -log(1/n)
            points += [1 / a for a in points if a.is_integer and a.free]
        for a, b in permutations([*points, lift(origin)], 2):
            yield _law(context, f"{function}-increasing", f"{function}-monotone", a=a, b=b)
            if function != "sqrt":
                names = f"{function}-off-tangent", f"{function}-tangent-at"
                yield _law(context, *names, a=a, b=b)


def _constant_bounds(context: Context, a: Term) -> Iterator[Term]:
    """The numbers other than 0 that a fact compares with a: log(n) > 2 is about the 8 in n >= 8."""
    if len(varying := [(m, c) for m, c in normal(a) if m]) == 1:
        ((monomial, c),) = varying
        for known in ground_facts(context):
            weight = known.gap[monomial]
            if weight and (end := (normal(a) - known.gap.scaled(c / weight)).constant):
                yield lift(end)


def _of_powers(context: Context, parts: Sequence[Term]) -> Attempts:
    found = [(a, k) for a, k in _arguments("pow", parts) if k.is_integer and k.free][:MAX_ALIKE]
    exponentials = bool(_arguments("exp", parts))
    for a, k in found:
        yield _law(context, "bernoulli", a=a, k=k)
        # (1 - 1/n)**n is below exp(-1), and so below a number.
        rate = normal(relation(simplified(context, k * (a - 1))).right).constant
        if exponentials or rate:
            yield _law(context, "power-strictly-below-exp", "power-below-exp", a=a, k=k)
        if rate:
            yield from _enclosure(context, "exp", rate)
        yield _law(context, "power-falls", a=a, k=1, m=k)
    for (a, k), (b, m) in permutations(found, 2):
        if normal(k) == normal(m):
            yield _law(context, "power-increasing", "power-monotone", a=a, b=b, k=k)
        elif normal(a) == normal(b):
            yield _law(context, "power-rises", "power-falls", a=a, k=k, m=m)
    for (k,), (m,) in permutations(_arguments("factorial", parts)[:MAX_ALIKE], 2):
        yield _law(context, "factorial-monotone", k=k, m=m)


def _enclosure(context: Context, function: str, x: Fraction) -> Attempts:
    """Rational bounds on each side of exp(x), log(x) or sqrt(x). Decimals only suggest them."""
    if function == "exp":
        if abs(x) <= 100:
            yield from (_exp_at_least(context, x), _exp_at_most(context, x))
        return
    if x <= 0:
        return
    with decimal.localcontext(prec=30):
        point = decimal.Decimal(x.numerator) / x.denominator
        value = Fraction(point.ln() if function == "log" else point.sqrt())
    margin = (1 + value**2) / 10**11
    for way, bound in ((1, _rounded(value - margin, 60)), (-1, _rounded(value + margin, 60))):
        if function == "sqrt":
            a, b = (lift(bound), apply("sqrt", x))[::way]
            yield _law(context, "root-increasing", a=a, b=b)
        elif abs(value) <= 100:
            known = (_exp_at_most if way > 0 else _exp_at_least)(context, bound)
            name = "log-at-least" if way > 0 else "log-at-most"
            yield known and law(context.given(known), name, quick, a=x, b=bound)


def _rounded(x: Fraction, bits: int) -> Fraction:
    """Down, to about that many significant bits."""
    scale = Fraction(2) ** (bits - x.numerator.bit_length() + x.denominator.bit_length())
    return math.floor(x * scale) / scale


@remembered
def _exp_at_least(context: Context, x: Fraction) -> Theorem | None:
    """exp(x) >= a rational."""
    part = x / 2**HALVINGS
    bound, theorem = 1 + part, law(context, "exp-tangent", quick, a=part)
    doubling = context.library("exp-doubling")
    if theorem is None or doubling is None:
        return None
    for _ in range(HALVINGS):
        premise = restated(apply("exp", part) >= bound, theorem)
        positive = rules.combine(lift(bound) >= 0, slack=bound)
        squared = rules.cut(instance(doubling, {"a": part, "b": bound}), [premise, positive])
        part, exact, bound = 2 * part, bound**2, _rounded(bound**2, 100)
        theorem = rules.combine(apply("exp", part) >= bound, [(1, squared)], slack=exact - bound)
    return theorem


def _exp_at_most(context: Context, x: Fraction) -> Theorem | None:
    known = _exp_at_least(context, -x)
    return known and law(
        context.given(known), "exp-inverse-bound", quick, a=x, b=relation(known).right
    )


def from_one(context: Context, s: Sum) -> Definition:
    """The summand, as a function of an index that starts at 1."""
    i = context.fresh("i", s)
    return Definition("", (i,), s.body.replace({s.index: i + s.lower - 1}))


def _of_sums(context: Context, parts: Sequence[Term]) -> Attempts:
    assumed = [t.conclusion for t in context.facts if not t.hypotheses - {t.conclusion}]
    by_length: dict[Term, list[Sum]] = {}
    for s in dict.fromkeys([*parts, *closed_subterms(*assumed)]):
        if isinstance(s, Sum):
            by_length.setdefault(normal(s.upper - s.lower + 1).term, []).append(s)
    positions = [index for p in parts if isinstance(p, Element) for index in p.indices]
    for length, alike in by_length.items():
        sums = list({normal(s): s for s in alike}.values())[:MAX_SUMS]
        one = Sum(lift(1), context.fresh("i", length), lift(1), length)
        index, inside, _ = opened(context, one)
        summands = [from_one(context, s) for s in (*sums, one)]
        positive = [f for f in summands if quick(inside, f(index) >= 0)]
        squares = [(relation(simplified(inside, g(index) ** 2)).right, g) for g in summands]
        for f, h in combinations(positive, 2):
            product = relation(simplified(inside, f(index) * h(index))).right
            for g in (g for square, g in squares if square == product):
                yield _law(context, "cauchy-schwarz", f=f, h=h, u=g, m=length)
        for s, f in zip(sums, summands, strict=False):
            for position in dict.fromkeys(positions) if f in positive else ():
                yield law(context, "term-below-sum", quick, f=f, m=length, k=position - s.lower + 1)
