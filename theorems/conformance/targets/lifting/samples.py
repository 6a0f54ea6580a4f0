"""Cutting a resampling script or a training loop off from its data, once that is prepared."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from inspect import Parameter
from typing import Any

from theorems.conformance.targets.flow import Flow
from theorems.conformance.targets.lifting import constants, results
from theorems.conformance.targets.lifting.excerpt import Excerpt, Unliftable
from theorems.conformance.targets.lifting.inputs import (
    Input,
    columns_of,
    container_of,
    held_in,
    inputs_of,
)
from theorems.conformance.targets.lifting.lifted import Lifted, needed_for, setting, where
from theorems.conformance.targets.lifting.results import Meanings, Output
from theorems.conformance.targets.lifting.script import SHOWN, Script, rewritten
from theorems.conformance.targets.statements import ScriptStatement
from theorems.contracts.names import words
from theorems.syntax.code import Code

# The parameters of the lifted function: those for the data, and the one for the rounds.
_PARAMETERS = {
    "sample": (("data",), "n_resamples"),
    "samples": (("x", "y"), "n_resamples"),
    "examples": (("X", "y"), "epochs"),
    "folds": (("X", "y"), "n_folds"),
}
_FEATURE_WORDS = {"x", "features", "inputs", "data", "points"}

Outputs = Sequence[tuple[Output, ScriptStatement]]  # each with the last statement that sets it


def _prepared(containers: Sequence[str], column: str | None, *arguments: Any) -> dict[str, Any]:
    values = (held_in(kind, column, arguments[place]) for place, kind in enumerate(containers))
    inputs = {f"__input_{place}": value for place, value in enumerate(values)}
    return inputs | {constants.COUNT: arguments[-1]}


def _data(
    flow: Flow, excerpt: Excerpt, region: Sequence[ScriptStatement]
) -> tuple[list[Input], list[Input]]:
    """The variables that hold it, and those of which only the size is read."""
    names = _PARAMETERS[excerpt.feed][0]
    inputs, sized = inputs_of(flow, region, len(names), excerpt.inputs)
    if not inputs:
        raise Unliftable("no variable holds its data")
    if len(inputs) != len(names):
        found = ", ".join(each.name for each in inputs)
        raise Unliftable(f"it works on {found}, where {' and '.join(names)} should be")
    if names[0] == "X" and not excerpt.inputs:
        inputs.sort(key=lambda each: not _FEATURE_WORDS & set(words(each.name)))
    return inputs, sized


def _doubts(
    statements: Sequence[ScriptStatement], excerpt: Excerpt, shown: Sequence[Output]
) -> Iterator[str]:
    for each in statements:
        places = constants.fixed_places(each.node) if excerpt.feed == "examples" else ()
        for node in (*constants.written_in(each.node), *places):
            yield f"the {ast.unparse(node)} in {where(each, node)} may suit its own data only"
    if not (len(shown) == 1 or any(each.name for each in shown) or excerpt.outputs):
        yield "the script does not say what its result is"


def _lift(
    script: Script, excerpt: Excerpt, region: Sequence[ScriptStatement], outputs: Outputs
) -> Lifted:
    flow, (names, rounds) = script.flow, _PARAMETERS[excerpt.feed]
    shown = [output for output, _ in outputs]
    printing = [flow.final[n][-1] for each in shown for n in each.variables if n.startswith(SHOWN)]
    upstream = flow.upstream([*printing, *(last for _, last in outputs)])
    region = [each for each in upstream if each in region]
    inputs, sized = _data(flow, excerpt, region)
    sizes = {constants.size_of(each, flow) for each in inputs}
    size = sizes.pop() if len(sizes) == 1 and excerpt.feed != "samples" else None
    work = Code([region[0].node], [each.node for each in upstream])
    count = constants.count_of(work, size, 3 if names[0] == "X" else 20)
    size_names = {name for each in inputs for name in each.setter.reads}
    generaliser = constants.Generaliser(size, count, size_names)
    cut: dict[ScriptStatement, dict[str, str]] = {}
    for each, place in [*((each, 0) for each in sized), *zip(inputs, range(2), strict=False)]:
        cut.setdefault(each.setter, {})[each.name] = f"__input_{place}"
    weights = {name for each in shown for name in each.variables if excerpt.feed == "examples"}
    width = constants.width_of(inputs[0])

    def general(each: ScriptStatement) -> list[ScriptStatement]:
        if each in cut:
            return setting(each, cut[each])
        if each not in region and each.binds & weights:
            each = replace(each, node=constants.widened(each, width))
        return [rewritten(each, generaliser)]

    setting_up = [each for each in flow.statements if "*" in each.binds or "sys" in each.reads]
    statements = [each for each in setting_up if each not in upstream]
    statements += [made for each in upstream for made in general(each)]
    statements = needed_for([name for each in shown for name in each.variables], statements)
    columns = columns_of(statements, flow.imported)
    if len(columns) > 1:
        raise Unliftable(f"it works on the columns {', '.join(sorted(columns))} of a table")
    containers = [container_of(each, flow) for each in inputs]
    return Lifted(
        statements,
        dict.fromkeys(names, Parameter.empty) | ({rounds: int(count)} if count else {}),
        partial(_prepared, containers, min(columns, default=None)),
        partial(results.result_of, shown),
        " ".join(each.text for each in shown),
        next(_doubts(statements, excerpt, shown), None),
    )


def _weights(region: Sequence[ScriptStatement]) -> list[tuple[Output, ScriptStatement]]:
    """What a training loop leaves behind is its result, whatever is printed."""
    work = region[0]
    steps = Code([work.node]).steps(ast.Add, ast.Sub)
    names = dict.fromkeys(name for _, name, _ in steps if name in work.reads)
    return [(Output((name,), name), work) for name in names]


def lifted(script: Script, excerpt: Excerpt, meanings: Meanings) -> list[Lifted]:
    flow = script.flow
    region = [each for each in flow.statements if each.place in excerpt.places]
    if excerpt.outputs:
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
        if not (outputs := _weights(region)):
            raise Unliftable("no variable holds its weights")
        return [_lift(script, excerpt, region, outputs)]
    outputs = list(results.outputs_of(script, region, meanings))
    # A result that needs other data as well, such as a true value to compare with, is left out.
    alone, refusals = [], []
    for each in outputs:
        try:
            _lift(script, excerpt, region, [each])
            alone.append(each)
        except Unliftable as refusal:
            refusals.append(refusal)
    if not alone:
        raise refusals[0] if refusals else Unliftable("it has no result")
    last = dict(alone)
    groups = results.grouped([output for output, _ in alone], meanings)
    return [_lift(script, excerpt, region, [(each, last[each]) for each in g]) for g in groups]
