"""Which statements of a script each value comes from."""

import ast
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from theorems.conformance.targets.source import SourceFile
from theorems.conformance.targets.statements import ScriptStatement, imported
from theorems.syntax.nodes import (
    Definition,
    Function,
    in_scope,
    last_names,
    parameters,
    root,
)
from theorems.syntax.scopes import changed

Setters = dict[str, tuple[ScriptStatement, ...]]


def as_imported(statements: Sequence[ScriptStatement]) -> list[ScriptStatement]:
    """What importing runs. The main block adds only what nothing else defines."""
    if not any(each.is_main_guard for each in statements):
        return list(statements)
    outside = {name for each in statements if not each.is_main_guard for name in each.binds}
    kept = []
    for each in statements:
        if isinstance(each.node, ast.If) and each.is_main_guard:
            kept += each.inner(each.node.orelse)
            inner = each.inner(each.node.body)
            kept += [s for s in inner if outside.isdisjoint(s.binds | s.changes) and s.binds]
        else:
            kept.append(each)
    return kept


def as_run(statements: Iterable[ScriptStatement]) -> Iterator[ScriptStatement]:
    """What running the script runs, with the blocks that always run opened up."""
    for each in statements:
        match each.node:
            case ast.If(body=body) if each.is_main_guard:
                yield from as_run(each.inner(body))
            case ast.Try() if not any(s.is_import for s in each.inner(each.node.body)):
                yield from as_run(each.inner([*each.node.body, *each.node.orelse]))
            case _:
                yield each


def one_name_each(statements: Iterable[ScriptStatement]) -> Iterator[ScriptStatement]:
    """`import a, b` as two statements, so that a is not lost with b."""
    for each in statements:
        match node := each.node:
            case ast.Import():
                parts: list[ast.stmt] = [ast.Import([name]) for name in node.names]
            case ast.ImportFrom():
                parts = [ast.ImportFrom(node.module, [name], node.level) for name in node.names]
            case _:
                yield each
                continue
        yield from each.inner([ast.copy_location(part, node) for part in parts])


class Flow:
    """A statement's sources are the earlier ones that set what it reads."""

    def __init__(self, statements: Iterable[ScriptStatement]) -> None:
        self.statements = list(one_name_each(statements))
        self.order = {each: number for number, each in enumerate(self.statements)}
        self.imported = imported(self.statements)
        self.sources: dict[ScriptStatement, Setters] = {}
        self.sets: dict[ScriptStatement, set[str]] = {}
        # The statements that define the functions which each one may call.
        self.calls: dict[ScriptStatement, set[ScriptStatement]] = {}
        # Those that its values may call later: also the functions that it defines itself.
        self._carried: dict[ScriptStatement, set[ScriptStatement]] = {}
        self.final: Setters = {}  # what each name's last value comes from
        for each in self.statements:
            self._add(each)

    def resolve(self, names: Iterable[str]) -> tuple[Setters, set[ScriptStatement]]:
        """What has set the names, and those that their functions read; and those functions."""
        found, called, waiting = Setters(), set[ScriptStatement](), list(names)
        while waiting:
            if (name := waiting.pop()) not in found:
                found[name] = self.final.get(name, ())
                for setter in found[name]:
                    for function in self._carried[setter] - called:
                        called.add(function)
                        waiting += function.later_reads
        return found, called

    def _add(self, each: ScriptStatement) -> None:
        node = each.node
        runs_code = not isinstance(node, Function) or bool(node.decorator_list)
        defines = {each} if isinstance(node, Definition) or each.later_reads else set()
        # A lambda in a loop or in a call may be called there and then.
        now = each.reads | (set() if isinstance(node, Definition) else each.later_reads)
        sources, called = self.resolve(now)
        # `plt.show()` changes nothing that matters, but `config.K = 3` does.
        sets = each.binds | (each.changes - self.imported) | self._assigned_into(each)
        sets |= self._changed_by_calls(each, sources)
        if runs_code and any(isinstance(n, ast.Call | Definition) for n in in_scope(node)):
            sets |= {name for function in called for name in function.later_sets} - self.imported
        self.sources[each], self.calls[each], self.sets[each] = sources, called, sets
        self._carried[each] = defines | called
        for name in sets:
            # What it changes in place is among its sources already.
            direct = name in each.replaces or (name in each.reads and name in each.changes)
            # `import a.b` adds to the a of `import a.c`.
            adds = isinstance(node, ast.Import) and not node.names[0].asname
            self.final[name] = (each,) if direct and not adds else (*self.final.get(name, ()), each)

    def _assigned_into(self, each: ScriptStatement) -> set[str]:
        return self.imported & {
            root(node)
            for node in in_scope(each.node)
            if isinstance(node, ast.Attribute | ast.Subscript) and type(node.ctx) is ast.Store
        }

    def _changed_by_calls(self, each: ScriptStatement, sources: Setters) -> set[str]:
        """The x of `f(x)`, where f is the script's own and changes its argument."""
        names = set[str]()
        for call in in_scope(each.node):
            if isinstance(call, ast.Call) and isinstance(call.func, ast.Name):
                for setter in sources.get(call.func.id, ()):
                    if isinstance(function := setter.node, Function):
                        given = dict(zip(parameters(function), call.args, strict=False))
                        given |= {word.arg: word.value for word in call.keywords if word.arg}
                        names |= {root(given[p]) for p in changed(*function.body) & set(given)}
        return names - self.imported - {""}

    def upstream(
        self,
        starts: Iterable[ScriptStatement],
        follow: Callable[[str, ScriptStatement], bool] = lambda name, setter: True,
    ) -> list[ScriptStatement]:
        """The statements and all that they come from, in order, as far as `follow` allows."""
        found, waiting = set[ScriptStatement](), list(starts)
        while waiting:
            if (each := waiting.pop()) not in found:
                found.add(each)
                for name, setters in self.sources[each].items():
                    waiting += [setter for setter in setters if follow(name, setter)]
        return sorted(found, key=self.order.__getitem__)

    def downstream(self, start: ScriptStatement) -> list[ScriptStatement]:
        """The statement and all that come from it, in order."""
        found = {start: None}
        for each in self.statements[self.order[start] :]:
            if any(s in found for setters in self.sources[each].values() for s in setters):
                found[each] = None
        return list(found)

    @cached_property
    def definitions(self) -> dict[ScriptStatement, str]:
        """The names of the functions and classes."""
        return {s: s.node.name for s in self.statements if isinstance(s.node, Definition)}

    @cached_property
    def used(self) -> set[tuple[str, ScriptStatement]]:
        """Each value that a later statement reads."""
        return {
            (name, setter)
            for sources in self.sources.values()
            for name, setters in sources.items()
            for setter in setters
        }


def sized_global(source: SourceFile, name: str) -> str | None:
    """A global that the routine reads, and that holds the size of the script's own data."""
    flow = Flow(as_imported(source.statements))
    for read, setters in flow.resolve([name])[0].items():
        assignments = [each.node for each in setters if isinstance(each.node, ast.Assign)]
        if last_names(in_scope(*assignments)) & {"len", "shape", "size"}:
            return read
    return None
