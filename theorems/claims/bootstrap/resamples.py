"""What a resample looks like: which rows it misses, and whether it repeats any."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Checks, Page, Proof, Source, at_most, compare, equals
from theorems.claims.core.draws import Array, fractions, seeds
from theorems.claims.core.margins import hoeffding
from theorems.claims.populations import conclusion, uniform
from theorems.expressions.evaluate import evaluate
from theorems.formulas.bootstrap import inclusion, n
from theorems.formulas.moments import W, certain, expected, w
from theorems.formulas.notation import (
    arrays,
    define,
    delta,
    equal,
    exp,
    factorial,
    for_all,
    integers,
    sum_over,
)
from theorems.kernel.terms import Operand, Term
from theorems.proving.substitution import rewrite

page = Page()

r, s, t = integers("r s t")
(draw,) = arrays("draw", rank=2, integer=True)
missed, distinct = arrays("missed distinct", rank=2)
outcomes, turns = (w, 1, W), (t, 1, n)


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
    row r, else 0. Suppose that where r has been missed so far, the next draw still picks it with
    chance 1/n. Then r is in the finished resample with chance 1 - (1 - 1/n)^n. That uniform
    independent draws behave as supposed is enumerated for small n, not proved.""",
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
    unproved="That each draw picks the row with chance 1/n, whatever came before, is assumed.",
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
    "The chance that a row is in a resample tends to 1 - 1/e, about 0.632",
    Source(sections=("1.5.1",)),
    """The chance 1 - (1 - 1/n)^n that a given row is in a resample lies above 1 - 1/e, by 1/(2n) at
    most. So 0.632 is a rounded limit, not the value at any n. The limit is also computed, and that
    the chance falls at each step is tested up to n = 60.""",
    given=[n >= 1],
    then=[inclusion > limit, inclusion <= limit + 1 / (2 * n)],
    uses=[included],
)


@inclusion_limit.proof(instance={"n": 3}, neighbour=inclusion <= limit + 1 / (6 * n))
def _(p: Proof) -> None:
    stay, last = 1 - 1 / n, exp(-1) / n
    small = p.have(1 / n <= 1, "n is at least 1", p.times(p.at(n >= 1), 1 / n))
    upper = p.use("power-strictly-below-exp", "exp lies above its tangent", small, a=stay, k=n)
    whole = p.have(equal(exp(n * (stay - 1)), exp(-1)), "cancel n")
    p.have(inclusion > limit, "take it from 1", upper, whole)
    lower = p.use("power-near-inverse-e", "for the other bound", k=n)
    half = p.use(
        "exp-inverse-bound", "e is at least 2", p.use("exp-tangent", "at 1", a=1), a=-1, b=2
    )
    p.chain(
        inclusion,
        at_most(limit + last, "take that from 1", lower),
        at_most(limit + 1 / (2 * n), "as above", p.times(half, 1 / n)),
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
    in 1e12 times, and the chance falls with n within those bounds."""
    rounds, values = 200, {"n": size}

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
    differ, else 0. Suppose that where they do, the next draw matches each of them with chance 1/n.
    Then the finished resample has a duplicate with chance 1 - n!/n^n. That uniform independent
    draws behave as supposed is enumerated for small n, not proved.""",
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
    unproved="That each draw matches an earlier one with chance 1/n is assumed.",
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
