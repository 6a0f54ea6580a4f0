"""A running program as a Python function, which answers the program's callbacks meanwhile."""

import math
from collections.abc import Mapping
from inspect import Parameter, Signature
from itertools import starmap
from typing import Any

import numpy as np

from theorems.conformance.processes.programs.channel import Channel
from theorems.conformance.processes.programs.greeting import PRECISION, SEED, Greeting
from theorems.contracts.model import Role
from theorems.contracts.shared.layouts import ROW_BASE
from theorems.contracts.shared.learners import Floats

# How JSON writers spell the numbers that JSON lacks.
_NOT_FINITE = {None: math.nan, "NA": math.nan, "NaN": math.nan, "Inf": math.inf, "-Inf": -math.inf}


class ProgramError(ValueError):
    """The program reported an error, as a Python function would raise one."""


def _decoded(value: Any) -> Any:
    if isinstance(value, list):
        return [_decoded(each) for each in value]
    if isinstance(value, dict):
        return {name: _decoded(each) for name, each in value.items()}
    return value if isinstance(value, int | float) else _NOT_FINITE[value]


def _encoded(value: Any) -> Any:
    array = np.asarray(value)
    return np.where(np.isfinite(array), array, np.array(None)).tolist()


def _restored(sample: Floats, data: Any) -> Floats:
    """Rows are recognised by their values, so those that lost a last digit get it back."""
    values = np.ravel(np.asarray(data, float))
    nearest = values[np.abs(sample[..., None] - values).argmin(axis=-1)]
    return np.where(np.abs(sample - nearest) <= PRECISION * np.abs(nearest), nearest, sample)


def _rows(part: Any, first_index: int) -> Any:
    """Some JSON writers turn an array of one into a bare number."""
    rows = np.atleast_1d(part)
    return rows if rows.dtype == bool else np.where(rows < ROW_BASE, rows - first_index, rows)


def _fold(fold: Any, first_index: int) -> Any:
    if isinstance(fold, dict):
        return {name: _rows(part, first_index) for name, part in fold.items()}
    if isinstance(fold, list) and any(isinstance(part, list) for part in fold):
        return tuple(_rows(part, first_index) for part in fold)
    return _rows(fold, first_index)


def _parameter(name: str, role: Role) -> Parameter:
    """A default fixes the scale of a number: 0.95 says that a confidence is no percentage."""
    default = role.fallback if isinstance(role.fallback, float) else Parameter.empty
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default)


class Proxy:
    def __init__(self, channel: Channel, greeting: Greeting, *, gives_folds: bool) -> None:
        self._channel, self._greeting, self._gives_folds = channel, greeting, gives_folds
        self._calls, self._busy = 0, False
        self._numbers_folds: bool | None = None  # whether it gives each row's fold
        self.__signature__ = Signature(list(starmap(_parameter, greeting.arguments.items())))

    def __call__(self, **given: Any) -> Any:
        bound = self.__signature__.bind(**given)
        bound.apply_defaults()
        if np.ndim(given.get("data", ())) > 1 or not isinstance(given.get(SEED, 0), int):
            raise TypeError("the protocol has no such form of an argument")
        sent = {n: _encoded(v) for n, v in bound.arguments.items() if not callable(v)}
        if self._busy:  # the next line would be the answer to an earlier call
            raise self._channel.breakdown("timeout", "a call took too long")
        self._calls, self._busy = self._calls + 1, True
        models: list[Any] = []
        message = self._channel.exchange({"id": self._calls, "arguments": sent})
        while "callback" in message:
            message = self._channel.exchange(self._answer(message, given, models))
        self._busy = False
        return self._result(message)

    def _result(self, message: Mapping[str, Any]) -> Any:
        if message.get("id") != self._calls or ("result" in message) == ("error" in message):
            raise self._channel.refusal(
                f'a callback was due, or "id": {self._calls} with either "result" or "error"'
            )
        if "error" in message:
            raise ProgramError(message["error"])
        try:
            result = _decoded(message["result"])
            return self._folds(result) if self._gives_folds else result
        except (KeyError, TypeError, ValueError, RecursionError):
            reason = "a result holds only numbers, in arrays and objects"
            raise self._channel.refusal(reason) from None

    def _folds(self, result: Any) -> list[Any]:
        folds = list(result.values() if isinstance(result, dict) else result)
        if self._numbers_folds is None:  # the first call has many rows in each fold
            self._numbers_folds = not any(isinstance(fold, list | dict) for fold in folds)
        if self._numbers_folds:
            return folds
        return [_fold(fold, self._greeting.first_index) for fold in folds]

    def _array(self, message: Mapping[str, Any], name: str, most_dimensions: int) -> Floats:
        try:
            array = np.atleast_1d(np.array(_decoded(message[name]), dtype=float))
            if array.ndim <= most_dimensions:
                return array
        except (KeyError, TypeError, ValueError, OverflowError, RecursionError):
            pass
        raise self._channel.refusal(f'"{name}" must be an array of numbers')

    def _answer(
        self, message: Mapping[str, Any], given: Mapping[str, Any], models: list[Any]
    ) -> dict[str, Any]:
        try:
            match message:
                case {"callback": "statistic"} if "statistic" in given:
                    rows = np.append(given["data"], given.get("second", ()))
                    sample = _restored(self._array(message, "data", 1), rows)
                    return {"value": _encoded(given["statistic"](sample))}
                case {"callback": "fit"} if "learner" in given:
                    X, y = self._array(message, "X", 2), self._array(message, "y", 2)
                    models.append(given["learner"](X, y))
                    return {"value": len(models)}
                case {"callback": "predict", "model": model} if model in range(1, len(models) + 1):
                    points = self._array(message, "X", 2)
                    return {"value": _encoded(models[int(model) - 1].predict(points))}
        except (ValueError, IndexError) as error:  # such as more rows than labels
            return {"error": str(error)}
        raise self._channel.refusal(
            "the callbacks are statistic, if it takes one, and fit and predict, if it takes a "
            "learner. A model is the value of a fit in the same call"
        )
