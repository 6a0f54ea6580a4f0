"""How the probe learners predict, and what their recorded fits say.

Row i of a probe's data has the single feature i, so a fit shows which rows it was given. Each
learner is a function of those rows alone, so a law can work out any prediction again.
"""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

import numpy as np
from numpy.typing import ArrayLike, NDArray

from theorems.contracts.model import (
    Case,
    Cases,
    Comparison,
    Fit,
    Inapplicable,
    Law,
    Run,
    Trial,
    exactly,
)
from theorems.contracts.shared.layouts import row_count

Floats = NDArray[np.float64]

LEARNERS = {
    "nearest": "predicts the label of the nearest training row",
    "graded": "predicts the label of the nearest training row, surer of some rows than of others",
    "majority": "predicts the commonest training label",
    "contrary": "recalls its training rows, and elsewhere contradicts the nearest one",
    "forgetful": "is wrong on every third training row, and else follows the nearest one",
    "parity": "predicts class i % 2 for row i",
    "parity if unseen": "predicts class i % 2 for row i, but the other class for its training rows",
    "mean": "predicts the mean of the training targets",
    "local mean": "predicts halfway between the mean target and the nearest one",
}
REGRESSORS = ("mean", "local mean")


def predict(learner: str, fit: Fit, queries: ArrayLike) -> Floats:
    order = np.argsort(fit.rows, kind="stable")
    rows, labels = np.asarray(fit.rows)[order], np.asarray(fit.labels)[order]
    points = np.asarray(queries, dtype=float)
    closest = np.abs(points[:, None] - rows).argmin(axis=1)
    nearest: Floats = labels[closest]
    opposite = labels.min() + labels.max() - nearest
    trained_on = rows[closest] == points
    match learner:
        case "nearest" | "graded":
            return nearest
        case "majority":
            classes, counts = np.unique(labels, return_counts=True)
            return np.full(len(points), classes[counts.argmax()])
        case "contrary":
            return np.where(trained_on, nearest, opposite)
        case "forgetful":
            return np.where(trained_on & (points % 3 == 0), opposite, nearest)
        case "parity" | "parity if unseen":
            odd = (np.floor(points) % 2 == 1) ^ (trained_on & (learner != "parity"))
            return np.asarray(np.where(odd, labels.max(), labels.min()))
        case "mean":
            return np.full(len(points), labels.mean())
        case "local mean":
            return (nearest + float(labels.mean())) / 2
    raise ValueError(f"unknown learner {learner!r}")


def sureness(rows: ArrayLike) -> Floats:
    """By how much the graded learner's probability differs from 1/2. Some rows tie."""
    return np.asarray((1 + np.floor(np.asarray(rows, float)) * 5 % 7) / 16)


def is_positive(predictions: ArrayLike) -> NDArray[np.bool_]:
    """Which predictions mean class 1, be they labels, signed scores or probabilities."""
    values = np.asarray(predictions, dtype=float)
    return values > (0.5 if ((values >= 0) & (values <= 1)).all() else 0)


def predicted_classes(case: Case, rows: Iterable[int], queries: ArrayLike) -> Floats:
    """The 0/1 predictions of the case's learner, fitted on these rows with their true labels."""
    rows = tuple(rows)
    return predict(case["learner"], Fit(rows, tuple(case["y"][row] for row in rows)), queries)


def misses(case: Case, rows: Iterable[int]) -> NDArray[np.bool_]:
    """Which of all the rows the learner gets wrong after a fit on `rows`."""
    return np.not_equal(predicted_classes(case, rows, range(len(case["y"]))), case["y"])


def recorded_fits(run: Run) -> Sequence[Fit]:
    if run.fits is None:
        raise Inapplicable("the features were changed before `fit`, so rows cannot be followed")
    if not run.fits:
        run.require_answer()
        raise Inapplicable("no call of the learner's `fit` could be recorded")
    return run.fits


def partial_fits(run: Run) -> list[Fit]:
    """Every fit but those on the data as a whole."""
    whole = list(range(row_count(run.case)))
    return [fit for fit in recorded_fits(run) if sorted(fit.rows) != whole]


def noisy_labels(rng: Random, n: int, share: float = 0.5) -> list[int]:
    """Labels in no order, about `share` of them 1, with at least three of each."""
    ones = min(max(round(share * n), 3), n - 3)
    return rng.sample([1] * ones + [0] * (n - ones), n)


def blocky_labels(n: int) -> list[int]:
    """Unbalanced labels in runs, on which the nearest neighbour is mostly right."""
    return [int(i % 11 >= 7) ^ (i == 2) for i in range(n)]


def rows_keep_their_labels(trial: Trial, case: Case) -> Iterator[Comparison]:
    run = trial.run(case)
    truth = case.get("y") or case["y_train"]
    classes = "y" in case
    strays = sum(
        (label > 0) != (truth[row] > 0) if classes else abs(label - truth[row]) > 1e-4
        for fit in recorded_fits(run)
        for row, label in zip(fit.rows, fit.labels, strict=True)
    )
    yield Comparison(
        "rows that reached `fit` with another row's label",
        strays,
        exactly(0),
        hint="X and y are shuffled or resampled separately. Index both with the same rows.",
    )


def labels_law(cases: Cases, whom: str = "the learner", what: str = "label") -> Law:
    statement = f"Every row reaches {whom} with its own {what}."
    return Law("labels", statement, cases, rows_keep_their_labels, kind="structure")
