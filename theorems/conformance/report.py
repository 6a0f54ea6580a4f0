"""What a check found. These classes mirror the JSON, and need nothing heavy to be read."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self

from theorems.outcome import VerificationError

Verdict = Literal["conforms", "violates", "inconclusive"]
Outcome = Literal["passed", "failed", "warned", "skipped"]
# What kept a target from a verdict, where that has nothing to do with its mathematics.
Obstacle = Literal["load-error", "no-function", "timeout", "crash", "protocol-error"]


@dataclass(frozen=True)
class Counterexample:
    """The law wants `got` to stand in `relation` to `expected`, give or take `margin`."""

    input: Mapping[str, Any]
    what: str
    got: Any
    relation: str
    expected: Any
    margin: float
    test: str


@dataclass(frozen=True)
class LawReport:
    id: str
    statement: str
    claim: str | None
    outcome: Outcome
    examples: int
    counterexample: Counterexample | None
    # The likely mistake; or why the law was skipped; or what its pass does not show.
    diagnosis: str | None


@dataclass(frozen=True)
class CheckReport:
    contract: str
    target: str
    verdict: Verdict
    reading: str | None
    variants: tuple[str, ...]
    laws: tuple[LawReport, ...]
    cause: str | None = None  # of an inconclusive verdict
    file: str | None = None
    obstacle: Obstacle | None = None

    def __bool__(self) -> bool:
        return self.verdict == "conforms"

    def __str__(self) -> str:
        from theorems.conformance.wording import screen

        return "\n".join("".join(text for text, _ in line) for line in screen(self))

    def raise_for_failure(self) -> None:
        """Raise `VerificationError`, with the whole report, unless the verdict is `conforms`."""
        __tracebackhide__ = True
        if not self:
            raise VerificationError(str(self))

    def to_json(self) -> dict[str, Any]:
        return {
            **asdict(self),
            "variants": list(self.variants),
            "laws": list(map(asdict, self.laws)),
        }

    @classmethod
    def from_json(cls, document: Mapping[str, Any]) -> Self:
        def law(entry: Mapping[str, Any]) -> LawReport:
            found = entry["counterexample"]
            return LawReport(**{**entry, "counterexample": found and Counterexample(**found)})

        laws = tuple(map(law, document["laws"]))
        return cls(**{**document, "variants": tuple(document["variants"]), "laws": laws})
