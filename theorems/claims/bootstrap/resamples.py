"""What a resample looks like: which rows it misses or repeats, and what two of them share."""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Checks, Page, Proof, Source, compare, equals
from theorems.claims.core.draws import Array, fractions, seeds
from theorems.claims.core.margins import hoeffding
from theorems.claims.jackknife.means import accuracy
from theorems.claims.moments import (
    COIN,
    SKEWED,
    P,
    W,
    X,
    average,
    certain,
    conclusion,
    expected,
    mu,
    sigma2,
    uncorrelated,
    uniform,
    w,
)
from theorems.claims.substitution import rewrite, summed
from theorems.formulas.bootstrap import B, b, inclusion, n
from theorems.formulas.notation import (
    arrays,
    define,
    delta,
    equal,
    exp,
    factorial,
    for_all,
    integers,
    mean_over,
    sum_over,
)
from theorems.kernel.terms import Operand, Term
from theorems.proving.evaluate import evaluate

page = Page()

i, r, s, t, c = integers("i r s t c")
(draw,) = arrays("draw", rank=2, integer=True)
missed, distinct, count = arrays("missed distinct count", rank=2)
(Q,) = arrays("Q")
outcomes, turns = (w, 1, W), (t, 1, n)


def every_resample(size: int) -> Array:
    """The positions, from 0, in each of the size^size resamples."""
    return uniform(range(size)).draws(size).samples.astype(int)


def drawing(size: int, row: int = 1) -> dict[str, Any]:
    """Every resample, with what can be said of it before each draw and after the last."""
    space = uniform(range(1, size + 1)).draws(size)
    starts = [[list(draws[:made]) for made in range(size + 1)] for draws in space.samples]
    return {
        "W": len(starts),
        "P": space.chances,
        "n": size,
        "r": row,
        "draw": space.samples,
        "missed": [[row not in start for start in each] for each in starts],
        "distinct": [[len(set(start)) == len(start) for start in each] for each in starts],
    }


unequal_rows = st.lists(st.integers(-9, 9), min_size=1, max_size=4, unique=True).map(fractions)

included = page.claim(
    "bootstrap.inclusion",
    "A given row is in a resample with chance 1 - (1 - 1/n)^n",
    Source(slides=(36,), sections=("1.5.1",)),
    """Draw t of resample w picks row draw[w, t]. Let missed[w, t] be 1 if no draw before t picked
    row r, else 0. Where r has been missed so far, the next draw still picks it with chance 1/n.
    Then r is in the finished resample with chance 1 - (1 - 1/n)^n.""",
    given=[
        n >= 1,
        certain,
        for_all(equal(missed[w, 1], 1), outcomes),
        for_all(
            equal(missed[w, t + 1], missed[w, t] * (1 - delta(draw[w, t], r))), outcomes, turns
        ),
        for_all(
            equal(expected(missed[w, t] * delta(draw[w, t], r)), expected(missed[w, t]) / n), turns
        ),
    ],
    then=[equal(1 - expected(missed[w, n + 1]), inclusion)],
)


@included.proof(
    instance=drawing(3, row=2), neighbour=equal(expected(missed[w, n + 1]), (1 - 1 / n) ** (n - 1))
)
def _(p: Proof) -> None:
    chance = define("miss", expected(missed[w, t + 1]), t)
    shrinking = for_all(equal(chance(t), (1 - 1 / n) ** t), (t, 0, n))
    with p.induction(shrinking, "Each draw multiplies the chance of a miss by 1 - 1/n.") as proof:
        first_hit = expected(missed[w, t + 1] * delta(draw[w, t + 1], r))
        proof.step.chain(
            chance(t + 1),
            equals(chance(t) - first_hit, "one more draw"),
            equals((1 - 1 / n) * chance(t), "it picks r with chance 1/n"),
            equals((1 - 1 / n) ** (t + 1), "by the induction hypothesis"),
        )
    hit = 1 - expected(missed[w, n + 1])
    p.chain(hit, rewrite(hit, inclusion, "take t = n", p.at(proof.theorem, n), times=-1))


@included.exact
def _() -> Checks:
    """Uniform independent draws meet the hypotheses: every resample of up to 3 rows."""
    for size in (1, 2, 3):
        for row in range(1, size + 1):
            yield from included.statement.setting(drawing(size, row))


