"""The functions and methods of a file, and which of them each one relies on."""

import ast
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from theorems.conformance.discovery.glance import Text
from theorems.conformance.targets.flow import as_imported
from theorems.conformance.targets.source import SourceFile
from theorems.syntax.nodes import Function, last_name, last_names, parameters, walk
from theorems.syntax.scopes import free

_MOST_HELPERS = 12  # the nearest ones; code that needs more is a framework, not one method


@dataclass(eq=False)
class Routine:
    name: str  # of the function, or of the class
    method: str | None
    node: Function | ast.Lambda
    cell: int | None
    text: Text
    file: Mapping[str, Sequence["Routine"]]  # all routines, by their name or that of their class
    owner: ast.ClassDef | None = None

    @property
    def full_name(self) -> str:
        return f"{self.name}.{self.method}" if self.method else self.name

    @property
    def methods(self) -> Sequence["Routine"]:
        return self.file[self.name] if self.owner else ()

    @property
    def siblings(self) -> list[str]:
        """The methods of its class, or the functions of its file."""
        return [str(each.method) for each in self.methods] or list(self.file)

    @property
    def constructor(self) -> list[Function | ast.Lambda]:
        return [each.node for each in self.methods if each.method == "__init__"]

    @property
    def takes(self) -> list[str]:
        names = [name for node in (self.node, *self.constructor) for name in parameters(node)]
        body = getattr(self.owner, "body", ())
        fields = [last_name(node.target) for node in body if isinstance(node, ast.AnnAssign)]
        return [name for name in names if name not in ("self", "cls")] + fields

    @cached_property
    def _reads(self) -> set[str]:
        return _on_self(self.node, ast.Load)

    @cached_property
    def _stores(self) -> set[str]:
        return _on_self(self.node, ast.Store)

    @cached_property
    def calls(self) -> list["Routine"]:
        own = [each for each in self.methods if each.method in self._reads]
        return own + (used_by([self.node], self.file) if self._mentioned else [])

    @cached_property
    def follows(self) -> list["Routine"]:
        """The methods that leave in the object what it reads there."""
        awaited = self._reads - self._stores
        return [each for each in self.methods if each is not self and each._stores & awaited]

    @cached_property
    def helpers(self) -> list["Routine"]:
        """Only its own `follows`: a helper's would lead back to the routines that call it."""
        return with_helpers([self, *self.calls, *self.follows])[1:]

    @cached_property
    def _mentioned(self) -> list["Routine"]:
        return _named(self.file, self.text.identifiers, self.text.identifiers)

    @cached_property
    def may_call(self) -> list["Routine"]:
        """By its text alone, which is quicker than `calls`."""
        own = [each for each in self.methods if each.method in self.text.identifiers]
        return own + self._mentioned


Routines = Mapping[str, Sequence[Routine]]


def full_names(routines: Iterable[Routine]) -> tuple[str, ...]:
    return tuple(each.full_name for each in routines)


def _named(routines: Routines, names: set[str], methods: set[str]) -> list[Routine]:
    """Naming a class calls its constructor."""
    named = (each for name in sorted(names & routines.keys()) for each in routines[name])
    return [each for each in named if each.method in methods or each.method in (None, "__init__")]


def used_by(nodes: Sequence[ast.AST], routines: Routines) -> list[Routine]:
    return _named(routines, free(*nodes), last_names(n for node in nodes for n in walk(node)))


def with_helpers(
    routines: Sequence[Routine],
    next_of: Callable[[Routine], list[Routine]] = lambda each: each.calls,
) -> list[Routine]:
    found = list(dict.fromkeys(routines))
    for each in found:
        if len(found) <= _MOST_HELPERS:
            found += [other for other in dict.fromkeys(next_of(each)) if other not in found]
    return found[: _MOST_HELPERS + 1]


def _on_self(node: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {
        each.attr
        for each in walk(node)
        if isinstance(each, ast.Attribute)
        and isinstance(each.ctx, use)
        and getattr(each.value, "id", "") in ("self", "cls")
    }


def _methods(node: ast.ClassDef, classes: dict[str, ast.ClassDef]) -> dict[str, Function]:
    """With those that it inherits from classes of the same file."""
    lineage = [node]
    for each in lineage:
        bases = [classes[last_name(base)] for base in each.bases if last_name(base) in classes]
        lineage += [base for base in bases if base not in lineage]
    return {f.name: f for each in reversed(lineage) for f in each.body if isinstance(f, Function)}


def routines_of(source: SourceFile) -> Routines:
    """As importing the file leaves them: of two with one name, the later."""
    last: dict[str, tuple[ast.AST, int | None]] = {}
    for each in as_imported(source.statements):
        match each.node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                last[name] = each.node, each.cell
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda() as function):
                last[name] = function, each.cell
    classes = {name: node for name, (node, _) in last.items() if isinstance(node, ast.ClassDef)}
    cells = {part: last[name][1] for name, node in classes.items() for part in node.body}
    text = cache(lambda node, cell: Text(source.text(node, cell)))
    file: dict[str, list[Routine]] = {}
    for name, (node, cell) in last.items():
        if isinstance(node, ast.ClassDef):
            file[name] = [
                Routine(name, method, each, cells[each], text(each, cells[each]), file, node)
                for method, each in _methods(node, classes).items()
            ]
        elif isinstance(node, ast.FunctionDef | ast.Lambda):
            file[name] = [Routine(name, None, node, cell, text(node, cell), file)]
    return file
