"""Jackknives, bootstraps and intervals."""

import math
import random
import statistics
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist

import numpy as np

from tests.contracts.specimen import Correct, Fault


def jackknife(data, statistic):
    x = np.array(data, dtype=float)
    n = len(x)
    theta = statistic(x)
    reps = np.empty(n)
    for i in range(n):
        reps[i] = statistic(np.delete(x, i))
    centre = reps.mean()
    bias = (n - 1) * (centre - theta)
    variance = (n - 1) / n * np.sum((reps - centre) ** 2)
    return {
        "observed": theta,
        "replicates": reps,
        "replicate_mean": centre,
        "bias": bias,
        "corrected": theta - bias,
        "variance": variance,
        "se": np.sqrt(variance),
    }


def quenouille(xs, f):
    n = len(xs)
    loo = [f(xs[:i] + xs[i + 1 :]) for i in range(n)]
    dot = sum(loo) / n
    return n * f(xs) - (n - 1) * dot, math.sqrt((n - 1) * statistics.pvariance(loo))


def jackknife_se(sample):
    x = np.asarray(sample, dtype=float)
    means = (x.sum() - x) / (len(x) - 1)
    return np.sqrt((len(x) - 1) * means.var())


def median_error(values):
    loo = [np.median(np.delete(values, i)) for i in range(len(values))]
    return np.median(values), np.sqrt((len(loo) - 1) * np.var(loo))


def matrix_jackknife(a, func=np.mean, confidence_level=0.95):
    n = len(a)
    reps = func(np.broadcast_to(a, (n, n))[~np.eye(n, dtype=bool)].reshape(n, -1), axis=1)
    bias, se = (n - 1) * (reps.mean() - func(a)), np.sqrt((n - 1) * reps.var())
    z = NormalDist().inv_cdf(0.5 + confidence_level / 2)
    return func(a) - bias, bias, se, func(a) - bias + z * np.array([-se, se])


def tukey(estimator, observations):
    n = len(observations)
    loo = np.array([estimator(np.delete(observations, i)) for i in range(n)])
    pseudo = n * estimator(observations) - (n - 1) * loo
    se = pseudo.std(ddof=1) / np.sqrt(n)
    return pseudo.mean(), se, pseudo.mean() - 2 * se, pseudo.mean() + 2 * se, pseudo, n


@dataclass
class Summary:
    jackknifeEstimate: float
    stdErr: float
    label: str


def masked(data, stat):
    hidden = np.eye(len(data), dtype=bool)
    loo = np.array([stat(np.ma.array(data, mask=mask)) for mask in hidden])
    return Summary(loo.mean(), float(np.sqrt((len(loo) - 1) * loo.var())), "jackknife")


class Lazy:
    def __init__(self, values, func):
        self.values, self.func = values, func

    def estimates(self):
        return np.array([self.func(np.delete(self.values, i)) for i in range(len(self.values))])

    def variance(self):
        return (len(self.values) - 1) * self.estimates().var()


def bootstrap(data, statistic, n_resamples=1000, seed=None):
    rng = np.random.default_rng(seed)
    x = np.array(data, dtype=float)
    n = len(x)
    theta = statistic(x)
    reps = np.zeros(n_resamples)
    for b in range(n_resamples):
        reps[b] = statistic(x[rng.integers(0, n, n)])
    centre = reps.mean()
    variance = np.sum((reps - centre) ** 2) / (len(reps) - 1)
    return {
        "observed": theta,
        "replicates": reps,
        "replicate_mean": centre,
        "bias": centre - theta,
        "corrected": 2 * theta - centre,
        "variance": variance,
        "se": np.sqrt(variance),
    }


def balanced(x, fn, R, rng):
    rows = rng.permutation(np.tile(np.arange(len(x)), R)).reshape(R, -1)
    t = fn(x[rows], axis=-1)
    return t.mean() - fn(x), t.std()


