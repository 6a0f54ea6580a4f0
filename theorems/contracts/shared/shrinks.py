"""Ways to make one entry of a case smaller or plainer, from which roles take their own."""

from collections.abc import Iterator, Sequence
from typing import Any

from theorems.contracts.model import Case, Shrink


def fewer(key: str, least: int) -> Shrink:
    def shrink(case: Case, fewest_rows: int) -> Iterator[Case]:
        # Hundreds of resamples are there because the method needs them.
        if least < case[key] <= 100:
            for count in sorted({least, max(case[key] // 2, least), case[key] - 1}):
                yield {**case, key: count}

    return shrink


def simply(key: str, value: Any) -> Shrink:
    return lambda case, fewest_rows: [{**case, key: value}]


def without(values: Sequence[Any], start: int, count: int) -> list[Any]:
    return [*values[:start], *values[start + count :]]


def cuts(length: int, least: int) -> Iterator[tuple[int, int]]:
    """(start, count) of runs to remove, the longest first."""
    count = length - least
    while count > 0:
        yield from ((start, count) for start in range(length - count, -1, -count))
        count //= 2


def shorter(key: str, *aligned: str, least: int | None = None) -> Shrink:
    """Removes rows of `key`, and the same ones of the lists that are `aligned` with it."""

    def shrink(case: Case, fewest_rows: int) -> Iterator[Case]:
        for cut in cuts(len(case[key]), least or max(fewest_rows, case.get("k", 0))):
            yield {**case, **{k: without(case[k], *cut) for k in (key, *aligned) if k in case}}

    return shrink


def plainer(key: str) -> Shrink:
    def candidates(values: Any) -> Iterator[Any]:
        if values and isinstance(values[0], list):
            for digits in (0, 1):
                yield [[round(value, digits) + 0.0 for value in row] for row in values]
            return
        ranks = [float(sorted(set(values)).index(value)) for value in values]
        if sum(map(abs, ranks)) < sum(map(abs, values)) or any(value % 1 for value in values):
            yield ranks
        yield [round(value) + 0.0 for value in values]
        yield sorted(values)

    return lambda case, fewest_rows: ({**case, key: values} for values in candidates(case[key]))
