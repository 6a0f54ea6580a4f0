"""Giving each parameter of an implementation its role in a contract."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from inspect import Parameter
from itertools import product
from numbers import Integral, Real
from typing import Any

from theorems.conformance.names import key, words
from theorems.contracts.model import Argument, Contract, Form

COUNTS = {"n_resamples", "k", "n_members", "n_rounds", "max_updates", "n", "n_parameters"}
# With a default of None these mean the size of a resample, not how many there are.
_SIZES = {"n", "m", "k", "size", "nsamples", "samples"}
_WORKERS = ("run", "fit", "compute", "estimate", "evaluate", "__call__")


class Unbound(Exception):
    """The callable does not fit the contract. The message says why."""


@dataclass(frozen=True)
class Stage:
    """One call: of the target itself, or of a method of what the stage before returned."""

    method: str | None
    parameters: tuple[Parameter, ...]
    roles: Mapping[str, str]  # by the parameter's name

    def __str__(self) -> str:
        return ", ".join(
            name if key(name) == key(role) else f"{name}={role.replace('rows', 'data')}"
            for name, role in self.roles.items()
        )


@dataclass(frozen=True)
class Binding:
    stages: tuple[Stage, ...]
    by_position: int
    by_stem: int

    def parameter(self, role: str) -> Parameter | None:
        for stage in self.stages:
            for parameter in stage.parameters:
                if stage.roles.get(parameter.name) == role:
                    return parameter
        return None

    def takes(self, role: str) -> bool:
        return self.parameter(role) is not None

    def describe(self, name: str) -> str:
        return ".".join(f"{stage.method or name}({stage})" for stage in self.stages)


def is_required(parameter: Parameter) -> bool:
    return parameter.default is Parameter.empty


def _suits(role: str, parameter: Parameter) -> bool:
    """Whether the default, if there is one, is of the role's kind."""
    default = parameter.default
    if is_required(parameter):
        return True
    if role == "shuffle" or isinstance(default, bool):
        return role == "shuffle" and isinstance(default, bool | None)
    if role == "loss":
        return isinstance(default, str)
    if default is None:
        return role != "sample_size" and not (
            role in ("n_resamples", "n_members") and key(parameter.name) in _SIZES
        )
    if role in COUNTS or role in ("sample_size", "n_features"):
        return isinstance(default, Integral) or (isinstance(default, float) and default >= 100)
    if role in ("statistic", "learner"):
        return callable(default) or hasattr(default, "fit")
    return role == "seed" or isinstance(default, Real)


def _rank(argument: Argument, parameter: Parameter) -> tuple[int, int] | None:
    """(0, place among the spellings), or (1, place among the stems), or None."""
    if not _suits(argument.role, parameter) or (argument.on_demand and not is_required(parameter)):
        return None
    spellings = [key(spelling) for spelling in argument.spellings.split()]
    if key(parameter.name) in spellings:
        return 0, spellings.index(key(parameter.name))
    found = [i for i, stem in enumerate(argument.stems.split()) if stem in words(parameter.name)]
    return (1, found[0]) if found else None


def _bind(form: Form, parameters: Sequence[Parameter]) -> tuple[dict[int, str], int, int]:
    """Roles by the parameter's place, and how many were bound by position and by stem."""
    anonymous = [parameter.name for parameter in parameters[:2]] == ["a", "b"]
    matches = sorted(
        (rank[0], argument in form.settings, rank[1], place, argument.role)
        for argument in (*form.arguments, *form.settings)
        for place, parameter in enumerate(parameters)
        if not (anonymous and is_required(parameter)) and (rank := _rank(argument, parameter))
    )
    roles: dict[int, str] = {}
    by_stem = by_position = 0
    for stem, _, _, place, role in matches:
        if place not in roles and role not in roles.values():
            roles[place] = role
            by_stem += stem
    free = [argument for argument in form.arguments if argument.role not in roles.values()]
    foreign = {key(name) for name in form.foreign.split()}
    for place, parameter in enumerate(parameters):
        if place not in roles and is_required(parameter):
            if not free or key(parameter.name) in foreign:
                raise Unbound(f"nothing is known to pass for its parameter {parameter.name!r}")
            roles[place] = free.pop(0).role
            by_position += 1
    for argument in free:
        if argument.required:
            raise Unbound(f"it has no parameter for {argument.role}")
    return roles, by_position, by_stem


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
        roles = [a.role for a in form.arguments if a.required or a.role in ("statistic", "k")]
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


def _binding(form: Form, calls: Mapping[str | None, list[Parameter]]) -> Binding:
    roles, by_position, by_stem = _bind(form, [p for each in calls.values() for p in each])
    stages, start = [], 0
    for method, parameters in calls.items():
        named = {p.name: roles[i] for i, p in enumerate(parameters, start) if i in roles}
        stages.append(Stage(method, tuple(parameters), named))
        start += len(parameters)
    return Binding(tuple(stages), by_position, by_stem)


def bindings(contract: Contract, target: Any) -> list[Binding]:
    """The ways to call the target that need the least guessing. Raises `Unbound` if none."""
    found, refusals = [], []
    for method, form in product(_methods(contract, target), contract.forms):
        try:
            found.append(_binding(form, _calls(target, method, form)))
        except Unbound as refusal:
            refusals.append(refusal)
    if not found:
        raise refusals[0]
    # Where the constructor takes everything, the object is the result.
    found = [each for each in found if len(each.stages) == 1] or found
    least = min((each.by_position, each.by_stem) for each in found)
    return [each for each in found if (each.by_position, each.by_stem) == least]


def followed_up(contract: Contract, binding: Binding, result: object) -> Binding | None:
    """The binding with one more stage, if the result has a method that gives the answer."""
    called = [stage.method for stage in binding.stages]
    for method in contract.follow_ups:
        if method not in called and inspect.ismethod(getattr(result, method, None)):
            unused = [a for a in contract.forms[0].arguments if not binding.takes(a.role)]
            form = Form(tuple(unused))
            with suppress(Unbound):
                more = _binding(form, {method: _parameters(getattr(result, method), form)})
                return replace(binding, stages=binding.stages + more.stages)
    return None
