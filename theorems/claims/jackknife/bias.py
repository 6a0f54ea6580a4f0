"""The jackknife estimate of bias, and what is left of a bias once it is subtracted."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Checks, Erratum, Page, Proof, Source, compare, equals, refuted
from theorems.claims.core.draws import Array, samples
from theorems.claims.jackknife.means import leave_one_out, on_path, paths, rows
from theorems.claims.populations import COIN, SKEWED, Population, two_of
from theorems.expressions.evaluate import evaluate
from theorems.formulas import jackknife
from theorems.formulas.jackknife import leave_one_out_mean as loo
from theorems.formulas.moments import certain, expected, w
from theorems.formulas.notation import (
    arrays,
    define,
    delta,
    equal,
    for_all,
    mean_over,
    reals,
    sum_over,
)
from theorems.formulas.sample import i, j, mean, n, plug_in_variance, sample_variance, x
from theorems.kernel.terms import Replacements
from theorems.proving.substitution import rewrite, summed

page = Page()

theta, a, b = reals("theta a b")
(t,) = arrays("t")
(r,) = arrays("r", rank=2)

_at_outcome: Replacements = {jackknife.observed: t[w], jackknife.replicate: define("", r[w, i], i)}
bias = define("bias", jackknife.bias.replace(_at_outcome), w)
corrected = define("corrected", jackknife.corrected.replace(_at_outcome), w)


def on_every_sample(
    statistic: Callable[[Array], Any], population: Population, size: int
) -> dict[str, Any]:
    """The estimate t and its replicates r at each outcome, straight from their definitions."""
    space = population.draws(size)
    return {
        **space.values,
        "t": [statistic(data) for data in space.samples],
        "r": [[statistic(np.delete(data, k)) for k in range(size)] for data in space.samples],
    }


def estimating_the_variance(population: Population, size: int) -> dict[str, Any]:
    """The plug-in variance has expectation sigma^2 - sigma^2/n."""
    spread = population.central_moment(2)
    return {**on_every_sample(np.var, population, size), "theta": spread, "a": -spread}


def estimating_the_cubed_mean(population: Population, size: int) -> dict[str, Any]:
    """The cube of the mean has expectation mu^3 + 3 mu sigma^2/n + (the third moment)/n^2."""
    return {
        **on_every_sample(cubed_mean, population, size),
        "theta": population.mean**3,
        "a": 3 * population.mean * population.central_moment(2),
        "b": population.central_moment(3),
    }


def cubed_mean(data: Array) -> Any:
    return (sum(data) / len(data)) ** 3


sign = page.claim(
    "jackknife.bias-sign",
    "The jackknife estimates E[estimate] - truth, in that order",
    Source(equations=(26, 27)),
    """An estimate of theta is t[w] on the whole sample and r[w, i] without observation i. Suppose
    that on any number of observations its expectation is theta plus a over that number. Then the
    expectation of the jackknife's bias is exactly the expected estimate less the truth.""",
    given=[
        n >= 2,
        certain,
        equal(expected(t[w]), theta + a / n),
        for_all(equal(expected(r[w, i]), theta + a / (n - 1)), rows),
    ],
    then=[equal(expected(bias(w)), expected(t[w]) - theta)],
    erratum=Erratum(
        printed="Bias is theta - E[estimate] (eq. 26), and eq. 27 estimates it.",
        correction="Bias is E[estimate] - theta, as eqs. 8, 27, 28 and 30 all take it.",
        remark=(
            "Not OCR, since the words above eq. 26 have the same order. Either sign would do as a "
            "convention, but with this one eq. 28 would double a bias instead of removing it."
        ),
    ),
)


@sign.proof(
    instance=estimating_the_variance(SKEWED, 3),
    neighbour=equal(expected(bias(w)), theta - expected(t[w])),
)
def _(p: Proof) -> None:
    p.chain(
        expected(bias(w)),
        equals((n - 1) * (mean_over(expected(r[w, i]), i, n) - expected(t[w])), "swap the sums"),
        equals((n - 1) * (a / (n - 1) - a / n), "put in the expectations; theta cancels"),
        equals(a / n, "simplify"),
        equals(expected(t[w]) - theta, "that is the bias on n observations"),
    )


@sign.counterexample
def _() -> Checks:
    """The plug-in variance of two tosses of a fair coin, over all four outcomes."""
    tosses, truth = COIN.draws(2), COIN.central_moment(2)
    results = [est.jackknife(data, est.plug_in_variance) for data in tosses.samples]
    estimate = tosses.expectation(result.observed for result in results)
    found = tosses.expectation(result.bias for result in results)
    yield refuted(compare("the mean of eq. 27 is eq. 26", found, "=", truth - estimate))
    yield compare("E[estimate] - theta", estimate - truth, "=", found)


@sign.tested(population=two_of(st.integers(-5, 5)), size=st.integers(2, 3))
def _(population: Population, size: int) -> Checks:
    """Over every sample, jackknife's bias of the plug-in variance averages to the true bias."""
    space, values = population.draws(size), estimating_the_variance(population, size)
    found = (est.jackknife(data, est.plug_in_variance).bias for data in space.samples)
    yield from sign.statement.at("the expected bias", values, left=space.expectation(found))


