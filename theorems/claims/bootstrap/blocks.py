"""The bootstrap for rows in order of time, which draws blocks of consecutive rows."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Page, Proof, Source, at_most, below, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare, hoeffding
from theorems.claims.core.draws import Array, samples, seeds
from theorems.claims.populations import number_of
from theorems.expressions.evaluate import Values, evaluate
from theorems.formulas.notation import (
    arrays,
    define,
    delta,
    equal,
    for_all,
    integers,
    step,
    sum_over,
)
from theorems.formulas.probability import uniformly, w, z
from theorems.formulas.sample import i, j, mean, n, x
from theorems.kernel.propositions import Either
from theorems.kernel.rules import add_up
from theorems.kernel.terms import Operand, Term
from theorems.proving.derived import relation_in

page = Page()

K, L, S, k = integers("K L S k")
(length,) = arrays("length", integer=True)
blocks = (k, 1, K)
places = (j, 1, L), blocks
anywhere, inside = uniformly(n, "_circular"), uniformly(n - L + 1, "_moving")

has = define("has", step(length[k] - j), k, j)


def over_places(term: Operand) -> Term:
    """The sum over each place j of each block k."""
    return sum_over(has(k, j) * term, *places)


wrapped = define("wrapped", i - n * step(i - n - 1), i)
circular = define("circular", over_places(x[wrapped(anywhere.draw(w, k) + j - 1)]) / n, w)
moving = define("moving", over_places(x[inside.draw(w, k) + j - 1]) / n, w)
last_row = define("last_row", over_places(delta(inside.draw(w, k) + j - 1, n)), w)
missed = define(
    "missed", sum_over(x[i] - mean, (i, 1, j - 1)) + sum_over(x[i] - mean, (i, n - L + j + 1, n)), j
)
shortfall = over_places(missed(j)) / (n * (n - L + 1))

by_blocks = page.claim(
    "bootstrap.blocks",
    "A circular block bootstrap keeps the mean, and a moving one does not",
    Source(beyond="the block bootstrap"),
    """Blocks that may wrap round the end of a series treat all rows alike, while blocks that must
    stay inside it draw the rows near its ends too seldom. Resample w joins K blocks of consecutive
    rows, n rows in all, and block k has length[k] <= L rows. Circular blocks start at any of the n
    rows, independently, and the expected mean of the resample is the mean of the series. Moving
    blocks start at one of the first n - L + 1. Place j of such a block never holds the first j - 1
    rows or the last L - j, and the expected mean is off by what those rows deviate from the mean.
    It is off for some series whenever 1 < L < n: the last row is drawn less than once on
    average.""",
    given=[
        K >= 1,
        L >= 1,
        n > L,
        for_all(length[k] >= 0, blocks),
        for_all(length[k] <= L, blocks),
        equal(sum_over(length[k], blocks), n),
    ],
    then=[
        equal(anywhere.draws(K).expected(circular(w)), mean),
        equal(inside.draws(K).expected(moving(w)), mean - shortfall),
        Either(L <= 1, inside.draws(K).expected(last_row(w)) < 1),
    ],
)

starts = uniformly(S)
(h,) = arrays("h")


@lemma(
    "each block starts at each of S rows equally often",
    given=[S >= 1],
    then=[
        equal(
            starts.draws(K).expected(over_places(h[starts.draw(w, k) + j - 1])),
            over_places(sum_over(h[i], (i, j, j + S - 1))) / S,
        )
    ],
)
def every_start(p: Proof) -> None:
    block = define("", sum_over(has(k, j) * h[z + j - 1], places[0]), z)
    uniform = p.rule("one-draw", n=K, i=k, f=block, **starts.letters)
    expected = starts.draws(K).expected(block(starts.draw(w, k)))
    p.chain(
        p.left,
        equals(sum_over(expected, blocks), "swap the sums"),
        putting("block k has each start with chance 1/S", uniform, giving=p.right),
    )


@lemma(
    "once round the circle passes every row",
    given=[j >= 1, j <= n],
    then=[equal(sum_over(x[wrapped(i)], (i, j, j + n - 1)), n * mean)],
)
def once_round(p: Proof) -> None:
    whole = p.split(sum_over(x[i], (i, 1, n)), j - 1, "split at row j")
    p.chain(
        p.left,
        putting("to the end, and beyond", p.split(p.left, n, "split at row n")),
        equals(sum_over(x[i], (i, j, n)) + sum_over(x[i], (i, 1, j - 1)), "the rest wraps round"),
        equals(sum_over(x[i], (i, 1, n)), "join them", whole),
        equals(n * mean, "the definition"),
    )


@lemma(
    "a window holds all but the rows before and after it",
    given=[j >= 1, j <= L, n >= L],
    then=[equal(sum_over(x[i], (i, j, j + n - L)), (n - L + 1) * mean - missed(j))],
)
def window(p: Proof) -> None:
    first = p.split(sum_over(x[i], (i, 1, n)), j - 1, "the rows before")
    second = p.split(sum_over(x[i], (i, j, n)), j + n - L, "and those after")
    ends = sum_over(x[i], (i, 1, j - 1)) + sum_over(x[i], (i, n - L + j + 1, n))
    p.chain(
        p.left,
        equals(sum_over(x[i], (i, 1, n)) - ends, "take them away", first, second),
        equals(p.right, "L - 1 rows are missed"),
    )


@by_blocks.proof(
    instance={"n": 5, "L": 3, "K": 2, "length": [3, 2], "x": [1, 2, 4, 8, 20]},
    neighbour=equal(inside.draws(K).expected(moving(w)), mean),
)
def _(p: Proof) -> None:
    keeps, shifts, seldom = p.goals
    filled = for_all(equal(sum_over(has(k, j), places[0]), length[k]), blocks)
    with p.for_each(filled, "Take one block.") as sizes:
        halves = sizes.split(sizes.left, length[k], "split where it ends")
        sizes.have(sizes.goal, "it has the places before that", halves)
    rows = p.chain(over_places(1), putting("add up", sizes.theorem, giving=n))
    around = p.use(every_start, "by the lemma", S=n, h=define("", x[wrapped(i)] / n, i))
    p.chain(
        relation_in(keeps).left,
        equals(
            over_places(sum_over(x[wrapped(i)], (i, j, j + n - 1))) / n**2, "every start", around
        ),
        putting("each place sees every row", p.use(once_round, "by the lemma", over=places)),
        equals(mean, "there are n places", rows),
    )
    count, seen = n - L + 1, (i, j, j + n - L)
    within = p.use(every_start, "by the lemma", S=count, h=define("", x[i] / n, i))
    p.chain(
        relation_in(shifts).left,
        equals(over_places(sum_over(x[i], seen)) / (n * count), "every start", within),
        putting("each place sees a window", p.use(window, "by the lemma", over=places)),
        equals(mean - shortfall, "there are n places", rows),
    )
    with p.cases(seldom, L <= 1, "Let the blocks be longer than one row.") as case:
        q, sees = case.if_not, sum_over(delta(i, n), seen)
        hits = sum_over(has(k, j) * sees, places[0])
        with q.for_each(for_all(L * hits <= length[k], blocks), "Take one block.") as r:
            early = r.have(for_all(equal(sees, 0), (j, 1, L - 1)), "row n is out of their reach")
            r.chain(
                L * hits,
                putting("its last place apart", r.split_last(hits)),
                putting("the other places miss row n", early),
                equals(L * has(k, L), "and this one holds it for one start"),
                at_most(length[k], "it has a last place only if it is whole"),
            )
        ends = q.use(every_start, "by the lemma", S=count, h=define("", delta(i, n), i))
        few = q.have(L * sum_over(hits, blocks) <= n, "add up", add_up(r.theorem))
        room = q.use("product-positive", "since 1 < L < n", a=L - 1, b=n - L)
        fewer = q.have(L * sum_over(hits, blocks) < L * count, "together", few, room)
        q.chain(
            q.left,
            equals(sum_over(hits, blocks) / count, "every start", ends),
            below(1, "divide", q.times(fewer, 1 / (L * count))),
        )


def _values(series: Array, block: int) -> Values:
    lengths = np.diff([*range(0, len(series), block), len(series)])
    return {"n": len(series), "L": block, "K": len(lengths), "length": lengths, "x": series}


SCHEMES = {"circular": (0, circular, anywhere), "moving": (1, moving, inside)}


@by_blocks.tested(
    series=samples(3, 5), block=st.integers(1, 4), kind=st.sampled_from(list(SCHEMES)), seed=seeds()
)
def _(series: Array, block: int, kind: str, seed: int) -> Checks:
    """bootstrap with block_size gives those replicates, and the rows that it puts in each place
    have that mean.

    In 150 resamples, the chance that some block never gets one of its starts is below 1e-13.
    """
    size, (part, replicate, scheme) = len(series), SCHEMES[kind]
    values = _values(series, block := min(block, size - 1))
    options: dict[str, Any] = {"block_size": block, "blocks": kind, "n_resamples": 150, "rng": seed}
    drawn = est.bootstrap(np.arange(size), np.copy, **options).replicates.astype(int)
    number = number_of(drawn[0, ::block], int(evaluate(scheme.size, values)))
    found = est.bootstrap(series, est.mean, **{**options, "n_resamples": 1}).replicates[0]
    yield compare("the first replicate", found, "=", evaluate(replicate(number), values))
    expectation = sum(series[np.unique(place)].mean() for place in drawn.T) / size
    yield from by_blocks.statement.at("the expected mean", values, part=part, left=expectation)


@by_blocks.simulated(false_alarm=1e-6)
def _(rng: np.random.Generator) -> Checks:
    """The mean of 20,000 replicates of 0, 0, 0, 0, 1 in blocks of 3, within Hoeffding's margin."""
    series, count = np.array([0, 0, 0, 0, 1]), 20_000
    values, margin = _values(series, 3), hoeffding(count, 1, 1e-6 / 2)
    for kind, wanted in ("circular", mean), ("moving", mean - shortfall):
        found = est.bootstrap(
            series, est.mean, block_size=3, blocks=kind, n_resamples=count, rng=rng
        )
        yield compare(kind, found.replicate_mean, "=", evaluate(wanted, values), tolerance=margin)
