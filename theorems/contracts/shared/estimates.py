"""The quantities that the jackknife and the bootstrap both return, and what people call them."""

import math
from collections.abc import Sequence
from typing import Any

from theorems.contracts.model import Quantity, Right

QUANTITIES = (
    Quantity(
        "observed", "observed original theta_hat t0 full plug_in observed_statistic", trivial=True
    ),
    Quantity(
        "replicates",
        "replicates reps replications distribution estimates thetas stats statistics values "
        "samples leave_one_out loo",
        "vector",
    ),
    Quantity(
        "replicate_mean",
        "replicate_mean replicates_mean mean_replicate mean_replicates theta_dot theta_bar",
    ),
    Quantity("bias", "bias"),
    Quantity(
        "corrected",
        "corrected bias_corrected debiased unbiased debias correct adjusted bias_adjusted "
        "theta_corrected theta_tilde bias_free bc",
    ),
    Quantity("variance", "variance var v sigma2", error_bar=0.5),
    Quantity(
        "standard_error",
        "standard_error se std_error std_err standard_err st_error sterr serr sem std sd stdev "
        "std_dev sdev standard_dev sigma standard_deviation error_bar",
        error_bar=1,
    ),
    # Alone, it would be a variance about the wrong centre.
    Quantity("mean_squared_error", "mse rmse", companion=True, beside="variance standard_error"),
)
AMBIGUOUS = {
    "estimate mean average theta statistic stat value point result": (
        "observed corrected replicate_mean"
    ),
    "error err uncertainty": "standard_error variance bias",
    "correction bias_correction remove_bias reduce_bias bias_reduced bias_reduction": (
        "corrected bias"
    ),
}
DIVISOR = {
    "divisor-B": "the variance divides by the number of resamples",
    "divisor-B-1": "the variance divides by one less",
}
FOLLOW_UPS = ("run", "fit", "compute")
FILLERS = "jackknife jackknifed jack jk bootstrap bootstrapped boot bs estimate estimated est hat"


def with_roots(squares: Sequence[Any]) -> list[Right]:
    return [Right(value) for square in squares for value in (square, math.sqrt(square))]
