"""Joining a function that trains to the one that predicts with what it returned."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations
from typing import Any

from theorems.conformance.calls.usage import Usage, signature
from theorems.conformance.reading import Argument, Basis, Call
from theorems.contracts.names import key, words

_PREDICTING = {"predict", "prediction", "predictions", "pred", "classify", "hypothesis", "vote"}
_PERHAPS_PREDICTING = {"apply", "test", "evaluate", "eval", "forward", "output", "classifier"}
_POINTS = {
    *("x", "xs", "row", "rows", "point", "points", "data", "dat", "features", "sample", "samples"),
    *("inputs", "input", "test", "instance", "example", "query", "dataset"),
}


@dataclass(frozen=True)
class Join:
    """A function, or a method of the result, and where each of its arguments comes from."""

    name: str
    function: Callable[..., Any] | None  # None for a method
    points: str  # the parameter for the rows to predict
    parts: Mapping[str, int | None]  # the others: a place in the result, or None for all of it
    basis: Basis  # of `parts`

    def predictor(self, result: Any) -> Callable[[Any], Any]:
        function = self.function or getattr(result, self.name)
        model = {name: result if at is None else result[at] for name, at in self.parts.items()}
        return lambda points: function(**model, **{self.points: points})

    @property
    def call(self) -> Call:
        given = [(n, "result" if at is None else f"result[{at}]") for n, at in self.parts.items()]
        model = [Argument(name, None, value, self.basis) for name, value in given]
        return Call(self.name, (*model, Argument(self.points, "X_test", None, "observed")))


def _places(wanted: list[str], trainer: Usage, result: Any) -> Iterator[tuple[list[Any], Basis]]:
    """Where in the result each of these parameters may lie, and what that rests on."""
    names = [key(name or "") for name in trainer.returned]
    parts = len(result) if type(result) is tuple else 0
    if parts == len(names) and all(key(name) in names for name in wanted):
        yield [names.index(key(name)) for name in wanted], "named"
    if len(wanted) == 1:
        yield [None], "named"
    if len(wanted) <= parts:
        # In the wrong order, two parts of one kind would give wrong answers and no exception.
        kinds = {type(part[0] if isinstance(part, list) and part else part) for part in result}
        for places in permutations(range(parts), len(wanted)):
            yield list(places), "guessed" if len(kinds) < parts else "named"


def joins(trainer: Usage, result: Any) -> Iterator[Join]:
    """The likeliest first. A helper that the others call predicts for one member only."""
    methods = inspect.getmembers(type(result), inspect.isfunction)
    found = {name: Usage(each) for name, each in (*trainer.siblings.items(), *methods)}
    ranks = {
        name: (
            sum(name in each.calls for each in (trainer, *found.values())),
            not said & _PREDICTING,
        )
        for name in found
        if (said := set(words(name))) & (_PREDICTING | _PERHAPS_PREDICTING)
    }
    for name in sorted(ranks, key=ranks.__getitem__):
        is_method = name in dict(methods)
        with suppress(TypeError, ValueError):
            parameters = list(signature(found[name].function).parameters.values())[is_method:]
            required = [p.name for p in parameters if p.default is p.empty]
            for points in [p for p in required if _POINTS & set(words(p))] or required:
                wanted = [other for other in required if other != points]
                if is_method and not wanted:
                    yield Join(name, None, points, {}, "named")
                elif wanted and not is_method:
                    for places, basis in _places(wanted, trainer, result):
                        parts = dict(zip(wanted, places, strict=True))
                        yield Join(name, found[name].function, points, parts, basis)
