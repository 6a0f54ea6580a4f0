"""Applying the laws of a contract to a subject."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from random import Random
from typing import Self

from theorems.conformance.agreement import agrees, tolerance
from theorems.conformance.calls.calling import Interrupted, OutOfTime
from theorems.conformance.calls.surroundings import described
from theorems.conformance.options import Options
from theorems.conformance.results.fields import Unreadable
from theorems.conformance.subject import Subject
from theorems.conformance.variants import Profiles, named
from theorems.contracts.model import Case, Comparison, Inapplicable, Law, Raised, Right, exactly

NOT_RETURNED = "not returned"
# Enough for a diagnosis not to fit by chance.
_FAILURES_WANTED = 5
# Calls of the probes after which a law draws no more cases, once it has had a few. Only code
# that has thousands of resamples built in gets that far.
_AMPLE_EFFORT, _FEWEST_CASES = 12_000, 3
# Calls of the statistic in one run, past which laws that only warn are not worth the wait.
_MANY_RESAMPLES = 2000


@dataclass(frozen=True)
class Failure:
    case: Case
    comparison: Comparison
    profiles: Profiles  # those that were left before it
    matched: Sequence[Right]  # the right answers that it has, under other profiles

    @property
    def kind(self) -> str:
        """Equal for two failures that differ only in their numbers."""
        found = self.comparison
        raised = found.got.split(":")[0] if isinstance(found.got, str) else ""
        return re.sub(r"[^A-Za-z]", "", f"{found.what}{found.hint}{raised}")


@dataclass
class Finding:
    """What applying one law showed."""

    law: Law
    examples: int = 0
    failures: list[Failure] = field(default_factory=list)
    note: str | None = None  # why it was skipped, or what its pass means
    undecided: bool = False
    out_of_time: bool = False
    clean_start: int = 0  # examples before the first failure
    reasons: Counter[str] = field(default_factory=Counter)  # why cases were passed over

    @property
    def passed(self) -> bool:
        return self.examples > 0 and not self.failures and not self.undecided

    @property
    def is_about_calls(self) -> bool:
        """Whether the law is about what the code does, whatever it returns."""
        return self.law.kind == "structure" and not self.law.quantity


def _comparisons(
    law: Law, subject: Subject, case: Case
) -> Iterator[tuple[Comparison, list[Right]]]:
    """Each with the right answers that it matches."""
    try:
        for found in law.compare(subject, case):
            within = tolerance(found.expected, slack_of(law, subject, found))
            rights = found.expected.rights
            matched = [each for each in rights if agrees(found.got, each, within, found.relation)]
            yield found, matched
    except Raised as raised:
        error = raised.args[0]
        got = described(error)
        hint = f"It raises {type(error).__name__} here, though it answers on inputs like this one."
        if isinstance(error, Unreadable):
            got = str(error)
            hint = "Its result has another shape here than on inputs like this one."
        yield Comparison("outcome", got, exactly("an answer"), hint=hint, error=error), []


def slack_of(law: Law, subject: Subject, comparison: Comparison) -> float | None:
    """Rounding is the precision law's business. The others allow for it."""
    if law.kind == "robustness":
        return None
    return subject.decoder.slack.get(comparison.quantity or "", 0.0)


def first_failure(law: Law, subject: Subject, case: Case, profiles: Profiles) -> Failure | None:
    """None also where the law or the call cannot be carried out."""
    with suppress(Inapplicable, Interrupted):
        for comparison, matched in _comparisons(law, subject, case):
            if not (left := profiles.accepting(matched)):
                return Failure(case, comparison, profiles, matched)
            profiles = left
    return None


