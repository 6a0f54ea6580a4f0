"""Schemes for dependent data: which rows are drawn, or left out, together.

A scheme is a few pools of units, and a unit is a tuple of rows. The rows of a second sample are
numbered on from those of the first, so pairs are groups of two, and two samples are two strata.

Code that has a parameter for a scheme meets the plain laws too. It is then given the scheme that
changes nothing: a group for each row, one stratum, or blocks of one row.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from inspect import Parameter
from random import Random
from typing import Any

from theorems.contracts.model import OMIT, Case, Choice, Inapplicable, Role, Run, Slot, Trial
from theorems.contracts.shared import layouts, roles
from theorems.contracts.shared.shrinks import plainer, shorter
from theorems.contracts.shared.statistic import distinct_values

Unit = tuple[int, ...]

SCHEMES = {
    "rows": "single rows are drawn",
    "groups": "whole groups are drawn",
    "groups-then-rows": "groups are drawn, and then rows within each",
    "strata": "each stratum is resampled on its own, and keeps its size",
    "moving-blocks": "a block starts at any row from which it fits",
    "circular-blocks": "a block starts at any row, and wraps round the end",
    "disjoint-blocks": "the rows are cut into blocks, and those are drawn",
    "stationary-blocks": "circular blocks whose lengths are geometric",
    "paired": "the rows of two samples are drawn in pairs",
    "two-sample": "each of two samples is resampled on its own",
}
PROMISES = {
    "circular": "circular-blocks",
    "stationary": "stationary-blocks",
    "moving": "moving-blocks circular-blocks",
    "paired": "paired",
    "pairs": "paired",
    "unpaired": "two-sample",
}
IN_PAIRS = "in pairs"
NOT_TAKEN = "it takes no such argument"


@dataclass(frozen=True)
class Pool:
    units: tuple[Unit, ...]
    draws: int  # in each resample


@dataclass(frozen=True)
class Scheme:
    name: str
    pools: tuple[Pool, ...]


def units_of(labels: Sequence[int]) -> tuple[Unit, ...]:
    rows = range(len(labels))
    return tuple(tuple(r for r in rows if labels[r] == each) for each in sorted(set(labels)))


def _pool(units: Iterable[Unit]) -> Pool:
    units = tuple(units)
    return Pool(units, len(units))


def _singly(rows: Iterable[int]) -> Pool:
    return _pool((row,) for row in rows)


def unit_count(case: Case) -> int:
    """The n of a small-sample correction: the groups if there are any, else the rows."""
    return len(set(case.get("groups", ()))) or len(case["data"])


def block_size(case: Case) -> int:
    return int(case.get("block_size") or max(len(case["data"]) // case["n_blocks"], 1))


def has_blocks(case: Case) -> bool:
    return "block_size" in case or "n_blocks" in case


def is_plain(case: Case) -> bool:
    return not has_blocks(case) and not {"groups", "strata", "second"} & set(case)


def require_answer(run: Run) -> None:
    case = run.case
    if run.error is not None and len(case.get("second", case["data"])) != len(case["data"]):
        raise Inapplicable("pairs need samples of one size")
    if run.refused and not is_plain(case) and "second" not in case:
        raise Inapplicable("it declines these groups or blocks")
    run.require_answer()


def single_rows(case: Case) -> Scheme:
    return Scheme("rows", (_singly(range(len(case["data"]))),))


def jackknives(case: Case) -> list[Scheme]:
    """What BCa's acceleration may leave out. Of blocks that do not fill the data, one is short."""
    if not has_blocks(case):
        return candidates(case)
    cut = units_of([row // block_size(case) for row in range(len(case["data"]))])
    return [Scheme("blocks", (_pool(cut),)), *candidates(case), single_rows(case)]


def candidates(case: Case) -> list[Scheme]:
    """The schemes that suit what the case holds. Stationary blocks have no fixed units."""
    n = len(case["data"])
    if "second" in case:
        m = len(case["second"])
        apart = Scheme("two-sample", (_singly(range(n)), _singly(range(n, n + m))))
        together = Scheme("paired", (_pool((row, n + row) for row in range(n)),))
        return [together, apart] if m == n else [apart]
    if "groups" in case:
        return [Scheme("groups", (_pool(units_of(case["groups"])),))]
    if "strata" in case:
        return [Scheme("strata", tuple(map(_singly, units_of(case["strata"]))))]
    if not has_blocks(case):
        return [single_rows(case)]
    size = block_size(case)
    blocks = tuple(tuple((start + i) % n for i in range(size)) for start in range(n))
    moving = blocks[: n - size + 1]
    kinds = {"moving-blocks": moving, "circular-blocks": blocks, "disjoint-blocks": moving[::size]}
    return [Scheme(name, (Pool(units, n // size),)) for name, units in kinds.items()]


# Arguments


def _labels(slot: Slot, labels: Sequence[int]) -> Any:
    return layouts.contained(labels, slot.dialect, "int64")


def _groups(slot: Slot) -> Any:
    as_strata = slot.dialect.get("groups") == "as strata"
    if (key := "strata" if as_strata else "groups") in slot.case:
        return _labels(slot, slot.case[key])
    if not slot.required and "default groups" not in slot.dialect:
        return OMIT
    if slot.dialect.get("default groups") == "left out":
        return OMIT
    n = layouts.row_count(slot.case)
    return _labels(slot, [0] * n if as_strata else range(n))


def _insistence(slot: Slot) -> Iterator[Choice]:
    """A default of None may stand for no groups, or only be there to be refused."""
    if not slot.required:
        yield Choice("default groups", ("left out", "one for each row"), usual="left out")


def _meanings(slot: Slot) -> Iterator[Choice]:
    yield from _insistence(slot)
    if slot.words & {"group", "groups"} and "strata" not in slot.others:
        yield Choice("groups", ("as clusters",), usual="as clusters", rivals=("as strata",))


GROUPS = Role(
    "groups",
    "groups clusters group cluster group_ids cluster_ids group_labels cluster_labels subjects "
    "subject_ids patients patient_ids ids sites users user_ids",
    "array",
    stems="cluster clusters subject subjects patient patients site participant participants animal "
    "animals school schools family firm speaker",
    supply=_groups,
    choices=_insistence,
    optional=True,
    for_programs="offered",
)
_CLUSTERS_OR_STRATA = replace(GROUPS, choices=_meanings)


def _strata(slot: Slot) -> Any:
    if "strata" in slot.case:
        return _labels(slot, slot.case["strata"])
    return _labels(slot, [0] * layouts.row_count(slot.case)) if slot.required else OMIT


_STRATA = Role(
    "strata",
    "strata stratum stratify stratify_by labels classes",
    "array",
    stems="strata stratum",
    supply=_strata,
)


def _size(slot: Slot) -> Any:
    if has_blocks(slot.case):
        return block_size(slot.case)
    # Beside other schemes None means no blocks. Alone, it may mean a size that follows from n.
    return OMIT if slot.parameter.default is None and {"groups", "strata"} & {*slot.others} else 1


def _count(slot: Slot) -> Any:
    size = _size(slot)
    return OMIT if size is OMIT else slot.case.get("n_blocks", len(slot.case["data"]) // size)


def _is_small_chance(parameter: Parameter) -> bool:
    return parameter.default is None or (
        isinstance(parameter.default, float) and parameter.default <= 0.5
    )


BLOCK_SIZE = Role(
    "block_size",
    "block_size block_length block_len block bin_size bin_length bin_width chunk_length "
    "mean_length avg_length mean_block_length avg_block_length expected_length l blen",
    "number",
    stems="block blk",
    supply=_size,
    optional=True,
    for_programs="offered",
)
N_BLOCKS = Role(
    "n_blocks",
    "n_blocks blocks n_groups n_bins n_chunks block_count",
    "count",
    supply=_count,
    optional=True,
)
_RESTART = Role(
    "restart",
    "restart_prob restart_probability p_restart jump_prob p",
    "number",
    accepts=_is_small_chance,
    supply=lambda slot: 1 / (block_size(slot.case) if has_blocks(slot.case) else 1),
    case_key="restart",
)
# These names mean a block's size only where nothing else does.
_SIZE = replace(BLOCK_SIZE, spellings="size length width window span b", stems="", on_demand=True)
LEAVING_OUT = (GROUPS, BLOCK_SIZE, N_BLOCKS, _SIZE)
DRAWING = (
    _CLUSTERS_OR_STRATA,
    _STRATA,
    replace(BLOCK_SIZE, optional=False),
    N_BLOCKS,
    _RESTART,
    _SIZE,
)

DATA = replace(roles.DATA, shrinks=(shorter("data", "groups", "strata", "second"), plainer("data")))


def _pairing(slot: Slot) -> Iterator[Choice]:
    """A prediction belongs to its label, and an after to its before."""
    if slot.words & {"pred", "preds", "predicted", "predictions", "prob", "after", "post"}:
        yield Choice("samples", (IN_PAIRS,))


FIRST = replace(
    DATA,
    spellings="x a first sample1 sample_a data1 data_a x1 group1 group_a treatment treated before "
    f"pre y_true truth actual {DATA.spellings.replace(' y ', ' ')}",
    stems="a 1 x first treatment treated before true",
    choices=layouts.container_choice,
    beside=(),
)
SECOND = Role(
    "second",
    "y b second sample2 sample_b data2 data_b x2 group2 group_b control after post y_pred y_score "
    "predicted predictions ys other",
    "array",
    required=True,
    stems="b 2 y second control ctrl baseline after pred preds",
    supply=layouts.array,
    choices=_pairing,
)


def takes_blocks(trial: Trial) -> bool:
    restarts = trial.takes("restart") and trial.is_named("stationary")
    return trial.takes("block_size") or trial.takes("n_blocks") or restarts


def takes_strata(trial: Trial) -> bool:
    return trial.takes("strata") or (trial.takes("as strata") and not trial.is_named("cluster"))


def takes_groups(trial: Trial) -> bool:
    return trial.takes("groups") and not (trial.takes("as strata") and takes_strata(trial))


def require_known(trial: Trial) -> None:
    """Code that names a scheme and has it built in would break the laws of single rows."""
    if takes_blocks(trial) or any(map(trial.takes, ("groups", "strata"))):
        return
    for role, names in [
        ("block_size", "block blocks blocked binned stationary circular"),
        ("groups", "cluster clustered grouped hierarchical"),
        ("strata", "stratified"),
    ]:
        if word := next(filter(trial.is_named, names.split()), None):
            raise Inapplicable(
                f"its name says '{word}', and no parameter is known to be its {role}. "
                f"Name one with --arg NAME=@{role}",
                undecided=True,
            )


# Cases


def scattered(rng: Random, sizes: Sequence[int]) -> list[int]:
    """Labels from 0 up, in no order, with this many rows for each."""
    labels = [label for label, size in enumerate(sizes) for _ in range(size)]
    return rng.sample(labels, len(labels))


def blocks(trial: Trial, n: int, size: int) -> Case:
    counted = trial.takes("n_blocks") and not trial.takes("block_size")
    return {"n_blocks": n // size} if counted else {"block_size": size}


def two_samples(rng: Random, n: int, m: int) -> Case:
    """Correlated eighths, the second about three times the first.

    No two are equal, nor any two differences of a pair, so that each shows its row.
    """
    while True:
        first = [value + 5 for value in distinct_values(rng, max(n, m))]
        second = [3 * value + rng.randrange(48) / 8 for value in first]
        gaps = [y - x for x, y in zip(first, second, strict=True)]
        if len({*first, *second, *gaps}) == 3 * len(first):
            return {"data": first[:n], "second": second[:m]}
