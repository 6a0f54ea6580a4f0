"""The other three averages: over random training sets, over priors, and over posteriors."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from theorems.claims import subsets
from theorems.claims.core import Checks, Page, Proof, Source, compare, equals, lemma
from theorems.claims.core.draws import exactly
from theorems.claims.nfl.one_training_set import inverse, inverted_target
from theorems.claims.nfl.setting import (
    LEARNERS,
    ONE_SET,
    RANDOM_SET,
    Domain,
    H,
    N,
    P,
    Sampling,
    Trained,
    blind,
    error,
    from_zero,
    guessing,
    i,
    inputs,
    label,
    learners,
    m,
    priors,
    risk,
    s,
    samplings,
    sets,
    shares,
    targets,
    trained,
    u,
    unseen_mass,
    w,
    wrong,
)
from theorems.claims.subsets import f, flip, over_subsets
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
from theorems.kernel import rules
from theorems.kernel.terms import Sum, Term, lift

page = Page()

fixed_size = page.claim(
    "nfl.fixed-size",
    "With a random training set too, every learner does as well as guessing on average",
    Source(equations=(3,), slides=(8,)),
    """There are N inputs, with probabilities P[i], and 2^N targets f. Whatever the target, training
    set s has chance w[s]; u[s, i] is 1 if it leaves input i unseen, else 0. The learner says 1 at
    input i with chance H[s, f, i], which stays the same if that input is unseen and its label is
    flipped. Then its expected off-training-set error, averaged over the targets, is that of a fair
    coin. For n independent draws from P this is half the sum of P[i] (1 - P[i])^n; that closed form
    is computed for small cases, not proved.""",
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
    some = p.use(subsets.some_subset, "there is at least one target", m=N)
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
    p.use(subsets.some_subset, "there is at least one target", m=N)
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


K, k = integers("K k")
v, r = arrays("v r")
(prior,) = arrays("prior", rank=2)
mean_prior = sum_over(v[k] * prior[k, f], (k, 1, K))
favours_none = for_all(equal(mean_prior, 1 / two_to(N)), targets)


def over_all_priors(score: Term) -> Term:
    return sum_over(v[k] * over_subsets(prior[k, f] * score, N), (k, 1, K))


@lemma(
    "a mean over priors is an expectation under the mean prior",
    given=[N >= 1, favours_none, equal(over_subsets(x[f], N) / two_to(N), level)],
    then=[equal(over_all_priors(x[f]), level)],
)
def linear_in_the_prior(p: Proof) -> None:
    p.chain(
        over_all_priors(x[f]),
        equals(over_subsets(mean_prior * x[f], N), "swap the sums"),
        equals(over_subsets(x[f], N) / two_to(N), "the mean prior is uniform"),
        equals(level, "as given"),
    )


over_priors = page.claim(
    "nfl.over-priors",
    "Averaging over priors rescues no learner",
    Source(equations=(5,), slides=(9,)),
    """In the setting of nfl.fixed-size, prior k gives target f the chance prior[k, f] and is itself
    taken with chance v[k]. Read a "uniform" average over these K priors as any that favours no
    target; all the priors with one denominator, equally weighted, are an example, which is computed
    for small denominators. Then the mean of the expected error is again that of a fair coin.""",
    given=[N >= 1, blind(H), favours_none],
    then=[equal(over_all_priors(risk(f)), guessing)],
    uses=[fixed_size],
    unproved="""That the uniform average over all priors favours no target is assumed, and only
    finitely many priors are averaged.""",
)


@over_priors.proof(
    instance={
        **RANDOM_SET,
        "K": 2,
        "v": [Fraction(1, 4), Fraction(3, 4)],
        "prior": lambda k, f: Fraction(k == 1, 2) if f in (0, 7) else Fraction(k == 2, 6),
    },
    neighbour=equal(over_subsets(prior[1, f] * risk(f), N), guessing),
)
def _(p: Proof) -> None:
    tie = p.use(fixed_size.result, "under the uniform prior every learner ties")
    p.use(linear_in_the_prior, "and so under these priors", tie, x=risk, level=guessing)


@over_priors.exact
def _() -> Checks:
    """Nearest neighbour after one draw from inputs of probability 1/2, 1/3 and 1/6, under every
    prior on the 8 targets with denominator 1, 2 or 3."""
    risks = THREE_INPUTS.samples(1).risks(LEARNERS["nearest neighbour"]())
    coin = THREE_INPUTS.P @ (1 - THREE_INPUTS.P) / 2
    for denominator in (1, 2, 3):
        expected = np.array([each @ risks for each in priors(len(risks), denominator)])
        yield compare(f"the mean over {len(expected)} priors", expected.mean(), "=", coin)
    yield compare("under the kindest of them", expected.min(), "<", coin)


@over_priors.tested(learner=learners, sampling=samplings(), weights=exactly(8, st.integers(1, 9)))
def _(learner: str, sampling: Sampling, weights: list[int]) -> Checks:
    """off_training_set_error has that mean over the rotations of a drawn prior."""
    risks = sampling.risks(LEARNERS[learner]())
    rotations = [np.roll(shares(weights[: len(risks)]), turn) for turn in range(len(risks))]
    values = {
        **sampling.values(),
        "H": sampling.says(LEARNERS[learner]()),
        "K": len(rotations),
        "v": shares([1] * len(rotations)),
        "prior": lambda k, f: rotations[k - 1][f],
    }
    yield from over_priors.statement.at("the mean error", values, left=np.mean(rotations @ risks))


evidence = define("evidence", over_subsets(r[f], m))()
posterior_error = define("posterior_error", over_subsets(r[f] * error(f), m) / evidence)()
mirrored_error = define(
    "mirrored_error", over_subsets(r[inverse] * error(f), m) / over_subsets(r[inverse], m)
)()

given_data = page.claim(
    "nfl.over-priors-given-data",
    "Given the training set, the errors under a prior and its mirror image average to guessing",
    Source(equations=(6,), slides=(9,)),
    """Fix a training set, with m, P and h as in nfl.cancellation. A prior gives chance r[f] to the
    target that agrees with it and has labeling f elsewhere; not all of these are 0. Its mirror
    image gives that chance to the inverted target. The posterior errors under the two add up to the
    unseen probability. So an average over priors that weights each like its mirror image is half of
    that, for every learner. The kernel proves the pairing; the average is tested, on all priors
    with a small denominator.""",
    given=[m >= 1, evidence > 0],
    then=[equal(posterior_error + mirrored_error, unseen_mass)],
    uses=[inverted_target],
    unproved="""Only a prior and its mirror image are paired; the average over all priors is
    tested.""",
)


@given_data.proof(
    instance={**ONE_SET, "r": from_zero([Fraction(k, 20) for k in (3, 0, 1, 1, 0, 4, 0, 1)])},
    neighbour=equal(posterior_error, unseen_mass / 2),
)
def _(p: Proof) -> None:
    pairs = p.use(inverted_target.result, "a target and its inverse share the mistakes", part=1)
    last = two_to(m) - 1
    same = p.apply(rules.reverse_sum(Sum(r[inverse], f, lift(0), last)), "count backwards")
    turned = p.apply(
        rules.reverse_sum(Sum(r[inverse] * error(f), f, lift(0), last)), "and likewise"
    )
    p.chain(
        posterior_error + mirrored_error,
        equals(
            over_subsets(r[f] * (error(f) + error(inverse)), m) / evidence,
            "both posteriors have the same denominator",
            same,
            turned,
        ),
        equals(over_subsets(r[f] * unseen_mass, m) / evidence, "add up each pair", pairs),
        equals(unseen_mass, "cancel the evidence"),
    )


@given_data.tested(
    learner=learners,
    data=trained(2),
    weights=exactly(4, st.integers(1, 9)),
    denominator=st.integers(1, 3),
)
def _(learner: str, data: Trained, weights: list[int], denominator: int) -> Checks:
    """off_training_set_error pairs off so under a drawn prior, and has that mean over all priors
    with a denominator of 1, 2 or 3 that allow the training set."""
    errors = data.errors(LEARNERS[learner]())
    chances = shares([*weights[: len(errors)], 5])[:-1]  # the rest is on other training labels
    values = {**data.values(LEARNERS[learner]()), "r": from_zero(list(chances))}
    both = (chances @ errors + chances[::-1] @ errors) / chances.sum()
    yield from given_data.statement.at("a prior and its mirror image", values, left=both)
    # One more outcome stands for the targets that the training set rules out.
    allowed = [each[:-1] for each in priors(len(errors) + 1, denominator) if each[-1] < 1]
    posterior_errors = np.array([each @ errors / each.sum() for each in allowed])
    yield compare("the mean over priors", posterior_errors.mean(), "=", sum(values["P"]) / 2)
