"""Which rows a jackknife leaves out together: one, a block or a group."""

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from operator import or_
from random import Random

from theorems.contracts.model import Case, Comparison, Inapplicable, Run, Trial, exactly, law
from theorems.contracts.shared import schemes
from theorems.contracts.shared.schemes import Unit
from theorems.contracts.shared.statistic import distinct_values, tied_values


def _samples(trial: Trial, case: Case) -> list[tuple[float, ...]]:
    if not trial.takes("recording"):
        raise Inapplicable("it takes no statistic to record")
    run = trial.run(case)
    schemes.require_answer(run)
    if not run.samples:
        raise Inapplicable("no call of the statistic could be recorded")
    return list(run.samples)


def row_cases(rng: Random, trial: Trial) -> Iterator[Case]:
    schemes.require_known(trial)
    # The size changes fastest, so that the first few failures show how a factor depends on it.
    for statistic in ("mean", "variance", "median", "maximum"):
        for draw in (distinct_values, tied_values):
            for n in (5, 6, 7, 10, 13, 24):
                yield {"data": draw(rng, n), "statistic": statistic}


@law("leave-one-out", row_cases, "jackknife.leave-one-out-mean", "structure")
def one_at_a_time(trial: Trial, case: Case) -> Iterator[Comparison]:
    """The statistic is taken of the data without row i, for every i."""
    if not schemes.is_plain(case):
        raise Inapplicable("it leaves out several rows at a time")
    samples, data = _samples(trial, case), case["data"]
    seen = Counter(tuple(sorted(sample)) for sample in samples)
    missing = [i for i in range(len(data)) if tuple(sorted(data[:i] + data[i + 1 :])) not in seen]
    kept = reduce(or_, (Counter(each) for each in seen if len(each) < len(data)), Counter[float]())
    # Of a loop or a slice that ends one short, it is the last row that is lost.
    one_short = kept == Counter(data[:-1]) and data[-1] != data[0]
    is_subset = 2 < kept.total() < len(data) and not one_short
    if is_subset and all(tuple(sorted((kept - Counter([x])).elements())) in seen for x in kept):
        raise Inapplicable("it discards some rows, and takes the rest for its data", undecided=True)
    if missing and all(data.count(data[i]) > 1 for i in missing):
        hint = (
            "Rows are removed by value, so equal observations leave together. Remove by position."
        )
    elif missing in ([0], [len(data) - 1]):
        hint = f"The loop misses the {'last' if missing[0] else 'first'} row."
    else:
        other = next((list(sample) for sample in samples if list(sample) != data), None)
        hint = f"The statistic was called on {other or 'the whole data only'}."
    yield Comparison(
        "rows that were left out alone", len(data) - len(missing), exactly(len(data)), hint=hint
    )


def _due(case: Case) -> tuple[Unit, ...]:
    rows = range(len(case["data"]))
    size = schemes.block_size(case) if schemes.has_blocks(case) else 1
    if not size or len(rows) % size or len(rows) % case.get("n_blocks", 1):
        raise Inapplicable("the blocks do not fill the data")
    units = schemes.units_of(case.get("groups") or [row // size for row in rows])
    if len(units) < 2:
        raise Inapplicable("there is only one block or group")
    return units


def _recorded(run: Run) -> list[Unit] | None:
    """What each call of the statistic lacked; None if it was given the means of the units."""
    data, count = run.case["data"], len(_due(run.case))
    if len(set(data)) < len(data):
        raise Inapplicable("equal values hide which rows were left out")
    if any(not set(sample) <= set(data) or len(sample) == count - 1 for sample in run.samples):
        return None
    lacking = (tuple(r for r, x in enumerate(data) if x not in s) for s in map(set, run.samples))
    return sorted(set(lacking) - {()})


def left_out(run: Run) -> tuple[Unit, ...]:
    """Blocks may be any equal parts, if the calls show which."""
    due = _due(run.case)
    if schemes.is_plain(run.case) or not run.samples:
        return due
    found = _recorded(run)
    if found is None and (run.case["statistic"] != "mean" or len(set(map(len, due))) > 1):
        raise Inapplicable("the statistic is taken of the means of the blocks or groups")
    alike = found and sorted(map(len, found)) == list(map(len, due))
    return tuple(found) if found and alike and schemes.has_blocks(run.case) else due


def scheme_cases(rng: Random, trial: Trial) -> Iterator[Case]:
    """Blocks fill the data, since there are many fair ways to deal with a remainder."""
    if trial.takes("groups"):
        for sizes in [3] * 4, [2, 5, 3, 2, 4], [4, 1, 2, 6, 3, 2, 2]:
            groups = schemes.scattered(rng, sizes)
            for statistic in "mean", "variance":
                data = distinct_values(rng, len(groups))
                yield {"data": data, "groups": groups, "statistic": statistic}
    if schemes.takes_blocks(trial):
        # In floats, 49 * (3 / 147) is less than 1, and 30 / 44 * 22 less than 15.
        for n, size in (12, 3), (20, 4), (30, 5), (44, 2), (147, 49):
            for statistic in "mean", "variance":
                case = {"data": distinct_values(rng, n), "statistic": statistic}
                yield {**case, **schemes.blocks(trial, n, size)}


def _required_cases(rng: Random, trial: Trial) -> list[Case]:
    if not (found := list(scheme_cases(rng, trial))):
        raise Inapplicable(schemes.NOT_TAKEN)
    return found


@law("groups", _required_cases, "jackknife.groups", "structure", every_case=True, shrinks=False)
def together(trial: Trial, case: Case) -> Iterator[Comparison]:
    """Given groups or blocks, it leaves out each of them whole, in turn."""
    _samples(trial, case)
    found, due, n = _recorded(trial.run(case)), _due(case), len(case["data"])
    if found is None:
        raise Inapplicable("the statistic is taken of the means of the blocks or groups")
    if "groups" in case:
        hint = "Each replicate must lack all the rows of one group, and no others."
        whole = len(set(found) & set(due))
        yield Comparison("groups that were left out whole", whole, exactly(len(due)), hint=hint)
        return
    size = len(due[0])
    if found == [tuple(range(start, start + size)) for start in range(n - size + 1)]:
        raise Inapplicable("its blocks overlap, which is another jackknife", undecided=True)
    hint = f"{n} rows make {len(due)} blocks of {size}. Label row i with i * n_blocks // n."
    yield Comparison("blocks left out", len(found), exactly(len(due)), hint=hint)
    for unit in found:
        yield Comparison("rows left out together", len(unit), exactly(size), hint=hint)
    covered = len({row for unit in found for row in unit})
    yield Comparison("rows that were left out", covered, exactly(n), hint="The blocks overlap.")
