"""Deciding each step: first look for a witness, then for a proof."""

import math
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from theorems.derivations import notes
from theorems.derivations.parsing.derivation import Derivation, read
from theorems.derivations.proof import assumptions_of, expandable, setting_of
from theorems.derivations.refuting.elimination import eliminated, is_irrational
from theorems.derivations.refuting.witness import Counterexample, Search
from theorems.derivations.repair import broken_conditions, repair
from theorems.derivations.report import DerivationReport, StepReport
from theorems.kernel.polynomial import Refusal
from theorems.kernel.propositions import Proposition
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Relation, lift
from theorems.outcome import UsageError
from theorems.proving.deadline import within
from theorems.proving.prover import prove

TIMEOUT = 10.0
# Each round spends this effort on a witness, then searches this deep for a proof.
ROUNDS = ((3_000, 0), (12_000, 1), (120_000, 2), (200_000, 3), (300_000, 4), (700_000, 5))
MODEL_EFFORT = 400_000  # to find any values that satisfy the assumptions
REPAIR_SHARE = 0.2  # of the timeout, to look for an assumption that repairs a refuted step
MAX_LEMMAS = 6  # earlier steps that may help with a hard one

_Item = TypeVar("_Item")
_CONTRADICTORY = "No values satisfy the assumptions, so nothing is decided."
_GAVE_UP = (Refusal, RecursionError, MemoryError)


def derive(text: str, *, timeout: float = TIMEOUT) -> DerivationReport:
    """Check each step of a derivation, for every value that its assumptions allow.

    `text` is the content of a derivation file, and `timeout` the seconds that one step may take.
    Raises `UsageError`, naming the line, if the text is malformed.
    """
    checker = Checker(text, timeout)
    return DerivationReport(tuple(checker.steps()), checker.notes)


