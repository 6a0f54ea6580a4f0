"""Turning a case into the arguments that one implementation wants."""

import math
import random
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from inspect import Parameter
from itertools import product
from typing import Any

import numpy as np

from theorems.conformance.calls.binding import Binding, is_required
from theorems.conformance.calls.recording import Log, RecordingLearner, RecordingStatistic
from theorems.conformance.names import key, words
from theorems.contracts.evaluation import dataset
from theorems.contracts.model import Case, Contract
from theorems.contracts.shared.containers import held
from theorems.contracts.shared.learners import REGRESSORS

# How arguments are written: a choice for each of "arrays", "seed", "labels" and so on.
Dialect = Mapping[str, str]

OMIT = object()
# Rows that are to be split are passed as this plus their number, to tell them from indices.
ROW_BASE = 1000

_SEEDS: dict[str, Callable[[int], Any]] = {
    "an integer": int,
    "a numpy Generator": np.random.default_rng,
    "a numpy RandomState": np.random.RandomState,
    "a random.Random": random.Random,
}
_ARRAYS = ("data", "rows", "X", "X_train", "predictions")
_FALLBACKS = {"shuffle": True, "confidence": 0.95, "no_information_rate": 0.5, "shrinkage": 1.0}


def _dialects(choices: Mapping[str, Sequence[str]]) -> Iterator[Dialect]:
    for chosen in product(*choices.values()):
        yield dict(zip(choices, chosen, strict=True))


def meanings(contract: Contract, binding: Binding) -> list[Dialect]:
    """Choices where the wrong one gives wrong answers. One of them must work throughout."""
    choices: dict[str, Sequence[str]] = {}
    if binding.takes("y") and len(contract.labels) > 1:
        choices["labels"] = contract.labels
    level, fit = binding.parameter("confidence"), binding.parameter("log_likelihood")
    if level and not isinstance(level.default, float | int) and contract.name == "interval":
        choices["confidence"] = ("as a fraction", "in percent")
    if fit and key(fit.name) in ("l", "likelihood", "lik", "maxlikelihood", "lhat", "lmax"):
        choices["likelihood"] = ("as its logarithm", "itself")
    if (trained := binding.parameter("training_error")) and "score" in key(trained.name):
        choices["scores"] = ("accuracies", "errors")
    if binding.takes("metric"):
        choices["metric"] = ("accuracy", "error")
    return list(_dialects(choices))


def spellings(binding: Binding) -> list[Dialect]:
    """Choices where the wrong one raises. The usual one comes first."""
    choices: dict[str, Sequence[str]] = {}
    if main := next(filter(None, map(binding.parameter, _ARRAYS)), None):
        kinds = ["arrays", "lists"]
        annotation = str(main.annotation).lower()
        if "list" in annotation and "array" not in annotation:
            kinds.reverse()
        if binding.takes("data") or binding.takes("rows"):
            kinds.insert(0 if binding.takes("rows") and main.name == "X" else 2, "2-D arrays")
        choices["data"] = kinds + ["pandas objects"] * ("pandas" in sys.modules)
    if binding.takes("predictions"):
        choices["table"] = ("rounds by points", "points by rounds")
    if loss := binding.parameter("loss"):
        if is_required(loss):
            choices["loss"] = ("a function of all rows", "a function of each row")
        elif binding.takes("y_test") and not {"mse", "squared"} & set(words(loss.default)):
            choices["loss"] = ("mse", "squared", "squared_error")
    if binding.takes("seed"):
        choices["seed"] = tuple(_SEEDS)
    return list(_dialects(choices))


def coded(labels: Sequence[int], dialect: Dialect) -> list[int]:
    negative = -1 if dialect.get("labels") == "-1/+1" else 0
    return [1 if label > 0 else negative for label in labels]


def contained(values: Any, dialect: Dialect, dtype: str = "float64") -> Any:
    array = np.array(values, dtype=dtype)
    if dialect.get("data") == "lists":
        return array.tolist()
    if dialect.get("data") == "pandas objects":
        pandas = sys.modules["pandas"]
        return pandas.Series(array) if array.ndim == 1 else pandas.DataFrame(array)
    return array


def row_count(case: Case) -> int:
    return len(case.get("data") or case.get("y") or case.get("y_train") or ()) or case.get("n", 0)


def queries(case: Case) -> list[list[float]]:
    """The points at which a predictor is asked."""
    points = case.get("X_test", case.get("X"))
    return [point if isinstance(point, list) else [point] for point in points]


