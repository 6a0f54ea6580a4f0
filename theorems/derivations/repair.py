"""One more assumption that would make a refuted step hold."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, permutations

from theorems.derivations import notes
from theorems.derivations.deciding import BRIEF_EFFORT, TIMEOUT, Theory, restates
from theorems.derivations.lowering.problem import Problem, is_internal
from theorems.derivations.refuting.assumptions import Constraint, Point, instances
from theorems.derivations.refuting.witness import Refutation
from theorems.expressions.functions import Undefined
from theorems.expressions.intervals import Unknown
from theorems.expressions.printing import quantifiers, text
from theorems.expressions.walk import for_all
from theorems.kernel.conditions import conditions
from theorems.kernel.normal import normal
from theorems.kernel.polynomial import UNIT, Polynomial
from theorems.kernel.propositions import Either, ForAll, Proposition, equal, unequal
from theorems.kernel.terms import Apply, Array, Relation, Symbol, fresh, lift
from theorems.proving.effort import limited
from theorems.proving.prover import leftover
from theorems.proving.search.factors import factorised

EFFORT = 6_000  # of the search against each candidate
MAX_CANDIDATES = 60
MAX_PROOFS = 2
DEPTH = 2


def advice(theory: Theory, problem: Problem, found: Refutation) -> list[str]:
    if (added := _repair(theory, problem, found)) is not None:
        return [f"it is proved if you add: assume {notes.formula(added, problem)}"]
    needed = [] if found.defined else _broken_conditions(problem.goal, found)[:1]
    return [f"to be defined it needs: assume {notes.formula(each, problem)}" for each in needed]


def missing_fact(theory: Theory, problem: Problem, found: Refutation) -> Proposition:
    """What would close the gap: a simple assumption, or else what is left of the step."""
    step = problem.goal
    if step.sign != "=":
        return _repair(theory, problem, found) or step
    with limited(BRIEF_EFFORT, TIMEOUT):
        rest = leftover(theory.setting.context, step)
        assert isinstance(rest, Relation)
        factors = [base for base, k in factorised(rest.left).powers if k > 0]
    nonlinear = any(isinstance(part, Apply) for part in normal(rest.left).atoms)
    if nonlinear and (added := _repair(theory, problem, found)):
        return added
    if not factors:
        return step
    gap = normal(max(factors, key=lambda factor: len(text(factor))))
    sides = [Polynomial((m, way * c) for m, c in gap if way * c > 0).term for way in (1, -1)]
    return equal(*sorted(sides, key=lambda side: not side.free))


def _repair(theory: Theory, problem: Problem, found: Refutation) -> Proposition | None:
    """It is offered only if the step is then proved, and leaves some freedom."""
    # A bound on a random variable is offered only to make the step defined.
    step, random = problem.goal, problem.random | problem.events if found.defined else set()
    options = _candidates(theory.assumptions, step, found)
    options = (each for each in options if random.isdisjoint(v.name for v in each.free))
    candidates = (c for c in options if _excludes(c, found) and not restates(c, step))
    plausible = (
        candidate
        for candidate in islice(candidates, MAX_CANDIDATES)
        if survives(theory.adding(candidate), step) and _allows_an_interval(theory, candidate)
    )
    for candidate in islice(plausible, MAX_PROOFS):
        if theory.adding(candidate).proves(step, DEPTH):
            return candidate
    return None


def _broken_conditions(step: Relation, found: Refutation) -> list[Proposition]:
    """What the step needs in order to be defined, and the counterexample lacks."""
    options = (option for each in conditions(step) for option in alternatives(each))
    return [each for each in options if each.free and _excludes(each, found)]


def alternatives(condition: Proposition) -> Iterator[Proposition]:
    """The condition, or stronger ones, in a form that can follow `assume`."""
    match condition:
        case ForAll(body, index, lower, upper):
            for each in alternatives(body):
                yield ForAll(each, index, lower, upper) if index in each.free else each
        case Either(Relation(base, ">="), Relation(Apply("whole"))):
            yield from (base > 0, base >= 0)
        case Either(Relation(exponent, ">="), Relation(base, "!=")) if not exponent.is_integer:
            yield from (unequal(base, 0), exponent >= 0)
        case Either(first, second):
            yield from alternatives(first)
            yield from alternatives(second)
        case Relation(Apply("whole"), "="):
            pass
        case Relation(_, sign):
            gap = normal(condition.gap)
            if len(gap.atoms) == 1 and len(gap) == 2 and (c := gap[frozenset({(gap.atoms[0], 1)})]):
                turned = sign if c > 0 else sign.replace(">", "<")
                yield Relation(gap.atoms[0], turned, lift(-gap[UNIT] / c))
            else:
                yield condition


def _candidates(
    stated: Sequence[Proposition], step: Relation, found: Refutation
) -> Iterator[Proposition]:
    """The weaker first."""
    variables = sorted((v for v in step.free if not is_internal(v)), key=lambda v: v.name)
    symbols = [v for v in variables if isinstance(v, Symbol)]
    for s in (s for s in symbols if s.integer):
        least = int(found.values.get((s.name, ()), 0)) + 1
        yield from (s >= bound for bound in sorted({least, least + 1, 0, 1, 2}))
    if not found.defined:
        yield from _broken_conditions(step, found)
    reals = [s for s in symbols if not s.integer]
    for s in reals:
        yield from (unequal(s, 0), unequal(s, 1), s >= 0, s > 0, s <= 1, s < 1, s >= 1, s > 1)
    for s, other in permutations(symbols, 2):
        if s.integer == other.integer:
            yield from (s <= other, s < other)
    index = fresh("i", {v for each in (*stated, step) for v in each.free})
    for array in variables:
        if isinstance(array, Array) and array.rank == 1 and not array.real_arguments:
            for each in (array[index] >= 0, array[index] > 0, array[index] <= 1):
                yield ForAll(each, index, None, None)


def _excludes(candidate: Proposition, found: Refutation) -> bool:
    point = Point(lambda _: Fraction(1), found.values)
    if isinstance(candidate, ForAll) and candidate.lower is None:
        assert isinstance(candidate.body, Relation)
        at = ({candidate.index.name: Fraction(k)} for _, position in found.values for k in position)
        return not all(point.satisfies(Constraint(candidate.body, each)) for each in at)
    with suppress(Undefined, Unknown):
        return not all(map(point.satisfies, instances(point, candidate, {})))
    return False


def survives(theory: Theory, step: Relation) -> bool:
    search = theory.search(step)
    return search.run(EFFORT) is None and search.held > 0


def _allows_an_interval(theory: Theory, candidate: Proposition) -> bool:
    """`p <= 0` after `p >= 0` repairs many a step, but it is not what the author meant."""
    body, binders = quantifiers(candidate)
    assert isinstance(body, Relation)
    sign = {"<=": "<", ">=": ">"}.get(body.sign, body.sign)
    strict = for_all(Relation(body.left, sign, body.right), binders)
    return theory.adding(strict).search().any_allowed(EFFORT)
