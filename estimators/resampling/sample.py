"""A statistic bound to its data: calling it safely, and checking what it returns."""

import contextlib
import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from estimators import checks
from estimators.arithmetic import (
    Array,
    Indices,
    Value,
    has_fractions,
    has_long_integers,
    in_common,
    is_rational,
    to_floats,
    to_fractions,
)
from estimators.data import Data, Table, as_numbers, as_table, is_frame, take
from estimators.draws import Batch
from estimators.resampling.rounding import check_resolved
from estimators.schemes import Scheme, as_scheme

Statistic: TypeAlias = Callable[..., Any]
# The arguments of one call of a statistic.
Tables: TypeAlias = tuple[Table, ...]
# The positions of one resample. Independent samples have an array each.
Draw: TypeAlias = Indices | tuple[Indices, ...]


@dataclass(frozen=True, eq=False)
class Sample:
    tables: Tables
    statistic: Statistic
    # The statistic on all rows, as it was returned: integers are not yet floats.
    observed: Array
    # By the place of a table: a change to make in its resamples, given the rows that they hold.
    relabel: Mapping[int, Callable[[Table, Indices], Table]] = field(default_factory=dict)

    def all_rows(self) -> tuple[Indices, ...]:
        return tuple(np.arange(len(table)) for table in self.tables)

    def evaluate(self, calls: Iterable[Tables], where: str) -> Array:
        """The statistic on each tuple of tables. They must be copies, since it may change them."""
        statistic, shape = self.statistic, self.observed.shape
        values: list[Any] = []
        for tables in calls:
            value = statistic(*tables)
            if shape or not (isinstance(value, float) and math.isfinite(value)):
                value = _checked(value, where, shape)[()]
            values.append(value)
        return np.array(values)

    def select(self, draw: Draw) -> Tables:
        positions = draw if isinstance(draw, tuple) else (draw,) * len(self.tables)
        tables = list(map(take, self.tables, positions))
        for j, relabel in self.relabel.items():
            tables[j] = relabel(tables[j], positions[j])
        return tuple(tables)

    def on_resamples(self, batch: Batch) -> Array:
        return self.evaluate(map(self.select, batch), "a resample")

    def standard_errors(self, function: Statistic, batch: Batch) -> Array:
        """The values on each resample of a function that gives the statistic's standard error."""
        if not callable(function):
            raise TypeError(checks.must_be("standard_error", "a function of the data", function))
        values = [function(*self.select(draw)) for draw in batch]
        errors = to_floats(as_numbers(values, "the values of standard_error"))
        if errors.shape[1:] != self.observed.shape or errors.min() < 0:
            wanted = f"at least 0 and of the statistic's shape {self.observed.shape}"
            raise ValueError(checks.must_be("the values of standard_error", wanted, values))
        return errors

    def with_observed(self, batches: Iterable[Array]) -> tuple[Value, Array]:
        """The observed value and the replicates, in one arithmetic."""
        replicates = np.concatenate(list(batches))
        exact = any(map(has_fractions, self.tables)) or has_long_integers(replicates)
        observed, replicates = in_common(self.observed, replicates, exact=exact)
        check_resolved(replicates, self.tables)
        return observed[()], replicates


def as_tables(data: Data, paired: bool | None = None, *, min_rows: int = 2) -> Tables:
    """The arguments of the statistic: the data itself, or with ``paired`` each of its parts."""
    if paired is None:
        parts = {"data": data}
    elif not isinstance(data, tuple | list) or not data:
        raise TypeError(checks.must_be("data", "a tuple of samples, such as (x, y)", data))
    else:
        checks.flag(paired, "paired")
        parts = {f"data[{j}]": part for j, part in enumerate(data)}
    tables = [as_table(part, name, min_rows=min_rows) for name, part in parts.items()]
    if paired and len(set(lengths := [len(table) for table in tables])) > 1:
        raise ValueError(checks.must_be("paired samples", "equally long", lengths))
    if paired is None and isinstance(data, tuple) and all(getattr(p, "ndim", 0) for p in data):
        checks.warn(
            f"data is a tuple of arrays, read as {len(data)} rows; pass paired=False for "
            "independent samples, or paired=True for columns that belong together"
        )
    arrays = [table for table in tables if not is_frame(table)]
    if any(map(has_long_integers, arrays)) or (len(tables) > 1 and any(map(has_fractions, tables))):
        return tuple(map(_exactly, tables))
    return tuple(tables)


def as_schemes(
    tables: Tables, paired: bool | None, groups: Data, strata: Data, *blocks: Any
) -> list[Scheme]:
    """One scheme, or one for each independent sample."""
    if paired is None or paired:
        return [as_scheme(len(tables[0]), groups, strata, *blocks)]
    labels = zip(_each(groups, "groups", tables), _each(strata, "strata", tables), strict=True)
    return [
        as_scheme(len(table), own_groups, own_strata, *blocks, per=f"row of data[{j}]")
        for j, (table, (own_groups, own_strata)) in enumerate(zip(tables, labels, strict=True))
    ]


def observe(tables: Tables, statistic: Statistic) -> Sample:
    if not callable(statistic):
        raise TypeError(checks.must_be("statistic", "a function of the data", statistic))
    try:
        value = statistic(*(table.copy() for table in tables))
    except TypeError as error:
        if _requires_axis(statistic):
            return observe(tables, partial(statistic, axis=0))
        if len(tables) > 1:
            error.add_note(f"The statistic gets the {len(tables)} samples as separate arguments.")
        if any(map(has_fractions, tables)):
            error.add_note(
                "The statistic got Fractions. Integers too close together for floats, such as "
                "nanosecond timestamps, become Fractions too: subtract an origin to avoid that."
            )
        raise
    return Sample(tables, statistic, _checked(value, "all the data"))


def _exactly(table: Table) -> Table:
    """Integers as Fractions. Booleans stay, since they may serve as a mask."""
    whole = not is_frame(table) and table.dtype != bool and is_rational(table)
    return to_fractions(table) if whole else table


def _requires_axis(statistic: Statistic) -> bool:
    """As one that was written for scipy does."""
    with contextlib.suppress(KeyError, TypeError, ValueError):
        return inspect.signature(statistic).parameters["axis"].default is inspect.Parameter.empty
    return False


def _checked(value: Any, where: str, shape: tuple[int, ...] | None = None) -> Array:
    # A copy, in case the statistic returns the same buffer every time.
    array = as_numbers(value, f"the value of statistic on {where}").copy()
    if shape not in (None, array.shape):
        raise ValueError(
            f"statistic must keep the shape {shape} that it has on all the data, "
            f"got shape {array.shape} on {where}"
        )
    return array


def _each(labels: Data, name: str, tables: Tables) -> Iterable[Data]:
    if labels is None:
        return [None] * len(tables)
    if not isinstance(labels, tuple | list) or len(labels) != len(tables):
        wanted = f"a tuple of {len(tables)} with paired=False: the labels of each sample, or None"
        raise ValueError(checks.must_be(name, wanted, labels))
    return labels
