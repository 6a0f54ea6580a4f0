"""Cutting a resampling script or a training loop off from its data, as late as can be."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from inspect import Parameter
from typing import Any

from theorems.conformance.targets.code import Code, argument, number
from theorems.conformance.targets.flow import Flow
from theorems.conformance.targets.lifting import results
from theorems.conformance.targets.lifting.lifted import Lifted, needed_for, setting, where
from theorems.conformance.targets.lifting.results import Meanings, Output
from theorems.conformance.targets.lifting.script import Excerpt, Script, Unliftable, rewritten
from theorems.conformance.targets.statements import Definition, ScriptStatement, free, last_name
from theorems.contracts.names import words

# The parameters of the lifted function: those for the data, and the one for the rounds.
_PARAMETERS = {
    "sample": (("data",), "n_resamples"),
    "samples": (("x", "y"), "n_resamples"),
    "examples": (("X", "y"), "epochs"),
}
_ROWS, _COUNT = "len(__input_0)", "__count"
# What makes no data, whatever it is given.
_SETTINGS = {
    *("default_rng", "RandomState", "Random", "Generator", "PCG64", "SeedSequence", "time"),
    *("zeros", "empty", "ones", "full", "arange", "range", "list", "dict", "set", "array", "eye"),
    *("int", "float", "round", "sqrt", "ppf", "min", "max", "ceil", "floor", "partial", "tqdm"),
}
_MEASURES = ("len", "size", "shape", "zeros_like", "ones_like", "empty_like")
_DRAWS = ("choice", "choices", "randint", "integers", "randrange", "sample", "resample")
# A number given to one of these, or to a name with one of these words, is no size.
_LEVELS = {
    *("percentile", "nanpercentile", "quantile", "ppf", "round", "seed", "rng", "state", "random"),
    *("alpha", "conf", "confidence", "level", "ci", "cl", "q"),
}
_ARRAY_ATTRIBUTES = {"values", "size", "shape", "index", "iloc", "loc", "T", "ndim", "dtype"}


def values_read(node: ast.AST) -> set[str]:
    """The names of which more than the size is read."""
    if last_name(node) in _MEASURES and not isinstance(node, ast.Name):
        return set()
    if isinstance(node, ast.Name | Definition | ast.Lambda):
        return free(node)
    return {name for child in ast.iter_child_nodes(node) for name in values_read(child)}


def _data_statements(flow: Flow) -> set[ScriptStatement]:
    """Those that load, draw or spell out data, or work on it."""
    found = set[ScriptStatement]()
    for each in flow.statements:
        if isinstance(each.node, Definition) or each.is_import:
            continue
        nodes, read = list(ast.walk(each.node)), values_read(each.node)
        calls = {last_name(node) for node in nodes if isinstance(node, ast.Call)}
        listed = any(
            isinstance(node, ast.List | ast.Tuple)
            and len(node.elts) >= 4
            and len({ast.dump(item) for item in node.elts}) > 1
            for node in nodes
        )
        sources = {s for name in read for s in flow.sources[each].get(name, ())}
        is_function = isinstance(getattr(each.node, "value", None), ast.Lambda)
        if not is_function and (listed or calls - _SETTINGS - set(_MEASURES) or sources & found):
            found.add(each)
    return found


@dataclass(frozen=True)
class _Input:
    name: str
    setter: ScriptStatement | None  # none for a parameter of the function that it stands in


def _frontier(
    flow: Flow, inside: set[ScriptStatement], data: set[ScriptStatement]
) -> tuple[list[_Input], list[_Input]]:
    """The data whose values these statements take from outside, and that of which only the size."""
    read: dict[_Input, bool] = {}
    for each in flow.upstream(inside, lambda name, setter: setter not in data - inside):
        values = values_read(each.node)
        for function in flow.calls[each]:
            values |= function.later_reads
        for name, setters in flow.sources[each].items():
            if setters and setters[-1] in data - inside:
                found = _Input(name, setters[-1])
                read[found] = read.get(found, False) or name in values
    order = sorted(read, key=lambda each: (flow.order[each.setter], each.name))  # type: ignore[index]
    return [each for each in order if read[each]], [each for each in order if not read[each]]


def _inputs(
    flow: Flow, region: Sequence[ScriptStatement], count: int, pinned: Sequence[str]
) -> tuple[list[_Input], list[_Input]]:
    """Steps back from the work until no input comes from another, and there are few enough."""
    data, inside = _data_statements(flow), set(region)
    if pinned:
        upstream = flow.upstream(region)
        chosen = []
        for name in pinned:
            earlier = [s for s in upstream if name in s.replaces and s not in inside]
            if not earlier:
                raise Unliftable(f"its results do not come from a variable {name}")
            chosen.append(_Input(name, earlier[-1]))
        later = {s for each in chosen for s in flow.downstream(each.setter)[1:]}  # type: ignore[arg-type]
        sized = _frontier(flow, inside | (later & set(upstream)), data)[1]
        return chosen, [each for each in sized if each not in chosen]
    # Starting weights may be drawn at random, and are no data for that.
    state = set.union(*(each.changes | each.binds for each in region)) - _shuffled(region)
    data -= {
        s for s in data if s.replaces <= state and s.replaces and not _comes_from(flow, s, data)
    }
    while True:
        inputs, sized = _frontier(flow, inside, data)
        setters = {each.setter for each in inputs}
        derived = [s for s in setters if s and setters & set(flow.upstream([s])[:-1])]
        spare = [each.setter for each in inputs if each.setter and len(inputs) > count]
        spare = [each for each in spare if _comes_from(flow, each, data)]
        if not (derived or spare):
            return inputs, sized
        inside.add(max(derived or spare, key=flow.order.__getitem__))


def _shuffled(region: Sequence[ScriptStatement]) -> set[str]:
    calls = Code([each.node for each in region]).calls("shuffle")
    return {name for call in calls for name in free(*call.args)}


def _comes_from(flow: Flow, statement: ScriptStatement, data: set[ScriptStatement]) -> bool:
    sources = flow.sources[statement]
    return any(s in data for name in values_read(statement.node) for s in sources.get(name, ()))


def _constant(node: ast.AST | None, code: Code) -> float | None:
    """The value of a number, or of a variable that is given one."""
    values = [
        number(each) for each in code.origin(node) if not isinstance(each, ast.Name | ast.Load)
    ]
    return values[0] if len(values) == 1 else None


def _size(each: _Input, flow: Flow) -> float | None:
    """How many rows the script's own data has, if it says."""
    if each.setter is None:
        return None
    upstream = [s.node for s in flow.upstream([each.setter])]
    code = Code([each.setter.node], upstream)
    for node in code.every(ast.List, ast.Tuple):
        if len(node.elts) >= 4:  # type: ignore[attr-defined]
            return len(node.elts)  # type: ignore[attr-defined]
    for call in code.every(ast.Call):
        if last_name(call) not in _SETTINGS and (call.args or call.keywords):
            size = argument(call, len(call.args) - 1 if call.args else None, "size", "n", "k")
            if (value := _constant(getattr(size, "elts", [size])[0], code)) and value >= 5:
                return value
    return None


