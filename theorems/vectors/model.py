"""What a test vector is made of."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random
from typing import Any

from theorems.conformance.agreement import tolerance
from theorems.contracts.model import Expected, Right


def _each(convert: Callable[[Any], Any], value: Any) -> Any:
    return [convert(item) for item in value] if isinstance(value, list) else convert(value)


@dataclass(frozen=True)
class Answer:
    quantity: str
    value: Any  # a number or a list of them. A float is taken to be inexact
    variants: tuple[str, ...] = ()
    tolerance: float = 0.0
    closed_form: str | None = None  # of a value that is not rational

    def to_json(self) -> dict[str, Any]:
        terms = self.value if isinstance(self.value, list) else [self.value]
        rational = all(isinstance(term, int | Fraction) for term in terms)
        return {
            "quantity": self.quantity,
            "variants": list(self.variants),
            "exact": _each(str, self.value) if rational else self.closed_form,
            "decimal": _each(float, self.value),
            "tolerance": float(f"{self.tolerance:.1e}"),
        }


@dataclass(frozen=True)
class Vector:
    id: str  # names the mistake
    catches: str
    input: Mapping[str, Any]
    answers: Sequence[Answer]

    def to_json(self) -> dict[str, Any]:
        answers = [answer.to_json() for answer in self.answers]
        return {"id": self.id, "catches": self.catches, "input": self.input, "answers": answers}


@dataclass(frozen=True)
class Suite:
    notes: str  # what a porter needs beyond the schema
    vectors: Callable[[], Iterable[Vector]]


def rounding(scale: float = 1.0) -> float:
    """The room that `theorems check` leaves for float64, among numbers of this size."""
    return tolerance(Expected([], scale), None)


def answers(quantity: str, expected: Expected) -> list[Answer]:
    rights: Iterable[Right] = {(r.variants, r.value): r for r in expected.rights}.values()
    return [Answer(quantity, r.value, r.variants, rounding(expected.scale)) for r in rights]


def root(variance: Answer, scale: float) -> Answer:
    return replace(
        variance,
        quantity="standard_error",
        value=float(variance.value) ** 0.5,
        tolerance=rounding(scale),
        closed_form=f"sqrt({variance.value})",
    )


def _draws(seed: int, size: int) -> Iterator[int]:
    rng = Random(seed)
    while True:
        yield int(size * rng.random())  # the one method that Python keeps the same for a seed


def table(rows: int, columns: int, size: int, seed: int) -> list[list[int]]:
    """Fixed, patternless whole numbers from 0 to size - 1."""
    draws = _draws(seed, size)
    return [[next(draws) for _ in range(columns)] for _ in range(rows)]


def resamples(n: int, count: int, seed: int = 0) -> list[list[int]]:
    return table(count, n, n, seed)


NEAREST = (
    "The learner predicts the label of the nearest training row, and of two that are equally "
    "near, that of the one with the smaller X."
)


def labelled(y: Sequence[int]) -> dict[str, Any]:
    """Data on which the contracts' learners can be followed: row i has the one feature i."""
    return {"X": [[row] for row in range(len(y))], "y": list(y)}
