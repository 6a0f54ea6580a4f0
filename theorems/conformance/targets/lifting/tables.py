"""The table that a script expects in the file it loads, worked out from how it uses it."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from theorems.conformance.targets.lifting.excerpt import Unliftable
from theorems.contracts.deeds.learning import CROSS_VALIDATORS
from theorems.contracts.names import words
from theorems.syntax.code import Code
from theorems.syntax.nodes import argument, last_name, number, strings, targets

_LABEL_WORDS = {"y", "label", "labels", "target", "targets", "outcome", "response"}
_NO_COLUMNS = {"values", "iloc", "loc", "T", "shape", "size", "columns", "index", "cat", "codes"}


def label_variables(code: Code) -> set[str]:
    given = [argument(call, 1) for call in code.calls("train_test_split", "fit")]
    given += [argument(call, 2, "y") for call in code.calls(*CROSS_VALIDATORS)]
    named = {name for name in code.assigned if _LABEL_WORDS & set(words(name))}
    return named | {each.id for each in given if isinstance(each, ast.Name)}


def _key(node: ast.AST, code: Code) -> str | int | None:
    """The name or the place of the one column that an index picks."""
    if isinstance(node, ast.List) and len(node.elts) == 1:
        return _key(node.elts[0], code)
    if isinstance(node, ast.Name) and len(given := code.values(node.id)) == 1:
        return None if isinstance(given[0], ast.Name) else _key(given[0], code)
    if isinstance(node, ast.Constant) and type(node.value) is str:
        return node.value
    value = number(node)
    return value if isinstance(value, int) else None


def _column(node: ast.AST, code: Code) -> str | int | None:
    match node:
        case ast.Subscript(slice=ast.Tuple(elts=[ast.Slice(), key])):
            return _key(key, code)
        case ast.Subscript(slice=key) | ast.Call(func=ast.Attribute(attr="pop"), args=[key]):
            name = _key(key, code)
            return name if isinstance(name, str) else None
        case ast.Attribute(attr=name, value=ast.Name()) if node in code.fields:
            return None if name in _NO_COLUMNS or hasattr(np, name) else name
    return None


def _label_picks(code: Code, labels: set[str]) -> Iterator[ast.AST]:
    """The expressions that give the labels, in the order of the script."""
    for node in code.every(ast.Assign):
        pairs = zip(targets(node), getattr(node.value, "elts", [node.value]), strict=False)
        yield from (value for name, value in pairs if getattr(name, "id", None) in labels)
    for call in code.calls("train_test_split", "fit", *CROSS_VALIDATORS):
        yield from call.args[2 if last_name(call) in CROSS_VALIDATORS else 1 :][:1]
    for returned in code.every(ast.Return):
        yield from getattr(returned.value, "elts", [])[1:2]


def _classes(code: Code, is_label: Callable[[ast.AST], bool]) -> tuple[Any, Any]:
    """Two values that the script tells apart."""
    named: list[Any] = []
    for node in code.nodes:
        if isinstance(node, ast.Compare) and any(map(is_label, ast.walk(node.left))):
            value = getattr(node.comparators[0], "value", None)
            if type(value) in (int, float) and not isinstance(node.ops[0], ast.Eq | ast.NotEq):
                return value - 1, value + 1  # type: ignore[operator]
            named += [value] if isinstance(value, str | int) else []
        elif isinstance(node, ast.Call) and last_name(node) in ("map", "replace"):
            mappings = [n for n in code.origin(*node.args) if isinstance(n, ast.Dict)]
            if any(map(is_label, ast.walk(node.func))) and mappings:
                named += [key.value for key in mappings[0].keys if isinstance(key, ast.Constant)]
    named = list(dict.fromkeys(named))
    if set(named) <= {0, 1}:
        return 0, 1
    other = "other" if isinstance(named[0], str) else int(named[0] == 0)
    return (other, named[0]) if len(named) == 1 else (named[0], named[1])


@dataclass(frozen=True)
class LoadedTable:
    label: str | int  # the column's name, or its place
    place: int  # of that column; -1 for the last
    width: int | None  # set where the label is both last and at a fixed place
    classes: tuple[Any, Any]
    names: tuple[str, ...]  # that other columns may be asked for by

    def array(self, features: Any, labels: Any) -> Any:
        features = features[:, : self.width and self.width - 1]
        place = self.place % (features.shape[1] + 1)
        return np.insert(features, place, np.array(self.classes)[labels], axis=1)

    def frame(self, features: Any, labels: Any) -> Any:
        import pandas  # type: ignore[import-untyped]

        features = features[:, : self.width and self.width - 1]
        count = features.shape[1]
        names = [*self.names, *(f"feature_{each}" for each in range(count))][:count]
        frame = pandas.DataFrame(features, columns=names)
        label = self.label if isinstance(self.label, str) else "label_"
        frame.insert(self.place % (count + 1), label, np.array(self.classes)[labels])
        return frame


def _column_ranges(code: Code) -> list[slice]:
    """Each `[:, a:b]` and `.columns[a:b]` with numbers for its ends."""
    cuts = [
        node.slice.elts[-1] if isinstance(node.slice, ast.Tuple) else node.slice
        for node in code.every(ast.Subscript)
        if isinstance(node.slice, ast.Tuple) or last_name(node.value) == "columns"
    ]
    ends = [(cut.lower, cut.upper) for cut in cuts if isinstance(cut, ast.Slice)]
    return [slice(*(number(each) for each in pair)) for pair in ends if any(map(number, pair))]


def table_of(code: Code, labels: set[str]) -> LoadedTable:
    picks = (n for value in _label_picks(code, labels) for n in ast.walk(value))
    label = next((c for n in picks if (c := _column(n, code)) is not None), None)
    if label is None:
        raise Unliftable("it is not clear which column holds its labels")

    def is_label(node: ast.AST) -> bool:
        return _column(node, code) == label or getattr(node, "id", None) in labels

    # The labels must stand outside the columns that it takes for features, or we would add a leak.
    width = label + 1 if isinstance(label, int) and label > 1 else None
    columns = range(width or 200)
    for place in [label] if isinstance(label, int) else [-1, 0, 1]:
        if all(columns[place] not in columns[each] for each in _column_ranges(code)):
            break
    else:
        raise Unliftable("it is not clear where its labels stand among the columns")
    texts = [*strings(code.nodes), *(node.attr for node in code.fields)]
    names = tuple(name for name in dict.fromkeys(texts) if name != label)
    return LoadedTable(label, place, width, _classes(code, is_label), names)
