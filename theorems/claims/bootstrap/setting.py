"""Resamples of the data x[1..n], and runs of B resamples, as independent draws."""

from theorems.claims.core import Proof, putting
from theorems.claims.core.draws import Array
from theorems.claims.populations import uniform
from theorems.formulas.bootstrap import B
from theorems.formulas.notation import define, integers, mean_over
from theorems.formulas.probability import Distribution, uniformly, w, z
from theorems.formulas.sample import i, n, x
from theorems.kernel.rules import Theorem

(u,) = integers("u")

rows = uniformly(n)
draw, resamples = rows.draw, rows.draws(n)
expected = resamples.expected
resampled_mean = define("m_star", mean_over(x[draw(w, i)], i, n), w)

# Run u draws B times from all the resamples.
whole_resamples = Distribution(resamples.size, define("", rows.chance(z, n), z), "_run")
runs = whole_resamples.draws(B, u)


def total_chance(p: Proof) -> Theorem:
    total = p.rule("total-chance", **rows.letters)
    return p.chain(resamples.certain.left, putting("the resamples' chances add up to 1", total))


def every_resample(size: int) -> Array:
    """The positions, from 0, in each of the size^size resamples."""
    return uniform(range(size)).draws(size).samples.astype(int)
