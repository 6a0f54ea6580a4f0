"""A statistic bound to its data: calling it safely, and checking what it returns."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from estimators.arithmetic import Array, Indices, Value, has_fractions, in_common
from estimators.checks import must_be, warn
from estimators.data import Data, Table, as_numbers, as_table, take

Statistic: TypeAlias = Callable[[Any], Any]


@dataclass(frozen=True, eq=False)
class Sample:
    table: Table
    statistic: Statistic
    # The statistic on all rows, as it was returned: integers are not yet floats.
    observed: Array

    def __len__(self) -> int:
        return len(self.table)

    def evaluate(self, tables: Iterable[Table], where: str) -> Array:
        """The statistic on each table. They must be copies, since it may change them."""
        statistic, shape = self.statistic, self.observed.shape
        values: list[Any] = []
        for table in tables:
            value = statistic(table)
            if shape or not (isinstance(value, float) and math.isfinite(value)):
                value = _checked(value, where)
                if value.shape != shape:
                    raise ValueError(
                        f"statistic must keep the shape {shape} that it has on all the data, "
                        f"got shape {value.shape} on {where}"
                    )
                value = value[()]
            values.append(value)
        return np.array(values)

    def on_resamples(self, block: Indices) -> Array:
        return self.evaluate((take(self.table, rows) for rows in block), "a resample")

    def with_observed(self, blocks: Iterable[Array]) -> tuple[Value, Array]:
        """The observed value and the replicates, in one arithmetic."""
        observed, replicates = in_common(
            self.observed, np.concatenate(list(blocks)), exact=has_fractions(self.table)
        )
        return observed[()], replicates


def read(data: Data, *, min_rows: int = 2) -> Table:
    table = as_table(data, "data", min_rows=min_rows)
    if isinstance(data, tuple) and all(getattr(part, "ndim", 0) for part in data):
        warn(
            f"data is a tuple of arrays, read as {len(data)} rows and not as separate samples; "
            "to resample them in pairs, pass np.column_stack(data)"
        )
    return table


def observe(table: Table, statistic: Statistic) -> Sample:
    if not callable(statistic):
        raise TypeError(must_be("statistic", "a function of the data", statistic))
    return Sample(table, statistic, _checked(statistic(table.copy()), "all the data"))


def _checked(value: Any, where: str) -> Array:
    # A copy, in case the statistic returns the same buffer every time.
    return as_numbers(value, f"the value of statistic on {where}").copy()
