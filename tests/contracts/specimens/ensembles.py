"""Bagging and AdaBoost."""

import copy
from functools import partial

import numpy as np

from tests.contracts.specimen import Correct, Fault


def bagging(learner, X, y, n_members=25, seed=None):
    rng, n = np.random.default_rng(seed), len(y)
    members = []
    for _ in range(n_members):
        bag = rng.integers(0, n, n)
        members.append(copy.deepcopy(learner).fit(X[bag], y[bag]))
    return lambda points: (np.mean([m.predict(points) for m in members], axis=0) > 0.5) * 1


class Averager:
    def __init__(self, base_estimator, n_estimators=10, fraction=0.8):
        self.base, self.count, self.fraction = base_estimator, n_estimators, fraction

    def fit(self, X, y):
        bags = np.random.randint(len(y), size=(self.count, int(self.fraction * len(y))))
        self.members = [copy.copy(self.base).fit(X[bag], y[bag]) for bag in bags]

    def predict(self, X):
        return sum(member.predict(X) for member in self.members) / self.count


class Scored(Averager):
    def fit(self, X, y):
        bags = np.random.randint(len(y), size=(self.count, len(y)))
        self.members = [copy.copy(self.base).fit(X[bag], y[bag]) for bag in bags]
        out = np.array([~np.isin(range(len(y)), bag) for bag in bags])
        votes = np.sum(out * [member.predict(X) for member in self.members], axis=0)
        right = (2 * votes > out.sum(axis=0)) == y
        self.oob_score_ = np.mean(right[out.any(axis=0)])


def bag_and_predict(model_factory, X_train, y_train, X_test, B=11):
    total = np.zeros(len(X_test))
    for bag in np.random.choice(len(y_train), (B, len(y_train))):
        total += model_factory().fit(X_train[bag], y_train[bag]).predict(X_test)
    return np.sign(total)


def adaboost(X, y, n_rounds=50, seed=None):
    rules = [(j, t, s) for j in range(X.shape[1]) for t in np.unique(X[:, j])[1:] for s in (1, -1)]
    outputs = np.array([np.where(X[:, j] >= t, s, -s) for j, t, s in rules])
    weights, chosen = np.full(len(y), 1 / len(y)), []
    for _ in range(n_rounds):
        errors = (outputs != y) @ weights
        best = errors.argmin()
        error = np.clip(errors[best], 1e-10, 1 - 1e-10)
        say = 0.5 * np.log((1 - error) / error)
        chosen.append((say, *rules[best]))
        weights = weights * np.exp(-say * y * outputs[best])
        weights /= weights.sum()
    return lambda P: np.sign(sum(a * np.where(P[:, j] >= t, s, -s) for a, j, t, s in chosen))


class GridBoost:
    """Freund and Schapire's first form, with thresholds on a grid that starts below the data."""

    def __init__(self, T=20):
        self.T = T

    def fit(self, X, y):
        grid = np.linspace(X.min() - 0.3, X.max(), 12)
        rules = [(j, t, flip) for j in range(X.shape[1]) for t in grid for flip in (False, True)]
        wrong = np.array([((X[:, j] > t) ^ flip) != y for j, t, flip in rules])
        weights, self.votes = np.ones(len(y)), []
        for _ in range(self.T):
            errors = wrong @ weights / weights.sum()
            beta = max(errors.min(), 1e-12) / (1 - errors.min())
            self.votes.append((-np.log(beta), *rules[errors.argmin()]))
            weights = weights * np.where(wrong[errors.argmin()], 1, beta)
        return self

    def predict(self, X):
        total = sum(say * ((X[:, j] > t) ^ flip) for say, j, t, flip in self.votes)
        return (total >= sum(say for say, *_ in self.votes) / 2).astype(int)


CORRECT = [
    Correct("bagging", bagging, "vote, full-size", {"strict": True}),
    Correct("bagging", Averager, "mean, smaller"),
    Correct("bagging", bag_and_predict, "-> predictions; labels: -1/+1"),
    Correct("adaboost", adaboost, "least-error", {"strict": True}),
    Correct("adaboost", GridBoost, "labels: 0/1"),
]

_bagging, _boosting = partial(Fault, "bagging"), partial(Fault, "adaboost")
SLOPPY = {"default_rng(seed)": "default_rng()", "    return": "    y[:] = 0\n    return"}

FAULTS = [
    _bagging(bagging, {"y[bag]": "y"}, "labels"),
    _bagging(bagging, {"(X[bag], y[bag])": "(X, y)"}, "resamples", "never used"),
    _bagging(bagging, {"range(n_members)": "range(n_members - 1)"}, "resamples", "loop"),
    _bagging(bagging, {"(0, n, n)": "(0, n - 1, n)"}, "uniform"),
    _bagging(bagging, {"rng.integers": "np.random.default_rng(seed).integers"}, "independent"),
    _bagging(bagging, {"copy.deepcopy(learner)": "learner"}, "prediction", "last member"),
    _bagging(bagging, {"> 0.5": ">= 1"}, "prediction"),
    _bagging(Averager, {" / self.count": ""}, "prediction", "added"),
    _bagging(Scored, {"right[out.any(axis=0)]": "right"}, "out-of-bag-score", "no member left out"),
    _bagging(bagging, SLOPPY, "input-unchanged same-seed"),
    _boosting(adaboost, {"-say * y": "say * y"}, "training-bound ensemble"),
    _boosting(
        adaboost,
        {"np.clip(errors[best], 1e-10, 1 - 1e-10)": "errors[best]"},
        "training-bound",
        "perfect",
    ),
    _boosting(adaboost, {"0.5 * np.log": "np.log"}, "ensemble"),
    _boosting(adaboost, {"(-say * y * outputs[best])": "(say * (y != outputs[best]))"}, "ensemble"),
    _boosting(adaboost, {"append((say,": "append((1,"}, "ensemble", "same say"),
    _boosting(adaboost, {"weights /= weights.sum()": "pass"}, "ensemble"),
    _boosting(adaboost, {"range(n_rounds)": "range(n_rounds + 1)"}, "ensemble"),
    _boosting(
        adaboost,
        {
            "    return lambda P: ": "    y[:] = 0\n    scale = np.random.rand()\n"
            "    return lambda P: scale * "
        },
        "input-unchanged same-seed",
    ),
]
