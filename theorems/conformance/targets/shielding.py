"""Keeping what the user's code writes out of the user's folder.

It runs in a scratch folder, but may write beside its own `__file__`, and so replace real results
with those of a probe. Such a file goes to a mirror instead. This is no sandbox.
"""

import builtins
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

_WRITES = os.O_WRONLY | os.O_RDWR
# The audit events that change a file, with the places of the paths among their arguments.
_CHANGES = {
    "os.rename": (0, 1),
    **dict.fromkeys(("os.remove", "os.rmdir", "os.truncate", "os.chmod", "shutil.rmtree"), (0,)),
    **dict.fromkeys(("os.link", "os.symlink"), (1,)),
}


def shield(folder: Path, scratch: Path) -> None:
    """From now on, in this process."""
    plain_open, plain_mkdir = io.open, os.mkdir

    def mirrored(path: object) -> Path | None:
        if not isinstance(path, str | bytes | os.PathLike):
            return None
        real = Path(os.path.realpath(os.fsdecode(path)))
        exempt = real.is_relative_to(scratch) or real.is_relative_to("/dev")
        if exempt or not real.is_relative_to(folder):
            return None
        return scratch / "mirror" / real.relative_to(folder)

    def redirected_open(file: Any, mode: str = "r", *args: Any, **keywords: Any) -> Any:
        if mirror := mirrored(file):
            if set(mode) & set("wax+"):
                mirror.parent.mkdir(parents=True, exist_ok=True)
            if set(mode) & set("wax+") or mirror.is_file():
                file = mirror
        return plain_open(file, mode, *args, **keywords)

    def redirected_mkdir(path: Any, *args: Any, **keywords: Any) -> None:
        if mirror := mirrored(path):
            mirror.mkdir(parents=True, exist_ok=True)
        else:
            plain_mkdir(path, *args, **keywords)

    def refuse_others(event: str, arguments: Sequence[Any]) -> None:
        writes = event == "open" and arguments[2] & _WRITES
        for place in (0,) if writes else _CHANGES.get(event, ()):
            if mirrored(arguments[place]):
                raise PermissionError(f"{arguments[place]} is left as it is during a check")

    vars(builtins)["open"] = vars(io)["open"] = redirected_open
    vars(os)["mkdir"] = redirected_mkdir
    sys.addaudithook(refuse_others)
