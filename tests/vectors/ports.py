"""Plain ports, as a user of the vectors might write them. Each makes the mistake that it is told.

They follow the notes in the vectors, and import nothing of ours.
"""

import math
from itertools import combinations, pairwise, permutations
from statistics import NormalDist

import numpy as np

STATISTICS = {"mean": np.mean, "median": np.median, "variance": np.var}


def _spread(replicates, observed, mistake):
    if mistake == "one-pass":
        return np.mean(replicates**2) - np.mean(replicates) ** 2
    return np.mean((replicates - (observed if mistake == "off-centre" else replicates.mean())) ** 2)


def _rests(data, groups):
    groups = np.arange(len(data)) if groups is None else np.array(groups)
    return [data[groups != group] for group in np.unique(groups)]


def jackknife(mistake, data, statistic, groups=None):
    data, statistic = np.array(data), STATISTICS[statistic]
    rests = [data[data != x] for x in data] if mistake == "by-value" else _rests(data, groups)
    n = len(data if mistake == "factor-of-rows" else rests)
    replicates = np.array(list(map(statistic, rests)), int if mistake == "truncated" else float)
    observed = statistic(data)
    bias = (replicates.mean() - observed) * (1 if mistake == "bias-not-inflated" else n - 1)
    return {
        "corrected": observed + (bias if mistake == "bias-added" else -bias),
        "variance": _spread(replicates, observed, mistake)
        * (1 if mistake == "not-inflated" else n - 1),
    }


def bootstrap(mistake, data, statistic, indices, draws=None, groups=None, block_size=None):
    data, statistic = np.array(data), STATISTICS[statistic]
    if groups:
        draws = map(set, draws) if mistake == "group-once" else draws
        indices = [np.concatenate([np.flatnonzero(np.equal(groups, g)) for g in d]) for d in draws]
    if block_size:
        rows = np.add.outer(draws, range(block_size)).reshape(len(draws), -1)
        indices = (
            [each[each < len(data)] for each in rows] if mistake == "no-wrap" else rows % len(data)
        )
    bags = map(np.unique, indices) if mistake == "repeats-lost" else indices
    replicates, observed = np.array([statistic(data[bag]) for bag in bags]), statistic(data)
    bias = replicates.mean() - observed
    variance = _spread(replicates, observed, mistake) / (len(indices) if mistake == "root-b" else 1)
    return {
        "bias": -bias if mistake == "bias-sign" else bias,
        "corrected": observed + (bias if mistake == "bias-added" else -bias),
        "standard_error": math.sqrt(abs(variance)),
    }


def interval(mistake, data, statistic, confidence, indices, draws=None, groups=None, second=None):
    data, statistic, normal = np.array(data), STATISTICS[statistic], NormalDist()
    if second:
        rows = np.roll(indices, 1, axis=0) if mistake == "pairs-broken" else indices
        replicates = statistic(data[indices], axis=1) - statistic(np.take(second, rows), axis=1)
        data = data - second
    else:
        replicates = np.array([statistic(data[rows]) for rows in indices])
    tail = {"tail-not-halved": 1 - confidence, "always-95": 0.025}.get(
        mistake, (1 - confidence) / 2
    )
    if mistake == "t-not-reflected":
        t = (replicates - statistic(data)) / np.std(data[indices], axis=1)
        low, high = statistic(data) + np.quantile(t, [tail, 1 - tail]) * np.std(data)
        return {"low": low, "high": high}
    rests = _rests(data, None if mistake == "acceleration-by-rows" else groups)
    jack = np.array(list(map(statistic, rests)))
    influence = (jack.mean() - jack) * (-1 if mistake == "acceleration-sign" else 1)
    a = np.sum(influence**3) / 6 / np.sum(influence**2) ** 1.5
    z0 = normal.inv_cdf(np.mean(replicates < statistic(data)))
    shifted = [z0 + normal.inv_cdf(level) for level in (tail, 1 - tail)]
    low, high = np.quantile(replicates, [normal.cdf(z0 + z / (1 - a * z)) for z in shifted])
    return {"low": low, "high": high}


def permutation_test(mistake, data, second, statistic):
    pooled, statistic = np.array(data + second), STATISTICS[statistic]
    n = len(pooled) // 2 if mistake == "cut-in-half" else len(data)
    firsts = map(list, combinations(range(len(pooled)), n))
    null = np.abs([statistic(pooled[rows]) - statistic(np.delete(pooled, rows)) for rows in firsts])
    observed = statistic(data) - statistic(second)
    observed = observed if mistake == "sign-kept" else abs(observed)
    return {"p_value": np.mean(null >= observed + (1e-9 if mistake == "ties-dropped" else -1e-9))}


