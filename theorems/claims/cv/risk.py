"""What cross-validation estimates, and how its bias and variance depend on the number of folds."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Checks, Erratum, Page, Proof, Source, compare, equals, refuted
from theorems.claims.core.draws import Array
from theorems.claims.cv.constant import cross_validated, majority
from theorems.claims.cv.folds import partition
from theorems.claims.populations import COIN, SKEWED, Population, two_of
from theorems.expressions.evaluate import evaluate
from theorems.formulas.cross_validation import K
from theorems.formulas.moments import certain, expected, w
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
from theorems.proving.substitution import rewrite, summed

page = Page()

Statistic = Callable[[Array], Any]

B, M, n, b, i, m, s, z = integers("B M n b i m s z")
Q, share = arrays("Q share")
(L,) = arrays("L", rank=2)
(row,) = arrays("row", rank=2, integer=True)
examples, folds = (z, 1, M), (b, 1, B)

fold_error = define(
    "fold_error", mean_over(sum_over(delta(row[b, i], z) * L[w, z], examples), i, s), w, b
)
risk = define("risk", expected(sum_over(share[z] * L[w, z], examples)))()


def training(statistic: Statistic, population: Population, size: int) -> dict[str, Any]:
    """Every training set of this size, and the loss of its fit on each member of the population."""
    space, members = population.draws(size), population.members
    losses = [[(statistic(data) - member) ** 2 for member in members] for data in space.samples]
    return {**space.values, "M": len(members), "share": population.chances, "L": losses}


def testing(population: Population, size: int) -> dict[str, Any]:
    """Every test fold of this size, as the numbers of its members."""
    space = Population([*range(1, len(population.members) + 1)], population.chances).draws(size)
    return {"B": len(space.chances), "Q": space.chances, "row": space.samples, "s": size}


def risk_at(statistic: Statistic, population: Population, size: int) -> Fraction:
    return evaluate(risk, training(statistic, population, size))


def bias_of(statistic: Statistic, population: Population, size: int, count: int) -> Any:
    """Of cross-validation with so many folds, as an estimate of the risk at the full size."""
    space = population.draws(size)
    errors = (cross_validated(statistic, y, count).error for y in space.samples)
    return space.expectation(errors) - risk_at(statistic, population, size)


def variance_of(statistic: Statistic, population: Population, size: int, count: int) -> Any:
    space = population.draws(size)
    return space.variance(cross_validated(statistic, y, count).error for y in space.samples)


expected_risk = page.claim(
    "cv.expected-risk",
    "A fold's error is unbiased for the risk at the size that was trained on",
    Source(sections=("1.4",)),
    """A fresh row is example z of M with chance share[z]. Training set w has chance P[w], and its
    fit has loss L[w, z] there. Independently of it, the test fold is b with chance Q[b], and each
    of its s rows is distributed like a fresh one. Then the fold's expected error is the risk. So K
    equal folds of n independent rows estimate the risk at size n - n/K, not at size n.""",
    given=[
        s >= 1,
        certain,
        for_all(equal(sum_over(Q[b] * delta(row[b, i], z), folds), share[z]), examples, (i, 1, s)),
    ],
    then=[equal(expected(sum_over(Q[b] * fold_error(w, b), folds)), risk)],
    uses=[partition],
    unproved="""The formula has no folds of a data set: that the fit and the test fold are
    independent is built in.""",
)


@expected_risk.proof(
    instance={**training(np.mean, SKEWED, 2), **testing(SKEWED, 3)},
    neighbour=equal(expected(fold_error(w, 1)), risk),
)
def _(p: Proof) -> None:
    chance = mean_over(sum_over(Q[b] * delta(row[b, i], z), folds), i, s)
    typical = p.have(
        for_all(equal(chance, share[z]), examples),
        "on average, example z has its share of the fold",
    )
    loss = expected(L[w, z])
    swapped = sum_over(loss * chance, examples)
    p.chain(
        expected(sum_over(Q[b] * fold_error(w, b), folds)),
        equals(swapped, "swap the sums: the fit does not depend on the fold"),
        rewrite(swapped, risk, "put in the shares", summed(typical, lambda each: loss * each)),
    )


@expected_risk.tested(
    population=two_of(st.integers(-3, 3)),
    statistic=st.sampled_from([np.mean, max]),
    shape=st.sampled_from([(2, 2), (3, 2), (3, 3)]),
)
def _(population: Population, statistic: Statistic, shape: tuple[int, int]) -> Checks:
    """Over every data set from a population, each of cross_validate's fold errors has that mean."""
    size, count = shape
    space = population.draws(size)
    errors = space.expectation(
        cross_validated(statistic, y, count).fold_errors for y in space.samples
    )
    for error, (train, test) in zip(errors, est.k_fold(size, count), strict=True):
        values = {**training(statistic, population, len(train)), **testing(population, len(test))}
        yield from expected_risk.statement.at("the expected fold error", values, left=error)


