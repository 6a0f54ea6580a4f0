"""The bias and variance of two learners: least squares and nearest neighbour."""

from fractions import Fraction
from itertools import product

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims import least_squares
from theorems.claims.bias_variance.decomposition import expected, is_distribution
from theorems.claims.core import Erratum, Page, Proof, Source, at_least, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare, hoeffding, printed
from theorems.claims.core.draws import Array, Table, fractions, tables
from theorems.claims.least_squares import absorbs, c, d, design, hat, i, inverts, j, k, n, rows
from theorems.expressions.evaluate import evaluate
from theorems.formulas.bias_variance import b
from theorems.formulas.notation import arrays, define, delta, equal, for_all, reals, sum_over
from theorems.kernel.terms import Term

page = Page()

(s2,) = reals("s2")
(F,), (e,), (H,) = arrays("F"), arrays("e", rank=2), arrays("H", rank=3)
others = (j, 1, n)

fit = define("fit", sum_over(hat(d, i, j) * (F[j] + e[b, j]), others), d, b, i)
mean_fit = define("mean_fit", expected(fit(d, b, i)), d, i)
spread = define("variance", sum_over(expected((fit(d, b, i) - mean_fit(d, i)) ** 2), rows), d)
squared_bias = define("squared_bias", sum_over((mean_fit(d, i) - F[i]) ** 2, rows), d)

covariance = expected(e[b, j] * e[b, k])
centred = [is_distribution, for_all(equal(expected(e[b, j]), 0), others)]
uncorrelated = for_all(equal(covariance, s2 * delta(j, k)), (k, 1, n), others)

dilemma = page.claim(
    "bias-variance.dilemma",
    "Each parameter of least squares costs the same variance, and never adds bias",
    Source(slides=(19, 21), sections=("1", "1.1")),
    """A linear model with more parameters follows the truth at least as well, and follows the noise
    more. At n fixed inputs the true values are F[i], and training set b adds noise e[b, i] that is
    uncorrelated, with mean 0 and variance s2. Least squares on the first d columns of X multiplies
    the data by the matrix hat(d), where V[d] is the inverse of those columns' Gram matrix. Summed
    over the inputs, its variance is s2 d, and its squared bias is at most that with c <= d columns.
    This is a fact about nested linear fits, not a law of all learners.""",
    given=[c >= 0, c <= d, inverts(c), inverts(d), *centred, uncorrelated],
    then=[equal(spread(d), s2 * d), squared_bias(d) <= squared_bias(c)],
)

# The lemmas are about any matrices H[d], which keeps their sums short.


def matrix(*indices: Term) -> Term:
    return H[indices]


def applied(count: Term, vector: Term) -> Term:
    """Entry i of H[count] times a vector, given by its entry j."""
    return sum_over(H[count, i, j] * vector, others)


@lemma(
    "on average, a linear fit is its fit to the truth",
    given=centred,
    then=[equal(expected(applied(d, F[j] + e[b, j])), applied(d, F[j]))],
)
def noiseless(proof: Proof) -> None:
    proof.chain(
        proof.left,
        equals(applied(d, is_distribution.left * F[j] + expected(e[b, j])), "swap the sums"),
        putting("the noise has mean 0", *map(proof.at, centred)),
    )


@lemma(
    "a projection passes on as much noise as its trace",
    given=[uncorrelated, absorbs(matrix, d, d)],
    then=[
        equal(sum_over(expected(applied(d, e[b, j]) ** 2), rows), s2 * sum_over(H[d, i, i], rows))
    ],
)
def noise_passed(proof: Proof) -> None:
    overlap = sum_over(H[d, i, j] * H[d, i, k], rows)
    proof.chain(
        proof.left,
        equals(sum_over(overlap * covariance, (k, 1, n), others), "expand the square"),
        putting("by both hypotheses", *map(proof.at, noise_passed.hypotheses)),
        equals(proof.right, "only k = j is left"),
    )


def _missed(count: Term) -> Term:
    return sum_over((applied(count, F[j]) - F[i]) ** 2, rows)


