"""Expectations over independent draws, from the construction in `formulas.probability`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from theorems.formulas.notation import (
    arrays,
    define,
    delta,
    equal,
    for_all,
    integers,
    mean_over,
    power,
    product_over,
    step,
    unequal,
)
from theorems.formulas.probability import M, P, population, t, w, z
from theorems.kernel import rules
from theorems.kernel.propositions import ForAll
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Operand, Relation, Term, lift
from theorems.proving.calculation import Proof, Replacement, equals, putting
from theorems.proving.lemmas.letters import a, f, g, i, j, k, m, total
from theorems.proving.lemmas.library import lemma
from theorems.proving.lemmas.samples import draw, followed_by, n, sample_of, without
from theorems.proving.lemmas.tactics import inspection, using

c, s, y = integers("c s y")
(row,) = arrays("row", integer=True)
setting, one, another = population.setting, population.one(), population.one(y)


def expected(count: Operand, term: Operand) -> Term:
    return population.draws(count).expected(term)


def last_apart(p: Proof, count: Term, term: Term) -> Replacement:
    """Of the expectation of the term over one draw more than `count`."""
    return putting("the last draw apart", p.rule("one-more-draw", n=count, f=define("", term, w)))


@contextmanager
def induction_with_offset(
    p: Proof, claim: Callable[[Term, Term], Relation], start: Operand, end: Term
) -> Iterator[tuple[Proof, Proof, Theorem]]:
    """claim(end, 0), by induction on k in claim(k, c) for every offset c of the samples' numbers.

    Gives the start, the step, and the induction hypothesis for the samples whose last draw is z.
    """
    every = ForAll(claim(k, c), c, None, None)
    with (
        p.induction(for_all(every, (k, start, end)), "On the number of draws.") as proof,
        proof.base.for_each(proof.base.goal, "At any offset.") as base,
        proof.step.for_each(proof.step.goal, "At any offset.") as step,
    ):
        yield base, step, step.at(proof.hypothesis, followed_by(c, z, k))
    p.derived.append(p.at(proof.theorem, end, 0))


lemma(
    "expected-mean",
    then=[equal(expected(n, mean_over(g[w, k], k, m)), mean_over(expected(n, g[w, k]), k, m))],
).by(inspection)


lemma("no-draws", then=[equal(expected(0, f[w]), f[1])]).by(using("whole", a=M**0, k=1))


@lemma(
    "one-more-draw",
    given=[M >= 1, n >= 0],
    then=[equal(expected(n + 1, f[w]), one.expected(expected(n, f[followed_by(w, z, n)])))],
)
def _(p: Proof) -> None:
    chance, longer = population.chance, followed_by(w, z, n)
    body = define("", chance(w, n + 1) * f[w], w)
    count = p.use("whole-power-successor", "M times as many samples", m=M, k=n)
    p.chain(
        expected(n + 1, f[w]),
        equals(total(body(i), 1, M * power(M, n)), "count them", count),
        putting("by their last draw", p.rule("sum-in-blocks", f=body, n=M, m=power(M, n))),
        putting("its chance apart", p.split_last(chance(longer, n + 1))),
        putting("read the draws", p.rule("last-draw"), p.rule("earlier-draw", j=t)),
    )


@lemma(
    "factorisation",
    given=[M >= 1, n >= 0],
    then=[
        equal(
            expected(n, product_over(g[t, draw(w, t)], t, 1, n)),
            product_over(one.expected(g[t, z]), t, 1, n),
        )
    ],
)
def _(p: Proof) -> None:
    def jointly(count: Operand, sample: Term = w) -> Term:
        return product_over(g[t, draw(sample, t)], t, 1, count)

    with p.induction_on(n, (k, 0, None), "On the number of draws.") as proof:
        proof.base.use("no-draws", "both are empty products", f=define("", jointly(0), w))
        q = proof.step
        q.chain(
            expected(k + 1, jointly(k + 1)),
            last_apart(q, k, jointly(k + 1)),
            putting("and its factor", q.split_last(jointly(k + 1, followed_by(w, z, k)))),
            putting("read the draws", q.rule("last-draw", n=k), q.rule("earlier-draw", n=k, j=t)),
            equals(expected(k, jointly(k)) * one.expected(g[k + 1, z]), "the sums separate"),
            putting("by the induction hypothesis", proof.hypothesis),
        )
        q.split_last(q.right)


@lemma("total-chance", given=[*setting, n >= 0], then=[population.draws(n).certain])
def _(p: Proof) -> None:
    with p.induction(for_all(equal(expected(k, 1), 1), (k, 0, None)), "On n.") as proof:
        proof.base.use("no-draws", "the empty sample is certain", f=define("", 1, w))
        proof.step.chain(expected(k + 1, 1), last_apart(proof.step, k, lift(1)))
    p.derived.append(p.at(proof.theorem, n))


_is_place = [i >= 1, i <= n]


def _redrawing(count: Term, offset: Term) -> Relation:
    again = another.expected(f[offset + population.redrawn(w, i, y)])
    return equal(expected(count, again), expected(count, f[offset + w]))


@lemma("redraw", given=[*setting, *_is_place], then=[_redrawing(n, lift(0))])
def _(p: Proof) -> None:
    again, kept = another.expected(f[c + population.redrawn(w, i, y)]), f[c + w]
    with induction_with_offset(p, _redrawing, i, n) as (base, step, hypothesis):
        earlier = one.expected(expected(i - 1, f[c + followed_by(w, z, i - 1)]))
        base.chain(
            expected(i, again),
            last_apart(base, i - 1, again),
            putting("it is the one that is replaced", base.rule("last-draw", n=i - 1)),
            equals(setting[1].left * earlier, "so it does not matter"),
            putting("its chances add up to 1", base.at(setting[1])),
        )
        base.chain(expected(i, kept), last_apart(base, i - 1, kept))
        step.chain(
            expected(k + 1, again),
            last_apart(step, k, again),
            putting("draw i is an earlier one", step.rule("earlier-draw", n=k, j=i)),
            putting("by the induction hypothesis", hypothesis),
        )
        step.chain(expected(k + 1, kept), last_apart(step, k, kept))


def _picked(count: Operand) -> Term:
    """The sample that consists of the draws of w in the places row[1..count]."""
    return sample_of(draw(w, row[t]), count)


_in_range = [for_all(row[t] >= 1, (t, 1, m)), for_all(row[t] <= n, (t, 1, m))]
_distinct = for_all(unequal(row[s], row[t]), (s, 1, t - 1), (t, 1, m))
_not_among = for_all(unequal(row[t], i), (t, 1, m))


@lemma(
    "fresh-draw",
    given=[*setting, *_is_place, *_in_range, _not_among],
    then=[
        equal(expected(n, g[_picked(m), draw(w, i)]), one.expected(expected(n, g[_picked(m), z])))
    ],
)
def _(p: Proof) -> None:
    term = define("", g[_picked(m), draw(w, i)], w)
    p.chain(
        expected(n, term(w)),
        equals(
            expected(n, another.expected(term(population.redrawn(w, i, y)))),
            "draw i again",
            p.use("redraw", "that changes no chance", f=term),
        ),
        putting("read the draws", p.rule("new-draw", z=y), p.rule("other-draw", z=y, j=row[t])),
    )


def _subsampling(count: Term, offset: Term) -> Relation:
    return equal(expected(n, f[offset + _picked(count)]), expected(count, f[offset + w]))


@lemma(
    "subsample",
    given=[*setting, n >= 0, m >= 0, *_in_range, _distinct],
    then=[_subsampling(m, lift(0))],
)
def _(p: Proof) -> None:
    with induction_with_offset(p, _subsampling, 0, m) as (base, step, hypothesis):
        base.use("no-draws", "nothing is picked", f=define("", f[c + w], w))
        base.derived.append(rules.congruence(f[c + 1] * a, {a: base.use("total-chance", "")}))
        joined = define("", f[c + followed_by(w, z, k)], w, z)
        new = step.at(_distinct, k + 1)
        step.chain(
            expected(n, f[c + _picked(k + 1)]),
            putting("the last pick apart", step.split_last(_picked(k + 1))),
            putting("it is fresh", step.use("fresh-draw", "", new, m=k, i=row[k + 1], g=joined)),
            putting("by the induction hypothesis", hypothesis),
        )
        step.chain(expected(k + 1, f[c + w]), last_apart(step, k, f[c + w]))


@lemma(
    "held-out-draw",
    given=[*setting, m >= 0, *_is_place, *_in_range, _distinct, _not_among],
    then=[equal(expected(n, g[_picked(m), draw(w, i)]), expected(m, one.expected(g[w, z])))],
)
def _(p: Proof) -> None:
    p.chain(
        expected(n, g[_picked(m), draw(w, i)]),
        putting("draw i is fresh", p.rule("fresh-draw")),
        putting("the others are a sample", p.rule("subsample", f=define("", g[w, z], w))),
    )


@lemma(
    "leave-one-out",
    given=[*setting, *_is_place],
    then=[
        equal(expected(n, g[without(w, i, n), draw(w, i)]), expected(n - 1, one.expected(g[w, z])))
    ],
)
def _(p: Proof) -> None:
    p.use("held-out-draw", "the other places", m=n - 1, row=define("", t + step(t - i), t))


@lemma(
    "without-one",
    given=[*setting, *_is_place],
    then=[equal(expected(n, f[without(w, i, n)]), expected(n - 1, f[w]))],
)
def _(p: Proof) -> None:
    p.use("subsample", "the other places", m=n - 1, row=define("", t + step(t - i), t))


@lemma(
    "one-draw",
    given=[*setting, *_is_place],
    then=[equal(expected(n, f[draw(w, i)]), one.expected(f[z]))],
)
def _(p: Proof) -> None:
    p.chain(
        expected(n, f[draw(w, i)]),
        putting("it is fresh", p.rule("fresh-draw", m=0, g=define("", f[z], w, z))),
        equals(expected(n, 1) * one.expected(f[z]), "nothing else matters"),
        putting("the chances add up to 1", p.rule("total-chance")),
    )


@lemma(
    "two-draws",
    given=[*setting, *_is_place, j >= 1, j <= n, unequal(j, i)],
    then=[equal(expected(n, g[draw(w, j), draw(w, i)]), one.expected(another.expected(g[y, z])))],
)
def _(p: Proof) -> None:
    first = p.use("whole", "the first place counts once", a=M**0, k=1)
    p.chain(
        expected(n, g[draw(w, j), draw(w, i)]),
        equals(expected(n, g[sample_of(draw(w, j), 1), draw(w, i)]), "a sample of one", first),
        putting("draw i is fresh", p.rule("fresh-draw", m=1, row=define("", j, t))),
        equals(one.expected(expected(n, g[draw(w, j), z])), "as before", first),
        putting("so is draw j", p.rule("one-draw", i=j, f=define("", g[y, z], y))),
    )


@lemma(
    "never-drawn",
    given=[*setting, n >= 0, j >= 1, j <= M],
    then=[equal(expected(n, population.misses(w, j, n)), (1 - P[j]) ** n)],
)
def _(p: Proof) -> None:
    other = p.have(equal(one.expected(1 - delta(z, j)), 1 - P[j]), "one draw misses it")
    p.chain(
        expected(n, population.misses(w, j, n)),
        putting("independence", p.rule("factorisation", g=define("", 1 - delta(z, j), t, z))),
        putting("each factor is the same", other, p.rule("product-of-constant", a=1 - P[j], k=n)),
    )
