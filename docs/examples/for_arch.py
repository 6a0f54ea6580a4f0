"""arch holds the data and the seed in an object.

theorems check interval for_arch.py:bca
"""

from arch.bootstrap import (
    CircularBlockBootstrap,
    IIDBootstrap,
    MovingBlockBootstrap,
    StationaryBootstrap,
)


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


def studentized(data, statistic, standard_error, n_resamples, confidence, seed):
    options = {"size": confidence, "std_err_func": lambda _, rows: standard_error(rows)}
    bootstrap = IIDBootstrap(data, seed=seed)
    return bootstrap.conf_int(statistic, n_resamples, "studentized", **options).ravel()


def _blocks(kind):
    def bootstrap(data, statistic, block_size, n_resamples, seed):
        return kind(block_size, data, seed=seed).apply(statistic, n_resamples).ravel()

    return bootstrap


moving, circular = _blocks(MovingBlockBootstrap), _blocks(CircularBlockBootstrap)
stationary = _blocks(StationaryBootstrap)
