"""A learner, its data and a loss, checked once: what every assessment starts from."""

from dataclasses import dataclass, replace
from typing import Any

from estimators.arithmetic import Array, Indices, Number, has_fractions
from estimators.assessment.losses import Loss, LossOption, as_loss
from estimators.data import Data, Table, as_column, as_table
from estimators.learners.earlier_fits import unfitted
from estimators.learners.protocol import Learner, check_learner, fit_rows


@dataclass(frozen=True, eq=False)
class Problem:
    learner: Learner
    X: Table
    y: Array
    loss: Loss

    def __len__(self) -> int:
        return len(self.y)

    def with_learner(self, learner: Learner) -> "Problem":
        self.loss.check(learner)
        return replace(self, learner=unfitted(learner, self.X, self.y))

    def fit(self, rows: Indices) -> Any:
        return fit_rows(self.learner, self.X, self.y, rows)

    def predict(self, train: Indices, test: Indices) -> Array:
        """What the loss scores on the test rows, from a fresh fit on the training rows."""
        return self.loss.answers(self.fit(train), self.X, test)

    def error(self, model: Learner, rows: Indices) -> Number:
        """The mean loss of a fitted model on these rows."""
        return self.loss.mean(rows, self.loss.answers(model, self.X, rows))


def as_problem(
    learner: Learner, X: Data, y: Data, loss: LossOption, *, min_rows: int = 2, exact: bool = False
) -> Problem:
    check_learner(learner)
    table = as_table(X, "X", min_rows=min_rows)
    labels = as_column(y, "y", len(table))
    bound = as_loss(loss, labels, exact=exact or has_fractions(table) or has_fractions(labels))
    return Problem(learner, table, labels, bound).with_learner(learner)
