"""Other losses, more classes, and the forms that differ from one textbook to the next."""

import copy

import numpy as np

from tests.contracts.specimen import Correct, Fault
from tests.contracts.specimens.assessment import refit
from tests.contracts.specimens.dependent import paired_test, permutation_test
from tests.contracts.specimens.ensembles import Scored, bagging
from tests.contracts.specimens.point632 import efron


def of_votes(predictions, truth):
    main = np.median(predictions, axis=0)
    dissent, biased = np.mean(predictions != main, axis=0), main != truth
    net = np.mean(np.where(biased, -dissent, dissent))
    found = {"bias": biased.mean(), "variance": dissent.mean(), "net_variance": net}
    return {**found, "loss": biased.mean() + net}


def kohavi_wolpert(predictions, truth):
    classes = np.union1d(predictions, truth)
    shares = np.mean(predictions[..., None] == classes, axis=0)
    bias = np.sum(((truth[:, None] == classes) - shares) ** 2, axis=1) / 2
    return {"bias2": bias.mean(), "variance": np.mean(1 - np.sum(shares**2, axis=1)) / 2}


def two_terms(predictions, truth):
    return np.mean((predictions - truth) ** 2), predictions.var(axis=0).mean()


def aicc(loglik, k, n):
    return 2 * k * n / (n - k - 1) - 2 * loglik if n > k + 1 else np.inf


def of_least_squares(y, y_pred, n_params):
    n, k = len(y), n_params + 1
    return n * np.log(np.mean((y - y_pred) ** 2)) + 2 * k + 2 * k * (k + 1) / (n - k - 1)


def for_each_row(loglik, d, n):
    return 2 * (d - loglik) / n


def two_decimals(train_error, oob_error):
    return 0.37 * train_error + 0.63 * oob_error


def with_a_shuffle(learner, X, y, n_resamples, seed):
    found = efron(learner, X, y, n_resamples, seed)
    err, err1 = found["err"], found["err1"]
    gamma = np.mean(learner.predict(X) != np.random.permutation(y))
    rate = np.clip((err1 - err) / (gamma - err), 0, 1) if gamma > err else 0
    return {"error": err + 0.632 / (1 - 0.368 * rate) * (err1 - err)}


def samme(weak_learner, X, y, n_rounds):
    classes, weights, members = np.unique(y), np.ones(len(y)), []
    for _ in range(n_rounds):
        stump = copy.deepcopy(weak_learner).fit(X, y, sample_weight=weights)
        wrong = stump.predict(X) != y
        error = max(np.average(wrong, weights=weights), 1e-10)
        say = np.log((1 - error) / error) + np.log(len(classes) - 1)
        members.append((say, stump))
        weights = weights * np.exp(say * wrong)

    def predict(P):
        votes = sum(say * (stump.predict(P)[:, None] == classes) for say, stump in members)
        return classes[votes.argmax(axis=1)]

    return predict


def widened(data, statistic, n_resamples, seed):
    n, rng = len(data), np.random.default_rng(seed)
    replicates = statistic(rng.choice(data, (n_resamples, n)), axis=1)
    return {"se": np.sqrt(n / (n - 1) * np.var(replicates, ddof=1))}


def of_sample_deviations(data, n_resamples):
    drawn = (np.random.choice(data, len(data)) for _ in range(n_resamples))
    return np.std([np.std(sample, ddof=1) for sample in drawn], ddof=1)


def mid_p(x, y, n_resamples, seed):
    pooled = np.random.default_rng(seed).permuted(np.tile(np.r_[x, y], (n_resamples, 1)), axis=1)
    null = abs(pooled[:, : len(x)].mean(axis=1) - pooled[:, len(x) :].mean(axis=1))
    excess = np.round(np.append(null - abs(np.mean(x) - np.mean(y)), 0), 9)
    return np.mean(excess > 0) + np.mean(excess == 0) / 2


def of_medians(x, y, n_resamples, seed):
    pooled = np.random.default_rng(seed).permuted(np.tile(np.r_[x, y], (n_resamples, 1)), axis=1)
    null = np.median(pooled[:, : len(x)], axis=1) - np.median(pooled[:, len(x) :], axis=1)
    return (1 + np.sum(abs(null) >= abs(np.median(x) - np.median(y)) - 1e-9)) / (1 + n_resamples)


CORRECT = [
    Correct("permutation-test", of_medians, "the median"),
    Correct("bootstrap", widened, "small-sample-factor"),
    Correct("bootstrap", of_sample_deviations, "the sample standard deviation"),
    Correct("permutation-test", mid_p, "mid-p"),
    Correct("bias-variance", of_votes, "zero-one"),
    Correct("bias-variance", kohavi_wolpert, "zero-one-quadratic"),
    Correct("bias-variance", two_terms, "(loss, variance)"),
    Correct("aicc", aicc, options={"strict": True}),
    Correct("aicc", of_least_squares, "constant-dropped, one-more-parameter"),
    Correct("aic", for_each_row, "per-row"),
    Correct("point632", two_decimals, "weight-0.63"),
    Correct("point632-plus", with_a_shuffle, "rate-shuffled"),
    Correct("adaboost", samme, "samme"),
]

_TWICE = {"bag = rng.integers(0, n, n)": "bag = np.random.default_rng(_ // 2).integers(0, n, n)"}
_IN_BAG = {"for bag in bags])": "for bag in bags[::-1]])"}

FAULTS = [
    Fault("bootstrap", widened, {"n / (n - 1)": "(n - 1) / n"}, "standard-error"),
    Fault("permutation-test", mid_p, {"== 0) / 2": "== 0) / 99"}, "p-value", "tie"),
    Fault("permutation-test", permutation_test, {"2 * min(": "min("}, "p-value", "not double"),
    Fault("permutation-test", paired_test, {"(1 + n_flips)": "(2 + 2 * n_flips)"}, "p-value"),
    Fault("bias-variance", of_votes, {"-dissent": "dissent"}, "net-variance loss", "Subtract"),
    Fault("aicc", aicc, {"n - k - 1)": "n - k)"}, "value"),
    Fault("aicc", aicc, {"return 2": "return round(2", "loglik if": "loglik, 3) if"}, "precision"),
    Fault("aicc", aicc, {" if n > k + 1 else np.inf": ""}, "saturated", "negative"),
    Fault("aicc", of_least_squares, {"2 * k * (k": "2 * n_params * (k"}, "value"),
    Fault("adaboost", samme, {"len(classes) - 1": "1"}, "many-classes"),
    Fault("bagging", Scored, _IN_BAG, "out-of-bag-rows", "very draw"),
    Fault("bagging", bagging, _TWICE, "distinct"),
    Fault("point632", efron, _TWICE, "distinct"),
    Fault("point632-plus", efron, _TWICE, "distinct"),
    Fault(
        "bias-variance",
        refit,
        {**_TWICE, "for b in": "for _ in", "table[b]": "table[_]"},
        "distinct",
    ),
]
