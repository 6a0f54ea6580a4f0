"""One arithmetic for two kinds of number: float64 arrays, and object arrays of Fractions.

Code written with ``+ - * /`` and integer constants is exact on the second kind for free.
"""

from fractions import Fraction
from numbers import Integral, Rational
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Indices: TypeAlias = NDArray[np.intp]
Number: TypeAlias = float | Fraction
# A float or a Fraction, or an array of them where a statistic returns a vector.
Value: TypeAlias = Any

EPSILON = float(np.finfo(np.float64).eps)


def is_fraction(value: object) -> bool:
    return isinstance(value, Rational) and not isinstance(value, Integral)


def has_fractions(values: Any) -> bool:
    """Whether a number, an array or a DataFrame holds a Fraction anywhere."""
    if hasattr(values, "select_dtypes"):
        values = values.select_dtypes(exclude=["number", "bool"])
    array = np.asarray(values)
    return array.dtype == object and any(map(is_fraction, array.flat))


def to_fraction(value: Any) -> Fraction:
    """A rational as it is, and a float as the decimal it prints as, so that 0.1 is 1/10."""
    if type(value) is Fraction:
        return value
    if isinstance(value, Rational):
        # numpy's integers would overflow inside a Fraction.
        return Fraction(int(value.numerator), int(value.denominator))
    return Fraction(repr(float(value)))


def to_fractions(values: Any) -> Array:
    array = np.asarray(values)
    return np.array([to_fraction(v) for v in array.flat], dtype=object).reshape(array.shape)


def is_rational(array: Array) -> bool:
    if array.dtype == object:
        return all(isinstance(value, Rational) for value in array.flat)
    return array.dtype.kind in "biu"


def has_long_integers(array: Array) -> bool:
    """Whether floats would keep under 6 digits of the differences within some column.

    Nanosecond timestamps are the usual case: near 1.7e18, neighbouring floats are 256 apart.
    """
    if array.dtype.kind not in "iO" or array.size < 2 or not is_rational(array):
        return False
    table = array.reshape(len(array), -1)
    for low, high in zip(table.min(axis=0).tolist(), table.max(axis=0).tolist(), strict=True):
        if (size := max(high, -low)) > 2**53 and 0 < high - low < size // 2**32:
            return True
    return False


def lift_long_integers(array: Array) -> Array:
    return to_fractions(array) if has_long_integers(array) else array


def to_floats(array: Array) -> Array:
    if has_long_integers(array):
        raise ValueError(
            "integers that differ only in their last digits, such as nanosecond timestamps, "
            "cannot be computed with beside floats: subtract an origin from them"
        )
    return array.astype(np.float64, copy=False)


def in_common(*values: Any, exact: bool = False) -> list[Array]:
    """All as Fractions if there is a Fraction (or ``exact``) and no float; else all as floats."""
    arrays = [np.asarray(value) for value in values]
    if (exact or any(map(has_fractions, arrays))) and all(map(is_rational, arrays)):
        return [to_fractions(array) for array in arrays]
    return [to_floats(array) for array in arrays]


def like(values: Any, model: Array) -> Array:
    """``values`` in the arithmetic of ``model``."""
    return to_fractions(values) if model.dtype == object else np.asarray(values, dtype=np.float64)


def ratio(numerator: int, denominator: int, *, exact: bool) -> Number:
    return Fraction(int(numerator), int(denominator)) if exact else int(numerator) / denominator


def share_of(share: Number, n: int) -> Number:
    """``share * n`` as meant: in floats 0.29 * 100 falls short of 29."""
    return to_fraction(share).limit_denominator(10**9) * n


def average(values: Array) -> Value:
    """The mean over rows."""
    return values.sum(axis=0) / len(values)


def centered(values: Array) -> Array:
    """Deviations from the mean over rows, undisturbed by a large common offset."""
    shifted = values - values[0]
    shifted -= average(shifted)
    return shifted  # type: ignore[no-any-return]


def sum_of_squares(values: Array) -> Value:
    """The sum of squared deviations from the mean over rows."""
    deviations = centered(values)
    deviations *= deviations
    return deviations.sum(axis=0)


def square_root(value: Value) -> Value:
    """Always in floats: the root of a Fraction is seldom one."""
    return frozen(np.sqrt(np.asarray(value, dtype=np.float64)))


def frozen(value: Value) -> Value:
    """A result for the caller: a plain number, or an array that cannot be written to."""
    if not isinstance(value, np.ndarray | np.generic):
        return value
    if value.ndim == 0:
        return value.item()
    value.setflags(write=False)
    return value


def check_finite(value: Value, name: str) -> None:
    array = np.asarray(value)
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise OverflowError(f"the {name} is too large for a float: rescale the data")


def result(value: Value, name: str) -> Value:
    """Like `frozen`, for a quantity whose computation may have overflowed."""
    check_finite(value, name)
    return frozen(value)
