"""New nodes, with the line numbers that compiling and tracebacks need."""

import ast

from theorems.syntax.nodes import Node


def placed(node: Node, at: ast.AST) -> Node:
    """With all its parts at the place of another."""
    for part in ast.walk(node):
        ast.copy_location(part, at)
    return node


def expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def assignment(name: str, value: ast.expr, at: ast.AST) -> ast.Assign:
    node = ast.copy_location(ast.Assign([ast.Name(name, ast.Store())], value), at)
    return ast.fix_missing_locations(node)
