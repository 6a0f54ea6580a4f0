"""What a document may leave unsaid. A step that is proved with its help is conditional."""

from collections.abc import Iterator, Sequence

from theorems.derivations.deciding import Theory, nonempty
from theorems.derivations.lowering.problem import Problem
from theorems.derivations.repair import alternatives
from theorems.expressions.walk import binders, subterms
from theorems.kernel.conditions import conditions
from theorems.kernel.normal import normal
from theorems.kernel.propositions import Proposition
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Apply, Element, Relation, Symbol, Term


def tacit(theory: Theory, problem: Problem) -> Iterator[Proposition]:
    """What makes the goal defined and its ranges not empty, where the theory does not."""
    goal, seen = problem.goal, set[object]()
    sizes = [v >= 1 for v in problem.variables if isinstance(v, Symbol) and v.name in ("n", "N")]
    for each in (*nonempty(goal), *sizes, *_indices_in_range(goal), *conditions(goal)):
        key = (normal(each.gap), each.sign) if isinstance(each, Relation) else each
        if key not in seen and each.free and not theory.proves(each, 0):
            seen.add(key)
            yield from [*alternatives(each)][:1]


def forcing_no_value(theory: Theory, wanted: Sequence[Proposition]) -> tuple[Proposition, ...]:
    """Less each that, with those before it, would force a value, as n <= 1 does after n >= 1."""

    def forces_value(supposed: Sequence[Proposition]) -> bool:
        bounds = [each for each in supposed if isinstance(each, Relation) and each.sign != "="]
        wider = theory.adding(*supposed)
        least = (int(each.strict and each.gap.is_integer) for each in bounds)
        tight = [each.gap <= k for each, k in zip(bounds, least, strict=True) if each.sign != "!="]
        return any(wider.shows(each) and not theory.shows(each) for each in tight)

    if not forces_value(wanted):
        return tuple(wanted)
    kept: list[Proposition] = []
    for each in wanted:
        kept += [] if forces_value([*kept, each]) else [each]
    return tuple(kept)


def needed(
    declared: Theory, goal: Relation, theorem: Theorem, supposed: Sequence[Proposition]
) -> list[Proposition]:
    """Those of the suppositions that the proof rests on, less any that the others imply."""
    used = {h for proof in theorem.arguments["proofs"] for h in proof.hypotheses}
    kept = [each for each in supposed if each in used or not used.isdisjoint(conditions(each))]
    for each in reversed(kept) if len(kept) > 1 else ():
        others = (other for other in kept if other is not each)
        if Theory([*declared.assumptions, *others]).proves(each, 0):
            kept.remove(each)
    # A proof may use more than it must.
    return [] if kept and not conditions(goal) and declared.proves(goal, 0) else kept


def _indices_in_range(goal: Relation) -> Iterator[Relation]:
    """An x_j beside a sum of the x_i is taken to be one of its terms."""
    sums = binders(goal)
    ends = {v for s in sums for v in s.lower.free | s.upper.free}
    loose = {
        slot
        for part, bound in subterms(goal)
        for slot in _slots(part)
        if isinstance(slot[1], Symbol) and slot[1].integer and slot[1] not in bound | ends
    }
    for s in (s for s in sums if s.lower.free | s.upper.free <= goal.free):
        inside = [part for part, _ in subterms(s.body)]
        summed = {place for part in inside for place, index in _slots(part) if index == s.index}
        sifted = {
            a for p in inside if isinstance(p, Apply) and s.index in p.args for _, a in _slots(p)
        }
        for place, index in sorted(loose, key=repr):
            if index in sifted or (place in summed and place != "delta"):
                yield from (index >= s.lower, index <= s.upper)


def _slots(term: Term) -> list[tuple[object, Term]]:
    if isinstance(term, Element):
        return [((term.array, k), index) for k, index in enumerate(term.indices)]
    if isinstance(term, Apply) and term.function == "delta":
        return [("delta", arg) for arg in term.args]
    return []
