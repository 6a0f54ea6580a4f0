"""Perceptrons and pockets."""

import random
from functools import partial

import numpy as np

from tests.contracts.specimen import Correct, Fault


def perceptron(X, y, max_epochs=20, seed=None):
    rng = np.random.default_rng(seed)
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        wrong = np.flatnonzero(y * (X @ w + b) <= 0)
        if len(wrong) == 0:
            break
        i = wrong[rng.integers(len(wrong))]
        w += y[i] * X[i]
        b += y[i]
    return w, b


def until_done(rows, labels):
    weights, done, epochs = [0.0] * (len(rows[0]) + 1), False, iter(range(300))
    while not done and next(epochs, None) is not None:
        done = True
        for row, label in zip(rows, labels, strict=True):
            inputs = [1.0, *row]
            step = label - (sum(w * x for w, x in zip(weights, inputs, strict=True)) >= 0)
            weights = [w + step * x for w, x in zip(weights, inputs, strict=True)]
            done = done and not step
    return weights


def through_origin(data, targets, T=100):
    w, updates = np.zeros(data.shape[1]), 0
    while updates < T and (wrong := targets * (data @ w) <= 0).any():
        w, updates = w + targets[wrong] @ data[wrong], updates + 1
    return w, updates


def with_threshold(X, y, lr, epochs):
    w, theta = np.random.randn(X.shape[1]), 0.0
    for _ in range(epochs):
        wrong = y * (X @ w - theta) <= 0
        w, theta = w + lr * y[wrong] @ X[wrong], theta - lr * y[wrong].sum()
    return theta, w


def falling_steps(X, y, max_iter=1000):
    Z = y[:, None] * np.c_[X, np.ones(len(X))]
    w = np.random.default_rng(1).normal(size=Z.shape[1]) / 100
    for t in range(1, max_iter + 1):
        if (Z @ w > 0).all():
            break
        w = w + Z[Z @ w <= 0].sum(axis=0) / t
    return {"w": w, "epochs": t}


def patient(X, y, epochs=100):
    Z = y[:, None] * np.c_[X, np.ones(len(X))]
    w, least, stale = np.zeros(Z.shape[1]), np.inf, 0
    while stale < epochs and (Z @ w <= 0).any():
        loss = 0.0
        for z in Z:
            w, loss = w + z * (z @ w <= 0), loss + max(-z @ w, 0)
        least, stale = min(least, loss), 0 if loss < least else stale + 1
    return w


class Neuron:
    def __init__(self, n_inputs, learning_rate=0.001, n_iters=10):
        self.weights, self.bias = np.random.randn(n_inputs), 0.0
        self.rate, self.n_iters = learning_rate, n_iters

    def predict(self, x):
        return 1 if np.dot(x, self.weights) + self.bias > 0 else 0

    def train(self, training_inputs, labels):
        for _ in range(self.n_iters):
            mistakes = 0
            for x, label in zip(training_inputs, labels, strict=True):
                if error := int(label > 0) - self.predict(x):
                    self.weights += self.rate * error * x
                    self.bias += self.rate * error
                    mistakes += 1
            if not mistakes:
                return


def pocket(X, y, max_updates=100, seed=None):
    rng = np.random.default_rng(seed)
    Z = y[:, None] * np.c_[X, np.ones(len(X))]
    w = np.zeros(Z.shape[1])
    best, fewest = w.copy(), len(y)
    for _ in range(max_updates):
        wrong = np.flatnonzero(Z @ w <= 0)
        if len(wrong) == 0:
            break
        w += Z[wrong[rng.integers(len(wrong))]]
        if np.sum(Z @ w <= 0) < fewest:
            best, fewest = w.copy(), np.sum(Z @ w <= 0)
    return best


def unseeded_pocket(X, y, iterations=50):
    def wrong(w):
        return np.flatnonzero(np.where(w[0] + X @ w[1:] >= 0, 1, -1) != y)

    w = best = np.zeros(X.shape[1] + 1)
    for _ in range(iterations):
        if len(wrong(w)):
            i = random.choice(wrong(w))
            w = w + y[i] * np.r_[1, X[i]]
            best = w if len(wrong(w)) <= len(wrong(best)) else best
        elif not len(wrong(best)):
            break
    return best, len(wrong(best)) / len(y)


CORRECT = [
    Correct("perceptron", perceptron, "bias apart", {"strict": True}),
    Correct("perceptron", until_done, "bias first; labels: 0/1"),
    Correct("perceptron", through_origin, "no bias"),
    Correct("perceptron", with_threshold, "threshold apart"),
    Correct("perceptron", falling_steps, "bias last"),
    Correct("perceptron", Neuron, "one row at a time"),
    Correct("pocket", pocket, "bias last", {"strict": True}),
    Correct("pocket", unseeded_pocket, "bias first"),
]

_perceptron, _pocket = partial(Fault, "perceptron"), partial(Fault, "pocket")
# A cap inside the code keeps a faulty specimen from spending thousands of epochs in the tests.
QUICK = {"range(max_epochs)": "range(min(max_epochs, 150))"}
QUICK_POCKET = {"range(max_updates)": "range(min(max_updates, 150))"}
SLOPPY = {
    "default_rng(seed)": "default_rng()",
    "    return": "    X *= 1\n    y[:] = 0\n    return",
}

FAULTS = [
    _perceptron(perceptron, {"<= 0": "< 0"}, "separates", "never leave zero"),
    _perceptron(perceptron, {"+= y[i]": "-= y[i]", **QUICK}, "separates", "wrong sign"),
    _perceptron(
        perceptron, {"w += y[i] * X[i]": "w[:4] += y[i] * X[i, :4]", **QUICK}, "every-coordinate"
    ),
    _perceptron(perceptron, {"b += y[i]": "pass", **QUICK}, "off-centre", "bias"),
    _perceptron(
        through_origin,
        {"targets[wrong] @ data[wrong]": "targets @ data", "< T": "< min(T, 50)"},
        "separates",
    ),
    _perceptron(
        until_done, {"done = done and not step": "pass"}, "separates", "hidden epoch limit"
    ),
    _perceptron(patient, {"stale < epochs": "stale < 7"}, "plateau", "no longer falls"),
    _perceptron(perceptron, {"return w, b": "return w, 0"}, "separates"),
    _perceptron(
        Neuron,
        {"self.bias += self.rate * error": "pass", "(self.n_iters)": "(100)", "0.001": "1.0"},
        "off-centre",
    ),
    _perceptron(
        perceptron,
        {"(X.shape[1])": "(X.shape[1], X.dtype)", "y[i] * X[i]": "0.5 * y[i] * X[i]", **SLOPPY},
        "integer-input input-unchanged same-seed",
    ),
    _pocket(
        pocket,
        {"< fewest": "> fewest", **QUICK_POCKET},
        "separates",
    ),
    _pocket(
        pocket, {"np.c_[X,": "np.c_[X[:, :4], 0 * X[:, 4:],", **QUICK_POCKET}, "every-coordinate"
    ),
    _pocket(pocket, {"np.ones(len(X))": "np.zeros(len(X))", **QUICK_POCKET}, "off-centre"),
    _pocket(pocket, {"w.copy()": "w"}, "never-worse", "share its array"),
    _pocket(
        pocket, {"return best": "return w", "default_rng(seed)": "default_rng()"}, "never-worse"
    ),
    _pocket(
        pocket,
        {"(Z.shape[1])": "(Z.shape[1], X.dtype)", **SLOPPY},
        "integer-input input-unchanged same-seed",
    ),
]
