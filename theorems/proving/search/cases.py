"""Strategies that split the integers: induction, and cases that settle a side condition."""

from collections.abc import Iterator

from theorems.expressions.walk import closed_subterms, closed_sums, denominators, subterms
from theorems.kernel import rules
from theorems.kernel.normal import normal
from theorems.kernel.polynomial import UNIT
from theorems.kernel.propositions import ForAll, equal, unequal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Apply, Element, Product, Relation, Sum, Symbol, Term, Use, lift
from theorems.proving.context import Context, is_equation
from theorems.proving.derived import discharged, opened, relation, restated, through
from theorems.proving.instances import in_range, instances
from theorems.proving.linear import ground_facts, linear
from theorems.proving.prover import about, prove
from theorems.proving.ranges import shortest_lengths
from theorems.proving.search.factors import factorised
from theorems.proving.search.inequalities import from_simplified, is_inequality, simplified_gap
from theorems.proving.signs import quick
from theorems.proving.simplify import delta_point, simplified

MAX_VALUES = 16  # an integer with no more possible values is taken one value at a time
_COUNTER = "counter "  # no name in a file has a space


def by_induction(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """On a new k from the least n up to n, so that hypotheses about n stay as they are."""
    for n in _induction_variables(context, goal):
        k = context.fresh(_COUNTER, goal)
        everywhere = goal.replace({n: k})
        in_limits = Relation(
            _replaced_outside_sums(goal.left, n, k),
            goal.sign,
            _replaced_outside_sums(goal.right, n, k),
        )
        for start in _lower_bounds(context, n)[:2]:
            for body in dict.fromkeys((everywhere, in_limits)):
                if proof := _induction(context, ForAll(body, k, start, n), depth - 1):
                    last = rules.specialise(proof, n)
                    return discharged(context, last, in_range, keep=proof.hypotheses)
    return None


def by_induction_on_series(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """Induction, if no sum or product has an array in it. Then it is worth trying early."""
    parts = closed_subterms(simplified_gap(context, goal))
    sums = [part for part in parts if isinstance(part, Sum | Product)]
    explicit = sums and all(isinstance(v, Symbol) for s in sums for v in s.free)
    return by_induction(context, goal, depth) if explicit else None


def _induction(context: Context, goal: ForAll, depth: int) -> Theorem | None:
    assert goal.lower is not None
    k = context.fresh(_COUNTER, goal)
    base = prove(context.assuming(*goal.in_range(goal.lower)[1:]), goal.at(goal.lower), depth)
    if base is None:
        return None
    before, after = goal.at(k), goal.at(k + 1)
    assert isinstance(before, Relation) and isinstance(after, Relation)
    inside = context.assuming(k >= goal.lower, *goal.in_range(k + 1)[1:])
    rests = [simplified_gap(inside, each) for each in (before, after)]
    cut = inside.cut_at(shortest_lengths(rests))
    if any(isinstance(part, Sum) and bound for part, bound in subterms(after)):
        # Simplifying may swap nested sums, so do that before their last terms are split off.
        known = about(before, rests[0])
        step = from_simplified(
            inside, after, prove(cut.assuming(known), about(after, rests[1]), depth)
        )
        same = rules.combine(equal(rests[0], before.gap), [(-1, simplified(inside, before.gap))])
        step = step and rules.cut(step, [through(known, same, rules.assume(before))])
    else:
        step = _by_increment(cut, before, after, depth) or prove(cut.assuming(before), after, depth)
    return step and rules.induction(goal, k, base, step)


def _by_increment(
    context: Context, before: Relation, after: Relation, depth: int
) -> Theorem | None:
    """The induction step from gap(k + 1) >= gap(k), if the sums cancel in that inequality."""
    grows = after.gap >= before.gap
    if (
        not is_inequality(before)
        or not closed_sums(before)
        or closed_sums(simplified_gap(context, grows))
    ):
        return None
    proof = prove(context, grows, depth)
    return proof and restated(after, proof, rules.assume(before))


def _induction_variables(context: Context, goal: Relation) -> list[Symbol]:
    """The integers that say how often something is repeated."""
    quantified = any(isinstance(each.conclusion, ForAll) for each in context.facts)
    places: list[Term] = []
    for part, _ in subterms(simplified_gap(context, goal)):
        match part:
            case Sum(upper=length) | Product(upper=length):
                places.insert(0, length)
            case Apply("pow" | "factorial" | "binomial", args):
                places += args[-1:] if part.function == "pow" else args
            case Element(_, indices) if quantified:
                places += indices
    found = (v for place in places for v in sorted(place.free & goal.free, key=lambda v: v.name))
    counters = sum(v.name.startswith(_COUNTER) for v in context.free)
    return [
        v
        for v in dict.fromkeys(found)
        if isinstance(v, Symbol) and v.integer and not v.name.startswith(_COUNTER) and counters < 2
    ]


def _replaced_outside_sums(term: Term, old: Symbol, new: Term) -> Term:
    """The term with the symbol replaced everywhere but in summands."""
    match term:
        case Sum(body, index, lower, upper):
            return Sum(body, index, lower.replace({old: new}), upper.replace({old: new}))
        case Apply(function, args):
            return Apply(function, tuple(_replaced_outside_sums(arg, old, new) for arg in args))
        case Use(value=value):
            return _replaced_outside_sums(value, old, new)
    return term.replace({old: new})


def _lower_bounds(context: Context, n: Symbol) -> list[Term]:
    """The greatest constant bound, then those that the facts state in other integers."""
    gaps = (f.gap for f in ground_facts(context) if f.sign == ">=")
    stated = [normal(n - gap.term).term for gap in gaps]
    stated = [each for each in stated if n not in each.free and each.is_integer]
    numbers = {normal(each)[UNIT] for each in stated if not each.free} | {0, 1, 2}
    valid = (lift(c) for c in sorted(numbers, reverse=True) if linear(context, n >= c))
    return [*[*valid][:1], *(each for each in stated if each.free)]


def by_values(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """An integer with few possible values, one at a time."""
    for n in _integers(simplified_gap(context, goal)):
        for start in _lower_bounds(context, n)[:1]:
            if not start.free and linear(context, n < start + MAX_VALUES):
                return _by_values_from(context, goal, n, int(normal(start)[UNIT]), depth - 1)
    return None


def _by_values_from(
    context: Context, goal: Relation, n: Symbol, value: int, depth: int
) -> Theorem | None:
    test = n <= value
    low = context.assuming(test)
    fixed = linear(low, equal(n, value))
    here = fixed and prove(low.given(fixed), goal, depth)
    if here is None:
        return None
    if last := linear(context, test):
        return rules.cut(here, [last])
    later = _by_values_from(context.assuming(test.negation), goal, n, value + 1, depth)
    return later and rules.cases(test, here, later)


def _integers(term: Term) -> list[Symbol]:
    symbols = (v for v in term.free if isinstance(v, Symbol) and v.integer)
    return sorted(symbols, key=lambda v: v.name)


def by_roots(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """From y**2 = 1: either y = 1 or y = -1."""
    rest = simplified_gap(context, goal)
    parts = set(closed_subterms(rest))
    for known in (*context.facts, *instances(context, rest)):
        if not is_equation(known.conclusion) or denominators(relation(known).gap):
            continue
        product = factorised(relation(known).gap)
        if [k for _, k in product.powers] != [1, 1]:
            continue
        (first, _), (second, _) = product.powers
        test = equal(first, 0)
        settled = quick(context, test) or quick(context, equal(second, 0))
        if parts.isdisjoint(normal(first).atoms) or settled:
            continue
        inside = context.assuming(test.negation)
        divisors = [t for q in denominators(1 / first) if (t := quick(inside, unequal(q, 0)))]
        weight = 1 / (product.scale * first)
        other = rules.combine(equal(second, 0), [(weight, known)], nonzero=divisors)
        if_so = prove(context.assuming(test), goal, depth)
        if_not = if_so and prove(context.given(other), goal, depth)
        return if_so and if_not and rules.cases(test, if_so, if_not)
    return None


def by_side_conditions(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """Split on what keeps a rewrite from applying: an empty range, a zero base and so on."""
    for test in _side_conditions(context, simplified_gap(context, goal)):
        if not (quick(context, test) or quick(context, test.negation)):
            if_so, if_not = (_in_case(context, each) for each in (test, test.negation))
            first = prove(if_not, goal, depth - 1)
            second = first and prove(if_so, goal, depth - 1)
            return first and second and rules.cases(test, second, first)
    return None


def _in_case(context: Context, case: Relation) -> Context:
    """The context in this case, with the equation that it implies if it leaves just one value."""
    inside = context.assuming(case)
    if case.sign in ("<", "<="):
        value = case.right - 1 if case.strict and case.gap.is_integer else case.right
        if fixed := quick(inside, equal(case.left, value)):
            return inside.given(fixed)
    return inside


def _side_conditions(context: Context, term: Term) -> Iterator[Relation]:
    for s in closed_sums(term):
        yield s.upper >= 0
        index, _, summand = opened(context, s)
        for atom in normal(summand).atoms:
            if (point := delta_point(atom, index)) is not None:
                yield from (point >= 1, point <= s.upper)
    for part in closed_subterms(term):
        match part:
            case Apply("binomial", (top, k)) if top.is_integer and quick(context, top >= 0):
                yield from (k >= 0, top >= k)
            case Apply("pow", (base, e)) if not e.is_integer:
                yield base > 0
    for part, bound in subterms(term):
        match part:
            case Apply("pow", (base, e)) if e.free and bound.isdisjoint(base.free):
                yield equal(base, 0)
    for first in shortest_lengths([term]):
        yield first >= 0
    # A denominator taken out of a sum may be zero where that sum is empty.
    yield from (equal(q, 0) for q in denominators(term) if q.is_integer)


def by_first_value(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """The least value of an integer apart from the others: it is often the odd one out."""
    for n in _integers(simplified_gap(context, goal))[:2]:
        for start in _lower_bounds(context, n)[:1]:
            first = prove(_in_case(context, n <= start), goal, depth - 1)
            later = first and prove(context.assuming(n > start), goal, depth - 1)
            if first and later:
                return rules.cases(n <= start, first, later)
    return None