def bootstrap_std(values, func, numIterations=300):
    return statistics.stdev(
        func(random.choices(values, k=len(values))) for _ in range(numIterations)
    )


def by_counts(sample, stat):
    np.random.seed(42)
    counts = np.random.multinomial(len(sample), np.ones(len(sample)) / len(sample), size=200)
    return np.array([stat(np.repeat(sample, each)) for each in counts])


def two_passes(data, stat, B=100):
    def draw():
        return np.array([stat(each) for each in np.random.choice(data, (B, len(data)))])

    return {"bias": draw().mean() - stat(data), "std_error": draw().std()}


def mean_error(x, n_boot=2000, random_state=0):
    means = np.random.RandomState(random_state).choice(x, (n_boot, len(x))).mean(axis=1)
    return means.mean(), means.std(ddof=1)


def interval(data, statistic, n_resamples=1000, confidence=0.95, seed=None):
    rng = np.random.default_rng(seed)
    x = np.array(data, dtype=float)
    n = len(x)
    reps = statistic(x[rng.integers(0, n, (n_resamples, n))], axis=1)
    tail = (1 - confidence) / 2
    low, high = np.quantile(reps, [tail, 1 - tail])
    return low, high


def basic(x, f, B=1000, alpha=0.05):
    t = sorted(f(np.random.choice(x, len(x))) for _ in range(B))
    return 2 * f(x) - t[int(B * (1 - alpha / 2)) - 1], 2 * f(x) - t[int(B * alpha / 2)]


def bca_interval(data, stat, n_boot=2000, ci=95, seed=0):
    rng, normal = np.random.default_rng(seed), NormalDist()
    reps = stat(rng.choice(data, (n_boot, len(data))), axis=1)
    loo = np.array([stat(np.delete(data, i)) for i in range(len(data))])
    d = loo.mean() - loo
    a = np.sum(d**3) / (6 * np.sum(d**2) ** 1.5 or 1)
    z0 = normal.inv_cdf(np.mean(reps < stat(data)))
    zs = [z0 + normal.inv_cdf(0.5 + side * ci / 200) for side in (-1, 1)]
    return stat(data), np.quantile(reps, [normal.cdf(z0 + z / (1 - a * z)) for z in zs])


def from_table(data, stat, n_boot=500, level=0.95):
    z = {0.9: 1.645, 0.95: 1.96, 0.99: 2.58}[level]
    reps = stat(np.random.choice(data, (n_boot, len(data))), axis=1)
    return {"ci_lower": reps.mean() - z * reps.std(), "ci_upper": reps.mean() + z * reps.std()}


def mean_ci(data, n_bootstraps=1000):
    """A 95% interval for the mean."""
    means = np.random.choice(data, (n_bootstraps, len(data))).mean(axis=1)
    return np.percentile(means, [2.5, 97.5])


def median_ci(data, reps, percent):
    medians = np.median(np.random.choice(data, (reps, len(data))), axis=1)
    return list(np.percentile(medians, [50 - percent / 2, 50 + percent / 2]))


CORRECT = [
    Correct("jackknife", jackknife, options={"strict": True}),
    Correct("jackknife", quenouille, "(corrected, standard_error); data: lists"),
    Correct("jackknife", jackknife_se, "statistic taken to be the mean"),
    Correct("jackknife", median_error, "statistic taken to be the median"),
    Correct("jackknife", matrix_jackknife, "(corrected, bias, standard_error, _)"),
    Correct("jackknife", tukey, "(corrected, standard_error, _, _, _, _)"),
    Correct("jackknife", masked, "jackknifeEstimate=replicate_mean"),
    Correct("jackknife", Lazy, "{estimates=replicates, variance}; not checked: values"),
    Correct("bootstrap", bootstrap, "divisor-B-1", {"strict": True}),
    Correct("bootstrap", balanced, "balanced"),
    Correct("bootstrap", bootstrap_std, "-> standard_error"),
    Correct("bootstrap", by_counts, "-> replicates"),
    Correct("bootstrap", two_passes, "divisor-B"),
    Correct("bootstrap", mean_error, "statistic taken to be the mean"),
    Correct("interval", interval, "percentile, quantile-linear", {"strict": True}),
    Correct("interval", basic, "basic"),
    Correct("interval", bca_interval, "bca"),
    Correct("interval", from_table, "normal-replicate-mean"),
    Correct("interval", mean_ci, "confidence taken to be 0.95"),
    Correct("interval", median_ci, "confidence: in percent"),
]

