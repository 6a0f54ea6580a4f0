"""When a failure counts, and what is offered when there is no verdict."""

import functools
import json
import multiprocessing
import os
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest

import theorems
from tests.cli.processes import check, write
from theorems.contracts import CONTRACTS


def left_out(x, f):
    return np.array([f(np.delete(x, i)) for i in range(len(x))])


def resampled(x, f, count):
    return f(np.random.choice(x, (count, len(x))), axis=1)


def pasted(report):
    return "\n".join(line for line in report.remedy.splitlines() if not line.startswith("#"))


def with_remedy(report, implementation):
    """The report after the keyword that it offers has been added to the call."""
    return theorems.check(report.contract, implementation, **eval(f"dict({pasted(report)})"))


def test_a_value_with_no_name_and_no_known_slip_accuses_nobody_until_it_is_named():
    def jackknife(x, f):
        return np.ptp(left_out(x, f)) + 1

    report = theorems.check("jackknife", jackknife)
    assert (report.verdict, report.binding.results[0].basis) == ("inconclusive", "guessed")
    assert all(law.outcome != "failed" for law in report.laws)
    assert with_remedy(report, jackknife).verdict == "violates"


def test_the_variable_that_is_returned_names_its_value():
    def jackknife(x, f):
        se = (len(x) - 1) * left_out(x, f).var()
        return se  # noqa: RET504

    def sloppy(x, f):
        var = np.sqrt((len(x) - 1) * left_out(x, f).var())
        return var  # noqa: RET504

    assert "a square root is missing" in str(theorems.check("jackknife", jackknife))
    assert theorems.check("jackknife", sloppy).binding.results[0].quantity == "standard_error"


def documented(x, f):
    """Standard errors by the jackknife."""
    var = (len(x) - 1) * left_out(x, f).var()
    return var  # noqa: RET504


def with_standard_error(x, f):
    return f(x), (len(x) - 1) * left_out(x, f).var()


@pytest.mark.parametrize("jackknife", [documented, with_standard_error])
def test_a_variance_does_not_pass_where_a_standard_error_is_promised(jackknife):
    report = theorems.check("jackknife", jackknife)
    assert (report.verdict, "speaks of a standard error" in report.cause) == ("inconclusive", True)
    assert with_remedy(report, jackknife).verdict == "conforms"


@pytest.mark.parametrize(
    ("docstring", "result"),
    [
        ("The variance. Its root is the standard error.", lambda variance: variance),
        ("For standard errors.", lambda variance: {"variance": variance}),
        ("With its standard error.", lambda variance: (variance, np.sqrt(variance))),
        ("The error of f.", lambda variance: variance),
    ],
)
def test_a_docstring_that_allows_for_a_variance_is_no_obstacle(docstring, result):
    def jackknife(x, f):
        return result((len(x) - 1) * left_out(x, f).var())

    jackknife.__doc__ = docstring
    assert theorems.check("jackknife", jackknife)


def test_a_built_in_statistic_that_is_not_known_accuses_nobody_until_it_is_named():
    def jackknife_se(x):
        return np.sqrt(len(x) - 1) * left_out(x, lambda rest: np.log(np.mean(rest**2))).std()

    report = theorems.check("jackknife", jackknife_se)
    assert "its statistic is built in" in report.cause
    assert with_remedy(report, jackknife_se).verdict == "violates"


def test_an_unusual_level_that_is_built_in_may_be_a_slip_or_meant():
    def interval(x, f, B):
        return np.percentile(resampled(x, f, B), [10, 90])

    report = theorems.check("interval", interval)
    assert pasted(report) == "arguments=['confidence=0.8']"
    assert with_remedy(report, interval).verdict == "conforms"


def test_a_parameter_bound_by_position_alone_accuses_nobody_until_it_is_pinned():
    def criterion(first, second):
        return second**2 - first / 7

    report = theorems.check("aic", criterion)
    assert "which is a guess" in report.cause
    assert with_remedy(report, criterion).verdict == "violates"


def test_a_parameter_that_nothing_fits_is_given_a_value():
    def aic(loglik, k, weight):
        return 2 * k * weight - 2 * loglik

    report = with_remedy(theorems.check("aic", aic), aic)
    assert report.verdict == "conforms"
    assert report.binding.unvaried == ("weight",)


def test_the_adapter_works_once_it_is_filled_in():
    def jackknife(x, f):
        return f"variance={(len(x) - 1) * left_out(x, f).var()}"

    report = theorems.check("jackknife", jackknife)
    assert report.remedy.count("...") == 2  # one to fill in, and one that says so
    names = {"jackknife": jackknife}
    exec(pasted(report).replace("...", "{'variance': float(result[9:])}"), names)
    assert theorems.check("jackknife", names["adapted"]).verdict == "conforms"


