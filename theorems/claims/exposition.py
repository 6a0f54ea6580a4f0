"""A claim laid out for a reader, in parts that a terminal, LaTeX or a web page can each set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from theorems.claims.core.claim import Claim
from theorems.claims.trust import lemmas, trusts
from theorems.claims.verification import witness
from theorems.expressions.printing import definitions
from theorems.kernel.propositions import Proposition, equal
from theorems.kernel.terms import Definition, Term
from theorems.proving.calculation import Result
from theorems.proving.transcript import Line, mathematics


@dataclass(frozen=True)
class Heading:
    words: str


@dataclass(frozen=True)
class Prose:
    label: str
    words: str


@dataclass(frozen=True)
class Formulas:
    label: str
    propositions: Sequence[Proposition]


Part = Heading | Prose | Formulas | Line


def exposition(claim: Claim) -> list[Part]:
    """The first part is the claim's heading. Its proof is checked on the way."""
    met: set[Definition] = set()
    findings = [(each.kind, each.description) for each in claim.evidence]
    return [
        Heading(f"{claim.id}: {claim.title}"),
        *([Prose("", claim.statement.words)] if claim.statement.words != claim.title else []),
        *statement(claim, met),
        Prose("Standing", claim.standing),
        *erratum(claim),
        *proof(claim, met),
        Heading("Evidence"),
        *evidence(claim, findings),
        *([Prose("Uses", ", ".join(claim.uses))] if claim.uses else []),
        Prose("Trusts", "; ".join(trusts(claim))),
    ]


def statement(claim: Claim, met: set[Definition]) -> Iterator[Part]:
    """`met` holds the definitions that the reader has met, and gains those that are shown."""
    yield from formulas(claim.statement.hypotheses, claim.statement.conclusions, met)
    if claim.unproved:
        yield Prose("Not proved", claim.unproved)
    if claim.source:
        yield Prose("Source", claim.source)


def erratum(claim: Claim) -> Iterator[Part]:
    if claim.erratum:
        yield Heading("Erratum")
        yield Prose("As printed", claim.erratum.printed)
        yield Prose("Witness", witness(claim).detail)
        yield Prose("Correction", claim.erratum.correction)
        yield Prose("Remark", claim.erratum.remark)


def proof(claim: Claim, met: set[Definition]) -> Iterator[Part]:
    """Raises `Stuck` unless the kernel accepts it."""
    if claim.proof:
        for lemma in lemmas(claim.proof.result, tuple(each.id for each in claim.foundations)):
            yield Heading(f"Lemma: {lemma.name}")
            yield from formulas(lemma.hypotheses, lemma.conclusions, met)
            yield Prose("", "Proof of the lemma.")
            yield from steps(lemma, met)
        yield Heading("Proof of the claim")
        yield from steps(claim.proof.result, met)


def evidence(claim: Claim, findings: Sequence[tuple[str, str]]) -> Iterator[Part]:
    """`findings` are the kind of each piece, and what there is to say of it."""
    yield from (Prose(kind.capitalize(), f"{said.removesuffix('.')}.") for kind, said in findings)
    if claim.proof and claim.proof.neighbour is not None:
        yield Prose("", "The hypotheses can be met, and they do not prove just anything.")
        yield Formulas("False", [claim.proof.neighbour])


def formulas(
    given: Sequence[Proposition], then: Sequence[Proposition], met: set[Definition]
) -> Iterator[Part]:
    yield from _notation([*given, *then], met)
    variables = (variable for formula in (*given, *then) for variable in formula.free)
    if names := sorted({variable.name for variable in variables if variable.integer}):
        yield Prose("Integers", ", ".join(names))
    yield from (Formulas(label, some) for label, some in (("Given", given), ("Then", then)) if some)


def steps(result: Result, met: set[Definition]) -> Iterator[Part]:
    yield from _notation(list(mathematics(result.checked.lines)), met)
    yield from result.checked.lines


def _notation(subjects: Sequence[Term | Proposition], met: set[Definition]) -> Iterator[Part]:
    if new := [each for each in definitions(*subjects) if each not in met]:
        met.update(new)
        yield Formulas("Let", [equal(each(*each.parameters), each.body) for each in new])
