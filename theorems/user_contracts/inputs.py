"""What a user's strategies draw, as the cases that reports, tests and vectors can hold."""

import copy
import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

import numpy as np
from hypothesis import strategies as st

from theorems.contracts.model import Case, Kind, Role
from theorems.outcome import UsageError
from theorems.sampling import examples_of

EXAMPLES = 100
_KINDS: dict[Kind, Any] = {
    "flag": bool,
    "count": Integral,
    "number": Real,
    "text": str,
    "array": list | np.ndarray,
}


class Inputs:
    def __init__(self, reference: Callable[..., Any], strategies: Any) -> None:
        self.signature = inspect.signature(reference)
        self._drawn: dict[tuple[str, str], Any] = {}  # by the name, and the value as JSON
        self.cases = _by_name(self.signature, strategies).map(self.case)
        self.examples = examples_of(self.cases, 0, EXAMPLES)
        if not self.examples:
            raise UsageError("inputs draws nothing: is a filter too strict?")
        self.names = [*self.examples[0]]
        in_order, by_name = self.called_with(self.examples[0])
        try:
            self.signature.bind(*in_order, **by_name)
        except TypeError as error:
            raise UsageError(f"inputs does not fit the reference's parameters: {error}") from None

    def case(self, values: Mapping[str, Any]) -> Case:
        """Each value is remembered, so that a function gets it back as it was drawn."""
        case = {name: _plain(value) for name, value in values.items()}
        for name, value in values.items():
            self._drawn[name, json.dumps(case[name])] = copy.deepcopy(value)
        return case

    def value(self, name: str, case: Case) -> Any:
        """A case that was pasted from a report is rebuilt on the pattern of a drawn one."""
        if (key := (name, json.dumps(case[name]))) in self._drawn:
            return copy.deepcopy(self._drawn[key])
        drawn = (value for (other, _), value in self._drawn.items() if other == name)
        return _rebuilt(case[name], max(drawn, key=lambda each: len(repr(each)), default=None))

    def called_with(self, case: Case) -> tuple[list[Any], dict[str, Any]]:
        values = {name: self.value(name, case) for name in self.names}
        only = [p.name for p in self.signature.parameters.values() if p.kind is p.POSITIONAL_ONLY]
        return [values.pop(name) for name in only if name in values], values

    def roles(self) -> tuple[Role, ...]:
        def role(name: str) -> Role:
            kind = _kind([self.value(name, case) for case in self.examples])
            return Role(name, name, kind, True, supply=lambda slot: self.value(name, slot.case))

        order = [*self.signature.parameters, *self.names]
        return tuple(map(role, sorted(self.names, key=order.index)))


def _by_name(signature: inspect.Signature, given: Any) -> st.SearchStrategy[dict[str, Any]]:
    parameters = [p for p in signature.parameters.values() if "VAR" not in p.kind.name]
    names = [p.name for p in parameters]

    def named(values: Sequence[Any], names: Sequence[str] = names) -> dict[str, Any]:
        if len(values) > len(names):
            raise UsageError(f"inputs draws {len(values)} values for {len(names)} parameters")
        return dict(zip(names, values, strict=False))

    if isinstance(given, st.SearchStrategy):
        several = sum(p.default is p.empty for p in parameters) > 1
        return given.map(
            lambda drawn: drawn if isinstance(drawn, dict) else named(drawn if several else [drawn])
        )
    each = [*given.values()] if isinstance(given, Mapping) else given
    if not isinstance(each, Sequence) or not all(isinstance(s, st.SearchStrategy) for s in each):
        raise UsageError(f"inputs is {given!r}; wanted a Hypothesis strategy for each parameter")
    keys = [*given] if isinstance(given, Mapping) else names
    return st.tuples(*each).map(lambda drawn: named(drawn, keys))


def _plain(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return [*map(_plain, value)]
    if isinstance(value, Fraction) and Fraction(str(float(value))) == value:
        return int(value) if value.denominator == 1 else float(value)
    if isinstance(value, float) and not np.isfinite(value):
        return str(value)
    if value is None or isinstance(value, str | int | float):
        return value
    anonymous = getattr(value, "__name__", "<lambda>") == "<lambda>"
    return str(value) if anonymous else value.__name__


def _rebuilt(data: Any, like: Any) -> Any:
    if isinstance(like, np.ndarray):
        items = _rebuilt(data, like.tolist())
        return np.array(items, like.dtype if like.dtype.kind in "fO" else None)
    if isinstance(like, tuple):
        return getattr(like, "_make", tuple)(map(_rebuilt, data, like))
    if isinstance(like, list) and like:
        return [_rebuilt(each, like[0]) for each in data]
    if isinstance(like, Fraction):
        return Fraction(str(data))
    return float(data) if isinstance(like, float) else data


def _kind(values: Sequence[Any]) -> Kind:
    fitting = (kind for kind, of in _KINDS.items() if all(isinstance(v, of) for v in values))
    return next(fitting, "function" if all(map(callable, values)) else "any")
