"""Real R programs, through the protocol. `tox -e r` runs this; its name keeps `pytest` off it.

They need Rscript with the packages boot and jsonlite.
"""

import json
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "docs" / "examples" / "r"


def check(contract, script, folder=EXAMPLES):
    arguments = ["check", contract, "--command", f"Rscript {script}", "--json", "--timeout", "300"]
    done = subprocess.run(
        [sys.executable, "-m", "theorems", *arguments], cwd=folder, capture_output=True, text=True
    )
    assert done.stdout, done.stderr
    (report,) = json.loads(done.stdout)["reports"]
    return report


def having(report, outcome):
    return {law["id"].split(".")[1]: law for law in report["laws"] if law["outcome"] == outcome}


@pytest.mark.parametrize(
    ("contract", "script", "laws", "variant"),
    [
        ("bootstrap", "boot.R", {"uniform", "replicates", "standard-error"}, "divisor-B-1"),
        ("interval", "boot.R bca", {"low", "high"}, "bca-regression"),
        ("jackknife", "jackknife.R", {"leave-one-out", "bias", "standard-error"}, None),
        ("cross-validation", "cross_validation.R", {"held-out", "error"}, "shuffled"),
    ],
)
def test_the_examples_conform(contract, script, laws, variant):
    report = check(contract, script)
    assert report["verdict"] == "conforms", report
    assert laws <= set(having(report, "passed"))
    assert not having(report, "warned")
    assert variant is None or variant in report["variants"]


@pytest.mark.parametrize(
    ("mistake", "law", "diagnosis"),
    [
        ("plain-variance", "variance", "n/(n - 1)**2 times the right one"),
        ("by-value", "leave-one-out", "Rows are removed by value"),
    ],
)
def test_a_faulty_jackknife_violates(mistake, law, diagnosis):
    report = check("jackknife", f"faulty_jackknife.R {mistake}", HERE)
    assert report["verdict"] == "violates"
    assert diagnosis in having(report, "failed")[law]["diagnosis"]


@pytest.mark.parametrize(
    ("script", "said"),
    [("faulty_jackknife.R quits", "out of patience"), ("missing.R", "cannot open file")],
)
def test_an_r_that_ends_early_is_inconclusive(script, said):
    report = check("jackknife", script, HERE)
    assert report["verdict"] == "inconclusive"
    assert said in report["cause"]


@pytest.mark.parametrize(
    ("contract", "function", "verdict", "said"),
    [
        ("jackknife", "named", "conforms", "se=standard_error"),
        ("jackknife", "misnamed", "violates", "se=standard_error"),
        ("jackknife", "misnamed_column", "violates", "se=standard_error"),
        ("jackknife", "options", "conforms", "variance"),
        ("jackknife", "classed", "conforms", "var=variance"),
        ("jackknife", "framed", "conforms", "{variance}"),
        ("jackknife", "formal", "conforms", "{variance}"),
        ("cross-validation", "factors", "conforms", "{error}"),
        ("cross-validation", "design", "conforms", "{error}"),
        ("cross-validation", "lettered", "inconclusive", "labels must be numbers"),
        ("interval", "ends", "violates", "lower=low"),
    ],
)
def test_the_idioms_of_r(contract, function, verdict, said):
    report = check(contract, f"habits.R {function}", HERE)
    assert report["verdict"] == verdict, report
    assert said in f"{report['reading']} {report['cause']}"
