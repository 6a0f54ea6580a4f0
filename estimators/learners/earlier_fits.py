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

from estimators.arithmetic import Array, Indices
from estimators.data import Table, encode, take
from estimators.learners.protocol import Learner, fit_rows, fresh, is_cloneable


def unfitted(learner: Learner, X: Table, y: Array, **by_row: Array) -> Learner:
    """The learner, or a new one like it, such that fitting a copy depends on no earlier fit.

    ``by_row`` has any further arguments of ``fit``.
    """
    if is_cloneable(learner):
        return _with_unfitted_parts(learner, X, y)
    if all(map(_is_empty, _state(learner).values())):
        return learner

    def fitted(model: Learner, y: Array = y, rows: Indices | slice = slice(None)) -> Any:
        given = {name: values[rows].copy() for name, values in by_row.items()}
        return fit_rows(model, X, y, np.arange(len(y))[rows], **given)

    with warnings.catch_warnings(action="ignore"):
        new = _built_anew(learner)
        if new is not None and not _differences(new, learner) and _has_plain_options(learner):
            return learner
        if not _predicts(learner, X):
            return learner
        # With the classes reversed, even a fit that has converged has something to learn.
        classes, codes = encode(y)
        wrong = classes[::-1][codes]
        if new is not None:
            learned = _differences(new, fitted(new)) | _differences(new, fitted(new, wrong))
            if learned.isdisjoint(_parameters(new)) and _differences(new, learner) <= learned:
                return new
        misled = fitted(learner, wrong)
        if _is_blank(learner, misled) or _forgets(learner, misled, fitted, codes):
            return learner
    raise ValueError(
        f"learner must not have been fitted, got a {type(learner).__name__} that already predicts, "
        "and whose fit may continue from what it has learned: pass a new one. If it is new, keep "
        "the arguments of its __init__ under their own names, so that it can be built again"
    )


def _with_unfitted_parts(learner: Any, X: Table, y: Array) -> Learner:
    """A clone holds whole copies of those inner learners that cannot be cloned themselves."""
    if (clone := fresh(learner)) is learner:
        raise ValueError(
            f"learner must not have been fitted, got a {type(learner).__name__} that keeps its fit "
            "when it is cloned: pass a new one"
        )
    options = learner.get_params() if hasattr(learner, "get_params") else {}
    renewed = {
        name: new
        for name, part in options.items()
        if hasattr(part, "predict") and not (is_cloneable(part) or isinstance(part, type))
        if (new := unfitted(part, X, y)) is not part
    }
    result: Learner = clone.set_params(**renewed) if renewed else learner
    return result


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


def _is_blank(before: Any, after: Any) -> bool:
    """Whether all that a fit changes was still empty, in inner objects too."""
    old, new = _state(before), _state(after)
    changes = ((old.get(name), new.get(name)) for name in _differences(before, after))
    return all(
        _is_empty(was)
        or (hasattr(was, "predict") and type(was) is type(now) and _is_blank(was, now))
        for was, now in changes
    )


def _forgets(learner: Learner, misled: Learner, fitted: Callable[..., Any], codes: Indices) -> bool:
    """Whether a fit leaves no trace of the last."""
    # A fit on half the rows cannot overwrite what is remembered of the others.
    half = np.sort(np.argsort(codes, kind="stable")[::2])
    with contextlib.suppress(Exception):
        return not _differences(fitted(learner, rows=half), fitted(misled, rows=half))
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
