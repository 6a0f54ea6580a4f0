"""The bias and variance of two learners: least squares and nearest neighbour."""

from fractions import Fraction
from itertools import product

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.bias_variance.decomposition import expected, is_distribution
from theorems.claims.core import (
    Checks,
    Erratum,
    Page,
    Proof,
    Source,
    compare,
    instances_of,
    lemma,
    refuted,
)
from theorems.claims.core.draws import Array, Table, fractions, tables
from theorems.claims.core.margins import hoeffding
from theorems.formulas.bias_variance import b
from theorems.formulas.notation import (
    arrays,
    define,
    delta,
    equal,
    for_all,
    integers,
    reals,
    sum_over,
)
from theorems.kernel import rules
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Term

page = Page()

n, i, j, k = integers("n i j k")
(s2,) = reals("s2")
F, z = arrays("F z")
H, e = arrays("H e", rank=2)
inputs, columns = (i, 1, n), (j, 1, n)


def projected(vector: Term) -> Term:
    """Entry i of H times a vector, given by its entry j."""
    return sum_over(H[i, j] * vector, columns)


fit = define("fit", projected(F[j] + e[b, j]), b, i)
mean_fit = define("mean_fit", projected(F[j]), i)
other_fit = define("other_fit", projected(z[j]), i)
parameters = define("parameters", sum_over(H[j, j], columns))()
spread = sum_over(expected((fit(b, i) - mean_fit(i)) ** 2), inputs)
squared_bias = sum_over((mean_fit(i) - F[i]) ** 2, inputs)
least_bias = squared_bias <= sum_over((other_fit(i) - F[i]) ** 2, inputs)

gram, covariance = sum_over(H[i, j] * H[i, k], inputs), expected(e[b, j] * e[b, k])
is_projection = for_all(equal(gram, H[j, k]), (k, 1, n), columns)

dilemma = page.claim(
    "bias-variance.dilemma",
    "Each parameter of least squares costs the same variance, and never adds bias",
    Source(slides=(19, 21), sections=("1", "1.1")),
    """At n fixed inputs the true values are F[i], and training set b adds noise e[b, i] that is
    uncorrelated, with mean 0 and variance s2. Least squares multiplies the data by an orthogonal
    projection H. Summed over the inputs, its variance is s2 times the trace of H, and its squared
    bias is at most that of any other vector H z. The kernel proves this of every such H. It is
    tested that least squares has one, that the trace counts its free parameters, and that the mean
    fit with a column less is such an H z. This is a fact about nested linear fits, not a law of all
    learners.""",
    given=[
        is_distribution,
        for_all(equal(expected(e[b, j]), 0), columns),
        for_all(equal(covariance, s2 * delta(j, k)), (k, 1, n), columns),
        is_projection,
    ],
    then=[
        for_all(equal(expected(fit(b, i)), mean_fit(i)), inputs),
        equal(spread, s2 * parameters),
        least_bias,
    ],
    unproved="""That least squares is such a projection, that its trace counts the parameters and
    that nested fits give nested ranges are only tested.""",
)

A, C, W = arrays("A C W", rank=2)
pairs = (k, 1, n), columns


@lemma(
    "equal matrices have equal weighted sums",
    given=[for_all(equal(A[j, k], C[j, k]), *pairs)],
    then=[equal(sum_over(W[j, k] * A[j, k], *pairs), sum_over(W[j, k] * C[j, k], *pairs))],
)
def weighted(proof: Proof) -> None:
    proof.have(weighted.conclusions[0], "term by term")


@dilemma.proof(
    instance={
        "n": 3,
        "B": 6,
        "p": [Fraction(1, 6)] * 6,
        "e": np.vstack([np.eye(3, dtype=int), -np.eye(3, dtype=int)]),
        "s2": Fraction(1, 3),
        "H": fractions([[5, 2, -1], [2, 2, 2], [-1, 2, 5]]) / 6,  # a line through x = 0, 1, 2
        "F": [0, 1, 4],
        "z": [1, 1, 1],
    },
    neighbour=equal(spread, s2 * n),
)
def _(proof: Proof) -> None:
    def summed(weight: Term, left: Term, right: Term, reason: str) -> Theorem:
        W, A, C = (define("", entry, j, k) for entry in (weight, left, right))
        return proof.use(weighted, reason, W=W, A=A, C=C)

    proof.have(dilemma.statement.conclusions[0], "the noise has mean 0")
    noise = summed(gram, covariance, s2 * delta(j, k), "the noise is uncorrelated")
    diagonal = sum_over(H[i, j] ** 2, inputs, columns)
    sifted = proof.have(equal(sum_over(gram * delta(j, k), *pairs), diagonal), "only k = j is left")
    trace = proof.have(equal(diagonal, parameters), "H is a projection")
    proof.apply(
        rules.combine(equal(spread, s2 * parameters), [(1, noise), (s2, sifted), (s2, trace)]),
        "expand the square, and put these in",
    )
    orthogonal = summed(F[j] * (z[k] - F[k]), gram, H[j, k], "the residual is orthogonal to H z")
    apart = sum_over((other_fit(i) - mean_fit(i)) ** 2, inputs)
    square = proof.have(apart >= 0, "a sum of squares")
    proof.apply(
        rules.combine(least_bias, [(2, orthogonal), (1, square)]),
        "Pythagoras",
    )


