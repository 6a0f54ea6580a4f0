"""Where the jackknife breaks down: a statistic that is not smooth in the data."""

import statistics
import warnings
from fractions import Fraction
from typing import Any

import numpy as np

import estimators as est
from theorems.claims.core import Erratum, Page, Proof, Source, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare, refuted
from theorems.claims.core.draws import Array, fractions, samples
from theorems.claims.populations import Enumeration
from theorems.expressions.evaluate import evaluate
from theorems.formulas import jackknife
from theorems.formulas.notation import (
    define,
    equal,
    for_all,
    integers,
    mean_over,
    reals,
    step,
    sum_over,
)
from theorems.formulas.sample import i, j, n, x
from theorems.kernel.propositions import Either
from theorems.kernel.terms import Term
from theorems.proving.lemmas.tactics import inspection

page = Page()

m, h, t = integers("m h t")
a, b, base = reals("a b base")
rows = (i, 1, n)

rest = define("rest", x[t + step(t - i)], i, t)
# Of the n - 1 that remain, places m and n - m are the two middle ones, or both the only one.
loo_median = define("median_loo", (rest(i, m) + rest(i, n - m)) / 2, i)
variance_of_the_median = define(
    "variance", jackknife.variance.replace({jackknife.replicate: loo_median})
)()
gap = define("gap", x[t + 1] - x[t], t)
in_order = for_all(x[i] <= x[i + 1], (i, 1, n - 1))


def from_gaps(lower: Term, upper: Term) -> Term:
    return (n - 1) * m / (4 * n**2) * ((n - m) * (lower**2 + upper**2) + 2 * m * lower * upper)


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
    "The jackknife variance of a median sees only the two or three middle observations",
    Source(equations=(24, 25), slides=(31, 32)),
    """However large the sample, the jackknife judges a median by the one or two gaps in its very
    middle. Sort the n observations, where n is 2m or 2m + 1. Those that remain without x[i] are
    still in order, and their median is the mean of places m and n - m. The jackknife variance then
    depends only on the gaps above x[m] and x[n - m]. For an even n these are one gap, and the
    variance is (n - 1)/4 times its square.""",
    given=[m >= 1, n >= 2 * m, n <= 2 * m + 1, in_order],
    then=[
        for_all(rest(i, t) <= rest(i, t + 1), (t, 1, n - 2), rows),
        equal(variance_of_the_median, from_gaps(gap(m), gap(n - m))),
        Either(n > 2 * m, equal(variance_of_the_median, (n - 1) / 4 * gap(m) ** 2)),
    ],
    erratum=Erratum(
        printed="The jackknife variance carries over to any estimator, the median for one.",
        correction="Keep the jackknife for smooth statistics, and bootstrap a median.",
        remark=(
            "Not OCR. Eq. 25 can be computed for a median, which may be all that the slide means, "
            "but it misjudges the variance of the median, and more data does not help."
        ),
    ),
)


@lemma(
    "t of the rows come no later than row t",
    given=[t >= 0, t <= n],
    then=[equal(sum_over(step(t - i), rows), t)],
)
def up_to(p: Proof) -> None:
    p.have(p.goal, "only the first part counts", p.split(p.left, t, "split at row t"))


moved_up = lemma(
    "without row i, each place from i on moves up by a gap",
    then=[equal(rest(i, t), x[t] + step(t - i) * gap(t))],
).by(inspection)

stairs = define("", base + (a * step(m - i) + b * step(n - m - i)) / 2, i)


@lemma(
    "the variance of replicates that go down in two steps",
    given=[m >= 1, n >= 2 * m],
    then=[equal(jackknife.variance.replace({jackknife.replicate: stairs}), from_gaps(a, b))],
)
def two_steps(p: Proof) -> None:
    first, second = step(m - i), step(n - m - i)
    counts = [p.use(up_to, "by the lemma", t=place) for place in (m, n - m)]
    centre = base + (a * m + b * (n - m)) / (2 * n)
    middle = p.have(equal(mean_over(stairs(i), i, n), centre), "their mean", *counts)
    both = p.have(for_all(equal(first * second, first), rows), "the first step implies the second")
    p.chain(
        p.left,
        putting("put in their mean", middle),
        equals(p.right, "expand the squares, and count", both, *counts),
    )


@median.proof(
    instance={"m": 2, "n": 4, "x": [0, 1, 4, 9]},
    neighbour=equal(variance_of_the_median, gap(m) ** 2 / 4),
)
def _(p: Proof) -> None:
    still_in_order, _, even = p.goals
    with p.for_each(still_in_order, "Take two neighbours that remain.") as two:
        two.have(two.goal, "by where row i was", two.at(in_order, t), two.at(in_order, t + 1))
    places = [p.use(moved_up, "by the lemma", over=[rows], t=place) for place in (m, n - m)]
    lower, upper, middle = gap(m), gap(n - m), (x[m] + x[n - m]) / 2
    stepped = equal(loo_median(i), stairs(i).replace({a: lower, b: upper, base: middle}))
    with p.for_each(for_all(stepped, rows), "So:") as each:
        each.chain(loo_median(i), putting("put in both places", *places))
    variance = p.chain(
        variance_of_the_median,
        putting("put in the replicates", each.theorem, p.at(each.theorem, j, over=[(j, 1, n)])),
        putting("they go down in two steps", p.rule(two_steps, a=lower, b=upper, base=middle)),
    )
    with p.cases(even, n > 2 * m, "Let n be even.") as case:
        q = case.if_not
        twice = q.have(equal(n, 2 * m), "by the case")
        q.chain(
            q.left, putting("as shown", variance), equals(q.right, "the two gaps are one", twice)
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


@median.tested(data=samples(2, 9))
def _(data: Array) -> Checks:
    """jackknife gives a median that variance, and those replicates, as sorting does."""
    size, result = len(data), jackknife_of_the_median(data)
    values = {"m": size // 2, "n": size, "x": sorted(data)}
    yield from median.statement.at("variance", values, part=1, left=result.variance)
    defined = [evaluate(loo_median(row + 1), values) for row in range(size)]
    yield compare("replicates in order", result.replicates[np.argsort(data)], "=", defined)
    yield compare("observed", result.observed, "=", statistics.median(data))
    deleted = [statistics.median(np.delete(data, row)) for row in range(size)]
    yield compare("replicates", result.replicates, "=", deleted)


@median.exact
def _() -> Checks:
    """The mode is no smoother. With ties to the smaller value, no row of 0, 1, 1, 1, 2, 2 moves it,
    while any 2 of 0, 1, 1, 2, 2, 2 does."""
    columns = fractions([[0, 0], [1, 1], [1, 1], [1, 2], [2, 2], [2, 2]])
    result = est.jackknife(columns, est.mode)
    yield compare("the two modes", result.observed, "=", [1, 2])
    yield compare("their jackknife variances", result.variance, "=", [0, Fraction(5, 4)])
