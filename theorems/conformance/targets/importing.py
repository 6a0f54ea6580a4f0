"""What `import` means in the user's code, inside the process that checks it.

The user's folders are not put on `sys.path`. So a `random.py`, `theorems.py` or `estimators.py` of
theirs is what their own code gets, and never what a library or the checker gets.
"""

import argparse
import builtins
import linecache
import sys
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from theorems.conformance.targets.modules import LazyModule, make_lazy, run_whole
from theorems.conformance.targets.source import SourceFile
from theorems.conformance.targets.stand_ins import Absence, StandIn
from theorems.outcome import UsageError

_OURS = ("theorems", "estimators")
# Goes before the name of a module of the user's, where a library has that name too.
_OWN = "_own_"
_import = builtins.__import__


def _display(*values: object, **options: object) -> None:
    print(*values)


def _provide_builtins() -> None:
    """What IPython and Python 2 let code use without an import."""
    shell = StandIn(Absence("IPython's magics are not run", "IPython"))
    vars(builtins).update(display=_display, get_ipython=lambda: shell, xrange=range)


def _defaults(parser: argparse.ArgumentParser, *_: object, **__: object) -> Any:
    """A script gets the defaults of its options, and a file name that nothing will open."""
    values = dict(parser._defaults)
    for action in parser._actions:
        missing = StandIn(Absence(f"the command line has no {action.dest}"))
        placeholder = "input" if action.type in (None, str) else missing
        values.setdefault(action.dest, placeholder if action.required else action.default)
    return argparse.Namespace(**values), []


def project_root(path: Path, folder: Path) -> Path:
    """The nearest folder above with the marks of a repository, else where the command was typed."""
    for parent in path.parents:
        if any((parent / mark).exists() for mark in (".git", "pyproject.toml", "setup.py")):
            return folder if parent.is_relative_to(folder) else parent
    return folder if path.is_relative_to(folder) else path.parent


class _Loader(SourceFileLoader):
    def __init__(
        self, name: str, path: str, lazily: bool, source: SourceFile | None = None
    ) -> None:
        super().__init__(name, path)
        self.lazily, self.source = lazily, source

    def exec_module(self, module: ModuleType) -> None:
        if not (self.lazily or self.path.lower().endswith(".ipynb")):
            exec(self.get_code(self.name), vars(module))  # type: ignore[arg-type]
            return
        try:
            source = self.source or SourceFile.read(Path(self.path))
        except UsageError as error:
            raise ImportError(str(error)) from None
        for cell, text in source.cells.items():
            label = source.label(cell)
            linecache.cache[label] = len(text), None, text.splitlines(True), label
        (make_lazy if self.lazily else run_whole)(module, source)


class _Overlay:
    """A module of the user's that is named like a library. The library fills in what it lacks."""

    def __init__(self, name: str, file: str) -> None:
        self._name, self._defined = name, _defined_in(file)

    def __getattr__(self, attribute: str) -> Any:
        name = _OWN + self._name if attribute in self._defined else self._name
        value = getattr(import_module(name), attribute)
        setattr(self, attribute, value)
        return value


@cache
def _defined_in(file: str) -> frozenset[str]:
    try:
        statements = SourceFile.read(Path(file)).statements
        return frozenset(name for s in statements if not s.is_import for name in s.binds)
    except UsageError:
        return frozenset()


