"""All that may kill a mutant of the kernel: the cases in tests/kernel. A trial is one case.

They are called directly, since starting pytest would take longer than most mutants live.
"""

import signal
import sys
from functools import cache, partial
from importlib import import_module
from itertools import product
from pathlib import Path

from tests.mutation.survey import surveyed

PACKAGE = "theorems/kernel"
# A case is stuck after this much CPU time, plus so many times what it takes under coverage.
GRACE, PATIENCE = 5, 3


def warm_up():
    for module in ("hypothesis.strategies", "numpy", "pytest", "sympy"):
        import_module(module)


def _arguments(mark):
    names, rows = mark.args
    return [
        {names: row} if isinstance(names, str) else dict(zip(names, row, strict=True))
        for row in rows
    ]


@cache
def _cases():
    """Each call of each test, by the test's name and the number of its parameters."""
    cases = {}
    for path in sorted(Path("tests/kernel").glob("test_*.py")):
        for name, test in vars(import_module(f"tests.kernel.{path.stem}")).items():
            if name.startswith("test_"):
                choices = product(*map(_arguments, getattr(test, "pytestmark", [])))
                for number, parts in enumerate(choices):
                    arguments = {key: value for part in parts for key, value in part.items()}
                    cases[f"{path.stem}.{name}", number] = partial(test, **arguments)
    return cases


def _objection(name, number):
    """None if the case passes. Else how it ended, and what it said."""
    import pytest

    try:
        _cases()[name, number]()
    except (AssertionError, pytest.fail.Exception):
        return "failed", f"{name}[{number}]"
    except Exception as error:
        return "raised", f"{name}[{number}]: {error!r}"
    return None


def _afresh(name, number):
    """A cached result would hide the lines that made it."""
    for module in [each for key, each in sys.modules.items() if key.startswith("theorems.")]:
        for value in vars(module).values():
            if callable(value) and hasattr(value, "cache_clear"):
                value.cache_clear()
    return _objection(name, number)


def survey():
    return surveyed(PACKAGE, _cases(), _afresh)


def judge(seconds):
    """The first objection of these cases, which come with their usual seconds, or None."""
    signal.setitimer(signal.ITIMER_PROF, GRACE)
    try:
        _cases()
    except Exception as error:
        return "raised", f"on import: {error!r}"
    kernel = Path(import_module("theorems.kernel").__file__)
    assert kernel.is_relative_to(Path.cwd()), "this is not the mutated copy"
    for trial, usual in seconds.items():
        signal.setitimer(signal.ITIMER_PROF, GRACE + PATIENCE * usual)
        if objection := _objection(*trial):
            return objection
    return None
