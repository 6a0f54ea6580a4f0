"""Other people's claims: those of a Python file, and those that installed packages offer."""

import runpy
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from theorems.claims.core.claim import Claim
from theorems.claims.core.page import STATED, Draft
from theorems.outcome import UsageError


def claims_in(file: Path) -> list[Claim]:
    """The file is run, as it would be by `import`."""
    if not file.is_file():
        raise UsageError(f"there is no file {file}")
    folder = str(file.resolve().parent)
    sys.path.insert(0, folder)  # it stays there: the file's functions may import when called
    writes, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        claims = _stated(lambda: [*runpy.run_path(str(file), run_name=file.stem).values()])
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(file)]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        cause = error if isinstance(error, UsageError) else f"{type(error).__name__}: {error}"
        raise UsageError(f"{file}:{line}: {cause}") from None
    finally:
        sys.dont_write_bytecode = writes
    if not claims:
        raise UsageError(f"{file} states no claim. `theorems.claim(...)` makes one.")
    return claims


@cache
def offered() -> tuple[Claim, ...]:
    """Each entry point of the group `theorems.claims` names a claim, or a module of them."""
    claims: list[Claim] = []
    for point in entry_points(group="theorems.claims"):
        try:
            claims += _stated(lambda: [it := point.load(), *vars(it).values()])  # noqa: B023
        except Exception as error:
            raise UsageError(f"the claims of {point.value} do not load: {error!r}") from None
    return tuple(dict.fromkeys(claims))


def _stated(load: Callable[[], list[object]]) -> list[Claim]:
    """Those among the values that `load` gives, and any that it makes and gives no name."""
    made: list[Draft] = []
    token = STATED.set(made)
    try:
        with redirect_stdout(sys.stderr):
            values = load()
    finally:
        STATED.reset(token)
    return [*dict.fromkeys(each.finished for each in (*made, *values) if isinstance(each, Draft))]
