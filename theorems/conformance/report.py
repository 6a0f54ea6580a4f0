"""What a check found. It mirrors the JSON, and prints as the command does."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, fields, is_dataclass, replace
from typing import Any, Literal, Self, cast, get_args, get_origin

from theorems.conformance.outcomes import (
    LawReport,
    Line,
    entry,
    failure,
    labelled,
    tally,
)
from theorems.conformance.reading import Reading
from theorems.contracts.model import Contract
from theorems.outcome import VerificationError

Verdict = Literal["conforms", "violates", "inconclusive"]
# What kept a target from a verdict, where that has nothing to do with its mathematics.
Obstacle = Literal["load-error", "no-function", "timeout", "crash", "protocol-error"]

_TEST_TO_PASTE = "# A test to paste. It fails until this is fixed."
_PHRASES = {
    "conforms": (" ", "bold green", " to"),
    "violates": (" ", "bold red", ""),
    "inconclusive": (" is ", "bold yellow", " for"),
}


@dataclass(frozen=True)
class CheckReport:
    contract: str
    target: str
    verdict: Verdict
    reading: str | None  # `binding`, as a sentence
    variants: tuple[str, ...]
    laws: tuple[LawReport, ...]
    cause: str | None = None  # of an inconclusive verdict
    file: str | None = None
    obstacle: Obstacle | None = None
    line: int | None = None  # of the definition; in a notebook, within its cell
    cell: int | None = None
    binding: Reading | None = None
    waived: tuple[str, ...] = ()  # the laws whose failure would not count
    remedy: str | None = None  # the option, or the lines to paste, that would settle it

    @property
    def root_cause(self) -> LawReport | None:
        """The first law that failed. Those after it may fail for the same reason."""
        return next((law for law in self.laws if law.outcome == "failed"), None)

    def __bool__(self) -> bool:
        return self.verdict == "conforms"

    def __str__(self) -> str:
        return "\n".join("".join(text for text, _ in line) for line in screen(self))

    def _repr_html_(self) -> str:
        from theorems.expressions import markup

        lines = str(replace(self, remedy=None)).partition("\n")[2]
        details, _, test = lines.partition(_TEST_TO_PASTE)
        about = f"{self.target}, by the {self.contract} contract"
        parts = [markup.verdict(self.verdict, about)]
        if self.binding:
            parts.append(markup.paragraph(self.binding.signature, "Read as"))
        parts.append(markup.preformatted(details.strip("\n")))
        if test:
            parts.append(markup.folded(_TEST_TO_PASTE[2:], markup.preformatted(test.strip())))
        if self.remedy:
            parts.append(markup.preformatted(self.remedy))
        return markup.box(*parts)

    def raise_for_failure(self) -> None:
        """Raise `VerificationError`, with the whole report, unless the verdict is `conforms`."""
        __tracebackhide__ = True
        if not self:
            raise VerificationError(str(self))

    def to_json(self) -> dict[str, Any]:
        return dict(json.loads(json.dumps(asdict(self))))

    @classmethod
    def from_json(cls, document: Mapping[str, Any]) -> Self:
        return cast(Self, _decoded(cls, document))


def _decoded(kind: Any, value: Any) -> Any:
    """Undoes `asdict` and JSON, going by the annotations."""
    if get_origin(kind) is tuple:
        return tuple(_decoded(get_args(kind)[0], each) for each in value)
    record: Any = next(filter(is_dataclass, (kind, *get_args(kind))), None)
    if record is None or value is None:
        return value
    kinds = {each.name: each.type for each in fields(record)}
    return record(**{name: _decoded(kinds[name], each) for name, each in value.items()})


def inconclusive(
    contract: Contract, target: str, cause: str, remedy: str | None = None
) -> CheckReport:
    """The report on a target that no law could be run on."""
    laws = tuple(
        LawReport(law.id, law.statement, law.claim, "skipped", 0, None, "nothing could be run")
        for law in contract.laws
    )
    return CheckReport(contract.name, target, "inconclusive", None, (), laws, cause, remedy=remedy)


def screen(report: CheckReport) -> Iterator[Line]:
    verb, style, preposition = _PHRASES[report.verdict]
    call = report.binding.signature if report.binding else report.reading
    yield [
        (report.target, "bold"),
        (verb, ""),
        (report.verdict, style),
        (f"{preposition} the {report.contract} contract{f', read as {call}' if call else ''}", ""),
    ]
    at_line = report.line and not report.cell
    if report.file and not report.target.startswith(report.file):
        yield labelled("file", (f"{report.file}:{report.line}" if at_line else report.file, ""))
    yield from entry("with", report.binding.notes if report.binding else "")
    yield from entry("variants", ", ".join(report.variants))
    for index, line in enumerate((report.cause or "").splitlines()):
        yield from entry("" if index else "cause", line, "yellow")
    root, pasted = report.root_cause, report.remedy
    if root and root.counterexample:
        yield from ([], *failure(root, root.counterexample), [])
        pasted = f"{_TEST_TO_PASTE}\n{root.counterexample.test}"
    if report.reading:
        yield from tally([law for law in report.laws if law is not root])
    if pasted:
        yield []
        for line in pasted.splitlines():
            yield [(line, "dim" if line.startswith("#") else "cyan")]
