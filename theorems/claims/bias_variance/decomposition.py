"""Squared error at one input, against the truth and against a noisy label."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Page, Proof, Source, equals, lemma
from theorems.claims.core.checks import Checks, compare
from theorems.claims.core.draws import Table, fractions, seeds, shares, tables
from theorems.expressions.evaluate import evaluate
from theorems.formulas import bias_variance as rounds_by_points
from theorems.formulas.bias_variance import B, b, i, m, mean_prediction, prediction, truth
from theorems.formulas.notation import (
    arrays,
    define,
    delta,
    equal,
    for_all,
    integers,
    mean_over,
    reals,
    sum_over,
)
from theorems.formulas.probability import Space

page = Page()

F, M = reals("F M")
p, g = arrays("p g")
training_sets = Space(b, B, p[b])
expected, is_distribution = training_sets.expected, training_sets.certain


g_bar = define("g_bar", expected(g[b]))()
bias = define("bias", g_bar - F)()
variance = define("variance", expected((g[b] - g_bar) ** 2))()
squared_error = expected((g[b] - F) ** 2)

mean_loss = define("mean_loss", rounds_by_points.loss)()
mean_squared_bias = define("mean_squared_bias", rounds_by_points.bias_squared)()
mean_variance = define("mean_variance", rounds_by_points.variance)()

THREE_FITS = {"B": 3, "p": shares([3, 2, 1]), "g": [1, 2, 5]}

identity = page.claim(
    "bias-variance.identity",
    "Mean squared error is squared bias plus variance",
    Source(equations=(8,), slides=(20,), sections=("1.1",)),
    """A prediction misses for two reasons: it is off on average, and it changes with the training
    set. At one input, training set b has chance p[b] and leads to the prediction g[b]. The expected
    squared distance from the true value F is the squared bias plus the variance. The same holds for
    the means over m test points, of B equally likely rounds of predictions.""",
    given=[is_distribution, B >= 1, m >= 1],
    then=[
        equal(squared_error, bias**2 + variance),
        equal(mean_loss, mean_squared_bias + mean_variance),
    ],
)


@lemma(
    "squared error at one input",
    given=[is_distribution],
    then=[equal(squared_error, bias**2 + variance)],
)
def at_one_input(proof: Proof) -> None:
    centred = proof.have(equal(expected(g[b] - g_bar), 0), "deviations from the mean average to 0")
    proof.chain(
        squared_error,
        equals(expected((g[b] - g_bar + bias) ** 2), "add and subtract the mean prediction"),
        equals(
            variance + 2 * bias * expected(g[b] - g_bar) + bias**2 * sum_over(p[b], (b, 1, B)),
            "expand the square",
        ),
        equals(bias**2 + variance, "the cross term vanishes, and the chances add up to 1", centred),
    )


@identity.proof(
    instance={
        **THREE_FITS,
        "F": 4,
        "m": 2,
        "prediction": [[1, 0], [2, 3], [5, 1]],
        "truth": [4, 1],
    },
    neighbour=equal(squared_error, bias + variance),
)
def _(proof: Proof) -> None:
    proof.use(at_one_input, "by the lemma")
    loss = mean_over((prediction[b, i] - truth[i]) ** 2, b, B)
    spread = mean_over((prediction[b, i] - mean_prediction(i)) ** 2, b, B)
    split = equal(loss, (mean_prediction(i) - truth[i]) ** 2 + spread)
    each = proof.have(for_all(split, (i, 1, m)), "the same expansion, with chances 1/B")
    proof.have(proof.goals[1], "average over the points", each)


@identity.tested(train=tables(2, 5), test=tables(1, 3), rounds=st.integers(2, 5), seed=seeds())
def _(train: Table, test: Table, rounds: int, seed: int) -> Checks:
    """bias_variance of least squares gives those three terms, averaged over its test rows."""
    result = est.bias_variance(
        est.LeastSquares(), *train, *test, n_resamples=rounds, rng=seed, keep_predictions=True
    )
    values = {"B": rounds, "p": [Fraction(1, rounds)] * rounds, "m": len(test.y)}
    means = {**values, "prediction": result.predictions, "truth": test.y}
    yield from identity.statement.at("loss", means, part=1, left=result.loss)
    yield compare("bias_squared", result.bias_squared, "=", evaluate(mean_squared_bias, means))
    yield compare("variance", result.variance, "=", evaluate(mean_variance, means))


C, c = integers("C c")
(q,) = arrays("q")
(y,) = arrays("y", integer=True)
labels_drawn = Space(c, C, q[c])
outcomes, over_labels = labels_drawn.outcomes, labels_drawn.expected

BINARY_LABEL = [
    labels_drawn.certain,
    for_all(y[c] >= 0, outcomes),
    for_all(y[c] <= 1, outcomes),
    equal(over_labels(delta(y[c], 1)), F),
]
THREE_LABELS = {"C": 3, "q": shares([2, 1, 1]), "y": [1, 0, 1], "F": Fraction(3, 4)}
noise = over_labels((y[c] - F) ** 2)

label_noise = page.claim(
    "bias-variance.label-noise",
    "A label of 0 or 1 is its chance F of being 1, plus noise of variance F (1 - F)",
    Source(equations=(9, 10, 11), slides=(23,)),
    """A random label is a fixed chance plus noise, and the noise is largest when both labels are
    equally likely. At one input, outcome c has chance q[c] and gives the label y[c], which is 0 or
    1. Let F be the chance of a 1. Then a 0 has chance 1 - F, the mean label is F, and the noise y -
    F has mean 0 and variance F (1 - F). That noise takes two values: it is a centred Bernoulli
    variable. Coded as -1 and +1 instead, the label has mean 2 F - 1.""",
    given=BINARY_LABEL,
    then=[
        equal(over_labels(delta(y[c], 0)), 1 - F),
        equal(over_labels(y[c]), F),
        equal(over_labels(y[c] - F), 0),
        equal(noise, F * (1 - F)),
        equal(over_labels(2 * y[c] - 1), 2 * F - 1),
    ],
)


@lemma(
    "a label, the integer 0 or 1, is its own indicator and its own square",
    given=[c >= 0, c <= 1],
    then=[equal(delta(c, 1), c), equal(delta(c, 0), 1 - c), equal(c**2, c)],
)
def binary(proof: Proof) -> None:
    for goal in proof.goals:
        with proof.cases(goal, c >= 1, "Try both labels.") as case:
            case.if_so.have(equal(c, 1), "it is a whole number")
            case.if_not.have(equal(c, 0), "it is a whole number")


@label_noise.proof(instance=THREE_LABELS, neighbour=equal(noise, F))
def _(proof: Proof) -> None:
    is_one, is_zero, square = (
        proof.use(binary, "by the lemma", part=part, over=[outcomes], c=y[c]) for part in range(3)
    )
    mean = proof.chain(
        over_labels(y[c]),
        equals(over_labels(delta(y[c], 1)), "only the ones count", is_one),
        equals(F, "that is the chance of a 1"),
    )
    proof.have(equal(over_labels(delta(y[c], 0)), 1 - F), "the zeros are the rest", is_zero, mean)
    proof.have(equal(over_labels(y[c] - F), 0), "subtract the mean", mean)
    proof.chain(
        noise,
        equals(over_labels(y[c] - 2 * F * y[c] + F**2), "expand the square", square),
        equals(F * (1 - F), "put in the mean", mean),
    )
    proof.have(equal(over_labels(2 * y[c] - 1), 2 * F - 1), "the mean is linear", mean)


def labels_at_one_input(labels: list[int]) -> dict[str, object]:
    count = len(labels)
    return {"C": count, "q": shares([1] * count), "y": labels, "F": Fraction(sum(labels), count)}


@label_noise.tested(labels=st.lists(st.integers(0, 1), min_size=1, max_size=8))
def _(labels: list[int]) -> Checks:
    """mean and plug_in_variance of equally likely labels are F and F (1 - F)."""
    values, data = labels_at_one_input(labels), fractions(labels)
    yield from label_noise.statement.at("mean", values, part=1, left=est.mean(data))
    yield from label_noise.statement.at("variance", values, part=3, left=est.plug_in_variance(data))


noisy_error = expected(over_labels((g[b] - y[c]) ** 2))


@lemma(
    "independent noise of any kind adds its variance",
    given=[is_distribution, labels_drawn.certain, equal(over_labels(y[c]), F)],
    then=[equal(noisy_error, squared_error + noise)],
)
def noise_adds(proof: Proof) -> None:
    all_p, all_q = sum_over(p[b], (b, 1, B)), sum_over(q[c], outcomes)
    cross = 2 * expected(g[b] - F) * over_labels(y[c] - F)
    proof.chain(
        noisy_error,
        equals(squared_error * all_q - cross + all_p * noise, "add and subtract F, and expand"),
        equals(squared_error + noise, "the noise has mean 0, and chances add up to 1"),
    )


noisy_target = page.claim(
    "bias-variance.noisy-target",
    "Against a noisy label, squared error has a third part that no learner can remove",
    Source(equations=(12,), slides=(24,)),
    """If the labels are noisy, some error remains even for the best possible prediction. Let the
    prediction g be as in bias-variance.identity, and a fresh label y, independent of the training
    set, as in bias-variance.label-noise. Averaged over both, the squared error against y is the
    squared error against F, plus F (1 - F). So to minimise the one is to minimise the other.""",
    given=[is_distribution, B >= 1, *BINARY_LABEL],
    then=[
        equal(noisy_error, squared_error + F * (1 - F)),
        equal(noisy_error, bias**2 + variance + F * (1 - F)),
    ],
    uses=[identity, label_noise],
)


@noisy_target.proof(
    instance={**THREE_FITS, **THREE_LABELS}, neighbour=equal(noisy_error, bias**2 + variance)
)
def _(proof: Proof) -> None:
    mean = proof.use(label_noise.result, "the mean label is F", part=1)
    size = proof.use(label_noise.result, "the variance of a label", part=3)
    adds = proof.use(noise_adds, "the noise adds to the error", mean)
    first = proof.have(proof.goal, "put in that variance", adds, size)
    split = proof.use(identity.result, "split the error against F", m=1)
    proof.have(proof.goals[1], "put them together", first, split)


@noisy_target.tested(
    train=tables(2, 4, targets=(0, 1)),
    labels=st.lists(st.integers(0, 1), min_size=2, max_size=4),
    seed=seeds(),
)
def _(train: Table, labels: list[int], seed: int) -> Checks:
    """With one test input under several labels, bias_variance gives that loss, and counts the
    noise in its bias_squared."""
    test, rounds = (fractions([[1]] * len(labels)), fractions(labels)), 3
    result = est.bias_variance(
        est.LeastSquares(), *train, *test, n_resamples=rounds, rng=seed, keep_predictions=True
    )
    values = {**labels_at_one_input(labels), "B": rounds, "p": [Fraction(1, rounds)] * rounds}
    values["g"] = np.asarray(result.predictions)[:, 0]
    yield from noisy_target.statement.at("loss", values, part=1, left=result.loss)
    yield compare("bias_squared", result.bias_squared, "=", evaluate(bias**2 + noise, values))


stretched = define("stretched", F + M * (g[b] - F), b)

unbiased_error = page.claim(
    "bias-variance.unbiased-error",
    "An unbiased estimate can be as far off as you like",
    Source(slides=(21,)),
    """To be right on average does not mean to be close. If g is unbiased, its mean squared error is
    its variance. Stretch its misses by a factor M: it stays unbiased, and the error is multiplied
    by M^2. For example, F - M or F + M with equal chances has no bias and mean squared error
    M^2.""",
    given=[is_distribution, B >= 1, equal(g_bar, F)],
    then=[
        equal(squared_error, variance),
        equal(expected(stretched(b)), F),
        equal(expected((stretched(b) - F) ** 2), M**2 * variance),
    ],
    uses=[identity],
)


@unbiased_error.proof(
    instance={**THREE_FITS, "F": 2, "M": 10},
    neighbour=equal(expected((stretched(b) - F) ** 2), M * variance),
)
def _(proof: Proof) -> None:
    split = proof.use(identity.result, "split the error", m=1)
    all_variance = proof.have(equal(squared_error, variance), "there is no bias", split)
    proof.have(equal(expected(stretched(b)), F), "the misses still average to 0")
    proof.chain(
        expected((stretched(b) - F) ** 2),
        equals(M**2 * squared_error, "take out the factor"),
        equals(M**2 * variance, "by the above", all_variance),
    )
