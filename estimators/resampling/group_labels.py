"""Keeping the copies of a group apart, for a statistic that groups a DataFrame by its label.

``frame.groupby("patient")`` would merge the copies of a patient who was drawn twice, and so
understate the variance. If the statistic depends on which rows share a label, and not on what the
labels are, each copy gets its own.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from estimators.arithmetic import Indices
from estimators.data import Table, is_frame
from estimators.draws import Batch, Resamples
from estimators.resampling.sample import Sample
from estimators.schemes import Groups, Scheme

# Resamples on which to see whether the labels matter. A median changes on only some.
_TRIALS = 32


@dataclass(frozen=True, eq=False)
class _Relabel:
    groups: Groups
    # Where the frame holds the labels. The levels of its index are counted after its columns.
    places: tuple[int, ...] = ()

    def __call__(self, frame: Table, rows: Indices) -> Table:
        labels, width = self.groups.copies(rows), frame.shape[1]
        for place in self.places:
            if place < width:
                frame.isetitem(place, labels)
            else:
                levels, names = _levels(frame), frame.index.names
                levels[place - width] = labels
                frame.index = levels if len(levels) > 1 else labels
                frame.index.names = names
        return frame


def with_copies_apart(sample: Sample, schemes: Sequence[Scheme]) -> Sample:
    """The sample, set to relabel its resamples where the statistic groups by the labels."""
    for j, table in enumerate(sample.tables):
        groups = schemes[j if len(schemes) > 1 else 0]
        if not (is_frame(table) and isinstance(groups, Groups)):
            continue
        places: tuple[int, ...] = ()
        for place in _places_of_labels(table, groups):
            trial = replace(
                sample, relabel={**sample.relabel, j: _Relabel(groups, (*places, place))}
            )
            if _groups_by(sample, trial, schemes):
                sample, places = trial, (*places, place)
    return sample


def _places_of_labels(frame: Table, groups: Groups) -> list[int]:
    """The columns and levels that divide the rows just as the groups do."""
    _, first_rows = np.unique(groups.codes, return_index=True)
    in_order_met = first_rows.argsort().argsort()[groups.codes]
    candidates = [*(column for _, column in frame.items()), *_levels(frame)]
    return [
        place
        for place, values in enumerate(candidates)
        if all(isinstance(value, Hashable) for value in values.to_numpy()[:1])
        and np.array_equal(values.factorize()[0], in_order_met)
    ]


def _groups_by(sample: Sample, relabelled: Sample, schemes: Sequence[Scheme]) -> bool:
    """Whether new labels change some resample's value, but not the observed one."""

    def agree(draws: Batch) -> bool:
        old, new = (each.on_resamples(draws).astype(np.float64) for each in (sample, relabelled))
        return bool(np.allclose(old, new, rtol=1e-9, atol=0))

    trials = Resamples(schemes, _TRIALS, np.random.default_rng(0))
    try:
        return not agree(list(trials)) and agree([sample.all_rows()])
    except Exception:  # the statistic looks its rows up by label, for example
        return False


def _levels(frame: Table) -> list[Table]:
    return [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
