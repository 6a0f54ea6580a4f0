"""AIC and BIC: what they choose, and how AIC relates to cross-validation.

The running example is a Gaussian of variance 1. The smaller model fixes its mean at 0, and the
larger one fits it. On n rows, fitting the mean raises log L by n mean^2 / 2.
"""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import product

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import (
    Checks,
    Erratum,
    Page,
    Proof,
    Source,
    above,
    at_most,
    compare,
    equals,
    lemma,
    refuted,
)
from theorems.claims.core.draws import Array, fractions, samples
from theorems.claims.core.margins import hoeffding
from theorems.expressions.evaluate import evaluate
from theorems.expressions.functions import approximate
from theorems.formulas import criteria
from theorems.formulas.criteria import d, log_likelihood, n
from theorems.formulas.jackknife import leave_one_out_mean as loo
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
    step,
    sum_over,
)
from theorems.formulas.probability import Space
from theorems.formulas.sample import i, mean, x
from theorems.formulas.sample import plug_in_variance as v
from theorems.kernel.rules import add_up
from theorems.proving.derived import restated

page = Page()

AIC = define("AIC", criteria.aic, log_likelihood, d)
BIC = define("BIC", criteria.bic, log_likelihood, d)


def larger_wins(
    criterion: Callable[[float, int], float | Fraction], sums: Iterable[float], size: int
) -> float:
    """The share of samples, known by their sums, on which the criterion prefers a fitted mean."""
    smaller = criterion(0, 0)
    return float(np.mean([criterion(total**2 / (2 * size), 1) < smaller for total in sums]))


def chance_on_signs(size: int) -> Fraction:
    """That AIC prefers a fitted mean on fair signs, by going through the numbers of heads."""
    rises = [Fraction((2 * heads - size) ** 2, 2 * size) for heads in range(size + 1)]
    won = (heads for heads, rise in enumerate(rises) if est.aic(rise, 1) < est.aic(0, 0))
    return Fraction(sum(math.comb(size, heads) for heads in won), 2**size)


B, b, j = integers("B b j")
(P,) = arrays("P")
(data,) = arrays("x", rank=2)
(g,) = reals("g")
outcomes, expected = (b, 1, B), Space(b, B, P[b]).expected

gain = define("gain", sum_over(data[b, i], (i, 1, n)) ** 2 / (2 * n), b)
wins = define("wins", 1 - step(AIC(gain(b), 1) - AIC(0, 0)), b)
chance_to_win = expected(wins(b))
moment = expected(data[b, i] * data[b, j])
white = for_all(equal(moment, delta(i, j)), (j, 1, n), (i, 1, n))
THREE_SIGNS = {"n": 3, "B": 8, "P": [Fraction(1, 8)] * 8, "x": list(product((-1, 1), repeat=3))}

aic_growth = page.claim(
    "criteria.aic-growth",
    "A wrong family of models need not drive AIC to the larger ones",
    Source(sections=("1.3",)),
    """Sample b has chance P[b] and the values x[b, i], which are orthonormal on average, as fair
    signs are. No Gaussian need describe them. Let AIC choose between N(0, 1) and N(mu, 1), where
    fitting mu raises log L by gain(b). However large n is, the larger model wins with chance at
    most 1/2. That it does take over where the extra parameter brings it nearer the truth, as for
    biased signs, is simulated.""",
    given=[n >= 1, for_all(P[b] >= 0, outcomes), white],
    then=[chance_to_win <= Fraction(1, 2)],
    erratum=Erratum(
        printed="When no model of the family is true, the one that AIC picks keeps growing with n.",
        correction="It keeps growing only while more parameters bring it nearer the truth.",
        remark="The notes are loose. They have in mind an endless list of ever better models.",
    ),
    unproved="""The bound is for one pair of models, the gain in likelihood is defined and not
    derived, and the correction is only simulated.""",
)


@lemma("a win takes a gain above 1", given=[g >= 0], then=[1 - step(2 - 2 * g) <= g])
def markov(p: Proof) -> None:
    p.have(1 - step(2 - 2 * g) <= g, "the left side is 0 unless g > 1")


@aic_growth.proof(instance=THREE_SIGNS, neighbour=chance_to_win <= Fraction(1, 5))
def _(p: Proof) -> None:
    pairs = sum_over(moment, (j, 1, n), (i, 1, n))
    diagonal = p.have(equal(pairs, n), "only the n pairs with i = j count")
    with p.for_each(for_all(P[b] * wins(b) <= P[b] * gain(b), outcomes), "Take a sample.") as one:
        q = one.body
        small = q.use(markov, "by the lemma", g=gain(b))
        q.apply(restated(P[b] * wins(b) <= P[b] * gain(b), q.times(small, P[b])), "times P[b]")
    p.chain(
        chance_to_win,
        at_most(expected(gain(b)), "add up", add_up(one.theorem)),
        equals(pairs / (2 * n), "expand the square, and swap the sums"),
        equals(Fraction(1, 2), "as shown", diagonal),
    )


