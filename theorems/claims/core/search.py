"""Run a property under Hypothesis, and get its smallest failing input back as data."""

import copy
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import hypothesis
from hypothesis import strategies

from theorems.claims.core.checks import Check
from theorems.sampling import quiet_settings, scratch_storage

SHRINK_SECONDS = 10


@dataclass
class Found:
    valid: int = 0
    failure: tuple[dict[str, Any], str] | None = None


class _Failed(Exception):
    pass


class _OutOfTime(BaseException):
    """Hypothesis has no time limit for shrinking, but it lets a BaseException through."""


def search(
    function: Callable[..., Iterable[Check]],
    inputs: strategies.SearchStrategy[dict[str, Any]],
    seed: int,
    examples: int,
) -> Found:
    """An example is valid if the property yields a check for it. An exception is a failure.

    An input whose name starts with an underscore is not reported.
    """
    found, deadline = Found(), None

    @hypothesis.seed(seed)
    @quiet_settings(examples)
    @hypothesis.given(inputs)
    def test(drawn: dict[str, Any]) -> None:
        nonlocal deadline
        if deadline is not None and time.monotonic() > deadline:
            raise _OutOfTime
        problem, checked = None, False
        try:
            for check in function(**copy.deepcopy(drawn)):
                checked = True
                if not check.passed:
                    problem = str(check)
                    break
        except Exception as error:
            problem = f"raised {type(error).__name__}: {error}"
        if problem:
            found.failure = {k: v for k, v in drawn.items() if not k.startswith("_")}, problem
            deadline = deadline or time.monotonic() + SHRINK_SECONDS
            raise _Failed
        hypothesis.assume(checked)
        found.valid += 1

    ignored = _Failed, _OutOfTime, hypothesis.errors.Unsatisfiable, hypothesis.errors.Flaky
    with scratch_storage(), suppress(*ignored):
        test()
    return found
