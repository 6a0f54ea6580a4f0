"""Conventions and layouts that are not the textbook's, and faults that easy inputs hide."""

import copy
import math
import random
from statistics import NormalDist

import numpy as np
import pytest

from tests.contracts.specimen import Correct, Fault


class Resampler:
    def __init__(self, statistic, n_boot=100):
        self.statistic, self.n_boot = statistic, n_boot

    def resample(self, data):
        return np.random.choice(data, len(data))

    def run(self, data):
        self.se = np.std([self.statistic(self.resample(data)) for _ in range(self.n_boot)])


class Deferred:
    def __init__(self, data, statistic):
        self.data, self.statistic = data, statistic

    def run(self, B=100, seed=0):
        drawn = np.random.default_rng(seed).choice(self.data, (B, len(self.data)))
        return self.statistic(drawn, axis=1).std()


def with_mse(x, f, B=100):
    errors = f(np.random.choice(x, (B, len(x))), axis=1) - f(x)
    return np.mean(errors**2), errors.mean(), errors.var()


def in_batches(x, f, B=1000):
    replicates = np.zeros(B)
    for start in range(0, B, 500):
        drawn = np.random.choice(x, (min(500, B - start), len(x)))
        replicates[start : start + len(drawn)] = f(drawn, axis=1)
    return {"standard_err": replicates.std()}


def of_the_mean(x, B=1000):
    means = np.random.choice(x, (B, len(x))).mean(axis=1)
    return x.mean(), means.std()


def student(x, f, B=1000, alpha=0.05):
    replicates = f(np.random.choice(x, (B, len(x))), axis=1)
    t = pytest.importorskip("scipy.stats").t.ppf([alpha / 2, 1 - alpha / 2], len(x) - 1)
    return replicates.mean() + t * replicates.std(ddof=1)


def two_sigma(x, f, B=1000):
    return f(x) + np.array([-2, 2]) * f(np.random.choice(x, (B, len(x))), axis=1).std()


def smoothed_bias(x, f, B=1000, level=0.9):
    normal, replicates = NormalDist(), f(np.random.choice(x, (B, len(x))), axis=1)
    bias = normal.inv_cdf((np.sum(replicates < f(x)) + 0.5) / (B + 1))
    levels = [normal.cdf(2 * bias + normal.inv_cdf((1 + side * level) / 2)) for side in (-1, 1)]
    return {"min": replicates.min(), "ci": np.quantile(replicates, levels)}


def series_of_ends(x, f, B=1000, width=0.8):
    replicates = f(np.random.choice(x, (B, len(x))), axis=1)
    series = pytest.importorskip("pandas").Series(replicates)
    return series.quantile([(1 - width) / 2, (1 + width) / 2])


def edges(n, k):
    return [list(range(int(i * n / k), int((i + 1) * n / k))) for i in range(k)]


def fold_of_row(n, k):
    return {row: row % k + 1 for row in reversed(range(n))}


def from_where(n, k):
    folds = np.arange(n) % k
    return [(np.where(folds != i), np.where(folds == i)) for i in range(k)]


def by_fold(model, X, y, k):
    X, folds = np.c_[np.ones(len(y)), X], np.arange(len(y)) % k
    return {
        f"fold_{i + 1}": copy.copy(model)
        .train(X[folds != i], y[folds != i])
        .score(X[i::k], y[i::k])
        for i in range(k)
    }


def by_metric(model, X, y, k):
    scores = list(by_fold(model, X, y, k).values())
    return {"accuracy": {"mean": np.mean(scores)}, "kappa": {"mean": 2 * np.mean(scores) - 1}}


def _rounds(model, X, y, B):
    for bag in np.random.randint(len(y), size=(B, len(y))):
        wrong, out = model.fit(X[bag], y[bag]).predict(X) != y, ~np.isin(range(len(y)), bag)
        if out.any():
            yield wrong[~out].mean(), wrong[out].mean()


