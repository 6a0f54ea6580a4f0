"""The three errors, and the .632 rule."""

from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Page, Proof, Source, equals, putting
from theorems.claims.core.checks import Checks, compare, hoeffding
from theorems.claims.core.draws import Array, Table, chances, fractions, seeds, tables
from theorems.claims.populations import every_resample
from theorems.expressions.evaluate import evaluate
from theorems.formulas import point632 as rule
from theorems.formulas.notation import (
    arrays,
    define,
    delta,
    equal,
    for_all,
    integers,
    maximum,
    mean_over,
    minimum,
    sum_over,
)
from theorems.formulas.point632 import WEIGHT, Err1, err

page = Page()

n, B, K, b, i, j, k = integers("n B K b i j k")
out, loss = arrays("out loss", rank=2)
label, guess = arrays("label guess", integer=True)

plain = define("Err632", rule.plain())()


def on_a_line(size: int) -> Array:
    return fractions(range(size))[:, None]


def ideal_errors(y: list[int], neighbours: int = 1) -> Any:
    """Of nearest neighbours on the inputs 0, 1, 2, ..., with each possible resample used once."""
    learner = est.NearestNeighbor(n_neighbors=neighbours)
    return est.bootstrap_error(learner, on_a_line(len(y)), y, indices=every_resample(len(y)))


def refits(learner: Any, X: Array, y: Array, resamples: Array) -> dict[str, Any]:
    """Which rows each resample leaves out, and which rows the fit to it gets wrong."""
    return {
        "n": len(y),
        "B": len(resamples),
        "out": [[int(row not in drawn) for row in range(len(y))] for drawn in resamples],
        "loss": [1 * (learner.fit(X[drawn], y[drawn]).predict(X) != y) for drawn in resamples],
    }


times_out = define("times_out", sum_over(out[b, i], (b, 1, B)), i)
row_error = define(
    "row_error", sum_over(out[b, i] * loss[b, i], (b, 1, B)) / maximum(times_out(i), 1), i
)
per_row = sum_over(row_error(i), (i, 1, n)) / sum_over(minimum(times_out(i), 1), (i, 1, n))

out_of_bag = page.claim(
    "point632.out-of-bag",
    "The out-of-bag error is averaged row by row, which differs from resample by resample",
    Source(sections=("1.5",)),
    """The bootstrap tests each row only on the fits that did not see it. Let out[b, i] be 1 if
    resample b misses row i, else 0, and let loss[b, i] be the loss there of the fit to that
    resample. Each row gets its mean loss over the resamples that miss it, and Err1 is the mean over
    the rows that were missed at all. This is a definition, and it is a choice: to average within
    each resample first can give another number, even with every possible resample.""",
    then=[equal(Err1, per_row)],
)


@out_of_bag.exact
def _() -> Checks:
    """1-NN, ties to the left, on the inputs 0, 1, 2 with labels 0, 0, 1, over all 27 resamples."""
    y = [0, 0, 1]
    values = refits(est.NearestNeighbor(), on_a_line(3), np.array(y), every_resample(3))
    yield compare("row by row", evaluate(per_row, values), "=", Fraction(5, 12))
    yield compare("bootstrap_error", ideal_errors(y).out_of_bag_error, "=", Fraction(5, 12))
    rounds = zip(values["out"], values["loss"], strict=True)
    means = [Fraction(int(wrong @ missed), sum(missed)) for missed, wrong in rounds if any(missed)]
    yield compare("resample by resample", sum(means) / len(means), "=", Fraction(8, 21))


@out_of_bag.tested(data=tables(3, 6, targets=(0, 1)), rounds=st.integers(1, 4), seed=seeds())
def _(data: Table, rounds: int, seed: int) -> Checks:
    """bootstrap_error agrees with refitting 1-NN by hand, also where some row is never missed."""
    size = len(data.y)
    resamples = np.random.default_rng(seed).integers(size, size=(rounds, size))
    values = refits(est.NearestNeighbor(), *data, resamples)
    if np.any(values["out"]):
        result = est.bootstrap_error(est.NearestNeighbor(), *data, indices=resamples)
        yield from out_of_bag.statement.at("Err1", values, left=result.out_of_bag_error)


between = page.claim(
    "point632.between",
    "The .632 estimate lies between the training error and the out-of-bag error",
    Source(sections=("1.5.1",)),
    """This estimate is a compromise between an error that is too hopeful and one that is too
    gloomy. The estimate .368 err + .632 Err1 is .632 of the way from err to Err1, so it lies
    between them, whichever is the larger. That their biases then cancel is a hope, not a
    theorem.""",
    then=[
        equal(plain, err + WEIGHT * (Err1 - err)),
        plain >= minimum(err, Err1),
        plain <= maximum(err, Err1),
    ],
)


