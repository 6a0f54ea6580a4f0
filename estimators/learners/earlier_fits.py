"""Making sure that a learner brings no earlier fit to an assessment, where it would leak.

scikit-learn's protocol gives a clean copy. Any other learner is copied whole, with all that it
has learned, and its ``fit`` may well continue from there. So unless it is plainly new, one that
can already predict is examined by trial fits of copies.
"""

import contextlib
import copy
import dataclasses
import inspect
import pickle
import warnings
from collections.abc import Callable, Sized
from numbers import Number
from typing import Any

import numpy as np

from estimators.arithmetic import Array
from estimators.data import Table, encode, take
from estimators.learners.protocol import Learner, fit_rows, is_cloneable


def unfitted(learner: Learner, X: Table, y: Array, **options: Any) -> Learner:
    """The learner, or a new one like it, such that fitting a copy depends on no earlier fit."""
    if is_cloneable(learner) or all(map(_is_empty, _state(learner).values())):
        return learner

    def fitted(model: Learner, y: Array = y) -> Any:
        return fit_rows(model, X, y, np.arange(len(y)), **options)

    with warnings.catch_warnings(action="ignore"):
        new = _built_anew(learner)
        if new is not None and not _differences(new, learner) and _has_plain_options(learner):
            return learner
        if not _predicts(learner, X):
            return learner
        if new is not None:
            learned = _differences(new, fitted(new))
            if learned.isdisjoint(_parameters(new)) and _differences(new, learner) <= learned:
                return new
        if _is_blank_or_forgets(learner, fitted, y):
            return learner
    raise ValueError(
        f"learner must not have been fitted, got a {type(learner).__name__} that already predicts, "
        "and whose fit may continue from what it has learned: pass a new one. If it is new, keep "
        "the arguments of its __init__ under their own names, so that it can be built again"
    )


def _parameters(learner: Learner) -> dict[str, Any]:
    """The default of each argument of the constructor."""
    return {name: p.default for name, p in inspect.signature(type(learner)).parameters.items()}


def _built_anew(learner: Learner) -> Learner | None:
    """One from the same arguments, if it keeps them under their names."""
    with contextlib.suppress(Exception):
        arguments = {name: getattr(learner, name) for name in _parameters(learner)}
        return type(learner)(**copy.deepcopy(arguments))
    return None


def _has_plain_options(learner: Learner) -> bool:
    """Whether the arguments of the constructor are no place for a fit to keep anything."""
    for name, default in _parameters(learner).items():
        value = getattr(learner, name)
        # Every field of a dataclass is an argument, even a running total that starts at 0.
        may_accumulate = dataclasses.is_dataclass(learner) and _is_empty(default)
        plain = isinstance(value, str | Number) or inspect.isroutine(value)
        if not _is_empty(value) and (may_accumulate or not plain):
            return False
    return True


def _predicts(learner: Learner, X: Table) -> bool:
    with contextlib.suppress(Exception):
        copy.deepcopy(learner).predict(take(X, np.arange(min(len(X), 2))))
        return True
    return False


def _is_blank_or_forgets(learner: Learner, fitted: Callable[..., Any], y: Array) -> bool:
    """Whether all that a fit changes is still empty, or a fit leaves no trace of the last."""
    # With the classes reversed, even a fit that has converged has something to learn.
    classes, codes = encode(y)
    misled = fitted(learner, y=classes[::-1][codes])
    if all(_is_empty(_state(learner).get(name)) for name in _differences(learner, misled)):
        return True
    return not _differences(fitted(learner), fitted(misled))


def _state(learner: Any) -> dict[str, Any]:
    """The attributes, those in slots included."""
    state: Any = object.__getstate__(learner)
    parts = state if isinstance(state, tuple) else (state,)
    return {name: value for part in parts if part for name, value in part.items()}


def _differences(first: Learner, second: Learner) -> set[str]:
    one, other = _state(first), _state(second)
    return {name for name in one.keys() | other.keys() if not _same(one.get(name), other.get(name))}


def _same(first: Any, second: Any) -> bool:
    with contextlib.suppress(Exception):
        if first is second or np.array_equal(first, second):
            return True
    with contextlib.suppress(Exception):
        return pickle.dumps(first) == pickle.dumps(second)
    return False


def _is_empty(value: Any) -> bool:
    """None, zeros or an empty container; or a generator, which holds no data."""
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "biufO" and not value.any()
    if isinstance(value, Sized):
        return len(value) == 0 or (isinstance(value, list) and all(map(_is_empty, value)))
    if isinstance(value, Number):
        return not value
    return value is None or isinstance(value, np.random.Generator | np.random.RandomState)
