"""What the command asks of one child process."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from theorems.conformance.discovery.candidate import Candidate
from theorems.conformance.options import Options
from theorems.conformance.outcomes import LawReport
from theorems.conformance.report import CheckReport, Obstacle, inconclusive
from theorems.conformance.targets.source import SourceFile
from theorems.contracts import contract_named

_TEST = """import subprocess
import sys

def test_{name}():
    command = {command!r}
    assert subprocess.run([sys.executable, '-m', *command]).returncode == 0
"""


@dataclass(frozen=True, eq=False)
class Request:
    contract: str
    target: str  # what the report calls it
    folder: Path  # where the command was typed
    options: Options
    timeout: float
    is_command: bool = False
    place: str = ""  # the file or the module, as it was typed
    source: SourceFile | None = None  # of a file
    name: str | None = None  # of the callable, if that is settled
    candidate: Candidate | None = None
    lazily: bool = False  # without first trying to import the whole file
    python: str | None = None
    # The files of its folder that are checked with it, by the names of their modules.
    other_targets: Collection[str] = ()
    most_memory: int | None = None  # in bytes
    unread: CheckReport | None = None  # on a file that could not be read, and needs no child

    def placed(self, report: CheckReport) -> CheckReport:
        """With what was known of its place before anything ran."""
        if self.source:
            report = replace(report, file=str(self.source.path))
        if self.candidate:
            report = replace(report, line=self.candidate.line, cell=self.candidate.cell)
        return report

    def obstructed(
        self, obstacle: Obstacle | None, cause: str, remedy: str | None = None
    ) -> CheckReport:
        report = inconclusive(contract_named(self.contract), self.target, cause)
        return self.placed(replace(report, obstacle=obstacle, remedy=remedy))

    @property
    def more_time(self) -> str:
        return f"# If it is only slow, allow it more time: --timeout {5 * self.timeout:g}"

    def command(self, *flags: str) -> list[str]:
        """What checks this alone."""
        target = f"{self.place}:{self.name}" if self.name else self.place
        named = ["--command", self.target] if self.is_command else [target]
        return ["theorems", "check", self.contract, *named, *flags]

    def with_tests(self, report: CheckReport, *flags: str) -> CheckReport:
        """Where there is no function to import, the test to paste runs the command again."""
        options, command = self.options, self.command(*flags)
        command += ["--returns", ",".join(options.returns)] if options.returns else []
        command += ["--variant", ",".join(options.variants)] if options.variants else []
        command += [part for each in options.arguments for part in ("--arg", each)]
        command += ["--seed", str(options.seed)] if options.seed else []

        def with_test(law: LawReport) -> LawReport:
            strict = ["--strict"] if options.strict or law.outcome == "warned" else []
            test = _TEST.format(name=self.contract.replace("-", "_"), command=command + strict)
            found = law.counterexample
            return replace(law, counterexample=replace(found, test=test)) if found else law

        return replace(report, laws=tuple(map(with_test, report.laws)))
