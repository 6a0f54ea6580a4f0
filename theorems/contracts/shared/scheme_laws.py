"""Laws about the resamples of a bootstrap: of single rows, and under each scheme.

A resample is taken apart into the units that were drawn. Those draws must then be uniform and
independent, as the rows of an ordinary bootstrap are.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import cycle, pairwise
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theorems.contracts.model import (
    Case,
    Comparison,
    Expected,
    Form,
    Inapplicable,
    Law,
    Right,
    Role,
    Run,
    Trial,
    exactly,
    law,
)
from theorems.contracts.shared import replicates, schemes, values
from theorems.contracts.shared.ideal import ROUNDS
from theorems.contracts.shared.resamples import (
    FALSE_ALARM,
    NO_ROW,
    Resamples,
    as_many_as_asked,
    binomial,
    independent_draws,
    naming,
    resampling_laws,
    uniform_draws,
)
from theorems.contracts.shared.roles import BOOTSTRAP_REPLICATES, SAMPLE_SIZE, STATISTIC
from theorems.contracts.shared.statistic import distinct_values, lopsided_values, tied_values

# A target has at most ten pools to test, in two ways each.
_FALSE_ALARM = FALSE_ALARM / 20
_ROUNDS = 600

WORKERS = Role("n_jobs", "n_jobs n_workers workers processes n_procs n_cpus n_cores", "count")
INNER = Role(
    "n_inner",
    "n_inner B2 inner B_inner n_boot_inner n_se",
    "count",
    stems="inner nested",
    supply=lambda slot: 8,  # every one is recorded, so few are as good as many
)


def forms(arguments: tuple[Role, ...], settings: tuple[Role, ...]) -> tuple[Form, ...]:
    """The ways to call a bootstrap: on one sample, on two, or on its replicates."""
    one = replace(schemes.DATA, instead=(BOOTSTRAP_REPLICATES,)), STATISTIC
    two = schemes.FIRST, schemes.SECOND, STATISTIC
    settings = (*settings, WORKERS, INNER)
    return (
        Form((*one, *arguments), (SAMPLE_SIZE, *settings, *schemes.DRAWING), "weights"),
        Form((*two, *arguments), settings, "weights groups clusters strata block_size"),
    )


def _case(rng: Random, n: int, rounds: int, **more: Any) -> Case:
    return {
        "data": [float(value) for value in rng.sample(range(1, 2 * n), n)],
        "statistic": "mean",
        "n_resamples": rounds,
        "confidence": 0.9,
        "seed": values.draw_seed(rng),
        **more,
    }


def _require(trial: Trial, taken: bool, reason: str = schemes.NOT_TAKEN) -> None:
    if not taken:
        raise Inapplicable(reason)
    if not trial.takes("recording"):
        raise Inapplicable("it calls no statistic of ours, so its resamples cannot be seen")


def _continuing(rows: NDArray[Any], n: int) -> NDArray[np.bool_]:
    """Where the next row of a resample is also the next of the data."""
    return np.diff(rows) % n == 1  # type: ignore[no-any-return]


@lru_cache(maxsize=8)
def _single_rows(run: Run) -> Resamples:
    drawn, data = replicates.drawn_rows(run), run.case["data"]
    n, positive = len(data), {row for row, value in enumerate(data) if value > 0}
    if min(data) < 0 and positive == {row for rows in drawn for row in rows}:
        raise Inapplicable("it keeps the positive values only", undecided=True)
    unsorted = (rows for rows in drawn if list(rows) != sorted(rows))
    steps = [(after - row) % n for rows in unsorted for row, after in pairwise(rows)]
    if len(set(map(tuple, drawn))) > 5 and steps.count(1) > 0.35 * len(steps):
        reason = "it draws blocks of rows. Name their size with --arg NAME=@block_size"
        raise Inapplicable(reason, undecided=True)
    return drawn


def _drawn(trial: Trial, case: Case) -> tuple[Resamples, list[Comparison]]:
    """The resamples of a case with a scheme, and what must hold of them under any."""
    run = trial.run(case)
    schemes.require_answer(run)
    drawn = replicates.drawn_rows(run)
    strays = sum(NO_ROW in rows for rows in drawn)
    hint = "Some places of a resample are never filled, or hold indices in place of rows."
    found = [Comparison("resamples with values not in the data", strays, exactly(0), hint=hint)]
    wholes = 0 if "second" in case else replicates.calls(run).wholes
    if not drawn:
        hint = "Nothing is drawn with replacement, so each resample is the data again."
        found.append(Comparison("resamples that differ from the data", 0, exactly(1), ">=", hint))
    if "n_resamples" in case:
        found.append(as_many_as_asked(len(drawn), case["n_resamples"], "n_resamples", wholes))
    return drawn, found


def _counts(drawn: Resamples, n: int) -> NDArray[Any]:
    return np.array([np.bincount(rows, minlength=n) for rows in drawn])


def _draws(table: NDArray[Any], due: int, unit: str, hint: str) -> Iterator[Comparison]:
    for total in np.unique(table.sum(axis=1)):
        yield Comparison(f"{unit}s in a resample", int(total), exactly(due), hint=hint)
    if len(table) >= 20:
        yield from uniform_draws(table, unit, _FALSE_ALARM)
        yield from independent_draws(table, unit, _FALSE_ALARM)


def _whole_groups(counts: NDArray[Any], pool: schemes.Pool) -> Iterator[Comparison]:
    totals = np.array([counts[:, unit].sum(axis=1) for unit in pool.units]).T
    times, left_over = np.divmod(totals, list(map(len, pool.units)))
    hint = "Rows are drawn without regard to their groups. Draw groups, and take all their rows."
    split = int(left_over.any(axis=1).sum())
    yield Comparison("resamples with part of a group", split, exactly(0), hint=hint)
    hint = (
        "A group that is drawn twice is used once, as np.isin does. Join the rows of each draw."
        if times.max() == 1
        else "A resample has as many groups as the data, repeated ones included."
    )
    yield from _draws(times, pool.draws, "group", hint)


def _within_pools(counts: NDArray[Any], scheme: schemes.Scheme, hint: str) -> Iterator[Comparison]:
    for pool in scheme.pools:
        yield from _draws(counts[:, np.ravel(pool.units)], pool.draws, "row", hint)


def _group_cases(rng: Random, trial: Trial) -> Iterator[Case]:
    _require(trial, schemes.takes_groups(trial) or schemes.takes_strata(trial))
    if schemes.takes_groups(trial):
        yield _case(rng, 27, _ROUNDS, groups=schemes.scattered(rng, [3, 2, 7, 2, 2, 4, 2, 3, 2]))
    if schemes.takes_strata(trial):
        yield _case(rng, 23, _ROUNDS, strata=schemes.scattered(rng, [5, 11, 7]))


@law("groups", _group_cases, "bootstrap.groups", "structure", shrinks=False)
def _groups(trial: Trial, case: Case) -> Iterator[Comparison]:
    """Whole groups are drawn with replacement, or rows within each stratum."""
    drawn, basics = _drawn(trial, case)
    (scheme,) = schemes.candidates(case)
    yield from basics[:1]
    name = scheme.name
    if drawn and name == "strata":
        hint = "Each stratum must keep its size: draw its rows from it alone."
        yield from _within_pools(_counts(drawn, len(case["data"])), scheme, hint)
    elif drawn:
        counts = _counts(drawn, len(case["data"]))
        yield from _whole_groups(counts, scheme.pools[0])
        if any(np.ptp(counts[:, unit], axis=1).any() for unit in scheme.pools[0].units):
            name = "groups-then-rows"
    yield from basics[1:]
    # One variant is named, so code that offers several schemes goes by one of them.
    if not schemes.takes_blocks(trial) and not (name == "strata" and schemes.takes_groups(trial)):
        yield naming("scheme", name, schemes.SCHEMES)


def _stationary(rows: NDArray[Any], size: int) -> Iterator[Comparison]:
    """Each step goes on to the next row, or with chance 1/size jumps to any row."""
    n = rows.shape[1]
    going_on, chance = _continuing(rows, n), 1 - (1 - 1 / n) / size
    count = partial(binomial, false_alarm=_FALSE_ALARM / (2 * n + 2))
    hint = (
        "Rows are drawn one by one, with no regard to the block size."
        if going_on.mean() < 2 / n
        else "A block that passes the last row must wrap round to the first."
        if _continuing(rows.reshape(-1, size), n).mean() > 0.85
        else f"The blocks have neither {size} rows each, nor geometric lengths with that mean."
    )
    yield count("steps to the next row", going_on, chance, hint=hint)
    for step in range(n - 1):
        yield count(
            f"steps to the next row from place {step}", going_on[:, step], chance, hint=hint
        )
    hint = "A block must wrap round from the last row to the first."
    yield count("steps on from the last row", going_on[rows[:, :-1] == n - 1], chance, hint=hint)
    starts = np.concatenate([rows[:, 0], rows[:, 1:][~going_on]])
    yield from uniform_draws(np.bincount(starts, minlength=n)[None], "start", _FALSE_ALARM)


def _block_cases(rng: Random, trial: Trial) -> Iterator[Case]:
    _require(trial, schemes.takes_blocks(trial))
    for n, size, rounds in (24, 3, _ROUNDS), (40, 5, _ROUNDS), (43, 4, 100):
        yield _case(rng, n, rounds, **schemes.blocks(trial, n, size))


@law("blocks", _block_cases, "bootstrap.blocks", "structure", shrinks=False)
def _blocks(trial: Trial, case: Case) -> Iterator[Comparison]:
    """Blocks of successive rows are drawn with replacement, from every start alike."""
    drawn, basics = _drawn(trial, case)
    yield from basics
    n, size = len(case["data"]), schemes.block_size(case)
    # Blocks that do not fill n rows may be cut to fit, or be kept whole.
    due = Expected([Right(n, margin=size - 1 if n % size else 0)], scale=0.0)
    hint = "Draw ceil(n / block_size) blocks that all fit into the data, and cut them to n rows."
    for length in sorted(set(map(len, drawn))) if n % size == 0 else [np.mean([*map(len, drawn)])]:
        yield Comparison("rows in a resample", float(length), due, hint=hint)
    if n % size:
        return
    rows = np.array(drawn)
    if (np.diff(rows) >= 0).all():
        raise Inapplicable("it sorts its resamples, which hides their blocks", undecided=True)
    if not _continuing(rows.reshape(-1, size), n).all():
        yield from _stationary(rows, size)
        yield naming("scheme", "stationary-blocks", schemes.SCHEMES)
        return
    starts = rows[:, ::size]
    moving, circular, disjoint = schemes.candidates(case)
    scheme = circular if starts.max() > n - size else moving if (starts % size).any() else disjoint
    (pool,) = scheme.pools
    table = _counts(starts.tolist(), n)[:, [unit[0] for unit in pool.units]]
    yield from _draws(table, pool.draws, "block", hint)
    yield naming("scheme", scheme.name, schemes.SCHEMES)


def _pair_cases(rng: Random, trial: Trial) -> Iterator[Case]:
    _require(trial, trial.takes("second"))
    for n, m in (11, 11), (10, 14):
        yield {**_case(rng, n, _ROUNDS), **schemes.two_samples(rng, n, m)}


@law("pairs", _pair_cases, "bootstrap.groups", "structure", shrinks=False, confirms_recording=True)
def _pairs(trial: Trial, case: Case) -> Iterator[Comparison]:
    """Two samples are resampled in pairs, or each on its own and at its own size."""
    drawn, basics = _drawn(trial, case)
    n, m = len(case["data"]), len(case["second"])
    paired = replicates.is_paired(case, drawn)
    if paired and n != m:
        raise Inapplicable("pairs need samples of one size")
    yield from basics
    counts, apart = _counts(drawn, n + m), schemes.candidates(case)[-1]
    hint = "Each sample is resampled from its own rows alone, and keeps its own size."
    yield from _within_pools(counts, apart, hint)
    if trial.takes(schemes.IN_PAIRS) or (trial.is_named("paired") and not paired):
        hint = "Each sample has a draw of its own. Draw one set of rows, and index both with it."
        yield Comparison("pairs", "kept" if paired else "broken", exactly("kept"), hint=hint)
    if not paired:
        absent = (counts[:, 0] == 0) & (counts[:, n] == 0)
        chance = math.prod((1 - 1 / size) ** size for size in (n, m))
        hint = "The two samples are drawn neither in pairs nor independently."
        yield binomial("resamples without either first row", absent, chance, _FALSE_ALARM, hint)
    yield naming("scheme", "paired" if paired else "two-sample", schemes.SCHEMES)


def laws(few_rounds: int) -> tuple[Law, ...]:
    def sized(*sizes: tuple[int, int]) -> Callable[[Random, Trial], Iterator[Case]]:
        def draw(rng: Random, trial: Trial) -> Iterator[Case]:
            schemes.require_known(trial)
            _require(trial, not trial.takes("second"), "it takes two samples")
            return (_case(rng, n, rounds) for n, rounds in sizes)

        return draw

    def tied(rng: Random, trial: Trial) -> Iterator[Case]:
        return ({**case, "data": tied_values(rng, 9)} for case in sized((9, 500))(rng, trial))

    def batches(rng: Random, trial: Trial) -> Iterator[Case]:
        schemes.require_known(trial)
        if trial.takes("second") or not trial.returns("replicates"):
            _require(trial, not trial.takes("second"), "it takes two samples")
        # With no pattern in the values, replicates are equal only if their resamples are.
        case = _case(rng, 40, 1100, data=[round(rng.random(), 12) for _ in range(40)])
        yield {**case, "n_jobs": 2} if trial.takes("n_jobs") else case

    few = sized((28, few_rounds), (31, few_rounds + 3), (130, few_rounds))
    of_rows = resampling_laws(_single_rows, few, sized((9, 2000)), tied=tied, batches=batches)
    return *of_rows, _groups, _blocks, _pairs


def _schemed(rng: Random, trial: Trial, seen: bool) -> dict[str, list[Case]]:
    """By role. Where resamples cannot be seen, there are so few that all can be gone through."""
    found: dict[str, list[Case]] = {}
    if trial.takes("second"):
        sizes = [(12, 12), (15, 15), (11, 14)] if seen else [(6, 6), (3, 7), (7, 3)]
        return {"second": [schemes.two_samples(rng, n, m) for n, m in sizes]}
    if schemes.takes_groups(trial):
        groups = schemes.scattered(rng, [1, 2, 3] * 4 if seen else [3] * 6)
        # Where its rows are equal, it makes no difference whether a group is resampled in turn.
        levels = distinct_values(rng, len(groups))
        data = levels if seen else [levels[group] for group in groups]
        found["groups"] = [{"data": data, "groups": groups}]
    if schemes.takes_strata(trial):
        strata = schemes.scattered(rng, [5, 9, 6] if seen else [4, 5])
        data = (distinct_values(rng, len(strata)) + 40 * np.array(strata)).tolist()
        found["strata"] = [{"data": data, "strata": strata}]
    if schemes.takes_blocks(trial):
        # On a trend, each kind of block has a variance of its own.
        found["blocks"] = [
            {"data": sorted(distinct_values(rng, n)), **schemes.blocks(trial, n, size)}
            for n, size in ([(36, 3), (43, 4)] if seen else [(6, 2), (6, 3)])
        ]
    return found


def value_cases(rng: Random, trial: Trial, rounds: int, levels: Sequence[float]) -> Iterator[Case]:
    """A case with each scheme that it takes, for the laws of values."""

    def completed(cases: list[Case], count: int) -> list[Case]:
        usual = {"statistic": "mean", "n_resamples": count, "seed": values.draw_seed(rng)}
        return [{**each, **usual, "confidence": c} for each, c in zip(cases, cycle(levels))]

    unseen = _schemed(rng, trial, seen=False)
    for role, cases in _schemed(rng, trial, seen=True).items():
        seen = completed(cases, rounds)
        # A statistic that is built in may be seen under one scheme, and not under another.
        recorded = trial.takes("recording") and trial.run(seen[0]).samples
        yield from seen if recorded else completed(unseen[role], ROUNDS)


def _is_a_difference(trial: Trial, case: Case) -> bool:
    """Whether the answer doubles with the samples, and stays when both are shifted."""
    moved = {role: [2 * value + 4096 for value in case[role]] for role in ("data", "second")}
    answer, other = trial.run(case).answer, trial.run({**case, **moved}).answer
    return bool(other) and all(
        np.allclose(other[name], np.multiply(value, 4 if name == "variance" else 2), rtol=1e-3)
        for name, value in answer.items()
    )


def if_comparable(found: Comparison, trial: Trial, case: Case) -> Comparison:
    """Two samples may be compared in ways that are not known here, such as by a correlation."""
    unknown = "second" in case and np.isfinite(found.got).all() and not values.is_near(found)
    if unknown and not _is_a_difference(trial, case):
        reason = "it compares its two samples neither by a difference nor by a ratio"
        raise Inapplicable(reason, undecided=True)
    return found


def probe_data(takes: Callable[[str], bool], values: list[float]) -> Case:
    """The data of a probe. A second sample follows the first closely, as a pair does."""
    if not takes("second"):
        return {"data": values}
    shifts = lopsided_values(len(values))[::-1]
    return {"data": values, "second": [3 * x + s / 3 for x, s in zip(values, shifts, strict=True)]}
