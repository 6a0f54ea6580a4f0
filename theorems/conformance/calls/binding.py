"""Giving each parameter of an implementation its role in a contract.

A pin comes first, then a name that agrees with the parameter's default and use, then its position.
"""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from inspect import Parameter
from itertools import permutations, product
from numbers import Integral, Real
from typing import Any

from theorems.conformance.calls.usage import Source, signature
from theorems.conformance.reading import Basis
from theorems.contracts.model import (
    Choice,
    Contract,
    Dialect,
    Form,
    Numbers,
    Role,
    Slot,
    Use,
    fixed,
)
from theorems.contracts.names import key, words
from theorems.contracts.shared.roles import ASIDES

# Words by which a method says that it does the work of its class.
_WORKING = {
    *("run", "fit", "compute", "calculate", "calc", "estimate", "evaluate", "call", "perform"),
    *("resample", "sample", "draw", "generate", "simulate", "validate"),
}
_MOST_GUESSES = 6


class Unbound(Exception):
    """The callable does not fit the contract. The message says why."""

    def __init__(self, reason: str, unknown: Mapping[str, Use] = {}) -> None:
        super().__init__(reason)
        self.unknown = unknown  # the parameters for which nothing is known
        self.nearest: Binding | None = None  # with the roles that names give


@dataclass(frozen=True)
class Assignment:
    role: Role
    basis: Basis
    by_stem: bool = False


_MODEL_SETTING = Assignment(fixed(1), "observed")


@dataclass(frozen=True)
class Stage:
    """One call: of the target itself, or of a method of what the stage before returned."""

    method: str | None
    source: Source
    parameters: tuple[Parameter, ...]
    assigned: Mapping[str, Assignment]  # by the parameter's name

    @cached_property
    def uses(self) -> dict[str, Use]:
        return {parameter.name: self.source.use(parameter) for parameter in self.parameters}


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
        unpassed = sum(role.required for role in self.built_in)
        return self.by_position, unpassed, sum(each.by_stem for each in self.assignments)

    @property
    def is_spared_the_work(self) -> bool:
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

    def slots(self, *stages: Stage) -> Iterator[Slot]:
        for stage in stages or self.stages:
            for parameter in stage.parameters:
                if assignment := stage.assigned.get(parameter.name):
                    use = stage.uses[parameter.name]
                    yield Slot(assignment.role, parameter, self.parameters, use=use)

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


def is_required(parameter: Parameter) -> bool:
    return parameter.default is Parameter.empty


def _agrees(role: Role, use: Use) -> bool:
    """Whether the code uses the parameter as it would use something of the role's kind."""
    kinds = {role.kind, use.kind or role.kind}
    return len(kinds) == 1 or "any" in kinds or kinds == {"count", "number"}


def _suits(role: Role, parameter: Parameter, use: Use) -> bool:
    """Whether a name is to be believed, given the default or else the use."""
    default = parameter.default
    if role.on_demand and use.configures and role.kind == "count":
        return False
    if is_required(parameter):
        # One number may come as several to be averaged, and annotations mistake one for the other.
        return _agrees(role, use) or {role.kind, use.kind} == {"number", "array"}
    if role.on_demand or not role.accepts(parameter):
        return False
    if default is None or isinstance(default, bool):
        return _agrees(role, use) if default is None else role.kind == "flag"
    return {
        "count": isinstance(default, Integral) or (isinstance(default, float) and default >= 100),
        "number": isinstance(default, Real),
        "function": callable(default) or hasattr(default, "fit"),
        "text": isinstance(default, str),
        "any": True,
    }.get(role.kind, False)


def _rank(role: Role, name: str) -> tuple[int, int] | None:
    """(0, place among the spellings), or (1, place among the stems), or None."""
    spellings = [key(spelling) for spelling in role.spellings.split()]
    if key(name) in spellings:
        return 0, spellings.index(key(name))
    found = [i for i, stem in enumerate(role.stems.split()) if stem in words(name)]
    return (1, found[0]) if found else None


Parameters = Sequence[tuple[Parameter, Use]]  # of all stages
Assigned = dict[int, Assignment]  # by the parameter's place


def _free(roles: Sequence[Role], found: Assigned) -> list[Role]:
    taken = {name for each in found.values() for name in (each.role.name, *each.role.covers)}
    return [role for role in roles if role.name not in taken]


