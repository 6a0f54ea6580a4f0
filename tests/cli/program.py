"""A program that speaks the protocol for every contract, and imports nothing of ours.

`program.py [QUIRK]` misbehaves in the named way, mostly once it has given some right answers.
"""

import json
import math
import os
import random
import sys
import time
from statistics import fmean, pvariance

QUIRK = sys.argv[1] if sys.argv[1:] else None
DIGITS = {"15-digits": 15, "6-digits": 6}.get(QUIRK, 17)


def send(**message):
    text = json.dumps(message)
    if DIGITS < 17:
        text = json.dumps(json.loads(text, parse_float=lambda x: float(f"{float(x):.{DIGITS}g}")))
    print(text, flush=True)


def callback(name, **fields):
    send(callback=name, **fields)
    reply = json.loads(input())
    if "error" in reply:
        raise ValueError(reply["error"])
    return reply["value"]


def predictions(X, y, rows, points):
    model = callback("fit", X=[X[i] for i in rows], y=[y[i] for i in rows][QUIRK == "short-y" :])
    return callback("predict", model=model, X=points)


def drawn(rows):
    return random.choices(rows, k=len(rows))


def jackknife(data):
    n = len(data)
    replicates = [callback("statistic", data=data[:i] + data[i + 1 :]) for i in range(n)]
    return {"variance": (n if QUIRK == "wrong" else n - 1) * pvariance(replicates)}


def bootstrap(data, n_resamples):
    observed = callback("statistic", data=data)
    replicates = [callback("statistic", data=drawn(data)) for _ in range(n_resamples)]
    return {"bias": fmean(replicates) - observed, "replicates": replicates}


def interval(data, n_resamples, confidence):
    ordered = sorted(bootstrap(data, n_resamples)["replicates"])
    return [ordered[int(n_resamples * (1 + side * confidence) / 2)] for side in (-1, 1)]


def k_fold(n, k):
    """As R has it: rows count from 1, and an array of one is a bare number."""
    if QUIRK == "fold-numbers":
        return [1 + row % k for row in range(n)]
    tests = [list(range(1 + fold, n + 1, k)) for fold in range(k)]
    return [
        {
            "train": [i for i in range(1, n + 1) if i not in test],
            "test": (test[1:] and test) or test[0],
        }
        for test in tests
    ]


def cross_validation(X, y, k):
    rows, errors = range(len(y)), []
    for fold in range(k):
        guesses = predictions(X, y, [i for i in rows if i % k != fold], X[fold::k])
        errors.append(fmean(a != b for a, b in zip(guesses, y[fold::k], strict=True)))
    return {"error": fmean(errors)}


def point632(X, y, n_resamples):
    rows, out_of_bag = range(len(y)), []
    for _ in range(n_resamples):
        guesses = predictions(X, y, bag := drawn(rows), X)
        out_of_bag += [guesses[i] != y[i] for i in rows if i not in bag]
    training = fmean(a != b for a, b in zip(predictions(X, y, rows, X), y, strict=True))
    return {"error": 0.368 * training + 0.632 * fmean(out_of_bag)}


def point632_plus(training_error, out_of_bag_error, no_information_rate):
    capped = min(out_of_bag_error, no_information_rate)
    gap = capped - training_error
    rate = gap / (no_information_rate - training_error) if gap > 0 else 0
    return {"error": training_error + 0.632 / (1 - 0.368 * rate) * gap}


def bias_variance(X_train, y_train, X_test, y_test, n_resamples):
    rows = range(len(y_train))
    table = [predictions(X_train, y_train, drawn(rows), X_test) for _ in range(n_resamples)]
    return {"variance": fmean(map(pvariance, zip(*table, strict=True)))}


def aic(log_likelihood, n_parameters):
    return 2 * n_parameters - 2 * log_likelihood


def bic(log_likelihood, n_parameters, n):
    return n_parameters * math.log(n) - 2 * log_likelihood


def pocket(X, y, max_updates):
    rows = [[label * x for x in [*row, 1]] for row, label in zip(X, y, strict=True)]

    def missed(w):
        return [row for row in rows if sum(a * b for a, b in zip(w, row, strict=True)) <= 0]

    best = weights = [0] * len(rows[0])
    for _ in range(max_updates):
        if not missed(weights):
            break
        weights = [a + b for a, b in zip(weights, random.choice(missed(weights)), strict=True)]
        best = min(best, weights, key=lambda w: len(missed(w)))
    return {"weights": best[:-1], "bias": best[-1]}


def perceptron(X, y):
    return pocket(X, y, 1000)


def bagging(X, y, n_members, X_test):
    table = [predictions(X, y, drawn(range(len(y))), X_test) for _ in range(n_members)]
    return [fmean(votes) for votes in zip(*table, strict=True)]


def adaboost(X, y, n_rounds, X_test):
    stumps = [
        lambda row, j=j, cut=cut, sign=sign: sign if row[j] > cut else -sign
        for j in range(len(X[0]))
        for cut in sorted({row[j] for row in X})[:-1]
        for sign in (-1, 1)
    ]
    weights, votes = [1 / len(y)] * len(y), [0] * len(X_test)
    for _ in range(n_rounds):
        rows = list(zip(weights, X, y, strict=True))
        errors = [sum(w for w, x, label in rows if stump(x) != label) for stump in stumps]
        stump, error = stumps[errors.index(min(errors))], max(min(errors), 1e-12)
        votes = [v + math.log(1 / error - 1) * stump(x) for v, x in zip(votes, X_test, strict=True)]
        weights = [w / 2 / (error if stump(x) != label else 1 - error) for w, x, label in rows]
    return [1 if vote > 0 else -1 for vote in votes]


def evaluation(X, y):
    """A leak: it looks up the rows that it was trained on."""
    memory = {row[0]: label for row, label in zip(X, y, strict=True)}
    return {"accuracy": fmean(memory[row[0]] == label for row, label in zip(X, y, strict=True))}


def misbehave(call):
    print("these are my last words", file=sys.stderr, flush=True)
    match QUIRK:
        case "dies" | "wrong-then-dies":
            os._exit(5)
        case "stalls":
            time.sleep(600)
        case "chatters":
            print("[1] 0.25", flush=True)
        case "binary":
            os.write(1, b"\xff\x00\x1b[2J\n")
        case "twice":
            send(id=call - 1, result={"variance": 1.0})
        case "text":
            send(id=call, result={"variance": "large"})
        case "bad-sample":
            callback("statistic", data=["a"])
        case "bad-callback":
            callback("predict", model=1, X=[[0]])


greeting = json.loads(input())
function = globals()[greeting["contract"].replace("-", "_")]
names = list(function.__code__.co_varnames[: function.__code__.co_argcount])
if function in (jackknife, bootstrap, interval):
    names.append("statistic")
if function in (cross_validation, point632, bias_variance, bagging):
    names.append("learner")
send(
    protocol=2 if QUIRK == "future" else 1,
    echo=greeting["echo"],
    arguments=["values"] if QUIRK == "unknown-argument" else names,
    first_index=None if QUIRK == "no-first-index" else 1,
)
for line in sys.stdin:
    call = json.loads(line)
    random.seed(call["arguments"].pop("seed", None))
    try:
        if QUIRK == "raises" and len(call["arguments"]["data"]) > 12:
            raise ValueError("too many rows")
        if call["id"] == 6 or (call["id"] == 1 and QUIRK == "stalls"):
            misbehave(call["id"])
        result = function(**call["arguments"])
        send(id=call["id"], result={"variance": 1} if QUIRK == "wrong-then-dies" else result)
    except ValueError as error:
        send(id=call["id"], error=str(error))
