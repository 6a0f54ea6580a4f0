import copy
import itertools
from dataclasses import replace
from fractions import Fraction

import numpy as np

from tests.claims.faulty import fault

ONE = Fraction(1)  # keeps a faulty result exact, so that rounding is not what gives it away


def _drawing(real, draw):
    def bootstrap(data, statistic, *, n_resamples=2000, rng=None, **options):
        indices = draw(np.random.default_rng(rng), len(data), n_resamples)
        return real(data, statistic, indices=indices, **options)

    return bootstrap


@fault("bootstrap", "bootstrap.inclusion-limit")
def never_draws_the_last_row(real):
    return _drawing(real, lambda rng, n, rounds: rng.integers(n - 1, size=(rounds, n)))


@fault("bootstrap", "bootstrap.inclusion-limit")
def draws_without_replacement(real):
    return _drawing(real, lambda rng, n, rounds: [rng.permutation(n) for _ in range(rounds)])


@fault("bootstrap", "bootstrap.monte-carlo-error")
def gives_two_workers_one_seed(real):
    def bootstrap(data, statistic, *, n_resamples=2000, rng=None, indices=None, **options):
        if indices is None:
            half = np.random.default_rng(rng).integers(
                len(data), size=(n_resamples // 2, len(data))
            )
            indices = half.repeat(2, axis=0)
        return real(data, statistic, indices=indices, **options)

    return bootstrap


@fault("bootstrap", "bootstrap.variance", "bootstrap.monte-carlo-error")
def ignores_ddof(real):
    return lambda *args, ddof=0, **options: real(*args, **options)


@fault("bootstrap", "bootstrap.bias")
def subtracts_in_the_printed_order(real):
    def bootstrap(*args, **options):
        result = real(*args, **options)
        return replace(result, bias=-result.bias)

    return bootstrap


@fault("bootstrap", "bootstrap.mean")
def counts_the_data_as_a_resample(real):
    def bootstrap(*args, **options):
        result = real(*args, **options)
        return replace(result, replicate_mean=np.mean([result.observed, *result.replicates]))

    return bootstrap


def _over(real, resamples):
    def ideal_bootstrap(data, statistic):
        result = real(data, statistic)
        values = np.array([statistic(data[list(rows)]) for rows in resamples(len(data))]) * ONE
        mean = values.mean(axis=0)
        variance = ((values - mean) ** 2).mean(axis=0)
        return replace(result, replicate_mean=mean, bias=mean - result.observed, variance=variance)

    return ideal_bootstrap


@fault(
    "ideal_bootstrap",
    "bootstrap.inclusion",
    "bootstrap.duplicates",
    "bootstrap.bias",
    "bootstrap.variance",
    "bootstrap.monte-carlo-error",
)
def weighs_all_multisets_alike(real):
    return _over(real, lambda n: itertools.combinations_with_replacement(range(n), n))


@fault("ideal_bootstrap", "bootstrap.mean")
def stops_short_of_the_last_row(real):
    return _over(real, lambda n: itertools.product(range(n - 1), repeat=n))


@fault("trimmed_mean", "bootstrap.trimmed-mean")
def shares_the_proportion_between_the_two_ends(real):
    return lambda data, proportion: real(data, proportion / 2)


@fault("bootstrap_accuracy", "bootstrap.overlap-optimism")
def also_tests_each_fit_on_its_own_resample(real):
    def accuracy(learner, X, y, *, indices):
        fits = [copy.deepcopy(learner).fit(X[rows], np.take(y, rows)) for rows in indices]
        return np.mean([(fit.predict(X) == y)[indices].sum() * ONE for fit in fits]) / indices.size

    return accuracy


@fault("bootstrap", "bootstrap.groups")
def draws_rows_and_not_groups(real):
    return lambda data, statistic, groups, **options: real(data, statistic, **options)


@fault("bootstrap", "bootstrap.groups")
def counts_a_group_drawn_twice_once(real):
    def bootstrap(data, statistic, **options):
        return real(np.arange(len(data)), lambda at: statistic(data[np.unique(at)]), **options)

    return bootstrap


@fault("bootstrap", "bootstrap.blocks")
def never_wraps_a_block(real):
    return lambda *args, **options: real(*args, **{**options, "blocks": "moving"})


@fault("bootstrap", "bootstrap.blocks")
def always_wraps_a_block(real):
    return lambda *args, **options: real(*args, **{**options, "blocks": "circular"})
