"""Finding the callable that a target names. This runs the user's code."""

import importlib
import inspect
import sys
from dataclasses import dataclass
from functools import reduce
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from theorems.conformance.binding import Unbound, bindings
from theorems.conformance.reproduction import Origin
from theorems.contracts.model import Contract
from theorems.outcome import UsageError, unknown_name


@dataclass(frozen=True)
class Target:
    place: str  # a file or a module
    name: str | None
    is_file: bool

    @classmethod
    def parse(cls, text: str, function: str | None, folder: Path) -> Self:
        place, colon, name = text.rpartition(":")
        if not colon or (folder / text).is_file() or "/" in name or "\\" in name:
            place, name = text, ""
        path = folder / place
        is_file = path.is_file() or not all(part.isidentifier() for part in place.split("."))
        is_file |= place.endswith((".py", ".ipynb"))
        if is_file and not path.is_file():
            raise UsageError(f"{place} is a folder" if path.is_dir() else f"no such file: {place}")
        if is_file and path.suffix not in (".py", ""):
            raise UsageError(f"{place} is not a Python file")
        return cls(place, name or function, is_file)


def _import_file(path: Path) -> ModuleType:
    """As the script's author would run it: beside its siblings, or inside its package."""
    root, parts = path.parent, [path.stem]
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root, parts = root.parent, [root.name, *parts]
    name = ".".join(part for part in parts if part != "__init__")
    if len(parts) > 1:
        # Its siblings come before installed packages, but do not hide Python's own modules.
        installed = (i for i, entry in enumerate(sys.path) if entry.endswith("-packages"))
        sys.path.insert(next(installed, len(sys.path)), str(path.parent))
        _put_first(root)
        if parts[0] not in sys.modules:
            return importlib.import_module(name)
    _put_first(path.parent)
    spec = spec_from_file_location(name, path, loader=SourceFileLoader(name, str(path)))
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _put_first(folder: Path) -> None:
    """Let the user's `statistics.py` be imported, though the checker has loaded Python's own."""
    for file in folder.glob("*.py"):
        # The import system and numpy look these up again while they run.
        if file.stem not in ("numpy", "theorems", "__main__", "sys", "builtins", "importlib"):
            sys.modules.pop(file.stem, None)
    sys.path.insert(0, str(folder))


def import_target(target: Target, folder: Path) -> ModuleType:
    if target.is_file:
        return _import_file((folder / target.place).resolve())
    _put_first(folder)
    return importlib.import_module(target.place)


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
        raise UsageError(f"{place} defines no public function or class")
    names = ", ".join(fitting or public)
    found = "several callables that fit" if fitting else "no callable that fits"
    raise UsageError(f"{place} has {found} {contract.name}. Choose with --function: {names}")


def find(contract: Contract, target: Target, module: ModuleType) -> tuple[Any, Origin]:
    name = target.name or _only_fitting(contract, module, target.place)
    try:
        found = reduce(getattr, name.split("."), module)
    except AttributeError:
        known = [each for each, value in vars(module).items() if callable(value)]
        raise UsageError(f"{target.place}: {unknown_name('function', name, known)}") from None
    return found, Origin(name, module.__name__, getattr(module, "__file__", None))
