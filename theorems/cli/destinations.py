"""The files that a command is asked to write. None replaces anything but an earlier one."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from theorems.outcome import UsageError


@contextmanager
def _writing(name: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"cannot write {name}: {error.strerror}") from None


@dataclass(frozen=True)
class Format:
    flag: str
    noun: str
    suffixes: tuple[str, ...]
    is_ours: Callable[[str], bool]  # by the start of a file

    def _require_ours(self, path: Path) -> None:
        if not path.exists():
            return
        with path.open("r+", encoding="utf-8-sig", errors="replace") as file:
            start = file.read(1000).strip()
        if start and not self.is_ours(start):
            raise UsageError(
                f"{path} is not {self.noun} as {self.flag} writes it. Choose another name"
            )

    def destination(self, name: str) -> Path:
        """Where the file will go. Raises `UsageError` now, if it could not be written later."""
        path = Path(os.path.realpath(os.path.expanduser(name)))  # noqa: PTH111
        # With the name forgotten, `--csv submissions/*.py` would overwrite the first submission.
        if path.suffix.lower() not in self.suffixes:
            endings = " or ".join(self.suffixes)
            raise UsageError(
                f"{self.flag} needs a file name that ends in {endings}, and {path} does not"
            )
        with _writing(name):
            self._require_ours(path)
            TemporaryDirectory(dir=path.parent).cleanup()
        return path

    def replace(self, path: Path, content: bytes) -> None:
        """A file that is there already is replaced in one step, or not at all."""
        with _writing(path), TemporaryDirectory(dir=path.parent) as folder:
            self._require_ours(path)
            draft = Path(folder, path.name)
            draft.write_bytes(content)
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
