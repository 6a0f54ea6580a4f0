"""Vectors for permutation tests and for splits in time order."""

from collections.abc import Iterator
from fractions import Fraction

from theorems.contracts.shared.rearrangements import nulls
from theorems.vectors.model import Answer, Suite, Vector, rounding


def _permutation_tests() -> Iterator[Vector]:
    for name, catches, first, second in [
        ("ties-dropped", "Ties with the observed value do not count.", [5, 3, 8, 6], [1, 3, 4, 6]),
        ("sign-kept", "The observed value keeps its sign.", [1, 2, 7], [4, 9, 6, 12, 3]),
        ("cut-in-half", "The pooled rows are cut in half.", [9, 14], [1, 2, 4, 8, 11, 3, 7]),
    ]:
        found = []
        for null in nulls(first, second):
            for side, tail in null.tails().items() if null.statistic == "mean" else ():
                share = Fraction(round(tail * len(null.values)), len(null.values))
                p = min(2 * share, Fraction(1)) if side == "doubled" else share
                found.append(Answer("p_value", p, (null.design, side), rounding()))
        yield Vector(name, catches, {"data": first, "second": second, "statistic": "mean"}, found)


def _time_splits() -> Iterator[Vector]:
    for name, catches, n, k, gap in [
        ("end-included", "The training window ends on the first test row.", 20, 3, 0),
        ("gap-after-test", "The gap is cut from the end of the test window.", 31, 4, 2),
        ("trains-on-future", "All rows outside the test window are trained on.", 17, 2, 1),
    ]:
        found = [Answer("rows_between", [gap] * k)]
        yield Vector(name, catches, {"n": n, "k": k, "gap": gap}, found)


SUITES = {
    "permutation-test": Suite(
        "The statistic is the mean of data less that of second. p_value is exact: it goes through "
        "every rearrangement, of which the data is one.",
        _permutation_tests,
    ),
    "time-series-split": Suite(
        "The windows' sizes are free, so the answer is what the laws state: for each of the k "
        "splits, its first test row less its last training row, less 1.",
        _time_splits,
    ),
}
