"""A file, folder or module as it is typed, with the name of a callable in it or without."""

import glob
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from theorems.conformance.targets.source import SUFFIXES
from theorems.outcome import UsageError

_NAMED = re.compile(r"(.+?)::?(\w+(?:(?:\.|::)\w+)*)", re.S)


@dataclass(frozen=True)
class Target:
    place: str
    name: str | None  # dotted
    is_path: bool
    text: str  # what a report calls it

    @classmethod
    def parse(cls, text: str, function: str | None, folder: Path) -> Self:
        named = None if os.path.lexists(folder / text) else _NAMED.fullmatch(text)
        place, name = (named[1], named[2].replace("::", ".")) if named else (text, None)
        is_path = os.path.exists(folder / place) or place.endswith(SUFFIXES)  # noqa: PTH110
        is_path |= not all(part.isidentifier() for part in place.split("."))
        # With a callable named, a package is a module and no folder.
        is_package = name and place.isidentifier() and (folder / place).is_dir()
        return cls(place, name or function, is_path and not is_package, text)

    def expanded(self, folder: Path) -> list[Self]:
        """The targets that a pattern stands for, where no shell has done that. Else itself."""
        if not self.is_path or os.path.lexists(folder / self.place):
            return [self]
        pattern = os.path.expanduser(self.place)  # noqa: PTH111
        found = sorted(glob.glob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207
        if not found:
            is_pattern = glob.escape(pattern) != pattern
            raise UsageError(f"{'no file matches' if is_pattern else 'no such file:'} {self.place}")
        rest = self.text.removeprefix(self.place)
        return [replace(self, place=path, text=path + rest) for path in found]
