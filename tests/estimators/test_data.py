"""The forms that data comes in, and that it is left as it was."""

from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest

import estimators as est
from tests.estimators.helpers import X4, assert_exact, blobs, exact, general

FORMS = {
    "list": X4,
    "tuple": tuple(X4),
    "int8": np.array(X4, dtype=np.int8),
    "uint64": np.array(X4, dtype=np.uint64),
    "float32": np.array(X4, dtype=np.float32),
    "objects": np.array(X4, dtype=object),
    "decimals": [Decimal(v) for v in X4],
    "a float among fractions": [F(1), 2.0, 4, 8],
    "nothing masked": np.ma.array(X4),
    "series indexed from 5": pd.Series(X4, index=range(5, 9)),
    "nullable series": pd.Series(X4, dtype="Int64"),
    "strided": np.repeat(X4, 2)[::2],
}
RESAMPLERS = [est.jackknife, est.ideal_bootstrap, lambda *a: est.bootstrap(*a, rng=0)]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("statistic", [np.mean, general(np.mean)])
def test_every_form_gives_the_same_floats(form, statistic):
    variance = est.jackknife(FORMS[form], statistic).variance
    assert type(variance) is float
    assert variance == pytest.approx(115 / 48, rel=1e-14)
    resampled = est.bootstrap(FORMS[form], statistic, indices=[[0, 0, 1, 3], [3, 3, 2, 2]])
    assert resampled.replicates.tolist() == [3, 6]


@pytest.mark.parametrize("data", [[F(1), 2, 4, np.int64(8)], pd.Series(exact(X4))])
def test_one_fraction_among_integers_makes_all_exact(data):
    assert_exact(est.jackknife(data, lambda x: x[1] / x[2]).observed, F(1, 2))
    assert_exact(est.jackknife(data, np.mean).variance, F(115, 48))


@pytest.mark.parametrize("wrap", [np.asarray, pd.DataFrame])
def test_narrow_types_are_widened_before_the_statistic_sees_them(wrap):
    def squares(x):
        return np.asarray(x * x).sum()

    assert est.jackknife(wrap(np.int8([100, 100, 100])), squares).observed == 30_000
    assert est.jackknife(wrap(np.float32([4097, 0, 0])), squares).observed == 4097**2


def test_integers_can_still_index():
    values = np.array([10.0, 20.0, 60.0])
    assert est.jackknife(range(3), lambda rows: values[rows].mean()).observed == 30


def test_integers_beyond_64_bits_do_not_wrap():
    assert est.mean([2**70, 2**70]) == 2.0**70
    assert est.mean(np.array([2**63, 2**63], dtype=np.uint64)) == 2.0**63


@pytest.mark.parametrize("resample", RESAMPLERS)
def test_a_frame_stays_a_frame_and_is_read_by_position(resample):
    frame = pd.DataFrame({"a": X4, "b": [3, 1, 4, 1], "tag": list("wxyz")}, index=[7, 7, 0, 2])
    by_name = resample(frame, lambda f: f["a"].sum() / f["b"].sum())
    by_position = resample(frame[["a", "b"]].to_numpy(), lambda m: m[:, 0].sum() / m[:, 1].sum())
    assert by_name.variance == by_position.variance > 0


def test_a_frame_of_fractions_is_exact():
    frame = pd.DataFrame({"a": exact(X4)})
    assert_exact(est.jackknife(frame, est.mean).variance, [F(115, 48)])
    assert_exact(est.leave_one_out(est.NearestNeighbor(), frame, [0, 0, 0, 1]).error, F(1, 4))


@pytest.mark.parametrize("resample", RESAMPLERS)
@pytest.mark.parametrize("wrap", [np.array, pd.DataFrame])
def test_a_statistic_that_destroys_its_argument_does_no_harm(resample, wrap):
    def vandal(x):
        largest = np.asarray(x).max()
        x[:] = -1
        return largest

    data = wrap([8.0, 1.0, 4.0, 2.0])
    assert resample(data, vandal).variance == resample([8, 1, 4, 2], np.max).variance
    assert np.asarray(data).ravel().tolist() == [8, 1, 4, 2]


def test_a_statistic_may_keep_its_argument_and_reuse_its_result():
    seen, buffer = [], np.zeros(1)

    def hoarder(x):
        seen.append(x)
        buffer[0] = x.sum()
        return buffer

    data = np.arange(300)
    assert est.jackknife(data, hoarder).replicates.ravel().tolist() == (data.sum() - data).tolist()
    assert [x.tolist() for x in seen[1:]] == [np.delete(data, i).tolist() for i in data]


def test_a_learner_that_destroys_its_arguments_does_no_harm():
    class Vandal(est.NearestNeighbor):
        def fit(self, X, y):
            super().fit(X.copy(), y.copy())
            X[:], y[:] = 0, 0
            return self

        def predict(self, X):
            predictions = super().predict(X)
            X[:] = 0
            return predictions

    X, y = blobs(20)
    got = est.bootstrap_error(Vandal(), X, y, n_resamples=5, rng=0)
    assert vars(got) == vars(est.bootstrap_error(est.NearestNeighbor(), X, y, n_resamples=5, rng=0))
    assert (blobs(20)[0] == X).all()
    assert (y == blobs(20)[1]).all()


def test_results_are_frozen_and_the_data_is_not():
    data = np.array([1.0, 2.0, 4.0, 8.0])
    result = est.bootstrap(data, np.mean, rng=0)
    with pytest.raises(AttributeError):
        result.bias = 0
    with pytest.raises(ValueError, match="read-only"):
        result.replicates[0] = 0
    data[0] = 1000
    assert result.interval() == est.bootstrap(X4, np.mean, rng=0).interval()


@pytest.mark.parametrize("resample", RESAMPLERS)
def test_a_tuple_of_samples_as_scipy_takes_them_warns(resample):
    with pytest.warns(est.EstimatorWarning, match="read as 2 rows"):
        resample((np.arange(9), np.arange(9)), np.mean)
