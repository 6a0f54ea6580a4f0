"""Deciding each step: first look for a witness, then for a proof."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from numbers import Real

from theorems.kernel.polynomial import Refusal
from theorems.kernel.propositions import Proposition, Relation
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import lift
from theorems.outcome import UsageError
from theorems.proving.deadline import within
from theorems.proving.derivations import notes
from theorems.proving.derivations.proof import assumptions_of, expandable, setting_of
from theorems.proving.derivations.reading import Derivation, read
from theorems.proving.derivations.repair import assume_line, broken_conditions, repair
from theorems.proving.derivations.report import DerivationReport, StepReport
from theorems.proving.derivations.witness import Search
from theorems.proving.prover import prove

TIMEOUT = 10.0
# Each round spends this effort on a witness, then searches this deep for a proof.
ROUNDS = ((3_000, 0), (10_000, 1), (60_000, 2), (150_000, 3), (0, 4), (300_000, 5))
MODEL_EFFORT = 400_000  # to find any values that satisfy the assumptions
MAX_LEMMAS = 6  # earlier steps that may help with a hard one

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
        if not isinstance(timeout, Real) or not 0 < timeout < math.inf:
            raise UsageError(f"timeout is {timeout!r}; it must be a positive number of seconds")
        self.derivation: Derivation = read(text)
        self.timeout = timeout
        self.setting = setting_of(self.derivation.assumptions)
        self.obstacle = self._obstacle()
        self.notes = (*notes.reading(self.derivation), *filter(None, [self.obstacle]))
        self.proved: list[Theorem] = []

    def _obstacle(self) -> str | None:
        """Why no step can be decided, if none can: a contradiction would prove anything."""
        if not self.derivation.assumptions:
            return None
        with suppress(TimeoutError, *_GAVE_UP):
            return within(self.timeout, self._unsatisfied)
        return "No values that satisfy the assumptions were found in time, so nothing is decided."

    def _unsatisfied(self) -> str | None:
        assumptions = assumptions_of(self.derivation.assumptions)
        search = Search(assumptions, None)
        if search.any_allowed(MODEL_EFFORT // 20):
            return None
        if prove(self.setting.context, lift(0) > 0, 0):
            return "No values satisfy the assumptions, so nothing is decided."
        if search.any_allowed(MODEL_EFFORT):
            return None
        advice = " Those about every integer may need a range, such as: for i in 1..n"
        return "No values were found that satisfy the assumptions, so nothing is decided." + (
            advice if assumptions.endless else ""
        )

    def steps(self) -> Iterator[StepReport]:
        for line, step in self.derivation.steps:
            report = StepReport(line, "undecided")
            if not self.obstacle:
                reports = [report]
                with suppress(*_GAVE_UP):
                    try:
                        within(self.timeout, partial(_collect, reports, self._verdicts(line, step)))
                    except TimeoutError:
                        if reports[-1].outcome == "undecided":
                            late = (*reports[-1].notes, f"stopped after {self.timeout:g} s")
                            reports.append(replace(reports[-1], notes=late))
                report = reports[-1]
            yield report

    def _verdicts(self, line: int, step: Relation) -> Iterator[StepReport]:
        """Ever better reports, of which the last before the time is up stands."""
        search = Search(assumptions_of(self.derivation.assumptions, step), step)
        hints = tuple(notes.undeclared_integers(step))
        too_large = not expandable(step)
        for effort, depth in ROUNDS:
            if search.run(effort):
                yield from self._refutations(line, step, search)
                return
            try:
                if too_large:
                    raise Refusal("the expansion is too large")
                result = self._attempt(step, depth)
                if isinstance(result, Theorem):
                    self.proved.append(result)
                    yield StepReport(line, "proved")
                    return
                note = notes.left_over(self.setting.context, step, result)
            except _GAVE_UP:
                too_large, note = True, "too large to multiply out"
            tried = [f"it held at the {search.held:,} allowed values tried"] * (search.held > 1)
            yield StepReport(line, "undecided", notes=(note, *tried, *hints))

    def _attempt(self, step: Relation, depth: int) -> Theorem | Proposition:
        result = self.setting.establish(step, depth)
        lemmas = [each for each in self.proved[-MAX_LEMMAS:] if each.conclusion.free & step.free]
        if isinstance(result, Theorem) or not lemmas or depth not in (2, 3):
            return result
        helped = self.setting.establish(step, depth - 1, lemmas)
        return helped if isinstance(helped, Theorem) else result

    def _refutations(self, line: int, step: Relation, search: Search) -> Iterator[StepReport]:
        assert search.found is not None
        yield StepReport(line, "refuted", notes.witness(search.found))
        search.shrink()
        found = search.found
        report = StepReport(line, "refuted", notes.witness(found), tuple(notes.undefined(found)))
        needed = [] if found.defined else broken_conditions(step, found)[:1]
        partly = (f"to be defined there it needs: {assume_line(each)}" for each in needed)
        yield replace(report, notes=(*report.notes, *partly))
        if added := repair(self.derivation.assumptions, step, found):
            yield replace(report, notes=(*report.notes, f"it is proved if you add: {added}"))


def _collect(into: list[StepReport], reports: Iterator[StepReport]) -> None:
    for report in reports:
        into.append(report)  # one by one, since the time may run out at any moment