@aic_growth.counterexample
def _() -> Checks:
    """Fair signs, where AIC chooses between N(0, 1) and N(mu, 1)."""
    label = "the larger model should take over, but its chance on 1000 rows"
    yield refuted(compare(label, chance_on_signs(1000), ">", Fraction(1, 2)))


@aic_growth.exact
def _() -> Checks:
    """The chance that aic prefers the larger model on 3 and on 4 fair signs."""
    yield compare("on 3 rows", chance_on_signs(3), "=", evaluate(chance_to_win, THREE_SIGNS))
    yield compare("on 4 rows", chance_on_signs(4), "=", Fraction(1, 8))


@aic_growth.simulated(false_alarm=1e-6)
def _(rng: np.random.Generator) -> Checks:
    """How often aic prefers the larger model on 1000 signs, in 3000 trials, by Hoeffding's bound.

    With 70% heads it can fail to only if fewer than 523 come up, a chance below 1e-27 a trial.
    """
    trials, size = 3000, 1000
    fair, biased = (2 * rng.binomial(size, heads, trials) - size for heads in (0.5, 0.7))
    # AIC charges 2 for the mean, so the larger model wins where sum^2 > 2n.
    ways = sum(math.comb(size, k) for k in range(size + 1) if (2 * k - size) ** 2 > 2 * size)
    share, margin = larger_wins(est.aic, fair, size), hoeffding(trials, 1, 9e-7)
    yield compare("on fair signs", share, "=", ways / 2**size, tolerance=margin)
    yield compare("with 70% heads", larger_wins(est.aic, biased, size), "=", 1)


LOO = define("LOO", mean_over((x[i] - loo(i)) ** 2, i, n))()
remainder = (3 * n - 2) / (n - 1) ** 2
gap = n * LOO - AIC(-n * v / 2, 1)

aic_cross_validation = page.claim(
    "criteria.aic-cross-validation",
    "For a Gaussian mean, AIC and leave-one-out agree to first order if the variance is right",
    Source(sections=("1.3",)),
    """Fit N(mu, 1) to n values of plug-in variance v. Without its constant, -2 log L is the sum of
    squared errors, so AIC is nv + 2. The leave-one-out error is (n/(n - 1))^2 v. Summed over the
    rows, it exceeds AIC by 2(v - 1) plus v times a remainder, whose limit 0 is computed. So the two
    estimate the same optimism just when v tends to 1, the variance that the model assumes.""",
    given=[n >= 2],
    then=[equal(LOO, (n / (n - 1)) ** 2 * v), equal(gap, 2 * (v - 1) + v * remainder)],
    unproved="""Only the Gaussian mean is covered, not Stone's general equivalence, and the limit is
    computed by sympy.""",
)


@aic_cross_validation.proof(
    instance={"n": 3, "x": [1, 2, 6]}, neighbour=equal(LOO, n / (n - 1) * v)
)
def _(p: Proof) -> None:
    stretched = n / (n - 1) * (x[i] - mean)
    with p.for_each(
        for_all(equal((x[i] - loo(i)) ** 2, stretched**2), (i, 1, n)), "Take one row."
    ) as row:
        others = row.body.have(equal(loo(i), (n * mean - x[i]) / (n - 1)), "the total, less x[i]")
        row.body.have(
            equal((x[i] - loo(i)) ** 2, stretched**2), "its residual is stretched", others
        )
    error = p.chain(
        LOO,
        equals(mean_over(stretched**2, i, n), "row by row", add_up(row.theorem)),
        equals((n / (n - 1)) ** 2 * v, "take out the factor"),
    )
    p.chain(
        gap,
        equals(n * (n / (n - 1)) ** 2 * v - (n * v + 2), "put that in", error),
        equals(2 * (v - 1) + v * remainder, "divide out the polynomials"),
    )


@aic_cross_validation.calculus
def _() -> Checks:
    """The remainder as n grows."""
    from sympy import oo

    from theorems.claims.core import calculus

    yield from calculus.limit("the limit", remainder, n, oo, 0, near=10**9, within=1e-8)


@aic_cross_validation.tested(sample=samples(2, 6))
def _(sample: Array) -> Checks:
    """leave_one_out of a fitted mean has that error, and exceeds aic by that much."""
    size, blank = len(sample), fractions([[0]] * len(sample))
    values = {"n": size, "x": sample}
    error = est.leave_one_out(est.LeastSquares(), blank, sample, loss="squared").error
    yield from aic_cross_validation.statement.at("the error", values, left=error)
    excess = size * error - est.aic(-size * est.plug_in_variance(sample) / 2, 1)
    yield from aic_cross_validation.statement.at("the excess", values, part=1, left=excess)


(k,) = integers("k")
small, large = reals("small large")

