"""What our learners share: the conventions of scikit-learn, without importing it."""

import inspect
from abc import ABC, abstractmethod
from functools import cache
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
from estimators.checks import must_be, show
from estimators.data import (
    Data,
    as_column,
    as_features,
    as_numbers,
    as_weights,
    encode,
    is_frame,
)
from estimators.learners.protocol import fresh


class NotFittedError(ValueError, AttributeError):
    """Has the bases of scikit-learn's error of this name, so the same handlers catch it."""


class BaseLearner(ABC):
    """Options are the arguments of ``__init__``, stored untouched and checked by ``fit``."""

    n_features_in_: int

    @abstractmethod
    def predict(self, X: Data) -> Array:
        """One prediction per row of X."""

    def score(self, X: Data, y: Data, sample_weight: Data = None) -> Number:
        """The accuracy of a classifier, or the R^2 of a regressor."""
        predictions = self.predict(X)
        truth = as_column(y, "y", len(predictions))
        weights = as_weights(sample_weight, "sample_weight", len(truth))
        if self._estimator_type == "classifier":
            exact = has_fractions(X) or has_fractions(truth)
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
            tags.classifier_tags = ClassifierTags()
        return tags

    def _remember_columns(self, X: Data, n_features: int) -> None:
        """The last step of a fit, so that one that fails does not look fitted."""
        vars(self).pop("feature_names_in_", None)
        if is_frame(X):
            self.feature_names_in_ = np.asarray(X.columns, dtype=object)
        self.n_features_in_ = n_features

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"this {type(self).__name__} is not fitted: call fit(X, y) first")

    def _features(self, X: Data) -> Array:
        """X for a prediction: a matrix with the columns that were fitted."""
        self._check_fitted()
        features = as_features(X)
        if features.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X must have the {self.n_features_in_} columns that were fitted, "
                f"got shape {np.shape(X)}"
            )
        names = getattr(self, "feature_names_in_", None)
        if names is not None and is_frame(X) and list(X.columns) != list(names):
            raise ValueError(f"X must have the columns {list(names)}, got {list(X.columns)}")
        return features


def two_classes(labels: Array, name: str = "y", *, if_one: str = "") -> tuple[Array, Indices]:
    """The two classes in order, and -1 or +1 for each label."""
    classes, codes = encode(labels)
    if len(classes) != 2:
        raise ValueError(
            f"{name} must have exactly 2 classes, got {len(classes)}: {show(classes.tolist())}"
            + (if_one if len(classes) == 1 else "")
        )
    return classes, 2 * codes - 1


@cache
def _defaults(learner_type: Any) -> dict[str, Any]:
    return {name: p.default for name, p in inspect.signature(learner_type).parameters.items()}
