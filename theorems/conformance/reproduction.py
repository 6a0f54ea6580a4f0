"""The test that a user can paste to see a failure again, and to keep it from coming back."""

import ast
import inspect
import keyword
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from pprint import pformat
from tokenize import TokenError
from typing import Any

import numpy as np

from theorems.conformance.agreement import tolerance
from theorems.conformance.calls.usage import underlying
from theorems.conformance.running import Failure
from theorems.conformance.subject import Subject
from theorems.contracts.model import Law, Log

_MODULES = "functools", "numpy as np", "pytest", "theorems"  # that a test may have to import


@dataclass(frozen=True)
class Origin:
    """Where a test gets the implementation from."""

    name: str  # dotted, within its module
    module: str | None = None
    file: str | None = None
    keywords: str = ""  # the arguments that a `functools.partial` fixes, as source
    by_name: bool = True  # whether `theorems.check` finds the contract by its name

    @classmethod
    def of(cls, target: Any) -> "Origin":
        if isinstance(target, partial):
            given = [*map(_source, target.args), *map(_source, target.keywords.values())]
            if None in given:
                return cls("implementation", None, cls.of(target.func).file)
            labels = [*("" for _ in target.args), *(f"{name}=" for name in target.keywords)]
            fixed = ", ".join(f"{label}{value}" for label, value in zip(labels, given, strict=True))
            return replace(cls.of(target.func), keywords=fixed)
        module = sys.modules.get(getattr(target, "__module__", ""))
        name, file = getattr(target, "__name__", ""), getattr(module, "__file__", None)
        if module and module.__name__ != "__main__" and getattr(module, name, None) is target:
            return cls(name, module.__name__, file)
        return cls(name if name.isidentifier() else "implementation", None, file)

    @property
    def expression(self) -> str:
        return f"functools.partial({self.name}, {self.keywords})" if self.keywords else self.name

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


def first_line(target: Any, method: str | None) -> int | None:
    """Of the definition of a function, a method or a class, after any decorators."""
    named = getattr(target, method) if method else target
    defined = named if inspect.isclass(named) else underlying(named)
    try:
        lines, first = inspect.getsourcelines(defined)  # type: ignore[arg-type]
    except (OSError, TypeError, SyntaxError, TokenError):
        return defined.__code__.co_firstlineno if inspect.isfunction(defined) else None
    heads = (n for n, line in enumerate(lines) if re.match(r"\s*(def|class) ", line))
    return first + next(heads, 0)


def _source(value: Any) -> str | None:
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    if getattr(np, getattr(value, "__name__", ""), _source) is value:
        return f"np.{value.__name__}"
    with suppress(ValueError, SyntaxError):
        ast.literal_eval(repr(value))
        return repr(value)
    return getattr(value, "source", None)


def _direct(law: Law, subject: Subject, failure: Failure, origin: Origin) -> list[str] | None:
    """A call and its right value, where that depends on no random draw, variant, view or margin."""
    found, caller = failure.comparison, subject.caller
    path = subject.decoder.paths.get(found.quantity or "")
    rights = {repr(right.value) for right in found.expected.rights}
    if path is None or law.kind != "value" or "seed" in failure.case or len(rights) > 1:
        return None
    if found.expected.view not in (None, sorted) or np.any(found.expected.rights[0].margin):
        return None
    stage, *later = caller.binding.stages
    given = caller.arguments(stage, failure.case, Log())
    sources = {name: source for name, value in given.items() if (source := _source(value))}
    if later or stage.method or len(sources) < len(given):
        return None
    right = np.asarray(found.expected.rights[0].value, dtype=float).tolist()
    got = f"result{path}"
    if isinstance(right, list):
        got = f"sorted({got})" if found.expected.view else f"list({got})"
    within = tolerance(found.expected, subject.decoder.slack[found.quantity or ""])
    return [
        f"result = {origin.expression}{stage.written(sources)}",
        f"assert {got} == pytest.approx({right!r}, abs={within:.0e})",
    ]


def _example(shown: Mapping[str, Any]) -> list[str]:
    if len(repr(shown)) <= 80:
        return [f"example = {shown!r}"]
    entries = [
        f"    {role!r}: "
        + pformat(value, width=80, compact=True).replace("\n", "\n" + " " * (len(role) + 8))
        for role, value in shown.items()
    ]
    return ("example = {\n" + "".join(f"{entry},\n" for entry in entries) + "}").splitlines()


def pasted_test(
    law: Law,
    subject: Subject,
    failure: Failure,
    origin: Origin,
    shown: dict[str, Any] | None,
    options: Mapping[str, Any],
) -> str:
    """`shown` is the input to replay, or None if only all examples together show the failure."""
    contract = subject.contract.name
    extra = "".join(f", {name}={value!r}" for name, value in options.items())
    named = repr(contract) if origin.by_name else "contract"
    call = f"theorems.check({named}, {origin.expression}{extra}"
    if shown is None:
        body = [f"{call}).raise_for_failure()"]
    else:
        body = _direct(law, subject, failure, origin) or [
            *_example(shown),
            f"report = {call}, replay=({law.id!r}, example))",
            "report.raise_for_failure()",
        ]
    text = "\n".join(body)
    imports = [f"import {module}" for module in _MODULES if f"{module.split()[-1]}." in text]
    title = re.sub(r"\W", "_", law.id)
    imports.append(origin.import_line())
    if "(contract," in text:
        imports.append(f"# Import the contract {contract!r} here, as `contract`.")
    lines = [*imports, "", f"def test_{title}():"]
    return "\n".join([*lines, *(f"    {line}" for line in body)]) + "\n"
