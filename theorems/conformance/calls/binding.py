"""Giving each parameter of an implementation its role in a contract."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from inspect import Parameter
from itertools import product
from numbers import Integral, Real
from typing import Any

from theorems.conformance.reading import Basis
from theorems.contracts.model import Choice, Contract, Dialect, Form, Role, Slot
from theorems.contracts.names import key, words

_WORKERS = ("run", "fit", "compute", "estimate", "evaluate", "__call__")


class Unbound(Exception):
    """The callable does not fit the contract. The message says why."""


@dataclass(frozen=True)
class Assignment:
    role: Role
    basis: Basis
    by_stem: bool = False


@dataclass(frozen=True)
class Stage:
    """One call: of the target itself, or of a method of what the stage before returned."""

    method: str | None
    parameters: tuple[Parameter, ...]
    assigned: Mapping[str, Assignment]  # by the parameter's name


@dataclass(frozen=True)
class Binding:
    stages: tuple[Stage, ...]

    @property
    def assignments(self) -> list[Assignment]:
        return [each for stage in self.stages for each in stage.assigned.values()]

    @property
    def by_position(self) -> int:
        return sum(each.basis == "guessed" for each in self.assignments)

    @property
    def doubt(self) -> tuple[int, int]:
        return self.by_position, sum(each.by_stem for each in self.assignments)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """By the name of their role."""
        return {
            stage.assigned[parameter.name].role.name: parameter
            for stage in self.stages
            for parameter in stage.parameters
            if parameter.name in stage.assigned
        }

    def slots(self, *stages: Stage) -> Iterator[Slot]:
        for stage in stages or self.stages:
            for parameter in stage.parameters:
                if assignment := stage.assigned.get(parameter.name):
                    yield Slot(assignment.role, parameter, self.parameters)

    @property
    def choices(self) -> list[Choice]:
        return [choice for slot in self.slots() for choice in slot.role.choices(slot)]

    def dialects(self, *, silent: bool) -> list[Dialect]:
        """Every combination of options, of the choices that are silent or of the others."""
        choices = {each.topic: each.options for each in self.choices if each.silent == silent}
        return [dict(zip(choices, chosen, strict=True)) for chosen in product(*choices.values())]

    def takes(self, role: str) -> bool:
        return role in self.parameters


def is_required(parameter: Parameter) -> bool:
    return parameter.default is Parameter.empty


def _suits(role: Role, parameter: Parameter) -> bool:
    """Whether the default, if there is one, is of the role's kind."""
    default = parameter.default
    if is_required(parameter):
        return True
    if role.on_demand or not role.accepts(parameter):
        return False
    if default is None or isinstance(default, bool):
        return default is None or role.kind == "flag"
    return {
        "count": isinstance(default, Integral) or (isinstance(default, float) and default >= 100),
        "number": isinstance(default, Real),
        "function": callable(default) or hasattr(default, "fit"),
        "text": isinstance(default, str),
        "any": True,
    }.get(role.kind, False)


def _rank(role: Role, parameter: Parameter) -> tuple[int, int] | None:
    """(0, place among the spellings), or (1, place among the stems), or None."""
    if not _suits(role, parameter):
        return None
    spellings = [key(spelling) for spelling in role.spellings.split()]
    if key(parameter.name) in spellings:
        return 0, spellings.index(key(parameter.name))
    found = [i for i, stem in enumerate(role.stems.split()) if stem in words(parameter.name)]
    return (1, found[0]) if found else None


def _bind(
    form: Form, parameters: Sequence[Parameter], pins: Mapping[str, Role]
) -> dict[int, Assignment]:
    """By the parameter's place."""
    anonymous = [parameter.name for parameter in parameters[:2]] == ["a", "b"]
    roles = {role.name: role for role in (*form.arguments, *form.settings)}
    matches = sorted(
        (rank[0], role in form.settings, rank[1], place, role.name)
        for role in roles.values()
        for place, parameter in enumerate(parameters)
        if not (anonymous and is_required(parameter)) and (rank := _rank(role, parameter))
    )
    found = {
        place: Assignment(roles.get(pins[each.name].name, pins[each.name]), "pinned")
        for place, each in enumerate(parameters)
        if each.name in pins
    }

    def is_free(role: str) -> bool:
        return all(each.role.name != role for each in found.values())

    for stem, _, _, place, name in matches:
        if place not in found and is_free(name):
            found[place] = Assignment(roles[name], "named", bool(stem))
    free = [role for role in form.arguments if is_free(role.name)]
    foreign = {key(name) for name in form.foreign.split()}
    for place, parameter in enumerate(parameters):
        if place not in found and is_required(parameter):
            if not free or key(parameter.name) in foreign:
                raise Unbound(f"nothing is known to pass for its parameter {parameter.name!r}")
            found[place] = Assignment(free.pop(0), "guessed")
    for role in free:
        if role.required:
            raise Unbound(f"it has no parameter for {role.name}")
    return found


