"""The line to blame once a leak has been shown by running. This much is read off the code."""

import ast
from collections.abc import Iterator, Sequence

from theorems.contracts.deeds.learning import CROSS_VALIDATORS
from theorems.contracts.names import words
from theorems.syntax.nodes import last_name, targets, variable

# What takes the labels of all rows by right.
_HARMLESS = (*CROSS_VALIDATORS, "train_test_split", "split", "len", "drop", "unique", "print")
_HELD_OUT = {"test", "val", "valid", "te"}


def _uses_all(node: ast.AST, labels: set[str], column: str | None) -> bool:
    match node:
        case ast.Call() if last_name(node) in _HARMLESS or last_name(node).endswith("_like"):
            return False
        case ast.Attribute(attr="shape" | "size"):
            return False
        case ast.Subscript(value=ast.Name(id=name)) if name in labels:
            return False  # some of the rows
        case ast.Name(ctx=ast.Load()):
            return node.id in labels
        case ast.Constant() | ast.Attribute() if column in (
            last_name(node),
            getattr(node, "value", 0),
        ):
            return column is not None
    return any(_uses_all(child, labels, column) for child in ast.iter_child_nodes(node))


def _is_called(node: ast.AST, *starts: str) -> bool:
    return isinstance(node, ast.Call) and last_name(node).startswith(starts)


def _suspects(
    statements: Sequence[ast.stmt], labels: set[str], column: str | None
) -> Iterator[tuple[int, ast.stmt]]:
    """Each with its rank, the likeliest lowest."""
    for statement in statements:
        parts = list(ast.walk(statement))
        assigned = {variable(each) for each in targets(statement)}
        if _uses_all(statement, labels, column):
            picks = not isinstance(getattr(statement, "value", None), ast.Subscript) or any(
                isinstance(each, ast.Compare) for each in parts
            )
            only_labels = all(
                {"y", "label", "labels", "target", "classes"} & set(words(name))
                for name in assigned
            )
            if assigned and (only_labels or not picks):
                labels = labels | {name for name in assigned if only_labels}
            else:
                yield 0, statement
        fitted = [each for call in parts if _is_called(call, "fit") for each in call.args]  # type: ignore[attr-defined]
        if any(_HELD_OUT & set(words(variable(each))) for each in fitted):
            yield 1, statement
        if any(_is_called(n, "concat", "vstack", "resample", "repeat", "tile") for n in parts):
            yield 2, statement
        if any(_is_called(n, "max", "argmax") or last_name(n) == "best_score_" for n in parts):
            yield 3, statement


def leak_in(roots: Sequence[ast.stmt], labels: set[str], column: str | None) -> ast.stmt | None:
    """Best, where the labels of all rows first meet anything but a splitter."""
    simple = [
        node
        for root in roots
        for node in sorted(
            (n for n in ast.walk(root) if isinstance(n, ast.stmt)), key=lambda n: n.lineno
        )
        if not hasattr(node, "body")
    ]
    return min(_suspects(simple, labels, column), key=lambda each: each[0], default=(0, None))[1]
