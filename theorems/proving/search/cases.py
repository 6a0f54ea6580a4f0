"""Strategies that split the integers: induction, and cases that settle a side condition."""

from collections.abc import Iterator

from theorems.kernel import rules
from theorems.kernel.normal import normal
from theorems.kernel.polynomial import UNIT
from theorems.kernel.propositions import ForAll, Relation, equal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Apply, Element, Sum, Symbol, Term, Use, lift
from theorems.proving.context import Context
from theorems.proving.derived import discharged, opened
from theorems.proving.instances import in_range
from theorems.proving.linear import ground_facts, linear
from theorems.proving.prover import prove
from theorems.proving.ranges import shortest_lengths
from theorems.proving.search.inequalities import rest_of
from theorems.proving.signs import quick
from theorems.proving.simplify import delta_point
from theorems.proving.walk import closed_subterms, subterms

MAX_VALUES = 16  # an integer with no more possible values is taken one value at a time
_COUNTER = "counter "  # no name in a file has a space


def by_induction(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """Up to n itself, so that what is assumed about n need not be generalised."""
    for n in _counts(context, goal):
        k = context.fresh(_COUNTER, goal)
        everywhere = goal.replace({n: k})
        in_limits = Relation(_outside(goal.left, n, k), goal.sign, _outside(goal.right, n, k))
        for start in _lower_bounds(context, n)[:2]:
            for body in dict.fromkeys((everywhere, in_limits)):
                if proof := _induction(context, ForAll(body, k, start, n), depth - 1):
                    last = rules.specialise(proof, n)
                    return discharged(context, last, in_range, keep=proof.hypotheses)
    return None


def _induction(context: Context, goal: ForAll, depth: int) -> Theorem | None:
    assert goal.lower is not None
    k = context.fresh(_COUNTER, goal)
    base = prove(context.assuming(*goal.in_range(goal.lower)[1:]), goal.at(goal.lower), depth)
    if base is None:
        return None
    before, after = goal.at(k), goal.at(k + 1)
    assert isinstance(before, Relation) and isinstance(after, Relation)
    inside = context.assuming(k >= goal.lower, *goal.in_range(k + 1)[1:])
    cuts = shortest_lengths([rest_of(inside, before), rest_of(inside, after)])
    step = prove(inside.cut_at(cuts).assuming(before), after, depth)
    return step and rules.induction(goal, k, base, step)


def _counts(context: Context, goal: Relation) -> list[Symbol]:
    """The integers that say how often something is repeated."""
    quantified = any(isinstance(each.conclusion, ForAll) for each in context.facts)
    places: list[Term] = []
    for part, _ in subterms(rest_of(context, goal)):
        match part:
            case Sum(upper=length):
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


def _outside(term: Term, old: Symbol, new: Term) -> Term:
    """The term with the symbol replaced everywhere but in summands."""
    match term:
        case Sum(body, index, lower, upper):
            return Sum(body, index, lower.replace({old: new}), upper.replace({old: new}))
        case Apply(function, args):
            return Apply(function, tuple(_outside(arg, old, new) for arg in args))
        case Use(value=value):
            return _outside(value, old, new)
    return term.replace({old: new})


def _lower_bounds(context: Context, n: Symbol) -> list[Term]:
    """The greatest constant one, then those that the facts state in other integers."""
    gaps = (f.gap for f in ground_facts(context) if f.sign == ">=")
    stated = [normal(n - gap.term).term for gap in gaps]
    stated = [each for each in stated if n not in each.free and each.is_integer]
    numbers = {normal(each)[UNIT] for each in stated if not each.free} | {0, 1, 2}
    valid = (lift(c) for c in sorted(numbers, reverse=True) if linear(context, n >= c))
    return [*[*valid][:1], *(each for each in stated if each.free)]


def by_values(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """An integer with few possible values, one at a time."""
    for n in _integers(rest_of(context, goal)):
        for start in _lower_bounds(context, n)[:1]:
            if not start.free and linear(context, n < start + MAX_VALUES):
                return _from(context, goal, n, int(normal(start)[UNIT]), depth - 1)
    return None


def _from(context: Context, goal: Relation, n: Symbol, value: int, depth: int) -> Theorem | None:
    test = n <= value
    low = context.assuming(test)
    fixed = linear(low, equal(n, value))
    here = fixed and prove(low.given(fixed), goal, depth)
    if here is None:
        return None
    if last := linear(context, test):
        return rules.cut(here, [last])
    later = _from(context.assuming(test.negation), goal, n, value + 1, depth)
    return later and rules.cases(test, here, later)


def _integers(term: Term) -> list[Symbol]:
    symbols = (v for v in term.free if isinstance(v, Symbol) and v.integer)
    return sorted(symbols, key=lambda v: v.name)


def by_side_conditions(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """Split on what keeps a rewrite from applying: an empty range, a zero base and so on."""
    for test in _blockers(context, rest_of(context, goal)):
        if not (quick(context, test) or quick(context, test.negation)):
            if_so, if_not = (_settled(context, each) for each in (test, test.negation))
            first = prove(if_not, goal, depth - 1)
            second = first and prove(if_so, goal, depth - 1)
            return first and second and rules.cases(test, second, first)
    return None


def _settled(context: Context, case: Relation) -> Context:
    """The context in this case, with the equation that it implies if it leaves just one value."""
    inside = context.assuming(case)
    if case.sign in ("<", "<="):
        value = case.right - 1 if case.strict and case.gap.is_integer else case.right
        if fixed := quick(inside, equal(case.left, value)):
            return inside.given(fixed)
    return inside


def _blockers(context: Context, term: Term) -> Iterator[Relation]:
    parts = closed_subterms(term)
    for s in (part for part in parts if isinstance(part, Sum)):
        yield s.upper >= 0
        index, _, summand = opened(context, s)
        for atom in normal(summand).atoms:
            if (point := delta_point(atom, index)) is not None:
                yield from (point >= 1, point <= s.upper)
    for part in parts:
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


def by_first_value(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """The least value of an integer apart from the others: it is often the odd one out."""
    for n in _integers(rest_of(context, goal))[:2]:
        for start in _lower_bounds(context, n)[:1]:
            first = prove(_settled(context, n <= start), goal, depth - 1)
            later = first and prove(context.assuming(n > start), goal, depth - 1)
            if first and later:
                return rules.cases(n <= start, first, later)
    return None
