"""The ways to call an implementation: which methods, and which role for each parameter."""

import inspect
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from inspect import Parameter
from itertools import product
from typing import Any

from theorems.conformance.calls.assigning import (
    Assigned,
    Assignment,
    Unbound,
    by_name,
    by_position,
    free_roles,
    is_required,
)
from theorems.conformance.calls.usage import Usage, signature
from theorems.contracts.model import (
    Choice,
    Contract,
    Dialect,
    Form,
    Numbers,
    ParameterUse,
    Role,
    Slot,
    fixed,
)
from theorems.contracts.names import words

# Words by which a method says that it does the work of its class.
_WORKING = {
    *("run", "fit", "compute", "calculate", "calc", "estimate", "evaluate", "call", "perform"),
    *("resample", "sample", "draw", "generate", "simulate", "validate"),
}


@dataclass(frozen=True)
class Stage:
    """One call: of the target itself, or of a method of what the stage before returned."""

    method: str | None
    source: Usage
    parameters: tuple[Parameter, ...]
    uses: Mapping[str, ParameterUse]  # by the parameter's name
    assigned: Mapping[str, Assignment]  # likewise

    def written(self, values: Mapping[str, str], by_name: Collection[str] = ()) -> str:
        """The source of a call's arguments, by position for as long as that is possible."""
        given, in_order = [], True
        for parameter in self.parameters:
            name = parameter.name
            in_order &= name in values and name not in by_name
            in_order &= parameter.kind is not parameter.KEYWORD_ONLY
            if name in values:
                given.append(values[name] if in_order else f"{name}={values[name]}")
        return f"({', '.join(given)})"


@dataclass(frozen=True)
class Binding:
    stages: tuple[Stage, ...]
    built_in: tuple[Role, ...] = ()  # roles that it has no parameter for, but that can be observed

    @cached_property
    def assignments(self) -> list[Assignment]:
        return [each for stage in self.stages for each in stage.assigned.values()]

    @cached_property
    def roles(self) -> dict[str, Role]:
        """By the name of the parameter."""
        return {name: each.role for stage in self.stages for name, each in stage.assigned.items()}

    @property
    def methods(self) -> tuple[str | None, ...]:
        return tuple(stage.method for stage in self.stages)

    @property
    def by_position(self) -> int:
        return sum(each.basis == "guessed" for each in self.assignments)

    @property
    def doubt(self) -> tuple[int, int, int]:
        """Least for the binding that rests most on names."""
        unpassed = sum(role.required for role in self.built_in)
        # To leave an optional parameter out is no surer than to bind it by a stem.
        stems = sum(
            each.by_stem and is_required(self.parameters[each.role.name])
            for each in self.assignments
        )
        return self.by_position, unpassed, stems

    @property
    def is_given_replicates(self) -> bool:
        return any(each.role.does_the_work for each in self.assignments)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """By the name of their role."""
        return {
            stage.assigned[parameter.name].role.name: parameter
            for stage in self.stages
            for parameter in stage.parameters
            if parameter.name in stage.assigned
        }

    def slots(self, *stages: Stage, **call: Any) -> Iterator[Slot]:
        for stage in stages or self.stages:
            for parameter in stage.parameters:
                if assignment := stage.assigned.get(parameter.name):
                    use = stage.uses[parameter.name]
                    yield Slot(assignment.role, parameter, self.parameters, use=use, **call)

    @cached_property
    def choices(self) -> list[Choice]:
        return [choice for slot in self.slots() for choice in slot.role.choices(slot)]

    def dialects(self, *, silent: bool) -> list[Dialect]:
        """Every combination of options, of the choices that are silent or of the others."""
        choices = {each.topic: each.options for each in self.choices if each.silent == silent}
        return [dict(zip(choices, chosen, strict=True)) for chosen in product(*choices.values())]

    @cached_property
    def _taken(self) -> set[str]:
        covered = {name for each in self.assignments for name in each.role.covers}
        return {*self.parameters, *covered, *(role.name for role in self.built_in if role.required)}

    def takes(self, role: str) -> bool:
        return role in self._taken

    def with_neutral_settings(self) -> Iterator[tuple[str, float, int, "Binding"]]:
        """For each number with no role: its name, its default, 1 or 0, and a binding to that."""
        for stage in self.stages:
            for parameter, value in product(stage.parameters, (1, 0)):
                name, default = parameter.name, parameter.default
                unset = name not in stage.assigned and not stage.uses[name].idle
                if unset and type(default) in (int, float) and default != value:
                    assigned = {**stage.assigned, name: Assignment(fixed(value), "guessed")}
                    changed = replace(stage, assigned=assigned)
                    stages = tuple(changed if each is stage else each for each in self.stages)
                    yield name, default, value, replace(self, stages=stages)


def _forms(contract: Contract) -> Iterator[Form]:
    """The contract's forms, each followed by those in which one role stands for several."""
    every = [role for form in contract.forms for role in form.arguments]
    for form in contract.forms:
        # A name such as `loglik` says which form is meant, so no other may guess at it.
        own = {role.name for role in (*form.arguments, *form.settings)}
        others = (name for role in every if role.name not in own for name in role.spellings.split())
        foreign = " ".join([form.foreign, *(name for name in others if len(name) > 2)])
        for packed in (None, *(each for role in form.arguments for each in role.instead)):
            arguments = form.arguments
            if packed:
                swapped = [packed if packed in role.instead else role for role in arguments]
                arguments = tuple(role for role in swapped if role.name not in packed.covers)
            beside = tuple(each for r in (*arguments, *form.settings) for each in r.beside)
            yield replace(
                form, arguments=arguments, settings=form.settings + beside, foreign=foreign
            )