bic_tougher = page.claim(
    "criteria.bic-tougher",
    "From 8 rows on, BIC charges more for a parameter than AIC",
    Source(sections=("1.3",)),
    """Of two models, one has d parameters and the log-likelihood small, and the other has k > d
    and the log-likelihood large. With n >= 8 rows, BIC puts the larger model further behind than
    AIC does, so it never chooses that one unless AIC does too. The charges are equal at n = e^2,
    about 7.39, and up to 7 rows BIC is the softer: that is computed.""",
    given=[n >= 8, k > d],
    then=[BIC(large, k) - BIC(small, d) > AIC(large, k) - AIC(small, d)],
)


@bic_tougher.proof(
    instance={"n": 8, "d": 1, "k": 3, "small": -9, "large": -4},
    neighbour=BIC(large, k) > BIC(small, d),
)
def _(p: Proof) -> None:
    dearer = p.use("log-above-two", "e^2 is less than 8", a=n)
    p.chain(
        BIC(large, k) - BIC(small, d),
        equals(2 * (small - large) + (k - d) * log(n), "the definition"),
        above(
            2 * (small - large) + (k - d) * 2, "for each extra parameter", p.times(dearer, k - d)
        ),
        equals(AIC(large, k) - AIC(small, d), "the definition"),
    )


@bic_tougher.calculus
def _() -> Checks:
    """BIC's charge less AIC's rises with n, and passes 0 at e^2, between 7 and 8."""
    import sympy

    from theorems.claims.core import calculus

    rows = sympy.Symbol("n", positive=True)
    excess = sympy.log(rows) - 2
    yield from calculus.derivative("its slope", excess, rows, 1 / rows, at={rows: 8})
    (root,) = sympy.solve(excess, rows)
    yield compare("its root", root, ">", 7)
    yield compare("its root", root, "<", 8)


@bic_tougher.tested(
    size=st.integers(1, 16),
    counts=st.lists(st.integers(0, 6), min_size=2, max_size=2, unique=True).map(sorted),
    fits=st.tuples(st.integers(-20, 0), st.integers(-20, 0)),
)
def _(size: int, counts: list[int], fits: tuple[int, int]) -> Checks:
    """bic and aic differ in that way from 8 rows on, and the other way below."""
    models = list(zip(fits, counts, strict=True))
    by_bic = est.bic(*models[1], size) - est.bic(*models[0], size)
    by_aic = est.aic(*models[1]) - est.aic(*models[0])
    values = {"n": size, "d": counts[0], "k": counts[1], "small": fits[0], "large": fits[1]}
    if size >= 8:
        yield from bic_tougher.statement.at("bic's gap", values, left=by_bic, right=by_aic)
    else:
        yield compare("bic's gap against aic's", by_bic, "<", by_aic)
    exactly = evaluate(BIC(large, k) - BIC(small, d), values, approximate)
    # Float sums below 100 are good to about 1e-14.
    yield compare("bic's gap", by_bic, "=", exactly, tolerance=1e-12)


bic_consistency = page.claim(
    "criteria.bic-consistency",
    "When the smaller model is true, BIC finds it in the end, and AIC does not",
    Source(sections=("1.3",)),
    """Let the data be N(0, 1), and choose between that model and N(mu, 1). A criterion that charges
    c for the mean takes the needless parameter with chance erfc(sqrt(c/2)). For AIC that is
    erfc(1), about 0.157, at every n. For BIC it tends to 0. So BIC shines here with the truth among
    the candidates, although the notes recommend it for the opposite case.""",
)


@bic_consistency.calculus
def _() -> Checks:
    """That chance as the two tails of a normal density beyond a = sqrt(c/2), and BIC's limit.

    The gain in log L is z^2, where z is normal with variance 1/2, and it must exceed c/2.
    """
    import sympy

    from theorems.claims.core import calculus

    z, a, rows = sympy.symbols("z a n", positive=True)
    tails, beyond = 2 * sympy.exp(-(z**2)) / sympy.sqrt(sympy.pi), (z, a, sympy.oo)
    yield from calculus.integral("the chance", tails, beyond, 1 - sympy.erf(a), at={a: 1})
    chance = sympy.erfc(sympy.sqrt(sympy.log(rows) / 2))
    yield from calculus.limit(
        "its limit for BIC", chance, rows, sympy.oo, 0, near=10**12, within=1e-6
    )


@bic_consistency.simulated(false_alarm=1e-6)
def _(rng: np.random.Generator) -> Checks:
    """How often aic and bic overfit 100 rows, in 6000 trials, by Hoeffding's bound."""
    trials, size = 6000, 100
    sums, margin = rng.normal(size=(trials, size)).sum(axis=1), hoeffding(trials, 1, 1e-6 / 2)
    yield compare("aic", larger_wins(est.aic, sums, size), "=", math.erfc(1), tolerance=margin)
    share = larger_wins(lambda fit, count: est.bic(fit, count, size), sums, size)
    yield compare("bic", share, "=", math.erfc(math.sqrt(math.log(size) / 2)), tolerance=margin)
