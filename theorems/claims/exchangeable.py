"""Independent draws are exchangeable: each stands to the others as any other does."""

from theorems.claims.core import Proof, equals, lemma, putting
from theorems.formulas.notation import arrays, equal, integers, step, sum_over
from theorems.formulas.probability import M, population, t, w
from theorems.kernel import rules
from theorems.kernel.terms import Sum, lift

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
    (goal,), each = one_and_the_others.conclusions, f[draw(w, t)]
    before, after = sum_over(each, (t, 1, i - 1)), sum_over(each, (t, i + 1, m))
    skipping = Sum(f[draw(w, t + step(t - i))], t, lift(1), m - 1)
    p.chain(
        goal.right,
        putting("read the draws", p.rule("draw-without", j=t)),
        putting("those before i, and after", p.apply(rules.split_sum(skipping, i - 1), "split")),
        equals(f[draw(w, i)] + before + after, "the later ones have moved up"),
        equals(
            goal.left,
            "join the three",
            p.apply(rules.split_sum(Sum(each, t, lift(1), m), i), "split after i"),
            p.split_last(sum_over(each, (t, 1, i))),
        ),
    )
