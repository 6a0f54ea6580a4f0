"""With the training set drawn at random: the mean over the targets is still a half."""

from theorems.claims import subsets
from theorems.claims.core import Checks, Page, Proof, Source, compare, equals, lemma
from theorems.claims.nfl.setting import (
    LEARNERS,
    RANDOM_SET,
    Domain,
    H,
    N,
    P,
    Sampling,
    blind,
    guessing,
    i,
    inputs,
    label,
    learners,
    risk,
    s,
    samplings,
    sets,
    shares,
    targets,
    u,
    w,
    wrong,
)
from theorems.claims.subsets import f, flip, over_subsets
from theorems.formulas.notation import (
    arrays,
    define,
    equal,
    for_all,
    reals,
    sum_over,
    two_to,
)
from theorems.kernel import rules

page = Page()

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


weight, hidden, level = reals("weight hidden level")
guess, x = arrays("guess x")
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
    some = p.use("whole-power-positive", "there is at least one target", m=2, k=N)
    half = p.at(p.use(subsets.half, "half of the targets label an input 1", m=N), i - 1)
    blindly = define("", hidden * guess[f], f)
    split = p.use(subsets.blind_half, "the guess ignores that label", m=N, j=i - 1, g=blindly)
    p.chain(
        mistakes / two_to(N),
        equals(
            weight * hidden * over_subsets(label(f, i), N) / two_to(N), "the guesses cancel", split
        ),
        equals(weight * hidden / 2, "put in that half", half, some),
    )


@fixed_size.proof(instance=RANDOM_SET, neighbour=equal(risk(0), guessing))
def _(p: Proof) -> None:
    p.use("whole-power-positive", "there is at least one target", m=2, k=N)
    mean = over_subsets(w[s] * P[i] * u[s, i] * wrong(label(f, i), H[s, f, i]), N) / two_to(N)
    half = w[s] * P[i] * u[s, i] / 2
    one_set = equal(sum_over(mean, inputs), sum_over(half, inputs))
    with p.for_each(for_all(one_set, sets), "Take one training set.") as each_set:
        with each_set.body.for_each(for_all(equal(mean, half), inputs), "Take one input.") as each:
            q, says = each.body, define("", H[s, f, i], f)
            q.use(coin, "by the lemma", weight=w[s] * P[i], hidden=u[s, i], guess=says)
        each_set.body.apply(rules.add_up(each.theorem), "add up over the inputs")
    total = p.apply(rules.add_up(each_set.theorem), "add up over the training sets")
    tie = equal(over_subsets(risk(f), N) / two_to(N), guessing)
    p.apply(rules.combine(tie, [(1, total)]), "swap the sums")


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
