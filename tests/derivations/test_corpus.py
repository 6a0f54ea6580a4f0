"""Steps from statistics and learning theory, with model-labelled truth.

A step is true unless its line ends in `# false`. Those marked `# open` are true, and not proved.
"""

from collections import Counter
from pathlib import Path

import pytest

from theorems.derivations import deciding
from theorems.derivations.checking import Checker
from theorems.derivations.parsing.syntax import parse

ROOT = Path(__file__).parents[2]
FILES = sorted((Path(__file__).parent / "corpus").glob("*.txt"))


def expected(line):
    return {"false": "refuted", "open": "undecided"}.get(line.rpartition("# ")[2], "proved")


@pytest.mark.corpus
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_step_gets_the_right_verdict(path, without_advice, monkeypatch):
    text = path.read_text(encoding="utf-8")
    lines = text.splitlines()
    checker, rounds, outcomes = Checker(text, timeout=600), deciding.ROUNDS, {}
    for step in checker.source.steps:
        line = lines[step.place.line - 1]
        # To fail at full effort would take a third of the time, and hold no figure.
        monkeypatch.setattr(deciding, "ROUNDS", rounds[: 1 if line.endswith("# open") else None])
        outcomes[line] = checker.judge.report(step).outcome
    assert outcomes == {line: expected(line) for line in outcomes}


def test_the_manual_has_the_figures_of_the_corpus():
    counts = Counter()
    for path in FILES:
        text = path.read_text(encoding="utf-8")
        lines = text.splitlines()
        counts.update(expected(lines[step.place.line - 1]) for step in parse(text).steps)
    proved, refuted = counts["proved"], counts["refuted"]
    manual = (ROOT / "docs" / "derive.md").read_text(encoding="utf-8")
    assert f"{refuted} of {refuted}" in manual
    assert f"{proved} of {proved + counts['undecided']}" in manual
