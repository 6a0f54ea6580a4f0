"""Checking many targets at once, each in a process of its own."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from threading import Event

from theorems.conformance.discovery.candidate import Candidate
from theorems.conformance.processes.planning import workers_for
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
        return ((same or uses) and not one.fallback) or (is_used and other.fallback)
    if one.contract != other.contract or uses == is_used:
        return False
    if theirs.verdict == "violates":  # a fault that both show lies in the helper
        return is_used and report.verdict == "violates"
    return uses


def _not_superseded(results: Sequence[tuple[Candidate | None, CheckReport]]) -> list[CheckReport]:
    """The reports on one file, less those that another makes needless."""
    judged = [(candidate, report) for candidate, report in results if candidate]
    return [
        report
        for candidate, report in results
        if not (candidate and any(_supersedes(*each, candidate, report) for each in judged))
    ]


def check_all(
    requests: Sequence[Request], most_workers: int | None, show_progress: Callable[[str, int], None]
) -> list[CheckReport]:
    """In the order of the requests. No process outlives the call."""
    stop, finished = Event(), list[Request]()

    def check(request: Request) -> tuple[Candidate | None, CheckReport]:
        def show(stage: str) -> None:
            show_progress(f"{request.target}: {stage}", len(finished))

        try:
            report = (
                check_in_child(request, show, stop) if request.unread is None else request.unread
            )
        except UsageError as error:
            # `--returns` may fit every result but this one.
            if len(requests) == 1:
                raise
            report = request.obstructed(None, str(error))
        finished.append(request)
        show_progress("waiting for the slowest", len(finished))
        return request.candidate, report

    pool = ThreadPoolExecutor(workers_for(len(requests), most_workers))
    try:
        by_file = groupby(pool.map(check, requests), lambda result: result[1].file)
        return [report for _, results in by_file for report in _not_superseded(list(results))]
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
