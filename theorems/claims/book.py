"""Claims as HTML, each with what a run found: for the proof book, `--book` and notebooks."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from theorems.claims import exposition
from theorems.claims.core.claim import Claim
from theorems.claims.core.evidence import KernelProof
from theorems.claims.exposition import Formulas, Heading, Part, Prose
from theorems.claims.trust import trusts
from theorems.claims.verification import ClaimReport, VerificationReport
from theorems.expressions import markup
from theorems.expressions.latex import SIGNS, latex
from theorems.expressions.prose import typeset
from theorems.kernel.terms import Definition
from theorems.proving.calculation import Stuck
from theorems.proving.transcript import Block, Chain, Step, mathematics

LONG_PROOF = 6  # displayed formulas; a longer one is folded


def book(title: str, claims: Sequence[Claim], report: VerificationReport) -> str:
    """One file that opens offline."""
    sections = (
        f"<h2>{markup.plain(claim.title)}</h2>{entry(claim, found)}"
        for claim, found in zip(claims, report.claims, strict=True)
    )
    return markup.page(title, markup.paragraph(report.totals), *sections)


def entry(claim: Claim, report: ClaimReport) -> str:
    """What it means, what it says, then why it holds. Whatever went wrong comes first."""
    met: set[Definition] = set()
    lead, *rest = re.split(r"(?<=[.?]) (?=[A-Z])", claim.statement.words, maxsplit=1)
    pieces = [markup.verdict(report.standing or report.status, claim.id), *_problems(report)]
    if lead != claim.title:
        pieces.append(f'<p style="font-size: 1.1em">{typeset(lead)}</p>')
    pieces += _set([*(Prose("", each) for each in rest), *exposition.statement(claim, met)])
    pieces += _set(exposition.erratum(claim))
    findings = [(each.kind, each.detail) for each in report.evidence if each.status == "holds"]
    support = [*exposition.evidence(claim, findings)]
    try:
        pieces.append(_proof([*exposition.proof(claim, met)]))
        support.append(Prose("Trusts", "; ".join(trusts(claim))))
    except Stuck:
        pass  # the report says where
    kinds = Counter(kind for kind, _ in findings)
    return "".join(pieces) + (
        markup.folded(f"Evidence: {', '.join(kinds)}", *_set(support)) if kinds else ""
    )


def proof(kernel_proof: KernelProof) -> str:
    result, met = kernel_proof.result, set[Definition]()
    said = _set(exposition.formulas(result.hypotheses, result.conclusions, met))
    try:
        steps = [*_set(exposition.steps(result, met))]
    except Stuck as stuck:
        return markup.box(*said, markup.verdict("not proved", str(stuck)))
    return markup.box(*said, markup.paragraph("", "Proof."), *steps)


def summary(report: VerificationReport) -> str:
    rows = (
        markup.verdict(each.standing or each.status, f"{each.id}: {each.title}")
        + "".join(_problems(each))
        for each in sorted(report.claims, key=bool)
    )
    return markup.box(*rows, markup.paragraph(report.totals))


def _problems(report: ClaimReport) -> Iterator[str]:
    for each in report.evidence:
        if each.status != "holds":
            yield markup.preformatted(f"{each.kind} {each.status}: {each.detail}")


def _proof(parts: Sequence[Part]) -> str:
    lines = [part for part in parts if isinstance(part, Step | Chain | Block)]
    if (length := sum(1 for _ in mathematics(lines))) <= LONG_PROOF:
        return "".join(_set(parts))
    alone = sum(isinstance(part, Heading) for part in parts) == 1
    return markup.folded(f"Proof, in {length} lines", *_set(parts[1:] if alone else parts))


def _set(parts: Iterable[Part]) -> Iterator[str]:
    for part in parts:
        match part:
            case Heading(words):
                yield f'<p style="margin-top: 1.3em"><b>{typeset(words)}</b></p>'
            case Prose(label, words):
                yield f"<p>{f'<b>{label}.</b> ' if label else ''}{typeset(words)}</p>"
            case Formulas(label, propositions):
                yield f"<div><b>{label}</b></div>"
                yield from (markup.formula(latex(each)) for each in propositions)
            case Step(proposition, reason):
                yield markup.formula(latex(proposition)) + _reason(reason)
            case Chain(start, links):
                yield markup.formula(latex(start))
                for link in links:
                    yield markup.formula(rf"\quad {SIGNS[link.sign]} {latex(link.term)}")
                    yield _reason(link.reason)
            case Block(title, goal, assumptions, lines):
                said = [("Suppose", assumptions), ("To show", [] if goal is None else [goal])]
                setting = [Formulas(label, some) for label, some in said if some]
                yield markup.box(f"<p><i>{typeset(title)}</i></p>", *_set([*setting, *lines]))


def _reason(words: str) -> str:
    style = "margin: 0 0 .6em 3.5em; font-size: .88em; opacity: .75"
    return f'<div style="{style}">{typeset(words)}</div>'
