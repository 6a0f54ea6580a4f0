"""From what the user names to one request for each thing to check. Nothing is run."""

import gc
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from theorems.conformance.discovery import files
from theorems.conformance.discovery.candidate import Candidate, candidate_named
from theorems.conformance.discovery.finding import candidates_in
from theorems.conformance.options import Options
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


@dataclass(frozen=True)
class Order:
    """One use of the command, or one entry of the settings."""

    contract: str | None
    targets: tuple[str, ...]
    folder: Path  # where the command was typed
    options: Options
    timeout: float
    function: str | None = None
    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    definitions_only: bool = False
    python: str | None = None

    def path(self, target: Target) -> Path:
        """Links are not followed, so that a report names the file as the user does."""
        return Path(os.path.abspath(self.folder / target.place))  # noqa: PTH100

    def request(self, text: str) -> Request:
        return Request(self.contract or "", text, self.folder, self.options, self.timeout)


def workers_for(tasks: int, most: int | None) -> int:
    """By default one for each core, up to 8."""
    if tasks <= 1:
        return 1
    from joblib import cpu_count  # slow to import, and one task does not need it

    return min(tasks, most or min(int(cpu_count()), 8))


def _unread(order: Order, target: Target, cause: str) -> Request:
    report = CheckReport(order.contract or "", target.text, "inconclusive", None, (), (), cause)
    remedy = "# Mend the file, or list it under `exclude` in [tool.theorems]."
    report = replace(report, file=str(order.path(target)), obstacle="load-error", remedy=remedy)
    return replace(order.request(target.text), unread=report)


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


def _requests(order: Order, target: Target, is_named: bool) -> list[Request]:
    """`is_named` tells a file that the user named from one that was come upon in a folder."""
    blank = order.request(target.text)
    blank = replace(blank, place=target.place, name=target.name, python=order.python)
    if not target.is_path:
        return [replace(blank, lazily=order.definitions_only)]
    path = order.path(target)
    try:
        if path.suffix.lower() not in (*SUFFIXES, ""):
            raise NotPython(f"{target.place} is neither a Python file nor a notebook")
        source = SourceFile.read(path)
        found = _chosen(order, source, target.name)
    except UsageError as error:
        passed_over = isinstance(error, NotPython) and not is_named
        return [] if passed_over else [_unread(order, target, str(error))]
    except Exception as error:  # such as code that is nested too deeply; it costs this row only
        return [_unread(order, target, f"it could not be analysed: {error!r}")]
    if not found and is_named and target.name and not order.contract:
        raise UsageError(
            f"nothing named {target.name} in {target.place} looks like the work of a contract. "
            f"Name one: theorems check CONTRACT {target.text}"
        )
    is_direct = is_named and bool(order.contract)  # as in `check CONTRACT FILE`
    lazily = order.definitions_only or not is_direct
    blank = replace(blank, source=SourceFile(path, source.cells), lazily=lazily)
    # Where nothing but private helpers is recognised, the child looks for a signature that fits.
    only_private = not target.name and all((each.name or "").startswith("_") for each in found)
    if is_direct and (only_private or not found):
        return [blank]
    keeps_text = is_direct and (len(found) == 1 or target.name)
    return [
        replace(
            blank,
            contract=each.contract,
            target=f"{target.place}:{each.full_name}"
            if each.name and not keeps_text
            else target.text,
            name=each.full_name,
            candidate=each,
            options=replace(order.options, waived=(*order.options.waived, *each.waived)),
            lazily=lazily or bool(each.excerpt),
        )
        for each in found
    ]


def _in_worker(order: Order, target: Target, is_named: bool) -> list[Request]:
    gc.set_threshold(100_000)  # as in the command's own process
    return _requests(order, target, is_named)


def _files(
    order: Order, excluded: Sequence[files.Rules], unread: list[Request]
) -> Iterator[tuple[Target, bool]]:
    """Each with whether the user named it. A folder that cannot be read is added to `unread`."""

    def unreadable(path: Path, error: OSError) -> None:
        place = os.path.relpath(path, order.folder)
        cause = f"the folder cannot be read: {error.strerror}"
        unread.append(_unread(order, Target(place, None, True, place), cause))

    for text in order.targets:
        for target in Target.parse(text, order.function, order.folder).expanded(order.folder):
            path = order.path(target)
            if not (target.is_path or order.contract):
                raise UsageError(f"no such file: {text}. A module needs a contract before it")
            if target.is_path and path.is_dir():
                for file in files.files_in(path, excluded, unreadable):
                    place = str(Path(target.place, file.relative_to(path)))
                    yield Target(place, target.name, True, place), False
            # A hook names every file that has changed, so `exclude` holds for named files too.
            elif order.contract or not files.is_ignored(path, excluded):
                yield target, True


def plan(order: Order, excluded: Sequence[files.Rules], most_workers: int | None) -> list[Request]:
    """In the order of the targets. Raises `UsageError` for one that does not exist."""
    if order.contract:
        order.options.validate(contract_named(order.contract))
    unread = list[Request]()
    targets = list(_files(order, excluded, unread))
    read: Iterable[list[Request]] = (_requests(order, *each) for each in targets)
    if (workers := workers_for(len(targets) // _FILES_FOR_A_WORKER + 1, most_workers)) > 1:
        from joblib import Parallel, delayed

        read = Parallel(workers)(delayed(_in_worker)(order, *each) for each in targets)
    return [request for each in read for request in each] + unread


def side_by_side(requests: Sequence[Request]) -> list[Request]:
    """With what keeps each from harming the others."""
    stems = defaultdict(set)
    for path in (each.source.path for each in requests if each.source):
        stems[path.parent].add(path.stem)
    return [
        replace(each, other_targets=stems[each.source.path.parent], most_memory=MOST_MEMORY)
        if each.source
        else each
        for each in requests
    ]
