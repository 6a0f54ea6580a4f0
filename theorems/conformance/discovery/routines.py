"""The functions and methods of a file, and which of them each one relies on."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from theorems.conformance.targets.flow import as_imported
from theorems.conformance.targets.source import Source
from theorems.conformance.targets.statements import Function, free, last_name, parameters


@dataclass(eq=False)
class Routine:
    name: str  # of the function, or of the class
    method: str | None
    node: Function | ast.Lambda
    cell: int | None
    owner: ast.ClassDef | None = None
    constructor: Function | None = None
    siblings: Sequence[str] = ()  # the methods of its class, or the functions of its file
    calls: list["Routine"] = field(default_factory=list)
    # The methods that leave in the object what it reads there.
    follows: list["Routine"] = field(default_factory=list)

    @property
    def full_name(self) -> str:
        return f"{self.name}.{self.method}" if self.method else self.name

    @property
    def takes(self) -> list[str]:
        nodes = [self.node, *filter(None, [self.constructor])]
        names = [name for node in nodes for name in parameters(node)]
        fields = [n for n in getattr(self.owner, "body", ()) if isinstance(n, ast.AnnAssign)]
        return [n for n in names if n not in ("self", "cls")] + [
            last_name(n.target) for n in fields
        ]

    def helpers(self) -> list["Routine"]:
        found = [self]
        for each in found:
            # What a helper reads in the object, this routine may be the one to have left there.
            near = [*each.calls, *(each.follows if each is self else ())]
            found += [other for other in near if other not in found]
        return found[1:]


def _on_self(node: ast.AST, *uses: type[ast.expr_context]) -> set[str]:
    return {
        each.attr
        for each in ast.walk(node)
        if isinstance(each, ast.Attribute)
        and isinstance(each.ctx, uses)
        and getattr(each.value, "id", "") in ("self", "cls")
    }


def _methods(node: ast.ClassDef, classes: dict[str, ast.ClassDef]) -> dict[str, Function]:
    """With those that it inherits from classes of the same file."""
    others = {name: each for name, each in classes.items() if name != node.name}
    bases = [others[last_name(base)] for base in node.bases if last_name(base) in others]
    inherited = {k: v for base in reversed(bases) for k, v in _methods(base, others).items()}
    return inherited | {each.name: each for each in node.body if isinstance(each, Function)}


def _of_class(node: ast.ClassDef, cell: int | None, methods: dict[str, Function]) -> list[Routine]:
    made = {
        name: Routine(node.name, name, each, cell, node, methods.get("__init__"), list(methods))
        for name, each in methods.items()
    }
    stored = {name: _on_self(each, ast.Store) for name, each in methods.items()}
    for name, routine in made.items():
        read = _on_self(routine.node, ast.Load)
        routine.calls += [made[each] for each in sorted(read & made.keys())]
        awaited = read - stored[name]
        routine.follows += [made[each] for each in made if each != name and stored[each] & awaited]
    return list(made.values())


def _defined(source: Source) -> Iterator[Routine]:
    last: dict[str, tuple[ast.AST, int | None]] = {}
    for each in as_imported(source.statements):
        match each.node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                last[name] = each.node, each.cell
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda() as function):
                last[name] = function, each.cell
    classes = {name: node for name, (node, _) in last.items() if isinstance(node, ast.ClassDef)}
    for name, (node, cell) in last.items():
        if isinstance(node, ast.ClassDef):
            yield from _of_class(node, cell, _methods(node, classes))
        elif isinstance(node, ast.FunctionDef | ast.Lambda):
            yield Routine(name, None, node, cell, siblings=list(last))


def routines_of(source: Source) -> list[Routine]:
    """As importing the file leaves them: of two with one name, the later."""
    routines = list(_defined(source))
    by_name: dict[str, list[Routine]] = {}
    for each in routines:
        by_name.setdefault(each.name, []).append(each)
    for routine in routines:
        named = [each for name in sorted(free(routine.node)) for each in by_name.get(name, ())]
        if any(each.method for each in named):
            used = {"__init__", *(last_name(node) for node in ast.walk(routine.node))}
            named = [each for each in named if each.method is None or each.method in used]
        routine.calls += named
    return routines
