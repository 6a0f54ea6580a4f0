"""Cross-validation: the error is worked out again from the folds that the learner was fitted on."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from random import Random

import numpy as np

from theorems.contracts.model import (
    Answer,
    Case,
    Comparison,
    Contract,
    Expected,
    Form,
    Inapplicable,
    Numbers,
    Quantity,
    Right,
    Run,
    Suite,
    Trial,
    Vector,
    exactly,
    law,
)
from theorems.contracts.shared import containers, folds, measures, schemes, values, vectors
from theorems.contracts.shared.learners import (
    blocky_labels,
    misses,
    noisy_labels,
    partial_fits,
    rows_keep_their_labels,
)
from theorems.contracts.shared.recording import BARE
from theorems.contracts.shared.roles import (
    FEATURES,
    FOLDS,
    LABELS,
    LEARNER,
    LOSS,
    METRIC,
    PREDICT,
    SEED,
    SHUFFLE,
)
from theorems.contracts.signs import (
    DEEP_LEARNING,
    FOLD_WORDS,
    IN_TIME,
    MODEL_WORDS,
    SPLITTERS,
    TUNING,
    Sign,
)
from theorems.expressions.evaluate import evaluate
from theorems.formulas import cross_validation

POOLING = {
    "per-fold": "the mean of the folds' scores",
    "pooled": "one score of all held-out predictions",
    "weighted-by-size": "the folds' R2, AUC or RMSE, weighted by their sizes",
}


def _splits(run: Run) -> list[tuple[tuple[int, ...], list[int]]]:
    """(training rows, held-out rows) of each fit, a final one on all rows aside."""
    labels = run.case["y"]
    if run.refused and min(labels.count(0), labels.count(1)) < run.case.get("k", 10):
        raise Inapplicable("it declines a class so small")
    if folds.is_too_small_to_stratify(run.case) and (
        run.error is not None or not run.fits or len(partial_fits(run)) < run.case["k"]
    ):
        raise Inapplicable("no class has a row for every fold")
    if run.error is not None and run.case["learner"] == "graded":
        _require_both_classes(run)
    run.require_answer()
    return _recorded_splits(run)


def _require_both_classes(run: Run) -> None:
    labels = run.case["y"]
    if any(len({labels[row] for row in test}) < 2 for _, test in _recorded_splits(run)):
        raise Inapplicable("a fold has one class, where R2 and AUC are undefined")


def _recorded_splits(run: Run) -> list[tuple[tuple[int, ...], list[int]]]:
    rows = set(range(len(run.case["y"])))
    return [(fit.rows, sorted(rows - set(fit.rows))) for fit in partial_fits(run)]


def _partitioned(run: Run) -> list[tuple[tuple[int, ...], list[int]]]:
    splits = _splits(run)
    times = Counter(row for _, test in splits for row in test)
    if len(times) < len(run.case["y"]) or len(set(times.values())) > 1:
        raise Inapplicable("the held-out rows are no partition")
    if not all(test for _, test in splits):
        raise Inapplicable("a fit holds out nothing")
    return splits


def expect(run: Run, quantity: str) -> Expected:
    case, splits = run.case, _partitioned(run)
    if (measure := quantity.removeprefix("fold_")) in measures.NAMES:
        # A learner that is a bare function has only its predictions to be ranked by.
        seen = {**case, "learner": "nearest"} if BARE in run.extra else case
        tested = [measures.tested(seen, *split) for split in splits]
        return measures.expected(measure, tested, each=measure != quantity)
    missed = [misses(case, train) for train, _ in splits]
    losses = [int(wrong[test].sum()) for wrong, (_, test) in zip(missed, splits, strict=True)]
    sizes = [len(test) for _, test in splits]
    n, k = len(case["y"]), len(splits)
    # Accuracy is the same computation with the hits counted for the misses.
    hits = "accura" in quantity
    if hits:
        missed = [~wrong for wrong in missed]
        losses = [size - loss for size, loss in zip(sizes, losses, strict=True)]
    known = {"K": k, "size": sizes, "loss": losses}
    rates = [evaluate(cross_validation.fold_error(fold), known) for fold in range(1, k + 1)]
    if quantity == "spread":
        tested = [measures.tested(case, *split) for split in splits]
        others = (measures.expected(name, tested, each=True) for name in measures.NAMES)
        scores = [rates, *(right.value for each in others for right in each.rights)]
        spreads = [np.std(np.array(s, float), ddof=d) for s in scores for d in (0, 1) if len(s) > 1]
        forms = [form for s in spreads for form in (s, s**2, s / np.sqrt(k))]
        return Expected([Right(form) for form in forms])
    trained = [wrong[list(train)].mean() for wrong, (train, _) in zip(missed, splits, strict=True)]
    everywhere = [wrong.mean() for wrong in missed]
    full = misses(case, range(n)) ^ hits
    slips = {
        "Each fit is scored on its own training rows.": trained,
        "Each fit is scored on all rows, its training rows included.": everywhere,
        "Folds are scored with a fit on all rows.": [full[test].mean() for _, test in splits],
        "Each fold is divided by n // k, not by its size.": [x / max(n // k, 1) for x in losses],
        "Mistakes are counted, but not divided by the fold's size.": losses,
    }
    if quantity.startswith("fold_"):
        mistakes = [(wording, sorted(terms)) for wording, terms in slips.items()]
        return Expected([Right(sorted(rates))], mistakes=mistakes, view=sorted)
    signed = [
        wrong[row] * (2 * case["y"][row] - 1)
        for wrong, (_, test) in zip(missed, splits, strict=True)
        for row in test
    ]
    return Expected(
        [
            Right(evaluate(cross_validation.mean_error, known), ("per-fold",)),
            Right(evaluate(cross_validation.pooled_error, known), ("pooled",)),
        ],
        mistakes=[
            *((wording, np.mean(terms)) for wording, terms in slips.items()),
            *(
                ("Only the last fold counts: the total is overwritten, not added to.", last)
                for last in (rates[-1], rates[-1] / k, Fraction(losses[-1], n))
            ),
            ("Only the first fold counts: it returns from inside the loop.", rates[0]),
            ("This is the variance of the errors, which leaves out their mean.", np.var(signed)),
            ("This is the lowest of the folds, not their mean.", min(rates)),
            ("This is the highest of the folds, not their mean.", max(rates)),
            ("This is the median of the folds, not their mean.", np.median(np.array(rates, float))),
        ],
        sizes={"k": k, "n": n},
    )


_ERRORS = "error errors err errs loss losses risk error_rate misclassification mse"
_ACCURACIES = "accuracy accuracies acc accs"
_R2, _AUC = "r2 r_squared rsq q2 r2_score", "auc roc_auc auroc auc_score"
NUMBERS = Numbers(
    (
        Quantity("error", _ERRORS, percent=True),
        Quantity("accuracy", _ACCURACIES, percent=True),
        Quantity("fold_errors", _ERRORS, "vector", percent=True),
        Quantity("fold_accuracies", _ACCURACIES, "vector", percent=True),
        Quantity("r2", _R2),
        Quantity("auc", _AUC),
        Quantity("rmse", "rmse"),
        Quantity("brier", "brier brier_score"),
        Quantity("fold_r2", f"{_R2} r2s", "vector"),
        Quantity("fold_auc", f"{_AUC} aucs", "vector"),
        Quantity("fold_rmse", "rmse rmses", "vector"),
        Quantity("spread", "std sd se standard_error std_error", companion=True, percent=True),
    ),
    expect,
    {
        "score scores mean estimate result folds": (
            "error accuracy fold_errors fold_accuracies r2 auc rmse fold_r2 fold_auc fold_rmse"
        )
    },
    "cv cross validation validated val test fold per mean average avg estimate overall",
    longest_tuple=2,
)


_STOPPING = "eval_set validation_data stopping patience"


def cases(rng: Random, trial: Trial) -> Iterator[Case]:
    if _is_measured(trial):
        for n, k in (41, 2), (50, 3), (63, 4), (83, 5), (102, 4), (121, 6):
            case = {"y": noisy_labels(rng, n, 0.4), "k": k, "seed": values.draw_seed(rng)}
            yield {"learner": "graded", **case, "shuffle": n > 50}
        return
    shapes = [(7, 3), (8, 2), (11, 3), (14, 4), (20, 5), (23, 5), (29, 6), (43, 10), (8, 8)]
    shapes.append(folds.N_AND_K[-1])
    if not trial.takes("k"):
        shapes = [(n, 0) for n in (30, 31, 33, 37)]
    for n, k in shapes:
        for learner, share in ("nearest", 0.5), ("majority", 0.35), ("nearest", 0.35):
            yield {
                "learner": learner,
                "y": noisy_labels(rng, n, share),
                "k": k,
                "shuffle": share < 0.5,
                "seed": values.draw_seed(rng),
            }


@law("held-out", cases, "cv.partition", "structure")
def _held_out(trial: Trial, case: Case) -> Iterator[Comparison]:
    """There are k fits, and every row is held out of exactly one."""
    splits, n = _splits(trial.run(case)), len(case["y"])
    held_out = [test for _, test in splits if test]
    if not held_out:
        hint = "The learner is fitted on all rows, so it has seen the ones that it is scored on."
        yield Comparison("fits that hold rows out", 0, exactly(1), ">=", hint=hint)
    k = case.get("k", len(held_out))
    repeats = max(len(held_out) // k, 1)
    tested = Counter(row for test in held_out for row in test)
    if len(tested) == n and repeats < max(tested.values()) and trial.says(_STOPPING):
        raise Inapplicable("it keeps more rows from each fit, to stop it early", undecided=True)
    yield from folds.partition(tested, Counter(dict.fromkeys(range(n), repeats)), k)
    yield Comparison("folds", len(held_out), exactly(repeats * k), hint="It does not use k folds.")
    doubled = sum(len(train) - len(set(train)) for train, _ in splits)
    hint = "The training rows of earlier folds are kept, or rows are drawn with replacement."
    yield Comparison("rows that are repeated in a fit", doubled, exactly(0), hint=hint)


def _first_round(trial: Trial, case: Case) -> folds.Folds:
    tests = [test for _, test in _partitioned(trial.run(case))]
    return tests[: len(tests) * len(case["y"]) // sum(map(len, tests))]


def _is_measured(trial: Trial) -> bool:
    return any(trial.returns(name) or trial.returns(f"fold_{name}") for name in measures.NAMES)


def probes(takes: Callable[[str], bool]) -> list[Case]:
    """Folds are large enough to hold both classes."""
    return [
        {"learner": "graded", "y": blocky_labels(n), "k": k, "shuffle": True, "seed": n}
        for n, k in [(61, 3), (67, 4), (79, 5)]
    ]


@law("sizes", cases, "cv.partition", "structure")
def _sizes(trial: Trial, case: Case) -> Iterator[Comparison]:
    """Folds have about n/k rows, with one rule for the remainder."""
    yield folds.fold_sizes(_first_round(trial, case), case["y"])


@law("order", folds.large_case, kind="structure", shrinks=False)
def _order(trial: Trial, case: Case) -> Iterator[Comparison]:
    """Rows go to folds in the order of the pinned variant, if any."""
    yield folds.fold_order(_first_round(trial, case), case["y"])


def _shuffling(rng: Random, trial: Trial) -> Iterator[Case]:
    return (case for case in cases(rng, trial) if case["shuffle"] and len(case["y"]) > 13)


@law("labels", cases, kind="structure")
def _labels_law(trial: Trial, case: Case) -> Iterator[Comparison]:
    """Every row reaches the learner with its own label."""
    _splits(trial.run(case))
    return rows_keep_their_labels(trial, case)


@law("fresh-model", _shuffling, "cv.partition", "structure")
def _fresh(trial: Trial, case: Case) -> Iterator[Comparison]:
    """Each fold fits a model that has not been fitted on its test rows before."""
    _splits(run := trial.run(case))
    refits = [fit for fit in partial_fits(run) if fit.earlier]
    seen = sum(bool(set(fit.earlier[-1].rows) - set(fit.rows)) for fit in refits)
    hint = (
        "One model is refitted in every fold. A learner that starts from its last fit, as with "
        "warm_start or a neural network, has then seen the test rows. Fit clone(learner)."
    )
    yield Comparison("fits of a model that had seen its test rows", seen, exactly(0), hint=hint)


def _each_pooled_or_not(found: Comparison, trial: Trial, case: Case) -> Comparison:
    """Code that returns several scores need not pool them all alike."""
    if not values.is_near(found):
        _require_both_classes(trial.run(case))
    if sum(map(trial.returns, ("error", "accuracy", *measures.NAMES))) < 2:
        return found
    rights = found.expected.rights
    return found.against(
        rights=[replace(r, variants=(*{*r.variants} - {*POOLING},)) for r in rights]
    )


def _single_rows(rng: Random, trial: Trial) -> list[Case]:
    if not (trial.takes("k") and (trial.returns("r2") or trial.returns("auc"))):
        raise Inapplicable("it returns no R2 or AUC of k folds")
    labels = noisy_labels(rng, 12)
    return [{"learner": "graded", "y": labels, "k": 12, "seed": values.draw_seed(rng)}]


@law("single-rows", _single_rows, kind="robustness", shrinks=False)
def _defined(trial: Trial, case: Case) -> Iterator[Comparison]:
    """With a fold for each row, R2 and AUC are pooled, or refused."""
    run = trial.run(case)
    if values.declines(run):
        raise Inapplicable("it declines folds of one row")
    hint = "R2 and AUC are undefined on a fold of one row. Pool the predictions, or refuse."
    if run.error is not None:
        yield Comparison("outcome", type(run.error).__name__, exactly("an answer"), hint=hint)
    for name in filter(trial.returns, ("r2", "auc")):
        pooled = [Right(r.value) for r in expect(run, name).rights if "pooled" in r.variants]
        yield Comparison(name, run[name], Expected(pooled, 10.0), hint=hint)


def _all_tests(trial: Trial, case: Case) -> folds.Folds:
    return [test for _, test in _splits(trial.run(case))]


def _vectors() -> Iterator[Vector]:
    for name, catches, k in [
        ("scored-on-training", "Each fit is scored on its own training rows.", 3),
        ("last-fold", "Only the last fold counts.", 4),
        ("nominal-size", "A fold's mistakes are divided by n // k, not by its size.", 3),
    ]:
        n = len(vectors.LABELS)
        tests = [list(range(fold, n, k)) for fold in range(k)]
        case = {**vectors.labelled(vectors.LABELS), "test_folds": tests}
        run = vectors.fitted_run({**case, "k": k}, [vectors.outside(n, test) for test in tests])
        losses = [int(misses(run.case, vectors.outside(n, test))[test].sum()) for test in tests]
        known = {"size": list(map(len, tests)), "loss": losses}
        rates = [evaluate(cross_validation.fold_error(fold + 1), known) for fold in range(k)]
        found = [
            *vectors.answers("error", expect(run, "error")),
            *vectors.answers("accuracy", expect(run, "accuracy")),
            Answer("fold_errors", rates, scale=1.0),
            Answer("fold_accuracies", [1 - rate for rate in rates], scale=1.0),
        ]
        yield Vector(name, catches, case, found)
    labels, tests = (
        [*vectors.LABELS, 1, 1, 0, 1, 0, 0, 0, 1],
        [list(range(f, 19, 3)) for f in range(3)],
    )
    case = {**vectors.labelled(labels), "test_folds": tests}
    run = vectors.fitted_run(case, [vectors.outside(len(labels), test) for test in tests])
    found = [a for q in ("r2", "auc") for a in vectors.answers(q, expect(run, q))]
    yield Vector("auc-of-classes", "The AUC is taken of predicted classes.", case, found)
    yield Vector("r2-swapped", "R2 has its targets and predictions swapped.", case, found)


_SUITE = Suite(
    f"Each of test_folds is held out in turn. {vectors.LEARNER_NOTE} Loss is zero-one. "
    "For the AUC, it gives its class at row i the probability 1/2 + (1 + 5i mod 7)/16.",
    _vectors,
)


_SIGNS = (
    Sign(
        f"fits loops partitions|leaves-out|holds-out says:{FOLD_WORDS} "
        f"named:{FOLD_WORDS},valid*,eval*|takes:k,*fold*,*splits,cv",
        f"calls:cross_val_score,GridSearchCV resamples {DEEP_LEARNING} {TUNING} {IN_TIME} "
        "returns:best",
    ),
    Sign(
        f"refits predicts calls:array_split|deletes takes:{MODEL_WORDS}",
        f"resamples searches {DEEP_LEARNING} {TUNING} returns:best "
        "named:importance,influence,cook*",
    ),
    Sign(
        f"refits predicts partitions says:{FOLD_WORDS} calls:fit",
        f"{SPLITTERS} calls:cross_val_score resamples searches {DEEP_LEARNING}",
        "folds",
    ),
)


_value = partial(values.value_law, NUMBERS, cases)
_measure_law = partial(_value, claim="cv.pooling", adjust=_each_pooled_or_not)

CONTRACT = Contract(
    "cross-validation",
    "The error, R2 or AUC of a learner, by k-fold cross-validation.",
    (
        Form(
            (LEARNER, FEATURES, LABELS, FOLDS, SEED),
            (SHUFFLE, PREDICT, LOSS, METRIC, schemes.GROUPS, folds.STRATIFY, folds.REPEATS),
            "params param_grid degree",
        ),
    ),
    NUMBERS,
    probes,
    (
        _labels_law,
        _held_out,
        *folds.scheme_laws(_all_tests),
        _sizes,
        _order,
        _value("fold_errors", "A fold's error is its mistakes over its size."),
        _value("fold_accuracies", "A fold's accuracy is its hits over its size."),
        _value(
            "error",
            "The error is the mean of the folds' errors, or all mistakes over all rows.",
            "cv.pooling",
        ),
        _value(
            "accuracy",
            "The accuracy is the mean of the folds' accuracies, or all hits over all rows.",
            "cv.pooling",
        ),
        *(
            _measure_law(f"{prefix}{name}", f"{whose} {title} is that of the held-out predictions.")
            for name, title in [("r2", "R2"), ("auc", "AUC"), ("rmse", "RMSE")]
            for prefix, whose in [("fold_", "A fold's"), ("", "The")]
        ),
        _measure_law("brier", "The Brier score is that of the held-out probabilities."),
        _fresh,
        _defined,
        values.precision(NUMBERS, _shuffling),
        values.input_unchanged(_shuffling),
        values.same_seed(_shuffling),
        containers.series_index(probes),
        containers.column_targets(probes),
    ),
    (POOLING, measures.BASELINE, folds.SIZES, folds.ORDER),
    signs=_SIGNS,
    suite=_SUITE,
    fewest_rows=4,
    other_methods=f"{folds.OTHER_METHODS} nested",
)