@between.proof(
    instance={"err": Fraction(1, 10), "Err1": Fraction(3, 10)},
    neighbour=plain <= (err + Err1) / 2,
)
def _(p: Proof) -> None:
    p.have(equal(plain, err + WEIGHT * (Err1 - err)), "the two weights add up to 1")
    p.have(plain >= minimum(err, Err1), "both errors are at least the smaller one")
    p.have(plain <= maximum(err, Err1), "and at most the larger one")


@between.tested(training=chances(), held_out=chances())
def _(training: Fraction, held_out: Fraction) -> Checks:
    """point632 is that far along, and within those bounds."""
    values, estimate = {"err": training, "Err1": held_out}, est.point632(training, held_out)
    for part in range(3):
        yield from between.statement.at("point632", values, part=part, left=estimate)


overfitting = page.claim(
    "point632.overfitting",
    "The .632 estimate flatters a learner that memorises: 0.316 where the truth is 0.5",
    Source(sections=("1.5.1", "1.5.2")),
    """A learner that only memorises its examples looks much better by this estimate than it is.
    Label distinct inputs by tosses of a fair coin, so that any classifier errs on half of all new
    labels. 1-NN has err = 0, and Err1 has expectation 1/2, so the .632 estimate has expectation
    79/250. This is enumerated for up to 5 rows and simulated for 30.""",
)


@overfitting.exact
def _() -> Checks:
    """The mean estimate over all labelings of 2, 3, 4 and 5 rows, with 10 fixed resamples."""
    for size in range(2, 6):
        estimates = [
            est.bootstrap_error(est.NearestNeighbor(), on_a_line(size), y, n_resamples=10, rng=0)
            for y in product((0, 1), repeat=size)
        ]
        mean = sum(each.point632 for each in estimates) / len(estimates)
        yield compare(f"{size} rows", mean, "=", Fraction(79, 250))


@overfitting.simulated(false_alarm=1e-6)
def _(rng: np.random.Generator) -> Checks:
    """The mean estimate of bootstrap_error over 300 sets of 30 rows, by Hoeffding's bound."""
    trials, learner = 300, est.NearestNeighbor()
    results = [
        est.bootstrap_error(learner, rng.random((30, 1)), y, n_resamples=3, rng=rng)
        for y in rng.integers(2, size=(trials, 30))
    ]
    yield compare("the largest err", max(each.training_error for each in results), "=", 0)
    # With err = 0, an estimate lies between 0 and .632.
    mean, margin = np.mean([each.point632 for each in results]), hoeffding(trials, 0.632, 1e-6)
    yield compare("the mean estimate", mean, "=", 0.316, tolerance=margin)
    yield compare("it understates the error", mean, "<", 0.5)


label_share = define("p", mean_over(delta(label[i], k), i, n), k)
guess_share = define("q", mean_over(delta(guess[j], k), j, n), k)
all_pairs = mean_over(mean_over(1 - delta(label[i], guess[j]), j, n), i, n)
by_class = sum_over(label_share(k) * (1 - guess_share(k)), (k, 1, K))

no_information = page.claim(
    "point632.no-information-rate",
    "The no-information rate needs only the shares of each class",
    Source(sections=("1.5.2",)),
    """The error of predictions that have nothing to do with the labels follows from how common each
    class is. Row i has the class label[i], one of 1..K, and the fit predicts guess[i] there. The
    rate gamma is the zero-one error over all n^2 ways to pair a label with a prediction. It equals
    the sum over the classes of p(1 - q), where p is a class's share of the labels and q its share
    of the predictions.""",
    given=[n >= 1, for_all(label[i] >= 1, (i, 1, n)), for_all(label[i] <= K, (i, 1, n))],
    then=[equal(all_pairs, by_class)],
)


@no_information.proof(
    instance={"n": 4, "K": 3, "label": [1, 1, 2, 3], "guess": [1, 2, 2, 2]},
    neighbour=equal(all_pairs, sum_over(label_share(k) * (1 - label_share(k)), (k, 1, K))),
)
def _(p: Proof) -> None:
    missed = sum_over(delta(label[i], k) * (1 - guess_share(k)), (k, 1, K))
    one_row = for_all(equal(missed, 1 - guess_share(label[i])), (i, 1, n))
    own = p.have(one_row, "for one row, only its own class counts")
    p.chain(
        by_class,
        equals(mean_over(missed, i, n), "write out p, and swap the sums"),
        putting("row by row", own),
        equals(all_pairs, "write out q"),
    )


@no_information.tested(data=tables(3, 7, targets=(1, 3)))
def _(data: Table) -> Checks:
    """bootstrap_error's rate for a stump on up to three classes equals each of the two sides."""
    size = len(data.y)
    guesses = est.DecisionStump().fit(*data).predict(data.X)
    values = {"n": size, "K": 3, "label": data.y, "guess": guesses}
    rate = est.bootstrap_error(est.DecisionStump(), *data, indices=[[0] * size]).no_information_rate
    yield from no_information.statement.at("gamma, class by class", values, left=rate)
    yield from no_information.statement.at("gamma, pair by pair", values, right=rate)
