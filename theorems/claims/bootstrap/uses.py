"""Two things that the lecture does with resamples: trimming a mean, and scoring a classifier."""

import itertools
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.bootstrap.resamples import included
from theorems.claims.core import Page, Proof, Source, at_least, equals, lemma
from theorems.claims.core.checks import Checks, compare
from theorems.claims.core.draws import Array, fractions, samples, seeds
from theorems.claims.populations import every_resample
from theorems.expressions.evaluate import evaluate
from theorems.formulas.bootstrap import inclusion
from theorems.formulas.notation import (
    Range,
    arrays,
    define,
    equal,
    for_all,
    integers,
    reals,
    step,
    sum_over,
)
from theorems.formulas.sample import i, j, n, x
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Relation, Term

page = Page()

k, m = integers("k m")
low, high = reals("low high")
(e,) = arrays("e")
rows, kept = (i, 1, n), (i, k + 1, n - k)
trimmed = define("trimmed", sum_over(x[i], kept) / (n - 2 * k))()
in_order = for_all(x[i] <= x[j], (j, i, n), rows)
too_low = sum_over(1 - step(x[i] - low), rows)
too_high = sum_over(1 - step(high - x[i]), rows)

robustness = page.claim(
    "bootstrap.trimmed-mean",
    "A mean trimmed by k on each side withstands k wild observations",
    Source(slides=(37,)),
    """A few wild values cannot drag a trimmed mean away from the rest of the data. Sort the data
    and drop its k lowest and k highest values. If at most k values lie below the bound called low,
    and at most k above the bound called high, the mean of the rest lies between the two. This is
    owed to the trimming; the bootstrap only measures how much such a statistic varies.""",
    given=[k >= 0, 2 * k < n, in_order, too_low <= k, too_high <= k],
    then=[trimmed >= low, trimmed <= high],
)


@lemma(
    "a run of ones counts towards a sum of non-negative terms",
    given=[
        m >= 0,
        m + k + 1 <= n,
        k >= 0,
        for_all(e[i] >= 0, rows),
        for_all(equal(e[i], 1), (i, m + 1, m + k + 1)),
    ],
    then=[sum_over(e[i], rows) >= k + 1],
)
def _run(p: Proof) -> None:
    parts = (i, 1, m), (i, m + 1, m + k + 1), (i, m + k + 2, n)
    before, run, after = (sum_over(e[i], part) for part in parts)
    start = p.split(p.left, m, "split where the run starts")
    end = p.split(sum_over(e[i], (i, m + 1, n)), m + k + 1, "and where it ends")
    p.chain(
        p.left,
        equals(before + run + after, "put the two together", start, end),
        at_least(k + 1, "the run alone gives that much"),
    )


@robustness.proof(
    instance={"n": 5, "k": 1, "x": [-90, 1, 2, 6, 700], "low": 1, "high": 6},
    neighbour=sum_over(x[i], rows) / n <= high,
)
def _(p: Proof) -> None:
    first, last = x[k + 1], x[n - k]

    def by_order(
        q: Proof, bound: Relation, span: Range, smaller: Term, larger: Term, *facts: Theorem
    ) -> Theorem:
        with q.for_each(for_all(bound, span), "Take any i.") as each:
            each.have(bound, "the data is sorted", each.at(in_order, smaller, larger), *facts)
        return each.theorem

    with p.cases(first >= low, first >= low, "The least value kept is not too low.") as floor:
        q, flag = floor.if_not, define("", 1 - step(x[i] - low), i)
        flagged = by_order(q, x[i] < low, (i, 1, k + 1), i, k + 1)
        q.use(_run, "that is one too many", flagged, e=flag, m=0)
    with p.cases(last <= high, last <= high, "The greatest is not too high.") as ceiling:
        q, flag = ceiling.if_not, define("", 1 - step(high - x[i]), i)
        flagged = by_order(q, x[i] > high, (i, n - k, n), n - k, i)
        q.use(_run, "that is one too many", flagged, e=flag, m=n - k - 1)
    above = by_order(p, x[i] >= low, kept, k + 1, i, floor.theorem)
    below = by_order(p, x[i] <= high, kept, i, n - k, ceiling.theorem)
    for bound, each, goal in (
        (sum_over(x[i] - low, kept) >= 0, above, trimmed >= low),
        (sum_over(high - x[i], kept) >= 0, below, trimmed <= high),
    ):
        total = p.have(bound, "add them up", each)
        p.have(goal, "divide by their number", p.times(total, 1 / (n - 2 * k)))


@robustness.tested(
    clean=samples(3, 6), wild=st.lists(st.integers(-1000, 1000), min_size=1, max_size=2)
)
def _(clean: Array, wild: list[int]) -> Checks:
    """trimmed_mean is the mean of the values kept, and stays in the range of the clean data."""
    data = fractions([*wild, *clean])
    found = est.trimmed_mean(data, Fraction(len(wild), len(data)))
    values: dict[str, Any] = {"n": len(data), "k": len(wild), "x": sorted(data)}
    values |= {"low": min(clean), "high": max(clean)}
    yield from robustness.statement.at("trimmed_mean", values, left=found)
    yield from robustness.statement.at("trimmed_mean", values, part=1, left=found)
    yield compare("trimmed_mean", found, "=", evaluate(trimmed, values))


def error_on_noise(inputs: Array, indices: Array) -> Any:
    """One less the bootstrap_accuracy of a nearest neighbour, averaged over all labelings."""
    labelings = list(itertools.product((0, 1), repeat=len(inputs)))
    learner, X = est.NearestNeighbor(), inputs[:, None]
    scores = [est.bootstrap_accuracy(learner, X, y, indices=indices) for y in labelings]
    return 1 - sum(scores) / len(scores)


optimism = page.claim(
    "bootstrap.overlap-optimism",
    "Testing on another resample makes a memoriser look good on pure noise",
    Source(slides=(39,)),
    """Two resamples share most of their rows, so one is no fair test of a fit on the other. Label n
    distinct inputs by coin flips, so that any classifier errs on half of fresh labels. Fit a
    nearest neighbour to one resample and test it on another. It is right on every row that the two
    share and on half of the others, so its expected error is only (1 - 1/n)^n/2. This is enumerated
    and tested at small n.""",
    uses=[included],
)


@optimism.exact
def _() -> Checks:
    """Every labeling and every pair of resamples, for n = 2 and 3."""
    for size in (2, 3):
        indices = every_resample(size)
        # An independent pair may be one resample twice, with no error. The estimator omits those.
        unlike = 1 - Fraction(1, len(indices))
        found = unlike * error_on_noise(fractions(range(size)), indices)
        wanted = evaluate((1 - inclusion) / 2, {"n": size})
        yield compare(f"the error at n = {size}", found, "=", wanted)


@optimism.tested(
    inputs=st.lists(st.integers(-9, 9), min_size=2, max_size=3, unique=True).map(fractions),
    seed=seeds(),
)
def _(inputs: Array, seed: int) -> Checks:
    """Averaged over all labelings, bootstrap_accuracy errs on half of the test draws that the
    training resample lacks, and on no others."""
    size = len(inputs)
    first, second = indices = np.random.default_rng(seed).integers(size, size=(2, size))
    unseen = sum(row not in second for row in first) + sum(row not in first for row in second)
    yield compare("the error", error_on_noise(inputs, indices), "=", Fraction(unseen, 2 * size) / 2)
