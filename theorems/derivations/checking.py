"""Checking each step of a derivation."""

from collections.abc import Iterator
from pathlib import Path

from theorems.derivations import citing, plain
from theorems.derivations.deciding import TIMEOUT, checked_timeout
from theorems.derivations.judging import Judge
from theorems.derivations.parsing.latex.steps import parse_document
from theorems.derivations.parsing.syntax import parse
from theorems.derivations.report import DerivationReport, StepReport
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
        if format not in FORMATS:
            raise unknown_name("format", str(format), FORMATS)
        self.judge, self.format = Judge(checked_timeout(timeout), strict=strict), format
        if format == "plain":
            parsed = parse(text, str(path) if path else None)
            self.source, self.notes = plain.reviewed(parsed, self.judge)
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
