import numpy as np

from tests.claims.faulty import fault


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
