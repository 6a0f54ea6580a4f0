"""What our learners share: the conventions of scikit-learn, without importing it.

Some errors end with a phrase of scikit-learn's, which its `check_estimator` looks for.
"""

import contextlib
import inspect
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from types import MethodType
from typing import Any, Self

import numpy as np

from estimators.arithmetic import (
    Array,
    Indices,
    Number,
    frozen,
    has_fractions,
    in_common,
)
from estimators.checks import Seed, generator, must_be, show, warn
from estimators.data import (
    Data,
    Table,
    as_column,
    as_features,
    as_numbers,
    as_table,
    as_weights,
    encode,
    is_frame,
)
from estimators.learners.protocol import fresh


class NotFittedError(ValueError, AttributeError):
    """Stands in for scikit-learn's error of this name and these bases, until that is imported."""


class BaseLearner(ABC):
    """Options are the arguments of ``__init__``, stored untouched and checked by ``fit``."""

    n_features_in_: int
    _refuses_flat_floats = True  # see `rows_for`

    @abstractmethod
    def predict(self, X: Data) -> Array:
        """One prediction per row of X."""

    def score(self, X: Data, y: Data, sample_weight: Data = None) -> Number:
        """The accuracy of a classifier, or the R^2 of a regressor."""
        predictions = self.predict(X)
        truth = as_column(y, "y", len(predictions))
        weights = as_weights(sample_weight, "sample_weight", len(truth))
        exact = has_fractions(X) or has_fractions(truth)
        return score_of(self._estimator_type, truth, predictions, weights, exact=exact)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The options by name; with ``deep``, those of an inner learner as ``estimator__name``."""
        options = {name: getattr(self, name) for name in _defaults(type(self))}
        for name, value in list(options.items()):
            if deep and hasattr(value, "get_params") and not isinstance(value, type):
                options |= {f"{name}__{key}": inner for key, inner in value.get_params().items()}
        return options

    def set_params(self, **options: Any) -> Self:
        """Change options, named as `get_params` names them."""
        # Sorted, so that a new inner learner is in place before its own options are set.
        for path, value in sorted(options.items()):
            name, _, inner = path.partition("__")
            if name not in (known := _defaults(type(self))):
                raise ValueError(f"{type(self).__name__} has the options {[*known]}, got {name!r}")
            if inner:
                getattr(self, name).set_params(**{inner: value})
            else:
                setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        changed = [
            f"{name}={value!r}" if hasattr(value, "fit") else f"{name}={show(value)}"
            for name, default in _defaults(type(self)).items()
            if repr(value := getattr(self, name)) != repr(default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    @property
    def _estimator_type(self) -> str:
        return "classifier"

    def __sklearn_clone__(self) -> Self:
        return type(self)(**{name: fresh(v) for name, v in self.get_params(deep=False).items()})

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_features_in_")

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so it is there to import.
        from sklearn.utils import ClassifierTags, RegressorTags, Tags, TargetTags

        tags = Tags(estimator_type=self._estimator_type, target_tags=TargetTags(required=True))
        if self._estimator_type == "regressor":
            tags.regressor_tags = RegressorTags()
        else:
            tags.classifier_tags = ClassifierTags(**self._classifier_tags())
        return tags

    def _classifier_tags(self) -> dict[str, bool]:
        return {}

    def _labels(self, X: Data, y: Data, n: int) -> Array:
        """y for a fit on the n rows of X, both held to scikit-learn's conventions."""
        name = type(self).__name__
        if isinstance(X, np.ndarray) and X.ndim == 1 and X.dtype.kind == "f":
            raise ValueError(
                f"X must be rows by columns, got a flat array of {n} floats: for one feature, "
                "pass X[:, None]"
            )
        if y is None:
            raise ValueError(f"{name} requires y to be passed, but the target y is None")
        labels = as_column(y, "y", n)
        if getattr(y, "ndim", 1) == 2 and (exceptions := sys.modules.get("sklearn.exceptions")):
            message = "A column-vector y was passed when a 1d array was expected; it is flattened"
            warn(message, exceptions.DataConversionWarning)
        if self._estimator_type == "classifier" and labels.dtype.kind == "f" and (labels % 1).any():
            distinct = len(np.unique(labels))
            if distinct > max(20, n / 2):
                raise ValueError(
                    f"y must hold classes for {self!r}, got {distinct} continuous values in "
                    f"{n} rows: use a regressor"
                )
        return labels

    def _remember_columns(self, X: Data, n_features: int) -> None:
        """The last step of a fit, so that one that fails does not look fitted."""
        vars(self).pop("feature_names_in_", None)
        if is_frame(X):
            self.feature_names_in_ = np.asarray(X.columns, dtype=object)
        self.n_features_in_ = n_features

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            error = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", NotFittedError)
            raise error(f"this {type(self).__name__} is not fitted: call fit(X, y) first")

    def _features(self, X: Data) -> Array:
        """X for a prediction: a matrix with the columns that were fitted."""
        self._check_fitted()
        features = as_features(X)
        self._check_columns(X, features.shape[1])
        return features

    def _table(self, X: Data) -> Table:
        """X for the predictions of an ensemble, whose members may take any kind of column."""
        self._check_fitted()
        table = as_table(X, "X")
        self._check_columns(X, table.size // len(table))
        return table

    def _check_columns(self, X: Data, count: int) -> None:
        if count != self.n_features_in_:
            advice = ". Reshape your data: one row is [row]" if np.ndim(X) == 1 else ""
            raise ValueError(
                f"X has {count} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input{advice}"
            )
        names = getattr(self, "feature_names_in_", None)
        if names is not None and is_frame(X) and list(X.columns) != list(names):
            raise ValueError(f"X must have the columns {list(names)}, got {list(X.columns)}")


class Randomized(BaseLearner):
    """A learner with a seed: ``rng``, or else ``random_state``, which scikit-learn's tools set."""

    rng: Seed
    random_state: Seed

    def _generator(self) -> "np.random.Generator":
        return generator(self.random_state if self.rng is None else self.rng)


def for_classifiers(method: Callable[[Any, Data], Array]) -> Any:
    """A method that a regressor lacks: scikit-learn asks what a learner can do by `hasattr`."""

    def bound(learner: BaseLearner) -> Callable[[Data], Array]:
        if learner._estimator_type != "classifier":
            raise AttributeError(f"{learner!r} is a regressor, so it has no {method.__name__}")
        return MethodType(method, learner)

    return property(bound, doc=method.__doc__)


def score_of(kind: str, truth: Array, predictions: Array, weights: Array, *, exact: bool) -> Number:
    if kind == "classifier":
        hits, weights = in_common(predictions == truth, weights, exact=exact)
        accuracy: Number = frozen(hits @ weights / weights.sum())
        return accuracy
    truth, predictions, weights = in_common(as_numbers(truth, "y"), predictions, weights)
    shifted = truth - truth[weights.argmax()]
    total = (shifted - shifted @ weights / weights.sum()) ** 2 @ weights
    if total == 0:
        raise ValueError(must_be("y", "varied for R^2 to exist", truth.tolist()))
    explained: Number = frozen(1 - (truth - predictions) ** 2 @ weights / total)
    return explained


def check_several_classes(classes: Array, name: str = "y", advice: str = "") -> None:
    if len(classes) < 2:
        raise ValueError(
            f"{name} must have at least 2 classes, got 1 class: {show(classes.tolist())}{advice}"
        )


def two_classes(labels: Array, name: str = "y", *, if_one: str = "") -> tuple[Array, Indices]:
    """The two classes in order, and -1 or +1 for each label."""
    classes, codes = encode(labels)
    check_several_classes(classes, name, if_one)
    if len(classes) > 2:
        raise ValueError(
            f"{name} must have exactly 2 classes, got {len(classes)}: {show(classes.tolist())}. "
            "Only binary classification is supported."
        )
    return classes, 2 * codes - 1


def classifier_tags(learner: Any, *names: str) -> dict[str, bool]:
    """Those of an ensemble's member, if it has any."""
    with contextlib.suppress(AttributeError):
        return {name: getattr(learner.__sklearn_tags__().classifier_tags, name) for name in names}
    return {}


@cache
def _defaults(learner_type: Any) -> dict[str, Any]:
    return {name: p.default for name, p in inspect.signature(learner_type).parameters.items()}
