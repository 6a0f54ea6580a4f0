"""Using any learner, ours or not: fresh copies, and predictions that are checked."""

import contextlib
import copy
from typing import Any, Protocol

from estimators.arithmetic import Array, Indices
from estimators.checks import must_be
from estimators.data import Table, as_column, take


class Learner(Protocol):
    """Anything with ``fit(X, y)`` and ``predict(X)``."""

    def fit(self, X: Any, y: Any, /) -> Any: ...

    def predict(self, X: Any, /) -> Any: ...


def check_learner(learner: Any, name: str = "learner", *, method: str = "fit") -> None:
    if isinstance(learner, type):
        raise TypeError(f"{name} must be an instance such as {learner.__name__}(), got the class")
    if not all(callable(getattr(learner, needed, None)) for needed in (method, "predict")):
        raise TypeError(must_be(name, f"an object with {method} and predict methods", learner))


def fresh(learner: Any) -> Any:
    """A copy to fit. One that can clone itself also forgets any earlier fit, which could leak."""
    if hasattr(learner, "__sklearn_clone__"):
        return learner.__sklearn_clone__()
    return copy.deepcopy(learner)


def fit_rows(learner: Learner, X: Table, y: Array, rows: Indices) -> Any:
    """A fresh copy of the learner, fitted on copies of these rows."""
    model = fresh(learner)
    fitted = model.fit(take(X, rows), take(y, rows))
    # Most learners change in place; an immutable one returns its fitted self.
    return fitted if hasattr(fitted, "predict") else model


def predict_rows(model: Learner, X: Table, rows: Indices) -> Array:
    name = f"the predictions of {type(model).__name__}"
    return as_column(model.predict(take(X, rows)), name, len(rows)).copy()


def is_regressor(learner: Any) -> bool:
    """Whether the learner says so, in either of the ways that scikit-learn has used."""
    kind = getattr(learner, "_estimator_type", None)
    if kind is None:
        # Raised also by a class that has scikit-learn's mixins without its base class.
        with contextlib.suppress(AttributeError):
            kind = learner.__sklearn_tags__().estimator_type
    return kind == "regressor"
