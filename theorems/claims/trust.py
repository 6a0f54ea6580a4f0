"""What a claim rests on, through the claims and lemmas that it uses too."""

from theorems.claims.core.claim import Claim
from theorems.proving.calculation import Result

_TRUSTED = {
    "proof": "the kernel",
    "calculus": "sympy's calculus, checked numerically",
    "exact": "exact arithmetic on the cases computed",
    "counterexample": "the computation of the witness",
    "property": "the sampled inputs, which are not all inputs",
    "simulation": "chance, up to the stated rate of false alarms",
}


def trusts(claim: Claim) -> list[str]:
    family = claim.foundations
    kinds = {evidence.kind for member in family for evidence in member.evidence}
    proofs = (member.proof.result.checked for member in family if member.proof)
    axioms = sorted({name for proof in proofs for t in proof.theorems for name in t.axioms})
    listed = f", with its axioms {', '.join(axioms)}" if axioms else ""
    return [
        what + listed if kind == "proof" else what
        for kind, what in _TRUSTED.items()
        if kind in kinds
    ]


def lemmas(result: Result, claim_ids: tuple[str, ...]) -> list[Result]:
    """The results that a proof cites, other than those claims, each after its own lemmas."""
    cited = (each for each in result.checked.cited if each.name not in claim_ids)
    return list(dict.fromkeys(x for each in cited for x in (*lemmas(each, claim_ids), each)))
