"""A formula that stands in the middle of other work, as a function of the values that it reads."""

import ast
import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from inspect import Parameter
from operator import itemgetter

from theorems.conformance.targets.lifting.excerpt import Excerpt, Unliftable
from theorems.conformance.targets.lifting.lifted import Lifted, needed_for
from theorems.conformance.targets.source import SourceFile
from theorems.conformance.targets.statements import Place, ScriptStatement
from theorems.syntax.building import assignment
from theorems.syntax.nodes import entries, is_operation, last_name, number, parts, variable

_ARITHMETIC = ("log", "ln", "log2", "log10", "float", "pi", "e")


@dataclass(frozen=True)
class Formula:
    name: str  # under which its value is kept
    node: ast.BinOp
    statement: ScriptStatement  # at the top level, that it stands in

    @property
    def place(self) -> Place:
        return self.statement.cell or 0, self.node.lineno, self.node.col_offset


def formulas_in(source: SourceFile) -> Iterator[Formula]:
    for statement in source.statements:
        for node in ast.walk(statement.node):
            kept: Sequence[tuple[str, ast.AST | None]] = []
            match node:
                case ast.Assign(targets=[ast.Subscript(slice=ast.Constant(value=str(name)))]):
                    kept = [(name, node.value)]
                case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
                    kept = [(variable(target), node.value)]
                case ast.Call(func=ast.Attribute(attr="append", value=owner), args=[value]):
                    kept = [(variable(owner), value)]
                case ast.Dict():
                    kept = entries(node)
            for key, each in kept:
                if isinstance(each, ast.BinOp) and isinstance(each.op, ast.Add | ast.Sub):
                    yield Formula(key, each, statement)


class _Terms(ast.NodeTransformer):
    """Whatever is not arithmetic becomes a parameter, under the name that the code gives it."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}  # by the source of the term

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Call) and last_name(node) in _ARITHMETIC:
            node.args = [self.visit(each) for each in node.args]  # type: ignore[misc]
            return node
        if not isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call):
            return self.generic_visit(node)
        if last_name(node) in _ARITHMETIC:
            return node
        name = variable(node)
        if name in ("", "shape", "size"):
            raise Unliftable(f"it is not clear what {ast.unparse(node)} stands for")
        self.names[ast.unparse(node)] = name
        return ast.copy_location(ast.Name(name, ast.Load()), node)


def terms_of(formula: Formula) -> tuple[ast.expr, list[str]]:
    """The formula in plain names, and those names. Raises `Unliftable`."""
    terms = _Terms()
    node, names = terms.visit(copy.deepcopy(formula.node)), list(terms.names.values())
    if len(set(names)) < len(names):
        raise Unliftable("two of its terms have one name")
    assert isinstance(node, ast.expr)
    return node, names


def lifted(source: SourceFile, excerpt: Excerpt) -> list[Lifted]:
    formula = next(each for each in formulas_in(source) if each.place in excerpt.places)
    node, names = terms_of(formula)
    imports = [each for each in source.statements if each.is_import]
    last = replace(formula.statement, node=assignment("__value", node, formula.node), shown=False)
    # In `2 * (d + 1)`, d is not the count that its name may suggest.
    shifted = [
        f"{ast.unparse(each)} may be what the formula counts"
        for each in parts(node, ast.BinOp)
        if is_operation(each, ast.Add) and number(each.right)
    ]
    return [
        Lifted(
            needed_for(["__value"], [*imports, last]),
            dict.fromkeys(names, Parameter.empty),
            lambda *values: dict(zip(names, values, strict=True)),
            itemgetter("__value"),
            doubts_failure=next(iter(shifted), None),
        )
    ]
