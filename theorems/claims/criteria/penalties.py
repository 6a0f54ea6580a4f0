"""AIC and BIC: what they choose, and how AIC relates to cross-validation.

The running example is a Gaussian of variance 1. The smaller model fixes its mean at 0, and the
larger one fits it. On n rows, fitting the mean raises log L by n mean^2 / 2.
"""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Erratum, Page, Proof, Source, above, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare, hoeffding, refuted
from theorems.claims.core.draws import Array, fractions, samples
from theorems.expressions.evaluate import Values, evaluate
from theorems.expressions.functions import approximate
from theorems.formulas import criteria
from theorems.formulas.criteria import d, log_likelihood, n
from theorems.formulas.jackknife import leave_one_out_mean as loo
from theorems.formulas.notation import (
    define,
    equal,
    for_all,
    integers,
    log,
    mean_over,
    reals,
    step,
    sum_over,
)
from theorems.formulas.probability import population, w, z
from theorems.formulas.sample import i, mean, x
from theorems.formulas.sample import plug_in_variance as v
from theorems.kernel.rules import Theorem
from theorems.kernel.terms import Operand
from theorems.proving.derived import relation_in

page = Page()

AIC = define("AIC", criteria.aic, log_likelihood, d)
BIC = define("BIC", criteria.bic, log_likelihood, d)


def larger_wins(
    criterion: Callable[[float, int], float | Fraction], sums: Iterable[float], size: int
) -> float:
    """The share of samples, known by their sums, on which the criterion prefers a fitted mean."""
    smaller = criterion(0, 0)
    return float(np.mean([criterion(total**2 / (2 * size), 1) < smaller for total in sums]))


def chance_on_signs(size: int, heads: Fraction = Fraction(1, 2)) -> Fraction:
    """That AIC prefers a fitted mean on random signs, by going through the numbers of heads."""
    rises = [Fraction((2 * k - size) ** 2, 2 * size) for k in range(size + 1)]
    won = (k for k, rise in enumerate(rises) if est.aic(rise, 1) < est.aic(0, 0))
    up, down = heads.numerator, heads.denominator - heads.numerator
    ways = sum(math.comb(size, k) * up**k * down ** (size - k) for k in won)
    return Fraction(ways, heads.denominator**size)


mu, sigma2, theta = reals("mu sigma2 theta")
sampled, row = population.draws(n), population.one()
value = x[population.draw(w, i)]

sample_mean = define("m", mean_over(value, i, n), w)
log_l = define("logL", -sum_over((value - theta) ** 2, (i, 1, n)) / 2, w, theta)
wins = define("wins", 1 - step(AIC(log_l(w, sample_mean(w)), 1) - AIC(log_l(w, 0), 0)), w)
chance_to_win = define("chance_to_win", sampled.expected(wins(w)))()
moments = [equal(row.expected(x[z]), mu), equal(row.expected((x[z] - mu) ** 2), sigma2)]


def signs(size: int, heads: Fraction = Fraction(1, 2)) -> Values:
    chances = {"M": 2, "P": [1 - heads, heads], "x": [-1, 1]}
    return {"n": size, **chances, "mu": 2 * heads - 1, "sigma2": 4 * heads * (1 - heads)}


aic_growth = page.claim(
    "criteria.aic-growth",
    "A wrong family of models need not drive AIC to the larger ones",
    Source(sections=("1.3",)),
    """AIC takes a larger model in the end if that is nearer the truth, and not just because both
    are wrong. Draw n rows from any population of mean mu and variance sigma2, where x[z] has chance
    P[z]. It is finite, so no Gaussian describes it. AIC chooses between N(0, 1) and N(theta, 1),
    whose likelihood is greatest at the sample mean. If mu = 0 and sigma2 = 1, as for fair signs,
    the larger model wins with chance at most 1/2, however large n is. If mu != 0, its chance to
    lose falls at least like 1/n.""",
    given=[n >= 1, *population.setting, population.nonnegative, *moments],
    then=[
        for_all(log_l(w, theta) <= log_l(w, sample_mean(w)), sampled.outcomes),
        chance_to_win <= (sigma2 + n * mu**2) / 2,
        (n * mu**2 - 4) * (1 - chance_to_win) <= 2 * sigma2,
    ],
    erratum=Erratum(
        printed="When no model of the family is true, the one that AIC picks keeps growing with n.",
        correction="It keeps growing only while more parameters bring it nearer the truth.",
        remark="The notes are loose. They have in mind an endless list of ever better models.",
    ),
)

(m,) = reals("m")
_win, _stray = 1 - step(2 - n * m**2), n * (m - mu) ** 2


@lemma(
    "a win takes a mean far from 0, and a loss one near it",
    given=[n >= 1],
    then=[
        _win <= _stray / 2 + n * mu * m - n * mu**2 / 2,
        (n * mu**2 - 4) * (1 - _win) <= 2 * _stray,
    ],
)
def far_or_near(p: Proof) -> None:
    squares = [p.times(p.use("square", "a square", a=root), n) for root in (m, m - mu, 2 * m - mu)]
    for goal in p.goals:
        with p.cases(goal, n * m**2 <= 2, "The larger model loses, or it wins.") as case:
            for q in case.if_so, case.if_not:
                q.have(goal, "by those squares", *squares)


