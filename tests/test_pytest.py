"""`parametrize_with_laws`, as seen from a suite that uses it."""

import pytest

import theorems
import theorems.pytest
from theorems.pytest import parametrize_with_laws

pytest_plugins = ["pytester"]

SUITE = """
import numpy as np
import pytest
from theorems.pytest import parametrize_with_laws

def right(loglik, k):
    return 2 * k - 2 * loglik

def wrong(loglik, k):
    return k - 2 * loglik

def rounded(loglik, k):
    return round(2 * k - 2 * loglik, 2)

def broken(loglik, k):
    raise OSError("no licence server")

def idle(data, statistic):
    data[:] = np.sort(data)
    for i in range(len(data)):
        statistic(np.delete(data, i))
    return {"observed": statistic(data)}

def dropping(n, k):
    return [list(range(n // k * fold, n // k * (fold + 1))) for fold in range(k)]

def interleaved(n, k):
    return [list(range(fold, n, k)) for fold in range(k)]
"""
KNOWN = "expected_failures={'aic.value': 'half the penalty'}"


def laws_test(arguments, name="test_laws"):
    return f"\n@parametrize_with_laws({arguments})\ndef {name}(law):\n    law()\n"


@pytest.fixture
def run(pytester, monkeypatch):
    """Runs tests after SUITE, and gives (outcome, message) by the id of each case."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run(tests, *options):
        pytester.makepyfile(test_mine=SUITE + tests)
        return {
            report.nodeid.partition("[")[2].rstrip("]"): (
                ("xfailed", report.wasxfail)
                if hasattr(report, "wasxfail")
                else (report.outcome, str(report.longrepr))
            )
            for report in pytester.inline_run(*options).getreports("pytest_runtest_logreport")
            if report.when == "call"
        }

    return run


def outcomes(cases):
    return [outcome for outcome, _ in cases.values()]


def test_public_names():
    assert theorems.pytest.__all__ == ["parametrize_with_laws"]


@pytest.mark.parametrize(
    ("arguments", "value", "precision"),
    [
        ("right", "passed", "passed"),
        ("wrong", "failed", "skipped"),
        (f"wrong, {KNOWN}", "xfailed", "skipped"),
        ("wrong, expected_failures={'aic.precision': 'rounds'}", "failed", "skipped"),
        ("rounded, strict=True", "passed", "failed"),
        ("rounded, strict=True, expected_failures={'aic.precision': 'x'}", "passed", "xfailed"),
        ("broken", "failed", "failed"),
        (f"broken, {KNOWN}", "failed", "failed"),
        ("None", "failed", "failed"),
    ],
)
def test_each_law_is_a_case(run, arguments, value, precision):
    cases = run(laws_test(f"'aic', {arguments}"))
    assert list(cases) == ["aic.value", "aic.precision"]
    assert outcomes(cases) == [value, precision]


def test_a_failure_shows_its_own_law_and_points_to_the_root_cause(run):
    cases = run(laws_test("'k-fold', dropping"))
    outcome, message = cases["k-fold.partition"]
    assert outcome == "failed"
    assert "left over by n // k" in message and "def test_k_fold_partition" in message
    assert "it takes no seed" not in message and "may follow" not in message
    assert "it returns test folds only" in cases["k-fold.complement"][1]

    halved = "lambda n, k: [range(n // 2)] * (k + 1)"
    _, message = run(laws_test(f"'k-fold', {halved}"))["k-fold.count"]
    assert "breaks    k-fold.count" in message and "may follow from k-fold.partition" in message


def test_an_expected_failure_gives_its_reason_and_fails_once_it_passes(run):
    assert "half the penalty" in run(laws_test(f"'aic', wrong, {KNOWN}"))["aic.value"][1]
    outcome, message = run(laws_test(f"'aic', right, {KNOWN}"))["aic.value"]
    assert outcome == "failed"
    assert "Remove it from expected_failures, which says: half the penalty" in message


def test_runxfail_shows_an_expected_failure(run):
    outcome, message = run(laws_test(f"'aic', wrong, {KNOWN}"), "--runxfail")["aic.value"]
    assert outcome == "failed" and "The penalty is k." in message


def test_a_robustness_law_warns_and_does_not_pass(run):
    test = laws_test("'aic', rounded")
    assert outcomes(run(test, "-W", "ignore")) == ["passed", "xfailed"]
    outcome, message = run(test, "-W", "error::UserWarning")["aic.precision"]
    assert outcome == "failed" and "aic.precision: The answer is rounded" in message


def test_nothing_makes_an_inconclusive_target_green(run):
    """Some of its laws pass, and the one that fails is expected to."""
    known = "expected_failures={'jackknife.input-unchanged': 'sorts'}"
    cases = run(laws_test(f"'jackknife', idle, strict=True, {known}"))
    assert set(outcomes(cases)) == {"failed"}
    assert "it returns only the statistic of the data" in cases["jackknife.leave-one-out"][1]


def test_options_reach_the_check(run):
    def order(options):
        return run(laws_test(f"'k-fold', interleaved, {options}"))["k-fold.order"]

    assert order("variant='unshuffled', returns='test'")[0] == "passed"
    outcome, message = order("variant='shuffled', seed=7")
    assert outcome == "failed" and "seed=7" in message
    _, message = run(laws_test("'aic', right, returns='value,_'"))["aic.value"]
    assert "returns has 2 names" in message


def test_a_test_that_does_not_call_its_law_fails(run):
    cases = run(laws_test("'aic', right").replace("law()", "assert law"))
    assert outcomes(cases) == ["failed", "failed"]
    assert "never calls law()" in cases["aic.value"][1]


def test_it_goes_with_methods_fixtures_and_other_marks(run):
    tests = """
