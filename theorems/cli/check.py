"""`theorems check`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from theorems.outcome import ExitCode, UsageError, exit_code

if TYPE_CHECKING:
    from theorems.conformance.processes.request import Request
    from theorems.conformance.report import CheckReport


@click.command()
@click.argument("contract")
@click.argument("targets", metavar="[TARGET]...", nargs=-1)
@click.option(
    "--command",
    "commands",
    metavar="COMMAND",
    multiple=True,
    help="Check a program in any language, such as 'Rscript impl.R', through JSON lines.",
)
@click.option("--function", metavar="NAME", help="The callable, where a target is a file alone.")
@click.option(
    "--returns",
    metavar="NAMES",
    help="What a bare value or tuple holds, such as corrected,bias,_ where _ skips a place.",
)
@click.option("--variant", metavar="NAME", multiple=True, help="Accept only this variant.")
@click.option("--strict", is_flag=True, help="Fail the robustness laws instead of warning.")
@click.option("--json", "as_json", is_flag=True, help="Print the reports as JSON.")
@click.option("--seed", metavar="N", default=0, help="Draw other examples.")
@click.option(
    "--timeout",
    metavar="S",
    type=click.FloatRange(0, 1e6, min_open=True),
    default=60.0,
    help="Seconds for each target (default 60).",
)
@click.option(
    "--definitions-only",
    is_flag=True,
    help="Load imports, constants and definitions, and leave out the rest of a script.",
)
@click.option("--csv", "table", metavar="FILE", help="Write a row for each target to this file.")
@click.option("--details", is_flag=True, help="Print the whole report on each of many targets.")
@click.option(
    "--jobs",
    metavar="N",
    type=click.IntRange(1),
    help="Targets to check at once (default: one for each core, at most 8).",
)
def check(
    contract: str,
    targets: tuple[str, ...],
    commands: tuple[str, ...],
    function: str | None,
    returns: str | None,
    variant: tuple[str, ...],
    strict: bool,
    as_json: bool,
    seed: int,
    timeout: float,
    definitions_only: bool,
    table: str | None,
    details: bool,
    jobs: int | None,
) -> None:
    """Check implementations against a contract.

    TARGET is file.py:name, package.module:name, a file or notebook alone, or a pattern of files.
    `theorems contracts` lists the contracts.

    Each target runs in a child process with its output captured, a Python one in a scratch folder.
    That contains accidents. It is not a sandbox: check only code that you would run.
    """
    from theorems.cli import findings, spreadsheet
    from theorems.cli.output import say, say_json
    from theorems.conformance.checking import Options, listed
    from theorems.conformance.processes.batch import expanded
    from theorems.conformance.processes.programs.channel import words_of
    from theorems.conformance.processes.request import Request
    from theorems.contracts import contract_named

    options, folder = Options(listed(returns), listed(variant), strict, seed), Path.cwd()
    options.validate(contract_named(contract))
    destination = None if table is None else spreadsheet.destination(table)
    requests = [
        Request(contract, target, folder, options, timeout, function, definitions_only)
        for text in targets
        for target in expanded(text, folder)
    ]
    for command in commands:
        words_of(command)
        requests.append(Request(contract, command, folder, options, timeout, is_command=True))
    if not requests:
        raise UsageError("name a TARGET to check, or a --command")
    if not targets and (function or definitions_only):
        raise UsageError("--function and --definitions-only are for Python files, not --command")
    alone = len(requests) == 1
    try:
        if alone and destination is None:
            reports = [_check_one(requests[0], quiet=as_json)]
        else:
            reports = _check_many(requests, jobs, quiet=as_json, details=details or alone)
    except KeyboardInterrupt:
        say("Interrupted." + f" {table} was not written." * bool(table), error=True)
        raise SystemExit(ExitCode.UNDECIDED) from None
    if as_json:
        say_json({"format": 1, "reports": [report.to_json() for report in reports]})
    elif not alone:
        findings.say_groups(reports)
    if destination:
        spreadsheet.write(destination, reports)
    verdicts = [report.verdict for report in reports]
    raise SystemExit(exit_code(false="violates" in verdicts, undecided="inconclusive" in verdicts))


def _say_report(report: "CheckReport") -> None:
    from theorems.cli.output import say
    from theorems.conformance.report import screen

    for line in screen(report):
        say(*line)


def _check_one(request: "Request", *, quiet: bool) -> "CheckReport":
    """What would be one row among many is here a mistake in the command."""
    from threading import Event

    from theorems.cli.output import progress
    from theorems.conformance.processes.process import check_in_child
    from theorems.conformance.targets.loading import Target

    if not request.is_command:
        Target.parse(request.target, None, request.folder).require_source(request.folder)
    with progress(1) as update:
        report = check_in_child(request, lambda at: update(f"{request.target}: {at}", 0), Event())
    if report.obstacle == "no-function":
        raise UsageError(report.cause)
    if not quiet:
        _say_report(report)
    return report


def _check_many(
    requests: "Sequence[Request]", jobs: int | None, *, quiet: bool, details: bool
) -> "list[CheckReport]":
    from joblib import cpu_count

    from theorems.cli.findings import say_row
    from theorems.cli.output import progress, say
    from theorems.conformance.processes.batch import as_class, checking

    width = min(max(len(request.target) for request in requests), 48)
    reports: list[CheckReport] = []
    with (
        progress(len(requests)) as update,
        checking(as_class(requests), jobs or min(cpu_count(), 8), update) as running,
    ):
        for report in running:
            if details and not quiet:
                if reports:
                    say()
                _say_report(report)
            elif not quiet:
                say_row(report, width)
            reports.append(report)
    return reports
