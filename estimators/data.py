"""The caller's data as arrays: rows by position, widened, and with nothing missing.

Some errors end with a phrase of scikit-learn's, which its `check_estimator` looks for.
"""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from numbers import Integral, Rational, Real
from typing import Any, TypeAlias

import numpy as np

from estimators.arithmetic import (
    Array,
    Indices,
    in_common,
    is_fraction,
    lift_long_integers,
    to_floats,
    to_fractions,
)
from estimators.checks import must_be, show

# What callers pass: a list, an array, a Series or a DataFrame.
Data: TypeAlias = Any
# What it becomes: an array, or still a DataFrame.
Table: TypeAlias = Any

_NUMBERS = (Real, Decimal, np.bool_)


def is_frame(data: Data) -> bool:
    return hasattr(data, "iloc") and data.ndim == 2


def take(table: Table, rows: Indices) -> Table:
    """A copy of some rows, which whoever gets it is free to change."""
    return table.take(rows, axis=0)


def columns(table: Table) -> Iterator[Array]:
    """Each column in its own type."""
    if is_frame(table):
        return (np.asarray(column.values) for _, column in table.items())
    return iter(np.reshape(table, (len(table), -1)).T)


def joined(parts: Sequence[Array]) -> Array:
    """The rows of all the parts. numpy alone would join numbers with text by making them text."""
    kinds = {part.dtype.kind for part in parts}
    mixed = len(kinds) > 1 and not kinds <= set("bif")
    return np.concatenate(parts, dtype=object if mixed else None)


def as_table(data: Data, name: str, *, min_rows: int = 1) -> Table:
    """The data as an array, or as a DataFrame if it is one. May share the caller's memory."""
    table = _clean_frame(data, name) if is_frame(data) else as_array(data, name)
    if table.ndim == 0:
        raise TypeError(must_be(name, "a list, a dense array, a Series or a DataFrame", data))
    if len(table) < min_rows:
        rows = "1 row" if min_rows == 1 else f"{min_rows} rows"
        raise ValueError(f"{name} must have at least {rows}, got {len(table)}")
    _check_has_columns(table, name)
    return table


def as_array(data: Data, name: str) -> Array:
    """An array of any shape: float64, int64, Fractions, or whatever else it held."""
    if hasattr(data, "isna"):
        _refuse_missing(np.asarray(data.isna()), data, name)
    array = data if type(data) is np.ndarray else _convert(data, name)
    if array.dtype == object:
        array = _unify_objects(array, name)
    kind = array.dtype.kind
    if kind == "f":
        array = array.astype(np.float64, copy=False)
        if not (finite := np.isfinite(array)).all():
            _refuse_missing(~finite, array, name)
        if array is not data and array.ndim and np.abs(array).max(initial=0) > 2**53:
            # A float in another column may have made numpy round a column of integers.
            for column in columns(data if is_frame(data) else np.array(data, dtype=object)):
                to_floats(column)
    elif kind in "iu":
        fits = array.dtype != np.uint64 or array.max(initial=0) < 2**63
        array = array.astype(np.int64 if fits else object, copy=False)
    elif kind in "mM":
        _refuse_missing(np.isnat(array), array, name)
    elif kind == "c":
        raise ValueError(
            f"{name} must hold real numbers, got {array.dtype}. Complex data not supported"
        )
    return array


def as_numbers(data: Data, name: str) -> Array:
    """Numbers, in any shape. Integers stay so, or become Fractions if floats would not do."""
    array = as_array(data, name)
    if array.dtype.kind in "mM":
        raise TypeError(f"{name} must hold numbers, got {array.dtype}")
    if array.dtype.kind not in "bif":
        for value in array.flat:
            if not isinstance(value, _NUMBERS):
                raise TypeError(
                    f"{name} must hold numbers, got {show(value)}: each value of the argument must "
                    "be no string or other object, but a number"
                )
    return lift_long_integers(array)


def as_features(X: Data, name: str = "X") -> Array:
    """A matrix of numbers with a row per observation. A flat list is one feature."""
    array = as_numbers(X, name)
    if array.ndim not in (1, 2) or len(array) == 0:
        raise ValueError(
            f"{name} must be rows by columns, with at least 1 of each, got shape {array.shape}"
        )
    _check_has_columns(array, name)
    # Rounding depends on the layout in memory, which differs between an array and a DataFrame.
    return np.ascontiguousarray(array.reshape(len(array), -1))


def as_column(values: Data, name: str, n: int, *, per: str = "row of X") -> Array:
    """One value for each of n rows, given flat or as a single column."""
    if isinstance(values, list) and values and all(_is_compound_label(v) for v in values):
        values = np.fromiter(values, dtype=object)
    array = as_array(values, name)
    if array.shape not in ((n,), (n, 1)):
        got = len(array) if array.ndim == 1 else f"shape {array.shape}"
        raise ValueError(f"{name} must have one value per {per} ({n}), got {got}")
    return array.reshape(n)


def as_codes(labels: Data, name: str, n: int, *, per: str) -> Indices:
    """A label for each of n rows, as its position among the sorted distinct labels."""
    return encode(as_column(labels, name, n, per=per))[1]


