"""Naming the mistake that gives a wrong answer. A diagnosis must explain every failing example."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Literal

import numpy as np

from theorems.conformance.agreement import agrees, tolerance
from theorems.contracts.model import Comparison, Right

_SLIPS: dict[str, Callable[[float], float]] = {
    "This is the square of the right value: a square root is missing.": lambda x: x * x,
    "This is the square root of the right value.": lambda x: math.sqrt(abs(x)),
    "This is 1 minus the right value: error and accuracy are mixed up.": lambda x: 1 - x,
}


@dataclass(frozen=True)
class Diagnosis:
    explains: Callable[[Comparison], bool]
    wording: Callable[[Comparison], str]
    # A mistake that the contract lists, a formula in the right value, or no more than a symptom.
    kind: Literal["listed", "formula", "symptom"] = "formula"


@dataclass(frozen=True)
class _Factor:
    """constant * (s**a * (s - 1)**b * (s + 1)**c) ** root, for a size s."""

    constant: float
    powers: tuple[int, int, int]
    root: float

    def at(self, size: int) -> float:
        bases = size, size - 1, size + 1
        if size < 2:
            return math.nan
        return self.constant * math.pow(math.prod(map(math.pow, bases, self.powers)), self.root)

    def text(self, size: str) -> str:
        names = size, f"({size} - 1)", f"({size} + 1)"

        def side(sign: int) -> list[str]:
            powers = [sign * power for power in self.powers]
            return [f"{n}**2" if p == 2 else n for n, p in zip(names, powers, strict=True) if p > 0]

        top, bottom = " * ".join(side(1)) or "1", " * ".join(side(-1))
        ratio = top + (f"/({bottom})" if len(side(-1)) > 1 else f"/{bottom}" if bottom else "")
        ratio = f"sqrt({ratio})" if self.root != 1 else ratio
        constant = {1.0: "", -1.0: "-"}.get(self.constant, f"{self.constant:g} * ")
        return f"{constant}{ratio}" if any(self.powers) else f"{self.constant:g}"


@cache
def _factors() -> list[_Factor]:
    """Simplest first."""
    found = [
        _Factor(constant, (a, b, c), root)
        for constant, a, b, c, root in product(
            (1, -1, 2, 0.5), range(-2, 3), range(-2, 3), range(-1, 2), (1, 0.5)
        )
        if abs(a) + abs(b) + abs(c) <= 3 and (a or b or c or (root == 1 and constant != 1))
    ]
    return sorted(found, key=lambda f: sum(map(abs, f.powers)) + (f.constant != 1) + 1 - f.root)


def _is_function_of_right(
    slack: float, shape: Callable[[float, Comparison], float]
) -> Callable[[Comparison], bool]:
    """Whether the answer is this function of some right answer."""

    def explains(found: Comparison) -> bool:
        within = tolerance(found.expected, slack)
        for right in found.expected.rights[:8]:
            if np.ndim(right.value) or isinstance(right.value, str):
                return False
            value = float(right.value)
            wrong = shape(value, found)
            # The tolerance must shrink with the value, or every tiny factor would explain a zero.
            gain = abs(wrong / value) if value else 1.0
            room = (within - slack + float(right.margin)) * gain + slack
            if wrong and agrees(found.got, Right(wrong), room):
                return True
        return False

    return explains


def _scaled(factor: _Factor, size: str, slack: float) -> Diagnosis:
    def wording(found: Comparison) -> str:
        if factor.text(size) == "-1":
            return f"The {found.what} has the wrong sign."
        about = "roughly " if any(np.any(right.margin) for right in found.expected.rights) else ""
        said = f"The {found.what} is {about}{factor.text(size)} times the right one"
        exponent = found.error_bar
        if exponent is None or size != "n" or factor.constant < 0:
            return f"{said}."
        ratio = math.pow(factor.at(10), exponent)
        change = f"{ratio:.1f} times" if ratio >= 2 else f"{abs(ratio - 1):.0%}"
        return f"{said}: error bars {change} too {'large' if ratio > 1 else 'small'} at n = 10."

    def shape(value: float, found: Comparison) -> float:
        return value * factor.at(found.expected.sizes.get(size, 2))

    return Diagnosis(_is_function_of_right(slack, shape), wording)


def _slip(wording: str, function: Callable[[float], float], slack: float) -> Diagnosis:
    explains = _is_function_of_right(slack, lambda value, found: function(value))
    return Diagnosis(explains, lambda found: wording.format(found.what))


def _known(wording: str, slack: float) -> Diagnosis:
    def explains(found: Comparison) -> bool:
        within = tolerance(found.expected, slack)
        return any(
            agrees(found.got, value if isinstance(value, Right) else Right(value), within)
            for text, value in found.expected.mistakes
            if text == wording
        )

    return Diagnosis(explains, lambda found: wording, "listed")


def _candidates(first: Comparison, slack: float) -> Iterator[Diagnosis]:
    for wording in dict.fromkeys(text for text, _ in first.expected.mistakes):
        yield _known(wording, slack)
    if first.quantity is None or not isinstance(first.got, float):
        return
    yield Diagnosis(
        lambda found: isinstance(found.got, float) and not math.isfinite(found.got),
        lambda found: "Something is divided by zero, or a mean is taken of nothing.",
        kind="symptom",
    )
    for wording, function in _SLIPS.items():
        yield _slip(wording, function, slack)
    # Within a margin for chance some elaborate factor always fits.
    plain = any(np.any(right.margin) for right in first.expected.rights)
    for factor in _factors():
        if plain and (any(factor.powers[1:]) or abs(factor.powers[0]) > 1):
            continue
        for size in first.expected.sizes if any(factor.powers) else [""]:
            yield _scaled(factor, size, slack)
    yield _slip("The sign of the {} is lost.", abs, slack)


def diagnose(failures: Sequence[Comparison], slack: float) -> Diagnosis | None:
    return next(
        (each for each in _candidates(failures[0], slack) if all(map(each.explains, failures))),
        None,
    )
