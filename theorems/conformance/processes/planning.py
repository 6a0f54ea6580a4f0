"""From what the user names to one request for each thing to check. Nothing is run."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from joblib import Parallel, delayed

from theorems.conformance.checking import Options
from theorems.conformance.discovery import files
from theorems.conformance.discovery.candidate import Candidate, candidate_named
from theorems.conformance.discovery.finding import candidates_in
from theorems.conformance.processes.request import Request
from theorems.conformance.report import CheckReport
from theorems.conformance.targets.lifting.excerpt import Excerpt
from theorems.conformance.targets.source import SUFFIXES, NotPython, SourceFile
from theorems.conformance.targets.target import Target
from theorems.contracts import contract_named
from theorems.outcome import UsageError

# For each of several targets, so that one list that grows for ever does not starve the others.
MOST_MEMORY = 4 * 2**30
_FILES_FOR_A_WORKER = 400  # fewer are read before a process has started

# A request, or the report on a file that could not be read.
Job = Request | CheckReport


@dataclass(frozen=True)
class Order:
    """One use of the command, or one entry of the settings."""

    contract: str | None
    targets: tuple[str, ...]
    options: Options
    timeout: float
    function: str | None = None
    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    definitions_only: bool = False
    python: str | None = None


def _unread(order: Order, folder: Path, target: Target, cause: str) -> CheckReport:
    file = os.path.abspath(folder / target.place)  # noqa: PTH100
    report = CheckReport(order.contract or "", target.text, "inconclusive", None, (), (), cause)
    remedy = "# Mend the file, or list it under `exclude` in [tool.theorems]."
    return replace(report, file=file, obstacle="load-error", remedy=remedy)


def _with_variables(order: Order, found: Sequence[Candidate], name: str | None) -> list[Candidate]:
    """The top-level code that `--input` and `--output` are about."""
    scripts = [each for each in found if each.excerpt and name in (None, each.name)]
    if not scripts and order.contract and order.outputs:
        signs = contract_named(order.contract).signs
        feeds = [sign.feed for sign in signs if sign.feed and sign.feed != "terms"]
        if not feeds:
            raise UsageError(f"{order.contract} checks functions and classes, not top-level code")
        scripts = [Candidate(order.contract, name, 1, None, excerpt=Excerpt(feeds[0], name))]
    if order.outputs:
        scripts = list({each.contract: each for each in reversed(scripts)}.values())
    return [
        replace(each, excerpt=replace(each.excerpt, inputs=order.inputs, outputs=order.outputs))
        for each in scripts
        if each.excerpt
    ]


def _chosen(order: Order, source: SourceFile, name: str | None) -> list[Candidate]:
    found = candidates_in(source, order.contract)
    if order.inputs or order.outputs:
        return _with_variables(order, found, name)
    if name is None:
        return found
    named = [each for each in found if name in (each.name, each.full_name)]
    if order.contract and not any(each.excerpt or each.method for each in named):
        return list(filter(None, [candidate_named(order.contract, source, name)]))
    return named


def _jobs_of(order: Order, folder: Path, target: Target, is_named: bool) -> list[Job]:
    """`is_named` tells a file that the user named from one that was come upon in a folder."""
    options = order.options
    blank = Request(order.contract or "", target.text, folder, options, order.timeout)
    blank = replace(blank, place=target.place, name=target.name, python=order.python)
    if not target.is_path:
        return [replace(blank, lazily=order.definitions_only)]
    path = Path(os.path.abspath(folder / target.place))  # noqa: PTH100
    try:
        if path.suffix.lower() not in (*SUFFIXES, ""):
            raise NotPython(f"{target.place} is neither a Python file nor a notebook")
        source = SourceFile.read(path)
        found = _chosen(order, source, target.name)
    except UsageError as error:
        passed_over = isinstance(error, NotPython) and not is_named
        return [] if passed_over else [_unread(order, folder, target, str(error))]
    except Exception as error:  # such as code that is nested too deeply; it costs this row only
        return [_unread(order, folder, target, f"it could not be analysed: {error!r}")]
    whole = is_named and bool(order.contract) and not order.definitions_only
    blank = replace(blank, source=SourceFile(path, source.cells), lazily=not whole)
    # Where only private helpers are recognised, the signatures have to find what they serve.
    if is_named and order.contract and not target.name:
        found = found if any((each.name or "")[:1] != "_" for each in found) else []
    if not found:
        if is_named and target.name and not order.contract:
            raise UsageError(
                f"nothing named {target.name} in {target.place} looks like the work of a contract. "
                f"Name one: theorems check CONTRACT {target.text}"
            )
        return [blank] if is_named and order.contract else []
    keeps_text = is_named and order.contract and (len(found) == 1 or target.name)
    return [
        replace(
            blank,
            contract=each.contract,
            target=target.text
            if keeps_text or not each.name
            else f"{target.place}:{each.full_name}",
            name=each.full_name,
            candidate=each,
            options=replace(options, waived=(*options.waived, *each.waived)),
            lazily=blank.lazily or bool(each.excerpt),
        )
        for each in found
    ]


def _files(
    order: Order, folder: Path, excluded: Sequence[files.Rules], unread: list[Job]
) -> Iterator[tuple[Target, bool]]:
    def unreadable(path: Path, error: OSError) -> None:
        place = os.path.relpath(path, folder)
        cause = f"the folder cannot be read: {error.strerror}"
        unread.append(_unread(order, folder, Target(place, None, True, place), cause))

    for text in order.targets:
        for target in Target.parse(text, order.function, folder).expanded(folder):
            path = Path(os.path.abspath(folder / target.place))  # noqa: PTH100
            if not (target.is_path or order.contract):
                raise UsageError(f"no such file: {text}. A module needs a contract before it")
            if not (target.is_path and path.is_dir()):
                # A hook names every file that has changed, whatever it is.
                if order.contract or not files.is_ignored(path, excluded):
                    yield target, True
                continue
            for file in files.files_in(path, excluded, unreadable):
                place = str(Path(target.place, file.relative_to(path)))
                yield Target(place, target.name, True, place), False


def plan(order: Order, folder: Path, excluded: Sequence[files.Rules], workers: int) -> list[Job]:
    """In the order of the targets. Raises `UsageError` for one that does not exist."""
    if order.contract:
        order.options.validate(contract_named(order.contract))
    jobs = list[Job]()
    targets = list(_files(order, folder, excluded, jobs))
    workers = min(workers, len(targets) // _FILES_FOR_A_WORKER + 1)
    read = Parallel(workers)(delayed(_jobs_of)(order, folder, *each) for each in targets)
    return [job for each in read for job in each] + jobs


def side_by_side(jobs: Iterable[Job]) -> list[Job]:
    """The jobs, with what keeps each from harming the others."""
    jobs = list(jobs)
    stems = defaultdict(set)
    for each in jobs:
        if isinstance(each, Request) and each.source:
            stems[each.source.path.parent].add(each.source.path.stem)
    return [
        replace(
            each, other_targets=frozenset(stems[each.source.path.parent]), most_memory=MOST_MEMORY
        )
        if isinstance(each, Request) and each.source
        else each
        for each in jobs
    ]
