"""The batch perceptron: subgradient descent on the perceptron loss."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from estimators import checks
from estimators.arithmetic import Indices, Number
from estimators.data import Data
from estimators.learners.hyperplane import Hyperplane, Schedule


@dataclass(kw_only=True, eq=False, repr=False)
class BatchPerceptron(Hyperplane):
    """Once per epoch, add to w a step times the sum of all signed rows z with w.z <= 0.

    The options and fitted attributes are those of `Perceptron`, without shuffling and
    ``n_epochs_``; each entry of ``update_rows_`` is an array of rows.
    """

    max_epochs: int = 1000
    learning_rate: Number = 1
    schedule: Schedule = "constant"
    fit_intercept: bool = True
    classes: Data = None

    def fit(self, X: Data, y: Data, *, coef_init: Data = None, intercept_init: Number = 0) -> Self:
        """Train from the given weights, or zero, until no mistake is left; warn if one is."""
        limit = checks.integer(self.max_epochs, "max_epochs")
        training = self._training(X, y, coef_init, intercept_init, self.classes)
        samples, path = training.samples, [training.start]
        steps: list[Number] = []
        # Stop on no mistakes, not on unchanged weights: on XOR the updates cancel.
        while len(wrong := samples.mistakes(path[-1])) and len(steps) < limit:
            steps.append(training.step(len(steps) + 1))
            path.append(path[-1] + samples.total(wrong) * steps[-1])
        self.converged_ = len(wrong) == 0
        self.weight_path_ = np.array(path)
        self._samples = replace(samples, X=samples.X.copy())
        self._keep(X, training, path[-1], steps)
        if not self.converged_:
            self._warn_unconverged(limit)
        return self

    @property
    def update_rows_(self) -> list[Indices]:
        """The mistakes at each update. Found again on each access, to keep memory linear."""
        self._check_fitted()
        return [self._samples.mistakes(weights) for weights in self.weight_path_[:-1]]
