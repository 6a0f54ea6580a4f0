"""The line to blame for a leak. Running shows that there is one; the code suggests where."""

import ast
from collections.abc import Iterator, Sequence

from theorems.contracts.deeds.learning import CROSS_VALIDATORS, HELD_OUT_WORDS
from theorems.contracts.names import words
from theorems.syntax.nodes import children, last_name, last_names, parts, targets, variable

# What may be given the labels of all rows.
_HARMLESS = (*CROSS_VALIDATORS, "train_test_split", "split", "len", "drop", "unique", "print")
_LABEL_WORDS = {"y", "label", "labels", "target", "classes"}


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
        case ast.Constant(value=name) | ast.Attribute(attr=name) if column and name == column:
            return True
    return any(_uses_all(child, labels, column) for child in children(node))


def _calls(node: ast.AST, *starts: str) -> list[ast.Call]:
    return [call for call in parts(node, ast.Call) if last_name(call).startswith(starts)]


def _suspects(
    statements: Sequence[ast.stmt], labels: set[str], column: str | None
) -> Iterator[tuple[int, ast.stmt]]:
    """Each with its rank, the likeliest lowest."""
    for statement in statements:
        if _uses_all(statement, labels, column):
            assigned = set(map(variable, targets(statement)))
            is_indexing = isinstance(getattr(statement, "value", None), ast.Subscript)
            if assigned and all(_LABEL_WORDS & set(words(name)) for name in assigned):
                labels = labels | assigned  # the labels in another form
            elif not (assigned and is_indexing) or parts(statement, ast.Compare):
                yield 0, statement
        fitted = [variable(each) for call in _calls(statement, "fit") for each in call.args]
        if any(HELD_OUT_WORDS & set(words(name)) for name in fitted):
            yield 1, statement
        if _calls(statement, "concat", "vstack", "resample", "repeat", "tile"):
            yield 2, statement
        if _calls(statement, "max", "argmax") or "best_score_" in last_names(ast.walk(statement)):
            yield 3, statement


def leak_in(roots: Sequence[ast.stmt], labels: set[str], column: str | None) -> ast.stmt | None:
    """At best, where the labels of all rows first meet anything but a splitter."""
    inner = [n for each in roots for n in sorted(parts(each, ast.stmt), key=lambda n: n.lineno)]
    simple = [node for node in inner if not hasattr(node, "body")]
    return min(_suspects(simple, labels, column), key=lambda each: each[0], default=(0, None))[1]