def _confidence(confidence: float, parameter: Parameter, dialect: Dialect) -> float:
    default = parameter.default
    if isinstance(default, float | int):
        percent = default > 1
        share = default / 100 if percent else default
        # 0.025 is the share of one tail, as Efron and Tibshirani write it.
        tails = 2 if share == 0.025 else 1 if share < 0.5 else 0
    else:
        percent = dialect.get("confidence") == "in percent"
        tails = int(bool({"alpha", "significance"} & set(words(parameter.name))))
    value = round(((1 - confidence) / tails if tails else confidence) * (100 if percent else 1), 9)
    return int(value) if percent and value.is_integer() else value


def _fit_measure(log_likelihood: float, parameter: Parameter, dialect: Dialect) -> float:
    said = set(words(parameter.name))
    if dialect.get("likelihood") == "itself":
        return math.exp(log_likelihood)
    if "deviance" in said:
        return -2 * log_likelihood
    if {"nll", "negative", "minus"} & said or key(parameter.name).startswith(("neg", "m2")):
        return -log_likelihood * (2 if {"2", "two"} & said else 1)
    return log_likelihood


def _loss(case: Case, parameter: Parameter, dialect: Dialect) -> Any:
    if not is_required(parameter):
        return dialect.get("loss", OMIT)

    def loss(truth: Any, predicted: Any) -> Any:
        errors = np.asarray(truth, float) - np.asarray(predicted, float)
        losses = errors**2 if case["learner"] in REGRESSORS else 1.0 * (errors != 0)
        return losses.mean() if dialect["loss"] == "a function of all rows" else losses

    return loss


def _metric(dialect: Dialect) -> Callable[..., float]:
    def metric(*given: Any) -> float:
        """Of (truth, predictions), or of (model, X, truth) as a scikit-learn scorer is."""
        first, second = given if len(given) == 2 else (given[0].predict(given[1]), given[2])
        hits = np.asarray(first) == np.asarray(second)
        return float(np.mean(hits if dialect["metric"] == "accuracy" else ~hits))

    return metric


def _rate(error: float, parameter: Parameter, dialect: Dialect) -> Any:
    said = set(words(parameter.name))
    hits = said & {"acc", "accs", "accuracy", "accuracies"} or dialect.get("scores") == "accuracies"
    rate = 1 - error if hits else error
    several = said & {"errors", "errs", "accs", "accuracies", "scores"}
    return np.array([rate, rate]) if several else rate


def _array(role: str, case: Case, dialect: Dialect) -> Any:
    dtype, n = case.get("dtype", "float64"), row_count(case)
    if "labels" in case:
        features, labels = dataset(case["labels"], case["seed"])
        case = {"X": features, "y": labels}
    match role:
        case "y":
            return contained(coded(case["y"], dialect), dialect, "int64")
        case "X" | "X_train" if "X" not in case:
            return contained([[row] for row in range(n)], dialect)
        case "X_test":
            return contained(queries(case), dialect)
        case "data" | "rows":
            numbers = [ROW_BASE + (0 if row in case.get("ties", ()) else row) for row in range(n)]
            values = np.array(case.get("data", numbers))
            column = dialect["data"] == "2-D arrays"
            return contained(values[:, None] if column else values, dialect, dtype)
        case "predictions" if dialect["table"] == "points by rounds":
            return contained(np.transpose(case[role]), dialect, dtype)
    return contained(case[role], dialect, dtype)


def argument(role: str, parameter: Parameter, case: Case, dialect: Dialect, log: Log) -> Any:
    """The value for one parameter, or `OMIT` to leave it its default."""
    required = is_required(parameter)
    match role:
        case _ if role in (*_ARRAYS, "y", "y_train", "X_test", "y_test", "truth"):
            return held(role, _array(role, case, dialect), case)
        case "statistic":
            return RecordingStatistic(case[role], log.number)
        case "learner":
            return RecordingLearner(case[role], log.number)
        case "predict":
            return lambda model, X: model.predict(X)
        case "metric":
            return _metric(dialect)
        case "loss":
            return _loss(case, parameter, dialect)
        case "seed":
            return _SEEDS[dialect.get("seed", "an integer")](case.get("seed", 0))
        case "n" | "sample_size":
            return row_count(case)
        case "n_features":
            return len(case["X"][0])
        case "log_likelihood":
            return _fit_measure(case[role], parameter, dialect)
        case "training_error" | "out_of_bag_error" | "no_information_rate" if role in case:
            return _rate(case[role], parameter, dialect)
        case "confidence" if role in case or required:
            return _confidence(case.get(role, _FALLBACKS[role]), parameter, dialect)
        case "learning_rate":
            least = case.get("least_learning_rate", 0)
            return 1.0 if required else least if (parameter.default or 1) < least else OMIT
        case "shrinkage":
            return _FALLBACKS[role]
    return case.get(role, _FALLBACKS[role] if required and role not in case else OMIT)
