"""From the failures of one law to its counterexample and its diagnosis."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from theorems.conformance.agreement import distance
from theorems.conformance.calls.calling import Interrupted
from theorems.conformance.diagnosis import Diagnosis, diagnose
from theorems.conformance.outcomes import Counterexample, assignments
from theorems.conformance.reproduction import Origin, pasted_test
from theorems.conformance.running import Failure, Finding, first_failure, matching, slack_of
from theorems.conformance.shrinking import shrink
from theorems.conformance.subject import Subject
from theorems.conformance.variants import Profiles, pinned
from theorems.contracts.model import Case, Comparison, Inapplicable, Law
from theorems.formatting import for_json

_EFFORT_OF_AN_ATTEMPT = 200  # calls of the probes, on average


def _kind(comparison: Comparison) -> str:
    """Equal for two failures that differ only in their numbers."""
    raised = comparison.got.split(":")[0] if isinstance(comparison.got, str) else ""
    return re.sub(r"[^A-Za-z]", "", f"{comparison.what}{comparison.hint}{raised}")


def _smallest(
    law: Law,
    subject: Subject,
    failure: Failure,
    diagnosis: Diagnosis | None,
    attempts: int,
) -> Failure:
    start = subject.effort

    def fails(case: Case) -> Failure | None:
        if subject.effort - start > attempts * _EFFORT_OF_AN_ATTEMPT:
            return None
        try:
            again = first_failure(law, subject, subject.adapted(case), failure.profiles)
        except (Inapplicable, Interrupted):
            return None
        if again is None or _kind(again.comparison) != _kind(failure.comparison):
            return None
        return again if diagnosis is None or diagnosis.explains(again.comparison) else None

    # A call that may loop runs to its limit each time that it fails.
    contract = subject.caller.contract
    return shrink(
        contract, failure.case, failure, fails, attempts // 5 if contract.patience else attempts
    )


def _without_idle_seed(law: Law, subject: Subject, failure: Failure) -> dict[str, Any]:
    """Code that takes no seed sees it through the global generators, or not at all."""
    case = dict(failure.case)
    if subject.takes("seed") or "seed" not in case or len(case) == 1:
        return case
    seed = case.pop("seed")
    with suppress(Inapplicable, Interrupted):
        again = first_failure(law, subject, case, failure.profiles)
        if again and _sides(again.comparison) == _sides(failure.comparison):
            return case
    return {**case, "global_seed": seed}


def _sides(found: Comparison) -> str:
    return repr((found.what, found.got, found.expected.rights))


def _other_variant(
    finding: Finding, subject: Subject, pins: Profiles, listed: str | None
) -> str | None:
    """The diagnosis where the answers are right, but under a variant that was ruled out."""
    fitting = pinned(subject.caller.contract, ())
    for failure in finding.failures:
        fitting = fitting.accepting(matching(finding.law, subject, failure.comparison))
    if not fitting or finding.law.kind == "robustness":
        return None
    left = list(finding.failures[0].profiles)[:8]
    difference = min((p - q for p in fitting for q in left), key=len)
    names = ", ".join(sorted(difference))
    if not fitting.bits & pins.bits:
        return f"This is right for the variant {names}, but another one is pinned."
    return listed or f"No one variant gives all its answers. This one fits only {names}."


def diagnosis_of(
    finding: Finding, subject: Subject, failure: Failure | None = None
) -> Diagnosis | None:
    """The mistake that explains this failure, or else the first, and all that are like it."""
    first = (failure or finding.failures[0]).comparison
    alike = [f.comparison for f in finding.failures if _kind(f.comparison) == _kind(first)]
    slack = slack_of(finding.law, subject, first)
    return None if slack is None else diagnose(alike, slack)


def explain(
    finding: Finding,
    subject: Subject,
    pins: Profiles,
    origin: Origin,
    options: Mapping[str, Any],
    attempts: int,
) -> tuple[Counterexample, str | None]:
    law = finding.law
    # A case that is wrong under every variant stands on its own.
    outright = [
        again
        for each in finding.failures
        if (again := _alone(law, subject, each, pins)) is not None
    ]
    failure = (outright or finding.failures)[0]
    diagnosis = diagnosis_of(finding, subject, failure)
    if law.shrinks:
        failure = _smallest(law, subject, failure, diagnosis, attempts)
    found = failure.comparison
    allowed = [right for right in found.expected.rights if failure.profiles.accepting([right])]
    usual = [
        right for right in allowed if finding.failures[0].profiles.most_usual.accepting([right])
    ]
    choices = usual if diagnosis and usual else allowed or found.expected.rights
    nearest = min(choices, key=lambda right: distance(found.got, right.value))
    contract = subject.caller.contract
    shown = subject.caller.coded(_without_idle_seed(law, subject, failure))
    told = assignments({key: value for key, value in shown.items() if key not in contract.unshown})
    legends = [role.legend(shown) for role in contract.roles.values() if role.key in shown]
    counterexample = Counterexample(
        shown,
        found.what,
        for_json(found.got),
        found.relation,
        for_json(nearest.value),
        float(np.max(nearest.margin)),
        pasted_test(law, subject, failure, origin, shown if outright else None, options),
        ", ".join(filter(None, [told, *legends, contract.legend])),
    )
    wording = diagnosis.wording(found) if diagnosis else None
    listed = wording if diagnosis and diagnosis.kind == "listed" else None
    return counterexample, _other_variant(finding, subject, pins, listed) or wording or found.hint


def _alone(law: Law, subject: Subject, failure: Failure, pins: Profiles) -> Failure | None:
    if not pins.accepting(matching(law, subject, failure.comparison)):
        return Failure(failure.case, failure.comparison, pins)
    return None