def _stage(target: Any, method: str | None, form: Form) -> Stage:
    """With nothing assigned yet. `target` is the callable, or the class or object of the method."""
    function = getattr(target, method) if method else target
    if not callable(function):
        raise Unbound("it is not callable")
    has_self = bool(method) and inspect.isclass(target) and inspect.isfunction(function)
    has_self = has_self and not isinstance(
        inspect.getattr_static(target, str(method)), staticmethod
    )
    try:
        found = list(signature(function).parameters.values())[has_self:]
    except (TypeError, ValueError):
        raise Unbound("its signature cannot be read") from None
    named = [p for p in found if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    starred = any(p.kind is p.VAR_POSITIONAL for p in found)
    if starred and not named and not inspect.isclass(function):
        # A wrapper that hides its signature gets what every such function must take.
        roles = [role.name for role in form.arguments if role.required or role.usual]
        named = [Parameter(role, Parameter.POSITIONAL_ONLY) for role in roles]
    owner = target if inspect.isclass(target) else type(target) if method else None
    source = Usage(function, owner)
    return Stage(method, source, tuple(named), {p.name: source.use(p) for p in named}, {})


def _bound(form: Form, stages: Sequence[Stage], pins: Mapping[str, Role]) -> list[Binding]:
    parameters = [(p, stage.uses[p.name]) for stage in stages for p in stage.parameters]
    owners = [index for index, stage in enumerate(stages) for _ in stage.parameters]

    def binding(way: Assigned) -> Binding:
        assigned = [
            replace(stage, assigned={parameters[i][0].name: way[i] for i in way if owners[i] == n})
            for n, stage in enumerate(stages)
        ]
        unpassed = free_roles([*form.arguments, *form.settings], way)
        return Binding(tuple(assigned), tuple(role for role in unpassed if role.observe))

    found: list[Binding] = []
    refusals = []
    for named in by_name(form, parameters, pins):
        try:
            found += map(binding, by_position(form, parameters, named))
        except Unbound as refusal:
            refusal.nearest = binding(named)
            refusals.append(refusal)
    if not found:
        raise refusals[0]
    return found


def _chains(contract: Contract, target: Any, method: str | None) -> list[list[str | None]]:
    """The calls that may do the work, one after the other. None is the target itself."""
    usual = [name for name in contract.methods if callable(getattr(target, name, None))]
    if not inspect.isclass(target):
        return [[method or (usual[0] if usual else None)]]
    own = {name: Usage(each) for name, each in inspect.getmembers(target, inspect.isroutine)}
    public = [name for name in own if name == "__call__" or not name.startswith("_")]
    public.sort(key=lambda name: len(words(name)))
    # Any other of several methods may be a helper, which must not be held to the contract.
    doing = {*_WORKING, *contract.methods, *words(contract.name)}
    workers = [
        n for n in public if doing & set(words(n)) or own[n].updates_itself or not public[1:]
    ]
    if method:
        return [[None, method], *([None, each, method] for each in workers if each != method)]
    # A method that is named after a quantity gives it, unless another one calls it on the way.
    givers = [n for n in public if n not in workers and set(contract.quantities) & set(words(n))]
    helpers = {name for each in (*workers, *givers) for name in own[each].calls - {each}}
    first, last = ([[None, n] for n in each if n not in helpers] for each in (workers, givers))
    # A constructor that only stores its arguments leaves placeholders, which are no answer.
    constructor = Usage(target)
    if constructor.loops or constructor.calls & own.keys() - {"__init__"}:
        first, last = [], first + last
    alone: list[list[str | None]] = (
        [[None]] if isinstance(contract.answer, Numbers) or not first else []
    )
    return [[None, each] for each in usual] or [*first, *alone, *last]


def bindings(
    contract: Contract, target: Any, pins: Mapping[str, Role] = {}, method: str | None = None
) -> list[Binding]:
    """The ways to call the target, those with the least guessing first. `Unbound` if none."""
    found, refusals = [], []
    for calls, form in product(_chains(contract, target, method), _forms(contract)):
        try:
            found += _bound(form, [_stage(target, each, form) for each in calls], pins)
        except Unbound as refusal:
            refusals.append(refusal)
    if not found:
        raise max(refusals, key=lambda each: len(each.nearest.assignments) if each.nearest else -1)
    return sorted(found, key=lambda binding: binding.doubt)


def followed_up(contract: Contract, binding: Binding, result: object) -> Binding | None:
    """The binding with one more stage, if the result has a method that gives the answer."""
    for method in contract.follow_ups:
        if method not in binding.methods and inspect.ismethod(getattr(result, method, None)):
            form = Form(tuple(r for r in contract.forms[0].arguments if not binding.takes(r.name)))
            with suppress(Unbound):
                more = _bound(form, [_stage(result, method, form)], {})[0]
                unpassed = tuple(role for role in binding.built_in if not more.takes(role.name))
                return Binding(binding.stages + more.stages, unpassed)
    return None
