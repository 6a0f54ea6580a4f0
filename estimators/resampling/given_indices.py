"""Whether resamples that the caller supplied can have been drawn row by row.

If they were not, a jackknife of single rows is the wrong one for them. Both tests are so far out
in the tail that independent draws all but never fail them.
"""

import math

import numpy as np

from estimators.arithmetic import Array, Indices, centered


def check_row_by_row(indices: Indices, shifts: Array) -> None:
    """``shifts`` has the jackknife replicates of the rows, less any constant."""
    if _has_inseparable_rows(indices):
        found = "some rows are only ever drawn together"
    elif _has_another_variance(indices, centered(shifts).astype(np.float64)):
        found = "their spread is not that of independent rows"
    else:
        return
    raise ValueError(
        f"indices must be drawn row by row for this interval, but {found}: also pass the groups, "
        "strata or block_size that they were drawn with, or use the percentile interval"
    )


def _has_inseparable_rows(indices: Indices) -> bool:
    count, n = indices.shape
    # Rows have the same fingerprint if each resample holds them equally often.
    fingerprints = np.zeros(n, dtype=np.int64)
    weights = np.random.default_rng(0).integers(2**62, size=(count, 1))
    for weight, rows in zip(weights, indices, strict=True):
        fingerprints += weight * np.bincount(rows, minlength=n)
    drawn = fingerprints[fingerprints != 0]
    # By chance, each of the n^2 pairs agrees in at most half of the resamples.
    return bool((len(drawn) - len(np.unique(drawn))) * (count - 2 * math.log2(n)) > 30)


def _has_another_variance(indices: Indices, influence: Array) -> bool:
    """Over independent draws, the total influence has the sum of its squares as its variance."""
    if len(indices) < 30:
        return False
    columns = influence.reshape(len(influence), -1)
    columns = columns[:, columns.any(axis=0)]
    columns = columns / np.abs(columns).max(axis=0)
    found = sum(columns[rows].sum(axis=0) ** 2 for rows in indices) / len(indices)
    expected = (columns**2).sum(axis=0)
    # The total's kurtosis is at most 4, so this is 7 standard errors of the ratio's logarithm.
    factor = math.exp(7 * math.sqrt(3 / len(indices)))
    return bool(((found > expected * factor) | (found < expected / factor)).any())
