"""One recorded call of an implementation."""

import copy
import inspect
import math
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from theorems.conformance.calls.binding import Binding, Stage
from theorems.conformance.calls.joining import Join
from theorems.conformance.calls.printed import Printed
from theorems.conformance.calls.surroundings import Stalled, described, surroundings, whereabouts
from theorems.conformance.calls.workspace import Workspace
from theorems.contracts.model import OMIT, Case, Contract, Dialect, Each, Log, Role, Run, Slot

# Turns what a call returned into the answer that laws read.
Digest = Callable[[Any, Case], Mapping[str, Any]]

_MOST_ITEMS = 100_000


class Interrupted(Exception):
    """Something other than the mathematics went wrong. The message is the cause."""

    def __init__(self, cause: str, remedy: str | None = None) -> None:
        super().__init__(cause)
        self.remedy = remedy  # the option that would settle it, if there is one


class OutOfTime(Interrupted):
    """The time for the whole target is up. That says nothing about it: the machine may be busy."""


class Unusable(Interrupted):
    """It cannot be called or read in this way. Another way may do."""


class CallTooLong(Unusable):
    """One call used more CPU time than the contract allows."""


@dataclass(frozen=True)
class Caller:
    contract: Contract
    target: Any
    workspace: Workspace
    binding: Binding
    dialect: Dialect
    deadline: float = math.inf  # by `time.monotonic`
    blind: bool = False  # no call of its statistic can be recorded
    floors: Mapping[str, int] = field(default_factory=dict)  # by role: it declines less
    averaged_nothing_on_probes: bool = False  # a fault, which larger inputs would only hide
    reads_output: bool = False  # its answer is what it prints
    join: Join | None = None  # what predicts with its result
    # By parameter: enough of the values that it was given to tell whether it was varied.
    values_given: defaultdict[str, set[Any]] = field(default_factory=lambda: defaultdict(set))

    @property
    def observed(self) -> list[Role]:
        """The roles that it has built in, and whose use is watched."""
        return [role for role in self.binding.built_in if not (role.records and self.blind)]

    @property
    def roles(self) -> list[Role]:
        """Those of the contract that it takes, also by way of one that stands for several."""
        return [role for name, role in self.contract.roles.items() if self.takes(name)]

    def takes(self, role: str) -> bool:
        if role == "recording":
            roles = [*self.binding.roles.values(), *self.binding.built_in]
            return not self.blind and any(each.records for each in roles)
        return self.binding.takes(role) or role in self.dialect.values()

    def relevant(self, case: Case) -> Case:
        """The case without what it does not take, and made as large as it insists on."""
        dropped = [
            role.key
            for name, role in self.contract.roles.items()
            if (role.optional or name in self.contract.built_in) and not self.binding.takes(name)
        ]
        kept = {key: value for key, value in case.items() if key not in dropped}
        for name, floor in self.floors.items():
            if name in kept:
                kept = {**kept, **self.contract.roles[name].enlarged(kept, floor)}
        for role in self.binding.roles.values():
            kept = dict(role.adapted(kept, self.dialect))
        return kept

    def coded(self, case: Case) -> dict[str, Any]:
        """The case as the implementation sees it, such as with its own coding of the labels."""
        roles = [role for role in self.contract.roles.values() if role.key in case]
        return {**case, **{role.key: role.coded(case[role.key], self.dialect) for role in roles}}

    def could_be_given(self, shown: Case) -> bool:
        """Whether the input of a counterexample is one that this way of calling it receives."""
        probe = self.contract.probes(self.takes)[0]
        needed = {key for key, value in self.relevant(probe).items() if isinstance(value, list)}
        needed -= set(self.contract.unshown)
        return needed <= shown.keys() and self.coded(shown) == shown

    def arguments(self, stage: Stage, case: Case, log: Log) -> dict[str, Any]:
        slots = self.binding.slots(stage, case=case, dialect=self.dialect, log=log)
        found = {slot.parameter.name: slot.role.supply(slot) for slot in slots}
        return {name: value for name, value in found.items() if value is not OMIT}

    def call(self, case: Case, digest: Digest) -> Run:
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise OutOfTime("the time limit was reached")
        seconds = min(left, self.contract.patience or math.inf)
        log, printed = Log(), Printed()
        given = [self.arguments(stage, case, log) for stage in self.binding.stages]
        for name, value in (item for each in given for item in each.items()):
            # Arrays and probes are new each time, so only plain values can stay the same.
            plain = value is None or isinstance(value, int | float | str)
            self.values_given[name].update([value] if plain else [0, 1])
        data = {name: v for each in given for name, v in each.items() if hasattr(v, "__len__")}
        before = copy.deepcopy(data)
        answer: Mapping[str, Any] = {}
        error = None
        # Apart from the seed itself, so that a generator of each kind does not mirror the other.
        global_seed = case.get("global_seed", case.get("seed", 0)) + 2**31
        limit = seconds if math.isfinite(seconds) else None
        try:
            with surroundings(self.workspace, global_seed, limit):
                with (
                    self._observing(case, log),
                    redirect_stdout(printed),
                    warnings.catch_warnings(record=True, action="default") as warned,
                ):
                    result = self._result(given)
                log.extra["warnings"] += [each.category for each in warned]
                result = printed.result() if self.reads_output else result
                answer = digest(self.join.predictor(result) if self.join else result, case)
        except Stalled as stall:
            raise (OutOfTime if seconds == left else CallTooLong)(
                f"a call had not returned after {seconds:.0f} s{whereabouts(stall)}"
            ) from None
        except (SystemExit, ImportError, MemoryError, EOFError) as accident:
            raise Unusable(f"a call ended with {described(accident)}") from None
        except Exception as raised:
            error = raised
        if self.workspace.provide_for(error):
            return self.call(case, digest)
        changed = tuple(name for name in data if not _same(data[name], before[name]))
        fits = None if log.rows_lost else log.fits
        return Run(case, answer, error, log.samples, fits, changed, dict(log.extra))

    def _observing(self, case: Case, log: Log) -> ExitStack:
        stack, binding = ExitStack(), self.binding
        unnamed = inspect.Parameter("built_in", inspect.Parameter.KEYWORD_ONLY)
        code = {"target": self.target, "namespace": binding.stages[0].source.namespace}
        for role in self.observed:
            assert role.observe is not None
            slot = Slot(role, unnamed, binding.parameters, case, self.dialect, log, **code)
            stack.enter_context(role.observe(slot))
        return stack

    def _result(self, given: list[dict[str, Any]]) -> Any:
        for at, values in enumerate(given):
            for name, value in values.items():
                if isinstance(value, Each):
                    calls = [values | {name: each} for each in value.values]
                    return [self._result([*given[:at], c, *given[at + 1 :]]) for c in calls]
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
            in_place = returned is None or stage is not self.binding.stages[-1]
            result = result if modelled or (stage.method and in_place) else returned
        if isinstance(result, Iterator):
            # Copied as they come, for a generator may yield one array again and again.
            return [copy.deepcopy(item) for item in islice(result, _MOST_ITEMS)]
        return result


def _same(now: Any, before: Any) -> bool:
    if now is before:  # a copy of a list holds the very same numbers
        return True
    if isinstance(before, list | tuple) and isinstance(now, list | tuple):
        return len(now) == len(before) and all(map(_same, now, before))
    return bool(np.array_equal(now, before))
