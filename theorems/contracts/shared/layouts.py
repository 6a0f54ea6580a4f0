"""The containers and codings in which the rows of a case are handed over."""

import sys
from collections.abc import Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from theorems.contracts.model import Case, Choice, Dialect, Slot
from theorems.contracts.names import words
from theorems.contracts.shared.containers import held

# Rows that are to be split are passed as this plus their number, to tell them from indices.
ROW_BASE = 1000
PANDAS, FRAME = "pandas objects", "a data frame"
VALUE, LABEL = "value", "label"  # the names of columns, where the code asks for them
LEADING_ONES = "a first column of ones"
AXES = (
    "an example in each row",
    "labels of shape (n, 1)",
    "an example in each column",
    "an example in each column, and labels of shape (1, n)",
)
_PANDAS_ONLY = {"iloc", "loc", "sample", "dropna", "drop", "values", "to_numpy", "reset_index"}


def row_count(case: Case) -> int:
    return len(case.get("data") or case.get("y") or case.get("y_train") or ()) or case.get("n", 0)


def queries(case: Case) -> list[list[float]]:
    """The points at which a predictor is asked."""
    points = case.get("X_test", case.get("X"))
    return [point if isinstance(point, list) else [point] for point in points]


def coded(labels: Sequence[int], dialect: Dialect) -> list[int]:
    if max(labels, default=0) > 1:
        return list(labels)
    negative = -1 if dialect.get("labels") == "-1/+1" else 0
    return [1 if label > 0 else negative for label in labels]


def oriented(points: Any, dialect: Dialect) -> Any:
    """A table with a row for each example, turned or extended as the code wants it."""
    axes, table = dialect.get("axes", AXES[0]), np.array(points)
    if axes == LEADING_ONES:
        return np.insert(table, 0, 1, axis=1)
    return table.T if axes.startswith("an example in each column") else table


def axes_choice(slot: Slot, *more: str) -> Choice:
    """Labels in a column broadcast, which may switch a fault off in code that is not made so."""
    options = (*AXES, *more)
    rivals = [each for each in options if slot.use.among_columns or not each.endswith("(n, 1)")]
    return Choice("axes", options, usual=AXES[0], rivals=rivals)


def shaped(labels: Sequence[int], dialect: Dialect) -> Any:
    axes = dialect.get("axes", "")
    shape = (-1, 1) if axes.endswith("(n, 1)") else (1, -1) if axes.endswith("(1, n)") else -1
    return np.reshape(labels, shape)


def _pandas() -> Any:
    return import_module("pandas")


def contained(values: Any, dialect: Dialect, dtype: str = "float64") -> Any:
    array = np.array(values, dtype=dtype)
    if dialect.get("data") == "lists":
        return array.tolist()
    if dialect.get("data") in (PANDAS, FRAME):
        return _pandas().Series(array) if array.ndim == 1 else _pandas().DataFrame(array)
    return array


def array(slot: Slot, values: Any = None, dtype: str | None = None) -> Any:
    """The values, or else the role's own, in the container that the dialect or the case names."""
    values = slot.value if values is None else values
    found = contained(values, slot.dialect, dtype or slot.case.get("dtype", "float64"))
    return held(slot.role.name, found, slot.case)


def column(slot: Slot, values: Any = None) -> Any:
    """One number for each row, flat or as a table."""
    values = np.array(slot.value if values is None else values)
    if slot.dialect["data"] == FRAME:
        names = [*slot.use.keys, *([VALUE] if "column" in slot.others else [])] or [VALUE]
        return _pandas().DataFrame(dict.fromkeys(names, array(slot, values)))
    if slot.dialect["data"] in ("2-D arrays", "lists of rows"):
        table = array(slot, values[:, None])
        return table if slot.dialect["data"] == "2-D arrays" else table.tolist()
    return array(slot, values)


def feature_names(case: Case) -> list[str]:
    return [f"x{j}" for j in range(len(case["X"][0]) if "X" in case else 1)]


def examples(slot: Slot, points: Any, labels: Sequence[int]) -> Any:
    """Features and labels in one argument."""
    layout, rows = slot.dialect["examples"], np.array(points, slot.case.get("dtype", "float64"))
    if layout.endswith("pairs"):
        features = rows.tolist() if slot.dialect["data"] == "lists" else list(rows)
        pair = (features, labels) if layout == "(x, label) pairs" else (labels, features)
        return list(zip(*pair, strict=True))
    place = 0 if layout == "the label first" else rows.shape[1]
    table = contained(np.insert(rows, place, labels, axis=1), slot.dialect, rows.dtype.name)
    if hasattr(table, "columns"):
        names = [f"x{j}" for j in range(rows.shape[1])]
        named = slot.use.keys and "label_column" not in slot.others
        table.columns = [*names[:place], slot.use.keys[-1] if named else LABEL, *names[place:]]
    return table


def container_choice(slot: Slot, *more: str, first: str | None = None) -> Iterator[Choice]:
    """Arrays come first, unless the annotation or the use asks for another container."""
    kinds, annotated = ["arrays", "lists", *more], set(words(str(slot.parameter.annotation)))
    by_column = slot.use.keys or {"column", "label_column"} & set(slot.others)
    if by_column or "frame" in annotated or "columns" in slot.use.attributes:
        first = FRAME
    elif "series" in annotated:
        first = PANDAS
    elif "list" in annotated and not annotated & {"array", "ndarray"}:
        first = "lists"
    wanted = first in (FRAME, PANDAS) or slot.use.attributes & _PANDAS_ONLY
    if "pandas" in sys.modules or (wanted and find_spec("pandas")):
        kinds += [PANDAS, *([FRAME] if more or first == FRAME else [])]
    kinds.sort(key=lambda kind: not (first and kind.startswith(first)))
    # Lists join where arrays add, and `random.shuffle` corrupts the rows of an array.
    rivals = [] if annotated & {"array", "ndarray"} else [k for k in kinds if k.startswith("lists")]
    yield Choice("data", kinds, usual="arrays", rivals=rivals)
