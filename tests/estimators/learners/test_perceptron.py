import warnings
from fractions import Fraction as F

import numpy as np
import pytest
from sklearn import linear_model

import estimators as est
from tests.estimators.helpers import XOR, assert_exact, blobs, exact, separable

ALL = [est.Perceptron, est.BatchPerceptron, est.Pocket]
quiet = pytest.mark.filterwarnings("ignore::estimators.EstimatorWarning")


def signed(X, y):
    return np.column_stack([X, np.ones(len(X), dtype=int)]) * y[:, np.newaxis]


@pytest.mark.parametrize("kind", ALL)
def test_a_lopsided_line_is_separated_exactly(kind):
    with warnings.catch_warnings(action="error"):
        model = kind().fit(exact([1, 2, 3, 4]), [0, 0, 0, 1])
    assert model.converged_
    assert_exact(model.score(exact([1, 2, 3, 4]), [0, 0, 0, 1]), 1)
    assert_exact([*model.coef_, model.intercept_], model.weight_path_[-1])
    assert len(model.weight_path_) - 1 == len(model.update_rows_) == model.n_updates_


@quiet
@pytest.mark.parametrize("data", [separable(3000, 6, 0.05), blobs(300)], ids=["apart", "mixed"])
@pytest.mark.parametrize("fit_intercept", [True, False])
def test_the_weights_are_scikit_learns(data, fit_intercept):
    ours = est.Perceptron(max_epochs=9, learning_rate=0.5, fit_intercept=fit_intercept).fit(*data)
    theirs = linear_model.Perceptron(
        max_iter=9, eta0=0.5, fit_intercept=fit_intercept, tol=None, shuffle=False
    ).fit(*data)
    assert ours.coef_ == pytest.approx(theirs.coef_[0])
    assert ours.decision_function(data[0]) == pytest.approx(theirs.decision_function(data[0]))


