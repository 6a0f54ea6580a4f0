"""sympy's opinion is its own: it rejects what a faulty kernel or a weak neighbour lets through."""

import pytest

import theorems
from theorems.claims import verification
from theorems.claims.core import Page, Source
from theorems.claims.core.confirmation import Rejected, confirmed
from theorems.formulas.notation import equal, exp, for_all, integers, reals, sum_over
from theorems.formulas.sample import x
from theorems.kernel import rules

n, m, i = integers("n m i")
a, b = reals("a b")
total = sum_over(x[i], (i, 1, n))


def accepted(goal, nonzero=()):
    """By a kernel whose comparison of normal forms has been tampered with."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rules, "cleared", lambda *_: False)
        return rules.combine(goal, nonzero=[rules.assume(equal(q, 0).negation) for q in nonzero])


@pytest.mark.parametrize(
    ("left", "right", "wrong", "nonzero"),
    [
        ((a + b) ** 2, a**2 + 2 * a * b + b**2, a**2 + b**2, ()),
        (sum_over(x[i] + a * x[i], (i, 1, n)), (1 + a) * total, a * total, ()),
        (1 / a + 1 / (a + 1), (2 * a + 1) / (a**2 + a), 2 / (2 * a + 1), (a, a + 1)),
        (exp(a / (2 * b + 2)), exp(a / (b + 1) / 2), exp(a / (b + 1)), ()),
        # At n = 2 a denominator vanishes, and at m = n both ranges are empty.
        (sum_over(2 * x[i], (i, 1, n)) / (n - 2), 2 * total / (n - 2), total / (n - 2), (n - 2,)),
        (
            sum_over(x[i], (i, m + 1, n)),
            sum_over(x[i + m], (i, 1, n - m)),
            sum_over(x[i], (i, 1, n - m)),
            (),
        ),
    ],
)
def test_a_tampered_step_is_rejected(left, right, wrong, nonzero):
    assert "confirmed 1 " in confirmed([accepted(equal(left, right), nonzero)], None, None)
    with pytest.raises(Rejected, match="a step's"):
        confirmed([accepted(equal(left, wrong), nonzero)], None, None)


def test_a_false_statement_is_rejected_though_it_has_no_algebra():
    with pytest.raises(Rejected, match="false at the instance"):
        confirmed([rules.assume(a > 3)], {"a": 2}, None)


def opinion(neighbour):
    given = [n >= 1, for_all(equal(x[i], a), (i, 1, n))]
    draft = Page().claim("demo.one", "A", Source(), "B.", given=given, then=[equal(total, n * a)])
    draft.proof(instance={"n": 2, "x": [3, 3], "a": 3}, neighbour=neighbour)(lambda proof: None)
    return verification.run(draft.finished, draft.finished.evidence[-1])


def test_hypotheses_are_solved_for_and_the_neighbour_must_be_false():
    report = opinion(equal(total, a))
    assert (report.kind, report.status) == ("sympy", "holds")
    assert "symbolic data" in report.detail
    assert opinion(total >= a).status == "fails"


def test_every_proof_has_it():
    for claim in theorems.catalogue().values():
        assert [each.kind for each in claim.evidence].count("sympy") == bool(claim.proof)
