"""What `theorems check` does: plan, check, write the files, and print."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from theorems.cli import findings, reviews, sarif, scan, spreadsheet
from theorems.cli.output import progress, say, say_json
from theorems.cli.settings import ProjectSettings, settings_for
from theorems.conformance.discovery.files import rules
from theorems.conformance.options import Options, listed
from theorems.conformance.processes.batch import check_all
from theorems.conformance.processes.planning import Order, plan, side_by_side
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


def _contract_and_targets(flags: Flags) -> tuple[str | None, tuple[str, ...]]:
    """A word that names both a contract and a folder is the folder only if it stands alone."""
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
        Path.cwd(),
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


def _listed_order(order: Order, settings: ProjectSettings, entry: Mapping[str, Any]) -> Order:
    options = replace(
        order.options,
        returns=listed(entry.get("returns")),
        variants=listed(entry.get("variant")),
        arguments=entry.get("arg", ()),
        strict=entry.get("strict", order.options.strict),
        waived=order.options.waived + _known_laws(entry.get("ignore", ())),
    )
    return replace(
        order,
        contract=entry["contract"],
        targets=(_from_here(settings, entry["target"]),),
        options=options,
        function=None,
        inputs=entry.get("input", ()),
        outputs=entry.get("output", ()),
        definitions_only=True,
    )


def _routine(request: Request) -> object:
    """Equal for two requests about one function, class or script."""
    name = request.candidate.name if request.candidate else request.name
    return (request.source.path, name) if request.source else request.target


def _is_among(request: Request, targets: Sequence[str]) -> bool:
    paths = (Path(each.partition(":")[0]).absolute() for each in targets)
    return request.source is not None and any(map(request.source.path.is_relative_to, paths))


def _requests(flags: Flags, order: Order, settings: ProjectSettings) -> list[Request]:
    values = settings.values
    excluded = [rules(settings.folder, values.get("exclude", ()))]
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
    requests = plan(order, excluded, flags.jobs)
    # What the settings say of a routine holds wherever a scan comes upon it.
    if is_bare or not order.contract:
        entries = [e for e in values.get("targets", ()) if order.contract in (None, e["contract"])]
        orders = [_listed_order(order, settings, each) for each in entries]
        said = [request for each in orders for request in plan(each, excluded, flags.jobs)]
        said = [each for each in said if is_bare or _is_among(each, order.targets)]
        settled = set(map(_routine, said))
        requests = [each for each in requests if _routine(each) not in settled] + said
    for command in flags.commands:
        words_of(command)  # refuses one that cannot be run
        requests.append(replace(order.request(command), is_command=True))
    return requests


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
        requests = _requests(flags, order, settings)
    if flags.only_list:
        if flags.as_json:
            say_json({"format": 1, "candidates": list(map(scan.list_entry, requests))})
        else:
            scan.say_listing(requests)
        return exit_code(false=False, undecided=not (requests or allow_undecided))
    is_scan = order.contract is None or any(map(os.path.isdir, order.targets or ["."]))
    is_scan &= not flags.commands
    is_alone = len(requests) == 1 and not (writers or is_scan)
    with progress(len(requests)) as update:
        reports = check_all(requests if is_alone else side_by_side(requests), flags.jobs, update)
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
