"""Which variables hold the data of a script, and in what kind of container."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from theorems.conformance.targets.flow import Flow
from theorems.conformance.targets.lifting.excerpt import Unliftable
from theorems.conformance.targets.statements import ScriptStatement
from theorems.syntax.code import Code
from theorems.syntax.nodes import Definition, last_name, last_names, parts, strings
from theorems.syntax.scopes import free

# What makes no data, whatever it is given.
SETTINGS = {
    *("default_rng", "RandomState", "Random", "Generator", "PCG64", "SeedSequence", "time"),
    *("zeros", "empty", "ones", "full", "arange", "range", "list", "dict", "set", "array", "eye"),
    *("int", "float", "round", "sqrt", "ppf", "min", "max", "ceil", "floor", "partial", "tqdm"),
}
_MEASURES = ("len", "size", "shape", "zeros_like", "ones_like", "empty_like")
_MAKERS = {
    "list": ("list", "tolist", "to_list", "sorted"),
    "array": (
        "array",
        "asarray",
        "values",
        "to_numpy",
        "loadtxt",
        "genfromtxt",
        "c_",
        "np",
        "numpy",
    ),
    "pandas": ("read_csv", "read_excel", "read_table", "read_parquet", "Series", "DataFrame", "pd"),
}
_ARRAY_ATTRIBUTES = {"values", "size", "shape", "index", "iloc", "loc", "T", "ndim", "dtype"}


def _values_read(node: ast.AST) -> set[str]:
    """The names of which more than the size is read."""
    if last_name(node) in _MEASURES and not isinstance(node, ast.Name):
        return set()
    if isinstance(node, ast.Name | Definition | ast.Lambda):
        return free(node)
    return {name for child in ast.iter_child_nodes(node) for name in _values_read(child)}


def _data_statements(flow: Flow) -> set[ScriptStatement]:
    """Those that load, draw or spell out data, or work on it."""
    found = set[ScriptStatement]()
    for each in flow.statements:
        if isinstance(each.node, Definition) or each.is_import:
            continue
        lists = [n.elts for n in ast.walk(each.node) if isinstance(n, ast.List | ast.Tuple)]
        listed = any(len(items) >= 4 and len(set(map(ast.dump, items))) > 1 for items in lists)
        makers = last_names(parts(each.node, ast.Call)) - SETTINGS - set(_MEASURES)
        is_function = isinstance(getattr(each.node, "value", None), ast.Lambda)
        if not is_function and (listed or makers or _comes_from(flow, each, found)):
            found.add(each)
    return found


@dataclass(frozen=True)
class Input:
    name: str
    setter: ScriptStatement


def _frontier(
    flow: Flow, inside: set[ScriptStatement], data: set[ScriptStatement]
) -> tuple[list[Input], list[Input]]:
    """The data whose values these statements take from outside, and that of which only the size."""
    read: dict[Input, bool] = {}
    for each in flow.upstream(inside, lambda name, setter: setter not in data - inside):
        values = _values_read(each.node)
        for function in flow.calls[each]:
            values |= function.later_reads
        for name, setters in flow.sources[each].items():
            if setters and setters[-1] in data - inside:
                found = Input(name, setters[-1])
                read[found] = read.get(found, False) or name in values
    order = sorted(read, key=lambda each: (flow.order[each.setter], each.name))
    return [each for each in order if read[each]], [each for each in order if not read[each]]


def inputs_of(
    flow: Flow, region: Sequence[ScriptStatement], count: int, pinned: Sequence[str]
) -> tuple[list[Input], list[Input]]:
    """Goes back from the work until no input comes from another, and at most `count` are left."""
    data, inside = _data_statements(flow), set(region)
    if pinned:
        upstream = flow.upstream(region)
        chosen = []
        for name in pinned:
            earlier = [s for s in upstream if name in s.replaces and s not in inside]
            if not earlier:
                raise Unliftable(f"its results do not come from a variable {name}")
            chosen.append(Input(name, earlier[-1]))
        later = {s for each in chosen for s in flow.downstream(each.setter)[1:]}
        sized = _frontier(flow, inside | (later & set(upstream)), data)[1]
        return chosen, [each for each in sized if each not in chosen]
    # What the work itself changes, such as weights, is no data even if it starts at random.
    state = set.union(*(each.changes | each.binds for each in region)) - _shuffled(region)
    starts = [each for each in data if each.replaces and each.replaces <= state]
    data -= {each for each in starts if not _comes_from(flow, each, data)}
    while True:
        inputs, sized = _frontier(flow, inside, data)
        setters = {each.setter for each in inputs}
        derived = [s for s in setters if setters & set(flow.upstream([s])[:-1])]
        spare = [each.setter for each in inputs if len(inputs) > count]
        spare = [each for each in spare if _comes_from(flow, each, data)]
        if not (derived or spare):
            return inputs, sized
        inside.add(max(derived or spare, key=flow.order.__getitem__))


def _shuffled(region: Sequence[ScriptStatement]) -> set[str]:
    calls = Code([each.node for each in region]).calls("shuffle")
    return {name for call in calls for name in free(*call.args)}


def _comes_from(flow: Flow, statement: ScriptStatement, data: set[ScriptStatement]) -> bool:
    sources = flow.sources[statement]
    return any(s in data for name in _values_read(statement.node) for s in sources.get(name, ()))


def columns_of(statements: Sequence[ScriptStatement], imported: set[str]) -> set[str]:
    code = Code([each.node for each in statements])
    keys = [node.slice for node in code.every(ast.Subscript) if isinstance(node.ctx, ast.Load)]
    fields = {node.attr for node in code.fields if not free(node) & imported}
    return set(strings(keys)) | (fields - _ARRAY_ATTRIBUTES)


def container_of(each: Input, flow: Flow) -> str:
    """What the script holds it in: for lists `a + b` joins, and for arrays it adds."""
    for statement in reversed(flow.upstream([each.setter])):
        value = getattr(statement.node, "value", statement.node)
        if isinstance(value, ast.List | ast.ListComp | ast.For | ast.With):
            return "list"
        for node in ast.walk(value) if not statement.is_import else ():
            if kind := next((k for k, names in _MAKERS.items() if last_name(node) in names), None):
                return kind
    return "array"


def held_in(container: str, column: str | None, value: Any) -> Any:
    array = np.asarray(value)
    if container != "pandas" and not column:
        return array.tolist() if container == "list" else array
    import pandas  # type: ignore[import-untyped]

    if column:
        return pandas.DataFrame({column: array})
    return pandas.Series(array) if array.ndim == 1 else pandas.DataFrame(array)
