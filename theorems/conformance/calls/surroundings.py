"""What is set up around each call of an implementation, and put back afterwards."""

import builtins
import dis
import io
import random
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from theorems.conformance.calls.workers import keep_in_this_process
from theorems.conformance.calls.workspace import Workspace
from theorems.contracts.shared.observing import patch

_OURS = str(Path(__file__).parents[2])
_PYTHON = str(Path(random.__file__).parent)


class Stalled(BaseException):
    """A call used up its time. No `except Exception` in the code under test can swallow it."""


def whereabouts(error: BaseException) -> str:
    """The innermost line of the user's own code that the exception passed through."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((_OURS, "<"))
        if Path(frame.filename).parent.as_posix() != _PYTHON
    ]
    if not frames:
        return ""
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    return f" ({Path(own[-1].filename).name}, line {own[-1].lineno})"


def is_deliberate(error: BaseException) -> bool:
    """Whether it comes from a `raise` or an `assert` in the file of the code that was called."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    files = [f.f_code.co_filename for f in frames if not f.f_code.co_filename.startswith(_OURS)]
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if last is None or [last.tb_frame.f_code.co_filename] != files[:1]:
        return False
    return dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS"


def described(error: BaseException) -> str:
    message = " ".join(str(error).split())
    message = message if len(message) <= 200 else f"{message[:200]}..."
    return f"{type(error).__name__}{': ' if message else ''}{message}{whereabouts(error)}"


def _seed(stack: ExitStack, seed: int) -> None:
    """Code that draws from a global or unseeded generator then repeats itself for one seed."""
    stack.callback(random.setstate, random.getstate())
    stack.callback(np.random.set_state, np.random.get_state())
    random.seed(seed)
    np.random.seed(seed)
    # numpy takes the entropy of an unseeded generator from this name.
    patch(stack, np.random.bit_generator, "randbits", random.Random(seed).getrandbits)
    plain_seed, supply = random.Random.seed, random.Random(seed + 1)

    def seed_from_supply(self: random.Random, a: Any = None, version: int = 2) -> None:
        plain_seed(self, supply.getrandbits(128) if a is None else a, version)

    patch(stack, random.Random, "seed", seed_from_supply)
    patch(stack, random, "seed", partial(seed_from_supply, random.random.__self__))  # type: ignore[attr-defined]


@contextmanager
def cpu_limited(seconds: float | None) -> Iterator[None]:
    """Raises `Stalled` after this much CPU time, which a busy machine does not use up."""
    is_main = threading.current_thread() is threading.main_thread()
    if seconds is None or not (is_main and hasattr(signal, "setitimer")):
        yield
        return

    def stop(number: int, frame: FrameType | None) -> None:
        raise Stalled

    previous = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.5)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def _no_input(prompt: object = "") -> str:
    raise EOFError("it waits for somebody to type")


@contextmanager
def surroundings(workspace: Workspace, seed: int, seconds: float | None) -> Iterator[None]:
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(np.errstate(all="ignore"))
        # Several times as quick as the default for code that prints each step.
        stack.enter_context(np.printoptions(formatter={"float_kind": str}))
        _seed(stack, seed)
        stack.enter_context(workspace.entered())
        keep_in_this_process(stack)
        patch(stack, builtins, "input", _no_input)
        patch(stack, sys, "stdin", io.StringIO())
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            before = set(pyplot.get_fignums())
            stack.callback(lambda: [pyplot.close(n) for n in set(pyplot.get_fignums()) - before])
            patch(stack, pyplot, "show", lambda *given, **named: None)
        stack.enter_context(cpu_limited(seconds))
        yield
