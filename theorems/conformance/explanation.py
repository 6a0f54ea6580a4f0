"""From the failures of one law to its counterexample and its diagnosis."""

from dataclasses import replace
from typing import Any

import numpy as np

from theorems.conformance.agreement import distance
from theorems.conformance.diagnosis import Diagnosis, diagnose
from theorems.conformance.outcomes import Counterexample, assignments
from theorems.conformance.reproduction import Origin, pasted_test
from theorems.conformance.running import Examination, Failure, Finding, first_failure, slack_of
from theorems.conformance.shrinking import shrink
from theorems.conformance.subject import Subject
from theorems.conformance.variants import pinned
from theorems.contracts.model import Comparison, Law
from theorems.formatting import for_json


def _without_idle_seed(law: Law, subject: Subject, failure: Failure) -> dict[str, Any]:
    """Code that takes no seed sees it through the global generators, or not at all."""
    case = dict(failure.case)
    if subject.takes("seed") or "seed" not in case or len(case) == 1:
        return case
    seed = case.pop("seed")
    again = first_failure(law, subject, case, failure.profiles)
    if again and _sides(again.comparison) == _sides(failure.comparison):
        return case
    return {**case, "global_seed": seed}


def _sides(found: Comparison) -> str:
    return repr((found.what, found.got, found.expected.rights))


def _other_variant(examination: Examination, finding: Finding, listed: str | None) -> str | None:
    """The diagnosis where the answers are right, but under a variant that was ruled out."""
    fitting = pinned(examination.subject.contract, ())
    for failure in finding.failures:
        fitting = fitting.accepting(failure.matched)
    if not fitting or finding.law.kind == "robustness":
        return None
    left = list(finding.failures[0].profiles)[:8]
    difference = min((p - q for p in fitting for q in left), key=len)
    names = ", ".join(sorted(difference))
    if not fitting.bits & examination.pins.bits:
        return f"This is right for the variant {names}, but another one is pinned."
    return listed or f"No one variant gives all its answers. This one fits only {names}."


def diagnosis_of(finding: Finding, subject: Subject, failure: Failure) -> Diagnosis | None:
    """The mistake that explains this failure, and all that are like it."""
    alike = [each.comparison for each in finding.failures if each.kind == failure.kind]
    slack = slack_of(finding.law, subject, failure.comparison)
    return None if slack is None else diagnose(alike, slack)


def explain(
    examination: Examination, finding: Finding, origin: Origin, attempts: int
) -> tuple[Counterexample, str | None]:
    law, subject, pins = finding.law, examination.subject, examination.pins
    # A case that is wrong under every variant stands on its own.
    outright = [
        replace(f, profiles=pins) for f in finding.failures if not pins.accepting(f.matched)
    ]
    failure = (outright or finding.failures)[0]
    diagnosis = diagnosis_of(finding, subject, failure)
    if law.shrinks:
        failure = shrink(law, subject, failure, diagnosis, attempts)
    found = failure.comparison
    allowed = [right for right in found.expected.rights if failure.profiles.accepting([right])]
    most_usual = finding.failures[0].profiles.most_usual
    usual = [right for right in allowed if most_usual.accepting([right])]
    likely = [right for right in allowed if not right.rare] or allowed or found.expected.rights
    choices = usual if usual and (diagnosis or usual[0].rare) else likely
    nearest = min(choices, key=lambda right: distance(found.got, right.value))
    contract, options = subject.contract, examination.options.keywords(law.kind == "robustness")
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
    return counterexample, _other_variant(examination, finding, listed) or wording or found.hint
