"""Seeing the model or the statistic that code has built in, where it takes no probe."""

import inspect
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from types import FrameType
from typing import Any

import numpy as np

from theorems.contracts.model import Slot

_ASKING = ("predict", "predict_proba", "decision_function", "score")
_STATISTICS = {"mean", "fmean", "average", "median", "std", "stdev", "var", "variance", "sum"}
_ABSENT = object()


def _subclasses(module: str, *names: str) -> set[type]:
    """Of scikit-learn's classes, if the code has imported them."""
    found = [getattr(sys.modules[module], name) for name in names if module in sys.modules]
    for base in found:
        found += [each for each in type.__subclasses__(base) if each not in found]
    return {each for each in found if each.__module__.startswith("sklearn.")}


def patch(stack: ExitStack, owner: Any, name: str, value: Any) -> None:
    """Sets an attribute of a class or a module, until the stack is closed."""
    before = vars(owner).get(name, _ABSENT)
    setattr(owner, name, value)
    stack.callback(
        lambda: delattr(owner, name) if before is _ABSENT else setattr(owner, name, before)
    )


def library_models() -> set[type]:
    return _subclasses("sklearn.base", "ClassifierMixin", "RegressorMixin") | _subclasses(
        "sklearn.model_selection._search", "BaseSearchCV"
    )


def own_models(slot: Slot) -> set[type]:
    """The classes that the code can name and that fit and predict."""
    classes = [each for each in slot.namespace.values() if inspect.isclass(each)]
    return {each for each in classes if hasattr(each, "fit") and hasattr(each, "predict")}


def is_ensemble(model: Any) -> bool:
    return type(model).__module__.startswith("sklearn.ensemble")


@contextmanager
def swapped(slot: Slot, classes: set[type], probe_for: Callable[[Any], Any]) -> Iterator[None]:
    """Has the models of these classes hand their work to probes. With None, one does its own."""

    def fit(own: Any) -> Any:
        @wraps(own)
        def method(model: Any, *data: Any, **named: Any) -> Any:
            if (probe := probe_for(model)) is None:
                return own.__get__(model)(*data, **named)
            seen.append(model)
            probe.fit(*data, **named)
            # On the model itself, since it may be asked after the call has returned.
            vars(model).update({n: getattr(probe, n) for n in _ASKING if hasattr(probe, n)})
            vars(model)["classes_"] = probe.classes_
            return model

        return method

    itself = slot.target if inspect.isclass(slot.target) else type(slot.target)
    others = classes.difference(itself.__mro__)
    fits = {each: inspect.getattr_static(each, "fit") for each in others if hasattr(each, "fit")}
    seen: list[Any] = []
    with ExitStack() as stack:
        for owner, own in fits.items():
            patch(stack, owner, "fit", fit(own))
        try:
            yield
        finally:
            # Code that fits one ensemble of a library leaves the method itself to that library.
            if len(seen) > 1 or not any(map(is_ensemble, seen)):
                slot.log.extra[slot.role.name] += [type(model).__name__ for model in seen]


@contextmanager
def unscaled() -> Iterator[None]:
    """Has scikit-learn's scalers leave the features alone, by which rows are recognised."""
    with ExitStack() as stack:
        for owner in _subclasses("sklearn.base", "OneToOneFeatureMixin"):
            if owner.__name__.endswith("Scaler"):
                patch(stack, owner, "fit", lambda scaler, *data: scaler)
                patch(stack, owner, "transform", lambda scaler, X: np.asarray(X))
        yield


def _sum(values: Any, start: Any = 0) -> Any:
    """Python's own is written in C, where its argument cannot be seen."""
    return sum(values, start)


def _samples(frame: FrameType) -> Any:
    """What a function was given first, as a table with a row for each sample."""
    arguments = frame.f_locals
    given = arguments.get(frame.f_code.co_varnames[0]) if frame.f_code.co_argcount else None
    if not (isinstance(given, list | tuple) or hasattr(given, "shape")):
        return None
    try:
        values = np.array(given, dtype=float)
        axis = arguments.get("axis")
        values = values.reshape(1, -1) if axis is None else np.moveaxis(values, axis, -1)
        return values.reshape(-1, values.shape[-1])
    except (TypeError, ValueError):
        return None


@contextmanager
def statistic_calls(slot: Slot) -> Iterator[None]:
    """Logs the samples of which the code takes a mean, a median or the like, at one place.

    They count only if they are made of the data's values, have one size, overlap and are not
    sorted. Bins, partial sums, trimmed samples and replicates are thus not taken for resamples.
    """
    data, places = slot.case.get("data", ()), defaultdict(list)
    known, inside = frozenset(np.ravel(data).tolist()), None

    def watch(frame: FrameType, event: str, argument: Any) -> None:
        nonlocal inside
        if event == "return" and frame is inside:
            inside = None
        elif event == "call" and inside is None:
            name = frame.f_code.co_name.removeprefix("_").removeprefix("nan")
            if name in _STATISTICS and frame.f_back:
                inside, table = frame, _samples(frame)
                rows = [] if table is None else table.tolist()
                if all(map(known.issuperset, rows)):
                    places[name, frame.f_back.f_code, frame.f_back.f_lasti] += map(tuple, rows)

    shadowed, previous = "sum" not in slot.namespace, sys.getprofile()
    slot.namespace.setdefault("sum", _sum)
    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(previous)
        if shadowed:
            del slot.namespace["sum"]
    drawn = [samples for samples in places.values() if set(samples) - {tuple(data)}]
    samples = max(drawn, key=len, default=[])
    sizes = set(map(len, samples))
    in_order = all(list(sample) == sorted(sample) for sample in samples)
    if len(sizes) == 1 and not in_order and min(sizes) * len(samples) >= 2 * len(data):
        slot.log.samples += samples
