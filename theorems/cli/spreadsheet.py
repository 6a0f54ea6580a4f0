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


def destination(name: str) -> Path:
    """Where the table will go. Raises `UsageError` now, if it could not be written later."""
    path = Path(os.path.realpath(os.path.expanduser(name)))  # noqa: PTH111
    # With the name forgotten, `--csv submissions/*.py` would overwrite the first submission.
    if path.suffix.lower() != ".csv":
        raise UsageError(f"--csv needs a file name that ends in .csv, and {path} does not")
    try:
        if path.exists():
            path.open("r+b").close()
        TemporaryDirectory(dir=path.parent).cleanup()
    except OSError as error:
        raise UsageError(f"cannot write {name}: {error.strerror}") from None
    return path


def _cell(text: str) -> str:
    text = re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], text)
    # Spreadsheets skip blanks before a formula, and some take the full-width signs too.
    is_formula = unicodedata.normalize("NFKC", text).lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if is_formula else text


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
        with TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            # Without the byte-order mark, Excel reads the system's own code page.
            draft.write_bytes(table.getvalue().encode("utf-8-sig", "backslashreplace"))
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
