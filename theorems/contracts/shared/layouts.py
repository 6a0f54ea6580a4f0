"""The containers and codings in which the rows of a case are handed over."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from theorems.contracts.model import Case, Choice, Dialect, Slot
from theorems.contracts.shared.containers import held

# Rows that are to be split are passed as this plus their number, to tell them from indices.
ROW_BASE = 1000


def row_count(case: Case) -> int:
    return len(case.get("data") or case.get("y") or case.get("y_train") or ()) or case.get("n", 0)


def queries(case: Case) -> list[list[float]]:
    """The points at which a predictor is asked."""
    points = case.get("X_test", case.get("X"))
    return [point if isinstance(point, list) else [point] for point in points]


def coded(labels: Sequence[int], dialect: Dialect) -> list[int]:
    negative = -1 if dialect.get("labels") == "-1/+1" else 0
    return [1 if label > 0 else negative for label in labels]


def contained(values: Any, dialect: Dialect, dtype: str = "float64") -> Any:
    array = np.array(values, dtype=dtype)
    if dialect.get("data") == "lists":
        return array.tolist()
    if dialect.get("data") == "pandas objects":
        pandas = sys.modules["pandas"]
        return pandas.Series(array) if array.ndim == 1 else pandas.DataFrame(array)
    return array


def array(slot: Slot, values: Any = None, dtype: str | None = None) -> Any:
    """The values, or else the role's own, in the container that the dialect or the case names."""
    values = slot.value if values is None else values
    found = contained(values, slot.dialect, dtype or slot.case.get("dtype", "float64"))
    return held(slot.role.name, found, slot.case)


def column(slot: Slot, values: Any = None) -> Any:
    """One number for each row, flat or as a table."""
    values = np.array(slot.value if values is None else values)
    return array(slot, values[:, None] if slot.dialect["data"] == "2-D arrays" else values)


def container_choice(slot: Slot, column_at: int | None = None) -> Iterator[Choice]:
    kinds = ["arrays", "lists"]
    annotation = str(slot.parameter.annotation).lower()
    if "list" in annotation and "array" not in annotation:
        kinds.reverse()
    if column_at is not None:
        kinds.insert(column_at, "2-D arrays")
    if "pandas" in sys.modules:
        kinds.append("pandas objects")
    yield Choice("data", kinds, usual="arrays")