@aic_growth.proof(instance={**signs(3), "theta": 1}, neighbour=chance_to_win <= Fraction(1, 5))
def _(p: Proof) -> None:
    rarely, finally_wins = map(relation_in, p.goals[1:])
    drawn, every = define("", value, i), [sampled.outcomes]

    def gain(q: Proof, guess: Operand) -> Theorem:
        squares = q.fact("squares-about", f=drawn, m=n, a=guess)
        rise = equal(
            log_l(w, sample_mean(w)), log_l(w, guess) + n * (sample_mean(w) - guess) ** 2 / 2
        )
        return q.have(rise, "measure the squares from the mean", squares)

    with p.for_each(p.goal, "Take a sample.") as q:
        room = q.times(q.use("square", "a square", a=sample_mean(w) - theta), n)
        q.have(q.goal, "together", gain(q, theta), room)
    simple = _win.replace({m: sample_mean(w)})
    with p.for_each(for_all(equal(wins(w), simple), *every), "Compare the two AICs.") as each:
        each.chain(wins(w), putting("put that in", gain(each, 0), giving=simple))
    chance = p.chain(chance_to_win, putting("put that in", each.theorem))
    known: dict[str, Any] = {"f": define("", x[z], z), "a": mu}
    total = p.use("total-chance", "the chances add up to 1")
    centre = p.use("mean-of-draws", "the sample mean has mean mu", **known)
    spread = p.use("variance-of-mean", "and variance sigma2/n", **known, b=sigma2)
    weights = p.use("chance-nonnegative", "no chance is negative", over=every)
    upper, lower = (
        p.average(
            p.use(far_or_near, "by the lemma", part=part, over=every, m=sample_mean(w)), weights
        )
        for part in (0, 1)
    )
    excess = n * mu**2 - 4
    parts = [(1, upper), (-1, chance), (-n / 2, spread), (-n * mu, centre), (n * mu**2 / 2, total)]
    p.combine(rarely, "average the first bound", *parts)
    parts = [(1, lower), (excess, chance), (-2 * n, spread), (excess, total)]
    p.combine(finally_wins, "and the second", *parts)


@aic_growth.counterexample
def _() -> Checks:
    """Fair signs, where AIC chooses between N(0, 1) and N(mu, 1)."""
    label = "the larger model should take over, but its chance on 1000 rows"
    yield refuted(compare(label, chance_on_signs(1000), ">", Fraction(1, 2)))


@aic_growth.exact
def _() -> Checks:
    """The chance that aic prefers the larger model on 3 and on 4 fair signs, and on 100 signs with
    70% heads."""
    yield compare("on 3 rows", chance_on_signs(3), "=", evaluate(chance_to_win, signs(3)))
    yield compare("on 4 rows", chance_on_signs(4), "=", Fraction(1, 8))
    biased = signs(100, Fraction(7, 10))
    lost = (100 * biased["mu"] ** 2 - 4) * (1 - chance_on_signs(100, Fraction(7, 10)))
    label = "the bound on its chance to lose"
    yield from aic_growth.statement.conclusion_at(label, biased, part=2, left=lost)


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
    """For the simplest model, the formula of AIC and the work of leaving out each row give nearly
    the same answer, if the model has the spread of the data right. Fit N(mu, 1) to n values of
    plug-in variance v. Without its constant, -2 log L is the sum of squared errors, so AIC is nv +
    2. The leave-one-out error is (n/(n - 1))^2 v. Summed over the rows, it exceeds AIC by 2(v - 1)
    plus v times a remainder, whose limit 0 is computed. So the two estimate the same optimism just
    when v tends to 1, the variance that the model assumes.""",
    given=[n >= 2],
    then=[equal(LOO, (n / (n - 1)) ** 2 * v), equal(gap, 2 * (v - 1) + v * remainder)],
    unproved="""Only the Gaussian mean is covered, not Stone's general equivalence, and the limit is
    computed by sympy.""",
)


@aic_cross_validation.proof(
    instance={"n": 3, "x": [1, 2, 6]}, neighbour=equal(LOO, n / (n - 1) * v)
)
def _(p: Proof) -> None:
    stretched = for_all(equal(x[i] - loo(i), n / (n - 1) * (x[i] - mean)), (i, 1, n))
    each = p.have(stretched, "the others are the total, less x[i]")
    error = p.chain(LOO, putting("row by row", each, giving=(n / (n - 1)) ** 2 * v))
    ratio = p.have(equal(n * (n / (n - 1)) ** 2, n + 2 + remainder), "divide out the polynomials")
    p.combine(equal(gap, 2 * (v - 1) + v * remainder), "put both in", (n, error), (v, ratio))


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
    """On all but the smallest data sets, BIC leans more towards small models than AIC does. Of two
    models, one has d parameters and the log-likelihood small, and the other has k > d and the
    log-likelihood large. With n >= 8 rows, BIC puts the larger model further behind than AIC does,
    so it never chooses that one unless AIC does too. The charges are equal at n = e^2, about 7.39,
    and up to 7 rows BIC is the softer: that is computed.""",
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
    """With more and more data BIC stops taking a needless parameter, while AIC keeps taking it now
    and then. Let the data be N(0, 1), and choose between that model and N(mu, 1). A criterion that
    charges c for the mean takes the needless parameter with chance erfc(sqrt(c/2)). For AIC that is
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