def rows_between(pairs):
    return {"rows_between": [min(test) - max(train) - 1 for train, test in pairs]}


def time_series_split(mistake, n, k, gap):
    def train(test):
        if mistake == "trains-on-future":
            return np.setdiff1d(range(n), test)
        return range(test[0] - {"end-included": -1, "gap-after-test": 0}.get(mistake, gap))

    return rows_between((train(test), test) for test in np.array_split(range(n), k + 1)[1:])


def split_summary(n, pairs):
    return {
        "sorted_test_sizes": sorted(len(test) for _, test in pairs),
        "times_tested": [sum(row in test for _, test in pairs) for row in range(n)],
        "times_trained": [sum(row in train for train, _ in pairs) for row in range(n)],
    }


def groups_split(groups, tests):
    places = [group for test in tests for group in {groups[row] for row in test}]
    return {"groups_split": sum(places.count(group) > 1 for group in set(groups))}


def k_fold(mistake, n, k, groups=None):
    if groups:
        folds = np.remainder(range(n) if mistake == "groups-ignored" else groups, k)
        return groups_split(groups, [np.flatnonzero(folds == fold) for fold in range(k)])
    edges = {
        "remainder-lost": [fold * (n // k) for fold in range(k + 1)],
        "fixed-chunks": [*range(0, n, math.ceil(n / k)), n],
    }.get(mistake, [fold * n // k for fold in range(k + 1)])
    tests = [
        range(n)[start : stop + (mistake == "end-included")] for start, stop in pairwise(edges)
    ]
    leaky = mistake == "trains-on-test"
    return split_summary(n, [([i for i in range(n) if leaky or i not in t], t) for t in tests])


class Nearest:
    def fit(self, X, y):
        self.rows = sorted(zip(np.ravel(X).tolist(), y, strict=True))
        return self

    def predict(self, X):
        return np.array([min(self.rows, key=lambda row: abs(row[0] - x))[1] for x in np.ravel(X)])


def _fitted(X, y, rows):
    return Nearest().fit(np.array(X)[rows], np.array(y)[rows])


def _pooled_scores(mistake, X, y, test_folds):
    y, rows, predicted = np.array(y), np.arange(len(y)), np.zeros(len(y))
    for test in test_folds:
        predicted[test] = _fitted(X, y, np.setdiff1d(rows, test)).predict(X)[test]
    sureness = 1 if mistake == "auc-of-classes" else 1 + 5 * rows % 7
    scores = (2 * predicted - 1) * sureness
    auc = (1 + np.sign(np.subtract.outer(scores[y == 1], scores[y == 0])).mean()) / 2
    spread = np.var(predicted if mistake == "r2-swapped" else y)
    return {"auc": auc, "r2": 1 - np.mean((y - predicted) ** 2) / spread}


def cross_validation(mistake, X, y, test_folds):
    if len(y) > 11:
        return _pooled_scores(mistake, X, y, test_folds)
    errors = []
    for test in test_folds:
        train = np.setdiff1d(range(len(y)), test)
        wrong = (_fitted(X, y, train).predict(X) != y)[
            train if mistake == "scored-on-training" else test
        ]
        errors.append(
            wrong.sum() / (len(y) // len(test_folds) if mistake == "nominal-size" else len(wrong))
        )
    return {"error": errors[-1] if mistake == "last-fold" else np.mean(errors)}


def _errors(mistake, X=None, y=None, indices=None, **given):
    if given:
        return [
            np.float64(given.get(name, 1))
            for name in ("training_error", "out_of_bag_error", "no_information_rate")
        ]
    wrong = np.array([_fitted(X, y, bag).predict(X) != y for bag in indices])
    out = np.array(
        [[mistake == "all-rows" or i not in bag for i in range(len(y))] for bag in indices]
    )
    rates = (wrong & out).sum(axis=0) / np.maximum(out.sum(axis=0), 1)
    full = Nearest().fit(X, y).predict(X)
    counted = rates if mistake == "never-out-of-bag" else rates[out.any(axis=0)]
    return np.mean(full != y), counted.mean(), np.mean(full[:, None] != y)


def point632(mistake, **given):
    err, err1, _ = _errors(mistake, **given)
    return {"error": err + (0.368 if mistake == "weights-swapped" else 0.632) * (err1 - err)}


def point632_plus(mistake, **given):
    err, err1, gamma = _errors(mistake, **given)
    with np.errstate(invalid="ignore"):
        rate = (err1 - err) / (gamma - err) if gamma > err or mistake == "zero-over-zero" else 0
    least = -math.inf if mistake == "rate-below-zero" else 0
    rate = np.clip(rate, least, {"rate-above-one": math.inf, "no-correction": 0}.get(mistake, 1))
    return {"error": err + 0.632 / (1 - 0.368 * rate) * (err1 - err)}


def bias_variance(mistake, predictions, truth, loss="squared"):
    if loss == "zero-one":
        main = np.median(predictions, axis=0)
        bias, variance = np.mean(main != truth), np.mean(main != predictions)
        total = (
            bias + variance if mistake == "terms-added" else np.not_equal(predictions, truth).mean()
        )
        return {"loss": total, "bias_squared": bias, "variance": variance}
    errors = np.array(predictions) - truth
    bias = errors.mean(axis=0)
    return {
        "loss": np.mean((bias if mistake == "loss-of-mean" else errors) ** 2),
        "bias_squared": bias.mean() ** 2 if mistake == "squared-late" else np.mean(bias**2),
        "variance": np.var(predictions, axis=int(mistake == "wrong-axis")).mean(),
    }


def _deviance(mistake, fit):
    return {"fit-not-doubled": -fit, "absolute-fit": 2 * abs(fit)}.get(mistake, -2 * fit)


def aic(mistake, log_likelihood, n_parameters, n):
    price = 1 if mistake == "penalty-halved" else 2
    return {"value": _deviance(mistake, log_likelihood) + price * n_parameters}


def aicc(mistake, log_likelihood, n_parameters, n):
    term = 2 * n_parameters * (n_parameters + 1) / (n - n_parameters - 1)
    plain = aic(mistake, log_likelihood, n_parameters, n)["value"]
    return {"value": plain + term * (2 if mistake == "term-doubled" else 1)}


def bic(mistake, log_likelihood, n_parameters, n):
    price = {"aic-penalty": 2, "base-ten": math.log10(n)}.get(mistake, math.log(n))
    return {"value": _deviance(mistake, log_likelihood) + price * n_parameters}


def rises(counts):
    return {"rises": sum(before < after for before, after in pairwise(counts))}


def perceptron(mistake, X, y, max_updates=None):
    rows = np.c_[X, np.ones(len(y))] * np.array(y)[:, None]
    weights, free, counts = np.zeros(rows.shape[1]), np.ones(rows.shape[1]), []
    if mistake in ("bias-fixed", "last-weight-fixed"):
        free[-1 if mistake == "bias-fixed" else -2] = 0
    for row in [*rows] * (1 if mistake == "one-epoch" else 50):
        if row @ weights < 0 or (row @ weights == 0 and mistake != "tie-is-right"):
            weights += free * row
            counts.append(np.sum(rows @ weights <= 0))
    if max_updates:
        counts = counts if mistake == "last-weights" else np.minimum.accumulate(counts)
        return rises(counts[:max_updates])
    return {"training_errors": min([*counts, np.sum(rows @ weights <= 0)])}


pocket = perceptron


def bagging(mistake, X, y, indices, X_test):
    ballots = [_fitted(X, y, bag).predict(X_test) for bag in indices]
    share = ballots[-1] if mistake == "last-member" else np.mean(ballots, axis=0)
    return {"predictions": share.astype(int) if mistake == "truncated-mean" else share.round()}


def adaboost(mistake, X, y, n_rounds, X_test):
    classes = np.unique(y)

    def stumps(points):
        splits = [np.array(points)[:, j] > cut for j in range(2) for cut in range(3)]
        return np.array([np.where(s, a, b) for s in splits for a, b in permutations(classes, 2)])

    weights, votes, wrong = np.ones(len(y)), 0, stumps(X) != y
    others = 1 if mistake == "two-class-say" else len(classes) - 1
    for _ in range(n_rounds):
        errors = wrong @ weights / weights.sum()
        best, odds = errors.argmin(), (1 / errors.min() - 1) * others
        say = 1 if mistake == "equal-say" else math.log(odds)
        votes += say * (stumps(X_test)[best][:, None] == classes)
        weights[wrong[best]] *= odds ** {"weights-fixed": 0, "half-exponent": 0.5}.get(mistake, 1)
    return {"predictions": classes[votes.argmax(axis=1)]}


def evaluation(mistake, X, labelings, test_folds):
    X, hits = np.array(X), []
    for y in map(np.array, labelings):
        for test in test_folds:
            train = np.setdiff1d(range(len(y)), test)
            seen = np.arange(len(y)) if mistake == "selects-first" else train
            best = np.abs((y[seen] - y[seen].mean()) @ X[seen]).argmax()
            fitted = range(len(y)) if mistake == "trains-on-test" else train
            hits += [*(_fitted(X[:, best], y, fitted).predict(X[test, best]) == y[test])]
    return {"mean_accuracy": np.mean(hits)}
