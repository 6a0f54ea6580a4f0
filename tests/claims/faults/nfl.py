from fractions import Fraction

import numpy as np

from tests.claims.faulty import fault


@fault(
    "off_training_set_error",
    "nfl.cancellation",
    "nfl.error-is-bilinear",
    "nfl.inverted-target",
    "nfl.fixed-size",
    "nfl.over-priors",
    "nfl.over-priors-given-data",
    "nfl.conservation",
    "nfl.no-dominance",
    "nfl.guessing",
    "nfl.general-loss",
    "nfl.iid-bound",
)
def trains_on_an_unseen_label(real):
    def error(learner, X, y, train, **options):
        fitted = learner.fit(np.asarray(X), np.asarray(y))
        return real(Frozen(fitted), X, y, train, **options)

    return error


class Frozen:
    """A learner that has seen every label already."""

    def __init__(self, fitted):
        self.predict = fitted.predict

    def __deepcopy__(self, memo):
        return self

    def fit(self, X, y):
        return self


@fault("off_training_set_error", "nfl.cancellation", "nfl.error-is-bilinear", "nfl.fixed-size")
def takes_every_input_as_equally_likely(real):
    def error(learner, X, y, train, *, weights, **options):
        return real(learner, X, y, train, weights=[Fraction(1)] * len(y), **options)

    return error


@fault("off_training_set_error", "nfl.conservation", "nfl.inverted-target")
def never_divides_by_the_unseen_probability(real):
    return lambda *args, **options: real(*args, **{**options, "normalize": False})


@fault("off_training_set_error", "nfl.general-loss")
def swaps_the_arguments_of_the_loss(real):
    def error(*args, loss, **options):
        return real(*args, loss=lambda truth, said: loss(said, truth), **options)

    return error


@fault("NearestNeighbor", "nfl.iid-bound")
def skips_a_neighbour_at_distance_zero(real):
    class Skipping(real):
        def fit(self, X, y):
            self.rows, self.labels = np.asarray(X), np.asarray(y)
            return self

        def predict(self, X):
            distances = np.abs(np.asarray(X) - self.rows.T).astype(float)
            return self.labels[np.where(distances > 0, distances, np.inf).argmin(axis=1)]

    return Skipping
