"""Run a property under Hypothesis, and get its smallest failing input back as data."""

import copy
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from hypothesis import assume
from hypothesis.strategies import SearchStrategy

from theorems.claims.core.checks import Check
from theorems.sampling import smallest


@dataclass
class Found:
    valid: int = 0
    failure: tuple[dict[str, Any], str] | None = None


def search(
    function: Callable[..., Iterable[Check]],
    inputs: SearchStrategy[dict[str, Any]],
    seed: int,
    examples: int,
) -> Found:
    """An example is valid if the property yields a check for it. An exception is a failure.

    An input whose name starts with an underscore is not reported.
    """
    found = Found()

    def fails(drawn: dict[str, Any]) -> bool:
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
            return True
        assume(checked)
        found.valid += 1
        return False

    smallest(inputs, fails, seed, examples)
    return found
