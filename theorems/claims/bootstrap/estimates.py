"""The bootstrap's mean, bias and variance: their ideal values, and what B resamples add."""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Checks, Erratum, Page, Proof, Source, compare, equals, refuted
from theorems.claims.core.draws import Array, fractions, samples, seeds
from theorems.claims.core.margins import hoeffding
from theorems.claims.jackknife.means import accuracy
from theorems.claims.populations import SKEWED, Population, conclusion, uniform
from theorems.expressions.evaluate import evaluate
from theorems.formulas import bootstrap
from theorems.formulas.bootstrap import B, b, ddof
from theorems.formulas.moments import X, average, expected, mu, sigma2, squares, uncorrelated, w
from theorems.formulas.notation import define, equal
from theorems.formulas.sample import mean, n, sample_variance
from theorems.formulas.sample import plug_in_variance as v
from theorems.kernel.terms import Replacements, lift
from theorems.proving.substitution import rewrite

page = Page()

# A draw from the data has the data's mean and its plug-in variance.
resampling = [n >= 2, *uncorrelated(mean, v)]


def resampled(data: Any) -> dict[str, Any]:
    """The data, and each of its n^n resamples as an outcome."""
    return {"x": data, **uniform(data).draws(len(data)).values}


def some_resamples(size: int, seed: int) -> Array:
    return np.random.default_rng(seed).integers(size, size=(3, size))


ideal_mean = page.claim(
    "bootstrap.mean",
    "Resampled means average to the sample mean",
    Source(equations=(29,)),
    """Resample w of the data x is X[w, 1..n]. Its draws are uncorrelated, and each has the mean of
    the data and its plug-in variance v. So the mean m(w) of a resample has the sample mean for its
    expectation. The bootstrap estimate is a mean over B resamples in place of that expectation.""",
    given=resampling,
    then=[equal(expected(average(w)), mean)],
    uses=[accuracy],
    unproved="That each draw has the sample mean for its expectation is assumed.",
)


@ideal_mean.proof(instance=resampled([1, 2, 6]), neighbour=equal(average(2), mean))
def _(p: Proof) -> None:
    p.use(accuracy.result, "a resample is a sample from the data", mu=mean, sigma2=v)


@ideal_mean.exact
def _() -> Checks:
    """Draws with replacement have the assumed moments: every resample of 2 and of 3 rows."""
    for data in ([0, 1], [1, 2, 6], [-3, 2, 2]):
        yield from ideal_mean.statement.setting(resampled(data))


@ideal_mean.tested(data=samples(2, 4), seed=seeds())
def _(data: Array, seed: int) -> Checks:
    """ideal_bootstrap gives that expectation, and bootstrap the mean of its resamples' means."""
    size, ideal = len(data), est.ideal_bootstrap(data, np.mean).replicate_mean
    yield from conclusion(ideal_mean, "the ideal replicate_mean", {"n": size, "x": data}, ideal)
    indices = some_resamples(size, seed)
    result = est.bootstrap(data, est.mean, indices=indices)
    means = [evaluate(mean, {"n": size, "x": data[rows]}) for rows in indices]
    yield compare("replicates", result.replicates, "=", means)
    defined = evaluate(bootstrap.replicate_mean, {"B": len(means), "replicate": means})
    yield compare("replicate_mean", result.replicate_mean, "=", defined)


ideal_bias = page.claim(
    "bootstrap.bias",
    "The ideal bootstrap finds no bias in the mean, and -v/n in the plug-in variance",
    Source(equations=(30,)),
    """The bootstrap bias of a statistic is its mean over resamples less its value on the data.
    Over all resamples that is 0 for the mean and -v/n for the plug-in variance v, which is
    SS(w)/n on resample w. The sign is that of E[estimate] - truth.""",
    given=resampling,
    then=[equal(expected(average(w)) - mean, 0), equal(expected(squares(w) / n) - v, -v / n)],
    uses=[accuracy, ideal_mean],
    unproved="The mean, variance and covariances of the draws are assumed.",
)


