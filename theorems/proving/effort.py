"""Effort is counted and not timed, so that a busy machine gives the same verdict.

The prover spends units as it works. The clock only guards against a hang.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from theorems.kernel.polynomial import WATCH


class Exhausted(Exception):
    """The work took all the effort that it was allowed."""


@dataclass
class Budget:
    units: float
    deadline: float  # by `time.monotonic`
    spent: int = 0

    def watch_clock(self) -> None:
        if time.monotonic() > self.deadline:
            raise TimeoutError


_BUDGET: ContextVar[Budget | None] = ContextVar("budget", default=None)


@contextmanager
def limited(units: float = math.inf, seconds: float = math.inf) -> Iterator[Budget]:
    """Inside, the prover raises `Exhausted` past `units`, and `TimeoutError` past `seconds`.

    It replaces any limit around it. So work that is done once and kept, such as the proof of a
    lemma, runs under a bare `limited()`, and is not charged to whoever needs it first.
    """
    budget = Budget(units, time.monotonic() + seconds)
    counting, watching = _BUDGET.set(budget), WATCH.set(budget.watch_clock)
    try:
        yield budget
    finally:
        _BUDGET.reset(counting)
        WATCH.reset(watching)


def spend(units: int) -> None:
    if budget := _BUDGET.get():
        budget.spent += units
        if budget.spent > budget.units:
            raise Exhausted
        budget.watch_clock()
