"""The kinds of evidence. Each runs afresh and says what it found."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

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
    a neighbouring statement is false."""

    result: Result
    instance: Values
    neighbour: Proposition
    kind = "proof"
    description = "The kernel checks the proof above for every size"

    def run(self, settings: Settings) -> Finding:
        statement = Statement("", self.result.hypotheses, self.result.conclusions)
        if unmet := _first_failure(statement.setting(self.instance)):
            return "undecided", f"the instance does not meet {unmet}"
        for conclusion in statement.conclusions:
            if false := _first_failure(instances_of(text(conclusion), conclusion, self.instance)):
                return "fails", f"false at {shown(dict(self.instance), None, None)}: {false}"
        if not _first_failure(instances_of("", self.neighbour, self.instance)):
            return "undecided", f"the instance does not refute the neighbour {text(self.neighbour)}"
        try:
            self.result.checked  # noqa: B018  (computing it is the check)
        except (Stuck, Refusal) as refusal:
            return "undecided", str(refusal)
        return "holds", "The kernel accepted it for every size"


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
    strategies: Mapping[str, Any]
    kind = "property"

    def run(self, settings: Settings) -> Finding:
        found = search(self.function, self.strategies, settings.seed, settings.examples)
        if found.failure:
            inputs, problem = found.failure
            return "fails", f"{problem}; smallest input: {shown(inputs, None, None)[1:-1]}"
        # A strict filter can leave a handful of examples, which would show next to nothing.
        if found.valid < min(-(-settings.examples // 4), 20):
            return "undecided", f"only {found.valid} of {settings.examples} examples were valid"
        return "holds", f"{self.description} ({found.valid} valid examples)"


Evidence = KernelProof | Computation | Simulation | Property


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
