"""Each law of a contract as a case in your own pytest suite."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial, wraps
from typing import Any

import pytest

from theorems.conformance.checking import check
from theorems.conformance.options import Options
from theorems.conformance.outcomes import LawReport
from theorems.conformance.report import CheckReport
from theorems.contracts import contract_named
from theorems.contracts.model import Contract
from theorems.outcome import UsageError, unknown_name

__all__ = ["parametrize_with_laws"]


def parametrize_with_laws(
    contract: str | Contract,
    implementation: Any,
    *,
    expected_failures: Mapping[str, str] | None = None,
    returns: str | Sequence[str] | None = None,
    variant: str | Sequence[str] | None = None,
    arguments: str | Sequence[str] = (),
    method: str | None = None,
    strict: bool = False,
    seed: int = 0,
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Run a test once for each law. The test takes the argument `law`, and calls `law()`.

    `expected_failures` gives a reason for the id of each law that is known to fail. The other
    options are those of `theorems.check`. Nothing is checked until the first case runs.
    """
    __tracebackhide__ = True
    chosen = contract_named(contract) if isinstance(contract, str) else contract
    Options.of_keywords(returns, variant, arguments).validate(chosen)
    ids = [law.id for law in chosen.laws]
    reasons = _reasons(expected_failures or {}, ids)
    # Laws share one reading and one choice of variants, so one check serves them all. It is not
    # strict, since a verdict of `violates` for a robustness law would hide an inconclusive one.
    read = partial(check, returns=returns, variant=variant, arguments=arguments, method=method)
    report = cache(partial(read, contract, implementation, seed=seed))

    def decorate(test: Callable[..., None]) -> Callable[..., None]:
        @wraps(test)
        def case(*args: Any, law: str, **fixtures: Any) -> None:
            __tracebackhide__ = True
            calls = []

            def run_law() -> None:
                __tracebackhide__ = True
                calls.append(law)
                _conclude(report(), law, reasons.get(law), strict)

            test(*args, law=run_law, **fixtures)
            if not calls:
                pytest.fail("The test never calls law(), so nothing was checked.", pytrace=False)

        pytest.mark.parametrize("law", ids)(case)  # marks it in place
        return case

    return decorate


def _reasons(expected_failures: Mapping[str, str], ids: Sequence[str]) -> dict[str, str]:
    __tracebackhide__ = True
    if not isinstance(expected_failures, Mapping):
        raise UsageError(
            f"expected_failures must map each law's id to a reason, got {expected_failures!r}"
        )
    for law_id, reason in expected_failures.items():
        if law_id not in ids:
            raise unknown_name("law", str(law_id), ids)
        if not isinstance(reason, str) or not reason.strip():
            raise UsageError(f"the expected failure of {law_id} needs a reason, got {reason!r}")
    return dict(expected_failures)


def _conclude(report: CheckReport, law_id: str, reason: str | None, strict: bool) -> None:
    """Return only if the law passed, and was meant to. `reason` is why it should fail."""
    __tracebackhide__ = True
    if report.verdict == "inconclusive":
        # Every case, so that no selection of them is green.
        pytest.fail(str(replace(report, laws=())), pytrace=False)
    law = next(each for each in report.laws if each.id == law_id)
    if law.outcome == "skipped":
        pytest.skip(f"{law_id}{', an expected failure' if reason else ''}: {law.diagnosis}")
    if law.outcome == "passed":
        if reason:
            message = f"{law_id} passes. Remove it from expected_failures, which says: {reason}"
            pytest.fail(message, pytrace=False)
        return
    if reason:
        pytest.xfail(reason)
    elif law.outcome == "warned" and not strict:
        warnings.warn(f"{law_id}: {law.diagnosis}", stacklevel=3)
        pytest.xfail("a robustness law, which fails the run only with strict=True")
    pytest.fail(_failure(report, law), pytrace=False)


def _failure(report: CheckReport, law: LawReport) -> str:
    alone = replace(report, verdict="violates", laws=(replace(law, outcome="failed"),))
    root = report.root_cause or law
    return str(alone) + ("" if root is law else f"\n\nThis may follow from {root.id}, which fails.")
