"""Criteria that penalise the fit to the training data by the size of the model.

Smaller is better. A log-likelihood is natural, maximised, and summed over the n rows.
"""

import math

import numpy as np

from estimators import checks
from estimators.arithmetic import Array, Number, frozen, in_common, to_fraction
from estimators.data import Data, as_column, as_numbers, as_reals
from estimators.linear_algebra import generalized_inverse, is_positive_definite


def deviance(log_likelihood: Number, reference_log_likelihood: Number = 0) -> Number:
    """Twice the log-likelihood ratio of a reference model, true or saturated, to this one."""
    reference = checks.real(reference_log_likelihood, "reference_log_likelihood")
    return 2 * (reference - checks.real(log_likelihood, "log_likelihood"))


def aic(log_likelihood: Number, n_parameters: Number) -> Number:
    """Akaike's criterion: -2 log L + 2k. The number of parameters k need not be whole."""
    return deviance(log_likelihood) + 2 * _parameters(n_parameters)


def aicc(log_likelihood: Number, n_parameters: Number, n: int) -> Number:
    """`aic` corrected for a small sample, by 2k(k + 1)/(n - k - 1)."""
    k = _parameters(n_parameters)
    if checks.integer(n, "n") <= k + 1:
        raise ValueError(checks.must_be("n", f"more than n_parameters + 1 = {k + 1}", n))
    base, k = (value.item() for value in in_common(aic(log_likelihood, k), k))
    corrected: Number = base + 2 * k * (k + 1) / (int(n) - k - 1)
    return corrected


def bic(log_likelihood: Number, n_parameters: Number, n: int) -> float:
    """The Bayesian criterion: -2 log L + k log n."""
    return deviance(log_likelihood) + _parameters(n_parameters) * math.log(checks.integer(n, "n"))


def mdl(log_likelihood: Number, n_parameters: Number, n: int) -> float:
    """The length in nats of a two-part code: (log n)/2 per parameter, then -log L for the data."""
    model = _parameters(n_parameters) * math.log(checks.integer(n, "n")) / 2
    return model - checks.real(log_likelihood, "log_likelihood")


def nic(log_likelihood: Number, information: Data, score_covariance: Data) -> Number:
    """The network information criterion: -2 log L + 2 trace(J^-1 K), which is `aic` if K = J.

    ``information`` J is minus the Hessian of the log-likelihood at its maximum, and
    ``score_covariance`` K the covariance of its gradient: both per row, or both summed.
    """
    J, K = in_common(
        _symmetric(information, "information"), _symmetric(score_covariance, "score_covariance")
    )
    if J.shape != K.shape:
        raise ValueError(f"score_covariance must have shape {J.shape} too, got {K.shape}")
    if not is_positive_definite(J):
        wanted = "positive definite (minus the Hessian, at a maximum)"
        raise ValueError(checks.must_be("information", wanted, J.tolist()))
    solved = generalized_inverse(J)[0] @ K if J.dtype == object else np.linalg.solve(J, K)
    if (effective := frozen(solved.trace())) < 0:
        raise ValueError(checks.must_be("score_covariance", "positive semidefinite", K.tolist()))
    return aic(log_likelihood, effective)


def vc_bound(
    training_error: Number, vc_dimension: int, n: int, *, confidence: Number = 0.95
) -> float:
    """Vapnik's bound on the true zero-one error, holding with the given confidence.

    It is err + sqrt((h (log(2n/h) + 1) + log(4/(1 - confidence)))/n), with the dimension h capped
    at 2n, where the formula would turn down. A value of 1 or more says nothing.
    """
    error = checks.real(training_error, "training_error", minimum=0, maximum=1)
    n = checks.integer(n, "n")
    h = min(checks.integer(vc_dimension, "vc_dimension", minimum=0), 2 * n)
    risk = 1 - to_fraction(checks.proper_fraction(confidence, "confidence"))
    log_growth = h * (math.log(2 * n / h) + 1) if h else 0
    return error + math.sqrt((log_growth + math.log(4 / risk)) / n)


def srm(training_errors: Data, vc_dimensions: Data, n: int, *, confidence: Number = 0.95) -> int:
    """Structural risk minimisation: the position of the first model with the least `vc_bound`."""
    errors = as_reals(training_errors, "training_errors").ravel().tolist()
    dimensions = as_column(vc_dimensions, "vc_dimensions", len(errors), per="training error")
    models = zip(errors, dimensions.tolist(), strict=True)
    bounds = [vc_bound(error, h, n, confidence=confidence) for error, h in models]
    return bounds.index(min(bounds))


def _parameters(n_parameters: Number) -> Number:
    return checks.real(n_parameters, "n_parameters", minimum=0)


def _symmetric(matrix: Data, name: str) -> Array:
    M = np.atleast_2d(as_numbers(matrix, name))
    if M.size == 0 or M.shape != (len(M), len(M)):
        raise ValueError(f"{name} must be a square matrix, got shape {M.shape}")
    # A Hessian from finite differences is symmetric only to about half the digits.
    slack = 1e-6 * np.abs(M).max() if M.dtype.kind == "f" else 0
    if np.abs(M - M.T).max() > slack:
        raise ValueError(checks.must_be(name, "symmetric", M.tolist()))
    return M