@dilemma.tested(truth=tables(2, 3, bound=3), degree=st.integers(1, 2), size=st.integers(1, 3))
def _(truth: Table, degree: int, size: int) -> Checks:
    """LeastSquares does so for a line against a constant and a parabola against a line, when the
    noise moves one random value up or down."""
    x, count = truth.X[:, 0], len(truth.y)

    def fitted(y: Array, highest: int) -> Array:
        X = np.column_stack([x**power for power in range(1, highest + 1)] or [0 * x])
        return est.LeastSquares().fit(X, y).predict(X)

    noise = size * np.vstack([np.eye(count, dtype=int), -np.eye(count, dtype=int)])
    fits = np.array([fitted(truth.y + each, degree) for each in noise])
    hat, simpler = (fits[:count] - fits[count:]).T / (2 * size), fitted(truth.y, degree - 1)
    values = {"n": count, "F": truth.y, "H": hat, "z": simpler, "s2": Fraction(size**2, count)}
    values |= {"B": len(noise), "p": [Fraction(1, len(noise))] * len(noise), "e": noise}
    yield from dilemma.statement.at("the variance", values, part=1, left=fits.var(axis=0).sum())
    yield compare("the trace", hat.trace(), "=", min(degree + 1, len(set(x))))
    yield compare("the simpler fit, projected", hat @ simpler, "=", simpler)
    biases = ((fits.mean(axis=0) - truth.y) ** 2).sum()
    yield from instances_of("the squared bias", least_bias, values, left=biases)


nearest_neighbor = page.claim(
    "bias-variance.nearest-neighbor",
    "Nearest neighbour has some bias, which fades with more data, and a variance that does not",
    Source(sections=("1.1",)),
    """Let x be uniform between 0 and 1, and its label be 1 with chance x. From N examples, nearest
    neighbour has bias 1/(N + 1) at x = 0. At x = 1/2 it has no bias, and variance 1/4 whatever N
    is. This is simulated for N = 3 and N = 100. The notes' comparison with a quadratic discriminant
    is about their own data set, which we do not have.""",
    erratum=Erratum(
        printed="One nearest neighbour has no bias and high variance.",
        correction="It can be biased however many examples it has, though the bias is often "
        "small beside its variance.",
        remark="The words describe a figure with 400 examples, and 'no bias' is fair "
        "shorthand for too little to see.",
    ),
)


@nearest_neighbor.counterexample
def _() -> Checks:
    """x is 0 or 1 with equal chances, and y = x. With chance 2^-N all N examples are at 1."""
    biases = []
    for size in range(1, 5):
        samples = [fractions(each) for each in product((0, 1), repeat=size)]
        fits = [est.NearestNeighbor().fit(x[:, None], x) for x in samples]
        biases.append(sum(fit.predict([[0]])[0] for fit in fits) / len(fits))
    yield refuted(compare("no bias at x = 0, for N = 3", biases[2], "=", 0))
    yield compare("the bias for N = 1 to 4", biases, "=", [Fraction(1, 2**k) for k in range(1, 5)])


@nearest_neighbor.simulated(false_alarm=1e-6)
def _(rng: np.random.Generator) -> Checks:
    """NearestNeighbor on 1,000 training sets of each size, within Hoeffding's margin."""
    trials = 1000
    margin = hoeffding(trials, 1, 1e-6 / 4)  # for each of four means
    for size in (3, 100):
        x = rng.random((trials, size, 1))
        y = (rng.random((trials, size)) < x[:, :, 0]).astype(int)
        fits = (est.NearestNeighbor().fit(*data) for data in zip(x, y, strict=True))
        edge, middle = np.array([fit.predict([[0], [0.5]]) for fit in fits]).T
        yield compare(f"N = {size}, bias at 0", edge.mean(), "=", 1 / (size + 1), tolerance=margin)
        # For labels of 0 and 1 the variance is 1/4 - (mean - 1/2)^2: it bounds the bias too.
        yield compare(f"N = {size}, variance at 1/2", middle.var(), "=", 0.25, tolerance=margin**2)
