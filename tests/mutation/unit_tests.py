"""The cases in a folder of tests, as the judges of a package's mutants. A trial is one case.

They are called directly, since starting pytest would take longer than most mutants live. So a
test that needs a fixture other than `monkeypatch` takes no part.
"""

import inspect
import sys
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from itertools import product
from pathlib import Path

import pytest

from tests.mutation.trials import first_objection, surveyed


@dataclass(frozen=True)
class UnitTests:
    PACKAGE: str
    folder: str
    libraries: tuple[str, ...]

    def warm_up(self):
        for library in self.libraries:
            import_module(library)

    def survey(self):
        paths = sorted(Path(self.folder).rglob("test_*.py"))
        modules = [".".join(path.with_suffix("").parts) for path in paths]
        trials = [(module, case) for module in modules for case in _cases(module)]
        return surveyed(self.PACKAGE, trials, partial(_afresh, self.PACKAGE.split("/")[0]))

    def judge(self, seconds):
        return first_objection(self.PACKAGE, _objection, seconds, grace=3)


def _arguments(mark):
    names, rows = mark.args
    return [
        {names: row} if isinstance(names, str) else dict(zip(names, row, strict=True))
        for row in rows
    ]


@cache
def _cases(module):
    """Each call of each test, by the test's name and the number of its parameters."""
    cases = {}
    for name, test in vars(import_module(module)).items():
        if name.startswith("test_"):
            marks = [mark for mark in getattr(test, "pytestmark", []) if mark.name == "parametrize"]
            for number, parts in enumerate(product(*map(_arguments, marks))):
                arguments = {key: value for part in parts for key, value in part.items()}
                fixtures = inspect.signature(test).parameters.keys() - arguments.keys()
                if fixtures <= {"monkeypatch"}:
                    cases[f"{name}[{number}]"] = partial(test, **arguments), fixtures
    return cases


def _objection(module, case):
    """None if the case passes. Else how it ended, and what it said."""
    try:
        call, fixtures = _cases(module)[case]
        with pytest.MonkeyPatch.context() as monkeypatch:
            call(**dict.fromkeys(fixtures, monkeypatch))
    except (AssertionError, pytest.fail.Exception):
        return "failed", f"{module}.{case}"
    except Exception as error:
        return "raised", f"{module}.{case}: {error!r}"
    return None


def _afresh(package, module, case):
    """A cached result would hide the lines that made it."""
    for loaded in [each for key, each in sys.modules.items() if key.startswith(f"{package}.")]:
        for value in vars(loaded).values():
            if callable(value) and hasattr(value, "cache_clear"):
                value.cache_clear()
    return _objection(module, case)
