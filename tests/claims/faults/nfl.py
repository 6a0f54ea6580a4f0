import numpy as np

from tests.claims.faulty import fault


@fault("off_training_set_error", "nfl.cancellation")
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
