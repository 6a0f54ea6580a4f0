"""Many reports at a glance: a line for each target, and the targets grouped by fault."""

from collections import defaultdict
from collections.abc import Sequence

from theorems.cli.output import say, say_wrapped
from theorems.cli.scan import say_totals
from theorems.conformance.report import CheckReport

_STYLES = {"conforms": "green", "violates": "red", "inconclusive": "yellow"}
_OBSTACLES = {
    "load-error": "did not load",
    "no-function": "function not found",
    "timeout": "ran out of time",
    "crash": "crashed",
    "protocol-error": "broke the protocol",
    None: "could not be decided",
}


def summary(report: CheckReport) -> str:
    law = report.root_cause
    return " ".join((f"{law.id}: {law.diagnosis or ''}" if law else report.cause or "").split())


def warnings_of(report: CheckReport) -> list[str]:
    return [law.id for law in report.laws if law.outcome == "warned"]


def say_row(report: CheckReport, width: int) -> None:
    if report.root_cause:
        note = report.root_cause.id
    elif report.verdict == "inconclusive":
        note = _OBSTACLES[report.obstacle]
    else:
        warned = ", ".join(law.split(".", 1)[1] for law in warnings_of(report))
        read = report.binding.result if report.binding else ""
        note = f"as {read}; warned of {warned}" if warned else f"as {read}"
    verdict = (f"{report.verdict:<14}", _STYLES[report.verdict])
    say(verdict, f"{report.target:<{width}}  ", (note, "dim"))


def _say_faults(reports: Sequence[CheckReport]) -> None:
    groups: dict[str, list[str]] = defaultdict(list)
    for report in reports:
        if law := report.root_cause:
            diagnosis = law.diagnosis or "No known mistake explains it."
            groups[f"{law.id}: {diagnosis}"].append(report.target)
    if groups:
        say("\n", ("Wrong mathematics", "bold red"))
    for fault, targets in sorted(groups.items(), key=lambda group: -len(group[1])):
        say_wrapped(fault, f"{len(targets):>4}  ", style="bold")
        for target in targets:
            say(f"{'':8}{target}")


def _say_obstacles(reports: Sequence[CheckReport]) -> None:
    undecided = [report for report in reports if report.verdict == "inconclusive"]
    if undecided:
        say("\n", ("Not judged", "bold yellow"))
    for obstacle, heading in _OBSTACLES.items():
        if group := [report for report in undecided if report.obstacle == obstacle]:
            say(f"{len(group):>4}  ", (heading, "bold"))
        for report in group:
            say(f"{'':8}{report.target}")
            for line in (report.cause or "").splitlines():
                say_wrapped(line, " " * 10, style="dim")
            for line in (report.remedy or "").splitlines():
                say(" " * 10, (line, "dim" if line.startswith("#") else "cyan"))


def say_groups(reports: Sequence[CheckReport]) -> None:
    _say_faults(reports)
    _say_obstacles(reports)
    say()
    say_totals(reports)
