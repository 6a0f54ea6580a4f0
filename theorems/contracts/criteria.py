"""AIC and BIC, on the scale where smaller is better and the fit counts -2 log L."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from theorems.contracts.model import (
    Case,
    Choice,
    Contract,
    Expected,
    Form,
    Numbers,
    Quantity,
    Right,
    Role,
    Run,
    Slot,
    Trial,
)
from theorems.contracts.names import key
from theorems.contracts.shared import values
from theorems.contracts.shared.shrinks import fewer, simply
from theorems.expressions.evaluate import evaluate
from theorems.expressions.functions import approximate
from theorems.formulas import criteria


def _fit_measure(slot: Slot) -> float:
    log_likelihood: float = slot.value
    if slot.dialect.get("likelihood") == "itself":
        return math.exp(log_likelihood)
    if "deviance" in slot.words:
        return -2 * log_likelihood
    negated = key(slot.parameter.name).startswith(("neg", "m2"))
    if negated or {"nll", "negative", "minus"} & slot.words:
        return -log_likelihood * (2 if {"2", "two"} & slot.words else 1)
    return log_likelihood


def _fit_scales(slot: Slot) -> Iterator[Choice]:
    if key(slot.parameter.name) in ("l", "likelihood", "lik", "maxlikelihood", "lhat", "lmax"):
        yield Choice("likelihood", ("as its logarithm", "itself"), True, "as its logarithm")


_FIT = Role(
    "log_likelihood",
    "log_likelihood loglik loglike ll llf logL lnL llh logp nll neg_log_likelihood deviance "
    "likelihood L",
    "number",
    True,
    "log ln loglik loglike likelihood lik ll nll",
    supply=_fit_measure,
    choices=_fit_scales,
    shrinks=(simply("log_likelihood", -10.0),),
)
_PARAMETERS = Role(
    "n_parameters",
    "n_parameters n_params n_par k d p df dof df_model dim",
    "count",
    True,
    "param params parameters par pars features coefs coefficients complexity free freedom order "
    "predictors vars variables weights terms",
    shrinks=(fewer("n_parameters", 1),),
)
_ROWS = "n n_samples n_obs num_obs sample_size num_samples size m T"
_ROW_STEMS = "obs observations samples sample points data rows records examples cases instances"
_FOREIGN = "rss sse ssr mse residuals y y_true y_pred model X sigma2 variance chi2"


def expect(name: str, run: Run, quantity: str) -> Expected:
    run.require_answer()
    fit, d, n = run.case["log_likelihood"], run.case["n_parameters"], run.case.get("n", 1)
    known = {"log_likelihood": fit, "d": d, "n": n}
    right = evaluate(getattr(criteria, name), known, approximate)
    penalty, wording = (2 * d, "2k") if name == "aic" else (d * math.log(n), "k ln n")
    penalties = {
        "k": d,
        "2k": 2 * d,
        "2(k + 1)": 2 * d + 2,
        "2(k - 1)": 2 * d - 2,
        "k ln n": d * math.log(n),
        "2k ln n": 2 * d * math.log(n),
        "k ln n / 2": d * math.log(n) / 2,
        "k log10 n": d * math.log10(n),
        "k log2 n": d * math.log2(n),
        "n ln k": n * math.log(max(d, 1)),
        "ln(k n)": math.log(max(d, 1) * n),
        "that of AICc": 2 * d + 2 * d * (d + 1) / max(n - d - 1, 1),
        "subtracted": -penalty,
    }
    mistakes = [
        *(
            (f"The penalty is {wrong}. It should be {wording}, added.", -2 * fit + value)
            for wrong, value in penalties.items()
        ),
        ("The log-likelihood has the wrong sign.", 2 * fit + penalty),
        ("The log-likelihood lacks its factor 2.", -fit + penalty),
    ]
    sizes = {"n": n} if "n" in run.case else {}
    return Expected([Right(right)], abs(fit) + penalty, mistakes, sizes)


def probes(takes: Callable[[str], bool]) -> list[Case]:
    return [
        {"log_likelihood": -n * 13 / 7, "n_parameters": d, "n": n}
        for d, n in [(3, 50), (5, 23), (2, 101)]
    ]


def cases(rng: Random, trial: Trial) -> Iterator[Case]:
    for n in (10, 5, 7, 8, 30, 100, 1000, 100_000):
        # A density can exceed 1, so a log-likelihood can be positive.
        for sign in (-1, -1, 1):
            yield {
                "log_likelihood": sign * rng.randrange(1, 3000) / (7 if n > 10 else 8),
                "n_parameters": rng.randint(1, min(n - 2, 20)),
                **({"n": n} if trial.takes("n") else {}),
            }


def _contract(name: str, summary: str, statement: str, claim: str) -> Contract:
    numbers = Numbers((Quantity("value", f"{name} value criterion score"),), partial(expect, name))
    # An optional n may ask AIC for its small-sample correction.
    rows = Role("n", _ROWS, "count", name == "bic", _ROW_STEMS, on_demand=name == "aic")
    return Contract(
        name,
        summary,
        (Form((_FIT, _PARAMETERS, rows), foreign=_FOREIGN),),
        numbers,
        probes,
        (
            values.value_law(name, numbers, cases, "value", statement, claim),
            values.precision(name, numbers, lambda rng, trial: probes(trial.takes)),
        ),
        other_methods="aicc qaic",
    )


AIC = _contract(
    "aic",
    "Akaike's information criterion.",
    "AIC = -2 * log_likelihood + 2 * n_parameters",
    "criteria.optimism",
)
BIC = _contract(
    "bic",
    "The Bayesian information criterion.",
    "BIC = -2 * log_likelihood + n_parameters * ln(n)",
    "criteria.bic-tougher",
)
