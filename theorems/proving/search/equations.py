"""What follows from assumed equations, where rewriting by each in turn does not find it."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice, product

from theorems.expressions.walk import denominators
from theorems.kernel import rules
from theorems.kernel.normal import normal
from theorems.kernel.polynomial import Polynomial, monomial_term, order
from theorems.kernel.propositions import equal, unequal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Apply, Relation, Symbol, Term, apply
from theorems.proving.context import Context, is_equation
from theorems.proving.derived import by_denial, law, relation
from theorems.proving.instances import instances
from theorems.proving.linear import Fact, fact, follows, ground_facts
from theorems.proving.prover import about
from theorems.proving.search.factors import Factorisation, factorised, identity
from theorems.proving.search.inequalities import from_simplified, simplified_gap
from theorems.proving.signs import quick
from theorems.proving.simplify import simplified

MAX_MULTIPLES = 60
MAX_REARRANGED = 24  # monomials in an equation and the goal together


def _equations(context: Context, goal: Relation) -> list[Fact]:
    facts = [*ground_facts(context), *map(fact, instances(context, goal.gap))]
    return [known for known in facts if known.sign == "=" and known.gap]


def by_multiples(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """Add up multiples of several equations, as in solving a*x + b*y = e, c*x + d*y = f."""
    if goal.sign != "=" or len(equations := _equations(context, goal)) < 2:
        return None
    rest = simplified_gap(context, goal)
    multiples = (_times(known, m) for known in equations for m in _quotients(normal(rest), known))
    proof = follows(about(goal, rest), [*islice(multiples, MAX_MULTIPLES)])
    return from_simplified(context, goal, proof)


def by_rearranging(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """The goal is an equation times a quotient, as in solving p/(1 - p) = u for p."""
    if goal.sign != "=" or not denominators(goal.gap):
        return None
    for known in (each for stated in context.facts for each in _with_exponential(context, stated)):
        gap = relation(known).gap
        if gap.free != goal.free or len(normal(gap)) + len(normal(goal.gap)) > MAX_REARRANGED:
            continue
        # By the laws alone: rewriting by the equation itself is what went nowhere.
        same = simplified(Context(context.library, tactics=context.tactics), goal.gap)
        ours, theirs = factorised(relation(same).right), factorised(gap)
        powers = Counter(dict(ours.powers))
        if not any(k > 0 < powers[base] for base, k in theirs.powers):
            continue
        powers.subtract(dict(theirs.powers))
        left = tuple((base, k) for base, k in powers.items() if k)
        weight = Factorisation(ours.scale / theirs.scale, left).term
        scaled = rules.combine(equal(weight * gap, 0), [(weight, known)])
        if proof := identity(context, goal.left, goal.right, same, scaled):
            return proof
    return None


def _with_exponential(context: Context, theorem: Theorem) -> Iterator[Theorem]:
    """The equation, and a = exp(b) if it says that log(a) = b."""
    if not is_equation(theorem.conclusion):
        return
    yield theorem
    stated, hole = relation(theorem), Symbol("?hole")
    for way, side, other in ((1, stated.left, stated.right), (-1, stated.right, stated.left)):
        match side:
            case Apply("log", (a,)) if undone := law(context, "exp-log", quick, a=a):
                raised = rules.congruence(apply("exp", hole), {hole: theorem})
                yield rules.combine(equal(a, apply("exp", other)), [(way, raised), (-1, undone)])


def _quotients(wanted: Polynomial, known: Fact) -> list[Term]:
    """Each monomial that takes one of the equation's to one that is wanted."""
    tops, bottoms = ([Counter(dict(m)) for m, _ in each] for each in (wanted, known.gap))
    found = (top - bottom for top, bottom in product(tops, bottoms) if bottom <= top)
    return sorted({monomial_term(frozenset(each.items())) for each in found}, key=order)


def _times(known: Fact, factor: Term) -> Fact:
    gap = known.gap * normal(factor)
    return Fact(gap, "=", lambda: rules.combine(equal(gap.term, 0), [(factor, known.theorem)]))


def by_nonzero_product(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """a != 0, because an equation says that a*b is something that is not zero."""
    if goal.sign != "!=" or len(gap := normal(goal.gap)) != 1:
        return None
    ((monomial, c),) = gap
    factor = Counter(dict(monomial))
    for known in _equations(context, goal):
        parts = ((Counter(dict(m)), d) for m, d in known.gap)
        weight = Polynomial(
            (frozenset((m - factor).items()), d / c) for m, d in parts if factor <= m
        )
        rest = (known.gap - weight * gap).term
        if weight and (denial := quick(context, unequal(rest, 0))):
            supposed = (-weight.term, rules.assume(goal.negation))
            zero = rules.combine(equal(rest, 0), [(1, known.theorem), supposed])
            return by_denial(goal, rules.contradiction(goal, zero, denial))
    return None
