"""Laws about the resamples that an implementation drew, whatever it drew them for.

Uniformity and independence are tested within one call, so a seed that is fixed in the code does
no harm. Every count tested is binomial, and is held to its Chernoff bound.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from random import Random
from typing import Any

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
    law,
)
from theorems.contracts.shared.layouts import row_count
from theorems.contracts.shared.learners import partial_fits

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


def naming(what: str, variant: str, choice: Iterable[str]) -> Comparison:
    """Names a variant, and so fails only if another is pinned or promised."""
    return Comparison(what, variant, Expected([Right(name, (name,)) for name in choice]))


def binomial(what: str, events: Any, chance: float, false_alarm: float, hint: str) -> Comparison:
    expected = plausible_count(np.size(events), chance, false_alarm)
    return Comparison(f"{what}, of {np.size(events)}", int(np.sum(events)), expected, hint=hint)


def uniform_draws(table: NDArray[Any], unit: str, false_alarm: float) -> Iterator[Comparison]:
    """`table` says how often each resample drew each unit."""
    totals = table.sum(axis=0)
    n, draws = len(totals), int(totals.sum())
    expected = plausible_count(draws, 1 / n, false_alarm / n)
    for index in np.argsort(totals, kind="stable"):
        place = {0: "first", n - 1: "last"}.get(int(index))
        hint = (
            f"The {place} {unit} is never drawn: the range of the random index is off by one."
            if place and not totals[index] and np.count_nonzero(totals) == n - 1
            else f"Some {unit}s are drawn more often than others."
        )
        what = f"draws of {unit} {index} among {draws}"
        yield Comparison(what, int(totals[index]), expected, hint=hint)


def independent_draws(table: NDArray[Any], unit: str, false_alarm: float) -> Iterator[Comparison]:
    (rounds, n), size = table.shape, int(table[0].sum())
    absent = table == 0
    if (table == table[0]).all() and table.max() > 1:
        hint = (
            "Every resample is the same: the generator is seeded, or the rows are drawn, "
            "in the wrong place."
        )
    elif table.max() == 1:
        hint = f"No {unit} is ever drawn twice. Draw with replacement."
    else:
        hint = "The draws depend on one another."
    count = partial(binomial, false_alarm=false_alarm / (n * n + 2 * n), hint=hint)
    for index in range(n):
        left_out = (1 - 1 / n) ** size
        yield count(f"resamples without {unit} {index}", absent[:, index], left_out)
        twice = absent[: rounds - 1 : 2, index] & absent[1::2, index]
        yield count(f"successive pairs without {unit} {index}", twice, left_out**2)
    for a, b in combinations(range(n), 2):
        neither = absent[:, a] & absent[:, b]
        yield count(f"resamples without {unit}s {a} and {b}", neither, (1 - 2 / n) ** size)
    # Cumulative, so that code which redraws the rarest resamples is not found out by them.
    at_most = np.cumsum(distinct_rows_chances(n, size))
    for d in range(1, n):
        if 1e-3 < at_most[d] < 1 - 1e-3:
            few = (~absent).sum(axis=1) <= d
            yield count(f"resamples of at most {d} different {unit}s", few, at_most[d])


def as_many_as_asked(drawn: int, asked: int, role: str, unsure: int = 0) -> Comparison:
    """Drawing afresh for each quantity is wasteful, but right. `unsure` calls may be resamples."""
    due = max((drawn + unsure) // asked, 1) * asked
    hint = f"The loop does not run {role} times."
    return Comparison(
        "resamples drawn", due if drawn <= due <= drawn + unsure else drawn, exactly(due), hint=hint
    )


def fitted_resamples(run: Run) -> Resamples:
    return [fit.rows for fit in partial_fits(run)]


def resampling_laws(
    drawn: Callable[[Run], Resamples],
    few: Cases,
    many: Cases,
    *,
    count: str = "n_resamples",
    smaller_allowed: bool = False,
    tied: Cases = lambda rng, trial: (),
    batches: Cases | None = None,
) -> tuple[Law, ...]:
    """`few` has so many rows that a true resample always repeats one; `many` has many rounds;
    `batches` has both.
    """

    @law("resamples", few, "bootstrap.duplicates", "structure", shrinks=False)
    def resamples(trial: Trial, case: Case) -> Iterator[Comparison]:
        """It draws the number of resamples asked for, each of {} rows with replacement."""
        run, n = trial.run(case), row_count(case)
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
            hint="Rows are drawn without replacement, used once (np.isin) or never used.",
        )
        for size in sorted({len(rows) for rows in found}):
            rights = [Right(n, ("full-size",) if smaller_allowed else ())]
            if smaller_allowed and size < n:
                rights.append(Right(size, ("smaller",)))
            hint = "A resample has as many rows as the data, repeated ones included."
            yield Comparison("rows in a resample", size, Expected(rights, scale=0.0), hint=hint)
        if count in case:
            yield as_many_as_asked(len(found), case[count], count)

    def counts(trial: Trial, case: Case) -> NDArray[np.int64]:
        run = trial.run(case)
        found = drawn(run)
        run.require_answer()
        if any(NO_ROW in rows for rows in found):
            raise Inapplicable("its resamples are not rows of the data")
        if len(found) < 20 or len({len(rows) for rows in found}) > 1:
            raise Inapplicable("too few resamples of one size were drawn to test them")
        return np.array([np.bincount(rows, minlength=row_count(case)) for rows in found])

    def many_or_tied(rng: Random, trial: Trial) -> list[Case]:
        return [*many(rng, trial), *tied(rng, trial)]

    @law("uniform", many_or_tied, "bootstrap.inclusion", "structure", shrinks=False)
    def uniform(trial: Trial, case: Case) -> Iterator[Comparison]:
        """Every row is equally likely to be drawn."""
        table = counts(trial, case)
        values = case.get("data", range(row_count(case)))
        by_value = table @ np.equal.outer(values, values)
        if (by_value == by_value[0]).all():
            raise Inapplicable("all resamples are the same")
        tied = len(set(values)) < len(values)
        for each in uniform_draws(table, "row", FALSE_ALARM):
            hint = "Equal rows count as one, as if drawn from the set of distinct values."
            yield replace(each, hint=hint) if tied else each
        if not smaller_allowed:
            balance = "balanced" if np.ptp(table.sum(axis=0)) == 0 else "independent"
            yield naming("resampling", balance, BALANCE)

    @law("independent", many, "bootstrap.dependence", "structure", shrinks=False, after="uniform")
    def independent(trial: Trial, case: Case) -> Iterator[Comparison]:
        """Draws are independent, within a resample and from one to the next."""
        return independent_draws(counts(trial, case), "row", FALSE_ALARM)

    @law("distinct", batches or few, "bootstrap.dependence", "structure", shrinks=False)
    def distinct(trial: Trial, case: Case) -> Iterator[Comparison]:
        """With many rows no resample recurs, as it would if workers shared a copied generator."""
        run = trial.run(case)
        if count not in case or (run.error is not None and "n_jobs" in case):
            raise Inapplicable("its number of resamples cannot be set, or it has no workers")
        if not run.samples and trial.returns("replicates") and case["statistic"] != "median":
            found: Sequence[Any] = run["replicates"]
        else:
            found = [tuple(sorted(rows)) for rows in drawn(run)]
        if len(found) < case[count] or len(set(found)) == 1:
            raise Inapplicable("it does not draw the resamples asked for")
        hint = (
            "Resamples recur: each worker or batch has a copy of one generator, or the same seed. "
            "Give each its own, as rng.spawn does."
        )
        yield Comparison("different resamples", len(set(found)), exactly(case[count]), ">=", hint)

    statement = resamples.statement.format("at most n" if smaller_allowed else "n")
    return replace(resamples, statement=statement), distinct, uniform, independent
