"""A piece of code with its helpers, ready for questions."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from theorems.syntax.nodes import (
    Function,
    Loop,
    Node,
    children,
    is_comparison,
    is_operation,
    last_name,
    number,
    parameters,
    targets,
    variable,
    walk,
)


class Code:
    """Questions are about `roots`. The `context` only tells where their values come from."""

    def __init__(self, roots: Sequence[ast.AST], context: Iterable[ast.AST] = ()) -> None:
        self.roots, self._context = roots, list(context)
        self.nodes = [node for root in roots for node in walk(root)]
        self._by_type: dict[type, list[ast.AST]] = defaultdict(list)
        for node in self.nodes:
            self._by_type[type(node)].append(node)

    def every(self, *kinds: type[Node]) -> list[Node]:
        return [node for kind in kinds for node in self._by_type.get(kind, ())]  # type: ignore[misc]

    def calls(self, *names: str) -> list[ast.Call]:
        return [call for call in self.every(ast.Call) if last_name(call) in names]

    def operations(self, *kinds: type[ast.operator]) -> list[ast.BinOp]:
        return [node for node in self.every(ast.BinOp) if isinstance(node.op, kinds)]

    def comparisons(self, *kinds: type[ast.cmpop]) -> list[ast.Compare]:
        return [node for node in self.every(ast.Compare) if is_comparison(node, *kinds)]

    @cached_property
    def assigned(self) -> set[str]:
        return {variable(each) for node in self.every(ast.Assign) for each in targets(node)}

    @cached_property
    def fields(self) -> list[ast.Attribute]:
        """The attributes that are not called."""
        called = {call.func for call in self.every(ast.Call)}
        return [node for node in self.every(ast.Attribute) if node not in called]

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in self.nodes for child in children(node)}

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """What it stands in, from the inside outwards."""
        while node in self.parents:
            yield (node := self.parents[node])

    def loops_around(self, node: ast.AST) -> int:
        return sum(isinstance(outer, Loop) for outer in self.around(node))

    @cached_property
    def _values(self) -> dict[str, list[ast.AST]]:
        """What each variable is given, and what each function returns."""
        values: dict[str, list[ast.AST]] = defaultdict(list)
        for node in [*self.nodes, *(n for root in self._context for n in walk(root))]:
            match node:
                case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=given)):
                    for name, value in zip(names, given, strict=False):
                        values[variable(name)].append(value)
                case ast.Assign() | ast.AnnAssign() | ast.AugAssign() | ast.NamedExpr():
                    for name in targets(node):
                        values[variable(name)] += filter(None, [node.value])
                case ast.For() | ast.comprehension():
                    for name in targets(node):
                        values[variable(name)].append(node.iter)
                case ast.Call(func=ast.Attribute(attr="append" | "extend", value=owner)):
                    values[variable(owner)] += node.args
                case ast.FunctionDef():
                    values[node.name] += node.body
        values.pop("", None)
        return values

    def values(self, name: str) -> list[ast.AST]:
        return self._values.get(name, [])

    def nearby(self, node: ast.AST) -> list[ast.AST]:
        """Its parts, and those of its value if it is a variable."""
        return [part for each in (node, *self.values(variable(node))) for part in ast.walk(each)]

    def origin(self, *nodes: ast.AST | None) -> list[ast.AST]:
        """The nodes, with all that goes into the variables and functions among them."""
        found, seen = list[ast.AST](), set[str]()
        waiting = [node for node in nodes if node]
        while waiting:
            for node in walk(waiting.pop()):
                found.append(node)
                if isinstance(node, ast.Name | ast.Attribute) and last_name(node) not in seen:
                    seen.add(last_name(node))
                    waiting += self._values.get(last_name(node), ())
        return found

    def measured(self, node: ast.AST | None) -> set[str]:
        """The variables whose lengths go into a number."""
        found, seen, waiting = set[str](), set[str](), [node] if node else []
        while waiting:
            match node := waiting.pop():
                case ast.Call(args=[first, *_]) if last_name(node) in ("len", "size", "shape"):
                    found.add(variable(first) or ast.dump(first))
                case ast.Attribute(attr="shape" | "size", value=owner) if variable(owner) != "self":
                    found.add(variable(owner) or ast.dump(owner))
                case ast.Name() | ast.Attribute() if last_name(node) not in seen:
                    seen.add(last_name(node))
                    waiting += [*self._values.get(last_name(node), ()), *children(node)]
                case _:
                    waiting += children(node)
        return found

    @cached_property
    def counters(self) -> set[str]:
        """The variables of its loops."""
        loops = self.every(ast.For, ast.comprehension)
        steps = [node for node in self.every(ast.AugAssign) if number(node.value) == 1]
        mapped = [name for node in self.every(ast.Lambda) for name in parameters(node)]
        return {variable(name) for node in [*loops, *steps] for name in targets(node)} | {*mapped}

    def counts(self, node: ast.AST | None) -> bool:
        """Whether it changes from one turn of a loop to the next."""
        return any(getattr(each, "id", None) in self.counters for each in self.origin(node))

    def steps(self, *kinds: type[ast.operator]) -> Iterator[tuple[ast.AST, str, ast.AST]]:
        """Each `w += step` and `w = w + step`, for these operators: the node, w and the step."""
        for node in self.every(ast.AugAssign):
            if isinstance(node.op, kinds) and number(node.value) is None:
                yield node, variable(node.target), node.value
        for assignment in self.every(ast.Assign):
            name, value = variable([*targets(assignment), assignment][0]), assignment.value
            operations = [
                part
                for part in walk(value)
                if is_operation(part, *kinds) or last_name(part) in ("add", "multiply")
            ]
            varies = operations and number(getattr(operations[0], "right", None)) is None
            if varies and name in map(variable, walk(value)):
                yield assignment, name, value

    @cached_property
    def parameters(self) -> set[str]:
        return {name for n in self.nodes if isinstance(n, Function) for name in parameters(n)}