@quiet
@pytest.mark.parametrize("shuffle", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_the_record_is_that_of_a_plain_loop(shuffle, seed):
    X, y = separable(12, 2, seed=seed)
    X = exact((4 * X).round().astype(int))
    Z, rng = signed(X, y), np.random.default_rng(7)
    path, rows = [exact([1, -1, 2])], []
    for _ in range(15):
        for row in rng.permutation(12) if shuffle else range(12):
            if path[-1] @ Z[row] <= 0:
                rows.append(row)
                path.append(path[-1] + F(3, 10) / len(rows) * Z[row])
    model = est.Perceptron(max_epochs=15, shuffle=shuffle, rng=7, learning_rate=0.3)
    model.set_params(schedule="inverse").fit(X, y, coef_init=[1, -1], intercept_init=2)
    assert model.update_rows_.tolist() == rows
    assert_exact(model.steps_, [F(3, 10 * t) for t in range(1, len(rows) + 1)])
    assert_exact(model.weight_path_, path)
    assert model.converged_ == (Z @ path[-1] > 0).all()


@quiet
@pytest.mark.parametrize("shuffle", [False, True])
@pytest.mark.parametrize("flips", [0, 1])
@pytest.mark.parametrize("size", [2, 3, 9, 40, 77, 150])
def test_scoring_floats_by_the_stretch_skips_no_mistake(size, flips, shuffle):
    X = np.random.default_rng(size).integers(-3, 4, size=(size, 2))
    y = np.where(X @ [2, 1] > 1, 1, -1) * np.where(np.arange(size) < flips, -1, 1)
    model = est.Perceptron(max_epochs=3, classes=(-1, 1), shuffle=shuffle, rng=7).fit(X, y)
    Z, rng = signed(X, y), np.random.default_rng(7)
    weights, epochs, rows, before = np.zeros(3, dtype=int), 0, [], None
    while epochs < 3 and len(rows) != before:
        epochs, before = epochs + 1, len(rows)
        for row in rng.permutation(size) if shuffle else range(size):
            if weights @ Z[row] <= 0:
                weights += Z[row]
                rows.append(row)
    assert (model.update_rows_.tolist(), model.n_epochs_) == (rows, epochs)
    assert [*model.coef_, model.intercept_] == weights.tolist()
    assert model.converged_ == all(Z @ weights > 0)
    assert (model.predict(X) == np.where(y * (Z @ weights) > 0, 1, -1)).all()


@pytest.mark.parametrize("kind", ALL)
def test_on_one_row_all_three_count_their_steps_alike(kind):
    model = kind(schedule="inverse", learning_rate=0.5, classes=(-1, 1), fit_intercept=False)
    model.fit(exact([1]), [1], coef_init=[-1])
    assert_exact(model.weight_path_[:, 0], exact([-24, -12, -6, -2, 1]) / 24)
    assert (model.coef_, model.intercept_, model.converged_) == ([F(1, 24)], 0, True)


def test_one_row_can_be_a_mistake_many_times_running():
    model = est.Perceptron(fit_intercept=False, classes=(-1, 1))
    assert model.fit([1], [1], coef_init=[-3]).weight_path_.ravel().tolist() == [-3, -2, -1, 0, 1]
    assert (model.n_epochs_, model.intercept_) == (5, 0)


def test_converging_in_the_last_epoch_is_converging():
    with warnings.catch_warnings(action="error"):
        assert est.Perceptron(max_epochs=1).fit([-1, 1], [0, 1]).converged_


@pytest.mark.parametrize("kind", [est.Perceptron, est.BatchPerceptron])
def test_xor_warns(kind):
    with pytest.warns(est.EstimatorWarning, match="after max_epochs=5"):
        assert not kind(max_epochs=5).fit(*XOR).converged_


@quiet
@pytest.mark.parametrize("shuffle", [False, True])
def test_partial_fits_add_up_to_a_fit(shuffle):
    X, y = blobs()
    options = {"schedule": "inverse", "shuffle": shuffle, "rng": 0, "max_epochs": 3}
    model = est.Perceptron(**options).partial_fit(X, y).partial_fit(X, y).partial_fit(X, y)
    assert model.coef_.tolist() == est.Perceptron(**options).fit(X, y).coef_.tolist()
    resumed = est.Perceptron(**{**options, "max_epochs": 2}).fit(X, y).partial_fit(X, y)
    assert resumed.coef_.tolist() == model.coef_.tolist()


def test_a_row_scores_the_same_wherever_it_stands():
    X, y = separable(101, 37)
    model = est.Perceptron().fit(X, y)
    alone = [model.decision_function([row])[0] for row in X]
    assert alone == model.decision_function(np.asfortranarray(X)).tolist()
    assert model.weight_path_[-1].tolist() == [*model.coef_, model.intercept_]


def test_a_row_on_the_plane_gets_the_first_class():
    assert est.Perceptron(fit_intercept=False).fit([-1, 1], ["a", "b"]).predict([0]) == ["a"]


def test_batch_steps_follow_the_gradient_though_the_loss_rises():
    X, y = exact([2, 1]), np.array([1, -1])
    model = est.BatchPerceptron().fit(X, y)
    path = model.weight_path_
    assert_exact([est.perceptron_loss(w, X, y) for w in path[:6]], [0, 1, 1, 2, 0, 2])
    for before, after, rows in zip(path, path[1:], model.update_rows_, strict=False):
        assert rows.tolist() == np.flatnonzero(signed(X, y) @ before <= 0).tolist()
        assert_exact(before - after, est.perceptron_gradient(before, X, y))


def test_a_falling_step_can_be_slow():
    assert est.BatchPerceptron().fit([19, 1], [1, 0]).n_updates_ == 11
    slow = est.BatchPerceptron(schedule="inverse", max_epochs=20_000).fit([19, 1], [1, 0])
    assert slow.n_updates_ == 12_367


@quiet
def test_steps_with_a_finite_sum_never_arrive():
    model = est.BatchPerceptron(
        schedule=lambda t: F(1, 2**t), fit_intercept=False, classes=(-1, 1), max_epochs=80
    )
    assert_exact(model.fit(exact([1]), [1], coef_init=[-1]).coef_, [F(-1, 2**80)])


def test_the_loss_reads_signs_or_classes():
    assert est.perceptron_loss([-2], [1, 3], [1, 1]) == 8
    assert est.perceptron_loss([-2, 1], [1, 3], ["yes", "no"]) == 1
    assert est.perceptron_gradient([-2, 1], [1, 3], ["yes", "no"]).tolist() == [-1, -1]


def test_the_pocket_holds_the_first_best_weights_of_the_path():
    X, y = blobs()
    model = est.Pocket(max_updates=150, rng=0).fit(X, y)
    errors = (model.weight_path_ @ signed(X, 2 * y - 1).T <= 0).sum(axis=1)
    assert model.n_updates_ == 150
    assert model.n_errors_path_.tolist() == np.minimum.accumulate(errors).tolist()
    assert [*model.coef_, model.intercept_] == model.weight_path_[errors.argmin()].tolist()
    assert model.n_errors_ == (model.predict(X) != y).sum() < errors[-1]
    shorter = est.Pocket(max_updates=70, rng=0).fit(X, y)
    assert shorter.n_errors_path_.tolist() == model.n_errors_path_[:71].tolist()


def test_the_pocket_needs_a_random_order_on_xor():
    assert est.Pocket(shuffle=False).fit(*XOR).n_errors_ == 2
    model = est.Pocket(rng=0).fit(*XOR)
    assert (model.n_errors_, model.converged_) == (1, False)


@pytest.mark.parametrize("kind", ALL)
def test_a_fraction_anywhere_makes_integer_data_exact(kind):
    for model in (
        kind().fit([-1, 1], exact([-1, 1])),
        kind(learning_rate=F(1)).fit([-1, 1], [-1, 1]),
        kind().fit([-1, 1], [-1, 1], intercept_init=F(0)),
    ):
        assert_exact(model.coef_, [2])


def test_the_batch_record_outlives_a_change_to_the_data():
    X = np.array([[2.0], [1.0]])
    model = est.BatchPerceptron().fit(X, [1, 0])
    X[:] = 0
    assert [rows.tolist() for rows in model.update_rows_[:3]] == [[0, 1], [1], [0]]


def test_the_gradient_has_an_intercept_only_if_the_weights_do():
    assert est.perceptron_gradient([0], [2, 3], [1, 1]).tolist() == [-5]
    assert est.perceptron_gradient([0, 0], [2, 3], [1, 1]).tolist() == [-5, -2]
