"""`--csv`: a row for each target, in a file that a spreadsheet opens as text."""

import csv
import io
import os
import re
import shutil
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from theorems.cli.findings import fault_of, warnings_of
from theorems.conformance.report import CheckReport
from theorems.outcome import UsageError

COLUMNS = ("file", "verdict", "obstacle", "law", "message", "warnings", "variants", "reading")


def _require_ours(path: Path) -> None:
    """A column of any other name is somebody's work, such as marks entered beside the verdicts."""
    if not path.exists():
        return
    with path.open("r+", encoding="utf-8-sig", errors="replace") as table:
        start = table.read(1000).strip()
    # A spreadsheet may have saved it with another separator, or with quotes.
    header = re.findall(r'[^,;\t"]+', start.partition("\n")[0])
    if start and not {"file", "verdict", "law"} <= set(header) <= set(COLUMNS):
        raise UsageError(f"{path} is not a table as --csv writes it. Choose another name")


def destination(name: str) -> Path:
    """Where the table will go. Raises `UsageError` now, if it could not be written later."""
    path = Path(os.path.realpath(os.path.expanduser(name)))  # noqa: PTH111
    # With the name forgotten, `--csv submissions/*.py` would overwrite the first submission.
    if path.suffix.lower() != ".csv":
        raise UsageError(f"--csv needs a file name that ends in .csv, and {path} does not")
    try:
        _require_ours(path)
        TemporaryDirectory(dir=path.parent).cleanup()
    except OSError as error:
        raise UsageError(f"cannot write {name}: {error.strerror}") from None
    return path


def _inert(text: str) -> str:
    # Spreadsheets skip blanks and quotes before a formula, and some take the full-width signs too.
    is_formula = re.match(r'[\s"]*[=+@-]', unicodedata.normalize("NFKC", text))
    return f"'{text}" if is_formula else text


def _cell(text: str) -> str:
    text = re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", lambda found: ascii(found[0])[1:-1], text)
    # Where the decimal mark is a comma, a spreadsheet starts a new cell at each semicolon.
    return ";".join(map(_inert, text.split(";")))


def _row(report: CheckReport) -> tuple[str, ...]:
    fault = fault_of(report)
    return (
        report.target,
        report.verdict,
        report.obstacle or "",
        fault.law if fault else "",
        " ".join((fault.diagnosis if fault else report.cause or "").split()),
        " ".join(warnings_of(report)),
        " ".join(report.variants),
        report.reading or "",
    )


def write(path: Path, reports: Iterable[CheckReport]) -> None:
    """A file that is there already is replaced in one step, or not at all."""
    table = io.StringIO()
    csv.writer(table).writerows([COLUMNS, *(map(_cell, _row(report)) for report in reports)])
    try:
        _require_ours(path)
        with TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            # Without the byte-order mark, Excel reads the system's own code page.
            draft.write_bytes(table.getvalue().encode("utf-8-sig", "backslashreplace"))
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
