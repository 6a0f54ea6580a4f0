"""The jackknife of a classifier's accuracy: the mean of n hits, each 0 or 1."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

import estimators as est
from theorems.claims.core import Page, Proof, Source, equals, putting
from theorems.claims.core.checks import Checks, compare
from theorems.claims.core.draws import Table, fractions, tables
from theorems.claims.jackknife.means import rows, variance
from theorems.claims.populations import COIN
from theorems.expressions.evaluate import evaluate
from theorems.formulas import jackknife
from theorems.formulas.jackknife import leave_one_out_mean as loo
from theorems.formulas.notation import arrays, define, equal, for_all, mean_over, sum_over
from theorems.formulas.sample import i, j, n, x
from theorems.kernel.terms import Definition, Term
from theorems.proving.calculation import Replacement

page = Page()

e, f = arrays("e f")
hits, wins = define("", e[j], j), define("", e[j] - f[j], j)
accuracy = define("p", mean_over(e[j], j, n))()
lead = define("d", mean_over(e[j] - f[j], j, n))()
disagreement = define("q", mean_over(e[j] * (1 - f[j]) + f[j] * (1 - e[j]), j, n))()


def jackknife_variance(scores: Definition) -> Term:
    """Of the mean of the scores."""
    replicate = define("loo", loo(i).replace({x: scores}), i)
    return jackknife.variance.replace({jackknife.replicate: replicate})


def as_a_mean(p: Proof, scores: Definition, centre: Term) -> Replacement:
    general = p.rule(variance.result, x=scores)
    result = sum_over((scores(i) - centre) ** 2, rows) / (n * (n - 1))
    return putting("for any mean it is s^2/n", general, giving=result)


def refitted_hits(learner: Any, table: Table) -> list[int]:
    """For each row, whether a fit on all the others gets it right."""
    X, y = table
    fits = (learner.fit(np.delete(X, k, axis=0), np.delete(y, k)) for k in range(len(y)))
    return [int(fit.predict(X[[k]])[0] == y[k]) for k, fit in enumerate(fits)]


classifier_accuracy = page.claim(
    "jackknife.classifier-accuracy",
    "The jackknife variance of an accuracy p is p(1 - p)/(n - 1)",
    Source(slides=(34,)),
    """The jackknife's error bar on an accuracy depends only on that accuracy and on the number of
    rows. Fit a classifier n times, each time without one row. Let e[i] be 1 if the fit without row
    i gets that row right, else 0. The jackknife accuracy p is the mean of these hits, and
    jackknifing that mean gives p(1 - p)/(n - 1). The hits come from overlapping fits, and a
    computed example shows that this is then not unbiased for the variance of p.""",
    given=[n >= 2, for_all(equal(e[i] ** 2, e[i]), rows)],
    then=[equal(jackknife_variance(hits), accuracy * (1 - accuracy) / (n - 1))],
    uses=[variance],
)


@classifier_accuracy.proof(
    instance={"n": 3, "e": [1, 0, 1]},
    neighbour=equal(jackknife_variance(hits), accuracy * (1 - accuracy) / n),
)
def _(p: Proof) -> None:
    p.chain(
        jackknife_variance(hits),
        as_a_mean(p, hits, accuracy),
        equals((mean_over(e[i] ** 2, i, n) - accuracy**2) / (n - 1), "expand the square"),
        equals(accuracy * (1 - accuracy) / (n - 1), "a hit is its own square"),
    )


@classifier_accuracy.exact
def _() -> Checks:
    """A majority vote on four fair coins, over all 16 outcomes."""
    space, X = COIN.draws(4), fractions([[0]] * 4)
    vote = est.NearestNeighbor(n_neighbors=3)
    results = [est.jackknife_accuracy(vote, X, y) for y in space.samples]
    found = space.expectation(result.variance for result in results)
    truth = space.variance(result.observed for result in results)
    yield compare("the expected jackknife variance and the true one", found, "<", truth)


@classifier_accuracy.tested(table=tables(2, 6, targets=(0, 1)))
def _(table: Table) -> Checks:
    """jackknife_accuracy of a nearest neighbour gives the p of n refits, and that variance."""
    result = est.jackknife_accuracy(est.NearestNeighbor(), *table)
    values = {"n": len(table.y), "e": refitted_hits(est.NearestNeighbor(), table)}
    yield compare("the accuracy", result.observed, "=", evaluate(accuracy, values))
    yield from classifier_accuracy.statement.at("variance", values, left=result.variance)


comparison = page.claim(
    "jackknife.classifier-comparison",
    "Whether 85% beats 80% depends on the number of rows and on the pairing",
    Source(slides=(34, 35)),
    """Two accuracies alone cannot tell whether one classifier is really better than another. Let
    the two have leave-one-out hits e[i] and f[i] on the same n rows. The first leads by d, and they
    disagree on a share q of the rows. The jackknife variance of d is (q - d^2)/(n - 1), and
    computed examples show a z-test going either way at the same accuracies. Since the hits are
    dependent, the test is not guaranteed to keep its level.""",
    given=[
        n >= 2,
        for_all(equal(e[i] ** 2, e[i]), rows),
        for_all(equal(f[i] ** 2, f[i]), rows),
    ],
    then=[equal(jackknife_variance(wins), (disagreement - lead**2) / (n - 1))],
    uses=[variance],
)


@comparison.proof(
    instance={"n": 4, "e": [1, 0, 1, 1], "f": [0, 1, 0, 1]},
    neighbour=equal(jackknife_variance(wins), lead * (1 - lead) / (n - 1)),
)
def _(p: Proof) -> None:
    p.chain(
        jackknife_variance(wins),
        as_a_mean(p, wins, lead),
        equals((mean_over((e[i] - f[i]) ** 2, i, n) - lead**2) / (n - 1), "expand the square"),
        equals((disagreement - lead**2) / (n - 1), "a hit is its own square"),
    )


@comparison.exact
def _() -> Checks:
    """85% against 80%, with z^2 set beside the 1.96^2 of a test at the 5% level."""
    critical = Fraction("1.96") ** 2

    def right_on(percent: int, size: int) -> Any:
        return fractions([int(100 * row < percent * size) for row in range(size)])

    def z_squared(*parts: Any) -> Any:
        return Fraction(5, 100) ** 2 / sum(est.jackknife(part, est.mean).variance for part in parts)

    better, worse = right_on(85, 100), right_on(80, 100)
    yield compare("100 rows, shared mistakes", z_squared(better - worse), ">", critical)
    yield compare("100 rows, no shared mistake", z_squared(better - worse[::-1]), "<", critical)
    for size, sign in ((440, "<"), (460, ">")):
        unpaired = z_squared(right_on(85, size), right_on(80, size))
        yield compare(f"{size} rows, unpaired", unpaired, sign, critical)
        yield compare("that is (n - 1)/115", unpaired, "=", Fraction(size - 1, 115))


@comparison.tested(table=tables(3, 4, targets=(0, 1)))
def _(table: Table) -> Checks:
    """compare_classifiers gives that lead and variance for one neighbour against two, and tests
    their ratio; unpaired, it adds the variances of the two accuracies."""
    first, second = est.NearestNeighbor(), est.NearestNeighbor(n_neighbors=2)
    size, scores = len(table.y), [refitted_hits(learner, table) for learner in (first, second)]
    if abs(sum(scores[0]) - sum(scores[1])) == size:
        return  # a clean sweep has no variance, and draws a warning
    values = {"n": size, "e": scores[0], "f": scores[1]}
    paired = est.compare_classifiers(first, second, *table)
    yield compare("difference", paired.difference, "=", evaluate(lead, values))
    both = [paired.first_accuracy, paired.second_accuracy]
    yield compare("the accuracies", both, "=", [Fraction(sum(each), size) for each in scores])
    yield from comparison.statement.at("variance", values, left=paired.variance)
    if paired.variance:
        # A float root and a tail are good to about 1e-15.
        z = paired.difference / math.sqrt(paired.variance)
        wanted = [z, math.erfc(abs(z) / math.sqrt(2))]
        yield compare("z and p", [paired.z, paired.p_value], "=", wanted, tolerance=1e-12)
    unpaired = est.compare_classifiers(first, second, *table, paired=False)
    apart = sum(evaluate(jackknife_variance(hits), {"n": size, "e": each}) for each in scores)
    yield compare("the unpaired variance", unpaired.variance, "=", apart)
