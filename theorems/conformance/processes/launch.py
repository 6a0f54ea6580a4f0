"""Starts a child process, under this interpreter or another. It is run as a script.

Another interpreter keeps its own packages. It is lent the checker, and the libraries that it lacks
for that.
"""

import gc
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path

_NEEDED = ("numpy", "mpmath", "sympy", "hypothesis", "sortedcontainers", "joblib", "cloudpickle")


class _Lender:
    def __init__(self, folders: Sequence[str]) -> None:
        self.folders = {name: list(folders) for name in _NEEDED if not find_spec(name)}
        self.folders["theorems"] = [str(Path(__file__).parents[3])]

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return PathFinder.find_spec(name, self.folders[name]) if name in self.folders else None


if __name__ == "__main__":
    gc.set_threshold(100_000)  # imports and checks build many objects, and few cycles
    sys.meta_path.insert(0, _Lender(sys.argv[3].split(os.pathsep)))
    from theorems.conformance.processes.child import main

    main()