def _has_its_need(role: Role, found: Assigned) -> bool:
    return not role.needs or any(each.role.name == role.needs for each in found.values())


def _matches(form: Form, parameters: Parameters) -> list[tuple[int, Assignment]]:
    """Each role that a name spells, with the parameter's place. The best spellings come first."""
    roles = [*form.arguments, *form.settings]
    anonymous = [parameter.name for parameter, _ in parameters[:2]] == ["a", "b"]
    ranked = sorted(
        (rank[0], index >= len(form.arguments), rank[1], place, index)
        for index, role in enumerate(roles)
        for place, (parameter, use) in enumerate(parameters)
        if not (anonymous and is_required(parameter)) and _suits(role, parameter, use)
        if (rank := _rank(role, use.made_by or parameter.name))
    )
    return [(place, Assignment(roles[i], "named", bool(stem))) for stem, _, _, place, i in ranked]


def _without_a_role(form: Form, parameters: Parameters, found: Assigned) -> Assigned:
    """Values for the required parameters that have no bearing on the method."""
    by_name = {parameters[place][0].name: each for place, each in found.items()}
    free = _free([*form.arguments, *form.settings], found)
    more = {}
    for place, (parameter, use) in enumerate(parameters):
        if place in found or not is_required(parameter):
            continue
        numerical = use.kind in ("count", "number")
        if parameter.name in by_name:  # a constructor and a method may both ask for the data
            more[place] = by_name[parameter.name]
        elif key(parameter.name) in ASIDES:
            more[place] = Assignment(fixed(ASIDES[key(parameter.name)]), "named")
        elif use.idle and not any(role.required for role in free):
            more[place] = Assignment(fixed(1 if numerical else parameter.name), "observed")
        elif use.configures and _replaces_a_model(free) and (numerical or not use.kind):
            more[place] = _MODEL_SETTING
    return more


def _replaces_a_model(free: Sequence[Role]) -> bool:
    """Our probe then takes the place of the built-in one, whose settings have no effect."""
    return any(role.observe and not role.records for role in free)


def _by_name(form: Form, parameters: Parameters, pins: Mapping[str, Role]) -> Iterator[Assigned]:
    """The likeliest roles. Then the same with one name taken in another sense, for each such."""
    roles, matches = [*form.arguments, *form.settings], _matches(form, parameters)
    own = {role.name: role for role in roles}
    found = {
        place: Assignment(own.get(pins[each.name].name, pins[each.name]), "pinned")
        for place, (each, _) in enumerate(parameters)
        if each.name in pins
    }
    if any(each.role.spellings and each.role.name not in own for each in found.values()):
        raise Unbound("the roles that --arg gives do not go together")
    for place, match in matches:
        if place not in found and _free([match.role], found):
            found[place] = match
    found = {place: each for place, each in found.items() if _has_its_need(each.role, found)}
    named = [place for place, each in found.items() if each.basis == "named"]
    others = [found | {p: m} for p, m in matches if p in named and _free([m.role], found)]
    others += [
        {other: each for other, each in found.items() if other != place}
        for place in named
        if found[place].role.kind == "count" and parameters[place][1].configures
        if _replaces_a_model(_free(roles, found))
    ]
    for way in [found, *others]:
        if all(_has_its_need(each.role, way) for each in way.values()):
            more = _without_a_role(form, parameters, way)
            yield way | more
            if way is found and _MODEL_SETTING in more.values():
                yield way | {p: each for p, each in more.items() if each is not _MODEL_SETTING}


def _by_position(form: Form, parameters: Parameters, found: Assigned) -> list[Assigned]:
    """Each way to give the free roles to the parameters that are left, the default order first."""
    left = [i for i, (p, _) in enumerate(parameters) if i not in found and is_required(p)]
    foreign = {key(name) for name in form.foreign.split()}
    free, settings = _free(form.arguments, found), _free(form.settings, found)
    roles = [*free, *(role for role in settings if role.usual)]

    def fits(place: int, role: Role) -> bool:
        parameter, use = parameters[place]
        if key(parameter.name) in foreign or use.made_by or not _agrees(role, use):
            return False
        if role in settings or role.on_demand:
            return use.kind == role.kind
        return role.kind != "any" or (left.index(place) == free.index(role) and use.kind is None)

    def lacking(way: Assigned) -> list[Role]:
        return [role for role in _free(form.arguments, way) if role.required and not role.observe]

    ways = [
        found | {place: Assignment(role, "guessed") for place, role in zip(left, way, strict=True)}
        for way in permutations(roles, len(left))
        if all(map(fits, left, way))
    ]
    if complete := [way for way in ways if not lacking(way)]:
        return complete[:_MOST_GUESSES]
    if ways:
        role = lacking(ways[0])[0]
        raise Unbound(f"it has no parameter for {role.label or role.name}")
    places = (
        [i for i in left if not any(fits(i, role) for role in roles)] or left[len(free) :] or left
    )
    unknown = {parameters[place][0].name: parameters[place][1] for place in places}
    listed = ", ".join(map(repr, unknown))
    raise Unbound(f"nothing is known to pass for its parameter {listed}", unknown)


