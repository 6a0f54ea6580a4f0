"""Choosing among the readings of an implementation, and deciding whether a failure is its fault.

A failure counts only if no other reading explains the answers, and if either no part of the
reading is a guess or the answers are exactly those of a known mistake.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from theorems.conformance import remedies
from theorems.conformance.calls.binding import Binding
from theorems.conformance.calls.calling import Caller, Interrupted, OutOfTime
from theorems.conformance.calls.surroundings import is_deliberate
from theorems.conformance.explanation import diagnosis_of
from theorems.conformance.options import Options
from theorems.conformance.probing import NeverAnswered, Prober, Unread, other_layouts, raised_floors
from theorems.conformance.reading import Reading
from theorems.conformance.results.fields import Unreadable
from theorems.conformance.running import Examination
from theorems.conformance.subject import Subject
from theorems.contracts.model import Numbers
from theorems.contracts.names import has_words


@dataclass(frozen=True)
class Doubt:
    """Why there is no verdict, and the option that would give one, if there is such an option."""

    cause: str
    option: str | None = None


def undecided(examination: Examination, options: Options) -> Doubt | None:
    """What keeps laws that did not fail from showing that the code conforms."""
    findings, waived = examination.findings, examination.waived
    settled = [f for f in findings if f.passed or (f.failures and f.law.id in waived)]
    checked = any((options.replay or each.law.kind == "value") for each in settled)
    for each in findings:
        only_warns = each.law.kind == "robustness" and not options.strict
        if each.undecided and not (each.failures or only_warns or each.law.id in waived):
            option = remedies.waiver(each.law.id) if checked else None
            option = remedies.MORE_TIME if each.out_of_time else option
            return Doubt(f"{each.law.id} could not be decided: {each.note}", option)
    if checked:
        return None
    skipped = [f for f in findings if f.note != "not returned" and not f.examples]
    reasons = [f.note for f in sorted(skipped, key=lambda f: f.law.kind != "value")]
    subject, answer = examination.subject, examination.subject.caller.contract.answer
    quantities = answer.quantities if isinstance(answer, Numbers) else ()
    if any(each.trivial and subject.decoder.quantities == {each.name} for each in quantities):
        reasons = ["it returns only the statistic of the data"]
    return Doubt("no law that checks values could run" + (f": {reasons[0]}" if reasons else ""))


def _mistakes(examination: Examination) -> set[str]:
    """The kinds of the diagnoses that give its very answers."""
    found = [diagnosis_of(each, examination.subject) for each in examination.failed]
    if not all(found) and _roughly_known(examination):
        return set()
    return {each.kind for each in found if each and each.kind != "symptom"}


def _no_wrong_answer(examination: Examination) -> Doubt | None:
    """A refusal, or a result that the reading does not fit, says nothing of the mathematics."""
    root = examination.failed[0]
    errors = [each.comparison.error for each in root.failures]
    # Code that may loop gives up in these ways too, and then it has failed.
    if examination.subject.caller.contract.patience:
        return None
    if all(error and is_deliberate(error) for error in errors):
        got = root.failures[0].comparison.got
        return Doubt(f"it declines inputs that {root.law.id} needs: {got}")
    if all(isinstance(error, Unreadable) for error in errors):
        return Doubt(f"its result changes shape with the input: {errors[0]}")
    return None


def _roughly_known(examination: Examination) -> list[str]:
    """Built-in roles that only a margin for chance bears out. A near one would fit it too."""
    subject, found = examination.subject, examination.failed[0].failures[0].comparison
    if subject.is_recorded or not any(np.any(right.margin) for right in found.expected.rights):
        return []
    roles, bases = subject.caller.contract.roles, subject.decoder.built_in_basis
    return [role for role, basis in bases.items() if basis == "observed" and roles[role].observe]


def _guessed_result(examination: Examination, reading: Reading) -> Doubt | None:
    subject, root = examination.subject, examination.failed[0].law
    for role, basis in subject.decoder.built_in_basis.items():
        if basis == "guessed" or role in _roughly_known(examination):
            value = subject.decoder.built_in[role]
            cause = f"its {role} is built in. It breaks {root.id} if that is {value}, a guess"
            return Doubt(cause, remedies.built_in(role, value))
    unsure = {each.quantity for each in reading.results if each.basis == "guessed"}
    if unsure and {each.law.quantity for each in examination.failed} <= {*unsure, None}:
        cause = f"it returns a value that is no known quantity. The nearest breaks {root.id}"
        return Doubt(cause, remedies.returns(reading))
    return None


def _unfounded(examination: Examination) -> Doubt | None:
    """The part of the reading, if any, on whose being right the failure depends."""
    subject, broken = examination.subject, examination.failed[0].law.id
    contract, reading, mistakes = subject.caller.contract, subject.reading(), _mistakes(examination)
    if other := [each for each in contract.other_methods.split() if has_words(subject.name, each)]:
        related = f"'{other[0]}' in its name suggests a related method, which has no contract"
        return Doubt(f"it breaks {broken}, but {related}", remedies.waiver(broken))
    if doubt := _no_wrong_answer(examination):
        return doubt
    laws = [each.law for each in examination.failed]
    of_deeds = any(law.kind == "structure" and not law.quantity for law in laws)
    of_values = isinstance(contract.answer, Numbers) and not of_deeds
    if of_values and "listed" not in mistakes and not subject.is_pinned:
        roles = [role for role in contract.roles.values() if subject.takes(role.name)]
        for word in (word for role in roles for word in role.other_measures.split()):
            if subject.says(word):
                cause = f"it breaks {broken}, but '{word}' in its code suggests another measure"
                return Doubt(cause, remedies.returns(reading))
    # A reference's arguments can only be in another order, and each order has been tried.
    if mistakes or (contract.answer == "value" and len(contract.roles) <= 3):
        return None
    unsettled = [f for f in examination.findings if f.undecided and f.law.kind == "structure"]
    if unsettled and of_values:
        return Doubt(f"it breaks {broken}, but {unsettled[0].note}")
    if guessed := [a for call in reading.calls for a in call.arguments if a.basis == "guessed"]:
        said = ", ".join(f"{each.parameter} is {each.role or each.value}" for each in guessed)
        return Doubt(f"it breaks {broken} if {said}, which is a guess", remedies.pins(guessed))
    return _guessed_result(examination, reading) if of_values else None


def _keep_only_deeds(examination: Examination) -> None:
    """A fault in what it does lends no weight to a guess at what it returns."""
    failed = examination.failed
    deeds = [each for each in failed if each.law.kind == "structure" and not each.law.quantity]
    is_shown = any(each.failures[0].comparison.error is None for each in deeds)
    for each in (each for each in failed if is_shown and each.law.quantity):
        each.failures, each.examples, each.note = [], 0, "it would fail under this reading"


@dataclass(frozen=True)
class ReadingJudge:
    prober: Prober
    caller: Caller
    ways: Sequence[Binding]  # the least doubtful first
    options: Options
    examine: Callable[[Subject, bool], Examination]  # given True, it stops at the first failure
    holds_throughout: Callable[[Subject], bool]  # on all examples, where only one is replayed

    def _subjects(self, caller: Caller) -> list[Subject]:
        """One for each meaning of the arguments under which it answers, the likeliest first."""
        found, causes = [], list[Interrupted]()
        for meaning in caller.binding.dialects(silent=True):
            meant = replace(caller, dialect={**meaning, **caller.dialect})
            replay = self.options.replay
            try:
                if not replay or meant.could_be_given(replay[1]):
                    found.append(self.prober.subject(meant))
            except OutOfTime:
                raise
            except Interrupted as cause:
                causes.append(cause)
        if not found:
            causes.sort(key=lambda cause: (not cause.option, isinstance(cause, NeverAnswered)))
            raise causes[0] if causes else NeverAnswered("the input to replay does not fit it")
        found.sort(key=lambda subject: subject.decoder.misfit)
        return found[:1] if found[0].decoder.is_decisive else found

    def _holds(self, examination: Examination) -> bool:
        return not examination.failed and not undecided(examination, self.options)

    def _best(self, caller: Caller) -> Examination:
        """An undecided meaning outranks a failed one: it may be the one that was meant."""
        examinations = []
        for subject in self._subjects(caller):
            examinations.append(self.examine(subject, True))
            if self._holds(examinations[-1]):
                break
        return max(examinations, key=lambda each: (self._holds(each), each.reach))

    def _first(self) -> Examination:
        """Under the first binding with which it can be read. Another method may decide more."""
        causes, found = list[Interrupted](), list[Examination]()
        settled: set[tuple[str | None, ...]] = set()
        answered: dict[tuple[str | None, ...], Binding] = {}
        for binding in self.ways:
            # Where a call gave something that cannot be read, a less likely one is no better.
            if (
                binding.methods in settled
                or answered.get(binding.methods, binding).doubt < binding.doubt
            ):
                continue
            try:
                found.append(self._best(replace(self.caller, binding=binding)))
            except OutOfTime:
                raise
            except Interrupted as cause:
                causes.append(cause)
                if cause.option:
                    break
                if isinstance(cause, Unread):
                    answered.setdefault(binding.methods, binding)
                continue
            # Nor is one under which nothing at all is recognised in the result.
            if binding.methods in answered and not found[-1].subject.decoder.quantities:
                found.pop()
                continue
            if found[-1].failed or self._holds(found[-1]):
                return found[-1]
            settled.add(binding.methods)
        if found:
            return found[0]
        raise min(causes, key=lambda cause: (not cause.option, isinstance(cause, NeverAnswered)))

    def _rivals(self, examination: Examination) -> Iterator[Caller]:
        subject = examination.subject
        caller, failed = subject.caller, examination.failed
        for raised in raised_floors(caller) if failed else ():
            new = raised.floors.items() - caller.floors.items()
            if all(subject.raises_only_on_the_least(role) for role, _ in new):
                yield raised
        confirmed = any(f.passed and f.law.confirms_recording for f in examination.findings)
        observed = caller.takes("recording") and any(r.records for r in caller.observed)
        if observed and not (failed or confirmed):
            yield replace(caller, blind=True)
        first = next(way for way in self.ways if way.stages[0] is caller.binding.stages[0])
        for way in self.ways:
            changed = [
                role for name, role in first.roles.items() if way.roles.get(name) is not role
            ]
            alike = way is not first and way.methods == first.methods
            # A function that is never called is ignored, and not used in another sense.
            passed = [each.fallback for each in way.roles.values() if not each.spellings]
            ignored = not subject.is_recorded and any(role.neutral in passed for role in changed)
            # The mean of the data would pass for the mean of replicates.
            alike &= bool(failed) or not way.is_spared_the_work
            if alike and not ignored and not any(map(subject.is_shown, changed)):
                yield replace(self.caller, binding=way)
        if failed and not _mistakes(examination):
            for layout in other_layouts(caller):
                yield replace(self.caller, binding=first, dialect=layout, floors=caller.floors)

    def _by_a_setting(self, examination: Examination) -> Doubt | None:
        """A number that it offers to change may choose a related method, as `d=2` does."""
        caller = examination.subject.caller
        if caller.contract.patience or caller.contract.stops_at_failure or _mistakes(examination):
            return None
        for parameter, value, binding in caller.binding.with_neutral_settings():
            with suppress(Interrupted):
                if self._holds(self._best(replace(caller, binding=binding))):
                    name, default = parameter.name, parameter.default
                    cause = (
                        f"it is right with {name}={value}; {name}={default} may be another method"
                    )
                    return Doubt(cause, remedies.held_to(name, default))
        return None

    def verdict(self) -> tuple[Examination, Doubt | None]:
        """Raises `Interrupted` if it cannot be read at all, or if time runs out among readings."""
        best = first = self._first()
        for caller in () if self._holds(first) else self._rivals(first):
            try:
                rival = self._best(caller)
            except OutOfTime:
                raise
            except Interrupted:
                continue
            if any(each.out_of_time for each in rival.findings) and not self._holds(rival):
                raise OutOfTime("the time limit was reached before every reading had been tried")
            if (
                self.options.replay
                and self._holds(rival)
                and not self.holds_throughout(rival.subject)
            ):
                continue  # on one example a wrong reading may be right by chance
            as_likely = caller.binding.doubt <= first.subject.caller.binding.doubt
            if self._holds(rival) and as_likely:
                return rival, None
            if self._holds(rival):
                other = rival.subject.reading()
                cause = f"it is right if read as {other.signature}, but its names do not say so"
                pins = remedies.pins([a for call in other.calls for a in call.arguments])
                return rival, Doubt(cause, pins)
            if rival.failed and best.failed and _unfounded(rival):
                continue
            further = rival.reach > best.reach and (rival.failed or caller.floors)
            # A name is overruled where the recorded calls show that it means something else.
            overruled = not best.failed and rival.failed and first.subject.is_recorded
            if as_likely and (further or (overruled and not caller.blind)):
                best = rival
        if not best.failed:
            return best, undecided(best, self.options)
        root_is_doubtful = _unfounded(best) is not None
        best.screening = False
        if not self.options.replay:
            best.apply_all(self.caller.contract.laws, self.options.seed)
        doubt = _unfounded(best) or self._by_a_setting(best)
        if root_is_doubtful and not doubt and not _mistakes(best):
            _keep_only_deeds(best)
        return best, doubt
