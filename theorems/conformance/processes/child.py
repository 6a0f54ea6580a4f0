"""The process that loads and checks one target. It tells `process` in JSON lines, in a file."""

import faulthandler
import json
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from theorems.conformance.calls.surroundings import described
from theorems.conformance.checking import examine
from theorems.conformance.processes.request import Request
from theorems.conformance.report import CheckReport
from theorems.conformance.targets.loading import NoFunction, Target, find, load
from theorems.contracts import contract_named
from theorems.outcome import UsageError


def _die_with(parent: int) -> None:
    """If the command is killed outright, nobody else is left to end this process group."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os.killpg(0, signal.SIGKILL)


def _limit_memory(most: int) -> None:
    import resource

    with suppress(ValueError):  # the limit is lower already
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def _why_not_loaded(error: BaseException, request: Request, target: Target) -> str:
    if isinstance(error, UsageError):
        return str(error)
    cause = f"it could not be loaded: {described(error)}."
    if isinstance(error, FileNotFoundError):
        cause += " It runs in an empty folder."
    if target.is_file and not (request.definitions_only or isinstance(error, SyntaxError)):
        cause += " --definitions-only leaves out what the function does not need."
    return cause


def _check_python(
    request: Request, deadline: float, show_progress: Callable[[str], None]
) -> CheckReport:
    contract = contract_named(request.contract)
    target = Target.parse(request.target, request.function, request.folder)
    show_progress("loading")
    sys.argv = [target.place]
    try:
        target.require_source(request.folder)
        module, target = load(
            contract,
            target,
            request.folder,
            definitions_only=request.definitions_only,
            classmates=request.classmates,
        )
        implementation, origin = find(contract, target, module)
    except NoFunction as error:
        return request.obstructed("no-function", str(error))
    except BaseException as error:  # SystemExit too
        return request.obstructed("load-error", _why_not_loaded(error, request, target))
    if target.is_notebook or (target.is_file and request.definitions_only):
        origin = replace(origin, module=None)  # a test could not import it
    show_progress("its first calls")
    return examine(
        contract, implementation, origin, request.target, request.options, deadline, show_progress
    )


def _check_command(
    request: Request, deadline: float, show_progress: Callable[[str], None]
) -> CheckReport:
    from theorems.conformance.processes.programs.checking import check_program

    # A program that is killed cannot clear away its temporary files.
    os.environ["TMPDIR"] = str(Path.cwd())
    os.chdir(request.folder)
    return check_program(request, deadline, show_progress)


def main() -> None:
    home, parent = Path(sys.argv[1]), int(sys.argv[2])
    request, due = pickle.loads((home / "request").read_bytes())
    deadline = time.monotonic() + due - time.time()

    def tell(**event: Any) -> None:
        with (home / "events").open("a", encoding="utf-8") as stream:
            stream.write(json.dumps(event) + "\n")

    if os.name == "posix":
        threading.Thread(target=_die_with, args=(parent,), daemon=True).start()
        if request.most_memory:
            _limit_memory(request.most_memory)
    # A hang inside C code would keep that thread from running.
    faulthandler.dump_traceback_later(request.timeout + 30, exit=True)
    sys.dont_write_bytecode = True  # or the user's folder would gain a __pycache__
    try:
        check = _check_command if request.is_command else _check_python
        report = check(request, deadline, lambda text: tell(progress=text))
        if report.verdict == "inconclusive" and time.monotonic() >= deadline:
            report = replace(report, obstacle=report.obstacle or "timeout")
        tell(report=report.to_json())
    except UsageError as error:
        tell(usage=str(error))
    os._exit(0)  # without waiting for threads that the target left running


if __name__ == "__main__":
    main()
