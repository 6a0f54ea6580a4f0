"""Checks of options. Every error names the argument, its value and what was wanted."""

import math
import reprlib
import sys
import warnings
from collections.abc import Collection
from numbers import Integral, Rational, Real
from types import FrameType
from typing import Any, TypeAlias

import numpy as np

from estimators.arithmetic import Number, is_fraction, to_fraction

Seed: TypeAlias = "int | np.random.SeedSequence | np.random.Generator | None"


class EstimatorWarning(UserWarning):
    """A result was computed, but the theory gives a reason to distrust it."""


def warn(message: str, category: type[Warning] = EstimatorWarning) -> None:
    """Warn at the line of the nearest caller outside this package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("estimators."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def show(value: object) -> str:
    return reprlib.repr(value.item() if isinstance(value, np.generic) else value)


def must_be(name: str, wanted: str, value: object) -> str:
    return f"{name} must be {wanted}, got {show(value)}"


def integer(value: Any, name: str, *, minimum: int = 1) -> int:
    wanted = f"an integer of at least {minimum}"
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(must_be(name, wanted, value))
    if int(value) < minimum:
        raise ValueError(must_be(name, wanted, value))
    return int(value)


def real(value: Any, name: str, *, minimum: float = -math.inf, maximum: float = math.inf) -> Number:
    """A finite int, float or Fraction within the closed range."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(must_be(name, "a number", value))
    number: Number
    if isinstance(value, Rational):
        number = to_fraction(value) if is_fraction(value) else int(value.numerator)
    elif not math.isfinite(number := float(value)):
        raise ValueError(must_be(name, "finite", value))
    if not minimum <= number <= maximum:
        wanted = f"at least {minimum}" if maximum == math.inf else f"from {minimum} to {maximum}"
        raise ValueError(must_be(name, wanted, value))
    return number


def positive(value: Any, name: str) -> Number:
    if (number := real(value, name)) <= 0:
        raise ValueError(must_be(name, "positive", value))
    return number


def proper_fraction(value: Any, name: str) -> Number:
    if not 0 < (number := real(value, name)) < 1:
        raise ValueError(must_be(name, "strictly between 0 and 1", value))
    return number


def flag(value: Any, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(must_be(name, "True or False", value))
    return bool(value)


def one_of(value: Any, name: str, choices: Collection[str], *, otherwise: str = "") -> str:
    if not isinstance(value, str) or value not in choices:
        *most, last = [*map(repr, choices), *filter(None, [otherwise])]
        raise ValueError(must_be(name, f"{', '.join(most)} or {last}", value))
    return value


def generator(rng: Seed) -> "np.random.Generator":
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        wanted = "None, a non-negative integer or a numpy Generator"
        raise type(error)(must_be("rng", wanted, rng)) from None
