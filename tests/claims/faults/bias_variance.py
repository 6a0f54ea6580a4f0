from dataclasses import replace

from tests.claims.faulty import fault


@fault("bias_variance", "bias-variance.identity")
def divides_the_variance_by_one_round_less(real):
    def decompose(*args, n_resamples, **options):
        result = real(*args, n_resamples=n_resamples, **options)
        return replace(result, variance=result.variance * n_resamples / (n_resamples - 1))

    return decompose
