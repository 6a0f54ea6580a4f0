"""The subsets of each rank, which is their size, that have given things."""

from functools import reduce
from operator import mul
from typing import Any

from theorems.claims.core import Proof, lemma
from theorems.claims.subsets.halves import f, g, in_halves, new_thing, old_thing, over_subsets
from theorems.formulas.notation import (
    arrays,
    binomial,
    bit,
    define,
    delta,
    equal,
    for_all,
    integers,
    sum_over,
    two_to,
)
from theorems.kernel.propositions import ForAll, Proposition
from theorems.kernel.rules import add_up
from theorems.kernel.terms import Definition, Operand, Term, lift
from theorems.proving.calculation import Result

m, t, j, k, r, a, b, start, fixed = integers("m t j k r a b start fixed")
rank = define("rank", sum_over(bit(f, k), (k, 0, m - 1)), f, m)


@lemma(
    "the new thing adds 1 to the rank",
    given=[m >= 0, f >= 0, f < two_to(m)],
    then=[equal(rank(f, m + 1), rank(f, m)), equal(rank(f + two_to(m), m + 1), rank(f, m) + 1)],
)
def one_more(p: Proof) -> None:
    lacks = p.use("bit-top-clear", "the lower half lacks the new thing", k=f)
    has = p.use("bit-top-set", "the upper half has it", k=f)
    same = p.use("bit-below-top", "they agree on the others", over=[(j, 0, m - 1)], k=f)
    p.have(p.goal, "set the last term apart", lacks)
    p.have(p.goals[1], "likewise", has, same)


def _of_rank(having: Operand, size: Operand, wanted: Operand) -> Term:
    return over_subsets(having * delta(rank(f, size), wanted), size)


lower, upper = arrays("lower upper")
_old_subsets = (f, 0, two_to(m) - 1)
_from_halves = equal(
    _of_rank(g[f], m + 1, r), _of_rank(lower[f], m, r) + _of_rank(upper[f], m, r - 1)
)


@lemma(
    "a subset of rank r has r of the old things, or the new thing and r - 1 of them",
    given=[
        m >= 0,
        for_all(equal(g[f], lower[f]), _old_subsets),
        for_all(equal(g[f + two_to(m)], upper[f]), _old_subsets),
    ],
    then=[_from_halves],
)
def doubling_by_rank(p: Proof) -> None:
    term = define("", g[f] * delta(rank(f, m + 1), r), f)
    halves = in_halves(p, term(f), m)
    old = lower[f] * delta(rank(f, m), r) + upper[f] * delta(rank(f, m), r - 1)
    pair = equal(term(f) + term(f + two_to(m)), old)
    with p.for_each(for_all(pair, _old_subsets), "Take one such pair.") as q:
        ranks = [q.use(one_more, "by the lemma", part=part) for part in (0, 1)]
        shift = q.use(
            "delta-shift", "take 1 from both", a=rank(f, m) + 1, b=r, c=rank(f, m), d=r - 1
        )
        q.have(pair, "put those in", *ranks, shift)
    p.have(p.goal, "add up the pairs", halves, add_up(q.theorem))


(count,) = arrays("count", rank=2)


def _every_rank(proposition: Proposition) -> Proposition:
    return ForAll(proposition, r, None, None)


def _binomial_row(size: Operand) -> Proposition:
    return _every_rank(equal(count[size, r], binomial(size - fixed, r - fixed)))


_pascal = for_all(
    _every_rank(equal(count[t + 1, r], count[t, r] + count[t, r - 1])), (t, start, None)
)


@lemma(
    "a table that starts and grows like Pascal's triangle is Pascal's triangle",
    given=[m >= start, _binomial_row(start), _pascal],
    then=[equal(count[m, r], binomial(m - fixed, r - fixed))],
)
def triangle(p: Proof) -> None:
    with (
        p.induction(for_all(_binomial_row(t), (t, start, None)), "Row by row.") as proof,
        proof.step.for_each(proof.step.goal, "Take any r.") as q,
    ):
        pascal = q.use("binomial-pascal", "Pascal's rule", a=t - fixed, k=r - fixed - 1)
        above = q.at(proof.hypothesis, r), q.at(proof.hypothesis, r - 1), q.at(_pascal, t, r)
        q.have(q.goal, "add the two entries above", pascal, *above)
    p.have(p.goal, "take t = m", p.at(proof.theorem, m, r))


def _having(things: list[Term]) -> Definition:
    """1 if subset f has all these things, else 0."""
    return define("", reduce(mul, [bit(f, each) for each in things]) if things else 1, f)


def _by_triangle(p: Proof, things: list[Term], first_row: Term) -> None:
    """Once the first row is counted: each later thing may be in a subset or not."""
    having = _having(things)
    table = define("", _of_rank(having(f), t, r), t, r)
    rule = equal(table(t + 1, r), table(t, r) + table(t, r - 1))
    with p.for_each(for_all(_every_rank(rule), (t, first_row, None)), "Add a later thing.") as q:
        same = [old_thing(q, thing, t) for thing in things]
        q.use(doubling_by_rank, "by the lemma", *same, m=t, g=having, lower=having, upper=having)
    p.use(triangle, "by the triangle", *p.derived, count=table, start=first_row, fixed=len(things))


@lemma("the subsets of rank r", given=[m >= 0], then=[equal(_of_rank(1, m, r), binomial(m, r))])
def with_none(p: Proof) -> None:
    goal, first_row = equal(delta(0, r), binomial(0, r)), equal(_of_rank(1, 0, r), binomial(0, r))
    with (
        p.for_each(_every_rank(first_row), "Start with no things.") as each,
        each.cases(goal, r > 0, "The empty subset has rank 0.") as case,
    ):
        none = case.if_so.use("binomial-above-top", "it has no things", m=0, k=r)
        case.if_so.have(goal, "both are 0", none)
        with case.if_not.cases(goal, r < 0, "So r is negative or 0.") as rest:
            rest.if_so.have(goal, "both are 0")
            rest.if_not.have(goal, "both are 1", rest.if_not.have(equal(r, 0), "what is left"))
    _by_triangle(p, [], lift(0))


def _and_one_more(p: Proof, things: list[Term], fewer: Result) -> None:
    """Count the subsets with these things, from the lemma that counts them without the last."""
    (*older, last), size = things, len(things)
    having = _having(things)
    first_row = equal(_of_rank(having(f), last + 1, r), binomial(last + 1 - size, r - size))
    with p.for_each(_every_rank(first_row), "Start with the things up to the last one.") as q:
        bits = [*new_thing(q, last), *(old_thing(q, thing, last) for thing in older)]
        halves: dict[str, Any] = {"lower": define("", 0, f), "upper": _having(older)}
        upper_half = q.use(
            doubling_by_rank, "only the upper half counts", *bits, m=last, g=having, **halves
        )
        others = q.use(fewer, "count the other things", m=last, r=r - 1)
        q.have(first_row, "put them together", upper_half, others)
    _by_triangle(p, things, last + 1)


@lemma(
    "the subsets of rank r with one given thing",
    given=[a >= 0, a < m],
    then=[equal(_of_rank(bit(f, a), m, r), binomial(m - 1, r - 1))],
)
def with_one(p: Proof) -> None:
    _and_one_more(p, [a], with_none)


@lemma(
    "the subsets of rank r with two given things",
    given=[a >= 0, a < b, b < m],
    then=[equal(_of_rank(bit(f, a) * bit(f, b), m, r), binomial(m - 2, r - 2))],
)
def with_two(p: Proof) -> None:
    _and_one_more(p, [a, b], with_one)
