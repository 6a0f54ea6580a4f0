"""What follows from the tie: every gain is paid for."""

from fractions import Fraction
from itertools import product
from typing import Self

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Erratum, Page, Proof, Source, at_most, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare, refuted
from theorems.claims.core.draws import Array, fractions, shares
from theorems.claims.nfl import domains
from theorems.claims.nfl.averages import RANDOM_SET, blind, fixed_size, guessing, risk, risk_of
from theorems.claims.nfl.domains import LEARNERS, Sampling, Trained, learners, samplings, trained
from theorems.claims.nfl.one_training_set import ONE_SET, cancellation, error, m, unseen_mass
from theorems.claims.subsets.halves import f, over_subsets
from theorems.expressions.evaluate import evaluate
from theorems.formulas.notation import (
    arrays,
    define,
    equal,
    for_all,
    integers,
    reals,
    sum_over,
    two_to,
)
from theorems.kernel.terms import Relation, Term, lift

page = Page()

worked_example = page.claim(
    "nfl.worked-example",
    "On three binary features, errors of 0.4 and 0.6 both average out to 0.5",
    Source(slides=(10,)),
    """In the lecture's small example, one guess beats another on a given target, but not over all
    targets. The 8 patterns of three bits are equally likely, and the first three are the training
    set. Two hypotheses fit it; elsewhere one always says +1 and the other -1. On the lecture's
    target they err on 2/5 and 3/5 of the unseen patterns. Equation 2 does not divide by the unseen
    probability, and gives 1/4 and 3/8. Over the 32 targets that agree with the training set, each
    hypothesis has mean error 1/2.""",
)


@worked_example.exact
def _() -> Checks:
    """The table, and all 32 targets that agree with its training set."""
    X, target = fractions(list(product((0, 1), repeat=3))), [1, -1, 1, -1, 1, -1, 1, 1]

    def errors(y: list[int], *, normalize: bool = True) -> list[object]:
        both = domains.Memoriser(otherwise=1), domains.Memoriser(otherwise=-1)
        return [est.off_training_set_error(h, X, y, range(3), normalize=normalize) for h in both]

    yield compare("the errors", errors(target), "=", [Fraction(2, 5), Fraction(3, 5)])
    literal = errors(target, normalize=False)
    yield compare("by equation 2", literal, "=", [Fraction(1, 4), Fraction(3, 8)])
    table = np.array([errors([*target[:3], *rest]) for rest in product((-1, 1), repeat=5)])
    yield compare("the mean errors", table.mean(axis=0), "=", Fraction(1, 2))


accuracy = define("accuracy", 1 - error(f) / unseen_mass, f)

conservation = page.claim(
    "nfl.conservation",
    "Performance above chance, summed over all targets, is zero",
    Source(slides=(11,)),
    """Whatever a learner gains over guessing on some targets, it loses on others. Fix a training
    set, with m, P and h as in nfl.cancellation. Accuracy is the share of the unseen probability
    that the learner gets right. Its excess over 1/2 adds up to 0 over the labelings. The conserved
    performance is that excess: accuracy itself adds up to 2^(m - 1).""",
    given=[m >= 1, unseen_mass > 0],
    then=[equal(over_subsets(accuracy(f) - Fraction(1, 2), m), 0)],
    uses=[cancellation],
)


@conservation.proof(instance=ONE_SET, neighbour=equal(over_subsets(accuracy(f), m), 0))
def _(p: Proof) -> None:
    mean = p.use(cancellation.result, "the mean error is half the unseen probability")
    total = p.have(equal(over_subsets(error(f), m), two_to(m) * unseen_mass / 2), "multiply", mean)
    p.chain(
        p.left,
        equals(two_to(m) / 2 - over_subsets(error(f), m) / unseen_mass, "split the sum"),
        equals(0, "put in the total error", total),
    )


@conservation.tested(learner=learners, data=trained(2))
def _(learner: str, data: Trained) -> Checks:
    """The accuracy that off_training_set_error gives a real learner is conserved so."""
    excess = Fraction(1, 2) - data.errors(LEARNERS[learner](), normalize=True)
    values = data.values(LEARNERS[learner]())
    yield from conservation.statement.at("the total excess", values, left=excess.sum())


c, level, worst = reals("c level worst")
(x,) = arrays("x")
H, G = arrays("H G", rank=3)
N, i, s, t = integers("N i s t")
others = two_to(N) - 1
targets = (f, 0, others)


def has_mean(number: Term, mean: Term) -> Relation:
    return equal(over_subsets(number, N) / two_to(N), mean)


@lemma(
    "no number is further below the mean than the others can make up for",
    given=[N >= 1, has_mean(x[f], level), for_all(x[f] <= worst, targets)],
    then=[for_all(level - x[f] <= others * (worst - level), targets), worst >= level],
)
def balance(p: Proof) -> None:
    count, room = two_to(N), sum_over(worst - x[t], (t, 0, others))
    whole = equal(over_subsets(x[f], N), count * level)
    mean = p.combine(whole, "multiply", (count, p.at(has_mean(x[f], level))))
    total = p.have(equal(room, count * (worst - level)), "by the mean", mean)
    with p.for_each(p.goal, "Take any one of them.") as q:
        gaps = define("", worst - x[t - 1], t)
        one = q.use("term-below-sum", "no gap is negative", f=gaps, k=f + 1, m=count)
        q.have(worst - x[f] <= count * (worst - level), "by the total", one, total)
    scaled = p.chain(0, at_most(room, "no term is negative"), putting("as shown", total))
    p.have(worst >= level, "divide", p.times(scaled, 1 / count))


