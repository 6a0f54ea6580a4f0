"""The order in which the strategies are tried, and the search for an established theorem."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial

from theorems.expressions.printing import quantifiers
from theorems.expressions.walk import arguments_of, denominators
from theorems.kernel import rules
from theorems.kernel.conditions import conditions
from theorems.kernel.normal import normal
from theorems.kernel.polynomial import UNIT, order
from theorems.kernel.propositions import ForAll, Proposition, equal
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Apply, Element, Product, Relation, Sum, Term, lift
from theorems.proving import prover
from theorems.proving.context import Context, Tactics, is_equation, remembered
from theorems.proving.derived import generalised, law, relation
from theorems.proving.linear import fact, linear
from theorems.proving.prover import Strategy, first_of, prove, rewritten
from theorems.proving.search import cases, equations, inequalities, sums
from theorems.proving.search.axioms import rewrites_by_axioms
from theorems.proving.search.bounds import atom_bounds
from theorems.proving.search.factors import by_power, identity
from theorems.proving.search.products import products
from theorems.proving.search.rewrites import powers, rewrites
from theorems.proving.search.series import series
from theorems.proving.signs import quick, sign
from theorems.proving.simplify import simplified, unquantified

# Says that a goal is false in a context, which spares the search for its proof. It may be wrong.
LooksFalse = Callable[[Context, Relation], bool]


def by_cancelling(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """As `by_algebra`, with more ways to see that a denominator is not zero."""
    if goal.sign != "=":
        return None
    return identity(context, goal.left, goal.right, simplified(context, goal.gap))


def by_integrality(context: Context, goal: Relation, depth: int) -> Theorem | None:
    match goal:
        case Relation(Apply("whole", (Apply("pow", (m, k)) as power,)), "=", right):
            if right == power and m.is_integer and k.is_integer:
                return law(context, "whole-power", quick, m=m, k=k)
    return None


def by_free_cases(context: Context, goal: Relation, depth: int) -> Theorem | None:
    """Each split removes a test for good, so it need not use up depth."""
    return prover.by_cases(context, goal, depth + 1)


CHEAP: tuple[Strategy, ...] = (prover.by_algebra, prover.by_signs, by_cancelling, by_integrality)
DIRECT: tuple[Strategy, ...] = (
    inequalities.by_vanishing,
    inequalities.by_products,
    inequalities.by_factors,
    equations.by_nonzero_product,
    equations.by_multiples,
    equations.by_rearranging,
)
SEARCHES: tuple[Strategy, ...] = (
    sums.by_written_sums,
    cases.by_induction_on_series,
    inequalities.by_factors,
    sums.by_shared_range,
    prover.by_summands,
    prover.by_ranges,
    inequalities.by_discriminant,
    sums.by_pascal,
    sums.by_binomials,
    cases.by_roots,
    sums.by_one_sum,
    sums.by_adding_up,
    inequalities.by_squaring,
    inequalities.by_both_bounds,
    inequalities.by_logarithms,
    sums.by_reversal,
    prover.by_congruence,
    cases.by_values,
    cases.by_induction,
    cases.by_side_conditions,
    cases.by_first_value,
)


# Clearing denominators loses nothing, nor does a case split. So where one applies, the other
# strategies wait for its result, except those that make use of the goal as it is written.
WITH_DENOMINATORS: tuple[Strategy, ...] = (
    sums.by_written_sums,
    cases.by_induction_on_series,
    inequalities.by_factors,
    prover.by_summands,
    sums.by_adding_up,
    inequalities.by_logarithms,
    cases.by_induction,
    cases.by_values,
    cases.by_side_conditions,
    inequalities.by_both_bounds,
)
WITH_TESTS: tuple[Strategy, ...] = (
    cases.by_roots,
    by_free_cases,
    inequalities.by_squaring,
    cases.by_induction,
)


def tactics(looks_false: LooksFalse = lambda context, goal: False) -> Tactics:
    return Tactics(_rewrites, _powers, atom_bounds, partial(_search, looks_false))


def _rewrites(context: Context, atom: Term) -> Iterator[Theorem | None]:
    if isinstance(atom, Apply):
        yield from rewrites(context, atom)
        yield from rewrites_by_axioms(context, atom)
    elif isinstance(atom, Sum):
        yield from series(context, atom)
    elif isinstance(atom, Product):
        yield from products(context, atom)


def _powers(context: Context, atom: Term, exponent: int) -> Iterator[Theorem | None]:
    if exponent > 1:
        yield from powers(context, atom, exponent)
        yield from rewrites_by_axioms(context, atom, range(2, exponent + 1))


def _search(
    looks_false: LooksFalse, context: Context, goal: Relation, depth: int
) -> Theorem | None:
    if proof := _directly(context, CHEAP, goal):
        return proof
    if _doubted(context, looks_false, goal):
        return None
    depth = max(depth, 0)
    shallow = prove(context, goal, depth - 1) if depth > 0 else _directly(context, DIRECT, goal)
    if shallow or depth == 0:
        return shallow
    rest = inequalities.simplified_gap(context, goal)
    if any(arguments_of(function, rest) for function in ("abs", "min", "max", "delta", "step")):
        return first_of(WITH_TESTS, context, goal, depth)
    if inequalities.is_inequality(goal) and denominators(rest):
        return first_of(WITH_DENOMINATORS, context, goal, depth)
    return first_of(SEARCHES, context, goal, depth)


@remembered
def _directly(context: Context, strategies: tuple[Strategy, ...], goal: Relation) -> Theorem | None:
    return first_of(strategies, context, goal, 0)


@remembered
def _doubted(context: Context, looks_false: LooksFalse, goal: Relation) -> bool:
    return looks_false(context, goal)


class Setting:
    """Hypotheses, and all that has been worked out from them."""

    def __init__(self, hypotheses: Sequence[Proposition], empty: Context) -> None:
        self.hypotheses, self._empty = hypotheses, empty

    @cached_property
    def context(self) -> Context:
        stated = [_solved(self._empty, rules.assume(each)) for each in self.hypotheses]
        context = _knowing(self._empty, stated)
        context = context.given(*(t for each in stated for t in _signs_of_bounds(context, each)))
        return context.given(*filter(None, (_squared(context, each) for each in stated)))

    def establish(
        self, goal: Relation, depth: int, lemmas: Sequence[Theorem] = ()
    ) -> Theorem | Proposition:
        """The kernel's theorem that the goal is defined and true, or else the part not proved."""
        context, proofs = _knowing(self.context, lemmas), []
        for claim in (*conditions(goal), goal):
            proof = quick(context, claim) if claim is not goal else None
            if proof is None:
                proof = _proof(context, claim, depth)
                if proof is None:
                    return claim
                context = _knowing(context, [proof]) if claim is not goal else context
            elif isinstance(claim, Relation) and claim.sign != "=":
                context = context.given(*_multiplied_out(context, proof))
            proofs.append(proof)
        return rules.establish(self.hypotheses, goal, proofs)


