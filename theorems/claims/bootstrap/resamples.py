"""What a resample looks like: which rows it misses, and whether it repeats any."""

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.bootstrap.setting import draw, expected, rows, total_chance
from theorems.claims.core import Page, Proof, Source, at_most, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare, hoeffding
from theorems.claims.core.draws import Array, fractions, seeds
from theorems.expressions.evaluate import evaluate
from theorems.formulas.bootstrap import inclusion, n
from theorems.formulas.notation import (
    define,
    delta,
    equal,
    exp,
    factorial,
    for_all,
    integers,
    product_over,
    sum_over,
)
from theorems.formulas.probability import m, t, w, z
from theorems.kernel.terms import Operand, Term

page = Page()

k, r, s = integers("k r s")
misses = rows.misses
unequal_rows = st.lists(st.integers(-9, 9), min_size=1, max_size=4, unique=True).map(fractions)

included = page.claim(
    "bootstrap.inclusion",
    "A given row is in a resample with chance 1 - (1 - 1/n)^n",
    Source(slides=(36,), sections=("1.5.1",)),
    """A resample can miss any given row, because every draw may pick another. Resample w draws n
    times from the n rows, with replacement, and draw t picks row draw(w, t). Let misses(w, r, n) be
    1 if no draw picks row r, else 0. Over all n^n resamples, row r is picked with chance
    1 - (1 - 1/n)^n.""",
    given=[r >= 1, r <= n],
    then=[equal(expected(1 - misses(w, r, n)), inclusion)],
)


@included.proof(
    instance={"n": 3, "r": 2}, neighbour=equal(expected(misses(w, r, n)), (1 - 1 / n) ** (n - 1))
)
def _(p: Proof) -> None:
    never = p.rule("never-drawn", j=r, **rows.letters)
    p.chain(
        expected(1 - misses(w, r, n)),
        equals(1 - expected(misses(w, r, n)), "the opposite event", total_chance(p)),
        putting("n independent draws each miss r with chance 1 - 1/n", never, giving=inclusion),
    )


@included.exact
def _() -> Checks:
    """The sum over all resamples is what ideal_bootstrap gives for the first of 1 to 4 rows."""
    for size in range(1, 5):
        found = est.ideal_bootstrap(fractions(range(size)), lambda drawn: int(0 in drawn))
        yield from included.statement.both_sides(
            "the chance", {"n": size, "r": 1}, found.replicate_mean
        )


@included.tested(data=unequal_rows)
def _(data: Array) -> Checks:
    """By ideal_bootstrap, each row is in a resample with that chance."""
    found = est.ideal_bootstrap(data, lambda drawn: [int(row in drawn) for row in data])
    for row, chance in enumerate(found.replicate_mean, start=1):
        yield from included.statement.at("the chance", {"n": len(data), "r": row}, left=chance)


limit = 1 - exp(-1)

