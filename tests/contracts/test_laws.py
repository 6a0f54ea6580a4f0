"""No correct implementation is accused, every faulty one is caught, and every law can fail."""

import re

import numpy as np
import pytest

import theorems
from tests.contracts.corpus import CORRECT, FAULTS
from theorems.contracts import CONTRACTS

LAWS = {law.id: law for contract in CONTRACTS.values() for law in contract.laws}
# These only name a variant, so they can fail only under a pin.
NAMING_LAWS = {"k-fold.order", "cross-validation.order"}


def run_pasted(test, name, implementation):
    """Run the test of a report, with the implementation in place of its import."""
    namespace = {name: implementation}
    exec(re.sub(r"^from .* import .*$", "", test, flags=re.MULTILINE), namespace)
    (function,) = [value for key, value in namespace.items() if key.startswith("test_")]
    function()


@pytest.mark.corpus
@pytest.mark.parametrize("correct", CORRECT, ids=str)
def test_correct_code_conforms(correct):
    report = theorems.check(correct.contract, correct.implementation, **correct.options)
    report.raise_for_failure()
    assert correct.shows in f"{report.reading} {', '.join(report.variants)}", str(report)


@pytest.mark.corpus
@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_a_fault_is_caught_and_its_test_fails_until_it_is_fixed(fault):
    faulty = fault.implementation()
    report = theorems.check(fault.contract, faulty)
    caught = [law for law in report.laws if law.counterexample]
    only_warns = LAWS[fault.law_ids[0]].kind == "robustness"
    assert report.verdict == ("conforms" if only_warns else "violates"), str(report)
    assert set(fault.law_ids) <= {law.id for law in caught}, str(report)
    root = caught[0]
    assert root.id == fault.law_ids[0], str(report)
    assert root.outcome == ("warned" if only_warns else "failed")
    assert fault.diagnosis in (root.diagnosis or ""), str(report)

    with pytest.raises(AssertionError):
        run_pasted(root.counterexample.test, faulty.__name__, faulty)
    run_pasted(root.counterexample.test, faulty.__name__, fault.correct)


def test_a_rare_variant_is_not_what_faulty_code_is_told_to_give():
    def bootstrap(data, statistic, n_resamples, seed):
        drawn = np.random.default_rng(seed).choice(data, (n_resamples, len(data)))
        return {"variance": 3 * np.var(statistic(drawn, axis=1), ddof=1) + 1}

    (law,) = (each for each in theorems.check("bootstrap", bootstrap).laws if each.counterexample)
    assert law.counterexample.expected == pytest.approx((law.counterexample.got - 1) / 3)


@pytest.mark.corpus
@pytest.mark.parametrize("sign", [1, -1])
def test_a_one_sided_test_of_medians_is_not_accused_as_one_of_means(sign):
    def permutation_test(x, y):
        pooled = np.random.default_rng().permuted(np.tile(np.r_[x, y], (999, 1)), axis=1)
        null = np.median(pooled[:, : len(x)], axis=1) - np.median(pooled[:, len(x) :], axis=1)
        return (1 + np.sum(sign * (null - np.median(x) + np.median(y)) >= -1e-9)) / 1000

    report = theorems.check("permutation-test", permutation_test)
    assert report or "--arg statistic=median" in (report.cause or ""), str(report)
    assert theorems.check("permutation-test", permutation_test, arguments="statistic=median")


def test_every_law_catches_some_fault():
    assert {law for fault in FAULTS for law in fault.law_ids} | NAMING_LAWS == set(LAWS)


@pytest.mark.parametrize("law", sorted(NAMING_LAWS))
def test_a_pinned_order_is_enforced(law):
    shuffling = next(each for each in CORRECT if law.startswith(each.contract))
    assert theorems.check(shuffling.contract, shuffling.implementation, variant="shuffled")
    report = theorems.check(shuffling.contract, shuffling.implementation, variant="stratified")
    assert [each.id for each in report.laws if each.outcome == "failed"] == [law]
