"""Probability on finitely many outcomes, where an expectation is a weighted sum."""

from dataclasses import dataclass

from theorems.formulas.notation import Range, equal, sum_over
from theorems.kernel.terms import Operand, Relation, Symbol, Term


@dataclass(frozen=True)
class Space:
    """The outcome runs from 1 to `size`. A random quantity is a term that mentions it."""

    outcome: Symbol
    size: Term
    chance: Term

    @property
    def outcomes(self) -> Range:
        return self.outcome, 1, self.size

    @property
    def certain(self) -> Relation:
        """The chances add up to 1."""
        return equal(sum_over(self.chance, self.outcomes), 1)

    def expected(self, term: Operand) -> Term:
        return sum_over(self.chance * term, self.outcomes)
