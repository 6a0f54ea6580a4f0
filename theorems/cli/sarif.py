"""`--sarif`: findings in SARIF 2.1.0, which code review tools show beside the lines."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from theorems.cli.destinations import Format

_FORMAT = Format(
    "--sarif", "a log", (".sarif", ".json"), lambda start: '"name": "theorems"' in start
)
_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)

destination = _FORMAT.destination


@dataclass(frozen=True)
class SarifResult:
    rule: str
    description: str  # of the rule
    level: Literal["error", "warning", "note"]
    message: str
    file: str | None
    line: int | None
    cell: int | None = None  # from 1; `line` then counts within the cell
    waived: bool = False  # by a comment in the source


def _line_in_notebook(file: str, cell: int, line: int) -> int:
    """Viewers show a notebook as its JSON, where Jupyter gives each line of a cell its own."""
    try:
        lines = Path(file).read_bytes().splitlines()
    except OSError:
        return 1
    starts = [
        number for number, text in enumerate(lines, 1) if text.lstrip()[:11] == b'"cell_type"'
    ]
    indent = lines[starts[0] - 1].partition(b'"')[0] if starts else b""
    sources = [
        number + (line if text.rstrip().endswith(b"[") else 0)
        for number, text in enumerate(lines, 1)
        if text.startswith(indent + b'"source":')
    ]
    return sources[cell - 1] if cell <= len(sources) == len(starts) else 1


def _location(file: str, line: int, cell: int | None) -> dict[str, Any]:
    path, here = Path(os.path.abspath(file)), Path.cwd()  # noqa: PTH100
    inside = path.is_relative_to(here)
    uri = quote(os.fsencode(path.relative_to(here).as_posix())) if inside else path.as_uri()
    region = {"startLine": _line_in_notebook(file, cell, line) if cell else line}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _result(result: SarifResult) -> dict[str, Any]:
    where = f"Cell {result.cell}, line {result.line}: " if result.cell else ""
    # In a message, `[text](target)` is a link and `{0}` a placeholder.
    text = re.sub(r"\[(?=[^\[]*\]\()|\](?=\()", r"\\\g<0>", where + result.message)
    entry: dict[str, Any] = {
        "ruleId": result.rule,
        "level": result.level,
        "message": {"text": re.sub(r"\{(\d+)\}", r"{{\1}}", text)},
    }
    if result.file:
        entry["locations"] = [_location(result.file, result.line or 1, result.cell)]
    if result.waived:
        entry["suppressions"] = [{"kind": "inSource"}]
    return entry


def write(path: Path, results: Sequence[SarifResult]) -> None:
    rules = {result.rule: result.description for result in results}
    driver = {
        "name": "theorems",
        "rules": [{"id": id_, "shortDescription": {"text": text}} for id_, text in rules.items()],
    }
    run = {"tool": {"driver": driver}, "results": list(map(_result, results))}
    log = {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}
    _FORMAT.replace(path, json.dumps(log, indent=2).encode() + b"\n")
