"""Checking many targets at once, each in a process of its own."""

import glob
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from threading import Event

from theorems.conformance.processes.process import check_in_child
from theorems.conformance.processes.request import Request
from theorems.conformance.report import CheckReport
from theorems.conformance.targets.loading import Target
from theorems.outcome import UsageError

# For each of several targets, so that one list that grows for ever does not starve the others.
MOST_MEMORY = 4 * 2**30


def expanded(text: str, folder: Path) -> list[str]:
    """The targets that a pattern stands for, where no shell has done that. Else the target."""
    target = Target.parse(text, None, folder)
    if not target.is_file or os.path.lexists(folder / target.place):
        return [text]
    pattern = os.path.expanduser(target.place)  # noqa: PTH111
    found = sorted(glob.glob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207
    if not found:
        is_pattern = glob.escape(pattern) != pattern
        raise UsageError(f"{'no file matches' if is_pattern else 'no such file:'} {target.place}")
    return [f"{path}:{target.name}" if target.name else path for path in found]


def as_class(requests: Sequence[Request]) -> list[Request]:
    """The requests, with what keeps each target from harming the others."""
    paths = {
        request: (request.folder / target.place).absolute()
        for request in requests
        if not request.is_command
        and (target := Target.parse(request.target, None, request.folder)).is_file
    }
    stems = defaultdict(set)
    for path in paths.values():
        stems[path.parent].add(path.stem)
    classes = {folder: frozenset(names) for folder, names in stems.items()}
    return [
        replace(request, classmates=classes[paths[request].parent], most_memory=MOST_MEMORY)
        if request in paths
        else request
        for request in requests
    ]


@contextmanager
def checking(
    requests: Sequence[Request], jobs: int, show_progress: Callable[[str, int], None]
) -> Iterator[Iterator[CheckReport]]:
    """The reports in the order of the requests. No process outlives the block."""
    stop, finished = Event(), list[Request]()

    def check(request: Request) -> CheckReport:
        def show(stage: str) -> None:
            show_progress(f"{request.target}: {stage}", len(finished))

        try:
            return check_in_child(request, show, stop)
        except UsageError as error:
            # `--returns` may fit every result but this one.
            return request.obstructed(None, str(error))
        finally:
            finished.append(request)
            show_progress("waiting for the slowest", len(finished))

    pool = ThreadPoolExecutor(jobs)
    try:
        yield pool.map(check, requests)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
