"""Groups, strata, blocks, two samples, permutations and time order."""

import copy
from functools import partial
from statistics import NormalDist

import numpy as np

from tests.contracts.specimen import Correct, Fault


def by_cluster(values, cluster_ids, stat):
    ids = np.unique(cluster_ids)
    reps = np.array([stat(values[cluster_ids != each]) for each in ids])
    return {"variance": (len(ids) - 1) * reps.var()}


def jackknife(data, statistic, n_blocks=5):
    block = np.arange(len(data)) * n_blocks // len(data)
    reps = np.array([statistic(data[block != b]) for b in range(n_blocks)])
    return {"variance": (n_blocks - 1) * np.mean((reps - statistic(data)) ** 2)}


def summary(reps):
    low, high = np.quantile(reps, [0.025, 0.975])
    return {"se": np.std(reps), "low": low, "high": high}


def in_blocks(x, stat, block_length, n_boot, rng):
    rng, n = np.random.default_rng(rng), len(x)
    starts = rng.integers(n - block_length + 1, size=(n_boot, -(-n // block_length), 1))
    rows = (starts + np.arange(block_length)).reshape(n_boot, -1)[:, :n]
    return summary(stat(x[rows % n], axis=1))


def stationary(x, stat, mean_block_length, n_boot, rng):
    rng, n = np.random.default_rng(rng), len(x)
    rows = rng.integers(n, size=(n, n_boot))
    for t in range(1, n):
        jumps = rng.random(n_boot) < 1 / mean_block_length
        rows[t] = np.where(jumps, rows[t], (rows[t - 1] + 1) % n)
    return summary(stat(x[rows], axis=0))


def in_strata(data, statistic, strata, n_boot, rng):
    rng, parts = np.random.default_rng(rng), [data[strata == s] for s in np.unique(strata)]
    drawn = np.hstack([rng.choice(part, (n_boot, len(part))) for part in parts])
    return summary(statistic(drawn, axis=1))


def cluster_bca(data, statistic, groups, n_resamples, confidence, seed):
    rng, normal = np.random.default_rng(seed), NormalDist()
    rows = [np.flatnonzero(groups == g) for g in np.unique(groups)]
    draws = rng.integers(len(rows), size=(n_resamples, len(rows)))
    reps = np.array([statistic(data[np.concatenate([rows[g] for g in d])]) for d in draws])
    z0 = normal.inv_cdf(np.mean(np.sign(statistic(data) - reps) + 1) / 2)
    jack = np.array([statistic(np.delete(data, out)) for out in rows])
    d = jack.mean() - jack
    a = np.sum(d**3) / 6 / np.sum(d**2) ** 1.5 if d.any() else 0
    zs = [z0 + normal.inv_cdf((1 + side * confidence) / 2) for side in (-1, 1)]
    return tuple(np.quantile(reps, [normal.cdf(z0 + z / (1 - a * z)) for z in zs]))


def two_means(treatment, control, n_boot, seed):
    rng = np.random.default_rng(seed)
    first = rng.choice(treatment, (n_boot, len(treatment))).mean(axis=1)
    return summary(first - rng.choice(control, (n_boot, len(control))).mean(axis=1))


def of_a_metric(y_true, y_pred, metric, n_boot, seed):
    rows = np.random.default_rng(seed).integers(len(y_true), size=(n_boot, len(y_true)))
    return summary(metric(y_true[rows], y_pred[rows], axis=1))


def studentized(data, statistic, se_func, n_boot, alpha, seed):
    samples = np.random.default_rng(seed).choice(data, (n_boot, len(data)))
    t = (statistic(samples, axis=1) - statistic(data)) / np.maximum(se_func(samples), 1e-12)
    return tuple(statistic(data) - np.quantile(t, [1 - alpha / 2, alpha / 2]) * se_func(data))


def in_workers(data, statistic, n_boot, seed, n_jobs=3):
    shares = map(len, np.array_split(range(n_boot), n_jobs))
    streams = np.random.default_rng(seed).spawn(n_jobs)
    drawn = [rng.choice(data, (n, len(data))) for n, rng in zip(shares, streams, strict=True)]
    return summary(statistic(np.vstack(drawn), axis=1))


def permutation_test(x, y, statistic, n_resamples, alternative="two-sided", seed=None):
    rng, observed = np.random.default_rng(seed), statistic(x, y)
    pooled = rng.permuted(np.tile(np.r_[x, y], (n_resamples, 1)), axis=1)
    null = statistic(pooled[:, : len(x)], pooled[:, len(x) :], axis=1)
    above, below = ((1 + np.sum(s * null >= s * observed - 1e-9)) for s in (1, -1))
    count = {"greater": above, "less": below}.get(alternative, 2 * min(above, below))
    return {"statistic": observed, "p": min(count / (1 + n_resamples), 1)}


def paired_test(before, after, n_flips=999):
    gaps = after - before
    null = np.random.choice([-1, 1], (n_flips, len(gaps))) @ gaps
    return (1 + np.sum(abs(null) >= abs(gaps.sum()))) / (1 + n_flips)


def group_folds(groups, n_splits):
    for part in np.array_split(np.unique(groups), n_splits):
        yield np.flatnonzero(np.isin(groups, part))


def stratified_folds(y, k, n_repeats, seed):
    rng = np.random.default_rng(seed)
    for _ in range(n_repeats):
        order = rng.permutation(len(y))
        order = order[np.argsort(y[order], kind="stable")]
        yield from (order[fold::k] for fold in range(k))


def stratified_cv(learner, X, y, k, groups=None, n_repeats=1, seed=0):
    tests = stratified_folds(y, k, n_repeats, seed) if groups is None else group_folds(groups, k)
    errors = []
    for test in tests:
        model = copy.deepcopy(learner).fit(np.delete(X, test, 0), np.delete(y, test))
        errors.append(np.mean(model.predict(X[test]) != y[test]))
    return {"error": np.mean(errors)}


def scores(learner, X, y, k):
    def measured(rows):
        truth, gaps = y[rows], np.subtract.outer(*(chance[rows][y[rows] == c] for c in (1, 0)))
        mse = np.mean((truth - predicted[rows]) ** 2)
        return 1 - mse / truth.var(), np.mean(np.sign(gaps) + 1) / 2, np.sqrt(mse)

    y, tests = np.ravel(y), np.array_split(np.arange(len(y)), k)
    predicted, chance = np.zeros((2, len(y)))
    for test in tests:
        model = copy.deepcopy(learner).fit(np.delete(X, test, 0), np.delete(y, test))
        predicted[test], chance[test] = model.predict(X[test]), model.predict_proba(X[test])[:, 1]
    by_fold = np.transpose([measured(test) for test in tests])
    found = [*by_fold, *measured(np.arange(len(y))), np.mean((y - chance) ** 2)]
    names = "fold_r2", "fold_auc", "fold_rmse", "r2", "auc", "rmse", "brier"
    return dict(zip(names, found, strict=True))


def walk_forward(n, k, gap=0):
    rows = np.arange(n)
    return [(rows[: max(test[0] - gap, 0)], test) for test in np.array_split(rows, k + 1)[1:]]


def rolling(series, window, horizon):
    for cut in range(window, len(series) - horizon + 1, horizon):
        yield series[cut - window : cut], series[cut : cut + horizon]


CORRECT = [
    Correct("jackknife", by_cluster, "equal-weights"),
    Correct("jackknife", jackknife, "centre-observed"),
    Correct("bootstrap", in_blocks, "moving-blocks"),
    Correct("bootstrap", stationary, "stationary-blocks"),
    Correct("bootstrap", in_strata, "strata"),
    Correct("bootstrap", two_means, "two-sample"),
    Correct("bootstrap", in_workers),
    Correct("interval", cluster_bca, "groups, bca"),
    Correct("interval", of_a_metric, "paired, percentile"),
    Correct("interval", studentized, "studentized"),
    Correct("permutation-test", permutation_test, "two-sample, doubled", {"strict": True}),
    Correct("permutation-test", paired_test, "paired"),
    Correct("k-fold", group_folds),
    Correct("k-fold", stratified_folds, "stratified"),
    Correct("cross-validation", stratified_cv, "stratified"),
    Correct("cross-validation", scores, "r2-test-mean"),
    Correct("time-series-split", walk_forward, "expanding", {"strict": True}),
    Correct("time-series-split", rolling, "sliding"),
]

_COPIED = {
    "np.random.default_rng(seed).spawn(n_jobs)": "map(np.random.default_rng, [seed] * n_jobs)"
}
_UNSTRATIFIED = {"stratified_folds(y,": "stratified_folds(0 * y,"}
_SAME_SHUFFLE = {
    "(y, k, n_repeats, seed)": "(y, k, 1, seed)",
    "in tests:": "in [*tests] * n_repeats:",
}
_permuting = partial(Fault, "permutation-test", permutation_test)
_forward = partial(Fault, "time-series-split", walk_forward)
_validating = partial(Fault, "cross-validation")

FAULTS = [
    Fault("jackknife", by_cluster, {"(len(ids)": "(len(values)"}, "variance", "counts rows"),
    Fault(
        "jackknife",
        jackknife,
        {"* n_blocks // len(data)": "* (n_blocks / len(data)) // 1"},
        "groups",
    ),
    Fault(
        "bootstrap",
        in_blocks,
        {"n - block_length + 1": "max(n - block_length, n * (block_length == 1))"},
        "blocks",
        "last block",
    ),
    Fault("interval", in_blocks, {"[:, :n]": "[:, : n - block_length + 1]"}, "blocks"),
    Fault(
        "bootstrap", stationary, {"< 1 / mean_block_length": "< mean_block_length**-2"}, "blocks"
    ),
    Fault("bootstrap", in_strata, {"len(part))": "len(data) // len(parts))"}, "groups", "its size"),
    Fault("bootstrap", two_means, {"len(control)": "len(treatment)"}, "pairs", "own size"),
    Fault("bootstrap", in_workers, _COPIED, "distinct", "copy of one generator"),
    Fault("interval", in_workers, _COPIED, "distinct"),
    Fault("interval", in_strata, {"len(part))": "len(data) // len(parts))"}, "groups"),
    Fault("interval", cluster_bca, {"out in rows": "out in range(len(data))"}, "low"),
    Fault("interval", cluster_bca, {" if d.any() else 0": ""}, "finite", "0/0"),
    Fault("interval", of_a_metric, {"y_pred[rows]": "y_pred[rows[::-1]]"}, "pairs", "one set"),
    Fault(
        "interval",
        studentized,
        {"- np.quantile(t,": "- np.quantile(-t,"},
        "low",
        "not reflected",
    ),
    _permuting(
        {"    null =": "    pooled = rng.choice(pooled[0], pooled.shape)\n    null ="},
        "rearrangements",
        "replacement",
    ),
    _permuting({"- 1e-9": "+ 1e-9"}, "p-value", "tie"),
    _permuting({"(1 + np.sum": "(np.sum"}, "range", "Count the data"),
    _permuting(
        {"min(count / (1 + n_resamples), 1)": "count / (1 + n_resamples)"}, "range", "capped"
    ),
    _permuting({" - 1e-9": ""}, "rounded-ties"),
    _permuting({"default_rng(seed)": "default_rng(x.sort())"}, "input-unchanged same-seed"),
    Fault(
        "permutation-test", paired_test, {"abs(gaps.sum())": "gaps.sum()"}, "p-value", "absolute"
    ),
    Fault(
        "k-fold", group_folds, {"    for": "    groups = np.arange(len(groups))\n    for"}, "groups"
    ),
    Fault("k-fold", stratified_folds, {"y[order]": "y"}, "stratified", "shuffled rows"),
    Fault("k-fold", stratified_folds, {"rng.perm": "copy.deepcopy(rng).perm"}, "repeats"),
    _validating(stratified_cv, {"groups is None": "True"}, "groups", "leaks"),
    _validating(stratified_cv, _UNSTRATIFIED, "stratified"),
    _validating(stratified_cv, _SAME_SHUFFLE, "repeats"),
    _validating(stratified_cv, {"copy.deepcopy(learner)": "learner"}, "fresh-model", "clone"),
    _validating(scores, {"truth.var()": "np.mean(truth**2)"}, "fold-r2 r2", "their mean"),
    _validating(
        scores,
        {"model.predict_proba(X[test])[:, 1]": "model.predict(X[test])"},
        "fold-auc auc brier",
        "predicted classes",
    ),
    _validating(scores, {"np.sqrt(mse)": "mse"}, "fold-rmse rmse"),
    _validating(scores, {"*measured(np.arange(len(y)))": "*by_fold.mean(axis=1)"}, "single-rows"),
    _forward({"test[0] - gap": "test[0] - gap + 1"}, "past", "one row too far"),
    _forward({"test[0] - gap": "test[0]"}, "gap"),
    _forward({"k + 1": "k"}, "windows"),
    _forward({"max(test[0] - gap, 0)": "test[0] - gap"}, "wide-gap"),
]
