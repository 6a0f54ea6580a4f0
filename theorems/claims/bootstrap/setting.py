"""Resamples of the data x[1..n], as independent draws."""

from theorems.claims.core import Proof, putting
from theorems.formulas.probability import uniformly
from theorems.formulas.sample import n
from theorems.kernel.rules import Theorem

rows = uniformly(n)
draw, resamples = rows.draw, rows.draws(n)
expected = resamples.expected


def total_chance(p: Proof) -> Theorem:
    total = p.rule("total-chance", **rows.letters)
    return p.chain(resamples.certain.left, putting("the resamples' chances add up to 1", total))
