"""The names that code reads, binds and changes in place."""

import ast
import re
from collections.abc import Iterable
from functools import lru_cache

from theorems.syntax.nodes import (
    Function,
    body_of,
    children,
    in_scope,
    last_name,
    parameters,
    root,
    walk,
)

# A method call on its own is there for its effect, unless it is one of these.
ONLY_SHOWS = re.compile(r"plot|hist|boxplot|head|tail|info|describe|show|summary|save.*|to_.*")
# These change their object even where their result is used.
_CHANGES_OBJECT = re.compile(r"(partial_)?fit.*|train.*|pop.*|setdefault|add_argument")
_CHANGES_ARGUMENT = ("shuffle", "setattr", "fill_diagonal", "copyto", "put", "heappush")


def bound(*nodes: ast.AST) -> set[str]:
    """The names that they assign, define or import in their own scope."""
    names, inner = set[str](), set[ast.AST]()
    for node in in_scope(*nodes):
        match node:
            case ast.comprehension():
                inner.update(ast.walk(node.target))
            case ast.Name(ctx=ast.Store() | ast.Del()) if node not in inner:
                names.add(node.id)
            case ast.alias():
                names.add(node.asname or node.name.partition(".")[0])
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                names.add(node.name)
    return names


def declared_global(node: ast.AST) -> set[str]:
    return {name for n in walk(node) if isinstance(n, ast.Global) for name in n.names}


@lru_cache(2**10)
def read_when_called(node: Function | ast.Lambda) -> set[str]:
    own = bound(*body_of(node)).union(parameters(node)) - declared_global(node)
    return free(*body_of(node)) - own


def free(*nodes: ast.AST, later: bool = True) -> set[str]:
    """The names that they read from outside. `later` includes what their functions will read."""
    names, waiting = set[str](), list(nodes)
    while waiting:
        match node := waiting.pop():
            case ast.Name(ctx=ast.Load() | ast.Del()):
                names.add(node.id)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                waiting += [n for n in children(node) if n not in body_of(node)]
                names |= read_when_called(node) if later else set()
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                own = bound(*(each.target for each in node.generators))
                names |= free(*children(node), later=later) - own
                waiting.append(node.generators[0].iter)
            case ast.AugAssign():
                names.add(root(node.target))
                waiting += [node.target, node.value]
            case _:
                waiting += children(node)
    return names


def changed(*nodes: ast.AST) -> set[str]:
    """The x of `x[0] = 1`, `x.a = 1`, `x.fit(...)`, `shuffle(x)`, and of `x.f()` on its own."""
    names = set[str]()
    for node in in_scope(*nodes):
        match node:
            case ast.Subscript(ctx=use) | ast.Attribute(ctx=use) if not isinstance(use, ast.Load):
                names.add(root(node))
            case ast.Expr(value=ast.Call(args=[first, *_]) as call) if (
                last_name(call) in _CHANGES_ARGUMENT
            ):
                names.add(root(first))
            case ast.Expr(value=ast.Call(func=ast.Attribute() as method)):
                if not any(
                    ONLY_SHOWS.fullmatch(last_name(part)) for part in (method, method.value)
                ):
                    names.add(root(method))
            case ast.Call(func=ast.Attribute() as method) if _CHANGES_OBJECT.fullmatch(method.attr):
                names.add(root(method))
    return names - {""}


def read_before_bound(body: Iterable[ast.AST], known: set[str]) -> set[str]:
    """The names that are read before they are bound. `known` gains those that surely get bound.

    A loop is taken to run, so that its `i` does not tie it to the last loop that had an `i`.
    """
    names = set[str]()
    for node in body:
        match node:
            case ast.For() | ast.AsyncFor():
                names |= read_before_bound(
                    [node.iter, node.target, *node.body, *node.orelse], known
                )
            case ast.While():
                names |= read_before_bound([node.test, *node.body, *node.orelse], known)
            case ast.With() | ast.AsyncWith():
                names |= read_before_bound([*node.items, *node.body], known)
            case ast.If():
                then, otherwise = set(known), set(known)
                names |= read_before_bound([node.test, *node.body], then) | read_before_bound(
                    node.orelse, otherwise
                )
                known |= then & otherwise
            case ast.Try():
                names |= read_before_bound([*node.body, *node.orelse], set(known))
                for handler in node.handlers:
                    names |= read_before_bound([handler], set(known))
                names |= read_before_bound(node.finalbody, known)
            case _:
                names |= free(node, later=False) - known
                known |= bound(node)
    return names
