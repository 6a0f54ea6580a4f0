"""The verdicts on a derivation."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from theorems.expressions.intervals import rounded
from theorems.outcome import ExitCode, VerificationError, exit_code

MAX_LISTED = 30  # values of a witness that are printed
MAX_WIDTH = 60  # of a fraction that is printed in full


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
    sides = [f"left side:  {_cut(witness.left)}", f"right side: {_cut(witness.right)}"]
    return [*([f"at {_listed(witness.values)}"] if witness.values else []), *sides, *step.notes]


def _listed(values: Mapping[str, str]) -> str:
    listed, rest = [*values.items()], ""
    if len(listed) > MAX_LISTED:
        listed = [(name, value) for name, value in listed if value != "0" or "[" not in name]
        rest = ", and every other element 0"
    if len(listed) > MAX_LISTED:
        listed, rest = listed[:MAX_LISTED], f", ... (the JSON has all {len(values):,} values)"
    return ", ".join(f"{name} = {_cut(value)}" for name, value in listed) + rest


def _cut(number: str) -> str:
    return rounded(Fraction(number), 12) if len(number) > MAX_WIDTH and "/" in number else number
