"""Every claim is a test case, and none of its evidence is hollow."""

import numpy as np
import pytest

import theorems
from tests.claims.faulty import faults_for
from theorems.claims.exposition import exposition
from theorems.claims.trust import lemmas
from theorems.claims.verification import run
from theorems.expressions.printing import definitions
from theorems.expressions.walk import subterms
from theorems.kernel.terms import Sum

CLAIMS = theorems.catalogue()
SAMPLED = ("property", "simulation")


def each_claim(wanted=lambda claim: True):
    chosen = [claim for claim in CLAIMS.values() if wanted(claim)]
    return pytest.mark.parametrize("claim", chosen, ids=[claim.id for claim in chosen])


@each_claim()
def test_holds(claim):
    reports = [run(claim, evidence) for evidence in claim.evidence]
    assert reports
    assert [report for report in reports if report.status != "holds"] == []


@each_claim(lambda claim: any(evidence.kind in SAMPLED for evidence in claim.evidence))
def test_notices_faulty_estimators(claim, monkeypatch):
    """Each fault is caught, and each property and simulation catches some fault."""
    monkeypatch.setattr("theorems.sampling.SHRINK_SECONDS", 0)
    sampled = [evidence for evidence in claim.evidence if evidence.kind in SAMPLED]
    catchers = set()
    for fault in faults_for(claim):
        with fault.in_place():
            reports = {evidence: run(claim, evidence) for evidence in sampled}
        # A fault that only makes the claim raise shows nothing about what the claim compares.
        caught = {e for e, r in reports.items() if r.status == "fails" and "raised" not in r.detail}
        assert caught, f"{fault.spoil.__name__} went unnoticed: {list(reports.values())}"
        catchers |= caught
    assert [evidence.description for evidence in sampled if evidence not in catchers] == []


@each_claim()
def test_is_complete(claim):
    assert claim.title and claim.source and claim.statement.words
    assert all(evidence.description for evidence in claim.evidence)
    assert bool(claim.erratum) == any(e.kind == "counterexample" for e in claim.evidence)
    assert claim.proof or not claim.unproved
    assert all(used in CLAIMS for used in claim.uses)
    assert exposition(claim)
    if claim.statement.conclusions:
        formula = claim.statement.to_sympy()
        assert formula.is_Boolean or formula.is_Relational


@each_claim(lambda claim: claim.proof)
def test_proof_declares_the_claims_that_it_cites(claim):
    family = tuple(each.id for each in claim.foundations)
    assert [each.name for each in lemmas(claim.proof.result, family) if each.name in CLAIMS] == []


@each_claim(lambda claim: claim.proof)
def test_instance_is_not_degenerate(claim):
    instance, statement = claim.proof.instance, claim.statement
    arrays = [np.ravel(value) for value in instance.values() if np.ndim(value)]
    assert not arrays or any(len(set(array)) > 1 for array in arrays)
    formulas = [*statement.hypotheses, *statement.conclusions]
    if any(isinstance(term, Sum) for formula in formulas for term, _ in subterms(formula)):
        assert any(isinstance(value, int) and value >= 3 for value in instance.values())


@each_claim(lambda claim: claim.statement.conclusions)
def test_each_name_in_a_statement_has_one_meaning(claim):
    """The kernel tells two definitions of one name apart, but a reader could not."""
    formulas = [*claim.hypotheses, *claim.statement.conclusions]
    named = {variable for each in formulas for term, _ in subterms(each) for variable in term.free}
    names = sorted(thing.name for thing in named.union(definitions(*formulas)))
    assert names == sorted(set(names))
