"""The roles that several contracts share: what people call them, and what is passed for them."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from inspect import Parameter
from typing import Any

import numpy as np

from theorems.contracts.model import OMIT, Case, Choice, Each, Role, Run, Slot
from theorems.contracts.names import key, words
from theorems.contracts.shared import layouts, observing
from theorems.contracts.shared.learners import LEARNERS, REGRESSORS
from theorems.contracts.shared.recording import RecordingLearner, RecordingStatistic, token
from theorems.contracts.shared.shrinks import fewer, plainer, shorter, simply
from theorems.contracts.shared.statistic import STATISTICS

# What is passed to a parameter that must be given, and that has nothing to do with any method.
UNRELATED_ARGUMENTS = {
    **dict.fromkeys(("verbose", "debug", "plot", "doplot", "show", "showplot", "display"), False),
    **dict.fromkeys(("njobs", "nworkers", "nprocs", "nprocesses", "ncores", "workers"), 2),
    "axis": 0,
}


def _longer(case: Case, floor: int) -> Case:
    data = case["data"]
    return {"data": [*data, *(max(data) + (i + 1) ** 2 for i in range(floor - len(data)))]}


def _more_resamples(case: Case, floor: int) -> Case:
    count = case["n_resamples"]
    return {"n_resamples": count + floor if count < floor else count}


_COLUMN = Role(
    "column",
    "column col column_name col_name colname variable var field key feature metric target",
    "text",
    stems="col column",
    supply=lambda slot: layouts.VALUE,
    accepts=lambda parameter: bool({"col", "column"} & set(words(parameter.name))),
)
DATA = Role(
    "data",
    "data x xs sample values observations obs arr array a dataset vals samples series y d v df",
    "array",
    required=True,
    stems="data values observations",
    supply=layouts.column,
    choices=lambda slot: layouts.container_choice(slot, "2-D arrays"),
    beside=(_COLUMN,),
    floors=(10, 30),
    enlarged=_longer,
    shrinks=(shorter("data"), plainer("data")),
)


def _marks(case: Case) -> list[int]:
    rows, ties = range(layouts.row_count(case)), case.get("ties", ())
    return [layouts.ROW_BASE + (0 if row in ties else row) for row in rows]


def _row_containers(slot: Slot) -> Iterator[Choice]:
    first = "2-D arrays" if slot.parameter.name == "X" else None
    return layouts.container_choice(slot, "2-D arrays", "lists of rows", first=first)


def _labelled_rows(slot: Slot) -> Any:
    return layouts.examples(slot, np.transpose([_marks(slot.case)]), slot.case["y"])


_LABEL_COLUMN = Role(
    "label_column",
    "target label label_col target_col y_col response outcome target_column label_column",
    "text",
    stems="target label",
    supply=lambda slot: layouts.LABEL,
)
_ROWS = Role(
    "rows",
    "data X dataset rows samples items indices idx values xs arr df examples",
    "array",
    required=True,
    stems="data dataset df",
    supply=lambda slot: layouts.column(slot, _marks(slot.case)),
    choices=_row_containers,
    label="data",
)
_LABELLED_ROWS = replace(
    _ROWS,
    name="examples",
    covers=("rows", "y"),
    beside=(_LABEL_COLUMN,),
    supply=_labelled_rows,
    choices=lambda slot: [
        *layouts.container_choice(slot),
        Choice("examples", ("the label last", "(x, label) pairs")),
    ],
    label=None,
)
ROWS = replace(_ROWS, instead=(_LABELLED_ROWS,))


class _Identity:
    """For code that takes means itself, and applies the function that it is given to those."""

    def __call__(self, value: Any) -> Any:
        return value

    def __repr__(self) -> str:
        return "(lambda x: x)"


def _is_given_rows(run: Run) -> bool:
    rows = set(np.ravel(run.case.get("data", ())).tolist())
    paired = "second" in run.case  # its statistic may be given differences
    return any(paired or rows.issuperset(sample) for sample in run.samples if sample[1:])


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
    observe=observing.statistic_calls,
    is_seen=_is_given_rows,
    neutral=_Identity(),
    doubtful=("sum", "maximum"),
    other_measures="mad iqr 1.4826 1.349",  # robust measures of the replicates' spread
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
    "simulations loops boostrap boostraps",
    accepts=_counts_resamples,
    optional=True,
    shrinks=(fewer("n_resamples", 2),),
    floors=(100, 1000),
    enlarged=_more_resamples,
)
SAMPLE_SIZE = Role(
    "sample_size",
    "sample_size resample_size n_samples size n m",
    "count",
    accepts=lambda parameter: parameter.default is not None,
    usual=True,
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
    for_programs="offered",
)
_FOLD_INDEX = Role(
    "fold",
    "fold i fold_index fold_idx fold_id fold_number fold_no fold_num index idx test_fold j k",
    "count",
    on_demand=True,
    needs="k",
    supply=lambda slot: Each(
        range(first := int(slot.dialect["first fold"]), first + slot.case["k"])
    ),
    choices=lambda slot: [Choice("first fold", ("0", "1"), silent=True, usual="0")],
)
FOLDS = Role(
    "k",
    "n_folds n_splits num_folds k_folds k_fold n_fold num_splits k folds cv splits parts v m",
    "count",
    stems="fold folds splits parts",
    optional=True,
    usual=True,
    beside=(_FOLD_INDEX,),
    shrinks=(fewer("k", 2),),
)


class _TableLearner(RecordingLearner):
    """Also passes for a function of a training table, and perhaps a test table, labels last."""

    def __call__(self, *data: Any, **named: Any) -> Any:
        if not data or any(np.shape(each)[1:] != (2,) for each in data):
            return super().__call__(*data, **named)
        train, *test = (np.array(each, float) for each in data)
        return super().__call__(train[:, :1], train[:, 1], *(each[:, :1] for each in test))


def _learner(slot: Slot) -> RecordingLearner:
    slot.log.rows = layouts.row_count(slot.case)
    kind = _TableLearner if "examples" in slot.others else RecordingLearner
    return kind(slot.case["learner"], token(slot.log))


@contextmanager
def _built_in_learner(slot: Slot) -> Iterator[None]:
    classes = observing.library_models() | observing.own_models(slot)
    with (
        observing.swapped(slot, classes, lambda model: _learner(slot)),
        observing.swapped_functions(slot, lambda: _learner(slot)),
        observing.unscaled(),
    ):
        yield


LEARNER = Role(
    "learner",
    "learner estimator model clf classifier regressor base_estimator base_learner base est "
    "algorithm algo factory fit train fit_predict trainer learn",
    "function",
    required=True,
    stems="learner estimator model clf classifier regressor factory fit",
    supply=_learner,
    observe=_built_in_learner,
    other_measures="sqrt rmse rms r2 auc f1 precision recall log brier kappa mape neg balanced "
    "mae median press",
    legend=lambda case: f"where row i of X is [i], and the learner {LEARNERS[case['learner']]}",
)


def _fewer_labels(case: Case, fewest_rows: int) -> Iterator[Case]:
    for smaller in () if "ties" in case else shorter("y", "X")(case, fewest_rows):
        if len(set(smaller["y"])) > 1:
            yield smaller


def _codings(*codings: str) -> Callable[[Slot], list[Choice]]:
    return lambda slot: [Choice("labels", codings, silent=True)]


LABELS = Role(
    "y",
    "y labels targets target ys y_train train_y train_labels label "
    "classes outputs response outcomes t d",
    "array",
    required=True,
    stems="y labels targets",
    supply=lambda slot: layouts.array(
        slot, layouts.shaped(layouts.coded(slot.value, slot.dialect), slot.dialect), "int64"
    ),
    choices=_codings("0/1", "-1/+1"),
    shrinks=(_fewer_labels,),
    coded=layouts.coded,
)
SIGNS = replace(LABELS, choices=_codings("-1/+1", "0/1"))


def _points(case: Case) -> Any:
    return case.get("X", [[row] for row in range(layouts.row_count(case))])


def _example_layouts(slot: Slot) -> Iterator[Choice]:
    yield from layouts.container_choice(slot)
    yield from LABELS.choices(slot)
    kinds = ("the label last", "(x, label) pairs", "the label first", "(label, x) pairs")
    yield Choice("examples", kinds, rivals=kinds)


_FEATURE_COLUMNS = Role(
    "feature_columns",
    "features feature_cols x_cols predictors columns cols feature_names feature_columns",
    "array",
    on_demand=True,
    supply=lambda slot: layouts.feature_names(slot.case),
)
_EXAMPLES = Role(
    "examples",
    "examples dataset data train training_data train_data training_set train_set df table rows "
    "samples instances points patterns D",
    "array",
    required=True,
    stems="data dataset examples df train training",
    covers=("X", "y"),
    beside=(_LABEL_COLUMN, _FEATURE_COLUMNS),
    supply=lambda slot: layouts.examples(
        slot, _points(slot.case), layouts.coded(slot.case["y"], slot.dialect)
    ),
    choices=_example_layouts,
)
FEATURES = Role(
    "X",
    "X features data inputs xs X_train train_X train_features points "
    "samples rows dataset examples patterns instances training_data "
    "training_inputs feats predictors A",
    "array",
    required=True,
    stems="x features inputs",
    instead=(_EXAMPLES,),
    supply=lambda slot: layouts.array(slot, layouts.oriented(_points(slot.case), slot.dialect)),
    choices=layouts.container_choice,
    shrinks=(plainer("X"),),
)


def _queries(slot: Slot) -> Any:
    points = layouts.queries(slot.case)
    if slot.dialect.get("queries") == "laid out as the examples":
        return layouts.examples(slot, points, [0] * len(points))
    return layouts.array(slot, layouts.oriented(points, slot.dialect), "float64")


def _query_layouts(slot: Slot) -> Iterator[Choice]:
    if "examples" in slot.others:
        kinds = "laid out as the examples", "bare"
        yield Choice("queries", kinds, rivals=kinds)


def _query_labels(slot: Slot) -> Any:
    labels = [row % 2 for row in range(len(layouts.queries(slot.case)))]
    return layouts.array(slot, layouts.coded(labels, slot.dialect), "int64")


_QUERY_LABELS = Role(
    "test_labels",
    "y_test test_y test_labels labels_test label_test y_val y_te",
    "array",
    on_demand=True,
    supply=_query_labels,
)
QUERIES = Role(
    "X_test",
    "X_test test_X X_new X_query queries test_data X_pred X_eval test test_set "
    "test_features features_test X_te X_val",
    "array",
    supply=_queries,
    choices=_query_layouts,
    beside=(_QUERY_LABELS,),
    for_programs="required",  # a predictor cannot be sent as JSON, but its predictions can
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
    doubtful=(0.8, 0.68, 0.6827, 0.5, 0.975, 0.98, 0.995),
    supply=_confidence,
)


def _left_out(slot: Slot) -> Any:
    compute, data = STATISTICS[slot.case["statistic"]].compute, slot.case["data"]
    return layouts.array(slot, [compute(np.delete(data, i)) for i in range(len(data))], "float64")


def _resampled(slot: Slot) -> Any:
    data, rng = slot.case["data"], np.random.default_rng(slot.case.get("seed", 0))
    samples = rng.choice(data, (slot.case["n_resamples"], len(data)))
    return layouts.array(
        slot, STATISTIC.supply(replace(slot, role=STATISTIC))(samples, 1), "float64"
    )


_OBSERVED = Role(
    "observed",
    "observed theta_hat estimate original theta stat full point_estimate theta_full t0 obs",
    "number",
    stems="observed original orig hat full",
    on_demand=True,
    supply=lambda slot: float(STATISTICS[slot.case["statistic"]].compute(slot.case["data"])),
)
# For the second half of a method: from its replicates to an error bar or an interval.
JACKKNIFE_REPLICATES = Role(
    "replicates",
    "replicates reps replications estimates thetas stats statistics distribution samples "
    "values vals x xs arr",
    "array",
    required=True,
    stems="replicates reps jack jackknife jk loo boot boots bootstrap bootstrapped bs star",
    covers=("data", "statistic"),
    beside=(_OBSERVED,),
    does_the_work=True,
    supply=_left_out,
    choices=layouts.container_choice,
)
BOOTSTRAP_REPLICATES = replace(
    JACKKNIFE_REPLICATES,
    covers=("data", "statistic", "n_resamples", "seed"),
    supply=_resampled,
    records=True,
)
