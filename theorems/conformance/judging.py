"""Choosing among the readings of an implementation.

A failure counts only if no other reading explains the answers, and `doubts` has nothing against it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from theorems.conformance import remedies
from theorems.conformance.calls.binding import Binding
from theorems.conformance.calls.calling import Caller, OutOfTime, Unusable
from theorems.conformance.doubts import (
    Doubt,
    doubt_of_failure,
    doubt_of_pass,
    known_mistakes,
    withdraw_failures_of_values,
)
from theorems.conformance.options import Options
from theorems.conformance.probing import NeverAnswered, Prober, other_layouts, raised_floors
from theorems.conformance.results.fields import Unreadable
from theorems.conformance.running import Examination
from theorems.conformance.subject import Subject
from theorems.conformance.variants import Profiles


def _holds(examination: Examination) -> bool:
    return not examination.failed and not doubt_of_pass(examination)


def _most_helpful(causes: Sequence[Unusable]) -> Unusable:
    return min(causes, key=lambda cause: (not cause.remedy, isinstance(cause, NeverAnswered)))


def _could_be_meant(way: Binding, first: Binding, examination: Examination) -> bool:
    """Whether another binding of the same methods agrees with what the calls have shown."""
    subject = examination.subject
    changed = [role for name, role in first.roles.items() if way.roles.get(name) is not role]
    # A function that is never called is ignored, and not used in another sense.
    constants = [role.fallback for role in way.roles.values() if not role.spellings]
    if not subject.is_recorded and any(role.neutral in constants for role in changed):
        return False
    # The mean of the data would pass for the mean of replicates.
    if way.is_given_replicates and not examination.failed:
        return False
    return not any(map(subject.is_shown, changed))


@dataclass(frozen=True)
class Judge:
    prober: Prober
    caller: Caller
    ways: Sequence[Binding]  # the least doubtful first
    options: Options
    pins: Profiles

    def _subjects(self, caller: Caller) -> list[Subject]:
        """One for each meaning of the arguments under which it answers, the likeliest first."""
        found, causes, replay = list[Subject](), list[Unusable](), self.options.replay
        for meaning in caller.binding.dialects(silent=True):
            meant = replace(caller, dialect={**meaning, **caller.dialect})
            try:
                if not replay or meant.could_be_given(replay[1]):
                    found.append(
                        self.prober.subject(meant, found[0].caller.dialect if found else {})
                    )
            except Unusable as cause:
                causes.append(cause)
        if not found:
            raise _most_helpful(causes or [NeverAnswered("the input to replay does not fit it")])
        found.sort(key=lambda subject: subject.decoder.misfit)
        return found[:1] if found[0].decoder.is_decisive else found

    def _examined(self, caller: Caller) -> Examination:
        """Under the meaning that gets furthest. An undecided one outranks one that failed."""
        found = []
        for subject in self._subjects(caller):
            examination = Examination(subject, self.pins, self.options)
            if _holds(examination.apply_laws(until_failure=True)):
                return examination
            found.append(examination)
        return max(found, key=lambda each: each.reach)

    def _first(self) -> Examination:
        """Under the first binding with which it can be read. Another method may decide more."""
        causes = list[Unusable]()
        undecided: dict[tuple[str | None, ...], Examination] = {}  # by the methods that are called
        unreadable: dict[tuple[str | None, ...], Binding] = {}
        for binding in self.ways:
            methods = binding.methods
            # Where a call gave something that cannot be read, a less likely one is no better.
            if methods in undecided or unreadable.get(methods, binding).doubt < binding.doubt:
                continue
            try:
                found = self._examined(replace(self.caller, binding=binding))
            except Unusable as cause:
                causes.append(cause)
                if cause.remedy:
                    break
                if isinstance(cause, Unreadable):
                    unreadable.setdefault(methods, binding)
                continue
            # Nor is one under which nothing at all is recognised in the result.
            if methods in unreadable and not found.subject.decoder.quantities:
                continue
            if found.failed or _holds(found):
                return found
            undecided[methods] = found
        if undecided:
            return next(iter(undecided.values()))
        raise _most_helpful(causes)

    def _rivals(self, examination: Examination) -> Iterator[Caller]:
        """With larger inputs, without recording, with other roles, and in other layouts."""
        caller, failed = examination.subject.caller, examination.failed
        for raised in raised_floors(caller) if failed else ():
            new = raised.floors.items() - caller.floors.items()
            if all(examination.subject.raises_only_if_small(role) for role, _ in new):
                yield raised
        confirmed = any(f.passed and f.law.confirms_recording for f in examination.findings)
        if any(role.records for role in caller.observed) and not (failed or confirmed):
            yield replace(caller, blind=True)
        # Without the stage that may have been added to it, to call a method of its result.
        first = next(way for way in self.ways if way.stages[0] is caller.binding.stages[0])
        for way in self.ways:
            alike = way is not first and way.methods == first.methods
            if alike and _could_be_meant(way, first, examination):
                yield replace(self.caller, binding=way)
        if failed and not known_mistakes(examination):
            for layout in other_layouts(caller):
                yield replace(self.caller, binding=first, dialect=layout, floors=caller.floors)

    def _rival(self, caller: Caller) -> Examination | None:
        """None if it cannot be read so. Without time for a reading, that one may be right."""
        try:
            rival = self._examined(caller)
        except Unusable:
            return None
        if any(each.out_of_time for each in rival.findings) and not _holds(rival):
            raise OutOfTime("the time limit was reached before every reading had been tried")
        return rival

    def _doubt_of_a_default(self, examination: Examination) -> Doubt | None:
        """A number that it offers to change may choose a related method, as `d=2` does."""
        caller, contract = examination.subject.caller, self.caller.contract
        if contract.patience or contract.stops_at_failure or known_mistakes(examination):
            return None
        for name, default, value, binding in caller.binding.with_neutral_settings():
            rival = self._rival(replace(caller, binding=binding))
            if rival and _holds(rival):
                cause = f"it is right with {name}={value}; {name}={default} may be another method"
                return Doubt(cause, remedies.held_to(name, default))
        return None

    def _is_right_by_chance(self, rival: Examination) -> bool:
        """As a wrong reading may be, on the one example that is replayed."""
        if not self.options.replay:
            return False
        options = replace(self.options, replay=None, strict=False)
        whole = Examination(rival.subject, self.pins, options)
        return bool(whole.apply_laws(until_failure=True).failed)

    def verdict(self) -> tuple[Examination, Doubt | None]:
        """Raises `Unusable` if it cannot be read at all, and `OutOfTime` among readings."""
        best = first = self._first()
        for caller in () if _holds(first) else self._rivals(first):
            if (rival := self._rival(caller)) is None:
                continue
            as_likely = caller.binding.doubt <= first.subject.caller.binding.doubt
            if _holds(rival):
                if self._is_right_by_chance(rival):
                    continue
                other = rival.subject.reading()
                cause = f"it is right if read as {other.signature}, but its names do not say so"
                return rival, None if as_likely else Doubt(cause, remedies.pins(other.arguments))
            further = rival.reach > best.reach and (rival.failed or caller.floors)
            # A name is overruled where the recorded calls show that it means something else.
            overruled = not best.failed and rival.failed and first.subject.is_recorded
            better = as_likely and (further or (overruled and not caller.blind))
            if better and not (rival.failed and best.failed and doubt_of_failure(rival)):
                best = rival
        return (best, self._completed(best) if best.failed else doubt_of_pass(best))

    def _completed(self, examination: Examination) -> Doubt | None:
        """Applies the laws after the first failure, which may settle a doubt of it."""
        was_doubted = doubt_of_failure(examination)
        examination.apply_laws(until_failure=False)
        doubt = doubt_of_failure(examination) or self._doubt_of_a_default(examination)
        if was_doubted and not doubt and not known_mistakes(examination):
            withdraw_failures_of_values(examination)
        return doubt
