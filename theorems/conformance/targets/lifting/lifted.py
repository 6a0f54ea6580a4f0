"""The statements that are left of a script, as a function that the checker can call."""

import ast
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from inspect import Parameter
from types import ModuleType
from typing import Any

from theorems.conformance.targets.flow import Flow
from theorems.conformance.targets.lifting.script import SHOWN, rewritten
from theorems.conformance.targets.modules import StatementRunner, compiled, run
from theorems.conformance.targets.source import SourceFile
from theorems.conformance.targets.statements import ScriptStatement
from theorems.contracts.names import words
from theorems.syntax.building import placed

Namespace = dict[str, Any]
_PROMISES = ("bca", "basic", "percentile", "studentized", "block", "cluster", "paired")


@dataclass(frozen=True)
class Lifted:
    statements: Sequence[ScriptStatement]
    parameters: Mapping[str, Any]  # with their defaults
    # The variables that the statements start from, given the arguments.
    prepare: Callable[..., Namespace]
    result: Callable[[Namespace], Any]
    says: str = ""  # what is printed beside the results
    # Why a failure, or a pass, may be the result of lifting, and so gives no verdict.
    doubts_failure: str | None = None
    doubts_pass: str | None = None
    leak: tuple[int | None, int] | None = None  # the cell and line to blame, if it leaks

    @property
    def name(self) -> str:
        """A script that prints "BCa interval" promises as much as a function of that name."""
        promises = [word for word in words(self.says) if word in _PROMISES]
        return "_".join([*dict.fromkeys(promises), "script"])

    def function(self, source: SourceFile, module: ModuleType) -> Callable[..., Any]:
        """Imports run once, as in a module. All else starts afresh in each call."""
        imports = [each for each in self.statements if _is_for_imports(each)]
        runner = StatementRunner(source, vars(module), imports)
        runner.provide(name for each in self.statements for name in each.reads | each.later_reads)
        codes = [compiled(each, source) for each in self.statements if each not in imports]

        def call(*arguments: Any) -> Any:
            namespace = {**shared, **self.prepare(*arguments)}
            for code in codes:
                run(code, namespace)
            return self.result(namespace)

        listed = [n if v is Parameter.empty else f"{n}={v!r}" for n, v in self.parameters.items()]
        # The checker looks for built-in models and statistics among the globals of a function.
        shared = {**vars(module), "__call": call}
        text = f"lambda {', '.join(listed)}: __call({', '.join(self.parameters)})"
        script: Callable[..., Any] = eval(text, shared)
        script.__doc__ = self.says
        return script


def _is_for_imports(statement: ScriptStatement) -> bool:
    return statement.is_import or "sys.path" in ast.unparse(statement.node)[:40]


class _WithoutOtherResults(ast.NodeTransformer):
    def __init__(self, kept: Collection[str]) -> None:
        self.kept = kept

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        name = getattr(node.targets[0], "id", "")
        unwanted = name.startswith(SHOWN) and name not in self.kept
        return ast.copy_location(ast.Pass(), node) if unwanted else node


def needed_for(
    results: Sequence[str], statements: Sequence[ScriptStatement]
) -> list[ScriptStatement]:
    """What the last values of these variables come from. Star imports may give anything."""
    flow = Flow(
        rewritten(each, _WithoutOtherResults(results)) if _shows_inside(each) else each
        for each in statements
    )
    starts = [setter for name in results for setter in flow.final.get(name, ())]
    starts += [s for s in flow.statements if "*" in s.binds or (_is_for_imports(s) and not s.binds)]
    return flow.upstream(starts)


def _shows_inside(statement: ScriptStatement) -> bool:
    shows = any(name.startswith(SHOWN) for name in statement.binds)
    return shows and not isinstance(statement.node, ast.Assign)


def setting(statement: ScriptStatement, values: Mapping[str, str]) -> list[ScriptStatement]:
    """In place of a statement, assignments of these expressions."""
    nodes = ast.parse("\n".join(f"{name} = {value}" for name, value in values.items())).body
    return replace(statement, error=None).inner([placed(node, statement.node) for node in nodes])


def where(statement: ScriptStatement, node: ast.AST | None = None) -> str:
    line = f"line {getattr(node, 'lineno', statement.node.lineno)}"
    return f"cell {statement.cell}, {line}" if statement.cell else line
