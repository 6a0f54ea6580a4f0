from itertools import cycle, islice
from types import SimpleNamespace

import numpy as np

from tests.claims.faulty import fault


def _online(*, direction=1, is_mistake=lambda score: score <= 0, bias_step=1):
    """A perceptron as people write it, right unless told otherwise, and honest in its record."""

    class Handwritten:
        def __init__(self, *, max_epochs, classes):
            self.max_epochs = max_epochs

        def fit(self, X, y):
            vectors = np.array([[*row, 1] for row in X]) * y[:, None]
            scale = direction * np.array([1] * X.shape[1] + [bias_step])
            path, rows = [0 * vectors[0]], []
            for row in islice(cycle(range(len(X))), self.max_epochs * len(X)):
                if is_mistake(path[-1] @ vectors[row]):
                    path.append(path[-1] + scale * vectors[row])
                    rows.append(row)
            return SimpleNamespace(
                coef_=path[-1][:-1],
                intercept_=path[-1][-1],
                weight_path_=np.array(path),
                update_rows_=np.array(rows, dtype=int),
                n_updates_=len(rows),
            )

    return Handwritten


@fault("Perceptron", "perceptron.convergence")
def updates_with_the_wrong_sign(real):
    return _online(direction=-1)


@fault("Perceptron", "perceptron.convergence")
def treats_a_tie_as_correct(real):
    return _online(is_mistake=lambda score: score < 0)


@fault("Perceptron", "perceptron.convergence")
def does_not_update_the_bias(real):
    return _online(bias_step=0)


@fault("Perceptron", "perceptron.convergence", "perceptron.order")
def stops_after_one_epoch(real):
    return lambda **options: real(**{**options, "max_epochs": 1})


@fault("Perceptron", "perceptron.augmentation")
def subtracts_the_intercept(real):
    class Threshold(real):
        def decision_function(self, X):
            return super().decision_function(X) - 2 * self.intercept_

    return Threshold


@fault("perceptron_loss", "perceptron.sign", "perceptron.convex-loss", "perceptron.gradient")
def has_the_sign_of_the_notes(real):
    return lambda weights, X, y: -real(weights, X, y)


@fault("perceptron_loss", "perceptron.sign", "perceptron.convex-loss")
def counts_the_mistakes(real):
    return lambda weights, X, y: sum(y * (X @ weights[:-1] + weights[-1]) <= 0)


@fault("perceptron_gradient", "perceptron.gradient")
def leaves_out_the_rows_on_the_plane(real):
    def gradient(weights, X, y):
        off = X @ weights[:-1] + weights[-1] != 0
        return real(weights, X[off], y[off]) if off.any() else 0 * weights

    return gradient


@fault("BatchPerceptron", "perceptron.sign", "perceptron.batch-convergence")
def steps_uphill(real):
    class Uphill(real):
        def fit(self, X, y, **start):
            super().fit(X, y, **start)
            self.weight_path_ = 2 * self.weight_path_[0] - self.weight_path_
            *self.coef_, self.intercept_ = self.weight_path_[-1]
            return self

    return Uphill


@fault("BatchPerceptron", "perceptron.sign", "perceptron.batch-convergence", "perceptron.order")
def never_looks_at_the_last_row(real):
    class Short(real):
        def fit(self, X, y, **start):
            return super().fit(X[:-1], y[:-1], **start)

    return Short


@fault("BatchPerceptron", "perceptron.inseparable")
def takes_standing_still_for_success(real):
    class Content(real):
        def fit(self, X, y, **start):
            path = super().fit(X, y, **start).weight_path_
            self.converged_ = all(path[-1] == path[-2])
            return self

    return Content


@fault("Pocket", "perceptron.pocket")
def returns_the_last_weights(real):
    class Forgetful(real):
        def fit(self, X, y):
            *self.coef_, self.intercept_ = super().fit(X, y).weight_path_[-1]
            return self

    return Forgetful
