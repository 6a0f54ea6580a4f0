"""Seeing the model or the statistic that code has built in, where it takes no probe."""

import inspect
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial, wraps
from itertools import islice
from traceback import walk_stack
from types import FrameType
from typing import Any

import numpy as np

from theorems.contracts.model import Slot
from theorems.contracts.names import words

_ASKING = ("predict", "predict_proba", "decision_function", "score")
_STATISTICS = {
    f"{prefix}{name}"
    for name in ("mean", "fmean", "average", "median", "std", "stdev", "var", "variance", "sum")
    for prefix in ("", "_", "nan")
}
_NESTING = 3  # how far below one of these a library calls another
_PREDICTING = {"predict", "classify", "knn", "nn", "neighbors", "neighbours", "neighbor"}
_LABELS = {"y", "ytrain", "label", "labels", "target", "targets", "classes"}
_ASKED = {"x", "xtest", "test", "val", "valid", "query", "new", "point", "row", "sample"}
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


def _job(name: str, function: Any) -> str | None:
    """Going by its names: `fit(X, y)`, `predict(model, X)`, or `both(X, y, X_test)`."""
    if not inspect.isfunction(function):
        return None
    code, called = function.__code__, set(words(name))
    said = [set(words(each)) for each in code.co_varnames[: code.co_argcount]]
    labelled = [place for place, each in enumerate(said) if _LABELS & each]
    asked = [place for place, each in enumerate(said) if _ASKED & each and place > 1]
    if labelled == [1] and asked[:1] == [2] and _PREDICTING & called:
        return "both"
    if labelled == [1] and not asked and {"fit", "train"} & called:
        return "fit"
    return "predict" if not labelled and _PREDICTING & called else None


@contextmanager
def swapped_functions(slot: Slot, new_probe: Callable[[], Any]) -> Iterator[None]:
    """The same for a model that consists of functions."""
    fits: list[tuple[str, Any, Any]] = []

    def stand_in(name: str, own: Any, /, *given: Any, **named: Any) -> Any:
        values = list(inspect.signature(own).bind(*given, **named).arguments.values())
        if jobs[name] == "predict":
            probes = [probe for *_, probe in fits if any(probe is each for each in values)]
            if not probes:
                return own(*given, **named)
            probe, points = probes[0], next(each for each in values if hasattr(each, "__len__"))
        else:
            rows = np.ravel(values[0]).tolist(), np.ravel(values[1]).tolist()
            # `both` may be asked about one row at a time, which is still one fit.
            if jobs[name] == "fit" or not fits or fits[-1][1] != rows:
                fits.append((name, rows, new_probe().fit(*values[:2])))
            probe = fits[-1][2]
            if jobs[name] == "fit":
                return probe
            points = values[2]
        return probe.predict(points) if np.ndim(points) > 1 else probe.predict(points)[0]

    jobs = {name: job for name, each in slot.namespace.items() if (job := _job(name, each))}
    own = {name: slot.namespace[name] for name in jobs if slot.namespace[name] is not slot.target}
    slot.namespace.update({name: partial(stand_in, name, each) for name, each in own.items()})
    try:
        yield
    finally:
        slot.namespace.update(own)
        # A function that is fitted once may be the whole method, and no model of it.
        if fits[1:] or (fits and jobs[fits[0][0]] == "both"):
            slot.log.extra[slot.role.name] += [name for name, *_ in fits]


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
    if isinstance(values, Iterator):
        return _sum(list(values), start)
    return sum(values, start)


def _is_library(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(("numpy.", "pandas.", "statistics"))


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
    data, second = slot.case.get("data", ()), slot.case.get("second", ())
    places: defaultdict[tuple[str, Any, int], list[tuple[float, ...]]] = defaultdict(list)
    gaps = np.subtract(data, second).tolist() if len(second) == len(data) else []
    known = frozenset([*np.ravel(data).tolist(), *second, *gaps, *(-gap for gap in gaps)])

    def watch(frame: FrameType, event: str, argument: Any) -> None:
        if frame.f_code.co_name in _STATISTICS and (caller := frame.f_back):
            stack = islice(walk_stack(caller), _NESTING if _is_library(caller) else 0)
            outer = [each.f_code.co_name for each, _ in stack]
            table = _samples(frame) if _STATISTICS.isdisjoint(outer) else None
            rows = [] if table is None else table.tolist()
            if all(map(known.issuperset, rows)):
                places[frame.f_code.co_name, caller.f_code, caller.f_lasti] += map(tuple, rows)

    shadowed, previous = "sum" not in slot.namespace, sys.gettrace()
    slot.namespace.setdefault("sum", _sum)
    # Nothing else sees the call in `sample.mean()`, since the methods of arrays cannot be replaced.
    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(previous)
        if shadowed:
            del slot.namespace["sum"]
    wholes = {tuple(data), tuple(second)}
    drawn = [(place[0], found) for place, found in places.items() if set(found) - wholes]
    name, samples = max(drawn, key=lambda each: len(each[1]), default=("", []))
    sizes = set(map(len, samples))
    if second:  # each of two samples may have a place of its own
        alike = {tuple(s): 0 for at, s in places.items() if (at[0], len(s)) == (name, len(samples))}
        samples = [sample for found in alike for sample in found]
    # Groups, blocks and two samples make resamples of several sizes.
    regular = len(sizes) == 1 or slot.others.keys() & {"groups", "block_size", "strata", "second"}
    in_order = all(list(sample) == sorted(sample) for sample in samples)
    if regular and not in_order and sum(map(len, samples)) >= 2 * len(data):
        slot.log.samples += samples