inclusion_limit = page.claim(
    "bootstrap.inclusion-limit",
    "The chance that a row is in a resample tends to 1 - 1/e, about 0.632",
    Source(sections=("1.5.1",)),
    """A resample of a large data set holds about 63% of its rows. The chance 1 - (1 - 1/n)^n that
    it holds a given row lies above 1 - 1/e, by 1/(2n) at most. So 0.632 is a rounded limit, not the
    value at any n. The limit is also computed, and that the chance falls at each step is tested up
    to n = 60.""",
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

    def present(drawn: Array) -> Array:
        return np.bincount(drawn.astype(int), minlength=size) > 0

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


distinct = define("distinct", product_over(misses(w, draw(w, s), s - 1), s, 1, m), w, m)


def _new_rows(count: Operand) -> Term:
    return sum_over(misses(w, z, count), (z, 1, n))


@lemma(
    "a row is missed or it is not",
    given=[m >= 0],
    then=[equal(misses(w, z, m) ** 2, misses(w, z, m))],
)
def _binary(p: Proof) -> None:
    with p.induction_on(m, (k, 0, None), "Each factor is 0 or 1."):
        pass


@lemma(
    "m different draws leave n - m rows",
    given=[n >= 1, m >= 0],
    then=[equal(distinct(w, m) * _new_rows(m), distinct(w, m) * (n - m))],
)
def _left(p: Proof) -> None:
    with p.induction_on(m, (k, 0, None), "On the number of draws.") as proof:
        q, last = proof.step, draw(w, k + 1)
        so_far, new = distinct(w, k), misses(w, last, k)
        grown = q.split_last(distinct(w, k + 1))
        picked = sum_over(delta(z, last) * misses(w, z, k), (z, 1, n))
        fewer = q.chain(
            _new_rows(k + 1),
            equals(_new_rows(k) - picked, "the last draw apart"),
            equals(_new_rows(k) - new, "it picks one row"),
        )
        q.chain(
            q.left,
            putting(
                "put these in", grown, fewer, giving=new * (so_far * _new_rows(k)) - so_far * new**2
            ),
            putting("by the induction hypothesis", proof.hypothesis),
            putting("the last draw is new or it is not", q.rule(_binary, z=last, m=k)),
            equals(q.right, "as above", grown),
        )


duplicates = page.claim(
    "bootstrap.duplicates",
    "A resample repeats some row with chance 1 - n!/n^n",
    Source(slides=(36,)),
    """Unless the data set is tiny, nearly every resample holds some row more than once. Resample w
    draws n times from the n rows, with replacement. Let distinct(w, n) be 1 if each draw picks a
    row that all the draws before it missed, else 0. Over all n^n resamples, that fails with chance
    1 - n!/n^n, which is above 99.9% at n = 9.""",
    given=[n >= 1],
    then=[equal(expected(1 - distinct(w, n)), 1 - factorial(n) / n**n)],
)


@duplicates.proof(instance={"n": 3}, neighbour=equal(expected(distinct(w, n)), (1 - 1 / n) ** n))
def _(p: Proof) -> None:
    chance = define("all_new", rows.draws(m).expected(distinct(w, m)), m)
    ways = define("ways", factorial(n) / (factorial(n - m) * n**m), m)
    falling = for_all(equal(chance(k), ways(k)), (k, 0, n))
    with p.induction(falling, "After k different draws, n - k rows are still new.") as proof:
        empty = proof.base.rule("no-draws", f=define("", distinct(w, 0), w), **rows.letters)
        proof.base.chain(chance(0), putting("there is one empty sample", empty, giving=ways(0)))
        q, earlier = proof.step, rows.draws(k).expected
        fewer = q.use("factorial-successor", "the recursion of the factorial", k=n - k - 1)
        q.chain(
            chance(k + 1),
            putting(
                "the last draw is any row with chance 1/n, and must be new",
                q.rule("one-more-draw", n=k, f=define("", distinct(w, k + 1), w), **rows.letters),
                q.split_last(distinct(rows.followed_by(w, z, k), k + 1)),
                q.rule("last-draw", M=n, n=k),
                *(q.rule("earlier-draw", M=n, n=k, j=place) for place in (s, t)),
                giving=earlier(distinct(w, k) * _new_rows(k)) / n,
            ),
            putting("count the new rows", q.rule(_left, m=k), giving=(n - k) / n * chance(k)),
            putting("by the induction hypothesis", proof.hypothesis),
            equals(ways(k + 1), "cancel n - k", fewer),
        )
    p.chain(
        expected(1 - distinct(w, n)),
        equals(1 - chance(n), "the opposite event", total_chance(p)),
        putting("take k = n", p.at(proof.theorem, n), giving=1 - factorial(n) / n**n),
    )


def has_duplicate(drawn: Array) -> int:
    return int(len(set(drawn)) < len(drawn))


@duplicates.exact
def _() -> Checks:
    """The sum over all resamples is what ideal_bootstrap gives for 1 to 4 rows."""
    for size in range(1, 5):
        found = est.ideal_bootstrap(fractions(range(size)), has_duplicate)
        yield from duplicates.statement.both_sides("the chance", {"n": size}, found.replicate_mean)


@duplicates.tested(data=unequal_rows)
def _(data: Array) -> Checks:
    """By ideal_bootstrap, a resample of unequal rows has a duplicate with that chance."""
    found = est.ideal_bootstrap(data, has_duplicate)
    yield from duplicates.statement.at("the chance", {"n": len(data)}, left=found.replicate_mean)
