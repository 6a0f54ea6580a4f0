"""What the export writes, and where. That Coq accepts it is tested in `with_coq.py`."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.kernel.random_terms import a, b, i, k, n, x
from tests.replay.samples import HOSTILE, hostile_names, random_steps, spellings
from theorems.cli import main
from theorems.formulas.notation import absolute, define, equal, mean_over
from theorems.kernel import rules
from theorems.kernel.propositions import ForAll
from theorems.kernel.terms import Derivative, Sum, lift
from theorems.replay.laws import has_lemma, laws
from theorems.replay.project import Entry, export, sources
from theorems.replay.statements import written

SQUARE = Entry("square", [rules.axiom("square")])


def command(*arguments):
    return CliRunner().invoke(main, ["export", *map(str, arguments)])


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def without_comments(text):
    """As Coq reads it, given that no comment holds a string or another comment."""
    comments = re.findall(r"\(\*(.*?)\*\)", text, re.S)
    assert not any('"' in each or "(*" in each for each in comments)
    return re.sub(r"\(\*.*?\*\)", "", text, flags=re.S)


def test_a_claim_is_stated_as_a_coq_user_would(tmp_path):
    done = command(tmp_path, "jackknife.mean", "cv.partition")
    assert done.exit_code == 0
    assert re.search(r"written +jackknife.mean +Jackknife.jackknife_mean\n", done.output)
    assert "no proof in the kernel: cv.partition" in done.output
    assert (
        "Theorem jackknife_mean :\n"
        "  forall (n : Z) (x : R -> R),\n"
        "  let loo (i : R) : R := Sum (fun j => (1 - delta i j) * x j) 1 n / (n - 1) in\n"
        "  let mean : R := Sum (fun j => x j) 1 n / n in\n"
        "  n >= 2 ->\n"
        "  Sum (fun i => loo i) 1 n / n = mean.\n"
    ) in (tmp_path / "Jackknife.v").read_text()
    listed = re.findall(r"^\S+\.v$", (tmp_path / "_CoqProject").read_text(), re.M)
    assert {tmp_path / name for name in listed} == set(tmp_path.rglob("*.v"))


@pytest.mark.parametrize(
    ("fact", "words"),
    [
        (equal(n, k), "n = k :> R"),
        (a - (b - 1) <= -(a**2) * (-b) ** 3, "a - (b - 1) <= - a ^ 2 * (- b) ^ 3"),
        (a / (b * a) > a**n, "a / (b * a) > power a n"),
        (ForAll(x[i] > 0, i, lift(1), i), "forall i1 : Z, 1 <= i1 <= i -> x i1 > 0"),
        (Derivative(a * b, a, b) > 0, "derivative (fun a => a * b) b > 0"),
        (Sum(define("d", x[i])(), i, lift(1), n) > 0, "Sum (fun i => d i) 1 n > 0"),
    ],
)
def test_spelling(fact, words):
    assert written([], [fact]).splitlines()[-1].strip() == words


def test_a_long_statement_is_broken_at_its_outermost_operator():
    side = sum((mean_over(x[i] ** p, i, n) for p in (2, 3)), start=a)
    assert written([], [side <= side + 1]).splitlines()[1].endswith("1 n / n <=")


def test_a_derivative_in_a_hypothesis_brings_its_conditions():
    fact = rules.assume(equal(Derivative(absolute(a), a, b), 1))
    assert "b <> 0 ->\n  derivative" in sources([Entry("slope", [fact])])[0]["Results.v"]


def test_nothing_is_assumed_and_names_stay_names():
    entries = [*random_steps(1), *spellings(), *hostile_names(groups=HOSTILE)]
    texts, names = sources(entries)
    assert len(set(names.values())) == len(entries)
    assert all(re.fullmatch(r"[A-Z]\w*\.[A-Za-z]\w*", name, re.A) for name in names.values())
    assert len({path.lower() for path in texts}) == len(texts)
    for path, text in texts.items():
        assert re.fullmatch(r"(checker/|steps/)?\w+(\.v)?", path)
        source = without_comments(text)
        assert source.isascii()
        assert not re.search(r"\b(Axioms?|Parameters?|Conjecture|Admitted|admit|Unset)\b", source)


def test_every_law_has_its_lemma():
    assert [name for name in laws() if not has_lemma(name)] == []


def test_a_proof_may_be_deeper_than_the_stack():
    theorem = rules.assume(a >= 0)
    for depth in range(1, 1500):
        theorem = rules.combine(a >= -depth, [(1, theorem)], slack=1)
    assert sources([Entry("deep", [theorem])])[0]["steps/ResultsSteps.v"].count("combine") == 1499


def test_every_run_writes_the_same():
    script = (
        "from tests.replay.samples import random_steps\n"
        "from theorems.replay.project import sources\n"
        "print(sources(random_steps(1))[0])"
    )
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True)
    assert done.stdout == f"{sources(random_steps(1))[0]}\n", done.stderr


def test_an_export_replaces_the_last_and_leaves_other_files(tmp_path):
    export(tmp_path, [Entry("old", SQUARE.theorems, group=name) for name in ("gone", "edited")])
    for name in ("Mine.v", "Edited.v"):
        (tmp_path / name).write_text("(* mine *)")
    os.utime(tmp_path / "Definitions.v", (0, 0))
    assert export(tmp_path, [SQUARE]) == {SQUARE: "Results.square"}
    kept = {path.stem for path in tmp_path.glob("*.v")}
    assert kept == {"Definitions", "Laws", "Results", "Mine", "Edited"}
    assert (tmp_path / "Definitions.v").stat().st_mtime == 0


@pytest.mark.parametrize("name", ["_CoqProject", "Jackknife.v", "checker/Rules.v", "steps"])
def test_a_file_of_someone_else_stops_it_all(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    done = command(tmp_path, "jackknife.mean")
    assert (done.exit_code, contents(tmp_path)) == (2, {tmp_path / name: b"mine"})
    assert str(tmp_path / name) in done.output


def test_an_edited_file_is_not_replaced(tmp_path):
    export(tmp_path, [SQUARE])
    with (tmp_path / "Results.v").open("a") as file:
        file.write("Check square.\n")
    before = contents(tmp_path)
    with pytest.raises(FileExistsError):
        export(tmp_path, [SQUARE])
    assert contents(tmp_path) == before


def test_line_endings_are_no_edit(tmp_path):
    export(tmp_path, [SQUARE])
    before = contents(tmp_path)
    for path, content in before.items():
        path.write_bytes(content.replace(b"\n", b"\r\n"))
    export(tmp_path, [SQUARE])
    assert contents(tmp_path) == before


@pytest.mark.parametrize("pattern", ["jackknife.maen", "cv.partition"])
def test_wrong_usage_writes_nothing(tmp_path, pattern):
    assert command(tmp_path / "out", pattern).exit_code == 2
    assert not (tmp_path / "out").exists()


def test_a_false_claim_of_a_user_is_named_and_left_out(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import sympy, theorems\n"
        "x = sympy.Symbol('x')\n"
        "theorems.claim('mine.true', 'True', x**2 + 1 >= 2 * x)\n"
        "theorems.claim('mine.false', 'False', x**2 >= x)\n"
    )
    done = command(tmp_path / "out", tmp_path / "mine.py")
    assert done.exit_code == 1
    assert re.search("fails +mine.false", done.output)
    assert re.findall(r"Theorem (\w+)", (tmp_path / "out" / "Mine.v").read_text()) == ["mine_true"]
