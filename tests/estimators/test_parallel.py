import os
import threading
import tracemalloc

import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster

import estimators as est
from tests.estimators.helpers import blobs, general

X, Y = blobs(24)
STUMP, LINE = est.DecisionStump(), est.LeastSquares()
DRAWS = {"n_resamples": 20, "rng": 1}
PAIRS, SAMPLES = np.arange(24) // 2, (X[:9, 0], X[:, 1])
BLOCKS = {"block_size": 3, "blocks": "stationary"}


gap = lambda x, y: x.mean() - y.mean()  # noqa: E731 (sent by value, so workers import no tests)


CALLS = {
    "jackknife": lambda **o: est.jackknife(X, est.mean, **o).replicates,
    "groups": lambda **o: est.jackknife(X, est.mean, groups=Y, **o).replicates,
    "bootstrap": lambda **o: est.bootstrap(X, est.mean, n_resamples=99, rng=1, **o).interval(),
    "fast bootstrap": lambda **o: est.bootstrap(X[:, 0], np.mean, **DRAWS, **o).replicates,
    "clusters": lambda **o: est.bootstrap(X, est.mean, groups=PAIRS, **DRAWS, **o).interval(),
    "strata": lambda **o: est.bootstrap(X, est.mean, strata=Y, **DRAWS, **o).interval(),
    "blocks": lambda **o: est.bootstrap(X, est.mean, **BLOCKS, **DRAWS, **o).replicates,
    "studentized": lambda **o: est.bootstrap(SAMPLES, gap, paired=False, **DRAWS, **o).interval(
        method="studentized"
    ),
    "permutation": lambda **o: (
        est.permutation_test(SAMPLES, gap, n_resamples=600, rng=1, **o).replicates
    ),
    "auc": lambda **o: (
        est.bootstrap_error(LINE, X, Y, groups=PAIRS, loss="auc", **DRAWS, **o).point632
    ),
    "ideal": lambda **o: est.ideal_bootstrap(X[:6], est.mean, **o).variance,
    "cross_validate": lambda **o: est.cross_validate(STUMP, X, Y, rng=1, **o).predictions,
    "leave_one_out": lambda **o: est.leave_one_out(STUMP, X, Y, **o).predictions,
    "hold_out": lambda **o: est.hold_out([STUMP, est.AdaBoost()], X, Y, rng=1, **o).error,
    "compare": lambda **o: est.compare_classifiers(STUMP, est.NearestNeighbor(), X, Y, **o).z,
    "bootstrap_error": lambda **o: est.bootstrap_error(STUMP, X, Y, **DRAWS, **o).point632_plus,
    "accuracy": lambda **o: est.bootstrap_accuracy(STUMP, X, Y, **DRAWS, **o),
    "bias_variance": lambda **o: est.bias_variance(LINE, X, Y, X, Y, **DRAWS, **o).variance,
    "bagging": lambda **o: est.Bagging(rng=1, **o).fit(X, Y).predict(X),
}


@pytest.mark.parametrize("name", CALLS)
def test_workers_and_progress_change_no_digit(name, capsys):
    serial = CALLS[name]()
    assert capsys.readouterr() == ("", "")
    np.testing.assert_array_equal(CALLS[name](n_jobs=2, progress=True), serial)
    out, err = capsys.readouterr()
    assert out == ""
    assert "100%" in err


def test_the_work_really_leaves_the_caller():
    assert os.getpid() not in est.bootstrap(X, lambda _: os.getpid(), n_jobs=2, **DRAWS).replicates


@pytest.mark.parametrize(
    ("configured", "n_jobs", "leaves"),
    [(2, None, True), (1, 2, True), (2, 1, False), (1, None, False)],
)
def test_n_jobs_overrides_joblibs_configuration(configured, n_jobs, leaves):
    with joblib.parallel_config(backend="threading", n_jobs=configured):
        threads = est.jackknife(X, lambda _: threading.get_native_id(), n_jobs=n_jobs).replicates
    assert (threading.get_native_id() not in threads) == leaves


@pytest.mark.corpus
def test_a_dask_cluster_gives_the_serial_result(tmp_path):
    def run(**options):
        def statistic(rows):
            return rows[:, 0].std(), os.getpid()

        return est.bootstrap(X, statistic, n_resamples=200, rng=1, **options).replicates

    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path,
    )
    with cluster, Client(cluster) as client, joblib.parallel_config(backend="dask"):
        workers = set(client.run(os.getpid).values())
        remote = run(n_jobs=-1)
    assert remote[:, 0].tolist() == run()[:, 0].tolist()
    assert set(remote[:, 1]) <= workers - {os.getpid()}


class Quick:
    def fit(self, X, y):
        return self

    def predict(self, X):
        return np.zeros(len(X))


N = 2000
ROWS = np.random.default_rng(0).normal(size=N)
COLUMN = ROWS[:, np.newaxis]
LABELS = np.arange(N) % 2
MANY = {"n_resamples": 500, "rng": 0}
LINEAR = {
    "bca": lambda: est.bootstrap(ROWS, np.mean, **MANY).interval(),
    "bca of any function": lambda: est.bootstrap(ROWS, general(np.sum), **MANY).interval(),
    "groups": lambda: est.bootstrap(ROWS, np.sum, groups=LABELS, **MANY).interval(),
    "strata": lambda: est.bootstrap(ROWS, np.mean, strata=LABELS, **MANY).interval(),
    "blocks": lambda: est.bootstrap(ROWS, np.sum, **BLOCKS, **MANY).interval(),
    "studentized": lambda: est.bootstrap(ROWS, np.mean, **MANY).interval(method="studentized"),
    "two samples": lambda: est.bootstrap((ROWS, ROWS), gap, paired=False, **MANY),
    "permutation": lambda: est.permutation_test((ROWS, ROWS), gap, **MANY),
    "k_fold": lambda: est.k_fold(N, N),
    "group folds": lambda: est.k_fold(N, N // 2, groups=np.arange(N) // 2, strata=LABELS),
    "forward_splits": lambda: est.forward_splits(N, N - 1),
    "auc": lambda: est.cross_validate(est.LeastSquares(), ROWS, LABELS, loss="auc"),
    "neighbours": lambda: est.leave_one_out(est.NearestNeighbor(), ROWS, LABELS),
    "least squares": lambda: est.leave_one_out(est.LeastSquares(), ROWS, LABELS, loss="squared"),
    "bootstrap_error": lambda: est.bootstrap_error(Quick(), ROWS, ROWS, loss="squared", **MANY),
    "bootstrap_accuracy": lambda: est.bootstrap_accuracy(Quick(), ROWS, LABELS, **MANY),
    "bias_variance": lambda: est.bias_variance(Quick(), ROWS, LABELS, ROWS, LABELS, **MANY),
    "bagging": lambda: est.Bagging(Quick(), n_estimators=500).fit(COLUMN, LABELS).predict(COLUMN),
}


@pytest.mark.parametrize("name", LINEAR)
def test_nothing_holds_an_array_of_rounds_by_rows(name):
    tracemalloc.start()
    LINEAR[name]()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * N * MANY["n_resamples"] / 2
