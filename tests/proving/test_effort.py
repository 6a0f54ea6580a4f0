import pytest

from theorems.formulas.notation import equal, reals
from theorems.kernel.normal import normal
from theorems.proving.context import Context
from theorems.proving.effort import Exhausted, limited, spend
from theorems.proving.prover import prove

a, b = reals("a b")


def attempt():
    return prove(Context().assuming(a > 0, b > a), equal(a * b / b, a))


def test_the_same_proof_takes_the_same_effort_and_fails_with_less():
    with limited() as first:
        assert attempt()
    with limited(first.spent) as second:
        assert attempt()
    assert second.spent == first.spent > 0
    with pytest.raises(Exhausted), limited(first.spent - 1):
        attempt()


def test_work_under_its_own_limit_is_not_charged():
    with limited(1) as outer:
        with limited():
            spend(100)
        spend(1)
    assert outer.spent == 1


def test_the_clock_stops_an_expansion_inside_the_kernel():
    with pytest.raises(TimeoutError), limited(seconds=-1):
        normal((a + b + 12345) ** 7)
    assert normal((a + b + 12345) ** 7)
