"""How samples are numbered: a number gives back its draws, and the draws their number."""

from theorems.formulas.notation import (
    arrays,
    define,
    delta,
    equal,
    for_all,
    integers,
    power,
    step,
    sum_over,
    unequal,
)
from theorems.formulas.probability import M, population, t, w, z
from theorems.kernel import rules
from theorems.kernel.propositions import Proposition
from theorems.kernel.terms import Operand, Term
from theorems.proving.calculation import Proof, equals, putting
from theorems.proving.lemmas.letters import f, i, j, k, m, total
from theorems.proving.lemmas.library import lemma
from theorems.proving.lemmas.tactics import inspection, using

(n,) = integers("n")
(member,) = arrays("member", integer=True)
draw, sample_of, followed_by = population.draw, population.sample_of, population.followed_by
is_member, is_sample = [z >= 1, z <= M], [n >= 0, w >= 1, w <= power(M, n)]
members = [for_all(member[t] >= 1, (t, 1, n)), for_all(member[t] <= M, (t, 1, n))]


def _blocks(count: Operand) -> Term:
    return sum_over(f[w + (z - 1) * m], (w, 1, m), (z, 1, count))


@lemma("sum-in-blocks", given=[n >= 0, m >= 0], then=[equal(total(f[i], 1, n * m), _blocks(n))])
def _(p: Proof) -> None:
    with p.induction_on(n, (k, 0, None), "On the number of blocks.") as proof:
        q = proof.step
        q.split(q.left, k * m, "the last block", q.have(k * m >= 0, "no factor is negative"))
        q.split_last(q.right)


lemma(
    "last-draw", given=[*is_sample, *is_member], then=[equal(draw(followed_by(w, z, n), n + 1), z)]
).by(using("digit-top", k=w - 1, d=z - 1, m=n, base=M))
lemma(
    "earlier-draw",
    given=[M >= 1, j >= 1, j <= n],
    then=[equal(draw(followed_by(w, z, n), j), draw(w, j))],
).by(using("digit-lower", k=w - 1, d=z - 1, m=n, j=j - 1, base=M))


@lemma("sample-of-draws", given=[M >= 1, *is_sample], then=[equal(sample_of(draw(w, t), n), w)])
def _(p: Proof) -> None:
    (v,) = integers("v")

    def own(count: Operand, last: Operand) -> Proposition:
        return for_all(equal(sample_of(draw(v, t), count), v), (v, 1, last))

    block = power(M, k)
    with p.induction(for_all(own(k, block), (k, 0, None)), "On the number of draws.") as sizes:
        with sizes.base.for_each(own(0, power(M, 0)), "There is one empty sample.") as each:
            each.use("whole", "it is 1", a=M**0, k=1)
        shorter = v - j * block
        with (
            sizes.step.induction(for_all(own(k + 1, j * block), (j, 0, M)), "On the last.") as last,
            last.step.for_each(own(k + 1, (j + 1) * block), "Take a sample.") as each,
            each.cases(each.goal, v <= j * block, "Its last draw may be j + 1.") as case,
        ):
            case.if_so.derived.append(case.if_so.at(own(k + 1, j * block), v))
            q = case.if_not
            q.chain(
                q.left,
                putting("the last draw apart", q.split_last(q.left)),
                putting("it is j + 1", q.rule("last-draw", w=shorter, z=j + 1, n=k)),
                putting("the others", q.rule("earlier-draw", w=shorter, z=j + 1, n=k, j=t)),
                equals(v, "by the induction hypothesis", q.at(own(k, block), shorter)),
            )
        with sizes.step.for_each(sizes.step.goal, "So for every sample.") as q:
            every = rules.specialise(sizes.step.at(last.theorem, M), v)
            q.apply(every, "it is in range", q.use("whole-power-successor", "", m=M))
    p.derived.append(p.at(sizes.theorem, n, w))


_numbered = sample_of(member[t], n)

lemma("sample-at-least-one", given=[M >= 1, *members], then=[_numbered >= 1]).by(inspection)


@lemma("sample-in-range", given=[M >= 1, n >= 0, *members], then=[_numbered <= power(M, n)])
def _(p: Proof) -> None:
    with p.induction_on(n, (k, 0, n), "On the number of draws.") as proof:
        q = proof.step
        q.derived.append(q.times(q.at(members[1], k + 1), power(M, k)))
        q.use("whole-power-successor", "M times as many", m=M)
        q.split_last(q.left)


