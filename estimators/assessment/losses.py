"""Losses per row, and their mean over all pairings of labels with predictions."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from estimators.arithmetic import Array, Number, average, in_common, ratio, sum_of_squares
from estimators.checks import one_of
from estimators.data import as_column, as_numbers, encode

Loss: TypeAlias = str | Callable[[Any, Any], Any]


def check_loss(loss: Loss, y: Array) -> None:
    if not callable(loss):
        one_of(loss, "loss", ("zero-one", "squared"), otherwise="a function (y_true, y_pred)")
    if loss == "squared":
        as_numbers(y, "y, for the squared loss,")


def row_losses(loss: Loss, truth: Array, predictions: Array, *, exact: bool) -> Array:
    """The loss of each row: Fractions if ``exact`` and no float is involved."""
    if callable(loss):
        values = loss(truth.copy(), predictions.copy())
        values = as_numbers(as_column(values, "the result of loss", len(truth), per="row"), "loss")
    elif loss == "squared":
        truth, predictions = in_common(truth, as_numbers(predictions, "predictions"), exact=exact)
        values = (truth - predictions) ** 2
    else:
        values = truth != predictions
    return in_common(values, exact=exact)[0]


def no_information_rate(loss: Loss, truth: Array, predictions: Array, *, exact: bool) -> Any:
    """The mean loss over all n^2 pairs (label, prediction), in linear memory."""
    n = len(truth)
    if loss == "squared":
        truth, predictions = in_common(truth, predictions, exact=exact)
        spread = (sum_of_squares(truth) + sum_of_squares(predictions)) / n
        return spread + average(truth - predictions) ** 2
    labels, label_counts = _tally(truth)
    guesses, guess_counts = _tally(predictions)
    if loss == "zero-one":
        # Claim point632.no-information-rate: the sum over classes of p (1 - q).
        guessed = dict(zip(guesses.tolist(), guess_counts, strict=True))
        pairs = zip(labels.tolist(), label_counts, strict=True)
        hits = sum(count * guessed.get(label, 0) for label, count in pairs)
        return ratio(n * n - hits, n * n, exact=exact)
    total: Number = 0
    for j, count in enumerate(guess_counts):
        losses = row_losses(loss, labels, guesses[j : j + 1].repeat(len(labels)), exact=exact)
        total += count * (losses @ np.array(label_counts, dtype=losses.dtype))
    return total / (n * n)


def _tally(values: Array) -> tuple[Array, list[int]]:
    distinct, codes = encode(values)
    return distinct, np.bincount(codes).tolist()
