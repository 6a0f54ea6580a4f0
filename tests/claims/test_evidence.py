"""Evidence that is hollow, or wrong, must not be reported as holding."""

from fractions import Fraction

import pytest
import sympy
from hypothesis import strategies as st

from theorems.claims import verification
from theorems.claims.core import Page, Source, calculus
from theorems.claims.core.checks import compare, refuted
from theorems.claims.core.statement import Statement
from theorems.claims.index import select
from theorems.formulas.notation import equal, exp, for_all, integers, reals, sum_over
from theorems.formulas.sample import x

n, i = integers("n i")
a, b = reals("a b")


def draft(**statement):
    return Page().claim("demo.one", "A title", Source(slides=(1,)), "Some words.", **statement)


def outcome(claim):
    report = verification.run(claim.claim, claim.claim.evidence[-1])
    return report.status, report.detail


@pytest.mark.parametrize(
    ("given", "then", "neighbour", "status", "detail"),
    [
        ([a > 0], a**2 > 0, a**2 < 0, "holds", "The kernel accepted it"),
        ([a > 0, a < 0], equal(a, 7), equal(a, 8), "undecided", "does not meet"),
        ([a > 0], a**2 > 0, a**2 > -1, "undecided", "does not refute the neighbour"),
        ([a > 0], a > 1, a > 5, "undecided", "cannot show a > 1"),
        ([a > 0], a > 3, a > 5, "fails", "false at (a = 2)"),
    ],
)
def test_a_proof(given, then, neighbour, status, detail):
    claim = draft(given=given, then=[then])
    claim.proof(instance={"a": 2}, neighbour=neighbour)(lambda proof: None)
    found, said = outcome(claim)
    assert found == status
    assert detail in said


@pytest.mark.parametrize("wanted", [lambda k: k == 0, lambda k: False])
def test_a_property_with_few_valid_examples_is_undecided(wanted):
    claim = draft()
    claim.tested(k=st.integers(0, 99))(lambda k: [compare("k", k, ">=", 0)] if wanted(k) else [])
    assert outcome(claim)[0] == "undecided"


def test_a_property_cannot_spoil_the_input_that_is_reported():
    def clears(values):
        size = len(values)
        values.clear()
        yield compare("the size", size, "<", 2)

    claim = draft()
    claim.tested(values=st.lists(st.integers()))(clears)
    assert outcome(claim) == (
        "fails",
        "the size: got 2, expected < 2; smallest input: values = [0, 0]",
    )


@pytest.mark.parametrize(
    ("kind", "checks", "status"),
    [
        ("exact", [], "undecided"),
        ("exact", [compare("", 1, "=", 1), compare("", 1, "=", 2)], "fails"),
        ("counterexample", [compare("", 1, "=", 1)], "undecided"),
        ("counterexample", [refuted(compare("", 1, "=", 1))], "fails"),
        ("counterexample", [refuted(compare("", 1, "=", 2))], "holds"),
    ],
)
def test_a_computation(kind, checks, status):
    claim = draft()
    getattr(claim, kind)(lambda: checks)
    assert outcome(claim)[0] == status


def test_a_simulation_must_bound_its_false_alarms():
    with pytest.raises(ValueError, match="at most 1e-06"):
        draft().simulated(false_alarm=1e-3)(lambda rng: [])


@pytest.mark.parametrize(
    ("check", "passed"),
    [
        (compare("", [1, 2], "=", [1, 2]), True),
        (compare("", [1, 1], "=", [1]), False),
        (compare("", [], ">=", 0), True),
        (compare("", [1, -1], ">=", 0), False),
        (compare("", [1, 2], "!=", [1, 3]), True),
        (compare("", float("nan"), "!=", 1), False),
        (refuted(compare("", float("nan"), "=", 1)), False),
        (compare("", 1.05, "=", 1, tolerance=0.1), True),
        (compare("", 0.85, "=", 1, tolerance=0.1), False),
        (compare("", 1.05, "<=", 1, tolerance=0.1), True),
        (compare("", 0.95, "<", 1, tolerance=0.1), False),
        (compare("", Fraction(1, 3), "=", 1 / 3), False),
    ],
)
def test_comparisons(check, passed):
    assert check.passed is passed


def test_a_program_stands_for_one_side_at_every_index():
    statement = Statement("", [n >= 2], [for_all(equal(x[i] + x[i], 2 * x[i]), (i, 1, n))])

    def agrees(output, size=2):
        return all(c.passed for c in statement.at("", {"n": size, "x": [1, 5]}, left=output))

    assert agrees([2, 10])
    assert not agrees([2, 9])
    assert not agrees([2, 10, 0])
    assert not agrees([2], size=1)


def test_statement_for_display():
    shown = Statement("", [], [equal(sum_over(x[i], (i, 1, n)) / n, a)]).to_sympy()
    assert str(shown) == "Eq(Sum(x[i], (i, 1, n))/n, a)"
    with pytest.raises(ValueError, match="not a formula"):
        Statement("Only words.").to_sympy()


def test_calculus_is_checked_both_ways():
    def passed(checks):
        return [check.passed for check in checks]

    near = {"near": 10**6, "within": 1e-3}
    assert passed(calculus.limit("", n / (n + 1), n, sympy.oo, 1, **near)) == [True, True]
    assert passed(calculus.limit("", n / (n + 1), n, sympy.oo, 2, **near)) == [False, False]
    assert passed(calculus.derivative("", a**3 * b, a, 3 * a**2 * b, at={a: 2, b: 5})) == [
        True,
        True,
    ]
    assert passed(calculus.derivative("", a**3, a, 3 * a, at={a: 2})) == [False, False]
    assert passed(calculus.integral("", exp(-a), (a, 0, sympy.oo), 1)) == [True, True]
    assert passed(calculus.integral("", exp(-a), (a, 0, sympy.oo), 2)) == [False, False]
    assert passed(calculus.series("", 1 / n**2, n, 1, sympy.pi**2 / 6)) == [True, True]
    assert passed(calculus.series("", 1 / n**2, n, 1, 2)) == [False, False]
    with pytest.raises(ValueError, match="parameters"):
        list(calculus.limit("", a * n / (a * n + 1), n, sympy.oo, 1, **near))


def test_a_claim_inherits_the_status_of_those_it_uses():
    page, source = Page(), Source(slides=(1,))
    first = page.claim("demo.first", "", source, "")
    first.exact(lambda: [compare("", 1, "=", 2)])
    second = page.claim("demo.second", "", source, "", uses=[first])
    second.exact(lambda: [compare("", 1, "=", 1)])
    (report,) = verification.reports([second.claim], 0, 1)
    assert report.status == "fails"
    assert "rests on demo.first (fails)" in report.evidence[0].detail


def test_patterns_select_in_catalogue_order_without_repeats():
    chosen = [claim.id for claim in select(["*.mean", "duckling", "jackknife.mean"])]
    assert [each.split(".")[0] for each in chosen] == ["duckling"] * 4 + ["jackknife", "bootstrap"]
