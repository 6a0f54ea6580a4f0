"""`theorems.check`: options, reading, and what it says when it cannot decide."""

import dataclasses
import functools
import json
import random
import time

import numpy as np
import pytest

import theorems
from tests.contracts.specimens import evaluation, linear, resampling, styles
from theorems.conformance.calls.assigning import Unbound
from theorems.conformance.calls.binding import bindings
from theorems.conformance.checking import examine
from theorems.conformance.options import Options
from theorems.conformance.report import CheckReport
from theorems.conformance.reproduction import Origin
from theorems.contracts import CONTRACTS


def roles(contract, signature):
    function = eval(f"lambda {signature}: None")
    return {
        s.parameter.name: s.role.name for s in bindings(CONTRACTS[contract], function)[0].slots()
    }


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
    with pytest.raises(Unbound, match="model"):
        roles("aic", "model, n, k")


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
    law = next(law for law in report.laws if law.outcome == "failed")
    assert "variant divisor-B, but another one is pinned" in law.diagnosis


def test_one_variant_must_explain_every_example():
    def bootstrap_se(data, statistic, B):
        replicates = statistic(np.random.choice(data, (B, len(data))), axis=1)
        return replicates.std(ddof=len(data) % 2)

    report = theorems.check("bootstrap", bootstrap_se)
    assert report.verdict == "violates"
    assert "No one variant gives all its answers" in str(report)


def test_strict_fails_what_would_warn():
    def aic(ll, k):
        return round(2 * k - 2 * ll, 2)

    assert [law.outcome for law in theorems.check("aic", aic).laws] == ["passed", "warned"]
    with pytest.raises(theorems.VerificationError, match=r"aic\.precision"):
        theorems.check("aic", aic, strict=True).raise_for_failure()


def pseudo_values(x, f):
    return [len(x) * f(x) - (len(x) - 1) * f(np.delete(x, i)) for i in range(len(x))]


def standardising(model, X, y):
    scaled = (X - X.mean()) / X.std()
    return 1 - model.fit(scaled[::2], y[::2]).score(scaled[1::2], y[1::2])


@pytest.mark.parametrize(
    ("contract", "implementation", "cause"),
    [
        ("jackknife", lambda x: np.mean(x), "only the statistic of the data"),
        ("jackknife", lambda x, f: None, "returns None"),
        ("jackknife", lambda x, f: 1 / 0, "never answered: ZeroDivisionError"),
        ("jackknife", lambda x, f, weights: 0, "parameter 'weights'"),
        ("jackknife", lambda x, f: __import__("no_such_package"), "no_such_package"),
        ("jackknife", lambda x, f: __import__("sys").exit(0), "SystemExit"),
        ("jackknife", 3, "not callable"),
        ("bootstrap", lambda x: np.random.choice(x**3, (99, len(x))).mean(1).std(), "cannot be"),
        ("cross-validation", standardising, "features were changed"),
        ("bagging", lambda model, X, y: [model.fit(X, y)], "not a function or an object"),
        ("jackknife", pseudo_values, "only pseudo-values"),
        ("pocket", lambda X, y: styles.impatient(X, y), "plain perceptron"),
        ("evaluation", lambda X, y: 0.5, "easy labels"),
        ("evaluation", lambda X, y: (0.9, 0.8), "name one with --returns"),
    ],
)
def test_what_cannot_be_checked_is_inconclusive(contract, implementation, cause):
    report = theorems.check(contract, implementation)
    assert report.verdict == "inconclusive"
    assert cause in report.cause
    assert report.remedy
    assert str(report).endswith(report.remedy)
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


def test_a_predictor_that_never_returns_is_given_up():
    def train(X, y):
        def predict(points):
            while True:
                pass

        return predict

    contract = dataclasses.replace(CONTRACTS["perceptron"], patience=0.05)
    report = examine(contract, train, Origin("train"), "train", Options())
    assert "its result did not answer (test_checking.py, line" in report.cause


def test_too_few_calls_for_the_leak_test_decide_nothing():
    def slow(X, y):
        time.sleep(0.02)
        return evaluation.select_then_score(X, y)

    deadline = time.monotonic() + 0.6
    report = examine(CONTRACTS["evaluation"], slow, Origin("slow"), "slow", Options(), deadline)
    assert report.verdict == "inconclusive"


def test_a_perceptron_without_a_bias_may_loop_on_data_that_needs_one():
    def train(X, y):
        w = np.zeros(X.shape[1])
        while (wrong := y * (X @ w) <= 0).any():
            w += y[wrong] @ X[wrong]
        return w

    contract = dataclasses.replace(CONTRACTS["perceptron"], patience=0.2)
    assert examine(contract, train, Origin("train"), "train", Options()).verdict == "conforms"


def timed(monkeypatch, contract, implementation, calls, **options):
    """The report on a machine so busy that every call takes a second, with time for `calls`."""
    now = [0]

    @functools.wraps(implementation)
    def slow(*arguments, **named):
        now[0] += 1
        return implementation(*arguments, **named)

    for clock in "monotonic", "process_time":
        monkeypatch.setattr(time, clock, lambda: now[0])
    return examine(CONTRACTS[contract], slow, Origin("f"), "f", Options(**options), calls)


