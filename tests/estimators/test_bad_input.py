"""Each refusal names the argument, what was wanted, and what it got."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import estimators as est
from tests.estimators.helpers import X4, Constant, Majority

Y4 = [0, 0, 1, 1]
MASKED = np.ma.array([1, 2, 4, 1000], mask=[0, 0, 0, 1])

BAD_DATA = {
    "empty": ([], "at least"),
    "no columns": (np.empty((4, 0)), "at least 1"),
    "nan": ([1, 2, np.nan, 8], "finite and not missing, got nan in row 2"),
    "infinite": ([1, np.inf, 4, 8], "got inf in row 1"),
    "none": ([1, 2, 4, None], "got None in row 3"),
    "pandas NA": (pd.Series([1, None, 4, 8], dtype="Int64"), "not missing, got .* in row 1"),
    "nan in a frame": (pd.DataFrame({"a": [1, 2, np.nan, 8]}), "got nan in row 2"),
    "inf in a frame": (pd.DataFrame({"a": [1, 2, -np.inf, 8]}), "got -inf in row 2"),
    "masked": (MASKED, "no masked values"),
    "masked rows": ([MASKED] * 4, "no masked values"),
    "masked entries": (list(MASKED), "no masked values"),
    "ragged": ([[1], [2, 3], [4], [5]], "rows of equal length"),
    "complex": ([1, 2, 4, 8j], "real numbers, got complex"),
    "a number": (3, "got"),
    "sparse": (sparse.eye(4, format="csr"), "dense, got a sparse csr_matrix"),
}
READERS = {
    "jackknife": ("data", lambda data: est.jackknife(data, np.mean)),
    "bootstrap": ("data", lambda data: est.bootstrap(data, np.mean)),
    "ideal_bootstrap": ("data", lambda data: est.ideal_bootstrap(data, np.mean)),
    "median": ("data", est.median),
    "mode": ("data", est.mode),
    "cross_validate": ("X", lambda X: est.cross_validate(Majority(), X, Y4, cv=2)),
    "bias_variance": ("X_test", lambda X: est.bias_variance(Majority(), X4, Y4, X, Y4)),
    "Perceptron": ("X", lambda X: est.Perceptron().fit(X, Y4)),
    "Bagging": ("X", lambda X: est.Bagging().fit(X, Y4)),
    "predict": ("X", lambda X: est.LeastSquares().fit(X4, Y4).predict(X)),
}


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("fault", BAD_DATA)
def test_bad_data_is_refused_everywhere(reader, fault):
    (name, read), (data, message) = READERS[reader], BAD_DATA[fault]
    with pytest.raises((ValueError, TypeError), match=f"^{name} must .*{message}"):
        read(data)


def cv(learner=None, y=Y4, **options):
    return est.cross_validate(learner or Majority(), X4, y, **{"cv": 2, **options})


def boot(statistic=np.mean, **options):
    return est.bootstrap(X4, statistic, **{"rng": 0, **options})


def fit(learner, y=Y4, **options):
    return learner.fit(X4, y, **options)


class TooFew(Majority):
    def predict(self, X):
        return [0]


def nan_without_8(x):
    return 1.0 if 8 in x else np.nan


REFUSALS = {
    "data must have at least 2 rows, got 1": lambda: est.jackknife([1], np.mean),
    "data must have at least 2 rows for a sample variance": lambda: est.sample_variance([1]),
    "data must hold numbers, got 'a'": lambda: est.mean([1, "a"]),
    "data must hold numbers, got timedelta64[s]": lambda: est.mean(np.array(X4, dtype="m8[s]")),
    "must hold numbers, got timedelta64[D]": lambda: est.jackknife(np.array(X4, "m8[D]"), np.mean),
    "indices must be a 2-D array of positions, got {0}": lambda: boot(indices={0}),
    "data must have at most 10 rows": lambda: est.ideal_bootstrap(range(11), np.mean),
    "depends on their order, got 8": lambda: est.ideal_bootstrap(range(8), lambda x: x[0]),
    "statistic must be a function of the data, got 'mean'": lambda: boot("mean"),
    "statistic must keep the shape (4,)": lambda: est.jackknife(X4, np.sort),
    "statistic must keep the shape ()": lambda: boot(lambda x: 1.0 if 8 in x else [1.0]),
    "statistic on a resample must be finite": lambda: boot(nan_without_8),
    "statistic on the data with a part left out must": lambda: est.jackknife(X4, nan_without_8),
    "statistic on all the data must be finite and not missing, got None": lambda: boot(print),
    "statistic on all the data must hold numbers": lambda: boot(str),
    "groups must have one value per row of data (4), got 2": lambda: est.jackknife(
        X4, np.mean, groups=[0, 1]
    ),
    "groups must have at least 2": lambda: est.jackknife(X4, np.mean, groups=[0] * 4),
    "n_resamples must be an integer of at least 1, got 0": lambda: boot(n_resamples=0),
    "n_resamples must be an integer of at least 1, got 2.5": lambda: boot(n_resamples=2.5),
    "n_resamples must be an integer of at least 2, got 1": lambda: boot(n_resamples=1, ddof=1),
    "indices must have shape (n_resamples, 4)": lambda: boot(indices=[[0, 1]]),
    "indices must be a 2-D array": lambda: boot(indices=[0, 1, 2, 3]),
    "indices must hold positions from 0 to 3, got -1": lambda: boot(indices=[[0, 1, 2, -1]]),
    "indices must hold positions from 0 to 3, got 4": lambda: boot(indices=[[0, 1, 2, 4]]),
    "indices must hold integer positions, got True": lambda: boot(indices=[[True] * 4]),
    "rng must be None, a non-negative integer": lambda: boot(rng=-1),
    "n_jobs must be None or an integer other than 0, got 0": lambda: boot(n_jobs=0),
    "progress must be True or False, got 'no'": lambda: boot(progress="no"),
    "confidence must be strictly between 0 and 1, got 95": lambda: boot().interval(95),
    "'bca' or 'studentized', got 'student'": lambda: boot().interval(method="student"),
    "got all 1 above it": lambda: boot(indices=[[3] * 4]).interval(),
    "proportion must be at least 0 and below 1/2, got 0.5": lambda: est.trimmed_mean(X4, 0.5),
    "k must be at most the number of rows (4), got 5": lambda: est.k_fold(4, 5),
    "k must be an integer of at least 2, got 1": lambda: est.k_fold(4, 1),
    "cv must be at most the number of rows (4), got 5": lambda: cv(cv=5),
    "cv must be a number of folds": lambda: cv(cv="loo"),
    "cv must give at least 1 split": lambda: cv(cv=iter([])),
    "split 0 of cv must be a (train, test) pair": lambda: cv(cv=[0, 1]),
    "split 0 of cv must have rows on both sides": lambda: cv(cv=[([0, 1], [])]),
    "split 1 of cv must not test rows it trains on, got row 1": lambda: cv(
        TooFew(), cv=[([0], [1, 2]), ([0, 1], [1])]
    ),
    "y must have one value per row of X (4), got 3": lambda: cv(y=[0, 1, 0]),
    "y must have one value per row of X (4), got shape (4, 2)": lambda: cv(y=np.eye(4, 2)),
    "y must be finite and not missing, got nan in row 1": lambda: cv(y=["a", np.nan, "b", "a"]),
    "y, for the squared loss, must hold numbers": lambda: cv(y=list("abab"), loss="squared"),
    "loss must be 'zero-one', 'squared', 'brier', 'auc' or a function": lambda: cv(loss="mse"),
    "the result of loss must have one value per row (2)": lambda: cv(loss=lambda y, p: 0.5),
    "learner must be an instance such as Majority()": lambda: cv(Majority),
    "learner must be an object with fit and predict methods": lambda: cv(np.mean),
    "the predictions of TooFew must have one value per row": lambda: cv(TooFew()),
    "the predictions of Constant must be finite": lambda: cv(Constant(np.nan)),
    "indices must give a resample that leaves a row out": lambda: est.bootstrap_error(
        Majority(), X4, Y4, indices=[[3, 2, 1, 0]]
    ),
    "X_test must have the columns of X_train": lambda: est.bias_variance(
        Majority(), X4, Y4, np.eye(4), Y4
    ),
    "validation must take at least 1 of the 4 rows and leave": lambda: est.hold_out(
        Majority(), X4, Y4, validation=4
    ),
    "patience must be an integer": lambda: est.hold_out(Majority(), X4, Y4, patience=0),
    "learners must have at least 1": lambda: est.hold_out([], X4, Y4),
    "with partial_fit and predict methods": lambda: est.early_stopping(Majority(), X4, Y4),
    "train must leave an input": lambda: est.off_training_set_error(Majority(), X4, Y4, range(4)),
    "weights must be non-negative": lambda: est.bayes_error([0, 1], weights=[2, -1]),
    "posterior must be from 0 to 1, got 1.5": lambda: est.bayes_error([0.5, 1.5]),
    "predictions must have shape (training sets, 2)": lambda: est.boundary_error([0, 1], [0, 1]),
    "standard_deviation must be at least 0": lambda: est.gaussian_boundary_error(0, -1, 0),
    "log_likelihood must be finite, got nan": lambda: est.aic(np.nan, 1),
    "n_parameters must be at least 0, got -1": lambda: est.bic(0, -1, 5),
    "n must be more than n_parameters + 1 = 3, got 3": lambda: est.aicc(0, 2, 3),
    "information must be positive definite": lambda: est.nic(0, -np.eye(2), np.eye(2)),
    "information must be symmetric": lambda: est.nic(0, [[1, 1], [0, 1]], np.eye(2)),
    "information must be a square matrix": lambda: est.nic(0, [1, 1], np.eye(2)),
    "score_covariance must have shape (2, 2)": lambda: est.nic(0, np.eye(2), 1),
    "score_covariance must be positive semidefinite": lambda: est.nic(0, 1, -1),
    "training_error must be from 0 to 1, got 2": lambda: est.vc_bound(2, 1, 10),
    "vc_dimensions must have one value per training error": lambda: est.srm([0, 0], [1], 10),
    "patterns must have at most 24": lambda: est.shared_predicates(10**12, 0, 1),
    "patterns must be distinct, got 'a' twice": lambda: est.shared_predicates("aab", "a", "b"),
    "second must be among [0, 1, 2], got 3": lambda: est.shared_predicates(3, 0, 3),
    "y must have at least 2 classes, got 1 class: [7]; set classes": lambda: fit(
        est.Perceptron(), [7] * 4
    ),
    "y must have exactly 2 classes, got 4": lambda: fit(est.Pocket(), X4),
    "y must have at least 2 classes": lambda: fit(est.QuadraticDiscriminant(), [7] * 4),
    "y must be among [1, 2], got 0": lambda: fit(est.Pocket(classes=(1, 2))),
    "y must hold numbers, got 'a'": lambda: fit(est.LeastSquares(), list("abab")),
    "learning_rate must be positive, got 0": lambda: fit(est.Perceptron(learning_rate=0)),
    "schedule must be 'constant', 'inverse' or": lambda: fit(est.BatchPerceptron(schedule="1/t")),
    "schedule(1) must be positive": lambda: fit(est.Perceptron(schedule=lambda t: -t)),
    "coef_init must have one value per column": lambda: fit(est.Pocket(), coef_init=[1, 2]),
    "intercept_init must be 0 without an intercept": lambda: fit(
        est.Perceptron(fit_intercept=False), intercept_init=1
    ),
    "weights must have 1 entries, or 2": lambda: est.perceptron_loss([1, 2, 3], X4, Y4),
    "n_neighbors must be at most the number of rows (3), got 4": lambda: est.leave_one_out(
        est.NearestNeighbor(n_neighbors=4), X4, Y4
    ),
    "rows of class 1: raise reg_param": lambda: fit(est.QuadraticDiscriminant(), [0, 0, 0, 1]),
    "estimator must be a learner whose fit takes": lambda: fit(est.AdaBoost(Majority())),
    "max_samples must be positive": lambda: fit(est.Bagging(max_samples=0)),
    "set aggregate='mean') must be among [0, 1], got 0.5": lambda: fit(
        est.Bagging(Constant(0.5))
    ).predict(X4),
    "X has 2 features, but Pocket is expecting 1": lambda: fit(est.Pocket()).predict(np.eye(2)),
    "y must be varied for R^2": lambda: fit(est.LeastSquares()).score(X4, [0.1] * 4),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusal(message):
    with pytest.raises((ValueError, TypeError), match=re.escape(message)):
        REFUSALS[message]()


@pytest.mark.parametrize(
    "call",
    [
        lambda: est.jackknife([1e200, -1e200, 0], np.mean),
        lambda: est.bootstrap([1e200, -1e200, 0], np.mean, rng=0),
        lambda: fit(est.Perceptron(learning_rate=10)).predict([1e308]),
        lambda: fit(est.LeastSquares(), [10, 20, 40, 80]).predict([1e308]),
        lambda: est.plug_in_variance([1e200, -1e200]),
        lambda: cv(Constant(1e200), loss="squared"),
        lambda: fit(est.NearestNeighbor()).predict([1e200]),
    ],
)
def test_overflow_is_an_error_and_never_a_nan(call):
    with np.errstate(all="ignore"), pytest.raises(OverflowError, match="too large for a float"):
        call()
