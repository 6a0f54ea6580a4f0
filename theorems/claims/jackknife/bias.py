"""The jackknife estimate of bias, and what is left of a bias once it is subtracted."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Erratum, Page, Proof, Source, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare, printed
from theorems.claims.core.draws import Array, samples
from theorems.claims.jackknife.means import leave_one_out, rows
from theorems.claims.jackknife.setting import (
    T,
    expectation,
    expected,
    of_sample,
    replicate,
    statistic_values,
)
from theorems.claims.populations import COIN, SKEWED, Population, two_of
from theorems.expressions.evaluate import evaluate
from theorems.formulas import jackknife
from theorems.formulas.jackknife import leave_one_out_mean as loo
from theorems.formulas.notation import define, delta, equal, for_all, mean_over, reals, sum_over
from theorems.formulas.probability import m, population, w
from theorems.formulas.sample import i, j, mean, n, plug_in_variance, sample_variance, x
from theorems.kernel.propositions import Proposition
from theorems.kernel.terms import Term
from theorems.proving.calculation import Replacement

page = Page()

theta, a, b = reals("theta a b")
bias, corrected = of_sample("bias", jackknife.bias), of_sample("corrected", jackknife.corrected)


def biased_by(term: Term) -> list[Proposition]:
    """On n independent draws and on n - 1, T estimates theta with this bias at the size m."""
    curve = for_all(equal(expectation(m), theta + term), (m, n - 1, n))
    return [n >= 2, *population.setting, curve]


def estimating_the_variance(source: Population, size: int) -> dict[str, Any]:
    """The plug-in variance has expectation sigma^2 - sigma^2/n."""
    spread = source.central_moment(2)
    return {**statistic_values(np.var, source, size), "theta": spread, "a": -spread}


def estimating_the_squared_mean(source: Population, size: int) -> dict[str, Any]:
    """The square of the mean has expectation mu^2 + sigma^2/n."""
    values = statistic_values(squared_mean, source, size)
    return {**values, "theta": source.mean**2, "a": source.central_moment(2)}


def estimating_the_cubed_mean(source: Population, size: int) -> dict[str, Any]:
    """The cube of the mean has expectation mu^3 + 3 mu sigma^2/n + (the third moment)/n^2."""
    return {
        **statistic_values(cubed_mean, source, size),
        "theta": source.mean**3,
        "a": 3 * source.mean * source.central_moment(2),
        "b": source.central_moment(3),
    }


def squared_mean(data: Array) -> Any:
    return (sum(data) / len(data)) ** 2


def cubed_mean(data: Array) -> Any:
    return (sum(data) / len(data)) ** 3


@lemma(
    "the jackknife compares the statistic at two sample sizes",
    given=[n >= 2, *population.setting],
    then=[
        equal(expected(bias(w)), (n - 1) * (expectation(n - 1) - expectation(n))),
        equal(expected(corrected(w)), n * expectation(n) - (n - 1) * expectation(n - 1)),
    ],
)
def _two_sizes(p: Proof) -> None:
    each = p.rule("without-one", f=define("", T[n - 1, w], w))
    replicates = mean_over(expected(replicate(w, i)), i, n)
    smaller = p.chain(
        replicates,
        putting("the other n - 1 draws are a sample of that size", each, giving=expectation(n - 1)),
    )
    for estimate, swapped in (
        (bias, (n - 1) * (replicates - expectation(n))),
        (corrected, n * expectation(n) - (n - 1) * replicates),
    ):
        p.chain(
            expected(estimate(w)), equals(swapped, "swap the sums"), putting("as above", smaller)
        )


def by_the_curve(p: Proof, curve: Proposition) -> Replacement:
    return putting("put in the two expectations", p.at(curve, n), p.at(curve, n - 1))


sign = page.claim(
    "jackknife.bias-sign",
    "The jackknife estimates E[estimate] - truth, in that order",
    Source(equations=(26, 27)),
    """A positive bias from the jackknife means that the estimate tends to be too large. Sample w is
    n independent draws from a population whose member z has chance P[z]. Let T[m, w] be any
    estimate of theta from sample w of m draws, and let replicate(w, i) be that estimate without
    draw i. If its expectation is theta + a/m on n draws and on n - 1, then the expectation of the
    jackknife's bias is exactly the expected estimate less the truth.""",
    given=biased_by(a / m),
    then=[equal(expected(bias(w)), expectation(n) - theta)],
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
    neighbour=equal(expected(bias(w)), theta - expectation(n)),
)
def _(p: Proof) -> None:
    curve = sign.statement.hypotheses[-1]
    p.chain(
        expected(bias(w)),
        putting("by the lemma", p.rule(_two_sizes)),
        by_the_curve(p, curve),
        equals(a / n, "theta cancels"),
        equals(expectation(n) - theta, "that is the bias on n observations", p.at(curve, n)),
    )


@sign.counterexample
def _() -> Checks:
    """The plug-in variance of two tosses of a fair coin, over all four outcomes."""
    tosses, truth = COIN.draws(2), COIN.central_moment(2)
    results = [est.jackknife(data, est.plug_in_variance) for data in tosses.samples]
    estimate = tosses.expectation(result.observed for result in results)
    found = tosses.expectation(result.bias for result in results)
    yield printed("the expectation of eq. 27", truth - estimate, found)
    yield compare("E[estimate] - theta", estimate - truth, "=", found)


