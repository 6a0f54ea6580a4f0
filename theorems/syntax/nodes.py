"""What one node is, and what stands in it."""

import ast
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TypeVar

Node = TypeVar("Node", bound=ast.AST)
Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Loop = ast.For | ast.While | ast.ListComp | ast.GeneratorExp | ast.DictComp | ast.SetComp


def last_name(node: ast.AST) -> str:
    """The f of `f`, `a.f` and `a.f(x)`."""
    node = node.func if isinstance(node, ast.Call) else node
    return getattr(node, "attr", None) or getattr(node, "id", "")


def root(node: ast.AST) -> str:
    """The x of `x[0].a`, or nothing."""
    while isinstance(node, ast.Subscript | ast.Attribute | ast.Starred):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def variable(node: ast.AST) -> str:
    """The w of `w`, `w[i]` and `self.w[1:]`."""
    while isinstance(node, ast.Subscript | ast.Starred):
        node = node.value
    return last_name(node) if isinstance(node, ast.Name | ast.Attribute) else ""


def number(node: ast.AST | None) -> float | None:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return None if (value := number(node.operand)) is None else -value
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        return node.value  # type: ignore[return-value]
    return None


def argument(call: ast.Call, place: int | None, *names: str) -> ast.expr | None:
    by_name = (word.value for word in call.keywords if word.arg in names)
    by_place = call.args[place] if place is not None and place < len(call.args) else None
    return next(by_name, by_place)


def targets(node: ast.AST) -> list[ast.expr]:
    """What an assignment or a loop assigns to, with tuples taken apart."""
    found = list(getattr(node, "targets", ())) + ([node.target] if hasattr(node, "target") else [])
    while any(isinstance(each, ast.Tuple | ast.List) for each in found):
        found = [part for each in found for part in getattr(each, "elts", [each])]
    return found


def body_of(node: Function | ast.Lambda) -> Sequence[ast.AST]:
    return node.body if isinstance(node.body, list) else [node.body]


def parameters(node: Function | ast.Lambda) -> list[str]:
    given = node.args
    every = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    return [each.arg for each in every if each]


def children(node: ast.AST) -> list[ast.AST]:
    """Less operators and contexts. A scan spends most of its time here."""
    found = []
    for name, value in vars(node).items():
        if type(value) is list:
            found += [each for each in value if isinstance(each, ast.AST)]
        elif isinstance(value, ast.AST) and name not in ("ctx", "op"):
            found.append(value)
    return found


@lru_cache(2**12)
def walk(node: ast.AST) -> tuple[ast.AST, ...]:
    """`ast.walk`, for the many questions that are asked of one function."""
    found = [node]
    for each in found:
        found += children(each)
    return tuple(found)


def in_scope(*nodes: ast.AST) -> Iterator[ast.AST]:
    """The nodes and what is in them, but not what is in a function or class among them."""
    waiting = list(reversed(nodes))
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, Definition | ast.Lambda):
            waiting += reversed(children(node))
