"""Promises about the project as a whole."""

import configparser
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import theorems

ROOT = Path(__file__).parent.parent


def modules_after(code, folder):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return set(done.stdout.split())


def test_public_names():
    assert theorems.__all__ == [
        "UsageError",
        "VerificationError",
        "catalogue",
        "check",
        "claim",
        "contract",
        "derive",
        "prove",
        "verify",
    ]
    assert all(callable(getattr(theorems, name)) for name in theorems.__all__)
    with pytest.raises(AttributeError):
        theorems.refute  # noqa: B018


def test_import_theorems_imports_nothing_heavy(tmp_path):
    loaded = modules_after("import theorems", tmp_path)
    assert loaded.isdisjoint({"sympy", "numpy", "hypothesis", "estimators"})
    assert "sympy" not in modules_after("import theorems; theorems.strategies.samples", tmp_path)


def test_help_imports_nothing_heavy(tmp_path):
    code = "from theorems.cli import main\nmain(['--help'], standalone_mode=False)"
    loaded = modules_after(code, tmp_path)
    assert "theorems.cli" in loaded
    assert loaded.isdisjoint({"sympy", "numpy", "hypothesis", "estimators"})


def test_the_oldest_environment_pins_the_lowest_allowed_versions():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    tox = configparser.ConfigParser()
    tox.read(ROOT / "tox.ini")
    pinned = {re.sub(r"(\.0)+$", "", pin) for pin in tox["testenv:oldest"]["deps"].split()}
    assert pinned == {re.sub(r"(\.0)+$", "", bound.replace(">=", "==")) for bound in declared}


def test_ci_calls_the_readme_test_command():
    (command,) = re.findall(
        r"^(python -m pip install tox.*?)\s*(?:#.*)?$", (ROOT / "README.md").read_text(), re.M
    )
    assert command in (ROOT / ".ci" / "run").read_text()
