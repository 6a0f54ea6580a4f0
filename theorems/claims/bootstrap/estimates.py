"""The bootstrap's mean, bias and variance: their ideal values, and what B resamples add."""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.bootstrap.setting import draw, expected, rows, total_chance
from theorems.claims.core import Erratum, Page, Proof, Source, at_most, equals, putting
from theorems.claims.core.checks import Checks, compare, hoeffding, printed
from theorems.claims.core.draws import Array, fractions, samples, seeds, shares
from theorems.claims.populations import Population, every_resample, number_of, uniform
from theorems.expressions.evaluate import evaluate
from theorems.formulas import bootstrap
from theorems.formulas.bootstrap import B, b, ddof
from theorems.formulas.notation import (
    absolute,
    arrays,
    define,
    equal,
    integers,
    mean_over,
    reals,
    sum_over,
)
from theorems.formulas.probability import Distribution, w, z
from theorems.formulas.sample import i, j, mean, n, sample_variance, x
from theorems.formulas.sample import plug_in_variance as v
from theorems.kernel.terms import Definition, Term

page = Page()

(u,) = integers("u")
resampled_mean = define("m_star", mean_over(x[draw(w, i)], i, n), w)
# Run u draws B times from all the resamples.
whole_resamples = Distribution(rows.draws(n).size, define("", rows.chance(z, n), z), "_run")
runs = whole_resamples.draws(B, u)

# A draw from the data has the data's mean and its plug-in variance.
_one_draw = {**rows.letters, "f": define("", x[z], z), "a": mean}
DATA: dict[str, Any] = {"n": 3, "x": fractions([1, 2, 6])}


def some_resamples(size: int, seed: int) -> Array:
    return np.random.default_rng(seed).integers(size, size=(3, size))


def of_run(formula: Term, statistic: Definition) -> Term:
    """A formula of the bootstrap, where replicate b is the statistic on resample b of run u."""
    return formula.replace(
        {bootstrap.replicate: define("", statistic(whole_resamples.draw(u, b)), b)}
    )


ideal_mean = page.claim(
    "bootstrap.mean",
    "Resampled means average to the sample mean",
    Source(equations=(29,)),
    """On average, a resample has the same mean as the data that it was drawn from. Resample w draws
    n times from x[1..n], with replacement, and m_star(w) is its mean. Over all n^n resamples, the
    expectation of that is the sample mean. The bootstrap estimate is a mean over B resamples in
    place of that expectation.""",
    given=[n >= 1],
    then=[equal(expected(resampled_mean(w)), mean)],
)


@ideal_mean.proof(instance=DATA, neighbour=equal(resampled_mean(2), mean))
def _(p: Proof) -> None:
    uniform = p.rule("one-draw", i=j, f=_one_draw["f"], **rows.letters)
    p.chain(
        expected(resampled_mean(w)),
        equals(mean_over(expected(x[draw(w, j)]), j, n), "swap the sums"),
        putting("draw j is each row with chance 1/n", uniform, giving=mean_over(mean, j, n)),
        equals(mean, "n equal terms"),
    )


@ideal_mean.exact
def _() -> Checks:
    """The sum over the 27 resamples of 1, 2, 6 is what ideal_bootstrap gives."""
    ideal = est.ideal_bootstrap(DATA["x"], est.mean)
    yield from ideal_mean.statement.both_sides("replicate_mean", DATA, ideal.replicate_mean)


@ideal_mean.tested(data=samples(2, 4), seed=seeds())
def _(data: Array, seed: int) -> Checks:
    """ideal_bootstrap gives that expectation, and bootstrap the mean of its resamples' means."""
    size, ideal = len(data), est.ideal_bootstrap(data, np.mean).replicate_mean
    values = {"n": size, "x": data}
    yield from ideal_mean.statement.at("the ideal replicate_mean", values, left=ideal)
    indices = some_resamples(size, seed)
    result = est.bootstrap(data, est.mean, indices=indices)
    means = [evaluate(resampled_mean(number_of(drawn, size)), values) for drawn in indices]
    yield compare("replicates", result.replicates, "=", means)
    defined = evaluate(bootstrap.replicate_mean, {"B": len(means), "replicate": means})
    yield compare("replicate_mean", result.replicate_mean, "=", defined)