AS_GIVEN = {"np.array(data, dtype=float)": "data"}
IN_PLACE = {"np.array(data, dtype=float)": "data\n    x.sort()"}
SINGLE = {"dtype=float": "dtype=np.float32"}
UNSEEDED = {"default_rng(seed)": "default_rng()"}
_jackknife, _bootstrap = partial(Fault, "jackknife"), partial(Fault, "bootstrap")
_interval = partial(Fault, "interval")

FAULTS = [
    _jackknife(
        jackknife,
        {"np.delete(x, i)": "x[x != x[i]]"},
        "leave-one-out replicates replicate-mean",
        "by value",
    ),
    _jackknife(quenouille, {"in range(n)": "in range(n - 1)"}, "leave-one-out", "the last row"),
    _jackknife(jackknife, {"theta = statistic(x)": "theta = x.mean()"}, "observed bias"),
    _jackknife(jackknife, {"(centre - theta)": "(theta - centre)"}, "bias corrected", "wrong sign"),
    _jackknife(jackknife, {"(n - 1) * (centre - theta)": "0.0"}, "bias"),
    _jackknife(jackknife, {"theta - bias": "theta + bias"}, "corrected", "is added"),
    _jackknife(
        jackknife,
        {"(n - 1) / n *": "(n - 1) ** 2 / n / (n + 1) *"},
        "variance standard-error",
        "(n - 1)/(n + 1) times the right one: error bars 10% too small at n = 10",
    ),
    _jackknife(jackknife_se, {"np.sqrt(": "("}, "standard-error", "square root is missing"),
    _jackknife(jackknife_se, {"(len(x) - 1) * means": "means"}, "standard-error", "1/(n - 1)"),
    _jackknife(tukey, {"std(ddof=1)": "std()"}, "standard-error", "sqrt((n - 1)/n)"),
    _jackknife(
        jackknife,
        {"    n = len(x)": "    n = len(x)\n    1 / (n - 10)"},
        "leave-one-out",
        "raises ZeroDivisionError",
    ),
    _jackknife(jackknife, {"np.sqrt(variance)": "round(np.sqrt(variance), 3)"}, "precision"),
    _jackknife(jackknife, {**AS_GIVEN, "empty(n)": "empty_like(x)"}, "integer-input"),
    _jackknife(jackknife, {**AS_GIVEN, "empty(n)": "empty_like(x / 1)"}, "float32-input"),
    _jackknife(
        jackknife,
        {"np.sum((reps - centre) ** 2)": "(np.sum(reps**2) - n * centre**2)"},
        "large-offset",
    ),
    _jackknife(jackknife, IN_PLACE, "input-unchanged"),
    _jackknife(
        jackknife,
        {"statistic(np.delete(x, i))": "statistic(data[np.delete(np.arange(n), i)])"},
        "series-index masked-input",
        "indexed from 0",
    ),
    _bootstrap(bootstrap, {"rng.integers(0, n, n)": "rng.permutation(n)"}, "resamples", "without"),
    _bootstrap(bootstrap, {"(0, n, n)": "(0, n, n - 1)"}, "resamples", "as many rows"),
    _bootstrap(bootstrap, {"range(n_resamples)": "range(1, n_resamples)"}, "resamples", "loop"),
    _bootstrap(bootstrap, {"x[rng.integers(0, n, n)]": "x"}, "resamples", "never used"),
    _bootstrap(bootstrap, {"(0, n, n)": "(1, n, n)"}, "uniform", "first row is never"),
    _bootstrap(
        bootstrap,
        {"rng.integers(0, n, n)": "np.rint(rng.random(n) * (n - 1)).astype(int)"},
        "uniform",
    ),
    _bootstrap(
        bootstrap, {"rng.integers(": "np.random.default_rng(seed).integers("}, "independent", "same"
    ),
    _bootstrap(bootstrap, {"theta = statistic(x)": "theta = x.mean()"}, "observed bias corrected"),
    _bootstrap(
        bootstrap, {"zeros(n_resamples)": "zeros(n_resamples + 1)"}, "replicates replicate-mean"
    ),
    _bootstrap(bootstrap, {"(len(reps) - 1)": "(n - 1)"}, "variance standard-error"),
    _bootstrap(balanced, {"t.std()": "t.std() / np.sqrt(R)"}, "standard-error", "sqrt(1/B)"),
    _bootstrap(mean_error, {"(ddof=1)": "() / np.sqrt(len(x))"}, "standard-error", "sqrt(1/n)"),
    _bootstrap(two_passes, {"stat(": "np.mean(", "B=100": "B=9"}, "bias standard-error"),
    _bootstrap(mean_error, {"choice(x,": "choice(x[:-1],"}, "uniform"),
    _bootstrap(bootstrap, SINGLE | {"zeros(n_resamples)": "zeros(n_resamples, 'f4')"}, "precision"),
    _bootstrap(
        bootstrap,
        {**IN_PLACE, **UNSEEDED, "zeros(n_resamples)": "zeros(n_resamples, (x / 1).dtype)"},
        "float32-input input-unchanged same-seed",
    ),
    _bootstrap(
        bootstrap,
        {"zeros(n_resamples)": "zeros(n_resamples, np.array(data).dtype)"},
        "integer-input",
    ),
    _bootstrap(
        bootstrap, {"np.sum((reps - centre) ** 2)": "np.sum(reps**2 - centre**2)"}, "large-offset"
    ),
    _bootstrap(bootstrap, {"statistic(x[rng": "statistic(data[rng"}, "series-index"),
    _interval(
        interval,
        {
            "np.array(data, dtype=float)": "np.array(data[np.arange(len(data))])",
        },
        "series-index",
    ),
    _interval(interval, {"(n_resamples, n)": "(n_resamples, n // 2)"}, "resamples"),
    _interval(interval, {"(0, n,": "(0, n - 1,"}, "uniform", "last row"),
    _interval(interval, {"(n_resamples, n))": "(1, n)).repeat(n_resamples, 0)"}, "independent"),
    _interval(interval, {"(1 - confidence) / 2": "1 - confidence"}, "low high", "half"),
    _interval(interval, {"np.quantile": "np.percentile"}, "low", "percentage"),
    _interval(interval, {"return low, high": "return high, low"}, "low", "swapped"),
    _interval(interval, {"1 - tail]": "confidence]"}, "high"),
    _interval(bca_interval, {"loo.mean() - loo": "loo - loo.mean()"}, "low", "acceleration"),
    _interval(bca_interval, {"(1 - a * z)": "1"}, "low", "pinned"),
    _interval(mean_ci, {"[2.5, 97.5]": "[10, 90]"}, "low"),
    _interval(interval, {"return low, high": "return low.round(2), high.round(2)"}, "precision"),
    _interval(
        interval,
        {**IN_PLACE, **UNSEEDED, "axis=1)": "axis=1).astype((x / 1).dtype)"},
        "float32-input input-unchanged same-seed",
    ),
    _interval(interval, {"axis=1)": "axis=1).astype(np.array(data).dtype)"}, "integer-input"),
    _interval(
        from_table, {"reps.std()": "np.sqrt(np.mean(reps**2) - reps.mean() ** 2)"}, "large-offset"
    ),
]
