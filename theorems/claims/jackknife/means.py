"""The jackknife of the mean, where the right answer is known and can be compared."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Erratum, Page, Proof, Source, equals, putting
from theorems.claims.core.checks import Checks, compare, printed
from theorems.claims.core.draws import Array, fractions, samples
from theorems.claims.populations import COIN, SKEWED, Population, two_of, uniform
from theorems.expressions.evaluate import evaluate
from theorems.formulas import jackknife
from theorems.formulas.jackknife import leave_one_out_mean as loo
from theorems.formulas.moments import X, average, expected, mu, sigma2, squares, uncorrelated, w
from theorems.formulas.notation import equal, for_all, mean_over, sum_over
from theorems.formulas.sample import i, j, mean, n, sample_variance, x

page = Page()

rows = (i, 1, n)
variance_of_the_mean = jackknife.variance.replace({jackknife.replicate: loo})


accuracy = page.claim(
    "jackknife.accuracy-of-the-mean",
    "The variance of a mean is estimated by s^2/n, not by s^2",
    Source(equations=(19, 20, 24)),
    """The mean of many observations varies much less than one observation does. At outcome w, of
    chance P[w], let n uncorrelated observations X[w, i] each have mean mu and variance sigma2.
    Their mean m is unbiased and has variance sigma2/n. The sample variance s^2 = SS/(n - 1) has
    expectation sigma2: it measures the spread of one observation, n times that of the mean.""",
    given=[n >= 2, *uncorrelated(mu, sigma2)],
    then=[
        equal(expected(average(w)), mu),
        equal(expected((average(w) - mu) ** 2), sigma2 / n),
        equal(expected(squares(w) / (n - 1)), sigma2),
    ],
    erratum=Erratum(
        printed="The sample variance s^2 (eq. 20) is offered as the accuracy of the sample mean.",
        correction="The variance of the mean is estimated by s^2/n.",
        remark=(
            "The slide calls eq. 20 the sample variance, so OCR is unlikely to have lost the "
            "factor n. The formula is right; the lecture is loose about what it measures."
        ),
    ),
)


@accuracy.proof(
    instance=SKEWED.values(3), neighbour=equal(expected((average(w) - mu) ** 2), sigma2)
)
def _(p: Proof) -> None:
    p.chain(
        expected(average(w)),
        equals(mean_over(expected(X[w, i]), i, n), "swap the sums"),
        equals(mu, "each observation has mean mu"),
    )
    covariance, miss = expected((X[w, i] - mu) * (X[w, j] - mu)), expected((average(w) - mu) ** 2)
    row = p.have(
        for_all(equal(sum_over(covariance, (j, 1, n)), sigma2), rows),
        "of the covariances with observation i, only its own variance is not 0",
    )
    spread = p.chain(
        miss,
        equals(sum_over(covariance, (j, 1, n), rows) / n**2, "multiply out the square"),
        putting("put that in", row),
        equals(sigma2 / n, "n equal terms"),
    )
    about_mu = sum_over(expected((X[w, i] - mu) ** 2), rows)
    p.chain(
        expected(squares(w) / (n - 1)),
        equals((about_mu - n * miss) / (n - 1), "measure the deviations from mu instead of from m"),
        putting("by the variance of the mean", spread),
        equals(sigma2, "each observation has variance sigma2"),
    )


@accuracy.counterexample
def _() -> Checks:
    """Two tosses of a fair coin, over all four outcomes."""
    tosses = COIN.draws(2)
    s2 = tosses.expectation(map(est.sample_variance, tosses.samples))
    truth = tosses.variance(map(est.mean, tosses.samples))
    yield printed("the variance of the mean", s2, truth)
    yield compare("the expected s^2/n", s2 / 2, "=", truth)


@accuracy.exact
def _() -> Checks:
    """Independent draws have the assumed moments: every sample of 2 or 3 from three populations."""
    for population in (COIN, SKEWED, uniform([-2, 0, 7])):
        for size in (2, 3):
            yield from accuracy.statement.setting(population.values(size))


@accuracy.tested(population=two_of(st.integers(-5, 5)), size=st.integers(2, 3))
def _(population: Population, size: int) -> Checks:
    """Over every sample from a population, mean and sample_variance have those three moments."""
    space, values = population.draws(size), population.values(size)
    means = [est.mean(data) for data in space.samples]
    s2 = space.expectation(map(est.sample_variance, space.samples))
    yield from accuracy.statement.at("the expected mean", values, left=space.expectation(means))
    yield from accuracy.statement.conclusion_at(
        "its variance", values, part=1, left=space.variance(means)
    )
    yield from accuracy.statement.conclusion_at("the expected s^2", values, part=2, left=s2)


leave_one_out = page.claim(
    "jackknife.leave-one-out-mean",
    "A leave-one-out mean follows from the mean and the observation left out",
    Source(equations=(21,)),
    """To leave one observation out of a mean, there is no need to add up the others again. Let
    loo(i) be the mean of the n - 1 observations other than x[i]. It can be had from the sample mean
    and x[i] alone, so all n of them together cost one pass over the data.""",
    given=[n >= 2],
    then=[for_all(equal(loo(i), (n * mean - x[i]) / (n - 1)), rows)],
)


@leave_one_out.proof(
    instance={"n": 3, "x": [1, 2, 6]},
    neighbour=for_all(equal(loo(i), (n * mean - x[i]) / n), rows),
)
def _(p: Proof) -> None:
    with p.for_each(p.goal, "Take any i.") as each:
        each.chain(
            loo(i),
            equals((sum_over(x[j], (j, 1, n)) - x[i]) / (n - 1), "the delta takes out term j = i"),
            equals((n * mean - x[i]) / (n - 1), "the total is n times the mean"),
        )


@leave_one_out.tested(data=samples())
def _(data: Array) -> Checks:
    """jackknife's replicates of the mean equal each side."""
    replicates, values = est.jackknife(data, est.mean).replicates, {"n": len(data), "x": data}
    yield from leave_one_out.statement.both_sides("replicates", values, replicates)


