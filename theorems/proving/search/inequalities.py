"""Strategies for non-linear inequalities."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, islice

from theorems.expressions.walk import arguments_of, closed_subterms, closed_sums, denominators
from theorems.kernel import rules
from theorems.kernel.normal import normal
from theorems.kernel.polynomial import UNIT, Monomial, Polynomial, monomial_term, order
from theorems.kernel.propositions import Proposition, equal, unequal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Apply, Relation, Sum, Term, lift
from theorems.proving.context import Context, remembered
from theorems.proving.derived import Prover, applied, by_denial, law, relation, restated, through
from theorems.proving.instances import instances
from theorems.proving.linear import Fact, fact, follows, ground_facts, product
from theorems.proving.prover import about, atom_signs, distinct, prove, rewritten, split_on
from theorems.proving.search.bounds import laws_about
from theorems.proving.search.factors import (
    Factorisation,
    by_power,
    degree,
    identity,
    nonzero,
    oriented,
)
from theorems.proving.search.shortlist import shortlist
from theorems.proving.signs import bounds, facts_about, quick, sign
from theorems.proving.simplify import simplified

MAX_FACTORS = 24
MAX_COLUMNS = 700
MAX_CLEARED = 30  # monomials in a fact whose denominators are cleared
_RATIOS = [Fraction(c) for c in ("1", "-1", "2", "-2", "1/2", "-1/2")]


def simplified_gap(context: Context, goal: Relation) -> Term:
    return relation(simplified(context, goal.gap)).right


def is_inequality(goal: Relation) -> bool:
    return goal.sign not in ("=", "!=")


def from_simplified(context: Context, goal: Relation, proof: Theorem | None) -> Theorem | None:
    """The goal, from the same about its simplified gap."""
    return proof and through(goal, simplified(context, goal.gap), proof)


@remembered
def with_laws(context: Context, goal: Relation) -> Context:
    """Adds the signs of the goal's sums and the laws of its parts, before it is multiplied out."""
    signs = [each.fact.theorem for part in closed_sums(goal) if (each := sign(context, part))]
    known = {each.conclusion for each in context.facts}
    found = {t.conclusion: t for t in (*signs, *laws_about(context, (goal.gap,)))}
    return context.given(*(t for conclusion, t in found.items() if conclusion not in known))


