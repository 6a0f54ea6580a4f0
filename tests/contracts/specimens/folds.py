"""Splits into folds, and cross-validation."""

import copy
import random
from functools import partial

import numpy as np

from tests.contracts.specimen import Correct, Fault


def k_fold(n, k, seed=None):
    order = np.random.default_rng(seed).permutation(n)
    for test in np.array_split(order, k):
        yield np.setdiff1d(order, test), test


def blocks(num_rows, num_folds):
    size = num_rows // num_folds
    edges = [size * fold for fold in range(num_folds)] + [num_rows]
    return [list(range(edges[fold], edges[fold + 1])) for fold in range(num_folds)]


def deal(dataset, folds=3, shuffle=False):
    rows = list(dataset)
    if shuffle:
        random.shuffle(rows)
    hands = [rows[fold::folds] for fold in range(folds)]
    return [
        {"train": [row for other in hands if other is not hand for row in other], "val": hand}
        for hand in hands
    ]


def masks(size, n_splits):
    mask = np.zeros(size, bool)
    for fold in range(n_splits):
        mask[:] = np.arange(size) % n_splits == fold
        yield mask, ~mask


def four_parts(X, y, k=5):
    for test in np.array_split(np.arange(X.shape[0]), k):
        yield np.delete(X, test, axis=0), X[test, :], np.delete(y, test), y[test]


def stratified(labels, k):
    fold = np.empty(len(labels), int)
    fold[np.argsort(labels, kind="stable")] = np.arange(len(labels)) % k
    return fold


class Splitter:
    def __init__(self, n_splits=5):
        self.n_splits = n_splits

    def split(self, X):
        tests = np.array_split(np.arange(len(X)), self.n_splits)
        return [np.setdiff1d(range(len(X)), test) for test in tests], tests


def cross_validate(learner, X, y, k=5, seed=None):
    order = np.random.default_rng(seed).permutation(len(y))
    y, errors = np.ravel(y), []
    for test in np.array_split(order, k):
        train = np.setdiff1d(order, test)
        model = copy.deepcopy(learner).fit(X[train], y[train])
        errors.append(np.mean(model.predict(X[test]) != y[test]))
    errors = np.array(errors)
    return {
        "error": errors.mean(),
        "accuracy": 1 - errors.mean(),
        "fold_errors": errors,
        "fold_accuracies": 1 - errors,
    }


def cv_score(X, y, make_model, folds=10):
    scores = []
    for test in np.array_split(np.arange(len(y)), folds):
        model = make_model().fit(np.delete(X, test, 0), np.delete(y, test))
        scores.append(100 * model.score(X[test], y[test]))
    make_model().fit(X, y)
    return np.mean(scores), np.std(scores)


def cv_error(fit, predict, xs, ys, k):
    wrong = 0
    for fold in range(k):
        held = np.arange(len(ys)) % k == fold
        guesses = predict(fit(xs[~held], ys[~held]), xs)
        wrong += np.sum((guesses != ys)[held])
    return wrong / len(ys)


def leave_one_out(clf, features: list, labels: list):
    hits, unfitted = [], clf
    for i in range(len(labels)):
        clf = copy.copy(unfitted)
        clf.fit(features[:i] + features[i + 1 :], labels[:i] + labels[i + 1 :])
        hits.append(clf.predict([features[i]])[0] == labels[i])
    return sum(hits) / len(hits)


def by_class(model, X, y, cv, loss):
    parts = [np.array_split(np.random.permutation(np.flatnonzero(y == c)), cv) for c in set(y)]
    if min(len(part) for each in parts for part in each) == 0:
        raise ValueError("a class has fewer rows than there are folds")
    tests = [np.concatenate(each) for each in zip(*parts, strict=True)]
    fits = [copy.copy(model).fit(np.delete(X, t, 0), np.delete(y, t)) for t in tests]
    return [loss(y[test], fit.predict(X[test])) for fit, test in zip(fits, tests, strict=True)]


CORRECT = [
    Correct("k-fold", k_fold, "even-folds, shuffled", {"strict": True}),
    Correct("k-fold", blocks, "remainder-last, unshuffled"),
    Correct("k-fold", deal, "pairs, of rows"),
    Correct("k-fold", masks, "(test, train) pairs"),
    Correct("k-fold", four_parts, "(train, test) pairs, of rows"),
    Correct("k-fold", stratified, "stratified"),
    Correct("k-fold", Splitter, "lists of (train, test)"),
    Correct("cross-validation", cross_validate, "per-fold", {"strict": True}),
    Correct("cross-validation", cv_score, "(accuracy in percent, _)"),
    Correct("cross-validation", cv_error, "pooled"),
    Correct("cross-validation", leave_one_out, "-> accuracy"),
    Correct("cross-validation", by_class, "split-by-class, stratified"),
]

UNSEEDED = {"default_rng(seed)": "default_rng()"}
_split, _validate = partial(Fault, "k-fold"), partial(Fault, "cross-validation")

FAULTS = [
    _split(blocks, {"[num_rows]": "[size * num_folds]"}, "partition", "left over"),
    _split(
        blocks, {"edges[fold + 1]": "min(edges[fold + 1] + 1, num_rows)"}, "partition", "overlap"
    ),
    _split(k_fold, {"permutation(n)": "integers(0, n, n)"}, "partition"),
    _split(k_fold, {"order, k)": "order, range(n // k, n, n // k))"}, "count", "chunks"),
    _split(k_fold, {"np.setdiff1d(order, test)": "order"}, "complement", "also trained on"),
    _split(
        k_fold, {"setdiff1d(order, test)": "setdiff1d(order, test)[1:]"}, "complement", "neither"
    ),
    _split(
        deal,
        {"other in hands if other is not hand for row in other": "row in rows if row not in hand"},
        "complement",
        "by value",
    ),
    _split(k_fold, {"order, k)": "order, range(1, k))"}, "sizes"),
    _split(k_fold, UNSEEDED, "same-seed"),
    _split(deal, {"list(dataset)": "dataset"}, "input-unchanged"),
    _validate(cross_validate, {"y[train])": "y[: len(train)])"}, "labels", "separately"),
    _validate(cross_validate, {"(X[train], y[train])": "(X, y)"}, "held-out", "all rows"),
    _validate(cross_validate, {"(X[train], y[train])": "(X[test], y[test])"}, "held-out"),
    _validate(cross_validate, {"order, k)": "order[: len(y) // k * k], k)"}, "held-out"),
    _validate(cross_validate, {"order, k)": "order, range(1, k))"}, "sizes"),
    _validate(
        cross_validate,
        {"(X[test]) != y[test]": "(X[train]) != y[train]"},
        "fold-errors fold-accuracies error accuracy",
        "own training rows",
    ),
    _validate(cv_error, {"!= ys": "== ys"}, "error", "mixed up"),
    _validate(cv_error, {"(guesses != ys)[held]": "guesses != ys"}, "error"),
    _validate(cv_score, {"np.mean(scores)": "np.max(scores)"}, "accuracy", "highest"),
    _validate(cv_score, {"np.mean(scores)": "sum(scores) / (folds - 1)"}, "accuracy", "k/(k - 1)"),
    _validate(
        cross_validate,
        {
            **UNSEEDED,
            "np.ravel(y)": "y",
            "    return {": "    y[:] = 0\n    return {",
            '"error": errors.mean()': '"error": errors.mean().round(2)',
        },
        "precision input-unchanged same-seed series-index column-targets",
    ),
]
