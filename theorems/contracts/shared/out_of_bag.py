"""The three errors that the .632 rules combine, from the resamples that a learner was fitted on."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from statistics import mean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theorems.contracts.model import Inapplicable, Run
from theorems.contracts.shared.learners import predicted_classes
from theorems.contracts.shared.resamples import fitted_resamples

OUT_OF_BAG = {
    "out-of-bag-per-row": "each row's error over the rounds that left it out, then their mean",
    "out-of-bag-per-round": "each round's error on the rows that it left out, then their mean",
    "out-of-bag-pooled": "all out-of-bag mistakes over all out-of-bag predictions",
}
TRAINING = {
    "training-full-fit": "the training error is that of the fit on all rows",
    "training-in-bag": "it is the mean error of each round's fit on its resample",
    "training-in-bag-distinct": "the same, with a row that was drawn twice counted once",
    "training-all-rows": "it is the mean error of each round's fit on all rows",
}
NO_INFORMATION = {
    "rate-full-fit": "the no-information rate is that of the fit on all rows",
    "rate-per-round": "it is the mean of that of each round's fit, on all rows",
    "rate-shuffled": "it is estimated by shuffling the labels at random",
}


@dataclass(frozen=True)
class Errors:
    """Each error by variant. A list has an entry per round, or one for the fit on all rows."""

    out_of_bag: dict[str, list[Fraction]]
    training: dict[str, list[Fraction]]
    no_information: dict[str, list[Fraction]]
    mistaken_out_of_bag: dict[str, Fraction]  # by what the mistake is
    mistaken_no_information: dict[str, Fraction]


def _rate(events: NDArray[Any]) -> Fraction:
    return Fraction(int(events.sum()), events.size)


def _no_information(labels: NDArray[Any], predictions: NDArray[Any]) -> Fraction:
    p, q = _rate(labels), _rate(predictions)
    return p * (1 - q) + (1 - p) * q


def require_answer(run: Run, training: Fraction, no_information: Fraction) -> None:
    if run.refused and no_information <= training:
        raise Inapplicable("it declines a learner that is no better in training than guessing")
    run.require_answer()


@lru_cache(maxsize=64)
def errors(run: Run) -> Errors:
    labels = np.array(run.case["y"])
    n, bags = len(labels), fitted_resamples(run)
    left_out = np.array([np.bincount(bag, minlength=n) == 0 for bag in bags])
    if not bags or not left_out.any(axis=1).all():
        raise Inapplicable("a round left no row out of bag")
    if run.refused and not left_out.any(axis=0).all():
        raise Inapplicable("it declines so few rounds that a row is never out of bag")
    full = predicted_classes(run.case, range(n), range(n))
    require_answer(run, _rate(full != labels), _no_information(labels, full))
    predictions = np.array([predicted_classes(run.case, bag, range(n)) for bag in bags])
    wrong = predictions != labels
    per_row = [_rate(w[out]) for w, out in zip(wrong.T, left_out.T, strict=True) if out.any()]
    per_round = [_rate(w[out]) for w, out in zip(wrong, left_out, strict=True)]
    in_bag = [_rate(w[list(bag)]) for w, bag in zip(wrong, bags, strict=True)]
    distinct = [_rate(w[~out]) for w, out in zip(wrong, left_out, strict=True)]
    training = [_rate(full != labels)], in_bag, distinct, list(map(_rate, wrong))
    rate = _no_information(labels, full)
    return Errors(
        dict(zip(OUT_OF_BAG, ([mean(per_row)], per_round, [_rate(wrong[left_out])]), strict=True)),
        dict(zip(TRAINING, training, strict=True)),
        {
            "rate-full-fit": [rate],
            "rate-per-round": [_no_information(labels, each) for each in predictions],
        },
        {
            "The out-of-bag error is taken on all rows, the fitted ones included.": _rate(wrong),
            "The out-of-bag error is taken on the rows in the bag.": mean(in_bag),
            "A row that is never out of bag counts as correct. Leave it out of the mean.": (
                sum(per_row, Fraction(0)) / n
            ),
            "Out-of-bag mistakes are divided by all rows or rounds, not by those left out.": (
                _rate(wrong & left_out)
            ),
            "Only the last round's out-of-bag error counts.": per_round[-1],
        },
        {
            "The no-information rate counts agreement. It should count disagreement.": 1 - rate,
            "The no-information rate is taken to be 1/2, which needs balanced labels.": (
                Fraction(1, 2)
            ),
            "The no-information rate is taken from the labels alone, not the predictions.": (
                _no_information(labels, labels)
            ),
        },
    )
