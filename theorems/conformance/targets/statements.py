"""One statement of a script, and the global names that it reads and sets."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Place = tuple[int, int, int]  # cell or 0, line, column

_MAIN_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")
# A method call on its own is there for its effect, unless it is one of these.
LOOKS = re.compile(r"plot|hist|boxplot|head|tail|info|describe|show|summary|save.*|to_.*")
# These change their object even where their result is used.
_CHANGES_OBJECT = re.compile(r"(partial_)?fit.*|train.*|pop.*|setdefault|add_argument")
_CHANGES_ARGUMENT = ("shuffle", "setattr", "fill_diagonal", "copyto", "put", "heappush")


def last_name(node: ast.AST) -> str:
    """The f of `f`, `a.f` and `a.f(x)`."""
    node = node.func if isinstance(node, ast.Call) else node
    return getattr(node, "attr", None) or getattr(node, "id", "")


def root(node: ast.AST) -> str:
    """The x of `x[0].a`, or nothing."""
    while isinstance(node, ast.Subscript | ast.Attribute | ast.Starred):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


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


def bound(*nodes: ast.AST) -> set[str]:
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


def _declared_global(node: ast.AST) -> set[str]:
    return {name for n in walk(node) if isinstance(n, ast.Global) for name in n.names}


def body_of(node: Function | ast.Lambda) -> Sequence[ast.AST]:
    return node.body if isinstance(node.body, list) else [node.body]


@lru_cache(2**10)
def _read_when_called(node: Function | ast.Lambda) -> set[str]:
    own = bound(*body_of(node)).union(parameters(node)) - _declared_global(node)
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
                names |= _read_when_called(node) if later else set()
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
                if not any(LOOKS.fullmatch(last_name(part)) for part in (method, method.value)):
                    names.add(root(method))
            case ast.Call(func=ast.Attribute() as method) if _CHANGES_OBJECT.fullmatch(method.attr):
                names.add(root(method))
    return names - {""}


def _exposed(body: Iterable[ast.AST], known: set[str]) -> set[str]:
    """The names that are read before they are bound. `known` gains those that surely get bound.

    A loop is taken to run, so that its `i` does not tie it to the last loop that had an `i`.
    """
    names = set[str]()
    for node in body:
        match node:
            case ast.For() | ast.AsyncFor():
                names |= _exposed([node.iter, node.target, *node.body, *node.orelse], known)
            case ast.While():
                names |= _exposed([node.test, *node.body, *node.orelse], known)
            case ast.With() | ast.AsyncWith():
                names |= _exposed([*node.items, *node.body], known)
            case ast.If():
                then, otherwise = set(known), set(known)
                names |= _exposed([node.test, *node.body], then) | _exposed(node.orelse, otherwise)
                known |= then & otherwise
            case ast.Try():
                names |= _exposed([*node.body, *node.orelse], set(known))
                for handler in node.handlers:
                    names |= _exposed([handler], set(known))
                names |= _exposed(node.finalbody, known)
            case _:
                names |= free(node, later=False) - known
                known |= bound(node)
    return names


@dataclass(frozen=True, eq=False)
class ScriptStatement:
    node: ast.stmt
    label: str  # the file, and the cell if there is one
    cell: int | None
    shown: bool = False  # its value is a result, as at the end of a cell
    error: SyntaxError | None = None  # in place of code that could not be parsed
    unparsed: frozenset[str] = frozenset()  # what that code seems to bind

    @property
    def place(self) -> Place:
        return self.cell or 0, self.node.lineno, self.node.col_offset

    @cached_property
    def _reads_and_replaces(self) -> tuple[set[str], set[str]]:
        known = set(self.unparsed) | ({"_"} if self.shown else set())
        return _exposed([self.node], known), known - {"*"}

    @property
    def reads(self) -> set[str]:
        """As it runs."""
        return self._reads_and_replaces[0]

    @property
    def replaces(self) -> set[str]:
        """The names whose earlier values no longer matter after it."""
        return (
            {self.node.name} if isinstance(self.node, Definition) else self._reads_and_replaces[1]
        )

    @cached_property
    def binds(self) -> set[str]:
        """With "*" for a star import."""
        return bound(self.node) | self.replaces

    @cached_property
    def changes(self) -> set[str]:
        # `@f.register` changes f.
        decorators = getattr(self.node, "decorator_list", ())
        return changed(self.node, *map(ast.Expr, decorators))

    @cached_property
    def _functions(self) -> list[Function | ast.Lambda]:
        return [node for node in walk(self.node) if isinstance(node, Function | ast.Lambda)]

    @cached_property
    def later_reads(self) -> set[str]:
        """When a function that it defines is called."""
        if not self._functions:
            return set()
        inside = {name for function in self._functions for name in _read_when_called(function)}
        return inside & free(self.node)

    @cached_property
    def later_sets(self) -> set[str]:
        bodies = [n for f in self._functions if isinstance(f, Function) for n in f.body]
        return (changed(*bodies) & self.later_reads) | _declared_global(self.node)

    def around(self, body: Sequence[ast.stmt]) -> list["ScriptStatement"]:
        """Statements that stand inside this one, or in its place."""
        return [replace(self, node=node, shown=False) for node in body]

    @property
    def is_main_guard(self) -> bool:
        return isinstance(self.node, ast.If) and ast.unparse(self.node.test) in _MAIN_GUARDS

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)
