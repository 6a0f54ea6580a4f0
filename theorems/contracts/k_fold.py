"""Splitting rows into k folds. The answer is read as (train, test) tuples of rows."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random

from theorems.contracts.model import (
    Answer,
    Case,
    Comparison,
    Contract,
    Form,
    Inapplicable,
    Run,
    Suite,
    Trial,
    Vector,
    exactly,
    law,
)
from theorems.contracts.shared import schemes, values
from theorems.contracts.shared.folds import (
    N_AND_K,
    ORDER,
    OTHER_METHODS,
    REPEATS,
    ROW_COUNT,
    SIZES,
    STRATIFY,
    Folds,
    fold_order,
    fold_sizes,
    is_too_small_to_stratify,
    large_case,
    partition,
    scheme_laws,
    sized,
)
from theorems.contracts.shared.layouts import row_count
from theorems.contracts.shared.learners import noisy_labels
from theorems.contracts.shared.roles import FOLDS, LABELS, ROWS, SEED, SHUFFLE
from theorems.contracts.signs import FOLD_WORDS, IN_TIME, SPLITTERS, Sign


def _rows(run: Run) -> Counter[int]:
    """Rows are numbered, and `ties` makes some equal to the first where data is passed."""
    ties = run.case.get("ties", ()) if run["by_value"] else ()
    return Counter(0 if row in ties else row for row in range(row_count(run.case)))


def _tests(trial: Trial, case: Case) -> Folds:
    run = trial.run(case)
    if run.refused and row_count(case) < 2 * case.get("k", row_count(case)):
        raise Inapplicable("it declines folds so small")
    if run.refused and trial.takes("y") and case["y"].count(1) < case.get("k", 10):
        raise Inapplicable("it declines a class so small")
    if trial.takes("y") and is_too_small_to_stratify(case):
        raise Inapplicable("no class has a row for every fold")
    return [test for _, test in run["folds"]]


def _partitioned(trial: Trial, case: Case) -> Folds:
    tests = _tests(trial, case)
    if sorted(row for test in tests for row in test) != list(range(row_count(case))):
        raise Inapplicable("the folds are no partition")
    return tests


def cases(rng: Random, trial: Trial) -> Iterator[Case]:
    for n, k in N_AND_K if trial.takes("k") else [(n, 0) for n in (20, 21, 23, 29, 30)]:
        for shuffle in (True, False):
            labels = noisy_labels(rng, n) if n > 5 else [0, 1, 0, 1, 0]
            yield {
                **sized(trial.takes, labels),
                "k": k,
                "shuffle": shuffle,
                "seed": values.draw_seed(rng),
            }
    if trial.takes("rows"):
        yield {
            **sized(trial.takes, [0, 1] * 10),
            "ties": [3, 11, 18],
            "k": 4,
            "seed": values.draw_seed(rng),
        }


@law("count", cases, "cv.partition")
def _count(trial: Trial, case: Case) -> Iterator[Comparison]:
    """There are k folds, and none is empty."""
    if "k" not in case:
        raise Inapplicable("it takes no k")
    hint = (
        "Cutting chunks of a fixed size, or drawing a fold for each row, may not give k folds. "
        "Give each fold n // k rows, and the first n % k folds one more."
    )
    tests = _tests(trial, case)
    yield Comparison("folds", len(tests), exactly(case["k"]), hint=hint)
    yield Comparison("empty folds", sum(not test for test in tests), exactly(0), hint=hint)


@law("partition", cases, "cv.partition")
def _partition(trial: Trial, case: Case) -> Iterator[Comparison]:
    """Every row is in exactly one test fold."""
    tests = _tests(trial, case)
    tested = Counter(row for test in tests for row in test)
    yield from partition(tested, _rows(trial.run(case)), max(len(tests), 1))


@law("complement", cases, "cv.partition")
def _complement(trial: Trial, case: Case) -> Iterator[Comparison]:
    """A fold trains on exactly the rows that it does not test."""
    _tests(trial, case)
    run = trial.run(case)
    for number, (train, test) in enumerate(run["folds"]):
        if train is None:
            raise Inapplicable("it returns test folds only")
        due = sorted((_rows(run) - Counter(test)).elements())
        if Counter(train) - Counter(due):
            hint = "Test rows are also trained on, which flatters the learner."
        elif case.get("ties"):
            hint = "Rows are removed by value, so equal rows leave together. Remove by position."
        else:
            hint = "Some rows are neither trained on nor tested."
        yield Comparison(f"training rows of fold {number}", sorted(train), exactly(due), hint=hint)


@law("labels", cases, kind="structure", quantity="labels")
def _labels(trial: Trial, case: Case) -> Iterator[Comparison]:
    """Rows that come back with labels have their own."""
    _tests(trial, case)
    if "ties" in case:
        raise Inapplicable("equal rows have different labels")
    hint = "X and y are shuffled or cut separately. Index both with the same rows."
    for rows, labels in trial.run(case)["labels"]:
        due = [case["y"][row] for row in rows]
        yield Comparison(f"labels of the rows {list(rows)}", labels, exactly(due), hint=hint)


@law("sizes", cases, "cv.partition", "structure")
def _sizes(trial: Trial, case: Case) -> Iterator[Comparison]:
    """Folds have about n/k rows, with one rule for the remainder."""
    yield fold_sizes(_partitioned(trial, case), case.get("y"))


@law("order", large_case, kind="structure", shrinks=False)
def _order(trial: Trial, case: Case) -> Iterator[Comparison]:
    """`shuffle` changes the folds, and their order is that of the pinned variant, if any."""
    tests = _partitioned(trial, case)
    if trial.takes("shuffle"):
        on, off = (trial.run({**case, "shuffle": flag}) for flag in (True, False))
        if not (on.error or off.error) and on["folds"] == off["folds"]:
            hint = "`shuffle` has no effect. np.random.permutation returns a copy: use that."
            yield Comparison("folds with and without shuffle", "equal", exactly("other"), hint=hint)
    yield fold_order(tests, case.get("y"))


def probes(takes: Callable[[str], bool]) -> list[Case]:
    return [
        {**sized(takes, [i % 2 for i in range(n)]), "k": k, "seed": n}
        for n, k in [(32, 4), (37, 5), (40, 5)]
    ]


def _shuffling(rng: Random, trial: Trial) -> Iterator[Case]:
    return (case for case in cases(rng, trial) if case.get("shuffle") and row_count(case) > 9)


def _vectors() -> Iterator[Vector]:
    for name, catches, n, k in [
        ("remainder-lost", "The n % k rows left over by n // k are never tested.", 11, 3),
        ("fixed-chunks", "Chunks of ceil(n/k) rows make fewer than k folds.", 9, 4),
        ("end-included", "Each fold ends one row too far.", 10, 5),
        ("trains-on-test", "Test rows are also trained on.", 5, 5),
    ]:
        folds = [range(fold, n, k) for fold in range(k)]
        found = [
            Answer("sorted_test_sizes", sorted(right.value), right.variants)
            for right in fold_sizes(folds, None).expected.rights
        ]
        tested = [sum(row in fold for fold in folds) for row in range(n)]
        found.append(Answer("times_tested", tested))
        found.append(Answer("times_trained", [k - times for times in tested]))
        yield Vector(name, catches, {"n": n, "k": k}, found)
    groups = [0, 1, 0, 2, 3, 2, 4, 1, 2, 4]
    found = [Answer("times_tested", [1] * len(groups)), Answer("groups_split", 0)]
    case = {"n": len(groups), "k": 3, "groups": groups}
    yield Vector("groups-ignored", "Rows are dealt out without regard to groups.", case, found)


_SUITE = Suite(
    "There is no single right split, so the answers hold for every one: the sizes of the test "
    "folds in rising order, and for each row how many folds test it and how many train on it. "
    "groups_split counts the groups that have rows in two test folds.",
    _vectors,
)


_SIGNS = (
    Sign(
        f"partitions named:{FOLD_WORDS},split*,partition*|returns:fold* says:{FOLD_WORDS},nsplits"
        " says:folds,kfold*,nsplits,cv,cross*,train*,test*,valid*"
        " takes:k,*fold*,*splits,cv,parts|named:kfold*,folds",
        f"fits predicts scores {SPLITTERS} {IN_TIME} named:plot*,unfold*,phase"
        " named:shufflesplit*,montecarlo,holdout takes:testsize,trainsize,ratio,frac*",
    ),
    Sign(
        "loops takes:group*,cluster*,subject* named:fold*,kfold*,logo,leave*",
        f"fits predicts scores spreads summarises {SPLITTERS} {IN_TIME} named:plot*",
    ),
)


_LABELS = replace(
    LABELS,
    spellings="y labels targets target classes strata",
    stems="",
    required=False,
    choices=lambda slot: (),
    for_programs="offered",
)
_SETTINGS = SHUFFLE, STRATIFY, REPEATS

CONTRACT = Contract(
    "k-fold",
    "A split of n rows into k test folds, each with the rest to train on.",
    (
        Form((ROW_COUNT, FOLDS, SEED), (*_SETTINGS, _LABELS, schemes.GROUPS), "fold i index"),
        Form((ROWS, FOLDS, SEED), (*_SETTINGS, _LABELS, schemes.GROUPS), "fold i index"),
        Form(
            (replace(_LABELS, required=True), FOLDS, SEED), (*_SETTINGS, schemes.GROUPS), "fold i"
        ),
        Form((replace(schemes.GROUPS, required=True), FOLDS, SEED), _SETTINGS, "fold i"),
    ),
    "folds",
    probes,
    (
        _partition,
        _count,
        _complement,
        _labels,
        *scheme_laws(_tests),
        _sizes,
        _order,
        values.input_unchanged(_shuffling),
        values.same_seed(_shuffling),
    ),
    (SIZES, ORDER),
    signs=_SIGNS,
    suite=_SUITE,
    methods=("split",),
    fewest_rows=3,
    other_methods=OTHER_METHODS,
)
