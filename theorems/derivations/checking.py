"""Checking each step of a derivation."""

import math
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress

from theorems.derivations import notes
from theorems.derivations.deciding import GAVE_UP, TIMEOUT, Theory, Verdict
from theorems.derivations.parsing.derivation import Derivation, read
from theorems.derivations.refuting.witness import Refutation
from theorems.derivations.repair import broken_conditions, repair
from theorems.derivations.report import DerivationReport, StepReport
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Relation, Term
from theorems.outcome import UsageError

MAX_LEMMAS = 6  # earlier steps that may help with a hard one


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
        self.theory = Theory(self.derivation.assumptions)
        found = self.theory.obstacle
        self.obstacle = notes.obstacle(found, self.theory, self.derivation.lets) if found else None
        self.notes = (*notes.reading(self.derivation), *filter(None, [self.obstacle]))
        self.proved: deque[Theorem] = deque(maxlen=MAX_LEMMAS)

    def steps(self) -> Iterator[StepReport]:
        for line, step in self.derivation.steps:
            verdict = self.theory.decide(step, self.proved, self.timeout)
            self.proved += filter(None, [verdict.theorem])
            yield reported(verdict, self.theory, step, line, self.derivation.lets)


def reported(
    verdict: Verdict,
    theory: Theory,
    step: Relation,
    line: int = 1,
    lets: Mapping[str, Term] | None = None,
) -> StepReport:
    """The verdict in words."""
    if verdict.theorem:
        return StepReport(line, "proved")
    if (found := verdict.refutation) is None:
        return StepReport(line, "undecided", notes=(*notes.why_undecided(verdict, step),))
    advice: list[str] = []
    with suppress(*GAVE_UP):  # the verdict stands without advice
        advice += _advice(theory, step, found, lets or {})
    fractional = {name for (name, _), value in found.values.items() if value.denominator > 1}
    said = (
        *notes.difference(found),
        *notes.undefined(found, lets or {}),
        *notes.undeclared_integers(step, fractional),
        *advice[-1:],
    )
    return StepReport(line, "refuted", notes.witness(found), said)


def _advice(
    theory: Theory, step: Relation, found: Refutation, lets: Mapping[str, Term]
) -> Iterator[str]:
    """The best last."""
    for needed in [] if found.defined else broken_conditions(step, found)[:1]:
        yield f"to be defined it needs: assume {notes.formula(notes.abbreviated(needed, lets))}"
    if (added := repair(theory, step, found)) is not None:
        yield f"it is proved if you add: assume {notes.formula(notes.abbreviated(added, lets))}"
