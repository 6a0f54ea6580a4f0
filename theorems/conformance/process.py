"""Checking a target in a child process. That contains accidents. It is not a sandbox."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from theorems.conformance.checking import Options, inconclusive
from theorems.conformance.report import CheckReport
from theorems.contracts.model import Contract
from theorems.outcome import UsageError

MOST_OUTPUT = 64 * 2**20
# The child stops calling the target at the timeout, and has this long to write its report.
_GRACE = 1.5
_ENVIRONMENT = {
    "MPLBACKEND": "Agg",  # plots go nowhere, and `show` does not wait
    "PYTHONIOENCODING": "utf-8:replace",
    "PYTHONHASHSEED": "0",
    "PYTHONFAULTHANDLER": "1",
}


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


def _last_words(output: Path) -> str:
    with output.open("rb") as stream:
        stream.seek(max(output.stat().st_size - 400, 0))
        lines = stream.read().decode("utf-8", "replace").strip().splitlines()
    return "\n".join(["\nIts output ended:", *lines[-4:]]) if lines else ""


def _watch(
    child: "subprocess.Popen[bytes]",
    events: IO[str],
    output: Path,
    timeout: float,
    show_progress: Callable[[str], None],
) -> dict[str, Any] | str:
    """The child's last event, or else the reason why there is none."""
    deadline, stage, pending = time.monotonic() + timeout + _GRACE, "starting", ""
    while True:
        status = child.poll()
        *lines, pending = (pending + events.read()).split("\n")
        for event in map(json.loads, lines):
            if "progress" not in event:
                return dict(event)
            stage = event["progress"]
            show_progress(stage)
        if status is not None:
            how = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
            return f"the process {how} during {stage}.{_last_words(output)}"
        if output.stat().st_size > MOST_OUTPUT:
            return f"it printed more than {MOST_OUTPUT // 2**20} MB of output during {stage}"
        if time.monotonic() > deadline:
            return f"it timed out after {timeout:g} s, during {stage}.{_last_words(output)}"
        time.sleep(0.02)


def check_in_child(
    contract: Contract,
    target: str,
    function: str | None,
    options: Options,
    timeout: float,
    show_progress: Callable[[str], None] = lambda text: None,
) -> CheckReport:
    """Raises `UsageError` if the target names no one callable, or the options do not fit it."""
    request = {
        "contract": contract.name,
        "target": target,
        "function": function,
        "folder": str(Path.cwd()),
        "options": asdict(options),
        "deadline": time.time() + timeout,
        "parent": os.getpid(),
    }
    with TemporaryDirectory(prefix="theorems-", ignore_cleanup_errors=True) as temporary:
        scratch, events, output = (
            Path(temporary, name) for name in ("scratch", "events", "output")
        )
        scratch.mkdir()
        command = [
            sys.executable,
            "-P",
            "-m",
            "theorems.conformance.child",
            json.dumps(request),
            str(events),
        ]
        with output.open("wb") as sink, events.open("w+", encoding="utf-8") as stream:
            child = subprocess.Popen(
                command,
                cwd=scratch,
                env=_environment(),
                stdin=subprocess.DEVNULL,
                stdout=sink,
                stderr=sink,
                start_new_session=True,
            )
            try:
                event = _watch(child, stream, output, timeout, show_progress)
            finally:
                _end(child)
    if isinstance(event, str):
        return inconclusive(contract, target, event)
    if "usage" in event:
        raise UsageError(event["usage"])
    return CheckReport.from_json(event["report"])
