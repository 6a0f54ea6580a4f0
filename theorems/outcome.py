"""What every report and command shares: exit codes and the two errors that callers catch."""

from collections.abc import Iterable
from difflib import get_close_matches
from enum import IntEnum


class ExitCode(IntEnum):
    HOLDS = 0
    FALSE = 1
    USAGE = 2
    UNDECIDED = 3


class UsageError(ValueError):
    """An unknown name, a pattern that matches nothing or a malformed file."""


class VerificationError(AssertionError):
    """Raised by a report's `raise_for_failure()` unless everything in it passed."""


def exit_code(*, false: bool, undecided: bool) -> ExitCode:
    """Something false outranks something undecided."""
    if false:
        return ExitCode.FALSE
    return ExitCode.UNDECIDED if undecided else ExitCode.HOLDS


def unknown_name(kind: str, name: str, known: Iterable[str]) -> UsageError:
    """The error for a name that is not among `known`, with the nearest one that is."""
    nearest = get_close_matches(name, list(known), n=1, cutoff=0.3)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return UsageError(f"unknown {kind} {name!r}.{hint}")
