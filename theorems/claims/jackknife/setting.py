"""The jackknife of an arbitrary statistic, on independent draws from a population."""

from functools import cache
from typing import Any

from theorems.claims.populations import Population, Statistic
from theorems.formulas import jackknife
from theorems.formulas.notation import arrays, define
from theorems.formulas.probability import m, population, w
from theorems.formulas.sample import i, n
from theorems.kernel.terms import Definition, Term

(T,) = arrays("T", rank=2)
expected = population.draws(n).expected
expectation = define("mean_T", population.draws(m).expected(T[m, w]), m)
replicate = define("replicate", T[n - 1, population.without(w, i, n)], w, i)


def of_sample(name: str, formula: Term) -> Definition:
    """A formula of the jackknife, for the statistic T on sample w."""
    replicates = define("", replicate(w, i), i)
    return define(
        name, formula.replace({jackknife.observed: T[n, w], jackknife.replicate: replicates}), w
    )


def statistic_values(statistic: Statistic, source: Population, size: int) -> dict[str, Any]:
    table = cache(lambda count, number: statistic(source.sample(number, count)))
    return {**source.letters, "n": size, "T": table}
