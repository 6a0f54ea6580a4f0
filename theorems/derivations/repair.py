"""One more assumption that would make a refuted step hold."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice, permutations

from theorems.derivations.deciding import Theory
from theorems.derivations.refuting.assumptions import Constraint, Point, instances
from theorems.derivations.refuting.witness import Refutation
from theorems.expressions.functions import Undefined
from theorems.expressions.intervals import Unknown
from theorems.expressions.printing import quantifiers
from theorems.kernel.normal import normal
from theorems.kernel.polynomial import UNIT
from theorems.kernel.propositions import Either, ForAll, Proposition, conditions, unequal
from theorems.kernel.terms import Apply, Array, Relation, Symbol, fresh, lift

EFFORT = 6_000  # of the search against each candidate
MAX_CANDIDATES = 60
MAX_PROOFS = 2
DEPTH = 2


def repair(
    theory: Theory, step: Relation, found: Refutation, first: Sequence[Proposition] = ()
) -> Proposition | None:
    """It is offered only if the step is then proved, and leaves some freedom."""
    options = chain(first, _candidates(theory.assumptions, step, found))
    candidates = (c for c in options if _excludes(c, found) and not _begs(c, step))
    plausible = (
        candidate
        for candidate in islice(candidates, MAX_CANDIDATES)
        if survives(theory.adding(candidate), step) and _leaves_room(theory, candidate)
    )
    for candidate in islice(plausible, MAX_PROOFS):
        if theory.adding(candidate).proves(step, DEPTH):
            return candidate
    return None


def broken_conditions(step: Relation, found: Refutation) -> list[Proposition]:
    """What the step needs in order to be defined, and the counterexample lacks."""
    options = (option for each in conditions(step) for option in _alternatives(each))
    return [each for each in options if each.free and _excludes(each, found)]


def _alternatives(condition: Proposition) -> Iterator[Proposition]:
    """The condition, or stronger ones, in a form that can follow `assume`."""
    match condition:
        case ForAll(body, index, lower, upper):
            for each in _alternatives(body):
                yield ForAll(each, index, lower, upper) if index in each.free else each
        case Either(first, second):
            yield from _alternatives(first)
            yield from _alternatives(second)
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
    variables = sorted(step.free, key=lambda v: v.name)
    symbols = [v for v in variables if isinstance(v, Symbol)]
    for s in (s for s in symbols if s.integer):
        least = int(found.values.get((s.name, ()), 0)) + 1
        yield from (s >= bound for bound in sorted({least, least + 1, 0, 1, 2}))
    if not found.defined:
        yield from broken_conditions(step, found)
    reals = [s for s in symbols if not s.integer]
    for s in reals:
        yield from (unequal(s, 0), unequal(s, 1), s >= 0, s > 0, s <= 1, s < 1, s >= 1, s > 1)
    for s, other in permutations(symbols, 2):
        if s.integer == other.integer:
            yield from (s <= other, s < other)
    index = fresh("i", {v for each in (*stated, step) for v in each.free})
    for array in variables:
        if isinstance(array, Array) and array.rank == 1:
            for each in (array[index] >= 0, array[index] > 0, array[index] <= 1):
                yield ForAll(each, index, None, None)


def _begs(candidate: Proposition, step: Relation) -> bool:
    """To assume the step itself is no repair."""
    return isinstance(candidate, Relation) and normal(candidate.gap) == normal(step.gap)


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


def _leaves_room(theory: Theory, candidate: Proposition) -> bool:
    """`p <= 0` after `p >= 0` repairs many a step, but it is not what the author meant."""
    body, binders = quantifiers(candidate)
    assert isinstance(body, Relation)
    sign = {"<=": "<", ">=": ">"}.get(body.sign, body.sign)
    strict: Proposition = Relation(body.left, sign, body.right)
    for binder in reversed(binders):
        strict = ForAll(strict, binder.index, binder.lower, binder.upper)
    return theory.adding(strict).search().any_allowed(EFFORT)
