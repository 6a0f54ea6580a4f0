"""Top-level code, with each value that it prints as a variable, and without its plots."""

import ast
import copy
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from theorems.conformance.targets.flow import Flow, as_imported, as_run
from theorems.conformance.targets.source import SourceFile
from theorems.conformance.targets.stand_ins import PASSED_THROUGH
from theorems.conformance.targets.statements import Place, ScriptStatement
from theorems.contracts.signs import Feed
from theorems.syntax.nodes import Definition, Function, last_name
from theorems.syntax.scopes import ONLY_SHOWS

SHOWN = "__shown_"  # starts the name of a printed value
_PRINTS = ("print", "display", "pprint", "info", "debug", "write", "echo")
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[-+#\d.]*[sdfgeir]|\{[^{}]*\}")
_ONLY_FORMATS = ("str", "repr", "round", "around", "float", "format")


@dataclass(frozen=True)
class Excerpt:
    """Which top-level code to check. The body of a `main` counts as that."""

    feed: Feed
    scope: str | None = None  # the function whose body it is
    # The statement that does the work, and those that go on from it.
    places: tuple[Place, ...] = ()
    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()


class Unliftable(Exception):
    """The message says what is missing."""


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


def _pieces(node: ast.expr) -> Iterator[str | ast.expr]:
    """The text and the values of what is printed, in order."""
    match node:
        case ast.Constant():
            yield str(node.value)
        case ast.JoinedStr(values=parts) | ast.Tuple(elts=parts):
            for part in parts:
                yield from _pieces(part)
        case ast.FormattedValue() | ast.Starred():
            yield from _pieces(node.value)
        case ast.BinOp(left=ast.Constant(value=str(template)), op=ast.Mod()):
            yield from _formatted(template, getattr(node.right, "elts", [node.right]))
        case ast.BinOp(op=ast.Add()) if any(isinstance(p, str) for p in _pieces(node.left)):
            yield from (*_pieces(node.left), *_pieces(node.right))
        case ast.Call(func=ast.Attribute(value=ast.Constant(value=str(template)), attr="format")):
            yield from _formatted(template, [*node.args, *(word.value for word in node.keywords)])
        case ast.Call(func=ast.Attribute(attr="round", value=value), args=[] | [ast.Constant()]):
            yield from _pieces(value)
        case ast.Call(args=[first, *_]) if last_name(node) in _ONLY_FORMATS:
            yield from _pieces(first)
        case _:
            yield node


def assignment(name: str, value: ast.expr, at: ast.AST) -> ast.Assign:
    node = ast.copy_location(ast.Assign([ast.Name(name, ast.Store())], value), at)
    return ast.fix_missing_locations(node)


def _first_name(node: ast.AST) -> str:
    """The plt of `plt.gca().set_title(...)`."""
    while isinstance(node, ast.Call | ast.Attribute | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return getattr(node, "id", "")


class _Quieter(ast.NodeTransformer):
    def __init__(self, plotters: set[str]) -> None:
        self.plotters, self.labels = plotters, dict[str, Label]()

    def shown(self, values: Iterable[ast.expr], at: ast.AST) -> list[ast.stmt]:
        made, text = list[ast.stmt](), ""
        for piece in (piece for value in values for piece in _pieces(value)):
            if isinstance(piece, str):
                text += f" {piece}"
                continue
            name = f"{SHOWN}{len(self.labels)}"
            self.labels[name] = Label(text.strip(), getattr(piece, "id", ""))
            made.append(assignment(name, piece, at))
            text = ""
        return made or [ast.copy_location(ast.Pass(), at)]

    def visit(self, node: ast.AST) -> object:
        match node:
            case ast.Expr(
                value=ast.Call(args=[ast.Constant(value=str(text)), *values]) as call
            ) if last_name(call) in ("info", "debug"):
                pieces = _formatted(text, values)
                return self.shown([ast.Constant(p) if type(p) is str else p for p in pieces], node)  # type: ignore[misc]
            case ast.Expr(value=ast.Call() as call) if last_name(call) in _PRINTS:
                return self.shown(call.args, node)
            case ast.Expr(value=ast.Call() as call) if _first_name(
                call
            ) in self.plotters or ONLY_SHOWS.fullmatch(last_name(call)):
                return self.shown([], node)
            case ast.Return(value=ast.Dict(keys=keys, values=values)):
                pairs = zip(keys, values, strict=True)
                return self.shown([each for pair in pairs for each in pair if each], node)
            case ast.Return():
                return self.shown([node.value] if node.value else [], node)
            case ast.Assert() | ast.Global():
                return self.shown([], node)
        return node if isinstance(node, Definition | ast.expr) else self.generic_visit(node)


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
        quieter = _Quieter(
            {
                name
                for each in statements
                if isinstance(node := each.node, ast.Import | ast.ImportFrom)
                and (getattr(node, "module", None) or node.names[0].name).partition(".")[0]
                in PASSED_THROUGH
                for name in each.binds
            }
        )
        quiet = []
        for each in statements:
            node = each.node if isinstance(each.node, Definition) else copy.deepcopy(each.node)
            made = quieter.visit(node)
            if each.shown and made is node and isinstance(node, ast.Expr):
                # `model.fit(X, y)` at the end of a cell is shown, but is there for its effect.
                made = (
                    [node]
                    if each.changes and _has_effect(node)
                    else quieter.shown([node.value], node)
                )
            quiet += each.inner(made if isinstance(made, list) else [node])
        self.labels = quieter.labels
        self.flow = Flow(quiet)
        # Those of the function itself, if this is the body of one.
        outer = {each.place for each in as_imported(source.statements)} if scope else set()
        self.own = [each for each in self.flow.statements if each.place not in outer]

    def at(self, places: Iterable[Place]) -> list[ScriptStatement]:
        wanted = set(places)
        return [each for each in self.flow.statements if each.place in wanted]


_COMPUTES = re.compile(r"(nan)?(mean|std|var|sum|min|max|median)|quantile|percentile|score|sqrt")


def _has_effect(node: ast.Expr) -> bool:
    return not _COMPUTES.fullmatch(last_name(node.value))


def rewritten(statement: ScriptStatement, transformer: ast.NodeTransformer) -> ScriptStatement:
    node = transformer.visit(copy.deepcopy(statement.node))
    return replace(statement, node=ast.fix_missing_locations(node))
