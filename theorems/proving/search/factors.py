"""A term as a product of powers of polynomials. sympy suggests the factors; the kernel checks."""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from theorems.expressions.walk import denominators
from theorems.kernel import rules
from theorems.kernel.normal import factored, normal
from theorems.kernel.polynomial import Monomial, Polynomial, Refusal, constant, order, single
from theorems.kernel.propositions import ForAll, Proposition, equal, unequal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Apply, Relation, Term, lift
from theorems.proving.context import Context, remembered
from theorems.proving.derived import by_denial, relation, restated, through
from theorems.proving.linear import ground_facts, over_one_denominator
from theorems.proving.prover import about
from theorems.proving.signs import quick, sign
from theorems.proving.simplify import simplified

# A polynomial past any of these is left whole.
MAX_MONOMIALS, MAX_ATOMS, MAX_DEGREE = 150, 12, 24


@dataclass(frozen=True)
class Factorisation:
    scale: Fraction
    powers: tuple[tuple[Term, int], ...]  # an exponent may be negative

    @property
    def term(self) -> Term:
        factors = [base if k == 1 else base**k for base, k in self.powers]
        if self.scale != 1 or not factors:
            factors.insert(0, lift(self.scale))
        return factors[0] if len(factors) == 1 else Apply("mul", tuple(factors))


def degree(monomial: Monomial) -> int:
    return sum(k for _, k in monomial)


def by_power(polynomial: Polynomial, atom: Term) -> dict[int, Polynomial]:
    """The coefficient of each power of the atom."""
    parts = [(dict(m).get(atom, 0), m, c) for m, c in polynomial]
    return {
        power: Polynomial((m - {(atom, k)}, c) for k, m, c in parts if k == power)
        for power in sorted({k for k, _, _ in parts})
    }


@lru_cache(maxsize=4096)
def factorised(term: Term) -> Factorisation:
    """Equal to the term wherever its denominators are not zero. Common factors are cancelled."""
    above, below = over_one_denominator([normal(term), constant(1)], denominators(term))
    if not above or not below:
        return Factorisation(Fraction(0), ())
    (top, powers), (bottom, inverses) = _factors(above), _factors(below)
    powers.subtract(inverses)
    kept = sorted(((f.term, k) for f, k in powers.items() if k), key=lambda p: order(p[0]))
    return Factorisation(top / bottom, tuple(kept))


def _factors(polynomial: Polynomial) -> tuple[Fraction, Counter[Polynomial]]:
    leading, common, rest = factored(polynomial)
    found = Counter({single([(atom, 1)]): k for atom, k in common.items()})
    scale, polynomial = _primitive(rest.scaled(leading))
    if polynomial.constant is None:
        for factor, k in _irreducible(polynomial):
            found[_primitive(factor)[1]] += k
    return scale, found


def _primitive(polynomial: Polynomial) -> tuple[Fraction, Polynomial]:
    """The content, and the primitive part with a positive leading coefficient.

    By Gauss's lemma, a product of such parts is one too.
    """
    atoms = polynomial.atoms[::-1]
    _, first = max(polynomial, key=lambda part: [dict(part[0]).get(a, 0) for a in atoms])
    scale = Fraction(
        math.gcd(*(c.numerator for _, c in polynomial)) * (1 if first > 0 else -1),
        math.lcm(*(c.denominator for _, c in polynomial)),
    )
    return scale, polynomial.scaled(1 / scale)


def _irreducible(polynomial: Polynomial) -> list[tuple[Polynomial, int]]:
    atoms = polynomial.atoms
    highest = max(degree(m) for m, _ in polynomial)
    too_large = len(polynomial) > MAX_MONOMIALS or len(atoms) > MAX_ATOMS or highest > MAX_DEGREE
    splits = (by_power(polynomial, atom) for atom in atoms)
    if too_large or any(max(s) == 1 and min(map(len, s.values())) == 1 for s in splits):
        return [(polynomial, 1)]  # the second case is evidently irreducible, which spares an import
    from sympy import ZZ, ring

    polynomials, *_ = ring([f"x{k}" for k in range(len(atoms))], ZZ)
    dense = {tuple(dict(m).get(a, 0) for a in atoms): int(c) for m, c in polynomial}
    return [
        (
            Polynomial(
                (frozenset(p for p in zip(atoms, powers, strict=True) if p[1]), Fraction(int(c)))
                for powers, c in factor.items()
            ),
            k,
        )
        for factor, k in polynomials.from_dict(dense).factor_list()[1]
    ]


