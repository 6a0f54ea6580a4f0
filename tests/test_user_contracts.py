"""A contract from a reference and strategies, in Python and from an installed package."""

import json
import os
import subprocess
import sys
import tomllib
from fractions import Fraction
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from hypothesis import strategies as st

import theorems
from theorems import strategies, vectors
from theorems.pytest import parametrize_with_laws

PACKAGE = Path(__file__).parent.parent / "docs" / "examples" / "robust_stats"


def weighted_variance(x, w):
    return (w * (x - (w * x).sum()) ** 2).sum()


def made(exact=False):
    size = st.shared(st.integers(2, 5))
    x = strategies.samples(size=size, exact=exact)
    w = strategies.distributions(size=size, positive=True, exact=exact)
    return theorems.contract("weighted-variance", reference=weighted_variance, inputs=(x, w))


WEIGHTED = made()


@WEIGHTED.law(c=st.integers(-3, 3))
def scale(f, x, w, c):
    """Multiplying the data by c multiplies it by c^2."""
    return f(c * x, w), c**2 * f(x, w)


def in_another_order(weights, values):
    return np.cov(values, aweights=weights, ddof=0)


def about_the_plain_mean(values, weights):
    return (weights * (values - values.mean()) ** 2).sum()


@parametrize_with_laws(WEIGHTED, in_another_order)
def test_right_code_passes_each_law(law):
    law()


@pytest.mark.parametrize("exact", [False, True])
def test_wrong_code_shows_a_small_input_and_a_test_that_fails(exact):
    contract = made(exact)
    report = theorems.check(contract, about_the_plain_mean)
    found = report.laws[0].counterexample
    assert report.verdict == "violates" and sorted(found.input["x"]) == [0, 1]
    replay = ("weighted-variance.value", json.loads(json.dumps(found.input)))
    for function, verdict in [(about_the_plain_mean, "violates"), (weighted_variance, "conforms")]:
        assert theorems.check(made(exact), function, replay=replay).verdict == verdict


def centring(**more):
    inputs = strategies.samples()
    return theorems.contract("centre", reference=lambda x: x - x.mean(), inputs=inputs, **more)


@pytest.mark.parametrize(
    ("implementation", "verdict"),
    [
        (lambda data: [each - sum(data) / len(data) for each in data], "conforms"),
        (lambda x: np.sort(x) - x.mean(), "violates"),
        (lambda x: (x - x.mean())[:5], "violates"),
        (lambda x: x - x.mean() if len(x) < 7 else x * np.nan, "violates"),
        (lambda x: {"centred": x - x.mean()}, "inconclusive"),
    ],
)
def test_a_result_is_compared_whole_and_in_order(implementation, verdict):
    assert theorems.check(centring(), implementation).verdict == verdict


def test_tolerance_is_allowed_on_top_of_rounding():
    def rounded(x):
        return np.round(x - x.mean(), 3)

    assert not theorems.check(centring(), rounded)
    assert theorems.check(centring(tolerance=1e-3), rounded)


def test_a_law_can_assert_and_one_that_the_reference_breaks_accuses_nobody():
    contract = centring(tolerance=1)

    @contract.law
    def adds_to_zero(f, x):
        assert abs(sum(f(x))) < 1e-9

    report = theorems.check(contract, lambda x: x - x.mean() + 0.5)
    assert [law.outcome for law in report.laws] == ["passed", "failed"]
    contract.law(lambda f, x: f(x) >= 0)
    report = theorems.check(contract, lambda x: x - x.mean())
    assert report.verdict == "inconclusive" and "itself breaks it" in report.cause


@pytest.mark.parametrize(
    ("reference", "inputs", "message"),
    [
        (np.ptp, [1, 2], "a Hypothesis strategy"),
        (lambda x: 0, {"data": strategies.samples()}, "does not fit"),
        (lambda x: x.size / 0, strategies.samples(), "ZeroDivisionError"),
        (lambda x: 0, st.nothing(), "draws nothing"),
    ],
)
def test_a_contract_that_could_check_nothing_is_refused(reference, inputs, message):
    with pytest.raises(theorems.UsageError, match=message):
        theorems.contract("mine", reference=reference, inputs=inputs)


def test_vectors_follow_the_schema_and_hold_the_right_answers():
    document = json.loads(json.dumps(made(exact=True).vectors()))
    jsonschema.validate(document, vectors.schema())
    assert len(document["cases"]) == 12
    for case in document["cases"]:
        x, w = (np.array([Fraction(str(v)) for v in case["input"][name]]) for name in "xw")
        assert case["answers"][0]["decimal"] == float(weighted_variance(x, w))


def test_a_package_offers_claims_and_contracts(tmp_path):
    """It is laid out as pip would install it."""
    project = tomllib.loads((PACKAGE / "pyproject.toml").read_text())["project"]
    info = tmp_path / "site" / "robust_stats-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: robust-stats\nVersion: 1.0\n")
    groups = project["entry-points"].items()
    points = (f"[{group}]\n{k} = {v}\n" for group, names in groups for k, v in names.items())
    (info / "entry_points.txt").write_text("".join(points))
    (info.parent / "robust_stats.py").write_text((PACKAGE / "robust_stats.py").read_text())
    (tmp_path / "mine.py").write_text(
        "def trimmed_mean(x, cut):\n    kept = sorted(x)[int(cut * len(x)):]\n"
        "    return sum(kept) / len(kept)\n"
    )

    def run(*args):
        command = [sys.executable, "-m", "theorems", *args]
        env = {**os.environ, "PYTHONPATH": str(info.parent)}
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    assert "1 of 1 claims hold: 1 proved" in run("verify", "robust").stdout
    checked = run("check", "trimmed-mean", "mine.py")
    assert checked.returncode == 1 and "x = [0, 0, 0, 1], cut = 0.25" in checked.stdout, checked
    assert json.loads(run("vectors", "trimmed-mean").stdout)["contract"] == "trimmed-mean"
