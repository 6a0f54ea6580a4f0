"""Checking many targets at once, each in a process of its own."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import groupby
from threading import Event

from theorems.conformance.discovery.candidate import Candidate
from theorems.conformance.processes.planning import Job
from theorems.conformance.processes.process import check_in_child
from theorems.conformance.processes.request import Request
from theorems.conformance.report import CheckReport
from theorems.outcome import UsageError


def _supersedes(one: Candidate, report: CheckReport, other: Candidate, theirs: CheckReport) -> bool:
    """Whether a verdict on one routine says all that there is to say of another."""
    if report.verdict == "inconclusive" or one is other:
        return False
    uses, is_used = other.full_name in one.relies_on, one.full_name in other.relies_on
    if theirs.verdict == "inconclusive":
        # A routine may be taken for several contracts, of which one fits.
        same = (one.line, one.cell) == (other.line, other.cell)
        same |= one.name == other.name and bool(one.excerpt) and not other.excerpt
        return (
            (same and not one.fallback)
            or (uses and not one.fallback)
            or (is_used and other.fallback)
        )
    if one.contract != other.contract or uses == is_used:
        return False
    if theirs.verdict == "violates":  # a fault that both show lies in the helper
        return is_used and report.verdict == "violates"
    return uses


def _telling(results: Sequence[tuple[Job, CheckReport]]) -> Iterator[CheckReport]:
    """The reports on one file, less those that another makes needless."""
    judged = [(j.candidate, r) for j, r in results if isinstance(j, Request) and j.candidate]
    for job, report in results:
        candidate = job.candidate if isinstance(job, Request) else None
        if not (candidate and any(_supersedes(*each, candidate, report) for each in judged)):
            yield report


@contextmanager
def checking(
    jobs: Sequence[Job], workers: int, show_progress: Callable[[str, int], None]
) -> Iterator[Iterator[CheckReport]]:
    """The reports in the order of the jobs. No process outlives the block."""
    stop, finished = Event(), list[Job]()

    def check(job: Job) -> tuple[Job, CheckReport]:
        def show(stage: str) -> None:
            show_progress(f"{job.target}: {stage}", len(finished))

        try:
            return job, check_in_child(job, show, stop) if isinstance(job, Request) else job
        except UsageError as error:
            # `--returns` may fit every result but this one.
            if len(jobs) == 1 or not isinstance(job, Request):
                raise
            return job, job.obstructed(None, str(error))
        finally:
            finished.append(job)
            show_progress("waiting for the slowest", len(finished))

    pool = ThreadPoolExecutor(workers)
    try:
        by_file = groupby(pool.map(check, jobs), lambda result: result[1].file)
        yield (report for _, results in by_file for report in _telling(list(results)))
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