@remembered
def oriented(context: Context, term: Term) -> Factorisation:
    """The factors, each turned so as to be non-negative where its sign is evident."""
    product = factorised(term)
    scale, powers = product.scale, []
    for base, k in product.powers:
        if (known := sign(context, base)) and known.way < 0:
            scale, base = -scale if k % 2 else scale, normal(-base).term
        powers.append((base, k))
    return Factorisation(scale, tuple(powers))


@remembered
def nonzero(context: Context, q: Term) -> Theorem | None:
    """q != 0, because that is evident or because its factors divide a term known to be nonzero."""
    goal = unequal(q, 0)
    if proof := quick(context, goal):
        return proof
    product = factorised(q)
    if not product.powers:
        return None
    if denominators(q) or len(product.powers) > 1 or product.powers[0][1] != 1:
        proofs = [nonzero(context, base) for base, _ in product.powers]
        inverse = Factorisation(1 / product.scale, tuple((b, -k) for b, k in product.powers)).term
        one = equal(1, 0)
        absurd = None if None in proofs else _if_zero(context, q, one, inverse)
        return absurd and _denied(goal, absurd, quick(context, one.negation))
    for known in ground_facts(context):
        if known.sign in ("!=", ">"):
            multiple = factorised(known.gap.term)
            base = product.powers[0][0]
            if dict(multiple.powers).get(base, 0) > 0:
                rest = tuple((b, k - (b == base)) for b, k in multiple.powers)
                weight = Factorisation(multiple.scale / product.scale, rest).term
                vanishes = equal(known.gap.term, 0)
                if absurd := _if_zero(context, q, vanishes, weight, quickly=True):
                    return _denied(goal, absurd, quick(context, vanishes.negation))
    return None


def _if_zero(
    context: Context, q: Term, goal: Relation, weight: Term, *, quickly: bool = False
) -> Theorem | None:
    """The goal, whose gap is weight * q, from the hypothesis q = 0."""
    inverted = denominators(goal.gap, weight, q)
    proofs = [quick(context, unequal(d, 0)) if quickly else nonzero(context, d) for d in inverted]
    if None in proofs:
        return None
    zero = rules.assume(equal(q, 0))
    return rules.combine(goal, [(weight, zero)], nonzero=[*filter(None, proofs)])


def _denied(goal: Relation, absurd: Theorem, denial: Theorem | None) -> Theorem | None:
    return denial and by_denial(goal, rules.contradiction(goal, absurd, denial))


@remembered
def evident(context: Context, goal: Proposition) -> Theorem | None:
    """What `quick` can show of the goal, or of its gap once that is simplified and factored."""
    if proof := quick(context, goal):
        return proof
    if isinstance(goal, ForAll):
        index, inside = context.entering(goal)
        proof = evident(inside, goal.at(index))
        return proof and rules.generalise(goal, index, proof)
    if not isinstance(goal, Relation):
        return None
    equation = simplified(context, goal.gap)
    product = oriented(context, relation(equation).right).term
    proof = quick(context, about(goal, product))
    same = proof and identity(context, goal.gap, product, equation)
    return proof and same and through(goal, same, proof)


def identity(context: Context, left: Term, right: Term, *equations: Theorem) -> Theorem | None:
    """left = right, for rational functions that differ by the equations' gaps."""
    goal = equal(left, right)
    rest = goal.gap - sum((relation(each).gap for each in equations), lift(0))
    if not normal(rest):
        return restated(goal, *equations)
    proofs = [nonzero(context, q) for q in denominators(rest)]
    try:
        return rules.combine(goal, [(1, e) for e in equations], nonzero=[*filter(None, proofs)])
    except Refusal:
        return None
