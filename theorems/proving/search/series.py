"""Sums with a closed form, and the two orders of a sum over a triangle."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations

from theorems.expressions.walk import subterms
from theorems.kernel import rules
from theorems.kernel.normal import normal
from theorems.kernel.polynomial import UNIT, Monomial, monomial_term
from theorems.kernel.propositions import equal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Apply, Definition, Sum, Symbol, Term, lift
from theorems.proving.context import Context
from theorems.proving.derived import discharged, law, opened, relation, restated, summed, transitive
from theorems.proving.search.factors import factorised, identity, nonzero
from theorems.proving.signs import quick
from theorems.proving.simplify import simplified

MAX_DEGREE = 8
MAX_SHIFT = 3


def series(context: Context, s: Sum) -> Iterator[Theorem | None]:
    """Equations `s = simpler`, for a sum in normal form."""
    index, _, summand = opened(context, s)
    ((monomial, _),) = normal(summand)
    d = dict(monomial).get(index, 0)
    geometric = monomial - {(index, d)}
    if d <= MAX_DEGREE and (ratio := growth(geometric, index)) is not None:
        if not geometric:
            yield telescoped(context, s, index, _power_sum(index, d))
        elif nonzero(context, normal(ratio - 1).term):
            ahead = monomial_term(geometric).replace({index: index + 1})
            yield telescoped(context, s, index, _weighted_sum(index, d, ratio) * ahead)
    if (partial := _partial_fractions(monomial, index)) is not None:
        yield telescoped(context, s, index, partial)
    yield _swapped(context, s, index, monomial)


def growth(monomial: Monomial, index: Symbol) -> Term | None:
    """The factor that a product of powers gains when the index goes up by one."""
    ratio = lift(1)
    for atom, k in monomial:
        match atom:
            case Apply("div", (_, q)):
                atom, k = q, -k
        match atom:
            case Apply("pow", (base, e)) if index not in base.free:
                rise = normal(e.replace({index: index + 1}) - e).constant
                if rise is None or rise.denominator != 1:
                    return None
                ratio *= base ** (k * rise)
            case Apply("exp", (u,)):
                slope = normal(u.replace({index: index + 1}) - u).term
                if index in slope.free:
                    return None
                ratio *= Apply("exp", (slope,)) ** k
            case _:
                return None
    return ratio


def _power_sum(i: Symbol, d: int) -> Term:
    """F with F(i) - F(i - 1) = i**d."""
    rest, found = normal(i**d), lift(0)
    for k in range(d, -1, -1):
        c = rest[frozenset({(i, k)}) if k else UNIT] / (k + 1)
        found += c * i ** (k + 1)
        rest -= normal(c * (i ** (k + 1) - (i - 1) ** (k + 1)))
    return found


def _weighted_sum(i: Symbol, d: int, ratio: Term) -> Term:
    """Q with ratio * Q(i) - Q(i - 1) = i**d."""
    q = {d: 1 / (ratio - 1)}
    for k in range(d - 1, -1, -1):
        carried = sum((math.comb(j, k) * (-1) ** (j - k) * c for j, c in q.items()), lift(0))
        q[k] = carried / (ratio - 1)
    return sum((factorised(c).term * i**k for k, c in q.items()), lift(0))


def _partial_fractions(monomial: Monomial, i: Symbol) -> Term | None:
    """F with F(i) - F(i - 1) = 1/(q(i) q(i + d)), for a linear q."""
    below = [
        a.args[1] for a, k in monomial if isinstance(a, Apply) and a.function == "div" and k == 1
    ]
    for q, later in permutations(below) if len(below) == len(monomial) == 2 else ():
        shifts = [q.replace({i: i + d}) for d in range(1, MAX_SHIFT + 1)]
        if step := normal(later - q).constant:
            for d, shifted in enumerate(shifts, start=1):
                if not normal(shifted - later):
                    return -sum((1 / each for each in shifts[:d]), lift(0)) / step
    return None


def telescoped(context: Context, s: Sum, index: Symbol, partial: Term) -> Theorem | None:
    """s = F(n) - F(0), where s runs from 1 to n and `partial` is F(index)."""
    total = law(context, "telescope", quick, f=Definition("", (index,), partial), m=s.upper)
    if total is None:
        return None
    inside = context.assuming(index >= s.lower, index <= s.upper)
    summand = s.body.replace({s.index: index})
    difference = partial - partial.replace({index: index - 1})
    pointwise = identity(inside, summand, difference, simplified(inside, summand - difference))
    return pointwise and transitive(summed(s, index, pointwise), total)


def _swapped(context: Context, s: Sum, i: Symbol, monomial: Monomial) -> Theorem | None:
    """Inner sums that grow with i are preferred, unless the other order can be added up."""
    inner = [atom for atom, k in monomial if isinstance(atom, Sum) and k == 1]
    if len(inner) != 1:
        return None
    j = context.fresh("j", s, i)
    rest = monomial_term(monomial - {(inner[0], 1)})
    body = rest * inner[0].body.replace({inner[0].index: j})
    length, n = inner[0].upper, s.upper
    if i not in (m := normal(length + i - 1).term).free:
        if _is_polynomial_in(body, j):
            return None
        swap = law(context, "falling-triangle", quick, g=Definition("", (i, j), body), m=m, k=n)
    elif normal(length - i).constant in (0, -1) and _is_polynomial_in(body, i):
        # Row i of length i - 1 is row i - 1 of a triangle one smaller.
        name = "rising-triangle" if length == i else "strict-triangle"
        swap = law(context, name, quick, g=Definition("", (i, j), body), m=n)
    else:
        return None
    return swap and restated(equal(s, relation(swap).right), swap)


def _is_polynomial_in(body: Term, index: Symbol) -> bool:
    return all(atom == index for atom in normal(body).atoms if index in atom.free)


def binomial_sums(context: Context, s: Sum) -> Iterator[Theorem | None]:
    """The binomial theorem and its first moments, where they could bear on the sum."""
    index, _, summand = opened(context, s)
    ((monomial, _),) = normal(summand)
    for atom, k in monomial:
        if not (isinstance(atom, Apply) and atom.function == "binomial" and k == 1):
            continue
        top, chosen = atom.args
        if index in top.free or not top.is_integer or normal(chosen - index).constant is None:
            continue
        d = dict(monomial).get(index, 0)
        others = monomial - {(atom, 1), (index, d)}
        falling = frozenset(part for part in others if _falls(part[0], index))
        a, inverse = growth(others - falling, index), growth(falling, index)
        if a is not None and inverse is not None:
            for name in ("binomial-theorem", "binomial-mean", "binomial-pairs")[: d + 1]:
                theorem = law(context, name, quick, a=a, b=normal(1 / inverse).term, m=top)
                if theorem and isinstance(whole := relation(theorem).left, Sum):
                    yield from _trimmed(context, whole, normal(chosen - index)[UNIT], s.upper)
                yield theorem


def _trimmed(
    context: Context, whole: Sum, before: Fraction, length: Term
) -> Iterator[Theorem | None]:
    """Equations that split off the `length` terms which follow the index `before`."""
    start, end = lift(before), normal(length + before).term
    if before >= 0:
        yield discharged(context, rules.split_sum(whole, start), quick)
    if normal(whole.upper - end):
        tail = Sum(whole.body, whole.index, start + 1, whole.upper)
        yield discharged(context, rules.split_sum(tail, end), quick)


def _falls(atom: Term, index: Symbol) -> bool:
    match atom:
        case Apply("pow", (_, exponent)):
            return normal(exponent)[frozenset({(index, 1)})] < 0
    return False


def reads_backwards(s: Sum) -> bool:
    """Whether some argument in the summand falls as the index rises."""
    rise = frozenset({(Symbol("?index", integer=True), 1)})
    body = s.body.replace({s.index: Symbol("?index", integer=True)})
    return any(
        normal(part)[rise] < 0
        for part, bound in subterms(body)
        if isinstance(part, Apply) and part.function == "add" and bound.isdisjoint(part.free)
    )


def reversed_sum(s: Sum) -> Theorem:
    index = Symbol("?index", integer=True)
    return rules.reverse_sum(Sum(s.body.replace({s.index: index}), index, s.lower, s.upper))
