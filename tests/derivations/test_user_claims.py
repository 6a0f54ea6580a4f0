"""A user's own claims: in Python, under pytest, from a file and from an installed package."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
import sympy as sp
from click.testing import CliRunner

import theorems
from theorems.cli import main

n, i, j = sp.symbols("n i j", integer=True)
x, w = sp.IndexedBase("x", real=True), sp.IndexedBase("w", nonnegative=True)
mean = sp.Sum(x[j], (j, 1, n)) / n
spread = sp.Sum((x[i] - mean) ** 2, (i, 1, n)) / n
squares = sp.Sum(x[i] ** 2, (i, 1, n)) / n

FILE = """
import sympy as sp, theorems
a = sp.Symbol("a", real=True)
print("chatter")
good = theorems.claim("mine.square", "A <b>square</b>", sp.Eq((a + 1)**2, a**2 + 2*a + 1))

@good.computes((a + 1)**2)
def square(a):
    print("more chatter")
    return (a + 1) * (a + 1)
"""
UNNAMED = 'theorems.claim("mine.false", "False", sp.Eq((a + 1)**2, a**2 + 1))\n'


def shortcut(given=(n >= 1,)):
    return theorems.claim("mine.shortcut", "A title", sp.Eq(spread, squares - mean**2), given=given)


def evidence(claim):
    return {each.kind: each for each in theorems.verify(claim).claims[0].evidence}


def test_a_true_claim_with_right_code_is_proved():
    claim = shortcut()
    variance = claim.computes(spread)(lambda x: np.var(x))
    report = theorems.verify(claim)
    assert report.claims[0].standing == "proved" and variance([0, 2]) == 1
    assert [each.kind for each in report.claims[0].evidence] == ["proof", "property", "sympy"]


def test_a_false_claim_shows_its_witness_and_one_that_uses_it_falls_too():
    false = theorems.claim("mine.false", "No", sp.Eq(spread, squares), given=[n >= 2])
    assert evidence(false)["proof"].status == "fails"
    assert "n = 2, x[1] =" in evidence(false)["proof"].detail
    assert ">fails<" in false._repr_html_() and ">proved<" not in false._repr_html_()
    resting = theorems.claim("mine.rests", "No", spread <= squares, given=[n >= 2], use=[false])
    assert not theorems.verify(resting)


def test_wrong_code_shows_its_smallest_input():
    claim = shortcut([n >= 2])
    claim.computes(spread)(lambda x: np.var(x, ddof=1))
    found = evidence(claim)["property"]
    assert found.status == "fails"
    assert found.detail.endswith(("x = [0, 1]", "x = [1, 0]")) and "expected 1/4" in found.detail


def test_the_function_gets_only_what_is_given():
    total = sp.Sum(w[i], (i, 0, n - 1))
    claim = theorems.claim("mine.w", "W", total <= 2, given=[n >= 3, sp.Eq(total, 1)])
    seen = []

    @claim.computes(sp.Sum(w[i] * x[i], (i, 0, n - 1)))
    def expectation(w, x, n, unused=None):
        seen.append(len(w) == len(x) == n >= 3 and min(w) >= 0 and np.isclose(sum(w), 1))
        return w @ x

    assert theorems.verify(claim) and len(seen) >= 20 and all(seen)


def test_a_tie_that_rounding_breaks_accuses_nobody():
    claim = shortcut()
    tied = sp.Piecewise(
        (1, sp.Eq(x[1] / 10 + x[n] / 5, (x[1] + 2 * x[n]) / 10 + x[1] * x[n])), (0, True)
    )
    claim.computes(tied)(
        lambda x: int(x[0] / 10 + x[-1] / 5 == (x[0] + 2 * x[-1]) / 10 + x[0] * x[-1])
    )
    assert theorems.verify(claim, examples=100)


@pytest.mark.parametrize(
    ("function", "message"), [(lambda data: 0, "takes data"), (lambda n: 0, "does not take x")]
)
def test_parameters_must_be_the_symbols(function, message):
    with pytest.raises(theorems.UsageError, match=message):
        shortcut().computes(spread)(function)


def run(*args):
    return CliRunner().invoke(main, args, catch_exceptions=False)


def test_a_file_with_json_and_a_book(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "mine.py").write_text(FILE + UNNAMED, encoding="utf-8-sig")
    command = [
        sys.executable,
        "-m",
        "theorems",
        "verify",
        "mine.py",
        "--json",
        "--book",
        "book.html",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    claims = json.loads(done.stdout)["claims"]
    assert done.returncode == 1 and [each["status"] for each in claims] == ["holds", "fails"]
    book = (tmp_path / "book.html").read_text(encoding="utf-8")
    assert "<math" in book and "A &lt;b&gt;square" in book and "<b>square" not in book
    assert sorted(each.name for each in tmp_path.iterdir()) == ["book.html", "mine.py"]
    (tmp_path / "index.html").write_text("<p>Mine</p>")
    assert run("verify", "mine.py", "--book", "index.html").exit_code == 2


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = 1\n", "states no claim"),
        ("x = 1\ny = 1 / 0\n", "mine.py:2: ZeroDivisionError"),
        ("x = 1\ny = (\n", "mine.py:2: SyntaxError"),
        ("raise SystemExit(0)", "mine.py:1: SystemExit"),
        (FILE + FILE, "2 claims have the id 'mine.square'"),
    ],
)
def test_a_file_that_cannot_be_used_exits_2(tmp_path, monkeypatch, code, message):
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "mine.py").write_text(code)
    result = run("verify", str(tmp_path / "mine.py"))
    assert result.exit_code == 2 and message in result.output


def test_pytest_collects_claims(tmp_path):
    (tmp_path / "test_mine.py").write_text(FILE + "bad = " + UNNAMED)
    command = [sys.executable, "-m", "pytest", "-q"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, env=os.environ)
    assert "1 failed, 1 passed" in done.stdout and "mine.false: proof fails: at a =" in done.stdout
