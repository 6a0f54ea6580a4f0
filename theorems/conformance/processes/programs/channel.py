"""JSON lines to and from a running program."""

import json
import os
import shlex
import shutil
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from theorems.conformance.processes.process import ending
from theorems.conformance.report import Obstacle
from theorems.outcome import UsageError

LONGEST_LINE = 16 * 2**20


class Breakdown(BaseException):
    """The conversation failed. No `Exception`, which the laws would hold against the program."""

    def __init__(self, obstacle: Obstacle, cause: str) -> None:
        super().__init__(cause)
        self.obstacle = obstacle


def words_of(command: str) -> list[str]:
    """The command as a shell would split it. Raises `UsageError` if it names no program."""
    try:
        words = shlex.split(command, posix=os.name == "posix")
    except ValueError as error:
        raise UsageError(f"--command {command}: {str(error).lower()}") from None
    if os.name != "posix":
        words = [word.strip('"') for word in words]
    words = [os.path.expanduser(word) for word in words]  # noqa: PTH111
    if not words:
        raise UsageError("--command is empty")
    if shutil.which(words[0]) is None:
        raise UsageError(f"--command: {words[0]} is not found, or is not executable")
    return words


def _excerpt(line: bytes) -> str:
    text = line[:640].decode("utf-8", "replace").strip()
    return text if len(text) <= 150 else f"{text[:150]}..."


class Channel:
    """The program shares this process's folder, standard error and process group."""

    def __init__(self, command: str) -> None:
        try:
            self._process = subprocess.Popen(
                words_of(command), stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
        except OSError as error:
            raise Breakdown("load-error", f"it could not be started: {error.strerror}") from None
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._line = self._call = b""

    def exchange(self, message: Mapping[str, Any]) -> dict[str, Any]:
        sent = json.dumps(message, allow_nan=False).encode() + b"\n"
        if "arguments" in message:
            self._call = sent
        # If it has gone, what it printed or how it ended says more than a broken pipe.
        with suppress(OSError):
            self._input.write(sent)
            self._input.flush()
        while (line := self._output.readline(LONGEST_LINE)).isspace():
            pass
        if not line:
            status = self._finish(patience=5)
            how = "closed its standard output" if status is None else ending(status)
            raise self.breakdown("crash", f"the program {how}")
        self._line = line
        if len(line) == LONGEST_LINE:
            raise self.refusal(f"a line may hold {LONGEST_LINE // 2**20} MB")
        with suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(line), dict):
                return reply
        raise self.refusal("that is no JSON object. Print anything else to standard error")

    def refusal(self, reason: str) -> Breakdown:
        """To raise over the last line that the program printed."""
        return self.breakdown(
            "protocol-error", f"it printed `{_excerpt(self._line)}`, but {reason}"
        )

    def breakdown(self, obstacle: Obstacle, cause: str) -> Breakdown:
        due = f"its answer to {_excerpt(self._call)}" if self._call else "its greeting"
        return Breakdown(obstacle, f"{cause}.\nThe checker was waiting for {due}.")

    def _finish(self, patience: float) -> int | None:
        """Let it finish, and write its last words. Returns its status, if it has one by then."""
        with suppress(OSError):
            self._input.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        return self._process.returncode

    def close(self) -> None:
        self._finish(patience=0.5)
        self._process.kill()
        self._process.wait()
        self._output.close()
