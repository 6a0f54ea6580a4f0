"""Exit code 1 says that something is false, so no accident may give it."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from tests.cli.processes import RIGHT, WRONG, posix_only, write
from theorems.cli import main, spreadsheet
from theorems.conformance.report import CheckReport
from theorems.outcome import UsageError


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def theorems(*arguments, stdout=subprocess.PIPE, **environment):
    command = [sys.executable, "-m", "theorems", *arguments]
    environment = {**os.environ, **environment}
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, env=environment)


def into_a_closed_pipe(*arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        return theorems(*arguments, stdout=pipe)


def test_letters_that_the_pipe_lacks_are_spelled_out():
    done = theorems("check", "aic", write("Michał_θ.py", RIGHT), PYTHONIOENCODING="cp1252")
    assert done.returncode == 0, done.stderr
    assert rb"Micha\u0142_\u03b8.py" in done.stdout


def test_a_closed_pipe_costs_neither_the_table_nor_the_verdict():
    done = into_a_closed_pipe("check", "aic", write("a.py", RIGHT), "--csv", "t.csv")
    assert (done.returncode, done.stderr) == (0, b"")
    assert "a.py,conforms" in Path("t.csv").read_text(encoding="utf-8")
    assert into_a_closed_pipe("check", "aic", write("b.py", WRONG), "--json").returncode == 1


@pytest.mark.parametrize(("arguments", "code"), [("--help", 3), ("vectors --schema", 0)])
def test_a_closed_pipe_elsewhere(arguments, code):
    assert into_a_closed_pipe(*arguments.split()).returncode == code


@posix_only
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is full")
def test_output_that_cannot_be_written_is_said_to_be_lost():
    with Path("/dev/full").open("wb") as full:
        done = theorems("vectors", "--schema", stdout=full)
    assert done.returncode == 3
    assert b"No space left" in done.stderr


@pytest.mark.parametrize(
    ("accident", "code", "said"),
    [
        (KeyboardInterrupt(), 3, "interrupted"),
        (EOFError(), 3, "theorems itself failed"),
        (ZeroDivisionError("oops"), 3, "ZeroDivisionError: oops"),
        (click.FileError("notes.txt", "unreadable"), 2, "unreadable"),
    ],
)
def test_an_exception_in_any_command(accident, code, said, monkeypatch):
    def fail():
        raise accident

    monkeypatch.setitem(main.commands, "any", click.Command("any", callback=fail))
    result = CliRunner().invoke(main, ["any"])
    assert result.exit_code == code
    assert said in result.output


def tabulate(name):
    spreadsheet.write(Path("t.csv"), [CheckReport("aic", name, "conforms", None, (), ())])
    return Path("t.csv").read_text(encoding="utf-8-sig")


@pytest.mark.parametrize(
    "gradebook",
    [
        b"student,mark\nA,1\n",
        "student\tmark\n".encode("utf-16"),
        ",".join([*spreadsheet.COLUMNS, "mark"]).encode(),
    ],
)
def test_a_table_of_somebody_else_is_kept(gradebook):
    Path("t.csv").write_bytes(gradebook)
    for attempt in spreadsheet.destination, tabulate:
        with pytest.raises(UsageError, match="Choose another name"):
            attempt("t.csv")
    assert Path("t.csv").read_bytes() == gradebook


@pytest.mark.parametrize("separator", [",", ";"])
def test_our_own_table_is_replaced_however_it_was_saved(separator):
    write("t.csv", tabulate("old.py").replace(",", separator))
    assert "old.py" not in tabulate("new.py")


@pytest.mark.parametrize("name", ["a;=1+1;.py", 'a;"=1";.py', "a; @x", "a\n=1", "a\u2028=1"])
@pytest.mark.parametrize("separator", [",", ";"])
def test_no_cell_is_a_formula_whichever_separator_is_assumed(name, separator):
    cells = [c for row in csv.reader(tabulate(name).splitlines(), delimiter=separator) for c in row]
    assert not [cell for cell in cells if cell.lstrip(' "').startswith(("=", "@"))]
