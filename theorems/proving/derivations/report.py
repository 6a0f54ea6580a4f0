"""The verdicts on a derivation."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from theorems.outcome import ExitCode, VerificationError, exit_code


@dataclass(frozen=True)
class Witness:
    """Allowed values, such as {"n": "2", "x[1]": "1/2"}, and the two sides of the step there."""

    values: Mapping[str, str]
    left: str
    right: str


@dataclass(frozen=True)
class StepReport:
    """True only if the step is proved. `notes` are for people, and their wording may change."""

    line: int
    outcome: Literal["proved", "refuted", "undecided"]
    witness: Witness | None = None
    notes: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.outcome == "proved"


@dataclass(frozen=True)
class DerivationReport:
    """True only if every step is proved. `notes` say how the file was read."""

    steps: tuple[StepReport, ...]
    notes: tuple[str, ...] = ()
    format: int = 1

    def __bool__(self) -> bool:
        return all(self.steps)

    @property
    def exit_code(self) -> ExitCode:
        return exit_code(false=any(s.outcome == "refuted" for s in self.steps), undecided=not self)

    def to_json(self) -> dict[str, Any]:
        steps = [
            {"line": step.line, "outcome": step.outcome, "witness": _json(step.witness)}
            for step in self.steps
        ]
        return {"format": self.format, "steps": steps}

    def raise_for_failure(self) -> None:
        problems = [
            "\n    ".join([f"line {step.line}: {step.outcome}", *details(step)])
            for step in self.steps
            if not step
        ]
        if problems:
            raise VerificationError("\n".join([*problems, *self.notes]))


def _json(witness: Witness | None) -> dict[str, Any] | None:
    if witness is None:
        return None
    return {"values": {**witness.values}, "left": witness.left, "right": witness.right}


def details(step: StepReport) -> list[str]:
    """What there is to say about a step, line by line."""
    if (witness := step.witness) is None:
        return [*step.notes]
    values = ", ".join(f"{name} = {value}" for name, value in witness.values.items())
    sides = [f"left side:  {witness.left}", f"right side: {witness.right}"]
    return [*([f"at {values}"] if values else []), *sides, *step.notes]
