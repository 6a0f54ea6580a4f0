"""Common statistics. Each works down the rows, so a matrix gives one value per column."""

import math

import numpy as np

from estimators.arithmetic import Array, Number, Value, average, result, share_of, sum_of_squares
from estimators.checks import must_be, real
from estimators.data import Data, as_reals, as_table, encode


def mean(data: Data) -> Value:
    """The sum over n."""
    return result(average(as_reals(data, "data")), "mean")


def plug_in_variance(data: Data) -> Value:
    """The mean squared deviation from the mean: divisor n, biased low."""
    x = as_reals(data, "data")
    return result(sum_of_squares(x) / len(x), "variance")


def sample_variance(data: Data) -> Value:
    """The unbiased variance of one observation: divisor n - 1."""
    x = as_reals(data, "data")
    if len(x) < 2:
        raise ValueError(f"data must have at least 2 rows for a sample variance, got {len(x)}")
    return result(sum_of_squares(x) / (len(x) - 1), "variance")


def median(data: Data) -> Value:
    """The middle value, or the mean of the middle two."""
    x = as_reals(data, "data")
    return _trimmed(x, (len(x) - 1) // 2)


def trimmed_mean(data: Data, proportion: Number = 0.1) -> Value:
    """The mean without the floor(proportion * n) lowest values and as many of the highest."""
    x = as_reals(data, "data")
    if not 0 <= 2 * real(proportion, "proportion") < 1:
        raise ValueError(must_be("proportion", "at least 0 and below 1/2", proportion))
    return _trimmed(x, min(math.floor(share_of(proportion, len(x))), (len(x) - 1) // 2))


def mode(data: Data) -> Value:
    """The most frequent value, and the smallest of them if several tie."""
    x = np.asarray(as_table(data, "data"))
    modes = [_mode(column) for column in x.reshape(len(x), -1).T]
    return result(np.concatenate(modes).reshape(x.shape[1:]), "mode")


def _trimmed(x: Array, cut: int) -> Value:
    return result(average(np.sort(x, axis=0)[cut : len(x) - cut]), "mean")


def _mode(column: Array) -> Array:
    values, codes = encode(column)
    return values[[np.bincount(codes).argmax()]]
