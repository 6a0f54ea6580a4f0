"""Code whose names, results or limits make it hard to read."""

import copy
import random

import numpy as np

from tests.contracts.specimen import Correct, Fault


def wordy(x, f):
    n, loo = len(x), np.array([f(np.delete(x, i)) for i in range(len(x))])
    return {"theta_se": np.sqrt((n - 1) * loo.var()), "bias": (n - 1) * (loo.mean() - f(x))}


def triple(x, f):
    n, loo = len(x), np.array([f(np.delete(x, i)) for i in range(len(x))])
    return f(x), (n - 1) * (loo.mean() - f(x)), (n - 1) * loo.var()


def demanding(x, f, nrep=1000):
    if nrep < 100:
        raise ValueError("too few resamples")
    return f(np.random.choice(x, (nrep, len(x))), axis=1).std()


def ninety_five(x, f, B=1000):
    """The 95 percent interval."""
    return np.percentile(f(np.random.choice(x, (B, len(x))), axis=1), [2.5, 97.5])


def nested_pairs(X, y, k):
    for test in np.array_split(np.arange(len(y)), k):
        yield (np.delete(X, test, 0), np.delete(y, test)), (X[test], y[test])


def slices(n, k):
    return [slice(fold * n // k, (fold + 1) * n // k) for fold in range(k)]


def dealt_by_class(y, k):
    classes = [np.flatnonzero(y == label) for label in np.unique(y)]
    return [[row for rows in classes for row in rows[fold::k]] for fold in range(k)]


def _rates(model, X, y, k):
    for test in dealt_by_class(y, k):
        train = np.setdiff1d(range(len(y)), test)
        fit = copy.copy(model).fit(X[train], y[train])
        yield 1 - fit.score(X[train], y[train]), 1 - fit.score(X[test], y[test])


def records(model, X, y, k):
    return [{"fold": i, "error": test} for i, (_, test) in enumerate(_rates(model, X, y, k))]


def both_errors(model, X, y, k):
    return tuple(np.mean(list(_rates(model, X, y, k)), axis=0))


def cv_error(model, X, y, metric, k=5):
    folds = np.array_split(np.arange(len(y)), k)
    fits = (copy.copy(model).fit(np.delete(X, test, 0), np.delete(y, test)) for test in folds)
    return np.mean([metric(y[t], fit.predict(X[t])) for t, fit in zip(folds, fits, strict=True)])


def row_by_row(model, X, y, B):
    losses = [[] for _ in y]
    for bag in np.random.randint(len(y), size=(B, len(y))):
        wrong = model.fit(X[bag], y[bag]).predict(X) != y
        for row in set(range(len(y))) - set(bag):
            losses[row].append(int(wrong[row]))
    rates = [sum(each) / len(each) for each in losses if each]
    return 0.368 * (1 - model.fit(X, y).score(X, y)) + 0.632 * np.mean(rates)


def listed_errors(train_error, oob_errors):
    return 0.368 * train_error + 0.632 * sum(oob_errors) / len(oob_errors)


def impatient(X, y, max_steps=10_000):
    w = np.zeros(X.shape[1])
    for _ in range(max_steps // 50):
        wrong = y * (X @ w) <= 0
        if not wrong.any():
            return w
        w += y[wrong] @ X[wrong]
    return None


def last_and_best(X, y, maxit=100):
    rng, w = random.Random(), np.zeros(X.shape[1])
    best = w
    for _ in range(maxit):
        wrong = np.flatnonzero(y * (X @ w) <= 0)
        if not len(wrong):
            break
        row = rng.choice(wrong)
        w = w + y[row] * X[row]
        best = max(best, w, key=lambda each: np.sum(y * (X @ each) > 0))
    return w, best


def weighted(model, X, y, n_members=9):
    counts = np.random.multinomial(len(y), np.ones(len(y)) / len(y), n_members)
    members = [model().fit(X, y, sample_weight=each) for each in counts]
    return lambda row: round(sum(member(row) for member in members) / n_members)


def scorecard(X, y):
    nearest = np.linalg.norm(X[30:, None, :5] - X[:30, :5], axis=2).argmin(axis=1)
    hits = y[nearest] == y[30:]
    return {"val_accuracy": hits[:5].mean(), "test_accuracy": hits[5:].mean()}


CORRECT = [
    Correct("bootstrap", demanding, "n_resamples: 100 or more"),
    Correct("k-fold", nested_pairs, "(train, test) pairs, of rows"),
    Correct("k-fold", slices, "test folds"),
    Correct("k-fold", dealt_by_class, "stratified"),
    Correct("cross-validation", records, "error=fold_errors"),
    Correct("cross-validation", both_errors, "(_, error)"),
    Correct("cross-validation", cv_error, "metric: error"),
    Correct("point632", listed_errors),
    Correct("perceptron", impatient, "no bias"),
    Correct("pocket", last_and_best, "the better of"),
    Correct("bagging", weighted, "one row at a time"),
    Correct("evaluation", scorecard, "test_accuracy"),
]
FAULTS = [
    Fault("jackknife", wordy, {"(n - 1) * loo.var()": "loo.var()"}, "standard-error"),
    Fault("jackknife", triple, {"f(x), (n - 1) *": "f(x),", "var()": "var() * n"}, "bias variance"),
    Fault("bootstrap", demanding, {"choice(x": "choice(np.unique(x)"}, "uniform", "Equal rows"),
    Fault("bootstrap", demanding, {"len(x)": "min(len(x), 100)"}, "resamples"),
    Fault("interval", ninety_five, {"2.5, 97.5": "5, 95"}, "low high"),
    Fault("k-fold", nested_pairs, {"y[test])": "y[::-1][test])"}, "labels", "separately"),
    Fault("point632", row_by_row, {" if each": ""}, "range error"),
    Fault("pocket", last_and_best, {"max(best, w": "max(w, w"}, "never-worse"),
]
