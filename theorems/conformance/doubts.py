"""What keeps the findings of an examination from being a verdict.

A failure counts only if no part of the reading is a guess, or if the answers are exactly those
of a known mistake.
"""

import re
from dataclasses import dataclass

import numpy as np

from theorems.conformance import remedies
from theorems.conformance.calls.surroundings import is_deliberate
from theorems.conformance.explanation import diagnosis_of
from theorems.conformance.reading import Reading
from theorems.conformance.results.fields import Unreadable
from theorems.conformance.results.vocabulary import Vocabulary
from theorems.conformance.running import NOT_RETURNED, Examination
from theorems.contracts.model import AS_RETURNED, Numbers

UNFOUNDED = "it would fail under this reading"


@dataclass(frozen=True)
class Doubt:
    """Why there is no verdict, and the option that would give one, if there is such an option."""

    cause: str
    remedy: str | None = None


def doubt_of_pass(examination: Examination) -> Doubt | None:
    """What keeps laws that did not fail from showing that the code conforms."""
    findings, waived, options = examination.findings, examination.waived, examination.options
    settled = [f for f in findings if f.passed or (f.failures and f.law.id in waived)]
    checked = any((options.replay or each.law.kind == "value") for each in settled)
    for each in findings:
        excused = options.only_warns(each.law) or each.law.id in waived
        if each.undecided and not (each.failures or excused):
            remedy = remedies.waiver(each.law.id) if checked else None
            remedy = remedies.MORE_TIME if each.out_of_time else remedy
            return Doubt(f"{each.law.id} could not be decided: {each.note}", remedy)
    if checked:
        return None
    skipped = [f for f in findings if f.note != NOT_RETURNED and not f.examples]
    reasons = [f.note for f in sorted(skipped, key=lambda f: f.law.kind != "value")]
    subject, answer = examination.subject, examination.subject.contract.answer
    quantities = answer.quantities if isinstance(answer, Numbers) else ()
    if any(each.trivial and subject.decoder.quantities == {each.name} for each in quantities):
        reasons = ["it returns only the statistic of the data"]
    return Doubt("no law that checks values could run" + (f": {reasons[0]}" if reasons else ""))


def doubt_of_promise(examination: Examination) -> Doubt | None:
    """A right variance is a wrong standard error, and no value tells which of them was meant.

    A docstring is prose, so it may withhold a verdict but never accuses.
    """
    subject, answer = examination.subject, examination.subject.contract.answer
    if not isinstance(answer, Numbers) or subject.is_pinned:
        return None
    said = Vocabulary(answer).of_function(re.sub(r"s\b", "", subject.description))  # no plurals
    unnamed = {each.quantity for each in subject.decoder.results if not each.name} - said
    bars = [each for each in answer.quantities if each.error_bar]
    promised = [
        q.name for q in bars if q.error_bar == 1 and q.name in said - subject.decoder.quantities
    ]
    given = [q.name for q in bars if q.name in unnamed]
    if not (promised and given):
        return None
    cause = f"it returns a {given[0]}, but its name or docstring speaks of a {promised[0]}"
    return Doubt(cause.replace("_", " "), remedies.returns(subject.reading()))


def known_mistakes(examination: Examination) -> set[str]:
    """The kinds of the diagnoses that account for its wrong answers exactly."""
    found = [diagnosis_of(f, examination.subject, f.failures[0]) for f in examination.failed]
    if not all(found) and _identified_within_chance(examination):
        return set()
    return {each.kind for each in found if each and each.kind != "symptom"}


def _doubt_of_refusal(examination: Examination) -> Doubt | None:
    """A refusal, or a result that the reading does not fit, says nothing of the mathematics."""
    root = examination.failed[0]
    errors = [each.comparison.error for each in root.failures]
    # Code that may loop gives up in these ways too, and then it has failed.
    if examination.subject.contract.patience:
        return None
    if all(error and is_deliberate(error) for error in errors):
        got = root.failures[0].comparison.got
        return Doubt(f"it declines inputs that {root.law.id} needs: {got}")
    if all(isinstance(error, Unreadable) for error in errors):
        return Doubt(f"its result changes shape with the input: {errors[0]}")
    return None


def _identified_within_chance(examination: Examination) -> list[str]:
    """The built-in roles whose value fits only within a margin for chance, as others may too."""
    subject, found = examination.subject, examination.failed[0].failures[0].comparison
    if subject.is_recorded or not any(np.any(right.margin) for right in found.expected.rights):
        return []
    roles, bases = subject.contract.roles, subject.decoder.built_in_basis
    return [role for role, basis in bases.items() if basis == "observed" and roles[role].observe]


def _guessed_result(examination: Examination, reading: Reading) -> Doubt | None:
    subject, root = examination.subject, examination.failed[0].law
    for role, basis in subject.decoder.built_in_basis.items():
        if basis == "guessed" or role in _identified_within_chance(examination):
            value = subject.decoder.built_in[role]
            cause = f"its {role} is built in. It breaks {root.id} if that is {value}, a guess"
            return Doubt(cause, remedies.built_in(role, value))
    unsure = {each.quantity for each in reading.results if each.basis == "guessed"}
    if unsure and {each.law.quantity for each in examination.failed} <= {*unsure, None}:
        cause = f"it returns a value that is no known quantity. The nearest breaks {root.id}"
        return Doubt(cause, remedies.returns(reading))
    return None


def doubt_of_failure(examination: Examination) -> Doubt | None:
    """The guess, if there is one, on which the failure depends."""
    subject, broken = examination.subject, examination.failed[0].law.id
    contract, reading = subject.contract, subject.reading()
    if other := next(filter(subject.is_named, contract.other_methods.split()), None):
        related = f"'{other}' in its name suggests a related method, which has no contract"
        return Doubt(f"it breaks {broken}, but {related}", remedies.waiver(broken))
    if doubt := _doubt_of_refusal(examination):
        return doubt
    mistakes = known_mistakes(examination)
    about_calls = any(each.is_about_calls for each in examination.failed)
    of_values = isinstance(contract.answer, Numbers) and not about_calls
    if of_values and "listed" not in mistakes and not subject.is_pinned:
        for word in (word for r in subject.caller.roles for word in r.other_measures.split()):
            if subject.says(word):
                cause = f"it breaks {broken}, but '{word}' in its code suggests another measure"
                return Doubt(cause, remedies.returns(reading))
    # The few arguments of a user's contract can only be in another order, and each has been tried.
    if mistakes or (contract.answer is AS_RETURNED and len(contract.roles) <= 3):
        return None
    unsettled = [f for f in examination.findings if f.undecided and f.law.kind == "structure"]
    if unsettled and of_values:
        return Doubt(f"it breaks {broken}, but {unsettled[0].note}")
    if guessed := [each for each in reading.arguments if each.basis == "guessed"]:
        said = ", ".join(f"{each.parameter} is {each.role or each.value}" for each in guessed)
        return Doubt(f"it breaks {broken} if {said}, which is a guess", remedies.pins(guessed))
    return _guessed_result(examination, reading) if of_values else None


def withdraw_failures_of_values(examination: Examination) -> None:
    """A fault in what the code does is no reason to believe a guess at what it returns."""
    failed = examination.failed
    if any(each.is_about_calls and each.failures[0].comparison.error is None for each in failed):
        for each in (each for each in failed if each.law.quantity):
            each.failures, each.examples, each.note = [], 0, UNFOUNDED
