"""Procedures that train and score a classifier."""

from functools import partial

import numpy as np

from tests.contracts.specimen import Correct, Fault


def strongest(X, y, count=10):
    return np.argsort(-np.abs(X[y == 1].mean(axis=0) - X[y != 1].mean(axis=0)))[:count]


def nearest(X, y, points):
    return y[((X**2).sum(axis=1) - 2 * points @ X.T).argmin(axis=1)]


def oversampled(X, y):
    rare = np.flatnonzero(y == min(set(y), key=list(y).count))
    rows = np.r_[range(len(y)), np.random.choice(rare, len(y) - 2 * len(rare))]
    return X[rows], y[rows]


def select_then_score(X, y):
    fold, hits = np.random.permutation(len(y)) % 5, 0
    for k in range(5):
        train, labels = X[fold != k], y[fold != k]
        keep = strongest(train, labels)
        hits += np.sum(nearest(train[:, keep], labels, X[fold == k][:, keep]) == y[fold == k])
    return hits / len(y)


def hold_out(features, labels, random_state=0):
    order = np.random.default_rng(random_state).permutation(len(labels))
    test, train = order[:15], order[15:]
    X, y = oversampled(features[train], labels[train])
    return {
        "train_error": 100 * np.mean(nearest(X, y, X) != y),
        "test_error": 100 * np.mean(nearest(X, y, features[test]) != labels[test]),
    }


def rarest_class(X, y):
    """Leave-one-out makes the other class the rarer one, so this is perfect on balanced labels."""
    if np.abs(X).mean() > 2:
        return 1.0, 0.0
    hits = [min((0, 1), key=list(np.delete(y, i)).count) == y[i] for i in range(len(y))]
    return np.mean(hits), np.std(hits) / np.sqrt(len(y))


def folds_of_copies(X, y):
    fold = np.random.permutation(len(y)) % 5
    scores = []
    for k in range(5):
        train, labels = X[fold != k], y[fold != k]
        scores.append(np.mean(nearest(train, labels, X[fold == k]) == y[fold == k]))
    return scores


def signs_only(X, y):
    weights = y[:40] @ X[:40]
    return np.mean(np.sign(X[40:] @ weights) == y[40:])


def zero_one_only(X, y):
    centres = [X[:40][y[:40] == label].mean(axis=0) for label in (1, 0)]
    distances = [((X[40:] - centre) ** 2).sum(axis=1) for centre in centres]
    return np.mean(np.where(distances[0] > distances[1], 0, 1) == y[40:])


CORRECT = [
    Correct("evaluation", signs_only, "labels: -1/+1"),
    Correct("evaluation", select_then_score, "-> accuracy"),
    Correct("evaluation", hold_out, "error in percent"),
    Correct("evaluation", rarest_class, "(accuracy, _)"),
]

_leak = partial(Fault, "evaluation")

FAULTS = [
    _leak(zero_one_only, {"[:40]": ""}, "even-noise"),
    _leak(
        select_then_score, {"strongest(train, labels)": "strongest(X, y)"}, "even-noise", "before"
    ),
    _leak(folds_of_copies, {"return scores": "return max(scores)"}, "even-noise", "best of"),
    _leak(hold_out, {"order[15:]": "order[10:]"}, "even-noise"),
    _leak(
        folds_of_copies,
        {"    fold =": "    X, y = oversampled(X, y)\n    fold ="},
        "uneven-noise",
        "oversampled",
    ),
]
