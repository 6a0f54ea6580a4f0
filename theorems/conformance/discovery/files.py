"""The files of a folder that are the user's own work."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from pathspec import GitIgnoreSpec

from theorems.conformance.targets.source import SUFFIXES

_FOREIGN_FOLDERS = re.compile(
    r"\..*|__pycache__|(site|dist)-packages|node_modules|__pypackages__|.*\.egg(-info)?|build|dist"
    r"|_?vendor(ed)?|third[-_]?party|3rd[-_]?party|extern(als?)?|_build|tests?",
    re.I,
)
# Whatever their names, an environment has one of these in it.
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
_NOT_WORK = re.compile(r"(\..*|setup|conftest|noxfile|conf|manage|versioneer|test_.*)\.\w+")

# Patterns, and the folder that they start from.
Rules = tuple[Path, GitIgnoreSpec]


def rules(folder: Path, patterns: Sequence[str]) -> Rules:
    spec = GitIgnoreSpec.from_lines([])
    for pattern in patterns:
        try:
            spec += GitIgnoreSpec.from_lines([pattern])
        except (ValueError, re.error):  # git passes over a malformed line too
            continue
    return folder, spec


def _rules_in(folder: Path) -> list[Rules]:
    found = []
    for file in folder / ".git/info/exclude", folder / ".gitignore":
        if os.path.isfile(file) and os.access(file, os.R_OK):  # noqa: PTH113
            found.append(rules(folder, file.read_text("utf-8-sig", "replace").splitlines()))
    return found


def is_ignored(path: Path, inherited: Sequence[Rules], *, is_folder: bool = False) -> bool:
    """The rules of an inner folder outrank those of an outer one."""
    for folder, spec in reversed(inherited):
        if path.is_relative_to(folder):
            name = path.relative_to(folder).as_posix() + ("/" if is_folder else "")
            if (ignored := spec.check_file(name).include) is not None:
                return ignored
    return False


def _inherited(folder: Path) -> list[Rules]:
    """The rules of the repository that a folder is in."""
    top = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), folder)
    above = [each for each in reversed(folder.parents) if each.is_relative_to(top)]
    found = [rule for each in above for rule in _rules_in(each)]
    # Whoever names an ignored folder wants it checked.
    return [] if is_ignored(folder, found, is_folder=True) else found


def _is_work(entry: "os.DirEntry[str]") -> bool:
    is_code = entry.name.lower().endswith(SUFFIXES) and not _NOT_WORK.fullmatch(entry.name)
    return is_code and os.path.isfile(entry)  # noqa: PTH113


def files_in(
    folder: Path, excluded: Sequence[Rules], unreadable: Callable[[Path, OSError], None]
) -> Iterator[Path]:
    """In order of their names. `folder` is absolute. Links to folders are not followed."""

    def walk(here: Path, inherited: list[Rules]) -> Iterator[Path]:
        try:
            entries = sorted(os.scandir(here), key=lambda entry: entry.name)
        except OSError as error:
            unreadable(here, error)
            return
        names = {entry.name for entry in entries}
        if here != folder and names & _ENVIRONMENT_MARKS:
            return
        inherited = inherited + (_rules_in(here) if names & {".gitignore", ".git"} else [])
        for entry in entries:
            path = here / entry.name
            if entry.is_dir(follow_symlinks=False):
                skipped = _FOREIGN_FOLDERS.fullmatch(entry.name)
                if not (skipped or is_ignored(path, [*inherited, *excluded], is_folder=True)):
                    yield from walk(path, inherited)
            elif _is_work(entry) and not is_ignored(path, [*inherited, *excluded]):
                yield path

    return walk(folder, _inherited(folder))
