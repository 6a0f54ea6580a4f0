"""The jackknife for rows that are independent only from one group to the next."""

import estimators as est
from theorems.claims import grouping
from theorems.claims.core import Page, Proof, Source, equals, putting
from theorems.claims.core.checks import Checks, compare
from theorems.claims.grouping import G, g, group_mean, grouped, groups, k, rows, size, total
from theorems.expressions.evaluate import evaluate
from theorems.formulas.notation import define, delta, equal, for_all, mean_over, sum_over
from theorems.formulas.sample import i, mean, n, sample_variance, x

page = Page()

without = define("without", sum_over((1 - delta(g[i], k)) * x[i], rows) / (n - size(k)), k)
centre = define("centre", mean_over(without(k), k, G))()
variance = define("variance", (G - 1) / G * sum_over((without(k) - centre) ** 2, groups))()
between = define("s2_between", sum_over((group_mean(k) - mean) ** 2, groups) / (G - 1))()
moved = mean + size(k) / (n - size(k)) * (mean - group_mean(k))

by_groups = page.claim(
    "jackknife.groups",
    "Leaving out whole groups of one size gives a mean the variance s^2/G of the groups' means",
    Source(beyond="the delete-a-group jackknife"),
    """When rows come in groups, the jackknife leaves out a whole group at a time, and it is then
    the groups that count as observations. Row i of n is in group g[i] of G, and no group is empty
    or holds every row. Leaving out group k moves the mean away from that group's mean, and the
    further the larger the group is. If all have one size, the jackknife variance is the sample
    variance of the G group means, over G.""",
    given=[G >= 2, *grouped, for_all(size(k) < n, groups)],
    then=[
        for_all(equal(without(k), moved), groups),
        grouping.if_balanced(equal(variance, between / G)),
    ],
)


@by_groups.proof(
    instance=grouping.THREE_PAIRS.values, neighbour=equal(variance, sample_variance / n)
)
def _(p: Proof) -> None:
    replicates, spread = p.goals
    with p.for_each(replicates, "Take one group.") as each:
        each.chain(
            without(k),
            equals((n * mean - total(k)) / (n - size(k)), "the other rows are all but its own"),
            equals(moved, "its total is its size times its mean"),
        )
    with grouping.of_one_size(p, spread) as (q, sizes, means):
        simple = mean + (mean - group_mean(k)) / (G - 1)
        with q.for_each(for_all(equal(without(k), simple), groups), "Take one group.") as one:
            own = one.at(sizes, k)
            rest = one.have(equal(n - size(k), (G - 1) * n / G), "the other groups", own)
            one.chain(
                without(k),
                putting("as shown", each.theorem),
                putting("put that in", rest),
                equals(simple, "it has n/G rows", own),
            )
        middle = q.chain(
            centre,
            putting("put that in", one.theorem),
            equals(mean, "the group means average to the mean", means),
        )
        q.chain(
            variance,
            putting("put in the centre and the replicates", middle, one.theorem),
            equals(between / G, "take out the factor"),
        )


@by_groups.tested(data=grouping.in_groups())
def _(data: grouping.Grouped) -> Checks:
    """jackknife with groups has those replicates and that variance, at equal sizes and others."""
    result = est.jackknife(data.x, est.mean, groups=data.g)
    yield from by_groups.statement.at("replicates", data.values, left=result.replicates)
    yield compare("variance", result.variance, "=", evaluate(variance, data.values))
    yield from by_groups.statement.at("variance", data.values, part=1, left=result.variance)
