"""Splitting rows that are in time order. The answer is read as (train, test) tuples of rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product
from random import Random

from theorems.contracts.model import (
    Answer,
    Case,
    Comparison,
    Contract,
    Expected,
    Form,
    Inapplicable,
    Right,
    Role,
    Suite,
    Trial,
    Vector,
    exactly,
    law,
)
from theorems.contracts.shared.folds import ROW_COUNT
from theorems.contracts.shared.resamples import naming
from theorems.contracts.shared.roles import FOLDS, ROWS
from theorems.contracts.shared.shrinks import fewer
from theorems.contracts.signs import FOLD_WORDS, IN_TIME, SPLITTERS, Sign

Split = tuple[Sequence[int], Sequence[int]]

WINDOW = {
    "expanding": "every split trains from the first row on",
    "sliding": "the training window moves forward with the test window",
}


def _size(name: str, spellings: str, stems: str, least: int = 1) -> Role:
    return Role(name, spellings, "count", stems=stems, optional=True, shrinks=(fewer(name, least),))


_GAP = replace(
    _size("gap", "gap embargo purge buffer", "gap embargo purge", 0), for_programs="offered"
)
_TEST_SIZE = _size("test_size", "test_size horizon h fh", "test val valid horizon forecast")
_LONGEST = _size("max_train_size", "max_train_size max_train max_window", "")
_TRAIN_SIZE = _size(
    "train_size", "train_size initial window min_train_size", "train training initial window"
)
_STEP = _size("step", "step stride period shift", "step stride")
_SETTINGS = (_GAP, _TEST_SIZE, _LONGEST, _TRAIN_SIZE, _STEP)


def _case(takes: Callable[[str], bool], n: int, k: int, gap: int, test_size: int) -> Case:
    """There is room for every window, and the first one to train on is the longer."""
    sizes = {"gap": gap, "test_size": test_size, "step": test_size, "train_size": n // 4 + 2}
    return {"n": n, "k": k, **{role: size for role, size in sizes.items() if takes(role)}}


def probes(takes: Callable[[str], bool]) -> list[Case]:
    return [_case(takes, n, k, 0, 7) for n, k in [(120, 4), (131, 5)]]


def cases(rng: Random, trial: Trial) -> Iterator[Case]:
    shapes = [(40, 3, 4), (48, 3, 5), (61, 4, 6), (72, 5, 4), (103, 2, 9), (130, 6, 3)]
    for (n, k, test_size), gap in product(shapes, (0, 2, 1)):
        case = _case(trial.takes, n, k, gap, test_size)
        yield case
        if trial.takes("max_train_size") and not trial.takes("train_size"):
            yield {**case, "max_train_size": 11}


def _splits(trial: Trial, case: Case) -> list[Split]:
    run = trial.run(case)
    if run.refused:
        raise Inapplicable("it declines these sizes")
    folds = run["folds"]
    if any(train is None for train, _ in folds):
        raise Inapplicable("it returns test windows only")
    if not folds:
        raise Inapplicable("it makes no split of so few rows")
    return [(sorted(train), sorted(test)) for train, test in folds]


def _filled(trial: Trial, case: Case) -> list[Split]:
    splits = _splits(trial, case)
    if not all(train and test for train, test in splits):
        raise Inapplicable("a window is empty")
    return splits


def _leaks(splits: Sequence[Split], hint: str) -> Iterator[Comparison]:
    for number, (train, test) in enumerate(splits):
        late = [row for row in train if test and row >= test[0]]
        what = f"training rows of split {number} that are not before its test rows"
        yield Comparison(what, len(late), exactly(0), hint=hint)


@law("past", cases, "cv.forward-splits", shrinks=False)
def _past(trial: Trial, case: Case) -> Iterator[Comparison]:
    """Every training row comes before every test row, and no window is empty."""
    splits = _splits(trial, case)
    if all(train and test and test[-1] < train[0] for train, test in splits):
        reason = "its two parts could not be told apart. Name them with --returns train,test"
        raise Inapplicable(reason, undecided=True)
    touching = all(train[-1:] == test[:1] for train, test in splits)
    yield from _leaks(
        splits,
        "The training window ends one row too far, on the first test row."
        if touching
        else "It trains on the future. Train only on rows before the test window, unshuffled.",
    )
    outside = sum(not 0 <= row < case["n"] for split in splits for part in split for row in part)
    hint = "The last window runs past the end of the data."
    yield Comparison("rows outside the data", outside, exactly(0), hint=hint)
    empty = sum(not part for split in splits for part in split)
    hint = "k splits need k + 1 blocks of rows: the first is only trained on."
    yield Comparison("empty windows", empty, exactly(0), hint=hint)


@law("gap", cases, "cv.forward-splits", "structure", shrinks=False)
def _gap(trial: Trial, case: Case) -> Iterator[Comparison]:
    """`gap` rows lie between the training window and the test window."""
    if "gap" not in case:
        raise Inapplicable("it takes no gap")
    without = _filled(trial, {**case, "gap": 0})[0]
    # Code may also skip rows for reasons of its own, such as a forecast's horizon.
    own = without[1][0] - without[0][-1] - 1
    for number, (train, test) in enumerate(_filled(trial, case)):
        yield Comparison(
            f"rows between the windows of split {number}",
            test[0] - train[-1] - 1,
            Expected([Right(case["gap"] + own), Right(max(case["gap"], own))], scale=0.0),
            hint="The training window must end `gap` rows before the test window starts.",
        )


@law("windows", cases, "cv.forward-splits", "structure", shrinks=False)
def _windows(trial: Trial, case: Case) -> Iterator[Comparison]:
    """Windows are runs of rows that move forward, as many and as long as asked for."""
    splits = _filled(trial, case)
    holes = sum(list(p) != list(range(p[0], p[-1] + 1)) for split in splits for p in split)
    hint = "A window is a run of successive rows, each taken once."
    yield Comparison("windows with holes or repeats", holes, exactly(0), hint=hint)
    if "k" in case:
        hint = "The loop over the splits starts or ends one off."
        yield Comparison("splits", len(splits), exactly(case["k"]), hint=hint)
    tests = sorted(list(test) for _, test in splits)
    # Where no step is given, a horizon may be forecast from every row in turn.
    apart = "step" in case or ("k" in case and "test_size" not in case)
    for earlier, later in pairwise(tests):
        least = earlier[-1 if apart else 0] + 1
        hint = "Test windows overlap, so rows are tested twice. Start each where the last ends."
        yield Comparison("start of the next test window", later[0], exactly(least), ">=", hint)
    if "test_size" in case:
        # The last window may be cut short or take the rest, and a horizon may be one row far ahead.
        due = Expected([Right(case["test_size"]), Right(1)], scale=0.0)
        for test in tests[:-1]:
            yield Comparison("test rows", len(test), due, hint="A test window's end is off.")
    if "max_train_size" in case:
        longest = max(len(train) for train, _ in splits)
        hint = "The training window is not cut to its last max_train_size rows."
        yield Comparison("training rows", longest, exactly(case["max_train_size"]), "<=", hint)
    elif len(splits) > 1:
        yield naming("window", "sliding" if splits[-1][0][0] else "expanding", WINDOW)


def _wide_gap(rng: Random, trial: Trial) -> list[Case]:
    if not trial.takes("gap"):
        raise Inapplicable("it takes no gap")
    return [_case(trial.takes, 24, 3, 14, 4)]


@law("wide-gap", _wide_gap, "cv.forward-splits", "robustness", shrinks=False)
def _no_wrap(trial: Trial, case: Case) -> Iterator[Comparison]:
    """A gap longer than the first training window is refused, or leaks nothing."""
    hint = "start - gap is negative, so the slice counts from the end. Refuse such a gap."
    return _leaks(_splits(trial, case), hint)


def _vectors() -> Iterator[Vector]:
    for name, catches, n, k, gap in [
        ("end-included", "The training window ends on the first test row.", 20, 3, 0),
        ("gap-after-test", "The gap is cut from the end of the test window.", 31, 4, 2),
        ("trains-on-future", "All rows outside the test window are trained on.", 17, 2, 1),
    ]:
        found = [Answer("rows_between", [gap] * k)]
        yield Vector(name, catches, {"n": n, "k": k, "gap": gap}, found)


_SUITE = Suite(
    "The windows' sizes are free, so the answer is what the laws state: for each of the k "
    "splits, its first test row less its last training row, less 1.",
    _vectors,
)


_SIGNS = (
    Sign(
        f"partitions {IN_TIME} named:split*,{FOLD_WORDS}|uses:train*&uses:test*,val*",
        f"fits predicts scores {SPLITTERS} named:plot*,purged",
    ),
    Sign(
        f"loops {IN_TIME} named:{FOLD_WORDS},split*,origin*|takes:trainsize,trainwindow",
        f"fits predicts scores summarises {SPLITTERS} named:plot*",
    ),
)


_ROW_COUNT = replace(ROW_COUNT, shrinks=())
_SPLITS = replace(FOLDS, usual=False, spellings=f"{FOLDS.spellings} n_windows n_periods")

CONTRACT = Contract(
    "time-series-split",
    "Splits of rows in time order, each of which trains on the past and tests on what follows.",
    (
        Form((_ROW_COUNT, _SPLITS), _SETTINGS, "dates times timestamps"),
        Form(
            (replace(ROWS, spellings=f"{ROWS.spellings} series y", instead=()), _SPLITS), _SETTINGS
        ),
    ),
    "folds",
    probes,
    (_past, _gap, _windows, _no_wrap),
    (WINDOW,),
    signs=_SIGNS,
    suite=_SUITE,
    methods=("split",),
    promised={"expanding": "expanding"},
    other_methods="combinatorial cpcv purged blocked block",
)
