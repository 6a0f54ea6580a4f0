"""How well a model fits its own rows, and how much of that is flattery."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Erratum, Page, Proof, Source, at_least, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare, refuted
from theorems.claims.core.draws import Array, Table, fractions, shares, tables
from theorems.claims.least_squares import design, hat, inverts, trace_counts
from theorems.expressions.evaluate import evaluate
from theorems.expressions.functions import approximate
from theorems.formulas.notation import (
    arrays,
    define,
    delta,
    equal,
    for_all,
    integers,
    log,
    mean_over,
    reals,
    sum_over,
)
from theorems.formulas.probability import Space
from theorems.kernel.rules import add_up
from theorems.kernel.terms import Term
from theorems.proving.derived import relation_in

page = Page()

n, d, B, K, b, c, i, j, k = integers("n d B K b c i j k")
(sigma2,) = reals("sigma2")
y, beta, other, mu, P, Q = arrays("y beta other mu P Q")
X, H, e, g = arrays("X H e g", rank=2)
rows, columns, outcomes, classes = (i, 1, n), (j, 1, d), (b, 1, B), (k, 1, K)

residual = define("residual", y[i] - sum_over(X[i, j] * beta[j], columns), i)
least_loss = sum_over(residual(i) ** 2, rows)
other_loss = sum_over((y[i] - sum_over(X[i, j] * other[j], columns)) ** 2, rows)

training_error_falls = page.claim(
    "criteria.training-error-falls",
    "More columns never raise the training error of least squares",
    Source(sections=("1",)),
    """A larger linear model always fits its own data at least as well as a smaller one inside it.
    Let beta solve the normal equations: its residuals are orthogonal to each of the d columns of X.
    No other coefficients have a smaller sum of squared residuals. A fit to only some of the columns
    is such a rival, with zeros for the rest. So the training error can never speak for the smaller
    of two nested models.""",
    given=[for_all(equal(sum_over(residual(i) * X[i, j], rows), 0), columns)],
    then=[least_loss <= other_loss],
)


@training_error_falls.proof(
    instance={
        "n": 3,
        "d": 2,
        "X": [[1, 0], [1, 1], [1, 2]],
        "y": [1, 1, 7],
        "beta": [0, 3],
        "other": [3, 0],
    },
    neighbour=equal(least_loss, other_loss),
)
def _(p: Proof) -> None:
    shift = define("shift", sum_over(X[i, j] * (beta[j] - other[j]), columns), i)
    along = (beta[j] - other[j]) * sum_over(residual(i) * X[i, j], rows)
    each = p.have(for_all(equal(along, 0), columns), "by the normal equations")
    shifts, cross = sum_over(shift(i) ** 2, rows), sum_over(along, columns)
    p.chain(
        other_loss,
        equals(sum_over((residual(i) + shift(i)) ** 2, rows), "the rival shifts each prediction"),
        equals(least_loss + 2 * cross + shifts, "expand the square, and swap the sums"),
        putting("the cross term is 0", each, giving=least_loss + shifts),
        at_least(least_loss, "drop the squares", p.have(shifts >= 0, "a sum of squares")),
    )


@training_error_falls.tested(data=tables(3, 5, columns=2))
def _(data: Table) -> Checks:
    """LeastSquares solves the normal equations, and does no better without its last column."""
    full, part = (est.LeastSquares().fit(data.X[:, :kept], data.y) for kept in (2, 1))
    values = {
        "n": len(data.y),
        "d": 3,
        "X": [[1, *row] for row in data.X],
        "y": data.y,
        "beta": [full.intercept_, *full.coef_],
        "other": [part.intercept_, *part.coef_, 0],
    }
    loss = sum((data.y - full.predict(data.X)) ** 2)
    yield from training_error_falls.statement.at("the loss of the full fit", values, left=loss)


noise = Space(b, B, P[b])
expected = noise.expected


def on_new_noise(fit: Term) -> Term:
    """The expected loss at row i of the fit to outcome b, against an independent outcome c."""
    return expected(Space(c, B, P[c]).expected((mu[i] + e[c, i] - fit) ** 2))


def on_own_noise(fit: Term) -> Term:
    return expected((mu[i] + e[b, i] - fit) ** 2)


flattery = define("flattery", on_new_noise(g[b, i]) - on_own_noise(g[b, i]), i)
smoothed = define("fit", sum_over(H[i, j] * (mu[j] + e[b, j]), (j, 1, n)), b, i)
regressed = define("least_squares", sum_over(hat(d, i, j) * (mu[j] + e[b, j]), (j, 1, n)), b, i)


def optimism_of(name: str, fit: Term) -> Term:
    return define(name, mean_over(on_new_noise(fit) - on_own_noise(fit), i, n))()


mean_optimism = optimism_of("optimism", smoothed(b, i))
trace = sum_over(H[i, i], rows)
chance_and_centring = [noise.certain, for_all(equal(expected(e[b, i]), 0), rows)]
uncorrelated = for_all(equal(expected(e[b, i] * e[b, j]), sigma2 * delta(i, j)), (j, 1, n), rows)


@lemma(
    "any fit g is flattered by twice its covariance with the noise",
    given=chance_and_centring,
    then=[for_all(equal(flattery(i), 2 * expected(e[b, i] * g[b, i])), rows)],
)
def covariance_penalty(p: Proof) -> None:
    with p.for_each(p.goal, "Take one row.") as row:
        total, mean, miss = sum_over(P[b], outcomes), expected(e[b, i]), mu[i] - g[b, i]
        row.chain(
            flattery(i),
            equals(
                (total - 1) * expected(e[b, i] ** 2 + miss**2)
                + 2 * mean * (expected(miss) - mu[i])
                + 2 * expected(e[b, i] * g[b, i]),
                "expand both squares",
            ),
            equals(2 * expected(e[b, i] * g[b, i]), "the total chance is 1, and the mean noise 0"),
        )


optimism = page.claim(
    "criteria.optimism",
    "The training error of a linear smoother is too small by 2 sigma^2 trace(H)/n, and that of "
    "least squares by 2 sigma^2 d/n",
    Source(sections=("1", "1.3")),
    """A fit looks better on its own rows than on new ones, by an amount that grows with its number
    of parameters. The target of row i is mu[i] plus noise. Outcome b has chance P[b] and gives the
    noise e[b, i], which has mean 0 and variance sigma2, and is uncorrelated between rows. The fit
    is H times the targets. Its expected squared error on new targets at the same rows exceeds its
    expected training error by 2 sigma2 trace(H)/n. For least squares on d columns of X, whose Gram
    matrix has the inverse V[d], that trace is d. Nothing is assumed of mu, so the model may be
    wrong. The squared error is the deviance of a Gaussian of known variance; no other loss is
    covered.""",
    given=[n >= 1, *chance_and_centring, uncorrelated, d >= 0, inverts(d)],
    then=[
        equal(mean_optimism, 2 * sigma2 * trace / n),
        equal(optimism_of("optimism_ls", regressed(b, i)), 2 * sigma2 * d / n),
    ],
    erratum=Erratum(
        printed="The training deviance is too small by 2d/n if, and only if, the family of models "
        "holds the truth.",
        correction="It is 2d/n per row for a linear fit with known noise variance, whether or not "
        "the model is right. For other models that hold the truth it is 2d/n only as n grows.",
        remark="The notes are loose: they state as an equivalence what is a sufficient condition "
        "in large samples.",
    ),
)


@lemma(
    "a linear fit varies with a row's noise by its own entry on the diagonal",
    given=[*chance_and_centring, uncorrelated],
    then=[equal(mean_optimism, 2 * sigma2 * trace / n)],
)
def by_the_trace(p: Proof) -> None:
    moment = H[i, j] * (mu[j] * expected(e[b, i]) + expected(e[b, i] * e[b, j]))
    p.chain(
        mean_optimism,
        putting("row by row", p.use(covariance_penalty, "by the lemma", g=smoothed)),
        equals(2 * mean_over(sum_over(moment, (j, 1, n)), i, n), "swap the sums"),
        putting("by the two moments", p.at(chance_and_centring[1]), p.at(uncorrelated)),
        equals(2 * sigma2 * trace / n, "only j = i is left"),
    )


@optimism.proof(
    instance={
        **design(fractions([[1, 0], [1, 1], [1, 2]])),
        "B": 4,
        "P": [Fraction(1, 4)] * 4,
        "e": [[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]],
        "sigma2": 1,
        "mu": [0, 1, 4],
        "H": fractions([[2, 1, 0], [1, 1, 1], [0, 1, 2]]) / 3,
    },
    neighbour=equal(mean_optimism, sigma2 * trace / n),
)
def _(p: Proof) -> None:
    p.use(by_the_trace, "by the lemma")
    special = p.use(by_the_trace, "and for least squares", H=define("", hat(d, i, j), i, j))
    p.chain(
        relation_in(p.goals[1]).left,
        putting("as shown", special),
        putting("count the columns", p.use(trace_counts, "by the lemma")),
    )


def observed_optimism(inputs: Array, targets: Array) -> Fraction:
    """Of least squares, where each list of targets is equally likely."""
    fits = np.array([est.LeastSquares().fit(inputs, each).predict(inputs) for each in targets])
    new, own = (fits[:, None] - targets) ** 2, (fits - targets) ** 2
    return Fraction(new.sum() / new.size - own.sum() / own.size)


@optimism.counterexample
def _() -> Checks:
    """Fit N(mu, 1) to 4 fair signs, which no Gaussian describes, over all 16 samples."""
    gap = observed_optimism(fractions([[0]] * 4), fractions(list(product((-1, 1), repeat=4))))
    yield refuted(compare("its optimism should differ from 2d/n", gap, "!=", Fraction(2, 4)))


@optimism.calculus
def _() -> Checks:
    """With 4 Gaussian rows and both parameters fitted, the optimism is 4, where 2d/n is 1.

    The fitted variance is q/4, where q is chi-squared with 3 degrees of freedom. A new row misses
    the fitted mean by 5/4 in mean square, independently of q. The training rows score 1.
    """
    import sympy

    from theorems.claims.core import calculus

    r = sympy.Symbol("r", positive=True)  # the root of q
    # At 4 rows aicc divides by 1, so that divisor needs a second size.
    for rows, wanted in (4, Fraction(4)), (6, Fraction(4, 3)):
        half = sympy.Rational(rows - 1, 2)  # half the degrees of freedom
        density = 2 ** (1 - half) / sympy.gamma(half) * r ** (rows - 2) * sympy.exp(-(r**2) / 2)
        gap = sympy.expand(((rows + 1) / r**2 - 1) * density)
        yield from calculus.integral(f"the optimism at {rows} rows", gap, (r, 0, sympy.oo), wanted)
        penalty = est.aicc(Fraction(0), 2, rows) / rows
        yield compare(f"the penalty of aicc at {rows} rows, per row", penalty, "=", wanted)


@optimism.tested(data=tables(3, 3, bound=2), size=st.integers(1, 3))
def _(data: Table, size: int) -> Checks:
    """A LeastSquares line through 3 rows has that optimism, with its rank for trace(H).

    The noise is three signs, independent in pairs, whose moments are checked by enumeration.
    """
    noise = size * np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    line = est.LeastSquares().fit(*data)
    values = design(fractions([[1, *row] for row in data.X])[:, : min(2, len(set(data.X.flat)))])
    values |= {"B": 4, "P": [Fraction(1, 4)] * 4, "e": noise, "sigma2": size**2}
    values["H"] = np.diag(line.leverages_)  # the right side reads only the diagonal
    gap = observed_optimism(data.X, data.y + noise)
    yield from optimism.statement.at("the optimism", values, left=gap)
    yield from optimism.statement.conclusion_at("by its columns", values, part=1, left=gap)
    yield compare("trace(H)", sum(line.leverages_), "=", line.rank_)


expected_deviance = Space(k, K, P[k]).expected(2 * (log(P[k]) - log(Q[k])))

deviance = page.claim(
    "criteria.deviance",
    "On new data, the deviance from the true model is not negative on average",
    Source(sections=("1.3",)),
    """On average, no model predicts new data better than the true one does. The truth gives outcome
    k the chance P[k], and a model gives it Q[k]. The deviance is twice the logarithm of the ratio
    of their likelihoods. Its expectation on a new row, twice the Kullback-Leibler divergence, is at
    least 0. On the rows that the model was fitted to, it can be negative: that is tested.""",
    given=[
        for_all(P[k] > 0, classes),
        for_all(Q[k] > 0, classes),
        equal(sum_over(P[k], classes), 1),
        equal(sum_over(Q[k], classes), 1),
    ],
    then=[expected_deviance >= 0],
)


@deviance.proof(
    instance={"K": 3, "P": shares([1, 2, 3]), "Q": shares([2, 1, 1])},
    neighbour=for_all(2 * (log(P[k]) - log(Q[k])) >= 0, classes),
)
def _(p: Proof) -> None:
    each = p.use("log-difference", "log lies below its tangents", a=Q[k], b=P[k], over=[classes])
    p.chain(
        expected_deviance,
        at_least(2 * sum_over(P[k] - Q[k], classes), "add that up", add_up(each)),
        equals(0, "both sets of chances add up to 1"),
    )


@deviance.tested(pairs=st.lists(st.tuples(*[st.integers(1, 6)] * 2), min_size=2, max_size=4))
def _(pairs: list[tuple[int, int]]) -> Checks:
    """deviance has that expectation, and is below 0 on the training rows of a fit that is off."""
    odds, counts = fractions(pairs).T
    true, fitted = odds / sum(odds), counts / sum(counts)
    values = {"K": len(pairs), "P": true, "Q": fitted}
    each = [est.deviance(math.log(q), math.log(p)) for p, q in zip(true, fitted, strict=True)]
    # A handful of float logarithms, each good to about 1e-15.
    exactly = evaluate(expected_deviance, values, approximate)
    yield compare("the expected deviance", true @ each, "=", exactly, tolerance=1e-12)
    yield from deviance.statement.at("its sign", values, left=true @ each, tolerance=1e-12)
    if any(true != fitted):
        yield compare("the training deviance", counts @ each, "<", 0)