@lemma(
    "draw-of-sample",
    given=[M >= 1, j >= 1, j <= n, *members],
    then=[equal(draw(_numbered, j), member[j])],
)
def _(p: Proof) -> None:
    def number(count: Term) -> Term:
        return sample_of(member[t], count)

    with p.induction_on(n, (k, j, n), "On n.") as proof:
        q = proof.base
        bounds = [q.use(name, "", n=j - 1) for name in ("sample-at-least-one", "sample-in-range")]
        q.chain(
            draw(number(j), j),
            putting("the last draw apart", q.split_last(number(j))),
            putting(
                "it is draw j", q.rule("last-draw", *bounds, w=number(j - 1), z=member[j], n=j - 1)
            ),
        )
        q = proof.step
        q.chain(
            draw(number(k + 1), j),
            putting("the last draw apart", q.split_last(number(k + 1))),
            putting("it comes later", q.rule("earlier-draw", w=number(k), z=member[k + 1], n=k)),
        )


_redrawn = population.redrawn(w, i, z)
_new = define("", draw(w, t) + delta(t, i) * (z - draw(w, t)), t)
_redrawing = [M >= 1, *is_sample, *is_member, i >= 1, i <= n]


@lemma("sample-of-redrawn", given=_redrawing, then=[equal(_redrawn, sample_of(_new(t), n))])
def _(p: Proof) -> None:
    p.apply(rules.sift(total((z - draw(w, t)) * power(M, t - 1), 1, n, t), i), "one term differs")
    p.use("sample-of-draws", "the rest is w")


lemma("redrawn-at-least-one", given=_redrawing, then=[_redrawn >= 1]).by(
    using("sample-at-least-one", member=_new), using("sample-of-redrawn")
)
lemma("redrawn-in-range", given=_redrawing, then=[_redrawn <= power(M, n)]).by(
    using("sample-in-range", member=_new), using("sample-of-redrawn")
)


@lemma(
    "draw-of-redrawn", given=[*_redrawing, j >= 1, j <= n], then=[equal(draw(_redrawn, j), _new(j))]
)
def _(p: Proof) -> None:
    p.chain(
        draw(_redrawn, j),
        putting("number it by its draws", p.rule("sample-of-redrawn")),
        putting("and read draw j", p.rule("draw-of-sample", member=_new)),
    )


lemma("new-draw", given=_redrawing, then=[equal(draw(_redrawn, i), z)]).by(
    using("draw-of-redrawn", j=i)
)
lemma(
    "other-draw",
    given=[*_redrawing, j >= 1, j <= n, unequal(j, i)],
    then=[equal(draw(_redrawn, j), draw(w, j))],
).by(using("draw-of-redrawn"))

without = population.without
_leaving = [M >= 1, i >= 1, i <= n]
_kept = define("", draw(w, t + step(t - i)), t)

lemma("without-at-least-one", given=_leaving, then=[without(w, i, n) >= 1]).by(
    using("sample-at-least-one", member=_kept, n=n - 1)
)
lemma("without-in-range", given=_leaving, then=[without(w, i, n) <= power(M, n - 1)]).by(
    using("sample-in-range", member=_kept, n=n - 1)
)
lemma(
    "draw-without", given=[M >= 1, j >= 1, j < n], then=[equal(draw(without(w, i, n), j), _kept(j))]
).by(using("draw-of-sample", member=_kept, n=n - 1))


@lemma("without-redrawn", given=_redrawing, then=[equal(without(_redrawn, i, n), without(w, i, n))])
def _(p: Proof) -> None:
    other = p.rule("other-draw", j=t + step(t - i))
    p.chain(without(_redrawn, i, n), putting("the other draws are as they were", other))


@lemma(
    "without-two",
    given=[M >= 1, i < j],
    then=[equal(without(without(w, i, n), j - 1, n - 1), without(without(w, j, n), i, n - 1))],
)
def _(p: Proof) -> None:
    one, other = t + step(t - (j - 1)), t + step(t - i)
    same = p.have(equal(one + step(one - i), other + step(other - j)), "by cases")
    p.chain(
        without(without(w, i, n), j - 1, n - 1),
        putting("read the draws", p.rule("draw-without", j=one)),
        putting("either order skips the same places", same),
    )
    p.chain(p.right, putting("read the draws", p.rule("draw-without", i=j, j=other)))
