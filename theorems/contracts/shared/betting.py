"""A sequential test of the mean of independent values in [0, 1], which may stop at any time.

A gambler bets a fixed share of the wealth on each value exceeding m. If the mean is at most m,
the wealth is a supermartingale, and by Ville's inequality it ever reaches 1/a with a chance of
at most a. The wealth is spread over several shares, since the best one is not known.
"""

import math
from collections.abc import Sequence

import numpy as np

_SHARES = np.array([0.97, 0.6, 0.25])


def exceeds(values: Sequence[float], level: float, false_alarm: float) -> bool:
    """Whether the values show that their mean is above `level`."""
    gains = np.log1p(np.outer(_SHARES / level, np.asarray(values) - level)).sum(axis=1)
    return bool(np.logaddexp.reduce(gains) - math.log(len(_SHARES)) >= -math.log(false_alarm))


def upper_bound(values: Sequence[float], risk: float) -> float:
    """The least whole percentage that the mean is shown to be below, or 1."""
    mirrored = [1 - value for value in values]
    below = (p / 100 for p in range(1, 100) if exceeds(mirrored, 1 - p / 100, risk))
    return next(below, 1.0)
