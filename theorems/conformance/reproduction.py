"""The test that a user can paste to see a failure again, and to keep it from coming back."""

import keyword
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from pprint import pformat
from typing import Any

import numpy as np

from theorems.conformance.agreement import tolerance
from theorems.conformance.running import Failure
from theorems.conformance.subject import Subject
from theorems.contracts.model import Law, Log


@dataclass(frozen=True)
class Origin:
    """Where a test gets the implementation from."""

    name: str  # dotted, within its module
    module: str | None = None
    file: str | None = None

    @classmethod
    def of(cls, target: Any) -> "Origin":
        module = sys.modules.get(getattr(target, "__module__", ""))
        name = getattr(target, "__name__", None) or getattr(
            getattr(target, "func", None), "__name__", ""
        )
        file = getattr(module, "__file__", None)
        if module and module.__name__ != "__main__" and getattr(module, name, None) is target:
            return cls(name, module.__name__, file)
        return cls(name if name.isidentifier() else "implementation", None, file)

    def import_line(self) -> str:
        top = self.name.split(".")[0]
        if self.module is None:
            return f"# Define or import {top} here."
        if all(
            part.isidentifier() and not keyword.iskeyword(part) for part in self.module.split(".")
        ):
            return f"from {self.module} import {top}"
        file = Path(self.file or "").name
        return f"from runpy import run_path\n\n{top} = run_path({file!r})[{top!r}]"


def _source(value: Any) -> str | None:
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    return (
        repr(value)
        if isinstance(value, list | float | int | str)
        else getattr(value, "source", None)
    )


def _direct(law: Law, subject: Subject, failure: Failure, origin: Origin) -> list[str] | None:
    """A call and its right value, where that depends on no random draw and no variant."""
    found, caller = failure.comparison, subject.caller
    path = subject.decoder.paths.get(found.quantity or "")
    rights = {repr(right.value) for right in found.expected.rights}
    if path is None or law.kind != "value" or "seed" in failure.case or len(rights) > 1:
        return None
    stage, *later = caller.binding.stages
    given = caller.arguments(stage, failure.case, Log())
    sources = {name: _source(value) for name, value in given.items()}
    if later or None in sources.values():
        return None
    arguments, in_order = [], True
    for parameter in stage.parameters:
        in_order &= parameter.name in sources and parameter.kind is not parameter.KEYWORD_ONLY
        if parameter.name in sources:
            arguments.append(f"{'' if in_order else f'{parameter.name}='}{sources[parameter.name]}")
    right = np.asarray(found.expected.rights[0].value, dtype=float).tolist()
    got = f"sorted(result{path})" if isinstance(right, list) else f"result{path}"
    within = tolerance(found.expected, subject.decoder.slack[found.quantity or ""])
    return [
        f"result = {origin.name}({', '.join(arguments)})",
        f"assert {got} == pytest.approx({right!r}, abs={within:.0e})",
    ]


def pasted_test(
    law: Law,
    subject: Subject,
    failure: Failure,
    origin: Origin,
    shown: Mapping[str, Any] | None,
    options: Mapping[str, Any],
) -> str:
    """`shown` is the input to replay, or None if only all examples together show the failure."""
    contract = subject.caller.contract.name
    body = _direct(law, subject, failure, origin) if shown is not None else None
    if body is None:
        extra = "".join(f", {name}={value!r}" for name, value in options.items())
        call = f"theorems.check({contract!r}, {origin.name}{extra}"
        body = [f"{call}).raise_for_failure()"]
        if shown is not None:
            entries = [f"{role!r}: {value!r}" for role, value in shown.items()]
            example = "{" + ", ".join(entries) + "}"
            if len(example) > 80:
                example = "{\n" + "".join(f"    {entry},\n" for entry in _wrapped(shown)) + "}"
            body = [
                *f"example = {example}".splitlines(),
                f"report = {call}, replay=({law.id!r}, example))",
                "report.raise_for_failure()",
            ]
    text = "\n".join(body)
    modules = {
        "functools.": "functools",
        "np.": "numpy as np",
        "pytest.": "pytest",
        "theorems.": "theorems",
    }
    imports = [f"import {module}" for mark, module in modules.items() if mark in text]
    title = law.id.replace(".", "_").replace("-", "_")
    lines = [*imports, origin.import_line(), "", f"def test_{title}():"]
    return "\n".join([*lines, *(f"    {line}" for line in body)]) + "\n"


def _wrapped(shown: Mapping[str, Any]) -> list[str]:
    return [
        f"{role!r}: "
        + pformat(value, width=80, compact=True).replace("\n", "\n" + " " * (len(role) + 8))
        for role, value in shown.items()
    ]
