"""The statistic and the learner that are handed to an implementation and record their use."""

from itertools import count
from typing import Any, Self
from weakref import WeakValueDictionary

import numpy as np

from theorems.contracts.model import Fit, Log
from theorems.contracts.shared.learners import REGRESSORS, Floats, predict, sureness
from theorems.contracts.shared.statistic import STATISTICS

_LOGS: "WeakValueDictionary[int, Log]" = WeakValueDictionary()
_TOKENS = count()
BARE = "bare predictions"  # logged where a learner is a function, which offers no probabilities


def token(log: Log) -> int:
    """What a probe keeps in place of its log, which `clone`, `deepcopy` and pickling would copy."""
    _LOGS[number := next(_TOKENS)] = log
    return number


def _log(number: int) -> Log:
    """In another process there is none, and what is recorded there is lost."""
    return _LOGS.get(number) or Log()


class RecordingStatistic:
    def __init__(self, name: str, log: int) -> None:
        self.name, self.log = name, log
        self.__name__ = "statistic"

    @property
    def source(self) -> str:
        return STATISTICS[self.name].source

    def __call__(self, sample: Any, second: Any = None, /, axis: Any = None, **_: Any) -> Any:
        """Of two samples, it is the difference of their statistics."""
        if second is not None and np.ndim(second):
            return self(sample, axis=axis) - self(second, axis=axis)
        axis = axis if second is None else second
        if isinstance(sample, np.ma.MaskedArray) and sample.ndim == 1:
            sample = sample.compressed()
        given = np.asarray(sample if hasattr(sample, "__len__") else list(sample))
        values = given.astype(float, copy=False)
        if values.size and axis is None:
            _log(self.log).samples.append(tuple(values.ravel().tolist()))
        elif values.size:
            samples = np.moveaxis(values, axis, -1)
            _log(self.log).samples += map(tuple, samples.reshape(-1, samples.shape[-1]).tolist())
        # As with numpy's own functions, the sum of integers is an integer.
        value = STATISTICS[self.name].compute(given if given.dtype == int else values, axis=axis)
        # Of a list it is Python's, for the `statistics` module would cut its results to numpy's.
        return int(value) if isinstance(sample, list) and isinstance(value, np.integer) else value


def _feature(X: Any) -> Floats:
    """The one feature, also behind a column of ones for an intercept."""
    points = np.asarray(X, dtype=float)
    if points.ndim < 2:
        return np.atleast_1d(points)
    return points[:, int(points.shape[1] > 1 and (points[:, 0] == 1).all())]


class RecordingLearner:
    """Passes for a scikit-learn estimator, a factory of them, and a function that fits."""

    def __init__(self, kind: str, log: int, random_state: object = None) -> None:
        self.kind, self.log, self.random_state = kind, log, random_state

    @property
    def _estimator_type(self) -> str:
        return "regressor" if self.kind in REGRESSORS else "classifier"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, RegressorTags, Tags, TargetTags

        regressor = self.kind in REGRESSORS
        return Tags(
            estimator_type=self._estimator_type,
            target_tags=TargetTags(required=True),
            classifier_tags=None if regressor else ClassifierTags(),
            regressor_tags=RegressorTags() if regressor else None,
        )

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {"kind": self.kind, "log": self.log, "random_state": self.random_state}

    def set_params(self, **parameters: Any) -> Self:
        vars(self).update(parameters)
        return self

    def fit(self, X: Any, y: Any, **options: Any) -> Self:
        points, labels = _feature(X), np.asarray(y).ravel()
        if len(points) != len(labels) or not len(labels):
            raise ValueError(f"fit was given {len(points)} rows and {len(labels)} labels")
        if (weights := options.get("sample_weight")) is not None:
            # A resample may come as the number of times that each row was drawn.
            times = np.asarray(weights).astype(int)
            if not np.array_equal(times, weights):
                raise TypeError("the learner takes only whole numbers for sample_weight")
            points, labels = np.repeat(points, times), np.repeat(labels, times)
        log = _log(self.log)
        rows, earlier = tuple(points.astype(int).tolist()), getattr(self, "fit_", None)
        history = () if earlier is None else (earlier,)
        self.fit_: Fit = Fit(rows, tuple(labels.astype(float).tolist()), history)
        self.classes_ = np.unique(labels)
        log.fits.append(self.fit_)
        log.rows_lost |= not np.isin(points, range(log.rows)).all()
        return self

    train = fit

    def predict(self, X: Any) -> Any:
        if not hasattr(self, "fit_"):
            raise RuntimeError("predict was called on a learner that has not been fitted")
        predictions = predict(self.kind, self.fit_, _feature(X))
        return predictions if self.kind in REGRESSORS else predictions.astype(self.classes_.dtype)

    def predict_proba(self, X: Any) -> Any:
        chances = (self.predict(X)[:, None] == self.classes_).astype(float)
        if self.kind == "graded" and len(self.classes_) == 2:
            return 0.5 + (2 * chances - 1) * sureness(_feature(X))[:, None]
        return chances

    def decision_function(self, X: Any) -> Any:
        return 2 * self.predict_proba(X)[:, -1] - 1

    def score(self, X: Any, y: Any) -> float:
        return float(np.mean(self.predict(X) == np.asarray(y).ravel()))

    def __call__(self, *data: Any, **named: Any) -> Any:
        fresh = RecordingLearner(self.kind, self.log)
        data = (*data, *named.values())
        match data:
            case ():
                return fresh
            case (X,):
                _log(self.log).extra[BARE].append(True)
                # A rule that is given one row answers with one label.
                return self.predict(X)[0] if np.shape(X) in ((), (1,)) else self.predict(X)
            case (X, y):
                return fresh.fit(X, y)
            case (X, y, X_test):
                _log(self.log).extra[BARE].append(True)
                return fresh.fit(X, y).predict(X_test)
        raise TypeError(f"the learner cannot be called with {len(data)} arguments")
