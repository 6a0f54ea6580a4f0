"""Running independent tasks in order, on joblib if asked, with a progress bar if asked.

Randomness is drawn by the caller as it makes the tasks, so no result depends on ``n_jobs``.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import TypeVar

from estimators.checks import flag, must_be

Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Runner:
    n_jobs: int | None = None
    progress: bool = False

    def __post_init__(self) -> None:
        flag(self.progress, "progress")
        if self.n_jobs is not None and (not isinstance(self.n_jobs, Integral) or self.n_jobs == 0):
            raise ValueError(must_be("n_jobs", "None or an integer other than 0", self.n_jobs))

    def map(
        self, work: Callable[[Task], Result], tasks: Iterable[Task], total: int | None, label: str
    ) -> Iterator[Result]:
        """The results in the order of the tasks. Both are made lazily."""
        results = self._results(work, tasks)
        if not self.progress:
            return results
        from rich.console import Console
        from rich.progress import track

        return iter(track(results, label, total=total, console=Console(stderr=True)))

    def _results(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        # With n_jobs=None a `joblib.parallel_config` decides, and there is none before an import.
        if self.n_jobs == 1 or (self.n_jobs is None and "joblib" not in sys.modules):
            return map(work, tasks)
        import joblib

        pool = joblib.Parallel(n_jobs=self.n_jobs, return_as="generator")
        if pool.n_jobs == 1:
            return map(work, tasks)
        results: Iterator[Result] = pool(map(joblib.delayed(work), tasks))
        return results
