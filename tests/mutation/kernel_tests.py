"""All that may kill a mutant of the kernel: its tests, then the proofs. A trial is one test."""

import os
import signal
import subprocess
import sys
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import coverage
import pytest

PACKAGE = "theorems/kernel"
TESTS = "tests/kernel", "tests/mutation/proofs.py"
# The tests are stuck after this much CPU time, plus so many times what they usually take.
GRACE, PATIENCE = 10, 5


def warm_up():
    for module in ("hypothesis.strategies", "joblib", "numpy", "rich.console", "sympy"):
        import_module(module)


def survey():
    """On the unchanged code: the seconds of each test, and the tests that run each line."""
    options = [f"--cov={PACKAGE}", "--cov-context=test", "--cov-report=", "--durations=0"]
    command = [sys.executable, "-m", "pytest", "-q", *options, "--durations-min=0", *TESTS]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"The tests fail before any mutation:\n{done.stdout}")
    timed = (line.split(None, 2) for line in done.stdout.splitlines() if "s call " in line)
    seconds = {test: float(time.removesuffix("s")) for time, _, test in timed}
    data, tests_at = coverage.CoverageData(".coverage"), defaultdict(set)
    data.read()
    for path in data.measured_files():
        for line, contexts in data.contexts_by_lineno(path).items():
            names = {context.rpartition("|")[0] for context in contexts} & seconds.keys()
            tests_at[Path(os.path.relpath(path)), line] = names or set(seconds)  # run on import
    return seconds, tests_at


def judge(seconds):
    """How these tests, which come with their usual seconds, end if they do not pass; or None."""
    signal.setitimer(signal.ITIMER_PROF, GRACE + PATIENCE * sum(seconds.values()))
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for name in [name for name in sys.modules if name.partition(".")[0] == "tests"]:
        del sys.modules[name]
    options = ["-x", "-q", "--tb=no", "--assert=plain", "-p", "no:cacheprovider"]
    # Most mutants die in the first part of the tests, so the later part is loaded late.
    for part in TESTS:
        tests = [test for test in seconds if test.startswith(part)]
        if code := tests and pytest.main([*options, *tests]):
            return "failed" if code == pytest.ExitCode.TESTS_FAILED else "raised", part
    return None
