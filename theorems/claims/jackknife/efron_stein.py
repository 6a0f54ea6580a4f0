"""The Efron-Stein inequality: on average, the jackknife does not understate a variance."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Page, Proof, Source, at_least, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare
from theorems.claims.jackknife.setting import (
    T,
    expectation,
    expected,
    of_sample,
    replicate,
    statistic_values,
)
from theorems.claims.populations import COIN, SKEWED, Population, Statistic, two_of
from theorems.expressions.evaluate import evaluate
from theorems.formulas import jackknife
from theorems.formulas.notation import (
    arrays,
    define,
    delta,
    equal,
    for_all,
    integers,
    mean_over,
    sum_over,
)
from theorems.formulas.probability import m, population, w, z
from theorems.formulas.sample import i, j, n
from theorems.proving.derived import relation

page = Page()

(y,) = integers("y")
(f,) = arrays("f")
(g,) = arrays("g", rank=2)
draw, without, setting = population.draw, population.without, population.setting
one, another, smaller = population.one(), population.one(y), population.draws(m)

# In the lemmas, f is a statistic of m draws, and g gives it from any one draw and the others.
any_draw_apart = for_all(equal(f[w], g[without(w, i, m), draw(w, i)]), smaller.outcomes, (i, 1, m))
_changed = (g[w, z] - g[w, y]) ** 2
change = define("D", population.draws(m - 1).expected(one.expected(another.expected(_changed))))()
redrawn = define("redrawn", population.redrawn(w, i, y), w, i, y)
_on_redrawing = another.expected((f[w] - f[redrawn(w, i, y)]) ** 2)
_moved = define("moved", smaller.expected(_on_redrawing), i)(i)


@lemma(
    "drawing one place again changes the statistic by D in mean square",
    given=[*setting, any_draw_apart, i >= 1, i <= m],
    then=[equal(_moved, change)],
)
def _redrawing(p: Proof) -> None:
    again = f[redrawn(w, i, y)]
    goal = for_all(equal(again, g[without(w, i, m), y]), another.outcomes, smaller.outcomes)
    with p.for_each(goal, "Take a sample w and a new draw y.") as q:
        limits = [q.fact(name, n=m, z=y) for name in ("redrawn-at-least-one", "redrawn-in-range")]
        q.chain(
            again,
            putting("draw i apart", q.at(any_draw_apart, i, redrawn(w, i, y), given=limits)),
            putting(
                "it is y, and the others are as they were",
                q.rule("without-redrawn", n=m, z=y),
                q.rule("new-draw", n=m, z=y),
            ),
        )
    independent = p.rule("leave-one-out", n=m, g=define("", another.expected(_changed), w, z))
    p.chain(
        _moved,
        putting("draw i apart", q.theorem, p.at(any_draw_apart, i)),
        putting("it is independent of the others", independent, giving=change),
    )


_first, _second = without(w, i, m + 1), without(w, j, m + 1)
larger = population.draws(m + 1)
_apart = define("apart", larger.expected((f[_first] - f[_second]) ** 2), i, j)(i, j)


@lemma(
    "two replicates differ by D in mean square",
    given=[*setting, any_draw_apart, i >= 1, i < j, j <= m + 1],
    then=[equal(_apart, change)],
)
def _two_replicates(p: Proof) -> None:
    shared = without(_second, i, m)
    difference = g[shared, draw(w, j)] - g[shared, draw(_second, i)]
    goal = for_all(equal(f[_first] - f[_second], difference), larger.outcomes)
    with p.for_each(goal, "The two samples share m - 1 draws.") as q:
        limits = [
            q.fact(name, n=m + 1, i=place)
            for name in ("without-at-least-one", "without-in-range")
            for place in (i, j)
        ]
        q.chain(
            f[_first] - f[_second],
            putting(
                "in each, set apart the draw that the other lacks",
                q.at(any_draw_apart, j - 1, _first, given=limits),
                q.at(any_draw_apart, i, _second, given=limits),
            ),
            putting(
                "the rest is the sample without draws i and j",
                q.rule("without-two", n=m + 1),
                q.rule("draw-without", n=m + 1, j=j - 1),
                q.rule("step-on", a=j - 1 - i),
                giving=difference,
            ),
        )
    given_j = (g[without(w, i, m), y] - g[without(w, i, m), draw(w, i)]) ** 2
    p.chain(
        _apart,
        putting("put that in", q.theorem),
        putting(
            "draw j is independent of the others",
            p.rule("leave-one-out", n=m + 1, i=j, g=define("", given_j, w, y)),
            giving=smaller.expected(another.expected(given_j)),
        ),
        putting(
            "and so is draw i",
            p.rule("leave-one-out", n=m, g=define("", another.expected(_changed), w, z)),
            giving=change,
        ),
    )


_replicate = define("", f[_first], i)
_centre = mean_over(_replicate(i), i, m + 1)
_squares = define("SS", sum_over((_replicate(j) - _centre) ** 2, (j, 1, m + 1)), w)(w)
_variance = define("var_f", smaller.expected(f[w] ** 2) - smaller.expected(f[w]) ** 2)()


@lemma(
    "the replicates spread at least as much as the statistic varies",
    given=[*setting, population.nonnegative, m >= 1, any_draw_apart],
    then=[larger.expected(_squares) >= _variance],
)
def _spread(p: Proof) -> None:
    places, pair = [(j, 1, m + 1), (i, 1, m + 1)], equal(_apart, (1 - delta(i, j)) * change)
    with (
        p.for_each(for_all(pair, *places), "Take two replicates.") as pairs,
        pairs.cases(pair, equal(i, j), "They may be the same one.") as same,
    ):
        q = same.if_so
        q.chain(_apart, putting("they are", q.at(equal(i, j)), giving=0))
        q.chain(pair.right, putting("likewise", q.rule("delta-on", a=i, b=j), giving=0))
        q = same.if_not
        with q.cases(equal(_apart, change), i < j, "Either may come first.") as order:
            order.if_so.use(_two_replicates, "by the lemma")
            order.if_not.use(_two_replicates, "by the lemma", i=j, j=i)
        q.chain(pair.right, putting("they differ", q.rule("delta-off", a=i, b=j), giving=change))
    count = p.have(equal(sum_over(1 - delta(i, j), *places), m * (m + 1)), "count the pairs")
    squares = p.chain(
        p.left,
        putting(
            "a sum of squares, by pairs",
            p.rule("squares-by-pairs", f=_replicate, m=m + 1),
            giving=sum_over(_apart, *places) / (2 * (m + 1)),
        ),
        putting("as above", pairs.theorem, giving=change * relation(count).left / (2 * (m + 1))),
        putting("put in their number", count, giving=m * change / 2),
    )
    changes = sum_over(_moved, (i, 1, m))
    total = p.chain(changes, putting("by the lemma", p.rule(_redrawing), giving=m * change))
    bound = p.have(
        changes >= 2 * _variance,
        "by induction on the draws, a variance is at most half the sum of such changes",
        p.fact("efron-stein", n=m),
    )
    p.have(p.goal, "put the three together", squares, total, bound)


variance = of_sample("variance", jackknife.variance)
true_variance = define("var_T", smaller.expected((T[m, w] - expectation(m)) ** 2), m)
to_end = define("to_end", population.followed_by(without(w, i, m), draw(w, i), m - 1), w, i, m)
symmetric = for_all(
    equal(T[n - 1, w], T[n - 1, to_end(w, i, n - 1)]),
    population.draws(n - 1).outcomes,
    (i, 1, n - 1),
)

efron_stein = page.claim(
    "jackknife.efron-stein",
    "The jackknife variance errs upward on average, for any symmetric statistic",
    Source(beyond="the inequality of Efron and Stein"),
    """On average, the jackknife does not understate how much a statistic varies on samples with one
    observation fewer than yours. Sample w is n independent draws from a population whose member z
    has chance P[z]. Let T[m, w] be any statistic of sample w of m draws that ignores their order:
    moving a draw to the end does not change it. The replicates are statistics of n - 1 draws, so
    the jackknife estimates the variance at that size, and scales it to size n by (n - 1)/n. Its
    expectation is never below that true variance, scaled alike. For the mean the two are equal. The
    scaling need not suit other statistics, and a computed example shows that the true variance at
    size n can be larger.""",
    given=[n >= 2, *setting, population.nonnegative, symmetric],
    then=[expected(variance(w)) >= (n - 1) / n * true_variance(n - 1)],
)


@efron_stein.proof(
    instance=statistic_values(max, SKEWED, 3),
    neighbour=expected(variance(w)) <= (n - 1) / n * true_variance(n - 1),
)
def _(p: Proof) -> None:
    over_smaller, centre = population.draws(n - 1).expected, expectation(n - 1)
    moments = over_smaller(T[n - 1, w] ** 2) - centre**2
    expanded = p.chain(
        true_variance(n - 1),
        equals(moments + (over_smaller(1) - 1) * centre**2, "multiply out the square"),
        putting("the chances add up to 1", p.rule("total-chance", n=n - 1), giving=moments),
    )
    spread = p.fact(
        _spread,
        m=n - 1,
        f=define("", T[n - 1, w], w),
        g=define("", T[n - 1, population.followed_by(w, z, n - 2)], w, z),
    )
    squares = sum_over((replicate(w, j) - mean_over(replicate(w, i), i, n)) ** 2, (j, 1, n))
    spread = p.have(expected(squares) >= true_variance(n - 1), "by the lemma", spread, expanded)
    p.chain(
        expected(variance(w)),
        equals((n - 1) / n * expected(squares), "take out the factor"),
        at_least((n - 1) / n * true_variance(n - 1), "as above", p.times(spread, (n - 1) / n)),
    )


def expected_jackknife(statistic: Statistic, source: Population, size: int) -> Any:
    space = source.draws(size)
    return space.expectation(est.jackknife(data, statistic).variance for data in space.samples)


@efron_stein.exact
def _() -> Checks:
    """Over every sample: equality for the mean of three draws from a skewed population, and a
    jackknife variance below the true one at size n for the range of two coin tosses."""
    values = statistic_values(np.mean, SKEWED, 3)
    scaled = evaluate((n - 1) / n * true_variance(n - 1), values)
    yield compare("the mean", expected_jackknife(est.mean, SKEWED, 3), "=", scaled)
    truth = evaluate(true_variance(n), statistic_values(np.ptp, COIN, 2))
    yield compare("the range of two tosses", expected_jackknife(np.ptp, COIN, 2), "<", truth)


@efron_stein.tested(
    source=two_of(st.integers(-5, 5)),
    statistic=st.sampled_from([max, np.ptp, np.var, np.prod, est.median]),
    size=st.integers(2, 3),
)
def _(source: Population, statistic: Statistic, size: int) -> Checks:
    """Over every sample from a population, jackknife's variance has that expectation and obeys the
    bound, for the maximum, range, variance, product and median."""
    values = statistic_values(statistic, source, size)
    found = expected_jackknife(statistic, source, size)
    yield from efron_stein.statement.at("the expected variance", values, left=found)
    yield compare("the expected variance", found, "=", evaluate(expected(variance(w)), values))
