"""Bayes error and boundary error, for two classes with a known posterior F = P(y = 1 | x).

An estimate g of F says class 1 where g >= 1/2, and the Bayes rule says so where F >= 1/2.
"""

import numpy as np

from estimators import checks
from estimators.arithmetic import Array, Number, frozen, has_fractions, in_common
from estimators.data import Data, as_numbers, as_weights
from estimators.resampling.intervals import upper_tail


def bayes_error(posterior: Data, *, weights: Data = None) -> Number:
    """The least possible error: the mean of min(F, 1 - F).

    ``posterior`` is F at one point or at each of several, which have the given ``weights``.
    """
    (F,) = in_common(_posterior(posterior), exact=has_fractions(weights))
    return _weighted_mean(np.minimum(F, 1 - F), weights)


def boundary_error(predictions: Data, posterior: Data, *, weights: Data = None) -> Number:
    """How often the estimates g fall on the other side of 1/2 from the Bayes rule.

    ``predictions`` is training sets by points, or flat for a single point; 0/1 labels will do.
    At each point the error rate is abs(2F - 1) times the boundary error, plus the Bayes error.
    """
    F, g = _posterior(posterior), as_numbers(predictions, "predictions")
    if g.size == 0 or not (g.shape[1:] == F.shape or (g.ndim == 1 and len(F) == 1)):
        raise ValueError(
            f"predictions must have shape (training sets, {len(F)}), a column for each "
            f"posterior, got {g.shape}"
        )
    disagreements = ((g.reshape(len(g), -1) >= 0.5) != (F >= 0.5)).sum(axis=0)
    (counts,) = in_common(disagreements, exact=any(map(has_fractions, (g, F, weights))))
    return _weighted_mean(counts / len(g), weights)


def gaussian_boundary_error(mean: Number, standard_deviation: Number, posterior: Number) -> float:
    """The boundary error at a point where g is normal: the upper tail at b/standard_deviation.

    b = sign(F - 1/2)(mean - 1/2), with sign(0) = 1, is positive on the Bayes rule's side.
    """
    offset = (2 * checks.real(mean, "mean") - 1) / 2
    deviation = checks.real(standard_deviation, "standard_deviation", minimum=0)
    bayes_says_one = 2 * checks.real(posterior, "posterior", minimum=0, maximum=1) >= 1
    if deviation == 0:
        return float((offset >= 0) != bayes_says_one)
    return upper_tail(float((offset if bayes_says_one else -offset) / deviation))


def _posterior(posterior: Data) -> Array:
    F = np.atleast_1d(as_numbers(posterior, "posterior"))
    if F.ndim != 1 or len(F) == 0:
        raise ValueError(f"posterior must be one probability per point, got shape {F.shape}")
    if len(stray := F[(F < 0) | (F > 1)]):
        raise ValueError(checks.must_be("posterior", "from 0 to 1", stray[0]))
    return F


def _weighted_mean(values: Array, weights: Data) -> Number:
    values, mass = in_common(values, as_weights(weights, "weights", len(values), per="posterior"))
    mean: Number = frozen(values @ mass / mass.sum())
    return mean
