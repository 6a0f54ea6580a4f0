"""Checking each step of a derivation."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from theorems.derivations import citing, notes, plain
from theorems.derivations.deciding import TIMEOUT, Theory, Verdict
from theorems.derivations.judging import Judge
from theorems.derivations.lowering.problem import Problem
from theorems.derivations.parsing.latex.steps import parse_document
from theorems.derivations.parsing.syntax import parse
from theorems.derivations.repair import advice
from theorems.derivations.report import DerivationReport, StepReport
from theorems.kernel.terms import Relation, Term
from theorems.outcome import UsageError, unknown_name

FORMATS = ("plain", "latex", "markdown", "notebook")


def derive(
    text: str, *, format: str = "plain", strict: bool = False, timeout: float = TIMEOUT
) -> DerivationReport:
    """Check each step of a derivation, for every value that its assumptions allow.

    `text` is the content of a file in that format: plain, latex, markdown or notebook. With
    `strict`, a document is held to what it declares, as a plain file is. `timeout` is the seconds
    that one step may take. Raises `UsageError`, naming the line, if the text is malformed.
    """
    checker = Checker(text, format, strict=strict, timeout=timeout)
    steps = tuple(checker.steps())
    return DerivationReport(steps, checker.notes, declarations=checker.source.declarations)


class Checker:
    """It reads the whole text at once, and then decides a step at a time."""

    def __init__(
        self,
        text: str,
        format: str = "plain",
        path: Path | None = None,
        *,
        strict: bool = False,
        timeout: float = TIMEOUT,
    ) -> None:
        if not isinstance(text, str):
            raise UsageError(f"text must be the derivation as a str, not {type(text).__name__}")
        if not isinstance(timeout, int | float) or not 0 < timeout < math.inf:
            raise UsageError(f"timeout is {timeout!r}; it must be a positive number of seconds")
        if format not in FORMATS:
            raise unknown_name("format", str(format), FORMATS)
        self.judge, self.format = Judge(timeout, strict=strict), format
        if format == "plain":
            self.source, self.notes = plain.reviewed(
                parse(text, str(path) if path else None), self.judge
            )
        else:
            self.source = parse_document(text, format, path)
            self.notes = self.source.warnings
        for each in self.source.declarations:
            if each.kind == "use":
                citing.theorems_of(each)
        if path is None and not self.source.steps:
            raise UsageError("line 1: there is no step to check: no display holds a relation")

    def steps(self) -> Iterator[StepReport]:
        return map(self.judge.report, self.source.steps)


def reported(
    verdict: Verdict,
    theory: Theory,
    step: Relation,
    line: int = 1,
    lets: Mapping[str, Term] | None = None,
) -> StepReport:
    """A verdict on terms that came from no text, in words."""
    if verdict.theorem:
        return StepReport(line, "proved")
    if (found := verdict.refutation) is None:
        return StepReport(line, "undecided", notes=(*notes.why_undecided(verdict, step),))
    said = [*notes.about_witness(found, step, lets or {})]
    with suppress(Exception):  # the verdict stands without advice
        said += advice(theory, step, found, lets or {})
    return StepReport(
        line, "refuted", notes.witness(found, Problem(step, theory.assumptions)), (*said,)
    )
