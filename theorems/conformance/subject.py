"""Getting to know an implementation on the contract's probes, before any law is applied."""

import inspect
import json
import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from theorems.conformance.calls.binding import Binding, followed_up
from theorems.conformance.calls.calling import Caller, Endless, Interrupted
from theorems.conformance.calls.supply import Dialect, spellings
from theorems.conformance.calls.surroundings import described, surroundings
from theorems.conformance.results.fields import Reading, Unreadable
from theorems.conformance.results.folds import read_folds
from theorems.conformance.results.models import read_predictor, read_weights
from theorems.conformance.results.numbers import read_numbers
from theorems.conformance.results.score import read_score
from theorems.contracts.model import Case, Numbers, Run
from theorems.outcome import UsageError

_USUAL = {"arrays", "an integer", "rounds by points", "as a fraction", "as its logarithm"}
# What code may ask for as the least number of resamples.
_FEWEST_RESAMPLES = (100, 1000)


@dataclass
class Subject:
    """An implementation that has been read: the `Trial` that laws are given."""

    caller: Caller
    reading: Reading
    show_progress: Callable[[str], None]
    _runs: dict[str, Run] = field(default_factory=dict)

    def takes(self, role: str) -> bool:
        return self.caller.takes(role)

    def returns(self, quantity: str) -> bool:
        return quantity in self.reading.quantities

    def seconds_left(self) -> float:
        return self.caller.deadline - time.monotonic()

    def adapted(self, case: Case) -> Case:
        """The case without what cannot be passed, and with what is built in instead."""
        return {**self.caller.relevant(case), **self.reading.built_in}

    def run(self, case: Case) -> Run:
        """Laws that look at one case share one call."""
        case = self.adapted(case)
        identity = json.dumps(case, sort_keys=True)
        if identity not in self._runs:
            self._runs[identity] = self.caller.call(case, self.reading.digest)
        return self._runs[identity]

    def describe(self, name: str) -> str:
        dialect = self.caller.dialect
        unusual = [f"{what}: {how}" for what, how in dialect.items() if how not in _USUAL]
        if fewest := self.caller.fewest_resamples:
            unusual.append(f"{fewest} resamples or more")
        call = f"{self.caller.binding.describe(name)} -> {self.reading.text}"
        return "; ".join([call, *unusual, *self.reading.notes])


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
    for fewest, binding in product((0, *_FEWEST_RESAMPLES), bindings):
        for spelling in spellings(binding) if not fewest or binding.takes("n_resamples") else ():
            dialect = {**caller.dialect, **spelling}
            yield replace(caller, binding=binding, dialect=dialect, fewest_resamples=fewest)


def _without_excuse(caller: Caller) -> Caller:
    """Code may decline few resamples. If it crashes on them, the laws must see that."""
    plain = replace(caller, fewest_resamples=0)
    declines = caller.fewest_resamples and all(run.refused for run in _probed(plain))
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
            return _without_excuse(attempt), answered
        attempts.append((attempt, answered))
    attempt, answered = max(attempts, key=lambda each: len(each[1]))
    if not answered:
        raise Interrupted(
            f"it never answered: {described(errors[0])}" if errors else "it never answered"
        )
    return _without_excuse(attempt), answered


def _built_in(caller: Caller, name: str) -> dict[str, Sequence[Any]]:
    found = {r: v for r, v in caller.contract.built_in.items() if not caller.binding.takes(r)}
    if "confidence" in found:
        # Code that says 95% is held to it.
        said = re.findall(r"\d+", name) + re.findall(
            r"(\d+) ?(?:%|per ?cent)", inspect.getdoc(caller.target) or ""
        )
        stated = [level for level in found["confidence"] if f"{100 * level:.0f}" in said]
        found["confidence"] = stated or found["confidence"]
    return found


def _read(caller: Caller, name: str, runs: list[Run], returns: Sequence[str] | None) -> Reading:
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
            return Subject(caller, _read(caller, name, runs, returns), show_progress)
    except Unreadable as refusal:
        raise Interrupted(str(refusal)) from None
    except UsageError:
        raise
    except Exception as error:  # looking at a result runs the user's code, too
        raise Interrupted(f"its result could not be read: {described(error)}") from error
