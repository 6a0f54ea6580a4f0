"""`estimators` gives the values of R's boot package. `tox -e r` runs this."""

import json
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import estimators as est


@pytest.fixture(scope="module")
def boot():
    output = subprocess.check_output(["Rscript", Path(__file__).with_name("values.R")])
    return {name: np.array(value) for name, value in json.loads(output).items()}


@pytest.mark.parametrize("method", ["basic", "percentile", "studentized"])
def test_intervals_from_the_same_resamples(boot, method):
    result = est.bootstrap(boot["x"], np.mean, indices=boot["indices"] - 1)
    # For a tail of 5%, R takes the 10th of 199 values. Our quantiles reach it at 9/198.
    assert result.interval(1 - Fraction(18, 198), method) == pytest.approx(boot[method])


def test_bca_moves_to_the_same_levels(boot):
    result = est.bootstrap(boot["x"], np.mean, indices=boot["indices"] - 1)
    levels = np.interp(result.interval(0.9), np.sort(result.replicates), np.linspace(0, 1, 199))
    assert 200 * levels == pytest.approx(boot["bca_ranks"], abs=0.005)  # R keeps two decimals


def test_strata(boot):
    def gap(x, stratum):
        return x[stratum == 1].mean() - x[stratum == 2].mean()

    options = {"strata": boot["strata"], "indices": boot["stratified_indices"] - 1}
    result = est.bootstrap((boot["x"], boot["strata"]), gap, paired=True, **options)
    influence = boot["influence"]
    assert result.replicates == pytest.approx(boot["stratified"])
    assert result.acceleration == pytest.approx(sum(influence**3) / 6 / sum(influence**2) ** 1.5)


@pytest.mark.parametrize("blocks", ["moving", "circular", "stationary"])
def test_blocks_give_the_moments_of_tsboot(boot, blocks):
    """The draws differ, so this allows four standard errors of each difference."""
    options = {"block_size": 8, "blocks": blocks, "n_resamples": 20_000, "rng": 0}
    result, (mean, spread) = est.bootstrap(boot["series"], np.mean, **options), boot[blocks]
    assert result.replicate_mean == pytest.approx(mean, abs=0.04 * spread)
    assert result.standard_error == pytest.approx(spread, rel=0.03)
