"""The roles that several contracts share: what people call them, and what is passed for them."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from inspect import Parameter
from typing import Any

import numpy as np

from theorems.contracts.model import OMIT, Case, Choice, Role, Slot
from theorems.contracts.names import key, words
from theorems.contracts.shared import layouts
from theorems.contracts.shared.learners import LEARNERS, REGRESSORS
from theorems.contracts.shared.recording import RecordingLearner, RecordingStatistic, token
from theorems.contracts.shared.shrinks import fewer, plainer, shorter, simply

DATA = Role(
    "data",
    "data x xs sample values observations obs arr array a dataset vals samples series y d v",
    "array",
    required=True,
    stems="data values observations",
    supply=layouts.column,
    choices=lambda slot: layouts.container_choice(slot, column_at=2),
    shrinks=(shorter("data"), plainer("data")),
)


def _marked_rows(slot: Slot) -> Any:
    ties = slot.case.get("ties", ())
    rows = range(layouts.row_count(slot.case))
    return layouts.column(slot, [layouts.ROW_BASE + (0 if row in ties else row) for row in rows])


ROWS = Role(
    "rows",
    "data X dataset rows samples items indices idx values xs arr",
    "array",
    required=True,
    supply=_marked_rows,
    choices=lambda slot: layouts.container_choice(slot, 0 if slot.parameter.name == "X" else 2),
    label="data",
)
STATISTIC = Role(
    "statistic",
    "statistic stat func fn f function estimator fun statfunc statfunction statfn theta "
    "functional metric agg aggregate reducer measure g t",
    "function",
    stems="stat statistic func fn function estimator",
    supply=lambda slot: RecordingStatistic(slot.value, token(slot.log)),
    shrinks=(simply("statistic", "mean"),),
    usual=True,
    records=True,
)


def _counts_resamples(parameter: Parameter) -> bool:
    """With a default of None, a name such as `size` means the size of a resample."""
    sizes = {"n", "m", "k", "size", "nsamples", "samples"}
    return parameter.default is not None or key(parameter.name) not in sizes


N_RESAMPLES = Role(
    "n_resamples",
    "n_resamples B n_boot n_bootstrap n_bootstraps n_boots num_resamples resamples n_iterations "
    "n_iter iterations iters n_reps reps replicates replications repeats repetitions n_rounds "
    "num_rounds rounds n_draws draws trials n_sim R n_splits times num_samples n_samples samples "
    "n_rep n_b n_bs n_times n_sample count size n m k",
    "count",
    stems="boot boots bootstrap bootstraps resample resamples resamplings iter iters iterations "
    "rep reps replicates replications repeats repetitions rounds draws trials runs sims "
    "simulations",
    accepts=_counts_resamples,
    optional=True,
    shrinks=(fewer("n_resamples", 2),),
    floors=(100, 1000),
)
SAMPLE_SIZE = Role(
    "sample_size",
    "sample_size resample_size n_samples size n m",
    "count",
    accepts=lambda parameter: parameter.default is not None,
    supply=lambda slot: layouts.row_count(slot.case),
)

_GENERATORS: dict[str, Callable[[int], Any]] = {
    "an integer": int,
    "a numpy Generator": np.random.default_rng,
    "a numpy RandomState": np.random.RandomState,
    "a random.Random": random.Random,
}


def _seed(slot: Slot) -> Any:
    # scikit-learn's splitters refuse a seed unless they shuffle.
    shuffle = slot.others.get("shuffle")
    if shuffle and not slot.case.get("shuffle", shuffle.default) and slot.parameter.default is None:
        return OMIT
    return _GENERATORS[slot.dialect.get("seed", "an integer")](slot.case.get("seed", 0))


SEED = Role(
    "seed",
    "seed random_state rng random_seed generator gen rs prng rand rnd random",
    "any",
    stems="seed rng",
    supply=_seed,
    choices=lambda slot: [Choice("seed", tuple(_GENERATORS), usual="an integer")],
)
SHUFFLE = Role(
    "shuffle",
    "shuffle shuffled randomize randomise permute",
    "flag",
    stems="shuffle",
    optional=True,
    fallback=True,
    shrinks=(simply("shuffle", False),),
)
FOLDS = Role(
    "k",
    "k n_folds n_splits num_folds folds cv k_folds k_fold n_fold num_splits splits parts v m",
    "count",
    stems="fold folds splits parts",
    optional=True,
    usual=True,
    shrinks=(fewer("k", 2),),
)


def _learner(slot: Slot) -> RecordingLearner:
    slot.log.rows = layouts.row_count(slot.case)
    return RecordingLearner(slot.value, token(slot.log))


LEARNER = Role(
    "learner",
    "learner estimator model clf classifier regressor base_estimator base_learner base est "
    "algorithm algo factory fit train fit_predict trainer learn",
    "function",
    required=True,
    stems="learner estimator model clf classifier regressor factory fit",
    supply=_learner,
    legend=lambda case: f"where row i of X is [i], and the learner {LEARNERS[case['learner']]}",
)


def _features(slot: Slot) -> Any:
    numbered = [[row] for row in range(layouts.row_count(slot.case))]
    return layouts.array(slot, slot.case.get("X", numbered))


FEATURES = Role(
    "X",
    "X features data inputs xs X_train train_X points samples rows dataset examples patterns "
    "instances training_data training_inputs feats predictors A",
    "array",
    required=True,
    stems="x features inputs",
    supply=_features,
    choices=layouts.container_choice,
    shrinks=(plainer("X"),),
)


def _fewer_labels(case: Case, fewest_rows: int) -> Iterator[Case]:
    for smaller in () if "ties" in case else shorter("y", "X")(case, fewest_rows):
        if len(set(smaller["y"])) > 1:
            yield smaller


def _codings(*codings: str) -> Callable[[Slot], list[Choice]]:
    return lambda slot: [Choice("labels", codings, silent=True)]


LABELS = Role(
    "y",
    "y labels targets target ys y_train train_y label classes outputs response outcomes t d",
    "array",
    required=True,
    stems="y labels targets",
    supply=lambda slot: layouts.array(slot, layouts.coded(slot.value, slot.dialect), "int64"),
    choices=_codings("0/1", "-1/+1"),
    shrinks=(_fewer_labels,),
    coded=layouts.coded,
)
SIGNS = replace(LABELS, choices=_codings("-1/+1", "0/1"))
QUERIES = Role(
    "X_test",
    "X_test test_X X_new X_query queries test_data X_pred X_eval test",
    "array",
    supply=lambda slot: layouts.array(slot, layouts.queries(slot.case), "float64"),
)
PREDICT = Role(
    "predict",
    "predict predict_fn predict_func predictor",
    "function",
    on_demand=True,
    supply=lambda slot: lambda model, X: model.predict(X),
)


def _loss(slot: Slot) -> Any:
    if not slot.required:
        return slot.dialect.get("loss", OMIT)

    def loss(truth: Any, predicted: Any) -> Any:
        errors = np.asarray(truth, float) - np.asarray(predicted, float)
        losses = errors**2 if slot.case["learner"] in REGRESSORS else 1.0 * (errors != 0)
        return losses.mean() if slot.dialect["loss"] == "a function of all rows" else losses

    return loss


def _losses(slot: Slot) -> Iterator[Choice]:
    if slot.required:
        yield Choice("loss", ("a function of all rows", "a function of each row"))
    elif "y_test" in slot.others and not {"mse", "squared"} & set(words(slot.parameter.default)):
        yield Choice("loss", ("mse", "squared", "squared_error"))


LOSS = Role(
    "loss",
    "loss loss_fn loss_func loss_function error_fn error_func",
    "any",
    accepts=lambda parameter: isinstance(parameter.default, str),
    supply=_loss,
    choices=_losses,
)


def _metric(slot: Slot) -> Callable[..., float]:
    def metric(*given: Any) -> float:
        """Of (truth, predictions), or of (model, X, truth) as a scikit-learn scorer is."""
        first, second = given if len(given) == 2 else (given[0].predict(given[1]), given[2])
        hits = np.asarray(first) == np.asarray(second)
        return float(np.mean(hits if slot.dialect["metric"] == "accuracy" else ~hits))

    return metric


METRIC = Role(
    "metric",
    "metric scoring scorer score_fn score_func scoring_func score metric_fn",
    "function",
    on_demand=True,
    supply=_metric,
    choices=lambda slot: [Choice("metric", ("accuracy", "error"), silent=True)],
)


def _confidence(slot: Slot) -> Any:
    if (confidence := slot.value) is OMIT:
        return OMIT
    default = slot.parameter.default
    if isinstance(default, float | int):
        percent = default > 1
        share = default / 100 if percent else default
        # 0.025 is the share of one tail, as Efron and Tibshirani write it.
        tails = 2 if share == 0.025 else 1 if share < 0.5 else 0
    else:
        percent = slot.dialect.get("confidence") == "in percent"
        tails = int(bool({"alpha", "significance"} & slot.words))
    value = round(((1 - confidence) / tails if tails else confidence) * (100 if percent else 1), 9)
    return int(value) if percent and value.is_integer() else value


CONFIDENCE = Role(
    "confidence",
    "confidence confidence_level conf conf_level level ci alpha cl coverage significance "
    "percent pct interval prob probability width mass p",
    "number",
    stems="confidence conf level ci alpha coverage significance",
    optional=True,
    fallback=0.95,
    supply=_confidence,
)
