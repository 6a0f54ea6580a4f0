"""What all results have in common."""

import dataclasses
import re

import numpy as np
import pytest

import estimators as est
from tests.estimators.helpers import X4, blobs

X, Y = blobs(8)
STUMP, DRAWS = est.DecisionStump(), {"n_resamples": 3, "rng": 0}
RESULTS = {
    "jackknife": lambda: est.jackknife(X4, np.mean),
    "bootstrap": lambda: est.bootstrap(X4, np.mean, **DRAWS),
    "ideal_bootstrap": lambda: est.ideal_bootstrap(X4, np.mean),
    "permutation_test": lambda: est.permutation_test((X4,), np.mean, paired=True),
    "cross_validate": lambda: est.cross_validate(STUMP, X, Y, cv=2),
    "leave_one_out": lambda: est.leave_one_out(STUMP, X, Y),
    "hold_out": lambda: est.hold_out(STUMP, X, Y),
    "bootstrap_error": lambda: est.bootstrap_error(STUMP, X, Y, **DRAWS),
    "compare_classifiers": lambda: est.compare_classifiers(STUMP, STUMP, X, Y),
    "squared": lambda: est.bias_variance(
        est.LeastSquares(), X, Y, X, Y, keep_predictions=True, **DRAWS
    ),
    "zero-one": lambda: est.bias_variance(
        STUMP, X, Y, X, Y, loss="zero-one", keep_predictions=True, **DRAWS
    ),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_frozen_shows_its_numbers_and_equals_only_itself(name):
    result = RESULTS[name]()
    fields = {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}
    arrays = {key for key, value in fields.items() if isinstance(value, np.ndarray)}
    assert not any(fields[key].flags.writeable for key in arrays)
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(result, next(iter(fields)), 0)
    shown = set(re.findall(r"(\w+)=", repr(result)))
    assert shown == {key for key in fields if key not in arrays and not key.startswith("_")}
    assert result != dataclasses.replace(result)
