"""The bias-variance decomposition and the information criteria."""

import copy
import math
from functools import partial

import numpy as np

from tests.contracts.specimen import Correct, Fault


def decompose(predictions, truth):
    table, truth = np.array(predictions, dtype=float), np.array(truth, dtype=float).ravel()
    centre = table.mean(axis=0)
    variance = np.mean((table - centre) ** 2)
    return np.mean((table - truth) ** 2), np.mean((centre - truth) ** 2), variance


def at_each_point(y_true, all_preds):
    return {"bias2": (all_preds.mean(axis=0) - y_true) ** 2, "var": all_preds.var(axis=0, ddof=1)}


def by_columns(preds, target):
    return np.mean((preds.mean(axis=1) - target) ** 2), preds.var(axis=1).mean()


def refit(estimator, X_train, y_train, X_test, y_test, loss="0-1_loss", num_rounds=200, seed=None):
    if loss != "mse":
        raise NotImplementedError(loss)
    rng, n = np.random.default_rng(seed), len(y_train)
    y_train = np.asarray(y_train)
    table = np.zeros((num_rounds, len(y_test)))
    for b in range(num_rounds):
        bag = rng.integers(0, n, n)
        table[b] = copy.copy(estimator).fit(X_train[bag], y_train[bag]).predict(X_test)
    return decompose(table, y_test)


def aic(log_likelihood, k):
    return 2 * k - 2 * log_likelihood


def from_likelihood(L, p):
    return 2 * p - 2 * math.log(L)


def both(nll, numParams, nObs):
    return {"AIC": 2 * (nll + numParams), "BIC": 2 * nll + numParams * np.log(nObs)}


def bic(a, b, c):
    return -2 * a + b * math.log(c)


CORRECT = [
    Correct("bias-variance", decompose, "(loss, bias_squared, variance)", {"strict": True}),
    Correct("bias-variance", at_each_point, "divisor-B-1"),
    Correct("bias-variance", by_columns, "points by rounds"),
    Correct("bias-variance", refit, "loss: mse", {"strict": True}),
    Correct("aic", aic, options={"strict": True}),
    Correct("aic", from_likelihood, "likelihood: itself"),
    Correct("aic", both, "not checked: BIC"),
    Correct("bic", both, "nll=log_likelihood"),
    Correct("bic", bic, "a=log_likelihood, b=n_parameters, c=n", {"strict": True}),
]

_split = partial(Fault, "bias-variance")

FAULTS = [
    _split(
        refit,
        {"(0, n, n)": "(0, n - 1, n - 1)", "y_train[bag]": "y_train[1:]"},
        "labels resamples uniform",
    ),
    _split(refit, {"rng.integers": "np.random.default_rng(seed).integers"}, "independent"),
    _split(decompose, {"(table - truth) ** 2": "(centre - truth) ** 2"}, "loss", "mean prediction"),
    _split(
        decompose,
        {"np.mean((centre - truth) ** 2)": "np.mean(centre - truth) ** 2"},
        "bias-squared",
        "Square it first",
    ),
    _split(at_each_point, {"y_true) ** 2": "y_true)"}, "bias-squared"),
    _split(decompose, {"mean(axis=0)": "mean(axis=1)"}, "bias-squared loss"),
    _split(decompose, {"np.mean((table - centre) ** 2)": "table.var()"}, "variance", "whole table"),
    _split(
        decompose,
        {"np.mean((table - centre) ** 2)": "table.var(axis=0, ddof=1).mean()"},
        "identity",
        "B/(B - 1)",
    ),
    _split(
        refit,
        {
            "len(y_test)))": "len(y_test)), np.result_type(y_test, 'f4'))",
            "default_rng(seed)": "default_rng()",
            "    return": "    X_train += 1\n    return",
        },
        "float32-input input-unchanged same-seed",
    ),
    _split(refit, {"len(y_test)))": "len(y_test)), y_test.dtype)"}, "integer-input"),
    _split(
        decompose,
        {
            "truth, dtype=float).ravel()": "truth[np.arange(len(truth))], float)",
            "(table - truth)": "(table - truth.ravel())",
        },
        "series-index column-targets",
    ),
    _split(decompose, {"dtype=float": "dtype='f4'"}, "precision"),
    _split(decompose, {"(table - centre) ** 2": "table**2 - centre**2"}, "large-offset"),
    Fault("aic", aic, {"- 2 * log": "+ 2 * log"}, "value", "wrong sign"),
    Fault("aic", aic, {"- 2 * log_likelihood": "+ 2 * abs(log_likelihood)"}, "value"),
    Fault(
        "aic",
        aic,
        {"2 * k - 2 * log_likelihood": "round(2 * k - 2 * log_likelihood, 2)"},
        "precision",
    ),
    Fault("bic", bic, {"math.log": "math.log10"}, "value", "log10"),
    Fault(
        "bic",
        bic,
        {"a, b, c": "ll, k, n", "b * math.log(c)": "n * math.log(k)", "* a": "* ll"},
        "value",
        "n ln k",
    ),
    Fault("bic", bic, {"math.log(c)": "np.float32(math.log(c))"}, "precision"),
]
