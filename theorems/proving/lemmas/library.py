"""How a lemma is stated, and the registry of them all.

    lemma("name", given=[...], then=[...]).by(tactic, ...)

    @lemma("name", given=[...], then=[...])
    def _(p: Proof) -> None: ...

A proof that cites a lemma by its name shows only that step. One that cites it by its value, as
claims do with lemmas of their own, shows the lemma and its proof too.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from theorems.kernel.propositions import Proposition
from theorems.kernel.rules import Theorem
from theorems.proving.calculation import Checked, Proof, Result
from theorems.proving.context import axioms_only
from theorems.proving.effort import limited
from theorems.proving.lemmas.tactics import Tactic, reach


class Lemma(Result):
    @cached_property
    def checked(self) -> Checked:
        with limited():  # proved once, so not charged to whoever cites it first
            return super().checked

    def _closed(self, proof: Proof, goal: Proposition) -> Theorem:
        """Unlike a claim it need not be shown to be defined, for it is only ever a step."""
        return proof.close(goal)


LEMMAS: dict[str, Lemma] = {}


def library(name: str) -> Theorem | None:
    """An axiom, or the first conclusion of a lemma."""
    return LEMMAS[name].checked.theorems[0] if name in LEMMAS else axioms_only(name)


@dataclass(frozen=True)
class _Unproved:
    name: str
    given: Sequence[Proposition]
    then: Sequence[Proposition]

    def __call__(self, script: Tactic) -> Lemma:
        if self.name in LEMMAS or axioms_only(self.name):
            raise ValueError(f"there is already an axiom or a lemma called {self.name!r}")
        earlier = frozenset(LEMMAS)

        def cite(name: str) -> Theorem | None:
            return library(name) if name in earlier else axioms_only(name)

        LEMMAS[self.name] = Lemma(self.name, self.given, self.then, script, cite)
        return LEMMAS[self.name]

    def by(self, *tactics: Tactic) -> Lemma:
        return self(lambda p: reach(p, *tactics))


def lemma(
    name: str, *, given: Sequence[Proposition] = (), then: Sequence[Proposition]
) -> _Unproved:
    return _Unproved(name, tuple(given), tuple(then))
