"""Finding the callable that a target names. This runs the user's code."""

import ast
import importlib
import inspect
import os
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from theorems.conformance.calls.binding import Unbound, bindings
from theorems.conformance.reproduction import Origin
from theorems.conformance.targets import definitions, notebooks
from theorems.contracts.model import Contract
from theorems.outcome import UsageError, unknown_name

_SUFFIXES = (".py", ".ipynb")


class NoFunction(UsageError):
    """The target loaded, but does not hold the one callable that was asked for."""


@dataclass(frozen=True)
class Target:
    place: str  # a file or a module
    name: str | None
    is_file: bool

    @classmethod
    def parse(cls, text: str, function: str | None, folder: Path) -> Self:
        place, colon, name = text.rpartition(":")
        if not colon or os.path.lexists(folder / text) or "/" in name or "\\" in name:
            place, name = text, ""
        is_file = os.path.isfile(folder / place) or place.endswith(_SUFFIXES)  # noqa: PTH113
        is_file |= not all(part.isidentifier() for part in place.split("."))
        return cls(place, name or function, is_file)

    @property
    def is_notebook(self) -> bool:
        return self.is_file and self.place.lower().endswith(".ipynb")

    def require_source(self, folder: Path) -> None:
        path = folder / self.place
        if self.is_file and not path.is_file():
            raise UsageError(
                f"{self.place} is a folder" if path.is_dir() else f"no such file: {self.place}"
            )
        if self.is_file and path.suffix.lower() not in (*_SUFFIXES, ""):
            raise UsageError(f"{self.place} is neither a Python file nor a notebook")


class _InstalledFirst:
    """Keeps one student's `random.py` from standing in for Python's in the whole class."""

    def __init__(self, names: Collection[str]) -> None:
        self.names, self.entries = names, list(sys.path)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return PathFinder.find_spec(name, self.entries) if name in self.names else None


def _put_first(folder: Path, classmates: Collection[str]) -> None:
    """Let the user's `statistics.py` be imported, though the checker has loaded Python's own."""
    # The import system and numpy look these up again while they run.
    kept = {"numpy", "theorems", "__main__", "sys", "builtins", "importlib", *classmates}
    for file in folder.glob("*.py"):
        if file.stem not in kept:
            sys.modules.pop(file.stem, None)
    sys.path.insert(0, str(folder))


def _enter(path: Path, classmates: Collection[str]) -> str:
    """Set up imports as the file's author has them, beside its siblings or inside its package.

    Returns the name of its module.
    """
    root, parts = path.parent, [path.stem]
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root, parts = root.parent, [root.name, *parts]
    if len(parts) > 1:
        # Its siblings come before installed packages, but do not hide Python's own modules.
        installed = (i for i, entry in enumerate(sys.path) if entry.endswith("-packages"))
        sys.path.insert(next(installed, len(sys.path)), str(path.parent))
        _put_first(root, classmates)
    if len(parts) == 1 or parts[0] in sys.modules:
        _put_first(path.parent, classmates)
    return ".".join(part for part in parts if part != "__init__")


def _empty_module(name: str, path: Path) -> ModuleType:
    spec = spec_from_file_location(name, path, loader=SourceFileLoader(name, str(path)))
    assert spec is not None
    module = module_from_spec(spec)
    # A file that is named after a library must still be able to import that library.
    sys.modules.setdefault(name, module)
    return module


def _import_file(path: Path, name: str) -> ModuleType:
    top, dot, _ = name.partition(".")
    if dot and path.suffix == ".py" and "." not in path.stem and top not in sys.modules:
        return importlib.import_module(name)
    module = _empty_module(name, path)
    SourceFileLoader(name, str(path)).exec_module(module)
    return module


def load(
    contract: Contract,
    target: Target,
    folder: Path,
    *,
    definitions_only: bool,
    classmates: Collection[str],
) -> tuple[ModuleType, Target]:
    """`classmates` are the module names of the other files that are being checked."""
    if not target.is_file:
        _put_first(folder, ())
        return importlib.import_module(target.place), target
    path = (folder / target.place).resolve()
    classmates = set(classmates) - {"estimators"}
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _InstalledFirst(classmates))
    name = _enter(path, classmates)
    if not (target.is_notebook or definitions_only):
        return _import_file(path, name), target
    module = _empty_module(name, path)
    if target.is_notebook:
        cells = notebooks.cells(path)
        vars(module).update(notebooks.BUILT_INS)
    else:
        cells = {str(path): ast.parse(decode_source(path.read_bytes()), path)}
    script = definitions.statements(cells)
    if not definitions_only:
        definitions.run_all(script, vars(module))
        return module, target
    if target.name is None:
        blank = dict(vars(module))
        definitions.run_for(None, script, vars(module))
        target = replace(target, name=_only_fitting(contract, module, target.place))
        vars(module).clear()
        vars(module).update(blank)
    definitions.run_for(str(target.name).split(".")[0], script, vars(module))
    return module, target


def _only_fitting(contract: Contract, module: ModuleType, place: str) -> str:
    public = {
        name: value
        for name, value in vars(module).items()
        if not name.startswith("_")
        and callable(value)
        and str(getattr(value, "__module__", "")).startswith(module.__name__)
    }
    guesses = {}
    for name, value in public.items():
        try:
            guessed = bindings(contract, value)[0].by_position > 0
        except Unbound:
            continue
        # A class that only holds results would fit by position.
        if not (guessed and inspect.isclass(value)) or any(
            hasattr(value, m) for m in contract.methods
        ):
            guesses[name] = guessed
    # A helper often fits by the number of its parameters. It seldom has their names.
    fitting = [name for name, guessed in guesses.items() if not guessed] or list(guesses)
    if len(fitting or public) == 1:
        return (fitting or list(public))[0]
    if not public:
        raise NoFunction(f"{place} defines no public function or class")
    names = ", ".join(fitting or public)
    found = "several callables that fit" if fitting else "no callable that fits"
    raise NoFunction(f"{place} has {found} {contract.name}. Choose with --function: {names}")


def find(contract: Contract, target: Target, module: ModuleType) -> tuple[Any, Origin]:
    name = target.name or _only_fitting(contract, module, target.place)
    try:
        found = reduce(getattr, name.split("."), module)
    except AttributeError:
        known = [
            each
            for each, value in vars(module).items()
            if callable(value) and each not in notebooks.BUILT_INS
        ]
        raise NoFunction(f"{target.place}: {unknown_name('function', name, known)}") from None
    return found, Origin(name, module.__name__, getattr(module, "__file__", None))
