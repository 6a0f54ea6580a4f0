"""The letters in which lemmas are stated. A citation gives their values by these names."""

from theorems.formulas.notation import arrays, for_all, integers, product_over, reals
from theorems.kernel.propositions import Proposition
from theorems.kernel.terms import Operand, Relation, Sum, Symbol, Term, lift

a, b, c, d = reals("a b c d")
i, j, k, m, t = integers("i j k m t")
f, h, u = arrays("f h u")
(g,) = arrays("g", rank=2)


def total(body: Operand, lower: Operand = 1, upper: Operand = m, index: Symbol = i) -> Sum:
    return Sum(lift(body), index, lift(lower), lift(upper))


def product(body: Operand, upper: Operand = m) -> Term:
    return product_over(body, i, 1, upper)


def throughout(body: Relation) -> Proposition:
    return for_all(body, (i, 1, m))