@lemma(
    "a projection comes at least as near as one that it repeats",
    given=[absorbs(matrix, d, d), absorbs(matrix, d, c)],
    then=[_missed(d) <= _missed(c)],
)
def nearer(proof: Proof) -> None:
    def slant(count: Term) -> Term:
        """The residual of the larger fit, times this fit."""
        overlap = sum_over(H[d, i, j] * H[count, i, k], rows)
        return sum_over(F[j] * F[k] * (overlap - H[count, j, k]), (k, 1, n), others)

    apart = sum_over((applied(c, F[j]) - applied(d, F[j])) ** 2, rows)
    proof.chain(
        _missed(c),
        equals(_missed(d) + apart + 2 * (slant(c) - slant(d)), "expand the squares"),
        putting(
            "the residual is orthogonal to both fits",
            *map(proof.at, nearer.hypotheses),
            giving=_missed(d) + apart,
        ),
        at_least(_missed(d), "drop the squares", proof.have(apart >= 0, "a sum of squares")),
    )


@dilemma.proof(
    instance={
        **design(fractions([[1, 0], [1, 1], [1, 2]])),
        "c": 1,
        "B": 6,
        "p": [Fraction(1, 6)] * 6,
        "e": np.vstack([np.eye(3, dtype=int), -np.eye(3, dtype=int)]),
        "s2": Fraction(1, 3),
        "F": [0, 1, 4],
    },
    neighbour=equal(spread(d), s2 * n),
)
def _(proof: Proof) -> None:
    own, smaller = (proof.use(least_squares.nested, "by the lemma", c=count) for count in (d, c))
    means = [proof.use(noiseless, "by the lemma", over=[rows], H=hat, d=count) for count in (d, c)]
    proof.chain(
        spread(d),
        putting("take away the mean fit", means[0]),
        putting("the noise is left", proof.use(noise_passed, "by the lemma", own, H=hat)),
        putting("count the columns", proof.use(least_squares.trace_counts, "by the lemma")),
    )
    pythagoras = proof.use(nearer, "by the lemma", own, smaller, H=hat)
    least, other = (
        proof.chain(squared_bias(count), putting("put in the mean fit", mean))
        for count, mean in zip((d, c), means, strict=True)
    )
    proof.have(proof.goals[1], "together", least, other, pythagoras)


@dilemma.tested(truth=tables(2, 3, bound=3), degree=st.integers(1, 2), size=st.integers(1, 3))
def _(truth: Table, degree: int, size: int) -> Checks:
    """LeastSquares has that matrix, variance and bias, for a line against a constant and a parabola
    against a line, when the noise moves one random value up or down."""
    x, count = truth.X[:, 0], len(truth.y)

    def fitted(y: Array, highest: int) -> Array:
        X = np.column_stack([x**power for power in range(1, highest + 1)] or [0 * x])
        return est.LeastSquares().fit(X, y).predict(X)

    noise = size * np.vstack([np.eye(count, dtype=int), -np.eye(count, dtype=int)])
    fits = np.array([fitted(truth.y + each, degree) for each in noise])
    free = min(degree + 1, len(set(x)))  # on fewer places than that, further powers add nothing
    values = design(np.column_stack([x**power for power in range(free)]))
    values |= {"c": min(degree, free), "F": truth.y, "s2": Fraction(size**2, count)}
    values |= {"B": len(noise), "p": [Fraction(1, len(noise))] * len(noise), "e": noise}
    first_column = [evaluate(hat(d, row + 1, 1), values) for row in range(count)]
    yield compare(
        "the response to the first value", (fits[0] - fits[count]) / (2 * size), "=", first_column
    )
    yield from dilemma.statement.at("the variance", values, left=fits.var(axis=0).sum())
    richer, simpler = (
        sum((mean - truth.y) ** 2) for mean in (fits.mean(axis=0), fitted(truth.y, degree - 1))
    )
    yield from dilemma.statement.conclusion_at(
        "the bias", values, part=1, left=richer, right=simpler
    )


nearest_neighbor = page.claim(
    "bias-variance.nearest-neighbor",
    "Nearest neighbour has some bias, which fades with more data, and a variance that does not",
    Source(sections=("1.1",)),
    """Copying the nearest example is nearly right on average, but stays as noisy as one label. Let
    x be uniform between 0 and 1, and its label be 1 with chance x. From N examples, nearest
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
    yield printed("the bias at x = 0, for N = 3", 0, biases[2])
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
