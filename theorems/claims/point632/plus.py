"""The .632+ rule, which trusts the training error less the more a learner overfits."""

from fractions import Fraction
from itertools import permutations
from typing import Any

from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Erratum, Page, Proof, Source, at_least, at_most, equals, lemma
from theorems.claims.core.checks import Checks, compare, refuted
from theorems.claims.core.draws import chances
from theorems.claims.point632.plain import between, ideal_errors, plain
from theorems.expressions.evaluate import evaluate
from theorems.formulas import point632 as rule
from theorems.formulas.notation import define, equal, maximum, minimum, reals
from theorems.formulas.point632 import WEIGHT, Err1, capped, err, gamma
from theorems.formulas.point632 import overfitting_rate as R

page = Page()

r, s = reals("r s")
weight = define("w", rule.plus_weight(r), r)
plus = define("Err632plus", rule.plus())()
raw_rate = (Err1 - err) / (gamma - err)


def three_errors(result: Any) -> dict[str, Fraction]:
    return {
        "err": result.training_error,
        "Err1": result.out_of_bag_error,
        "gamma": result.no_information_rate,
    }


plus_weight = page.claim(
    "point632.plus-weight",
    "As the overfitting rate goes from 0 to 1, the weight of Err1 rises from .632 to 1",
    Source(sections=("1.5.2",)),
    """The more a learner overfits, the less the improved estimate trusts its training error. At an
    overfitting rate r, the .632+ rule gives Err1 the weight w(r) = .632/(1 - .368 r), and err the
    rest. For rates r <= s between 0 and 1, the weights are in order: .632 <= w(r) <= w(s) <= 1. The
    ends are reached: w(0) gives the .632 estimate, and w(1) gives Err1 itself.""",
    given=[r >= 0, r <= s, s <= 1],
    then=[
        weight(r) >= WEIGHT,
        weight(r) <= weight(s),
        weight(s) <= 1,
        equal(rule.plain(weight(0)), plain),
        equal(rule.plain(weight(1)), Err1),
    ],
)


@plus_weight.proof(
    instance={"r": Fraction(1, 4), "s": Fraction(1, 2), "err": 0, "Err1": Fraction(1, 3)},
    neighbour=weight(s) >= WEIGHT + (1 - WEIGHT) * s,
)
def _(p: Proof) -> None:
    rest = 1 - WEIGHT
    p.chain(
        weight(r),
        equals(WEIGHT + WEIGHT * rest * r / (1 - rest * r), "take out .632"),
        at_least(WEIGHT, "no factor is negative"),
    )
    p.chain(
        weight(r),
        equals(
            weight(s) - WEIGHT * rest * (s - r) / ((1 - rest * r) * (1 - rest * s)),
            "over a common denominator",
        ),
        at_most(weight(s), "since r <= s"),
    )
    p.chain(
        weight(s),
        equals(1 - rest * (1 - s) / (1 - rest * s), "take out 1"),
        at_most(1, "since s <= 1"),
    )
    p.have(equal(rule.plain(weight(0)), plain), "w(0) = .632")
    p.have(equal(rule.plain(weight(1)), Err1), "w(1) = 1")


@plus_weight.tested(
    ends=st.lists(chances(), min_size=2, max_size=2, unique=True).map(sorted),
    rates=st.lists(chances().filter(bool), min_size=2, max_size=2).map(sorted),
)
def _(ends: list[Fraction], rates: list[Fraction]) -> Checks:
    """For err < Err1 <= gamma, the weight that point632_plus gives Err1 is w, and in that order."""
    training, chance = ends
    values, weights = {"r": rates[0], "s": rates[1]}, []
    for rate in rates:
        gap = rate * (chance - training)
        weights.append((est.point632_plus(training, training + gap, chance) - training) / gap)
        yield compare(f"w({rate})", weights[-1], "=", evaluate(weight(rate), {}))
    yield from plus_weight.statement.at("the lesser weight", values, left=weights[0])
    yield from plus_weight.statement.at("the lesser weight", values, part=1, left=weights[0])
    yield from plus_weight.statement.at("the greater weight", values, part=2, left=weights[1])


@lemma("the clipped rate is a share", then=[R >= 0, R <= 1])
def rate_is_a_share(p: Proof) -> None:
    for bound, reason in ((R >= 0, "It is not negative."), (R <= 1, "Nor is it above 1.")):
        with p.cases(bound, capped > err, reason) as overfits:
            q = overfits.if_so
            room = q.have(gamma >= capped, "the cap")
            share = q.have(equal(R, (capped - err) / (gamma - err)), "by the case")
            q.have(bound, "its numerator lies between 0 and its denominator", share, room)
            overfits.if_not.have(equal(R, 0), "by the case")


c, w = reals("c w")
corrected = plain + c * (w - WEIGHT)


