"""Automatic proof of one proposition from a context.

A strategy tries one idea and returns a theorem or None. It may call the prover on simpler goals
with less depth. Whatever it does, only the kernel makes the theorem.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations, combinations_with_replacement

from theorems.expressions.walk import arguments_of, closed_subterms, denominators
from theorems.kernel import rules
from theorems.kernel.normal import cleared, normal
from theorems.kernel.polynomial import Polynomial, Refusal, total
from theorems.kernel.propositions import Either, ForAll, Proposition, equal, unequal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Apply, Element, Relation, Sum, Symbol, Term, lift
from theorems.proving.context import Context, remembered
from theorems.proving.derived import opened, relation, restated, summed, through
from theorems.proving.instances import instances
from theorems.proving.linear import Fact, fact, follows, product, tightened
from theorems.proving.ranges import shortest_lengths, splits
from theorems.proving.signs import facts_about, quick, sign
from theorems.proving.simplify import simplified

DEPTH = 4
MAX_FACTORS = 30  # facts whose pairwise products are tried
MAX_SPLITS = 12

Strategy = Callable[[Context, Relation, int], Theorem | None]


@remembered
def prove(context: Context, goal: Proposition, depth: int = DEPTH) -> Theorem | None:
    for known in context.facts:
        if known.conclusion == goal:
            return known
    if isinstance(goal, ForAll):
        index, inside = context.entering(goal)
        proof = prove(inside, goal.at(index), depth)
        return proof and rules.generalise(goal, index, proof)
    if isinstance(goal, Either):
        return quick(context, goal) or _either(context, goal, depth)
    if context.tactics.search:
        return context.tactics.search(context, goal, depth)
    return first_of((*DIRECT, *(SEARCHES if depth > 0 else ())), context, goal, depth)


def first_of(
    strategies: Iterable[Strategy], context: Context, goal: Relation, depth: int
) -> Theorem | None:
    for strategy in strategies:
        try:
            if proof := strategy(context, goal, depth):
                return proof
        except Refusal:  # too large for the kernel, or a step that the strategy misjudged
            continue
    return None


def leftover(context: Context, goal: Proposition) -> Relation | Either:
    """What remains to be shown of a goal that was not proved."""
    if isinstance(goal, ForAll):
        index, inside = context.entering(goal)
        return leftover(inside, goal.at(index))
    if isinstance(goal, Either):
        return goal
    rest = relation(simplified(context, goal.gap)).right
    return Relation(rest, goal.sign.replace("<", ">"), lift(0))


def _either(context: Context, goal: Either, depth: int) -> Theorem | None:
    second = prove(context.assuming(goal.first.negation), goal.second, depth)
    first = rules.either(goal, rules.assume(goal.first))
    return second and rules.cases(goal.first, first, rules.either(goal, second))


def about(goal: Relation, term: Term) -> Relation:
    """What the goal says of its gap, said of another term."""
    return Relation(term, goal.sign.replace("<", ">"), lift(0))


def nonzero_denominators(context: Context, terms: list[Term], depth: int) -> list[Theorem]:
    """q != 0 for each atom 1/q of the terms where that can be shown."""
    goals = [unequal(q, 0) for q in denominators(*terms)]
    remaining_depth = min(depth - 1, 1)
    proofs = (
        quick(context, g) or (prove(context, g, remaining_depth) if depth else None) for g in goals
    )
    return [*filter(None, proofs)]


# Strategies that do not search


def by_algebra(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """The gap is zero, as it stands or once it is rewritten and its denominators are cleared."""
    if goal.sign == "!=" or goal.strict:
        return None
    if not normal(goal.gap):
        return restated(goal)
    equation = simplified(context, goal.gap)
    rest = relation(equation).right
    nonzero = nonzero_denominators(context, [rest], depth)
    if cleared(normal(rest), [relation(theorem).left for theorem in nonzero]):
        return None
    return rules.combine(goal, [(1, equation)], nonzero=nonzero)


def by_signs(context: Context, goal: Relation, depth: int) -> Theorem | None:
    return quick(context, goal)


def by_certificate(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """A linear mix of the facts, all rewritten alike, and then of their products too."""
    equation = simplified(context, goal.gap)
    rest = relation(equation).right
    written = [part for part in closed_subterms(goal) if isinstance(part, Apply | Sum)]
    known = [
        *facts_about(context, goal.gap),
        *(each.fact for part in written if (each := sign(context, part))),
    ]
    facts = distinct([*facts_about(context, rest), *(rewritten(context, f) for f in known)])
    nonzero = nonzero_denominators(context, [rest], depth)
    proof = follows(about(goal, rest), facts, nonzero)
    if proof is None and goal.sign != "=":
        facts = distinct([*facts, *atom_signs(context, normal(rest))])
        proof = follows(about(goal, rest), [*facts, *_products(facts, rest)], nonzero)
    return proof and through(goal, equation, proof)


def rewritten(context: Context, known: Fact) -> Fact:
    """The fact with its gap simplified. An equation is left alone: it would rewrite to 0 = 0."""
    if known.sign == "=":
        return known
    equation = simplified(context, known.gap.term)
    new = relation(equation).right

    def derive() -> Theorem:
        back = rules.combine(equal(new, known.gap.term), [(-1, equation)])
        return through(Relation(new, known.sign, lift(0)), back, known.theorem)

    return tightened(Fact(normal(new), known.sign, derive))


def distinct(facts: list[Fact]) -> list[Fact]:
    return list({(each.gap, each.sign): each for each in facts}.values())


def atom_signs(context: Context, polynomial: Polynomial) -> Iterator[Fact]:
    for atom in polynomial.atoms:
        if known := sign(context, atom) or sign(context, atom**2):
            yield known.fact


def _products(facts: list[Fact], term: Term) -> list[Fact]:
    atoms = set(closed_subterms(term))
    factors = [f for f in facts if ">" in f.sign and not atoms.isdisjoint(f.gap.atoms)]
    factors = sorted(factors, key=lambda each: len(each.gap))[:MAX_FACTORS]
    return [product(first, second) for first, second in combinations_with_replacement(factors, 2)]


# Strategies that call the prover again


def by_summands(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """Gather the sums of one length into one sum, and prove the relation term by term."""
    if goal.sign == "!=":
        return None
    for equation in (restated(equal(goal.gap, goal.gap)), simplified(context, goal.gap)):
        rest = relation(equation).right
        facts = []
        for gathered in gathered_sums(context, rest):
            index, inside, summand = opened(context, gathered)
            wanted = Relation(summand, "=" if goal.sign == "=" else ">=", lift(0))
            if proof := prove(inside, wanted, depth - 1):
                facts.append(fact(summed(gathered, index, proof)))
        if facts:
            known = context.given(*(each.theorem for each in facts))
            proof = follows(about(goal, rest), facts) or prove(known, about(goal, rest), 0)
            if proof:
                return through(goal, equation, proof)
    return None


def gathered_sums(context: Context, term: Term) -> list[Sum]:
    """For each length, one sum of all the monomials that have a sum of that length as a factor."""
    index = context.fresh("i", term)
    summands: dict[Term, list[Polynomial]] = {}
    for monomial, c in normal(term):
        atoms = Polynomial([(monomial, c)]).atoms
        sums = [atom for atom in atoms if isinstance(atom, Sum) and (atom, 1) in monomial]
        if sums:
            s = max(sums, key=lambda each: len(closed_subterms(each)))
            cofactor = Polynomial([(monomial - {(s, 1)}, c)])
            summands.setdefault(s.upper, []).append(
                cofactor * normal(s.body.replace({s.index: index}))
            )
    return [Sum(total(parts).term, index, lift(1), upper) for upper, parts in summands.items()]


def by_ranges(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """Split sums until those that should cancel run over the same range."""
    relations = [t.conclusion.gap for t in context.facts if isinstance(t.conclusion, Relation)]
    relations += [relation(theorem).gap for theorem in instances(context, goal.gap)]
    assumed = [atom for each in relations for atom in normal(each).atoms]
    aligned = context
    for _ in range(MAX_SPLITS):
        atoms = normal(relation(simplified(aligned, goal.gap)).right).atoms
        known = {each.conclusion for each in aligned.facts}
        new = (each for each in splits(aligned, atoms, assumed) if each.conclusion not in known)
        if (split := next(new, None)) is None:
            break
        aligned = aligned.given(split)
    if aligned is not context and (proof := prove(aligned, goal, depth - 1)):
        return proof
    cuts = shortest_lengths([goal.gap, *relations])
    if cuts <= context.cuts:
        return None
    return prove(context.cut_at(cuts), goal, depth - 1)


def by_cases(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """Split on the test inside a step, delta, abs, min or max."""
    rest = relation(simplified(context, goal.gap)).right
    tests = [
        *(equal(a, b) for a, b in arguments_of("delta", rest)),
        *(a >= 0 for function in ("step", "abs") for (a,) in arguments_of(function, rest)),
        *(a >= b for function in ("min", "max") for a, b in arguments_of(function, rest)),
    ]
    if not tests:
        return None
    # The innermost first, since its outcome may settle the others.
    return split_on(context, goal, min(tests, key=lambda t: len(closed_subterms(t))), depth - 1)


def split_on(context: Context, goal: Proposition, test: Relation, depth: int) -> Theorem | None:
    if_so = prove(context.assuming(test), goal, depth)
    if_not = if_so and prove(context.assuming(test.negation), goal, depth)
    return rules.cases(test, if_so, if_not) if if_so and if_not else None


def by_congruence(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """Two applications of one function are equal if their arguments can be proved equal."""
    atoms = normal(relation(simplified(context, goal.gap)).right).atoms
    for first, second in combinations(atoms, 2):
        match first, second:
            case Apply(f, args), Apply(g, others) if f == g:
                applied: Callable[[tuple[Term, ...]], Term] = partial(Apply, f)
            case Element(x, args), Element(y, others) if x == y and x.real_arguments:
                applied = partial(Element, x)
            case _:
                continue
        pairs = list(zip(args, others, strict=True))
        proofs = [proof for a, b in pairs if (proof := prove(context, equal(a, b), 0))]
        if len(proofs) == len(pairs):
            holes = [
                Symbol(f"?{k}", a.is_integer and b.is_integer) for k, (a, b) in enumerate(pairs)
            ]
            same = rules.congruence(applied(tuple(holes)), dict(zip(holes, proofs, strict=True)))
            return prove(context.given(same), goal, depth - 1)
    return None


DIRECT: tuple[Strategy, ...] = (by_algebra, by_signs, by_certificate)
SEARCHES: tuple[Strategy, ...] = (by_cases, by_summands, by_ranges, by_congruence)
