"""Each public strategy keeps its promise, in both kinds of number, and shrinks to paper size."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from theorems import UsageError, strategies

QUICK = settings(max_examples=25, derandomize=True, database=None, deadline=None)
both = pytest.mark.parametrize("exact", [False, True])


def is_of_kind(array, exact):
    return all(type(each) is Fraction for each in array.flat) if exact else array.dtype == float


@both
@QUICK
@given(data=st.data())
def test_what_each_draws(exact, data):
    size = st.shared(st.integers(2, 5))
    x = data.draw(strategies.samples(size=size, min_value=0.5, unique=True, exact=exact))
    p = data.draw(strategies.distributions(size=size, exact=exact))
    labels = data.draw(strategies.groups(size=size))
    X, y = data.draw(strategies.tables(3, 4, columns=3, classes=2, exact=exact))
    assert is_of_kind(x, exact) and is_of_kind(p, exact) and is_of_kind(X, exact)
    assert len(set(x)) == len(p) == len(labels) and min(x) >= 0.5
    assert min(p) >= 0 and abs(sum(p) - 1) <= (0 if exact else 1e-15)
    assert labels[0] == 0 and set(labels) == set(range(max(labels) + 1)) >= {0, 1}
    assert X.shape in [(3, 3), (4, 3)] and set(y) <= {0, 1}
    assert isinstance(
        data.draw(strategies.statistics(exact=exact))(x), Fraction if exact else float
    )


@both
@QUICK
@given(data=st.data())
def test_separable_tables_are(exact, data):
    X, y = data.draw(strategies.separable(exact=exact))
    rows = y[:, None] * np.c_[X.astype(float), np.ones(len(y))]
    assert set(y) == {-1, 1} and is_of_kind(X, exact)
    assert linprog(np.zeros(3), -rows, -np.ones(len(y)), bounds=(None, None)).success


def test_they_shrink_to_small_whole_numbers():
    search = settings(QUICK, max_examples=200)
    assert sorted(find(strategies.samples(), lambda x: np.var(x) > 0, settings=search)) == [0, 1]
    assert repr(find(strategies.statistics(), lambda each: True, settings=search)) == "mean"
    assert find(strategies.samples(), lambda x: any(x % 1), settings=search).sum() == 0.5


def test_sizes_that_nothing_meets_are_refused():
    with pytest.raises(UsageError, match="at least 5 and at most 3"):
        strategies.distributions(5, 3)
