"""A learner, its data and a loss, checked once: what every assessment starts from."""

from dataclasses import dataclass
from typing import Any

from estimators.arithmetic import Array, Indices, Number, average, has_fractions, result
from estimators.assessment.losses import Loss, check_loss, row_losses
from estimators.checks import warn
from estimators.data import Data, Table, as_column, as_table
from estimators.learners.protocol import (
    Learner,
    check_learner,
    fit_rows,
    is_regressor,
    predict_rows,
)


@dataclass(frozen=True, eq=False)
class Problem:
    learner: Learner
    X: Table
    y: Array
    loss: Loss
    # Whether the data holds Fractions, so that counts of mistakes become Fractions too.
    exact: bool

    def __len__(self) -> int:
        return len(self.y)

    def fit(self, rows: Indices) -> Any:
        return fit_rows(self.learner, self.X, self.y, rows)

    def predict(self, train: Indices, test: Indices) -> Array:
        """The predictions for the test rows of a fresh fit on the training rows."""
        return predict_rows(self.fit(train), self.X, test)

    def losses(self, rows: Indices, predictions: Array) -> Array:
        return row_losses(self.loss, self.y[rows], predictions, exact=self.exact)

    def error(self, model: Learner, rows: Indices) -> Number:
        """The mean loss of a fitted model on these rows."""
        return mean_loss(self.losses(rows, predict_rows(model, self.X, rows)))


def as_problem(learner: Learner, X: Data, y: Data, loss: Loss, *, min_rows: int = 2) -> Problem:
    check_learner(learner)
    table = as_table(X, "X", min_rows=min_rows)
    labels = as_column(y, "y", len(table))
    check_loss(loss, labels)
    if loss == "zero-one" and is_regressor(learner):
        warn(
            f"{type(learner).__name__} is a regressor, but the zero-one loss counts every "
            "prediction that is not exact as a mistake; did you mean loss='squared'?"
        )
    return Problem(learner, table, labels, loss, has_fractions(table) or has_fractions(labels))


def mean_loss(losses: Array) -> Number:
    mean: Number = result(average(losses), "loss")
    return mean
