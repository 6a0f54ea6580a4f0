"""Strategies for sums, beyond taking them term by term."""

from collections.abc import Iterator, Mapping
from itertools import combinations, permutations

from theorems.expressions.walk import arguments_of, closed_sums
from theorems.kernel import rules
from theorems.kernel.normal import nest_of, normal
from theorems.kernel.polynomial import Polynomial, monomial_term
from theorems.kernel.propositions import equal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import (
    SIGNATURES,
    Apply,
    Element,
    Number,
    Relation,
    Replacements,
    Sum,
    Symbol,
    Term,
    Use,
    lift,
)
from theorems.proving.context import Context
from theorems.proving.derived import law, opened, restated, summed
from theorems.proving.instances import instances
from theorems.proving.linear import Fact, fact, product
from theorems.proving.prover import about, distinct, gathered_sums, prove
from theorems.proving.search.bounds import from_one, laws_about
from theorems.proving.search.inequalities import (
    from_simplified,
    is_inequality,
    one_level_down,
    simplified_gap,
    with_laws,
)
from theorems.proving.search.series import binomial_sums, reads_backwards, reversed_sum
from theorems.proving.signs import quick

MAX_LIFTED = 40


def by_one_sum(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """Spread what stands outside the sums over the terms, and compare term by term."""
    rest = simplified_gap(context, goal)
    gathered = gathered_sums(context, rest)
    if goal.sign == "!=" or len(gathered) != 1:
        return None
    (s,) = gathered
    outside = normal(rest - s).term
    if not (normal(outside) or goal.strict) or not quick(context, s.upper >= 1):
        return None
    for share in _shares(context, s):
        whole = Sum(s.body + outside * share, s.index, s.lower, s.upper)
        if proof := _termwise(context, goal, whole, depth):
            same = prove(context, equal(goal.gap, whole), 0)
            return same and restated(goal, same, proof)
    return None


def by_written_sums(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """Term by term as written, where multiplying out would break up an inner sum or a `step`."""
    parts = [*_written_sums(goal.gap, lift(1))]
    sums = [(weight, s) for weight, s in parts if isinstance(s, Sum)]
    if goal.sign not in ("<=", ">=") or len(sums) < max(len(parts), 2):
        return None
    fragile = any(closed_sums(s.body) or arguments_of("step", s.body) for _, s in sums)
    if len({_length(s) for _, s in sums}) > 1 or not fragile:
        return None
    index = context.fresh("i", goal)
    summands = (weight * from_one(context, s)(index) for weight, s in sums)
    whole = Sum(Apply("add", tuple(summands)), index, lift(1), _length(sums[0][1]))
    # Each inner sum is one number here, so it is given a name while the terms are compared.
    inner = {normal(s): s for s in closed_sums(whole.body) if index not in s.free}
    names = {key: Symbol(f"mean {k}") for k, key in enumerate(inner)}
    named = Sum(_named(whole.body, names), index, whole.lower, whole.upper)
    index, inside, summand = opened(context, named)
    pointwise = prove(inside, summand >= 0, depth)
    proof = pointwise and summed(named, index, pointwise)
    values: Replacements = {names[key]: s for key, s in inner.items()}
    return proof and restated(goal, rules.instantiate(proof, values))


def _written_sums(term: Term, weight: Term) -> Iterator[tuple[Term, Term]]:
    """The summands of the term, each as a weight times a sum where it has that form."""
    match term:
        case Apply("add", args):
            yield from (each for arg in args for each in _written_sums(arg, weight))
        case Apply("div", (above, below)):
            yield from _written_sums(above, weight / below)
        case Apply("mul", (*factors, last)):
            yield from _written_sums(last, Apply("mul", (weight, *factors)))
        case _:
            yield weight, term


def _named(term: Term, names: Mapping[Polynomial, Symbol]) -> Term:
    match term:
        case Sum() if normal(term) in names:
            return names[normal(term)]
        case Apply(function, args) if "i" not in SIGNATURES.get(function, ""):
            return Apply(function, tuple(_named(arg, names) for arg in args))
        case Use(value=value):
            return _named(value, names)
    return term


def by_shared_range(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """Term by term over a range that every sum has, though it is not the outermost of each."""
    rest = normal(simplified_gap(context, goal))
    nests = [(m, c, [a for a, _ in m if isinstance(a, Sum)]) for m, c in rest]
    if goal.strict or goal.sign == "!=" or not nests or any(len(s) != 1 for _, _, s in nests):
        return None
    lengths = [[length for _, length in nest_of(s)[1]] for _, _, (s,) in nests]
    shared = [each for each in lengths[0] if all(each in others for others in lengths)]
    if len(shared) != 1 or all(each[0] == shared[0] for each in lengths):
        return None
    index, summands = context.fresh("i", rest.term), []
    for monomial, c, (s,) in nests:
        body, nest = nest_of(s)
        pulled = next(i for i, length in nest if length == shared[0])
        for i, length in reversed(nest):
            body = body if i == pulled else Sum(body, i, lift(1), length)
        summands.append(monomial_term(monomial - {(s, 1)}, c) * body.replace({pulled: index}))
    whole = Sum(Apply("add", tuple(summands)), index, lift(1), shared[0])
    proof = _termwise(context, goal, whole, depth)
    return from_simplified(context, goal, proof and restated(about(goal, rest.term), proof))


def _shares(context: Context, s: Sum) -> list[Term]:
    """Summands that add up to 1 over the range of s: assumed weights, their mean, and 1/n."""
    weights = []
    for known in context.facts:
        match known.conclusion:
            case Relation(Sum() as total, "=", Number(c)) if c and _length(total) == s.upper:
                weights.append(from_one(context, total)(s.index) / c)
    mean = [sum(weights[1:], weights[0]) / len(weights)] if len(weights) > 1 else []
    return [*mean, *weights, 1 / s.upper]


def _length(s: Sum) -> Term:
    return normal(s.upper - s.lower + 1).term


def _termwise(context: Context, goal: Relation, s: Sum, depth: int) -> Theorem | None:
    """That the sum has the sign that the goal gives its gap, because each term has."""
    if goal.strict:
        return law(
            context, "sum-positive", one_level_down(depth), f=from_one(context, s), m=s.upper
        )
    index, inside, summand = opened(context, s)
    pointwise = prove(inside, about(goal, summand), depth - 1)
    return pointwise and summed(s, index, pointwise)


def by_adding_up(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """Add up what is known of each term, also times a weight, and argue from the totals."""
    if not is_inequality(goal):
        return None
    known = {each.conclusion for each in context.facts}
    totals = [
        total
        for s in gathered_sums(context, simplified_gap(context, goal))
        for total in _totals(context, goal, s)
        if total.conclusion not in known
    ]
    return prove(with_laws(context, goal).given(*totals), goal, depth - 1) if totals else None


def _totals(context: Context, goal: Relation, s: Sum) -> Iterator[Theorem]:
    index, inside, summand = opened(context, s)
    alike = [w for w in closed_sums(goal.gap) if _length(w) == s.upper]
    terms = (summand, *(from_one(inside, w)(index) for w in alike), goal.gap)
    assumed = [fact(t) for term in terms[:2] for t in instances(inside, term)]
    laws = [fact(t) for t in laws_about(inside, terms)]
    assumed, laws = (
        distinct([f for f in facts if ">" in f.sign and index in f.gap.term.free])
        for facts in (assumed, laws)
    )
    elements = [a for a in normal(summand).atoms if isinstance(a, Element) and index in a.free]
    weights = [fact(t) for a in elements if (t := quick(inside, a >= 0))]
    pointwise: list[Fact] = [
        *assumed,
        *(product(f, g) for f, g in combinations(assumed, 2)),
        *(each for f in laws for each in (f, *(product(w, f) for w in weights))),
    ]
    for each in distinct(pointwise)[:MAX_LIFTED]:
        yield summed(s, index, each.compared_with_zero(weaken=True))


def by_reversal(context: Context, goal: Relation, depth: int) -> Theorem | None:
    known = (each.conclusion for each in context.facts)
    turned = {normal(each.right) for each in known if isinstance(each, Relation)}
    for s in closed_sums(simplified_gap(context, goal)):
        promising = reads_backwards(s) and normal(s) not in turned
        if promising and (proof := prove(context.given(reversed_sum(s)), goal, depth - 1)):
            return proof
    return None


def by_binomials(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """The binomial theorem for those under a sum; factorials for the others."""
    rest = simplified_gap(context, goal)
    known = {each.conclusion for each in context.facts}
    found = [t for s in closed_sums(rest) for t in binomial_sums(context, s)]
    whole = ((m, k) for m, k in arguments_of("binomial", rest) if m.is_integer)
    found += (law(context, "binomial-factorials", quick, m=m, k=k) for m, k in whole)
    new = {t.conclusion: t for t in found if t and t.conclusion not in known}
    return prove(context.given(*new.values()), goal, depth - 1) if new else None


def by_pascal(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """Write a binomial in terms of its neighbours below. This needs no bound on its arguments."""
    rest = normal(simplified_gap(context, goal))
    found = [a for a in rest.atoms if isinstance(a, Apply) and a.function == "binomial"]
    pairs = [(*first.args, *second.args) for first, second in permutations(found, 2)]
    steps: list[Theorem | None] = []
    for a, k, b, j in pairs:
        match normal(a - b).constant, normal(k - j).constant:
            case (1, 1) if len(found) == 2:
                steps.insert(0, law(context, "binomial-absorption", quick, a=a, k=k))
            case (1, 0) if len(found) == 2:
                steps.insert(0, law(context, "binomial-next-row", quick, a=a, k=k))
            case (rise, shift) if rise and rise > 0 and shift is not None:
                steps.insert(0, law(context, "binomial-pascal", quick, a=a - 1, k=k - 1))
            case (0, 1):
                steps.append(law(context, "binomial-successor", quick, a=a, k=j))
    step = next(filter(None, steps), None)
    return step and prove(context.given(step), goal, depth - 1)
