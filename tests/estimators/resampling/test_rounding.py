"""Nanosecond timestamps, near which floats are 256 apart: the right answer, or a refusal."""

from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest

import estimators as est
from tests.estimators.helpers import X4, all_resamples, assert_exact, general

ORIGIN = 1_700_000_000_000_000_000
STAMPS = ORIGIN + np.array(X4)
TIMES = pd.Series(pd.to_datetime(STAMPS))


@pytest.mark.parametrize(
    "data", [STAMPS, STAMPS.tolist(), pd.Series(STAMPS), STAMPS.astype(np.uint64), -STAMPS]
)
@pytest.mark.parametrize("mean", [est.mean, np.mean, general(np.mean)])
def test_integers_are_computed_with_exactly(data, mean):
    assert_exact(est.jackknife(data, mean).variance, F(115, 48))
    assert_exact(est.bootstrap(data, mean, indices=all_resamples(4)).variance, F(115, 64))


def test_everything_else_that_takes_them():
    assert_exact(est.ideal_bootstrap(STAMPS, np.mean).variance, F(115, 64))
    assert_exact([est.median(STAMPS), est.sample_variance(STAMPS)], [ORIGIN + 3, F(115, 12)])
    test = est.permutation_test((STAMPS[:2], STAMPS[2:]), lambda x, y: x.mean() - y.mean())
    assert_exact(test.p_value, F(1, 3))
    errors = est.leave_one_out(est.NearestNeighbor(aggregate="mean"), X4, STAMPS, loss="squared")
    assert_exact(errors.fold_errors, [1, 1, 4, 16])
    assert est.NearestNeighbor().fit(STAMPS, list("abcd")).predict(STAMPS).tolist() == list("abcd")
    assert est.DecisionStump().fit(STAMPS, [0, 0, 1, 1]).threshold_ == ORIGIN + 3
    assert_exact(est.LeastSquares().fit(STAMPS, X4).coef_, [1])


@pytest.mark.parametrize("method", ["normal", "basic", "percentile", "bca", "studentized"])
def test_an_interval_moves_with_the_origin(method):
    def interval(data):
        return est.bootstrap(data, est.mean, n_resamples=99, rng=0).interval(0.8, method)

    moved = [F(end) - ORIGIN for end in interval(STAMPS)]
    assert moved == pytest.approx(interval(np.array(X4) * F(1)))


@pytest.mark.parametrize(
    ("data", "statistic"),
    [
        (pd.DataFrame({"time": STAMPS}), lambda frame: frame.time.mean()),
        (TIMES, lambda times: times.astype(np.int64).mean()),
        (TIMES.dt.tz_localize("UTC"), lambda times: np.mean([time.value for time in times])),
        (STAMPS, lambda stamps: stamps.astype(float).mean()),
        (ORIGIN + 256.0 * np.array(X4), general(np.mean)),
        (pd.DataFrame({"time": STAMPS, "x": [0.5] * 4}), est.mean),
    ],
)
@pytest.mark.parametrize("method", [est.jackknife, est.bootstrap])
def test_what_floats_have_lost_is_refused(data, statistic, method):
    options = {"n_resamples": 20, "rng": 0} if method is est.bootstrap else {}
    with pytest.raises(ValueError, match="subtract an origin"):
        method(data, statistic, **options)


def test_a_constant_statistic_of_ordinary_data_is_not_refused():
    assert est.jackknife(1e9 + np.array(X4), lambda x: 1e9).variance == 0
    assert est.jackknife([0.1 + 0.2, 0.3, 0.3], general(np.mean)).variance < 1e-30
    assert est.jackknife([float(ORIGIN)] * 3, general(np.mean)).variance == 0


def test_timestamps_far_apart_stay_in_floats():
    result = est.jackknife(ORIGIN + 10**12 * np.array(X4), np.std)
    assert result.variance == pytest.approx(1e24 * est.jackknife(X4, np.std).variance)


@pytest.mark.parametrize(
    ("origin", "spread", "lifted"),
    [
        (2**53 - 1, 1, False),
        (2**53, 1, True),
        (-(2**53) - 1, 1, True),
        (2**60, 0, False),
        (2**60, 2**28 - 1, True),
        (2**60, 2**28, False),
    ],
)
def test_integers_become_fractions_only_where_floats_lose_their_differences(origin, spread, lifted):
    assert isinstance(est.mean([origin, origin + spread]), F) == lifted
