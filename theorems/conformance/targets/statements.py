"""One statement of a script, and the global names that it reads and sets."""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from theorems.syntax.nodes import Definition, Function, walk
from theorems.syntax.scopes import (
    bound,
    changed,
    declared_global,
    free,
    read_before_bound,
    read_when_called,
)

Place = tuple[int, int, int]  # cell or 0, line, column

_MAIN_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")


@dataclass(frozen=True, eq=False)
class ScriptStatement:
    node: ast.stmt
    label: str  # the file, and the cell if there is one
    cell: int | None
    shown: bool = False  # its value is a result, as at the end of a cell
    error: SyntaxError | None = None  # in place of code that could not be parsed
    unparsed: frozenset[str] = frozenset()  # what that code seems to bind

    @property
    def place(self) -> Place:
        return self.cell or 0, self.node.lineno, self.node.col_offset

    @cached_property
    def _reads_and_replaces(self) -> tuple[set[str], set[str]]:
        known = set(self.unparsed) | ({"_"} if self.shown else set())
        return read_before_bound([self.node], known), known - {"*"}

    @property
    def reads(self) -> set[str]:
        """While it runs, and not once its functions are called."""
        return self._reads_and_replaces[0]

    @property
    def replaces(self) -> set[str]:
        """The names whose earlier values no longer matter after it."""
        if isinstance(self.node, Definition):
            return {self.node.name}
        return self._reads_and_replaces[1]

    @cached_property
    def binds(self) -> set[str]:
        """With "*" for a star import."""
        return bound(self.node) | self.replaces

    @cached_property
    def changes(self) -> set[str]:
        # `@f.register` changes f.
        decorators = getattr(self.node, "decorator_list", ())
        return changed(self.node, *map(ast.Expr, decorators))

    @cached_property
    def _functions(self) -> list[Function | ast.Lambda]:
        return [node for node in walk(self.node) if isinstance(node, Function | ast.Lambda)]

    @cached_property
    def later_reads(self) -> set[str]:
        """What is read when a function that it defines is called."""
        if not self._functions:
            return set()
        inside = {name for function in self._functions for name in read_when_called(function)}
        return inside & free(self.node)

    @cached_property
    def later_sets(self) -> set[str]:
        bodies = [n for f in self._functions if isinstance(f, Function) for n in f.body]
        return (changed(*bodies) & self.later_reads) | declared_global(self.node)

    def inner(self, body: Sequence[ast.stmt]) -> list["ScriptStatement"]:
        """Statements of the same cell, that stand inside this one or in its place."""
        return [replace(self, node=node, shown=False) for node in body]

    @property
    def is_main_guard(self) -> bool:
        return isinstance(self.node, ast.If) and ast.unparse(self.node.test) in _MAIN_GUARDS

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)


def imported(statements: Iterable[ScriptStatement]) -> set[str]:
    return {name for each in statements if each.is_import for name in each.binds}
