"""The .632 rules, from `err` (training), `Err1` (out of bag) and `gamma` (no information)."""

from fractions import Fraction

from theorems.formulas.notation import define, minimum, reals, step
from theorems.kernel.terms import Operand, Term, lift

err, Err1, gamma = reals("err Err1 gamma")

WEIGHT = Fraction(79, 125)

capped = define("Err1'", minimum(Err1, gamma))()

# Where Err1 and gamma do not both exceed err, the rate is 0 / 1.
_overfits = define("overfits", 1 - step(err - capped))()
overfitting_rate = define(
    "R", _overfits * (capped - err) / (_overfits * (gamma - err) + 1 - _overfits)
)()


def plain(weight: Operand = WEIGHT) -> Term:
    return (1 - lift(weight)) * err + weight * Err1


def plus_weight(rate: Term = overfitting_rate, weight: Operand = WEIGHT) -> Term:
    """The share of the out-of-bag error in .632+."""
    return lift(weight) / (1 - (1 - lift(weight)) * rate)


def plus(weight: Operand = WEIGHT) -> Term:
    """The default .632+: the cap on Err1 enters the correction only."""
    return plain(weight) + (capped - err) * (plus_weight(weight=weight) - weight)


def plus_rate_clipped(weight: Operand = WEIGHT) -> Term:
    """The weighted form, with the rate clipped and Err1 left as it is."""
    return plain(plus_weight(weight=weight))


def plus_all_clipped(weight: Operand = WEIGHT) -> Term:
    """The weighted form, with Err1 capped everywhere."""
    share = plus_weight(weight=weight)
    return (1 - share) * err + share * capped