def by_products(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """A linear mix of the facts, laws and squares, and of their products."""
    if goal.sign == "!=":
        return None
    rest = simplified_gap(context, goal)
    if goal.sign == "=" and not _facts_mention_sums(context, rest):
        return None
    written = [part for part in closed_subterms(goal) if isinstance(part, Apply | Sum)]
    known = [
        *facts_about(context, goal.gap),
        *(each.fact for part in written if (each := sign(context, part))),
        *(bound for part in written if _is_function(part) for bound in facts_about(context, part)),
        *map(fact, laws_about(context, (goal.gap,))),
    ]
    facts = [*facts_about(context, rest), *(rewritten(context, f) for f in distinct(known))]
    stated = [*ground_facts(context), *map(fact, instances(context, rest))]
    facts += (rewritten(context, new) for f in stated if (new := _squared_fact(context, f)))
    for atom in dict.fromkeys(a for f in stated for a in f.gap.atoms):
        if _is_function(atom):
            facts += bounds(context, atom)
        elif isinstance(atom, Apply | Sum):
            facts += atom_signs(context, normal(atom))
    facts = distinct([*facts, *atom_signs(context, normal(rest))])
    facts = distinct([*facts, *(new for f in facts if (new := cleared_fact(context, f)))])
    facts = [f for f in facts if f.sign != "!=" and f.gap]
    wanted = about(goal, rest)
    proof = follows(wanted, facts)
    if proof is None and is_inequality(goal) and not denominators(rest):  # else clear them first
        facts = [f for f in facts if not denominators(f.gap.term)]
        chosen = shortlist(wanted, distinct([*facts, *_products(facts, normal(rest))]))
        proof = follows(wanted, chosen)
    return from_simplified(context, goal, proof)


def _facts_mention_sums(context: Context, term: Term) -> bool:
    """Inequalities seldom settle an equation with a sum that no fact mentions."""
    mentioned = {atom for known in ground_facts(context) for atom in known.gap.atoms}
    return all(atom in mentioned for atom in normal(term).atoms if isinstance(atom, Sum))


def _is_function(term: Term) -> bool:
    return isinstance(term, Apply) and term.function not in ("add", "mul", "div")


def cleared_fact(context: Context, known: Fact) -> Fact | None:
    """The inequality without its denominators and common factors, if their signs are evident."""
    if ">" not in known.sign or not 0 < len(known.gap) <= MAX_CLEARED:
        return None
    common = set.intersection(*({atom for atom, _ in m} for m, _ in known.gap))
    if not common and not denominators(known.gap.term):
        return None
    factors = oriented(context, known.gap.term)
    gone = [(b, k) for b, k in factors.powers if k < 0 or (b in common and quick(context, b > 0))]
    below = Factorisation(Fraction(1), tuple((b, -k) for b, k in gone)).term
    above = Factorisation(factors.scale, tuple(p for p in factors.powers if p not in gone)).term
    positive = quick(context, below > 0)
    same = positive and identity(context, above, below * known.gap.term)
    if positive is None or same is None:
        return None
    scaled = product(fact(positive), known)
    goal = Relation(above, scaled.sign, lift(0))
    return Fact(normal(above), scaled.sign, lambda: restated(goal, same, scaled.theorem))


def _squared_fact(context: Context, known: Fact) -> Fact | None:
    """p >= q >= 0 gives p**2 >= q**2, which may be free of a root or an absolute value."""
    roots = [a for a in known.gap.atoms if isinstance(a, Apply) and a.function in ("sqrt", "abs")]
    if not roots or ">" not in known.sign or len(known.gap) > MAX_CLEARED:
        return None
    smaller = Polynomial((m, -c) for m, c in known.gap if c < 0)
    nonnegative = quick(context, smaller.term >= 0) if smaller else None
    both = Relation((known.gap + smaller.scaled(2)).term, known.sign, lift(0))
    added = nonnegative and follows(both, [known, fact(nonnegative)])
    return added and product(known, fact(added))


def _products(facts: list[Fact], goal: Polynomial) -> Iterator[Fact]:
    atoms = set(goal.atoms)
    near = [f for f in facts if ">" in f.sign and atoms.intersection(f.gap.atoms)]
    atoms.update(atom for f in near for atom in f.gap.atoms)
    factors = [f for f in facts if ">" in f.sign and f.gap.atoms and atoms.issuperset(f.gap.atoms)]
    factors = sorted(factors, key=lambda f: (f not in near, len(f.gap)))[:MAX_FACTORS]
    highest = max((_degree(f.gap) for f in near), default=0)
    highest = max(_degree(goal), min(highest, _degree(goal) + 1), 2)
    squares = list(_squares(goal, highest))

    def candidates() -> Iterator[Fact]:
        degrees = {f: _degree(f.gap) for f in factors}
        couples = combinations_with_replacement(factors, 2)
        pairs = [product(f, g) for f, g in couples if degrees[f] + degrees[g] <= highest + 1]
        yield from (*pairs, *squares)
        simple = [f for f in factors if degrees[f] == 1]
        layer = distinct([*(p for p in pairs if _degree(p.gap) == 2), *squares])
        for _ in range(min(highest, 5) - 2):
            lower = (g for g in layer if _degree(g.gap) < highest)
            layer = distinct([*islice((product(f, g) for g in lower for f in simple), MAX_COLUMNS)])
            yield from layer

    return islice(candidates(), MAX_COLUMNS)


def _degree(polynomial: Polynomial) -> int:
    return max((degree(m) for m, _ in polynomial), default=0)


def _squares(goal: Polynomial, highest: int) -> Iterator[Fact]:
    halves: set[Monomial] = {UNIT}
    for monomial, _ in goal:
        halves.add(frozenset((atom, k // 2) for atom, k in monomial if k > 1))
        halves.update(frozenset({(atom, 1)}) for atom, _ in monomial)
    roots = sorted((monomial_term(m) for m in halves if 2 * degree(m) <= highest), key=order)[:8]
    ratios = _RATIOS if len(roots) <= 4 else _RATIOS[:2]
    for root in (*roots, *(a + c * b for a, b in combinations(roots, 2) for c in ratios)):
        yield _square(root)


def _square(root: Term) -> Fact:
    return Fact(normal(root**2), ">=", lambda: applied("square", a=root))


def by_factors(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """Factor the gap, set aside the factors whose sign is known, and prove the rest."""
    rest = simplified_gap(context, goal)
    factors = oriented(context, rest)
    if not factors.powers:
        same = identity(context, rest, factors.term)
        proof = same and quick(context, about(goal, factors.term))
        return (
            same
            and proof
            and from_simplified(context, goal, through(about(goal, rest), same, proof))
        )
    if not denominators(rest) and [k for _, k in factors.powers] == [1]:
        return None
    for q in denominators(rest, factors.term):
        proof = nonzero(context, q) or (prove(context, unequal(q, 0), depth - 1) if depth else None)
        if proof is None:
            return None
        context = context if quick(context, unequal(q, 0)) else context.given(proof)
    same = identity(context, rest, factors.term)
    if is_inequality(goal):
        proof = same and _signed_product(with_laws(context, goal), goal, factors, depth)
    else:
        proof = _zero_product(context, goal, factors, depth) if same and depth else None
    if same is None or proof is None:
        return None
    return through(goal, simplified(context, goal.gap), through(about(goal, rest), same, proof))


def _zero_product(
    context: Context, goal: Relation, factors: Factorisation, depth: int
) -> Theorem | None:
    wanted = about(goal, factors.term)
    if goal.sign == "!=":
        proofs = [prove(context, unequal(base, 0), depth - 1) for base, _ in factors.powers]
        return None if None in proofs else quick(context.given(*filter(None, proofs)), wanted)
    live = [(b, k) for b, k in factors.powers if k > 0 and not nonzero(context, b)]
    if len(live) == len(factors.powers) and len(live) > 1:
        groups = [[each] for each in live]
    else:
        groups = [live] if live else []
    for group in groups:
        core = Factorisation(Fraction(1), tuple((b, 1) for b, _ in group)).term
        if zero := prove(context, equal(core, 0), depth - 1):
            others = tuple((b, k - ((b, k) in group)) for b, k in factors.powers)
            return rules.combine(wanted, [(Factorisation(factors.scale, others).term, zero)])
    return None


def _signed_product(
    context: Context, goal: Relation, factors: Factorisation, depth: int
) -> Theorem | None:
    known: list[Theorem] = []
    unknown: list[tuple[Term, int]] = []
    way = 1 if factors.scale > 0 else -1
    # The largest factor is left to the last: it is what the rest of the search is for.
    *smaller, last = sorted(factors.powers, key=lambda power: len(normal(power[0])))
    for base, k in (*smaller, last):
        strict = goal.strict or k < 0
        if k % 2 == 0:
            claims = [unequal(base, 0)] if strict else [base**2 >= 0]
        else:
            claims = [base > 0, base < 0] if strict else [base >= 0, base <= 0]
        # Search for the sign of any factor but the largest, or of that if it is a denominator.
        # The sign of a lone factor is the goal itself.
        searched = depth > 0 and len(factors.powers) > 1 and (k < 0 or (base, k) != last)
        proofs = (prove(context, c, 0) if searched else quick(context, c) for c in claims)
        if proof := next(filter(None, proofs), None):
            known.append(proof)
            way *= -1 if "<" in relation(proof).sign else 1
        else:
            unknown.append((base, k))
    wanted = about(goal, factors.term)
    if len(unknown) == len(factors.powers) or any(k < 0 for _, k in unknown):
        base = unknown[0][0]
        test = base > 0 if goal.strict else base >= 0
        settled = quick(context, test) or quick(context, test.negation)
        return None if settled or not depth else split_on(context, wanted, test, depth - 1)
    core = Factorisation(Fraction(way), tuple((b, 1 if k % 2 else 2) for b, k in unknown))
    others = tuple((b, k - dict(core.powers).get(b, 0)) for b, k in factors.powers)
    cofactor = Factorisation(factors.scale * way, tuple(p for p in others if p[1])).term
    first = quick(context.given(*known), about(goal, cofactor))
    if not unknown:
        return restated(wanted, first) if first and way > 0 else None
    second = first and prove(context, about(goal, core.term), depth)
    return first and second and restated(wanted, product(fact(first), fact(second)).theorem)


def by_discriminant(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """Complete the square in one atom. What is left has one atom fewer."""
    rest = simplified_gap(context, goal)
    if not is_inequality(goal) or denominators(rest):
        return None
    options: list[tuple[Term, Term, Term, Term]] = []
    for atom in normal(rest).atoms:
        powers = by_power(normal(rest), atom)
        half, odd = divmod(max(powers), 2)
        if not odd and set(powers) <= {0, half, 2 * half}:
            a, b, c = (powers.get(k, Polynomial()).term for k in (2 * half, half, 0))
            if not a.free and normal(a)[UNIT] > 0:
                options.insert(0, (atom**half, a, b, c))
            elif a.free:
                options.append((atom**half, a, b, c))
    inside = with_laws(context, goal)
    for v, a, b, c in options[:3]:
        cost = bool(a.free)

        def premise(context: Context, claim: Proposition, cost: int = cost) -> Theorem | None:
            return prove(context, claim, depth - cost)

        if goal.strict or quick(context, a > 0):
            name = "quadratic-positive" if goal.strict else "quadratic-nonnegative"
        else:
            name = "quadratic-semidefinite"
        if proof := law(inside, name, premise, a=a, b=b, c=c, d=v):
            return from_simplified(context, goal, restated(about(goal, rest), proof))
        if not cost:
            break
    return None


def by_squaring(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """Remove roots and absolute values: p >= q if p >= 0 and p**2 >= q**2."""
    rest = normal(simplified_gap(context, goal))
    roots = [a for a in rest.atoms if isinstance(a, Apply) and a.function in ("sqrt", "abs")]
    if not roots or not is_inequality(goal):
        return None
    sides = [Polynomial(part for part in rest if part[1] > 0)]
    for root in sorted(roots, key=lambda a: -len(order(a)))[:2]:
        without = by_power(rest, root).get(0, Polynomial())
        sides += [rest - without, without]
    inside = with_laws(context, goal)
    name = "root-increasing" if goal.strict else "root-monotone"
    for larger in dict.fromkeys(sides):
        a, b = (larger - rest).term, larger.term
        positive = prove(inside, b >= 0, min(depth - 1, 1)) if normal(a) and larger else None
        if positive and (
            proof := law(inside.given(positive), name, one_level_down(depth), a=a, b=b)
        ):
            return from_simplified(context, goal, restated(about(goal, rest.term), proof))
    return None


def one_level_down(depth: int) -> Prover:
    return lambda context, claim: quick(context, claim) or prove(context, claim, depth - 1)


def by_logarithms(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """Compare the logarithms of two products of powers, or the exponentials of two logarithms."""
    if not is_inequality(goal):
        return None
    a, b = (goal.left, goal.right) if "<" in goal.sign else (goal.right, goal.left)
    if any(isinstance(side, Apply) and side.function == "whole" for side in (a, b)):
        return None
    rest = simplified_gap(context, goal)
    kind = "increasing" if goal.strict else "monotone"
    symbolic = [e for _, e in arguments_of("pow", rest) if e.free]
    with_logs = [m for m, _ in normal(rest) if arguments_of("log", monomial_term(m))]
    if with_logs and all(map(_is_linear_in_logs, with_logs)):
        proof = law(context, f"from-exp-{kind}", one_level_down(depth), a=a, b=b)
    elif (symbolic or arguments_of("exp", rest)) and len(oriented(context, rest).powers) > 0:
        if not all(_is_monomial(context, side) for side in (a, b)):
            return None
        proof = law(context, f"from-log-{kind}", one_level_down(depth), a=a, b=b)
    else:
        return None
    return proof and restated(goal, proof)


def _is_linear_in_logs(monomial: Monomial) -> bool:
    return degree(monomial) == 1 and all(
        isinstance(atom, Apply) and atom.function == "log" for atom, _ in monomial
    )


def _is_monomial(context: Context, side: Term) -> bool:
    return len(normal(relation(simplified(context, side)).right)) == 1


def by_both_bounds(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """An equation between roots from two inequalities; a != b from a > b or from a < b."""
    left, right = goal.left, goal.right
    if goal.sign == "!=":
        proof = prove(context, left > right, depth) or prove(context, left < right, depth)
        return proof and follows(goal, [fact(proof)])
    if goal.sign != "=" or not arguments_of("sqrt", simplified_gap(context, goal)):
        return None
    above = prove(context, left >= right, depth)
    below = above and prove(context, left <= right, depth)
    return above and below and applied("antisymmetry", above, below, a=left, b=right)


def by_vanishing(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """a != b, because a = b would make something zero that is known not to be."""
    if goal.sign != "!=":
        return None
    if proof := nonzero(context, simplified_gap(context, goal)):
        return from_simplified(context, goal, proof)
    supposed = context.assuming(goal.negation)
    for known in facts_about(context, goal.gap):
        term = known.gap.term
        if known.sign in ("!=", ">") and term.free & goal.free:
            zero = prove(supposed.plain, equal(term, 0), 0)
            denial = zero and quick(context.given(known.theorem), unequal(term, 0))
            if zero and denial:
                return by_denial(goal, rules.contradiction(goal, zero, denial))
    return None
