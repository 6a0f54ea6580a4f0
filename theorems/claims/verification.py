"""Running the evidence of claims, and the report on it."""

import warnings
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, get_args

from theorems.claims.core.claim import Claim, Standing
from theorems.claims.core.evidence import Evidence, Settings, Status
from theorems.claims.index import Wanted, select
from theorems.outcome import ExitCode, UsageError, VerificationError, exit_code

Mapper = Callable[[Callable[[Claim], Any], list[Claim]], Iterable[Any]]

EXAMPLES = 50
_WORST_FIRST: tuple[Status, ...] = ("fails", "undecided", "holds")


@dataclass(frozen=True)
class EvidenceReport:
    kind: str
    status: Status
    detail: str


@dataclass(frozen=True)
class ClaimReport:
    id: str
    title: str
    source: str
    status: Status
    evidence: tuple[EvidenceReport, ...]
    standing: Standing | None  # None unless it holds
    unproved: str | None

    def __bool__(self) -> bool:
        return self.status == "holds"


@dataclass(frozen=True, repr=False)
class VerificationReport:
    """True only if every claim holds."""

    claims: tuple[ClaimReport, ...]
    format: int = 1

    def __bool__(self) -> bool:
        return all(self.claims)

    @property
    def exit_code(self) -> ExitCode:
        return exit_code(false=any(c.status == "fails" for c in self.claims), undecided=not self)

    def to_json(self) -> dict[str, Any]:
        claims = [{**asdict(c), "evidence": [*map(asdict, c.evidence)]} for c in self.claims]
        return {"format": self.format, "claims": claims}

    @property
    def totals(self) -> str:
        standings = Counter(claim.standing for claim in self.claims)
        counts = ", ".join(f"{standings[each]} {each}" for each in get_args(Standing))
        return f"{sum(map(bool, self.claims))} of {len(self.claims)} claims hold: {counts}."

    def raise_for_failure(self) -> None:
        __tracebackhide__ = True
        if not self:
            raise VerificationError("\n".join(self._problems()))

    def __repr__(self) -> str:
        return "\n".join([*self._problems(), self.totals])

    def _repr_html_(self) -> str:
        from theorems.claims.book import summary

        return summary(self)

    def _problems(self) -> list[str]:
        return [
            f"{claim.id}: {each.kind} {each.status}: {each.detail}"
            for claim in self.claims
            for each in claim.evidence
            if each.status != "holds"
        ]


def verify(*patterns: Wanted, seed: int = 0, examples: int = EXAMPLES) -> VerificationReport:
    """Run the evidence of claims, by default of the whole catalogue.

    Each pattern is a claim, an id, a topic, a glob, or a Python file that states claims.
    `examples` is how many inputs each property is tried on.
    """
    return VerificationReport(tuple(reports(select(patterns), seed, examples)))


def reports(
    claims: Sequence[Claim], seed: int, examples: int, mapper: Mapper = map
) -> Iterator[ClaimReport]:
    """In order, each as soon as it is ready. The claims that they use are run too.

    `mapper` may hand the claims to a pool of processes.
    """
    if examples < 1:
        raise UsageError(f"examples is {examples}; it must be at least 1")
    needed = list(dict.fromkeys(each for claim in claims for each in claim.foundations))
    findings = mapper(partial(_run_all, seed, examples), needed)
    pending = zip(needed, findings, strict=True)
    done: dict[Claim, ClaimReport] = {}

    def report(wanted: Claim) -> ClaimReport:
        while wanted not in done:
            claim, (first, *rest) = next(pending)
            evidence = (_resting_on([done[used.finished] for used in claim.used], first), *rest)
            status = _worst(each.status for each in evidence)
            standing = claim.standing if status == "holds" else None
            done[claim] = ClaimReport(
                claim.id, claim.title, claim.source, status, evidence, standing, claim.unproved
            )
        return done[wanted]

    return map(report, claims)


def _run_all(seed: int, examples: int, claim: Claim) -> list[EvidenceReport]:
    found: list[EvidenceReport] = []
    for evidence in claim.evidence:
        unproved = any(each.kind == "proof" and each.status != "holds" for each in found)
        if not (unproved and evidence.kind == "sympy"):
            found.append(run(claim, evidence, seed, examples))
    return found


def run(
    claim: Claim, evidence: Evidence, seed: int = 0, examples: int = EXAMPLES
) -> EvidenceReport:
    """Each piece has a seed of its own, so that it draws the same whatever else is run."""
    own_seed = zlib.crc32(f"{seed} {claim.id} {claim.evidence.index(evidence)}".encode())
    try:
        with warnings.catch_warnings(action="ignore"):  # claims visit the cases that are warned of
            status, detail = evidence.run(Settings(own_seed, examples))
    except Exception as error:
        status, detail = "undecided", f"raised {type(error).__name__}: {error}"
    return EvidenceReport(evidence.kind, status, detail)


def _worst(statuses: Iterable[Status]) -> Status:
    return min(statuses, key=_WORST_FIRST.index)


def _resting_on(used: list[ClaimReport], own: EvidenceReport) -> EvidenceReport:
    notes = [f"; it rests on {claim.id} ({claim.status})" for claim in used if not claim]
    status = _worst([own.status, *(claim.status for claim in used)])
    return replace(own, status=status, detail=own.detail + "".join(notes))


def witness(claim: Claim) -> EvidenceReport:
    """The counterexamples to a claim's printed form, computed afresh."""
    found = [run(claim, each) for each in claim.evidence if each.kind == "counterexample"]
    details = ". ".join(each.detail for each in found)
    return EvidenceReport("counterexample", _worst(each.status for each in found), details)
