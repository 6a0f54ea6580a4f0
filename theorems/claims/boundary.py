"""Bias and variance in classification: what counts is the side of 1/2 that an estimate falls on.

At an input, the label is 1 with chance F and 0 otherwise. An estimate g of F says 1 if g >= 1/2.
The Bayes rule says what F itself would, and boundary error is the chance of saying the other thing.
"""

from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Erratum, Page, Proof, Source, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare, hoeffding, printed, refuted
from theorems.claims.core.draws import Array, chances, fractions, shares
from theorems.expressions.evaluate import evaluate
from theorems.formulas.notation import (
    absolute,
    arrays,
    define,
    equal,
    for_all,
    integers,
    maximum,
    minimum,
    reals,
    step,
)
from theorems.formulas.probability import Space

page = Page()

HALF = Fraction(1, 2)
m, i, B, b = integers("m i B b")
F, h, x = reals("F h x")
P, posterior, guess, p, g = arrays("P posterior guess p g")
random_input, random_set = Space(i, m, P[i]), Space(b, B, p[b])
inputs, training_sets = random_input.outcomes, random_set.outcomes

says = define("says", step(x - HALF), x)
error = define("error", h * (1 - F) + (1 - h) * F, h, F)  # of saying 1 with chance h
least = minimum(F, 1 - F)


@lemma(
    "the Bayes rule picks the likelier label",
    given=[h >= 0, h <= 1],
    then=[equal(error(says(F), F), least), least <= error(h, F)],
)
def likelier(proof: Proof) -> None:
    proof.have(proof.goals[0], "on either side of 1/2")
    proof.have(proof.goals[1], "any other rule mixes F and 1 - F")


bayes = define("bayes", random_input.expected(minimum(posterior[i], 1 - posterior[i])))()
of_guess = random_input.expected(error(guess[i], posterior[i]))
nonnegative = for_all(P[i] >= 0, inputs)

bayes_error = page.claim(
    "boundary.bayes-error",
    "No classifier beats a threshold of 1/2 on the posterior",
    Source(equations=(13,), slides=(25,)),
    """The best that a classifier can do is to name the likelier class at each input. Input i has
    probability P[i], and its label is 1 with chance F = posterior[i]. Saying 1 just where F >= 1/2
    errs with chance min(F, 1 - F). No classifier errs less, not even one that says 1 with a chance
    guess[i]. The class priors need not be equal: they are already part of F. That the quadratic
    discriminant is this rule, for the Gaussians that it fits, is tested.""",
    given=[nonnegative, for_all(guess[i] >= 0, inputs), for_all(guess[i] <= 1, inputs)],
    then=[
        equal(random_input.expected(error(says(posterior[i]), posterior[i])), bayes),
        bayes <= of_guess,
    ],
)


@bayes_error.proof(
    instance={
        "m": 3,
        "P": shares([3, 2, 1]),
        "posterior": [Fraction(3, 4), HALF, Fraction(1, 5)],
        "guess": [1, 0, HALF],
    },
    neighbour=bayes >= of_guess,
)
def _(proof: Proof) -> None:
    here = posterior[i]
    rule = proof.use(likelier, "at each input", over=[inputs], F=here)
    proof.have(proof.goals[0], "add up", rule)
    other = proof.use(likelier, "at each input", part=1, over=[inputs], F=here, h=guess[i])
    proof.have(bayes <= of_guess, "average", proof.average(other, nonnegative))


@bayes_error.tested(
    points=st.lists(st.tuples(st.integers(1, 4), chances()), min_size=1, max_size=3)
)
def _(points: list[tuple[int, Fraction]]) -> Checks:
    """bayes_error is the error of that rule, and the least among all classifiers of the inputs."""
    weights, chance = fractions(points).T
    got = est.bayes_error(chance, weights=weights)
    values = {"m": len(points), "P": weights / weights.sum(), "posterior": chance}
    classifiers = [{**values, "guess": each} for each in product((0, 1), repeat=len(points))]
    yield from bayes_error.statement.at("bayes_error", classifiers[0], right=got)
    yield compare("the least error", got, "=", min(evaluate(of_guess, c) for c in classifiers))


def cloud() -> st.SearchStrategy[Array]:
    """Points of the plane, three of them fixed so that they never lie on one line."""
    points = st.lists(st.tuples(*[st.integers(-2, 2)] * 2), min_size=1, max_size=3)
    return points.map(lambda drawn: np.array([(0, 0), (2, 0), (0, 1), *drawn]))