@included.tested(data=unequal_rows)
def _(data: Array) -> Checks:
    """By ideal_bootstrap, each row is in a resample with that chance."""
    found = est.ideal_bootstrap(data, lambda rows: [int(row in rows) for row in data])
    for chance in found.replicate_mean:
        yield from conclusion(included, "the chance", {"n": len(data)}, chance)


limit = 1 - exp(-1)

inclusion_limit = page.claim(
    "bootstrap.inclusion-limit",
    "The chance that a row is in a resample falls to 1 - 1/e, about 0.632",
    Source(sections=("1.5.1",)),
    """As n grows, the chance 1 - (1 - 1/n)^n that a given row is in a resample tends to 1 - 1/e, so
    0.632 is a rounded limit and not the value at any n. The limit is computed. That the chance
    falls with n, and stays above the limit by 1/(2n) at most, is tested up to n = 60.""",
    given=[n >= 1],
    then=[inclusion > limit, inclusion <= limit + 1 / (2 * n)],
    uses=[included],
)


@inclusion_limit.calculus
def _() -> Checks:
    """The limit as n grows."""
    from sympy import oo

    from theorems.claims.core import calculus

    yield from calculus.limit("the limit", inclusion, n, oo, limit, near=10**9, within=1e-9)


@inclusion_limit.tested(size=st.integers(2, 60), seed=seeds())
def _(size: int, seed: int) -> Checks:
    """bootstrap's resamples include each row that often, within a margin that chance exceeds once
    in 1e12 times, and the formula lies that close to its limit."""
    rounds, values = 100, {"n": size}

    def present(rows: Array) -> Array:
        return np.bincount(rows.astype(int), minlength=size) > 0

    shares = est.bootstrap(np.arange(size), present, n_resamples=rounds, rng=seed).replicate_mean
    chance = evaluate(inclusion, values)
    # McDiarmid: each of the size * rounds draws moves the share by 1/(size * rounds) at most.
    overall = hoeffding(size * rounds, 1, 5e-13)
    yield compare("the share included", np.mean(shares), "=", float(chance), tolerance=overall)
    each = hoeffding(rounds, 1, 5e-13 / size)
    yield compare("how often each row is included", shares, "=", float(chance), tolerance=each)
    yield compare("with one row fewer", evaluate(inclusion, {"n": size - 1}), ">", chance)
    yield from inclusion_limit.statement.at("above the limit", values)
    yield from inclusion_limit.statement.at("near the limit", values, part=1)


def repeats(turn: Operand) -> Term:
    """How many earlier draws picked the row that this one picks."""
    return sum_over(delta(draw[w, turn], draw[w, s]), (s, 1, turn - 1))


duplicates = page.claim(
    "bootstrap.duplicates",
    "A resample repeats some row with chance 1 - n!/n^n",
    Source(slides=(36,)),
    """Draw t of resample w picks row draw[w, t]. Let distinct[w, t] be 1 if the draws before t all
    differ, else 0. Where they do, the next draw matches each of them with chance 1/n. Then the
    finished resample has a duplicate with chance 1 - n!/n^n.""",
    given=[
        n >= 1,
        certain,
        for_all(equal(distinct[w, 1], 1), outcomes),
        for_all(equal(distinct[w, t + 1], distinct[w, t] * (1 - repeats(t))), outcomes, turns),
        for_all(
            equal(
                expected(distinct[w, t] * delta(draw[w, t], draw[w, s])),
                expected(distinct[w, t]) / n,
            ),
            (s, 1, t - 1),
            turns,
        ),
    ],
    then=[equal(1 - expected(distinct[w, n + 1]), 1 - factorial(n) / n**n)],
)


