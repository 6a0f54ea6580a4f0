"""The sign of a term from its shape, and `quick`, the prover for side conditions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

from theorems.expressions.walk import denominators
from theorems.kernel import rules
from theorems.kernel.normal import normal
from theorems.kernel.polynomial import Refusal, constant
from theorems.kernel.propositions import Either, ForAll, Proposition, equal, unequal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Apply, Product, Relation, Sum, Term, Use, lift
from theorems.proving.context import Context, remembered
from theorems.proving.derived import (
    applied,
    by_denial,
    discharged,
    law,
    multiplied,
    opened,
    restated,
    summed,
)
from theorems.proving.instances import in_range, instances
from theorems.proving.linear import (
    Fact,
    fact,
    follows,
    ground_facts,
    linear,
    monomials,
    product,
    tightened,
)

# The lemmas that bound each function, and the names that they give to its arguments.
BOUNDS: dict[str, tuple[Sequence[str], tuple[str, ...]]] = {
    "step": ("a", ("step-nonnegative", "step-at-most-one")),
    "delta": ("ab", ("delta-nonnegative", "delta-at-most-one")),
    "digit": (("k", "j", "base"), ("digit-nonnegative", "digit-below-base")),
    "abs": ("a", ("abs-above", "abs-above-negation")),
    "max": ("ab", ("max-above-first", "max-above-second")),
    "min": ("ab", ("min-below-first", "min-below-second")),
    "exp": ("a", ("exp-positive",)),
    "sqrt": ("a", ("sqrt-nonnegative", "sqrt-positive")),
    "factorial": ("k", ("factorial-positive",)),
}


@dataclass(frozen=True)
class KnownSign:
    way: int  # +1 or -1
    fact: Fact  # way * term > 0, or >= 0

    def __mul__(self, other: "KnownSign") -> "KnownSign":
        return KnownSign(self.way * other.way, product(self.fact, other.fact))


@remembered
def quick(context: Context, goal: Proposition) -> Theorem | None:
    """Linear arithmetic over the facts and the evident signs. It never rewrites or splits."""
    if isinstance(goal, Either):
        proof = quick(context, goal.first) or quick(context, goal.second)
        return proof and rules.either(goal, proof)
    if isinstance(goal, ForAll):
        index, inside = context.entering(goal)
        proof = quick(inside, goal.at(index))
        return proof and rules.generalise(goal, index, proof)
    proof = linear(context, goal) or follows(goal, facts_about(context, goal.gap))
    return proof or (_factors_nonzero(context, goal) if goal.sign == "!=" else None)


@remembered
def facts_about(context: Context, term: Term) -> list[Fact]:
    """The known facts, with the signs of the term's summands, as written and multiplied out."""
    pieces = [*summands(term), *(monomial.term for monomial in monomials(normal(term)))]
    signs = (sign(context, piece) for piece in dict.fromkeys(pieces))
    return [*_known(context, term), *(each.fact for each in signs if each)]


def summands(term: Term) -> Iterator[Term]:
    match term:
        case Use(value=value):
            yield from summands(value)
        case Apply("add", args):
            yield from (piece for arg in args for piece in summands(arg))
        case Apply("mul", (factor, other)) | Apply("div", (other, factor)) if not factor.free:
            yield from summands(other) if normal(factor).constant is not None else [term]
        case _ if normal(term).constant is None:
            yield term


def _known(context: Context, term: Term) -> list[Fact]:
    facts = [*ground_facts(context), *(tightened(fact(t)) for t in instances(context, term))]
    return facts + [bound for atom in normal(term).atoms for bound in bounds(context, atom)]


@remembered
def bounds(context: Context, atom: Term) -> list[Fact]:
    if not isinstance(atom, Apply):
        return []
    match atom:
        case Apply("whole", (Apply("pow", (base, k)),)) if base.is_integer and k.is_integer:
            size = law(context, "whole-power-positive", quick, m=base, k=k)
            return [fact(size)] if size else []
    if atom.function == "pow":
        names: Sequence[str] = "ak" if atom.args[1].is_integer else "ab"
        lemmas: tuple[str, ...] = ("power-positive", "power-nonnegative")
        lemmas = lemmas if names == "ak" else ("real-power-positive",)
    else:
        names, lemmas = BOUNDS.get(atom.function, ("", ()))
    values = dict(zip(names, atom.args, strict=False))
    usual = (law(context, name, quick, **values) for name in lemmas)
    return [fact(t) for t in (*usual, *context.tactics.bounds(context, atom)) if t]


