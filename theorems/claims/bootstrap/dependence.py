"""What two resamples of the same random data have in common."""

from fractions import Fraction
from typing import Any

import numpy as np

import estimators as est
from theorems.claims.core import Checks, Page, Proof, Source, equals
from theorems.claims.core.draws import Array
from theorems.claims.jackknife.means import accuracy
from theorems.claims.populations import COIN, SKEWED, uniform
from theorems.formulas.bootstrap import B, b, n
from theorems.formulas.moments import P, W, X, average, expected, mu, sigma2, uncorrelated, w
from theorems.formulas.notation import arrays, define, equal, for_all, integers, mean_over, sum_over
from theorems.proving.substitution import rewrite, summed

page = Page()

i, c = integers("i c")
(Q,) = arrays("Q")
(count,) = arrays("count", rank=2)
outcomes = (w, 1, W)


def every_resample(size: int) -> Array:
    """The positions, from 0, in each of the size^size resamples."""
    return uniform(range(size)).draws(size).samples.astype(int)


resampled_mean = define("m_star", mean_over(count[b, i] * X[w, i], i, n), w, b)
covariance = expected(
    sum_over(
        Q[b] * Q[c] * (resampled_mean(w, b) - mu) * (resampled_mean(w, c) - mu),
        (c, 1, B),
        (b, 1, B),
    )
)

dependence = page.claim(
    "bootstrap.dependence",
    "Two resamples drawn independently are still correlated through the data",
    Source(slides=(36,)),
    """Now the data is random too: at outcome w it is X[w, 1..n], uncorrelated with variance sigma2.
    Resample b has chance Q[b] and holds row i count[b, i] times, once on average. Draw two
    resamples b and c, independently of each other and of the data. Their means still have
    covariance sigma2/n, the whole variance of the sample mean.""",
    given=[
        n >= 2,
        *uncorrelated(mu, sigma2),
        equal(sum_over(Q[b], (b, 1, B)), 1),
        for_all(equal(sum_over(Q[b] * count[b, i], (b, 1, B)), 1), (i, 1, n)),
    ],
    then=[equal(covariance, sigma2 / n)],
    uses=[accuracy],
    unproved="That a resample holds each row once on average is assumed.",
)


def counting(size: int) -> dict[str, Any]:
    counts = [np.bincount(rows, minlength=size) for rows in every_resample(size)]
    return {"B": len(counts), "Q": [Fraction(1, len(counts))] * len(counts), "count": counts}


@dependence.proof(
    instance={
        **SKEWED.values(3),
        "B": 3,
        "Q": [Fraction(1, 3)] * 3,
        "count": [[2, 1, 0], [0, 2, 1], [1, 0, 2]],
    },
    neighbour=equal(covariance, 0),
)
def _(p: Proof) -> None:
    given_the_data = sum_over(Q[b] * (resampled_mean(w, b) - mu), (b, 1, B))
    centred = p.have(
        for_all(equal(given_the_data, average(w) - mu), outcomes),
        "given the data, a resampled mean averages to the sample mean",
    )
    spread = p.use(accuracy.result, "the variance of the sample mean", part=1)
    square, squared = expected(given_the_data**2), summed(centred, lambda each: P[w] * each**2)
    p.chain(
        covariance,
        equals(square, "given the data, the double sum is a square"),
        rewrite(square, expected((average(w) - mu) ** 2), "put in that average", squared),
        equals(sigma2 / n, "as above", spread),
    )


@dependence.exact
def _() -> Checks:
    """bootstrap's means have that covariance, over all data and all pairs of resamples: two tosses
    of a fair coin, and three draws from a skewed population."""
    for population, size in ((COIN, 2), (SKEWED, 3)):
        space, indices = population.draws(size), every_resample(size)
        products = []
        for data in space.samples:
            deviations = est.bootstrap(data, est.mean, indices=indices).replicates - population.mean
            products.append(np.outer(deviations, deviations).mean())
        values, found = {**population.values(size), **counting(size)}, space.expectation(products)
        yield from dependence.statement.at("the covariance", values, left=found)
