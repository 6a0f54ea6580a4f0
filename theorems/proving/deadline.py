"""A time limit for pure Python code that works in any thread and on any platform.

Signals reach only the main thread, and Windows has no alarm. So a watcher raises an exception in
the working thread instead. That takes effect between bytecodes; the limits on the size of numbers
keep every single operation short.
"""

import ctypes
import sys
import threading
from collections.abc import Callable
from typing import TypeVar

_Result = TypeVar("_Result")

# Held around work that must not stop half way, such as an import.
UNINTERRUPTED = threading.RLock()
_STOPPING = threading.Lock()


class _Interrupt(BaseException):
    """Not an `Exception`, so that no handler on the way swallows it."""


def within(seconds: float, work: Callable[[], _Result]) -> _Result:
    """The result of the work. Raises `TimeoutError` if it takes longer."""
    # The work gets a thread of its own, so that a late interrupt can never reach the caller.
    results: list[_Result] = []
    errors: list[BaseException] = []
    exposed: list[bool] = []  # not empty while an interrupt would be caught

    def run() -> None:
        try:
            try:
                exposed.append(True)
                results.append(work())
            finally:
                with UNINTERRUPTED:  # an interrupt that is on its way arrives here at the latest
                    exposed.clear()
        except BaseException as error:
            exposed.clear()
            errors.append(error)

    worker = threading.Thread(target=run, daemon=True)
    worker.start()
    try:
        worker.join(min(seconds, threading.TIMEOUT_MAX))
    finally:  # also if the caller is interrupted
        _stop(worker, exposed)
    if results:
        return results[0]
    raise errors[0] if errors and not isinstance(errors[0], _Interrupt) else TimeoutError


def _stop(worker: threading.Thread, exposed: list[bool]) -> None:
    """Python reports and drops an exception that lands in a finaliser: hush that, and repeat."""
    if not worker.is_alive():
        return
    with _STOPPING:
        hook = sys.unraisablehook
        sys.unraisablehook = lambda e: None if e.exc_type is _Interrupt else hook(e)
        try:
            while worker.is_alive():
                with UNINTERRUPTED:
                    if exposed:
                        _interrupt(worker)
                worker.join(0.1)
        finally:
            sys.unraisablehook = hook


def _interrupt(thread: threading.Thread) -> None:
    identity = ctypes.c_ulong(thread.ident or 0)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(identity, ctypes.py_object(_Interrupt))
