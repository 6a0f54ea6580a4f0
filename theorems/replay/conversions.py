"""The choices of the kernel's normal form, as the conversions of `coq/Conversions.v`.

Coq's normal form knows rings and that sums are linear. Each function here follows its namesake in
`kernel.normal`, and gives the shifts, swaps and inversions after which Coq's normal form of a term
is its normal form of the kernel's result. A conversion goes by position, as `encoding` lays it out.
"""

from collections.abc import Mapping
from functools import lru_cache, reduce
from typing import assert_never

from theorems.kernel.derivatives import expansion
from theorems.kernel.normal import (
    BOUND,
    MAX_UNROLLED,
    Nest,
    canonical_nest,
    factored,
    joined,
    nest_of,
    normal,
    small_integer,
)
from theorems.kernel.polynomial import (
    Polynomial,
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
    apply,
    fresh,
    lift,
)
from theorems.replay.encoding import Scope, term
from theorems.replay.source import CoqCode, call

KEEP, SHIFT, UNROLL, SWAP, INVERT = map(call, ("keep", "shift", "unroll", "swap", "invert"))
_ONE = lift(1)


@lru_cache(maxsize=1 << 16)
def outline(subject: Term) -> Polynomial:
    """As in `coq/Polynomials.v`: the outer arithmetic, with any other part for an atom."""
    match subject := _unfolded(subject):
        case Number(value):
            return constant(value)
        case Apply("add", args):
            return total(map(outline, args))
        case Apply("mul", args):
            return product([outline(arg) for arg in args])
        case Apply("div", (numerator, denominator)):
            is_number = isinstance(_unfolded(denominator), Number)
            inverse = normal(1 / denominator) if is_number else single([(1 / denominator, 1)])
            return outline(numerator) * inverse
        case Apply("pow", (base, exponent)) if isinstance(_unfolded(exponent), Number):
            if (k := small_integer(exponent) or 0) > 0:
                return outline(base) ** k
    return single([(subject, 1)])


def _unfolded(subject: Term) -> Term:
    match subject:
        case Use(value=inner) | Apply("add" | "mul", (inner,)):
            return _unfolded(inner)
        case Derivative():
            return _unfolded(expansion(subject))
    return subject


def expanded(atom: Term) -> CoqCode:
    """An atom of an outline, with the way to its normal form."""
    match atom:
        case Apply("div", (_, denominator)):
            return call("expand", call("unary Inv", term(denominator)), _inverse(denominator, ()))
    return call("expand", term(atom), conversion(atom))


def conversion(subject: Term, scope: Scope = ()) -> CoqCode:
    return _normal(subject, () if subject.free.isdisjoint(scope) else scope)


@lru_cache(maxsize=1 << 16)
def _normal(subject: Term, scope: Scope) -> CoqCode:
    match subject:
        case Number() | Symbol():
            return KEEP
        case Use():
            return conversion(subject.value, scope)
        case Derivative():
            return conversion(expansion(subject), scope)
        case Apply("div", (numerator, denominator)):
            parts = conversion(numerator, scope), _inverse(denominator, scope)
            return KEEP if parts == (KEEP, KEEP) else _then(INVERT, _inside(*parts))
        case Apply("pow", (base, exponent)) if (k := small_integer(exponent) or 0) < 0:
            literal = _inside(KEEP, _to(exponent, lift(k), scope))
            return _then(literal, INVERT, _inside(_inverse(base, scope)))
        case Element(_, args) | Apply(_, args):
            return _arguments(subject, [conversion(arg, scope) for arg in args])
        case Sum():
            return _sum(subject, scope)
        case Product():
            shifted, factor, i, length = _from_one(subject, scope)
            result = Product(factor.term, i, _ONE, length)
            return _then(shifted, _rearranged(result, _canonical(result, {}, 0), scope))
    assert_never(subject)


def _inverse(subject: Term, scope: Scope) -> CoqCode:
    """For the reciprocal of the subject."""
    match subject:
        case Use(value=inner) | Apply("mul", (inner,)):
            return _inverse(inner, scope)
        case Apply("mul", args):
            return reduce(_each_factor, [_inverse(arg, scope) for arg in args])
        case Apply("div", (numerator, denominator)):
            return _each_factor(_inverse(numerator, scope), conversion(denominator, scope))
        case Apply("pow", (base, exponent)) if (k := small_integer(exponent)) is not None:
            literal = _inside(_inside(KEEP, _to(exponent, lift(k), scope)))
            of_base = _inverse(base, scope) if k >= 0 else conversion(base, scope)
            return _then(literal, INVERT, _inside(of_base))
    if (polynomial := normal(subject)).constant is not None:
        return _inside(conversion(subject, scope))
    scale, common, rest = factored(polynomial)
    factors = [(lift(scale), KEEP)] if scale != 1 else []
    for atom in sorted(common.elements(), key=order):
        is_inverse = isinstance(atom, Apply) and atom.function == "div"
        factors.append((atom, _inverse(atom, scope) if is_inverse else KEEP))
    if len(rest) > 1:
        factors.append((rest.term, KEEP))
    terms, inverses = zip(*factors, strict=True)
    if inverses == (KEEP,):
        return _inside(conversion(subject, scope))
    return _then(_inside(_to(subject, Apply("mul", terms), scope)), reduce(_each_factor, inverses))


