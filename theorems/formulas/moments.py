"""A random sample, known by its first two moments. At outcome w it is X[w, 1..n]."""

from theorems.formulas.notation import (
    arrays,
    define,
    delta,
    equal,
    for_all,
    integers,
    mean_over,
    reals,
    sum_over,
)
from theorems.formulas.probability import Space
from theorems.formulas.sample import i, j, n
from theorems.kernel.propositions import Proposition
from theorems.kernel.terms import Term

W, w = integers("W w")
mu, sigma2 = reals("mu sigma2")
(P,) = arrays("P")
(X,) = arrays("X", rank=2)

_space = Space(w, W, P[w])
expected, certain = _space.expected, _space.certain

# The mean of the sample at outcome w, and its sum of squared deviations.
average = define("m", mean_over(X[w, j], j, n), w)
squares = define("SS", sum_over((X[w, i] - average(w)) ** 2, (i, 1, n)), w)


def uncorrelated(mean: Term, variance: Term, size: Term = n) -> list[Proposition]:
    """The observations share this mean and this variance, and no two are correlated."""
    covariance = expected((X[w, i] - mean) * (X[w, j] - mean))
    return [
        certain,
        for_all(equal(expected(X[w, i]), mean), (i, 1, size)),
        for_all(equal(covariance, variance * delta(i, j)), (j, 1, size), (i, 1, size)),
    ]