@ideal_bias.proof(
    instance=resampled([1, 2, 6]), neighbour=equal(expected(squares(w) / n) - v, v / n)
)
def _(p: Proof) -> None:
    centred = p.use(ideal_mean.result, "resampled means centre on the sample mean")
    none = expected(average(w)) - mean
    p.chain(none, rewrite(none, lift(0), "so the mean has no bias", centred))
    unbiased = p.use(accuracy.result, "s^2 is unbiased for one draw", part=2, mu=mean, sigma2=v)
    rescaled = (n - 1) / n * expected(squares(w) / (n - 1)) - v
    p.chain(
        expected(squares(w) / n) - v,
        equals(rescaled, "change the divisor"),
        rewrite(rescaled, (n - 1) / n * v - v, "put that in", unbiased, times=(n - 1) / n),
        equals(-v / n, "subtract"),
    )


@ideal_bias.tested(data=samples(2, 4), seed=seeds())
def _(data: Array, seed: int) -> Checks:
    """ideal_bootstrap gives those biases. For both variances, bootstrap's replicates and bias
    follow the definitions."""
    size, values = len(data), {"n": len(data), "x": data}
    ideal = est.ideal_bootstrap(data, lambda rows: [rows.mean(), rows.var()]).bias
    yield from conclusion(ideal_bias, "the bias of the mean", values, ideal[0])
    yield from conclusion(ideal_bias, "the bias of v", values, ideal[1], part=1)
    indices = some_resamples(size, seed)
    for statistic, term in ((est.plug_in_variance, v), (est.sample_variance, sample_variance)):
        result = est.bootstrap(data, statistic, indices=indices)
        replicates = [evaluate(term, {"n": size, "x": data[rows]}) for rows in indices]
        found = {"B": len(indices), "replicate": replicates, "observed": evaluate(term, values)}
        yield compare("replicates", result.replicates, "=", replicates)
        yield compare("bias", result.bias, "=", evaluate(bootstrap.bias, found))


@ideal_bias.exact
def _() -> Checks:
    """Over the 6^6 resamples of 0, 1, 2, 3, 4, 8, subtracting the bias turns v = 20/3 into 70/9,
    which falls short of the sample variance, 8."""
    ideal = est.ideal_bootstrap(fractions([0, 1, 2, 3, 4, 8]), np.var)
    yield compare("corrected", ideal.corrected, "=", Fraction(70, 9))


spread = expected((average(w) - mean) ** 2)

ideal_variance = page.claim(
    "bootstrap.variance",
    "The ideal bootstrap variance of the mean is (n - 1)/n of the usual estimate",
    Source(equations=(31,)),
    """Over all resamples, the variance of the resampled mean is v/n, where v is the plug-in
    variance of the data. That is (n - 1)/n times s2/n, the usual estimate and the jackknife's.""",
    given=resampling,
    then=[equal(spread, (n - 1) / n * (sample_variance / n))],
    uses=[accuracy, ideal_mean],
    erratum=Erratum(
        printed="With ever more resamples, eq. 31 for the mean tends to the traditional variance.",
        correction="It tends to v/n, which is (n - 1)/n times the traditional s^2/n.",
        remark=(
            "Loose rather than wrong: it holds if the traditional variance has divisor n. But the "
            "lecture uses the same words for eq. 23, whose value is s^2/n."
        ),
    ),
    unproved="""The moments of the draws are assumed, and the limit of many resamples is not
    taken.""",
)


@ideal_variance.proof(instance=resampled([1, 2, 6]), neighbour=equal(spread, sample_variance / n))
def _(p: Proof) -> None:
    known = p.use(accuracy.result, "a mean of n draws from the data", part=1, mu=mean, sigma2=v)
    p.chain(
        spread,
        equals(v / n, "as above", known),
        equals((n - 1) / n * (sample_variance / n), "change the divisor"),
    )


@ideal_variance.counterexample
def _() -> Checks:
    """The data 0, 1, over all four resamples."""
    data = fractions([0, 1])
    ideal, usual = est.ideal_bootstrap(data, est.mean).variance, est.sample_variance(data) / 2
    yield refuted(compare("the limit of eq. 31 is s^2/n", ideal, "=", usual))
    yield compare("v/n", est.plug_in_variance(data) / 2, "=", ideal)


@ideal_variance.tested(data=samples(2, 4), seed=seeds(), less=st.integers(0, 1))
def _(data: Array, seed: int, less: int) -> Checks:
    """ideal_bootstrap gives that variance, and bootstrap the variance of its replicates."""
    size, ideal = len(data), est.ideal_bootstrap(data, np.mean).variance
    yield from conclusion(ideal_variance, "the ideal variance", {"n": size, "x": data}, ideal)
    indices = some_resamples(size, seed)
    found = {"B": len(indices), "replicate": data[indices].mean(axis=1), "ddof": less}
    result = est.bootstrap(data, est.mean, indices=indices, ddof=less)
    yield compare("variance", result.variance, "=", evaluate(bootstrap.variance, found))


