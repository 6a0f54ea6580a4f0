"""Independent draws are exchangeable: each stands to the others as any other does."""

from theorems.claims.core import Proof, equals, lemma, putting
from theorems.formulas.notation import (
    arrays,
    define,
    equal,
    for_all,
    integers,
    mean_over,
    step,
    sum_over,
)
from theorems.formulas.probability import M, population, t, w, z
from theorems.kernel.terms import Term

i, m, n = integers("i m n")
(f,) = arrays("f")
draw, without = population.draw, population.without


@lemma(
    "a sum over the first draws is one of them plus the others",
    given=[M >= 1, i >= 1, i <= m, m <= n],
    then=[
        equal(
            sum_over(f[draw(w, t)], (t, 1, m)),
            f[draw(w, i)] + sum_over(f[draw(without(w, i, n), t)], (t, 1, m - 1)),
        )
    ],
)
def one_and_the_others(p: Proof) -> None:
    each, skipping = f[draw(w, t)], sum_over(f[draw(w, t + step(t - i))], (t, 1, m - 1))
    before, after = sum_over(each, (t, 1, i - 1)), sum_over(each, (t, i + 1, m))
    three = p.split(p.left, i, "split after i"), p.split_last(sum_over(each, (t, 1, i)))
    p.chain(
        p.right,
        putting("read the draws", p.rule("draw-without", j=t)),
        putting("those before i, and after", p.split(skipping, i - 1, "split")),
        equals(f[draw(w, i)] + before + after, "the later ones have moved up"),
        equals(p.left, "join the three", *three),
    )


(u,), (F,), (x,) = arrays("u", integer=True), arrays("F", rank=2), arrays("x")
expected = population.draws(n).expected


def _total(count: Term) -> Term:
    return sum_over(u[draw(w, t)], (t, 1, count))


_tilt = F[_total(m), _total(n)]


@lemma(
    "random weights favour none of m numbers, whatever is known of their totals",
    given=[*population.setting, m >= 1, m <= n],
    then=[
        equal(
            expected(_tilt * sum_over(u[draw(w, i)] * x[i], (i, 1, m))),
            expected(_tilt * _total(m)) * mean_over(x[i], i, m),
        )
    ],
)
def favours_none(p: Proof) -> None:
    places, weight = (i, 1, m), define("", u[z], z)
    joined = define("", F[u[z] + _total(m - 1), u[z] + _total(n - 1)] * u[z], w, z)
    common = population.draws(n - 1).expected(population.one().expected(joined(w, z)))
    own, samples = expected(_tilt * u[draw(w, i)]), [population.draws(n).outcomes]
    with p.for_each(for_all(equal(own, common), places), "Take one weight.") as q:
        some, every = (
            q.use(one_and_the_others, "by the lemma", over=samples, f=weight, m=count)
            for count in (m, n)
        )
        q.chain(
            own,
            putting("set it apart in both totals", some, every),
            putting("it is independent of the others", q.rule("leave-one-out", g=joined)),
        )
    p.chain(
        p.left,
        equals(sum_over(own * x[i], places), "swap the sums"),
        putting("each weight counts the same", q.theorem),
    )
    p.chain(
        p.right,
        equals(sum_over(own, places) * mean_over(x[i], i, m), "swap the sums"),
        putting("likewise", q.theorem, giving=common * sum_over(x[i], places)),
    )
