"""theorems derive"""

import gc
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from theorems.outcome import ExitCode, UsageError

if TYPE_CHECKING:
    from theorems.cli.sarif import SarifResult
    from theorems.derivations.checking import Checker
    from theorems.derivations.report import DerivationReport, StepReport

STYLES = {"proved": "green", "conditional": "green", "refuted": "bold red", "gap": "red"}
QUOTED = 72  # characters of each line
SUFFIXES = {
    **dict.fromkeys((".tex", ".ltx", ".latex"), "latex"),
    **dict.fromkeys((".md", ".markdown", ".qmd", ".rmd"), "markdown"),
    ".ipynb": "notebook",
}
_FINDINGS: dict[str, tuple[Literal["error", "warning", "note"], str]] = {
    "refuted": ("error", "The step is false"),
    "gap": ("warning", "The step does not follow from what is declared"),
    "undecided": ("note", "The step was neither proved nor refuted"),
    "unread": ("note", "The step was not understood"),
}


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--strict", is_flag=True, help="Hold a document to what it declares.")
@click.option(
    "--format",
    "format_",
    type=click.Choice(["plain", "latex", "markdown", "notebook"]),
    help="By default it follows from the file's suffix.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON, and nothing else.")
@click.option("--html", metavar="FILE", help="Write the steps typeset, with their verdicts.")
@click.option("--sarif", metavar="FILE", help="Write a log for code review tools.")
@click.option("--export", metavar="DIR", help="Write the proofs as a Coq project.")
@click.option("--allow-undecided", is_flag=True, help="Exit with 0 unless a step is refuted.")
@click.option(
    "--timeout", default=60.0, show_default=True, metavar="S", help="Most seconds for a step."
)
@click.pass_context
def derive(
    context: click.Context,
    files: Sequence[str],
    strict: bool,
    format_: str | None,
    as_json: bool,
    html: str | None,
    sarif: str | None,
    export: str | None,
    allow_undecided: bool,
    timeout: float,
) -> None:
    """Check a derivation, step by step, for every n.

    FILE is LaTeX, Markdown, Quarto, R Markdown or a notebook; or - for standard input; or a
    plain file that reads like this:

    \b
      assume n >= 1
      let mean = Sum(x[j], (j, 1, n)) / n
      Sum(x[i] - mean, (i, 1, n))
        = Sum(x[i], (i, 1, n)) - n*mean
        = 0
    """
    from theorems.cli import sarif as log
    from theorems.cli.destinations import Format
    from theorems.cli.export import build_command, destination
    from theorems.cli.output import say, say_json
    from theorems.expressions import markup

    gc.set_threshold(100_000, 20, 100)  # a search keeps what it builds, so collecting is futile
    page = Format("--html", "a page", (".html", ".htm"), lambda start: "theorems derive" in start)
    page_path, log_path = html and page.destination(html), sarif and log.destination(sarif)
    folder = export and destination(export)
    checkers = [_checker(name, format_, strict, timeout, len(files) > 1) for name in files]
    if not allow_undecided and not any(checker.source.steps for checker in checkers):
        raise UsageError("there is no step to check: no display holds a relation")
    report = _checked(checkers, quiet=as_json)
    if page_path:
        text = markup.page("theorems derive", report._repr_html_())
        page.replace(page_path, text.encode(errors="replace"))
    if log_path:
        log.write(log_path, _findings(report))
    if folder:
        _export(folder, report)
    if as_json:
        say_json(report.to_json())
    else:
        say()
        say((report.totals, "bold"))
        if folder:
            say(f"To replay the proofs, run: {build_command(folder)}")
    allowed = allow_undecided and report.exit_code == ExitCode.UNDECIDED
    context.exit(ExitCode.HOLDS if allowed else report.exit_code)


def _checker(
    name: str, format_: str | None, strict: bool, timeout: float, several: bool
) -> "Checker":
    from theorems.derivations import limits
    from theorems.derivations.checking import Checker
    from theorems.derivations.parsing.tokens import contents, decoded

    path = Path(name)
    language = format_ or SUFFIXES.get(path.suffix.lower(), "plain")
    characters = limits.MAX_CHARACTERS if language == "plain" else limits.MAX_DOCUMENT
    most = limits.MAX_NOTEBOOK if language == "notebook" else 4 * characters + 3
    if name == "-":
        text = decoded(sys.stdin.buffer.read(most + 1), "standard input")
    else:
        text = contents(path, most)
    if format_ is None and language != "notebook":
        language = _language(text, language)
    try:
        return Checker(text, language, path, strict=strict, timeout=timeout)
    except limits.NotUnderstood as error:
        raise UsageError(f"{name}, {error}") if several else error from None


def _language(text: str, by_suffix: str) -> str:
    """A plain file stays one under any name, and LaTeX is seen for what it is under any name."""
    from theorems.derivations.parsing.syntax import parse

    code = re.sub("#.*", "", text)
    if by_suffix == "plain":
        return "latex" if re.search(r"\\begin\{|\\\[|\$\$", code) else "plain"
    if re.search(r"\\[A-Za-z[(]|\$|```", code):
        return by_suffix
    try:
        parse(text)
    except UsageError:
        return by_suffix
    return "plain"


def _checked(checkers: Sequence["Checker"], *, quiet: bool) -> "DerivationReport":
    from theorems.cli.output import progress, say
    from theorems.derivations.report import DerivationReport

    done: list[StepReport] = []
    with progress(sum(len(checker.source.steps) for checker in checkers)) as update:
        for checker in checkers:
            if checker.notes and not quiet:
                say("\n".join([*checker.notes, ""]))
            for warning in checker.source.warnings if quiet else ():
                say(warning, error=True)
            steps = checker.steps()
            for step in checker.source.steps:
                update(str(step.place), len(done))
                done.append(next(steps))
                if not quiet:
                    _say_step(done[-1], alone=len(checkers) == 1 and checker.format == "plain")
    notes = tuple(note for checker in checkers for note in checker.notes)
    declarations = tuple(each for checker in checkers for each in checker.source.declarations)
    return DerivationReport(tuple(done), notes, declarations=declarations)


def _say_step(step: "StepReport", *, alone: bool) -> None:
    from theorems.cli.output import say
    from theorems.derivations.report import details

    quoted = step.written if len(step.written) <= QUOTED else f"{step.written[: QUOTED - 4]} ..."
    place, width = (f"line {step.line:<4}", 11) if alone else (f"{step.place}: ", 13)
    say(place, (f"{step.outcome:<{width}}", STYLES.get(step.outcome, "yellow")), quoted)
    for detail in details(step):
        say(" " * (9 if alone else 4), detail)


def _findings(report: "DerivationReport") -> list["SarifResult"]:
    from theorems.cli.sarif import SarifResult
    from theorems.derivations.report import details

    return [
        SarifResult(
            step.outcome,
            description,
            level,
            "\n".join([f"{description}: {step.written}", *details(step)]),
            step.file if step.file != "-" else None,
            step.line,
            step.cell,
        )
        for step in report.steps
        if not step
        for level, description in [_FINDINGS[step.outcome]]
    ]


def _export(folder: Path, report: "DerivationReport") -> None:
    from theorems.cli.export import write
    from theorems.replay.project import Entry

    entries = [
        Entry(
            f"cell {step.cell} line {step.line}" if step.cell else f"line {step.line}",
            step.theorems,
            step.reading or "",
            Path(step.file or "-").stem,
        )
        for step in report.steps
        if step
    ]
    write(folder, entries)