floor, c = reals("floor c")
curve = define("curve", floor + c / m, m)

fold_bias = page.claim(
    "cv.fold-bias",
    "Fewer folds mean more pessimism, if the risk on m rows is a constant plus c/m",
    Source(sections=("1.4",)),
    """With K folds of s rows, the bias of cross-validation is the risk at size n - s less that at
    size n. If the risk at size m is floor + c/m with c > 0, the bias is c/(n(K - 1)), which is
    positive and shrinks with more folds. Without a falling risk, neither need hold. For the mean,
    enumeration shows that a rescaled jackknife estimates the bias of leave-one-out.""",
    given=[K >= 2, s >= 1, equal(n, K * s), c > 0],
    then=[equal(curve(n - s) - curve(n), c / (n * (K - 1))), curve(n - s) > curve(n)],
    uses=[expected_risk],
    erratum=Erratum(
        printed="Fewer than n folds bring more bias, and it is on the pessimistic side.",
        correction=(
            "K folds estimate the risk at size n - n/K. The rest follows if the risk falls as the "
            "training set grows."
        ),
        remark="Not OCR. It is a rule of thumb, and a good one for most learners.",
    ),
    unproved="The formula is about a given risk curve, and has no cross-validation in it.",
)


@fold_bias.proof(
    instance={"K": 3, "s": 2, "n": 6, "floor": 1, "c": 2},
    neighbour=equal(curve(n - s) - curve(n), c / (n * K)),
)
def _(p: Proof) -> None:
    bias = p.chain(
        curve(n - s) - curve(n),
        equals(c / (s * (K - 1)) - c / (s * K), "the floor cancels, and n = K s"),
        equals(c / (n * (K - 1)), "take a common denominator"),
    )
    positive = p.have(c / (n * (K - 1)) > 0, "every factor is positive")
    p.have(curve(n - s) > curve(n), "so the bias is", bias, positive)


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
    """The mean under squared loss, whose curve has floor = c = the variance, over every data set
    of 4 rows from a skewed population."""
    size, spread = 4, SKEWED.central_moment(2)
    values = {"n": size, "floor": spread, "c": spread}
    risks = [risk_at(np.mean, SKEWED, trained) for trained in range(1, size + 1)]
    yield compare("the risks", risks, "=", [evaluate(curve(k), values) for k in range(1, size + 1)])
    biases = {count: bias_of(np.mean, SKEWED, size, count) for count in (2, size)}
    for count, bias in biases.items():
        split = {**values, "K": count, "s": size // count}
        yield from fold_bias.statement.at(f"the bias of {count} folds", split, left=bias)

    def leave_one_out(y: Array) -> Any:
        return cross_validated(np.mean, y, len(y)).error

    space = SKEWED.draws(size)
    found = space.expectation(est.jackknife(y, leave_one_out).bias for y in space.samples)
    # The jackknife aims at the floor, which is further down than the risk at size n.
    rescaled = found * Fraction(size - 2, size * (size - 1))
    yield compare("the jackknife's bias times (n - 2)/(n(n - 1))", rescaled, "=", biases[size])


fold_variance = page.claim(
    "cv.fold-variance",
    "Fewer folds can have more variance than leave-one-out, or less",
    Source(sections=("1.4",)),
    """No order holds between the variances of K-fold and leave-one-out cross-validation. On four
    rows, two folds vary more than four for the mean under squared loss, and less for a majority
    vote. Both are computed over every data set.""",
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
    normal = Population([-1, 0, 1], [Fraction(1, 6), Fraction(2, 3), Fraction(1, 6)])
    two, four = (9 * variance_of(np.mean, normal, 4, count) for count in (2, 4))
    yield compare("the mean", two, ">", four)
    two, four = (variance_of(majority, COIN, 4, count) for count in (2, 4))
    yield compare("the majority vote", two, "<", four)
