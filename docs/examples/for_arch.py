"""arch holds the data and the seed in an object.

theorems check interval for_arch.py:bca
"""

from arch.bootstrap import IIDBootstrap


def replicates(data, statistic, n_resamples, seed):
    return IIDBootstrap(data, seed=seed).apply(statistic, n_resamples).ravel()


def variance(data, statistic, n_resamples, seed):
    return IIDBootstrap(data, seed=seed).var(statistic, n_resamples).item()


def _interval(method):
    def interval(data, statistic, n_resamples, confidence, seed):
        bootstrap = IIDBootstrap(data, seed=seed)
        return bootstrap.conf_int(statistic, n_resamples, method, size=confidence).ravel()

    return interval


percentile, basic, normal = _interval("percentile"), _interval("basic"), _interval("norm")
bias_corrected, bca = _interval("bc"), _interval("bca")
