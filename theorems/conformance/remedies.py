"""What a user can add to turn `inconclusive` into a verdict: one option, or a few lines.

A remedy is a comment that says when it applies, and then what is to be pasted.
"""

import re
import shlex
from collections.abc import Mapping, Sequence

from theorems.conformance.calls.assigning import is_required
from theorems.conformance.calls.binding import Binding, Stage
from theorems.conformance.reading import Argument, Reading
from theorems.contracts.model import Contract, Numbers, shape_of

MORE_TIME = "# Give it more time:\n--timeout 600"


def _arguments(comment: str, values: Mapping[str, object]) -> str:
    options = (f"--arg {shlex.quote(f'{name}={value}')}" for name, value in values.items())
    return f"# {comment}:\n{' '.join(options)}"


def pins(given: Sequence[Argument]) -> str | None:
    unsure = [each for each in given if each.basis in ("guessed", "observed")] or given
    if not all(each.role for each in unsure):
        return None
    return _arguments("If that is so, say so", {a.parameter: f"@{a.role}" for a in unsure})


def values(suggested: Mapping[str, object]) -> str:
    return _arguments("Say what to pass, as a literal or as @role. For example", suggested)


def built_in(role: str, value: object) -> str:
    return _arguments(f"If that is its {role}, say so. Otherwise let it take one", {role: value})


def held_to(parameter: str, value: object) -> str:
    return _arguments("If the laws should hold with its default too, say so", {parameter: value})


def returns(reading: Reading) -> str | None:
    """None where `--returns` cannot reach the places, because they have names or lie deeper."""
    places = [each.place for each in reading.results]
    if places != [()] and places != [(index,) for index in range(len(places))]:
        return None
    names = ",".join(each.quantity or "_" for each in reading.results)
    return f"# If that is what it returns, say so. _ skips a value:\n--returns {names}"


def waiver(law: str) -> str:
    comment = f"theorems: ignore[{law.partition('.')[2]}]"
    return f"# To judge it by the other laws, end its first line with this:\n  # {comment}"


def in_python(remedy: str) -> str:
    """The same, with the options of the command as keywords of `theorems.check`."""
    comment, _, last = remedy.rpartition("\n")
    if waived := re.search(r"ignore\[(.+)\]", last):
        return f"# To judge it by the other laws:\nwaive={waived[1]!r}"
    if last.startswith("--arg"):
        return f"{comment}\narguments={shlex.split(last)[1::2]!r}"
    if last.startswith("--returns"):
        return f"{comment}\nreturns={last.split()[1]!r}"
    return remedy.replace(" (--function adapted)", "")


def _call(stage: Stage, offered: Mapping[str, str]) -> str:
    given = {p.name: "..." for p in stage.parameters if is_required(p)}
    for name, each in stage.assigned.items():
        if not each.role.spellings:
            given[name] = repr(each.role.fallback)
        elif each.role.name in offered:
            given[name] = offered[each.role.name]
    named = [p.name for p in stage.parameters if p.kind is not p.POSITIONAL_ONLY]
    return stage.written(given, [name for name in named if given.get(name) != name])


def adapter(contract: Contract, name: str, binding: Binding | None) -> str:
    """A function in the contract's own terms, with all that is known of the call filled in."""
    stages = binding.stages if binding else ()
    taken = binding.parameters if binding else {}
    form = max(contract.forms, key=lambda form: sum(r.name in taken for r in form.arguments))
    roles = [r for r in form.arguments if r.name in taken or r.required or r.kind != "any"]
    offered = {role.name: role.label or role.name for role in roles}
    lines = [] if stages else [f"result = {name}(...)"]
    for index, stage in enumerate(stages):
        owner = "model" if index else name.split(".")[0] if stages[1:] else name
        call = f"{owner}{f'.{stage.method}' if stage.method else ''}{_call(stage, offered)}"
        last = stage is stages[-1]
        lines.append(f"result = {call}" if last else call if index else f"model = {call}")
    if unpassed := [label for role, label in offered.items() if role not in taken]:
        lines.insert(0, f"# Pass on {', '.join(unpassed)} too, or take out what it has no use for.")
    if isinstance(contract.answer, Numbers):
        names = ", ".join(contract.quantities)
        lines += [f"# A dict with any of: {names}.", "return ..."]
    else:
        lines += [f"return ...  # {shape_of(contract.answer).simplest}"]
    return "\n".join(
        [
            "# Paste this beside it, fill in each ..., and check it instead (--function adapted).",
            f"def adapted({', '.join(offered.values())}):",
            *(f"    {line}" for line in lines),
        ]
    )