def _count(code: Code, size: float | None, fewest: int) -> float | None:
    """How many times it goes round."""
    ranges = [call.args[:2][-1] for call in code.calls("range", "trange") if call.args]
    for each in ranges:
        rounds = _constant(each, code)
        if rounds and rounds >= fewest and (rounds != size or code.calls(*_DRAWS)):
            return rounds
    others = filter(None, (_constant(node, code) for node in code.every(ast.Name, ast.Constant)))
    return max((each for each in others if each >= 100 and each != size), default=None)


class _Numbers(ast.NodeTransformer):
    """Writes the size of the data and the number of rounds as what they stand for."""

    def __init__(self, size: float | None, count: float | None, size_names: set[str]) -> None:
        self.size, self.count, self.size_names = size, count, size_names
        self.is_size = size != count

    def visit(self, node: ast.AST) -> ast.AST:
        before = self.is_size
        names = {last_name(each) for each in getattr(node, "targets", [node])}
        if _says_level(node):
            return node
        if (
            self.size == self.count
            and names & {*_DRAWS, *self.size_names}
            and type(node) is not ast.Name
        ):
            self.is_size = True
        value, text = number(node), None
        if value and self.size and self.is_size and value in (self.size, self.size - 1):
            text = _ROWS if value == self.size else f"{_ROWS} - 1"
        elif value and value == self.count and not (value == 100 and self.percent):
            text = _COUNT
        self.percent = isinstance(node, ast.BinOp)
        found = ast.parse(text, mode="eval").body if text else self.generic_visit(node)
        for part in ast.walk(found) if text else ():
            ast.copy_location(part, node)
        self.is_size = before
        return found

    percent = False