@remembered
def sign(context: Context, term: Term) -> KnownSign | None:
    polynomial = normal(term)
    if (c := polynomial.constant) is not None:
        goal = lift(abs(c)) > 0 if c else lift(0) >= 0
        known = Fact(constant(abs(c)), goal.sign, lambda: rules.combine(goal, slack=abs(c)))
        return KnownSign(-1 if c < 0 else 1, known)
    shape = _sign_from_shape(context, term)
    if shape and shape.fact.strict:
        return shape
    parts = (sign(context, piece) for piece in summands(term) if piece != term)
    facts = [*_known(context, term), *(each.fact for each in (shape, *parts) if each)]
    for way in (1, -1):
        if weak := follows(way * term >= 0, facts):
            return KnownSign(way, fact(follows(way * term > 0, facts) or weak))
    return None


def _sign_from_shape(context: Context, term: Term) -> KnownSign | None:
    match term:
        case Apply("mul", args):
            signs = [each for arg in args if (each := sign(context, arg))]
            return reduce(KnownSign.__mul__, signs) if len(signs) == len(args) else None
        case Apply("div", (numerator, denominator)):
            above, below = sign(context, numerator), sign(context, denominator)
            if above and below and below.fact.strict:
                return above * _reciprocal(denominator, below)
        case Apply("pow", (base, exponent)):
            return _sign_of_power(context, base, exponent)
        case Apply("sqrt", (a,)) if positive := law(context, "sqrt-positive", quick, a=a):
            return KnownSign(1, fact(positive))
        case Sum():
            return _sign_of_sum(context, term)
        case Product() if term.lower == lift(1):
            index, inside, factor = opened(context, term)
            if (known := sign(inside, factor)) and known.way > 0:
                name = "product-of-positive" if known.fact.strict else "product-of-nonnegative"
                proof = multiplied(context, name, term, index, known.fact.compared_with_zero())
                return proof and KnownSign(1, fact(proof))
    return None


def _reciprocal(term: Term, known: KnownSign) -> KnownSign:
    # As written: 1/(a + b)**2 and the reciprocal of its expansion have different normal forms.
    positive = known.way * term
    premise = restated(positive > 0, known.fact.theorem)
    return KnownSign(known.way, fact(applied("reciprocal-positive", premise, a=positive)))


def _sign_of_power(context: Context, base: Term, exponent: Term) -> KnownSign | None:
    k = normal(exponent).constant
    if k is None or k.denominator != 1 or not 0 < abs(k) <= 64:
        return None
    if k < 0:
        return sign(context, 1 / base**-k)
    known = sign(context, base)
    if known and (known.fact.strict or k % 2):
        return reduce(KnownSign.__mul__, [known] * int(k))
    if k % 2:
        return None
    root = base ** (k // 2)
    square = fact(applied("square", a=root))
    if nonzero := quick(context, unequal(base, 0)):
        positive = law(context.given(nonzero), "square-positive", quick, a=root)
        return KnownSign(1, fact(positive) if positive else square)
    return KnownSign(1, square)


def _sign_of_sum(context: Context, s: Sum) -> KnownSign | None:
    index, inside, summand = opened(context, s)
    if (known := sign(inside, summand)) is None:
        return None
    whole = fact(summed(s, index, known.fact.compared_with_zero(weaken=True)))
    if known.fact.strict and (split := discharged(context, rules.split_sum(s, s.lower), in_range)):
        first = sign(context, s.body.replace({s.index: s.lower}))
        tail = Sum(s.body, s.index, s.lower + 1, s.upper)
        index, inside, summand = opened(context, tail)
        if first and (later := sign(inside, summand)):
            rest = fact(summed(tail, index, later.fact.compared_with_zero(weaken=True)))
            strict = follows(known.way * s > 0, [fact(split), first.fact, rest])
            whole = fact(strict) if strict else whole
    return KnownSign(known.way, whole)


def _factors_nonzero(context: Context, goal: Relation) -> Theorem | None:
    """A product or quotient is not zero because it has an inverse."""
    term = goal.left if goal.right == lift(0) else goal.gap
    factors = _factors(term) or _factors(normal(term).term)
    proofs = [proof for factor in factors if (proof := quick(context, unequal(factor, 0)))]
    if not factors or len(proofs) < len(factors):
        return None
    inverted = denominators(*factors, *(1 / factor for factor in factors))
    known = context.given(*proofs)
    nonzero = [t for q in inverted if (t := quick(known, unequal(q, 0)))]
    zero = rules.assume(goal.negation)
    try:
        absurd = rules.combine(equal(1, 0), [(1 / term, zero)], nonzero=nonzero)
    except Refusal:
        return None
    denial = follows(goal, [fact(absurd)])
    return denial and by_denial(goal, denial)


def _factors(term: Term) -> list[Term]:
    """The factors of a product, quotient or power; none for any other term."""
    match term:
        case Use(value=value):
            return _factors(value)
        case Apply("mul" | "div", args):
            return [factor for arg in args for factor in _factors(arg) or [arg]]
        case Apply("pow", (base, exponent)) if (
            k := normal(exponent).constant
        ) and k.denominator == 1:
            return _factors(base) or [base]
    return []
