"""With the training set fixed: the error, and why its mean over the targets is a half."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from theorems.claims.core import Page, Proof, Source, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare
from theorems.claims.core.draws import Array, fractions, shares
from theorems.claims.nfl.domains import LEARNERS, Trained, distributions, learners, trained
from theorems.claims.subsets.halves import f, half, over_subsets
from theorems.claims.subsets.symmetry import backwards, complement
from theorems.expressions.evaluate import evaluate
from theorems.formulas.notation import (
    arrays,
    bit,
    define,
    delta,
    equal,
    for_all,
    integers,
    reals,
    sum_over,
    two_to,
)

page = Page()

m, i = integers("m i")
truth, guess = reals("truth guess")
P, h = arrays("P h")
unseen, labelings = (i, 1, m), (f, 0, two_to(m) - 1)

label = define("label", bit(f, i - 1), f, i)
# The chance of a mistake, from the independent chances that the truth and the guess are 1.
wrong = define("wrong", truth + guess - 2 * truth * guess, truth, guess)
error = define("error", sum_over(P[i] * wrong(label(f, i), h[i]), unseen), f)
unseen_mass = sum_over(P[i], unseen)

ONE_SET = {"m": 3, "P": fractions([1, 2, 1]) / 8, "h": [1, 0, Fraction(1, 3)]}

cancellation = page.claim(
    "nfl.cancellation",
    "Averaged over all targets, every learner gets half of the unseen inputs wrong",
    Source(equations=(4,), slides=(7, 9, 12)),
    """If every way to label the unseen inputs is equally likely, no learner does better on them
    than a coin. Fix a training set. It leaves m inputs unseen: input i has probability P[i], and
    the learner predicts 1 there with chance h[i]. Number the 2^m labelings of those inputs by f.
    Whatever h is, the mean of the off-training-set error over the labelings is half the unseen
    probability.""",
    given=[m >= 1],
    then=[equal(over_subsets(error(f), m) / two_to(m), unseen_mass / 2)],
)


@cancellation.proof(instance=ONE_SET, neighbour=equal(error(0), unseen_mass / 2))
def _(p: Proof) -> None:
    halved = p.use(half, "each input is labelled 1 by half of the labelings")
    ones, count = over_subsets(label(f, i), m), two_to(m)
    p.chain(
        p.left,
        equals(
            sum_over(P[i] * (ones + count * h[i] - 2 * ones * h[i]), unseen) / count,
            "swap the sums: the guess h[i] is the same for every labeling",
        ),
        equals(
            sum_over(P[i] * (count / 2 + count * h[i] - count * h[i]), unseen) / count,
            "put in that half",
            halved,
        ),
        equals(unseen_mass / 2, "the guesses cancel"),
    )


@cancellation.tested(learner=learners, data=trained())
def _(learner: str, data: Trained) -> Checks:
    """A real learner, fitted afresh for each labeling, has that mean off_training_set_error."""
    values, errors = data.values(LEARNERS[learner]()), data.errors(LEARNERS[learner]())
    formula = [evaluate(error(number), values) for number in range(len(errors))]
    yield compare("the error on each target", errors, "=", formula)
    yield from cancellation.statement.at("the mean error", values, left=errors.mean())


K, T, k, t, a, b = integers("K T k t a b")
q, r = arrays("q r")
says, F = arrays("says F", rank=2, integer=True)
hypotheses, candidates = (k, 1, K), (t, 1, T)

M = define("M", sum_over(P[i] * (1 - delta(F[t, i], says[k, i])), unseen), k, t)
h_bar = define("h_bar", sum_over(q[k] * says[k, i], hypotheses), i)
F_bar = define("F_bar", sum_over(r[t] * F[t, i], candidates), i)
expected_error = sum_over(q[k] * M(k, t) * r[t], hypotheses, candidates)


@lemma(
    "two labels, each the integer 0 or 1, differ if just one of them is 1",
    given=[a >= 0, a <= 1, b >= 0, b <= 1],
    then=[equal(delta(a, b), 1 - wrong(a, b))],
)
def mismatch(p: Proof) -> None:
    with p.cases(p.goal, a >= 1, "Try the four pairs.") as first:
        for x, outer in ((1, first.if_so), (0, first.if_not)):
            known = outer.have(equal(a, x), "it is a whole number")
            with outer.cases(p.goal, b >= 1, "Now the second label.") as second:
                for y, inner in ((1, second.if_so), (0, second.if_not)):
                    inner.have(p.goal, "put them in", known, inner.have(equal(b, y), "likewise"))


bilinear = page.claim(
    "nfl.error-is-bilinear",
    "The expected error pairs what the learner believes with what is likely to be true",
    Source(equations=(1, 2)),
    """A learner does well just so far as its guesses line up with the targets that are likely.
    Given the training set, the learner picks hypothesis k with chance q[k], and independently the
    target is t with chance r[t]. They give unseen input i the labels says[k, i] and F[t, i], each 0
    or 1, and M(k, t) is the probability of the unseen inputs where they differ. The expected error
    is the bilinear form q M r. It depends only on each side's chance of a 1 at each input. For one
    sure target this is equation 2, with the sum over the learner's answers that the slide leaves
    out.""",
    given=[
        equal(sum_over(q[k], hypotheses), 1),
        equal(sum_over(r[t], candidates), 1),
        for_all(says[k, i] >= 0, unseen, hypotheses),
        for_all(says[k, i] <= 1, unseen, hypotheses),
        for_all(F[t, i] >= 0, unseen, candidates),
        for_all(F[t, i] <= 1, unseen, candidates),
    ],
    then=[equal(expected_error, sum_over(P[i] * wrong(F_bar(i), h_bar(i)), unseen))],
)


@bilinear.proof(
    instance={
        **ONE_SET,
        "K": 2,
        "T": 3,
        "q": shares([1, 3]),
        "r": shares([3, 2, 1]),
        "says": [[1, 0, 0], [1, 1, 0]],
        "F": [[0, 0, 1], [1, 1, 0], [1, 0, 0]],
    },
    neighbour=equal(expected_error, sum_over(P[i] * (F_bar(i) - h_bar(i)) ** 2, unseen)),
)
def _(p: Proof) -> None:
    everywhere = [unseen, hypotheses, candidates]
    differ = p.use(mismatch, "labels are 0 or 1", over=everywhere, a=F[t, i], b=says[k, i])
    all_q, all_r = sum_over(q[k], hypotheses), sum_over(r[t], candidates)
    both = F_bar(i) * all_q + h_bar(i) * all_r - 2 * F_bar(i) * h_bar(i)
    p.chain(
        expected_error,
        putting("write a mistake as a polynomial", differ),
        equals(sum_over(P[i] * both, unseen), "sum over hypotheses and targets first"),
        equals(sum_over(P[i] * wrong(F_bar(i), h_bar(i)), unseen), "chances add up to 1"),
    )


@bilinear.tested(
    data=trained(2),
    belief=distributions(2),
    weights=st.lists(st.integers(1, 4), min_size=4, max_size=4),
)
def _(data: Trained, belief: Array, weights: list[int]) -> Checks:
    """A lottery between two real learners has that mean off_training_set_error, under a drawn
    posterior."""
    pair = [LEARNERS["nearest neighbour"](), LEARNERS["stump"]()]
    posterior = shares(weights[: len(data.targets)])
    values = {
        **data.values(pair[0]),
        "K": len(pair),
        "T": len(posterior),
        "q": belief,
        "r": posterior,
        "says": [data.values(each)["h"] for each in pair],
        "F": [y[len(data.labels) :] for y in data.targets],
    }
    errors = np.array([data.errors(each) for each in pair])
    yield from bilinear.statement.at("the expected error", values, left=belief @ errors @ posterior)


inverse = complement(f, m)

inverted_target = page.claim(
    "nfl.inverted-target",
    "What a learner gets right on one target, it gets wrong on the inverted target",
    Source(slides=(10,)),
    """For each target on which a learner does well, there is an opposite one on which it does just
    as badly. Fix a training set, with m, P and h as in nfl.cancellation. The targets that agree
    with it come in pairs: labeling 2^m - 1 - f has the opposite of f's label at every unseen input.
    The learner's errors on the two add up to the whole unseen probability. That the two are equally
    likely is an assumption, which ignorance alone does not supply.""",
    given=[m >= 1],
    then=[
        for_all(equal(label(inverse, i), 1 - label(f, i)), unseen, labelings),
        for_all(equal(error(f) + error(inverse), unseen_mass), labelings),
    ],
)


@inverted_target.proof(
    instance=ONE_SET, neighbour=for_all(equal(error(f), error(inverse)), labelings)
)
def _(p: Proof) -> None:
    opposite, paired = p.goals
    complements = p.use(backwards, "a labeling is the subset that it labels 1")
    inverted = p.have(opposite, "input i is thing i - 1", complements)
    with p.for_each(paired, "Take any labeling f.") as each:
        each.chain(
            error(f) + error(inverse),
            putting("invert each label", each.at(inverted, f)),
            equals(unseen_mass, "a guess is wrong on just one of the two"),
        )


@inverted_target.tested(learner=learners, data=trained(2))
def _(learner: str, data: Trained) -> Checks:
    """off_training_set_error adds up so on each pair of targets, and to 1 if it is normalised."""
    values, errors = data.values(LEARNERS[learner]()), data.errors(LEARNERS[learner]())
    yield from inverted_target.statement.at("a pair", values, part=1, left=errors + errors[::-1])
    pair = data.targets[0], data.targets[-1]
    rates = [data.domain.error(LEARNERS[learner](), y, data.train, normalize=True) for y in pair]
    yield compare("a normalised pair", sum(rates), "=", 1)
