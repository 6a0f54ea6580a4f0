"""How the bias and the variance of cross-validation depend on the number of folds."""

from fractions import Fraction
from typing import Any

import numpy as np

import estimators as est
from theorems.claims.core import Erratum, Page, Proof, Source, above, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare, refuted
from theorems.claims.core.draws import Array, shares
from theorems.claims.cv.constant import cross_validated, majority
from theorems.claims.cv.risk import L, draw, expected, expected_risk, learner_values, risk
from theorems.claims.populations import COIN, SKEWED, Population, Statistic
from theorems.expressions.evaluate import evaluate
from theorems.formulas.cross_validation import K, k
from theorems.formulas.notation import define, equal, for_all, integers, mean_over, reals, step
from theorems.formulas.probability import m, mu, population, sigma2, t, w, x, z
from theorems.proving.derived import relation

page = Page()

J, n, i, r, s = integers("J n i r s")


def risk_at(statistic: Statistic, source: Population, count: int) -> Fraction:
    return evaluate(risk(count), learner_values(statistic, source))


def bias_of(statistic: Statistic, source: Population, rows: int, count: int) -> Any:
    """Of cross-validation with so many folds, as an estimate of the risk at the full size."""
    space = source.draws(rows)
    errors = (cross_validated(statistic, y, count).error for y in space.samples)
    return space.expectation(errors) - risk_at(statistic, source, rows)


def variance_of(statistic: Statistic, source: Population, rows: int, count: int) -> Any:
    space = source.draws(rows)
    return space.variance(cross_validated(statistic, y, count).error for y in space.samples)


floor, c = reals("floor c")
before = (k - 1) * s  # rows come before fold k
other_row = define("other_row", t + s * step(t - before - 1), k, t, s)
others = define("others", population.sample_of(draw(w, other_row(k, t, s)), n - s), w, k, s)
cv = define(
    "CV", mean_over(mean_over(L[n - s, others(w, k, s), draw(w, before + i)], i, s), k, K), w, K, s
)
bias = define("bias", expected(cv(w, K, s)) - risk(n), K, s)
sample_mean = define("mean", mean_over(x[draw(w, i)], i, m), w, m)
miss = x[z] - sample_mean(w, m)
risk_of_mean = define(
    "risk_of_mean", population.draws(m).expected(population.one().expected(miss**2)), m
)


@lemma(
    "K folds of s rows estimate the risk at size n - s",
    given=[*population.setting, n >= 1, K >= 1, s >= 1, n >= K * s],
    then=[equal(expected(cv(w, K, s)), risk(n - s))],
)
def _equal_folds(p: Proof) -> None:
    fits = p.have(s <= n, "there is at least one fold", p.times(p.at(K >= 1), s))
    consecutive = p.fact(
        expected_risk.result,
        fits,
        part=1,
        size=define("", s, k),
        train=define("", other_row(k, t, s), k, t),
        test=define("", before + i, k, i),
    )
    p.chain(
        expected(cv(w, K, s)),
        putting(
            "the other rows differ from each other and from the fold",
            consecutive,
            giving=risk(n - s),
        ),
    )


curve = for_all(equal(risk(m), floor + c / m), (m, 1, n))


@lemma(
    "the bias of K folds",
    given=[*population.setting, n >= 1, K >= 2, s >= 1, equal(n, K * s), curve],
    then=[equal(bias(K, s), c / (n * (K - 1)))],
)
def _bias(p: Proof) -> None:
    some = p.have(n - s >= 1, "there is another fold", p.times(p.at(K >= 2), s))
    p.chain(
        bias(K, s),
        putting("K folds estimate the risk at size n - s", p.rule(_equal_folds)),
        putting("by the curve", *(p.at(curve, count, given=[some]) for count in (n - s, n))),
        equals(c / (s * (K - 1)) - c / (s * K), "the floor cancels, and n = K s"),
        equals(c / (n * (K - 1)), "take a common denominator"),
    )


@lemma(
    "the risk of the mean",
    given=[*population.setting, m >= 1],
    then=[equal(risk_of_mean(m), sigma2 + sigma2 / m)],
)
def _of_mean(p: Proof) -> None:
    over_samples, off = population.draws(m).expected, sample_mean(w, m) - mu
    certain = population.one().certain
    centred = p.have(equal(population.one().expected(x[z] - mu), 0), "mu is the mean")
    apart = over_samples(sigma2 - 2 * off * relation(centred).left + certain.left * off**2)
    p.chain(
        risk_of_mean(m),
        equals(apart, "measure from mu"),
        putting(
            "as above",
            centred,
            p.at(certain),
            giving=sigma2 * over_samples(1) + over_samples(off**2),
        ),
        putting(
            "the variance of a mean of m independent draws",
            p.rule("variance-of-mean", n=m, f=define("", x[z], z), a=mu, b=sigma2),
            p.rule("total-chance", n=m),
            giving=sigma2 + sigma2 / m,
        ),
    )


