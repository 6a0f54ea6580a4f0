"""AIC, AICc and BIC, on the scale where smaller is better and the fit counts -2 log L."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from random import Random
from typing import Any

from theorems.contracts.model import (
    Case,
    Choice,
    Comparison,
    Contract,
    Expected,
    Form,
    Inapplicable,
    Law,
    Numbers,
    Quantity,
    Right,
    Role,
    Run,
    Slot,
    Suite,
    Trial,
    Vector,
    exactly,
    law,
)
from theorems.contracts.names import key
from theorems.contracts.shared import layouts, values, vectors
from theorems.contracts.shared.shrinks import fewer, simply
from theorems.contracts.signs import Sign
from theorems.expressions.evaluate import evaluate
from theorems.expressions.functions import approximate
from theorems.formulas import criteria

SCALE = {
    "total": "the criterion of all rows",
    "per-row": "that, divided by n",
    "larger-is-better": "the total times -1/2: log L less a penalty, as Schwarz wrote it",
}
CONSTANT = {
    "full-likelihood": "from least squares, -2 log L = n log(2 pi RSS/n) + n",
    "constant-dropped": "it lacks terms that depend on n alone, as n log(RSS/n) does",
}
COUNTED = {
    "parameters-as-given": "from least squares, k is the number that is passed",
    "one-more-parameter": "the noise variance, or the intercept, is added to it",
    "two-more-parameters": "both are added",
}


def _fit_measure(slot: Slot) -> float:
    log_likelihood: float = slot.value
    if slot.dialect.get("likelihood") == "itself":
        return math.exp(log_likelihood)
    if slot.words & {"deviance", "chi", "chisq"}:
        return -2 * log_likelihood
    if "aic" in slot.words:
        return float(2 * slot.case["n_parameters"] - 2 * log_likelihood)
    negated = key(slot.parameter.name).startswith(("neg", "m2"))
    if negated or {"nll", "negative", "minus"} & slot.words:
        return -log_likelihood * (2 if {"2", "two"} & slot.words else 1)
    return log_likelihood


def _fit_scales(slot: Slot) -> Iterator[Choice]:
    if key(slot.parameter.name) in ("l", "likelihood", "lik", "maxlikelihood", "lhat", "lmax"):
        yield Choice("likelihood", ("as its logarithm", "itself"), True, "as its logarithm")


def _squares(slot: Slot) -> float:
    total = float(sum(error**2 for error in slot.case["residuals"]))
    if slot.words & {"rss", "sse", "ssr", "ss", "sum"}:
        return total
    mean = total / len(slot.case["residuals"])
    return math.sqrt(mean) if "rmse" in slot.words else mean


def _fitted(case: Case) -> list[float]:
    return [10.0 + row % 5 for row in range(len(case["residuals"]))]


def _observed(slot: Slot) -> Any:
    pairs = zip(_fitted(slot.case), slot.case["residuals"], strict=True)
    return layouts.array(slot, list(map(sum, pairs)))


_FIT = Role(
    "log_likelihood",
    "log_likelihood loglik loglike ll llf logL lnL llh logp nll neg_log_likelihood deviance "
    "likelihood L chi2 chisq aic",
    "number",
    True,
    "log ln loglik loglike likelihood lik ll nll aic",
    supply=_fit_measure,
    choices=_fit_scales,
    shrinks=(simply("log_likelihood", -10.0),),
)
_SQUARES = Role(
    "rss",
    "rss sse ssr ss_res mse rmse",
    "number",
    True,
    "rss sse ssr mse",
    guessable=False,
    supply=_squares,
    other_measures="sigma2",  # a known variance gives Mallows' form, which has no logarithm
)
_array = partial(Role, kind="array", required=True, choices=layouts.container_choice)
_RESIDUALS = _array(
    "residuals", "residuals resid residual errors res", guessable=False, supply=layouts.array
)
_OBSERVED = _array(
    "y", "y y_true observed actual y_obs targets truth", stems="true actual", supply=_observed
)
_FITTED = _array(
    "fitted",
    "fitted y_pred y_hat predicted predictions y_fit",
    stems="pred preds predicted hat fitted",
    supply=lambda slot: layouts.array(slot, _fitted(slot.case)),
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
_ROWS = Role(
    "n",
    "n n_samples n_obs num_obs sample_size num_samples size m T",
    "count",
    True,
    "obs observations samples sample points data rows records examples cases instances",
)
_RELATIVES = "qaic qaicc ebic sabic extended adjusted modified generalized generalised consistent"
_OTHERS = "model X sigma2 variance result"
_FOREIGN = f"rss sse ssr mse residuals y y_true y_pred {_OTHERS}"


def _readings(case: Case) -> Iterator[tuple[float, int, tuple[str, ...]]]:
    """(log-likelihood, number of parameters, variants) for each convention."""
    if "residuals" not in case:
        yield case["log_likelihood"], case["n_parameters"], ()
        return
    n, circle = case["n"], math.log(2 * math.pi)
    core = math.log(sum(error**2 for error in case["residuals"]) / n)
    constants = [(circle + 1, "full-likelihood")]
    constants += [(constant, "constant-dropped") for constant in (0, 1, circle, math.log(n))]
    for (constant, kept), (more, counted) in product(constants, enumerate(COUNTED)):
        yield -n * (core + constant) / 2, case["n_parameters"] + more, (kept, counted)


def _slips(name: str, fit: float, d: int, n: int, penalty: float) -> Iterator[tuple[str, float]]:
    room = max(n - d - 1, 1)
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
        "that of AICc": 2 * d + 2 * d * (d + 1) / room,
        "subtracted": -penalty,
    }
    if name == "aicc":
        penalties |= {
            "2k + 4k(k + 1)/(n - k - 1)": 2 * d + 4 * d * (d + 1) / room,
            "2k + k(k + 1)/(n - k - 1)": 2 * d + d * (d + 1) / room,
            "2k + 2k(k - 1)/(n - k - 1)": 2 * d + 2 * d * (d - 1) / room,
            "2k + 2k(k + 1)/(n - k)": 2 * d + 2 * d * (d + 1) / (room + 1),
            "2k + 2k(k + 1)/(n - k + 1)": 2 * d + 2 * d * (d + 1) / (room + 2),
            "2k + 2k(k + 1)/n - k - 1": d + 2 * d * (d + 1) / n - 1,
            "2k + 2kn/(n - k - 1)": 2 * d + 2 * d * n / room,
            "2k(k + 1)/(n - k - 1) alone": 2 * d * (d + 1) / room,
        }
    due = {"aic": "2k", "aicc": "2k + 2k(k + 1)/(n - k - 1)", "bic": "k ln n"}[name]
    for wrong, value in penalties.items():
        yield f"The penalty is {wrong}. It should be {due}, added.", -2 * fit + value
    yield "The log-likelihood has the wrong sign.", 2 * fit + penalty
    yield "The log-likelihood lacks its factor 2.", -fit + penalty


def expect(name: str, run: Run, quantity: str) -> Expected:
    run.require_answer()
    case, n = run.case, run.case.get("n", 1)
    rights: list[Right] = []
    mistakes: list[tuple[str, float]] = []
    for fit, d, variants in _readings(case):
        known = {"log_likelihood": fit, "d": d, "n": n}
        value = evaluate(getattr(criteria, name), known, approximate)
        rights.append(Right(value, (*variants, "total")))
        rights.append(Right(-value / 2, (*variants, "larger-is-better")))
        if "n" in case:
            rights.append(Right(value / n, (*variants, "per-row")))
        mistakes += _slips(name, fit, d, n, float(value) + 2 * fit)
    scale = abs(fit) + abs(float(rights[0].value))
    return Expected(rights, scale, mistakes, {"n": n} if "n" in case else {})


def _is_least_squares(takes: Callable[[str], bool]) -> bool:
    return any(map(takes, ("rss", "residuals", "fitted")))


def _case(takes: Callable[[str], bool], fit: float, d: int, n: int) -> Case:
    if _is_least_squares(takes):
        residuals = [(7 * row % 11 - 4.75) * fit / 64 for row in range(n)]
        return {"residuals": residuals, "n_parameters": d, "n": n}
    return {"log_likelihood": fit, "n_parameters": d, **({"n": n} if takes("n") else {})}


def probes(takes: Callable[[str], bool]) -> list[Case]:
    return [_case(takes, -n * 13 / 7, d, n) for d, n in [(3, 50), (5, 23), (2, 101)]]


def cases(rng: Random, trial: Trial) -> Iterator[Case]:
    squares = _is_least_squares(trial.takes)
    for n in (10, 7, 8, 30, 100) if squares else (10, 5, 7, 8, 30, 100, 1000, 100_000):
        # A density can exceed 1, so a log-likelihood can be positive.
        for sign in (-1, -1, 1):
            fit = sign * rng.randrange(1, 3000) / (7 if n > 10 else 8)
            yield _case(trial.takes, fit, rng.randint(1, min(n - (4 if squares else 2), 20)), n)


@law(
    "saturated",
    lambda rng, trial: [_case(trial.takes, -12.5, 8, 8)],
    "criteria.aicc",
    "robustness",
    quantity="value",
    shrinks=False,
)
def _saturated(trial: Trial, case: Case) -> Iterator[Comparison]:
    """With more parameters than rows it refuses, or is no smaller than with one parameter."""
    run = trial.run(case)
    if run.error is not None or not math.isfinite(run["value"]):
        yield Comparison("outcome", "no number", exactly("no number"))
        return
    smaller = trial.run({**case, "n_parameters": 1})
    if smaller.error is not None:
        raise Inapplicable("it declines so few rows")
    hint = "n - k - 1 is negative, so too many parameters are rewarded. Refuse, or return inf."
    yield Comparison("value", run["value"], exactly(smaller["value"]), ">=", hint)


def _vectors(criterion: str, *own: tuple[str, str]) -> Iterator[Vector]:
    from theorems.expressions.sympy_forms import to_sympy  # checking code starts without sympy

    for (name, catches), fit, d, n in [
        *((mistake, -12.5, 3 + 2 * i, 50 + i) for i, mistake in enumerate(own)),
        (("fit-not-doubled", "The log-likelihood lacks its factor 2."), -140.25, 2, 100),
        (("absolute-fit", "A positive log-likelihood loses its sign."), 7.5, 4, 30),
    ]:
        case = {"log_likelihood": fit, "n_parameters": d, "n": n}
        answer, *_ = vectors.answers("value", expect(criterion, Run(case, {}), "value"))
        known = {"log_likelihood": Fraction(fit), "d": d, "n": n}
        formula = to_sympy(getattr(criteria, criterion))
        exact = formula.subs({s: known[s.name] for s in formula.free_symbols}).doit()
        answer = replace(answer, value=float(answer.value), variants=(), closed_form=str(exact))
        yield Vector(name, catches, case, [answer])


_FIT_WORDS = "l,ll*,log*,ln*,*likel*,nll,rss,sse,ssr,mse,resid*,chi*,deviance"
_SIZE = "uses:k,p,d,m,df,dof,*param*,npar*,*free,coef*,*features,order,degree,dim*,*vars,predictors"
_NO_CRITERION = "fits calls:upper,strip,match,startswith named:plot*,weight*,delta,select*,best"


def _signs(names: str, others: str) -> tuple[Sign, ...]:
    never = f"{_NO_CRITERION} named:{others}"
    return (
        Sign(f"penalises named:{names} uses:{_FIT_WORDS},y,model,fit* {_SIZE}", never),
        Sign(f"penalises returns:{names} uses:{_FIT_WORDS} {_SIZE}", never),
        Sign(f"penalises says:{names} takes:{_FIT_WORDS} {_SIZE}", never),
        Sign(f"penalises named:{names} takes:{_FIT_WORDS}", f"named:{others},delta", "terms"),
    )


def _contract(
    name: str,
    summary: str,
    statement: str,
    claim: str,
    *more: Law,
    signs: tuple[Sign, ...],
    suite: Suite,
) -> Contract:
    numbers = Numbers((Quantity("value", f"{name} value criterion score"),), partial(expect, name))
    # An optional n may ask AIC for its small-sample correction.
    rows = replace(_ROWS, required=False, on_demand=True)
    return Contract(
        name,
        summary,
        (
            Form((_FIT, _PARAMETERS, rows if name == "aic" else _ROWS), foreign=_FOREIGN),
            Form((_SQUARES, _PARAMETERS, _ROWS), foreign=f"residuals y y_true {_OTHERS}"),
            Form((_RESIDUALS, _PARAMETERS), (rows,), _FOREIGN),
            Form((_OBSERVED, _FITTED, _PARAMETERS), (rows,), _OTHERS),
        ),
        numbers,
        probes,
        (
            values.value_law(numbers, cases, "value", statement, claim),
            values.precision(numbers, lambda rng, trial: probes(trial.takes)),
            *more,
        ),
        (SCALE, CONSTANT, COUNTED),
        signs=signs,
        suite=suite,
        other_methods=_RELATIVES if name == "aicc" else f"aicc {_RELATIVES}",
    )


AIC = _contract(
    "aic",
    "Akaike's information criterion.",
    "AIC = -2 * log_likelihood + 2 * n_parameters",
    "criteria.optimism",
    signs=_signs("aic,aics,akaike", "aicc,c,qaic,corrected,small,caic,bic,schwarz"),
    suite=Suite(
        "Smaller is better. n plays no part.",
        partial(_vectors, "aic", ("penalty-halved", "The penalty is k, not 2k.")),
    ),
)
AICC = _contract(
    "aicc",
    "AIC with its correction for small samples.",
    "AICc = AIC + 2k(k + 1)/(n - k - 1), for k parameters",
    "criteria.aicc",
    _saturated,
    signs=(
        *_signs("aicc", "bic")[:2],
        Sign("penalises named:aicc|named:aic,akaike&named:corrected,small", _NO_CRITERION),
        Sign("penalises named:ai named:cc", _NO_CRITERION),  # the words of `AICc`
    ),
    suite=Suite(
        "Smaller is better.",
        partial(_vectors, "aicc", ("term-doubled", "The small-sample term is doubled.")),
    ),
)
BIC = _contract(
    "bic",
    "The Bayesian information criterion.",
    "BIC = -2 * log_likelihood + n_parameters * ln(n)",
    "criteria.bic-tougher",
    signs=_signs("bic,bics,schwarz,sbc", "aic,aicc,akaike"),
    suite=Suite(
        "Smaller is better. log is the natural logarithm.",
        partial(
            _vectors,
            "bic",
            ("aic-penalty", "The penalty is 2k, not k log n."),
            ("base-ten", "The logarithm has base 10."),
        ),
    ),
)
