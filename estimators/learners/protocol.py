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


def is_cloneable(learner: Any) -> bool:
    return hasattr(learner, "__sklearn_clone__") and not isinstance(learner, type)


def fresh(learner: Any) -> Any:
    """A copy to fit. A clone forgets any earlier fit; for other learners, see `unfitted`."""
    return learner.__sklearn_clone__() if is_cloneable(learner) else copy.deepcopy(learner)


def fit_rows(learner: Learner, X: Table, y: Array, rows: Indices, **options: Any) -> Any:
    """A fresh copy of the learner, fitted on copies of these rows."""
    model = fresh(learner)
    fitted = model.fit(rows_for(model, X, rows), take(y, rows), **options)
    # Most learners change in place; an immutable one returns its fitted self.
    return fitted if hasattr(fitted, "predict") else model


def rows_for(model: Learner, X: Table, rows: Indices) -> Table:
    """A copy of some rows to fit. Our learners take one feature as a list, not as flat floats."""
    table = take(X, rows)
    flat = table.ndim == 1 and table.dtype.kind == "f"
    return table.tolist() if flat and hasattr(model, "_refuses_flat_floats") else table


def predict_rows(model: Learner, X: Table, rows: Indices) -> Array:
    name = f"the predictions of {type(model).__name__}"
    return as_column(model.predict(take(X, rows)), name, len(rows)).copy()


def estimator_type(learner: Any) -> str | None:
    """Whether the learner is a "classifier" or a "regressor", by scikit-learn's conventions."""
    kind: str | None = getattr(learner, "_estimator_type", None)
    if kind is None:
        # Raised also by a class that has scikit-learn's mixins without its base class.
        with contextlib.suppress(AttributeError):
            kind = learner.__sklearn_tags__().estimator_type
    return kind or ("classifier" if hasattr(learner, "classes_") else None)
