"""What became of one law, and how that is worded."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from theorems.formatting import counted, shown

Outcome = Literal["passed", "failed", "warned", "skipped", "waived"]
Line = Sequence[tuple[str, str]]  # (text, style) parts

WIDTH, _INDENT = 100, 12


@dataclass(frozen=True)
class Counterexample:
    """The law wants `got` to stand in `relation` to `expected`, give or take `margin`."""

    input: Mapping[str, Any]
    what: str
    got: Any
    relation: str
    expected: Any
    margin: float
    test: str
    input_text: str | None = None  # the input as a reader is told it


@dataclass(frozen=True)
class LawReport:
    id: str
    statement: str
    claim: str | None
    outcome: Outcome
    examples: int
    counterexample: Counterexample | None
    # The likely mistake; or why the law was skipped; or what its pass does not show.
    diagnosis: str | None


def labelled(label: str, *parts: tuple[str, str]) -> Line:
    return [(f"  {label}".ljust(_INDENT), "dim"), *parts]


def entry(label: str, text: str, style: str = "") -> Iterator[Line]:
    lines = textwrap.wrap(text, WIDTH - _INDENT, break_on_hyphens=False, break_long_words=False)
    for index, line in enumerate(lines):
        yield labelled("" if index else label, (line, style))


def assignments(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {shown(value)}" for name, value in values.items())


def _sides(found: Counterexample) -> tuple[str, str]:
    got, expected = found.got, found.expected
    if isinstance(got, list) and isinstance(expected, list) and len(got) == len(expected) > 16:
        places = [i for i, pair in enumerate(zip(got, expected, strict=True)) if pair[0] != pair[1]]
        where = f"{len(places)} of {len(got)} differ; at index {places[0]}"
        return f"{found.what}: {where}, {shown(got[places[0]])}", shown(expected[places[0]])
    wanted = {"=": "", "<=": "at most ", ">=": "at least "}[found.relation] + shown(expected)
    if found.margin and not isinstance(expected, list):
        low, high = expected - found.margin, expected + found.margin
        wanted = f"between {shown(low, 6)} and {shown(high, 6)}"
    return f"{found.what}: {shown(got)}", wanted


def failure(law: LawReport, found: Counterexample) -> Iterator[Line]:
    claim = f" (follows from the claim {law.claim})" if law.claim else ""
    yield labelled("breaks", (law.id, "bold"), (claim, ""))
    yield from entry("", law.statement)
    got, expected = _sides(found)
    yield from entry("input", found.input_text or assignments(found.input))
    yield from entry("got", got, "red")
    yield from entry("expected", expected, "green")
    yield from entry("likely", law.diagnosis or "", "bold")


def _short(law: LawReport) -> str:
    return law.id.split(".", 1)[1]


def tally(laws: Sequence[LawReport]) -> Iterator[Line]:
    def having(outcome: Outcome) -> list[LawReport]:
        return [law for law in laws if law.outcome == outcome]

    others = having("failed")
    for law in others if len(others) <= 2 else ():
        yield from entry("also", f"{_short(law)} fails. {law.diagnosis or ''}")
    if len(others) > 2:
        yield from entry("also", f"{', '.join(map(_short, others))} fail.")
    for law in having("warned"):
        yield from entry("warning", f"{_short(law)}: {law.diagnosis}", "yellow")
    for law in having("waived"):
        yield from entry("waived", f"{_short(law)} fails. {law.diagnosis or ''}", "yellow")
    if passed := having("passed"):
        examples = counted(sum(law.examples for law in passed), "example")
        yield from entry("passed", f"{', '.join(map(_short, passed))} ({examples})")
        for law in passed:
            yield from entry("", law.diagnosis or "")
    reasons: dict[str | None, list[str]] = {}
    for law in having("skipped"):
        reasons.setdefault(law.diagnosis, []).append(_short(law))
    for index, (reason, names) in enumerate(reasons.items()):
        yield from entry("" if index else "skipped", f"{', '.join(names)}: {reason}")