@duplicates.proof(
    instance=drawing(3), neighbour=equal(expected(distinct[w, n + 1]), (1 - 1 / n) ** n)
)
def _(p: Proof) -> None:
    chance = define("all_new", expected(distinct[w, t + 1]), t)
    ways = define("ways", factorial(n) / (factorial(n - t) * n**t), t)
    falling = for_all(equal(chance(t), ways(t)), (t, 0, n))
    with p.induction(falling, "After t different draws, n - t rows are still new.") as proof:
        q = proof.step
        match = expected(distinct[w, t + 1] * delta(draw[w, t + 1], draw[w, s]))
        fewer = q.use("factorial-successor", "the recursion of the factorial", k=n - t - 1)
        q.chain(
            chance(t + 1),
            equals(chance(t) - sum_over(match, (s, 1, t)), "one more draw"),
            equals((n - t) / n * chance(t), "each of t matches has chance 1/n"),
            equals((n - t) / n * ways(t), "by the induction hypothesis"),
            equals(ways(t + 1), "cancel n - t", fewer),
        )
    repeated = 1 - expected(distinct[w, n + 1])
    p.chain(
        repeated,
        rewrite(repeated, 1 - ways(n), "take t = n", p.at(proof.theorem, n), times=-1),
        equals(1 - factorial(n) / n**n, "0! is 1"),
    )


@duplicates.exact
def _() -> Checks:
    """Uniform independent draws meet the hypotheses: every resample of up to 3 rows."""
    for size in (1, 2, 3):
        yield from duplicates.statement.setting(drawing(size))


@duplicates.tested(data=unequal_rows)
def _(data: Array) -> Checks:
    """By ideal_bootstrap, a resample of unequal rows has a duplicate with that chance."""
    found = est.ideal_bootstrap(data, lambda rows: int(len(set(rows)) < len(rows)))
    yield from conclusion(duplicates, "the chance", {"n": len(data)}, found.replicate_mean)


resampled_mean = define("m_star", mean_over(count[b, i] * X[w, i], i, n), w, b)
covariance = expected(
    sum_over(
        Q[b] * Q[c] * (resampled_mean(w, b) - mu) * (resampled_mean(w, c) - mu),
        (c, 1, B),
        (b, 1, B),
    )
)

dependence = page.claim(
    "bootstrap.dependence",
    "Two resamples are independent given the data, and correlated through it",
    Source(slides=(36,)),
    """Now the data is random too: at outcome w it is X[w, 1..n], uncorrelated with variance sigma2.
    Resample b has chance Q[b] and holds row i count[b, i] times, once on average. Draw two
    resamples b and c, independently of each other and of the data. Their means still have
    covariance sigma2/n, the whole variance of the sample mean.""",
    given=[
        n >= 2,
        *uncorrelated(mu, sigma2),
        equal(sum_over(Q[b], (b, 1, B)), 1),
        for_all(equal(sum_over(Q[b] * count[b, i], (b, 1, B)), 1), (i, 1, n)),
    ],
    then=[equal(covariance, sigma2 / n)],
    uses=[accuracy],
)


def counting(size: int) -> dict[str, Any]:
    counts = [np.bincount(rows, minlength=size) for rows in every_resample(size)]
    return {"B": len(counts), "Q": [Fraction(1, len(counts))] * len(counts), "count": counts}


@dependence.proof(
    instance={
        **SKEWED.values(3),
        "B": 3,
        "Q": [Fraction(1, 3)] * 3,
        "count": [[2, 1, 0], [0, 2, 1], [1, 0, 2]],
    },
    neighbour=equal(covariance, 0),
)
def _(p: Proof) -> None:
    given_the_data = sum_over(Q[b] * (resampled_mean(w, b) - mu), (b, 1, B))
    centred = p.have(
        for_all(equal(given_the_data, average(w) - mu), outcomes),
        "given the data, a resampled mean averages to the sample mean",
    )
    spread = p.use(accuracy.result, "the variance of the sample mean", part=1)
    square, squared = expected(given_the_data**2), summed(centred, lambda each: P[w] * each**2)
    p.chain(
        covariance,
        equals(square, "given the data, the double sum is a square"),
        rewrite(square, expected((average(w) - mu) ** 2), "put in that average", squared),
        equals(sigma2 / n, "as above", spread),
    )


@dependence.exact
def _() -> Checks:
    """bootstrap's means have that covariance, over all data and all pairs of resamples: two tosses
    of a fair coin, and three draws from a skewed population."""
    for population, size in ((COIN, 2), (SKEWED, 3)):
        space, indices = population.draws(size), every_resample(size)
        products = []
        for data in space.samples:
            deviations = est.bootstrap(data, est.mean, indices=indices).replicates - population.mean
            products.append(np.outer(deviations, deviations).mean())
        values, found = {**population.values(size), **counting(size)}, space.expectation(products)
        yield from dependence.statement.at("the covariance", values, left=found)