def _proof(context: Context, claim: Proposition, depth: int) -> Theorem | None:
    """Rewriting can make the two sides less alike, so a proof is also sought without it."""
    if isinstance(claim, Relation) and (proof := _directly(context.plain, CHEAP[:2], claim)):
        return proof
    # A sum that telescopes as it is written no longer does once a recurrence has rewritten it.
    bare = unquantified(context)
    if depth == 1 and bare is not context and (proof := prove(bare, claim, depth)):
        return proof
    return prove(context, claim, depth) or (prove(context.plain, claim) if depth == 3 else None)


def _knowing(context: Context, theorems: Sequence[Theorem]) -> Context:
    context = context.given(*theorems)
    return context.given(*(new for each in theorems for new in _multiplied_out(context, each)))


@remembered
def _multiplied_out(context: Context, theorem: Theorem) -> list[Theorem]:
    """The fact as it will look once rewritten, and once its denominators are cleared."""
    if not isinstance(theorem.conclusion, Relation) or is_equation(theorem.conclusion):
        return []
    new = rewritten(context, fact(theorem))
    forms = filter(None, (new, inequalities.cleared_fact(context, new)))
    return [f.theorem for f in forms if not linear(context, Relation(f.gap.term, f.sign, lift(0)))]


def _signs_of_bounds(context: Context, theorem: Theorem) -> Iterator[Theorem]:
    """With p >= a/n goes a/n > 0, which linear arithmetic would not see for itself."""
    stated, _ = quantifiers(theorem.conclusion)
    if isinstance(stated, Relation) and inequalities.is_inequality(stated):
        for side in (stated.left, stated.right):
            closed = side.free and side.free <= theorem.conclusion.free
            known = sign(context, side) if closed else None
            if known and known.fact.strict and not linear(context, known.way * side > 0):
                yield known.fact.theorem


def _squared(context: Context, theorem: Theorem) -> Theorem | None:
    """sqrt(a) = b says that a = b**2, and Abs(a) = b that a**2 = b**2."""
    match theorem.conclusion:
        case ForAll(_, _, lower, upper) as stated:
            index, inside = context.given(theorem).entering(stated)
            if inner := _squared(inside, rules.specialise(theorem, index)):
                return generalised(inner, index, lower, upper)
        case Relation(Apply("sqrt" | "abs" as function, (a,)) as root, "=", b):
            if square := law(context, f"{function}-square", quick, a=a):
                goal = equal(relation(square).right, b**2)
                return rules.combine(goal, [(root + b, theorem), (-1, square)])
    return None


def _solved(context: Context, theorem: Theorem) -> Theorem:
    """A recurrence with its latest element alone on the left, the side that is replaced."""
    stated = theorem.conclusion
    if not isinstance(stated, ForAll):
        return theorem
    index, _ = context.given(theorem).entering(stated)
    special = rules.specialise(theorem, index)
    inner = _solved(context, special)
    if is_equation(special.conclusion):
        gap = normal(relation(special).gap)
        elements = [a for a in gap.atoms if isinstance(a, Element) and index in a.free]
        repeated = [a for a in elements if sum(a.array == b.array for b in elements) > 1]
        if repeated:
            latest = max(
                repeated, key=lambda a: (sum(normal(i)[UNIT] for i in a.indices), order(a))
            )
            powers = by_power(gap, latest)
            if max(powers) == 1 and (c := powers[1].constant):
                rest = powers.get(0, gap - gap).scaled(-1 / c).term
                inner = rules.combine(equal(latest, rest), [(1 / c, special)])
    if inner is special:
        return theorem
    return generalised(inner, index, stated.lower, stated.upper)
