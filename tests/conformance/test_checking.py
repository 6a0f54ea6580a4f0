"""`theorems.check`: options, reading, and what it says when it cannot decide."""

import dataclasses
import json
import random
import time

import numpy as np
import pytest

import theorems
from tests.contracts.specimens import evaluation, linear, resampling
from theorems.conformance.binding import Unbound, bindings
from theorems.conformance.checking import Options, examine
from theorems.conformance.report import CheckReport
from theorems.conformance.reproduction import Origin
from theorems.contracts import CONTRACTS


def roles(contract, signature):
    function = eval(f"lambda {signature}: None")
    return dict(bindings(CONTRACTS[contract], function)[0].stages[0].roles)


@pytest.mark.parametrize(
    "name", ["B", "nboot", "numResamples", "number_of_replicates", "n_boot_samples", "N_ITER", "n"]
)
def test_the_number_of_resamples_is_known_by_many_names(name):
    assert roles("bootstrap", f"x, f, verbose=False, {name}=10")[name] == "n_resamples"


def test_position_binds_only_parameters_without_a_default():
    found = roles("bootstrap", "bins, reduce, trim=0.1")
    assert found == {"bins": "data", "reduce": "statistic"}


def test_a_default_of_another_kind_keeps_a_name_from_binding():
    assert roles("bootstrap", "x, stat='mean', size=None") == {"x": "data"}


def test_a_function_of_other_arguments_is_not_given_ours():
    with pytest.raises(Unbound, match="rss"):
        roles("aic", "rss, n, k")


def test_returns_fixes_the_reading():
    assert theorems.check("jackknife", resampling.quenouille, returns="corrected,standard_error")
    report = theorems.check("jackknife", resampling.quenouille, returns=["_", "variance"])
    assert report.verdict == "violates"
    assert "(_, variance)" in report.reading


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"returns": "varaince"}, "Did you mean 'variance'"),
        ({"returns": "bias,bias"}, "twice"),
        ({"returns": "_,_"}, "nothing to check"),
        ({"returns": "bias,variance,_"}, "3 names, but 2 values"),
        ({"variant": "balansed"}, "Did you mean 'balanced'"),
        ({"variant": "divisor-B,divisor-B-1"}, "exclude each other"),
        ({"replay": ("bootstrap.bais", {})}, "Did you mean 'bootstrap.bias'"),
    ],
)
def test_options_that_do_not_fit_are_usage_errors(options, message):
    with pytest.raises(theorems.UsageError, match=message):
        theorems.check("bootstrap", resampling.balanced, **options)


def test_a_pinned_variant_fails_another_and_names_it():
    report = theorems.check("bootstrap", resampling.balanced, variant="divisor-b-1")
    (law,) = [law for law in report.laws if law.outcome == "failed"]
    assert "variant divisor-B, but another one is pinned" in law.diagnosis


def test_one_variant_must_explain_every_example():
    def bootstrap_se(data, statistic, B):
        replicates = statistic(np.random.choice(data, (B, len(data))), axis=1)
        return replicates.std(ddof=len(data) % 2)

    report = theorems.check("bootstrap", bootstrap_se)
    assert report.verdict == "violates"
    assert "other examples rule that out" in str(report)


def test_strict_fails_what_would_warn():
    def aic(ll, k):
        return round(2 * k - 2 * ll, 2)

    assert [law.outcome for law in theorems.check("aic", aic).laws] == ["passed", "warned"]
    with pytest.raises(theorems.VerificationError, match=r"aic\.precision"):
        theorems.check("aic", aic, strict=True).raise_for_failure()


def test_a_value_that_is_no_quantity_violates():
    report = theorems.check("jackknife", lambda x, f: np.ptp(x) + f(x))
    assert report.verdict == "violates"
    assert "none of the quantities" in report.reading


def standardising(model, X, y):
    scaled = (X - X.mean()) / X.std()
    return 1 - model.fit(scaled[::2], y[::2]).score(scaled[1::2], y[1::2])


@pytest.mark.parametrize(
    ("contract", "implementation", "cause"),
    [
        ("jackknife", lambda x: np.mean(x), "only the statistic of the data"),
        ("jackknife", lambda x, f: None, "returns None"),
        ("jackknife", lambda x, f: 1 / 0, "never answered: ZeroDivisionError"),
        ("jackknife", lambda x, f, groups: 0, "parameter 'groups'"),
        ("jackknife", lambda x, f: __import__("no_such_package"), "no_such_package"),
        ("jackknife", lambda x, f: __import__("sys").exit(0), "SystemExit"),
        ("jackknife", 3, "not callable"),
        ("bootstrap", lambda x: np.random.choice(x, (99, len(x))).mean(1).std(), "cannot be"),
        ("cross-validation", standardising, "features were changed"),
        ("bagging", lambda model, X, y: [model.fit(X, y)], "not a function or an object"),
        ("evaluation", lambda X, y: 0.5, "easy labels"),
        ("evaluation", lambda X, y: (0.9, 0.8), "name one with --returns"),
    ],
)
def test_what_cannot_be_checked_is_inconclusive(contract, implementation, cause):
    report = theorems.check(contract, implementation)
    assert report.verdict == "inconclusive"
    assert cause in report.cause
    assert not report


def test_a_loop_that_never_ends_on_the_wrong_labels_is_left_for_the_other_coding():
    def train(X, y):
        while y.min() < 0:
            pass
        return linear.until_done(X, y)

    contract = dataclasses.replace(CONTRACTS["perceptron"], patience=0.3)
    report = examine(contract, train, Origin("train"), "train", Options())
    assert report.verdict == "conforms"
    assert "labels: 0/1" in report.reading


def test_too_few_calls_for_the_leak_test_decide_nothing():
    def slow(X, y):
        time.sleep(0.02)
        return evaluation.select_then_score(X, y)

    deadline = time.monotonic() + 0.6
    report = examine(CONTRACTS["evaluation"], slow, Origin("slow"), "slow", Options(), deadline)
    assert report.verdict == "inconclusive"


def test_a_check_is_repeatable_and_leaves_the_process_as_it_was(capsys):
    def bootstrap_se(data, statistic, B):
        print("working")
        return statistic(np.random.default_rng().choice(data, (B, len(data))), axis=1).var()

    random.seed(1)
    np.random.seed(1)
    report = theorems.check("bootstrap", bootstrap_se)
    assert (random.random(), np.random.rand()) == (
        random.Random(1).random(),
        np.random.RandomState(1).rand(),
    )
    assert np.random.default_rng().random() != np.random.default_rng().random()
    assert capsys.readouterr().out == ""
    assert report == theorems.check("bootstrap", bootstrap_se)
    assert report != theorems.check("bootstrap", bootstrap_se, seed=1)


def test_a_report_is_frozen_and_survives_json_even_with_nan():
    report = theorems.check("aic", lambda ll, k: float("nan"))
    assert report.laws[0].counterexample.got == "nan"
    document = json.loads(json.dumps(report.to_json(), allow_nan=False))
    assert CheckReport.from_json(document) == report
    with pytest.raises(dataclasses.FrozenInstanceError):
        report.verdict = "conforms"


def test_every_cited_claim_is_in_the_catalogue():
    cited = {law.claim for contract in CONTRACTS.values() for law in contract.laws} - {None}
    assert cited <= set(theorems.catalogue())
