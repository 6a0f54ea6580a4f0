"""AIC's charge is right only for many rows. For few, the corrected criterion charges more."""

from fractions import Fraction

from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Page, Proof, Source, at_most, equals
from theorems.claims.core.checks import Checks
from theorems.claims.criteria.penalties import AIC
from theorems.formulas import criteria
from theorems.formulas.criteria import d, log_likelihood, n
from theorems.formulas.notation import define, equal
from theorems.proving.derived import relation_in

page = Page()

AICC = define("AICc", criteria.aicc)()
excess = AICC - AIC(log_likelihood, d)

aicc = page.claim(
    "criteria.aicc",
    "AICc charges more than AIC, by what a Gaussian regression on few rows needs",
    Source(beyond="the small-sample correction of AIC"),
    """With few rows for each parameter, AIC charges too little, and the corrected criterion makes
    up for it. For d parameters and n > d + 1 rows, it charges n/(n - d - 1) times as much as AIC.
    The excess is never negative, and at most 2d (d + 1)(d + 2)/n, so it fades as n grows. For a
    Gaussian linear regression that holds the truth, with the noise variance among its d parameters,
    that charge is exactly the expected optimism of -2 log L: this is computed for three sizes.""",
    given=[d >= 0, n > d + 1],
    then=[
        equal(AICC, -2 * log_likelihood + 2 * d * n / (n - d - 1)),
        excess >= 0,
        excess <= 2 * d * (d + 1) * (d + 2) / n,
    ],
    unproved="""That the charge is the optimism of a Gaussian regression rests on the chi-squared
    law of its residuals, and is computed by sympy for three sizes.""",
)


@aicc.proof(
    instance={"n": 10, "d": 3, "log_likelihood": -7}, neighbour=excess <= 2 * d * (d + 1) / n
)
def _(p: Proof) -> None:
    charge, positive, fading = map(relation_in, p.goals)
    p.have(charge, "put the two charges over one denominator")
    extra = 2 * d * (d + 1) / (n - d - 1)
    p.have(positive, "as it is that", p.have(extra >= 0, "no factor is negative"))
    spare = 2 * d * (d + 1) * (d + 1) * (n - d - 2) / (n * (n - d - 1))
    p.chain(
        excess,
        equals(fading.right - spare, "put them over one denominator"),
        at_most(fading.right, "as shown", p.have(spare >= 0, "no factor is negative")),
    )


@aicc.calculus
def _() -> Checks:
    """The optimism of a Gaussian regression, against the charge of aicc.

    With c columns and noise of variance 1, the fitted variance is q/n, where q is chi-squared with
    n - c degrees of freedom. New targets miss the fit by n + c in squares, independently of q. So
    they score n (n + c)/q on average, where the training rows score n.
    """
    import sympy

    from theorems.claims.core import calculus

    q = sympy.Symbol("q", positive=True)
    for rows, columns in (5, 1), (8, 2), (9, 3):
        half = (rows - columns) // 2
        density = q ** (half - 1) * sympy.exp(-q / 2) / (2**half * sympy.factorial(half - 1))
        gap = sympy.expand((rows * (rows + columns) / q - rows) * density)
        charge = est.aicc(Fraction(0), columns + 1, rows)
        yield from calculus.integral(f"n = {rows}, c = {columns}", gap, (q, 0, sympy.oo), charge)


@aicc.tested(fit=st.integers(-50, 0), count=st.integers(0, 9), spare=st.integers(1, 40))
def _(fit: int, count: int, spare: int) -> Checks:
    """aicc has that value, and exceeds aic within those bounds."""
    values = {"log_likelihood": fit, "d": count, "n": count + 1 + spare}
    corrected = est.aicc(Fraction(fit), count, values["n"])
    yield from aicc.statement.at("aicc", values, left=corrected)
    for part in (1, 2):
        yield from aicc.statement.at(
            "its excess", values, part=part, left=corrected - est.aic(fit, count)
        )