@bayes_error.tested(
    zeros=cloud(),
    ones=cloud(),
    options=st.sampled_from([{}, {"priors": [1, 3]}, {"reg_param": 0.25}]),
)
def _(zeros: Array, ones: Array, options: dict[str, Any]) -> Checks:
    """QuadraticDiscriminant's posterior is Bayes' formula for a Gaussian fitted to each class, and
    under that posterior its predictions have the Bayes error."""
    X, counts = np.vstack([zeros, ones]), [len(zeros), len(ones)]
    model = est.QuadraticDiscriminant(**options).fit(X, np.repeat([0, 1], counts))
    shrinkage, priors = options.get("reg_param", 0), np.array(options.get("priors", counts))

    def density(rows: Array) -> Any:
        covariance = (1 - shrinkage) * np.cov(rows.T, ddof=0) + shrinkage * np.eye(2)
        away = X - rows.mean(axis=0)
        distances = (away @ np.linalg.inv(covariance) * away).sum(axis=1)
        return np.exp(-distances / 2) / np.sqrt(np.linalg.det(covariance))

    joint = priors * np.column_stack([density(zeros), density(ones)])
    chance = joint / joint.sum(axis=1, keepdims=True)
    # Floats, with exponents below 1000, are good to about 1e-13.
    yield compare("priors_", model.priors_, "=", priors / priors.sum(), tolerance=1e-10)
    yield compare("the posterior", model.predict_proba(X), "=", chance, tolerance=1e-10)
    wrong = np.where(model.predict(X), *chance.T).mean()
    yield compare("its error", wrong, "=", est.bayes_error(chance[:, 1]), tolerance=1e-10)


confidence, of_bayes, of_other = absolute(2 * F - 1), error(says(F), F), error(1 - says(F), F)

disagreement = page.claim(
    "boundary.disagreement",
    "Disagreeing with the Bayes rule costs |2 F - 1|",
    Source(equations=(14, 15), slides=(25,)),
    """To name the less likely class costs little where the classes are close, and much where one is
    nearly certain. Where a classifier says the opposite of the Bayes rule, it errs with chance
    max(F, 1 - F). That is |2 F - 1| more than the chance that the Bayes rule is wrong.""",
    then=[equal(of_other, maximum(F, 1 - F)), equal(maximum(F, 1 - F), confidence + of_bayes)],
    erratum=Erratum(
        printed="max(F, 1 - F) = |2 F - 1| + P(y_B = y), where y_B is the Bayes rule's label.",
        correction="max(F, 1 - F) = |2 F - 1| + P(y_B != y).",
        remark="OCR may have lost the stroke of the sign, and equation 16 has it right. As "
        "printed it holds only at F = 1/2.",
    ),
)


@disagreement.proof(
    instance={"F": Fraction(3, 4)}, neighbour=equal(maximum(F, 1 - F), confidence + 1 - of_bayes)
)
def _(proof: Proof) -> None:
    for goal, above, below in zip(
        proof.goals,
        ("saying 0 errs with chance F", "F = (2 F - 1) + (1 - F)"),
        ("saying 1 errs with chance 1 - F", "1 - F = (1 - 2 F) + F"),
        strict=True,
    ):
        with proof.cases(goal, F >= HALF, "The Bayes rule says 1 or 0.") as case:
            case.if_so.have(goal, above)
            case.if_not.have(goal, below)


@disagreement.counterexample
def _() -> Checks:
    """At F = 3/4 the Bayes rule is right 3/4 of the time."""
    values, wrong = {"F": Fraction(3, 4)}, est.bayes_error(Fraction(3, 4))
    larger, gap = evaluate(maximum(F, 1 - F), values), evaluate(confidence, values)
    yield printed("the error of disagreeing", gap + 1 - wrong, larger)
    yield from disagreement.statement.at("corrected", values, part=1, right=gap + wrong)


differs = define("differs", (says(x) - says(F)) ** 2, x)
boundary = define("boundary", random_set.expected(differs(g[b])))()
rate = random_set.expected(error(says(g[b]), F))

excess_error = page.claim(
    "boundary.excess-error",
    "The error beyond the Bayes error is |2 F - 1| times the boundary error",
    Source(equations=(16,), slides=(25,)),
    """A classifier errs more than the best one only so far as it lands on the wrong side of the
    decision. At one input, training set b has chance p[b] and leads to the estimate g[b]; the label
    to be predicted is independent of it. The error rate is |2 F - 1| times the boundary error, plus
    the Bayes error. So it is the excess, not the error rate, that is proportional to the boundary
    error.""",
    given=[random_set.certain],
    then=[equal(rate, confidence * boundary + least)],
)


