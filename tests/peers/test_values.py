"""`estimators` gives the values of its peers. Run by `tox -e peers`.

The comparisons with scipy and scikit-learn are in tests/estimators, since every run has those.
"""

import arch.bootstrap
import numpy as np
import pytest
from mlxtend import evaluate
from sklearn.tree import DecisionTreeClassifier
from statsmodels.tools.eval_measures import aicc
from statsmodels.tsa.stattools import block_jackknife

import estimators as est
from tests.estimators.helpers import blobs

NOISE = np.random.default_rng(0).exponential(size=124)
SERIES = np.convolve(NOISE, np.ones(5), "valid")


def error_of_mean(x):
    return x.std(ddof=1) / len(x) ** 0.5


@pytest.mark.parametrize("statistic", [np.mean, np.std])
@pytest.mark.parametrize("size", [1, 7, 10])
@pytest.mark.parametrize("blocks", ["moving", "circular"])
def test_blocks_are_those_of_arch_seed_for_seed(blocks, size, statistic):
    def theirs():
        return getattr(arch.bootstrap, f"{blocks.title()}BlockBootstrap")(size, SERIES, seed=3)

    ours = est.bootstrap(SERIES, statistic, block_size=size, blocks=blocks, n_resamples=200, rng=3)
    assert ours.replicates == pytest.approx(theirs().apply(statistic, 200).ravel())
    for method in ("basic", "percentile"):
        expected = theirs().conf_int(statistic, 200, method).ravel()
        assert ours.interval(method=method) == pytest.approx(expected)


def test_the_stationary_bootstrap_has_the_spread_of_archs():
    """The draws differ. Each standard error has a relative error of about 1/sqrt(2 * 20,000)."""
    theirs = arch.bootstrap.StationaryBootstrap(4, SERIES, seed=0).apply(np.mean, 20_000).std()
    errors = [
        est.bootstrap(
            SERIES, np.mean, block_size=size, blocks="stationary", n_resamples=20_000, rng=0
        ).standard_error
        for size in (3, 4)
    ]
    assert [error == pytest.approx(theirs, rel=0.025) for error in errors] == [False, True]


def test_the_studentized_interval_has_the_pivots_of_archs():
    theirs = arch.bootstrap.IIDBootstrap(NOISE, seed=3).conf_int(
        np.mean, 200, "studentized", std_err_func=lambda _, x: error_of_mean(x)
    )
    ours = est.bootstrap(NOISE, np.mean, n_resamples=200, rng=3)
    pivots = (np.array(ours.interval(method="studentized")) - ours.observed) / error_of_mean(NOISE)
    # arch multiplies the same pivots by the spread of the replicates.
    assert ours.observed + pivots * ours.standard_error == pytest.approx(theirs.ravel())


def test_independent_samples_are_those_of_arch_seed_for_seed():
    def ratio(x, y):
        return x.mean() / y.mean()

    data = NOISE[:20], NOISE[20:]
    theirs = arch.bootstrap.IndependentSamplesBootstrap(*data, seed=3).apply(ratio, 50)
    ours = est.bootstrap(data, ratio, paired=False, n_resamples=50, rng=3)
    assert ours.replicates == pytest.approx(theirs.ravel())


def test_the_block_jackknife_is_that_of_statsmodels():
    theirs = block_jackknife(SERIES, np.std, n_blocks=12)
    ours = est.jackknife(SERIES, np.std, block_size=10)
    assert (ours.corrected, ours.standard_error) == pytest.approx((theirs.theta_jack, theirs.se))


def test_aicc_is_that_of_statsmodels():
    assert est.aicc(-12.5, 3, 20) == pytest.approx(aicc(-12.5, 20, 3))


def test_the_zero_one_decomposition_is_mlxtends():
    data = *blobs(classes=3), *blobs(30, classes=3, seed=1)
    tree = DecisionTreeClassifier(random_state=0)
    theirs = evaluate.bias_variance_decomp(tree, *data, num_rounds=20, random_seed=3)
    indices = np.random.RandomState(3).randint(60, size=(20, 60))
    ours = est.bias_variance(tree, *data, loss="zero-one", indices=indices)
    assert (ours.loss, ours.bias, ours.variance) == pytest.approx(theirs)