unbiased = page.claim(
    "jackknife.mean",
    "The leave-one-out means average to the sample mean",
    Source(equations=(22,)),
    """The jackknife finds no bias in a mean. Let loo(i) be the mean of the n - 1 observations other
    than x[i]. The mean of these n leave-one-out means is the mean of the sample.""",
    given=[n >= 2],
    then=[equal(mean_over(loo(i), i, n), mean)],
    uses=[leave_one_out],
)


@unbiased.proof(
    instance={"n": 3, "x": [1, 2, 6]}, neighbour=equal(mean_over(loo(i), i, n), (n - 1) / n * mean)
)
def _(p: Proof) -> None:
    omitted = p.use(leave_one_out.result, "from the definition of loo(i)")
    p.chain(
        mean_over(loo(i), i, n),
        equals(mean_over((n * mean - x[i]) / (n - 1), i, n), "put that in", omitted),
        equals((n * mean - mean) / (n - 1), "the x[i] average to the mean"),
        equals(mean, "cancel n - 1"),
    )


@unbiased.tested(data=samples())
def _(data: Array) -> Checks:
    """jackknife's replicates of the mean average to the sample mean, and its bias is 0."""
    result, values = est.jackknife(data, est.mean), {"n": len(data), "x": data}
    yield from unbiased.statement.at("replicate_mean", values, left=result.replicate_mean)
    yield compare("their mean", sum(result.replicates) / len(data), "=", result.replicate_mean)
    yield compare("bias", result.bias, "=", 0)


variance = page.claim(
    "jackknife.variance",
    "The jackknife variance of the mean is s^2/n",
    Source(equations=(23, 24, 25)),
    """For a mean, the jackknife gives the usual estimate of its variance, without a formula that is
    special to means. The jackknife variance of a statistic is (n - 1)/n times the sum of squared
    deviations of its replicates. For the mean that comes to s2/n, where s2 is the sample
    variance.""",
    given=[n >= 2],
    then=[equal(variance_of_the_mean, sample_variance / n)],
    uses=[leave_one_out, unbiased],
)


@variance.proof(
    instance={"n": 3, "x": [1, 2, 6]}, neighbour=equal(variance_of_the_mean, sample_variance)
)
def _(p: Proof) -> None:
    centre = p.use(unbiased.result, "the replicates centre on the mean")
    omitted = p.use(leave_one_out.result, "each is known")
    p.chain(
        variance_of_the_mean,
        putting("put in the centre, and then the replicates", centre, omitted),
        equals(sample_variance / n, "a replicate deviates n - 1 times less than its observation"),
    )


@variance.tested(data=samples())
def _(data: Array) -> Checks:
    """jackknife's variance of the mean is s^2/n, and that of the range follows the definition."""
    result, values = est.jackknife(data, est.mean), {"n": len(data), "x": data}
    yield from variance.statement.at("variance", values, left=result.variance)
    ranges = [np.ptp(np.delete(data, row)) for row in range(len(data))]
    defined = evaluate(jackknife.variance, {"n": len(data), "replicate": ranges})
    yield compare("the variance of the range", est.jackknife(data, np.ptp).variance, "=", defined)


@variance.exact
def _() -> Checks:
    """Leaving out groups of equal size is the jackknife of their means: here 5, 2 and 11."""
    result = est.jackknife(fractions([1, 2, 3, 8, 9, 13]), est.mean, groups=list("babacc"))
    yield compare("replicates", result.replicates, "=", [Fraction(13, 2), 8, Fraction(7, 2)])
    yield compare("bias", result.bias, "=", 0)
    yield from variance.statement.at("variance", {"n": 3, "x": [5, 2, 11]}, left=result.variance)