squares = define("SS", sum_over((x[draw(w, j)] - resampled_mean(w)) ** 2, (j, 1, n)), w)

ideal_bias = page.claim(
    "bootstrap.bias",
    "The ideal bootstrap finds no bias in the mean, and -v/n in the plug-in variance",
    Source(equations=(30,)),
    """Resampling shows that the mean is right on average, and that the plain variance is too small.
    The bootstrap bias of a statistic is its mean over resamples less its value on the data. Over
    all n^n resamples that is 0 for the mean, and -v/n for the plug-in variance v, which is SS(w)/n
    on resample w. The sign is that of E[estimate] - truth.""",
    given=[n >= 1],
    then=[
        equal(expected(resampled_mean(w)) - mean, 0),
        equal(expected(squares(w) / n) - v, -v / n),
    ],
    uses=[ideal_mean],
)


@ideal_bias.proof(instance=DATA, neighbour=equal(expected(squares(w) / n) - v, v / n))
def _(p: Proof) -> None:
    centred = p.use(ideal_mean.result, "resampled means centre on the sample mean")
    p.have(p.goal, "so the mean has no bias", centred)
    p.chain(
        expected(squares(w) / n) - v,
        equals(expected(squares(w)) / n - v, "take out the divisor"),
        putting(
            "n independent draws of variance v have the expected sum of squares (n - 1) v",
            p.rule("expected-squares", b=v, **_one_draw),
            giving=(n - 1) * v / n - v,
        ),
        equals(-v / n, "subtract"),
    )


@ideal_bias.exact
def _() -> Checks:
    """The sums over the 27 resamples of 1, 2, 6 are what ideal_bootstrap gives."""
    for part, function in enumerate((est.mean, est.plug_in_variance)):
        ideal = est.ideal_bootstrap(DATA["x"], function)
        yield from ideal_bias.statement.both_sides("bias", DATA, ideal.bias, part=part)


@ideal_bias.tested(data=samples(2, 4), seed=seeds())
def _(data: Array, seed: int) -> Checks:
    """ideal_bootstrap gives those biases. For both variances, bootstrap's replicates and bias
    follow the definitions."""
    size, values = len(data), {"n": len(data), "x": data}
    ideal = est.ideal_bootstrap(data, lambda drawn: [drawn.mean(), drawn.var()]).bias
    yield from ideal_bias.statement.at("the bias of the mean", values, left=ideal[0])
    yield from ideal_bias.statement.at("the bias of v", values, part=1, left=ideal[1])
    indices = some_resamples(size, seed)
    for function, term in ((est.plug_in_variance, v), (est.sample_variance, sample_variance)):
        result = est.bootstrap(data, function, indices=indices)
        replicates = [evaluate(term, {"n": size, "x": data[drawn]}) for drawn in indices]
        found = {"B": len(indices), "replicate": replicates, "observed": evaluate(term, values)}
        yield compare("replicates", result.replicates, "=", replicates)
        yield compare("bias", result.bias, "=", evaluate(bootstrap.bias, found))


@ideal_bias.exact
def _() -> Checks:
    """Over the 6^6 resamples of 0, 1, 2, 3, 4, 8, subtracting the bias turns v = 20/3 into 70/9,
    which falls short of the sample variance, 8."""
    ideal = est.ideal_bootstrap(fractions([0, 1, 2, 3, 4, 8]), np.var)
    yield compare("corrected", ideal.corrected, "=", Fraction(70, 9))


(epsilon,) = reals("epsilon")
spread = expected((resampled_mean(w) - mean) ** 2)
target = (n - 1) / n * (sample_variance / n)
_centre = of_run(bootstrap.replicate_mean, resampled_mean)
_replicate = resampled_mean(whole_resamples.draw(u, b))
run_variance = define("variance", mean_over((_replicate - _centre) ** 2, b, B), u)
kappa = define("kappa", expected(((resampled_mean(w) - mean) ** 2 - v / n) ** 2))()
miss = runs.expected(absolute(run_variance(u) - target))

