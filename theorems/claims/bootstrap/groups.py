"""The bootstrap for rows that are independent only from one group to the next."""

from itertools import product
from typing import Any

import numpy as np

import estimators as est
from theorems.claims import grouping
from theorems.claims.core import Page, Proof, Source, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare
from theorems.claims.core.draws import Array, seeds
from theorems.claims.grouping import G, g, group_mean, grouped, groups, k, rows, size, total
from theorems.claims.populations import number_of
from theorems.expressions.evaluate import evaluate
from theorems.formulas.notation import define, delta, equal, for_all, mean_over, sum_over
from theorems.formulas.probability import t, uniformly, w, z
from theorems.formulas.sample import i, mean, n, plug_in_variance

page = Page()

lots = uniformly(G)
draw, resamples, draws = lots.draw, lots.draws(G), (t, 1, G)

copies = define("copies", sum_over(delta(draw(w, t), g[i]), draws), w, i)
replicate = define(
    "replicate", sum_over(total(draw(w, t)), draws) / sum_over(size(draw(w, t)), draws), w
)
between = define("v_between", mean_over((group_mean(k) - mean) ** 2, k, G))()
spread = resamples.expected((replicate(w) - mean) ** 2)

by_groups = page.claim(
    "bootstrap.groups",
    "Drawing whole groups of one size gives a mean the variance v/G of the groups' means",
    Source(beyond="the cluster bootstrap"),
    """When rows come in groups, the bootstrap draws whole groups, and it is then the groups that
    count as observations. Row i of n is in group g[i] of G, and no group is empty. Resample w is G
    groups, drawn with replacement, and a group that is drawn twice counts twice. On average each
    row is in it once. If all groups have one size, the replicates of the mean centre on the mean,
    and their variance is the plug-in variance of the G group means, over G.""",
    given=grouped,
    then=[
        for_all(equal(resamples.expected(copies(w, i)), 1), rows),
        grouping.if_balanced(equal(resamples.expected(replicate(w)), mean)),
        grouping.if_balanced(equal(spread, between / G)),
    ],
)

of_means = mean_over(group_mean(draw(w, t)), t, G)


@lemma(
    "with groups of one size, a replicate is the mean of the means that were drawn",
    given=[n >= 1, G >= 1, for_all(equal(size(k), n / G), groups)],
    then=[equal(replicate(w), of_means)],
)
def mean_of_means(p: Proof) -> None:
    sizes = p.at(mean_of_means.hypotheses[-1], draw(w, t), over=[draws])
    drawn = sum_over(total(draw(w, t)), draws) / n
    p.chain(replicate(w), putting("it has G groups of n/G rows", sizes, giving=drawn))
    p.chain(of_means, putting("each group has n/G", sizes, giving=drawn))


@by_groups.proof(
    instance=grouping.THREE_PAIRS.values, neighbour=equal(spread, plug_in_variance / n)
)
def _(p: Proof) -> None:
    once, centred, variance = p.goals
    with p.for_each(once, "Take one row.") as q:
        is_its_group = define("", delta(z, g[i]), z)
        hit = q.rule("one-draw", n=G, i=t, f=is_its_group, **lots.letters)
        q.chain(
            q.left,
            equals(sum_over(resamples.expected(is_its_group(draw(w, t))), draws), "swap the sums"),
            putting("each draw hits its group with chance 1/G", hit, giving=1),
        )
    letters = {**lots.letters, "n": G, "f": group_mean, "a": mean}
    for goal, name, values in (
        (centred, "mean-of-draws", letters),
        (variance, "variance-of-mean", {**letters, "b": between}),
    ):
        with grouping.of_one_size(p, goal) as (q, sizes, means):
            centre = q.chain(
                lots.one().expected(group_mean(z)),
                equals(sum_over(group_mean(k), groups) / G, "equal chances"),
                putting("as shown", means, giving=mean),
            )
            known = q.use(name, "of G independent draws", centre, **values)
            q.chain(q.left, putting("as shown", q.use(mean_of_means, "by the lemma", sizes), known))
    drawn = p.at(grouped[-1], draw(w, t), over=[draws, resamples.outcomes])
    p.have(drawn.conclusion, "no resample is empty", drawn)


@by_groups.tested(data=grouping.in_groups(), seed=seeds())
def _(data: grouping.Grouped, seed: int) -> Checks:
    """bootstrap with groups draws G whole groups and gives those replicates, and over all such
    resamples it has that mean and variance."""
    values, labels = data.values, np.array(data.g)
    count, members = values["G"], [np.flatnonzero(labels == k + 1) for k in range(values["G"])]

    def counts(drawn: Array) -> Array:
        return np.bincount(drawn, minlength=len(labels))

    options: dict[str, Any] = {"groups": labels, "n_resamples": 3, "rng": seed}
    means = est.bootstrap(data.x, est.mean, **options).replicates
    seen = est.bootstrap(np.arange(len(labels)), counts, **options).replicates.astype(int)
    for found, times in zip(means, seen, strict=True):
        drawn = np.repeat(range(count), [times[each[0]] for each in members])
        yield compare("the number of groups drawn", len(drawn), "=", count)
        number = number_of(drawn, count)
        wanted = [evaluate(copies(number, row + 1), values) for row in range(len(labels))]
        yield compare("the copies of each row", times, "=", wanted)
        yield compare("the replicate", found, "=", evaluate(replicate(number), values))
    if not evaluate(grouping.imbalance, values):
        every = [np.concatenate(each) for each in product(members, repeat=count)]
        result = est.bootstrap(data.x, est.mean, groups=labels, indices=every)
        for part, found in (1, result.replicate_mean), (2, result.variance):
            yield from by_groups.statement.at("over all resamples", values, part=part, left=found)
