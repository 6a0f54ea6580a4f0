"""`theorems check` on many files, and its table."""

import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.cli.processes import RIGHT, SPAWNS, WRONG, check, ends, posix_only, write
from theorems import UsageError
from theorems.cli import main, spreadsheet
from theorems.conformance.report import CheckReport
from theorems.conformance.targets.target import Target

NOTEBOOK = {"cells": [{"cell_type": "code", "source": ["%matplotlib inline\n", RIGHT]}]}
CLASS = {
    "zoë 李.py": "from fractions import Fraction\n" + WRONG.replace("k -", "Fraction(k) -"),
    "=1+1.py": "def aic(:",
    "crash.py": "import os\nos._exit(7)",
    "fractions.py": "def helper(): pass",  # must not stand in for Python's own
    "notes.ipynb": json.dumps(NOTEBOOK),
    "essay.pdf": "%PDF",
    "bo.py": WRONG,
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as table:
        return list(csv.DictReader(table))


def test_a_class_is_reported_in_order_by_fault_and_in_a_table():
    files = [write(name, source) for name, source in CLASS.items()]
    result = check(*files, "--function", "aic", "--csv", "grades.csv")
    assert result.exit_code == 1
    listing, wrong, unjudged, total = result.stdout.split("\n\n")
    assert [line[14:].split("  ")[0] for line in listing.splitlines()] == files
    assert [line.strip() for line in wrong.splitlines()[1:]] == [
        "2  aic.value: The penalty is k. It should be 2k, added.",
        "zoë 李.py",
        "bo.py",
    ]
    assert "2  did not load" in unjudged
    assert "essay.pdf is neither a Python file nor a notebook" in unjudged
    assert total == "conforms: 1, inconclusive: 4, violates: 2\n"
    assert [tuple(row.values())[:4] for row in rows("grades.csv")] == [
        ("zoë 李.py", "violates", "", "aic.value"),
        ("'=1+1.py", "inconclusive", "load-error", ""),
        ("crash.py", "inconclusive", "crash", ""),
        ("fractions.py", "inconclusive", "no-function", ""),
        ("notes.ipynb", "conforms", "", ""),
        ("essay.pdf", "inconclusive", "load-error", ""),
        ("bo.py", "violates", "", "aic.value"),
    ]
    assert Path("grades.csv").read_bytes().startswith(b"\xef\xbb\xbffile,verdict,")
    assert sorted(path.name for path in Path().iterdir()) == sorted([*files, "grades.csv"])


def test_targets_run_at_once_and_keep_their_order():
    waits = "import os, time\nwhile not os.path.exists({!r}): time.sleep(0.02)\n"
    signals = "open({!r}, 'w').close()\nraise ValueError"
    flag = str(Path("../flag").resolve())
    write("a.py", waits.format(flag) + RIGHT)
    write("b.py", signals.format(flag))
    result = check("*.py", "--jobs", "2", "--details")
    assert 0 == result.stdout.find("a.py conforms") < result.stdout.find("b.py is inconclusive")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_one_target_cannot_take_all_the_memory():
    write("a.py", "import mmap\nmmap.mmap(-1, 5 * 2**30, flags=mmap.MAP_PRIVATE)\n")
    check("a.py", "--csv", "a.csv")
    assert "Cannot allocate memory" in rows("a.csv")[0]["message"]


@pytest.mark.parametrize("options", [[], ["--definitions-only"]])
def test_a_script_that_cannot_run_loads_as_far_as_needed(options):
    write("a.py", f"import numpy as np\nx = np.loadtxt('mine.txt')\n{WRONG}print(aic(x, input()))")
    assert check("a.py", *options).exit_code == 1


def test_a_script_that_waits_for_ever_loads_as_far_as_needed():
    write("a.py", f"import time\n{WRONG}time.sleep(600)")
    assert check("a.py", "--timeout", "4").exit_code == 1


@posix_only
def test_ctrl_c_leaves_no_process_and_keeps_the_old_table(tmp_path):
    files = [write(f"{name}.py", SPAWNS) for name in "abc"]
    write("grades.csv", "file,verdict,law")
    (temporary := tmp_path / "tmp").mkdir()
    # A shell that runs the tests in the background would have Python ignore the signal.
    start = "import signal as s; s.signal(s.SIGINT, s.default_int_handler); import theorems.cli"
    arguments = ["check", "aic", *files, "--jobs", "2", "--csv", "grades.csv"]
    command = [sys.executable, "-c", f"{start} as cli; cli.main()", *arguments]
    marks = [Path("../a.pid"), Path("../b.pid")]
    with subprocess.Popen(command, env={**os.environ, "TMPDIR": str(temporary)}) as parent:
        while parent.poll() is None and not all(m.exists() and m.read_text() for m in marks):
            time.sleep(0.05)
        parent.send_signal(signal.SIGINT)
    assert parent.returncode == 3
    assert all(ends(int(mark.read_text())) for mark in marks)
    assert not Path("../c.pid").exists()
    assert list(temporary.iterdir()) == []
    assert Path("grades.csv").read_text() == "file,verdict,law"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--csv", "a.py", "b.py"], "ends in .csv"),
        (["b.py", "--csv", "missing/grades.csv"], "cannot write missing/grades.csv"),
        (["b.py", "--csv", "folder.csv"], "cannot write folder.csv"),
        pytest.param(["b.py", "--csv", "link.csv"], "a.py does not", marks=posix_only),
        (["b.py", "*.ipynb"], "no file matches *.ipynb"),
        (["b.py", "typo.py"], "no such file: typo.py"),
    ],
)
def test_a_mistaken_command_is_refused_before_any_work(arguments, message):
    write("a.py", RIGHT)
    write("b.py", f"open({str(Path('../ran').resolve())!r}, 'w')")
    Path("folder.csv").mkdir()
    if "link.csv" in arguments:
        Path("link.csv").symlink_to("a.py")
    result = CliRunner().invoke(main, ["check", "aic", *arguments])
    assert result.exit_code == 2
    assert message in result.output
    assert Path("a.py").read_text() == RIGHT
    assert not Path("../ran").exists()


