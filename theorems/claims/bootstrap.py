"""The bootstrap: bias and variance from resamples, each n draws with replacement from n rows."""

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Checks, Page, Source, compare
from theorems.claims.core.draws import Array, seeds
from theorems.claims.core.margins import hoeffding
from theorems.formulas.bootstrap import inclusion, n
from theorems.formulas.notation import exp
from theorems.proving.evaluate import evaluate

page = Page()

limit = 1 - exp(-1)

inclusion_limit = page.claim(
    "bootstrap.inclusion-limit",
    "The chance that a row is in a resample falls to 1 - 1/e, about 0.632",
    Source(sections=("1.5.1",)),
    """A given one of n rows is in a resample with chance 1 - (1 - 1/n)^n. As n grows, that tends to
    1 - 1/e from above, and it is never more than 1/(2n) away.""",
    given=[n >= 1],
    then=[inclusion > limit, inclusion <= limit + 1 / (2 * n)],
)


@inclusion_limit.calculus
def _() -> Checks:
    """The limit as n grows."""
    from sympy import oo

    from theorems.claims.core import calculus

    yield from calculus.limit("the limit", inclusion, n, oo, limit, near=10**9, within=1e-9)


@inclusion_limit.tested(size=st.integers(2, 60), seed=seeds())
def _(size: int, seed: int) -> Checks:
    """bootstrap's resamples include each row that often, within a margin that chance exceeds once
    in 1e12 times, and the formula lies that close to its limit."""
    rounds, values = 200, {"n": size}

    def included(rows: Array) -> Array:
        return np.bincount(rows.astype(int), minlength=size) > 0

    shares = est.bootstrap(np.arange(size), included, n_resamples=rounds, rng=seed).replicate_mean
    chance = float(evaluate(inclusion, values))
    # McDiarmid: each of the size * rounds draws moves the share by 1/(size * rounds) at most.
    overall = hoeffding(size * rounds, 1, 5e-13)
    yield compare("the share of rows included", np.mean(shares), "=", chance, tolerance=overall)
    each = hoeffding(rounds, 1, 5e-13 / size)
    yield compare("how often each row is included", shares, "=", chance, tolerance=each)
    yield from inclusion_limit.statement.at("above the limit", values)
    yield from inclusion_limit.statement.at("near the limit", values, part=1)
