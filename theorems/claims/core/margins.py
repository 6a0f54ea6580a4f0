"""How far a simulation may stray by chance."""

import math


def hoeffding(trials: int, width: float, false_alarm: float) -> float:
    """A mean of independent trials, each in a range of this width, misses its expectation by more
    than this with a chance of at most `false_alarm`."""
    return width * math.sqrt(math.log(2 / false_alarm) / (2 * trials))
