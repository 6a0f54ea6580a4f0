"""A module that runs only the statements which the names asked of it need.

Leaving out a statement that a function depends on could change its verdict. So whatever sets a
global name that it reads is run. If that fails, the name becomes a stand-in.
"""

import __future__

import ast
import builtins
import inspect
from collections.abc import Collection, Iterable
from types import CodeType, ModuleType
from typing import Any

from theorems.conformance.calls.surroundings import described
from theorems.conformance.targets import stand_ins
from theorems.conformance.targets.flow import Flow, as_imported
from theorems.conformance.targets.source import SourceFile
from theorems.conformance.targets.stand_ins import Absence, StandIn
from theorems.conformance.targets.statements import ScriptStatement
from theorems.syntax.building import assignment
from theorems.syntax.nodes import in_scope

# Code that uses one of these may reach any definition by a name that is only a string.
_REFLECTION = {"globals", "eval", "exec", "vars"}


def compiled(statement: ScriptStatement, source: SourceFile) -> CodeType:
    if statement.error:
        raise statement.error
    node, flags = statement.node, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    for each in source.statements[:8]:
        if isinstance(each.node, ast.ImportFrom) and each.node.module == "__future__":
            for feature in each.node.names:
                flags |= getattr(getattr(__future__, feature.name, None), "compiler_flag", 0)
    if statement.shown and isinstance(node, ast.Expr):
        node = assignment("_", node.value, node)
    module = ast.fix_missing_locations(ast.Module([node], []))
    return compile(module, statement.label, "exec", flags, dont_inherit=True)  # type: ignore[no-any-return]


def run(code: CodeType, namespace: dict[str, Any]) -> None:
    result = eval(code, namespace)
    if code.co_flags & inspect.CO_COROUTINE:  # it has an `await`
        import asyncio

        asyncio.run(result)


def _absence(error: BaseException) -> Absence:
    package = error.name if isinstance(error, ModuleNotFoundError) else None
    return Absence(described(error), package)


def _sets_up(statement: ScriptStatement, imported: Collection[str]) -> bool:
    """Whether it changes where imports look, or a setting of another module."""
    for node in in_scope(statement.node):
        match node:
            case ast.Attribute(value=ast.Name(id="sys"), attr="path"):
                return True
            case ast.Attribute(value=ast.Name(id=name), ctx=ast.Store()) if name in imported:
                return True
    return False


class StatementRunner:
    """Runs each statement at most once, and leaves each name as the whole script would."""

    def __init__(
        self, source: SourceFile, namespace: dict[str, Any], statements: Iterable[ScriptStatement]
    ) -> None:
        self.source, self.namespace = source, namespace
        self.flow = flow = Flow(statements)
        self._wanted = set[str]()
        self._needed = {each for each in flow.statements if _sets_up(each, flow.imported)}
        self._results: dict[ScriptStatement, dict[str, Any]] = {}

    def provide(self, names: Iterable[str]) -> None:
        flow, names = self.flow, set(names)
        finals, functions = flow.resolve(names)
        if _REFLECTION & finals.keys():
            finals, functions = flow.resolve([*names, *flow.definitions.values()])
        own = {setter for name in names for setter in finals[name] if setter in functions}

        def matters(name: str, setter: ScriptStatement) -> bool:
            """A statement that only tries the wanted function out is left out."""
            return name in setter.binds or not own & flow.calls[setter] or setter in functions

        starts = [s for name, setters in finals.items() for s in setters if matters(name, s)]
        starts += [*flow.final.get("*", ()), *self._needed]
        needed = flow.upstream(starts, matters)
        self._needed.update(needed)
        self._wanted |= {*finals, *(name for each in needed for name in flow.sources[each])}
        for each in needed:
            if "*" in each.binds:
                self._import_wanted(each)
            else:
                self._run_once(each)
        # A value that a later statement would have replaced must not be taken for the last one.
        for name in {name for each in needed for name in each.binds} - {"*"}:
            if not self._needed.issuperset(s for s in flow.final[name] if name in s.binds):
                self.namespace.pop(name, None)

    def define_all(self) -> None:
        """Enough to read the signature of each function and class."""
        for each in self.flow.upstream(self.flow.definitions):
            self._run_once(each)

    def _run_once(self, statement: ScriptStatement) -> None:
        if statement not in self._results:
            self._results[statement] = {}  # a circle of imports may come back here
            names = self.flow.sets[statement]
            if absence := self.attempt(statement):
                self.namespace.update({name: StandIn(absence, name) for name in names})
            self._results[statement] = {n: self.namespace[n] for n in names & self.namespace.keys()}
        self.namespace.update(self._results[statement])

    def attempt(self, statement: ScriptStatement) -> Absence | None:
        """Run it. If it fails, or a stand-in may have changed what it does, say why."""
        before, failure = len(stand_ins.touched), None
        try:
            run(compiled(statement, self.source), self.namespace)
        except (Exception, SystemExit) as error:
            failure = _absence(error)
        touched, stand_ins.touched[before:] = stand_ins.touched[before:], []
        return touched[0] if touched else failure

    def _import_wanted(self, star: ScriptStatement) -> None:
        """`from m import *` would need the whole of m."""
        node, namespace = star.node, self.namespace
        if not isinstance(node, ast.ImportFrom):  # it stands in a `try` or an `if`
            self.attempt(star)
            return
        try:
            module = __import__(node.module or "", namespace, None, ("__name__",), node.level)
        except Exception as error:
            module = StandIn(_absence(error))  # type: ignore[assignment]
        public = getattr(module, "__all__", None)
        for name in self._wanted:
            listed = name in public if isinstance(public, list | tuple) else name[0] != "_"
            if listed and hasattr(module, name):
                value = getattr(module, name)
                # A missing module seems to have every name, so it must not replace a known one.
                known = name in self.flow.final or name in namespace or hasattr(builtins, name)
                if not (known and isinstance(value, StandIn)):
                    namespace[name] = value


class LazyModule(ModuleType):
    def __getattr__(self, name: str) -> Any:
        runner = vars(self)["__runner__"]
        if name in runner.flow.final or not name.startswith("__"):
            runner.provide([name])
        if name not in vars(self):
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        return vars(self)[name]


def make_lazy(module: ModuleType, source: SourceFile) -> None:
    namespace = vars(module)
    namespace["__runner__"] = StatementRunner(source, namespace, as_imported(source.statements))
    module.__class__ = LazyModule


def run_whole(module: ModuleType, source: SourceFile) -> None:
    for each in source.statements:
        run(compiled(each, source), vars(module))
