"""How a topic is written: `page.claim(...)`, then its evidence, each piece under a decorator.

The first paragraph of an evidence function's docstring is what a report says about it.
"""

import inspect
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from dataclasses import astuple, dataclass, field, replace
from functools import cache
from typing import Any, Literal, TypeVar

import numpy as np
from hypothesis import strategies as st

from theorems.claims.core.checks import Check
from theorems.claims.core.claim import Claim, Erratum, Source
from theorems.claims.core.evidence import (
    Computation,
    Confirmation,
    Evidence,
    KernelProof,
    Property,
    Simulation,
)
from theorems.claims.core.statement import Statement
from theorems.expressions.evaluate import Values
from theorems.kernel.propositions import Proposition
from theorems.proving.calculation import Proof, Result
from theorems.proving.lemmas.library import library

Script = Callable[[Proof], None]
_Evidence = TypeVar("_Evidence", bound=Callable[..., Iterable[Check]])

# While a user's file is being run, the claims that it has stated so far.
STATED: ContextVar[list["Draft"] | None] = ContextVar("stated", default=None)


@dataclass(eq=False)
class Draft:
    claim: Claim

    @property
    def finished(self) -> Claim:
        """With its last piece of evidence: sympy's opinion of the proof, if there is one."""
        return _confirmed(self.claim)

    @property
    def statement(self) -> Statement:
        return self.claim.statement

    @property
    def result(self) -> Result:
        """For `Proof.use` in the proof of a claim that `uses` this one."""
        assert self.claim.proof, f"{self.claim.id} has no proof"
        return self.claim.proof.result

    def proof(self, *, instance: Values, neighbour: Proposition) -> Callable[[Script], None]:
        """The instance meets the hypotheses, and there the neighbouring statement is false."""

        def add(script: Script) -> None:
            given, then = self.statement.hypotheses, self.statement.conclusions
            assert then and not self.claim.proof, "a proof is of all the statement's formulas"
            result = Result(self.claim.id, given, then, script, library)
            self._add(KernelProof(result, instance, neighbour))

        return add

    def tested(self, **strategies: Any) -> Callable[[_Evidence], None]:
        """A property. To pass over an example, return before yielding anything."""
        inputs = st.tuples(*strategies.values()).map(
            lambda v: dict(zip(strategies, v, strict=True))
        )
        return lambda function: self._add(Property(_description(function), function, inputs))

    def simulated(
        self, *, false_alarm: float
    ) -> Callable[[Callable[[np.random.Generator], Iterable[Check]]], None]:
        return lambda function: self._add(Simulation(_description(function), function, false_alarm))

    def exact(self, function: Callable[[], Iterable[Check]]) -> None:
        """The docstring of an enumeration states its bound."""
        self._compute("exact", function)

    def calculus(self, function: Callable[[], Iterable[Check]]) -> None:
        self._compute("calculus", function)

    def counterexample(self, function: Callable[[], Iterable[Check]]) -> None:
        """The docstring names the witness; at least one check is `refuted(...)`."""
        self._compute("counterexample", function)

    def _compute(
        self,
        kind: Literal["exact", "calculus", "counterexample"],
        function: Callable[[], Iterable[Check]],
    ) -> None:
        self._add(Computation(kind, _description(function), function))

    def _add(self, evidence: Evidence) -> None:
        self.claim = replace(self.claim, evidence=(*self.claim.evidence, evidence))


@dataclass
class Page:
    drafts: list[Draft] = field(default_factory=list)

    def __add__(self, other: "Page") -> "Page":
        return Page(self.drafts + other.drafts)

    def claim(
        self,
        id: str,
        title: str,
        source: Source,
        words: str,
        *,
        given: Sequence[Proposition] = (),
        then: Sequence[Proposition] = (),
        uses: Sequence[Draft] = (),
        erratum: Erratum | None = None,
        unproved: str | None = None,
    ) -> Draft:
        """If the formulas say less than the title, `unproved` says what is left, in a sentence."""
        statement = Statement(_one_line(words), tuple(given), tuple(then))
        erratum = erratum and Erratum(*map(_one_line, astuple(erratum)))
        left = unproved and _one_line(unproved)
        self.drafts.append(Draft(Claim(id, title, source, statement, (), (*uses,), erratum, left)))
        return self.drafts[-1]


@cache
def _confirmed(claim: Claim) -> Claim:
    if claim.proof is None or isinstance(claim.evidence[-1], Confirmation):
        return claim
    return replace(claim, evidence=(*claim.evidence, Confirmation(claim.proof)))


def _description(function: Callable[..., object]) -> str:
    first_paragraph = (inspect.getdoc(function) or "").partition("\n\n")[0]
    return _one_line(first_paragraph).removesuffix(".")


def _one_line(prose: str) -> str:
    return " ".join(prose.split())