def as_weights(weights: Data, name: str, n: int, *, per: str = "row of X") -> Array:
    """Non-negative weights with a positive sum; equal ones by default."""
    if weights is None:
        return np.ones(n, dtype=np.int64)
    array = as_numbers(as_column(weights, name, n, per=per), name)
    if array.min() < 0 or array.max() == 0:
        raise ValueError(must_be(name, "non-negative and not all zero", array.tolist()))
    return array


def as_indices(indices: Data, name: str, n: int, *, ndim: int = 1) -> Indices:
    """Positions among n rows. Negative ones and masks are refused: both hide mistakes."""
    array = as_array(indices, name)
    if array.ndim != ndim:
        raise ValueError(must_be(name, f"a {ndim}-D array of positions", indices))
    if array.size and array.dtype.kind != "i":
        raise TypeError(f"{name} must hold integer positions, got {show(array.flat[0])}")
    if array.size and not 0 <= array.min() <= array.max() < n:
        stray = array[(array < 0) | (array >= n)][0]
        raise ValueError(f"{name} must hold positions from 0 to {n - 1}, got {stray}")
    return array.astype(np.intp, copy=False)


def as_reals(data: Data, name: str) -> Array:
    """At least one row of numbers, ready for arithmetic."""
    (array,) = in_common(as_numbers(data, name))
    if array.ndim == 0 or array.size == 0:
        raise ValueError(must_be(name, "a sequence with at least 1 row", data))
    return array


def encode(labels: Array) -> tuple[Array, Indices]:
    """The distinct labels, sorted if they can be, and the position of each label among them."""
    if labels.dtype != object:
        # Asking for counts makes numpy sort, which for few classes beats its hash table.
        classes, _ = np.unique(labels, return_counts=True)
        return classes, np.searchsorted(classes, labels)
    distinct = list(dict.fromkeys(labels))
    try:
        ordered = sorted(distinct)
    except TypeError:
        ordered = sorted(distinct, key=repr)
    classes = np.fromiter(ordered, dtype=object)
    return classes, positions(labels, classes, "labels")


def positions(labels: Array, classes: Array, name: str) -> Indices:
    """Where each label stands among ``classes``."""
    position = {label: i for i, label in enumerate(classes.tolist())}
    try:
        return np.fromiter(map(position.__getitem__, labels.tolist()), np.intp, len(labels))
    except KeyError as error:
        raise ValueError(must_be(name, f"among {show(classes.tolist())}", error.args[0])) from None


def _check_has_columns(table: Table, name: str) -> None:
    if table.size == 0:
        raise ValueError(
            f"{name} must have at least 1 column, got 0 feature(s) (shape={table.shape}) "
            "while a minimum of 1 is required."
        )


def _is_compound_label(value: object) -> bool:
    return isinstance(value, tuple) and len(value) > 1


def _convert(data: Data, name: str) -> Array:
    if hasattr(data, "toarray"):
        raise TypeError(f"{name} must be dense, got a sparse {type(data).__name__}: call toarray()")
    is_list = isinstance(data, list | tuple)
    # numpy would drop a mask and use the values under it.
    for part in data if is_list else [data]:
        if isinstance(part, np.ndarray) and np.ma.is_masked(part):
            raise ValueError(f"{name} must have no masked values, got {show(data)}: drop them")
    try:
        array = np.asarray(data)
    except ValueError:
        raise ValueError(must_be(name, "made of rows of equal length", data)) from None
    if is_list and array.dtype.kind in "US":
        # numpy would turn the 1 of [1, "a"] into "1".
        objects = np.array(data, dtype=object)
        if not all(isinstance(value, str | bytes) for value in objects.flat):
            return objects
    return array


def _unify_objects(array: Array, name: str) -> Array:
    """Give numbers held as objects a single type."""
    samples = {type(value): value for value in array.flat}.values()
    if not samples:
        return array
    if all(isinstance(value, Integral) for value in samples):
        fits = all(-(2**63) <= value < 2**63 for value in array.flat)
        return array.astype(np.int64) if fits else array
    if all(isinstance(value, Rational) for value in samples):
        return array if all(map(is_fraction, samples)) else to_fractions(array)
    if all(isinstance(value, _NUMBERS) for value in samples):
        return array.astype(np.float64)
    missing = [v is None or (isinstance(v, float) and not math.isfinite(v)) for v in array.flat]
    _refuse_missing(np.reshape(missing, array.shape), array, name)
    return array


def _clean_frame(frame: Table, name: str) -> Table:
    _refuse_missing(np.asarray(frame.isna() | frame.isin([np.inf, -np.inf])), frame, name)
    frame = frame.copy(deep=False)
    for j, dtype in enumerate(frame.dtypes):
        if dtype.kind in "fiu" and getattr(dtype, "itemsize", 8) < 8:
            frame.isetitem(j, frame.iloc[:, j].astype("float64" if dtype.kind == "f" else "int64"))
    return frame


def _refuse_missing(missing: Array, data: Data, name: str) -> None:
    if missing.any():
        position = tuple(np.argwhere(missing)[0])
        got = f"{np.asarray(data)[position]}" + (f" in row {position[0]}" if position else "")
        raise ValueError(
            f"{name} must be finite and not missing, got {got}: drop or impute NaN and inf"
        )