def test_the_option_that_the_command_offers_settles_it(tmp_path):
    file = write(str(tmp_path / "mine.py"), "def aic(llf, k, c):\n    return c * 2 * (k - llf)\n")
    (report,) = json.loads(check(file, "--json").stdout)["reports"]
    assert check(file, *shlex.split(report["remedy"].splitlines()[-1])).exit_code == 0


def makes_a_folder(data, statistic, B):
    os.mkdir("results")  # noqa: PTH102
    np.savetxt("plots/replicates.txt", replicates := resampled(data, statistic, B))
    return replicates.std()


def reports_progress(data, statistic, B):
    print(B % (B // 20))
    return resampled(data, statistic, B).std()


def looks_at_the_hundredth(data, statistic, B):
    print((replicates := resampled(data, statistic, B))[99])
    return replicates.std()


def refuses_tiny_samples(data, statistic, B):
    assert len(data) >= 25
    return resampled(data, statistic, B).std()


@pytest.mark.parametrize(
    "bootstrap", [makes_a_folder, reports_progress, looks_at_the_hundredth, refuses_tiny_samples]
)
def test_a_habit_is_no_fault_and_hides_none(bootstrap, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    theorems.check("bootstrap", bootstrap).raise_for_failure()
    doubled = functools.wraps(bootstrap)(lambda **given: 2 * bootstrap(**given))
    assert theorems.check("bootstrap", doubled).verdict == "violates"
    assert not list(tmp_path.iterdir())


def test_a_file_of_the_users_can_be_read_and_is_left_as_it_was(tmp_path, monkeypatch):
    def aic(loglik, k):
        penalty = int(Path("penalty").read_text())
        Path("penalty").write_text("0")
        return penalty * k - 2 * loglik

    monkeypatch.chdir(tmp_path)
    Path("penalty").write_text("2")
    assert theorems.check("aic", aic)
    assert Path("penalty").read_text() == "2"


def test_a_refusal_is_no_wrong_answer():
    def k_fold(n, k):
        if n % k:
            raise ValueError("k must divide n")
        return np.split(np.arange(n), k)

    report = theorems.check("k-fold", k_fold)
    assert report.verdict == "inconclusive"
    assert "k must divide n (test_judging.py, line" in report.cause


def one_replicate(task):
    data, statistic, seed = task
    draw = np.random if seed is None else np.random.default_rng(seed)
    return statistic(draw.choice(data, len(data)))


@pytest.mark.skipif(sys.platform == "win32", reason="it cannot fork")
@pytest.mark.parametrize(("seeded", "verdict"), [(True, "conforms"), (False, "violates")])
def test_forked_workers_repeat_each_other_unless_they_are_seeded(seeded, verdict):
    def bootstrap_se(data, statistic, B):
        tasks = [(data.tolist(), statistic, b if seeded else None) for b in range(B)]
        with multiprocessing.get_context("fork").Pool(4) as pool:
            return np.std(pool.map_async(one_replicate, tasks).get())

    assert theorems.check("bootstrap", bootstrap_se).verdict == verdict


def test_code_that_waits_for_input_is_not_waited_for():
    report = theorems.check("aic", lambda loglik, k: float(input("Penalty? ")) * k - 2 * loglik)
    assert "waits for somebody to type (test_judging.py, line" in report.cause


def test_an_annotation_is_never_evaluated():
    future = "" if sys.version_info >= (3, 14) else "from __future__ import annotations\n"
    names = {}
    exec(f"{future}def aic(loglik: Tensor, k: int) -> Tensor: return 2 * (k - loglik)", names)
    assert theorems.check("aic", names["aic"])


def penalised(loglik, k, *, each=2):
    return each * k - 2 * loglik


def test_the_pasted_test_keeps_the_keywords_of_a_partial():
    report = theorems.check("aic", functools.partial(penalised, each=3))
    names = {}
    exec(report.laws[0].counterexample.test, names)
    with pytest.raises(AssertionError):
        names["test_aic_value"]()


def test_a_report_says_where_the_code_is_what_was_never_varied_and_what_was_waived():
    report = theorems.check(CONTRACTS["aic"], functools.partial(penalised, each=3), waive="value")
    assert report.line == penalised.__code__.co_firstlineno
    assert report.binding.unvaried == ("each",)
    assert (report.waived, report.laws[0].outcome) == (("aic.value",), "waived")
    with pytest.raises(theorems.UsageError, match="valeu"):
        theorems.check("aic", penalised, waive="valeu")


def test_what_the_code_says_stays_text_in_a_notebook():
    def aic(loglik, k):
        raise ValueError("<img src=x> costs $1 or $2")

    page = theorems.check("aic", aic)._repr_html_()
    assert "&lt;img src=x&gt;" in page
    assert "$1 or $2" not in page
    assert "def adapted" in page
    assert "<details>" in theorems.check("aic", lambda loglik, k: k - 2 * loglik)._repr_html_()
