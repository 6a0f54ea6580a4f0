"""Hypothesis used as a library: silent, and leaving no files behind."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory
from typing import TypeVar

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity, configuration
from hypothesis.strategies import SearchStrategy

_Drawn = TypeVar("_Drawn")

SHRINK_SECONDS = 10


class _Failed(Exception):
    pass


class _OutOfTime(BaseException):
    """Hypothesis has no time limit for shrinking, but it lets a BaseException through."""


def smallest(
    strategy: SearchStrategy[_Drawn], fails: Callable[[_Drawn], bool], seed: int, examples: int
) -> _Drawn | None:
    """The last and least value found to fail. `fails` may pass over one by `hypothesis.assume`."""
    found, deadline = None, None

    @hypothesis.seed(seed)
    @quiet_settings(examples)
    @hypothesis.given(strategy)
    def test(drawn: _Drawn) -> None:
        nonlocal found, deadline
        if deadline is not None and time.monotonic() > deadline:
            raise _OutOfTime
        if fails(drawn):
            found, deadline = drawn, deadline or time.monotonic() + SHRINK_SECONDS
            raise _Failed

    ignored = _Failed, _OutOfTime, hypothesis.errors.Unsatisfiable, hypothesis.errors.Flaky
    with scratch_storage(), suppress(*ignored):
        test()
    return found


def examples_of(strategy: SearchStrategy[_Drawn], seed: int, count: int) -> list[_Drawn]:
    """Those that `smallest` tries under the same seed, until one fails."""
    drawn: list[_Drawn] = []

    def keep(value: _Drawn) -> bool:
        drawn.append(value)
        return False

    smallest(strategy, keep, seed, count)
    return drawn


def quiet_settings(examples: int) -> hypothesis.settings:
    """The same whatever profile the caller's own test suite has loaded."""
    return hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=(Phase.generate, Phase.shrink),
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )


@contextmanager
def scratch_storage() -> Iterator[None]:
    """Even without a database, Hypothesis would write `.hypothesis/` in the user's folder."""
    before = vars(configuration).get("__hypothesis_home_directory")
    with TemporaryDirectory() as folder:
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(before)