fold_bias = page.claim(
    "cv.fold-bias",
    "Fewer folds mean more pessimism, if the risk on m rows is a constant plus c/m",
    Source(sections=("1.4",)),
    """With fewer folds each fit has fewer rows, so a learner that gains from more data looks worse
    than it is. Data set w is n independent draws, and the learner is arbitrary, with the loss
    L[m, w, z] on member z after training on data set w of m rows. Let CV(w, K, s) be the error of
    K consecutive folds of s rows, each predicted by a fit on all the other rows. If the risk on m
    rows is floor + c/m with c > 0, the bias is c/(n(K - 1)). That is positive, and smaller for any
    larger number of folds J. The mean under squared loss has such a curve: its floor and its c are
    the population's variance. Without a falling risk, neither conclusion need hold. For the mean,
    enumeration shows that a rescaled jackknife estimates the bias of leave-one-out.""",
    given=[
        *population.setting,
        n >= 1,
        K >= 2,
        J > K,
        s >= 1,
        r >= 1,
        equal(n, K * s),
        equal(n, J * r),
        c > 0,
        curve,
    ],
    then=[
        equal(bias(K, s), c / (n * (K - 1))),
        bias(K, s) > bias(J, r),
        bias(J, r) > 0,
        for_all(equal(risk_of_mean(m), sigma2 + sigma2 / m), (m, 1, n)),
    ],
    uses=[expected_risk],
    erratum=Erratum(
        printed="Fewer than n folds bring more bias, and it is on the pessimistic side.",
        correction=(
            "K folds estimate the risk at size n - n/K. The rest follows if the risk falls as the "
            "training set grows."
        ),
        remark="Not OCR. It is a rule of thumb, and a good one for most learners.",
    ),
)

_spread = SKEWED.central_moment(2)
TWO_OR_FOUR = {**learner_values(np.mean, SKEWED), "floor": _spread, "c": _spread}
TWO_OR_FOUR |= {"n": 4, "K": 2, "s": 2, "J": 4, "r": 1}


@fold_bias.proof(instance=TWO_OR_FOUR, neighbour=equal(bias(K, s), c / (n * K)))
def _(p: Proof) -> None:
    biases = p.use(_bias, "with K folds"), p.use(_bias, "with J folds", K=J, s=r)
    gap = c * (J - K) / (n * (K - 1) * (J - 1))
    apart = p.chain(
        bias(K, s) - bias(J, r),
        putting("put those in", *biases),
        equals(gap, "take a common denominator"),
        above(0, "every factor is positive"),
    )
    p.have(bias(K, s) > bias(J, r), "so fewer folds have more bias", apart)
    p.chain(bias(J, r), putting("as above", biases[1]), above(0, "every factor is positive"))
    p.use(_of_mean, "for the mean", over=[(m, 1, n)])


@fold_bias.counterexample
def _() -> Checks:
    """A majority vote with ties to 1, over all data whose labels are 1 with chance 3/4."""
    labels = Population([0, 1], [Fraction(1, 4), Fraction(3, 4)])
    two, four = (bias_of(majority, labels, 4, count) for count in (2, 4))
    yield refuted(compare("on 4 rows, 2 folds have more bias than 4", abs(two), ">", abs(four)))
    three = bias_of(majority, labels, 3, 3)
    yield refuted(compare("on 3 rows, leave-one-out is pessimistic", three, ">", 0))


@fold_bias.exact
def _() -> Checks:
    """cross_validate of the mean under squared loss has those biases with two folds and with four,
    over every data set of 4 rows from a skewed population."""
    two, four = (bias_of(np.mean, SKEWED, 4, count) for count in (2, 4))
    yield from fold_bias.statement.both_sides("the bias of 2 folds", TWO_OR_FOUR, two)
    yield compare("the bias of 4 folds", four, "=", evaluate(bias(J, r), TWO_OR_FOUR))
    yield from fold_bias.statement.at("the two biases", TWO_OR_FOUR, part=1, left=two, right=four)

    def leave_one_out(y: Array) -> Any:
        return cross_validated(np.mean, y, len(y)).error

    space = SKEWED.draws(4)
    found = space.expectation(est.jackknife(y, leave_one_out).bias for y in space.samples)
    # The jackknife aims at the floor, which is further down than the risk at size n.
    rescaled = found * evaluate((n - 2) / (n * (n - 1)), TWO_OR_FOUR)
    yield compare("the jackknife's bias times (n - 2)/(n(n - 1))", rescaled, "=", four)


fold_variance = page.claim(
    "cv.fold-variance",
    "Fewer folds can have more variance than leave-one-out, or less",
    Source(sections=("1.4",)),
    """Which number of folds gives the steadier estimate depends on the learner and the data. On
    four rows, two folds vary more than four for the mean under squared loss, and less for a
    majority vote. Both are computed over every data set.""",
    erratum=Erratum(
        printed="Cross-validation with fewer than n folds has lower variance than leave-one-out.",
        correction="It takes fewer fits. Which varies less depends on the learner and the data.",
        remark="Not OCR. It is common advice, and it holds for some learners.",
    ),
)


@fold_variance.counterexample
def _() -> Checks:
    """The mean of four fair coin tosses, under squared loss."""
    two, four = (variance_of(np.mean, COIN, 4, count) for count in (2, 4))
    yield refuted(compare("2 folds vary less than 4", two, "<", four))


@fold_variance.exact
def _() -> Checks:
    """Two folds against four on four rows: the mean of normal data, and a vote on fair coins."""
    # The error is quadratic in the data, so its variance depends on four moments only. Times
    # sqrt(3), these three points have those of a standard normal, and the variance grows 9-fold.
    normal = Population([-1, 0, 1], [*shares([1, 4, 1])])
    two, four = (9 * variance_of(np.mean, normal, 4, count) for count in (2, 4))
    yield compare("the mean", two, ">", four)
    two, four = (variance_of(majority, COIN, 4, count) for count in (2, 4))
    yield compare("the majority vote", two, "<", four)