def finite_weight(model, X, y, B):
    inside, outside = np.mean(list(_rounds(model, X, y, B)), axis=0)
    weight = 1 - (1 - 1 / len(y)) ** len(y)
    return {"bootstrap_error": outside, "answer": (1 - weight) * inside + weight * outside}


def with_rounds(model, X, y, B):
    inside, outside = np.transpose(list(_rounds(model, X, y, B)))
    return {"estimate": 0.3679 * inside.mean() + 0.6321 * outside.mean(), "scores": 1 - outside}


def from_scores(train_score, oob_score, chance_score):
    if train_score <= chance_score:
        raise ValueError("no better than chance")
    rate = np.clip((train_score - oob_score) / (train_score - chance_score), 0, 1)
    return train_score + 0.632 / (1 - 0.368 * rate) * (oob_score - train_score)


def per_point(preds, truth):
    return (preds.mean(axis=0) - truth) ** 2, preds.var(axis=0), preds.mean(axis=0)


def two_terms(preds, truth):
    return np.mean((preds.mean(axis=0) - truth) ** 2), preds.var(axis=0).mean()


def small_sample(neg2ll, npar, k=2, n=None):
    return neg2ll + k * npar + (2 * npar * (npar + 1) / (n - npar - 1) if n else 0)


def steps(X, y, epochs=50):
    w = np.zeros(X.shape[1])
    for _ in range(epochs):
        for x, label in zip(X, y, strict=True):
            w = w + 0.01 * (label - np.sign(x @ w)) * x
        yield w
        if np.mean(y * (X @ w) > 0) == 1:
            break


class Unit:
    def fit(self, X, y, epochs=50):
        self.w, self.w0 = np.zeros(X.shape[1]), 0.0
        for epoch in range(epochs):
            wrong = y * (X @ self.w + self.w0) <= 0
            if not wrong.any():
                return epoch
            self.w += y[wrong] @ X[wrong]
            self.w0 += y[wrong].sum()
        return epochs


def threshold_unit(X, y, epochs=50, rate=0.001):
    w, theta = np.random.rand(X.shape[1]), np.random.rand()
    for _ in range(epochs):
        wrong = y * (X @ w - theta) <= 0
        w, theta = w + rate * y[wrong] @ X[wrong], theta - rate * y[wrong].sum()
    return {"theta": theta, "w": w}


def nested_pocket(X, y, max_iter=100):
    w, b = np.zeros(X.shape[1]), 0.0
    kept, fewest = (w, b), len(y)
    for _ in range(max_iter):
        wrong = np.flatnonzero(y * (X @ w + b) <= 0)
        if not len(wrong):
            return (w, b), 0
        if len(wrong) < fewest:
            kept, fewest = (w, b), len(wrong)
        row = random.choice(wrong)
        w, b = w + y[row] * X[row], b + y[row]
    return kept, fewest


def with_ballots(X, y, X_test, model, n_bags=9):
    bags = np.random.randint(len(y), size=(n_bags, len(y)))
    ballots = np.array([model.fit(X[bag], y[bag]).predict(X_test) for bag in bags])
    return ballots.mean(axis=0), ballots


def by_resampling(X, y, T, eta=0.5):
    def stumps(points):
        above = (points[:, :, None] > [0.5, 1.5, 2.5]).reshape(len(points), -1)
        return np.c_[above, ~above] * 2 - 1

    weights, says = np.ones(len(y)) / len(y), np.zeros(18)
    for _ in range(T):
        wrong = stumps(X) != y[:, None]
        best = wrong[np.random.choice(len(y), 4 * len(y), p=weights)].sum(axis=0).argmin()
        error = max(weights @ wrong[:, best], 1e-9)
        say = eta * math.log((1 - error) / error)
        says[best] += say
        weights *= np.exp(say * wrong[:, best])
        weights /= weights.sum()
    return lambda points: (1 + np.tanh(stumps(points) @ says)) / 2