correction = page.claim(
    "jackknife.bias-correction",
    "The jackknife turns a bias of a/n + b/n^2 into -b/(n(n - 1))",
    Source(equations=(28,), slides=(33,)),
    """An estimate of theta is t[w] on the whole sample and r[w, i] without observation i. If its
    bias on n observations is a/n + b/n^2, and likewise on n - 1, the corrected estimate has no bias
    of order 1/n. Less bias need not mean less error, as a computed example shows.""",
    given=[
        n >= 2,
        certain,
        equal(expected(t[w]), theta + a / n + b / n**2),
        for_all(equal(expected(r[w, i]), theta + a / (n - 1) + b / (n - 1) ** 2), rows),
    ],
    then=[equal(expected(corrected(w)), theta - b / (n * (n - 1)))],
)


@correction.proof(
    instance=estimating_the_cubed_mean(SKEWED, 3), neighbour=equal(expected(corrected(w)), theta)
)
def _(p: Proof) -> None:
    p.chain(
        expected(corrected(w)),
        equals(n * expected(t[w]) - (n - 1) * mean_over(expected(r[w, i]), i, n), "swap the sums"),
        equals(
            (n * theta + a + b / n) - ((n - 1) * theta + a + b / (n - 1)),
            "put in the expectations",
        ),
        equals(theta - b / (n * (n - 1)), "a cancels"),
    )


@correction.exact
def _() -> Checks:
    """For the plug-in variance of two tosses of a fair coin, correcting raises the error."""
    tosses, truth = COIN.draws(2), COIN.central_moment(2)
    results = [est.jackknife(data, est.plug_in_variance) for data in tosses.samples]
    before = tosses.expectation((result.observed - truth) ** 2 for result in results)
    after = tosses.expectation((result.corrected - truth) ** 2 for result in results)
    yield compare("the mean squared error, before and after", before, "<", after)


@correction.tested(population=two_of(st.integers(-5, 5)), size=st.integers(2, 3))
def _(population: Population, size: int) -> Checks:
    """Over every sample, jackknife's corrected cube of the mean has that expectation."""
    space, values = population.draws(size), estimating_the_cubed_mean(population, size)
    found = space.expectation(est.jackknife(data, cubed_mean).corrected for data in space.samples)
    yield from correction.statement.at("the expected corrected estimate", values, left=found)


loo_variance = define(
    "v_loo", sum_over((1 - delta(i, j)) * (x[j] - loo(i)) ** 2, (j, 1, n)) / (n - 1), i
)
corrected_variance = jackknife.corrected.replace(
    {jackknife.observed: plug_in_variance, jackknife.replicate: loo_variance}
)
remaining = (n * plug_in_variance - n / (n - 1) * (x[i] - mean) ** 2) / (n - 1)

unbiased_variance = page.claim(
    "jackknife.unbiased-variance",
    "The jackknife corrects the plug-in variance to the sample variance",
    Source(equations=(28,)),
    """Let v be the variance with divisor n, and v_loo(i) the same statistic without x[i]. Leaving
    out x[i] takes n/(n - 1) times its squared deviation off the sum of squares. It follows that
    the jackknife's corrected v is s2, the variance with divisor n - 1.""",
    given=[n >= 2],
    then=[
        for_all(equal(loo_variance(i), remaining), rows),
        equal(corrected_variance, sample_variance),
    ],
    uses=[leave_one_out],
)


@unbiased_variance.proof(
    instance={"n": 3, "x": [1, 2, 6]}, neighbour=equal(corrected_variance, plug_in_variance)
)
def _(p: Proof) -> None:
    omitted = p.use(leave_one_out.result, "the mean without x[i]")
    with p.for_each(unbiased_variance.statement.conclusions[0], "Leave out any x[i].") as each:
        q = each.body
        moved = mean + (mean - x[i]) / (n - 1)
        q.chain(
            loo_variance(i),
            equals(
                sum_over((1 - delta(i, j)) * (x[j] - moved) ** 2, (j, 1, n)) / (n - 1),
                "the mean moves away from x[i]",
                q.at(omitted, i),
            ),
            equals(
                (sum_over((x[j] - moved) ** 2, (j, 1, n)) - (x[i] - moved) ** 2) / (n - 1),
                "the delta takes out term j = i",
            ),
            equals(remaining, "expand; deviations from the mean add up to 0"),
        )
    v, replicates = plug_in_variance, summed(each.theorem, lambda one: (1 - n) / n * one)
    spelled_out = n * v - (n - 1) * mean_over(remaining, i, n)
    p.chain(
        corrected_variance,
        rewrite(corrected_variance, spelled_out, "put that in", replicates),
        equals(n * v - (n * v - n / (n - 1) * v), "the squared deviations average to v"),
        equals(sample_variance, "n v is the sum of squares"),
    )


@unbiased_variance.tested(data=samples(3, 6), path=paths)
def _(data: Array, path: str) -> Checks:
    """jackknife gives those replicates of both variances, and corrects each variance to s^2."""
    size = len(data)
    statement, values = unbiased_variance.statement, {"n": size, "x": data}
    plug_in = est.jackknife(data, on_path(est.plug_in_variance, path))
    yield from statement.at("replicates", values, left=plug_in.replicates)
    yield from statement.at("corrected", values, part=1, left=plug_in.corrected)
    unbiased = est.jackknife(data, on_path(est.sample_variance, path))
    rescaled = unbiased.replicates * (size - 2) / (size - 1)
    yield compare("the replicates of s^2, rescaled", rescaled, "=", plug_in.replicates)
    yield compare("s^2, corrected", unbiased.corrected, "=", evaluate(sample_variance, values))
