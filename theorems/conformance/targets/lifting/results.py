"""The results of a resampling script, under the names that it gives them."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from theorems.conformance.targets.lifting.script import SHOWN, Label, Script
from theorems.conformance.targets.statements import ScriptStatement

# The quantities that a name may stand for. Empty if the contract does not know it.
Meanings = Callable[[str], set[str]]

# In "spread of the replicates" the spread is not said to be the answer.
_OF_REPLICATES = re.compile(r"\bof\b.*(replic|pseudo|(mean|estimate|value|sample|statistic)s\b)")


@dataclass(frozen=True)
class Output:
    variables: tuple[str, ...]  # several if they are printed as one, like the ends of an interval
    name: str | None
    text: str = ""

    def value(self, namespace: dict[str, Any]) -> Any:
        values = tuple(namespace[each] for each in self.variables)
        return values if len(values) > 1 else values[0]


def _name(label: Label, meanings: Meanings) -> str | None:
    text = label.text.lower()
    head = re.split(r"\b(?:of|for|is|was|from|using|with)\b|[(:=]", re.sub(r"[\d.]+ ?%", "", text))
    phrase = " ".join(re.findall(r"[^\W\d]+", head[0]))
    if phrase and meanings(phrase) and not _OF_REPLICATES.search(text):
        return phrase
    return label.name if label.name and meanings(label.name) else None


def _is_other_end(output: Output, label: Label, meanings: Meanings) -> bool:
    """Whether a value that is printed right after an output makes an interval with it."""
    if not re.fullmatch(r"[\s,;()\[\]-]*(to|and)?", label.text):
        return False
    is_unnamed_second = len(output.variables) == 1 and not meanings(label.name or "_")
    return is_unnamed_second or len(meanings(output.name or "_")) == 2


def _printed(script: Script, region: Sequence[ScriptStatement], meanings: Meanings) -> list[Output]:
    outputs, last = list[Output](), None
    for each in region:
        # What a loop prints is a step on the way.
        once = isinstance(each.node, ast.Assign | ast.If | ast.With)
        for variable in sorted(name for name in each.binds if once and name.startswith(SHOWN)):
            label = script.labels[variable]
            follows = last is not None and last.place == each.place
            if follows and _is_other_end(outputs[-1], label, meanings):
                outputs[-1] = replace(outputs[-1], variables=(*outputs[-1].variables, variable))
            else:
                outputs.append(Output((variable,), _name(label, meanings), label.text))
            last = each
    return outputs


def outputs_of(
    script: Script, region: Sequence[ScriptStatement], meanings: Meanings
) -> Iterator[tuple[Output, ScriptStatement]]:
    """What is printed, and what is worked out and never used. Each with its last statement."""
    setter = {name: each for each in region for name in script.flow.sets[each]}
    printed = _printed(script, region, meanings)
    yield from ((output, setter[output.variables[-1]]) for output in printed)
    for each in region:
        kept = each.binds if isinstance(each.node, ast.Assign) else each.changes & each.reads
        for name in sorted(kept & script.flow.sets[each]):
            unused = (name, each) not in script.flow.used and not name.startswith(SHOWN)
            if unused and (meanings(name) or not printed):
                yield Output((name,), name if meanings(name) else None), each


def grouped(outputs: Sequence[Output], meanings: Meanings) -> list[list[Output]]:
    """A script may give one quantity twice, as with two kinds of interval. Each gets a turn."""
    groups: list[list[Output]] = [[]]
    for output in outputs:
        names = [each.name for each in groups[-1] if each.name]
        meant = meanings(output.name) if output.name else set()
        twice = output.name in names or any(meant == meanings(each) for each in names)
        if twice or (len(output.variables) > 1 and any(len(o.variables) > 1 for o in groups[-1])):
            groups.append([])
        groups[-1].append(output)
    return groups


def result_of(outputs: Sequence[Output], namespace: dict[str, Any]) -> Any:
    named = {each.name: each.value(namespace) for each in outputs if each.name}
    parts = [*([named] if named else []), *(o.value(namespace) for o in outputs if not o.name)]
    return tuple(parts) if len(parts) > 1 else parts[0]
