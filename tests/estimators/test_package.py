import ast
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import estimators as est

PUBLIC = """
    AdaBoost Bagging BatchPerceptron DecisionStump EstimatorWarning LeastSquares NearestNeighbor
    Perceptron Pocket QuadraticDiscriminant aic aicc bayes_error bias_variance bic bootstrap
    bootstrap_accuracy bootstrap_error boundary_error compare_classifiers cross_validate deviance
    early_stopping forward_splits gaussian_boundary_error hold_out ideal_bootstrap jackknife
    jackknife_accuracy k_fold leave_one_out mdl mean median mode nic off_training_set_error
    perceptron_gradient perceptron_loss permutation_test plug_in_variance point632 point632_plus
    sample_variance shared_predicates srm trimmed_mean vc_bound
"""


def test_the_public_names_are_pinned_and_documented():
    assert sorted(est.__all__) == PUBLIC.split()
    assert all(getattr(est, name).__doc__ for name in est.__all__)


def test_serial_use_loads_no_package_but_numpy():
    program = """
import sys
import numpy.random
before = set(sys.modules)
import estimators as est
est.bootstrap([1, 2, 4, 8], max, rng=0)
est.cross_validate(est.Bagging(), [1, 2, 3, 4], [0, 0, 1, 1], cv=2)
loaded = {name.partition(".")[0] for name in set(sys.modules) - before}
print(*sorted(loaded - sys.stdlib_module_names - {"numpy"}))
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.stdout.split() == ["estimators"], run.stderr


MANUAL = (Path(__file__).parents[2] / "docs" / "estimators.md").read_text(encoding="utf-8")


def documented_defaults():
    for name, arguments in re.findall(r"^\| `(\w+)\((.*?)\)` \|", MANUAL, re.M):
        if name in est.__all__:
            yield name, arguments
    for name, cell in re.findall(r"^\| `([A-Z]\w+)` \|(.*?)\|", MANUAL, re.M):
        if name in ("Perceptron", "BatchPerceptron", "Pocket"):
            cell += " ".join(
                re.findall(r"^\| `(?:learning_rate|fit_intercept)=.*?\|", MANUAL, re.M)
            )
        yield name, ", ".join(re.findall(r"`(\w+=[^`]+)`", cell))


@pytest.mark.parametrize(("name", "arguments"), list(documented_defaults()))
def test_the_defaults_are_those_of_the_manual(name, arguments):
    parameters = inspect.signature(getattr(est, name)).parameters
    stated = ast.parse(f"call({arguments})", mode="eval").body.keywords
    assert {k.arg: parameters[k.arg].default for k in stated} == {
        k.arg: ast.literal_eval(k.value) for k in stated
    }
