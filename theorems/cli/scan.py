"""What a scan prints: the faults, then what could not be judged, then one line of totals."""

import os
from collections import Counter
from collections.abc import Sequence

from theorems.cli.output import say
from theorems.conformance.outcomes import entry, failure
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
    law = report.root_cause
    details = failure(law, law.counterexample) if law and law.counterexample else ()
    for line in (*entry("read as", report.reading or ""), *details):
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


def list_entry(request: Request) -> dict[str, object]:
    known = request.obstructed(None, "") if request.unread is None else request.unread
    fields = "contract", "target", "file", "line", "cell"
    return {name: getattr(known, name) for name in fields} | {"cause": known.cause or None}


def say_listing(requests: Sequence[Request]) -> None:
    for each in requests:
        if each.unread is not None:
            say((each.target, "bold"), f": {each.unread.cause}")
            continue
        found = each.candidate
        place = _place(each.place, found.line, found.cell) if found else each.target
        name = each.name or ("the script" if found else "the callable that fits")
        say((place, "bold"), f": {name} as ", (each.contract, "cyan"))
    count = sum(each.unread is None for each in requests)
    say((f"{counted(count, 'check')} would run", "bold"))
