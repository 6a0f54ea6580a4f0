"""A report as lines of (text, style) parts, for the terminal and for `raise_for_failure`."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from theorems.conformance.report import CheckReport, Counterexample, LawReport

Line = Sequence[tuple[str, str]]

WIDTH, _INDENT = 100, 12
_STYLES = {"conforms": "bold green", "violates": "bold red", "inconclusive": "bold yellow"}
# What a case holds for the checker's own use, and says nothing to a reader.
_UNSHOWN = {"voters", "X_test"}


def _number(value: Any) -> str:
    if isinstance(value, list):
        shown = value if len(value) <= 32 else value[:30]
        more = f", ... ({len(value)} in all)" if len(shown) < len(value) else ""
        return f"[{', '.join(map(_number, shown))}{more}]"
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def _entry(label: str, text: str, style: str = "") -> Iterator[Line]:
    lines = textwrap.wrap(text, WIDTH - _INDENT, break_on_hyphens=False, break_long_words=False)
    for index, line in enumerate(lines):
        yield [(f"  {'' if index else label}".ljust(_INDENT), "dim"), (line, style)]


def _sides(found: Counterexample) -> tuple[str, str]:
    got, expected = found.got, found.expected
    if isinstance(got, list) and isinstance(expected, list) and len(got) == len(expected) > 16:
        places = [i for i, pair in enumerate(zip(got, expected, strict=True)) if pair[0] != pair[1]]
        where = f"{len(places)} of {len(got)} differ; at index {places[0]}"
        return f"{found.what}: {where}, {_number(got[places[0]])}", _number(expected[places[0]])
    wanted = {"=": "", "<=": "at most ", ">=": "at least "}[found.relation] + _number(expected)
    if found.margin and not isinstance(expected, list):
        wanted = f"between {expected - found.margin:.6g} and {expected + found.margin:.6g}"
    return f"{found.what}: {_number(got)}", wanted


def _input(found: Counterexample) -> str:
    parts = [f"{role} = {_number(v)}" for role, v in found.input.items() if role not in _UNSHOWN]
    if "learner" in found.input:
        from theorems.contracts.shared.learners import LEARNERS

        parts.append(f"where row i of X is [i], and the learner {LEARNERS[found.input['learner']]}")
    if set(found.input) == {"seed"}:
        parts.append("from which every call gets fresh random features and unrelated labels")
    return ", ".join(parts)


def _failure(law: LawReport, found: Counterexample) -> Iterator[Line]:
    claim = f" (follows from the claim {law.claim})" if law.claim else ""
    yield [("  breaks".ljust(_INDENT), "dim"), (law.id, "bold"), (claim, "")]
    yield from _entry("", law.statement)
    got, expected = _sides(found)
    yield from _entry("input", _input(found))
    yield from _entry("got", got, "red")
    yield from _entry("expected", expected, "green")
    yield from _entry("likely", law.diagnosis or "", "bold")


def _short(law: LawReport) -> str:
    return law.id.split(".", 1)[1]


def _tally(report: CheckReport, root: LawReport | None) -> Iterator[Line]:
    def having(outcome: str) -> list[LawReport]:
        return [law for law in report.laws if law.outcome == outcome and law is not root]

    others = having("failed")
    for law in others if len(others) <= 2 else ():
        yield from _entry("also", f"{_short(law)} fails. {law.diagnosis or ''}")
    if len(others) > 2:
        yield from _entry("also", f"{', '.join(map(_short, others))} fail.")
    for law in having("warned"):
        yield from _entry("warning", f"{_short(law)}: {law.diagnosis}", "yellow")
    if passed := having("passed"):
        examples = sum(law.examples for law in passed)
        yield from _entry(
            "passed",
            f"{', '.join(map(_short, passed))} ({examples} example{'s' * (examples != 1)})",
        )
        for law in passed:
            yield from _entry("", law.diagnosis or "")
    reasons: dict[str | None, list[str]] = {}
    for law in having("skipped") if report.reading else ():
        reasons.setdefault(law.diagnosis, []).append(_short(law))
    for index, (reason, names) in enumerate(reasons.items()):
        yield from _entry("" if index else "skipped", f"{', '.join(names)}: {reason}")


def screen(report: CheckReport) -> Iterator[Line]:
    verb = {"conforms": " to", "violates": "", "inconclusive": " for"}[report.verdict]
    call, _, notes = (report.reading or "").partition("; ")
    yield [
        (f"{report.target} ", "bold"),
        ("is " * (report.verdict == "inconclusive"), ""),
        (report.verdict, _STYLES[report.verdict]),
        (f"{verb} the {report.contract} contract{', read as ' * bool(call)}{call}", ""),
    ]
    if report.file and not report.target.startswith(report.file):
        yield [("  file".ljust(_INDENT), "dim"), (report.file, "")]
    yield from _entry("with", notes)
    yield from _entry("variants", ", ".join(report.variants))
    for index, line in enumerate((report.cause or "").splitlines()):
        yield from _entry("" if index else "cause", line, "yellow")
    root = next((law for law in report.laws if law.outcome == "failed"), None)
    if root and root.counterexample:
        yield []
        yield from _failure(root, root.counterexample)
        yield []
    yield from _tally(report, root)
    if root and root.counterexample:
        yield []
        yield [("# A test to paste. It fails until this is fixed.", "dim")]
        yield from ([(line, "cyan")] for line in root.counterexample.test.splitlines())
