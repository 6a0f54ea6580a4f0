"""What a scan prints: the faults, then what could not be judged, then one line of totals."""

import os
from collections import Counter
from collections.abc import Sequence

from theorems.cli.output import say
from theorems.conformance.outcomes import entry, failure
from theorems.conformance.processes.planning import Job
from theorems.conformance.processes.request import Request
from theorems.conformance.report import CheckReport
from theorems.formatting import counted


def _place(file: str, line: int | None, cell: int | None) -> str:
    return ":".join(map(str, filter(None, [file, cell and f"cell {cell}", line])))


def _say_heading(report: CheckReport, *verdict: str | tuple[str, str]) -> None:
    file = os.path.relpath(report.file) if report.file else report.target
    _, colon, name = report.target.rpartition(":")
    name = name if colon and name.replace(".", "").isidentifier() else "the script"
    named = f"{name} " if report.contract else ""
    say((_place(file, report.line, report.cell), "bold"), f": {named}", *verdict)


def _say_fault(report: CheckReport) -> None:
    _say_heading(report, ("violates", "bold red"), f" the {report.contract} contract")
    law = next(law for law in report.laws if law.outcome == "failed")
    lines = [*entry("read as", report.reading or "")]
    for line in [*lines, *(failure(law, law.counterexample) if law.counterexample else ())]:
        say(*line)
    say()


def _say_doubt(report: CheckReport) -> None:
    contract = f" as {report.contract}" if report.contract else ""
    _say_heading(report, ("could not be judged", "bold yellow"), contract)
    for index, text in enumerate((report.cause or "").splitlines()):
        for line in entry("" if index else "cause", text):
            say(*line)
    for text in (report.remedy or "").splitlines():
        say("  ", (text, "dim" if text.startswith("#") else "cyan"))
    say()


def say_totals(reports: Sequence[CheckReport]) -> None:
    counts = Counter(report.verdict for report in reports)
    say((", ".join(f"{verdict}: {counts[verdict]}" for verdict in sorted(counts)), "bold"))


def say_scan(reports: Sequence[CheckReport]) -> None:
    for verdict, say_one in ("violates", _say_fault), ("inconclusive", _say_doubt):
        for report in reports:
            if report.verdict == verdict:
                say_one(report)
    for report in reports:
        for law in report.laws:
            if law.outcome == "waived":
                _say_heading(report, f"breaks {law.id}, which is ", ("waived", "yellow"))
    say_totals(reports)


def listing(jobs: Sequence[Job]) -> list[dict[str, object]]:
    entries = []
    for job in jobs:
        known = job.obstructed(None, "") if isinstance(job, Request) else job
        fields = "contract", "target", "file", "line", "cell"
        entries.append(
            {name: getattr(known, name) for name in fields} | {"cause": known.cause or None}
        )
    return entries


def say_listing(jobs: Sequence[Job]) -> None:
    for job in jobs:
        if not isinstance(job, Request):
            say((job.target, "bold"), f": {job.cause}")
            continue
        found = job.candidate
        place = _place(job.place, found.line, found.cell) if found else job.target
        name = job.name or ("the script" if found else "the callable that fits")
        say((place, "bold"), f": {name} as ", (job.contract, "cyan"))
    count = sum(isinstance(job, Request) for job in jobs)
    say((f"{counted(count, 'check')} would run", "bold"))
