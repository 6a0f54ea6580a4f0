"""Answers that none of our own contracts has: a vector in order, and a shape of its own."""

from dataclasses import replace
from itertools import accumulate

import numpy as np
import pytest

import theorems
from theorems import vectors
from theorems.contracts.model import (
    Comparison,
    Contract,
    Expected,
    Form,
    Numbers,
    OwnShape,
    Quantity,
    Right,
    Run,
    Suite,
    Vector,
    exactly,
    law,
)
from theorems.contracts.shared import values
from theorems.contracts.shared.roles import DATA
from theorems.contracts.shared.vectors import answers

CASES = [{"data": [5, -2, 4, -8, 3, 1, -6]}, {"data": [9, -1, -3, 7, -4, 2, -5, 6]}]


def expect(run, quantity):
    return Expected([Right(list(accumulate(run.case["data"])))])


def suite():
    yield Vector("first", "Any.", CASES[0], answers("totals", expect(Run(CASES[0], {}), "totals")))


NUMBERS = Numbers((Quantity("totals", "totals", "vector"),), expect)
TOTALS = Contract(
    "totals",
    "Running totals.",
    (Form((replace(DATA, floors=()),)),),
    NUMBERS,
    lambda takes: CASES,
    (values.value_law(NUMBERS, lambda rng, trial: CASES, "totals", "Each adds one row."),),
    signs=(),
    suite=Suite("", suite),
)


def test_a_vector_can_be_the_answer_of_a_test_vector():
    (case,) = vectors.document(TOTALS)["cases"]
    assert case["answers"][0]["decimal"] == [5, 3, 7, -1, 2, 3, -3]


def sorted_totals(data):
    return np.sort(np.cumsum(data))


def test_the_pasted_test_keeps_the_order_of_a_vector():
    names = {}
    exec(theorems.check(TOTALS, sorted_totals).laws[0].counterexample.test, names)
    with pytest.raises(AssertionError):
        names["test_totals_totals"]()
    names["sorted_totals"] = np.cumsum
    names["test_totals_totals"]()


def test_the_pasted_test_keeps_the_margin():
    def roughly(run, quantity):
        return Expected([replace(expect(run, quantity).rights[0], margin=0.5)])

    numbers = replace(NUMBERS, expect=roughly)
    within = values.value_law(numbers, lambda rng, trial: CASES, "totals", "To within a half.")
    contract = replace(TOTALS, answer=numbers, laws=(within,))
    names = {"contract": contract}
    exec(theorems.check(contract, sorted_totals).laws[0].counterexample.test, names)
    names["sorted_totals"] = lambda data: np.cumsum(data) + 0.25
    names["test_totals_totals"]()


def read_ends(result, case, returns):
    return dict(zip(returns or ("least", "most"), result, strict=True))


@law("least", lambda rng, trial: [*CASES, {"data": [1, 1, 1, 1, 1]}])
def least(trial, case):
    """No row is smaller."""
    yield Comparison("least", trial.run(case)["least"], exactly(min(case["data"])))


ENDS = replace(
    TOTALS,
    name="ends",
    answer=OwnShape(("least", "most"), "a pair", "a pair", read_ends),
    laws=(least,),
)


@pytest.mark.parametrize(
    ("code", "returns", "verdict"),
    [
        (lambda data: (min(data), max(data)), (), "conforms"),
        (lambda data: (max(data), min(data)), ("most", "least"), "conforms"),
        (lambda data: (data[0], max(data)), (), "violates"),
        (lambda data: min(data), (), "inconclusive"),
        # Its result is unreadable only on the case of equal rows, which is no probe.
        (lambda data: sorted({min(data), max(data)}), (), "inconclusive"),
    ],
)
def test_a_contract_reads_a_shape_of_its_own(code, returns, verdict):
    assert theorems.check(ENDS, code, returns=returns).verdict == verdict
