"""Linear arithmetic, with each monomial as an unknown."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from theorems.kernel import rules
from theorems.kernel.normal import cleared, normal
from theorems.kernel.polynomial import (
    UNIT,
    Monomial,
    Polynomial,
    constant,
    monomial_term,
    order,
    single,
    total,
)
from theorems.kernel.propositions import equal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Relation, Symbol, Term, lift
from theorems.proving.context import Context, remembered
from theorems.proving.derived import applied, by_denial, relation, restated
from theorems.proving.effort import spend
from theorems.proving.simplex import mixture

_ABSURD = lift(0) > 0
_STRICTNESS = "strictness"


@dataclass(frozen=True, eq=False)
class Fact:
    """`gap sign 0`. Most facts are never used, so the kernel is asked only for those that are."""

    gap: Polynomial
    sign: str  # =, !=, >= or >
    derive: Callable[[], Theorem]  # any relation with this gap

    @cached_property
    def theorem(self) -> Theorem:
        return self.derive()

    @cached_property
    def varying(self) -> dict[Monomial, Fraction]:
        return _varying(self.gap)

    @property
    def strict(self) -> bool:
        return self.sign == ">"

    def compared_with_zero(self, *, weaken: bool = False) -> Theorem:
        return restated(
            Relation(self.gap.term, ">=" if weaken else self.sign, lift(0)), self.theorem
        )


_ZERO = Fact(constant(0), "=", lambda: restated(equal(0, 0)))
_ONE = Fact(constant(1), ">", lambda: rules.combine(lift(1) > 0, slack=1))


def fact(theorem: Theorem) -> Fact:
    stated = relation(theorem)
    return Fact(normal(stated.gap), stated.sign.replace("<", ">"), lambda: theorem)


def product(first: Fact, second: Fact) -> Fact:
    """Of two inequalities."""
    strict = first.strict and second.strict

    def derive() -> Theorem:
        premises = (each.compared_with_zero(weaken=not strict) for each in (first, second))
        name = "product-positive" if strict else "product-nonnegative"
        return applied(name, *premises, a=first.gap.term, b=second.gap.term)

    return Fact(first.gap * second.gap, ">" if strict else ">=", derive)


def tightened(known: Fact) -> Fact:
    """An inequality between integers, rounded: 2k > 1 becomes k >= 1."""
    varying = Polynomial(part for part in known.gap if part[0])
    if ">" not in known.sign or not varying or not all(a.is_integer for a in varying.atoms):
        return known
    scale = Fraction(
        math.lcm(*(c.denominator for _, c in varying)), math.gcd(*(c.numerator for _, c in varying))
    )
    limit = -known.gap[UNIT] * scale
    if limit.denominator == 1 and not known.strict:
        return known
    whole, below = varying.scaled(scale), math.floor(limit)

    def derive() -> Theorem:
        above = rules.combine(whole.term > below, [(scale, known.theorem)], slack=limit - below)
        return applied("integers-are-discrete", above, k=whole.term, m=below)

    return Fact(whole - constant(below + 1), ">=", derive)


@remembered
def ground_facts(context: Context) -> tuple[Fact, ...]:
    inherited = ground_facts(context.parent) if context.parent else ()
    own = (tightened(fact(t)) for t in context.added if isinstance(t.conclusion, Relation))
    return (*inherited, *own)


def follows(
    goal: Relation, facts: Sequence[Fact], nonzero: Sequence[Theorem] = ()
) -> Theorem | None:
    """Prove the goal by showing that its denial contradicts a linear mix of the facts."""
    if proof := _from_one(goal, facts):
        return proof
    if goal.sign == "=":
        above = follows(goal.left >= goal.right, facts, nonzero)
        below = above and follows(goal.left <= goal.right, facts, nonzero)
        if above is None or below is None:
            return None
        return applied("antisymmetry", above, below, a=goal.left, b=goal.right)
    facts = [*facts, _denial(goal)]
    absurd = _inconsistency(facts, nonzero)
    if absurd:
        return by_denial(goal, rules.contradiction(goal, absurd, restated(_ABSURD.negation)))
    usable = [each for each in facts if each.sign != "!="]
    for different in (each for each in facts if each.sign == "!="):
        if same := follows(equal(different.gap.term, 0), usable, nonzero):
            denial = restated(relation(different.theorem).negation, same)
            return by_denial(goal, rules.contradiction(goal, different.theorem, denial))
    return None


def _from_one(goal: Relation, facts: Sequence[Fact]) -> Theorem | None:
    """Most goals are one fact with room to spare, which takes no search and a single rule."""
    if goal.sign == "!=":
        return None
    gap = normal(goal.gap)
    wanted = _varying(gap)
    for known in (_ZERO, *facts):
        if known.sign == "!=" or known.varying != wanted:
            continue
        slack = gap[UNIT] - known.gap[UNIT]
        if goal.sign == "=":
            enough = known.sign == "=" and slack == 0
        else:
            enough = slack > 0 or (slack == 0 and (known.strict or not goal.strict))
        if enough:
            return rules.combine(goal, [] if known is _ZERO else [(1, known.theorem)], slack=slack)
    return None


def _varying(gap: Polynomial) -> dict[Monomial, Fraction]:
    return {monomial: c for monomial, c in gap if monomial}


@lru_cache(maxsize=4096)
def _denial(goal: Relation) -> Fact:
    return tightened(fact(rules.assume(goal.negation)))


def _inconsistency(facts: Sequence[Fact], nonzero: Sequence[Theorem]) -> Theorem | None:
    """0 > 0, as a mix of the facts and of 1 > 0 in which something strict takes part."""
    usable = [_ONE, *(each for each in facts if each.sign != "!=")]
    spend(1 + sum(len(each.gap) for each in usable) // 50)
    gaps = over_one_denominator([f.gap for f in usable], [relation(t).left for t in nonzero])
    signed = [
        (k, way) for k, each in enumerate(usable) for way in (1, -1) if way > 0 or each.sign == "="
    ]
    columns: list[dict[Hashable, Fraction]] = []
    for k, way in signed:
        columns.append({monomial: c if way > 0 else -c for monomial, c in gaps[k]})
        if usable[k].strict:
            columns[-1][_STRICTNESS] = Fraction(1)
    if (weights := mixture(columns, _STRICTNESS)) is None:
        return None
    parts = [(signed[j][1] * w, usable[signed[j][0]].theorem) for j, w in weights.items()]
    return rules.combine(_ABSURD, parts, nonzero=nonzero)


def over_one_denominator(gaps: list[Polynomial], nonzero: Sequence[Term]) -> list[Polynomial]:
    if not nonzero:
        return gaps
    tags = [(Symbol(f"?fact {k}"), 1) for k in range(len(gaps))]
    tagged = total(gap * single([tag]) for gap, tag in zip(gaps, tags, strict=True))
    common = cleared(tagged, nonzero)
    return [Polynomial((m - {tag}, c) for m, c in common if tag in m) for tag in tags]


@remembered
def linear(context: Context, goal: Relation) -> Theorem | None:
    """From the unquantified facts alone: enough for the range of an index."""
    return follows(goal, ground_facts(context))


def monomials(polynomial: Polynomial) -> list[Polynomial]:
    """Each non-constant monomial by itself, in a fixed order."""
    found = sorted((m for m, _ in polynomial if m), key=lambda m: order(monomial_term(m)))
    return [single(monomial) for monomial in found]