class Checker:
    def __init__(self, text: str, timeout: float) -> None:
        if not isinstance(text, str):
            raise UsageError(f"text must be the derivation as a str, not {type(text).__name__}")
        if not isinstance(timeout, int | float) or not 0 < timeout < math.inf:
            raise UsageError(f"timeout is {timeout!r}; it must be a positive number of seconds")
        self.derivation: Derivation = read(text)
        self.timeout = timeout
        self.setting = setting_of(self.derivation.assumptions)
        self.obstacle = self._obstacle()
        self.notes = (*notes.reading(self.derivation), *filter(None, [self.obstacle]))
        self.proved: deque[Theorem] = deque(maxlen=MAX_LEMMAS)

    def _obstacle(self) -> str | None:
        """Why no step can be decided, if none can: a contradiction would prove anything."""
        if not self.derivation.assumptions:
            return None
        try:
            return within(self.timeout, self._unsatisfied)
        except (TimeoutError, *_GAVE_UP):
            return "No values were found in time that meet the assumptions, so nothing is decided."
        except Exception as error:
            return f"Nothing is decided: the search for values {notes.stopped(error, self.timeout)}"

    def _unsatisfied(self) -> str | None:
        assumptions = assumptions_of(self.derivation.assumptions)
        search = Search(assumptions, None)
        if search.any_allowed(MODEL_EFFORT // 20):
            return None
        if prove(self.setting.context, lift(0) > 0, 0):
            return self._contradiction(0) or _CONTRADICTORY
        solved = Search(assumptions_of(eliminated(self.derivation.assumptions).rest), None)
        if solved.any_allowed(MODEL_EFFORT // 20) or search.any_allowed(MODEL_EFFORT):
            return None
        if named := self._contradiction(1):
            return named
        advice = " Those about every integer may need a range, such as: for i in 1..n"
        return "No values were found that satisfy the assumptions, so nothing is decided." + (
            advice if assumptions.endless else ""
        )

    def _contradiction(self, depth: int) -> str | None:
        if (denied := _denied(self.derivation.assumptions, depth)) is None:
            return None
        culprit = notes.formula(notes.abbreviated(denied, self.derivation.lets))
        return f"{_CONTRADICTORY} The others rule out {culprit}."

    def steps(self) -> Iterator[StepReport]:
        for line, step in self.derivation.steps:
            yield StepReport(line, "undecided") if self.obstacle else self._decide(line, step)

    def _decide(self, line: int, step: Relation) -> StepReport:
        end = time.monotonic() + self.timeout
        searches = [Search(assumptions_of(self.derivation.assumptions, step), step)]
        reports = [StepReport(line, "undecided")]
        try:
            within(self.timeout, partial(_collect, reports, self._verdicts(line, step, searches)))
        except Exception as error:  # whatever went wrong, the other steps deserve their verdicts
            if not reports[-1]:
                said = (*reports[-1].notes, notes.stopped(error, self.timeout))
                reports.append(replace(reports[-1], notes=said))
        if found := searches[-1].found or searches[0].found:
            return self._refutation(line, step, found, end - time.monotonic())
        if not reports[-1]:  # a failed search leaves much behind that no later step needs
            self.setting = setting_of(self.derivation.assumptions)
        return reports[-1]

    def _verdicts(self, line: int, step: Relation, searches: list[Search]) -> Iterator[StepReport]:
        """Ever better reports, of which the last before the time is up stands."""
        hints = tuple(notes.undeclared_integers(step, {v.name for v in step.free}))
        note = "" if expandable(step) else notes.TOO_LARGE
        for effort, depth in ROUNDS:
            if depth == 1:  # a witness in fractions has had its chance
                searches += self._among_irrationals(step)
            for search in searches:
                if search.run(effort // len(searches)):
                    search.shrink()
                    return
            try:
                if note != notes.TOO_LARGE:
                    result = self._attempt(step, depth)
                    if isinstance(result, Theorem):
                        self.proved.append(result)
                        yield StepReport(line, "proved")
                        return
                    note = notes.left_over(self.setting.context, step, result)
            except _GAVE_UP:
                note = notes.TOO_LARGE
            except Exception as error:  # a fault in the prover need not cost a refutation
                note = notes.stopped(error, self.timeout)
            held = sum(search.held for search in searches)
            tried = [f"it held at the {held:,} allowed values tried"] * (held > 1)
            yield StepReport(line, "undecided", notes=(note, *tried, *hints))

    def _among_irrationals(self, step: Relation) -> Iterator[Search]:
        with suppress(*_GAVE_UP):
            solved = eliminated(self.derivation.assumptions)
            if any(map(is_irrational, solved.solutions.values())):
                step = step.replace(solved.solutions)
                yield Search(assumptions_of(solved.rest, step), step, solved.solutions)

    def _attempt(self, step: Relation, depth: int) -> Theorem | Proposition:
        lemmas = [each for each in self.proved if each.conclusion.free & step.free]
        if lemmas and depth in (2, 3):
            helped = self.setting.establish(step, depth - 2, lemmas)
            if isinstance(helped, Theorem):
                return helped
        return self.setting.establish(step, depth)

    def _refutation(
        self, line: int, step: Relation, found: Counterexample, spare: float
    ) -> StepReport:
        advice: list[str] = []
        with suppress(Exception):  # the verdict stands without advice
            seconds = max(min(spare, REPAIR_SHARE * self.timeout), 0)
            within(seconds, partial(_collect, advice, self._advice(step, found)))
        fractional = {name for (name, _), value in found.values.items() if value.denominator > 1}
        said = (
            *notes.difference(found),
            *notes.undefined(found, self.derivation.lets),
            *notes.undeclared_integers(step, fractional),
            *advice[-1:],
        )
        return StepReport(line, "refuted", notes.witness(found), said)

    def _advice(self, step: Relation, found: Counterexample) -> Iterator[str]:
        """The best last."""

        def written(assumption: Proposition) -> str:
            return notes.formula(notes.abbreviated(assumption, self.derivation.lets))

        for needed in [] if found.defined else broken_conditions(step, found)[:1]:
            yield f"to be defined it needs: assume {written(needed)}"
        if (added := repair(self.derivation.assumptions, step, found)) is not None:
            yield f"it is proved if you add: assume {written(added)}"


def _denied(assumptions: Sequence[Proposition], depth: int) -> Relation | None:
    """One whose opposite follows from the others."""
    for each in assumptions:
        others = setting_of([other for other in assumptions if other is not each])
        if isinstance(each, Relation) and prove(others.context, each.negation, depth):
            return each
    return None


def _collect(into: list[_Item], items: Iterator[_Item]) -> None:
    for item in items:
        into.append(item)  # one by one, since the time may run out at any moment
