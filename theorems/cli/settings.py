"""`[tool.theorems]`, in the nearest pyproject.toml that has it."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from theorems.outcome import UsageError, unknown_name

_TEXTS, _TEXT, _FLAG = "a list of strings", "a string", "true or false"
_SECONDS, _TABLES = "a positive number", "a list of tables, [[tool.theorems.targets]]"
_GENERAL = {
    **dict.fromkeys(("paths", "exclude", "ignore"), _TEXTS),
    **dict.fromkeys(("strict", "allow-undecided"), _FLAG),
    "python": _TEXT,
    "timeout": _SECONDS,
    "targets": _TABLES,
}
_OF_TARGET = {
    **dict.fromkeys(("contract", "target"), _TEXT),
    **dict.fromkeys(("arg", "returns", "variant", "input", "output", "ignore"), _TEXTS),
    "strict": _FLAG,
}


@dataclass(frozen=True)
class ProjectSettings:
    folder: Path  # from which its paths start
    values: Mapping[str, Any] = field(default_factory=dict)


def _value(key: str, value: Any, kind: str) -> Any:
    if kind == _TEXTS:
        value = [value] if isinstance(value, str) else value
        if isinstance(value, list) and all(isinstance(each, str) for each in value):
            return tuple(value)
    elif kind == _TABLES:
        if isinstance(value, list) and all(isinstance(each, dict) for each in value):
            if not all({"contract", "target"} <= each.keys() for each in value):
                raise UsageError("each of the targets needs a contract and a target")
            return [_table(each, _OF_TARGET) for each in value]
    elif kind == _SECONDS:
        if type(value) in (int, float) and 0 < value <= 1e6:
            return float(value)
    elif isinstance(value, str if kind == _TEXT else bool):
        return value
    raise UsageError(f"{key} must be {kind}, got {value!r}")


def _table(table: Mapping[str, Any], kinds: Mapping[str, str]) -> dict[str, Any]:
    given = {key.replace("_", "-"): value for key, value in table.items()}
    for key in given.keys() - kinds.keys():
        raise unknown_name("setting", key, kinds)
    return {key: _value(key, value, kinds[key]) for key, value in given.items()}


def settings_for(folder: Path) -> ProjectSettings:
    """The search ends at the top of the repository."""
    for here in folder, *folder.parents:
        file = here / "pyproject.toml"
        text = file.read_text("utf-8-sig", "replace") if file.is_file() else ""
        # A broken file that does not mention us is not ours to complain of.
        if "theorems" in text:
            try:
                table = tomllib.loads(text).get("tool", {}).get("theorems")
                if isinstance(table, dict):
                    return ProjectSettings(here, {"paths": (), **_table(table, _GENERAL)})
            except (tomllib.TOMLDecodeError, UsageError) as error:
                raise UsageError(f"{file}: {error}") from None
        if (here / ".git").exists():
            break
    return ProjectSettings(folder)
