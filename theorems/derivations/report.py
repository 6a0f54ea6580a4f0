"""The verdicts on a derivation."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, get_args

from theorems.derivations.parsing.tree import Declaration, Position
from theorems.expressions import markup
from theorems.expressions.intervals import rounded
from theorems.kernel.rules import Theorem
from theorems.outcome import ExitCode, VerificationError, exit_code

Outcome = Literal["proved", "conditional", "gap", "refuted", "undecided", "unread"]
OUTCOMES = get_args(Outcome)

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
    """True if the step is proved or conditional. The wording of `notes` and `needs` may change."""

    line: int
    outcome: Outcome
    witness: Witness | None = None
    notes: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()  # the conditions of a conditional step, or the fact a gap lacks
    cell: int | None = None
    reading: str | None = None  # in plain syntax
    file: str | None = field(default=None, compare=False)
    written: str = field(default="", compare=False, repr=False)  # its line
    typeset: str = field(default="", compare=False, repr=False)  # in LaTeX
    theorems: tuple[Theorem, ...] = field(default=(), compare=False, repr=False)

    def __bool__(self) -> bool:
        return self.outcome in ("proved", "conditional")

    @property
    def place(self) -> Position:
        return Position(self.line, self.cell, self.file)


@dataclass(frozen=True)
class DerivationReport:
    """True only if every step is. `notes` say how the file was read."""

    steps: tuple[StepReport, ...]
    notes: tuple[str, ...] = ()
    format: int = 1
    declarations: tuple[Declaration, ...] = field(default=(), repr=False)

    def __bool__(self) -> bool:
        return all(self.steps)

    @property
    def exit_code(self) -> ExitCode:
        return exit_code(false=any(s.outcome == "refuted" for s in self.steps), undecided=not self)

    @property
    def totals(self) -> str:
        counts = Counter(step.outcome for step in self.steps)
        always = ("proved", "refuted", "undecided")
        return ", ".join(f"{counts[o]} {o}" for o in OUTCOMES if counts[o] or o in always) + "."

    def to_json(self) -> dict[str, Any]:
        steps = [
            {
                "file": step.file,
                "cell": step.cell,
                "line": step.line,
                "outcome": step.outcome,
                "reading": step.reading,
                "needs": [*step.needs],
                "witness": _json(step.witness),
                "notes": [*step.notes],
            }
            for step in self.steps
        ]
        declarations = [
            {
                "file": each.place.file,
                "cell": each.place.cell,
                "line": each.place.line,
                "kind": each.kind,
                "reading": str(each),
            }
            for each in self.declarations
        ]
        return {"format": self.format, "steps": steps, "declarations": declarations}

    def raise_for_failure(self) -> None:
        problems = [
            "\n    ".join([f"{step.place}: {step.outcome}", *details(step)])
            for step in self.steps
            if not step
        ]
        if problems:
            raise VerificationError("\n".join([*problems, *self.notes]))

    def _repr_html_(self) -> str:
        parts = [markup.paragraph("", self.totals), *map(markup.paragraph, self.notes)]
        if listed := "\n".join(f"{each.place}: {each}" for each in self.declarations):
            parts.append(markup.folded("Declarations", markup.preformatted(listed)))
        parts += (f'<div style="margin: 1em 0">{_html(step)}</div>' for step in self.steps)
        return "".join(parts)


def _html(step: StepReport) -> str:
    return markup.box(
        markup.verdict(step.outcome, str(step.place)),
        markup.formula(step.typeset) if step.typeset else markup.preformatted(step.written),
        *map(markup.paragraph, details(step)),
    )


def _json(witness: Witness | None) -> dict[str, Any] | None:
    if witness is None:
        return None
    return {"values": {**witness.values}, "left": witness.left, "right": witness.right}


def details(step: StepReport) -> list[str]:
    """What there is to say about a step, line by line."""
    lead = "given" if step.outcome == "conditional" else "it would need"
    said = [*(f"{lead}: {each}" for each in step.needs), *step.notes]
    if (witness := step.witness) is None:
        return said
    sides = [f"left side:  {_cut(witness.left)}", f"right side: {_cut(witness.right)}"]
    return [*([f"at {_listed(witness.values)}"] if witness.values else []), *sides, *said]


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