ideal_variance = page.claim(
    "bootstrap.variance",
    "The ideal bootstrap variance of the mean is (n - 1)/n of the usual estimate",
    Source(equations=(31,)),
    """With ever more resamples, the bootstrap's variance of a mean settles a little below the usual
    estimate. Over all n^n resamples, the variance of the resampled mean m_star(w) is v/n, where v
    is the plug-in variance of the data. That is (n - 1)/n times s2/n, the usual estimate and the
    jackknife's. Run u draws B resamples, and variance(u) is what eq. 31 makes of their means. Its
    expected distance from the ideal value is at most any epsilon > 0 plus a constant over B, so it
    tends to that value as B grows.""",
    given=[n >= 2, B >= 1, epsilon > 0],
    then=[equal(spread, target), miss <= epsilon + (kappa / (4 * epsilon) + v / n) / B],
    uses=[ideal_mean],
    erratum=Erratum(
        printed="With ever more resamples, eq. 31 for the mean tends to the traditional variance.",
        correction="It tends to v/n, which is (n - 1)/n times the traditional s^2/n.",
        remark=(
            "Loose rather than wrong: it holds if the traditional variance has divisor n. But the "
            "lecture uses the same words for eq. 23, whose value is s^2/n."
        ),
    ),
)


@ideal_variance.proof(
    instance={"n": 2, "x": [1, 4], "B": 3, "epsilon": 1},
    neighbour=equal(spread, sample_variance / n),
)
def _(p: Proof) -> None:
    of_mean = p.rule("variance-of-mean", b=v, **_one_draw)
    known = p.chain(spread, putting("a mean of n independent draws of variance v", of_mean))
    same = p.have(equal(target, v / n), "change the divisor")
    p.have(equal(spread, target), "compare", known, same)
    centred = p.use(ideal_mean.result, "the resampled means centre on the sample mean")
    converges = p.fact(
        "plug-in-variance-converges",
        total_chance(p),
        p.fact("chance-nonnegative", over=[whole_resamples.one().outcomes], w=z, **rows.letters),
        centred,
        known,
        **whole_resamples.letters,
        f=resampled_mean,
        n=B,
        a=mean,
        b=v / n,
        d=kappa,
        e=epsilon,
    )
    p.chain(
        miss,
        putting("as above", same, giving=runs.expected(absolute(run_variance(u) - v / n))),
        at_most(
            epsilon + (kappa / (4 * epsilon) + v / n) / B,
            "the law of large numbers, for the variance of B independent resampled means",
            converges,
        ),
    )


@ideal_variance.counterexample
def _() -> Checks:
    """The data 0, 1, over all four resamples."""
    data = fractions([0, 1])
    ideal, usual = est.ideal_bootstrap(data, est.mean).variance, est.sample_variance(data) / 2
    yield printed("the limit of eq. 31", usual, ideal)
    yield compare("v/n", est.plug_in_variance(data) / 2, "=", ideal)


@ideal_variance.exact
def _() -> Checks:
    """The sums over the resamples of 1, 4, and over all 64 runs of three of them, are what
    ideal_bootstrap and bootstrap give."""
    data, space = fractions([1, 4]), uniform(every_resample(2)).draws(3)
    values = {"n": 2, "x": data, "B": 3, "epsilon": Fraction(1, 3)}
    ideal = est.ideal_bootstrap(data, est.mean).variance
    yield from ideal_variance.statement.both_sides("the ideal variance", values, ideal)
    results = (
        est.bootstrap(data, est.mean, indices=run.astype(int), ddof=0) for run in space.samples
    )
    found = space.expectation(abs(result.variance - ideal) for result in results)
    yield compare("the expected distance", found, "=", evaluate(miss, values))
    yield from ideal_variance.statement.at("its bound", values, part=1, left=found)


@ideal_variance.tested(data=samples(2, 4), seed=seeds(), less=st.integers(0, 1))
def _(data: Array, seed: int, less: int) -> Checks:
    """ideal_bootstrap gives that variance, and bootstrap the variance of its run."""
    size, ideal = len(data), est.ideal_bootstrap(data, np.mean).variance
    indices = some_resamples(size, seed)
    values = {"n": size, "x": data, "B": len(indices), "epsilon": 1}
    yield from ideal_variance.statement.at("the ideal variance", values, left=ideal)
    run = number_of([number_of(drawn, size) - 1 for drawn in indices], size**size)
    wanted = evaluate(run_variance(run) * B / (B - less), values)
    result = est.bootstrap(data, est.mean, indices=indices, ddof=less)
    yield compare("variance", result.variance, "=", wanted)


