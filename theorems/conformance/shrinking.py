"""Making a failing case small, while the fault stays the same."""

from collections.abc import Iterator

from theorems.conformance.diagnosis import Diagnosis
from theorems.conformance.running import Failure, first_failure
from theorems.conformance.subject import Subject
from theorems.contracts.model import Case, Contract, Law

_EFFORT_OF_AN_ATTEMPT = 200  # calls of the probes, on average


def _smaller(contract: Contract, case: Case) -> Iterator[Case]:
    # Counts first, since they make every later attempt cheaper.
    for role in sorted(contract.roles.values(), key=lambda role: role.kind == "array"):
        for step in role.shrinks if role.key in case else ():
            yield from step(case, contract.fewest_rows)


def shrink(
    law: Law, subject: Subject, failure: Failure, diagnosis: Diagnosis | None, attempts: int
) -> Failure:
    """Take the first smaller case that still fails, until none does or the attempts are spent."""
    most_effort = subject.effort + attempts * _EFFORT_OF_AN_ATTEMPT
    if subject.contract.patience:  # a call that may loop runs to its limit each time that it fails
        attempts //= 5
    tried, waiting, smallest = [failure.case], _smaller(subject.contract, failure.case), failure
    while len(tried) <= attempts and subject.effort <= most_effort:
        if (case := next((each for each in waiting if each not in tried), None)) is None:
            break
        tried.append(case)
        again = first_failure(law, subject, subject.adapted(case), failure.profiles)
        if again is None or again.kind != failure.kind:
            continue
        if diagnosis is None or diagnosis.explains(again.comparison):
            waiting, smallest = _smaller(subject.contract, case), again
    return smallest
