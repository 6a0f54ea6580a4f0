"""The kinds of evidence. Each runs afresh and says what it found."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from hypothesis.strategies import SearchStrategy

from theorems.claims.core.checks import Check, instances_of
from theorems.claims.core.search import search
from theorems.claims.core.statement import Statement
from theorems.expressions.evaluate import Values
from theorems.expressions.printing import text
from theorems.formatting import shown
from theorems.kernel.polynomial import Refusal
from theorems.kernel.propositions import Proposition
from theorems.proving.calculation import Result, Stuck

Status = Literal["holds", "fails", "undecided"]
Finding = tuple[Status, str]

MAX_FALSE_ALARM = 1e-6
_MAX_LISTED = 6  # checks that a detail spells out


@dataclass(frozen=True)
class Settings:
    seed: int
    examples: int


@dataclass(frozen=True, eq=False)
class KernelProof:
    """Accepted by the kernel, and shown not to be hollow: its hypotheses can be met, and there
    a neighbouring statement is false. A search needs no instance, since it finds its own."""

    result: Result
    instance: Values | None = None
    neighbour: Proposition | None = None
    kind = "proof"
    description = "The kernel checks the proof above for every size"

    def run(self, settings: Settings) -> Finding:
        if self.instance is not None and (trouble := self._at(self.instance)):
            return trouble
        try:
            self.result.checked  # noqa: B018  (computing it is the check)
        except Refuted as witness:
            return "fails", str(witness)
        except (Stuck, Refusal) as refusal:
            return "undecided", str(refusal)
        return "holds", "The kernel accepted it for every size"

    def _at(self, instance: Values) -> Finding | None:
        statement = Statement("", self.result.hypotheses, self.result.conclusions)
        if unmet := _first_failure(statement.setting(instance)):
            return "undecided", f"the instance does not meet {unmet}"
        for conclusion in statement.conclusions:
            if false := _first_failure(instances_of(text(conclusion), conclusion, instance)):
                return "fails", f"false at {shown(dict(instance), None, None)}: {false}"
        neighbour = self.neighbour
        if neighbour is not None and not _first_failure(instances_of("", neighbour, instance)):
            return "undecided", f"the instance does not refute the neighbour {text(neighbour)}"
        return None

    def _repr_html_(self) -> str:
        from theorems.claims.book import proof

        return proof(self)


class Refuted(Stuck):
    """There is no proof, because the statement is false. The message gives the witness."""


@dataclass(frozen=True, eq=False)
class Confirmation:
    """sympy's opinion of a proof: beside the kernel's, and never in its place."""

    proof: KernelProof
    kind = "sympy"

    @property
    def description(self) -> str:
        more = "" if self.proof.instance is None else ", and the statement at one size"
        return f"sympy checks the proof's identities of algebra{more}"

    def run(self, settings: Settings) -> Finding:
        from theorems.claims.core.confirmation import Rejected, confirmed

        try:
            theorems = self.proof.result.checked.theorems
            return "holds", confirmed(theorems, self.proof.instance, self.proof.neighbour)
        except (Stuck, Refusal):
            return "undecided", "there is no proof to confirm"
        except Rejected as rejected:
            return "fails", str(rejected)


@dataclass(frozen=True, eq=False)
class Computation:
    kind: Literal["exact", "calculus", "counterexample"]
    description: str
    function: Callable[[], Iterable[Check]]

    def run(self, settings: Settings) -> Finding:
        checks = list(self.function())
        if self.kind == "counterexample" and not any(check.refutes for check in checks):
            return "undecided", "it refutes nothing"
        trust = " (trusting sympy, checked numerically)" if self.kind == "calculus" else ""
        return _judged(checks, self.description + trust)


@dataclass(frozen=True, eq=False)
class Simulation:
    description: str
    function: Callable[[np.random.Generator], Iterable[Check]]
    false_alarm: float
    kind = "simulation"

    def __post_init__(self) -> None:
        if not 0 < self.false_alarm <= MAX_FALSE_ALARM:
            raise ValueError(
                f"false_alarm is {self.false_alarm}; at most {MAX_FALSE_ALARM} is allowed"
            )

    def run(self, settings: Settings) -> Finding:
        checks = list(self.function(np.random.default_rng(settings.seed)))
        return _judged(checks, f"{self.description} (false alarms at most {self.false_alarm:.0e})")


@dataclass(frozen=True, eq=False)
class Property:
    description: str
    function: Callable[..., Iterable[Check]]
    inputs: SearchStrategy[dict[str, Any]]
    kind = "property"

    def run(self, settings: Settings) -> Finding:
        found = search(self.function, self.inputs, settings.seed, settings.examples)
        if found.failure:
            inputs, problem = found.failure
            return "fails", f"{problem}; smallest input: {shown(inputs, None, None)[1:-1]}"
        # A strict filter can leave a handful of examples, which would show next to nothing.
        if found.valid < min(-(-settings.examples // 4), 20):
            return "undecided", f"only {found.valid} of {settings.examples} examples were valid"
        return "holds", f"{self.description} ({found.valid} valid examples)"


Evidence = KernelProof | Confirmation | Computation | Simulation | Property


def _first_failure(checks: Iterable[Check]) -> Check | None:
    return next((check for check in checks if not check.passed), None)


def _judged(checks: list[Check], description: str) -> Finding:
    if not checks:
        return "undecided", "it compared nothing"
    if failure := _first_failure(checks):
        return "fails", str(failure)
    refuting = [check for check in checks if check.refutes]
    listed = checks if len(checks) <= _MAX_LISTED else refuting[:_MAX_LISTED]
    results = "; ".join(map(str, listed)) or f"{len(checks)} comparisons"
    return "holds", f"{description}: {results}"
