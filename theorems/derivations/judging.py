"""From a step as it was written to its outcome, by way of every guess and reading that it needs."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from theorems.derivations import citing, notes, suppositions
from theorems.derivations.changes import small_change
from theorems.derivations.deciding import GAVE_UP, Theory, stopped
from theorems.derivations.limits import NotUnderstood
from theorems.derivations.lowering.problem import Problem, lowered
from theorems.derivations.parsing.tree import WrittenStep
from theorems.derivations.refuting.witness import Refutation
from theorems.derivations.repair import advice, missing_fact
from theorems.derivations.report import StepReport
from theorems.kernel import rules
from theorems.kernel.propositions import Proposition
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Relation
from theorems.proving.derived import relation
from theorems.proving.effort import limited

MAX_LEMMAS = 6  # earlier steps that may help with a hard one
_HOLDS, _FAILS = {"proved", "conditional"}, {"refuted", "gap"}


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
                yield notes.obstacle(theory.obstacle, theory, problem)

    def report(self, step: WrittenStep) -> StepReport:
        found = self._report_on(step, advise=True)
        for ambiguity, other in step.others:
            if found.outcome in _FAILS or (found.outcome in _HOLDS and not ambiguity.settled):
                found = _agreed(found, self._report_on(other, advise=False), ambiguity.question)
        if step.premise and found.outcome in _FAILS:
            said = "it may be a supposition, for it does not hold of all values"
            found = replace(found, outcome="gap", notes=(said,))
            found = replace(found, outcome="undecided", witness=None) if self.strict else found
        place = step.place
        return replace(
            found,
            cell=place.cell,
            file=place.file,
            written=step.written,
            reading=str(step.relation) if step.relation else None,
            typeset=step.typeset or found.typeset,
        )

    def _report_on(self, step: WrittenStep, *, advise: bool) -> StepReport:
        try:
            with limited(seconds=3 * self.timeout):
                return self._judged(step, advise)
        except Exception as error:  # whatever went wrong, the other steps deserve their verdicts
            return StepReport(step.place.line, "undecided", notes=(stopped(error),))

    def _is_lenient(self, step: WrittenStep) -> bool:
        return step.usage is not None and not self.strict

    def _judged(self, step: WrittenStep, advise: bool) -> StepReport:
        line, lenient = step.place.line, self._is_lenient(step)
        if step.relation is None:
            return StepReport(line, "unread", notes=(step.problem,))
        try:
            problem = lowered(step, lenient=lenient)
        except NotUnderstood as error:
            return StepReport(line, "unread", notes=(error.problem,))
        own = tuple(each for each in problem.assumptions if each not in problem.borrowed)
        declared = self.theory(own, problem.consequences)
        for supposed in self._suppositions(declared, problem) if lenient else [()]:
            theory = self.theory((*own, *supposed), problem.consequences)
            cited = citing.cited(step, theory, problem.goal)
            goal = citing.as_cited(problem.goal, cited)
            if not (verdict := theory.decide(goal, [*self.proved, *cited], self.timeout)).obstacle:
                break
        report = StepReport(line, "undecided", typeset=notes.typeset(problem))
        if theorem := verdict.theorem:
            self.proved.append(theorem)
            guesses = [each.text for each in problem.caveats if each.kind == "guess"]
            used = suppositions.needed(declared, problem.goal, theorem, supposed)
            needs = (*guesses, *(notes.condition(each, problem) for each in used))
            if needs and not lenient:
                said = f"it is proved if you declare that {'; '.join(needs)}"
                return replace(report, notes=(said,))
            report = replace(report, needs=needs, theorems=(_as_written(theorem, problem),))
            return replace(report, outcome="conditional" if needs else "proved")
        if verdict.obstacle:
            return replace(report, notes=(notes.obstacle(verdict.obstacle, theory, problem),))
        if verdict.refutation is None:
            return replace(report, notes=(*notes.why_undecided(verdict, problem),))
        return self._failed(report, step, problem, theory, verdict.refutation, advise)

    def _suppositions(
        self, declared: Theory, problem: Problem
    ) -> Iterator[tuple[Proposition, ...]]:
        """Fewer each time, in case they cannot all hold: the prose may be about something else."""
        with suppress(*GAVE_UP):
            for borrowed in dict.fromkeys((tuple(problem.borrowed), ())):
                wider = self.theory((*declared.assumptions, *borrowed), problem.consequences)
                wanted = (*borrowed, *suppositions.tacit(wider, problem))
                yield suppositions.forcing_no_value(declared, wanted)
        yield ()

    def _failed(
        self,
        report: StepReport,
        step: WrittenStep,
        problem: Problem,
        theory: Theory,
        found: Refutation,
        advise: bool,
    ) -> StepReport:
        voiding = ("doubt",) if found.defined else ("doubt", "domain")
        if doubts := [each.text for each in problem.caveats if each.kind in voiding]:
            return replace(report, notes=(f"no proof was found, and {doubts[0]}",))
        said, rounded = [*notes.about_witness(found, problem)], [*notes.rounding(step, found)]
        if advise:
            with suppress(Exception):  # the verdict stands without advice
                needs, more = self._advice(step, problem, theory, found)
                report, said = replace(report, needs=needs), said + more
        numeric = not problem.goal.free and not problem.lets and not rounded
        report = replace(report, witness=notes.witness(found, problem), notes=(*said, *rounded))
        excusable = self._is_lenient(step) and not numeric
        return replace(report, outcome="gap" if excusable else "refuted")

    def _advice(
        self, step: WrittenStep, problem: Problem, theory: Theory, found: Refutation
    ) -> tuple[tuple[str, ...], list[str]]:
        """What the step would need, and notes."""
        lenient = self._is_lenient(step)
        change = found.defined and small_change(step, problem, theory, found, lenient=lenient)
        said = [change] if change else []
        if not lenient:
            return (), [*said, *advice(theory, problem, found)]
        if not problem.goal.free:
            return (), said
        fact = missing_fact(theory, problem, found)
        need = str(step.relation) if fact is problem.goal else notes.condition(fact, problem)
        return (need,), said


def _agreed(found: StepReport, other: StepReport, question: str) -> StepReport:
    """Two readings give a verdict only if they agree."""
    outcomes = {found.outcome, other.outcome}
    if (found.outcome, other.outcome) == ("proved", "conditional"):
        return replace(found, outcome="conditional", needs=other.needs)
    if other.outcome == "unread" or outcomes <= _HOLDS or outcomes <= _FAILS:
        return found
    verdicts = f"It is {found.outcome} as read here, and else {other.outcome}"
    said = f"it can be read in two ways: {question}? {verdicts}"
    return StepReport(found.line, "undecided", notes=(said,))


def _as_written(theorem: Theorem, problem: Problem) -> Theorem:
    """Of the step itself, where independence was used to rewrite its sides first."""
    if not problem.lemmas or problem.goal.sign == "!=":
        return theorem
    left, right = problem.lemmas
    way = -1 if "<" in problem.goal.sign else 1
    step = Relation(relation(left).left, problem.goal.sign, relation(right).left)
    return rules.combine(step, [(1, theorem), (way, left), (-way, right)])
