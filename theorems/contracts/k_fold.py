"""Splitting rows into k folds. The answer is read as (train, test) tuples of rows."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random

from theorems.contracts.model import (
    Case,
    Comparison,
    Contract,
    Expected,
    Form,
    Inapplicable,
    Law,
    Right,
    Role,
    Trial,
    exactly,
)
from theorems.contracts.shared import layouts, values
from theorems.contracts.shared.learners import noisy_labels
from theorems.contracts.shared.roles import FOLDS, LABELS, ROWS, SEED, SHUFFLE

Folds = Sequence[Sequence[int]]

SIZES = {
    "even-folds": "fold sizes differ by at most one",
    "remainder-last": "the last fold takes the whole remainder",
    "remainder-first": "the first fold takes the whole remainder",
    "split-by-class": "each class is divided on its own, so the remainders add up",
}
ORDER = {
    "unshuffled": "folds are blocks of rows, or every k-th row",
    "shuffled": "rows go to folds at random",
    "stratified": "each fold has its share of each class",
}
SHAPES = [(7, 3), (6, 2), (10, 5), (11, 5), (9, 4), (14, 4), (13, 2), (23, 6), (29, 10), (5, 5)]
# In floats, 7 * (61 / 7) is less than 61.
SHAPES += [(61, 7)]
OTHER_METHODS = "time temporal rolling expanding walk purged monte"


def _class_counts(folds: Folds, labels: Sequence[int]) -> list[list[int]]:
    return [[sum(labels[row] == label for row in fold) for fold in folds] for label in (0, 1)]


def _divided(counts: Sequence[int]) -> bool:
    return max(counts) - min(counts) <= 1 or (
        len(set(counts[:-1])) == 1 and 0 <= counts[-1] - counts[0] < len(counts)
    )


def fold_sizes(folds: Folds, labels: Sequence[int] | None) -> Comparison:
    sizes = [len(fold) for fold in folds]
    base, remainder = divmod(sum(sizes), len(sizes))
    even = [base + (fold < remainder) for fold in range(len(sizes))]
    rest = [base] * (len(sizes) - 1)
    rights = [
        Right(sizes if sorted(sizes) == sorted(even) else even, ("even-folds",)),
        Right([*rest, base + remainder], ("remainder-last",)),
        Right([base + remainder, *rest], ("remainder-first",)),
    ]
    if labels is not None and all(map(_divided, _class_counts(folds, labels))):
        rights.append(Right(sizes, ("split-by-class",)))
    hint = "Give each fold n // k rows, and the first n % k folds one more."
    return Comparison("fold sizes", sizes, Expected(rights, scale=0.0), hint=hint)


def fold_order(folds: Folds, labels: Sequence[int] | None) -> Comparison:
    """Any order is right. This names it, on a case too large to fall into a pattern by chance."""
    if min(map(len, folds)) < 5:
        raise Inapplicable("the folds are too small to show an order")
    steps = {b - a for fold in folds for a, b in zip(sorted(fold), sorted(fold)[1:], strict=False)}
    order = "unshuffled" if len(steps) == 1 else "shuffled"
    if labels is not None and all(map(_divided, _class_counts(folds, labels))):
        order = "stratified"
    rights = [Right(name, (name,)) for name in ORDER]
    return Comparison("the order of the rows", order, Expected(rights))


def partition(tested: Counter[int], due: Counter[int], k: int) -> Iterator[Comparison]:
    """Each row is in as many test folds as is due."""
    n = len(due)
    absent = [row for row in due if tested[row] < due[row]]
    surplus = [row for row in tested if tested[row] > due[row]]
    if absent and surplus:
        hint = "The folds overlap and miss rows. Shuffle once, and cut each where the last ends."
    elif k > 2 and set(tested.values()) == {k - 1}:
        hint = "The training and test parts are swapped."
    elif surplus:
        hint = "The folds overlap. A fold's end is probably one too far."
    elif len(absent) == n % k:
        hint = "The n % k rows that are left over by n // k are in no test fold."
    else:
        hint = "Some rows are in no test fold. Look at the ends of each fold and of the loop."
    for row in [*absent, *surplus, *due]:
        yield Comparison(f"test folds with row {row}", tested[row], exactly(due[row]), hint=hint)


def _size(case: Case) -> int:
    return len(case["y"]) if "y" in case else int(case["n"])


def _rows(case: Case) -> Counter[int]:
    """Rows are numbered, and `ties` makes some equal to the first where data is passed."""
    n = _size(case)
    return Counter(0 if row in case.get("ties", ()) else row for row in range(n))


def is_too_small_to_stratify(case: Case) -> bool:
    """Dividing each class on its own then leaves a fold empty."""
    return max(Counter(case["y"]).values()) < int(case.get("k", 0))


def _tests(trial: Trial, case: Case) -> Folds:
    run = trial.run(case)
    if run.refused and _size(case) < 2 * case.get("k", _size(case)):
        raise Inapplicable("it declines folds so small")
    if run.refused and trial.takes("y") and case["y"].count(1) < case.get("k", 10):
        raise Inapplicable("it declines a class so small")
    if trial.takes("y") and is_too_small_to_stratify(case):
        raise Inapplicable("no class has a row for every fold")
    return [test for _, test in run["folds"]]


def _count(trial: Trial, case: Case) -> Iterator[Comparison]:
    if "k" not in case:
        raise Inapplicable("it takes no k")
    hint = (
        "Cutting chunks of a fixed size, or drawing a fold for each row, may not give k folds. "
        "Give each fold n // k rows, and the first n % k folds one more."
    )
    tests = _tests(trial, case)
    yield Comparison("folds", len(tests), exactly(case["k"]), hint=hint)
    yield Comparison("empty folds", sum(not test for test in tests), exactly(0), hint=hint)


def _partition(trial: Trial, case: Case) -> Iterator[Comparison]:
    tests = _tests(trial, case)
    tested = Counter(row for test in tests for row in test)
    due = _rows(case) if trial.run(case)["by_value"] else Counter(range(_size(case)))
    yield from partition(tested, due, max(len(tests), 1))


def _complement(trial: Trial, case: Case) -> Iterator[Comparison]:
    _tests(trial, case)
    run = trial.run(case)
    everything = _rows(case) if run["by_value"] else Counter(range(_size(case)))
    for number, (train, test) in enumerate(run["folds"]):
        if train is None:
            raise Inapplicable("it returns test folds only")
        due = sorted((everything - Counter(test)).elements())
        if Counter(train) - Counter(due):
            hint = "Test rows are also trained on, which flatters the learner."
        elif case.get("ties"):
            hint = "Rows are removed by value, so equal rows leave together. Remove by position."
        else:
            hint = "Some rows are neither trained on nor tested."
        yield Comparison(f"training rows of fold {number}", sorted(train), exactly(due), hint=hint)


def _labels(trial: Trial, case: Case) -> Iterator[Comparison]:
    _tests(trial, case)
    if "ties" in case:
        raise Inapplicable("equal rows have different labels")
    hint = "X and y are shuffled or cut separately. Index both with the same rows."
    for rows, labels in trial.run(case)["labels"]:
        due = [case["y"][row] for row in rows]
        yield Comparison(f"labels of the rows {list(rows)}", labels, exactly(due), hint=hint)


def _sizes(trial: Trial, case: Case) -> Iterator[Comparison]:
    tests = _tests(trial, case)
    if sorted(row for test in tests for row in test) != list(range(_size(case))):
        raise Inapplicable("the folds are no partition")
    yield fold_sizes(tests, case.get("y"))


def _order(trial: Trial, case: Case) -> Iterator[Comparison]:
    tests = _tests(trial, case)
    if sorted(row for test in tests for row in test) != list(range(_size(case))):
        raise Inapplicable("the folds are no partition")
    yield fold_order(tests, case.get("y"))


def _sized(takes: Callable[[str], bool], labels: list[int]) -> Case:
    return {"y": labels} if takes("y") else {"n": len(labels)}


def probes(takes: Callable[[str], bool]) -> list[Case]:
    return [
        {**_sized(takes, [i % 2 for i in range(n)]), "k": k, "seed": n}
        for n, k in [(32, 4), (37, 5), (40, 5)]
    ]


def cases(rng: Random, trial: Trial) -> Iterator[Case]:
    for n, k in SHAPES if trial.takes("k") else [(n, 0) for n in (20, 21, 23, 29, 30)]:
        for shuffle in (True, False):
            labels = noisy_labels(rng, n) if n > 5 else [0, 1, 0, 1, 0]
            yield {
                **_sized(trial.takes, labels),
                "k": k,
                "shuffle": shuffle,
                "seed": values.draw_seed(rng),
            }
    if trial.takes("rows"):
        yield {
            **_sized(trial.takes, [0, 1] * 10),
            "ties": [3, 11, 18],
            "k": 4,
            "seed": values.draw_seed(rng),
        }


def large_case(rng: Random, trial: Trial) -> list[Case]:
    """The classes lie in blocks, so that folds of rows in order are far from stratified."""
    labels = [int(row % 8 == 0 or row >= 150) for row in range(200)]
    learner = {"learner": "majority"} if trial.takes("learner") else {}
    return [{**_sized(trial.takes, labels), **learner, "k": 8, "seed": values.draw_seed(rng)}]


def _shuffling(rng: Random, trial: Trial) -> Iterator[Case]:
    return (case for case in cases(rng, trial) if case.get("shuffle") and _size(case) > 9)


def _fewer_rows(case: Case, fewest_rows: int) -> Iterator[Case]:
    if "k" in case and "ties" not in case:
        yield from ({**case, "n": n} for n in range(max(case["k"], fewest_rows), case["n"]))


_ROW_COUNT = Role(
    "n",
    "n n_samples num_samples size length n_rows n_obs num_rows n_items count total n_points rows",
    "count",
    required=True,
    stems="samples rows size length len obs observations points items examples instances",
    supply=lambda slot: layouts.row_count(slot.case),
    shrinks=(_fewer_rows,),
)
_LABELS = replace(
    LABELS,
    spellings="y labels targets target classes",
    stems="",
    required=False,
    choices=lambda slot: (),
)

CONTRACT = Contract(
    "k-fold",
    "A split of n rows into k test folds, each with the rest to train on.",
    (
        Form((_ROW_COUNT, FOLDS, SEED), (SHUFFLE, _LABELS), "fold i index groups"),
        Form((ROWS, FOLDS, SEED), (SHUFFLE, _LABELS), "fold i index groups"),
        Form((replace(_LABELS, required=True), FOLDS, SEED), (SHUFFLE,), "fold i groups"),
    ),
    "folds",
    probes,
    (
        Law(
            "k-fold.partition",
            "Every row is in exactly one test fold.",
            cases,
            _partition,
            "cv.partition",
        ),
        Law("k-fold.count", "There are k folds, and none is empty.", cases, _count, "cv.partition"),
        Law(
            "k-fold.complement",
            "A fold trains on exactly the rows that it does not test.",
            cases,
            _complement,
            "cv.partition",
        ),
        Law(
            "k-fold.labels",
            "Rows that come back with labels have their own.",
            cases,
            _labels,
            kind="structure",
            quantity="labels",
        ),
        Law(
            "k-fold.sizes",
            "Folds have about n/k rows, with one rule for the remainder.",
            cases,
            _sizes,
            "cv.partition",
            "structure",
        ),
        Law(
            "k-fold.order",
            "Rows go to folds in the order of the pinned variant, if any.",
            large_case,
            _order,
            kind="structure",
            shrinks=False,
        ),
        values.input_unchanged("k-fold", _shuffling),
        values.same_seed("k-fold", _shuffling),
    ),
    (SIZES, ORDER),
    methods=("split",),
    fewest_rows=3,
    other_methods=f"{OTHER_METHODS} repeated",
)
