"""From a step as it was written to its outcome, by way of every guess and reading that it needs."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from theorems.derivations import citing, notes
from theorems.derivations.changes import small_change
from theorems.derivations.deciding import GAVE_UP, Theory, Verdict, nonempty, stopped
from theorems.derivations.limits import NotUnderstood
from theorems.derivations.lowering.problem import Problem, lowered
from theorems.derivations.parsing.tree import WrittenStep
from theorems.derivations.refuting.witness import Refutation
from theorems.derivations.repair import advice, alternatives, missing_fact
from theorems.derivations.report import Outcome, StepReport
from theorems.expressions.walk import binders, subterms
from theorems.kernel import rules
from theorems.kernel.normal import normal
from theorems.kernel.propositions import Proposition, conditions
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Apply, Element, Relation, Symbol, Term
from theorems.proving.derived import relation
from theorems.proving.effort import limited

MAX_LEMMAS = 6  # earlier steps that may help with a hard one
_HOLDS, _FAILS = ("proved", "conditional"), ("refuted", "gap")


class Judge:
    """Unless `strict`, a document is given the benefit of what its prose may say."""

    def __init__(self, timeout: float, *, strict: bool) -> None:
        self.timeout, self.strict = timeout, strict
        self.proved: deque[Theorem] = deque(maxlen=MAX_LEMMAS)
        self.theory = lru_cache(maxsize=8)(Theory)

    def obstacles(self, problem: Problem) -> Iterator[str]:
        with suppress(*GAVE_UP), limited(seconds=self.timeout):
            theory = self.theory(problem.assumptions, problem.consequences)
            if theory.obstacle:
                yield notes.obstacle(theory.obstacle, theory, problem.lets)

    def report(self, step: WrittenStep) -> StepReport:
        found = self._reading(step, advise=True)
        for ambiguity, other in step.others:
            if found.outcome in _FAILS or (found.outcome in _HOLDS and not ambiguity.settled):
                found = self._beside(found, self._reading(other, advise=False), ambiguity.question)
        if step.premise and found.outcome in _FAILS:
            said = "it may be a supposition, for it does not hold of all values"
            found = replace(found, outcome="gap" if not self.strict else "undecided", notes=(said,))
            found = replace(found, witness=None) if self.strict else found
        place = step.place
        return replace(
            found,
            cell=place.cell,
            file=place.file,
            written=step.written,
            reading=str(step.relation) if step.relation else None,
            typeset=step.typeset or found.typeset,
        )

    def _beside(self, found: StepReport, other: StepReport, question: str) -> StepReport:
        """Two readings give a verdict only if they agree."""
        if other.outcome == "unread" or any(
            {found.outcome, other.outcome} <= {*s} for s in (_HOLDS, _FAILS)
        ):
            weaker = other.outcome == "conditional" and found.outcome == "proved"
            return replace(found, outcome="conditional", needs=other.needs) if weaker else found
        verdicts = f"It is {found.outcome} as read here, and else {other.outcome}"
        said = f"it can be read in two ways: {question}? {verdicts}"
        return StepReport(found.line, "undecided", notes=(said,))

    def _reading(self, step: WrittenStep, *, advise: bool) -> StepReport:
        try:
            with limited(seconds=3 * self.timeout):
                return self._judged(step, advise)
        except Exception as error:  # whatever went wrong, the other steps deserve their verdicts
            return StepReport(step.place.line, "undecided", notes=(stopped(error),))

    def _judged(self, step: WrittenStep, advise: bool) -> StepReport:
        line, lenient = step.place.line, step.usage is not None and not self.strict
        if step.relation is None:
            return StepReport(line, "unread", notes=(step.problem,))
        try:
            problem = lowered(step, lenient=lenient)
        except NotUnderstood as error:
            return StepReport(line, "unread", notes=(error.problem,))
        own = tuple(each for each in problem.assumptions if each not in problem.borrowed)
        theory = self.theory(own, problem.consequences)
        if not lenient:
            return self._worded(
                step, problem, theory, self._decide(step, problem, theory), (), advise
            )
        try:
            for borrowed in dict.fromkeys((tuple(problem.borrowed), ())):
                wider = self.theory((*own, *borrowed), problem.consequences)
                supposed = _leaving_room(theory, (*borrowed, *_defining(wider, problem)))
                wider = self.theory((*own, *supposed), problem.consequences)
                if not (verdict := self._decide(step, problem, wider)).obstacle:
                    return self._worded(step, problem, wider, verdict, supposed, advise)
        except GAVE_UP:
            pass
        verdict = self._decide(step, problem, theory)  # it is defined nowhere, as far as we can see
        return self._worded(step, problem, theory, verdict, (), advise)

    def _decide(self, step: WrittenStep, problem: Problem, theory: Theory) -> Verdict:
        cited = citing.cited(step, theory, problem.goal)
        return theory.decide(
            citing.as_cited(problem.goal, cited), [*self.proved, *cited], self.timeout
        )

    def _worded(
        self,
        step: WrittenStep,
        problem: Problem,
        theory: Theory,
        verdict: Verdict,
        supposed: Sequence[Proposition],
        advise: bool,
    ) -> StepReport:
        line, lenient = step.place.line, step.usage is not None and not self.strict
        report = StepReport(line, "undecided", typeset=notes.typeset(problem))
        if theorem := verdict.theorem:
            self.proved.append(theorem)
            guesses = [each.text for each in problem.caveats if each.kind == "guess"]
            used = self._needed(problem, theory, theorem, supposed)
            needs = (*guesses, *(notes.condition(each, problem) for each in used))
            if needs and not lenient:
                return replace(
                    report, notes=(f"it is proved if you declare that {'; '.join(needs)}",)
                )
            outcome: Outcome = "conditional" if needs else "proved"
            return replace(
                report, outcome=outcome, needs=needs, theorems=(_as_written(theorem, problem),)
            )
        if verdict.obstacle:
            return replace(report, notes=(notes.obstacle(verdict.obstacle, theory, problem.lets),))
        if (found := verdict.refutation) is None:
            return replace(report, notes=(*notes.why_undecided(verdict, problem.goal, problem),))
        voiding = ("doubt",) if found.defined else ("doubt", "domain")
        if doubts := [each.text for each in problem.caveats if each.kind in voiding]:
            return replace(report, notes=(f"no proof was found, and {doubts[0]}",))
        said = [*notes.about_witness(found, problem.goal, problem.lets)]
        said += notes.about_chance(found, problem)
        needs = ()
        rounded = notes.rounding(step, found)
        if advise:
            with suppress(Exception):  # the verdict stands without advice
                needs, more = self._advice(step, problem, theory, found, lenient)
                said += more
        numeric = not problem.goal.free and not problem.lets and not rounded
        return replace(
            report,
            outcome="gap" if lenient and not numeric else "refuted",
            witness=notes.witness(found, problem),
            notes=(*said, *filter(None, [rounded])),
            needs=needs,
        )

    def _advice(
        self, step: WrittenStep, problem: Problem, theory: Theory, found: Refutation, lenient: bool
    ) -> tuple[tuple[str, ...], list[str]]:
        if found.defined and (
            change := small_change(step, problem, theory, found, lenient=lenient)
        ):
            said = [change]
        else:
            said = []
        if not lenient:
            return (), [*said, *advice(theory, problem.goal, found, problem.lets, problem)]
        if not problem.goal.free:
            return (), said
        fact = missing_fact(theory, problem, found)
        return (
            str(step.relation) if fact is problem.goal else notes.condition(fact, problem),
        ), said

    def _needed(
        self, problem: Problem, theory: Theory, theorem: Theorem, supposed: Sequence[Proposition]
    ) -> list[Proposition]:
        """Those of the suppositions that the proof rests on, less any that the others imply."""
        if not supposed:
            return []
        used = {h for proof in theorem.arguments["proofs"] for h in proof.hypotheses}
        kept = [each for each in supposed if each in used or not used.isdisjoint(conditions(each))]
        own = [each for each in theory.assumptions if each not in supposed]
        for each in reversed(kept) if len(kept) > 1 else ():
            if Theory([*own, *(other for other in kept if other is not each)]).proves(each, 0):
                kept.remove(each)
        if kept and not conditions(problem.goal):  # a proof may lean on more than it must
            bare = self.theory(tuple(own), problem.consequences)
            return [] if bare.proves(problem.goal, 0) else kept
        return kept


def _as_written(theorem: Theorem, problem: Problem) -> Theorem:
    """Of the step itself, where independence was used to rewrite its sides first."""
    if not problem.lemmas or problem.goal.sign == "!=":
        return theorem
    left, right = problem.lemmas
    way = -1 if "<" in problem.goal.sign else 1
    step = Relation(relation(left).left, problem.goal.sign, relation(right).left)
    return rules.combine(step, [(1, theorem), (way, left), (-way, right)])


def _among_terms(goal: Relation) -> Iterator[Relation]:
    """The x_j beside a sum of the x_i is one of its terms."""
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
    is_delta = isinstance(term, Apply) and term.function == "delta"
    return [("delta", arg) for arg in term.args] if isinstance(term, Apply) and is_delta else []


def _leaving_room(theory: Theory, wanted: Sequence[Proposition]) -> tuple[Proposition, ...]:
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


def _defining(theory: Theory, problem: Problem) -> Iterator[Proposition]:
    """What makes the goal defined and its ranges not empty, where the theory does not."""
    seen = set()
    sizes = [v >= 1 for v in problem.variables if isinstance(v, Symbol) and v.name in ("n", "N")]
    for condition in (
        *nonempty(problem.goal),
        *sizes,
        *_among_terms(problem.goal),
        *conditions(problem.goal),
    ):
        key = (
            (normal(condition.gap), condition.sign)
            if isinstance(condition, Relation)
            else condition
        )
        if key not in seen and condition.free and not theory.proves(condition, 0):
            seen.add(key)
            yield from [*alternatives(condition)][:1]
