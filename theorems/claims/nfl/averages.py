"""With the training set drawn at random: the mean over the targets is still a half."""

from typing import Any

from theorems.claims.core import Page, Proof, Source, equals, lemma, putting
from theorems.claims.core.checks import Checks, compare
from theorems.claims.core.draws import shares
from theorems.claims.nfl.domains import LEARNERS, Domain, Sampling, learners, samplings
from theorems.claims.nfl.one_training_set import P, i, label, wrong
from theorems.claims.subsets.halves import f, half, over_subsets
from theorems.claims.subsets.symmetry import blind_half, flip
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
from theorems.kernel.propositions import Proposition
from theorems.kernel.terms import Array, Definition

page = Page()

N, S, s = integers("N S s")
(w,), (u,), (H,) = arrays("w"), arrays("u", rank=2), arrays("H", rank=3)
inputs, sets, targets = (i, 1, N), (s, 1, S), (f, 0, two_to(N) - 1)


def risk_of(name: str, says: Array) -> Definition:
    """The expected error on target f of a learner that says 1 with chance says[s, f, i]."""
    mistakes = w[s] * u[s, i] * P[i] * wrong(label(f, i), says[s, f, i])
    return define(name, sum_over(mistakes, inputs, sets), f)


def blind(says: Array) -> Proposition:
    """Changing the label of an unseen input does not change what the learner says of it."""
    same = equal(u[s, i] * says[s, flip(f, i - 1), i], u[s, i] * says[s, f, i])
    return for_all(same, targets, inputs, sets)


risk = risk_of("risk", H)
guessing = define("guessing", sum_over(w[s] * u[s, i] * P[i], inputs, sets) / 2)()

# The training set is the first or the second input, and the learner gives its label to all three.
RANDOM_SET: dict[str, Any] = {
    "N": 3,
    "S": 2,
    "P": shares([3, 2, 1]),
    "w": shares([3, 2]),
    "u": [[0, 1, 1], [1, 0, 1]],
    "H": lambda s, f, i: f >> (s - 1) & 1,
}

fixed_size = page.claim(
    "nfl.fixed-size",
    "With a random training set too, every learner does as well as guessing on average",
    Source(equations=(3,), slides=(8,)),
    """Choosing the training examples at random does not help: over all targets, every learner still
    does as well as a coin. There are N inputs, with probabilities P[i], and 2^N targets f. Whatever
    the target, training set s has chance w[s]; u[s, i] is 1 if it leaves input i unseen, else 0.
    The learner says 1 at input i with chance H[s, f, i], which stays the same if that input is
    unseen and its label is flipped. Then its expected off-training-set error, averaged over the
    targets, is that of a fair coin. For n independent draws from P this is half the sum of P[i] (1
    - P[i])^n; that closed form is computed for small cases, not proved.""",
    given=[N >= 1, blind(H)],
    then=[equal(over_subsets(risk(f), N) / two_to(N), guessing)],
)


(weight, hidden), (guess,) = reals("weight hidden"), arrays("guess")
mistakes = over_subsets(weight * hidden * wrong(label(f, i), guess[f]), N)


@lemma(
    "a guess that is blind to a label is wrong on half of the targets",
    given=[
        i >= 1,
        i <= N,
        for_all(equal(hidden * guess[flip(f, i - 1)], hidden * guess[f]), targets),
    ],
    then=[equal(mistakes / two_to(N), weight * hidden / 2)],
)
def coin(p: Proof) -> None:
    halved = p.at(p.use(half, "half of the targets label an input 1", m=N), i - 1)
    blindly, ones = define("", hidden * guess[f], f), over_subsets(label(f, i), N)
    split = p.use(blind_half, "the guess ignores that label", m=N, j=i - 1, g=blindly)
    p.chain(
        p.left,
        equals(weight * hidden * ones / two_to(N), "the guesses cancel", split),
        equals(weight * hidden / 2, "put in that half", halved),
    )


@fixed_size.proof(instance=RANDOM_SET, neighbour=equal(risk(0), guessing))
def _(p: Proof) -> None:
    mean = over_subsets(w[s] * P[i] * u[s, i] * wrong(label(f, i), H[s, f, i]), N) / two_to(N)
    each = p.rule(coin, weight=w[s] * P[i], hidden=u[s, i], guess=define("", H[s, f, i], f))
    p.chain(
        p.left,
        equals(sum_over(mean, inputs, sets), "swap the sums"),
        putting("by the lemma, for each training set and input", each, giving=guessing),
    )


THREE_INPUTS = Domain([0, 1, 3], shares([3, 2, 1]))


@fixed_size.exact
def _() -> Checks:
    """Three learners on inputs of probability 1/2, 1/3 and 1/6, over all 8 targets and all
    sequences of n = 1 or 2 draws, against the closed form."""
    for n in (1, 2):
        means = [THREE_INPUTS.samples(n).risks(each()).mean() for each in LEARNERS.values()]
        closed_form = THREE_INPUTS.P @ (1 - THREE_INPUTS.P) ** n / 2
        yield compare(f"n = {n}", means, "=", closed_form)


@fixed_size.tested(learner=learners, sampling=samplings(most_fits=16))
def _(learner: str, sampling: Sampling) -> Checks:
    """A real learner, fitted afresh for each target and training set, meets the hypothesis and has
    that mean off_training_set_error."""
    values = {**sampling.values(), "H": sampling.says(LEARNERS[learner]())}
    mean = sampling.risks(LEARNERS[learner]()).mean()
    yield from fixed_size.statement.at("the mean error", values, left=mean)
