"""The jackknife accuracy of a classifier, and a test of whether two classifiers differ."""

import math
from dataclasses import dataclass

from estimators import checks
from estimators.arithmetic import Number
from estimators.assessment.cross_validation import leave_one_out
from estimators.data import Data
from estimators.learners.protocol import Learner, check_learner
from estimators.resampling.intervals import upper_tail
from estimators.resampling.jackknife import Estimate, jackknife
from estimators.resampling.statistics import mean


@dataclass(frozen=True, eq=False)
class AccuracyComparison:
    """``difference`` is the first accuracy less the second; ``p_value`` is two-sided."""

    first_accuracy: Number
    second_accuracy: Number
    difference: Number
    variance: Number
    standard_error: float
    z: float
    p_value: float


def jackknife_accuracy(
    learner: Learner, X: Data, y: Data, *, n_jobs: int | None = None, progress: bool = False
) -> Estimate:
    """The jackknife of the mean of the n leave-one-out hits.

    ``observed`` is the accuracy p, and ``variance`` comes to p(1 - p)/(n - 1).
    """
    misses = leave_one_out(learner, X, y, n_jobs=n_jobs, progress=progress).fold_errors
    return jackknife(1 - misses, mean)


def compare_classifiers(
    first: Learner,
    second: Learner,
    X: Data,
    y: Data,
    *,
    paired: bool = True,
    n_jobs: int | None = None,
    progress: bool = False,
) -> AccuracyComparison:
    """A z-test of the difference between two leave-one-out accuracies.

    Its variance is the jackknife's, of the differences row by row or, if not ``paired``, of each
    accuracy, added. Leave-one-out hits depend on each other, so the level is not guaranteed.
    """
    check_learner(first, "first")
    check_learner(second, "second")
    checks.flag(paired, "paired")
    first_hits, second_hits = (
        1 - leave_one_out(learner, X, y, n_jobs=n_jobs, progress=progress).fold_errors
        for learner in (first, second)
    )
    parts = [first_hits - second_hits] if paired else [first_hits, second_hits]
    variance = sum(jackknife(part, mean).variance for part in parts)
    difference, standard_error = mean(first_hits - second_hits), math.sqrt(variance)
    if variance > 0:
        z = difference / standard_error
    elif difference == 0:
        z = 0.0
    else:
        z = math.copysign(math.inf, difference)
        checks.warn("one classifier wins on every row, so the variance is 0 and z is infinite")
    return AccuracyComparison(
        first_accuracy=mean(first_hits),
        second_accuracy=mean(second_hits),
        difference=difference,
        variance=variance,
        standard_error=standard_error,
        z=z,
        p_value=2 * upper_tail(abs(z)),
    )
