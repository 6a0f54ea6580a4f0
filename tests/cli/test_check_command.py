"""`theorems check --command`, with a Python program on the other side of the protocol."""

import json
import math
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from tests.cli.processes import ends, posix_only
from theorems.cli import main
from theorems.conformance.options import Options
from theorems.conformance.processes.programs.checking import check_program
from theorems.conformance.processes.programs.greeting import spelled
from theorems.conformance.processes.request import Request
from theorems.contracts import CONTRACTS
from theorems.contracts.shared.roles import SIGNS

PROGRAM = Path(__file__).with_name("program.py")
pytestmark = posix_only  # commands are quoted as for a POSIX shell


def command(*quirk, program=PROGRAM):
    return shlex.join([sys.executable, "-S", str(program), *quirk])


def checked(contract, *quirk, replay=None):
    """In this process, which saves starting the checker again."""
    options = Options(replay=replay)
    request = Request(contract, command(*quirk), Path.cwd(), options, math.inf, is_command=True)
    return check_program(request, math.inf, lambda stage: None)


def cli(*arguments):
    return CliRunner().invoke(main, ["check", "jackknife", *arguments])


@pytest.mark.parametrize(
    ("law_id", "takes"),
    [
        ("jackknife.variance", ""),
        ("bootstrap.bias", "recording"),
        ("interval.low", "recording"),
        ("cross-validation.error", "k"),
        ("point632.error", "learner"),
        ("point632-plus.error", ""),
        ("bias-variance.variance", "learner"),
        ("aic.value", ""),
        ("bic.value", "n"),
        ("perceptron.separates", ""),
        ("pocket.never-worse", "max_updates"),
        ("bagging.prediction", ""),
        ("adaboost.training-bound", "n_rounds"),
    ],
)
def test_one_example_of_each_contract_goes_through(law_id, takes):
    contract = CONTRACTS[law_id.split(".")[0]]
    (law,) = (law for law in contract.laws if law.id == law_id)
    no = dict.fromkeys(("is_named", "returns", "says"), lambda _: False)
    trial = SimpleNamespace(takes=takes.__eq__, **no)
    case = next(iter(law.cases(Random(0), trial)))
    if contract.roles.get("y") is SIGNS:
        case = {**case, "y": [2 * label - 1 for label in case["y"]]}
    report = checked(contract.name, replay=(law_id, case))
    assert report, str(report)


@pytest.mark.parametrize("quirk", [(), ("fold-numbers",)])
def test_folds_may_count_from_one_and_lose_their_brackets(quirk):
    report = checked("k-fold", *quirk)
    assert report, str(report)


def test_a_leak_is_found_in_a_program():
    assert checked("evaluation").verdict == "violates"


def test_rows_are_recognised_after_a_trip_in_15_digits():
    case = {"data": [row / 7 for row in range(1, 8)], "statistic": "mean"}
    report = checked("jackknife", "15-digits", replay=("jackknife.leave-one-out", case))
    assert report, str(report)


def test_a_reported_error_counts_as_an_exception_does():
    report = checked("jackknife", "raises")
    assert report.verdict == "violates"
    assert "too many rows" in report.laws[0].counterexample.got


def test_a_callback_that_fails_is_told_to_the_program():
    assert "never answered: ProgramError: fit was given" in checked("point632", "short-y").cause


@pytest.mark.parametrize(
    ("quirk", "obstacle", "cause"),
    [
        ("dies", "crash", "exited with status 5"),
        ("wrong-then-dies", "crash", '"id": 6, "arguments": {"data": ['),
        ("chatters", "protocol-error", "`[1] 0.25`, but that is no JSON object"),
        ("binary", "protocol-error", "no JSON object"),
        ("twice", "protocol-error", '"id": 6 with either'),
        ("text", "protocol-error", "only numbers"),
        ("bad-sample", "protocol-error", '"data" must be an array of numbers'),
        ("bad-callback", "protocol-error", "the callbacks are"),
        ("6-digits", "protocol-error", "15 significant digits"),
        ("future", "protocol-error", '"protocol": 1'),
        ("unknown-argument", "protocol-error", "must list data, statistic?"),
        ("no-first-index", "protocol-error", "from 0 or from 1"),
    ],
)
def test_a_broken_conversation_is_never_a_violation(quirk, obstacle, cause):
    report = checked("jackknife", quirk)
    assert (report.verdict, report.obstacle) == ("inconclusive", obstacle)
    assert cause in report.cause


def test_the_command_takes_paths_as_typed_and_shows_standard_error(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my work").mkdir()
    program = shutil.copy(PROGRAM, "my work")
    given = [command(quirk, program=program) for quirk in ("wrong", "dies")]
    result = cli("--command", given[0], "--command", given[1], "--json")
    wrong, dead = json.loads(result.stdout)["reports"]
    assert (result.exit_code, wrong["target"], wrong["verdict"]) == (1, given[0], "violates")
    (law,) = (law for law in wrong["laws"] if law["outcome"] == "failed")
    assert "n/(n - 1) times the right one" in law["diagnosis"]
    assert dead["cause"].endswith("Its standard error ended:\nthese are my last words")

    ran, failed = [], SimpleNamespace(returncode=1)
    monkeypatch.setattr(subprocess, "run", lambda words: ran.extend(words[2:]) or failed)
    with pytest.raises(AssertionError):
        exec(law["counterexample"]["test"] + "test_jackknife()", {})
    assert ran == ["theorems", "check", "jackknife", "--command", given[0]]


def test_laws_that_json_cannot_test_are_not_passed():
    case = {"data": [0.0, 1.0, 2.0, 4.0, 8.0], "statistic": "mean"}
    for law, more in [("input-unchanged", {}), ("float32-input", {"dtype": "float32"})]:
        (found,) = checked("jackknife", replay=(f"jackknife.{law}", {**case, **more})).laws
        assert (found.outcome, found.diagnosis) == ("skipped", "JSON cannot show this")


def test_a_program_that_stalls_is_ended(tmp_path):
    script = f"echo $$ > {tmp_path}/pid; echo waiting >&2; exec sleep 600"
    for timeout in "1", "4", "16":  # a loaded machine may be slow to start it
        result = cli("--command", shlex.join(["sh", "-c", script]), "--timeout", timeout)
        if "waiting" in result.output.partition("Its standard error ended:")[2]:
            break
    else:
        pytest.fail(result.output)
    assert result.exit_code == 3
    assert "timed out after" in result.output
    assert ends(int((tmp_path / "pid").read_text()))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name a TARGET"),
        (["--command", " "], "is empty"),
        (["--command", "sh 'a"], "no closing quotation"),
        (["--command", "./no-such-program"], "is not found"),
        (["--command", "sh", "--function", "f"], "for Python files"),
    ],
)
def test_wrong_usage(arguments, message):
    result = cli(*arguments)
    assert result.exit_code == 2
    assert message in result.output


@pytest.mark.parametrize("contract", CONTRACTS.values(), ids=CONTRACTS)
def test_the_manual_lists_the_arguments_of_the_protocol(contract):
    listed = CliRunner().invoke(main, ["contracts", contract.name]).output
    assert spelled(contract) in " ".join(listed.split())
