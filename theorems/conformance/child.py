"""The process that loads and checks one target. It tells `process` in JSON lines, in a file."""

import json
import os
import signal
import sys
import threading
import time
from pathlib import Path
from typing import Any

from theorems.conformance.checking import Options, examine, inconclusive
from theorems.conformance.loading import Target, find, import_target
from theorems.conformance.report import CheckReport
from theorems.conformance.surroundings import described
from theorems.contracts import contract_named
from theorems.outcome import UsageError


def _die_with(parent: int) -> None:
    """If the command is killed outright, nobody else is left to end this process group."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os.killpg(0, signal.SIGKILL)


def _checked(request: dict[str, Any], events: Path) -> CheckReport:
    def show_progress(text: str) -> None:
        _tell(events, progress=text)

    contract, folder = contract_named(request["contract"]), Path(request["folder"])
    target = Target.parse(request["target"], request["function"], folder)
    show_progress("loading")
    sys.argv = [target.place]
    try:
        module = import_target(target, folder)
    except BaseException as error:  # SystemExit too
        cause = f"it could not be imported: {described(error)}"
        if isinstance(error, FileNotFoundError):
            cause += ". It runs in an empty folder; put a script's own work under __main__"
        return inconclusive(contract, request["target"], cause)
    implementation, origin = find(contract, target, module)
    show_progress("its first calls")
    given = request["options"]
    options = Options(
        tuple(given["returns"]), tuple(given["variants"]), given["strict"], given["seed"]
    )
    deadline = time.monotonic() + request["deadline"] - time.time()
    return examine(
        contract, implementation, origin, request["target"], options, deadline, show_progress
    )


def _tell(events: Path, **event: Any) -> None:
    with events.open("a", encoding="utf-8") as stream:
        stream.write(json.dumps(event) + "\n")


def main() -> None:
    request, events = json.loads(sys.argv[1]), Path(sys.argv[2])
    if os.name == "posix":
        threading.Thread(target=_die_with, args=(request["parent"],), daemon=True).start()
    sys.dont_write_bytecode = True  # or the user's folder would gain a __pycache__
    try:
        _tell(events, report=_checked(request, events).to_json())
    except UsageError as error:
        _tell(events, usage=str(error))
    os._exit(0)  # without waiting for threads that the target left running


if __name__ == "__main__":
    main()
