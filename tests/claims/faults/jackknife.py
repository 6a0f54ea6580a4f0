from dataclasses import replace

import numpy as np

from tests.claims.faulty import fault


@fault("jackknife", "jackknife.mean")
def deletes_by_value(real):
    def jackknife(data, statistic, **options):
        distinct = sorted(set(data))
        groups = [distinct.index(value) for value in data] if len(distinct) > 1 else None
        return real(data, statistic, groups=groups)

    return jackknife


def _altering(real, **fields):
    """Each field is recomputed from the right result and the number of replicates."""

    def jackknife(*args, **options):
        result = real(*args, **options)
        n = len(result.replicates)
        return replace(result, **{name: wrong(result, n) for name, wrong in fields.items()})

    return jackknife


@fault("sample_variance", "jackknife.accuracy-of-the-mean")
def divides_by_n(real):
    return lambda data: real(data) * (len(data) - 1) / len(data)


@fault("jackknife", "jackknife.leave-one-out-mean", "jackknife.mean")
def zeroes_the_row_instead_of_deleting_it(real):
    return _altering(real, replicates=lambda result, n: result.replicates * (n - 1) / n)


@fault(
    "jackknife", "jackknife.leave-one-out-mean", "jackknife.unbiased-variance", "jackknife.median"
)
def deletes_the_row_before(real):
    return _altering(real, replicates=lambda result, n: np.roll(result.replicates, 1))


@fault("jackknife", "jackknife.variance", "jackknife.median", "jackknife.efron-stein")
def takes_the_plain_variance_of_the_replicates(real):
    return _altering(real, variance=lambda result, n: result.variance / (n - 1))


@fault("jackknife", "jackknife.variance", "jackknife.efron-stein")
def centres_on_the_observed_value(real):
    def variance(result, n):
        return sum((result.replicates - result.observed) ** 2) * (n - 1) / n

    return _altering(real, variance=variance)


@fault("jackknife", "jackknife.bias-sign")
def has_the_printed_sign_of_the_bias(real):
    return _altering(real, bias=lambda result, n: -result.bias)


@fault(
    "jackknife",
    "jackknife.bias-removal",
    "jackknife.bias-correction",
    "jackknife.unbiased-variance",
)
def adds_the_bias(real):
    return _altering(real, corrected=lambda result, n: result.observed + result.bias)


@fault(
    "jackknife",
    "jackknife.bias-removal",
    "jackknife.bias-correction",
    "jackknife.unbiased-variance",
)
def corrects_as_the_bootstrap_does(real):
    return _altering(real, corrected=lambda result, n: 2 * result.observed - result.replicate_mean)


@fault("median", "jackknife.median")
def takes_the_upper_middle_value(real):
    return lambda data: sorted(data)[len(data) // 2]


@fault("jackknife_accuracy", "jackknife.classifier-accuracy")
def gives_the_binomial_variance(real):
    return _altering(real, variance=lambda result, n: result.variance * (n - 1) / n)


@fault("jackknife_accuracy", "jackknife.classifier-accuracy")
def gives_the_error(real):
    return _altering(real, observed=lambda result, n: 1 - result.observed)


@fault("compare_classifiers", "jackknife.classifier-comparison")
def ignores_the_pairing(real):
    return lambda *args, **options: real(*args, paired=False)


@fault("compare_classifiers", "jackknife.classifier-comparison")
def always_pairs(real):
    return lambda *args, **options: real(*args, paired=True)


@fault("jackknife", "jackknife.groups")
def scales_by_the_rows_and_not_the_groups(real):
    def jackknife(data, statistic, groups):
        result, n, count = real(data, statistic, groups=groups), len(data), len(set(groups))
        return replace(result, variance=result.variance * count / (count - 1) * (n - 1) / n)

    return jackknife


@fault("jackknife", "jackknife.groups")
def ignores_the_groups(real):
    return lambda data, statistic, groups: real(data, statistic)