rival = risk_of("rival", G)

no_dominance = page.claim(
    "nfl.no-dominance",
    "A learner that is nowhere worse than another is nowhere better",
    Source(slides=(8,)),
    """No learner can beat another on one target without losing to it on some other. In the setting
    of nfl.fixed-size take two learners, H and G. Suppose that on no target H's expected error
    exceeds G's by more than c. Then c >= 0, so H does not win on every target; and on no target
    does it win by more than (2^N - 1) c. With c = 0: if it never loses, the two have the same error
    on every target.""",
    given=[N >= 1, blind(H), blind(G), for_all(risk(f) - rival(f) <= c, targets)],
    then=[for_all(rival(f) - risk(f) <= others * c, targets), c >= 0],
    uses=[fixed_size],
)


@no_dominance.proof(
    instance={**RANDOM_SET, "G": lambda s, f, i: 1, "c": Fraction(3, 10)},
    neighbour=for_all(rival(f) - risk(f) <= c, targets),
)
def _(p: Proof) -> None:
    first = p.use(fixed_size.result, "the first learner ties with guessing")
    second = p.use(fixed_size.result, "so does the second", H=define("", G[s, f, i], s, f, i))
    gap = define("gap", risk(f) - rival(f), f)
    tie = p.have(has_mean(gap(f), lift(0)), "so the gaps have mean 0", first, second)
    with p.for_each(for_all(gap(f) <= c, targets), "Take a target.") as q:
        q.have(q.goal, "as supposed", q.at(no_dominance.statement.hypotheses[-1], f))
    for part, reason in enumerate(("a gain must be made up for", "not every gap is negative")):
        p.use(balance, reason, tie, q.theorem, part=part, x=gap, level=0, worst=c)


@no_dominance.tested(pair=st.permutations(list(LEARNERS)), sampling=samplings())
def _(pair: list[str], sampling: Sampling) -> Checks:
    """For two real learners, the gains and losses in off_training_set_error obey that bound."""
    first, second = (LEARNERS[name]() for name in pair[:2])
    gains = sampling.risks(second) - sampling.risks(first)
    values = {**sampling.values(), "H": sampling.says(first), "G": sampling.says(second)}
    yield from no_dominance.statement.at("the gain", {**values, "c": max(-gains)}, left=gains)


some_target = page.claim(
    "nfl.guessing",
    "A learner that beats guessing on one target loses to it on another",
    Source(slides=(8,)),
    """For every learner there is a target on which guessing is at least as good. In the setting of
    nfl.fixed-size, let a learner's expected error be at most `worst` on every target. Then `worst`
    is at least the error of guessing. It is strictly more if the learner beats guessing anywhere,
    since no gain exceeds 2^N - 1 times the difference. A learner may also tie with guessing on
    every target.""",
    given=[N >= 1, blind(H), for_all(risk(f) <= worst, targets)],
    then=[for_all(guessing - risk(f) <= others * (worst - guessing), targets), worst >= guessing],
    uses=[fixed_size],
    erratum=Erratum(
        printed="For any learner, random guessing does strictly better on some target.",
        correction="On some target guessing does at least as well. It does strictly better on "
        "some target unless the learner's expected error is the same on all of them.",
        remark="Loose rather than mistaken: the exceptions are the learners that tie with "
        "guessing everywhere. With the training set fixed, a deterministic learner "
        "does get every unseen input wrong on some target.",
    ),
)


@some_target.proof(
    instance={**RANDOM_SET, "worst": Fraction(1, 2)},
    neighbour=for_all(risk(f) >= guessing, targets),
)
def _(p: Proof) -> None:
    tie = p.use(fixed_size.result, "on average the learner ties with guessing")
    for part, reason in enumerate(("a gain must be made up for", "the worst is at least the mean")):
        p.use(balance, reason, tie, part=part, x=risk, level=guessing)


class CopyOrInvert:
    """From one example: copies its label if the input is 0, and inverts it otherwise."""

    def fit(self, X: Array, y: Array) -> Self:
        self.answer = y[0] if X[0, 0] == 0 else 1 - y[0]
        return self

    def predict(self, X: Array) -> Array:
        return np.full(len(X), self.answer)


@some_target.counterexample
def _() -> Checks:
    """Two equally likely inputs and one example. Shown the first input, the learner copies its
    label to the other; shown the second, it inverts it. Guessing errs half of the time."""
    domain = domains.Domain([0, 1], shares([1, 1]))
    rates = [
        sum(domain.error(CopyOrInvert(), y, [seen], normalize=True) for seen in (0, 1)) / 2
        for y in domain.targets
    ]
    yield compare("its error on each of the four targets", rates, "=", Fraction(1, 2))
    yield refuted(compare("its worst error against guessing", max(rates), ">", Fraction(1, 2)))


@some_target.tested(learner=learners, sampling=samplings())
def _(learner: str, sampling: Sampling) -> Checks:
    """A real learner's off_training_set_error obeys that bound. With the training set fixed, it is
    wrong at every unseen input on some target."""
    domain, risks = sampling.domain, sampling.risks(LEARNERS[learner]())
    says = sampling.says(LEARNERS[learner]())
    values = {**sampling.values(), "H": says, "worst": risks.max()}
    gains = evaluate(guessing, values) - risks
    yield from some_target.statement.at("the gain over guessing", values, left=gains)
    train = sampling.sets[0]
    opposite = [0 if k in train else 1 - says(1, 0, k + 1) for k in range(len(domain.P))]
    everything = domain.P @ values["u"][0]
    yield compare("at worst", domain.error(LEARNERS[learner](), opposite, train), "=", everything)