@excess_error.proof(
    instance={"B": 3, "p": shares([3, 2, 1]), "g": fractions([9, 4, 5]) / 10, "F": Fraction(3, 4)},
    neighbour=equal(rate, boundary + least),
)
def _(proof: Proof) -> None:
    cost = confidence * differs(g[b]) + least
    each = proof.have(
        for_all(equal(error(says(g[b]), F), cost), training_sets),
        "g[b] and F are each on one side of 1/2: four cases",
    )
    proof.chain(
        rate,
        putting("for each training set", each),
        equals(confidence * boundary + least, "the chances add up to 1"),
    )


@excess_error.tested(
    estimates=st.lists(chances(denominator=4), min_size=1, max_size=6), truth=chances(denominator=6)
)
def _(estimates: list[Fraction], truth: Fraction) -> Checks:
    """boundary_error and bayes_error give that error rate, with ties at 1/2 too."""
    count, wrong_side = len(estimates), est.boundary_error(estimates, truth)
    values = {"B": count, "p": [Fraction(1, count)] * count, "g": estimates, "F": truth}
    total = abs(2 * truth - 1) * wrong_side + est.bayes_error(truth)
    yield from excess_error.statement.at("the error rate", values, right=total)
    yield compare("boundary_error", wrong_side, "=", evaluate(boundary, values))


@excess_error.exact
def _() -> Checks:
    """Two inputs of chance 1/4 and 3/4 have F = 1 and F = 0. Of three training sets, one errs at
    the first and two at the second. With no noise, the error rate is the boundary error."""
    labels, weights = [[1, 1], [0, 1], [1, 0]], shares([1, 3])
    yield compare("bayes_error", est.bayes_error([1, 0], weights=weights), "=", 0)
    found = est.boundary_error(labels, [1, 0], weights=weights)
    yield compare("boundary_error", found, "=", Fraction(7, 12))


def upper_tail(t: Any) -> Any:
    """The lecture's Phi: the chance that a standard normal variable exceeds t."""
    import sympy

    return sympy.erfc(t / sympy.sqrt(2)) / 2


gaussian = page.claim(
    "boundary.gaussian",
    "For a normal estimate, boundary error is a tail at boundary bias over standard deviation",
    Source(equations=(17, 18), slides=(26,)),
    """How often an estimate lands on the wrong side depends on how far its mean is from the
    boundary, measured by its spread. Boundary error is the part of g's distribution beyond 1/2, on
    the side away from F. Let g be normal with standard deviation s > 0, and let the boundary bias b
    be its mean less 1/2, negated if F < 1/2. So b > 0 is the good side, and F = 1/2 counts as
    above. Then boundary error is Phi(b/s), where Phi is the upper tail of the standard normal, not
    its distribution function.""",
)


@gaussian.calculus
def _() -> Checks:
    """The two integrals of equation 17, for any mean 1/2 + d and any s > 0, by an antiderivative.

    Phi((d - u)/s) has the density of g - 1/2 for its slope in u, and rises from 0 to 1. So the area
    below 0 is Phi(d/s), and that above is the rest.
    """
    import sympy

    from theorems.claims.core import calculus

    (u, d), s = sympy.symbols("u d", real=True), sympy.Symbol("s", positive=True)
    density = sympy.exp(-(((u - d) / s) ** 2) / 2) / (s * sympy.sqrt(2 * sympy.pi))
    at = {u: Fraction(1, 5), d: Fraction(1, 10), s: Fraction(1, 4)}
    yield from calculus.derivative("the slope", upper_tail((d - u) / s), u, density, at=at)
    for name, way, end in (("its start", 1, 0), ("its end", -1, 1)):
        yield from calculus.limit(name, upper_tail(way * s), s, sympy.oo, end, near=9, within=1e-9)
    both = (upper_tail(d / s) + upper_tail(-d / s)).rewrite(sympy.erf)
    yield compare("the tails for b = d and b = -d add up to", both, "=", 1)


