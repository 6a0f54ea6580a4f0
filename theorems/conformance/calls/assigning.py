"""Giving each parameter of an implementation its role in a contract.

A pin comes first, then a name that agrees with the parameter's default and use, then its position.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from inspect import Parameter
from itertools import permutations
from numbers import Integral, Real
from typing import TYPE_CHECKING

from theorems.conformance.reading import Basis
from theorems.contracts.model import OMIT, Form, ParameterUse, Role, fixed
from theorems.contracts.names import key, words
from theorems.contracts.shared.roles import UNRELATED_ARGUMENTS

if TYPE_CHECKING:
    from theorems.conformance.calls.binding import Binding

_MOST_GUESSES = 6


class Unbound(Exception):
    """The callable does not fit the contract. The message says why."""

    def __init__(self, reason: str, unknown: Mapping[str, ParameterUse] = {}) -> None:
        super().__init__(reason)
        self.unknown = unknown  # the parameters for which nothing is known
        self.nearest: Binding | None = None  # with the roles that names give


@dataclass(frozen=True)
class Assignment:
    role: Role
    basis: Basis
    by_stem: bool = False


_MODEL_SETTING = Assignment(fixed(1), "observed")


def is_required(parameter: Parameter) -> bool:
    return parameter.default is Parameter.empty


def _agrees(role: Role, use: ParameterUse) -> bool:
    """Whether the code uses the parameter as it would use something of the role's kind."""
    kinds = {role.kind, use.kind or role.kind}
    return len(kinds) == 1 or "any" in kinds or kinds == {"count", "number"}


def _suits(role: Role, parameter: Parameter, use: ParameterUse) -> bool:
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


Parameters = Sequence[tuple[Parameter, ParameterUse]]  # of all stages
Assigned = dict[int, Assignment]  # by the parameter's place


def free_roles(roles: Sequence[Role], found: Assigned) -> list[Role]:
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
    twins = {parameters[place][0].name: each for place, each in found.items()}
    free = free_roles([*form.arguments, *form.settings], found)
    more = {}
    for place, (parameter, use) in enumerate(parameters):
        if place in found or not is_required(parameter):
            continue
        numerical = use.kind in ("count", "number")
        if parameter.name in twins:  # a constructor and a method may both ask for the data
            more[place] = twins[parameter.name]
        elif key(parameter.name) in UNRELATED_ARGUMENTS:
            more[place] = Assignment(fixed(UNRELATED_ARGUMENTS[key(parameter.name)]), "named")
        elif use.idle and not any(role.required for role in free):
            more[place] = Assignment(fixed(1 if numerical else parameter.name), "observed")
        elif use.configures and _replaces_a_model(free) and (numerical or not use.kind):
            more[place] = _MODEL_SETTING
    return more


def _replaces_a_model(free: Sequence[Role]) -> bool:
    """Our probe then takes the place of the built-in one, whose settings have no effect."""
    return any(role.observe and not role.records for role in free)


def by_name(form: Form, parameters: Parameters, pins: Mapping[str, Role]) -> Iterator[Assigned]:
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
        if place not in found and free_roles([match.role], found):
            found[place] = match
    found = {place: each for place, each in found.items() if _has_its_need(each.role, found)}
    named = [place for place, each in found.items() if each.basis == "named"]
    # A name may spell another role, be a setting of a built-in model, or want a neutral value.
    others = [found | {p: m} for p, m in matches if p in named and free_roles([m.role], found)]
    others += [
        {other: each for other, each in found.items() if other != place}
        for place in named
        if found[place].role.kind == "count" and parameters[place][1].configures
        if _replaces_a_model(free_roles(roles, found))
    ]
    others += [
        found | {place: Assignment(fixed(role.neutral), "observed")}
        for place in named
        if (role := found[place].role).neutral is not OMIT
    ]
    for way in [found, *others]:
        if all(_has_its_need(each.role, way) for each in way.values()):
            more = _without_a_role(form, parameters, way)
            yield way | more
            if way is found and _MODEL_SETTING in more.values():
                yield way | {p: each for p, each in more.items() if each is not _MODEL_SETTING}


def by_position(form: Form, parameters: Parameters, found: Assigned) -> list[Assigned]:
    """Each way to give the free roles to the parameters that are left, the default order first."""
    left = [i for i, (p, _) in enumerate(parameters) if i not in found and is_required(p)]
    foreign = {key(name) for name in form.foreign.split()}
    free, settings = free_roles(form.arguments, found), free_roles(form.settings, found)
    roles = [*(r for r in free if r.guessable), *(role for role in settings if role.usual)]

    def fits(place: int, role: Role) -> bool:
        parameter, use = parameters[place]
        if key(parameter.name) in foreign or use.made_by or not _agrees(role, use):
            return False
        if role in settings or role.on_demand:
            return use.kind == role.kind
        return role.kind != "any" or (left.index(place) == free.index(role) and use.kind is None)

    def lacking(way: Assigned) -> list[Role]:
        return [
            role for role in free_roles(form.arguments, way) if role.required and not role.observe
        ]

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
