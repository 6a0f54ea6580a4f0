"""What two resamples of the same random data have in common."""

import numpy as np

import estimators as est
from theorems.claims.bootstrap.estimates import ideal_mean
from theorems.claims.bootstrap.setting import draw, expected, resamples, rows, total_chance
from theorems.claims.core import Page, Proof, Source, equals, putting
from theorems.claims.core.checks import Checks
from theorems.claims.populations import COIN, SKEWED, every_resample, uniform
from theorems.formulas.notation import define, equal, integers, mean_over
from theorems.formulas.probability import Distribution, mu, population, sigma2, w, z
from theorems.formulas.sample import i, n, x

page = Page()

u, v = integers("u v")
source = Distribution(population.size, population.share, "_data")
over_data = source.draws(n, u).expected
observation = define("X", x[source.draw(u, i)], u, i)
resampled_mean = define("m_star", mean_over(observation(u, draw(w, i)), i, n), u, w)
centred = resampled_mean(u, w) - mu
covariance = over_data(expected(rows.draws(n, v).expected(centred * (resampled_mean(u, v) - mu))))

dependence = page.claim(
    "bootstrap.dependence",
    "Two resamples drawn independently are still correlated through the data",
    Source(slides=(36,)),
    """Two resamples are alike because they come from the same data, so they are not two new data
    sets. Here the data is random too: data set u is n independent draws from a population whose
    member z has the value x[z] and the chance P[z]. Draw two resamples w and v, independently of
    each other and of the data. Their means have the population's mean mu for their expectation, and
    covariance sigma2/n, the whole variance of the sample mean.""",
    given=[n >= 1, *source.setting],
    then=[equal(over_data(expected(resampled_mean(u, w))), mu), equal(covariance, sigma2 / n)],
    uses=[ideal_mean],
)


@dependence.proof(instance={**uniform([1, 2, 6]).letters, "n": 2}, neighbour=equal(covariance, 0))
def _(p: Proof) -> None:
    sample_mean, member = mean_over(observation(u, i), i, n), define("", x[z], z)
    resampled = p.rule(ideal_mean.result, x=define("", observation(u, i), i))
    given_data = p.chain(
        expected(resampled_mean(u, w)),
        putting(
            "given the data, resampled means average to its mean", resampled, giving=sample_mean
        ),
    )
    p.chain(
        over_data(expected(resampled_mean(u, w))),
        putting("put that in", given_data),
        putting("a mean of n independent draws", p.rule("mean-of-draws", f=member, a=mu)),
    )
    certain = total_chance(p)
    p.chain(
        covariance,
        equals(
            over_data((expected(resampled_mean(u, w)) - mu * resamples.certain.left) ** 2),
            "given the data, the two resamples are independent",
        ),
        putting("as above", given_data, certain, giving=over_data((sample_mean - mu) ** 2)),
        putting("the variance of a mean", p.rule("variance-of-mean", f=member, a=mu, b=sigma2)),
    )


@dependence.exact
def _() -> Checks:
    """bootstrap's means have that covariance, over all data and all pairs of resamples: two tosses
    of a fair coin, and three draws from a skewed population."""
    for members, size in ((COIN, 2), (SKEWED, 3)):
        space, indices = members.draws(size), every_resample(size)
        products = []
        for data in space.samples:
            deviations = est.bootstrap(data, est.mean, indices=indices).replicates - members.mean
            products.append(np.outer(deviations, deviations).mean())
        values, found = {**members.letters, "n": size}, space.expectation(products)
        yield from dependence.statement.both_sides("the covariance", values, found, part=1)
