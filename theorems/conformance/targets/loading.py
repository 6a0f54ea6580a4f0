"""Getting the callable that is to be checked. This runs the user's code."""

import ast
import inspect
from collections.abc import Iterator
from functools import reduce
from types import ModuleType
from typing import Any

from theorems.conformance.calls.assigning import Unbound
from theorems.conformance.calls.binding import bindings
from theorems.conformance.calls.surroundings import Stalled, cpu_limited, described, whereabouts
from theorems.conformance.targets import stand_ins
from theorems.conformance.targets.importing import Importer
from theorems.conformance.targets.modules import LazyModule
from theorems.conformance.targets.source import SourceFile
from theorems.contracts.model import Contract
from theorems.contracts.names import words
from theorems.outcome import UsageError, unknown_name

# A routine that trains may leave predicting to a function with one of these words in its name.
_PREDICTORS = ("predict", "classif", "hypothesis", "vote", "apply")


class NoFunction(UsageError):
    """The target loaded, but does not hold the one callable that was asked for."""

    def __init__(self, message: str, *, is_missing: bool = True) -> None:
        super().__init__(message)
        self.is_missing = is_missing


def load(importer: Importer, place: SourceFile | str, seconds: float) -> ModuleType:
    """A file, or a module by its name: whole if that CPU time will do, else as far as needed."""

    def module() -> ModuleType:
        return importer.module_named(place) if isinstance(place, str) else importer.module_of(place)

    if importer.lazily:
        return module()
    try:
        with cpu_limited(seconds):
            return module()
    except Stalled as error:
        failure = f"it was still running after {seconds:g} s{whereabouts(error)}"
    except BaseException as error:  # SystemExit too
        failure = described(error)
    importer.start_over(lazily=True, replaced=stand_ins.PASSED_THROUGH)
    importer.failure = failure
    stand_ins.touched.clear()
    return module()


def _defined(module: ModuleType) -> dict[str, Any]:
    if isinstance(module, LazyModule):
        flow = module.__runner__.flow
        module.__runner__.define_all()
        broken = [each.error for each in flow.statements if each.error]
        if broken and not flow.definitions:
            raise broken[0]
    return {
        name: value
        for name, value in vars(module).items()
        if callable(value) and str(getattr(value, "__module__", "")).startswith(module.__name__)
    }


def only_fitting(contract: Contract, module: ModuleType, place: str) -> str:
    """Where nothing in a file looks like the method, the signatures have to decide."""
    public = {name: value for name, value in _defined(module).items() if name[0] != "_"}
    guesses = {}
    for name, value in public.items():
        try:
            guessed = bindings(contract, value)[0].by_position > 0
        except Unbound:
            continue
        # A class that only holds results would fit by position.
        has_method = any(hasattr(value, method) for method in contract.methods)
        if has_method or not (guessed and inspect.isclass(value)):
            guesses[name] = guessed
    # Parameters that fit by their names outrank those that fit only by their number.
    fitting = [name for name, guessed in guesses.items() if not guessed] or list(guesses)
    if len(fitting or public) == 1:
        return (fitting or list(public))[0]
    if not public:
        raise NoFunction(
            f"{place} defines no public function or class. "
            "For top-level code, name its variables with --input and --output"
        )
    names = ", ".join(fitting or public)
    found = "several callables that fit" if fitting else "no callable that fits"
    message = f"{place} has {found} {contract.name}. Choose with --function: {names}"
    raise NoFunction(message, is_missing=False)


def _companions(module: LazyModule, name: str) -> Iterator[str]:
    """The functions that may finish its work, which the binder looks for beside it."""
    for each in module.__runner__.flow.statements:
        if isinstance(each.node, ast.FunctionDef):
            said = words(each.node.name)
            if any(word.startswith(_PREDICTORS) or word in words(name) for word in said):
                yield each.node.name


def callable_named(module: ModuleType, name: str, place: str) -> tuple[Any, str, str | None]:
    """The callable and its name. For a method that needs an object: its class, and the method."""
    top, *path = name.split(".")
    if isinstance(module, LazyModule):
        module.__runner__.provide([top, *_companions(module, top)])
    try:
        owners = [reduce(getattr, [top, *path][:end], module) for end in range(len(path) + 2)]
    except AttributeError:
        raise NoFunction(f"{place}: {unknown_name('function', name, _defined(module))}") from None
    if absence := stand_ins.absence_of(owners[-1]):
        raise stand_ins.Absent(absence)
    if inspect.isclass(owner := owners[-2]) and inspect.isfunction(
        inspect.getattr_static(owner, path[-1], None)
    ):
        return owner, name.rpartition(".")[0], path[-1]
    return owners[-1], name, None