_of_run: Replacements = {bootstrap.replicate: define("", X[w, b], b)}
estimate = define("estimate", bootstrap.replicate_mean.replace(_of_run), w)
variance = define("variance", bootstrap.variance.replace(_of_run), w)

monte_carlo = page.claim(
    "bootstrap.monte-carlo-error",
    "B resamples miss the ideal bootstrap estimate by a variance that falls as 1/B",
    Source(equations=(29, 31), slides=(38,)),
    """Here outcome w is a whole run, and X[w, b] is any statistic on its resample b of B. These are
    uncorrelated, with the ideal bootstrap's mean mu and variance sigma2. The bootstrap estimate
    misses mu by sigma2/B in mean square, and the variance estimate needs ddof = 1 to be unbiased
    for sigma2. A larger B thus approaches the ideal bootstrap; it adds no data.""",
    given=[B >= 2, ddof < B, *uncorrelated(mu, sigma2, B)],
    then=[
        equal(expected((estimate(w) - mu) ** 2), sigma2 / B),
        equal(expected(variance(w)), (B - 1) / (B - ddof) * sigma2),
    ],
    uses=[accuracy],
)


@monte_carlo.proof(
    instance={**SKEWED.values(3), "B": 3, "ddof": 0}, neighbour=equal(expected(variance(w)), sigma2)
)
def _(p: Proof) -> None:
    mean_of_b = p.use(accuracy.result, "the variance of a mean of B replicates", part=1, n=B)
    miss = expected((estimate(w) - mu) ** 2)
    p.chain(miss, rewrite(miss, sigma2 / B, "the estimate is that mean", mean_of_b))
    unbiased = p.use(accuracy.result, "their sample variance is unbiased", part=2, n=B)
    factor = (B - 1) / (B - ddof)
    rescaled = factor * expected(squares(w).replace({n: B}) / (B - 1))
    p.chain(
        expected(variance(w)),
        equals(rescaled, "change the divisor"),
        rewrite(rescaled, factor * sigma2, "put that in", unbiased, times=factor),
    )


@monte_carlo.tested(data=samples(2, 2), less=st.integers(0, 1))
def _(data: Array, less: int) -> Checks:
    """Over every run of 2 resamples of 2 rows, bootstrap's estimates for the maximum have those
    moments about ideal_bootstrap's."""
    ideal = est.ideal_bootstrap(data, max)
    multisets = Population([[0, 0], [0, 1], [1, 1]], [Fraction(k, 4) for k in (1, 2, 1)])
    runs = multisets.draws(2)
    results = [est.bootstrap(data, max, indices=run.astype(int), ddof=less) for run in runs.samples]
    values = {**runs.values, "X": [result.replicates for result in results], "B": 2, "ddof": less}
    values |= {"mu": ideal.replicate_mean, "sigma2": ideal.variance}
    missed = runs.expectation((each.replicate_mean - ideal.replicate_mean) ** 2 for each in results)
    yield from monte_carlo.statement.at("the mean squared miss", values, left=missed)
    found = runs.expectation(result.variance for result in results)
    yield from conclusion(monte_carlo, "the expected variance", values, found, part=1)


@monte_carlo.simulated(false_alarm=1e-9)
def _(rng: np.random.Generator) -> Checks:
    """The resamples that bootstrap draws, in 40,000 runs of 2 and of 5, miss by that much."""
    data, runs = np.array([0.0, 0.0, 1.0, 1.0]), 40_000
    ideal = est.ideal_bootstrap(data, est.mean)
    # The means lie in [0, 1] and mu is 1/2, so a squared miss lies in [0, 1/4].
    margin = hoeffding(runs, 1 / 4, 1e-9 / 2)
    for size in (2, 5):
        replicates = est.bootstrap(data, est.mean, n_resamples=runs * size, rng=rng).replicates
        misses = replicates.reshape(runs, size).mean(axis=1) - ideal.replicate_mean
        wanted = ideal.variance / size
        yield compare(f"B = {size}", np.mean(misses**2), "=", wanted, tolerance=margin)
