"""What a claim says: in words, and as formulas where it can."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from theorems.claims.core.checks import Checks, instances_of
from theorems.expressions.evaluate import Values
from theorems.expressions.printing import text
from theorems.kernel.propositions import Proposition


@dataclass(frozen=True)
class Statement:
    words: str
    hypotheses: Sequence[Proposition] = ()
    conclusions: Sequence[Proposition] = ()

    def __str__(self) -> str:
        return self.words

    def to_sympy(self) -> Any:
        """The conclusion as a sympy relation, or several as their conjunction."""
        if not self.conclusions:
            raise ValueError(f"this statement is not a formula: {self.words}")
        import sympy

        from theorems.expressions.sympy_forms import to_sympy

        first, *rest = map(to_sympy, self.conclusions)
        return sympy.And(first, *rest, evaluate=False) if rest else first

    def given_as_sympy(self) -> list[Any]:
        """The hypotheses. `P for i in a..b` becomes `Implies((i >= a) & (i <= b), P)`."""
        from theorems.expressions.sympy_forms import to_sympy

        return [*map(to_sympy, self.hypotheses)]

    def setting(self, values: Values) -> Checks:
        """The hypotheses at the values."""
        for label, hypothesis in zip(self._labels, self.hypotheses, strict=True):
            yield from instances_of(label, hypothesis, values)

    @cached_property
    def _labels(self) -> list[str]:
        return [f"the hypothesis {text(hypothesis)}" for hypothesis in self.hypotheses]

    def conclusion_at(self, label: str, values: Values, *, part: int = 0, **sides: Any) -> Checks:
        """One conclusion. A program's output may stand for a side, as in `instances_of`."""
        return instances_of(label, self.conclusions[part], values, **sides)

    def at(self, label: str, values: Values, **options: Any) -> Checks:
        """The hypotheses, and then one conclusion."""
        yield from self.setting(values)
        yield from self.conclusion_at(label, values, **options)

    def both_sides(self, label: str, values: Values, got: Any, *, part: int = 0) -> Checks:
        """A program's output against each side of an equation."""
        yield from self.at(label, values, part=part, left=got)
        yield from self.conclusion_at(label, values, part=part, right=got)