(T,) = arrays("T")
statistic = define("", T[w], w)
mu = define("mu", expected(T[w]))()
sigma2 = define("sigma2", expected((T[w] - mu) ** 2))()
estimate = define("estimate", of_run(bootstrap.replicate_mean, statistic), u)
variance = define("variance", of_run(bootstrap.variance, statistic), u)

monte_carlo = page.claim(
    "bootstrap.monte-carlo-error",
    "B resamples miss the ideal bootstrap estimate by a variance that falls as 1/B",
    Source(equations=(29, 31), slides=(38,)),
    """More resamples make the bootstrap's own noise smaller, but they add no data. Let T[w] be any
    statistic on resample w, with mean mu and variance sigma2 over all n^n resamples: these are the
    ideal bootstrap's. Run u draws B resamples independently. Its estimate misses mu by sigma2/B in
    mean square, and its variance needs ddof = 1 to be unbiased for sigma2.""",
    given=[n >= 1, B >= 1, ddof < B],
    then=[
        equal(runs.expected((estimate(u) - mu) ** 2), sigma2 / B),
        equal(runs.expected(variance(u)), (B - 1) / (B - ddof) * sigma2),
    ],
)


@monte_carlo.proof(
    instance={"n": 2, "B": 3, "ddof": 0, "T": [1, 4, 4, 9]},
    neighbour=equal(runs.expected(variance(u)), sigma2),
)
def _(p: Proof) -> None:
    certain = total_chance(p)
    values = {**whole_resamples.letters, "f": statistic, "n": B, "a": mu, "b": sigma2}
    p.chain(
        runs.expected((estimate(u) - mu) ** 2),
        putting(
            "a mean of B independent replicates", p.rule("variance-of-mean", certain, **values)
        ),
    )
    deviations = sum_over((T[whole_resamples.draw(u, b)] - estimate(u)) ** 2, (b, 1, B))
    p.chain(
        runs.expected(variance(u)),
        equals(runs.expected(deviations) / (B - ddof), "take out the divisor"),
        putting(
            "their expected sum of squares is (B - 1) sigma2",
            p.rule("expected-squares", certain, **values),
            giving=(B - 1) / (B - ddof) * sigma2,
        ),
    )


@monte_carlo.tested(data=samples(2, 2), less=st.integers(0, 1))
def _(data: Array, less: int) -> Checks:
    """Over every run of 2 resamples of 2 rows, bootstrap's estimates for the maximum have those
    moments about ideal_bootstrap's."""
    values = {"n": 2, "B": 2, "ddof": less, "T": data[every_resample(2)].max(axis=1)}
    ideal = est.ideal_bootstrap(data, max)
    moments = [evaluate(each, values) for each in (mu, sigma2)]
    yield compare("the ideal moments", [ideal.replicate_mean, ideal.variance], "=", moments)
    multisets = Population([[0, 0], [0, 1], [1, 1]], [*shares([1, 2, 1])])
    space = multisets.draws(2)
    results = [
        est.bootstrap(data, max, indices=run.astype(int), ddof=less) for run in space.samples
    ]
    missed = space.expectation(
        (each.replicate_mean - ideal.replicate_mean) ** 2 for each in results
    )
    yield from monte_carlo.statement.both_sides("the mean squared miss", values, missed)
    found = space.expectation(result.variance for result in results)
    yield from monte_carlo.statement.both_sides("the expected variance", values, found, part=1)


@monte_carlo.simulated(false_alarm=1e-9)
def _(rng: np.random.Generator) -> Checks:
    """The resamples that bootstrap draws, in 40,000 runs of 2 and of 5, miss by that much."""
    data, count = np.array([0.0, 0.0, 1.0, 1.0]), 40_000
    ideal = est.ideal_bootstrap(data, est.mean)
    # The means lie in [0, 1] and mu is 1/2, so a squared miss lies in [0, 1/4].
    margin = hoeffding(count, 1 / 4, 1e-9 / 2)
    for size in (2, 5):
        replicates = est.bootstrap(data, est.mean, n_resamples=count * size, rng=rng).replicates
        misses = replicates.reshape(count, size).mean(axis=1) - ideal.replicate_mean
        wanted = ideal.variance / size
        yield compare(f"B = {size}", np.mean(misses**2), "=", wanted, tolerance=margin)
