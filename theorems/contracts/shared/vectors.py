"""The fixed data of test vectors, and the steps from a contract's own formulas to their answers."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Any

from theorems.contracts.model import Answer, Case, Expected, Fit, Run
from theorems.contracts.shared import schemes
from theorems.contracts.shared.statistic import STATISTICS

SMALL, SKEWED = [1, 2, 4, 8], [3, 1, 17, 6, 44, 10, 2]
WIDE, GROUPS = [3, 1, 170, 61, 440, 107, 22, 35, 14], [0, 1, 2, 0, 3, 2, 4, 1, 2]
FAR = [10**9 + value for value in SKEWED]
LABELS = [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1]
ONE_PASS = "The variance is taken as mean(t**2) - mean(t)**2, which cancels far from zero."
VARIANCE_NOTE = "The statistic `variance` divides by the number of rows that it is given."
RESAMPLES_NOTE = (
    "Resample b holds the rows indices[b], in place of a random draw. With groups or block_size, "
    "draws[b] lists the groups, or the starts of the circular blocks, that give those rows."
)
LEARNER_NOTE = (
    "The learner predicts the label of the nearest training row, and of two that are equally "
    "near, that of the one with the smaller X."
)


def answers(quantity: str, expected: Expected) -> list[Answer]:
    rights = {(r.variants, repr(r.value)): r for r in expected.rights}.values()
    return [Answer(quantity, r.value, r.variants, expected.scale) for r in rights]


def root(variance: Answer, scale: float) -> Answer:
    return replace(
        variance,
        quantity="standard_error",
        value=float(variance.value) ** 0.5,
        scale=scale,
        closed_form=f"sqrt({variance.value})",
    )


def table(rows: int, columns: int, size: int, seed: int) -> list[list[int]]:
    """Fixed, patternless whole numbers from 0 to size - 1."""
    rng = Random(seed)  # `random` is the one method that Python keeps the same for a seed
    return [[int(size * rng.random()) for _ in range(columns)] for _ in range(rows)]


def resamples(n: int, count: int, seed: int = 0) -> list[list[int]]:
    return table(count, n, n, seed)


def with_resamples(case: Case, count: int) -> Case:
    """The case with its resamples: of rows, or else of its groups or circular blocks."""
    n = len(case["data"])
    if schemes.is_plain(case):
        return {**case, "indices": resamples(n, count)}
    (pool,) = schemes.candidates(case)[schemes.has_blocks(case)].pools
    draws = table(count, pool.draws, len(pool.units), 0)
    indices = [[row for unit in each for row in pool.units[unit]] for each in draws]
    return {**case, "draws": draws, "indices": indices}


def exact_replicates(case: Case, samples: Sequence[Sequence[int]]) -> list[Fraction]:
    statistic = STATISTICS[case["statistic"]].exact
    return [statistic([Fraction(case["data"][row]) for row in rows]) for rows in samples]


def labelled(y: Sequence[int]) -> dict[str, Any]:
    """Data on which the contracts' learners can be followed: row i has the one feature i."""
    return {"X": [[row] for row in range(len(y))], "y": list(y)}


def outside(n: int, test: Sequence[int]) -> list[int]:
    return [row for row in range(n) if row not in test]


def fitted_run(case: Case, training_sets: Sequence[Sequence[int]]) -> Run:
    """What the contract would have recorded of an implementation that fits these rows."""
    fits = [Fit(tuple(rows), tuple(case["y"][row] for row in rows)) for rows in training_sets]
    return Run({**case, "learner": "graded"}, {}, fits=fits)
