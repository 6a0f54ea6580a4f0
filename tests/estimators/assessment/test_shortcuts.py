"""Each fast path against refitting, which a subclass forces."""

import numpy as np
import pytest

import estimators as est
from estimators.assessment.problem import Problem
from tests.estimators.helpers import assert_exact, blobs, exact


class RefittedSquares(est.LeastSquares):
    pass


class RefittedNeighbor(est.NearestNeighbor):
    pass


def test_the_fast_paths_do_not_refit(monkeypatch):
    monkeypatch.delattr(Problem, "predict")
    X, y = blobs()
    assert est.leave_one_out(est.LeastSquares(), X, y, loss="squared").error > 0
    assert est.leave_one_out(est.NearestNeighbor(), X, y).error > 0
    assert est.bootstrap_error(est.NearestNeighbor(), X, y, rng=0).out_of_bag_error > 0
    for subclass in (RefittedSquares(), RefittedNeighbor()):
        with pytest.raises(AttributeError, match="predict"):
            est.leave_one_out(subclass, X, y, loss="squared")


DESIGNS = {
    "ordinary": [[1, 3], [2, 1], [4, 4], [8, 1], [5, 9], [7, 2]],
    "dependent columns": [[1, 2], [2, 4], [4, 8], [8, 16], [5, 10], [7, 14]],
    "a row of leverage 1": [[1, 0], [2, 0], [4, 0], [8, 0], [5, 0], [7, 1]],
    "a row of leverage near 1": [[1], [2], [4], [8], [5], [10**8]],
    "more columns than rows": np.random.default_rng(0).integers(9, size=(6, 7)).tolist(),
}


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("fit_intercept", [True, False])
def test_least_squares_by_leverage(design, fit_intercept):
    def held_out(kind, X):
        learner = kind(fit_intercept=fit_intercept)
        return est.leave_one_out(learner, X, [3, 1, 4, 1, 5, 9], loss="squared").predictions

    refitted = held_out(RefittedSquares, exact(DESIGNS[design]))
    assert_exact(held_out(est.LeastSquares, exact(DESIGNS[design])), refitted)
    in_floats = held_out(est.LeastSquares, DESIGNS[design])
    np.testing.assert_allclose(in_floats, refitted.astype(float), rtol=1e-9)


@pytest.mark.parametrize("k", [1, 2, 5])
@pytest.mark.parametrize(("aggregate", "loss"), [("vote", "zero-one"), ("mean", "squared")])
def test_neighbours_by_table_on_a_grid_full_of_ties(k, aggregate, loss):
    rng = np.random.default_rng(k)
    X, y = rng.integers(4, size=(60, 2)), rng.integers(3, size=60)
    # The last resample holds so few rows that most tables do not reach them.
    indices = [*rng.integers(60, size=(10, 60)), np.arange(60) % 2]
    fast, slow = (
        kind(n_neighbors=k, aggregate=aggregate) for kind in (est.NearestNeighbor, RefittedNeighbor)
    )
    np.testing.assert_array_equal(
        *(est.leave_one_out(learner, X, y, loss=loss).predictions for learner in (fast, slow))
    )
    by_table = est.bootstrap_error(fast, X, y, loss=loss, indices=indices)
    assert vars(by_table) == vars(est.bootstrap_error(slow, X, y, loss=loss, indices=indices))


@pytest.mark.parametrize("k", [1, 2, 3, 4])
@pytest.mark.parametrize("values", [1, 2, 3])
def test_the_neighbours_of_a_row_left_out_are_those_that_sorting_finds(values, k):
    """By distance, then by input, then by label. With one value, all the rows coincide."""
    rng = np.random.default_rng(k)
    X, y = rng.integers(values, size=(7, 2)), rng.integers(3, size=7)
    nearest = []
    for row in range(7):
        ranked = zip(((X - X[row]) ** 2).sum(axis=1), X.tolist(), y, strict=True)
        others = sorted(each for other, each in enumerate(ranked) if other != row)
        nearest.append([label for *_, label in others[:k]])
    votes = [max(sorted(near), key=near.count) for near in nearest]
    for aggregate, wanted in ("vote", votes), ("mean", np.mean(nearest, axis=1)):
        learner = est.NearestNeighbor(n_neighbors=k, aggregate=aggregate)
        assert (est.leave_one_out(learner, X, y, loss="squared").predictions == wanted).all()


def test_resamples_of_a_few_far_rows_lie_beyond_the_table():
    X, y = np.arange(40) ** 2, exact(np.arange(40) % 5 < 2)
    indices = [[0] * 40, [39] * 40, [0, *[39] * 39], [20, *[39] * 39], [0, 1, *[37] * 38]]
    fast, slow = (
        est.bootstrap_error(kind(n_neighbors=3), X, y, indices=indices)
        for kind in (est.NearestNeighbor, RefittedNeighbor)
    )
    assert_exact(fast.out_of_bag_error, slow.out_of_bag_error)