def _each_factor(first: CoqCode, second: CoqCode) -> CoqCode:
    return _then(INVERT, _inside(first, second))


def _from_one(subject: Sum | Product, scope: Scope) -> tuple[CoqCode, Polynomial, Symbol, Term]:
    """The conversion to a range from 1, and there the normal body, its index and the length."""
    index, length = fresh("?", subject.free), subject.upper - subject.lower + 1
    body = subject.body.replace({subject.index: index + subject.lower - 1})
    shift, upper = (KEEP, subject.upper) if subject.lower == _ONE else (SHIFT, length)
    parts = _inside(conversion(body, (index, *scope)), conversion(upper, scope))
    return _then(shift, parts), normal(body), index, normal(length).term


def _sum(subject: Sum, scope: Scope) -> CoqCode:
    written = subject.upper - subject.lower + 1
    if (size := normal(written).constant) is not None and size <= MAX_UNROLLED:
        values = (lift(k + 1) + subject.lower - 1 for k in range(int(size)))
        summands = [conversion(subject.body.replace({subject.index: k}), scope) for k in values]
        counted = _inside(KEEP, _to(written, lift(size), scope))
        return _then(SHIFT, counted, UNROLL, reduce(_inside, summands, KEEP))
    shifted, polynomial, index, length = _from_one(subject, scope)
    parts, swaps = [lift(0)], [KEEP]
    for monomial, c in polynomial:
        fixed, body, nest = joined(monomial, index, length)
        swaps.append(_inside(KEEP, _canonical_nest(body, nest, {}, 0)))
        for i, upper in reversed(nest):
            body = Sum(body, i, _ONE, upper)
        parts.append(apply("mul", monomial_term(fixed, c), body))
    return _then(shifted, _rearranged(apply("add", *parts), reduce(_inside, swaps), scope))


def _canonical_nest(
    body: Term, nest: Nest, names: Mapping[Variable, Symbol], depth: int
) -> CoqCode:
    wanted = canonical_nest(body, nest, names, depth)[1]
    renamed = dict(names)
    renamed.update((index, _level(depth + k)) for k, (index, _) in enumerate(wanted))
    result = _canonical(body, renamed, depth + len(nest))
    for _, length in reversed(nest):
        result = _inside(result, _canonical(length, names, depth))
    present = list(nest)
    for place, each in enumerate(wanted):
        for outer in reversed(range(place, present.index(each))):
            result = _then(result, reduce(_inside, [KEEP] * outer, SWAP))
        present.remove(each)
        present.insert(place, each)
    return result


def _canonical(subject: Term, names: Mapping[Variable, Symbol], depth: int) -> CoqCode:
    match subject:
        case Element(_, args) | Apply(_, args):
            return _arguments(subject, [_canonical(arg, names, depth) for arg in args])
        case Sum():
            return _canonical_nest(*nest_of(subject), names, depth)
        case Product(body, index, _, upper):
            factor = _canonical(body, {**names, index: _level(depth)}, depth + 1)
            return _inside(factor, _canonical(upper, names, depth))
    return KEEP


def _level(depth: int) -> Symbol:
    return Symbol(f"{BOUND}{depth}", integer=True)


def _rearranged(shape: Term, swaps: CoqCode, scope: Scope) -> CoqCode:
    """The shape is spelled out only if something in it has to move."""
    return KEEP if swaps is KEEP else _then(call("into", term(shape, scope)), swaps)


def _to(subject: Term, shape: Term, scope: Scope) -> CoqCode:
    if subject == shape:
        return KEEP
    return _then(conversion(subject, scope), call("into", term(shape, scope)))


def _arguments(subject: Term, parts: list[CoqCode]) -> CoqCode:
    nested = isinstance(subject, Apply) and subject.function in ("add", "mul")
    return reduce(_inside, parts) if nested else _inside(*parts)


def _inside(*parts: CoqCode) -> CoqCode:
    return KEEP if all(part is KEEP for part in parts) else call("inside", list(parts))


def _then(*stages: CoqCode) -> CoqCode:
    needed = [stage for stage in stages if stage is not KEEP]
    return reduce(lambda first, second: call("then_", first, second), needed or [KEEP])
