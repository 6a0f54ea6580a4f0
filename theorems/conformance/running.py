"""Applying the laws of a contract to a subject."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random

from theorems.conformance.agreement import agrees, tolerance
from theorems.conformance.calls.calling import Interrupted, OutOfTime
from theorems.conformance.calls.surroundings import described
from theorems.conformance.results.fields import Unreadable
from theorems.conformance.subject import Subject
from theorems.conformance.variants import Profiles
from theorems.contracts.model import Case, Comparison, Inapplicable, Law, Raised, Right, exactly

# Enough for a diagnosis not to fit by chance.
FAILURES_WANTED = 5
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


def comparisons(law: Law, subject: Subject, case: Case) -> Iterable[Comparison]:
    try:
        yield from law.compare(subject, case)
    except Raised as raised:
        error = raised.args[0]
        got = str(error) if isinstance(error, Unreadable) else described(error)
        hint = f"It raises {type(error).__name__} here, though it answers on inputs like this one."
        if isinstance(error, Unreadable):
            hint = "Its result has another shape here than on inputs like this one."
        yield Comparison("outcome", got, exactly("an answer"), hint=hint, error=error)


def slack_of(law: Law, subject: Subject, comparison: Comparison) -> float | None:
    """Rounding is the precision law's business. The others allow for it."""
    if law.kind == "robustness":
        return None
    return subject.decoder.slack.get(comparison.quantity or "", 0.0)


def matching(law: Law, subject: Subject, comparison: Comparison) -> list[Right]:
    within = tolerance(comparison.expected, slack_of(law, subject, comparison))
    rights = comparison.expected.rights
    return [right for right in rights if agrees(comparison.got, right, within, comparison.relation)]


def first_failure(law: Law, subject: Subject, case: Case, profiles: Profiles) -> Failure | None:
    for comparison in comparisons(law, subject, case):
        left = profiles.accepting(matching(law, subject, comparison))
        if not left:
            return Failure(case, comparison, profiles)
        profiles = left
    return None


@dataclass
class Examination:
    """The laws applied so far, and the variants that explain them."""

    subject: Subject
    profiles: Profiles
    waived: tuple[str, ...] = ()
    strict: bool = False
    screening: bool = False  # it stops at the first failure, to compare readings
    findings: list[Finding] = field(default_factory=list)
    mentioned: set[str] = field(default_factory=set)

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
            return len(self.subject.caller.contract.laws), 0
        return self.findings.index(failed[0]), failed[0].clean_start

    def apply_all(self, laws: Sequence[Law], seed: int) -> None:
        """Goes on from where it stopped, if it has."""
        for law in laws[len(self.findings) :]:
            self.subject.show_progress(law.id)
            # One stream for all laws, so that those with the same cases share their calls.
            self.apply(law, partial(law.cases, Random(seed), self.subject))
            if self.screening and self.failed:
                return

    def apply(self, law: Law, cases: Callable[[], Iterable[Case]]) -> None:
        finding = Finding(law, note=self._reason_to_skip(law))
        self.findings.append(finding)
        if finding.note:
            return
        # Robustness is judged by the variants that will be reported, not by a looser one.
        settled = law.kind == "robustness" and any(each.passed for each in self.findings)
        profiles = self.profiles.most_usual if settled else self.profiles
        # A call that may loop runs to its limit when it fails, and its failure has no formula.
        contract = self.subject.caller.contract
        wanted = 1 if contract.stops_at_failure or contract.patience else FAILURES_WANTED
        fewest, start = (1 if law.kind == "robustness" else _FEWEST_CASES), self.subject.effort
        try:
            for case in cases():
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
            self.profiles = profiles

    def _reason_to_skip(self, law: Law) -> str | None:
        if law.quantity and not self.subject.returns(law.quantity):
            return "not returned"
        if (
            law.kind == "structure"
            and not law.quantity
            and self.subject.caller.binding.is_spared_the_work
        ):
            return "it is given the replicates"
        many = len(self.subject.probes[0].samples) > _MANY_RESAMPLES
        # The count that can be raised is that of the resamples.
        roles = self.subject.caller.roles
        many = many and not any(role.kind == "count" and role.floors for role in roles)
        if law.kind == "robustness" and many and not self.strict:
            return "thousands of resamples are built in, so it runs only under --strict"
        caller = self.subject.caller
        given = law.quantity in caller.binding.parameters and caller.contract.roles[law.quantity]
        if given and given.kind in ("number", "array"):  # a `loss` that is passed names a function
            return "it is given that, and only hands it back"
        if law.kind == "robustness" and self.subject.caller.reads_output:
            return "its answer is only printed"
        for each in self.findings:
            if each.failures and law.after is not None and each.law.name.startswith(law.after):
                return f"{each.law.id} does not hold"
        costly = self.subject.caller.contract.stops_at_failure
        if self._broken and (law.kind == "robustness" or costly):
            return "not run, after a failure"
        return None

    def _try(self, finding: Finding, case: Case, profiles: Profiles) -> Profiles:
        law, left, examples, remark = finding.law, profiles, 0, None
        try:
            for comparison in comparisons(law, self.subject, case):
                rights = matching(law, self.subject, comparison)
                examples, remark = comparison.examples, comparison.remark
                if not (left := left.accepting(rights)):
                    if not finding.failures:
                        finding.clean_start = finding.examples
                    finding.examples += examples
                    finding.failures.append(Failure(case, comparison, profiles))
                    return profiles
                self.mentioned.update(name for right in rights for name in right.variants)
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
