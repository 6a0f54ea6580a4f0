"""One recorded call of an implementation."""

import copy
import inspect
import math
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import numpy as np

from theorems.conformance.calls.binding import Binding, Stage
from theorems.conformance.calls.surroundings import Stalled, described, surroundings, whereabouts
from theorems.contracts.model import OMIT, Case, Contract, Dialect, Log, Run

# Turns what a call returned into the answer that laws read.
Digest = Callable[[Any, Case], Mapping[str, Any]]

_MOST_ITEMS = 100_000


class Interrupted(Exception):
    """Something other than the mathematics went wrong. The message is the cause."""


class OutOfTime(Interrupted):
    """The time for the whole target is up. That says nothing about it: the machine may be busy."""


class Endless(Interrupted):
    """One call used more CPU time than the contract has patience for."""


@dataclass(frozen=True)
class Caller:
    contract: Contract
    target: Any
    binding: Binding
    dialect: Dialect
    deadline: float = math.inf  # by `time.monotonic`
    blind: bool = False  # it takes a probe, but no call of that can be recorded
    floors: Mapping[str, int] = field(default_factory=dict)  # by role: it declines less

    def takes(self, role: str) -> bool:
        if role == "recording":
            return not self.blind and any(each.role.records for each in self.binding.assignments)
        return self.binding.takes(role) or role in self.dialect.values()

    def relevant(self, case: Case) -> Case:
        dropped = [
            role.key
            for name, role in self.contract.roles.items()
            if (role.optional or name in self.contract.built_in) and not self.binding.takes(name)
        ]
        kept = {key: value for key, value in case.items() if key not in dropped}
        for role, floor in self.floors.items():
            if kept.get(role, floor) < floor:
                kept[role] += floor
        return kept

    def coded(self, case: Case) -> dict[str, Any]:
        """The case as the implementation sees it, such as with its own coding of the labels."""
        roles = [role for role in self.contract.roles.values() if role.key in case]
        return {**case, **{role.key: role.coded(case[role.key], self.dialect) for role in roles}}

    def arguments(self, stage: Stage, case: Case, log: Log) -> dict[str, Any]:
        slots = [
            replace(s, case=case, dialect=self.dialect, log=log) for s in self.binding.slots(stage)
        ]
        found = {slot.parameter.name: slot.role.supply(slot) for slot in slots}
        return {name: value for name, value in found.items() if value is not OMIT}

    def call(self, case: Case, digest: Digest) -> Run:
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise OutOfTime("the time limit was reached")
        seconds = min(left, self.contract.patience or math.inf)
        log = Log()
        given = [self.arguments(stage, case, log) for stage in self.binding.stages]
        data = {name: v for each in given for name, v in each.items() if hasattr(v, "__len__")}
        before = copy.deepcopy(data)
        answer: Mapping[str, Any] = {}
        error = None
        # Apart from the seed itself, so that a generator of each kind does not mirror the other.
        global_seed = case.get("global_seed", case.get("seed", 0)) + 2**31
        try:
            with surroundings(global_seed, seconds if math.isfinite(seconds) else None):
                answer = digest(self._result(given), case)
        except Stalled as stall:
            raise (OutOfTime if seconds == left else Endless)(
                f"a call had not returned after {seconds:.0f} s{whereabouts(stall)}"
            ) from None
        except (SystemExit, ImportError, MemoryError, EOFError) as accident:
            raise Interrupted(f"a call ended with {described(accident)}") from None
        except Exception as raised:
            error = raised
        changed = tuple(name for name in data if not _same(data[name], before[name]))
        fits = None if log.rows_lost else log.fits
        return Run(case, answer, error, log.samples, fits, changed, dict(log.extra))

    def _result(self, given: list[dict[str, Any]]) -> Any:
        result = self.target
        if self.binding.stages[0].method is not None:
            result = copy.deepcopy(result)  # an object that is fitted in place
        for stage, values in zip(self.binding.stages, given, strict=True):
            function = getattr(result, stage.method) if stage.method else result
            only = [p for p in stage.parameters if p.kind is inspect.Parameter.POSITIONAL_ONLY]
            named = {name: v for name, v in values.items() if all(p.name != name for p in only)}
            returned = function(*(values.get(p.name, p.default) for p in only), **named)
            predicts = hasattr(result, "predict") or hasattr(result, "classify") or callable(result)
            # A `fit` may return a count of its epochs, and leave the model in the object.
            modelled = stage.method in self.contract.methods and (predicts or np.isscalar(returned))
            fitted = modelled or (stage.method and returned is None)
            result = result if fitted else returned
        if isinstance(result, Iterator):
            # Copied as they come, for a generator may yield one array again and again.
            return [copy.deepcopy(item) for item in islice(result, _MOST_ITEMS)]
        return result


def _same(now: Any, before: Any) -> bool:
    return now == before if isinstance(before, list | str) else np.array_equal(now, before)
