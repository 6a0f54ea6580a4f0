"""Getting to know an implementation on the contract's probes, before any law is applied."""

import inspect
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice, product
from typing import Any

from theorems.conformance.calls.binding import followed_up
from theorems.conformance.calls.calling import Caller, CallTooLong, Unusable
from theorems.conformance.calls.joining import joins
from theorems.conformance.calls.surroundings import Stalled, described, surroundings, whereabouts
from theorems.conformance.results.fields import Decoder, Unreadable, read_own_shape
from theorems.conformance.results.folds import read_folds
from theorems.conformance.results.models import read_predictor, read_weights
from theorems.conformance.results.numbers import BuiltIn, read_numbers
from theorems.conformance.results.score import read_score
from theorems.conformance.subject import Subject
from theorems.contracts.model import Dialect, Numbers, OwnShape, Run
from theorems.outcome import UsageError

_MOST_JOINS = 12
_READERS = {
    "folds": read_folds,
    "weights": read_weights,
    "predictor": read_predictor,
    "score": read_score,
}


class NeverAnswered(Unusable):
    """Every way to call it under one binding raised an exception."""


def _probed(caller: Caller) -> list[Run]:
    runs: list[Run] = []
    for case in caller.contract.probes(caller.takes):
        try:
            runs.append(caller.call(caller.relevant(case), lambda result, _: {"result": result}))
        except CallTooLong:
            # A perceptron without a bias may loop, by right, on the probes that need one.
            if not any(run.error is None for run in runs):
                raise
            break
    # It may also give up on them by returning None.
    return [run for run in runs if run.error or run["result"] is not None] or runs


def raised_floors(caller: Caller) -> Iterator[Caller]:
    """The same with larger inputs, for code that refuses small ones or fails on them."""
    raisable = {role.name: role.floors for role in caller.roles if role.floors}
    for floors in sorted(product(*((0, *each) for each in raisable.values())), key=sum):
        chosen = {name: floor for name, floor in zip(raisable, floors, strict=True) if floor}
        if chosen != caller.floors and all(chosen.get(r, 0) >= f for r, f in caller.floors.items()):
            yield replace(caller, floors=chosen)


def other_layouts(caller: Caller) -> Sequence[Dialect]:
    """Dialects under which it might answer too, but differently. The nearest come first."""
    options = {
        choice.topic: dict.fromkeys([caller.dialect[choice.topic], *choice.rivals])
        for choice in caller.binding.choices
        if choice.rivals
    }
    layouts = [dict(zip(options, chosen, strict=True)) for chosen in product(*options.values())]
    return sorted(layouts, key=lambda layout: len(layout.items() - caller.dialect.items()))[1:]


def _ways_to_call(caller: Caller, accepted: Dialect) -> Iterator[Caller]:
    """The options that the caller's dialect has settled are kept.

    Larger inputs are slow to try, so they come only in the dialect that it has `accepted`, if any.
    """
    for sized in chain([caller], raised_floors(caller)):
        settled = caller.dialect if sized is caller else {**accepted, **caller.dialect}
        for style in caller.binding.dialects(silent=False):
            if all(settled.get(topic, option) == option for topic, option in style.items()):
                yield replace(sized, dialect={**caller.dialect, **style})


def _answering(caller: Caller, accepted: Dialect) -> tuple[Caller, list[Run]]:
    """The first way to call it that answers every probe, else the one that answers most."""
    attempts: list[tuple[Caller, list[Run]]] = []
    errors: list[Exception] = []
    crashed = False
    for attempt in _ways_to_call(caller, accepted):
        runs = _probed(attempt)
        results = [run["result"] for run in runs if run.error is None]
        if results and (longer := followed_up(caller.contract, attempt.binding, results[0])):
            runs = _probed(attempt := replace(attempt, binding=longer))
        answered = [run for run in runs if run.error is None]
        if len(answered) == len(runs):
            # Larger inputs let it be read, but the laws must still see such a crash.
            small = replace(attempt, floors=caller.floors, averaged_nothing_on_probes=True)
            return small if crashed else attempt, answered
        errors += [run.error for run in runs if run.error is not None]
        attempts.append((attempt, answered))
        crashed |= any(run.averaged_nothing for run in runs)
    if not attempts:
        raise NeverAnswered("its arguments have no layout in common")
    attempt, answered = max(attempts, key=lambda each: len(each[1]))
    if not answered:
        raise NeverAnswered(f"it never answered: {described(errors[0])}")
    return attempt, answered


