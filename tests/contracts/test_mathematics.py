"""The checker's own arithmetic, against scipy, numpy and enumeration."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from theorems.contracts.shared import betting
from theorems.contracts.shared.ideal import ROUNDS, ideal, outcomes
from theorems.contracts.shared.quantiles import quantiles, student_quantile
from theorems.contracts.shared.resamples import distinct_rows_chances, plausible_count


@pytest.mark.parametrize(("trials", "chance"), [(20, 0.35), (300, 0.002), (18000, 1 / 9)])
def test_a_count_falls_outside_its_bounds_no_more_often_than_stated(trials, chance):
    (right,) = plausible_count(trials, chance, 1e-7).rights
    binomial = stats.binom(trials, chance)
    low, high = right.value - right.margin, right.value + right.margin
    assert 1e-11 < binomial.cdf(low - 1) + binomial.sf(high) <= 1e-7


def test_the_chances_of_distinct_rows_are_those_of_an_enumeration():
    counts = np.bincount([len(set(draw)) for draw in product(range(5), repeat=4)], minlength=6)
    assert distinct_rows_chances(5, 4) == pytest.approx(counts / 5**4)


@pytest.mark.parametrize("degrees", [1, 2, 5, 6, 16])
def test_students_quantile(degrees):
    assert student_quantile(0.9, degrees) == pytest.approx(stats.t.ppf(0.95, degrees))


def test_every_rule_of_numpy_is_a_named_rule_or_nearby():
    ordered = np.sort(np.random.default_rng(0).random(200))
    for level in (0.005, 0.025, 0.033, 0.95):
        found = {rule: (value, margin) for rule, value, margin in quantiles(ordered, level)}
        for method in ("linear", "weibull", "hazen", "inverted_cdf"):
            value, _ = found[f"quantile-{method.replace('_', '-')}"]
            assert value == pytest.approx(np.quantile(ordered, level, method=method))
        centre, margin = found["quantile-nearby"]
        for method in ("lower", "higher", "nearest", "closest_observation", "median_unbiased"):
            assert abs(np.quantile(ordered, level, method=method) - centre) <= margin + 1e-12


def test_the_ideal_bootstrap_of_a_mean_has_the_plug_in_variance_over_n():
    data = [1.0, 2.0, 4.0, 8.0, 16.0]
    _, rows, chances = next(outcomes({"data": data, "statistic": "mean", "n_resamples": ROUNDS}))
    limit = ideal(np.array(data)[rows].mean(axis=1), chances, ROUNDS)
    assert limit.mean()[0] == pytest.approx(np.mean(data))
    assert limit.variance()[0] == pytest.approx(np.var(data) / 5)


def test_fair_coins_seldom_win_the_bet_at_any_time_and_loaded_ones_do():
    def ever_wins(values):
        return any(betting.exceeds(values[:n], 0.5, 0.1) for n in range(1, 41))

    rng = np.random.default_rng(0)
    assert np.mean([ever_wins(rng.random(40) < 0.5) for _ in range(200)]) <= 0.1
    assert np.mean([ever_wins(rng.random(40) < 0.9) for _ in range(50)]) > 0.95


def test_the_upper_bound_closes_in_on_the_mean():
    assert 0.5 < betting.upper_bound([0.5] * 200, 1e-3) < betting.upper_bound([0.5] * 20, 1e-3) < 1
