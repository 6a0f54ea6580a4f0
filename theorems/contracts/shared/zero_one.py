"""Zero-one loss split into bias and variance, for two classes."""

from fractions import Fraction
from random import Random
from statistics import mean
from typing import Any

import numpy as np

from theorems.contracts.model import Expected, Right
from theorems.contracts.shared.learners import Floats

DECOMPOSITION = {
    "squared": "squared loss, of numbers",
    "zero-one": "zero-one loss: bias is a wrong majority, variance the dissent from the majority",
    "zero-one-net": "the same, with the variance taken off where the majority is wrong",
    "zero-one-quadratic": "zero-one loss, in squares of the shares of votes (Kohavi and Wolpert)",
}


def _shares(events: Any) -> list[Fraction]:
    return [Fraction(int(count), len(events)) for count in events.sum(axis=0)]


def expected(table: Floats, truth: Floats, quantity: str) -> Expected:
    """`table` has a line for each round. Their number is odd, so that a majority exists."""
    wrong = _shares(table != truth)
    biased = [Fraction(2 * share > 1) for share in wrong]
    dissent = [min(share, 1 - share) for share in wrong]
    loss, bias, variance = mean(wrong), mean(biased), mean(dissent)
    net = loss - bias
    main = np.median(table, axis=0)
    found: dict[str, tuple[Any, Any, Any]] = {
        "loss": (loss, loss, loss),
        "bias_squared": (bias, bias, mean(share**2 for share in wrong)),
        "variance": (variance, net, mean(share * (1 - share) for share in wrong)),
        "net_variance": (net, net, net),
        "noise": (0, 0, 0),
        "mean_prediction": (main.tolist(),) * 3,
    }
    adds = "Where the majority is wrong, dissent lowers the loss. Subtract the variance there."
    mistakes = {
        "loss": [(adds, bias + variance), ("This is the loss of the majority alone.", bias)],
        "bias_squared": [
            ("This is the loss: no majority is taken over the rounds first.", loss),
            ("The majority is a mean cut to an integer.", np.mean(table.min(axis=0) != truth)),
        ],
        "variance": [("Dissent is counted from the truth, not from the majority.", loss)],
        "net_variance": [(adds, variance)],
    }
    variants = list(DECOMPOSITION)[1:]
    rights = [Right(x, (name,)) for x, name in zip(found[quantity], variants, strict=True)]
    return Expected(rights, 1.0, mistakes.get(quantity, ()), {"B": len(table), "m": len(truth)})


def votes(rng: Random, rounds: int, points: int) -> tuple[list[list[int]], list[int]]:
    """Predictions and the truth. The majority is wrong at every third point."""
    truth = [point % 2 for point in rng.sample(range(points), points)]
    columns = []
    for point, label in enumerate(truth):
        dissent = rng.randint(1, rounds // 2)
        main = label ^ (point % 3 == 1)
        columns.append(rng.sample([1 - main] * dissent + [main] * (rounds - dissent), rounds))
    return np.transpose(columns).tolist(), truth
