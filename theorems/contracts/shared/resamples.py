"""Laws about the resamples that an implementation drew, whatever it drew them for.

Uniformity and independence are tested within one call, so a seed that is fixed in the code does
no harm. Every count tested is binomial, and is held to its Chernoff bound.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from theorems.contracts.model import (
    Case,
    Cases,
    Comparison,
    Expected,
    Inapplicable,
    Law,
    Right,
    Run,
    Trial,
    exactly,
)
from theorems.contracts.shared.learners import is_full, recorded_fits

Resamples = Sequence[Sequence[int]]
NO_ROW = -1  # stands for a value that is not in the data

# For each of the two statistical laws; with the label codings, a report stays below 1e-6.
FALSE_ALARM = 2e-7

BALANCE = {
    "independent": "resamples are drawn independently",
    "balanced": "every row is drawn equally often in all",
}


def plausible_count(trials: int, chance: float, false_alarm: float) -> Expected:
    """The counts outside which a binomial falls with a chance of at most `false_alarm`."""

    def surprise(count: int) -> float:
        pairs = (count, chance), (trials - count, 1 - chance)
        return sum(k * math.log(k / (trials * p)) for k, p in pairs if k)

    def edge(inside: int, outside: int) -> int:
        while abs(outside - inside) > 1:
            middle = (inside + outside) // 2
            if surprise(middle) <= math.log(2 / false_alarm):
                inside = middle
            else:
                outside = middle
        return inside

    centre = round(trials * chance)
    low, high = edge(centre, -1), edge(centre, trials + 1)
    return Expected([Right((low + high) / 2, margin=(high - low) / 2)], scale=0.0)


def distinct_rows_chances(n: int, size: int) -> list[float]:
    """The chance that `size` draws from n rows hit exactly 0, 1, ..., n different ones."""
    chances = [1.0] + [0.0] * n
    for _ in range(size):
        chances = [
            chances[d] * d / n + (chances[d - 1] * (n - d + 1) / n if d else 0)
            for d in range(n + 1)
        ]
    return chances


def fitted_resamples(run: Run) -> Resamples:
    """The rows of every fit but those on the data as a whole."""
    n = len(run.case.get("y") or run.case["y_train"])
    return [fit.rows for fit in recorded_fits(run) if not is_full(fit, n)]


def _rows(case: Case) -> int:
    return len(case.get("data") or case.get("y") or case["y_train"])


def resampling_laws(
    contract: str,
    drawn: Callable[[Run], Resamples],
    few: Cases,
    many: Cases,
    *,
    count: str = "n_resamples",
    smaller_allowed: bool = False,
    tied: Cases = lambda rng, trial: (),
) -> tuple[Law, ...]:
    """`few` has so many rows that a true resample always repeats one; `many` has many rounds."""

    def resamples(trial: Trial, case: Case) -> Iterator[Comparison]:
        run, n = trial.run(case), _rows(case)
        found = drawn(run)
        run.require_answer()
        yield Comparison(
            "resamples with values that are not in the data",
            sum(NO_ROW in rows for rows in found),
            exactly(0),
            hint="The statistic is given the drawn indices, or new values, and not the drawn rows.",
        )
        repeating = [rows for rows in found if len(set(rows)) < len(rows)]
        yield Comparison(
            "resamples in which some row recurs",
            len(repeating),
            exactly(1),
            ">=",
            hint="Rows are drawn without replacement, or the drawn rows are never used.",
        )
        for size in sorted({len(rows) for rows in found}):
            rights = [Right(n, ("full-size",) if smaller_allowed else ())]
            if smaller_allowed and size < n:
                rights.append(Right(size, ("smaller",)))
            hint = "A resample has as many rows as the data, repeated ones included."
            yield Comparison("rows in a resample", size, Expected(rights, scale=0.0), hint=hint)
        if count in case:
            # Drawing afresh for each quantity is wasteful, but right.
            passes = max(len(found) // case[count], 1)
            hint = f"The loop does not run {count} times."
            yield Comparison(
                "resamples drawn", len(found), exactly(passes * case[count]), hint=hint
            )

    def counts(trial: Trial, case: Case) -> NDArray[np.int64]:
        run = trial.run(case)
        found = drawn(run)
        run.require_answer()
        if any(NO_ROW in rows for rows in found):
            raise Inapplicable("its resamples are not rows of the data")
        if len(found) < 20 or len({len(rows) for rows in found}) > 1:
            raise Inapplicable("too few resamples of one size were drawn to test them")
        return np.array([np.bincount(rows, minlength=_rows(case)) for rows in found])

    def uniform(trial: Trial, case: Case) -> Iterator[Comparison]:
        table = counts(trial, case)
        values = case.get("data", range(_rows(case)))
        by_value = table @ np.equal.outer(values, values)
        if (by_value == by_value[0]).all():
            raise Inapplicable("all resamples are the same")
        totals = table.sum(axis=0)
        n, draws = len(totals), int(totals.sum())
        expected = plausible_count(draws, 1 / n, FALSE_ALARM / n)
        for row in np.argsort(totals, kind="stable"):
            place = {0: "first", n - 1: "last"}.get(int(row))
            hint = (
                f"The {place} row is never drawn: the range of the random index is off by one."
                if place and not totals[row] and np.count_nonzero(totals) == n - 1
                else "Some rows are drawn more often than others."
            )
            if len(set(values)) < n:
                hint = "Equal rows count as one, as if drawn from the set of distinct values."
            what = f"draws of row {row} among {draws}"
            yield Comparison(what, int(totals[row]), expected, hint=hint)
        if not smaller_allowed:
            balance = "balanced" if np.ptp(totals) == 0 else "independent"
            rights = [Right(name, (name,)) for name in BALANCE]
            yield Comparison("resampling", balance, Expected(rights))

    def independent(trial: Trial, case: Case) -> Iterator[Comparison]:
        table = counts(trial, case)
        (rounds, n), size = table.shape, int(table[0].sum())
        absent = table == 0
        false_alarm = FALSE_ALARM / (n * n + 2 * n)
        repeated = (table == table[0]).all()
        hint = (
            "Every resample is the same: the generator is seeded, or the rows are drawn, "
            "in the wrong place."
            if repeated
            else "The draws depend on one another."
        )

        def binomial(what: str, events: NDArray[np.bool_], chance: float) -> Comparison:
            expected = plausible_count(len(events), chance, false_alarm)
            return Comparison(f"{what}, of {len(events)}", int(events.sum()), expected, hint=hint)

        for row in range(n):
            left_out = (1 - 1 / n) ** size
            yield binomial(f"resamples without row {row}", absent[:, row], left_out)
            twice = absent[: rounds - 1 : 2, row] & absent[1::2, row]
            yield binomial(f"successive pairs without row {row}", twice, left_out**2)
        for a, b in combinations(range(n), 2):
            neither = absent[:, a] & absent[:, b]
            yield binomial(f"resamples without rows {a} and {b}", neither, (1 - 2 / n) ** size)
        # Cumulative, so that code which redraws the rarest resamples is not found out by them.
        at_most = np.cumsum(distinct_rows_chances(n, size))
        for d in range(1, n):
            if 1e-3 < at_most[d] < 1 - 1e-3:
                few_rows = (~absent).sum(axis=1) <= d
                yield binomial(f"resamples of at most {d} different rows", few_rows, at_most[d])

    size = "at most n" if smaller_allowed else "n"
    return (
        Law(
            f"{contract}.resamples",
            f"It draws the number of resamples asked for, each of {size} rows with replacement.",
            few,
            resamples,
            "bootstrap.duplicates",
            "structure",
            shrinks=False,
        ),
        Law(
            f"{contract}.uniform",
            "Every row is equally likely to be drawn.",
            lambda rng, trial: [*many(rng, trial), *tied(rng, trial)],
            uniform,
            "bootstrap.inclusion",
            "structure",
            shrinks=False,
        ),
        Law(
            f"{contract}.independent",
            "Draws are independent, within a resample and from one to the next.",
            many,
            independent,
            "bootstrap.dependence",
            "structure",
            shrinks=False,
            after=f"{contract}.uniform",
        ),
    )
