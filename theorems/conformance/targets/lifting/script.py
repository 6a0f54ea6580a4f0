"""Top-level code, with each value that it prints as a variable, and without its plots."""

import ast
import copy
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from theorems.conformance.targets.flow import Flow, as_imported, as_run
from theorems.conformance.targets.source import SourceFile
from theorems.conformance.targets.stand_ins import PASSED_THROUGH
from theorems.conformance.targets.statements import ScriptStatement, imported
from theorems.syntax.building import assignment
from theorems.syntax.nodes import Definition, Function, argument, last_name, receiver
from theorems.syntax.scopes import ONLY_SHOWS

SHOWN = "__shown_"  # starts the name of a printed value
_PRINTS = ("print", "display", "pprint", "info", "debug", "write", "echo")
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[-+#\d.]*[sdfgeir]|\{[^{}]*\}")
_COMPUTES = re.compile(r"(nan)?(mean|std|var|sum|min|max|median)|quantile|percentile|score|sqrt")
_ONLY_FORMATS = ("str", "repr", "round", "around", "float", "format")


@dataclass(frozen=True)
class Label:
    text: str  # what is printed before the value
    name: str  # of the variable that is printed, if it is one

    @property
    def words(self) -> str:
        return f"{self.text} {self.name}"


def _formatted(template: str, values: Sequence[ast.expr]) -> Iterator[str | ast.expr]:
    texts = _PLACEHOLDER.split(template.replace("%%", "% "))
    numbered = re.findall(r"\{(\d+)", template)
    if numbered and all(int(each) < len(values) for each in numbered):
        values = [values[int(each)] for each in numbered]
    for text, value in zip([*texts, *[""] * len(values)], values, strict=False):
        yield text
        yield from _pieces(value)


def _pieces(*nodes: ast.expr) -> Iterator[str | ast.expr]:
    """The text and the values of what is printed, in order."""
    for node in nodes:
        match node:
            case ast.Constant():
                yield str(node.value)
            case ast.JoinedStr(values=inner) | ast.Tuple(elts=inner):
                yield from _pieces(*inner)
            case ast.FormattedValue() | ast.Starred():
                yield from _pieces(node.value)
            case ast.BinOp(left=ast.Constant(value=str(template)), op=ast.Mod()):
                yield from _formatted(template, getattr(node.right, "elts", [node.right]))
            case ast.BinOp(op=ast.Add()) if any(isinstance(p, str) for p in _pieces(node.left)):
                yield from _pieces(node.left, node.right)
            case ast.Call(func=ast.Attribute(value=ast.Constant(value=str(text)), attr="format")):
                yield from _formatted(text, [*node.args, *(word.value for word in node.keywords)])
            case ast.Call(func=ast.Attribute(attr="round"), args=[] | [ast.Constant()]):
                yield from _pieces(receiver(node))
            case ast.Call(args=[first, *_]) if last_name(node) in _ONLY_FORMATS:
                yield from _pieces(first)
            case _:
                yield node


def _first_name(node: ast.AST) -> str:
    """The plt of `plt.gca().set_title(...)`."""
    while isinstance(node, ast.Call | ast.Attribute | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return getattr(node, "id", "")


class _Printed(ast.NodeTransformer):
    """Turns what is printed or returned into assignments, and drops plots and assertions."""

    def __init__(self, plotters: set[str]) -> None:
        self.plotters, self.labels = plotters, dict[str, Label]()

    def _assigned(self, pieces: Iterable[str | ast.expr], at: ast.AST) -> list[ast.stmt]:
        made, text = list[ast.stmt](), ""
        for piece in pieces:
            if isinstance(piece, str):
                text += f" {piece}"
                continue
            name = f"{SHOWN}{len(self.labels)}"
            self.labels[name] = Label(text.strip(), getattr(piece, "id", ""))
            made.append(assignment(name, piece, at))
            text = ""
        return made or [ast.copy_location(ast.Pass(), at)]

    def _shown_by(self, node: ast.AST) -> Iterable[str | ast.expr] | None:
        """None for a statement that does more than show or check values."""
        match node:
            case ast.Expr(value=ast.Call(args=given) as call):
                template = getattr(argument(call, 0), "value", None)
                if last_name(call) in ("info", "debug") and isinstance(template, str):
                    return _formatted(template, given[1:])
                if last_name(call) in _PRINTS:
                    return _pieces(*given)
                if _first_name(call) in self.plotters or ONLY_SHOWS.fullmatch(last_name(call)):
                    return ()
            case ast.Return(value=ast.Dict(keys=keys, values=values)):
                pairs = zip(keys, values, strict=True)
                return _pieces(*(each for pair in pairs for each in pair if each))
            case ast.Return(value=ast.expr() as value):
                return _pieces(value)
            case ast.Return() | ast.Assert() | ast.Global():
                return ()
        return None

    def visit(self, node: ast.AST) -> object:
        if (pieces := self._shown_by(node)) is not None:
            return self._assigned(pieces, node)
        return node if isinstance(node, Definition | ast.expr) else self.generic_visit(node)

    def statements(self, each: ScriptStatement) -> list[ScriptStatement]:
        node = each.node if isinstance(each.node, Definition) else copy.deepcopy(each.node)
        made = self.visit(node)
        # `model.fit(X, y)` at the end of a cell is shown, but is there for its effect.
        if each.shown and made is node and isinstance(node, ast.Expr):
            is_value = not each.changes or _COMPUTES.fullmatch(last_name(node.value))
            made = self._assigned(_pieces(node.value), node) if is_value else node
        return each.inner(made if isinstance(made, list) else [node])


def _package(node: ast.AST) -> str:
    """The first that an import names."""
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return ""
    return (getattr(node, "module", None) or node.names[0].name).partition(".")[0]


def _body(source: SourceFile, scope: str) -> list[ScriptStatement]:
    """The function's statements, after those of its module and its defaults."""
    outer = as_imported(source.statements)
    function = next(s for s in reversed(outer) if getattr(s.node, "name", None) == scope)
    node = function.node
    assert isinstance(node, Function)
    named = zip(reversed(node.args.args), reversed(node.args.defaults), strict=False)
    defaults = [assignment(each.arg, value, value) for each, value in named]
    # What calls the function comes after it, and has no part in it.
    before = [s for s in outer if scope not in s.reads and s is not function]
    return [*before, *as_run(function.inner([*defaults, *node.body]))]


class Script:
    def __init__(self, source: SourceFile, scope: str | None) -> None:
        self.scope = scope
        statements = _body(source, scope) if scope else list(as_run(source.statements))
        printed = _Printed(imported(s for s in statements if _package(s.node) in PASSED_THROUGH))
        self.flow = Flow(made for each in statements for made in printed.statements(each))
        self.labels = printed.labels
        # Those of the function itself, if this is the body of one.
        outer = {each.place for each in as_imported(source.statements)} if scope else set()
        self.own = [each for each in self.flow.statements if each.place not in outer]


def rewritten(statement: ScriptStatement, transformer: ast.NodeTransformer) -> ScriptStatement:
    node = transformer.visit(copy.deepcopy(statement.node))
    return replace(statement, node=ast.fix_missing_locations(node))