def _other_results(caller: Caller, result: Any) -> Iterator[Caller]:
    """Where the answer may be, if it is not in what the call returned."""
    if caller.contract.answer in ("predictor", "weights"):
        found = joins(caller.binding.stages[-1].source, result)
        yield from (replace(caller, join=join) for join in islice(found, _MOST_JOINS))
        for choice in caller.binding.choices:
            for option in () if choice.silent else choice.options:
                if option != caller.dialect[choice.topic]:
                    yield replace(caller, dialect={**caller.dialect, choice.topic: option})
    elif result is None or hasattr(result, "__dict__"):
        yield replace(caller, reads_output=True)


@dataclass(frozen=True)
class Prober:
    name: str
    returns: Sequence[str]
    built_in: Mapping[str, Any]  # what the user says that it has built in, by role
    show_progress: Callable[[str], None]

    def subject(self, caller: Caller, accepted: Dialect) -> Subject:
        """Raises `Unusable` if the implementation never answers, or answers something else."""
        caller = replace(caller, values_given=defaultdict(set))
        answering, runs = _answering(caller, accepted)
        if answering.takes("recording") and not any(run.samples for run in runs):
            answering, runs = _answering(replace(caller, blind=True), accepted)
        for role in answering.observed:
            if role.required and not any(run.extra.get(role.name) for run in runs):
                raise Unusable(f"it has no parameter for {role.name}, and none could be observed")
        try:
            return self._read(answering, runs)
        except Unusable:
            for other in _other_results(answering, runs[0]["result"]):
                with suppress(Unusable):
                    return self._read(*_answering(other, accepted))
            raise

    def _read(self, caller: Caller, runs: list[Run]) -> Subject:
        try:
            with surroundings(caller.workspace, 0, caller.contract.patience):
                decoder = self._decoder(caller, runs)
        except (Unreadable, UsageError):
            raise
        except Stalled as stall:
            raise CallTooLong(f"its result did not answer{whereabouts(stall)}") from None
        except Exception as error:  # looking at a result runs the user's code, too
            raise Unusable(f"its result could not be read: {described(error)}") from error
        return Subject(caller, self.name, decoder, runs, self.show_progress)

    def _decoder(self, caller: Caller, runs: list[Run]) -> Decoder:
        answer = caller.contract.answer
        if isinstance(answer, OwnShape):
            return read_own_shape(answer, runs, self.returns)
        if not isinstance(answer, Numbers):
            return _READERS[answer](caller, runs, self.returns)
        last = caller.binding.stages[-1]
        names = [*filter(None, [last.method]), self.name]
        built_in = dict(self._built_in(caller))
        return read_numbers(answer, names, last.source, runs, built_in, self.returns)

    def _built_in(self, caller: Caller) -> Iterator[tuple[str, BuiltIn]]:
        texts = [text for stage in caller.binding.stages for text in stage.source.texts]
        said = self.name, inspect.getdoc(caller.target) or "", texts
        for name, usual in caller.contract.built_in.items():
            if caller.binding.takes(name):
                continue
            role = caller.contract.roles[name]
            doubtful = [value for value in role.doubtful if value not in usual]
            stated = [v for v in (*usual, *doubtful) if role.stated(v, *said)]
            if name in self.built_in:
                yield name, BuiltIn([self.built_in[name]], "pinned")
            elif stated:
                yield name, BuiltIn(stated, "named")
            else:
                yield name, BuiltIn(usual, "guessed", doubtful)
