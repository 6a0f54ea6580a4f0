"""Running the definitions of a script without the rest of it.

Leaving out a statement that the function depends on could change its verdict. So whatever sets a
global name that it reads is run, and an error there is an error of loading. Other imports,
constants and definitions are run as far as they can be, and nothing else is.
"""

import ast
import codeop
import dis
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from types import CodeType
from typing import Any

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_MAIN_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")


@dataclass(frozen=True)
class Statement:
    """One statement at the top level of a script, and the global names that it touches."""

    node: ast.stmt
    code: CodeType
    reads: frozenset[str]  # as it runs
    sets: frozenset[str]  # binds, or changes in place; "*" for a star import
    later_reads: frozenset[str]  # when a function that it defines is called
    later_sets: frozenset[str]


def _names(code: CodeType, *operations: str, nested: bool = True) -> Iterator[str]:
    yield from (each.argval for each in dis.get_instructions(code) if each.opname in operations)
    for constant in code.co_consts if nested else ():
        if isinstance(constant, CodeType):
            yield from _names(constant, *operations)


def _root(node: ast.AST) -> set[str]:
    """The x of `x[0].a`."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _changed(node: ast.AST, imported: set[str], *, in_functions: bool) -> Iterator[str]:
    """The x of `x[0] = 1`, `x.a = 1`, `setattr(x, ...)`, and of `x.append(1)` on its own."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda() if not in_functions:
            return
        case ast.Subscript(ctx=use) | ast.Attribute(ctx=use) if not isinstance(use, ast.Load):
            yield from _root(node)
        case ast.Expr(value=ast.Call(func=ast.Attribute() as method)):
            # `plt.show()` is the script's own work, but `sys.path.append(...)` serves its imports.
            for_imports = ast.unparse(method).startswith("sys.path.")
            yield from ["sys.path"] if for_imports else _root(method) - imported
        case ast.Call(func=ast.Name(id="setattr"), args=[first, *_]):
            yield from _root(first)
        case ast.ImportFrom(names=[ast.alias(name="*")]):
            yield "*"
    for child in ast.iter_child_nodes(node):
        yield from _changed(child, imported, in_functions=in_functions)


def _statement(node: ast.stmt, code: CodeType, imported: set[str]) -> Statement:
    def changed(in_functions: bool) -> set[str]:
        return set(_changed(node, imported, in_functions=in_functions))

    later_reads = frozenset(_names(code, "LOAD_GLOBAL"))
    return Statement(
        node,
        code,
        frozenset(_names(code, "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")),
        frozenset(_names(code, "STORE_NAME", "STORE_GLOBAL", nested=False)) | changed(False),
        later_reads,
        frozenset(_names(code, "STORE_GLOBAL")) | (changed(True) & later_reads),
    )


def _without_main_guard(body: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        if isinstance(node, ast.If) and ast.unparse(node.test) in _MAIN_GUARDS:
            yield from node.orelse
        else:
            yield node


def statements(cells: Mapping[str, ast.Module]) -> list[Statement]:
    """`cells` holds the parts of a script in order, by the name that errors give them."""
    compiled = codeop.Compile()  # it remembers `from __future__ import`
    imported = {
        (alias.asname or alias.name).split(".")[0]
        for cell in cells.values()
        for node in ast.walk(cell)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    return [
        _statement(node, compiled(ast.Module([node], []), label, "exec"), imported)  # type: ignore[arg-type]
        for label, cell in cells.items()
        for node in _without_main_guard(cell.body)
    ]


def _is_declaration(node: ast.AST) -> bool:
    """An import, a definition, or an assignment that calls nothing."""
    match node:
        case ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Lambda():
            return True
        case ast.Call() | ast.For() | ast.While() | ast.With() | ast.comprehension():
            return False
        case ast.Expr() | ast.Assert() | ast.Raise() | ast.Delete():
            return False
    return isinstance(node, _DEFINITIONS) or all(map(_is_declaration, ast.iter_child_nodes(node)))


def _setters(script: Sequence[Statement], name: str | None) -> Mapping[str, list[int]]:
    """For each name, the statements that set it, themselves or through the script's functions."""
    by_name = defaultdict(list)
    for statement in script:
        # A trial run of the function itself is the very thing to leave out.
        for each in statement.sets - {name} if isinstance(statement.node, _DEFINITIONS) else ():
            by_name[each].append(statement)
    setters = defaultdict(list)
    for place, statement in enumerate(script):
        sets, called, waiting = set(statement.sets), set(), list(statement.reads)
        while waiting:
            if (each := waiting.pop()) not in called:
                called.add(each)
                for function in by_name.get(each, ()):
                    sets |= function.later_sets
                    waiting += function.later_reads
        for each in sets:
            setters[each].append(place)
    return setters


def _needed(script: Sequence[Statement], name: str | None) -> set[int]:
    end, setters = len(script), _setters(script, name)
    # A name, and the place up to which the statements that set it matter.
    waiting = [("*", end), ("sys.path", end), (name or "", end)]
    for place, statement in enumerate(script) if name is None else ():
        if isinstance(statement.node, _DEFINITIONS):
            waiting += [(each, place) for each in statement.reads]
    needed: set[int] = set()
    reached: dict[str, int] = {}
    while waiting:
        wanted, before = waiting.pop()
        if before <= reached.get(wanted, 0):
            continue
        reached[wanted] = before
        for place in setters.get(wanted, ()):
            if place < before and place not in needed:
                needed.add(place)
                waiting += [(each, place) for each in script[place].reads]
                waiting += [(each, end) for each in script[place].later_reads]
    return needed


def run_all(script: Sequence[Statement], namespace: dict[str, Any]) -> None:
    for statement in script:
        exec(statement.code, namespace)


def run_for(name: str | None, script: Sequence[Statement], namespace: dict[str, Any]) -> None:
    """Define `name` as the whole script would. With None, define every callable's signature."""
    needed = _needed(script, name)
    for place, statement in enumerate(script):
        if place in needed or (name is None and isinstance(statement.node, _DEFINITIONS)):
            exec(statement.code, namespace)
        elif _is_declaration(statement.node):
            with suppress(Exception):
                exec(statement.code, namespace)
