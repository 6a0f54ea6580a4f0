"""Checking a target in a child process. That contains accidents. It is not a sandbox."""

import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import IO, Any

from theorems.conformance.processes.request import Request
from theorems.conformance.report import CheckReport
from theorems.outcome import UsageError

MOST_OUTPUT = 64 * 2**20
# The child stops calling the target at the timeout, and has this long to write its report.
_GRACE = 1.5
_LAUNCH = str(Path(__file__).with_name("launch.py"))
_PROBE = """import sys, importlib.util
print(*sys.version_info[:2], int(importlib.util.find_spec("numpy") is not None))"""
_ENVIRONMENT = {
    "MPLBACKEND": "Agg",  # plots go nowhere, and `show` does not wait
    "PYTHONIOENCODING": "utf-8:replace",
    "PYTHONHASHSEED": "0",
    "PYTHONFAULTHANDLER": "1",
}


def _path(text: str) -> Path:
    return Path(text)


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        """The class of a path has moved between versions of Python."""
        return (_path, (str(value),)) if isinstance(value, Path) else NotImplemented


def interpreter(name: str) -> str:
    """The Python that a path, a command or the folder of an environment stands for."""
    path = Path(name).expanduser()
    inside = [path / "bin/python", path / "Scripts/python.exe", path / "python.exe"]
    found = next(filter(None, map(shutil.which, map(str, [*inside, path, name]))), None)
    if found is None:
        raise UsageError(f"--python: {name} is neither an interpreter nor an environment")
    try:
        said = subprocess.run(
            [found, "-I", "-c", _PROBE], capture_output=True, timeout=30, stdin=subprocess.DEVNULL
        )
        major, minor, has_numpy = map(int, said.stdout.split())
    except (OSError, ValueError, subprocess.TimeoutExpired):
        raise UsageError(f"--python: {name} does not run as Python 3") from None
    if (major, minor) < (3, 11):
        raise UsageError(f"--python: {name} is Python {major}.{minor}, and 3.11 or later is needed")
    if not has_numpy and (major, minor) != sys.version_info[:2]:
        raise UsageError(f"--python: the checker needs numpy there: {found} -m pip install numpy")
    # A link is not followed, for that would leave the environment.
    return os.path.abspath(found)  # noqa: PTH100


def _environment() -> dict[str, str]:
    # The child starts in another folder, so relative paths must be made absolute.
    entries = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    path = os.pathsep.join(str(Path(entry).resolve()) for entry in entries)
    return {"OMP_NUM_THREADS": "1", **os.environ, **_ENVIRONMENT, "PYTHONPATH": path}


def _end(child: "subprocess.Popen[bytes]") -> None:
    if os.name == "posix":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()
    child.wait()


def _size(output: IO[bytes]) -> int:
    return os.fstat(output.fileno()).st_size


def _with_output(report: CheckReport, request: Request, output: IO[bytes]) -> CheckReport:
    if request.is_command and report.verdict == "inconclusive":
        heading, most = "Its standard error ended:", 20
    elif report.obstacle in ("crash", "timeout"):
        heading, most = "Its output ended:", 4
    else:
        return report
    output.seek(max(_size(output) - 100 * most, 0))
    lines = output.read(100 * most).decode("utf-8", "replace").strip().splitlines()[-most:]
    cause = "\n".join([str(report.cause), heading, *lines])
    return replace(report, cause=cause) if lines else report


def ending(status: int) -> str:
    return f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"


def _crashed(request: Request, stage: str, accident: str) -> CheckReport:
    is_script = stage == "loading" and not request.lazily
    remedy = "# Leave out the script's own work: --definitions-only" if is_script else None
    return request.obstructed("crash", f"{accident} during {stage}.", remedy)


def _timed_out(request: Request, stage: str) -> CheckReport:
    cause = f"it timed out after {request.timeout:g} s, during {stage}."
    if request.is_command and stage in ("its greeting", "its first calls"):
        cause += " A program must flush its output after each line."
    return request.obstructed("timeout", cause, request.more_time)


def _watch(
    request: Request,
    child: "subprocess.Popen[bytes]",
    events: IO[str],
    output: IO[bytes],
    show_progress: Callable[[str], None],
    stop: Event,
) -> CheckReport:
    deadline, stage, pending = time.monotonic() + request.timeout + _GRACE, "starting", ""
    while not stop.wait(0.02):
        status = child.poll()
        *lines, pending = (pending + events.read()).split("\n")
        for event in map(json.loads, lines):
            if "usage" in event:
                raise UsageError(event["usage"])
            if "report" in event:
                return CheckReport.from_json(event["report"])
            stage = event["progress"]
            show_progress(stage)
        if status is not None:
            return _crashed(request, stage, f"the process {ending(status)}")
        if _size(output) > MOST_OUTPUT:
            return _crashed(
                request, stage, f"it printed more than {MOST_OUTPUT >> 20} MB of output"
            )
        if time.monotonic() > deadline:
            return _timed_out(request, stage)
    return request.obstructed(None, "the check was stopped")


def _run(request: Request, show_progress: Callable[[str], None], stop: Event) -> CheckReport:
    with TemporaryDirectory(prefix="theorems-", ignore_cleanup_errors=True) as temporary:
        home = Path(temporary)
        (home / "scratch").mkdir()
        with (home / "request").open("wb") as stream:
            _Pickler(stream, protocol=5).dump((request, time.time() + request.timeout))
        launch = [request.python or sys.executable, "-P", _LAUNCH]
        with (
            (home / "output").open("w+b") as output,
            (home / "events").open("w+", encoding="utf-8") as events,
        ):
            child = subprocess.Popen(
                [*launch, temporary, str(os.getpid()), os.pathsep.join(filter(None, sys.path))],
                cwd=home / "scratch",
                env=_environment(),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            try:
                report = _watch(request, child, events, output, show_progress, stop)
            finally:
                _end(child)
            return _with_output(report, request, output)


def check_in_child(
    request: Request, show_progress: Callable[[str], None], stop: Event
) -> CheckReport:
    """Ends early once `stop` is set. Raises `UsageError` if the options do not fit the target."""
    stages = list[str]()

    def note(stage: str) -> None:
        stages.append(stage)
        show_progress(stage)

    report = _run(request, note, stop)
    if report.obstacle != "timeout" or stages != ["loading"] or request.lazily:
        return report
    # A script that sleeps or waits uses no CPU time. Its definitions may load all the same.
    again = _run(replace(request, lazily=True), show_progress, stop)
    return report if again.obstacle == "no-function" else again
