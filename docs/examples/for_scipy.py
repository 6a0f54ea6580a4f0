"""scipy takes its samples as a tuple.

theorems check interval for_scipy.py:bca
"""

from scipy import stats


def bootstrap(data, statistic, n_resamples, seed):
    result = stats.bootstrap(
        (data,), statistic, n_resamples=n_resamples, method="percentile", rng=seed
    )
    return {"replicates": result.bootstrap_distribution, "standard_error": result.standard_error}


def _interval(method):
    def interval(data, statistic, n_resamples, seed, confidence=0.95):
        options = {"n_resamples": n_resamples, "confidence_level": confidence, "rng": seed}
        return stats.bootstrap((data,), statistic, method=method, **options).confidence_interval

    return interval


percentile, basic, bca = _interval("percentile"), _interval("basic"), _interval("BCa")


def paired(x, y, statistic, n_resamples, seed, confidence=0.95):
    options = {"n_resamples": n_resamples, "confidence_level": confidence, "rng": seed}
    return stats.bootstrap((x, y), statistic, paired=True, **options).confidence_interval


def two_samples(x, y, statistic, n_resamples, seed, confidence=0.95):
    options = {"n_resamples": n_resamples, "confidence_level": confidence, "rng": seed}
    return stats.bootstrap((x, y), statistic, **options).confidence_interval
