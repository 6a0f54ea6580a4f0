"""The empty folder in which each call of an implementation runs."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

_MOST_FILES = 8


class Workspace:
    """Removing a folder waits for the disk, so one serves until a call leaves something in it."""

    def __init__(self) -> None:
        self._expected: set[Path] = set()
        self._folder = TemporaryDirectory(ignore_cleanup_errors=True)

    def provide_for(self, error: Exception | None) -> bool:
        """Whether a call lacked a file, by a relative path, for which later ones are provided."""
        if not isinstance(error, FileNotFoundError) or not error.filename:
            return False
        path = Path(str(error.filename))
        outside = path.is_absolute() or ".." in path.parts
        if outside or path in self._expected or len(self._expected) >= _MOST_FILES:
            return False
        self._expected.add(path)
        return True

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Holds a copy of each file that is expected, or else a folder to write it in."""
        home, folder, entries = Path.cwd(), Path(self._folder.name), list(sys.path)
        # In a notebook or a shell, the empty entry is how the user's own modules are found.
        sys.path[:] = [entry or str(home) for entry in entries]
        try:
            with chdir(folder):
                for path in self._expected:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    if (home / path).is_file():
                        shutil.copy(home / path, path)
                yield
        finally:
            sys.path[:] = entries
            if not folder.is_dir() or any(folder.iterdir()):
                self.close()
                self._folder = TemporaryDirectory(ignore_cleanup_errors=True)

    def close(self) -> None:
        self._folder.cleanup()
