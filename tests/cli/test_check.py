"""`theorems check`, with real child processes."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from textwrap import indent

import pytest

from tests.cli.processes import RIGHT, SPAWNS, WRONG, check, ends, posix_only, write


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def test_json_stands_alone_and_false_outranks_undecided():
    noisy = f"print('hello' * 10**5)\nopen('junk', 'w').close()\n{RIGHT}"
    files = [write("a.py", noisy), write("b.py", "x = 1"), write("c.py", WRONG)]
    result = check(*files, "--json")
    document = json.loads(result.stdout)
    assert (result.exit_code, document["format"]) == (1, 1)
    verdicts = [report["verdict"] for report in document["reports"]]
    assert verdicts == ["conforms", "inconclusive", "violates"]
    law = document["reports"][2]["laws"][0]
    assert (law["id"], law["outcome"]) == ("aic.value", "failed")
    assert law["counterexample"]["expected"] - law["counterexample"]["got"] == 1
    assert sorted(path.name for path in Path().iterdir()) == files


@pytest.mark.parametrize("name", ["mine.py", "week 3-final.py"])
def test_the_pasted_test_fails_until_the_file_is_fixed(name):
    result = check(write(name, WRONG))
    assert result.exit_code == 1
    assert "The penalty is k. It should be 2k" in result.output
    test = result.output[result.output.index("# A test to paste") :] + "test_aic_value()"

    def passes():
        return (
            subprocess.run([sys.executable, "-B", "-c", test], capture_output=True).returncode == 0
        )

    assert not passes()
    write(name, RIGHT)
    assert passes()


@pytest.mark.parametrize("target", ["work/homework.py:aic", "work/estimators.py"])
def test_the_users_own_estimators_and_siblings_are_the_ones_used(target):
    write("work/statistics.py", "PENALTY = 3\n")
    write(
        "work/estimators.py",
        "from statistics import PENALTY\n" + RIGHT.replace("2 * k", "PENALTY * k"),
    )
    write("work/homework.py", "from estimators import aic\n")
    result = check(target)
    assert result.exit_code == 1
    assert str(Path(target.split(":")[0]).resolve()) in result.output


def test_modules_and_files_in_packages_load():
    write("pack/__init__.py", "TWO = 2\n")
    write("pack/scores.py", "from . import TWO\n" + RIGHT.replace("2 * k", "TWO * k"))
    write("pack/estimators.py", WRONG)
    write("pack/script.py", "from estimators import aic\n")
    assert check("pack/script.py:aic").exit_code == 1
    assert check("pack/scores.py", "pack.scores:aic", "estimators:aic", "--strict").exit_code == 0


def test_a_file_as_windows_saves_it_loads():
    Path("a.py").write_bytes(("# größe\n" + RIGHT).replace("\n", "\r\n").encode("utf-8-sig"))
    assert check("a.py").exit_code == 0


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def aic(:", "SyntaxError"),
        ("import no_such_package", "No module named 'no_such_package' (a.py, line 1)"),
        ("raise SystemExit(0)", "SystemExit"),
        ("input()", "EOFError"),
        ("raise ValueError('\\x1b[2J[bold]')", "\\x1b[2J[bold]"),
        ("import os\ndef aic(ll, k):\n    os.write(2, b'bye'); os._exit(0)", "bye"),
        ("while True: print('x' * 10**6)", "printed more than 64 MB"),
    ],
)
def test_an_accident_is_inconclusive_with_its_cause(source, cause):
    result = check(write("a.py", source))
    assert result.exit_code == 3
    assert cause in " ".join(result.output.split())


@posix_only
@pytest.mark.corpus  # it waits out the timeout
def test_a_hang_times_out_and_leaves_no_process():
    result = check(write("a.py", f"def aic(loglik, k):{indent(SPAWNS, '    ')}"), "--timeout", "4")
    assert result.exit_code == 3
    assert "timed out after 4 s" in result.output
    assert ends(int(Path("../a.pid").read_text()))


@posix_only
def test_no_process_is_left_when_the_command_is_killed(tmp_path):
    command = [sys.executable, "-m", "theorems", "check", "aic", write("a.py", SPAWNS)]
    with subprocess.Popen(command, env={**os.environ, "TMPDIR": str(tmp_path)}) as parent:
        while parent.poll() is None and not (
            Path("../a.pid").exists() and Path("../a.pid").read_text()
        ):
            time.sleep(0.05)
        parent.kill()
    assert ends(int(Path("../a.pid").read_text()))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.py"], "no such file: missing.py"),
        (["two.py"], "Choose with --function: one, other"),
        (["two.py", "--function", "ones"], "Did you mean 'one'"),
        (["two.py:one", "--variant", "x"], "unknown variant 'x'"),
    ],
)
def test_wrong_usage(arguments, message):
    both = RIGHT.replace("aic", "one") + RIGHT.replace("aic", "other")
    write("two.py", both + "def helper(rows, title): pass\n")
    result = check(*arguments)
    assert result.exit_code == 2
    assert message in result.output
