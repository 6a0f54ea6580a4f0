"""What must hold of the test folds of a split, whether they are returned or only fitted around."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial, wraps
from random import Random

from theorems.contracts.model import (
    Case,
    Comparison,
    Expected,
    Inapplicable,
    Law,
    Right,
    Role,
    Trial,
    exactly,
    law,
)
from theorems.contracts.shared import layouts, schemes, values
from theorems.contracts.shared.learners import noisy_labels
from theorems.contracts.shared.resamples import naming

Folds = Sequence[Sequence[int]]
FoldsOf = Callable[[Trial, Case], Folds]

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
N_AND_K = [(7, 3), (6, 2), (10, 5), (11, 5), (9, 4), (14, 4), (13, 2), (23, 6), (29, 10), (5, 5)]
# In floats, 7 * (61 / 7) is less than 61.
N_AND_K += [(61, 7)]
OTHER_METHODS = "time temporal rolling expanding walk forward purged monte"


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
    return naming("the order of the rows", order, ORDER)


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


def is_too_small_to_stratify(case: Case) -> bool:
    """Dividing each class on its own then leaves a fold empty."""
    return max(Counter(case["y"]).values()) < int(case.get("k", 0))


def sized(takes: Callable[[str], bool], labels: list[int]) -> Case:
    return {"y": labels} if takes("y") else {"n": len(labels)}


def _case(rng: Random, trial: Trial, labels: list[int], k: int, **more: object) -> Case:
    learner = {"learner": "majority"} if trial.takes("learner") else {}
    return {**sized(trial.takes, labels), **learner, "k": k, "seed": values.draw_seed(rng), **more}


def large_case(rng: Random, trial: Trial) -> list[Case]:
    """The classes lie in blocks, so that folds of rows in order are far from stratified."""
    return [_case(rng, trial, [int(row % 8 == 0 or row >= 150) for row in range(200)], 8)]


def _fewer_rows(case: Case, fewest_rows: int) -> Iterator[Case]:
    if "k" in case and "ties" not in case:
        yield from ({**case, "n": n} for n in range(max(case["k"], fewest_rows), case["n"]))


ROW_COUNT = Role(
    "n",
    "n n_samples num_samples size length n_rows n_obs num_rows n_items count total n_points rows",
    "count",
    required=True,
    stems="samples rows size length len obs observations points items examples instances",
    supply=lambda slot: layouts.row_count(slot.case),
    shrinks=(_fewer_rows,),
)
REPEATS = Role(
    "n_repeats",
    "n_repeats repeats repetitions n_reps reps n_runs",
    "count",
    stems="repeats repetitions",
    optional=True,
    supply=lambda slot: slot.case.get("n_repeats", 1),
)
STRATIFY = Role("stratify", "stratify stratified", "flag", supply=lambda slot: True)


def _class_cases(rng: Random, trial: Trial) -> Iterator[Case]:
    if not (trial.takes("y") and (trial.takes("stratify") or _is_named(trial, "stratified strat"))):
        raise Inapplicable("it does not promise to stratify")
    for n, k in (60, 3), (120, 5), (203, 4), (200, 8):
        labels = noisy_labels(rng, n, 0.35)
        for order in sorted(labels), labels:
            yield _case(rng, trial, order, k, shuffle=order is labels)


def _stratified(folds_of: FoldsOf, trial: Trial, case: Case) -> Iterator[Comparison]:
    """If it says that it stratifies, each fold has its share of each class."""
    hint = (
        "The classes are not dealt out evenly. Split the rows of each class on their own, and "
        "after a shuffle look the labels up by the shuffled rows."
    )
    for label, counts in enumerate(_class_counts(folds_of(trial, case), case["y"])):
        if _divided(counts) or _divided(counts[::-1]):
            due = Expected([Right(count) for count in counts])
        else:  # a greedy rule, as for groups, may be a row or two off
            due = Expected([Right(sum(counts) / len(counts), margin=2)], scale=0.0)
        for count in counts:
            yield Comparison(f"rows of class {label} in a test fold", count, due, hint=hint)


def _is_named(trial: Trial, phrases: str) -> bool:
    return any(map(trial.is_named, phrases.split()))


def _group_cases(rng: Random, trial: Trial) -> Iterator[Case]:
    if not trial.takes("groups"):
        raise Inapplicable(schemes.NOT_TAKEN)
    for sizes, k in ([3] * 6, 3), ([2, 5, 3, 2, 7, 4, 2, 3, 6, 2, 4, 3] * 2, 4):
        groups = schemes.scattered(rng, sizes)
        for order in groups, sorted(groups):
            labels = noisy_labels(rng, len(groups))
            yield _case(rng, trial, labels, k, groups=order, shuffle=order is groups)


def _groups_whole(folds_of: FoldsOf, trial: Trial, case: Case) -> Iterator[Comparison]:
    """No group has rows on both sides of a split."""
    tests, groups = folds_of(trial, case), case["groups"]
    places = Counter(group for test in tests for group in {groups[row] for row in test})
    split = sum(count > 1 for count in places.values())
    # scikit-learn's splitters and cross_val_score accept groups=None, and mostly ignore it.
    like_a_splitter = (trial.takes("rows") and trial.takes("y")) or trial.says("scoring")
    optional = trial.default("groups") is None and like_a_splitter
    if split and optional and not _is_named(trial, "group groups grouped cluster subject patient"):
        raise Inapplicable("it accepts groups only to fit scikit-learn's interface")
    hint = "Rows of one group are trained on and tested, which leaks. Deal out groups, not rows."
    yield Comparison("groups on both sides of a split", split, exactly(0), hint=hint)
    tested = Counter(row for test in tests for row in test)
    yield from partition(tested, Counter(range(len(groups))), len(tests))


def _repeat_cases(rng: Random, trial: Trial) -> Iterator[Case]:
    if not trial.takes("n_repeats"):
        raise Inapplicable(schemes.NOT_TAKEN)
    yield _case(rng, trial, noisy_labels(rng, 60), 4, n_repeats=3, shuffle=True)


def _repeats_differ(folds_of: FoldsOf, trial: Trial, case: Case) -> Iterator[Comparison]:
    """Each repeat is a partition of its own."""
    tests = folds_of(trial, case)
    repeats, tested = case["n_repeats"], Counter(row for test in tests for row in test)
    due = Counter(dict.fromkeys(range(layouts.row_count(case)), repeats))
    yield from partition(tested, due, len(tests) // repeats)
    hint = "Every repeat has the same shuffle. Make the generator once, outside the loop."
    different = len(set(map(frozenset, tests)))
    yield Comparison("different test folds", different, exactly(len(tests)), hint=hint)


def scheme_laws(folds_of: FoldsOf) -> Iterator[Law]:
    """What a name or a parameter promises beyond a partition."""
    for name, cases, compare, claim in [
        ("groups", _group_cases, _groups_whole, "cv.group-leak"),
        ("stratified", _class_cases, _stratified, "cv.partition"),
        ("repeats", _repeat_cases, _repeats_differ, "cv.partition"),
    ]:
        bound = wraps(compare)(partial(compare, folds_of))
        yield law(name, cases, claim, "structure", shrinks=False)(bound)
