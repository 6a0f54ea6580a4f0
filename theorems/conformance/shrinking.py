"""Making a failing case small, while the fault stays the same."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from theorems.contracts.model import Case

Found = TypeVar("Found")

MOST_ATTEMPTS = 300
# Lists that lose their entries together, the first being the one that is counted.
_ALIGNED = (("data",), ("y", "X"), ("y_train",), ("y_test", "X_test"), ("predictions",))
_LEAST = {
    "k": 2,
    "n_resamples": 2,
    "n_members": 2,
    "n_rounds": 1,
    "max_updates": 2,
    "n_parameters": 1,
}
_VALUES = ("data", "y_train", "y_test", "truth", "predictions", "X")


def _without(values: Sequence[Any], start: int, count: int) -> list[Any]:
    return [*values[:start], *values[start + count :]]


def _cuts(length: int, least: int) -> Iterator[tuple[int, int]]:
    count = length - least
    while count > 0:
        yield from ((start, count) for start in range(length - count, -1, -count))
        count //= 2


def _shorter(case: Case, fewest_rows: int) -> Iterator[Case]:
    for roles in _ALIGNED:
        if roles[0] in case and "ties" not in case:
            least = {"y_test": 2, "predictions": 2}.get(
                roles[0], max(fewest_rows, case.get("k", 0))
            )
            for cut in _cuts(len(case[roles[0]]), least):
                yield {
                    **case,
                    **{role: _without(case[role], *cut) for role in roles if role in case},
                }
    if "truth" in case:
        for cut in _cuts(len(case["truth"]), 2):
            table = [_without(row, *cut) for row in case["predictions"]]
            yield {**case, "truth": _without(case["truth"], *cut), "predictions": table}


def _fewer(case: Case) -> Iterator[Case]:
    for role, least in _LEAST.items():
        # Hundreds of resamples are there because the method needs them.
        if least < case.get(role, 0) <= 100:
            for count in sorted({least, max(case[role] // 2, least), case[role] - 1}):
                yield {**case, role: count}
    if "k" in case and "n" in case and "ties" not in case:
        yield from ({**case, "n": n} for n in range(max(case["k"], 3), case["n"]))
    if case.get("statistic", "mean") != "mean":
        yield {**case, "statistic": "mean"}
    if case.get("shuffle"):
        yield {**case, "shuffle": False}


def _plainer(values: Any) -> Iterator[Any]:
    if values and isinstance(values[0], list):
        for digits in (0, 1):
            yield [[round(value, digits) + 0.0 for value in row] for row in values]
        return
    ranks = [float(sorted(set(values)).index(value)) for value in values]
    if sum(map(abs, ranks)) < sum(map(abs, values)) or any(value % 1 for value in values):
        yield ranks
    yield [round(value) + 0.0 for value in values]
    yield sorted(values)


def smaller(case: Case, fewest_rows: int) -> Iterator[Case]:
    yield from _fewer(case)
    for candidate in _shorter(case, fewest_rows):
        if len(set(candidate.get("y", (0, 1)))) > 1:
            yield candidate
    for role in _VALUES:
        yield from (
            {**case, role: values} for values in (_plainer(case[role]) if role in case else ())
        )
    if "log_likelihood" in case:
        yield {**case, "log_likelihood": -10.0}


def shrink(
    case: Case,
    found: Found,
    fails: Callable[[Case], Found | None],
    fewest_rows: int,
    seconds: float,
) -> Found:
    """Take the first smaller case that still fails, until none does or the budget is spent."""
    deadline, tried = time.process_time() + seconds, [case]
    progress = True
    while progress:
        progress = False
        for candidate in smaller(case, fewest_rows):
            if len(tried) > MOST_ATTEMPTS or time.process_time() >= deadline:
                return found
            if candidate in tried:
                continue
            tried.append(candidate)
            if (again := fails(candidate)) is not None:
                case, found, progress = candidate, again, True
                break
    return found