@lemma(
    "a correction stays in range",
    given=[c >= 0, c <= Err1 - err, w >= WEIGHT, w <= 1],
    then=[corrected >= err, corrected <= Err1],
)
def stays_in_range(p: Proof) -> None:
    p.have(corrected >= err, "the correction is not negative")
    most = p.have(c * (w - WEIGHT) <= c * (1 - WEIGHT), "since w <= 1")
    p.have(corrected <= Err1, "it is at most what the .632 estimate lacks of Err1", most)


not_below, not_above = plus >= minimum(err, Err1), plus <= maximum(err, Err1)

plus_clipping = page.claim(
    "point632.plus-clipping",
    "The overfitting rate must be clipped, or .632+ can leave the range of errors",
    Source(sections=("1.5.2",)),
    """The improved estimate needs limits on its inputs, or it can give an error rate that is
    impossible. Cap Err1 at gamma, and call the result Err1'. Let R be (Err1' - err)/(gamma - err)
    if Err1' exceeds err, and otherwise 0. Add (Err1' - err)(w(R) - .632) to the .632 estimate.
    Then, whatever the three errors are, R lies between 0 and 1, and the estimate between err and
    Err1.""",
    then=[R >= 0, R <= 1, not_below, not_above],
    uses=[between, plus_weight],
    erratum=Erratum(
        printed="0 <= R = (Err1 - err)/(gamma - err), with nothing clipped.",
        correction="Cap Err1 at gamma, and set R = 0 whenever err is not below both.",
        remark="The formula is right in the usual case, err < Err1 <= gamma. The notes leave out "
        "the other cases, and a closing '<= 1' may have been lost in OCR.",
    ),
)


@plus_clipping.proof(
    instance={"err": 0, "Err1": 1, "gamma": Fraction(1, 2)}, neighbour=plus <= gamma
)
def _(p: Proof) -> None:
    share = [p.use(rate_is_a_share, "by the first lemma", part=part) for part in (0, 1)]
    weights = [
        p.use(plus_weight.result, "so its weight is in range", *share, part=part, r=R, s=R)
        for part in (0, 2)
    ]
    for part, side, bound, law in (
        (0, "From below.", not_below, "min-is-first"),
        (1, "From above.", not_above, "max-is-second"),
    ):
        with p.cases(bound, capped > err, side) as overfits:
            q = overfits.if_so
            cap = q.have(capped <= Err1, "the cap")
            ordered = q.have(err < Err1, "by the case", cap)
            end = q.use(law, "which names that end", ordered, a=err, b=Err1)
            letters: dict[str, Any] = {"c": capped - err, "w": weight(R)}
            inside = q.use(
                stays_in_range, "by the second lemma", cap, *weights, part=part, **letters
            )
            q.have(bound, "together", inside, end)
            q = overfits.if_not
            same = q.have(equal(plus, plain), "R = 0, so nothing is added")
            inside = q.use(between.result, "and that is in range", part=1 + part)
            q.have(bound, "together", inside, same)


@plus_clipping.counterexample
def _() -> Checks:
    """Nearest neighbours on the inputs 0, 1, 2, ..., ties to the left, with every resample."""
    zigzag = three_errors(ideal_errors([0, 1, 0, 1, 0], neighbours=3))
    rate = evaluate(raw_rate, zigzag)
    yield refuted(compare("R as printed, for 3-NN on the labels 0, 1, 0, 1, 0", rate, ">=", 0))
    pair = ideal_errors([0, 1])
    estimate = evaluate(rule.plain(weight(raw_rate)), three_errors(pair))
    yield refuted(compare("the error rate as printed, for 1-NN on 0, 1", estimate, "<=", 1))
    yield compare("the same with clipping", pair.point632_plus, "=", Fraction(102, 125))


@plus_clipping.exact
def _() -> Checks:
    """Three ways to clip disagree once Err1 exceeds gamma, here for 1-NN on the labels 0, 1."""
    values = three_errors(ideal_errors([0, 1]))
    for name, term, expected in (
        ("Err1 capped in the correction only", plus, Fraction(102, 125)),
        ("R clipped and Err1 not", rule.plus_rate_clipped(), 1),
        ("Err1 capped everywhere", rule.plus_all_clipped(), Fraction(1, 2)),
    ):
        yield compare(name, evaluate(term, values), "=", expected)


@plus_clipping.tested(training=chances(), held_out=chances(), chance=chances())
def _(training: Fraction, held_out: Fraction, chance: Fraction) -> Checks:
    """point632_plus is that estimate and stays in range, unless err is the greatest error."""
    for errors in set(permutations((training, held_out, chance))):
        if errors[0] > max(errors[1:]):  # refused: those look like scores, not errors
            continue
        values = dict(zip(("err", "Err1", "gamma"), errors, strict=True))
        estimate, name = est.point632_plus(*errors), f"point632_plus({', '.join(map(str, errors))})"
        yield from plus_clipping.statement.at(name, values, part=2, left=estimate)
        yield from plus_clipping.statement.at(name, values, part=3, left=estimate)
        yield compare(name, estimate, "=", evaluate(plus, values))
