"""The process that loads and checks one target. It tells `process` in JSON lines, in a file."""

import faulthandler
import json
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from theorems.conformance.processes.judging import judge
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


def main() -> None:
    home, parent = Path(sys.argv[1]), int(sys.argv[2])
    request, due = pickle.loads((home / "request").read_bytes())
    deadline = time.monotonic() + due - time.time()

    def tell(**event: Any) -> None:
        with (home / "events").open("a", encoding="utf-8") as stream:
            stream.write(json.dumps(event) + "\n")

    def show_progress(text: str) -> None:
        tell(progress=text)

    if os.name == "posix":
        threading.Thread(target=_die_with, args=(parent,), daemon=True).start()
        if request.most_memory:
            _limit_memory(request.most_memory)
    # A hang inside C code would keep `_die_with` from running.
    faulthandler.dump_traceback_later(request.timeout + 30, exit=True)
    # A process that is killed cannot clear away its temporary files.
    os.environ["TMPDIR"] = str(Path.cwd())
    sys.dont_write_bytecode = True  # or the user's folder would gain a __pycache__
    try:
        if request.is_command:
            from theorems.conformance.processes.programs.checking import check_program

            os.chdir(request.folder)
            report = check_program(request, deadline, show_progress)
        else:
            report = judge(request, home.resolve(), deadline, show_progress)
        if report.verdict == "inconclusive" and time.monotonic() >= deadline:
            obstacle = report.obstacle or "timeout"
            report = replace(report, obstacle=obstacle, remedy=request.more_time)
        tell(report=report.to_json())
    except UsageError as error:
        tell(usage=str(error))
    except Exception:
        cause = f"theorems itself failed.\n{traceback.format_exc(limit=-2).rstrip()}"
        tell(report=request.obstructed("crash", cause).to_json())
    os._exit(0)  # without waiting for threads that the target left running
