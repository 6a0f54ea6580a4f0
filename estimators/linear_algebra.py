"""Least squares by LAPACK for floats, and by elimination for Fractions."""

import math
from dataclasses import dataclass

import numpy as np

from estimators.arithmetic import EPSILON, Array, to_fractions


@dataclass(frozen=True, eq=False)
class Solution:
    coefficients: Array  # the shortest of the minimisers
    leverages: Array  # the diagonal of the projection onto the columns
    rank: int


def least_squares(A: Array, b: Array, *, magnitudes: Array) -> Solution:
    """Minimise |A x - b|.

    ``magnitudes`` are the sizes that the columns had when they were rounded to floats. A
    direction counts towards the rank if rounding at those sizes cannot explain it, so the
    rank does not depend on the columns' units.
    """
    if A.dtype == object:
        return _exact_least_squares(A, b)
    scale = np.where(magnitudes > 0, magnitudes, 1.0)
    U, singular_values, Vt = np.linalg.svd(A / scale, full_matrices=False)
    rank = int((singular_values > 16 * EPSILON * math.sqrt(A.size)).sum())
    U, V = U[:, :rank], Vt[:rank].T
    x = V @ (b @ U / singular_values[:rank]) / scale
    if 0 < rank < A.shape[1]:
        # Shortest in the caller's units, not in the scaled ones: project onto the row space.
        row_space, _ = np.linalg.qr(V * scale[:, np.newaxis])
        x = row_space @ (x @ row_space)
    return Solution(x, np.einsum("ij,ij->i", U, U), rank)


def _exact_least_squares(A: Array, b: Array) -> Solution:
    gram = A.T @ A
    inverse, rank = generalized_inverse(gram)
    # A solution of the form gram @ z lies in the row space, so it is the shortest.
    solver = inverse if rank == len(gram) else gram @ generalized_inverse(gram @ gram)[0]
    return Solution(solver @ (b @ A), ((A @ inverse) * A).sum(axis=1), rank)


def generalized_inverse(matrix: Array) -> tuple[Array, int]:
    """For a positive semidefinite M of Fractions: a G with M G M = M, and the rank of M."""
    d = len(matrix)
    rows = np.hstack([matrix, to_fractions(np.eye(d, dtype=int))])
    rank = 0
    for j in range(d):
        if rows[j, j] == 0:
            # In a semidefinite matrix a zero pivot means a dependent row.
            rows[j] *= 0
            continue
        pivot_row = rows[j] / rows[j, j]
        rows -= np.outer(rows[:, j], pivot_row)
        rows[j] = pivot_row
        rank += 1
    return rows[:, d:], rank


def is_positive_definite(matrix: Array) -> bool:
    """For a symmetric matrix: whether every pivot is positive, by more than rounding."""
    slack = 0 if matrix.dtype == object else 16 * len(matrix) * EPSILON
    rest = matrix
    for diagonal in matrix.diagonal():
        if rest[0, 0] <= slack * abs(diagonal):
            return False
        rest = rest[1:, 1:] - np.outer(rest[1:, 0], rest[0, 1:] / rest[0, 0])
    return True
