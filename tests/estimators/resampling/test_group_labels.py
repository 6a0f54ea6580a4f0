"""A statistic that groups a DataFrame by its labels sees each copy of a group by itself."""

import numpy as np
import pandas as pd
import pytest

import estimators as est

VISITS = pd.DataFrame({"patient": list("abacbdcae"), "cost": 2.0 ** np.arange(9)})
DRAWS = {"n_resamples": 12, "rng": 0}
TOTALS = est.bootstrap(VISITS.groupby("patient").cost.sum(), np.median, **DRAWS)


def median_total(frame):
    return frame.groupby("patient").cost.sum().median()


@pytest.mark.parametrize(
    "frame",
    [VISITS, VISITS.set_index("patient"), VISITS.set_index("patient", append=True)],
    ids=["column", "index", "level"],
)
def test_a_group_drawn_twice_is_two_groups(frame):
    result = est.bootstrap(frame, median_total, groups=VISITS.patient, **DRAWS)
    assert result.replicates.tolist() == TOTALS.replicates.tolist()
    assert result.acceleration == pytest.approx(TOTALS.acceleration)


def test_each_of_two_independent_frames_is_relabelled():
    def count(first, second):
        return first.patient.nunique(), second.patient.nunique()

    data = VISITS, VISITS[:4]
    groups = [frame.patient for frame in data]
    result = est.bootstrap(data, count, paired=False, groups=groups, **DRAWS)
    assert result.replicates.tolist() == [[5, 3]] * 12


@pytest.mark.parametrize(
    "statistic",
    [
        lambda frame: (frame.patient == "a").sum(),
        lambda frame: sum({"a": 1, "b": 0, "c": 0, "d": 0, "e": 0}[p] for p in frame.patient),
    ],
)
def test_labels_whose_values_matter_are_kept(statistic):
    result = est.bootstrap(VISITS, statistic, groups=VISITS.patient, **DRAWS)
    expected = est.bootstrap([3, 0, 0, 0, 0], sum, **DRAWS)
    assert result.replicates.tolist() == expected.replicates.tolist()


def test_a_covariate_of_the_group_is_kept_while_its_label_is_not():
    frame = VISITS.assign(age=VISITS.patient.map(dict(zip("abcde", range(5), strict=True))))
    result = est.bootstrap(
        frame, lambda f: f.groupby("patient").age.max().mean(), groups=frame.patient, **DRAWS
    )
    assert result.replicates == pytest.approx(est.bootstrap(range(5), np.mean, **DRAWS).replicates)


def test_labels_that_play_no_part_are_kept():
    last = {}

    def total(frame):
        last["labels"] = set(frame.patient)
        return frame.cost.sum()

    est.bootstrap(VISITS, total, groups=VISITS.patient, **DRAWS)
    assert last["labels"] <= set("abcde")


def test_a_frame_is_relabelled_after_a_sample_that_is_not():
    options = {"paired": False, "groups": (None, VISITS.patient), **DRAWS}
    result = est.bootstrap(([1, 2], VISITS), lambda _, frame: frame.patient.nunique(), **options)
    assert result.replicates.tolist() == [5] * 12
