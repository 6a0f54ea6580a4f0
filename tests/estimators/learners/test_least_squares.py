from fractions import Fraction as F

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

import estimators as est
from tests.estimators.helpers import assert_exact, blobs, exact


def test_a_line_through_three_points():
    model = est.LeastSquares().fit(exact([0, 1, 2]), [0, 0, 1])
    assert_exact([*model.coef_, model.intercept_], [F(1, 2), F(-1, 6)])
    assert_exact(model.leverages_, [F(5, 6), F(1, 3), F(5, 6)])
    assert_exact(model.predict([3]), [F(4, 3)])
    assert model.rank_ == 2


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("design", ["tall", "wide", "dependent", "constant column"])
@pytest.mark.parametrize("convert", [np.asarray, exact])
def test_agrees_with_scikit_learn(fit_intercept, design, convert):
    rng = np.random.default_rng(0)
    X, y = rng.integers(9, size=(9, 3)), rng.integers(9, size=9)
    X = {
        "tall": X,
        "wide": rng.integers(9, size=(9, 11)),
        "dependent": np.column_stack([X[:, 0], 100 * X[:, 0], X[:, 1:]]),
        "constant column": np.column_stack([np.full(9, 7), X, np.zeros(9, dtype=int)]),
    }[design]
    ours = est.LeastSquares(fit_intercept=fit_intercept).fit(convert(X), y)
    theirs = LinearRegression(fit_intercept=fit_intercept).fit(X, y)
    assert ours.coef_.astype(float) == pytest.approx(theirs.coef_, abs=1e-10)
    assert float(ours.intercept_) == pytest.approx(theirs.intercept_, abs=1e-10)
    A = np.column_stack([X, np.full(9, fit_intercept)])
    assert ours.leverages_.astype(float) == pytest.approx(np.diag(A @ np.linalg.pinv(A, 1e-12)))
    assert ours.rank_ == np.linalg.matrix_rank(A)


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_floats_agree_with_fractions_though_rounding_hides_a_dependence(fit_intercept):
    rng = np.random.default_rng(0)
    for rows in [2, 3, 4] * 8:
        X = exact(rng.integers(-2, 3, size=(rows, 3))) * [F(1, 10), 1, 30]
        y = rng.integers(-9, 10, size=rows)
        exactly, rounded = (
            vars(est.LeastSquares(fit_intercept=fit_intercept).fit(each, y))
            for each in (X, X.astype(float))
        )
        for name in ("rank_", "coef_", "intercept_", "leverages_"):
            # Rounding of 1e-16 grows with the condition number, which here stays below 1e5.
            assert rounded[name] == pytest.approx(np.float64(exactly[name]), rel=0, abs=1e-7)


def test_dependent_columns_share_a_slope_in_the_shortest_way():
    x, y = exact([0, 1, 2, 3]), [1, 3, 2, 6]
    model = est.LeastSquares().fit(doubled := np.column_stack([x, 2 * x]), y)
    assert_exact([*model.coef_, model.score(doubled, y)], [F(7, 25), F(14, 25), F(7, 10)])


def test_units_and_offsets_do_not_change_the_fit():
    X, y = blobs()
    units = np.array([1e-12, 1, 1e12])
    plain, scaled = (est.LeastSquares().fit(A, y) for A in (X, X * units + [0, 1e9, 0]))
    assert scaled.coef_ * units == pytest.approx(plain.coef_, rel=1e-5)


def test_a_copy_of_a_column_in_other_units_adds_no_rank():
    celsius = np.random.default_rng(0).normal(size=20) / 100
    assert est.LeastSquares().fit(np.column_stack([celsius, celsius + 273.15]), celsius).rank_ == 2


def test_a_single_row_is_fitted_by_its_value():
    assert est.LeastSquares().fit([[0.1, 5]], [3]).predict([[7, 7]]) == [3]