def test_patterns_are_expanded_but_a_file_keeps_its_brackets():
    for name in "b.py", "a.py", "[a].py", "late/c.py":
        write(name, "")
    here = Path.cwd()

    def expanded(text, folder):
        return [each.text for each in Target.parse(text, None, folder).expanded(folder)]

    assert expanded("?.py:aic", here) == ["a.py:aic", "b.py:aic"]
    assert expanded("**/c.py", here) == [str(Path("late/c.py"))]
    assert expanded("[a].py", here) == ["[a].py"]
    assert expanded("package.module:name", here) == ["package.module:name"]


def report(text):
    return CheckReport("aic", text, "inconclusive", None, (), (), cause=text)


@pytest.mark.parametrize("text", ["=A1", "+1", "-1", "@SUM(A1)", " =A1", "＝A1"])
def test_a_formula_stays_text(text):
    spreadsheet.write(Path("t.csv"), [report(text)])
    (row,) = rows("t.csv")
    assert (row["file"], row["message"]) == (f"'{text}", f"'{text.strip()}")


@pytest.mark.parametrize(
    ("name", "cell"),
    [('a,"b".py', 'a,"b".py'), ("\t=1\r\n", r"\t=1\r\n"), ("caf\udce9", r"caf\udce9")],
)
def test_an_odd_name_keeps_to_its_cell(name, cell):
    spreadsheet.write(Path("t.csv"), [report(name)])
    assert [row["file"] for row in rows("t.csv")] == [cell]


def test_a_failed_write_keeps_the_old_table(monkeypatch):
    def disk_full(path, data):
        path.open("wb").close()
        raise OSError(28, "No space left on device")

    write("t.csv", "file,verdict,law")
    monkeypatch.setattr(Path, "write_bytes", disk_full)
    with pytest.raises(UsageError, match="No space left"):
        spreadsheet.write(Path("t.csv"), [report("a.py")])
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [
        ("t.csv", "file,verdict,law")
    ]
