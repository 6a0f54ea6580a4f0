"""Where the jackknife breaks down: a statistic that is not smooth in the data."""

import statistics
import warnings
from fractions import Fraction
from typing import Any

import numpy as np

import estimators as est
from theorems.claims.core import Checks, Erratum, Page, Proof, Source, compare, equals, refuted
from theorems.claims.core.draws import Array, fractions, samples, seeds
from theorems.claims.jackknife.means import rows
from theorems.claims.populations import Enumeration
from theorems.formulas import jackknife
from theorems.formulas.notation import define, equal, for_all, integers, mean_over, step, sum_over
from theorems.formulas.sample import i, n, x
from theorems.kernel import rules
from theorems.kernel.terms import Sum, Term, lift
from theorems.proving.substitution import both_sides, rewrite

page = Page()

(m,) = integers("m")

# The middle one of the 2m - 1 that remain is the m-th, which moves up if x[i] came at or before it.
loo_median = define("median_loo", x[m + step(m - i)], i)
variance_of_the_median = jackknife.variance.replace({jackknife.replicate: loo_median})
gap = x[m + 1] - x[m]


def jackknife_of_the_median(data: Array) -> Any:
    with warnings.catch_warnings(action="ignore", category=est.EstimatorWarning):
        return est.jackknife(data, est.median)


def sorted_uniform(size: int) -> Enumeration:
    """Weighted points on which any quadratic has the mean that it has on a sorted uniform sample.

    Such samples fill a simplex evenly. Its N corners, each of weight 1/(N(N + 1)), and its centre
    have the same first and second moments.
    """
    corners = fractions(np.tri(size + 1, size, -1, dtype=int)[:, ::-1])
    count = len(corners)
    weights = [Fraction(1, count * (count + 1))] * count + [Fraction(count, count + 1)]
    return Enumeration(weights, np.vstack([corners, corners.sum(axis=0) / count]))


median = page.claim(
    "jackknife.median",
    "The jackknife variance of a median sees only the two middle observations",
    Source(equations=(24, 25), slides=(31, 32)),
    """Sort n = 2m observations, and define median_loo(i) as the m-th of those left without x[i]:
    that is x[m + 1] if i <= m, else x[m]. So the jackknife variance rests on a single gap, however
    large the sample. Tested, for odd n too: a replicate depends only on the side of the middle that
    its observation lies on, and the median of a resample only on the ranks that were drawn.""",
    given=[m >= 1, equal(n, 2 * m), for_all(x[i] <= x[i + 1], (i, 1, n - 1))],
    then=[equal(variance_of_the_median, (n - 1) / 4 * gap**2)],
    erratum=Erratum(
        printed="The jackknife variance carries over to any estimator, the median for one.",
        correction="Keep the jackknife for smooth statistics, and bootstrap a median.",
        remark=(
            "Not OCR. Eq. 25 can be computed for a median, which may be all that the slide means, "
            "but it misjudges the variance of the median, and more data does not help."
        ),
    ),
    unproved="""The size is even, the median without a row is defined by its place and not derived,
    and the estimate is not shown to be inconsistent.""",
)


def _in_halves(p: Proof, term: Term, reason: str) -> rules.Theorem:
    return p.apply(rules.split_sum(Sum(term, i, lift(1), n), m), reason)


@median.proof(
    instance={"m": 2, "n": 4, "x": [0, 1, 4, 9]},
    neighbour=equal(variance_of_the_median, gap**2 / 4),
)
def _(p: Proof) -> None:
    middle = (x[m] + x[m + 1]) / 2
    sides = [
        p.have(for_all(equal(loo_median(i), x[m + 1]), (i, 1, m)), "without one of the lower half"),
        p.have(for_all(equal(loo_median(i), x[m]), (i, m + 1, n)), "without one of the upper half"),
    ]
    halves = _in_halves(p, loo_median(i), "take the halves apart")
    centre = p.have(equal(mean_over(loo_median(i), i, n), middle), "m of each", halves, *sides)
    halves = _in_halves(p, (loo_median(i) - middle) ** 2, "likewise")

    def around(point: Term) -> Term:
        return (n - 1) / n * sum_over((loo_median(i) - point) ** 2, rows)

    centred = both_sides(centre, around)
    p.chain(
        variance_of_the_median,
        rewrite(variance_of_the_median, around(middle), "put in the centre", centred),
        equals((n - 1) / n * n * (gap / 2) ** 2, "each is half a gap from it", halves, *sides),
        equals((n - 1) / 4 * gap**2, "cancel n"),
    )


@median.counterexample
def _() -> Checks:
    """The median of 4 and of 20 uniform numbers, with both expectations integrated exactly."""
    for size in (4, 20):
        space = sorted_uniform(size)
        results = [jackknife_of_the_median(data) for data in space.samples]
        found = space.expectation(result.variance for result in results)
        truth = space.variance(result.observed for result in results)
        yield refuted(compare(f"at n = {size}, the mean of eq. 25 is eq. 24", found, "=", truth))
        yield compare("their ratio is 2(n - 1)/n", found / truth, "=", 2 - Fraction(2, size))


@median.tested(data=samples(2, 9), seed=seeds())
def _(data: Array, seed: int) -> Checks:
    """jackknife's variance of an even sample's median is that, and at any size the fast paths of
    jackknife and bootstrap give the medians that sorting does."""
    size, result = len(data), jackknife_of_the_median(data)
    if size % 2 == 0:
        values = {"m": size // 2, "n": size, "x": sorted(data)}
        yield from median.statement.at("variance", values, left=result.variance)
    yield compare("observed", result.observed, "=", statistics.median(data))
    deleted = [statistics.median(np.delete(data, row)) for row in range(size)]
    yield compare("replicates", result.replicates, "=", deleted)
    drawn = np.random.default_rng(seed).integers(size, size=(3, size))
    resampled = est.bootstrap(data, est.median, indices=drawn).replicates
    yield compare("bootstrap replicates", resampled, "=", [*map(statistics.median, data[drawn])])


@median.exact
def _() -> Checks:
    """The mode is no smoother. With ties to the smaller value, no row of 0, 1, 1, 1, 2, 2 moves it,
    while any 2 of 0, 1, 1, 2, 2, 2 does."""
    columns = fractions([[0, 0], [1, 1], [1, 1], [1, 2], [2, 2], [2, 2]])
    result = est.jackknife(columns, est.mode)
    yield compare("the two modes", result.observed, "=", [1, 2])
    yield compare("their jackknife variances", result.variance, "=", [0, Fraction(5, 4)])
