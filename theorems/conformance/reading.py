"""How an implementation was read, as data. In the JSON this is a report's `binding`."""

from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from theorems.contracts.names import key

# What a part of a reading rests on: an option, a name, what the calls showed, or nothing.
Basis = Literal["pinned", "named", "observed", "guessed"]


@dataclass(frozen=True)
class Argument:
    """A parameter, with either its role or the source of a fixed value."""

    parameter: str
    role: str | None
    value: str | None
    basis: Basis

    def __str__(self) -> str:
        same = self.role is not None and key(self.role) == key(self.parameter)
        return self.parameter if same else f"{self.parameter}={self.role or self.value}"


@dataclass(frozen=True)
class Call:
    name: str
    arguments: tuple[Argument, ...]

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(str, self.arguments))})"


@dataclass(frozen=True)
class Returned:
    """What lies at a place of the result. An unchecked place has no quantity."""

    place: tuple[str | int, ...]  # keys, attributes and indices
    quantity: str | None
    basis: Basis
    form: str = "{}"  # how it is written, such as "{} in percent"

    @property
    def name(self) -> str:
        return "_".join(step for step in self.place if isinstance(step, str))

    def __str__(self) -> str:
        label = self.form.format(self.quantity)
        return f"{self.name}={label}" if self.name and self.name != label else label


@dataclass(frozen=True)
class Assumption:
    topic: str
    value: str
    basis: Basis


@dataclass(frozen=True)
class Reading:
    calls: tuple[Call, ...]  # each is made on what the one before returned
    results: tuple[Returned, ...]
    layout: tuple[Assumption, ...] = ()  # how values are written, where that is not as usual
    built_in: tuple[Assumption, ...] = ()  # what stands for the roles that it does not take
    unvaried: tuple[str, ...] = ()  # the parameters that kept one value throughout

    @property
    def arguments(self) -> list[Argument]:
        return [each for call in self.calls for each in call.arguments]

    @property
    def result(self) -> str:
        checked = [each for each in self.results if each.quantity]
        if not checked or not checked[0].place:
            return str(checked[0]) if checked else "a value that could not be identified"
        if not all(isinstance(each.place[0], int) for each in checked):
            return "{" + ", ".join(map(str, checked)) + "}"
        places = []
        for _, group in groupby(self.results, lambda each: each.place[0]):
            inner = [str(each) for each in group if each.quantity] or ["_"]
            places.append(f"({', '.join(inner)})" if len(inner) > 1 else inner[0])
        return f"({', '.join(places)})"

    @property
    def signature(self) -> str:
        return f"{'.'.join(map(str, self.calls))} -> {self.result}"

    @property
    def notes(self) -> str:
        notes = [f"{each.topic}: {each.value}" for each in self.layout]
        notes += [f"{each.topic} taken to be {each.value}" for each in self.built_in]
        if unchecked := [each.name for each in self.results if each.name and not each.quantity]:
            notes.append(f"not checked: {', '.join(dict.fromkeys(unchecked))}")
        if self.unvaried:
            notes.append(f"never varied: {', '.join(self.unvaried)}")
        return "; ".join(notes)

    def __str__(self) -> str:
        return f"{self.signature}; {self.notes}" if self.notes else self.signature
