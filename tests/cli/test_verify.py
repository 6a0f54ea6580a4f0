"""`theorems verify`, `list` and `show`, as a user meets them."""

import json
import re
import subprocess
import sys
from dataclasses import FrozenInstanceError, replace

import pytest
from click.testing import CliRunner

import estimators
import theorems
from tests.claims.faulty import Fault, faults_for
from tests.headlines import HEADLINES
from theorems.cli import main


def run(*args):
    return CliRunner().invoke(main, args, catch_exceptions=False)


def run_outside(folder, *args):
    command = [sys.executable, "-m", "theorems", *args]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_the_headline_claims_hold_and_leave_no_files(tmp_path):
    done = run_outside(tmp_path, "verify", *HEADLINES, "--examples", "10")
    assert (done.returncode, done.stderr) == (0, "")
    assert re.findall(r"^holds +(\S+)", done.stdout, re.M) == HEADLINES
    assert "6 of 6 claims hold" in done.stdout
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("claim_id", HEADLINES)
def test_a_faulty_estimator_exits_1_with_the_smallest_input(claim_id):
    with faults_for(theorems.catalogue()[claim_id])[0].in_place():
        result = run("verify", claim_id)
    assert result.exit_code == 1
    assert re.search(rf"^fails +{claim_id}", result.output, re.M)
    assert re.search(r"^  smallest input +\w+ = ", result.output, re.M)


def _shifted(real):
    def jackknife(data, statistic):
        result = real(data, statistic)
        return replace(result, replicate_mean=result.replicate_mean + (max(data) > 3))

    return jackknife


def test_the_failing_input_is_shrunk():
    with Fault("jackknife", _shifted).in_place():
        report = theorems.verify("jackknife.mean")
    assert not report and report.claims[0].standing is None
    with pytest.raises(theorems.VerificationError, match=r"got 3, expected 2.*data = \[0, 4\]"):
        report.raise_for_failure()


@pytest.mark.parametrize("answer", [float("nan"), None])
def test_an_estimator_that_gives_no_number_fails(monkeypatch, answer):
    monkeypatch.setattr(estimators, "shared_predicates", lambda *args, **options: answer)
    assert run("verify", "duckling.shared-predicates").exit_code == 1


def test_workers_give_the_same_report(monkeypatch):
    monkeypatch.setattr(sys.modules["theorems.cli.verify"], "_WORTH_A_POOL", 1)
    document = json.loads(run("verify", "jackknife.*mean", "--json", "--seed", "3").stdout)
    assert document == theorems.verify("jackknife.*mean", seed=3).to_json()


def test_json_mirrors_the_report():
    document = json.loads(run("verify", "jackknife.mean", "--json", "--examples", "7").stdout)
    report = theorems.verify("jackknife.mean", examples=7)
    assert document == report.to_json()
    assert document["format"] == 1
    (claim,) = document["claims"]
    assert list(claim) == ["id", "title", "source", "status", "evidence", "standing", "unproved"]
    assert [(each["kind"], each["status"]) for each in claim["evidence"]] == [
        ("proof", "holds"),
        ("property", "holds"),
        ("sympy", "holds"),
    ]
    assert "(7 valid examples)" in claim["evidence"][1]["detail"]
    assert report and report.raise_for_failure() is None
    with pytest.raises(FrozenInstanceError):
        report.claims[0].status = "fails"


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["verify", "jacknife.mean"], "Did you mean 'jackknife.mean'?"),
        (["verify", "jackknife.meen"], "Did you mean 'jackknife.mean'?"),
        (["verify", "perceptorn"], "Did you mean 'perceptron'?"),
        (["verify", "jackknife.mean", "svm.*"], "no claim matches 'svm.*'"),
        (["verify", "--examples", "0"], "--examples"),
        (["show", "nfl.cancelation"], "Did you mean 'nfl.cancellation'?"),
        (["show", "\x1b[2J[bold]"], r"\x1b[2J[bold]"),
    ],
)
def test_wrong_usage_exits_2(args, message):
    result = run(*args)
    assert result.exit_code == 2
    assert message in result.output


def test_verify_stops_if_estimators_is_not_ours(tmp_path):
    (tmp_path / "estimators.py").write_text("open('ran', 'w').close()")
    done = run_outside(tmp_path, "verify")
    assert done.returncode == 2
    assert str(tmp_path / "estimators.py") in done.stderr
    assert not (tmp_path / "ran").exists()


def test_list_names_every_claim():
    ids = list(theorems.catalogue())
    assert [line.split()[0] for line in run("list").output.splitlines()] == ids
    assert [claim["id"] for claim in json.loads(run("list", "--json").stdout)["claims"]] == ids


def test_a_claim_proved_in_part_says_everywhere_what_is_left():
    left = "the true error obeys the VC bound is not shown"
    for command in ("verify", "show"):
        said = " ".join(run(command, "criteria.srm").output.split())
        assert "proved in part" in said and left in said
    assert re.search(r"^criteria.srm +proved in part ", run("list").output, re.M)
    for command in (["verify", "criteria.srm", "jackknife.mean"], ["list"]):
        claims = {each["id"]: each for each in json.loads(run(*command, "--json").stdout)["claims"]}
        part, whole = claims["criteria.srm"], claims["jackknife.mean"]
        assert part["standing"] == "proved in part" and left in part["unproved"]
        assert (whole["standing"], whole["unproved"]) == ("proved", None)


def test_errata_come_with_a_computed_witness():
    result = run("list", "--errata", "--json")
    errata = [claim["erratum"] for claim in json.loads(result.stdout)["claims"]]
    assert result.exit_code == 0
    assert len(errata) == 17
    assert all(re.search("is false|the true value is", each["witness"]) for each in errata)


def test_show_reads_as_a_derivation():
    shown = run("show", "bias-variance.identity").output
    assert "Sum(p[b], (b, 1, B)) = 1" in shown
    assert re.search(r"= bias\^2 \+ variance\n +\[the cross term vanishes", shown)
    assert "Trusts: the kernel" in shown


def test_many_claims_fit_one_screen_and_a_failure_comes_first(monkeypatch):
    monkeypatch.setattr(sys.modules["theorems.cli.verify"], "MAX_LISTED", 2)
    some = ["verify", "jackknife.mean", "duckling.shared-predicates", "nfl.cancellation"]
    passing = run(*some, "--examples", "5").output
    assert re.match(r"topic +claims +proved\nnfl +1 +1\n", passing)
    assert "valid examples" not in passing
    assert run(*some, "--examples", "5", "--details").output.count("valid examples") >= 3
    with Fault("jackknife", _shifted).in_place():
        failing = run(*some).output
    assert re.match(r"fails +jackknife.mean.*smallest input.*\njackknife +1 +1\n", failing, re.S)


def test_show_finds_claims_by_their_words():
    listed = run("show", "Ugly", "ducklings").output
    assert re.findall(r"^(\w+)\.", listed, re.M) == ["duckling"] * 4
    assert run("show", "recoding", "features").output.startswith("duckling.recoding: ")
    assert run("show", "ugly", "swan").exit_code == 2


def test_show_as_latex():
    typeset = run("show", "jackknife.mean", "--latex").output
    assert r"\frac{1}{n} \sum_{i=1}^{n} \mathrm{loo}_{i} = \mathrm{mean}" in typeset
    assert typeset.count(r"\begin{align*}") == typeset.count(r"\end{align*}") > 0
