"""Cross-validation for rows in order of time, where a fit must not see the future."""

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Page, Proof, Source, equals
from theorems.claims.core.checks import Checks, compare
from theorems.expressions.evaluate import evaluate
from theorems.formulas.notation import define, equal, for_all, integers, step, sum_over
from theorems.kernel.propositions import Either

page = Page()

n, K, s, gap, i, j, k = integers("n K s gap i j k")
splits, rows = (k, 1, K), (j, 1, n)

past = define("past", n - (K - k + 1) * s, k)
trains = define("trains", step(past(k) - gap - i), k, i)
tests = define("tests", step(j - 1 - past(k)) - step(j - 1 - past(k + 1)), k, j)
earlier = Either(equal(trains(k, i) * tests(k, j), 0), j - i > gap)
once = equal(sum_over(tests(k, j), splits), step(j - 1 - past(1)))

forward = page.claim(
    "cv.forward-splits",
    "In forward splits, every training row lies more than the gap before every test row",
    Source(beyond="cross-validation of a time series"),
    """A model for a time series must be tested on rows that come after all those that it learned
    from. The last K s of n rows are cut into K stretches of s rows. Split k tests on stretch k,
    which has past(k) rows before it, and trains on all of those but the last gap. So each row that
    it trains on is more than gap places before each that it tests on. Every row of the stretches is
    tested just once, and no earlier row ever is.""",
    given=[K >= 1, s >= 1],
    then=[for_all(earlier, rows, (i, 1, n), splits), for_all(once, rows)],
)


@forward.proof(
    instance={"n": 7, "K": 2, "s": 2, "gap": 1},
    neighbour=for_all(Either(earlier.first, j - i > gap + 1), rows, (i, 1, n), splits),
)
def _(p: Proof) -> None:
    with (
        p.for_each(p.goal, "Take a split and two rows.") as each,
        each.cases(earlier, j <= past(k), "Row j may come before the stretch.") as test,
    ):
        test.if_so.have(earlier.first, "then it is not tested")
        with test.if_not.cases(earlier, i > past(k) - gap, "Row i may come too late.") as train:
            train.if_so.have(earlier.first, "then it is not trained on")
            train.if_not.have(earlier.second, "the gap lies between them")
    with p.for_each(p.goals[1], "Take a row.") as q:
        reached = define("", -step(j - 1 - past(k + 1)), k)
        ends = q.use("telescope", "each stretch ends where the next begins", f=reached, m=K)
        q.chain(
            once.left,
            equals(reached(K) - reached(0), "so the sum telescopes", ends),
            equals(once.right, "the last stretch ends at row n"),
        )


@forward.tested(count=st.integers(1, 3), more=st.integers(1, 5), skip=st.integers(0, 2))
def _(count: int, more: int, skip: int) -> Checks:
    """forward_splits trains and tests on just those rows, with s = n // (K + 1)."""
    size = count + more + skip
    values = {"n": size, "K": count, "s": size // (count + 1), "gap": skip}
    if skip >= evaluate(past(1), values):
        return
    made, numbers = est.forward_splits(size, count, gap=skip), range(1, size + 1)
    yield compare("the number of splits", len(made), "=", count)
    for number, sides in enumerate(made, start=1):
        for side, holds in zip(sides, (trains, tests), strict=True):
            wanted = [row for row in numbers if evaluate(holds(number, row), values)]
            yield compare(f"the rows that split {number} {holds.name} on", side + 1, "=", wanted)
    tested = np.bincount(np.concatenate([test for _, test in made]), minlength=size)
    yield from forward.statement.at("the tests of a row", values, part=1, left=tested)
