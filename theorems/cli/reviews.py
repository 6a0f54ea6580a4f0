"""Reports as review tools and CI servers read them: `--sarif` and `--junit`."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree import ElementTree

from theorems.cli import sarif
from theorems.cli.destinations import Format
from theorems.cli.findings import summary
from theorems.cli.output import printable
from theorems.conformance.outcomes import assignments
from theorems.conformance.report import CheckReport

_JUNIT = Format("--junit", "a report", (".xml",), lambda start: 'name="theorems"' in start)
junit_destination = _JUNIT.destination


def _results(report: CheckReport) -> Iterator[sarif.SarifResult]:
    place = report.file, report.line, report.cell
    if report.verdict == "inconclusive":
        message = "\n".join(filter(None, [f"{report.target}: {report.cause}", report.remedy]))
        yield sarif.SarifResult(
            "inconclusive", "The code could not be judged.", "note", message, *place
        )
    # The laws that fail after the first do so for the same reason.
    failed = [report.root_cause] if report.root_cause else []
    for law in [*failed, *(law for law in report.laws if law.outcome in ("warned", "waived"))]:
        message = law.diagnosis or law.statement
        if found := law.counterexample:
            message += f"\nInput: {found.input_text or assignments(found.input)}"
        yield sarif.SarifResult(
            law.id,
            law.statement,
            "warning" if law.outcome == "warned" else "error",
            message,
            *place,
            waived=law.outcome == "waived",
        )


def write_sarif(path: Path, reports: Sequence[CheckReport]) -> None:
    sarif.write(path, [result for report in reports for result in _results(report)])


def _text(text: str) -> str:
    """XML cannot hold control characters, nor these two."""
    return printable(text).replace("\ufffe", "").replace("\uffff", "")


def write_junit(path: Path, reports: Sequence[CheckReport], *, allow_undecided: bool) -> None:
    tags = {"violates": "failure", "inconclusive": "skipped" if allow_undecided else "error"}
    counts = Counter(tags.get(report.verdict) for report in reports)
    totals = {"tests": len(reports), "failures": counts["failure"], "errors": counts["error"]}
    attributes = {"name": "theorems", **{key: str(count) for key, count in totals.items()}}
    suites = ElementTree.Element("testsuites", attributes)
    suite = ElementTree.SubElement(suites, "testsuite", attributes, skipped=str(counts["skipped"]))
    for report in reports:
        names = {"classname": report.contract or "theorems", "name": _text(report.target)}
        case = ElementTree.SubElement(suite, "testcase", names)
        if report.file:
            case.set("file", _text(os.path.relpath(report.file)))
        if report.line and not report.cell:
            case.set("line", str(report.line))
        if tag := tags.get(report.verdict):
            outcome = ElementTree.SubElement(case, tag, message=_text(summary(report)))
            outcome.text = _text(str(report))
    ElementTree.indent(suites)
    _JUNIT.replace(path, ElementTree.tostring(suites, "utf-8", xml_declaration=True) + b"\n")
