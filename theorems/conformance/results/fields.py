"""Taking a result apart into its fields, and finding the same field in a later result."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np

from theorems.conformance.calls.calling import Digest, Unusable
from theorems.conformance.reading import Assumption, Basis, Returned
from theorems.contracts.model import Case, OwnShape, Run
from theorems.contracts.shared.learners import Floats
from theorems.outcome import UsageError


class Unreadable(Unusable):
    """What came back is no answer to the contract. The message says what it was."""


@dataclass(frozen=True)
class Decoder:
    """How the results of one implementation are read. It is settled once, on the probes."""

    digest: Digest
    quantities: frozenset[str]
    results: tuple[Returned, ...]
    layout: tuple[Assumption, ...] = ()
    built_in: Mapping[str, Any] = field(default_factory=dict)
    built_in_basis: Mapping[str, Basis] = field(default_factory=dict)
    misfit: tuple[float, ...] = ()  # on the probes; least for the likeliest coding of the labels
    is_decisive: bool = False  # no law can tell a wrong coding, so only the likeliest is used
    slack: Mapping[str, float] = field(default_factory=dict)  # how far rounding moves a quantity
    paths: Mapping[str, "Place"] = field(default_factory=dict)  # of those that are read as they are


def whole(quantity: str, text: str) -> tuple[Returned]:
    """The results of a decoder that takes what came back as one thing, by its shape."""
    return (Returned((), quantity, "observed", text),)


def read_own_shape(shape: OwnShape, runs: Sequence[Run], returns: Sequence[str]) -> Decoder:
    def digest(result: Any, case: Case) -> Mapping[str, Any]:
        try:
            return shape.read(result, case, returns)
        except Exception as error:  # else it would pass for an error of the implementation
            raise Unreadable(f"it returns {summary(result)}, which was not read: {error}") from None

    read = [(run["result"], digest(run["result"], run.case)) for run in runs]
    names = list(read[0][1])
    # A pasted test can compare a number that is the whole result.
    bare = [n for n in names if all(isinstance(r, Real) and found[n] is r for r, found in read)]
    return Decoder(
        digest,
        frozenset(names),
        whole(", ".join(names), "{}"),
        slack=dict.fromkeys(names, 0.0),
        paths=dict.fromkeys(bare, Place()),
    )


def with_skipped(result: Any, found: Sequence[Returned]) -> tuple[Returned, ...]:
    """Adds the places of a tuple at which nothing was found."""
    if not found or not all(each.place and isinstance(each.place[0], int) for each in found):
        return tuple(found)
    return tuple(
        each
        for index in range(len(result))
        for each in [f for f in found if f.place[0] == index]
        or [Returned((index,), None, "observed")]
    )


@dataclass(frozen=True)
class Access:
    """One step into a result."""

    key: Any
    attribute: bool = False
    called: bool = False
    column: bool = False  # of a list of records

    def taken(self, value: Any) -> Any:
        """A method that needs no argument is called, as in `result.variance()`."""
        if self.column:
            return [replace(self, column=False).taken(record) for record in value]
        if isinstance(self.key, int):
            value = getattr(value, "iloc", value)
        found = getattr(value, self.key) if self.attribute else value[self.key]
        return found() if self.called else found

    def __str__(self) -> str:
        step = f".{self.key}" if self.attribute else f"[{self.key!r}]"
        return f"{'[:]' if self.column else ''}{step}{'()' if self.called else ''}"


@dataclass(frozen=True)
class Place:
    """Where in a result a value lies. Called with a result, it gives that value."""

    steps: tuple[Access, ...] = ()

    @property
    def name(self) -> str | None:
        """The innermost name on the way, if there is one."""
        return next((s.key for s in reversed(self.steps) if isinstance(s.key, str)), None)

    @property
    def keys(self) -> tuple[str | int, ...]:
        return tuple(step.key for step in self.steps)

    @property
    def full_name(self) -> str:
        return "_".join(key for key in self.keys if isinstance(key, str))

    def __call__(self, result: Any) -> Any:
        try:
            for step in self.steps:
                result = step.taken(result)
        except (LookupError, TypeError, AttributeError):
            raise Unreadable(f"its result has no {self}") from None
        return result

    def __str__(self) -> str:
        return "".join(map(str, self.steps))


def _is_numbered(value: Any) -> bool:
    """A vector in the form of a dict, with keys such as `fold_1`, `fold_2` and so on."""
    if not isinstance(value, Mapping) or len(value) < 2:
        return False
    keys = list(map(str, value))
    stem = keys[0].rstrip("01")
    return any(keys == [f"{stem}{i + first}" for i in range(len(keys))] for first in (0, 1))


def numeric(value: Any) -> Floats | None:
    """A number or a vector as an array of floats, else None."""
    if _is_numbered(value):
        value = list(value.values())
    if isinstance(value, str | bytes | bool | np.bool_ | Mapping) or value is None:
        return None
    try:
        array = np.squeeze(np.asarray(value, dtype=float))
    except (TypeError, ValueError, OverflowError):
        return None
    return array if array.ndim <= 1 else None


def number_at(path: Place, result: Any) -> Floats:
    value = numeric(path(result))
    if value is None:
        raise Unreadable(f"it returned {summary(path(result))} where a number was before")
    return value


def summary(value: Any) -> str:
    return "None" if value is None else f"a value of type {type(value).__name__}"


def parts(value: Any, wanted: Callable[[str], bool] = lambda name: False) -> list[Access]:
    """The steps into a container. A property is looked at only if its name is `wanted`."""
    if _is_numbered(value):
        return []
    labels = getattr(value, "index", None)
    if isinstance(value, Mapping) or (hasattr(value, "iloc") and np.ndim(value) == 1):
        keys = list(value if isinstance(value, Mapping) else labels)  # type: ignore[arg-type]
        return [Access(key) for key in keys if isinstance(key, str)]
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return [Access(name, True) for name in value._fields]
    if isinstance(value, Sequence | Real | np.ndarray | np.generic) or hasattr(value, "iloc"):
        return []
    stored = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
    names = dict.fromkeys([*stored, *filter(wanted, dir(value))])
    methods = {name for name in names if inspect.isfunction(getattr(type(value), name, None))}
    return [Access(name, True, name in methods) for name in names if not name.startswith("_")]


def _columns(value: Any) -> list[Access]:
    """The steps into a table with, say, a row per fold: a data frame or a list of records."""
    if hasattr(value, "iloc") and np.ndim(value) == 2:
        return [Access(name) for name in value.columns if isinstance(name, str)]
    if isinstance(value, list) and value and all(parts(row) == parts(value[0]) for row in value):
        return [replace(step, column=True) for step in parts(value[0])]
    return []


def paths(
    result: Any,
    wanted: Callable[[str], bool],
    splits: Callable[[Any, int], bool],
    start: Place = Place(),
) -> list[Place]:
    """The leaves of a result. `splits(sequence, depth)` tells a tuple from a vector."""
    try:
        value = start(result)
    except Exception:  # a property may raise anything
        return []
    depth = len(start.steps)
    if depth > 2 or (depth and callable(value)):
        return []
    steps = parts(value, wanted) or _columns(value)
    sequence = isinstance(value, tuple | list) or getattr(value, "ndim", False)
    if not steps and sequence and splits(value, depth):
        steps = [Access(index) for index in range(len(value))]
    inner = [Place((*start.steps, step)) for step in steps]
    return [leaf for path in inner for leaf in paths(result, wanted, splits, path)] or [start]


def declared(result: Any, returns: Sequence[str]) -> dict[Place, str]:
    """The places of a bare value or tuple that the user has named, with those names."""
    if parts(result) and not isinstance(result, tuple):
        raise UsageError("--returns names a bare value or a tuple, but this result has names")
    if len(returns) == 1 and not isinstance(result, tuple):
        return {Place(): returns[0]}
    count = len(result) if isinstance(result, tuple | list) or np.ndim(result) else 1
    if count != len(returns):
        raise UsageError(
            f"--returns has {len(returns)} names, but {count} values came back. "
            "Write _ for each one to skip."
        )
    return {Place((Access(index),)): name for index, name in enumerate(returns) if name != "_"}
