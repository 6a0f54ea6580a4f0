"""Bias and variance: the two parts of squared error.

A training set is random, so the prediction made from it is too. Chance is a finite list of
outcomes b = 1..B with weights p[b] that add up to 1, and an expectation is a weighted sum.
"""

from fractions import Fraction

from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Checks, Page, Proof, Source, compare, equals
from theorems.claims.core.draws import Table, seeds, tables
from theorems.formulas.notation import arrays, define, equal, integers, reals, sum_over
from theorems.kernel.terms import Operand, Term
from theorems.proving.evaluate import evaluate

page = Page()

B, b = integers("B b")
(F,) = reals("F")
p, g = arrays("p g")


def expected(term: Operand) -> Term:
    return sum_over(p[b] * term, (b, 1, B))


g_bar = define("g_bar", expected(g[b]))()
bias = define("bias", g_bar - F)()
variance = define("variance", expected((g[b] - g_bar) ** 2))()

identity = page.claim(
    "bias-variance.identity",
    "Mean squared error is squared bias plus variance",
    Source(equations=(8,), sections=("1.1",)),
    """At one input, training set b has chance p[b] and leads to the prediction g[b]. The expected
    squared distance from the true value F is the squared bias plus the variance.""",
    given=[equal(sum_over(p[b], (b, 1, B)), 1)],
    then=[equal(expected((g[b] - F) ** 2), bias**2 + variance)],
)


@identity.proof(
    instance={
        "B": 3,
        "p": [Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)],
        "g": [1, 2, 5],
        "F": 4,
    },
    neighbour=equal(expected((g[b] - F) ** 2), bias + variance),
)
def _(proof: Proof) -> None:
    centred = proof.have(equal(expected(g[b] - g_bar), 0), "deviations from the mean average to 0")
    proof.chain(
        expected((g[b] - F) ** 2),
        equals(expected((g[b] - g_bar + bias) ** 2), "add and subtract the mean prediction"),
        equals(
            variance + 2 * bias * expected(g[b] - g_bar) + bias**2 * sum_over(p[b], (b, 1, B)),
            "expand the square",
        ),
        equals(bias**2 + variance, "the cross term vanishes, and the chances add up to 1", centred),
    )


@identity.tested(train=tables(2, 5), test=tables(1, 3), rounds=st.integers(2, 5), seed=seeds())
def _(train: Table, test: Table, rounds: int, seed: int) -> Checks:
    """bias_variance of least squares gives those three terms, averaged over its test rows."""
    result = est.bias_variance(
        est.LeastSquares(), *train, *test, n_resamples=rounds, rng=seed, keep_predictions=True
    )
    assert result.predictions is not None
    chances = [Fraction(1, rounds)] * rounds
    points = [
        {"B": rounds, "p": chances, "g": column, "F": truth}
        for column, truth in zip(result.predictions.T, test.y, strict=True)
    ]
    for values in points:
        yield from identity.statement.at("the identity at a test row", values)
    for name, term in (
        ("bias_squared", bias**2),
        ("variance", variance),
        ("loss", bias**2 + variance),
    ):
        mean = sum(evaluate(term, values) for values in points) / len(points)
        yield compare(name, getattr(result, name), "=", mean)
