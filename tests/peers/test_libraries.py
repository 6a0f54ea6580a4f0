"""Published libraries, at pinned versions, behave as was recorded. Run by `tox -e peers`."""

import ast
import doctest
import json
import re
import subprocess
import sys
from importlib.metadata import version

import numpy as np
import pytest

from tests.peers import stored
from tests.peers.record import report_of, result_of

RECORD = stored.recorded()
RESULTS = RECORD["results"]
WITNESSES = [(check, law) for check, result in RESULTS.items() for law in result["deviations"]]
PLUS = "point632-plus for_mlxtend.py:point632_plus"


def without_witnesses(result):
    """How far an input is shrunk depends on the speed of the machine."""
    outcomes = {law: deviation["outcome"] for law, deviation in result["deviations"].items()}
    return {**result, "deviations": outcomes}


def replayed(check, law, case):
    (found,) = result_of(report_of(check, replay=(law, case)))["deviations"].values()
    return found


def test_the_recorded_versions_are_installed():
    assert {package: version(package) for package in stored.PACKAGES} == RECORD["versions"]


@pytest.mark.parametrize("check", stored.EVERY_CHECK)
def test_the_result_is_as_recorded(check):
    report = report_of(check)
    assert report.verdict != "inconclusive", str(report)
    assert without_witnesses(result_of(report)) == without_witnesses(RESULTS[check]), str(report)


@pytest.mark.parametrize(("check", "law"), WITNESSES)
def test_a_stored_witness_still_shows_its_deviation(check, law):
    witness = RESULTS[check]["deviations"][law]
    assert replayed(check, law, witness["input"]) == {
        **witness,
        "got": pytest.approx(witness["got"]),
    }


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_general_laws_find_that_632_plus_leaves_the_unit_interval(seed):
    root = next(law for law in report_of(PLUS, seed=seed).laws if law.outcome == "failed")
    assert root.id == "point632-plus.range"
    assert abs(root.counterexample.got - 0.5) > 0.5


def test_the_same_law_sees_its_division_by_zero():
    case = {"learner": "majority", "y": [0, 0, 1] * 4, "n_resamples": 5, "seed": 1}
    assert replayed(PLUS, "point632-plus.range", case)["got"] == "nan"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("finding", stored.FINDINGS, ids=lambda finding: finding["title"])
def test_a_direct_call_confirms_the_finding(finding):
    calls = doctest.DocTestParser().get_doctest(finding["reproduction"], {"np": np}, "", None, 0)
    assert any(example.want for example in calls.examples)
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(calls).failed


def documented_commands():
    for adapter in sorted(stored.ADAPTERS.glob("for_*.py")):
        docstring = ast.get_docstring(ast.parse(adapter.read_text(encoding="utf-8")))
        yield from re.findall(r"^theorems check (.*)$", docstring, re.M)
    yield "jackknife astropy.stats:jackknife_stats"


@pytest.mark.parametrize("check", list(documented_commands()))
def test_the_command_agrees(check):
    done = subprocess.run(
        [sys.executable, "-B", "-m", "theorems", "check", *check.split(), "--json"],
        cwd=stored.ADAPTERS,
        capture_output=True,
        text=True,
    )
    (report,) = json.loads(done.stdout)["reports"]
    assert report["verdict"] == RESULTS[check]["verdict"]
    assert done.returncode == (report["verdict"] == "violates")
    deviating = [law["id"] for law in report["laws"] if law["counterexample"]]
    assert deviating == list(RESULTS[check]["deviations"])
