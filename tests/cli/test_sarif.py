"""The SARIF log that `check` and `derive` share."""

import json
from pathlib import Path

import pytest

from theorems import UsageError
from theorems.cli import sarif


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def logged(*results):
    sarif.write(sarif.destination("log.sarif"), results)
    log = json.loads(Path("log.sarif").read_text())
    assert log["version"] == "2.1.0"
    return log["runs"][0]


def result(file="a.py", line=3, cell=None, message="Wrong."):
    return sarif.SarifResult("aic.value", "The formula.", "error", message, file, line, cell)


def place(entry):
    found = entry["locations"][0]["physicalLocation"]
    return found["artifactLocation"]["uri"], found["region"]["startLine"]


def test_a_rule_is_listed_once_and_a_path_is_a_relative_uri():
    run = logged(result("week 1/zoë#.py"), result(str(Path("b.py").absolute()), None))
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == ["aic.value"]
    assert list(map(place, run["results"])) == [("week%201/zo%C3%AB%23.py", 3), ("b.py", 1)]


def test_a_line_of_a_cell_is_found_in_the_notebooks_json():
    sources = [["# Title"], [], ["a = 1\n", "b = 2\n", "c = 3"]]
    cells = [{"cell_type": "code", "metadata": {"source": "x"}, "source": s} for s in sources]
    Path("a.ipynb").write_text(text := json.dumps({"cells": cells}, indent=1))
    (entry,) = logged(result("a.ipynb", 2, 3))["results"]
    assert "b = 2" in text.splitlines()[place(entry)[1] - 1]
    assert entry["message"]["text"] == "Cell 3, line 2: Wrong."


def test_a_message_stays_text():
    (entry,) = logged(result(message="[1, 2], f[i](x), {0}"))["results"]
    assert entry["message"]["text"] == r"[1, 2], f\[i\](x), {{0}}"


def test_only_an_earlier_log_is_replaced():
    logged(result())
    assert logged()["results"] == []
    Path("package.json").write_text('{"name": "mine"}')
    with pytest.raises(UsageError, match="not a log as --sarif writes it"):
        sarif.destination("package.json")
