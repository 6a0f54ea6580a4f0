"""The statistics that are handed to an implementation, and the samples that they are taken of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from random import Random
from statistics import median
from typing import Any

import numpy as np

from theorems.expressions.evaluate import evaluate
from theorems.expressions.functions import approximate
from theorems.formulas import sample
from theorems.formulas.notation import sqrt
from theorems.kernel.terms import Term


@dataclass(frozen=True)
class Statistic:
    source: str  # as a user would write it
    compute: Callable[..., Any]  # in floats, along `axis`
    exact: Callable[[Sequence[Fraction]], Fraction]


def _formula(term: Term) -> Callable[[Sequence[Fraction]], Fraction]:
    return lambda values: evaluate(term, {"n": len(values), "x": values}, approximate)


STATISTICS = {
    "mean": Statistic("np.mean", np.mean, _formula(sample.mean)),
    "median": Statistic("np.median", np.median, median),
    "variance": Statistic("np.var", np.var, _formula(sample.plug_in_variance)),
    "sample variance": Statistic(
        "functools.partial(np.var, ddof=1)",
        partial(np.var, ddof=1),
        _formula(sample.sample_variance),
    ),
    "standard deviation": Statistic("np.std", np.std, _formula(sqrt(sample.plug_in_variance))),
    "sample standard deviation": Statistic(
        "functools.partial(np.std, ddof=1)",
        partial(np.std, ddof=1),
        _formula(sqrt(sample.sample_variance)),
    ),
    "maximum": Statistic("np.max", np.max, max),
    "sum": Statistic("np.sum", np.sum, lambda values: sum(values, Fraction(0))),
}

# What a function that takes no statistic may have built in.
BUILT_IN = tuple(name for name in STATISTICS if name not in ("maximum", "sum"))


def distinct_values(rng: Random, n: int) -> list[float]:
    """Skewed values of both signs in no order. Eighths are exact in float32 too."""
    eighths = rng.sample(range(-24, 24 + 4 * n), n - 1)
    values = [k / 8 for k in eighths] + [max(eighths) / 8 + rng.randint(3, 9)]
    rng.shuffle(values)
    return values


def tied_values(rng: Random, n: int) -> list[float]:
    """Whole numbers, a zero among them, of which at least two are equal."""
    values = [0.0, 2.0, 2.0, 7.0] + [float(rng.randint(-2, 5)) for _ in range(n - 4)]
    rng.shuffle(values)
    return values


def lopsided_values(n: int) -> list[float]:
    """Fixed, skewed values with long decimals, which give away an answer that was rounded."""
    return [3 + 1.37 ** ((5 * i + 2) % n) * 9 / 7 for i in range(n)]