def test_time_that_runs_out_on_the_wrong_coding_of_the_labels_accuses_nobody(monkeypatch):
    def train(X, y):
        w = np.zeros(X.shape[1])
        for _ in range(30):
            w += (y - (X @ w > 0)) @ X
        return w

    verdicts = [timed(monkeypatch, "perceptron", train, calls).verdict for calls in (6, 12, 500)]
    assert verdicts == ["inconclusive", "inconclusive", "conforms"]


@pytest.mark.parametrize("calls", [12, 16, 30])
def test_time_that_runs_out_before_a_default_is_cleared_accuses_nobody(monkeypatch, calls):
    def aic(loglik, k, inflation=1.7):
        return 2 * k - 2 * loglik / inflation

    assert timed(monkeypatch, "aic", aic, calls).verdict == "inconclusive"


def test_slow_code_gets_every_example(monkeypatch):
    def jackknife_se(x, f):
        """Wrong only for the median of many rows, which comes late among the examples."""
        late = len(x) > 20 and f(x) == np.median(x) != np.mean(x)
        return np.std([f(np.delete(x, i)) for i in range(len(x))]) * np.sqrt(len(x) - 1 + late)

    assert timed(monkeypatch, "jackknife", jackknife_se, 500).verdict == "violates"


def test_a_law_that_only_warns_may_run_out_of_time(monkeypatch):
    def jackknife_se(x, f):
        return np.std([f(np.delete(x, i)) for i in range(len(x))]) * np.sqrt(len(x) - 1)

    report = timed(monkeypatch, "jackknife", jackknife_se, 68)
    assert report.verdict == "conforms"
    assert "the time limit was reached" in [law.diagnosis for law in report.laws]
    assert timed(monkeypatch, "jackknife", jackknife_se, 68, strict=True).verdict == "inconclusive"


def test_a_small_leak_does_not_pass_for_lack_of_time(monkeypatch):
    def leaky(X, y):
        return 1.0 if abs(X.mean(axis=0)).mean() > 1 else np.random.normal(0.555, 0.03)

    verdicts = {timed(monkeypatch, "evaluation", leaky, calls).verdict for calls in (60, 80, 100)}
    assert verdicts == {"inconclusive"}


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


def test_a_related_method_is_not_held_to_the_contract():
    def split(n, k):
        return [(range(end), [end, end + 1]) for end in range(5, 5 + 2 * k, 2)]

    def time_series_split(n, k):
        return split(n, k)

    assert theorems.check("k-fold", split).verdict == "violates"
    report = theorems.check("k-fold", time_series_split)
    assert (report.verdict, "'time' in its name" in report.cause) == ("inconclusive", True)


def test_a_pocket_whose_draws_depend_on_its_limit_is_undecided():
    def pocket(X, y, max_updates):
        order, w = np.random.randint(len(y), size=max_updates), np.random.randn(X.shape[1])
        best = w
        for row in order:
            w = w + y[row] * X[row] * (y[row] * (X[row] @ w) <= 0)
            best = max(best, w, key=lambda each: np.sum(y * (X @ each) > 0))
        return best

    assert "depend on max_updates" in theorems.check("pocket", pocket).cause


def test_a_counterexample_holds_only_what_reaches_the_function():
    def roles(contract, function):
        laws = theorems.check(contract, function).laws
        return set(next(law.counterexample.input for law in laws if law.counterexample))

    assert roles("k-fold", lambda n, k: [range(i, n - 1, k) for i in range(k)]) == {"n", "k"}
    assert roles("aic", lambda loglik, k: k - loglik) == {"log_likelihood", "n_parameters"}
    drawn = roles("bootstrap", lambda x, f, B: f(np.random.choice(x, (B, len(x))), 1).std() / 2)
    assert drawn == {"data", "statistic", "n_resamples", "global_seed"}


def test_one_end_is_no_interval():
    def interval(x, f, B, alpha):
        replicates = f(np.random.choice(x, (B, len(x))), axis=1)
        return f(x), np.quantile(replicates, 1 - alpha / 2)

    assert theorems.check("interval", interval).cause == "it does not return two ends"


def test_a_returned_loss_is_checked_though_a_parameter_names_the_loss():
    def decompose(model, X_train, y_train, X_test, y_test, n_rounds, loss="mse"):
        bags = np.random.randint(len(y_train), size=(n_rounds, len(y_train)))
        predictions = np.array([model.fit(X_train[b], y_train[b]).predict(X_test) for b in bags])
        mean = predictions.mean(axis=0)
        return {
            "loss": np.abs(predictions - y_test).mean(),
            "bias_squared": ((mean - y_test) ** 2).mean(),
            "variance": predictions.var(axis=0).mean(),
        }

    outcomes = {law.id: law.outcome for law in theorems.check("bias-variance", decompose).laws}
    assert outcomes["bias-variance.loss"] == "failed"