class Examination:
    """The laws applied so far, and the variants that explain them."""

    def __init__(self, subject: Subject, pins: Profiles, options: Options) -> None:
        self.subject, self.pins, self.options = subject, pins, options
        self.waived = options.waivers(subject.contract)
        self.findings: list[Finding] = []
        self._profiles = pins
        self._mentioned: set[str] = set()

    @property
    def variants(self) -> tuple[str, ...]:
        return named(self.subject.contract, self._profiles, self._mentioned)

    @property
    def failed(self) -> list[Finding]:
        return [f for f in self._broken if f.law.id not in self.waived]

    @property
    def _broken(self) -> list[Finding]:
        return [f for f in self.findings if f.failures and f.law.kind != "robustness"]

    @property
    def reach(self) -> tuple[int, int]:
        """How far it got without a failure: the law, and the example within that."""
        failed = self.failed
        if not failed:
            return len(self.subject.contract.laws), 0
        return self.findings.index(failed[0]), failed[0].clean_start

    def apply_laws(self, *, until_failure: bool) -> Self:
        """Goes on from where it stopped. The first failure is enough to compare readings."""
        for law in self._laws()[len(self.findings) :]:
            self.subject.show_progress(law.id)
            self._apply(law)
            if until_failure and self.failed:
                break
        return self

    def _laws(self) -> Sequence[Law]:
        laws, replay = self.subject.contract.laws, self.options.replay
        if replay is None:
            return laws
        law = next(law for law in laws if law.id == replay[0])
        if law.quantity and not self.subject.returns(law.quantity):
            # A wrong value was taken for the nearest quantity. Once fixed it may be another.
            return [law for law in laws if law.quantity]
        return [law]

    def _cases(self, law: Law) -> Iterable[Case]:
        if self.options.replay:
            return [replace(self.subject.caller, dialect={}).coded(self.options.replay[1])]
        # One stream for all laws, so that those with the same cases share their calls.
        return law.cases(Random(self.options.seed), self.subject)

    def _apply(self, law: Law) -> None:
        finding = Finding(law)
        finding.note = self._reason_to_skip(finding)
        self.findings.append(finding)
        if finding.note:
            return
        # Robustness is judged by the variants that will be reported, not by a looser one.
        settled = law.kind == "robustness" and any(each.passed for each in self.findings)
        profiles = self._profiles.most_usual if settled else self._profiles
        # A call that may loop runs to its limit when it fails, and its failure has no formula.
        contract = self.subject.contract
        wanted = 1 if contract.stops_at_failure or contract.patience else _FAILURES_WANTED
        fewest, start = (1 if law.kind == "robustness" else _FEWEST_CASES), self.subject.effort
        try:
            for case in self._cases(law):
                profiles = self._try(finding, self.subject.adapted(case), profiles)
                ample = self.subject.effort - start > _AMPLE_EFFORT and finding.examples >= fewest
                if len(finding.failures) >= wanted or (ample and not law.every_case):
                    break
        except Inapplicable as reason:
            finding.note, finding.undecided = str(reason), reason.undecided
        except Interrupted as cause:
            finding.note, finding.undecided = str(cause), True
            finding.out_of_time = isinstance(cause, OutOfTime)
        if finding.passed and law.kind != "robustness":
            self._profiles = profiles

    def _is_slow(self) -> bool:
        """Whether it makes many resamples, and has no parameter for their count."""
        has_count = any(role.kind == "count" and role.floors for role in self.subject.caller.roles)
        return len(self.subject.probes[0].samples) > _MANY_RESAMPLES and not has_count

    def _reason_to_skip(self, finding: Finding) -> str | None:
        law, caller = finding.law, self.subject.caller
        if law.quantity and not self.subject.returns(law.quantity):
            return NOT_RETURNED
        if finding.is_about_calls and caller.binding.is_given_replicates:
            return "it is given the replicates"
        if self.options.only_warns(law) and not self.options.replay and self._is_slow():
            return "thousands of resamples are built in, so it runs only under --strict"
        given = law.quantity in caller.binding.parameters and caller.contract.roles[law.quantity]
        if given and given.kind in ("number", "array"):  # a `loss` that is passed names a function
            return "it is given that, and only hands it back"
        if law.kind == "robustness" and caller.reads_output:
            return "its answer is only printed"
        for each in self.findings:
            if each.failures and law.after is not None and each.law.name.startswith(law.after):
                return f"{each.law.id} does not hold"
        if self._broken and (law.kind == "robustness" or caller.contract.stops_at_failure):
            return "not run, after a failure"
        return None

    def _try(self, finding: Finding, case: Case, profiles: Profiles) -> Profiles:
        """Adds one case to the finding. Returns the profiles that are left."""
        law, left, examples, remark = finding.law, profiles, 0, None
        try:
            for comparison, matched in _comparisons(law, self.subject, case):
                examples, remark = comparison.examples, comparison.remark
                if not (left := left.accepting(matched)):
                    if not finding.failures:
                        finding.clean_start = finding.examples
                    finding.examples += examples
                    finding.failures.append(Failure(case, comparison, profiles, matched))
                    return profiles
                self._mentioned.update(name for right in matched for name in right.variants)
        except Inapplicable as reason:
            finding.reasons[str(reason)] += 1
            if reason.undecided:
                finding.note, finding.undecided = str(reason), True
            elif not finding.examples and not finding.undecided:
                finding.note = finding.reasons.most_common(1)[0][0]
            return profiles
        finding.examples += examples
        finding.note = finding.note if finding.undecided else remark
        return left
