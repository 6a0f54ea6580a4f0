"""All that may kill a mutant of `estimators`: the claims' evidence, and the contracts, strictly.

A trial is one piece of evidence, or one contract on one estimator. Nothing here imports
`estimators` before a trial does, so a warm process can be forked for each mutant, nor `theorems`
before the process has moved into its own copy.
"""

from importlib import import_module

from tests.mutation.trials import first_objection, surveyed

PACKAGE = "estimators"


def warm_up():
    """Load all that does not depend on `estimators`, and spend no time on shrinking failures."""
    from hypothesis import strategies

    from theorems import sampling
    from theorems.claims.core import search
    from theorems.conformance import checking

    for module in ("theorems.claims.verification", "theorems.claims.core.calculus", "sympy"):
        import_module(module)
    search.search(lambda k: [], strategies.fixed_dictionaries({"k": strategies.integers()}), 0, 1)
    sampling.SHRINK_SECONDS, checking._SHRINKING = 0, (0, 0)


def _trials():
    import theorems
    from tests.contracts.ours import CHECKS

    for claim in theorems.catalogue().values():
        kinds = [evidence.kind for evidence in claim.evidence]
        yield from ((claim.id, i) for i, kind in enumerate(kinds) if kind not in ("proof", "sympy"))
    yield from ((contract, number) for number, (contract, _, _) in enumerate(CHECKS))


def _objection(name, number):
    """None if the trial passes. Else how it ended, and what it said."""
    from tests.contracts.ours import CHECKS, checked_strictly
    from theorems.claims.index import find
    from theorems.claims.verification import run

    if "." in name:
        report = run(find(name), find(name).evidence[number])
        if report.status == "holds":
            return None
        refuted = report.status == "fails" and not report.detail.startswith("raised")
        return "failed" if refuted else "raised", f"{name}: {report.detail}"
    report = checked_strictly(*CHECKS[number])
    if report:
        return None
    return "failed" if report.verdict == "violates" else "raised", f"{name}: {report.verdict}"


def survey():
    return surveyed(PACKAGE, _trials(), _objection)


def judge(seconds):
    return first_objection(PACKAGE, _objection, seconds, grace=5)
