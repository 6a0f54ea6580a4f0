"""Reading a fitted model: a predictor, or the weights of a linear rule."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from theorems.conformance.calls.calling import Caller
from theorems.conformance.calls.surroundings import described
from theorems.conformance.reading import Assumption, Returned
from theorems.conformance.results import fields
from theorems.conformance.results.fields import Decoder, Place, Unreadable
from theorems.contracts.model import Case, Dialect, Run
from theorems.contracts.names import key, words
from theorems.contracts.shared.layouts import LEADING_ONES, coded, contained, oriented, queries
from theorems.contracts.shared.learners import Floats, is_positive
from theorems.contracts.shared.roles import QUERIES

_BIAS_WORDS = {"b", "bias", "intercept"}
_BIAS_NAMES = {"w0", "theta0", "beta0", "weight0"}
# On a predictor, these may be settings. Beside bare weights they are part of the rule.
_THRESHOLD_WORDS = {"threshold", "thresh", "theta", "offset"}
_OUT_OF_BAG = {"oobscore", "ooberror", "oobaccuracy"}
Predict = Callable[[Any, Any], Floats]  # of a result and some points


def _predictor_of(value: Any) -> Callable[[Any], Any] | None:
    for name in ("predict", "classify"):
        if callable(getattr(value, name, None)):
            return getattr(value, name)  # type: ignore[no-any-return]
    return value if callable(value) else None


def _place_of_predictor(result: Any, returns: Sequence[str]) -> Place | None:
    if _predictor_of(result):
        return Place()
    if returns:
        places = list(fields.declared(result, returns))
    else:
        # A list of predictors is the members, not the ensemble.
        indices = range(len(result)) if type(result) is tuple and len(result) < 5 else ()
        steps = fields.parts(result) or [fields.Access(index) for index in indices]
        places = [Place((step,)) for step in steps]
    return next((path for path in places if _predictor_of(path(result))), None)


def _place_of_predictions(caller: Caller, run: Run) -> Place | None:
    """None if there are several, such as classes beside their probabilities."""
    if not caller.takes(QUERIES.name):
        return None
    result, count = run["result"], len(queries(run.case))
    leaves = fields.paths(result, lambda name: False, lambda value, depth: type(value) is tuple)
    vectors = {path: fields.numeric(path(result)) for path in leaves}
    found = [
        path for path, vector in vectors.items() if vector is not None and vector.size == count
    ]
    return found[0] if len(found) == 1 else None


def _predicting(place: Place, run: Run, dialect: Dialect) -> tuple[Predict, tuple[Assumption, ...]]:
    """How to get predictions: for all points at once if that works, else one by one."""

    def predictor(result: Any) -> Callable[[Any], Any]:
        if found := _predictor_of(place(result)):
            return found
        raise Unreadable(f"it returned {fields.summary(place(result))} for a predictor")

    def together(result: Any, points: Any) -> Floats:
        return _one_each(predictor(result)(contained(oriented(points, dialect), dialect)), points)

    def singly(result: Any, points: Any) -> Floats:
        return _one_each([predictor(result)(contained(row, dialect)) for row in points], points)

    refusals = []
    by_row = Assumption("predictions", "one row at a time", "observed")
    for predict, notes in (together, ()), (singly, (by_row,)):
        try:
            predict(run["result"], queries(run.case))
        except Exception as refusal:
            refusals.append(refusal)
        else:
            return predict, notes
    raise Unreadable(f"its predictor fails with {described(refusals[0])}")


def _one_each(predictions: Any, points: Sequence[Any]) -> Floats:
    found = np.asarray(predictions if hasattr(predictions, "__len__") else list(predictions), float)
    if found.size != len(points):
        raise Unreadable(f"it gave {found.size} predictions for {len(points)} points")
    return found.ravel()


def read_predictor(caller: Caller, runs: Sequence[Run], returns: Sequence[str]) -> Decoder:
    result, dialect = runs[0]["result"], caller.dialect
    place = _place_of_predictor(result, returns)
    predict: Predict
    if place is not None:
        predict, notes = _predicting(place, runs[0], dialect)
        found = Returned(place.keys, "predictor", "observed", "a {}")
    elif at := _place_of_predictions(caller, runs[0]):
        found, notes = Returned(at.keys, "predictions", "observed"), ()
        predict = lambda found, points: _one_each(at(found), points)  # noqa: E731
    else:
        raise Unreadable(
            f"it returns {fields.summary(result)}, not a function or an object with `predict`"
        )

    def digest(found: Any, case: Case) -> dict[str, Any]:
        predictions = predict(found, queries(case)).tolist()
        answer = {"predictions": predictions, "classes": coded([0, 1], dialect)}
        stored = getattr(place(found) if place else None, "__dict__", {})
        scores = [v for n, v in stored.items() if key(n) in _OUT_OF_BAG and isinstance(v, float)]
        return {**answer, "out_of_bag_score": scores[0]} if scores else answer

    return Decoder(digest, frozenset({"predictions"}), fields.with_skipped(result, [found]), notes)


@dataclass(frozen=True)
class _Layout:
    """Where in a result the weights and the bias may lie."""

    text: str
    weights: Place
    bias: Place | int | None  # apart, or its index among the weights, or absent
    sign: int = 1  # -1 for a threshold, which is subtracted

    def scores(self, result: Any, points: Any) -> Floats:
        weights, bias = np.atleast_1d(fields.number_at(self.weights, result)), 0.0
        if isinstance(self.bias, Place):
            bias = float(fields.number_at(self.bias, result))
        elif self.bias is not None:
            weights, bias = np.delete(weights, self.bias), weights[self.bias]
        return np.asarray(np.array(points, float) @ weights + self.sign * bias)


def _errors(scores: Predict, runs: Sequence[Run]) -> int:
    return sum(int(np.sum((scores(r["result"], r.case["X"]) > 0) != r.case["y"])) for r in runs)


def _names_bias(name: str) -> bool:
    return key(name) in _BIAS_NAMES or bool(_BIAS_WORDS & set(words(name)))


def _names_best(path: Place) -> bool:
    return bool({"best", "pocket"} & set(words(path.full_name)))


def _is_count_or_rate(values: Sequence[Any]) -> bool:
    """A bias looks like neither, since the probes need one of each sign."""
    numbers = np.array([np.squeeze(value) for value in values], float)
    whole = all(isinstance(value, Integral) for value in values)
    return bool(numbers.any() and numbers.min() >= 0 and (whole or numbers.max() <= 1))


def _is_history(result: Any) -> bool:
    """The weights after each step, as a generator gives them."""
    steps = map(fields.numeric, result if isinstance(result, list) else ())
    shapes = {() if step is None else step.shape for step in steps}
    return len(shapes) == 1 and () not in shapes


def _layouts(runs: Sequence[Run], returns: Sequence[str]) -> Iterator[_Layout]:
    results = [run["result"] for run in runs]
    if returns:
        names = fields.declared(results[0], returns)
    elif all(map(_is_history, results)):
        names = {Place((fields.Access(-1),)): "weights"}
    else:
        leaves = fields.paths(
            results[0],
            lambda name: name.strip("_") in ("coef", "intercept", "weights", "bias"),
            lambda sequence, depth: (
                (depth == 0 or type(sequence) is tuple) and fields.numeric(sequence) is None
            ),
        )
        names = {path: path.name or "" for path in leaves}
    spare: dict[Place, int] = {}  # by how much a vector is longer than a row
    scalars = []
    for path in sorted(names, key=lambda path: not _names_best(path)):
        values = [fields.numeric(path(result)) for result in results]
        shapes = [value.shape for value in values if value is not None]
        if shapes == [()] * len(runs):
            scalars.append(path)
        elif len(shapes) == len(runs) and all(shapes):
            extra = {
                shape[0] - len(run.case["X"][0]) for shape, run in zip(shapes, runs, strict=True)
            }
            spare |= {path: extra.pop()} if extra in ({0}, {1}) else {}
    biases = [
        path
        for path in scalars
        if _names_bias(names[path])
        or _THRESHOLD_WORDS & set(words(names[path]))
        or (not names[path] and not _is_count_or_rate([path(result) for result in results]))
    ]
    for sign, word in (1, "bias"), (-1, "threshold"):
        for path, extra_length in spare.items():
            if extra_length:
                yield _Layout(f"weights, with the {word} first", path, 0, sign)
                yield _Layout(f"weights, with the {word} last", path, -1, sign)
                continue
            for scalar in scalars:
                layout = _Layout(f"weights, with the {word} apart", path, scalar, sign)
                if scalar in biases or not _errors(layout.scores, runs):
                    yield layout
            if not biases and sign > 0:
                yield _Layout("weights, with no bias", path, None)


def _has_bias(model: Any, predict: Callable[[Any], Floats], case: Case) -> bool:
    """By what the model stores, since a bias that is never updated does not show otherwise."""
    stored = dict(getattr(model, "__dict__", {}))
    if inspect.isfunction(model):
        stored |= inspect.getclosurevars(model).nonlocals
    for name, value in stored.items():
        array = fields.numeric(value)
        if array is None or stored.get("fit_intercept") is False:
            continue
        if array.ndim == 0 and _names_bias(name):
            return True
        weights = {"w", "weights", "weight", "theta", "coef"} & set(words(name))
        if weights and array.shape == (len(case["X"][0]) + 1,):
            return True
    points = np.array(case["X"])
    return any(
        ((predict(scale * points) > 0) != (predict(points) > 0)).any() for scale in (1e-3, 1e3)
    )


def _ignores_later_features(predict: Callable[[Any], Floats], case: Case) -> bool:
    points = np.array(case["X"])
    moved = (np.c_[points[:, :2], factor * points[:, 2:]] for factor in (1e3, -1e3))
    return points.shape[1] > 2 and all(np.array_equal(predict(m), predict(points)) for m in moved)


@dataclass(frozen=True)
class _Rule:
    """How to get the scores of a linear rule from a result."""

    text: str
    has_bias: bool
    readers: Sequence[Predict]  # of which the one with the fewest errors counts
    notes: tuple[Assumption, ...] = ()


def _rule_of_predictor(place: Place, runs: Sequence[Run], dialect: Dialect) -> _Rule:
    predict, notes = _predicting(place, runs[0], dialect)
    if all(_ignores_later_features(partial(predict, r["result"]), r.case) for r in runs):
        raise Unreadable("its predictions depend on no more than two features")
    bias = any(_has_bias(place(r["result"]), partial(predict, r["result"]), r.case) for r in runs)

    def sides(result: Any, points: Any) -> Floats:
        predictions = predict(result, points)
        return np.where(np.isnan(predictions), np.nan, 2.0 * is_positive(predictions) - 1)

    return _Rule("a predictor" if bias else "a predictor with no bias", bias, [sides], notes)


def _rule_of_predictions(place: Place, runs: Sequence[Run]) -> _Rule:
    def sides(result: Any, points: Any) -> Floats:
        return 2.0 * is_positive(_one_each(place(result), points)) - 1

    # The first two probes need no bias, and the others do.
    if not _errors(sides, runs[:2]) and all(_errors(sides, [run]) for run in runs[2:]):
        raise Unreadable("it returns only predictions, which do not show whether it has a bias")
    return _Rule("predictions", True, [sides])


def _rule_of_weights(runs: Sequence[Run], returns: Sequence[str]) -> _Rule:
    if not (layouts := list(_layouts(runs, returns))):
        found = fields.summary(runs[0]["result"])
        raise Unreadable(f"it returns {found}, which has no weight for each feature")
    best = min(layouts, key=lambda each: (_errors(each.scores, runs), each.sign < 0))
    # Unless a name says so, only the labels can tell (last, best) from (best, last).
    twins = [each.scores for each in layouts if replace(each, weights=best.weights) == best]
    if len(twins) == 1 or _names_best(best.weights):
        return _Rule(best.text, best.bias is not None, [best.scores])
    better = Assumption("weights", "the better of those that it returns", "observed")
    return _Rule(best.text, best.bias is not None, twins, (better,))


def read_weights(caller: Caller, runs: Sequence[Run], returns: Sequence[str]) -> Decoder:
    place = None if returns else _place_of_predictor(runs[0]["result"], ())
    if caller.dialect.get("axes") == LEADING_ONES:
        # The column would make up for a bias of its own that is broken.
        kinds = {layout.bias for layout in _layouts(runs, returns)}
        if place is not None or kinds != {0, -1} or fields.numeric(runs[0]["result"]) is None:
            raise Unreadable("it has a bias of its own")
    if place is not None:
        rule = _rule_of_predictor(place, runs, caller.dialect)
    elif place := _place_of_predictions(caller, runs[0]):
        rule = _rule_of_predictions(place, runs)
    else:
        rule = _rule_of_weights(runs, returns)

    def digest(result: Any, case: Case) -> dict[str, Any]:
        signs = 2 * np.array(case["y"]) - 1
        found = [scores(result, case["X"]) for scores in rule.readers]
        return {"scores": max(found, key=lambda scores: np.sum(scores * signs > 0)).tolist()}

    scores = (digest(run["result"], run.case)["scores"] for run in runs)
    wrong = sum(np.sum((np.array(s) > 0) != r.case["y"]) for s, r in zip(scores, runs, strict=True))
    quantities = frozenset({"scores", "bias"} if rule.has_bias else {"scores"})
    return Decoder(
        digest, quantities, fields.whole("weights", rule.text), rule.notes, misfit=(wrong,)
    )