def _parameters(
    function: Callable[..., Any], form: Form, skip_self: bool = False
) -> list[Parameter]:
    try:
        found = list(inspect.signature(function).parameters.values())[skip_self:]
    except (TypeError, ValueError):
        raise Unbound("its signature cannot be read") from None
    named = [p for p in found if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    if (
        not named
        and any(p.kind is p.VAR_POSITIONAL for p in found)
        and not inspect.isclass(function)
    ):
        # A wrapper that hides its signature gets what every such function must take.
        roles = [role.name for role in form.arguments if role.required or role.usual]
        return [Parameter(role, Parameter.POSITIONAL_ONLY) for role in roles]
    return named


def _methods(contract: Contract, target: Any) -> list[str | None]:
    """What may do the work. None is the target itself."""
    usual = [name for name in contract.methods if callable(getattr(target, name, None))]
    if usual or not inspect.isclass(target):
        return [usual[0] if usual else None]
    own = [name for name, _ in inspect.getmembers(target, inspect.isfunction)]
    public = [name for name in own if name == "__call__" or not name.startswith("_")]
    # Any other of several methods may be a helper, which must not be held to the contract.
    return [None, *(name for name in public if name in _WORKERS or len(public) == 1)]


def _calls(target: Any, method: str | None, form: Form) -> dict[str | None, list[Parameter]]:
    if method is None:
        if not callable(target):
            raise Unbound("it is not callable")
        return {None: _parameters(target, form)}
    if not inspect.isclass(target):
        return {method: _parameters(getattr(target, method), form)}
    plain = not isinstance(inspect.getattr_static(target, method), staticmethod | classmethod)
    return {
        None: _parameters(target, form),
        method: _parameters(getattr(target, method), form, skip_self=plain),
    }


def _binding(
    form: Form, calls: Mapping[str | None, list[Parameter]], pins: Mapping[str, Role]
) -> Binding:
    found = _bind(form, [p for each in calls.values() for p in each], pins)
    stages, start = [], 0
    for method, parameters in calls.items():
        assigned = {p.name: found[i] for i, p in enumerate(parameters, start) if i in found}
        stages.append(Stage(method, tuple(parameters), assigned))
        start += len(parameters)
    return Binding(tuple(stages))


def bindings(
    contract: Contract, target: Any, pins: Mapping[str, Role] = {}, method: str | None = None
) -> list[Binding]:
    """The ways to call the target that need the least guessing. Raises `Unbound` if none."""
    found, refusals = [], []
    for worker, form in product([method] if method else _methods(contract, target), contract.forms):
        try:
            found.append(_binding(form, _calls(target, worker, form), pins))
        except Unbound as refusal:
            refusals.append(refusal)
    if not found:
        raise refusals[0]
    # Where the constructor takes everything, the object is the result.
    found = [each for each in found if len(each.stages) == 1] or found
    least = min(each.doubt for each in found)
    return [each for each in found if each.doubt == least]


def followed_up(contract: Contract, binding: Binding, result: object) -> Binding | None:
    """The binding with one more stage, if the result has a method that gives the answer."""
    called = [stage.method for stage in binding.stages]
    for method in contract.follow_ups:
        if method not in called and inspect.ismethod(getattr(result, method, None)):
            form = Form(tuple(r for r in contract.forms[0].arguments if not binding.takes(r.name)))
            with suppress(Unbound):
                more = _binding(form, {method: _parameters(getattr(result, method), form)}, {})
                return replace(binding, stages=binding.stages + more.stages)
    return None