def _forms(contract: Contract) -> Iterator[Form]:
    """The contract's forms, each followed by those in which one role stands for several."""
    for form in contract.forms:
        for packed in (None, *(each for role in form.arguments for each in role.instead)):
            arguments = form.arguments
            if packed:
                swapped = [packed if packed in role.instead else role for role in arguments]
                arguments = tuple(role for role in swapped if role.name not in packed.covers)
            beside = tuple(each for r in (*arguments, *form.settings) for each in r.beside)
            yield replace(form, arguments=arguments, settings=form.settings + beside)


def _stage(target: Any, method: str | None, form: Form) -> Stage:
    """With nothing assigned yet. `target` is the callable, or the class or object of the method."""
    function = getattr(target, method) if method else target
    if not callable(function):
        raise Unbound("it is not callable")
    unbound = method and inspect.isclass(target) and inspect.isfunction(function)
    has_self = unbound and not isinstance(
        inspect.getattr_static(target, method or ""), staticmethod
    )
    try:
        found = list(signature(function).parameters.values())[bool(has_self) :]
    except (TypeError, ValueError):
        raise Unbound("its signature cannot be read") from None
    named = [p for p in found if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    starred = any(p.kind is p.VAR_POSITIONAL for p in found)
    if starred and not named and not inspect.isclass(function):
        # A wrapper that hides its signature gets what every such function must take.
        roles = [role.name for role in form.arguments if role.required or role.usual]
        named = [Parameter(role, Parameter.POSITIONAL_ONLY) for role in roles]
    owner = target if inspect.isclass(target) else type(target) if method else None
    return Stage(method, Source(function, owner), tuple(named), {})


def _bound(form: Form, stages: Sequence[Stage], pins: Mapping[str, Role]) -> list[Binding]:
    parameters = [(p, stage.uses[p.name]) for stage in stages for p in stage.parameters]
    owners = [index for index, stage in enumerate(stages) for _ in stage.parameters]

    def binding(way: Assigned) -> Binding:
        assigned = [
            replace(stage, assigned={parameters[i][0].name: way[i] for i in way if owners[i] == n})
            for n, stage in enumerate(stages)
        ]
        unpassed = _free([*form.arguments, *form.settings], way)
        return Binding(tuple(assigned), tuple(role for role in unpassed if role.observe))

    found, refusals = [], []
    for named in _by_name(form, parameters, pins):
        try:
            found += map(binding, _by_position(form, parameters, named))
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
    own = {name: Source(each) for name, each in inspect.getmembers(target, inspect.isroutine)}
    public = [name for name in own if name == "__call__" or not name.startswith("_")]
    public.sort(key=lambda name: len(words(name)))
    # Any other of several methods may be a helper, which must not be held to the contract.
    doing = {*_WORKING, *contract.methods, *words(contract.name)}
    workers = [
        n for n in public if doing & set(words(n)) or own[n].updates_itself or not public[1:]
    ]
    if method:
        return [[None, method], *([None, each, method] for each in workers if each != method)]
    givers = [n for n in public if n not in workers and set(contract.quantities) & set(words(n))]
    helpers = {name for each in (*workers, *givers) for name in own[each].calls - {each}}
    first, last = ([[None, n] for n in each if n not in helpers] for each in (workers, givers))
    # A constructor that only stores its arguments leaves placeholders, which are no answer.
    constructor = Source(target)
    if constructor.has_a_loop or constructor.calls & own.keys() - {"__init__"}:
        first, last = [], first + last
    alone = [[None]] if isinstance(contract.answer, Numbers) or not first else []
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