@sign.tested(source=two_of(st.integers(-5, 5)), size=st.integers(2, 3))
def _(source: Population, size: int) -> Checks:
    """Over every sample, jackknife's bias of the plug-in variance averages to the true bias."""
    space, values = source.draws(size), estimating_the_variance(source, size)
    found = (est.jackknife(data, est.plug_in_variance).bias for data in space.samples)
    yield from sign.statement.both_sides("the expected bias", values, space.expectation(found))


removal = page.claim(
    "jackknife.bias-removal",
    "The jackknife removes a bias of order 1/n exactly",
    Source(beyond="Quenouille's reason for the jackknife"),
    """If the bias of an estimate is inversely proportional to the sample size, the jackknife's
    corrected estimate has no bias at all. Sample w is n independent draws from a population whose
    member z has chance P[z], and T[m, w] is any estimate of theta from sample w of m draws. If its
    expectation is theta + a/m on n draws and on n - 1, the corrected estimate has the expectation
    theta, at every n and whatever a is. The square of the mean and the plug-in variance are such
    estimates.""",
    given=biased_by(a / m),
    then=[equal(expected(corrected(w)), theta)],
)


@removal.proof(
    instance=estimating_the_squared_mean(SKEWED, 3), neighbour=equal(expected(T[n, w]), theta)
)
def _(p: Proof) -> None:
    p.chain(
        expected(corrected(w)),
        putting("by the lemma", p.rule(_two_sizes, part=1)),
        by_the_curve(p, removal.statement.hypotheses[-1]),
        equals(theta, "a cancels"),
    )


@removal.tested(source=two_of(st.integers(-5, 5)), size=st.integers(2, 3))
def _(source: Population, size: int) -> Checks:
    """Over every sample, jackknife's corrected square of the mean averages to the true square."""
    space, values = source.draws(size), estimating_the_squared_mean(source, size)
    found = space.expectation(est.jackknife(data, squared_mean).corrected for data in space.samples)
    yield from removal.statement.both_sides("the expected corrected estimate", values, found)


correction = page.claim(
    "jackknife.bias-correction",
    "The jackknife turns a bias of a/n + b/n^2 into -b/(n(n - 1))",
    Source(equations=(28,), slides=(33,)),
    """The jackknife's correction takes away the main part of a bias, and leaves a much smaller one.
    Sample w is n independent draws, and T[m, w] is any estimate of theta from sample w of m draws.
    If its bias is a/m + b/m^2 on n draws and on n - 1, the corrected estimate has no bias of order
    1/n. Less bias need not mean less error, as a computed example shows.""",
    given=biased_by(a / m + b / m**2),
    then=[equal(expected(corrected(w)), theta - b / (n * (n - 1)))],
)


@correction.proof(
    instance=estimating_the_cubed_mean(SKEWED, 3), neighbour=equal(expected(corrected(w)), theta)
)
def _(p: Proof) -> None:
    p.chain(
        expected(corrected(w)),
        putting("by the lemma", p.rule(_two_sizes, part=1)),
        by_the_curve(p, correction.statement.hypotheses[-1]),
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


@correction.tested(source=two_of(st.integers(-5, 5)), size=st.integers(2, 3))
def _(source: Population, size: int) -> Checks:
    """Over every sample, jackknife's corrected cube of the mean has that expectation."""
    space, values = source.draws(size), estimating_the_cubed_mean(source, size)
    found = space.expectation(est.jackknife(data, cubed_mean).corrected for data in space.samples)
    yield from correction.statement.both_sides("the expected corrected estimate", values, found)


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
    """The jackknife finds by itself the usual correction to the divisor of a variance. Let v be the
    variance with divisor n, and v_loo(i) the same statistic without x[i]. Leaving out x[i] takes
    n/(n - 1) times its squared deviation off the sum of squares. It follows that the jackknife's
    corrected v is s2, the variance with divisor n - 1.""",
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
    with p.for_each(p.goal, "Leave out any x[i].") as q:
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
    v = plug_in_variance
    spelled_out = n * v - (n - 1) * mean_over(remaining, i, n)
    p.chain(
        corrected_variance,
        putting("put that in", p.at(q.theorem, j, over=[(j, 1, n)]), giving=spelled_out),
        equals(n * v - (n * v - n / (n - 1) * v), "the squared deviations average to v"),
        equals(sample_variance, "n v is the sum of squares"),
    )


@unbiased_variance.tested(data=samples(3, 6))
def _(data: Array) -> Checks:
    """jackknife gives those replicates of both variances, and corrects each variance to s^2."""
    size = len(data)
    statement, values = unbiased_variance.statement, {"n": size, "x": data}
    plug_in = est.jackknife(data, est.plug_in_variance)
    yield from statement.at("replicates", values, left=plug_in.replicates)
    yield from statement.at("corrected", values, part=1, left=plug_in.corrected)
    unbiased = est.jackknife(data, est.sample_variance)
    rescaled = unbiased.replicates * (size - 2) / (size - 1)
    yield compare("the replicates of s^2, rescaled", rescaled, "=", plug_in.replicates)
    yield compare("s^2, corrected", unbiased.corrected, "=", evaluate(sample_variance, values))
