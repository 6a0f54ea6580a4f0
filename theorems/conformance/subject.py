"""An implementation under one reading, as the laws see it."""

import inspect
import json
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from theorems.conformance.calls.assigning import Assignment, is_required
from theorems.conformance.calls.binding import Stage
from theorems.conformance.calls.calling import Caller
from theorems.conformance.calls.usage import underlying
from theorems.conformance.reading import Argument, Assumption, Call, Reading
from theorems.conformance.results.fields import Decoder
from theorems.contracts.model import OMIT, Case, Contract, Role, Run
from theorems.contracts.names import has_words


def _repetitions(run: Run) -> int:
    """How many resamples, fits or folds a run shows."""
    result = run.answer.get("result")
    return len(run.samples or run.fits or (result if isinstance(result, list) else ()))


@dataclass
class Subject:
    """The `Trial` that laws are given."""

    caller: Caller
    name: str
    decoder: Decoder
    probes: Sequence[Run]  # on which it was read
    show_progress: Callable[[str], None]
    effort: int = 0  # the calls of probes in all the runs that were asked for
    _runs: dict[str, Run] = field(default_factory=dict)

    @property
    def contract(self) -> Contract:
        return self.caller.contract

    @property
    def description(self) -> str:
        """Its name, and the docstrings of the callable and of the method that gives the answer."""
        documented = self.caller.target, underlying(self.caller.binding.stages[-1].source.function)
        return " ".join([self.name, *(inspect.getdoc(each) or "" for each in documented)])

    def takes(self, role: str) -> bool:
        return self.caller.takes(role)

    def default(self, role: str) -> Any:
        parameter = self.caller.binding.parameters.get(role)
        return OMIT if parameter is None or is_required(parameter) else parameter.default

    def is_named(self, phrase: str) -> bool:
        return has_words(self.name, phrase)

    def says(self, names: str) -> bool:
        return any(stage.source.words & set(names.split()) for stage in self.caller.binding.stages)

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
        run = self._runs[identity]
        self.effort += len(run.samples) + len(run.fits or ())
        return run

    def raises_only_if_small(self, role: str) -> bool:
        """Whether it has raised, and only where this role was smaller than where it answered."""
        runs = [run for run in (*self.probes, *self._runs.values()) if role in run.case]
        sizes = [len(v) if isinstance(v := run.case[role], list) else v for run in runs]
        raised = [size for size, run in zip(sizes, runs, strict=True) if run.error]
        answered = [size for size, run in zip(sizes, runs, strict=True) if not run.error]
        if self.caller.averaged_nothing_on_probes or any(run.averaged_nothing for run in runs):
            return False
        return bool(raised) and max(raised) < min(answered, default=math.inf)

    @property
    def is_pinned(self) -> bool:
        """Whether the user has said what it returns."""
        return any(each.basis == "pinned" for each in self.decoder.results)

    @property
    def is_recorded(self) -> bool:
        """Whether its calls of the statistic or the learner are seen."""
        return all(run.samples or run.fits for run in self.probes)

    def is_shown(self, role: Role) -> bool:
        """Whether the recorded calls show that the role was given to the right parameter."""
        if role.kind != "count":
            recordable = role.kind in ("array", "function") and not role.does_the_work
            return recordable and all(map(role.is_seen, self.probes))
        runs = [*self.probes, *(self._runs.values() if self.is_recorded else ())]
        made = [(run.case.get(role.key, 0), _repetitions(run)) for run in runs if not run.error]
        # The data itself may be seen once or twice more. A small count may agree by chance.
        extra, counts = {seen - count for count, seen in made}, {count for count, _ in made}
        return len(extra) == 1 and extra <= {-1, 0, 1, 2} and (len(counts) > 1 or max(counts) > 50)

    def _argument(self, stage: Stage, name: str, given: Assignment) -> Argument:
        role, basis = given.role, given.basis
        if not role.spellings:
            return Argument(name, None, repr(role.fallback), basis)
        used_so = role.kind == stage.uses[name].kind == "array" and not role.does_the_work
        if basis == "guessed" and (used_so or self.is_shown(role)):
            basis = "observed"
        return Argument(name, role.label or role.name, None, basis)

    def reading(self) -> Reading:
        caller, stages = self.caller, self.caller.binding.stages
        calls = [
            Call(
                stage.method or self.name.split(".")[0 if stages[1:] else -1],
                tuple(
                    self._argument(stage, p.name, stage.assigned[p.name])
                    for p in stage.parameters
                    if p.name in stage.assigned
                ),
            )
            for stage in stages
        ]
        usual = {choice.topic: choice.usual for choice in caller.binding.choices}
        layout = [(topic, how) for topic, how in caller.dialect.items() if how != usual.get(topic)]
        layout += [(role, f"{floor} or more") for role, floor in caller.floors.items()]
        layout += [("result", "what it prints")] if caller.reads_output else []
        bases = self.decoder.built_in_basis
        built_in = [
            Assumption(role, f"the {value}" if isinstance(value, str) else str(value), bases[role])
            for role, value in self.decoder.built_in.items()
        ]
        for role in caller.observed:
            if not role.records and (replaced := self.probes[0].extra.get(role.name)):
                layout.append((role.name.replace("_", " "), f"ours, in place of {replaced[0]}"))
        names = dict.fromkeys(p.name for stage in stages for p in stage.parameters)
        return Reading(
            (*calls, *([caller.join.call] if caller.join else [])),
            self.decoder.results,
            (*(Assumption(*each, "observed") for each in layout), *self.decoder.layout),
            tuple(built_in),
            tuple(name for name in names if len(caller.values_given[name]) < 2),
        )
