"""What the command asks of one child process."""

from dataclasses import dataclass, replace
from pathlib import Path

from theorems.conformance.checking import Options, inconclusive
from theorems.conformance.report import CheckReport, Obstacle
from theorems.contracts import contract_named


@dataclass(frozen=True)
class Request:
    contract: str
    target: str  # as it was typed
    folder: Path  # where it was typed
    options: Options
    timeout: float
    function: str | None = None
    definitions_only: bool = False
    is_command: bool = False
    # The files of the same folder that are checked with it, by the names of their modules.
    classmates: frozenset[str] = frozenset()
    most_memory: int | None = None  # in bytes

    def obstructed(self, obstacle: Obstacle | None, cause: str) -> CheckReport:
        report = inconclusive(contract_named(self.contract), self.target, cause)
        return replace(report, obstacle=obstacle)