def _says_level(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return last_name(node).lower() in _LEVELS or last_name(node) in (
            *("default_rng", "RandomState", "Random"),
        )
    names = [last_name(each) for each in getattr(node, "targets", ())] + [getattr(node, "arg", "")]
    is_constant = not any(isinstance(each, ast.Call) for each in ast.walk(node))
    return is_constant and any(_LEVELS & set(words(name or "")) for name in names)


def _written_in(node: ast.AST) -> Iterator[ast.AST]:
    """The numbers that may hold for the script's own data only: sizes, and limits of its values."""
    value = number(node)
    if value is not None and value > 4 and value == int(value) and value != 100:
        yield node
    if isinstance(node, ast.Call) and last_name(node) in ("min", "max", "clip", "zeros", "rand"):
        yield from (each for each in node.args if number(each) is not None)
    for child in () if _says_level(node) else ast.iter_child_nodes(node):
        yield from _written_in(child)


def _columns(statements: Sequence[ScriptStatement], imported: set[str]) -> set[str]:
    code = Code([each.node for each in statements])
    called = {call.func for call in code.every(ast.Call)}
    keys = [node.slice for node in code.every(ast.Subscript) if isinstance(node.ctx, ast.Load)]
    return {
        key.value for key in keys if isinstance(key, ast.Constant) and type(key.value) is str
    } | {
        node.attr
        for node in code.every(ast.Attribute)
        if node not in called and node.attr not in _ARRAY_ATTRIBUTES and not free(node) & imported
    }


def _prepared(column: str | None, count: int, *arguments: Any) -> dict[str, Any]:
    values = list(arguments[:count])
    if column:
        import pandas  # type: ignore[import-untyped]

        values = [pandas.DataFrame({column: each}) for each in values]
    given = {f"__input_{place}": value for place, value in enumerate(values)}
    return given | {_COUNT: arguments[-1]}


def _region_for(
    flow: Flow, region: Sequence[ScriptStatement], last: Sequence[ScriptStatement]
) -> list[ScriptStatement]:
    return [each for each in flow.upstream(last) if each in region]


def _lift(
    script: Script,
    excerpt: Excerpt,
    region: Sequence[ScriptStatement],
    outputs: Sequence[tuple[Output, ScriptStatement]],
) -> Lifted:
    flow, (names, rounds) = script.flow, _PARAMETERS[excerpt.feed]
    region = _region_for(flow, region, [statement for _, statement in outputs])
    inputs, sized = _inputs(flow, region, len(names), excerpt.inputs)
    if len(inputs) != len(names):
        found = ", ".join(each.name for each in inputs)
        raise Unliftable(
            f"it works on {found}, where {' and '.join(names)} should be"
            if found
            else "no variable holds its data"
        )
    if excerpt.feed == "examples" and not excerpt.inputs:
        inputs.sort(
            key=lambda each: not {"x", "features", "inputs", "data"} & set(words(each.name))
        )
    context = [each.node for each in flow.upstream(region)]
    sizes = {_size(each, flow) for each in inputs}
    size = sizes.pop() if len(sizes) == 1 and excerpt.feed != "samples" else None
    count = _count(Code([region[0].node], context), size, 20 if rounds == "n_resamples" else 2)
    numbers = _Numbers(size, count, {name for each in inputs for name in each.setter.reads})  # type: ignore[union-attr]
    cut: dict[ScriptStatement | None, dict[str, str]] = {}
    for place, each in enumerate(inputs):
        cut.setdefault(each.setter, {})[each.name] = f"__input_{place}"
    for each in sized:
        cut.setdefault(each.setter, {})[each.name] = "__input_0"
    end = max(flow.order[statement] for _, statement in outputs)
    statements = [
        made
        for each in flow.upstream([statement for _, statement in outputs])
        if flow.order[each] <= end
        for made in (setting(each, cut[each]) if each in cut else [rewritten(each, numbers)])
    ]
    stars = [each for each in flow.statements if "*" in each.binds or "sys" in each.reads]
    shown = [output for output, _ in outputs]
    statements = needed_for([v for o in shown for v in o.variables], [*stars, *statements])
    columns = _columns(statements, flow.imported)
    if len(columns) > 1:
        raise Unliftable(f"it works on the columns {', '.join(sorted(columns))} of a table")
    doubts = [
        f"the number {ast.unparse(node)} in {where(each, node)} may suit its own data only"
        for each in statements
        for node in _written_in(each.node)
    ]
    return Lifted(
        statements,
        dict.fromkeys(names, Parameter.empty) | ({rounds: int(count)} if count else {}),
        partial(_prepared, min(columns, default=None), len(names)),
        partial(results.result_of, shown),
        " ".join(each.text for each in shown),
        doubts[0] if doubts else None,
    )


def _weights(region: Sequence[ScriptStatement]) -> list[tuple[Output, ScriptStatement]]:
    """What a training loop leaves behind is its result, whatever is printed."""
    work = region[0]
    steps = Code([work.node]).steps(ast.Add, ast.Sub)
    names = dict.fromkeys(name for _, name, _ in steps if name in work.reads)
    return [(Output((name,), name), work) for name in names]


def lifted(script: Script, excerpt: Excerpt, meanings: Meanings) -> list[Lifted]:
    flow, region = script.flow, script.at(excerpt.places)
    if excerpt.outputs:
        if unknown := [name for name in excerpt.outputs if name not in flow.final]:
            raise Unliftable(f"it sets no variable {unknown[0]}")
        outputs = [
            (Output((n,), n if meanings(n) else None), flow.final[n][-1]) for n in excerpt.outputs
        ]
        upstream = flow.upstream(statement for _, statement in outputs)
        region = (
            [each for each in region if each in upstream][:1]
            or [each for each in upstream if isinstance(each.node, ast.For | ast.While)][-1:]
            or upstream[-1:]
        )
        return [_lift(script, excerpt, flow.downstream(region[0]), outputs)]
    if excerpt.feed == "examples":
        outputs = _weights(region)
    else:
        outputs = list(results.outputs_of(script, region, meanings))
    # A result that needs other data as well, such as a true value to compare with, is left out.
    alone, first_refusal = [], None
    for each in outputs:
        try:
            _lift(script, excerpt, region, [each])
            alone.append(each)
        except Unliftable as refusal:
            first_refusal = first_refusal or refusal
    if not alone:
        raise first_refusal or Unliftable("it has no result")
    last = dict(alone)
    groups = results.grouped([output for output, _ in alone], meanings)
    return [_lift(script, excerpt, region, [(each, last[each]) for each in g]) for g in groups]
