"""In the child process: load or lift what a request names, and have it examined."""

import shlex
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from theorems.conformance.calls.surroundings import described
from theorems.conformance.checking import examine
from theorems.conformance.discovery.candidate import candidate_named
from theorems.conformance.options import Options
from theorems.conformance.processes.request import Request
from theorems.conformance.report import CheckReport
from theorems.conformance.reproduction import Origin
from theorems.conformance.targets import stand_ins
from theorems.conformance.targets.flow import sized_global
from theorems.conformance.targets.importing import Importer, project_root, public_name
from theorems.conformance.targets.lifting.excerpt import Unliftable
from theorems.conformance.targets.loading import NoFunction, callable_named, load, only_fitting
from theorems.conformance.targets.modules import LazyModule
from theorems.conformance.targets.shielding import shield
from theorems.conformance.targets.source import SourceFile
from theorems.contracts import contract_named
from theorems.outcome import UsageError

Progress = Callable[[str], None]
Examined = Callable[[object, Origin, Options], CheckReport]


def _withdrawn(request: Request, report: CheckReport, doubt: str, remedy: str) -> CheckReport:
    """In place of a verdict that may come of how we loaded or lifted the code."""
    broken = report.root_cause.id if report.root_cause else "no law"
    return request.obstructed(None, f"it breaks {broken}, but {doubt}", remedy)


def _absent(request: Request, absence: stand_ins.Absence) -> CheckReport:
    if absence.package:
        command = shlex.join(request.command("--python", "PATH"))
        remedy = f"# Name an interpreter that has {absence.package}:\n{command}"
    else:
        remedy = "# Mend that line, or give the routine what it needs from there as a parameter."
    if absence.reason.startswith(("FileNotFoundError", "OSError")):
        remedy += "\n# Code is run in an empty folder, away from its data."
    cause = f"it needs what could not be loaded: {absence.reason}"
    return request.obstructed("load-error", cause, remedy)


def _naming(inputs: Sequence[str], outputs: Sequence[str]) -> list[str]:
    flags = [("--input", name) for name in inputs] + [("--output", name) for name in outputs]
    return [part for pair in flags for part in pair]


def _judge_script(request: Request, module: ModuleType, examined: Examined) -> CheckReport:
    from theorems.conformance.targets.lifting.feeding import lifts

    source, excerpt = request.source, request.candidate and request.candidate.excerpt
    assert source and excerpt
    flags = _naming(["DATA"] if excerpt.feed == "sample" else ["X", "Y"], ["RESULT"])
    command = shlex.join(request.command(*flags))
    naming = f"# Name the variables that hold its data and its result:\n{command}"
    wrapping = "# Put these lines into a function of the data, and it is checked as that."
    remedy = wrapping if excerpt.outputs else naming
    try:
        ways = lifts(contract_named(request.contract), source, excerpt)
    except Unliftable as refusal:
        return request.obstructed(None, f"its data cannot be replaced: {refusal}", naming)
    reports = []
    for lifted in ways:
        function, origin = lifted.function(source, module), Origin(lifted.name, None, None)
        report = request.placed(examined(function, origin, request.options))
        if report.verdict == "violates" and lifted.doubts_failure:
            report = _withdrawn(request, report, lifted.doubts_failure, remedy)
        elif report.verdict == "conforms" and lifted.doubts_pass:
            report = _withdrawn(request, report, lifted.doubts_pass, naming)
        elif report.verdict == "violates":
            cell, line = lifted.leak or (report.cell, report.line)
            report = request.with_tests(report, *_naming(excerpt.inputs, excerpt.outputs))
            return replace(report, cell=cell, line=line)
        elif report.verdict == "inconclusive":
            report = replace(report, remedy=remedy)
        if report and excerpt.feed == "noise":  # its ways differ only in how the noise is held
            return report
        reports.append(report)
    return next((each for each in reports if not each), reports[0])


def _judge_callable(request: Request, module: ModuleType, examined: Examined) -> CheckReport:
    contract, file = contract_named(request.contract), getattr(module, "__file__", None)
    asked = request.name or only_fitting(contract, module, request.place)
    implementation, name, method = callable_named(module, asked, request.place)
    source = request.source
    with suppress(UsageError):
        source = source or SourceFile.read(Path(file or ""))
    found = request.candidate or (candidate_named(contract.name, source, asked) if source else None)
    waived = (*request.options.waived, *(found.waived if found else ()))
    options = replace(request.options, method=method, waived=waived)
    # The test to paste could not import what does not load whole.
    importable = not (isinstance(module, LazyModule) and source and source.does_work)
    is_notebook = str(file).lower().endswith(".ipynb")
    origin = Origin(name, public_name(module) if importable and not is_notebook else None, file)
    request = replace(request, name=asked, candidate=found)
    report = request.placed(examined(implementation, origin, options))
    if report.verdict == "violates" and source and (size := sized_global(source, name)):
        doubt = f"it reads the global {size}, which holds for the script's own data only"
        return _withdrawn(request, report, doubt, f"# Work {size} out inside {name}.")
    return report


def judge(request: Request, scratch: Path, deadline: float, show_progress: Progress) -> CheckReport:
    """Raises `UsageError` if the options do not fit the target."""
    contract = contract_named(request.contract)  # imported before the user's modules can be found

    def examined(function: object, origin: Origin, options: Options) -> CheckReport:
        return examine(contract, function, origin, request.target, options, deadline, show_progress)

    home = request.source.path.parent if request.source else request.folder
    root = project_root(request.source.path, request.folder) if request.source else home
    replaced = stand_ins.PASSED_THROUGH if request.lazily else ()
    importer = Importer(home, root, request.other_targets, request.lazily, replaced)
    importer.install()
    shield(root, scratch)
    is_script = request.candidate and request.candidate.excerpt
    sys.argv = [request.place, *(["input"] if is_script else [])]
    show_progress("loading")
    try:
        module = load(importer, request.source or request.place, min(request.timeout / 4, 15))
        show_progress("its first calls")
        report = (_judge_script if is_script else _judge_callable)(request, module, examined)
    except NoFunction as error:
        if importer.failure and error.is_missing:
            cause = f"it could not be loaded: {importer.failure}"
            return request.obstructed("load-error", cause, "# Mend that line.")
        return request.obstructed("no-function", str(error))
    except stand_ins.Absent as absent:
        return _absent(request, absent.absence)
    except (SyntaxError, ImportError) as error:
        return _absent(request, stand_ins.Absence(described(error), getattr(error, "name", None)))
    return _absent(request, stand_ins.touched[0]) if stand_ins.touched else report
