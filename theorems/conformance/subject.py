"""Getting to know an implementation on the contract's probes, before any law is applied."""

import inspect
import json
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from theorems.conformance.calls.binding import Binding, followed_up, is_required
from theorems.conformance.calls.calling import Caller, Endless, Interrupted
from theorems.conformance.calls.surroundings import described, surroundings
from theorems.conformance.reading import Argument, Assumption, Call, Reading
from theorems.conformance.results.fields import Decoder, Unreadable
from theorems.conformance.results.folds import read_folds
from theorems.conformance.results.models import read_predictor, read_weights
from theorems.conformance.results.numbers import read_numbers
from theorems.conformance.results.score import read_score
from theorems.contracts.model import OMIT, Case, Dialect, Numbers, Run
from theorems.contracts.names import has_words
from theorems.outcome import UsageError


@dataclass
class Subject:
    """An implementation that has been read: the `Trial` that laws are given."""

    caller: Caller
    name: str
    decoder: Decoder
    show_progress: Callable[[str], None]
    _runs: dict[str, Run] = field(default_factory=dict)

    def takes(self, role: str) -> bool:
        return self.caller.takes(role)

    def default(self, role: str) -> Any:
        parameter = self.caller.binding.parameters.get(role)
        return OMIT if parameter is None or is_required(parameter) else parameter.default

    def is_named(self, phrase: str) -> bool:
        return has_words(self.name, phrase)

    def returns(self, quantity: str) -> bool:
        return quantity in self.decoder.quantities

    def seconds_left(self) -> float:
        return self.caller.deadline - time.monotonic()

    def adapted(self, case: Case) -> Case:
        """The case without what cannot be passed, and with what is built in instead."""
        return {**self.caller.relevant(case), **self.decoder.built_in}

    def run(self, case: Case) -> Run:
        """Laws that look at one case share one call."""
        case = self.adapted(case)
        identity = json.dumps(case, sort_keys=True)
        if identity not in self._runs:
            self._runs[identity] = self.caller.call(case, self.decoder.digest)
        return self._runs[identity]

    def reading(self) -> Reading:
        caller, calls = self.caller, []
        for stage in caller.binding.stages:
            given = [
                Argument(p.name, each.role.label or each.role.name, None, each.basis)
                if each.role.spellings
                else Argument(p.name, None, repr(each.role.fallback), each.basis)
                for p in stage.parameters
                if (each := stage.assigned.get(p.name))
            ]
            calls.append(Call(stage.method or self.name, tuple(given)))
        usual = {choice.topic: choice.usual for choice in caller.binding.choices}
        layout = [(topic, how) for topic, how in caller.dialect.items() if how != usual.get(topic)]
        layout += [(role, f"{floor} or more") for role, floor in caller.floors.items()]
        built_in = [
            Assumption(role, f"the {value}" if isinstance(value, str) else str(value), "guessed")
            for role, value in self.decoder.built_in.items()
        ]
        return Reading(
            tuple(calls),
            self.decoder.results,
            (*(Assumption(*each, "observed") for each in layout), *self.decoder.layout),
            tuple(built_in),
        )


def _probed(caller: Caller) -> list[Run]:
    runs: list[Run] = []
    for case in caller.contract.probes(caller.takes):
        try:
            runs.append(caller.call(caller.relevant(case), lambda result, _: {"result": result}))
        except Endless:
            # A perceptron without a bias may loop, by right, on the probes that need one.
            if not any(run.error is None for run in runs):
                raise
            break
    # It may also give up on them by returning None.
    return [run for run in runs if run.error or run["result"] is not None] or runs


def _ways_to_call(caller: Caller, bindings: Sequence[Binding]) -> Iterator[Caller]:
    raised = [{r.name: floor} for r in caller.contract.roles.values() for floor in r.floors]
    for floors, binding in product(({}, *raised), bindings):
        for style in binding.dialects(silent=False) if all(map(binding.takes, floors)) else ():
            yield replace(
                caller, binding=binding, dialect={**caller.dialect, **style}, floors=floors
            )


def _floors_if_declared(caller: Caller) -> Caller:
    """Code may decline a small count. If it crashes on one, the laws must see that."""
    plain = replace(caller, floors={})
    declines = caller.floors and all(run.refused for run in _probed(plain))
    return caller if declines else plain


def _answering(caller: Caller, bindings: Sequence[Binding]) -> tuple[Caller, list[Run]]:
    """The first way to call it that answers every probe, else the one that answers most."""
    attempts: list[tuple[Caller, list[Run]]] = []
    errors: list[Exception] = []
    for attempt in _ways_to_call(caller, bindings):
        runs = _probed(attempt)
        errors += [run.error for run in runs if run.error is not None]
        answered = [run for run in runs if run.error is None]
        if answered and (
            longer := followed_up(caller.contract, attempt.binding, answered[0]["result"])
        ):
            attempt = replace(attempt, binding=longer)
            answered = [run for run in _probed(attempt) if run.error is None]
        if len(answered) == len(runs):
            return _floors_if_declared(attempt), answered
        attempts.append((attempt, answered))
    attempt, answered = max(attempts, key=lambda each: len(each[1]))
    if not answered:
        raise Interrupted(
            f"it never answered: {described(errors[0])}" if errors else "it never answered"
        )
    return _floors_if_declared(attempt), answered


def _built_in(caller: Caller, name: str) -> dict[str, Sequence[Any]]:
    contract, docstring, found = caller.contract, inspect.getdoc(caller.target) or "", {}
    for role, values in contract.built_in.items():
        if not caller.binding.takes(role):
            stated = [v for v in values if contract.roles[role].stated(v, name, docstring)]
            found[role] = stated or values
    return found


def _read(caller: Caller, name: str, runs: list[Run], returns: Sequence[str] | None) -> Decoder:
    answer, dialect = caller.contract.answer, caller.dialect
    if isinstance(answer, Numbers):
        return read_numbers(answer, name, runs, _built_in(caller, name), returns)
    if answer == "folds":
        return read_folds(runs, returns)
    if answer == "weights":
        return read_weights(runs, dialect, returns)
    if answer == "predictor":
        return read_predictor(runs, dialect, returns, caller.binding.takes("X_test"))
    return read_score(runs, returns)


def introduce(
    caller: Caller,
    bindings: Sequence[Binding],
    meaning: Dialect,
    name: str,
    returns: Sequence[str] | None,
    show_progress: Callable[[str], None],
) -> Subject:
    """Raises `Interrupted` if the implementation never answers, or answers something else."""
    caller, runs = _answering(replace(caller, dialect=meaning), bindings)
    if caller.takes("recording") and not any(run.samples for run in runs):
        caller, runs = _answering(replace(caller, blind=True), bindings)
    try:
        with surroundings(0, None):
            return Subject(caller, name, _read(caller, name, runs, returns), show_progress)
    except Unreadable as refusal:
        raise Interrupted(str(refusal)) from None
    except UsageError:
        raise
    except Exception as error:  # looking at a result runs the user's code, too
        raise Interrupted(f"its result could not be read: {described(error)}") from error
