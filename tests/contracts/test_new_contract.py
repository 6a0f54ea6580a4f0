"""A new contract is one module and one line of the registry. A copy of the package gains one."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

import theorems
from theorems import vectors

THEIRS = """
def mcnemar(b, c):
    return (abs(b - c) - 1) ** 2 / (b + c)

def mcnemar_halved(b, c):
    return (b - c) ** 2 / ((b + c) / 2)
"""


@pytest.mark.corpus
def test_every_command_knows_it(tmp_path, monkeypatch):
    package = shutil.copytree(Path(theorems.__file__).parent, tmp_path / "site" / "theorems")
    shutil.copy(Path(__file__).with_name("mcnemar.py"), package / "contracts")
    registry = package / "contracts" / "__init__.py"
    line = '_REGISTRY = {\n    "mcnemar": "mcnemar:CONTRACT",'
    registry.write_text(registry.read_text().replace("_REGISTRY = {", line))
    (tmp_path / "theirs.py").write_text(THEIRS)
    monkeypatch.setenv("PYTHONPATH", str(package.parent))

    def printed(*arguments):
        command = [sys.executable, "-m", "theorems", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.stdout, done.stderr
        return done.stdout

    assert "mcnemar.statistic" in printed("contracts", "mcnemar")
    jsonschema.validate(json.loads(printed("vectors", "mcnemar")), vectors.schema())
    reports = json.loads(printed("check", "theirs.py", "--json"))["reports"]
    right, wrong = sorted(reports, key=lambda report: report["line"])
    assert (right["verdict"], right["variants"]) == ("conforms", ["corrected"])
    assert wrong["verdict"] == "violates"
    assert wrong["laws"][0]["diagnosis"] == "It divides by half of b + c."
    assert sorted(wrong["laws"][0]["counterexample"]["input"].values()) == [1, 2]
