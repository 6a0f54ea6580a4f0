"""The .632 and .632+ estimates."""

import copy
import math
from functools import partial

import numpy as np

from tests.contracts.specimen import Correct, Fault


def efron(learner, X, y, n_resamples=200, seed=None):
    rng, n = np.random.default_rng(seed), len(y)
    y = np.ravel(y)
    wrong, left_out = np.zeros(n), np.zeros(n)
    for _ in range(n_resamples):
        bag = rng.integers(0, n, n)
        out = ~np.isin(range(n), bag)
        wrong += out & (copy.deepcopy(learner).fit(X[bag], y[bag]).predict(X) != y)
        left_out += out
    err1 = np.mean(wrong[left_out > 0] / left_out[left_out > 0])
    fitted = learner.fit(X, y).predict(X)
    err, gamma = np.mean(fitted != y), np.mean(fitted[:, None] != y)
    capped = min(err1, gamma)
    rate = (capped - err) / (gamma - err) if capped > err else 0.0
    plain = 0.368 * err + 0.632 * err1
    plus = plain + (capped - err) * 0.368 * 0.632 * rate / (1 - 0.368 * rate)
    return {"err": err, "err1": err1, "err632": plain, "err632plus": plus}


def each_round(clf, X, y, n_splits=200):
    scores = []
    for _ in range(n_splits):
        bag = np.random.randint(len(y), size=len(y))
        out = np.setdiff1d(range(len(y)), bag)
        if len(out):
            clf.fit(X[bag], y[bag])
            scores.append(0.632 * clf.score(X[out], y[out]) + 0.368 * clf.score(X[bag], y[bag]))
    return np.array(scores)


def with_parts(X, y, model, B=50):
    rounds = []
    while len(rounds) < B:
        bag = np.random.choice(len(y), len(y))
        if out := sorted(set(range(len(y))) - set(bag)):
            rounds.append(1 - model.fit(X[bag], y[bag]).score(X[out], y[out]))
    fitted = model.fit(X, y).predict(X)
    err, oob = np.mean(fitted != y), np.mean(rounds)
    gamma = sum(np.mean(y == c) * (1 - np.mean(fitted == c)) for c in np.unique(y))
    r = min((oob - err) / (gamma - err), 1) if oob > err and gamma > err else 0
    w = 0.632 / (1 - 0.368 * r)
    return (1 - w) * err + w * oob, err, oob, gamma


def from_accuracies(acc_test, acc_train):
    return acc_train / math.e + (1 - 1 / math.e) * acc_test


def plain_rule(err_train, err_oob):
    return 0.368 * err_train + 0.632 * err_oob


def plus_rule(apparent, loo_boot, gamma):
    capped = min(loo_boot, gamma)
    rate = (capped - apparent) / (gamma - apparent) if capped > apparent else 0.0
    weight = 0.632 / (1 - 0.368 * rate)
    return (1 - weight) * apparent + weight * capped


CORRECT = [
    Correct("point632", efron, "out-of-bag-per-row, training-full-fit", {"strict": True}),
    Correct("point632", each_round, "out-of-bag-per-round, training-in-bag"),
    Correct("point632", from_accuracies, "weight-1-1/e"),
    Correct("point632", plain_rule, "weight-0.632"),
    Correct("point632-plus", efron, "clip-correction", {"strict": True}),
    Correct("point632-plus", with_parts, "(error, _, _, _)"),
    Correct("point632-plus", plus_rule, "clip-everywhere"),
]

_plain, _plus = partial(Fault, "point632"), partial(Fault, "point632-plus")
SLOPPY = {
    "default_rng(seed)": "default_rng()",
    ": plain,": ": round(plain, 3),",
    ": plus}": ": round(plus, 3)}",
    "    return {": "    X += 1\n    return {",
    "left_out += out": "left_out += out\n        X[out][0]",
    "y = np.ravel(y)": "given, y = y, np.ravel(y)",
    "np.mean(fitted != y)": "np.mean(fitted != given[np.arange(n)])",
}

FAULTS = [
    *(
        fault
        for kind in (_plain, _plus)
        for fault in [
            kind(
                efron,
                {"(0, n, n)": "(0, n - 1, n - 1)", "y[bag]": "y[1:]"},
                "labels resamples uniform",
            ),
            kind(efron, {"rng.integers": "np.random.default_rng(seed).integers"}, "independent"),
            kind(efron, {"[left_out > 0]": ""}, "range"),
            kind(
                efron,
                SLOPPY,
                "precision empty-round input-unchanged same-seed series-index column-targets",
            ),
        ]
    ),
    _plain(
        plain_rule, {"0.368 * err_train + 0.632": "0.632 * err_train + 0.368"}, "error", "swapped"
    ),
    _plain(plain_rule, {"0.368 * err_train + 0.632 * ": ""}, "error", "alone"),
    _plain(
        efron,
        {"wrong[left_out > 0] / left_out[left_out > 0]": "wrong / np.maximum(left_out, 1)"},
        "error",
        "never out of bag",
    ),
    _plain(each_round, {"if len(out):": "if True:"}, "empty-round", "Skip"),
    _plain(each_round, {"(X[out], y[out])": "(X, y)"}, "accuracy", "all rows"),
    _plus(efron, {"(capped - err) / (gamma": "(err1 - err) / (gamma"}, "range error"),
    _plus(efron, {"np.mean(fitted[:, None] != y)": "0.5"}, "error", "1/2"),
    _plus(efron, {'"err632plus": plus': '"accuracy": 1 - plain'}, "accuracy", "plain .632"),
    _plus(with_parts, {" if oob > err and gamma > err else 0": ""}, "error"),
    _plus(plus_rule, {"capped > apparent": "gamma != apparent"}, "range"),
    _plus(plus_rule, {" if capped > apparent else 0.0": ""}, "range"),
    _plus(plus_rule, {"1 - 0.368": "1 + 0.368"}, "error"),
]
