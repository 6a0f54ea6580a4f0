"""A claim laid out for a reader, in parts that a terminal, LaTeX or a web page can each set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from theorems.claims.core.claim import Claim
from theorems.claims.index import foundations_first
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


def exposition(claim: Claim, findings: Sequence[tuple[str, str]] = ()) -> list[Part]:
    """The first part is the claim's heading. Its proof is checked on the way.

    `findings`, the kind and detail of evidence that has been run, replace its descriptions.
    """
    seen: set[Definition] = set()
    statement = claim.statement
    parts: list[Part] = [
        Heading(f"{claim.id}: {claim.title}"),
        Prose("", statement.words),
        *_formulas(statement.hypotheses, statement.conclusions, seen),
        Prose("Source", claim.source),
        Prose("Standing", claim.standing),
    ]
    if claim.unproved:
        parts.append(Prose("Not proved", claim.unproved))
    if claim.erratum:
        parts += [
            Heading("Erratum"),
            Prose("As printed", claim.erratum.printed),
            Prose("Witness", witness(claim).detail),
            Prose("Correction", claim.erratum.correction),
            Prose("Remark", claim.erratum.remark),
        ]
    if claim.proof:
        for lemma in lemmas(
            claim.proof.result, tuple(each.id for each in foundations_first(claim))
        ):
            parts.append(Heading(f"Lemma: {lemma.name}"))
            parts += _formulas(lemma.hypotheses, lemma.conclusions, seen)
            parts += [Prose("", "Proof of the lemma."), *_proof(lemma, seen)]
        parts += [Heading("Proof of the claim"), *_proof(claim.proof.result, seen)]
    parts.append(Heading("Evidence"))
    findings = findings or [(each.kind, each.description) for each in claim.evidence]
    parts += [Prose(kind.capitalize(), f"{said}.") for kind, said in findings]
    if claim.proof:
        parts.append(Prose("", "The hypotheses can be met, and they do not prove just anything."))
        parts.append(Formulas("False", [claim.proof.neighbour]))
    if claim.uses:
        parts.append(Prose("Uses", ", ".join(claim.uses)))
    return [*parts, Prose("Trusts", "; ".join(trusts(claim)))]


def _formulas(
    given: Sequence[Proposition], then: Sequence[Proposition], seen: set[Definition]
) -> Iterator[Part]:
    yield from _notation([*given, *then], seen)
    variables = (variable for formula in (*given, *then) for variable in formula.free)
    if names := sorted({variable.name for variable in variables if variable.integer}):
        yield Prose("Integers", ", ".join(names))
    yield from (Formulas(label, some) for label, some in (("Given", given), ("Then", then)) if some)


def _proof(result: Result, seen: set[Definition]) -> Iterator[Part]:
    yield from _notation(list(mathematics(result.checked.lines)), seen)
    yield from result.checked.lines


def _notation(subjects: Sequence[Term | Proposition], seen: set[Definition]) -> Iterator[Part]:
    """The definitions that the reader has not met yet."""
    if new := [each for each in definitions(*subjects) if each not in seen]:
        seen.update(new)
        yield Formulas("Let", [equal(each(*each.parameters), each.body) for each in new])
