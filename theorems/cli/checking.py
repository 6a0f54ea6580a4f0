"""What `theorems check` does: plan, check, write the files, and print."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from joblib import cpu_count

from theorems.cli import findings, reviews, sarif, scan, spreadsheet
from theorems.cli.output import progress, say, say_json
from theorems.cli.settings import ProjectSettings, settings_for
from theorems.conformance.checking import Options, listed
from theorems.conformance.discovery.files import rules
from theorems.conformance.processes.batch import checking
from theorems.conformance.processes.planning import Job, Order, plan, side_by_side
from theorems.conformance.processes.process import interpreter
from theorems.conformance.processes.programs.channel import words_of
from theorems.conformance.processes.request import Request
from theorems.conformance.report import CheckReport, screen
from theorems.contracts import contract_named, contract_names
from theorems.outcome import ExitCode, UsageError, exit_code, unknown_name

Writer = Callable[[Sequence[CheckReport]], None]


@dataclass(frozen=True)
class Flags:
    words: tuple[str, ...]
    only_list: bool
    commands: tuple[str, ...]
    function: str | None
    arguments: tuple[str, ...]
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    returns: str | None
    variant: tuple[str, ...]
    strict: bool
    allow_undecided: bool
    python: str | None
    seed: int
    timeout: float | None
    definitions_only: bool
    jobs: int | None
    details: bool
    as_json: bool
    csv: str | None
    sarif: str | None
    junit: str | None

    @property
    def workers(self) -> int:
        return self.jobs or min(int(cpu_count()), 8)


def _contract_and_targets(flags: Flags) -> tuple[str | None, tuple[str, ...]]:
    """A contract's name is a folder's only where it stands alone."""
    first, rest = "".join(flags.words[:1]), flags.words[1:]
    exists = os.path.lexists(first)
    if flags.commands and not first:
        raise UsageError("--command needs a contract: theorems check CONTRACT --command COMMAND")
    if flags.commands or (first in contract_names() and (rest or not exists)):
        return contract_named(first).name, rest
    if first.replace("-", "").isidentifier() and not exists:
        unknown = unknown_name("contract", first, contract_names())
        raise unknown if rest else UsageError(f"no such file: {first}, and {unknown}")
    return None, flags.words


def _known_laws(names: Sequence[str]) -> tuple[str, ...]:
    ids = [law.id for name in contract_names() if names for law in contract_named(name).laws]
    for name in set(names) - {*ids, *(each.partition(".")[2] for each in ids)}:
        raise unknown_name("law", name, ids)
    return tuple(names)


def _order(flags: Flags, settings: ProjectSettings) -> Order:
    """A flag outranks a setting."""
    contract, targets = _contract_and_targets(flags)
    values = settings.values
    options = Options(
        listed(flags.returns),
        listed(flags.variant),
        flags.strict or values.get("strict", False),
        flags.seed,
        arguments=flags.arguments,
        waived=_known_laws(values.get("ignore", ())),
    )
    python = flags.python or values.get("python")
    if python and not flags.python and (settings.folder / python).exists():
        python = str(settings.folder / python)
    return Order(
        contract,
        targets,
        options,
        flags.timeout or values.get("timeout", 60.0),
        flags.function,
        listed(flags.inputs),
        listed(flags.outputs),
        flags.definitions_only,
        interpreter(python) if python and not flags.only_list else None,
    )


def _from_here(settings: ProjectSettings, target: str) -> str:
    """A path of the settings as it would be typed here. A module keeps its name."""
    place = target.partition(":")[0]
    is_module = place.replace(".", "").isidentifier() and not (settings.folder / place).exists()
    is_module &= not place.endswith((".py", ".ipynb"))
    return target if is_module else os.path.relpath(settings.folder / target)


def _listed_orders(order: Order, settings: ProjectSettings) -> list[Order]:
    return [
        Order(
            each["contract"],
            (_from_here(settings, each["target"]),),
            replace(
                order.options,
                returns=listed(each.get("returns")),
                variants=listed(each.get("variant")),
                arguments=each.get("arg", ()),
                strict=each.get("strict", order.options.strict),
                waived=order.options.waived + _known_laws(each.get("ignore", ())),
            ),
            order.timeout,
            inputs=each.get("input", ()),
            outputs=each.get("output", ()),
            definitions_only=True,
            python=order.python,
        )
        for each in settings.values.get("targets", ())
        if order.contract in (None, each["contract"])
    ]


def _routine(job: Job) -> object:
    if isinstance(job, Request) and job.source:
        return job.source.path, job.candidate.name if job.candidate else job.name
    return job.target


def _jobs(flags: Flags, order: Order, settings: ProjectSettings) -> list[Job]:
    folder, values = Path.cwd(), settings.values
    excluded = [rules(settings.folder, values.get("exclude", ()))]
    planned = partial(plan, folder=folder, excluded=excluded, workers=flags.workers)
    if flags.commands and not order.targets and (flags.function or flags.definitions_only):
        raise UsageError("--function and --definitions-only are for Python files, not --command")
    is_bare = not (order.targets or flags.commands)
    if is_bare and not values:
        raise UsageError(
            "name a TARGET to check, such as `theorems check .`, or a --command. "
            "No pyproject.toml here has a [tool.theorems]"
        )
    if is_bare:
        paths = values["paths"] or (() if values.get("targets") else (".",))
        order = replace(order, targets=tuple(_from_here(settings, each) for each in paths))
    jobs = planned(order)
    # What the settings say of a routine holds wherever a scan comes upon it.
    if is_bare or not order.contract:
        said = [job for each in _listed_orders(order, settings) for job in planned(each)]
        roots = [Path(each.partition(":")[0]).absolute() for each in order.targets]
        said = [
            job
            for job in said
            if is_bare
            or (
                isinstance(job, Request)
                and job.source
                and any(map(job.source.path.is_relative_to, roots))
            )
        ]
        settled = set(map(_routine, said))
        jobs = [job for job in jobs if _routine(job) not in settled] + said
    for command in flags.commands:
        words_of(command)
        jobs.append(
            Request(str(order.contract), command, folder, order.options, order.timeout, True)
        )
    return jobs


def _writers(flags: Flags, allow_undecided: bool) -> list[Writer]:
    """A file that could not be written is refused now, before any work."""
    junit = partial(reviews.write_junit, allow_undecided=allow_undecided)
    formats: list[tuple[str | None, Callable[[str], Path], Callable[..., None]]] = [
        (flags.csv, spreadsheet.destination, spreadsheet.write),
        (flags.sarif, sarif.destination, reviews.write_sarif),
        (flags.junit, reviews.junit_destination, junit),
    ]
    return [partial(write, path_of(name)) for name, path_of, write in formats if name is not None]


def _say_reports(reports: Sequence[CheckReport], flags: Flags, is_scan: bool) -> None:
    whole = flags.details or (len(reports) == 1 and not is_scan)
    width = min(max(len(report.target) for report in reports), 48)
    for number, report in enumerate(reports):
        if whole:
            for line in [*([[]] if number else []), *screen(report)]:
                say(*line)
        elif not is_scan:
            findings.say_row(report, width)
    if is_scan and not whole:
        scan.say_scan(reports)
    elif len(reports) > 1:
        findings.say_groups(reports)


def run(flags: Flags) -> ExitCode:
    settings = settings_for(Path.cwd())
    order = _order(flags, settings)
    allow_undecided = flags.allow_undecided or settings.values.get("allow-undecided", False)
    writers = _writers(flags, allow_undecided)
    with progress(None) as update:
        update("looking for implementations", 0)
        jobs = _jobs(flags, order, settings)
    if flags.only_list:
        if flags.as_json:
            say_json({"format": 1, "candidates": scan.listing(jobs)})
        else:
            scan.say_listing(jobs)
        return exit_code(false=False, undecided=not (jobs or allow_undecided))
    is_scan = order.contract is None or any(map(os.path.isdir, order.targets or ["."]))
    is_scan &= not flags.commands
    is_alone = len(jobs) == 1 and not (writers or is_scan)
    with (
        progress(len(jobs)) as update,
        checking(jobs if is_alone else side_by_side(jobs), flags.workers, update) as running,
    ):
        reports = list(running)
    # What would be one row among many is here a mistake in the command.
    if is_alone and reports[0].obstacle == "no-function":
        raise UsageError(reports[0].cause)
    for write in writers:
        write(reports)
    if flags.as_json:
        say_json({"format": 1, "reports": [report.to_json() for report in reports]})
    elif reports:
        _say_reports(reports, flags, is_scan)
    if not reports:
        say(
            "Nothing here looks like the work of a contract. To check a routine all the same: "
            "theorems check CONTRACT FILE::NAME",
            error=flags.as_json,
        )
    verdicts = {report.verdict for report in reports}
    undecided = "inconclusive" in verdicts or not reports
    return exit_code(false="violates" in verdicts, undecided=undecided and not allow_undecided)
