"""What takes the place of a package or a value that is not there, and notices if it matters."""

import dis
import inspect
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from numbers import Number
from typing import Any, NoReturn

# Packages that show, log or speed up, and leave the answer as it is.
PASSED_THROUGH = {
    *("matplotlib", "mpl_toolkits", "seaborn", "plotly", "bokeh", "altair", "IPython", "graphviz"),
    *("tqdm", "progressbar", "alive_progress", "rich", "tabulate", "prettytable", "texttable"),
    *("termcolor", "colorama", "loguru", "structlog", "icecream", "wandb", "mlflow", "streamlit"),
    *("numba", "line_profiler", "memory_profiler", "beartype", "typeguard"),
}
_RANGES = ("trange", "tnrange", "prange")
_PROGRESS_BARS = ("tqdm", "tqdm_notebook", "track", "progressbar", "alive_it")


@dataclass(frozen=True)
class Absence:
    reason: str
    package: str | None = None

    @property
    def is_passed_through(self) -> bool:
        return self.package in PASSED_THROUGH


class Absent(ImportError):
    def __init__(self, absence: Absence) -> None:
        super().__init__(absence.reason)
        self.absence = absence


# Every absence that code has run into. An `except` in that code cannot hide one.
touched: list[Absence] = []


def _touch(absence: Absence) -> NoReturn:
    touched.append(absence)
    raise Absent(absence)


def _cannot_change(value: object) -> bool:
    return value is None or isinstance(value, str | Number | StandIn)


class StandIn:
    """Its attributes and calls give further stand-ins. Asking one for a value is a touch."""

    _items: Iterable[Any] | None

    def __init__(self, absence: Absence, name: str = "", items: Iterable[Any] | None = None):
        vars(self).update(_absence=absence, _name=name, _items=items)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or "_absence" not in vars(self):
            raise AttributeError(name)
        return StandIn(self._absence, name)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        absence = self._absence
        if not absence.is_passed_through:
            # It might have shuffled or filled what it was given.
            if not all(map(_cannot_change, [*args, *keywords.values()])):
                _touch(absence)
        elif self._name in _RANGES:
            return StandIn(absence, items=range(*args))
        elif self._name in _PROGRESS_BARS:
            return StandIn(absence, items=args[0] if args else keywords.get("iterable"))
        elif len(args) == 1 and (inspect.isfunction(args[0]) or inspect.isclass(args[0])):
            return args[0]  # a decorator
        return StandIn(absence)

    def __iter__(self) -> Iterator[Any]:
        if self._items is not None:
            return iter(self._items)
        frame = sys._getframe(1)
        operation, count = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
        if dis.opname[operation] != "UNPACK_SEQUENCE":  # as in `figure, axes = subplots()`
            _touch(self._absence)
        return iter([StandIn(self._absence)] * count)

    def __enter__(self) -> "StandIn":
        return self

    def __exit__(self, *error: object) -> None:
        return None

    def __getitem__(self, key: object) -> "StandIn":
        return StandIn(self._absence)

    __or__ = __ror__ = __getitem__  # as in an annotation

    def __setitem__(self, key: object, value: object) -> None:
        return None

    def __format__(self, specification: str) -> str:
        return "?"

    def __mro_entries__(self, bases: object) -> tuple[type, ...]:
        """A missing base class matters once the user's code asks for something of it."""
        absence = self._absence

        class Base:
            def __init__(self, *args: Any, **keywords: Any) -> None:
                if args or keywords:
                    _touch(absence)

            def __getattr__(self, name: str) -> Any:
                asking = sys._getframe(1).f_globals.get("__name__")
                if asking == type(self).__module__ and not name.startswith("__"):
                    touched.append(absence)
                raise AttributeError(name)

        return (Base,)

    def _value(self, *args: object, **keywords: object) -> NoReturn:
        _touch(self._absence)

    __hash__ = object.__hash__


# Whatever asks for a value is a touch.
_QUESTIONS = "bool int float index len array contains round neg abs invert eq ne lt le gt ge"
_ARITHMETIC = ["add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow", "and"]
for _each in (*_QUESTIONS.split(), *_ARITHMETIC, *(f"r{name}" for name in _ARITHMETIC)):
    setattr(StandIn, f"__{_each}__", StandIn._value)


def absence_of(value: object) -> Absence | None:
    return value._absence if isinstance(value, StandIn) else None
