"""Loss split into bias and variance, from a table of predictions or from a learner."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from random import Random
from typing import Any

import numpy as np

from theorems.contracts.model import (
    Case,
    Choice,
    Comparison,
    Contract,
    Expected,
    Form,
    Inapplicable,
    Numbers,
    Quantity,
    Right,
    Role,
    Run,
    Shrink,
    Slot,
    Suite,
    Trial,
    Vector,
    law,
)
from theorems.contracts.shared import containers, layouts, values, vectors, zero_one
from theorems.contracts.shared.learners import (
    REGRESSORS,
    Floats,
    labels_law,
    noisy_labels,
    partial_fits,
    predict,
)
from theorems.contracts.shared.resamples import BALANCE, fitted_resamples, resampling_laws
from theorems.contracts.shared.roles import (
    FEATURES,
    LABELS,
    LEARNER,
    LOSS,
    N_RESAMPLES,
    PREDICT,
    QUERIES,
    SAMPLE_SIZE,
    SEED,
)
from theorems.contracts.shared.shrinks import cuts, plainer, shorter, without
from theorems.contracts.shared.statistic import distinct_values, lopsided_values
from theorems.contracts.signs import DEEP_LEARNING, Sign
from theorems.expressions.evaluate import evaluate
from theorems.formulas import bias_variance

DIVISOR = {
    "divisor-B": "the variance divides by the number of rounds",
    "divisor-B-1": "it divides by one less; right only if no loss is returned to add up to",
}


_CLASSES = "two classes"
# Code for either loss runs on the other's input, and only its answers show which it is for.
_TARGETS = Choice("targets", ("numbers", _CLASSES), silent=True, usual="numbers")


def _has_classes(case: Case) -> bool:
    return case.get("loss") == "zero-one"


def _table(run: Run) -> tuple[Floats, Floats]:
    case = run.case
    run.require_answer()
    if "predictions" in case:
        return np.array(case["predictions"], float), np.array(case["truth"], float)
    fits = partial_fits(run)
    if len(fits) < 2 or len(fits) != case.get("n_resamples", len(fits)):
        raise Inapplicable("its resamples could not be told from its other fits")
    table = [predict(case["learner"], fit, case["X_test"]) for fit in fits]
    return np.array(table), np.array(case["y_test"], float)


def expect(run: Run, quantity: str) -> Expected:
    table, truth = _table(run)
    rounds, points = table.shape
    if _has_classes(run.case):
        if rounds % 2 == 0 and (2 * np.sum(table != truth, axis=0) == rounds).any():
            raise Inapplicable("a vote is tied")
        return zero_one.expected(table, truth, quantity)
    quantity = quantity.removeprefix("net_")  # under squared loss all variance adds to the loss
    errors = table - truth
    scale = 8 * float(np.abs(table).max() * np.abs(errors).max())
    if quantity == "noise":
        return Expected([Right(0)], scale)
    if quantity == "mean_prediction":
        return Expected([Right(table.mean(axis=0).tolist())], scale)
    known = {"B": rounds, "m": points, "prediction": table.tolist(), "truth": truth.tolist()}
    value = evaluate(getattr(bias_variance, quantity), known)
    rights, bias = [Right(value)], errors.mean(axis=0)
    if quantity == "variance":
        wider = value * Fraction(rounds, rounds - 1)
        rights = [Right(value, ("divisor-B",)), Right(wider, ("divisor-B-1",))]
    loss = np.mean(errors**2)
    mistakes = {
        "loss": {
            "This is the loss of the mean prediction, not the mean of the losses.": np.mean(
                bias**2
            ),
            "The errors are not squared.": np.abs(errors).mean(),
        },
        "bias_squared": {
            "The bias is squared after the mean over points. Square it first.": bias.mean() ** 2,
            "The bias is not squared.": np.abs(bias).mean(),
            "The bias is neither squared nor made positive.": bias.mean(),
            "This is the loss: the predictions are not averaged over the rounds first.": loss,
        },
        "variance": {
            "The variance is taken across points. Take it across rounds.": table.var(axis=1).mean(),
            "The variance is taken of the whole table. Take it at each point.": table.var(),
            "Deviations are taken from the truth, not from the mean prediction.": loss,
            "This is the standard deviation.": table.std(axis=0).mean(),
        },
    }[quantity]
    return Expected(rights, scale, list(mistakes.items()), {"B": rounds, "m": points})


NUMBERS = Numbers(
    (
        Quantity("loss", "loss mse error total risk squared_error err", "mean"),
        Quantity("bias_squared", "bias_squared bias2 bias_sq squared_bias sq_bias bias", "mean"),
        Quantity("variance", "variance var", "mean"),
        Quantity("net_variance", "net_variance net_var net", "mean", beside="bias_squared"),
        Quantity("noise", "noise irreducible", companion=True),
        Quantity("mean_prediction", "main_prediction", "vector", companion=True),
    ),
    expect,
    fillers="avg average mean expected total test zero one 0 1 01",
    pair=("bias_squared", "variance"),
)


def _learner_case(learner: str, targets: list[Any], truth: list[Any], rounds: int) -> Case:
    spacing = len(targets) // len(truth)
    return {
        "learner": learner,
        "y_train": targets,
        "X_test": [spacing * point + 0.25 for point in range(len(truth))],
        "y_test": truth,
        "n_resamples": rounds,
    }


def _classified(rng: Random, fits: bool, points: int, rounds: int) -> Case:
    predictions, truth = zero_one.votes(rng, rounds, points)
    case: Case = {"predictions": predictions, "truth": truth}
    if fits:
        labels = noisy_labels(rng, 3 * points + 6)
        case = {**_learner_case("nearest", labels, truth, rounds), "seed": values.draw_seed(rng)}
    return {**case, "loss": "zero-one", "dtype": "int64"}


def probes(takes: Callable[[str], bool]) -> list[Case]:
    if takes(_CLASSES):
        return [_classified(Random(m), takes("learner"), m, 9) for m in (7, 11, 13)]
    if takes("learner"):
        return [
            {**_learner_case("local mean", lopsided_values(n), lopsided_values(7), 9), "seed": n}
            for n in (22, 23, 24)
        ]
    return [
        {
            "predictions": [[x / (b + 2) + b for x in lopsided_values(m)] for b in range(rounds)],
            "truth": lopsided_values(m)[::-1],
        }
        for m, rounds in [(6, 8), (7, 7), (8, 11)]
    ]


def _fitted(*sizes: tuple[int, int, int]) -> Callable[[Random, Trial], Iterator[Case]]:
    def draw(rng: Random, trial: Trial) -> Iterator[Case]:
        if not trial.takes("learner"):
            raise Inapplicable("it takes the predictions, and fits no learner")
        for index, (n, points, rounds) in enumerate(sizes):
            if trial.takes(_CLASSES):
                yield _classified(rng, True, (n - 6) // 3, rounds | 1)
                continue
            targets, truth = distinct_values(rng, n), distinct_values(rng, points)
            case = _learner_case(REGRESSORS[index % 2], targets, truth, rounds)
            yield {**case, "seed": values.draw_seed(rng)}

    return draw


def cases(rng: Random, trial: Trial) -> Iterator[Case]:
    # Square tables too: only there does a wrong axis go through without an exception.
    shapes = [(5, 3), (5, 5), (6, 8), (7, 7), (9, 4), (5, 12), (8, 5), (6, 6)]
    if trial.takes("learner"):
        yield from _fitted(*((18 + points, points, rounds) for points, rounds in shapes))(
            rng, trial
        )
        return
    for points, rounds in 2 * shapes:
        if trial.takes(_CLASSES):
            yield _classified(rng, False, points, rounds | 1)
            continue
        table = [distinct_values(rng, points) for _ in range(rounds)]
        yield {"predictions": table, "truth": distinct_values(rng, points)}


@law("identity", cases, "bias-variance.identity")
def _adds_up(trial: Trial, case: Case) -> Iterator[Comparison]:
    """The variance is the one for which loss = bias_squared + variance."""
    if not all(map(trial.returns, ("loss", "bias_squared", "variance"))):
        raise Inapplicable("it does not return all three terms")
    if _has_classes(case):
        raise Inapplicable("zero-one loss is no plain sum of its terms")
    # Stated through the variance, so that the rounding of one returned term is allowed for.
    found = values.comparison(NUMBERS, trial.run(case), "variance")
    yield found.against(rights=found.expected.rights[:1])


def _numeric_cases(rng: Random, trial: Trial) -> Iterator[Case]:
    if trial.takes(_CLASSES):
        raise Inapplicable("it takes classes")
    return cases(rng, trial)


def _without_squared_votes(found: Comparison, trial: Trial, case: Case) -> Comparison:
    """On 0 and 1, squares of votes cannot be told from squared loss with a slip in it."""
    if _has_classes(case) and not _ignores_the_coding(trial, case):
        return found.against(rights=found.expected.rights[:2])
    return found


def _ignores_the_coding(trial: Trial, case: Case) -> bool:
    roles = case.keys() & {"predictions", "truth", "y_train", "y_test"}
    recoded = {**case, **{role: (2 * np.array(case[role])).tolist() for role in roles}}
    return trial.run(recoded).answer == trial.run(case).answer


_value = partial(values.value_law, NUMBERS, cases, adjust=_without_squared_votes)
_few = _fitted((30, 5, 8), (33, 6, 11))


def _predictions(slot: Slot) -> Any:
    turned = slot.dialect["table"] == "points by rounds"
    return layouts.array(slot, np.transpose(slot.value) if turned else slot.value)


def _fewer_points(case: Case, fewest_rows: int) -> Iterator[Case]:
    for cut in cuts(len(case["truth"]), 2):
        table = [without(row, *cut) for row in case["predictions"]]
        yield {**case, "truth": without(case["truth"], *cut), "predictions": table}


def _targets(name: str, spellings: str, shrink: Shrink, stems: str = "") -> Role:
    shrinks = shrink, plainer(name)
    return Role(name, spellings, "array", True, stems, supply=layouts.array, shrinks=shrinks)


_AXES = Choice("table", ("rounds by points", "points by rounds"), usual="rounds by points")
_PREDICTIONS = replace(
    _targets(
        "predictions",
        "predictions preds y_pred y_preds y_hat all_pred estimates P",
        shorter("predictions", least=2),
        "pred preds predictions predicted hat",
    ),
    supply=_predictions,
    choices=lambda slot: [*layouts.container_choice(slot), _AXES, _TARGETS],
)
_TRUTH = replace(
    _targets(
        "truth",
        "truth y_true y_test test_y target targets y true f_true true_values actual labels f",
        _fewer_points,
        "true truth target targets",
    ),
    other_measures="sqrt",  # a bias may be the root of its square
)
_SPLIT = (
    replace(
        FEATURES, name="X_train", spellings=f"X_train train_X X_tr {FEATURES.spellings}", stems=""
    ),
    replace(
        _targets("y_train", f"y_train train_y y_tr {LABELS.spellings}", shorter("y_train")),
        choices=lambda slot: [_TARGETS],
    ),
    replace(QUERIES, spellings=f"{QUERIES.spellings} X_te X_val", required=True),
    _targets(
        "y_test",
        "y_test test_y y_te y_val y_true truth f_test f_true",
        shorter("y_test", "X_test", least=2),
    ),
)


def _vector(name: str, catches: str, table: list[list[int]], **more: str) -> Vector:
    truth, *predictions = table
    case = {"predictions": predictions, "truth": truth, **more}
    run, quantities = Run(case, {}), ("loss", "bias_squared", "variance")
    found = [answer for q in quantities for answer in vectors.answers(q, expect(run, q))]
    return Vector(name, catches, case, found)


def _vectors() -> Iterator[Vector]:
    for seed, (name, catches, rounds, points) in enumerate(
        [
            ("wrong-axis", "The variance is taken across points, not across rounds.", 4, 4),
            ("squared-late", "The bias is squared after the mean over points.", 5, 3),
            ("loss-of-mean", "The loss is that of the mean prediction.", 3, 5),
        ]
    ):
        yield _vector(name, catches, vectors.table(rounds + 1, points, 10, seed))
    catches = "Zero-one loss is taken to be bias plus variance."
    yield _vector("terms-added", catches, vectors.table(6, 8, 2, 1), loss="zero-one")


_SUITE = Suite(
    "predictions[b][i] is round b at point i. Each term is a mean over the points. "
    "Loss is squared, unless the case says zero-one.",
    _vectors,
)


_SIGNS = (
    Sign(
        "squares-bias uses:var,variance* uses:pred*,fit*,hat|named:decomp*,biasvar*",
        f"{DEEP_LEARNING} named:plot*",
    ),
    Sign(
        "squares-bias returns:bias* returns:var,variance*",
        f"{DEEP_LEARNING} draws leaves-out inflates",
    ),
    Sign("summarises named:bias named:var* predicts|takes:pred*", f"{DEEP_LEARNING} named:plot*"),
    Sign("summarises named:decomp* returns:bias* returns:var*", f"{DEEP_LEARNING} named:plot*"),
)


CONTRACT = Contract(
    "bias-variance",
    "Squared or zero-one loss split into bias and variance, averaged over test points.",
    (
        Form((_PREDICTIONS, _TRUTH)),
        Form((LEARNER, *_SPLIT, N_RESAMPLES, SEED), (SAMPLE_SIZE, PREDICT, LOSS)),
    ),
    NUMBERS,
    probes,
    (
        labels_law(_few, what="target"),
        *resampling_laws(fitted_resamples, _few, _fitted((14, 2, 300))),
        _value(
            "bias_squared",
            "bias_squared = mean of (mean prediction - truth)**2, or the share of wrong majorities",
            "bias-variance.identity",
        ),
        _value(
            "variance",
            "variance = mean over points of the variance of the predictions across rounds",
            "bias-variance.identity",
        ),
        _value(
            "net_variance",
            "net_variance = the variance where the majority is right, less that where it is wrong",
            "bias-variance.zero-one",
        ),
        _value("loss", "loss = the mean loss of all predictions", "bias-variance.identity"),
        _adds_up,
        values.precision(NUMBERS, cases),
        *values.number_types(NUMBERS, _numeric_cases, "predictions", "truth", "y_train", "y_test"),
        values.input_unchanged(cases),
        values.same_seed(_few),
        containers.series_index(probes),
        containers.column_targets(probes),
    ),
    (zero_one.DECOMPOSITION, DIVISOR, BALANCE),
    signs=_SIGNS,
    suite=_SUITE,
    fewest_rows=6,
)
