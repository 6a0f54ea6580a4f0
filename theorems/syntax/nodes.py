"""What one node is, and what stands in it."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TypeGuard, TypeVar

Node = TypeVar("Node", bound=ast.AST)
Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Loop = ast.For | ast.While | ast.ListComp | ast.GeneratorExp | ast.DictComp | ast.SetComp
INEQUALITIES = ast.Lt, ast.LtE, ast.Gt, ast.GtE


def last_name(node: ast.AST) -> str:
    """The f of `f`, `a.f` and `a.f(x)`."""
    node = node.func if isinstance(node, ast.Call) else node
    return getattr(node, "attr", None) or getattr(node, "id", "")


def last_names(nodes: Iterable[ast.AST]) -> set[str]:
    return set(map(last_name, nodes))


def receiver(call: ast.Call) -> ast.expr:
    """The a of `a.f(x)`, and the f of `f(x)`."""
    return call.func.value if isinstance(call.func, ast.Attribute) else call.func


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


def is_operation(node: ast.AST, *kinds: type[ast.operator]) -> bool:
    return isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, kinds)


def is_comparison(node: ast.AST, *kinds: type[ast.cmpop]) -> TypeGuard[ast.Compare]:
    return isinstance(node, ast.Compare) and isinstance(node.ops[0], kinds)


def compares_variables(node: ast.AST, *kinds: type[ast.cmpop]) -> bool:
    """As `i != j` does, and `i != 0` does not."""
    return is_comparison(node, *kinds) and not isinstance(node.comparators[0], ast.Constant)


def argument(call: ast.Call, place: int | None, *names: str) -> ast.expr | None:
    by_name = (word.value for word in call.keywords if word.arg in names)
    by_place = call.args[place:] if place is not None else []
    return next(by_name, by_place[0] if by_place else None)


def targets(node: ast.AST) -> list[ast.expr]:
    """What an assignment or a loop assigns to, with tuples taken apart."""
    found = list(getattr(node, "targets", ())) + ([node.target] if hasattr(node, "target") else [])
    while any(isinstance(each, ast.Tuple | ast.List) for each in found):
        found = [part for each in found for part in getattr(each, "elts", [each])]
    return found


def entries(node: ast.Dict) -> list[tuple[str, ast.expr]]:
    """Its values, each with the text of its key."""
    return [(str(getattr(k, "value", "")), v) for k, v in zip(node.keys, node.values, strict=True)]


def body_of(node: Function | ast.Lambda) -> Sequence[ast.AST]:
    return node.body if isinstance(node.body, list) else [node.body]


def parameters(node: Function | ast.Lambda) -> list[str]:
    given = node.args
    every = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    return [each.arg for each in every if each]


def children(node: ast.AST) -> list[ast.AST]:
    """`ast.iter_child_nodes` less operators and contexts, which is quicker."""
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


def parts(node: ast.AST, *kinds: type[Node]) -> list[Node]:
    """Those of these kinds, from the outside inwards."""
    return [each for each in ast.walk(node) if isinstance(each, kinds)]


def strings(nodes: Iterable[ast.AST]) -> list[str]:
    return [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]


def in_scope(*nodes: ast.AST) -> Iterator[ast.AST]:
    """The nodes and what is in them, but not what is in a function or class among them."""
    waiting = list(reversed(nodes))
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, Definition | ast.Lambda):
            waiting += reversed(children(node))
