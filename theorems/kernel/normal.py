"""The normal form: a polynomial with the same value as the term, whatever the variables are.

It uses no hypothesis, so it cancels no quotient and counts no range of unknown length: 1/q and
Sum(1) are atoms. Sums are shifted to start at 1, split by linearity and freed of their constant
factors. A nest of sums with independent limits gets a canonical order and canonical indices.
A product is an atom, shifted to start at 1.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import islice, permutations
from operator import and_
from typing import assert_never

from theorems.kernel.derivatives import expansion
from theorems.kernel.polynomial import (
    Monomial,
    Polynomial,
    Refusal,
    constant,
    monomial_term,
    order,
    product,
    single,
    total,
)
from theorems.kernel.terms import (
    Apply,
    Derivative,
    Element,
    Number,
    Product,
    Sum,
    Symbol,
    Term,
    Use,
    Variable,
    fresh,
    lift,
)

BOUND = "#"  # starts the name of every canonical index, and of no free symbol
MAX_EXPONENT = 1000  # a higher power stays an atom
MAX_UNROLLED = 100  # and so does a longer sum with numbers for limits
MAX_NEST = 12  # indices that may change places
MAX_ORDERS = 120  # of one nest, that are compared
_THIS = Symbol(f"{BOUND}this", integer=True)

Nest = list[tuple[Symbol, Term]]  # indices, outermost first, each running from 1 to its term


@lru_cache(maxsize=1 << 16)
def normal(term: Term) -> Polynomial:
    match term:
        case Number(value):
            return constant(value)
        case Symbol(name):
            if name.startswith(BOUND):
                raise Refusal(f"{term!r} has no normal form")
            return _atom(term)
        case Use():
            return normal(term.value)
        case Derivative():
            return normal(expansion(term))
        case Element(array, indices):
            return _atom(Element(array, tuple(normal(index).term for index in indices)))
        case Apply("add", args):
            return total(map(normal, args))
        case Apply("mul", args):
            return product([normal(arg) for arg in args])
        case Apply("div", (numerator, denominator)):
            return normal(numerator) * _inverse(denominator)
        case Apply("pow", (base, exponent)) if (k := small_integer(exponent)) is not None:
            return normal(base) ** k if k >= 0 else _inverse(base) ** -k
        case Apply(function, args):
            return _atom(_sorted_apply(function, [normal(arg).term for arg in args]))
        case Sum():
            return _sum(term)
        case Product(body, index, lower, upper):
            i = fresh("?", term.free)
            factor = normal(body.replace({index: i + lower - 1})).term
            length = normal(upper - lower + 1).term
            return _atom(_canonical(Product(factor, i, lift(1), length), {}, 0))
    assert_never(term)


def cleared(polynomial: Polynomial, denominators: Iterable[Term]) -> Polynomial:
    """The polynomial times the powers of each q that remove the atom 1/q. No q may be zero."""
    for q in longest_first(denominators):
        inverse = 1 / q
        by_power = [(dict(m).get(inverse, 0), m, c) for m, c in polynomial]
        highest = max((k for k, _, _ in by_power), default=0)
        polynomial = total(
            Polynomial((m - {(inverse, k)}, c) for k, m, c in by_power if k == power)
            * normal(q) ** (highest - power)
            for power in range(highest + 1)
        )
    return polynomial


def longest_first(denominators: Iterable[Term]) -> list[Term]:
    """A longer denominator may hold a shorter one, so it is cleared first."""
    return sorted(denominators, key=lambda q: (-len(order(q)), order(q)))


def _atom(term: Term) -> Polynomial:
    return single([(term, 1)])


def small_integer(term: Term) -> int | None:
    k = normal(term).constant
    return int(k) if k is not None and k.denominator == 1 and abs(k) <= MAX_EXPONENT else None


def _sorted_apply(function: str, args: list[Term]) -> Term:
    symmetric = function in ("add", "mul", "delta", "min", "max")
    return Apply(function, tuple(sorted(args, key=order) if symmetric else args))


def _inverse(term: Term) -> Polynomial:
    """1/(ab) = (1/a)(1/b) and 1/(a/b) = b(1/a) hold at zero too, since 1/0 is 0."""
    match term:
        case Use():
            return _inverse(term.value)
        case Apply("mul", args):
            return product([_inverse(arg) for arg in args])
        case Apply("div", (numerator, denominator)):
            return _inverse(numerator) * normal(denominator)
        case Apply("pow", (base, exponent)) if (k := small_integer(exponent)) is not None:
            return _inverse(base) ** k if k >= 0 else normal(base) ** -k
    polynomial = normal(term)
    if not polynomial:
        return polynomial
    scale, common, rest = factored(polynomial)
    factors = [_inverse_atom(atom) ** k for atom, k in common.items()]
    if len(rest) > 1:
        factors.append(_atom(1 / rest.term))
    return product(factors).scaled(1 / scale)


def factored(polynomial: Polynomial) -> tuple[Fraction, Counter[Term], Polynomial]:
    """A number, the atoms that all monomials share, and the rest, which leads with 1."""
    common = reduce(and_, (Counter(dict(monomial)) for monomial, _ in polynomial))
    rest = Polynomial((frozenset((Counter(dict(m)) - common).items()), c) for m, c in polynomial)
    _, scale = max(rest, key=lambda part: order(monomial_term(part[0])))
    return scale, common, rest.scaled(1 / scale)


def _inverse_atom(atom: Term) -> Polynomial:
    return _inverse(atom) if isinstance(atom, Apply) and atom.function == "div" else _atom(1 / atom)


def _sum(term: Sum) -> Polynomial:
    length = normal(term.upper - term.lower + 1)
    if (size := length.constant) is not None and size <= MAX_UNROLLED:
        values = (term.lower + k for k in range(int(size)))
        return total(normal(term.body.replace({term.index: value})) for value in values)
    index = fresh("?", term.free)
    body = normal(term.body.replace({term.index: index + term.lower - 1}))
    return total(_sum_monomial(monomial, index, length.term).scaled(c) for monomial, c in body)


def _sum_monomial(monomial: Monomial, index: Symbol, length: Term) -> Polynomial:
    fixed, body, nest = joined(monomial, index, length)
    return single(fixed) * _atom(canonical_nest(body, nest, {}, 0)[0])


def joined(monomial: Monomial, index: Symbol, length: Term) -> tuple[Monomial, Term, Nest]:
    """The sum of a monomial: its constant factors, and the body and indices of the rest."""
    varying = frozenset((atom, k) for atom, k in monomial if index in atom.free)
    taken = {index, *length.free, *monomial_term(monomial).free}
    nest: Nest = [(index, length)]
    factors = []
    # A factor that is itself a sum joins the nest, unless its limit depends on the nest.
    waiting = [atom for atom, k in sorted(varying, key=lambda p: order(p[0])) for _ in range(k)]
    while waiting:
        factor = waiting.pop()
        if isinstance(factor, Sum) and _may_join(factor, nest):
            inner = fresh("?", taken)
            taken.add(inner)
            nest.append((inner, factor.upper))
            waiting.extend(_factors(factor.body.replace({factor.index: inner})))
        else:
            factors.append(factor)
    return monomial - varying, monomial_term(frozenset(Counter(factors).items())), nest


def _factors(term: Term) -> list[Term]:
    match term:
        case Apply("mul", args):
            return [factor for arg in args for factor in _factors(arg)]
        case Apply("pow", (base, Number(k))) if k.denominator == 1 and 0 < k <= MAX_EXPONENT:
            return [base] * int(k)
    return [term]


def _may_join(term: Sum, nest: Nest) -> bool:
    independent = all(index not in term.upper.free for index, _ in nest)
    return independent and term.lower == lift(1) and len(nest) < MAX_NEST


def nest_of(term: Term) -> tuple[Term, Nest]:
    """The body under the outer sums that may change places, and their indices."""
    nest: Nest = []
    while isinstance(term, Sum) and _may_join(term, nest):
        nest.append((term.index, term.upper))
        term = term.body
    return term, nest


def canonical_nest(
    body: Term, nest: Nest, names: Mapping[Variable, Symbol], depth: int
) -> tuple[Term, Nest]:
    """The nest in its least order, and that order. Its limits must not depend on its indices."""
    levels = [Symbol(f"{BOUND}{depth + k}", integer=True) for k in range(len(nest))]

    def ordered(ranges: Nest) -> Term:
        renamed = dict(names)
        renamed.update(zip((index for index, _ in ranges), levels, strict=True))
        term = _canonical(body, renamed, depth + len(nest))
        for (_, length), level in reversed(list(zip(ranges, levels, strict=True))):
            term = Sum(term, level, lift(1), _canonical(length, names, depth))
        return term

    # Any order has the same value. To compare few, rank the indices by how the body uses them.
    rank, below = dict.fromkeys(nest, 0), depth + len(nest)
    while len(nest) > 2 and len(set(rank.values())) < len(nest):
        marks = dict(names)
        marks.update((i, Symbol(f"{BOUND}rank {k}", True)) for (i, _), k in rank.items())
        uses = {
            (i, length): (k, order(_canonical(body * length, {**marks, i: _THIS}, below)))
            for (i, length), k in rank.items()
        }
        if len(kinds := sorted(set(uses.values()))) == len(set(rank.values())):
            break
        rank = {each: kinds.index(use) for each, use in uses.items()}
    ties = [[each for each in nest if rank[each] == k] for k in sorted(set(rank.values()))]
    candidates = ((ordered(each), each) for each in islice(_orders(ties), MAX_ORDERS))
    return min(candidates, key=lambda candidate: order(candidate[0]))


def _orders(ties: list[Nest]) -> Iterator[Nest]:
    for first in permutations(ties[0]):
        yield from ([*first, *rest] for rest in (_orders(ties[1:]) if ties[1:] else [[]]))


def _canonical(term: Term, names: Mapping[Variable, Symbol], depth: int) -> Term:
    """Name each index of a term in normal form after its depth, and sort what commutes."""
    match term:
        case Symbol():
            return names.get(term, term)
        case Element(array, indices):
            return Element(array, tuple(_canonical(index, names, depth) for index in indices))
        case Apply(function, args):
            return _sorted_apply(function, [_canonical(arg, names, depth) for arg in args])
        case Sum():
            return canonical_nest(*nest_of(term), names, depth)[0]
        case Product(body, index, lower, upper):
            level = Symbol(f"{BOUND}{depth}", integer=True)
            factor = _canonical(body, {**names, index: level}, depth + 1)
            return Product(factor, level, lower, _canonical(upper, names, depth))
        case Number():
            return term
        case Use() | Derivative():
            raise Refusal(f"{term!r} is not in normal form")
    assert_never(term)