@dataclass
class Importer:
    """Finds the user's modules, and answers the import statements in them."""

    home: Path  # the folder of the file that is checked
    root: Path
    # The other files that are checked with it, by the names of their modules. None of them hides a
    # library: one student's `random.py` is not what another's `import random` means.
    other_targets: Collection[str] = ()
    lazily: bool = False
    replaced: Collection[str] = ()  # packages that are passed through though they are installed
    failure: str | None = None  # why the file could not be imported whole
    _loaded: set[str] = field(default_factory=set)
    _package_parent: Path | None = None
    _usual_path: Collection[str] = field(default_factory=lambda: set(sys.path))

    def install(self) -> None:
        _provide_builtins()
        sys.meta_path.insert(0, self)
        builtins.__import__ = self._import
        self.start_over(lazily=self.lazily, replaced=self.replaced)

    def start_over(self, *, lazily: bool, replaced: Collection[str]) -> None:
        self.lazily, self.replaced = lazily, replaced
        if lazily:
            argparse.ArgumentParser.parse_known_args = _defaults  # type: ignore[method-assign, assignment]
        for name in [name for name in sys.modules if name.partition(".")[0] in self._loaded]:
            del sys.modules[name]

    def _own(self, name: str) -> ModuleSpec | None:
        """The user's module of this name, beside the file or in a folder above it."""
        above = [self.home, *(each for each in self.home.parents if each.is_relative_to(self.root))]
        near = [self._package_parent or self.home, self.home]
        far = [folder for each in above for folder in (each, each / "src")]
        spec = PathFinder.find_spec(name, list(map(str, [*near, *far])))
        if spec is None or not self._is_library(name, spec):
            return spec
        # Only where Python itself would look first may it hide a library.
        hides = name in _OURS or PathFinder.find_spec(name, list(map(str, near)))
        return spec if spec.loader and hides else None

    def _is_library(self, name: str, own: ModuleSpec) -> bool:
        if name in sys.stdlib_module_names or name in _OURS:
            return True
        installed = PathFinder.find_spec(name, sys.path)
        return installed is not None and installed.origin not in (own.origin, None)

    def _clash(self, name: str) -> ModuleSpec | None:
        """The user's module, if a library of that name must stay within reach.

        An installed copy of the user's own package need not: the one at hand is meant.
        """
        spec = self._own(name)
        if spec is None or not self._is_library(name, spec):
            return None
        in_use = name in (*_OURS, *sys.stdlib_module_names, *sys.modules.keys() - self._loaded)
        return spec if in_use or spec.submodule_search_locations is None else None

    def _on_added_path(self, name: str) -> ModuleSpec | None:
        """Code that says `sys.path.append("..")` runs in a scratch folder here."""
        added = [self.home / entry for entry in sys.path if entry not in self._usual_path]
        return PathFinder.find_spec(name, list(map(str, added)))

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        top = name.partition(".")[0]
        if path is not None:
            spec = PathFinder.find_spec(name, path) if top in self._loaded else None
        elif name.startswith(_OWN):
            spec = self._own(name.removeprefix(_OWN))
        else:
            spec = self._own(name) or self._on_added_path(name)
            if spec and self._is_library(name, spec) and (self._clash(name) or not self._own(name)):
                return None
        if spec is None:
            return None
        self._loaded.add(top)
        if isinstance(spec.loader, SourceFileLoader):
            file = spec.loader.path
            return spec_from_file_location(name, file, loader=_Loader(name, file, self.lazily))
        if spec.loader is None:  # a folder without `__init__.py`
            folders = list(spec.submodule_search_locations or ())
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = folders
        return spec

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        # C code imports with the globals of whoever called it, and with a list.
        if not isinstance((globals or {}).get("__loader__"), _Loader) or type(fromlist) is list:
            return _import(name, globals, locals, fromlist, level)
        top = "" if level else name.partition(".")[0]
        if top in self.replaced and not self._own(top):
            return StandIn(Absence(f"{top} is not run", top), top)
        own = self._clash(top) if top else None
        # A file that is named after a library must still be able to import that library.
        if own and own.origin != (globals or {}).get("__file__"):
            if top in _OURS or own.submodule_search_locations:
                name = _OWN + name
            elif name == top and top not in self.other_targets:
                starred = fromlist and fromlist[0] in ("*", "__name__")
                return import_module(_OWN + top) if starred else _Overlay(top, str(own.origin))
        try:
            module = _import(name, globals, locals, fromlist, level)
        except ModuleNotFoundError as error:
            frame = sys._getframe(1)
            # Inside a `try`, the code may have its own way of doing without.
            if frame.f_code.co_exceptiontable or not (self.lazily or locals is not globals):
                raise
            where = f"{Path(frame.f_code.co_filename).name}, line {frame.f_lineno}"
            return StandIn(Absence(f"ModuleNotFoundError: {error} ({where})", top), top)
        if isinstance(module, LazyModule) and fromlist:
            module.__runner__.provide(each for each in fromlist if not each.startswith("__"))
        return module

    def module_named(self, name: str) -> ModuleType:
        name = _OWN + name if self._clash(name.partition(".")[0]) else name
        _import(name)  # `import_module` would stand in a traceback, before the user's line
        return sys.modules[name]

    def module_of(self, source: SourceFile) -> ModuleType:
        """The file as a module: of its package if it is in one, so that relative imports work."""
        path = source.path
        folder, parts = path.parent, [path.stem]
        relative = any(getattr(each.node, "level", 0) for each in source.statements)
        while folder.name.isidentifier() and (
            (folder / "__init__.py").is_file() or (relative and len(parts) == 1)
        ):
            folder, parts = folder.parent, [folder.name, *parts]
        if len(parts) > 1 and path.suffix == ".py" and "." not in path.stem:
            self._package_parent = folder
            return self.module_named(".".join(part for part in parts if part != "__init__"))
        name = path.stem
        loader = _Loader(name, str(path), self.lazily, source)
        module = module_from_spec(spec_from_file_location(name, path, loader=loader))  # type: ignore[arg-type]
        key = _OWN + name if self._clash(name) or name in sys.modules else name
        self._loaded.add(key)
        sys.modules[key] = module
        # Dataclasses look a class's module up by this name.
        module.__name__ = key
        loader.exec_module(module)
        return module


def public_name(module: ModuleType) -> str:
    """What the user would import it as."""
    return module.__name__.removeprefix(_OWN)