def mean_and_spread(X, y):
    nearest = np.linalg.norm(X[30:, None, :5] - X[:30, :5], axis=2).argmin(axis=1)
    scores = (y[nearest] == y[30:]).reshape(6, 5).mean(axis=1)
    return scores.mean(), scores.std()


def holdout(X, y):
    rng = np.random.default_rng(0)
    extra = rng.choice(np.flatnonzero(y == 1), max(len(y) - 2 * np.sum(y == 1), 0))
    test, train = np.split(rng.permutation(len(y)), [17])
    train = np.r_[train, extra[np.isin(extra, train)]]
    nearest = np.linalg.norm(X[test, None, :20] - X[train, :20], axis=2).argmin(axis=1)
    return np.mean(y[train][nearest] == y[test])


CORRECT = [
    Correct("bootstrap", Resampler, ".run(data)"),
    Correct("bootstrap", Deferred, ".run(B=n_resamples, seed)"),
    Correct("bootstrap", with_mse, "(_, bias, variance)"),
    Correct("interval", student, "normal-replicate-mean, critical-t-n"),
    Correct("interval", two_sigma, "normal, critical-z"),
    Correct("interval", series_of_ends, "width=confidence"),
    Correct("interval", smoothed_bias, "bias-corrected"),
    Correct("k-fold", edges),
    Correct("k-fold", fold_of_row, "each row's fold"),
    Correct("k-fold", from_where, "(train, test) pairs"),
    Correct("cross-validation", by_fold, "fold_accuracies"),
    Correct("cross-validation", by_metric, "not checked: kappa_mean"),
    Correct("point632", finite_weight, "weight-finite-n, out-of-bag-per-round, training-in-bag-d"),
    Correct("point632", with_rounds, "weight-1-1/e"),
    Correct("point632-plus", from_scores, "scores: accuracies"),
    Correct("bias-variance", per_point, "variance, _)"),
    Correct("aic", small_sample, "npar=n_parameters)"),
    Correct("perceptron", steps, "no bias"),
    Correct("perceptron", Unit, "bias apart"),
    Correct("perceptron", threshold_unit, "threshold apart"),
    Correct("pocket", nested_pocket, "bias apart"),
    Correct("bagging", with_ballots, "(predictions, _)"),
    Correct("adaboost", by_resampling, "eta=shrinkage"),
    Correct("evaluation", mean_and_spread, "(accuracy, _)"),
]
FAULTS = [
    Fault("bootstrap", with_mse, {"errors.var()": "np.mean(errors**2)"}, "variance", "Deviations"),
    Fault("bootstrap", in_batches, {"[start : start + len": "[: len"}, "standard-error"),
    Fault("bootstrap", with_mse, {"choice(x,": "choice(len(x),"}, "resamples", "indices"),
    Fault(
        "bootstrap",
        of_the_mean,
        {"np.random.choice(x, (B, len(x)))": "np.tile(x, (B, 1))"},
        "standard-error",
    ),
    Fault("bias-variance", two_terms, {"preds.var(axis=0)": "((preds - truth) ** 2)"}, "variance"),
    Fault("k-fold", edges, {"* n / k": "* (n / k)"}, "partition"),
    Fault("perceptron", steps, {"np.sign(x @ w)": "x @ w"}, "separates"),
    Fault("perceptron", steps, {"== 1": ">= 0.95"}, "separates"),
    Fault("perceptron", Unit, {"self.w0 +=": "w0 ="}, "off-centre"),
    Fault("pocket", nested_pocket, {"< fewest": "> fewest"}, "improves", "reversed"),
    # A leak of about 0.03, which takes more than the usual number of calls to show.
    Fault(
        "evaluation",
        holdout,
        {
            "permutation(len(y))": "permutation(np.r_[: len(y), extra])",
            "np.r_[train, extra[np.isin(extra, train)]]": "train",
        },
        "uneven-noise",
    ),
]