class TestMine:
    @pytest.mark.parametrize("word", ["above"])
    @parametrize_with_laws("aic", right)
    @pytest.mark.parametrize("other", ["below"])
    def test_laws(self, tmp_path, law, word, other):
        assert tmp_path.is_dir() and (word, other) == ("above", "below")
        law()
"""
    assert outcomes(run(tests)) == ["passed", "passed"]


def test_it_checks_once_and_not_before_a_case_runs():
    calls = []

    def aic(loglik, k):
        calls.append(k)
        return 2 * k - 2 * loglik

    case = parametrize_with_laws("aic", aic)(lambda law: law())
    assert not calls
    case(law="aic.value")
    after_one = len(calls)
    case(law="aic.precision")
    assert len(calls) == after_one > 0


@pytest.mark.parametrize(
    ("contract", "options", "message"),
    [
        ("jacknife", {}, "Did you mean 'jackknife'"),
        ("aic", {"expected_failures": {"value": "x"}}, "Did you mean 'aic.value'"),
        ("aic", {"expected_failures": {"bic.value": "x"}}, "unknown law 'bic.value'"),
        ("aic", {"expected_failures": {"aic.value": " "}}, "needs a reason"),
        ("aic", {"expected_failures": ["aic.value"]}, "to a reason"),
        ("aic", {"returns": "bias"}, "unknown quantity"),
        ("k-fold", {"variant": "shufled"}, "Did you mean 'shuffled'"),
    ],
)
def test_wrong_usage_is_an_error_when_the_tests_are_collected(contract, options, message):
    with pytest.raises(theorems.UsageError, match=message):
        parametrize_with_laws(contract, max, **options)


def test_workers_of_xdist_agree_on_the_cases_and_their_outcomes(pytester, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    targets = ["right", "wrong", f"wrong, {KNOWN}", "broken"]
    tests = [laws_test(f"'aic', {target}", f"test_{i}") for i, target in enumerate(targets)]
    pytester.makepyfile(SUITE + "".join(tests))
    result = pytester.runpytest_subprocess("-p", "xdist.plugin", "-n", "2")
    result.assert_outcomes(passed=2, failed=3, skipped=2, xfailed=1)
