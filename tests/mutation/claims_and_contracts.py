"""All that may kill a mutant of `estimators`: the claims' evidence, and the contracts, strictly.

A trial is one piece of evidence, or one contract on one estimator. Nothing here imports
`estimators` before a trial does, so a warm process can be forked for each mutant.
"""

import signal
from importlib import import_module
from pathlib import Path

from tests.mutation.survey import surveyed

PACKAGE = "estimators"
# A trial is stuck after this much CPU time, plus so many times what it takes under coverage.
GRACE, PATIENCE = 5, 5


def _interval(method):
    def interval(data, statistic, n_resamples, confidence, seed):
        estimate = import_module(PACKAGE).bootstrap(
            data, statistic, n_resamples=n_resamples, rng=seed
        )
        return estimate.interval(confidence, method)

    return interval


def _evaluation(X, y, seed):
    est = import_module(PACKAGE)
    return est.cross_validate(est.NearestNeighbor(), X, y, rng=seed).error


# The contract, the estimator or its name, and the variant that the manual promises.
CHECKS = [
    ("jackknife", "jackknife", None),
    ("bootstrap", "bootstrap", "divisor-B"),
    ("interval", "bootstrap", "bca"),
    *(("interval", _interval(method), method) for method in ("normal", "basic", "percentile")),
    ("k-fold", "k_fold", "even-folds"),
    ("cross-validation", "cross_validate", "per-fold"),
    ("cross-validation", "leave_one_out", None),
    ("point632", "bootstrap_error", "out-of-bag-per-row,training-full-fit"),
    ("point632", "point632", "weight-0.632"),
    ("point632-plus", "bootstrap_error", "clip-correction,out-of-bag-per-row"),
    ("point632-plus", "point632_plus", "clip-correction"),
    ("bias-variance", "bias_variance", "divisor-B"),
    ("aic", "aic", None),
    ("bic", "bic", None),
    ("perceptron", "Perceptron", None),
    ("perceptron", "BatchPerceptron", None),
    ("pocket", "Pocket", None),
    ("bagging", "Bagging", "vote"),
    ("adaboost", "AdaBoost", None),
    ("evaluation", _evaluation, None),
]


def warm_up():
    """Load all that does not depend on `estimators`, and spend no time on shrinking failures."""
    from hypothesis import strategies

    from theorems.claims.core import search
    from theorems.conformance import checking

    for module in ("theorems.claims.verification", "theorems.claims.core.calculus", "sympy"):
        import_module(module)
    search.search(lambda k: [], {"k": strategies.integers()}, 0, 1)
    search.SHRINK_SECONDS, checking._SHRINKING = 0, (0, 0)


def _trials():
    import theorems

    for claim in theorems.catalogue().values():
        kinds = [evidence.kind for evidence in claim.evidence]
        yield from ((claim.id, number) for number, kind in enumerate(kinds) if kind != "proof")
    yield from ((contract, number) for number, (contract, _, _) in enumerate(CHECKS))


def _objection(name, number):
    """None if the trial passes. Else how it ended, and what it said."""
    import theorems
    from theorems.claims.index import find
    from theorems.claims.verification import run

    if "." in name:
        report = run(find(name), find(name).evidence[number])
        if report.status == "holds":
            return None
        refuted = report.status == "fails" and not report.detail.startswith("raised")
        return "failed" if refuted else "raised", f"{name}: {report.detail}"
    _, target, variant = CHECKS[number]
    target = target if callable(target) else getattr(import_module(PACKAGE), target)
    report = theorems.check(name, target, variant=variant, strict=True)
    if report:
        return None
    return "failed" if report.verdict == "violates" else "raised", f"{name}: {report.verdict}"


def survey():
    return surveyed(PACKAGE, _trials(), _objection)


def judge(seconds):
    """The first objection of these trials, which come with their usual seconds, or None."""
    signal.setitimer(signal.ITIMER_PROF, GRACE)
    try:
        package = import_module(PACKAGE)
    except Exception as error:
        return "raised", f"on import: {error!r}"
    assert Path(package.__file__).is_relative_to(Path.cwd()), "this is not the mutated copy"
    for trial, usual in seconds.items():
        signal.setitimer(signal.ITIMER_PROF, GRACE + PATIENCE * usual)
        if objection := _objection(*trial):
            return objection
    return None