@gaussian.simulated(false_alarm=1e-6)
def _(rng: np.random.Generator) -> Checks:
    """boundary_error of 100,000 normal estimates is gaussian_boundary_error, within Hoeffding's
    margin: for b of each sign, F on each side, and F = 1/2."""
    trials, cases = 100_000, [(0.6, 0.8), (0.4, 0.8), (0.3, 0.1), (0.55, 0.49), (0.6, 0.5)]
    margin = hoeffding(trials, 1, 1e-6 / len(cases))
    for mean, truth in cases:
        seen = est.boundary_error(rng.normal(mean, 0.1, trials), truth)
        tail = est.gaussian_boundary_error(mean, 0.1, truth)
        yield compare(f"mean {mean}, s = 0.1, F = {truth}", seen, "=", tail, tolerance=margin)


variance_effect = page.claim(
    "boundary.variance-effect",
    "Less variance helps on the right side of the boundary, and hurts on the wrong side",
    Source(equations=(18,), slides=(26, 27)),
    """A steadier estimate helps only if it is on the right side on average. The boundary error
    Phi(b/s) of a normal estimate depends only on the ratio b/s. Its slope in s has the sign of the
    boundary bias b. As s falls to 0 it tends to 0 if b > 0, however small b is, and to 1 if b < 0;
    at b = 0 it stays 1/2.""",
    uses=[gaussian],
    erratum=Erratum(
        printed="In classification variance dominates bias: low variance is what matters. The "
        "boundary bias may be pictured by averaging the learnt boundaries.",
        correction="Low variance helps where b > 0 and hurts where b < 0. The sign of b changes "
        "where the mean estimate crosses 1/2, which need not be at the average "
        "boundary; it is there if the estimates are parallel lines.",
        remark="Both are offered as intuition, and the lecture itself says that the sign of "
        "b affects the role of the variance.",
    ),
)


@variance_effect.calculus
def _() -> Checks:
    """The slope in s for any b, and the limits for b = 1, 0 and -1, to which rescaling s brings
    every other b."""
    import sympy

    from theorems.claims.core import calculus

    bias, s = sympy.Symbol("b", real=True), sympy.Symbol("s", positive=True)
    slope = bias * sympy.exp(-((bias / s) ** 2) / 2) / (s**2 * sympy.sqrt(2 * sympy.pi))
    at = {bias: Fraction(-1, 10), s: Fraction(1, 5)}
    yield from calculus.derivative("the slope", upper_tail(bias / s), s, slope, at=at)
    yield compare("its sign", str(sympy.sign(slope)), "=", str(sympy.sign(bias)))
    for sign, end in ((1, 0), (-1, 1)):
        tail = upper_tail(sign / s)
        yield from calculus.limit(f"b = {sign}", tail, s, 0, end, near=Fraction(1, 10), within=1e-9)
    yield compare("b = 0", upper_tail(0 / s), "=", HALF)


@variance_effect.counterexample
def _() -> Checks:
    """At F = 3/4 an estimate has mean 2/5, so b = -1/10. Halve its s from 1/5 to 1/10."""
    wide, narrow = (est.gaussian_boundary_error(0.4, s, 0.75) for s in (0.2, 0.1))
    yield refuted(compare("the boundary error does not rise", narrow, "<=", wide))


@variance_effect.counterexample
def _() -> Checks:
    """Two equally likely estimates are lines of slope 1/8 and 3/8 that cross 1/2 at x = 0 and 1."""

    def mean_crossing(first_slope: Fraction, second_slope: Fraction) -> Any:
        X = fractions([[0], [1]])
        lines = HALF + first_slope * X[:, 0], HALF + second_slope * (X[:, 0] - 1)
        fits = [est.LeastSquares().fit(X, line) for line in lines]
        return sum(HALF - fit.intercept_ for fit in fits) / sum(fit.coef_[0] for fit in fits)

    crossing = mean_crossing(Fraction(1, 8), Fraction(3, 8))
    yield printed("where their mean crosses 1/2", HALF, crossing)
    yield compare("with equal slopes it crosses at", mean_crossing(HALF, HALF), "=", HALF)


@variance_effect.exact
def _() -> Checks:
    """At s = 0 the estimate is its mean, here 2/5, 1/2 or 3/5, and 1/2 itself says 1."""
    for truth, wanted in (Fraction(3, 4), [1, 0, 0]), (Fraction(1, 4), [0, 1, 1]):
        found = [est.gaussian_boundary_error(Fraction(k, 10), 0, truth) for k in (4, 5, 6)]
        yield compare(f"the boundary errors at F = {truth}", found, "=", wanted)
