"""Data that any right perceptron separates in a few epochs."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import count, islice, product
from random import Random
from typing import Any

import numpy as np

from theorems.contracts.model import Case, Inapplicable
from theorems.contracts.shared import values
from theorems.contracts.shared.learners import Floats

# Data is kept only if the textbook rules, online and batch, need no more epochs than this.
EASY = 25


def _signed(case: Case, bias: bool) -> Floats:
    rows = np.array(case["X"], float)
    rows = np.c_[rows, np.ones(len(rows))] if bias else rows
    signed: Floats = rows * (2 * np.array(case["y"]) - 1)[:, None]
    return signed


def _epochs(signed: Floats, online: bool, falling: bool = False) -> int:
    """What a rule needs from zero, with a constant step or one of 1/t; at most EASY + 1."""
    weights = np.zeros(signed.shape[1])
    for epoch in range(EASY + 1):
        if (signed @ weights > 0).all():
            return epoch
        for rows in signed[:, None] if online else [signed]:
            weights += (rows @ weights <= 0) @ rows / (epoch + 1 if falling else 1)
    return EASY + 1


@lru_cache(maxsize=1024)  # every reading of a target meets the same cases
def _is_easy(signed: tuple[tuple[float, ...], ...]) -> bool:
    rules = (False, True), (False, False), (True, False), (True, True)
    return all(_epochs(np.array(signed), online, falling) <= EASY for online, falling in rules)


def is_easy(case: Case, bias: bool) -> bool:
    return _is_easy(tuple(map(tuple, _signed(case, bias).tolist())))


def separable(
    rng: Random, direction: Sequence[float], threshold: float, n: int, skew: float = 0
) -> dict[str, Any]:
    """Rows on either side of a plane, at least 1/2 from it.

    Without skew they come as twins that differ along the normal alone, so no other direction
    tells them apart. With it, the classes are sheared along the plane, so that neither the
    difference of their means nor a single epoch separates them.
    """
    normal = np.array(direction) / np.linalg.norm(direction)

    def within_plane() -> Floats:
        point = np.array([rng.uniform(-2, 2) for _ in normal])
        return np.asarray(point - (point @ normal) * normal)

    for attempt in range(400):
        rows, shear = [], skew * within_plane()
        for _ in range(n // 2):
            foot = within_plane()
            for side in (-1, 1):
                foot = within_plane() + side * shear * rng.uniform(-0.7, 1.5) if skew else foot
                rows.append((foot + (threshold + side * rng.uniform(0.5, 2)) * normal, side > 0))
        if threshold:
            # Two rows on one ray from the origin, which only a bias can tell apart.
            rows[:2] = [((threshold + side * 0.7) * normal, side > 0) for side in (-1, 1)]
        rng.shuffle(rows)
        case = {
            "X": [np.round(point, 3).tolist() for point, _ in rows],
            "y": [int(label) for _, label in rows],
            "seed": values.draw_seed(rng),
        }
        if skew and attempt < 30 and _epochs(_signed(case, False), online=True) < 2:
            continue
        if is_easy(case, bias=True) and (threshold or is_easy(case, bias=False)):
            return case
    raise Inapplicable("no easy data was found")


def in_the_plane(case: Case) -> Case:
    """The rows projected onto two directions, of which one separates them if any plane does."""
    rows = np.array(case["X"], float)
    if rows.shape[1] <= 2:
        return case
    # Through the origin if that is possible, so that no bias is needed where none was.
    signed = _signed(case, bias=not is_easy(case, bias=False))
    weights = np.zeros(signed.shape[1])
    for _ in range(10 * EASY):
        weights += signed[np.argmin(signed @ weights)]
    normal = weights[: rows.shape[1]]
    frame = np.linalg.qr(np.c_[normal, rows[0] + rows[-1]])[0]
    angle = np.arctan2(normal[-1], normal[0])
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return {**case, "X": np.round(rows @ frame @ turn, 0 if "dtype" in case else 3).tolist()}


def random_direction(rng: Random, dimension: int) -> list[float]:
    return [rng.choice((-1, 1)) * rng.uniform(0.3, 1) for _ in range(dimension)]


def _stretched(rng: Random) -> Iterator[Case]:
    """A few rows of one class lie far out on their own side, where they are never mistakes."""
    while True:
        case = separable(rng, random_direction(rng, 2), 0, 12, skew=1)
        for side, many in product((0, 1), (1, 3)):
            far = [row for row, label in enumerate(case["y"]) if label == side][:many]
            rows = [[5 * x for x in p] if row in far else p for row, p in enumerate(case["X"])]
            yield {**case, "X": rows}


def _defeats_least_squares(case: Case) -> bool:
    """The delta rule, which leaves out the threshold, then has one row wrong all the way."""
    tables = _signed(case, True), _signed(case, False)
    fits = [rows @ np.linalg.lstsq(rows, np.ones(len(rows)), rcond=None)[0] for rows in tables]
    fits.append(tables[1] @ tables[1].mean(axis=0))  # the direction in which it sets out
    return bool(np.max(fits, axis=0).min() < -0.05) and is_easy(case, True) and is_easy(case, False)


def _nearly_there_after_one_epoch(case: Case) -> bool:
    """Code that settles for nearly all rows then stops short."""

    def mistakes(signed: Floats) -> int:
        weights = np.zeros(signed.shape[1])
        for row in signed:
            weights += row * (row @ weights <= 0)
        return int(np.sum(signed @ weights <= 0))

    return all(mistakes(_signed(case, bias)) in (1, 2) for bias in (False, True))


@cache
def awkward_cases() -> list[Case]:
    """Easy for a perceptron, but not for its near misses. They are slow to find, and so fixed."""
    rng = Random(0)
    larger = (separable(rng, random_direction(rng, 3), 0, 40, skew=2) for _ in count())
    return [
        *islice(filter(_defeats_least_squares, _stretched(rng)), 3),
        *islice(filter(_nearly_there_after_one_epoch, larger), 5),
    ]
