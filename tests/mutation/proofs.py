"""The lemmas and the claims' proofs alone, for scoring kernel mutants that prove too little."""

import pytest

import theorems
from theorems.proving.lemmas import LEMMAS, library


@pytest.mark.parametrize("name", LEMMAS)
def test_lemma(name):
    assert library(name).conclusion == LEMMAS[name][0][-1]


@pytest.mark.parametrize("claim_id", [c.id for c in theorems.catalogue().values() if c.proof])
def test_proof(claim_id):
    result = theorems.catalogue()[claim_id].proof.result
    assert [theorem.conclusion for theorem in result.checked.theorems] == list(result.conclusions)
