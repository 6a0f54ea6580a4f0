"""`--csv`: a row for each target, in a file that a spreadsheet opens as text."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from theorems.cli.destinations import Format
from theorems.cli.findings import warnings_of
from theorems.conformance.report import CheckReport

COLUMNS = ("file", "verdict", "obstacle", "law", "message", "warnings", "variants", "reading")


def _is_ours(start: str) -> bool:
    """A column of any other name is somebody's work, such as marks entered beside the verdicts."""
    # A spreadsheet may have saved it with another separator, or with quotes.
    header = re.findall(r'[^,;\t"]+', start.partition("\n")[0])
    return {"file", "verdict", "law"} <= set(header) <= set(COLUMNS)


_FORMAT = Format("--csv", "a table", (".csv",), _is_ours)
destination = _FORMAT.destination


def _inert(text: str) -> str:
    # Spreadsheets skip blanks and quotes before a formula, and some take the full-width signs too.
    is_formula = re.match(r'[\s"]*[=+@-]', unicodedata.normalize("NFKC", text))
    return f"'{text}" if is_formula else text


def _cell(text: str) -> str:
    text = re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", lambda found: ascii(found[0])[1:-1], text)
    # Where the decimal mark is a comma, a spreadsheet starts a new cell at each semicolon.
    return ";".join(map(_inert, text.split(";")))


def _row(report: CheckReport) -> tuple[str, ...]:
    fault = report.root_cause
    return (
        report.target,
        report.verdict,
        report.obstacle or "",
        fault.id if fault else "",
        " ".join(((fault.diagnosis if fault else report.cause) or "").split()),
        " ".join(warnings_of(report)),
        " ".join(report.variants),
        report.reading or "",
    )


def write(path: Path, reports: Iterable[CheckReport]) -> None:
    table = io.StringIO()
    csv.writer(table).writerows([COLUMNS, *(map(_cell, _row(report)) for report in reports)])
    # Without the byte-order mark, Excel reads the system's own code page.
    _FORMAT.replace(path, table.getvalue().encode("utf-8-sig", "backslashreplace"))
